//! Visits every solution with the engines that list them.
//!
//! They know nothing of costs, but their nodes are far cheaper. That wins where solutions are rare, as in
//! puzzles: there the hard part is to find any, and the proof is to have seen all.

use super::incumbents::Incumbents;
use super::matrix::Matrix;
use crate::search::engines;
use crate::search::tuning::SLICE;
use crate::search::walker::{Batch, Walker};
use crate::{Engine, Meter, OptionId, Stop};

pub(super) struct Enumeration {
    walker: Box<dyn Walker>,
    batch: Batch,
}

impl Enumeration {
    pub fn new(matrix: &Matrix, meter: &mut Meter) -> Self {
        meter.charge(30 * matrix.size());
        Self {
            walker: engines::walker(matrix.instance.clone(), Engine::Auto, meter.limits()).0,
            batch: Batch::new(true, u64::MAX),
        }
    }

    /// Goes on for `budget` work. Gives whether every solution has been offered.
    pub fn run(
        &mut self,
        matrix: &Matrix,
        incumbents: &Incumbents,
        budget: u64,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let deadline = meter.work() + budget;
        loop {
            self.batch.reset(SLICE.min(budget));
            let is_over = self.walker.advance(&mut self.batch);
            let cost = |options: &[OptionId]| {
                options.iter().map(|option| matrix.costs[option.index()]).sum::<u128>()
            };
            let offer = |options: &[OptionId]| {
                incumbents.offer(matrix, options.iter().map(|option| option.index() as u32).collect())
            };
            if incumbents.plan.wanted > 1 {
                let cutoff = incumbents.cutoff();
                for options in self.batch.solutions.iter().filter(|options| cost(options) < cutoff) {
                    offer(options);
                    meter.spend(100 + 10 * options.len() as u64)?;
                }
            } else if let Some(cheapest) = self.batch.solutions.iter().min_by_key(|options| cost(options)) {
                offer(cheapest);
            }
            meter.nodes += self.batch.nodes;
            meter.spend(self.batch.work + 1000)?;
            if is_over || meter.work() >= deadline {
                return Ok(is_over);
            }
        }
    }

    /// A guess at the share of the search that is left.
    pub fn share_left(&self) -> f64 {
        self.walker.share_left()
    }
}
