//! The numbers that steer branch and bound. Work is in the meter's units. None was measured singly: they stand
//! or fall with the minimum-cover benchmarks as a whole (weighted covers, unit costs and partitioning).

/// The most work in a dive's budget, beyond as much again as it took to set up.
pub(super) const LONGEST_DIVE: u64 = 60_000_000;
/// The least work between two offers of nodes to other threads.
pub(super) const LEAST_BETWEEN_OFFERS: u64 = 20_000;
/// Only so many items are compared, or a long run of easy choices would take quadratic time.
pub(super) const SCANNED: usize = 2000;
/// Trials of an option after which its record is trusted.
pub(super) const RELIABLE: f32 = 2.0;
/// Trials in a row that find no better option before the choice is made.
pub(super) const LOOKAHEAD: usize = 4;
/// The pivots of one trial.
pub(super) const TRIAL_PIVOTS: usize = 25;
/// A pseudocost is a mean over about so many of the latest branches.
pub(super) const REMEMBERED_TRIALS: f32 = 30.0;
/// A branch is taken to gain at most this share of the bound.
pub(super) const GREATEST_GAIN: f64 = 0.2;
/// What chance may add to an option's value in a dive for any solution.
pub(super) const BLUR: f64 = 0.25;
/// A guess at the share of a node's work in which the option is taken.
pub(super) const TAKING_SHARE: f64 = 0.4;
/// A linear program that needs more work than this is put back half solved, so that other methods get a turn.
pub(crate) const LONGEST_SOLVE: u64 = 250_000_000;
/// However large it is, it gets this many times the work of setting it up.
pub(crate) const SOLVE_PER_SET_UP: u64 = 10;
/// The other tree may be near its end, so cuts get no more than this many times the effort so far.
pub(super) const CUTS_PER_EFFORT: u64 = 2;
/// The steps of the volume algorithm before a plain dive, on a matrix of at least this size.
pub(super) const PLAIN_STEPS: u64 = 10;
pub(super) const LEAST_PRICED_SIZE: u64 = 200;
/// A dive hands back at once only nodes with so many options in all, or else this few. Chosen for long chains.
pub(super) const HANDED_BACK_OPTIONS: usize = 20_000_000;
pub(super) const FEWEST_HANDED_BACK: usize = 4;
/// One that is deeper goes on for this much more work for each level, which lets plain backtracking reach a leaf.
pub(super) const WORK_PER_LEVEL: u64 = 10_000;
/// The steps of the volume algorithm on cliques, which often make the linear program needless.
pub(super) const CLIQUE_STEPS: u64 = 60;
/// With more items, the search for a first solution does not wait for the linear program. Set on rosters.
pub(super) const QUICK_PROGRAM_ITEMS: usize = 1000;
/// Then it gets so many times the effort so far, and after a dive has failed, one part in the second number.
pub(super) const FIRST_SEEKING: u64 = 4;
pub(super) const SEEKING_PART: u64 = 2;

// The rest were set on covering designs, covering codes and Steiner triple covers.

/// Symmetries are sought up to this size, and for so many rounds of refinement at one node.
pub(super) const LARGEST_SYMMETRIC: u64 = 500_000;
pub(super) const MOST_REFINING_ROUNDS: u64 = 3000;
/// At the first node of a dive they may take the effort so far, or this much.
pub(super) const LEAST_ORBIT_BUDGET: u64 = 3_000_000;
/// A guess at the work of finding orbits, for each unit of size.
pub(super) const FIRST_ORBIT_WORK: u64 = 50;
/// Orbits get one part in so many of a dive's work, and are also found after a branch that took the second times
/// their work.
pub(super) const ORBIT_PART: u64 = 4;
pub(super) const ORBIT_PAYBACK: u64 = 1;
/// After so many levels in a row with little symmetry, no more is sought.
pub(super) const SYMMETRY_MISSES: u32 = 2;
