//! The fewest-options search on bit sets, with many nodes to a vector.
//!
//! A node is the set of options that are still live. Choosing an option is an AND with its row, an
//! item's size is a population count, and nothing is undone:
//!
//! ```text
//! live                 1 1 0 1 1 1
//! row of option 0      0 0 1 1 0 1    the options that fit beside it
//! child                0 0 0 1 0 1
//! column of item x     0 1 0 1 0 0    x has one option left
//! ```
//!
//! The search is depth-first by batches: up to a few hundred cousins go down together, each in its own
//! lane. Invariant: the unsearched nodes are exactly those below the branches that no level has taken.

mod beam;
mod level;
mod matrix;
mod trail;
mod vector;

use std::ops::Range;

pub(crate) use beam::Beam;
use level::{Branch, LANES, Level, Scratch};
use matrix::BitMatrix;
use trail::Trail;
pub(crate) use vector::Kernel;
use vector::with_simd;

use super::order::localized;
use super::tuning::{
    BATCH_WORK, FIRST_BATCH, LANE_BRANCHES, MAX_BATCH, MAX_BYTES, MAX_NEEDY, SHED_FAMILIES, SMALL_BYTES,
};
use super::walker::{Batch, Probe, Walker};
use crate::core::instance::Instance;
use crate::core::subproblem::Task;
use crate::{Limits, Meter, OptionId, Stop, Subproblem};

/// The most options that fit a branch's 16 bits, with room for a counter of each.
const MAX_OPTIONS: usize = 1 << 15;

/// What decides whether an instance suits this engine.
pub(crate) struct Shape {
    pub options: usize,
    pub needy: usize,
    pub ones: usize,
    /// No solution has more options.
    pub depth: usize,
}

impl Shape {
    pub fn of(instance: &Instance) -> Self {
        let options = instance.option_count();
        let ones = instance.one_count();
        let room: u64 = instance.bounds.iter().map(|bounds| u64::from(bounds.max)).sum();
        let shortest = instance.options.iter().map(<[_]>::len).min().unwrap_or(1).max(1);
        let depth = if instance.colour_count > 0 { room } else { room / shortest as u64 };
        Self {
            options,
            needy: instance.needy_items().count(),
            ones,
            depth: depth.min(options as u64) as usize,
        }
    }

    fn bytes(&self, batch: usize) -> usize {
        let words = self.options / 64 + 1;
        let pieces = self.ones.min(self.needy * words);
        let branches = (batch * LANE_BRANCHES.min(self.options)).max(self.options);
        (self.depth + 1).saturating_mul(8 * batch * (words + self.needy / 64) + 8 * pieces + 4 * branches)
    }

    /// The bytes for the options' rows, were each of them built, and for counting by bytes.
    fn row_bytes(&self) -> usize {
        8 * self.options * (self.options / 64 + self.needy / 64 + 2) + 4 * self.ones + 128 * self.needy
    }

    /// The bytes that one thread may give this engine, on an instance of this shape or a smaller one.
    pub fn room(&self, limits: &Limits) -> usize {
        let largest =
            Self { options: self.options.min(MAX_OPTIONS), needy: self.needy.min(MAX_NEEDY), ..*self };
        let wanted = largest.row_bytes().saturating_add(largest.bytes(MAX_BATCH).min(MAX_BYTES));
        if wanted <= SMALL_BYTES { wanted } else { limits.room(wanted, limits.threads() + 1) }
    }

    fn fits(&self, batch: usize, most: usize, room: usize) -> bool {
        self.bytes(batch) <= most
            && self.row_bytes().saturating_add(self.bytes(batch)) <= room.max(SMALL_BYTES)
    }

    pub fn suits_bits(&self, room: usize) -> bool {
        self.options <= MAX_OPTIONS && self.needy <= MAX_NEEDY && self.fits(LANES, MAX_BYTES, room)
    }
}

/// A level, and how far the search has come through its branches.
#[derive(Default)]
struct Stage {
    level: Level,
    /// The branches from `first` to `next` are the nodes of the level below.
    first: usize,
    next: usize,
    /// The share of the whole that each branch is thought to be.
    each: f64,
    /// How many branches to take at a time.
    batch: usize,
    /// The clock when the last batch was taken.
    taken_at: u64,
}

pub(crate) struct Bits {
    matrix: BitMatrix,
    stages: Vec<Stage>,
    depth: usize,
    scratch: Scratch,
    trail: Trail,
    max_batch: usize,
    clock: u64,
}

impl Bits {
    /// The instance's [`Shape`] must suit.
    pub fn new(instance: Instance, kernel: Kernel, room: usize) -> Self {
        let shape = Shape::of(&instance);
        assert!(shape.options <= MAX_OPTIONS);
        let mut max_batch = MAX_BATCH;
        while max_batch > LANES && !shape.fits(max_batch, MAX_BYTES / 4, room) {
            max_batch /= 2;
        }
        let matrix = BitMatrix::new(localized(instance), kernel);
        let stages = vec![Stage { level: Level::top(&matrix), each: 1.0, batch: 1, ..Stage::default() }];
        Self {
            matrix,
            stages,
            depth: 0,
            scratch: Scratch::default(),
            trail: Trail::default(),
            max_batch,
            clock: 0,
        }
    }

    #[cfg_attr(pavane_lean, optimize(speed), inline(never))]
    fn search(&mut self, found: &mut Batch) -> bool {
        while !found.is_ripe() {
            if self.stages.len() == self.depth + 1 {
                self.stages.push(Stage { batch: FIRST_BATCH, ..Stage::default() });
            }
            let [stage, below, ..] = &mut self.stages[self.depth..] else { unreachable!() };
            let left = stage.level.branches.len() - stage.next;
            if left == 0 {
                let Some(depth) = self.depth.checked_sub(1) else { return true };
                let stage = &mut self.stages[depth];
                let small = self.clock - stage.taken_at < BATCH_WORK;
                stage.batch = if small { stage.batch * 2 } else { stage.batch / 2 }.clamp(1, self.max_batch);
                self.depth = depth;
                continue;
            }
            // Even batches leave no small remainder to go down alone.
            let most = (self.max_batch * LANE_BRANCHES).div_ceil(stage.level.mean_branching());
            let nodes = left.div_ceil(left.div_ceil(stage.batch.min(most)));
            let nodes = if nodes > LANES { nodes.next_multiple_of(LANES).min(left) } else { nodes };
            stage.first = stage.next;
            stage.next += nodes;
            stage.taken_at = self.clock;
            let batch = &stage.level.branches[stage.first..stage.next];
            let work = with_simd!(self.matrix.kernel, simd => {
                below.level.grow(simd, &stage.level, batch, &mut self.matrix, &mut self.scratch)
            });
            below.next = 0;
            below.each = stage.each * nodes as f64 / below.level.branches.len().max(1) as f64;
            self.depth += 1;
            self.trail.cut(self.depth);
            self.clock += work;
            found.work += work;
            found.nodes += nodes as u64;
            match self.stages[self.depth].level.solution_count() {
                1.. if found.keeps => {
                    self.trail.collect(&self.stages[..=self.depth], &self.matrix.instance, found)
                }
                count => found.count += count,
            }
        }
        false
    }

    /// The branch at this place of a level as an option, and its earlier siblings.
    fn with_elders(&self, depth: usize, place: usize) -> (OptionId, impl Iterator<Item = OptionId>) {
        let branches = &self.stages[depth].level.branches;
        let id = |branch: &Branch| self.matrix.instance.origin.id(branch.option() as u32);
        let elders = branches[..place].iter().rev().take_while(move |it| it.lane() == branches[place].lane());
        (id(&branches[place]), elders.map(id))
    }

    /// What lies below some branches of a level, which are the last children of one node.
    fn below(&self, depth: usize, family: Range<usize>) -> Vec<Subproblem> {
        let mut node = Subproblem::default();
        if depth == 0 {
            return vec![node];
        }
        let level = &self.stages[depth].level;
        let parent = level.branches[family.start].lane();
        let mut lane = parent;
        for above in (1..depth).rev() {
            let place = self.stages[above].first + lane;
            let (option, elders) = self.with_elders(above, place);
            node.included.push(option);
            node.excluded.extend(elders.take_while(|_| self.matrix.has_overlaps));
            lane = self.stages[above].level.branches[place].lane();
        }
        if !level.is_solution(parent) {
            node.excluded.extend(self.with_elders(depth, family.start).1);
            return vec![node];
        }
        // The parent is already counted, so each child must stand alone.
        let child = |place: usize| {
            let (option, elders) = self.with_elders(depth, place);
            let mut child = node.clone();
            child.included.push(option);
            child.excluded.extend(elders);
            child
        };
        family.map(child).collect()
    }
}

#[cfg(test)]
impl Bits {
    pub fn branch_bytes(&self) -> usize {
        self.stages.iter().map(|stage| size_of::<Branch>() * stage.level.branches.capacity()).sum()
    }
}

impl Walker for Bits {
    fn advance(&mut self, found: &mut Batch) -> bool {
        self.search(found)
    }

    fn shed(&mut self, all: bool) -> Vec<Task> {
        let mut tasks = Vec::new();
        for depth in 0..=self.depth {
            let stage = &self.stages[depth];
            let families: Vec<_> =
                stage.level.branches[stage.next..].chunk_by(|a, b| a.lane() == b.lane()).collect();
            let given = if all { families.len() } else { families.len().div_ceil(2).min(SHED_FAMILIES) };
            let given = &families[families.len() - given..];
            let kept = stage.level.branches.len() - given.iter().map(|family| family.len()).sum::<usize>();
            let mut start = kept;
            for family in given {
                let parts = self.below(depth, start..start + family.len());
                let share = stage.each * family.len() as f64 / parts.len() as f64;
                tasks.extend(parts.into_iter().map(|subproblem| Task::new(subproblem, share)));
                start += family.len();
            }
            self.stages[depth].level.branches.truncate(kept);
            if !all && !tasks.is_empty() {
                break;
            }
        }
        tasks
    }

    fn share_left(&self) -> f64 {
        let left = |stage: &Stage| stage.each * (stage.level.branches.len() - stage.next) as f64;
        self.stages[..=self.depth].iter().map(left).sum()
    }

    fn probe(&mut self, budget: u64, random: &mut fastrand::Rng, meter: &mut Meter) -> Result<Probe, Stop> {
        Probe::mean(budget, meter, |meter| {
            let mut beam = Beam::new(2 * LANES, None);
            while let Some(work) = beam.descend(self, random) {
                meter.spend(work)?;
            }
            Ok(beam.probe)
        })
    }
}
