//! The numbers that steer the search for one solution. Work is in the meter's units. Unless a line says otherwise,
//! they were set on the finding benchmark: Latin squares with holes, large Sudoku, queens, Langford pairs,
//! Steiner systems and packings.

use std::ops::Range;

/// The work of the plain search that comes first, beside that of setting it up.
pub(super) const OPENING: u64 = 200_000;
/// The first round of the race is this many openings long, and each later one doubles the work so far.
pub(super) const FIRST_ROUND: u64 = 12;
/// The work before threads start.
pub(super) const SOLO_WORK: u64 = 4_000_000;
/// A turn is this part of the work so far, up to the second.
pub(super) const TURN_PART: u64 = 10;
pub(super) const LONGEST_TURN: u64 = 1_500_000;
/// After each round, probes of plain search take this part of the work so far, up to the second.
pub(super) const ESTIMATE_PART: u64 = 100;
pub(super) const LONGEST_ESTIMATE: u64 = 20_000_000;
/// Plain search gets everything once it seems to need no more than this many times the work so far.
pub(super) const SPRINT: f64 = 10.0;
/// After a sprint that fell short, the next must look this many times shorter.
pub(super) const DOUBT: f64 = 100.0;
/// What a share is multiplied by when the strategy has come closest to a solution, and when it lags.
pub(super) const LEADING: f64 = 6.0;
pub(super) const LAGGING: f64 = 0.4;
/// It does so when its depth is this many times the best of the others'.
pub(super) const LEADS: Range<f64> = 1.05..f64::INFINITY;
pub(super) const LAGS: Range<f64> = 0.01..0.95;
/// Who asks for a second solution mostly needs a proof that there is none, so learning gets this many shares.
/// Set for 25 x 25 Sudoku.
pub(super) const UNIQUENESS_LEARNING: f64 = 20.0;
/// The weight of a strategy's latest run in its mean depth.
pub(super) const RECENCY: f64 = 0.15;

/// The failures in the shortest run, for restarts and for beliefs.
pub(super) const RESTART_FAILURES: u64 = 100;
pub(super) const BELIEF_FAILURES: u64 = 30;
/// The last items to fail that are remembered, where too many are open to look at all.
pub(super) const CULPRITS: usize = 32;

/// The rounds of belief propagation before the first choice of a run, and before each later one.
pub(super) const FIRST_BELIEF_ROUNDS: usize = 15;
pub(super) const BELIEF_ROUNDS: usize = 2;
/// The trust and the noise of the first run. Each later one draws them from the ranges that follow.
pub(super) const FIRST_TRUST: f64 = 0.85;
pub(super) const FIRST_BELIEF_NOISE: f64 = 0.3;
pub(super) const TRUST: Range<f64> = 0.7..0.92;
pub(super) const BELIEF_NOISE: Range<f64> = 0.2..1.7;

/// Each beam is half as wide again as the last, from the first of these widths to the second.
pub(super) const BEAM_WIDTHS: Range<usize> = 40..2048;
/// The noise of the first beam, and the range of the others'.
pub(super) const FIRST_BEAM_NOISE: f32 = 8.0;
pub(super) const BEAM_NOISE: Range<f32> = 3.0..15.0;

/// The local search looks at up to this many of the items that lack options, and an ejected option stays out for up
/// to the second number of steps. Set on graph colourings, timetables and Latin squares with holes.
pub(super) const SAMPLED_ITEMS: usize = 16;
pub(super) const TABU_STEPS: u32 = 10;

/// The first search for symmetries takes this many rounds of refinement, and each later one so many times more.
pub(super) const REFINING_ROUNDS: u64 = 150;
pub(super) const REFINING_GROWTH: u64 = 4;
/// Symmetries are broken by the best of this many greedy choices. Set on graph colourings.
pub(super) const BREAKING_TRIES: usize = 24;
/// The search of a quotient takes this work times Luby's sequence, up to the second. Set on orthogonal Latin squares
/// and resolvable designs.
pub(super) const QUOTIENT_WORK: u64 = 500_000;
pub(super) const LONGEST_QUOTIENT: u64 = 32_000_000;

/// The matrix of a colouring argument has this many rows and columns at most.
pub(super) const MAX_ITEMS: usize = 4096;
/// The relaxation gives up after this many passes over the matrix.
pub(super) const MAX_PASSES: u32 = 30_000;
/// An explanation may take this work for each kind of weighting, for one trial of a set of items, and for all trials.
pub(super) const WEIGHTING_WORK: u64 = 1_000_000_000;
pub(super) const TRIAL_WORK: u64 = 20_000_000;
pub(super) const CORE_WORK: u64 = 2_000_000_000;
