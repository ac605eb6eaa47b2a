//! Spells out solutions. Neighbouring lanes share most of their paths, so only the differing ends are redone.

use super::Stage;
use crate::OptionId;
use crate::core::bitset::set_bits;
use crate::core::instance::Instance;
use crate::search::walker::Batch;

#[derive(Default)]
pub(super) struct Trail {
    /// For each depth of the last solution's path: the lane, and the length of `options` above it.
    steps: Vec<(usize, usize)>,
    options: Vec<u32>,
    /// A bit for each of `options` by its number in the problem, and for each fixed one. Empty until needed.
    marks: Vec<u64>,
    /// A bit for each word of `marks` that is not zero.
    summary: Vec<u64>,
    lanes: Vec<usize>,
}

impl Trail {
    /// Forgets the path from `depth` on, where the lanes now hold other nodes.
    #[inline]
    pub fn cut(&mut self, depth: usize, instance: &Instance) {
        if let Some(&(_, len)) = self.steps.get(depth) {
            self.steps.truncate(depth);
            self.toggle(len, instance);
            self.options.truncate(len);
        }
    }

    #[inline]
    fn toggle(&mut self, from: usize, instance: &Instance) {
        for option in self.options[from..].iter().map(|&option| instance.origin.id(option).index()) {
            let word = option / 64;
            self.marks[word] ^= 1 << (option % 64);
            let summary = &mut self.summary[word / 64];
            *summary = *summary & !(1 << (word % 64)) | u64::from(self.marks[word] != 0) << (word % 64);
        }
    }

    /// Adds the solution in this lane of the last of `stages`.
    #[inline]
    pub fn collect(&mut self, stages: &[Stage], mut lane: usize, instance: &Instance, found: &mut Batch) {
        if self.marks.is_empty() {
            let last = instance.origin.lift(instance.option_numbers()).max().unwrap_or(0);
            self.marks.resize(last as usize / 64 + 1, 0);
            self.summary.resize(last as usize / 64 / 64 + 1, 0);
            for &option in &instance.origin.fixed {
                self.marks[option as usize / 64] |= 1 << (option % 64);
                self.summary[option as usize / 64 / 64] |= 1 << (option / 64 % 64);
            }
        }
        let branch =
            |depth: usize, lane: usize| stages[depth - 1].level.branches[stages[depth - 1].first + lane];
        let mut depth = stages.len() - 1;
        while depth > 1 && self.steps.get(depth).is_none_or(|step| step.0 != lane) {
            self.lanes.push(lane);
            lane = branch(depth, lane).lane();
            depth -= 1;
        }
        self.cut(depth + 1, instance);
        // The top level and the root choose nothing.
        self.steps.resize(depth + 1, (0, 0));
        let kept = self.options.len();
        for (lane, depth) in self.lanes.drain(..).rev().zip(depth + 1..) {
            self.steps.push((lane, self.options.len()));
            self.options.push(branch(depth, lane).option() as u32);
            stages[depth].level.push_forced(lane, &mut self.options);
        }
        self.toggle(kept, instance);
        if self.summary.len() > self.options.len() + instance.origin.fixed.len() {
            return found.add(instance.origin.solution(self.options.iter().copied()));
        }
        found.add_ascending(self.options.len() + instance.origin.fixed.len(), |solution| {
            let mut slots = solution.iter_mut();
            for (first, &summary) in (0..).step_by(64).zip(&self.summary) {
                for word in set_bits(summary).map(|word| first + word) {
                    for (bit, slot) in set_bits(self.marks[word]).zip(&mut slots) {
                        *slot = OptionId::new(word * 64 + bit);
                    }
                }
            }
        });
    }
}
