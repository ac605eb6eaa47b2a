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
use crate::core::instance::Instance;
use crate::{Limits, Stop};

/// The most orders that are compared.
const RIVALS: usize = 8;
/// An order's breadth counts states that cannot occur, but hardly this many for each that can.
const OVERSTATEMENT: f64 = 1e4;

pub(super) struct Sweeps<'a> {
    instance: &'a Instance,
    question: Question,
    /// The likely work of listing.
    listing: f64,
    limits: &'a Limits,
    /// The orders that have not started, the narrowest last. None before the first turn.
    waiting: Option<Vec<Vec<u32>>>,
    /// Only the first moves. The others wait in case they look better later.
    started: Vec<Box<dyn Contender + 'a>>,
    work: u64,
    /// The work at which orders are next compared.
    review: u64,
}

impl<'a> Sweeps<'a> {
    pub fn new(instance: &'a Instance, question: Question, listing: f64, limits: &'a Limits) -> Self {
        let work = orders::cost(instance);
        Self {
            instance,
            question,
            listing,
            limits,
            waiting: None,
            started: Vec::new(),
            work,
            review: 8_000_000 + 20 * work,
        }
    }

    fn start<const W: usize>(&self, order: &[u32]) -> Option<Box<dyn Contender + 'a>> {
        let steps = Steps::<W>::new(self.instance, order)?;
        Some(Box::new(Front::new(steps, self.question, self.instance.option_count(), self.limits)))
    }

    fn has_rivals(&self) -> bool {
        self.started.len() + self.waiting.as_ref().map_or(0, Vec::len) > 1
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

    /// Spends `budget` on each order, puts the one with the least work left in front, and drops the
    /// worst. Returns that least work.
    fn compare(&mut self, budget: u64) -> f64 {
        while self.start_next() {}
        let mut ranked: Vec<_> =
            self.started.drain(..).map(|mut sweep| (sweep.forecast(budget), sweep)).collect();
        // Forecasts are rough, so the leader keeps its place unless another is clearly better.
        ranked.iter_mut().skip(1).for_each(|rival| rival.0 *= 1.3);
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.work += budget * ranked.len() as u64;
        self.review = 3 * self.work;
        let least = ranked.first().map_or(f64::INFINITY, |best| best.0);
        // Waiting sweeps hold memory, and by now the samples are as wide as they get.
        let is_last = self.work > 300_000_000 || self.work as usize > self.limits.memory() / 2;
        ranked.truncate(if is_last { 1 } else { ranked.len().saturating_sub(2).max(3) });
        self.started.extend(ranked.into_iter().map(|pair| pair.1));
        least
    }
}

impl Contender for Sweeps<'_> {
    fn work(&self) -> u64 {
        self.work
    }

    fn advance(&mut self, budget: u64) -> Result<Turn, Stop> {
        if self.work > self.review && self.has_rivals() {
            self.compare((self.work / 12).min(50_000_000));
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
        if self.work > 30_000_000 && self.has_rivals() {
            return self.compare((budget / 2).min(50_000_000));
        }
        self.started.first_mut().map_or(f64::INFINITY, |leader| leader.forecast(budget))
    }
}
