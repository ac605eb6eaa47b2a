//! Visits every solution with the engines that list them.
//!
//! They know nothing of costs, but their nodes are far cheaper. That wins where solutions are rare, as in
//! puzzles: there the hard part is to find any, and the proof is to have seen all.

use super::best::Best;
use super::matrix::Matrix;
use super::meter::Meter;
use crate::Engine;
use crate::search::driver::SLICE;
use crate::search::engines;
use crate::search::walker::{Harvest, Walker};

pub(super) struct Census {
    walker: Box<dyn Walker>,
    harvest: Harvest,
}

impl Census {
    pub fn new(matrix: &Matrix, meter: &mut Meter) -> Self {
        meter.spend(30 * matrix.size());
        Self {
            walker: engines::walker(matrix.to_instance(), Engine::Auto).0,
            harvest: Harvest::new(true, u64::MAX),
        }
    }

    /// Goes on for `budget` work. Gives whether every solution has been offered.
    pub fn run(&mut self, matrix: &Matrix, best: &Best, budget: u64, meter: &mut Meter) -> bool {
        let deadline = meter.work() + budget;
        loop {
            self.harvest.reset(SLICE.min(budget));
            let is_over = self.walker.advance(&mut self.harvest);
            let cost = |options: &[crate::OptionId]| {
                options.iter().map(|option| matrix.costs[option.index()]).sum::<u128>()
            };
            if let Some(cheapest) = self.harvest.solutions.iter().min_by_key(|options| cost(options)) {
                best.offer(matrix, cheapest.iter().map(|option| option.index() as u32).collect());
            }
            meter.nodes += self.harvest.nodes;
            if !meter.spend(self.harvest.work + 1000) || is_over || meter.work() >= deadline {
                return is_over;
            }
        }
    }

    /// A guess at the share of the search that is left.
    pub fn share_left(&self) -> f64 {
        self.walker.share_left()
    }
}
