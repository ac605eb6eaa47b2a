//! The kernel for every variant up to 16x16: one search, with 32 of its nodes side by side in vector lanes.
//!
//! A node is the set of digits that each cell may hold. The rules become a [`Network`] of constraints, with the
//! sums that cages imply ([`implied`]) and the [`leftovers`] of jigsaw regions.
//! A pass revises every constraint in all lanes ([`revise`], [`sum`]), so
//! no queue says which to revise and no jump hangs on a single node. Between passes, the lanes that have stalled
//! branch where conflicts have been most frequent ([`weights`]), and those that died take a waiting node
//! ([`search`]).
//!
//! Invariant: the nodes in the lanes and those waiting share out the solutions that have not been met. The
//! search is the same on every processor.

mod cell_set;
mod implied;
mod leftovers;
mod network;
mod revise;
mod search;
mod sum;
mod tuning;
mod vector;
mod weights;

use fastrand::Rng;
use fearless_simd::{Level, dispatch};

use super::effort::{Effort, Tally};
pub(super) use implied::{ImpliedSum, implied_sums};
use network::Digits;
pub(super) use network::Network;
use search::{Prover, Search};

impl Network {
    /// Searches one puzzle, in which a cell may be kept from a digit, and gives the first two solutions end to end.
    ///
    /// A long search now and then lends `prover` some time. Its answers are the same whoever finds them, so the
    /// result does not depend on the clock.
    pub(super) fn search(
        &self,
        level: Level,
        clues: &[u8],
        ban: Option<(usize, u8)>,
        effort: Effort,
        prover: &Prover,
    ) -> (Tally, Vec<u8>) {
        let given =
            |(&digits, &clue): (&Digits, &u8)| if clue == 0 { digits } else { digits & 1 << (clue - 1) };
        let mut root: Vec<Digits> = self.digits.iter().zip(clues).map(given).collect();
        if let Some((cell, digit)) = ban {
            root[cell] &= !(1 << (digit - 1));
        }
        self.run(level, &root, effort, prover, None)
    }

    /// Searches the empty grid, trying digits at random if `rng` is given.
    pub(super) fn fill(&self, level: Level, effort: Effort, rng: Option<&mut Rng>) -> (Tally, Vec<u8>) {
        self.run(level, &self.digits, effort, &|_| None, rng)
    }

    fn run(
        &self,
        level: Level,
        root: &[Digits],
        effort: Effort,
        prover: &Prover,
        rng: Option<&mut Rng>,
    ) -> (Tally, Vec<u8>) {
        dispatch!(level, simd => Search::new(simd, self, rng).run(root, effort, prover))
    }
}

#[cfg(test)]
mod tests {
    use pavane::{Limits, Settings};

    use super::*;
    use crate::sudoku::{Mark, Rules};

    /// No grid has a run of four round the middle of every box, and search alone is very slow to show it.
    #[test]
    fn a_long_search_takes_the_word_of_a_prover_and_still_minds_its_ban() {
        let diamond = |rules: Rules, middle: usize| {
            rules.with_marking(Mark::Renban, vec![middle - 9, middle + 1, middle + 9, middle - 1])
        };
        let mut middles = (0..9).map(|index| 10 + index / 3 * 27 + index % 3 * 3);
        let rules = middles.try_fold(Rules::classic(9).unwrap(), diamond).unwrap();
        let network = Network::new(&rules, &rules.groups());
        let limits = Limits::start(&Settings::default());
        let effort = Effort { limit: 2, bans: &[], patience: u32::MAX, limits: &limits };
        for (digit, found) in [(1, 0), (2, 1)] {
            let prover = |_| Some(Some(vec![digit; 81]));
            let (tally, solution) = network.search(Level::new(), &[0; 81], Some((0, 1)), effort, &prover);
            assert_eq!(
                (tally, solution),
                (Tally { found, complete: true }, vec![digit; 81 * found as usize])
            );
        }
    }
}
