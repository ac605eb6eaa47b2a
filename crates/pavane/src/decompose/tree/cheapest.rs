//! A cheapest solution by a tree decomposition.

use std::sync::Arc;

use super::Tree;
use super::pass::Manner;
use crate::core::instance::Instance;
use crate::core::scheduler::{Method, Status};
use crate::decompose::sums::Least;
use crate::{Limits, Meter, Stop};

/// It finds solutions, each cheaper than the one before. Once it is exhausted, none is cheaper than the last.
pub(crate) struct CheapestByTree<'a> {
    tree: Tree<'a, Least>,
    least: u128,
}

impl<'a> CheapestByTree<'a> {
    /// The instance has costs and no knapsack. Solutions are in its own numbers. It works on one thread, since the
    /// optimiser's other methods have the rest, and branches sooner than take over `room` bytes for its tables.
    pub fn new(mut instance: Instance, room: usize, limits: &'a Limits) -> Self {
        debug_assert!(instance.knapsack.is_none());
        instance.detach();
        let manner = Manner { keeps_tables: true, is_parallel: false, room };
        Self { tree: Tree::new(Arc::new(instance), manner, limits), least: u128::MAX }
    }

    /// The work of the first turn, which finds a decomposition.
    pub fn set_up(&self) -> u64 {
        self.tree.set_up()
    }

    /// After that turn, about the most work that is left. It falls as better decompositions are found.
    pub fn forecast(&self) -> Option<f64> {
        self.tree.forecast()
    }
}

impl Method for CheapestByTree<'_> {
    type Answer = Vec<u32>;

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Vec<u32>>, Stop> {
        loop {
            let branch = match self.tree.advance(meter, until)? {
                Status::Found(branch) => branch,
                Status::Exhausted => return Ok(Status::Exhausted),
                Status::Paused => return Ok(Status::Paused),
                Status::Retired => return Ok(Status::Retired),
            };
            let origin = &branch.instance().origin;
            let cost = self.tree.whole.cost_of(&origin.fixed) + branch.pass.root().sums.0[0];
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
