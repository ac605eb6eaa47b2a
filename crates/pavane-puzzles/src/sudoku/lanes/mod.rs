//! The vector kernel for classic 9x9 and 16x16 grids: 32 searches side by side, one in each lane.
//!
//! A node is the set of digits that each triad may hold ([`node`]). A pass revises every box ([`revise`]) in
//! all lanes with straight-line code ([`crowd`]). Between passes, only the lanes that died, finished or got
//! stuck are touched: they backtrack, guess, or take the next puzzle. When puzzles run out, idle lanes take
//! over the untried branches of busy ones. Too few puzzles to fill the lanes start out one by one ([`lone`]).
//!
//! Invariant: the solution given is the first in depth-first order, so it does not depend on the other
//! puzzles in the batch.

#![allow(
    clippy::needless_range_loop,
    reason = "indexed loops over small arrays are what unrolls into vector code"
)]

mod crowd;
mod lone;
mod node;
mod revise;

use fearless_simd::{Level, Simd, dispatch};

use super::effort::{Effort, Tally};
use crowd::{Crowd, LANES};
pub(super) use node::has_clash;
use node::{Guess, Node};

/// Up to this many puzzles start out alone.
const FEW: usize = 4;

/// The nodes that a lone search visits before it shares the rest among the lanes.
const LONE_NODES: usize = 32;

/// How far the search of one puzzle has come.
#[derive(Clone, Copy, Default)]
struct Progress {
    found: u64,
    /// Guesses since the last solution.
    guesses: u32,
    /// Lanes at work on the puzzle.
    workers: u8,
    /// It was shared before a solution was met, so that may not be the first in order.
    scattered: bool,
    complete: bool,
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
        untried: [const { Vec::new() }; LANES],
        puzzle: [0; LANES],
        busy: 0,
        started: 0,
        tallies: vec![Progress::default(); clues.len() / B.pow(4)],
        clues,
        solutions,
        effort,
    };
    dispatch!(level, simd => batch.run(simd));
    batch.tallies.into_iter().map(|Progress { found, complete, .. }| Tally { found, complete }).collect()
}

struct Batch<'a, const B: usize> {
    /// Each lane's branches yet to try, the deepest last.
    untried: [Vec<Node<B>>; LANES],
    /// The puzzle that each busy lane works on.
    puzzle: [usize; LANES],
    busy: u32,
    started: usize,
    tallies: Vec<Progress>,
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
        let puzzles = self.tallies.len();
        if puzzles <= FEW {
            for lane in 0..puzzles {
                let root = self.start(lane, lane);
                self.walk_alone(simd, lane, root, LONE_NODES);
            }
            self.started = puzzles;
            if self.busy == 0 {
                return;
            }
        }
        self.walk_together(simd);
        for puzzle in 0..puzzles {
            let tally = self.tallies[puzzle];
            if tally.scattered && tally.found > 1 && self.effort.limits.check().is_ok() {
                self.tallies[puzzle] = Progress::default();
                self.effort.limit = 1;
                let root = self.start(0, puzzle);
                self.walk_alone(simd, 0, root, usize::MAX);
                self.tallies[puzzle] = tally;
            }
        }
    }

    /// Gives a puzzle to an idle lane, and returns the node to begin with.
    #[inline(always)]
    fn start(&mut self, lane: usize, puzzle: usize) -> Node<B> {
        self.employ(lane, puzzle);
        let mut root = Node::root(&self.clues[puzzle * Self::CELLS..]);
        if let Some(&(cell, digit)) = self.effort.bans.get(puzzle) {
            let [row, column] = Guess::of_cell::<B>(cell, digit);
            let mut later = root;
            root.deny(row);
            later.grant(row);
            later.deny(column);
            self.untried[lane].push(later);
        }
        root
    }

    #[inline(always)]
    fn employ(&mut self, lane: usize, puzzle: usize) {
        self.puzzle[lane] = puzzle;
        self.tallies[puzzle].workers += 1;
        self.busy |= 1 << lane;
    }

    /// Visits up to `most` nodes. If the lane is still busy then, its next node is the last untried one.
    #[inline(always)]
    fn walk_alone<S: Simd>(&mut self, simd: S, lane: usize, mut node: Node<B>, most: usize) {
        for _ in 0..most {
            match lone::settle(simd, &mut node) {
                Some(key) if key < revise::SETTLED => {
                    let guess = node.guess(key);
                    let later = self.push(lane);
                    *later = node;
                    later.deny(guess);
                    node.grant(guess);
                    continue;
                }
                Some(_) if self.record(lane) => self.write(lane, &node),
                _ => {}
            }
            if !self.can_backtrack(lane) {
                return;
            }
            node = self.untried[lane].pop().unwrap_or(node);
        }
        self.untried[lane].push(node);
    }

    #[inline(always)]
    fn walk_together<S: Simd>(&mut self, simd: S) {
        let mut crowd = Crowd::<B>::new();
        let mut solved = Node::EMPTY;
        let mut ended = self.busy;
        for passes in 1u64.. {
            for lane in each(ended) {
                if self.can_backtrack(lane)
                    && let Some(node) = self.untried[lane].last()
                {
                    crowd.set(lane, node);
                    self.untried[lane].pop();
                }
            }
            self.fill_idle_lanes(&mut crowd);
            if self.busy == 0 || (passes % 4096 == 0 && self.effort.limits.check().is_err()) {
                return;
            }
            let findings = crowd.pass(simd, self.busy);
            for lane in each(findings.stuck) {
                crowd.branch(lane, self.push(lane));
            }
            for lane in each(findings.solved) {
                if self.record(lane) {
                    crowd.get(lane, &mut solved);
                    self.write(lane, &solved);
                }
            }
            ended = findings.dead | findings.solved;
        }
    }

    #[inline(always)]
    fn fill_idle_lanes(&mut self, crowd: &mut Crowd<B>) {
        let mut donors = each(self.busy);
        for lane in each(!self.busy) {
            if self.started < self.tallies.len() {
                crowd.set(lane, &self.start(lane, self.started));
                self.started += 1;
                continue;
            }
            let Some(donor) = donors.find(|&donor| self.can_share(donor)) else { return };
            crowd.set(lane, &self.untried[donor].remove(0));
            self.employ(lane, self.puzzle[donor]);
            let tally = &mut self.tallies[self.puzzle[lane]];
            tally.scattered |= tally.found == 0 && !self.solutions.is_empty();
        }
    }

    #[inline(always)]
    fn can_share(&self, lane: usize) -> bool {
        let tally = &self.tallies[self.puzzle[lane]];
        // A search that has not backtracked much may be on its way straight to one of many solutions.
        let struggles = tally.guesses as usize > self.untried[lane].len() + 4;
        !self.untried[lane].is_empty()
            && !self.is_over(tally)
            && (tally.found > 0 || tally.workers > 1 || struggles)
    }

    #[inline(always)]
    fn is_over(&self, tally: &Progress) -> bool {
        tally.complete || tally.guesses > self.effort.patience
    }

    /// Counts a guess, and makes room for its other branch.
    #[inline(always)]
    fn push(&mut self, lane: usize) -> &mut Node<B> {
        self.tallies[self.puzzle[lane]].guesses += 1;
        let untried = &mut self.untried[lane];
        if untried.capacity() == 0 {
            untried.reserve(LONE_NODES);
        }
        untried.push(Node::EMPTY);
        untried.last_mut().expect("a node was just pushed")
    }

    /// Counts a solution, and says whether to write it.
    #[inline(always)]
    fn record(&mut self, lane: usize) -> bool {
        // Once a lane has dropped its branches, the puzzle must stay over.
        if self.is_over(&self.tallies[self.puzzle[lane]]) {
            return false;
        }
        let tally = &mut self.tallies[self.puzzle[lane]];
        tally.found += 1;
        tally.guesses = 0;
        tally.complete = tally.found == self.effort.limit;
        tally.found == 1 && !self.solutions.is_empty()
    }

    #[inline(always)]
    fn write(&mut self, lane: usize, solved: &Node<B>) {
        solved.write_digits(&mut self.solutions[self.puzzle[lane] * Self::CELLS..]);
    }

    /// Whether a lane has a branch that is still worth trying. If not, it becomes idle.
    #[inline(always)]
    fn can_backtrack(&mut self, lane: usize) -> bool {
        let over = self.is_over(&self.tallies[self.puzzle[lane]]);
        if !over && !self.untried[lane].is_empty() {
            return true;
        }
        self.untried[lane].clear();
        self.busy &= !(1 << lane);
        let tally = &mut self.tallies[self.puzzle[lane]];
        tally.workers -= 1;
        tally.complete |= !over && tally.workers == 0;
        false
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use pavane::Settings;

    use super::*;
    use crate::sudoku::shuffle::random_grid;
    use pavane::Limits;

    /// The public interface reaches only the widest and the narrowest vectors of a processor.
    #[test]
    fn every_instruction_set_searches_alike() {
        let mut rng = fastrand::Rng::with_seed(1);
        let limits = Limits::start(&Settings::default());
        let mut clues: Vec<u8> = (0..200).flat_map(|_| random_grid((3, 3), &mut rng)).collect();
        for clue in &mut clues {
            *clue *= u8::from(rng.u8(..81) < 30);
        }
        let effort = Effort { limit: 100, bans: &[], patience: u32::MAX, limits: &limits };
        let run = |level, clues: &[u8]| {
            let mut solutions = clues.to_vec();
            (search::<3>(level, clues, &mut solutions, effort), solutions)
        };
        let best = Level::new();
        for level in
            [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)].into_iter().flatten()
        {
            for clues in clues.chunks(81).chain([&clues[..]]) {
                assert_eq!(run(level, clues), run(best, clues));
            }
        }
    }
}
