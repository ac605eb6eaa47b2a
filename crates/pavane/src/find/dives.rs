//! Backtracking that starts afresh after a number of failures, which grows by Luby's sequence.
//!
//! An early mistake costs plain backtracking a whole subtree; here it costs one short run. A run that
//! ends by itself has seen every solution.

use fastrand::Rng;

use super::seeker::{Seeker, blend};
use crate::core::instance::Instance;
use crate::core::scheduler::{Method, Status};
use crate::learn::luby;
use crate::search::moves::Moves;
use crate::search::sparse::Sparse;
use crate::{Meter, Solution, Stop};

/// Chooses the moves of a dive.
pub(super) trait Guide: Send {
    /// The failures in the shortest run.
    const PATIENCE: u64;
    /// A live option to try, where some item is open and none is forced.
    fn choose(&mut self, state: &mut Sparse, random: &mut Rng, work: &mut u64) -> u32;
    fn failed(&mut self, _item: u32) {}
    fn restarted(&mut self, _random: &mut Rng) {}
}

pub(super) struct Dives<G> {
    state: Sparse,
    guide: G,
    random: Rng,
    /// Each move's option, and whether it is included.
    moves: Vec<(u32, bool)>,
    /// The places in `moves` of the choices whose other branch is untried.
    choices: Vec<usize>,
    forced: Vec<u32>,
    runs: u64,
    failures: u64,
    /// The most options chosen at a dead end: in this run, and on average.
    deepest: usize,
    depth: f64,
    is_over: bool,
}

impl<G: Guide> Dives<G> {
    pub fn new(instance: &Instance, guide: G, seed: u64) -> Self {
        let state = Sparse::new(instance.clone());
        let random = Rng::with_seed(seed);
        Self {
            state,
            guide,
            random,
            moves: Vec::new(),
            choices: Vec::new(),
            forced: Vec::new(),
            runs: 1,
            failures: 0,
            deepest: 0,
            depth: 0.0,
            is_over: false,
        }
    }

    fn undo_to(&mut self, len: usize) {
        for (option, included) in self.moves.drain(len..).rev() {
            self.state.unmake(option, included);
        }
    }

    fn make(&mut self, option: u32, included: bool) {
        self.state.make(option, included);
        self.moves.push((option, included));
    }

    fn backtrack(&mut self) {
        let Some(place) = self.choices.pop() else { return self.is_over = true };
        let (option, _) = self.moves[place];
        self.undo_to(place);
        self.make(option, false);
    }
}

impl<G: Guide> Seeker for Dives<G> {
    fn depth(&self) -> f64 {
        self.depth
    }
}

impl<G: Guide> Method for Dives<G> {
    type Answer = Solution;

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Solution>, Stop> {
        while meter.work() < until && !self.is_over {
            let starved = self.state.propagate(&mut self.forced);
            self.moves.extend(self.forced.drain(..).map(|option| (option, true)));
            meter.spend(20 + self.state.take_work())?;
            if let Err(item) = starved {
                self.deepest = self.deepest.max(self.moves.iter().filter(|it| it.1).count());
                meter.charge(self.moves.len() as u64 / 8);
                self.guide.failed(item);
                self.backtrack();
                self.failures += 1;
                continue;
            }
            // What was excluded before the first choice is proved, and stays.
            if let Some(&first) =
                self.choices.first().filter(|_| self.failures >= G::PATIENCE * luby(self.runs))
            {
                self.undo_to(first);
                self.choices.clear();
                self.depth = blend(self.depth, std::mem::take(&mut self.deepest));
                self.runs += 1;
                self.failures = 0;
                self.guide.restarted(&mut self.random);
                continue;
            }
            let mut work = 0;
            let option = match self.state.open_items() {
                [] => self.state.spare_option(&mut work),
                _ => Some(self.guide.choose(&mut self.state, &mut self.random, &mut work)),
            };
            meter.charge(work);
            let Some(option) = option else {
                let chosen = self.moves.iter().filter(|it| it.1).map(|it| it.0);
                let solution = self.state.instance.origin.solution(chosen).collect();
                self.backtrack();
                return Ok(Status::Found(solution));
            };
            self.choices.push(self.moves.len());
            self.make(option, true);
        }
        Ok(if self.is_over { Status::Exhausted } else { Status::Paused })
    }
}
