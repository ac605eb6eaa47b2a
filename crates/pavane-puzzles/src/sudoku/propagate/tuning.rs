//! The kernel's settings. They were measured on hard killers, renban, thermometer and pencil-mark puzzles.

/// The most unions of houses from which sums are derived. A 9x9 grid has about 300.
pub(super) const MOST_AREAS: usize = 600;

/// The most cells in an implied sum whose digits may repeat, and the most such sums for each digit of the grid.
pub(super) const LONGEST_SUM: usize = 7;
pub(super) const SUMS_PER_DIGIT: usize = 1;

/// A few longer sums are kept as well if their digits must lie this far towards an end of their range.
pub(super) const TIGHT: f32 = 0.4;
pub(super) const MOST_TIGHT: usize = 4;
pub(super) const TIGHT_CELLS_PER_DIGIT: usize = 2;

/// The most cells on each side of the law of leftovers.
pub(super) const MOST_LEFTOVERS: usize = 7;

/// A lane branches once a pass removes no more candidates than this: its children do the rest on the way.
pub(super) const STALLED: u16 = 24;

/// The pass at which the search may first start again with what it has learnt, and the factor to the next.
pub(super) const FIRST_RESTART: u64 = 100;
pub(super) const RESTART_GROWTH: u64 = 4;

/// It does not if this share of what was left of the tree has gone since the last such pass.
pub(super) const PROGRESS_TO_KEEP: f32 = 0.08;

/// From this pass on, each chance of a restart first gives the general engines this fraction of the time so far.
/// Clause learning refutes in milliseconds some puzzles that take a minute of search.
pub(super) const FIRST_PROOF: u64 = 25_000;
pub(super) const PROOF_SHARE: u32 = 10;

/// The passes between looks at the clock.
pub(super) const PASSES_PER_CHECK: u64 = 64;

/// How much more a conflict weighs than one a pass earlier.
pub(super) const RECENCY: f32 = 1.0 + 1.0 / 300.0;

/// What a conflict adds to the weight of the digit that a house lacks or repeats, where a cell gets 1.
pub(super) const DIGIT_BLAME: f32 = 17.0;

/// The same for the choice of digits in a cage or on a renban line that is broken.
pub(super) const SET_BLAME: f32 = 3.0;

/// A choice scores its weight over its number of branches to this power.
pub(super) const BRANCH_EXPONENT: f32 = 1.4;

/// How many digits of houses compete with the cells as choices, and the passes after which they are picked anew.
pub(super) const RIVAL_DIGITS: usize = 24;
pub(super) const PASSES_PER_RANKING: u64 = 32;
