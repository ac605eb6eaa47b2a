//! The vector kernel for classic 9x9 and 16x16 grids: 32 searches side by side, one in each lane.
//!
//! A node is the set of digits that each triad may hold ([`node`]). A pass revises every box in all lanes
//! with straight-line code ([`propagate`]). Between passes, only the lanes that died, finished or got stuck
//! are touched: they backtrack, guess, or take the next puzzle. When puzzles run out, idle lanes take over
//! the untried branches of busy ones.
//!
//! Invariant: a puzzle is searched by one lane, depth first, until its first solution is found. So that
//! solution does not depend on the other puzzles in the batch.

mod node;
mod propagate;

use fearless_simd::{Level, Simd, dispatch};

use crate::budget::Budget;
use node::Triads;
pub(super) use node::has_clash;
use propagate::{Board, LANES};

/// What a search found of one puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    /// Solutions met, up to the limit.
    pub(super) found: u64,
    /// Guesses since the last solution.
    guesses: u64,
    /// Lanes at work on the puzzle.
    workers: u8,
    /// The search met the limit or ran to its end.
    pub(super) complete: bool,
}

/// How far to search each puzzle.
#[derive(Clone, Copy)]
pub(super) struct Effort<'a> {
    /// Solutions after which a puzzle is done.
    pub(super) limit: u64,
    /// Guesses without a new solution after which a puzzle is left incomplete.
    pub(super) patience: u64,
    /// Once it is spent, all remaining puzzles are left incomplete.
    pub(super) budget: &'a Budget,
}

/// Searches the grids that lie end to end in `clues`, and writes their first solutions to `solutions`,
/// unless that is empty.
pub(super) fn search<const B: usize>(
    level: Level,
    clues: &[u8],
    solutions: &mut [u8],
    effort: Effort,
) -> Vec<Tally> {
    let mut batch = Batch::<B> {
        board: Board::new(),
        untried: std::array::from_fn(|_| Vec::new()),
        puzzle: [0; LANES],
        busy: 0,
        started: 0,
        tallies: vec![Tally::default(); clues.len() / B.pow(4)],
        clues,
        solutions,
        effort,
    };
    dispatch!(level, simd => batch.run(simd));
    batch.tallies
}

struct Batch<'a, const B: usize> {
    board: Board<B>,
    /// Each lane's branches yet to try, the deepest last.
    untried: [Vec<Triads<u16, B>>; LANES],
    /// The puzzle that each busy lane works on.
    puzzle: [usize; LANES],
    busy: u32,
    started: usize,
    tallies: Vec<Tally>,
    clues: &'a [u8],
    solutions: &'a mut [u8],
    effort: Effort<'a>,
}

/// The lanes in a set.
#[inline(always)]
fn each(mut lanes: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize % LANES);
        lanes &= lanes.wrapping_sub(1);
        lane
    })
}

impl<const B: usize> Batch<'_, B> {
    const CELLS: usize = B * B * B * B;

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S) {
        for passes in 1u64.. {
            self.fill_idle_lanes();
            if self.busy == 0 || (passes % 4096 == 0 && self.effort.budget.check().is_err()) {
                return;
            }
            let findings = self.board.pass(simd, self.busy);
            for lane in each(findings.stuck) {
                self.branch(lane);
            }
            for lane in each(findings.solved) {
                self.record(lane);
            }
            for lane in each(findings.dead | findings.solved) {
                self.backtrack(lane);
            }
        }
    }

    #[inline(always)]
    fn fill_idle_lanes(&mut self) {
        let mut donors = each(self.busy);
        for lane in each(!self.busy) {
            if self.started < self.tallies.len() {
                self.board.set(lane, &node::root(&self.clues[self.started * Self::CELLS..]));
                self.puzzle[lane] = self.started;
                self.started += 1;
            } else {
                let Some(donor) = donors.find(|&donor| self.can_share(donor)) else { return };
                self.board.set(lane, &self.untried[donor].remove(0));
                self.puzzle[lane] = self.puzzle[donor];
            }
            self.tallies[self.puzzle[lane]].workers += 1;
            self.busy |= 1 << lane;
        }
    }

    #[inline(always)]
    fn can_share(&self, lane: usize) -> bool {
        let tally = &self.tallies[self.puzzle[lane]];
        !self.untried[lane].is_empty()
            && !self.is_over(tally)
            && (tally.found > 0 || self.solutions.is_empty())
    }

    #[inline(always)]
    fn is_over(&self, tally: &Tally) -> bool {
        tally.complete || tally.guesses > self.effort.patience
    }

    #[inline(always)]
    fn branch(&mut self, lane: usize) {
        self.tallies[self.puzzle[lane]].guesses += 1;
        let tightest = usize::from(self.board.tightest.0[lane] & 7);
        let (direction, band) = (tightest / B, tightest % B);
        self.untried[lane].push(self.board.get(lane));
        let later = &mut self.untried[lane].last_mut().expect("a node was just pushed")[direction][band];
        let guess = node::guess(later);
        later[guess.place][guess.line] &= !guess.digit;
        for step in 1..B {
            self.board.triads[direction][band][guess.place][(guess.line + step) % B].0[lane] &= !guess.digit;
        }
        self.board.size.0[lane] = 0;
    }

    #[inline(always)]
    fn record(&mut self, lane: usize) {
        let puzzle = self.puzzle[lane];
        // Once a lane has dropped its branches, the puzzle must stay over.
        if self.is_over(&self.tallies[puzzle]) {
            return;
        }
        let tally = &mut self.tallies[puzzle];
        if tally.found == 0 && !self.solutions.is_empty() {
            node::write_digits(&self.board.get(lane), &mut self.solutions[puzzle * Self::CELLS..]);
        }
        tally.found += 1;
        tally.guesses = 0;
        tally.complete = tally.found == self.effort.limit;
    }

    #[inline(always)]
    fn backtrack(&mut self, lane: usize) {
        let over = self.is_over(&self.tallies[self.puzzle[lane]]);
        if !over && let Some(node) = self.untried[lane].last() {
            self.board.set(lane, node);
            self.untried[lane].pop();
            return;
        }
        self.untried[lane].clear();
        self.busy &= !(1 << lane);
        let tally = &mut self.tallies[self.puzzle[lane]];
        tally.workers -= 1;
        tally.complete |= !over && tally.workers == 0;
    }
}
