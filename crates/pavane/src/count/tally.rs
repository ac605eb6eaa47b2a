//! What the count of one instance gives.

use std::ops::ControlFlow;
use std::sync::Arc;

use fastrand::Rng;
use foldhash::HashMap;

use super::orbits::OrbitTree;
use super::tuning::{COST_BYTES, LISTING_PER_DRAW};
use crate::core::instance::Instance;
use crate::decompose::diagram::{Diagram, random_below};
use crate::decompose::sums::Polynomial;
use crate::decompose::{Counted, Detail, Question, TreeSampler};
use crate::search::driver::{OpenWork, Walk};
use crate::search::tuning::SLICE;
use crate::search::walker::Batch;
use crate::{BigUint, Limits, Meter, Stop};

/// The count of one instance, and whatever else was asked, in that instance's own numbers.
#[derive(Default)]
pub(super) struct Tally {
    pub count: BigUint,
    pub uses: Vec<BigUint>,
    pub by_cost: Option<Polynomial>,
    pub sampler: Option<Box<Sampler>>,
}

pub(super) enum Sampler {
    Diagram(Diagram),
    Branches(TreeSampler),
    /// With the number of solutions up to the end of each leaf.
    Leaves(Arc<Instance>, OrbitTree, Vec<BigUint>),
}

impl Tally {
    pub fn of(count: BigUint) -> Self {
        Self { count, ..Self::default() }
    }

    pub fn from_counted(
        counted: Counted,
        question: Question,
        options: usize,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let mut tally = Self::of(counted.count);
        match counted.detail {
            _ if question.is_plain() => {}
            Detail::None => {}
            Detail::Diagram(diagram) if question == Question::ByOption => {
                tally.uses = diagram.uses(options, meter)?
            }
            Detail::Diagram(diagram) => tally.sampler = Some(Sampler::Diagram(diagram).into()),
            Detail::Branches(branches) => tally.sampler = Some(Sampler::Branches(branches).into()),
            Detail::Uses(uses) => tally.uses = uses,
            Detail::ByCost(by_cost) => tally.by_cost = Some(by_cost),
        }
        Ok(tally)
    }

    /// What it holds beside counts of options.
    pub fn bytes(&self) -> usize {
        self.sampler.as_ref().map_or(0, |it| it.bytes()) + self.by_cost.as_ref().map_or(0, Polynomial::bytes)
    }

    /// Lists the leaves of the tree one by one, for more than a count.
    pub fn from_leaves(
        instance: Arc<Instance>,
        tree: OrbitTree,
        question: Question,
        limits: &Limits,
    ) -> Result<Self, Stop> {
        let walk = Walk { keeps: question != Question::Sample, ..Walk::counting(&*instance, limits) };
        let mut tally = Self::default();
        let mut ends = Vec::new();
        let mut by_cost = HashMap::<u128, BigUint>::default();
        let mut memory = limits.empty_reservation();
        tally.uses = tree.gather(|leaf| {
            let mut uses =
                vec![0u64; if question == Question::ByOption { instance.option_count() } else { 0 }];
            let mut costs = HashMap::<u128, u64>::default();
            let mut count = 0;
            let mut room = Ok(());
            walk.run(&mut OpenWork::whole(&leaf.subproblem), |batch| {
                count += batch.count;
                if question == Question::ByOption {
                    for option in batch.solutions.values() {
                        uses[option.index()] += 1;
                    }
                } else if question == Question::ByCost {
                    for solution in batch.solutions.iter() {
                        *costs
                            .entry(solution.iter().map(|it| instance.costs[it.index()]).sum())
                            .or_default() += 1;
                    }
                    room = memory.resize(COST_BYTES * (costs.len() + by_cost.len()));
                }
                if room.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            room?;
            for (cost, count) in costs {
                *by_cost.entry(cost).or_default() += &leaf.weight * count;
            }
            tally.count += &leaf.weight * count;
            ends.push(tally.count.clone());
            limits.check().map(|()| uses.into_iter().map(Into::into).collect())
        })?;
        match question {
            Question::Sample => tally.sampler = Some(Sampler::Leaves(instance, tree, ends).into()),
            Question::ByCost => tally.by_cost = Some(Polynomial::from_terms(by_cost)),
            Question::Count | Question::ByOption => {}
        }
        Ok(tally)
    }
}

impl Sampler {
    fn bytes(&self) -> usize {
        match self {
            Self::Branches(branches) => branches.bytes(),
            Self::Diagram(diagram) => diagram.bytes(),
            Self::Leaves(_, tree, _) => tree.bytes(),
        }
    }

    /// How many draws it takes to repay one call of [`Self::draw`].
    pub fn economical_draws(&self) -> usize {
        match self {
            Self::Diagram(_) => 1,
            Self::Branches(branches) => (branches.work() / LISTING_PER_DRAW) as usize,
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
            Self::Branches(branches) => {
                let count = branches.count();
                return branches.solutions(
                    (0..draws).map(|_| random_below(&count, random)).collect(),
                    meter,
                    take,
                );
            }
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
