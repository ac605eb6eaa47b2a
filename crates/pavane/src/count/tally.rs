//! What is asked of a count, and what it gives.

use std::sync::Arc;

use fastrand::Rng;

use super::orbits::OrbitTree;
use super::tuning::LISTING_PER_DRAW;
use crate::core::instance::Instance;
use crate::decompose::Counted;
use crate::decompose::diagram::{Diagram, random_below};
use crate::search::driver::{OpenWork, Walk};
use crate::search::tuning::SLICE;
use crate::search::walker::Batch;
use crate::{BigUint, Limits, Meter, Stop};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Question {
    Count,
    ByOption,
    Sample,
}

/// The count of one instance, and whatever else was asked, in that instance's own numbers.
#[derive(Default)]
pub(super) struct Tally {
    pub count: BigUint,
    pub uses: Vec<BigUint>,
    pub sampler: Option<Box<Sampler>>,
}

pub(super) enum Sampler {
    Diagram(Diagram),
    /// With the number of solutions up to the end of each leaf.
    Leaves(Arc<Instance>, OrbitTree, Vec<BigUint>),
}

impl Tally {
    pub fn of(count: BigUint) -> Self {
        Self { count, ..Self::default() }
    }

    pub fn from_diagram(
        counted: Counted,
        question: Question,
        options: usize,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let mut tally = Self::of(counted.count);
        match (question, counted.diagram) {
            (Question::ByOption, Some(diagram)) => tally.uses = diagram.uses(options, meter)?,
            (_, diagram) => tally.sampler = diagram.map(|diagram| Sampler::Diagram(diagram).into()),
        }
        Ok(tally)
    }

    /// Lists the leaves of the tree one by one, for more than a count.
    pub fn from_leaves(
        instance: Arc<Instance>,
        tree: OrbitTree,
        question: Question,
        limits: &Limits,
    ) -> Result<Self, Stop> {
        let is_by_option = question == Question::ByOption;
        let walk = Walk { keeps: is_by_option, ..Walk::counting(&*instance, limits) };
        let mut tally = Self::default();
        let mut ends = Vec::new();
        tally.uses = tree.gather(|leaf| {
            let mut uses = vec![0u64; if is_by_option { instance.option_count() } else { 0 }];
            let mut count = 0;
            walk.run(&mut OpenWork::whole(&leaf.subproblem), |batch| {
                for option in batch.solutions.values() {
                    uses[option.index()] += 1;
                }
                count += batch.count;
                std::ops::ControlFlow::Continue(())
            })?;
            tally.count += &leaf.weight * count;
            ends.push(tally.count.clone());
            limits.check().map(|()| uses.into_iter().map(Into::into).collect())
        })?;
        if !is_by_option {
            tally.sampler = Some(Sampler::Leaves(instance, tree, ends).into());
        }
        Ok(tally)
    }
}

impl Sampler {
    pub fn bytes(&self) -> usize {
        match self {
            Self::Diagram(diagram) => diagram.bytes(),
            Self::Leaves(_, tree, _) => tree.bytes(),
        }
    }

    /// How many draws it takes to repay one call of [`Self::draw`].
    pub fn economical_draws(&self) -> usize {
        match self {
            Self::Diagram(_) => 1,
            Self::Leaves(_, tree, _) => (tree.work() / LISTING_PER_DRAW) as usize,
        }
    }

    /// Shows `take` a solution for each number below `draws`. There must be a solution. The solutions do not
    /// depend on how draws are divided among calls.
    pub fn draw(
        &self,
        draws: usize,
        random: &mut Rng,
        meter: &mut Meter,
        mut take: impl FnMut(usize, Vec<u32>),
    ) -> Result<(), Stop> {
        let (instance, tree, ends) = match self {
            Self::Leaves(instance, tree, ends) => (instance, tree, ends),
            Self::Diagram(diagram) => {
                for draw in 0..draws {
                    take(draw, diagram.solution(random_below(diagram.count(), random), meter)?);
                }
                return Ok(());
            }
        };
        // In the order that they were counted in.
        let leaves: Vec<_> = tree.leaves().rev().collect();
        let mut wanted = Vec::with_capacity(draws);
        for draw in 0..draws {
            meter.spend(200)?;
            let rank = random_below(&ends[ends.len() - 1], random);
            let leaf = ends.partition_point(|end| *end <= rank);
            let rank = (&ends[leaf] - 1u8 - rank) / &leaves[leaf].1.weight;
            wanted.push((leaf, u64::try_from(rank).expect("a listed solution"), draw, random.u64(..)));
        }
        wanted.sort_unstable();
        let walk = Walk::listing(&**instance, meter.limits());
        for wanted in wanted.chunk_by(|a, b| a.0 == b.0) {
            let (node, leaf) = leaves[wanted[0].0];
            // Only one thread meets the solutions in the same order on every run.
            let mut open = OpenWork::whole(&leaf.subproblem);
            let mut batch = Batch::new(true, u64::MAX);
            let mut passed = 0;
            for &(_, rank, draw, seed) in wanted {
                while rank >= passed + batch.count {
                    passed += batch.count;
                    batch.clear();
                    walk.step(&mut open, &mut batch, SLICE);
                    meter.spend(batch.work)?;
                }
                let solution = &batch.solutions[(rank - passed) as usize];
                meter.spend(100 + 20 * solution.len() as u64)?;
                take(draw, tree.scatter(node, solution, &mut Rng::with_seed(seed)));
            }
        }
        Ok(())
    }
}
