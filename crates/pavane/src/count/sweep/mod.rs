//! Covers the items in a fixed order, and merges partial solutions that leave the same state behind.
//!
//! On a board, the state is the ragged edge between the covered cells and the rest:
//!
//! ```text
//! a a b b      a b c c
//! c c . .      a b . .      two ways to one state, which goes on with a count of 2
//! . . . .      . . . .
//! ```
//!
//! The order decides everything, so from time to time samples compare the most promising few.

mod forecast;
mod front;
mod log;
pub(crate) mod orders;
mod retrace;
mod steps;
mod worker;

use front::Front;
use steps::Steps;

use super::census::Question;
use super::race::{Contender, Turn};
use crate::Stop;
use crate::search::Watch;
use crate::search::instance::Instance;

/// The most orders that are compared.
const RIVALS: usize = 5;
/// An order's breadth counts states that cannot occur, but hardly this many for each that can.
const OVERSTATEMENT: f64 = 1e4;

pub(super) struct Sweeps<'a> {
    instance: &'a Instance,
    question: Question,
    /// The likely work of listing.
    listing: f64,
    watch: &'a Watch,
    /// The orders that have not started, the narrowest last. None before the first turn.
    waiting: Option<Vec<Vec<u32>>>,
    /// Only the first moves. The others wait in case they look better later.
    started: Vec<Box<dyn Contender + 'a>>,
    work: u64,
    /// The work at which orders are next compared.
    review: u64,
}

impl<'a> Sweeps<'a> {
    pub fn new(instance: &'a Instance, question: Question, listing: f64, watch: &'a Watch) -> Self {
        let work = orders::cost(instance);
        Self {
            instance,
            question,
            listing,
            watch,
            waiting: None,
            started: Vec::new(),
            work,
            review: 8_000_000 + 20 * work,
        }
    }

    fn start<const W: usize>(&self, order: &[u32]) -> Option<Box<dyn Contender + 'a>> {
        let steps = Steps::<W>::new(self.instance, order)?;
        Some(Box::new(Front::new(steps, self.question, self.instance.option_count(), self.watch)))
    }

    /// Returns false if no order is left.
    fn start_next(&mut self) -> bool {
        let waiting = self.waiting.get_or_insert_with(|| {
            orders::candidates(self.instance, OVERSTATEMENT * self.listing)
                .into_iter()
                .take(RIVALS)
                .rev()
                .collect()
        });
        let Some(order) = waiting.pop() else { return false };
        self.work += 10 * self.instance.size();
        let sweep = self.start::<1>(&order).or_else(|| self.start::<2>(&order));
        self.started.extend(sweep.or_else(|| self.start::<4>(&order)).or_else(|| self.start::<8>(&order)));
        true
    }

    /// Puts the order with the least work left in front.
    fn compare(&mut self) {
        while self.start_next() {}
        let budget = (self.work / 12).min(50_000_000);
        let forecasts: Vec<f64> = self.started.iter_mut().map(|sweep| sweep.forecast(budget)).collect();
        let best = (0..forecasts.len()).min_by(|&a, &b| forecasts[a].total_cmp(&forecasts[b]));
        if let Some(best) = best.filter(|&best| forecasts[best] < 0.7 * forecasts[0]) {
            self.started.swap(0, best);
        }
        self.work += budget * forecasts.len() as u64;
        self.review = 3 * self.work;
        // Waiting sweeps hold memory, and by now the samples are as wide as they get.
        if self.work > 200_000_000 || self.work as usize > 8 * self.watch.memory().min(1 << 28) {
            self.started.truncate(1);
            self.review = u64::MAX;
        }
    }
}

impl Contender for Sweeps<'_> {
    fn work(&self) -> u64 {
        self.work
    }

    fn advance(&mut self, budget: u64) -> Result<Turn, Stop> {
        if self.work > self.review {
            self.compare();
        }
        let Some(sweep) = self.started.first_mut() else {
            return Ok(if self.start_next() { Turn::Paused } else { Turn::Retired });
        };
        let before = sweep.work();
        let turn = sweep.advance(budget)?;
        self.work += sweep.work() - before;
        if matches!(turn, Turn::Retired) {
            self.started.remove(0);
            return Ok(Turn::Paused);
        }
        Ok(turn)
    }

    fn forecast(&mut self, budget: u64) -> f64 {
        self.started.first_mut().map_or(f64::INFINITY, |leader| leader.forecast(budget))
    }
}
