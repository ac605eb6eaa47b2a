//! Solutions by their ranks. Only each branch's order is kept, and its tables are made again for each batch.

use std::sync::Arc;

use super::Branch;
use super::pass::Manner;
use crate::core::instance::Instance;
use crate::core::scheduler::Status;
use crate::decompose::sums::Counts;
use crate::decompose::tuning::LEAST_ROOM;
use crate::{BigUint, Meter, Stop, Subproblem};

pub(crate) struct TreeSampler {
    whole: Arc<Instance>,
    manner: Manner,
    /// Each with its order, and the number of solutions up to its end.
    branches: Vec<(Subproblem, Vec<u32>, BigUint)>,
    work: f64,
}

impl TreeSampler {
    pub(super) fn new(whole: Arc<Instance>, manner: Manner) -> Self {
        Self { whole, manner, branches: Vec::new(), work: 0.0 }
    }

    pub(super) fn add(&mut self, branch: Branch<Counts>, end: BigUint) {
        self.work += branch.pass.plan.work;
        self.branches.push((branch.subproblem, branch.pass.plan.order, end));
    }

    pub fn count(&self) -> BigUint {
        self.branches.last().map_or(BigUint::ZERO, |last| last.2.clone())
    }

    /// What any call of [`Self::solutions`] may take.
    pub fn work(&self) -> f64 {
        self.work
    }

    pub fn bytes(&self) -> usize {
        let branches = self
            .branches
            .iter()
            .map(|(subproblem, order, _)| 200 + 4 * (subproblem.excluded.len() + order.len()));
        8 * self.whole.size() as usize + branches.sum::<usize>()
    }

    /// Shows `take` each rank's place in the list, and its solution.
    pub fn solutions(
        &self,
        ranks: Vec<BigUint>,
        meter: &mut Meter,
        mut take: impl FnMut(usize, Vec<u32>),
    ) -> Result<(), Stop> {
        let mut wanted = vec![(Vec::new(), Vec::new()); self.branches.len()];
        for (draw, rank) in ranks.into_iter().enumerate() {
            let branch = self.branches.partition_point(|branch| branch.2 <= rank);
            wanted[branch].0.push(draw);
            wanted[branch].1.push(&self.branches[branch].2 - 1u8 - rank);
        }
        for ((subproblem, order, _), (draws, ranks)) in self.branches.iter().zip(wanted) {
            if draws.is_empty() {
                continue;
            }
            let branch =
                Branch::<Counts>::along(&self.whole, subproblem.clone(), order.clone(), self.manner, meter)?;
            let mut branch = branch.expect("an order that was followed before");
            if let Status::Retired =
                branch.pass.advance(meter.limits().memory_left().max(2 * LEAST_ROOM), meter, u64::MAX)?
            {
                return Err(Stop::MemoryLimit);
            }
            for (draw, solution) in draws.into_iter().zip(branch.pass.solutions(ranks, meter)?) {
                take(draw, branch.instance().origin.lift(solution).collect());
            }
        }
        Ok(())
    }
}
