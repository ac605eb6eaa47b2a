//! Answers a question by listing the leaves of an orbit tree.

use std::ops::ControlFlow;

use super::census::{Question, Tally};
use super::diagram::random_below;
use super::orbits::OrbitTree;
use crate::core::instance::Instance;
use crate::core::subproblem::Task;
use crate::search::driver::{Running, SLICE, Walk};
use crate::search::walker::Batch;
use crate::{BigUint, Limits, Stop};

pub(super) struct Leaves {
    pub tree: OrbitTree,
    /// The solutions that a plain search of the whole has seen, and that search unless it is over.
    pub found: u64,
    pub begun: Option<Running>,
}

impl Leaves {
    pub fn is_over(&self) -> bool {
        self.begun.is_none()
    }

    /// The likely work of listing.
    pub fn work(&self) -> f64 {
        self.tree.work()
    }

    /// Tests the estimate before all is staked on it: random probes can miss most of a lopsided tree.
    /// Returns whether listing should go on alone. If not, the estimate has been raised.
    pub fn list_on(&mut self, instance: &Instance, limits: &Limits) -> Result<bool, Stop> {
        let work = self.work();
        // The test lists on this thread alone, which costs nothing if there is no other.
        if work > if limits.threads() == 1 { 2e8 } else { 2e7 } || self.tree.is_split() {
            return self.tree.confirm(instance, limits);
        }
        let mut batch = Batch::new(false, u64::MAX);
        while let Some(running) = &mut self.begun {
            let is_well_on = running.share_left() < 0.9 && batch.work < 100_000_000;
            if batch.work as f64 > 2.0 * work && !is_well_on {
                break;
            }
            limits.check()?;
            batch.budget = batch.work + SLICE;
            let over = running.advance(&mut batch);
            self.found += std::mem::take(&mut batch.count);
            self.begun.take_if(|_| over);
        }
        limits.update(|progress| progress.nodes += batch.nodes);
        if !self.is_over() {
            self.tree = OrbitTree::new(4.0 * batch.work as f64);
        }
        Ok(self.is_over())
    }

    pub fn answer(
        self,
        instance: &Instance,
        question: Question,
        limits: &Limits,
    ) -> (Tally, Result<(), Stop>) {
        let (is_split, mut tally) = (self.tree.is_split(), Tally::default());
        let ending = match question {
            Question::Count => self.count(instance, limits, &mut tally.count),
            Question::ByOption => self.count_by_option(instance, limits, &mut tally),
            Question::Sample { draws, seed } => self.sample(instance, limits, draws, seed, &mut tally),
        };
        if is_split {
            limits.update(|progress| progress.method = "orbits");
        }
        (tally, ending)
    }

    fn count(self, instance: &Instance, limits: &Limits, count: &mut BigUint) -> Result<(), Stop> {
        let walk = Walk { problem: instance, limits, keeps: false, resumable: false };
        let mut add = |weight: &BigUint, batch: &Batch| {
            *count += weight * batch.count;
            ControlFlow::Continue(())
        };
        if !self.tree.is_split() {
            let ending = walk.resume(self.begun, Vec::new(), |batch| add(&BigUint::from(1u8), batch));
            *count += self.found;
            return ending.result;
        }
        let batches = self.tree.batches();
        batches
            .into_iter()
            .try_for_each(|(weight, tasks)| walk.run(tasks, |batch| add(&weight, batch)).result)
    }

    fn count_by_option(&self, instance: &Instance, limits: &Limits, tally: &mut Tally) -> Result<(), Stop> {
        let walk = Walk { problem: instance, limits, keeps: true, resumable: false };
        tally.uses = self.tree.gather(|leaf| {
            let (mut uses, mut count) = (vec![0u64; instance.option_count()], 0);
            let ending = walk.run(vec![Task::whole(&leaf.subproblem)], |batch| {
                batch.solutions.values().iter().for_each(|option| uses[option.index()] += 1);
                count += batch.count;
                ControlFlow::Continue(())
            });
            tally.count += &leaf.weight * count;
            ending.result.map(|()| uses.into_iter().map(Into::into).collect())
        })?;
        Ok(())
    }

    /// Counts each leaf, draws ranks, and lists the leaves again as far as those ranks.
    fn sample(
        &self,
        instance: &Instance,
        limits: &Limits,
        draws: usize,
        seed: u64,
        tally: &mut Tally,
    ) -> Result<(), Stop> {
        let walk = Walk { problem: instance, limits, keeps: false, resumable: false };
        let (leaves, mut ends): (Vec<_>, Vec<BigUint>) = (self.tree.leaves().collect(), Vec::new());
        for (_, leaf) in &leaves {
            let ending = walk.run(vec![Task::whole(&leaf.subproblem)], |batch| {
                tally.count += &leaf.weight * batch.count;
                ControlFlow::Continue(())
            });
            ending.result?;
            ends.push(tally.count.clone());
        }
        if tally.count == BigUint::ZERO {
            return Ok(());
        }
        let mut random = fastrand::Rng::with_seed(seed);
        let mut draw = |draw: usize| {
            let rank = random_below(&tally.count, &mut random);
            let leaf = ends.partition_point(|end| *end <= rank);
            let rank = (&ends[leaf] - 1u8 - rank) / &leaves[leaf].1.weight;
            (leaf, u64::try_from(rank).expect("a listed solution"), draw)
        };
        let mut wanted: Vec<(usize, u64, usize)> = (0..draws).map(&mut draw).collect();
        wanted.sort_unstable();
        tally.draws = vec![Vec::new(); draws];
        for wanted in wanted.chunk_by(|a, b| a.0 == b.0) {
            let (node, leaf) = leaves[wanted[0].0];
            // Only one thread meets the solutions in the same order on every run.
            let mut running =
                Running::start(instance, Task::whole(&leaf.subproblem), limits.settings().engine);
            let (mut batch, mut passed) = (Batch::new(true, u64::MAX), 0);
            for &(_, rank, draw) in wanted {
                while rank >= passed + batch.count {
                    limits.check()?;
                    passed += batch.count;
                    batch.reset(SLICE);
                    running.advance(&mut batch);
                }
                tally.draws[draw] =
                    self.tree.scatter(node, &batch.solutions[(rank - passed) as usize], &mut random);
            }
        }
        Ok(())
    }
}
