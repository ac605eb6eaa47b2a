//! Spells out solutions. Neighbouring lanes share most of their paths, so only the differing ends are redone.

use super::Stage;
use crate::OptionId;
use crate::core::instance::Instance;
use crate::search::walker::Batch;

/// A set of options by their numbers in the problem, which reads them out in order.
#[derive(Default)]
struct Marks {
    words: Vec<u64>,
    /// A bit for each word that is not zero.
    summary: Vec<u64>,
}

impl Marks {
    #[inline(always)]
    fn toggle(&mut self, option: u32) {
        let word = option as usize / 64;
        let bits = self.words[word] ^ 1 << (option % 64);
        self.words[word] = bits;
        let summary = &mut self.summary[word / 64];
        *summary = *summary & !(1 << (word % 64)) | u64::from(bits != 0) << (word % 64);
    }

    /// The set must have `len` options.
    #[inline(always)]
    fn ascending(&self, len: usize) -> impl ExactSizeIterator<Item = OptionId> {
        let mut group = 0;
        let mut words = self.summary[0];
        let mut word = 0;
        let mut bits = 0u64;
        (0..len).map(
            #[inline(always)]
            move |_| {
                if bits == 0 {
                    while words == 0 {
                        group += 1;
                        words = self.summary[group];
                    }
                    word = group * 64 + words.trailing_zeros() as usize;
                    words &= words - 1;
                    bits = self.words[word];
                }
                let option = word * 64 + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                OptionId::new(option)
            },
        )
    }
}

/// What the last solution chose at one depth, by numbers in the problem.
#[derive(Default)]
struct PathNode {
    lane: usize,
    option: u32,
    forced: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Trail {
    /// The last solution's path. The top level and the root choose nothing, so it begins at [`FIRST_CHOICE`].
    path: Vec<PathNode>,
    /// The depths at which it ends, and at which its lanes begin to hold other nodes.
    end: usize,
    stale: usize,
    forced: usize,
    /// Each node toggles its options, and the fixed ones are set. Empty until needed.
    marks: Marks,
}

const FIRST_CHOICE: usize = 2;

impl Trail {
    /// Notes that the lanes from `depth` on now hold other nodes.
    #[inline]
    pub fn cut(&mut self, depth: usize) {
        self.stale = self.stale.min(depth);
    }

    /// Adds the solutions of the last of `stages`.
    #[cfg_attr(pavane_lean, optimize(speed), inline(never))]
    pub fn collect(&mut self, stages: &[Stage], instance: &Instance, found: &mut Batch) {
        self.fit(stages.len().max(FIRST_CHOICE), instance);
        for lane in stages[stages.len() - 1].level.solutions() {
            self.follow(stages, lane, instance);
            let len = self.end - FIRST_CHOICE + self.forced + instance.origin.fixed.len();
            if self.marks.summary.len() <= len {
                found.add_ascending(self.marks.ascending(len));
            } else {
                self.add_sorted(instance, found);
            }
        }
    }

    /// Gives the path this end. New nodes hold option 0 until they are followed.
    fn fit(&mut self, end: usize, instance: &Instance) {
        if self.marks.words.is_empty() {
            let words = instance.origin.lift(instance.option_numbers()).max().unwrap_or(0) as usize / 64 + 1;
            self.marks = Marks { words: vec![0; words], summary: vec![0; words.div_ceil(64)] };
            for &option in &instance.origin.fixed {
                self.marks.toggle(option);
            }
            self.end = FIRST_CHOICE;
        }
        if self.path.len() < end {
            self.path.resize_with(end, PathNode::default);
        }
        for node in &mut self.path[end.min(self.end)..end.max(self.end)] {
            self.marks.toggle(std::mem::take(&mut node.option));
            while let Some(option) = node.forced.pop() {
                self.marks.toggle(option);
                self.forced -= 1;
            }
        }
        self.stale = self.stale.min(end);
        self.end = end;
    }

    /// Goes up from a lane of the last stage, until it meets the last solution's path.
    #[inline(always)]
    fn follow(&mut self, stages: &[Stage], mut lane: usize, instance: &Instance) {
        for depth in (FIRST_CHOICE..self.end).rev() {
            let node = &mut self.path[depth];
            if depth < self.stale && node.lane == lane {
                break;
            }
            let branch = stages[depth - 1].level.branches[stages[depth - 1].first + lane];
            self.marks.toggle(node.option);
            node.option = instance.origin.options[branch.option()];
            node.lane = lane;
            self.marks.toggle(node.option);
            while let Some(option) = node.forced.pop() {
                self.marks.toggle(option);
                self.forced -= 1;
            }
            if !stages[depth].level.forced.is_empty() {
                for option in stages[depth].level.forced_by(lane) {
                    node.forced.push(instance.origin.options[option]);
                    self.marks.toggle(instance.origin.options[option]);
                    self.forced += 1;
                }
            }
            lane = branch.lane();
        }
        self.stale = self.end;
    }

    /// For a short solution of a huge problem, which is sooner sorted than read out.
    #[inline(never)]
    fn add_sorted(&self, instance: &Instance, found: &mut Batch) {
        let nodes = &self.path[FIRST_CHOICE..self.end];
        let chosen = nodes.iter().flat_map(|node| node.forced.iter().chain([&node.option]));
        found.add(chosen.chain(&instance.origin.fixed).map(|&option| OptionId::new(option as usize)));
    }
}
