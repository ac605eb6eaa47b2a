//! A cheapest solution by a tree decomposition.

use std::sync::Arc;

use super::Tree;
use super::pass::Manner;
use crate::core::instance::Instance;
use crate::core::scheduler::{Method, Status};
use crate::decompose::sums::Least;
use crate::decompose::tuning::{FIRST_PLAN_GROWTH, FIRST_PLAN_OVERRUN};
use crate::{Limits, Meter, Stop};

/// It finds solutions, each cheaper than the one before. Once it is exhausted, none is cheaper than the last.
pub(crate) struct CheapestByTree<'a> {
    tree: Tree<'a, Least>,
    least: u128,
    /// The tries at a first plan that ran out of work.
    tries: u32,
    /// Its work so far, and the earliest end that it has forecast.
    work: u64,
    due: f64,
}

impl<'a> CheapestByTree<'a> {
    /// The instance has costs and no knapsack. Solutions are in its own numbers. It works on one thread, since the
    /// optimiser's other methods have the rest, and branches sooner than take over `room` bytes for its tables.
    pub fn new(mut instance: Instance, room: usize, limits: &'a Limits) -> Self {
        debug_assert!(instance.knapsack.is_none());
        instance.detach();
        let manner = Manner { keeps_tables: true, is_parallel: false, room };
        Self {
            tree: Tree::new(Arc::new(instance), manner, limits),
            least: u128::MAX,
            tries: 0,
            work: 0,
            due: f64::INFINITY,
        }
    }

    /// The work of the first turn, which finds a decomposition.
    pub fn set_up(&self) -> u64 {
        self.tree.set_up().saturating_mul(FIRST_PLAN_GROWTH.saturating_pow(self.tries))
    }

    /// After that turn, about the most work that is left. It falls as better decompositions are found. A plan can
    /// be far too hopeful, so once it is overdue, the rest is taken to be as many times late.
    pub fn forecast(&self) -> Option<f64> {
        let lateness = self.work as f64 / self.due;
        Some(self.tree.forecast()?.max(lateness * (self.work as f64 - self.due).max(0.0)))
    }

    /// A wide problem takes far longer to give up on than a narrow one to plan. So a try ends soon after the work
    /// that it has earned, and the next waits for more.
    fn try_first_plan(&mut self, meter: &mut Meter) -> Result<Status<Vec<u32>>, Stop> {
        let mut own = meter.limits().meter().within(self.set_up().saturating_mul(FIRST_PLAN_OVERRUN));
        let status = self.tree.advance(&mut own, 1);
        meter.spend(own.work())?;
        meter.check()?;
        self.tries += u32::from(status.is_err());
        Ok(if matches!(status, Ok(Status::Retired)) { Status::Retired } else { Status::Paused })
    }
}

impl Method for CheapestByTree<'_> {
    type Answer = Vec<u32>;

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Vec<u32>>, Stop> {
        if self.forecast().is_none() {
            let status = self.try_first_plan(meter)?;
            if self.forecast().is_none() {
                return Ok(status);
            }
        }
        loop {
            let before = meter.work();
            self.due = self.due.min(self.work as f64 + self.tree.forecast().unwrap_or(f64::INFINITY));
            let status = self.tree.advance(meter, until);
            self.work += meter.work() - before;
            let branch = match status? {
                Status::Found(branch) => branch,
                Status::Exhausted => return Ok(Status::Exhausted),
                Status::Paused => return Ok(Status::Paused),
                Status::Retired => return Ok(Status::Retired),
            };
            let origin = &branch.instance().origin;
            let cost = origin.paid + branch.pass.root().sums.0[0];
            if cost < self.least {
                // If the way down is stopped, the branch is not done.
                self.tree.open.push(branch.subproblem.clone());
                let solution = origin.lift(branch.pass.cheapest(meter)?).collect();
                self.tree.open.pop();
                self.least = cost;
                return Ok(Status::Found(solution));
            }
        }
    }
}
