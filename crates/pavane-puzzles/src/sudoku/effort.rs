//! What is asked of a kernel, and what it answers.

use pavane::Limits;

/// What to search for in each puzzle, and how far.
#[derive(Clone, Copy)]
pub(super) struct Effort<'a> {
    /// Solutions after which a puzzle is done.
    pub(super) limit: u64,
    /// Nothing, or for each puzzle a cell and the digit that it must not hold.
    pub(super) bans: &'a [(usize, u8)],
    /// Guesses without a new solution after which a puzzle is left incomplete.
    pub(super) patience: u32,
    /// Once it is spent, all remaining puzzles are left incomplete.
    pub(super) limits: &'a Limits,
}

/// What a search found of one puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    /// Solutions met, up to the limit.
    pub(super) found: u64,
    /// The search met the limit or ran to its end.
    pub(super) complete: bool,
}
