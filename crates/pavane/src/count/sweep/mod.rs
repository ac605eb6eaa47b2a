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
//! The order decides everything, so the most promising few run side by side until one is ahead.

mod front;
mod log;
mod orders;
mod steps;
mod worker;

use front::{Front, Sweep};
use steps::Steps;

use super::census::Question;
use super::race::{Contender, Turn};
use crate::Stop;
use crate::search::Watch;
use crate::search::instance::Instance;

const RIVALS: usize = 3;
/// Past this much work, the order that is ahead goes on alone.
const TRIAL_WORK: u64 = 30_000_000;

pub(super) struct Sweeps<'a> {
    instance: &'a Instance,
    question: Question,
    watch: &'a Watch,
    /// The orders that have not started, the best last. None before the first turn.
    waiting: Option<Vec<Vec<u32>>>,
    /// The leader first.
    running: Vec<Box<dyn Sweep + 'a>>,
    work: u64,
}

impl<'a> Sweeps<'a> {
    pub fn new(instance: &'a Instance, question: Question, watch: &'a Watch) -> Self {
        Self { instance, question, watch, waiting: None, running: Vec::new(), work: orders::cost(instance) }
    }

    fn start<const W: usize>(&self, order: &[u32]) -> Option<Box<dyn Sweep + 'a>> {
        let steps = Steps::<W>::new(self.instance, order)?;
        Some(Box::new(Front::new(steps, self.question, self.instance.option_count(), self.watch)))
    }

    fn start_next(&mut self) {
        let waiting = self.waiting.get_or_insert_with(|| {
            let orders = orders::candidates(self.instance);
            orders.into_iter().take(RIVALS).rev().map(|scored| scored.1).collect()
        });
        let Some(order) = waiting.pop() else { return };
        self.work += 10 * self.instance.size();
        let sweep = self.start::<1>(&order).or_else(|| self.start::<2>(&order));
        self.running.extend(sweep.or_else(|| self.start::<4>(&order)).or_else(|| self.start::<8>(&order)));
    }
}

impl Contender for Sweeps<'_> {
    fn work(&self) -> u64 {
        self.work
    }

    fn advance(&mut self, budget: u64) -> Result<Turn, Stop> {
        let lead = self.running.first().map_or(u64::MAX, |leader| leader.work());
        if lead > 2_000_000 + 100 * self.instance.size() {
            self.start_next();
        }
        // A rival has an eighth of the leader's time, and takes over if it is further even so.
        let lags = |sweep: &dyn Sweep| 8 * sweep.work() < lead;
        let turn = (1..self.running.len()).find(|&rival| lags(&*self.running[rival])).unwrap_or(0);
        let Some(sweep) = self.running.get_mut(turn) else {
            return Ok(if self.waiting.as_ref().is_some_and(Vec::is_empty) {
                Turn::Retired
            } else {
                Turn::Paused
            });
        };
        let before = sweep.work();
        let ending = sweep.advance(if turn == 0 { budget } else { budget / 4 })?;
        self.work += sweep.work() - before;
        match ending {
            Turn::Answered(_) => return Ok(ending),
            Turn::Retired => drop(self.running.remove(turn)),
            Turn::Paused if self.running[turn].progress() > self.running[0].progress() => {
                self.running.swap(0, turn)
            }
            Turn::Paused if lead > TRIAL_WORK && lead < u64::MAX => self.running.truncate(1),
            Turn::Paused => {}
        }
        Ok(Turn::Paused)
    }

    fn forecast(&mut self) -> f64 {
        self.running.first_mut().map_or(f64::INFINITY, |leader| leader.forecast())
    }
}
