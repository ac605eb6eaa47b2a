//! The numbers that steer the search for one solution. Work is in the meter's units. Unless a line says otherwise,
//! they were set on the finding benchmarks: Latin squares with holes, large Sudoku, queens, Langford pairs,
//! designs, packings, graph colourings and 3-SAT.

use std::ops::Range;

/// The work of the plain search that comes first, beside that of setting it up.
pub(super) const OPENING: u64 = 200_000;
/// The first round of the race is this many openings long, and each later one doubles the work so far.
pub(super) const FIRST_ROUND: u64 = 12;
/// The work of starting a strategy, for each one, item and option.
pub(super) const SET_UP_WORK: u64 = 4;
/// The work before threads start.
pub(super) const SOLO_WORK: u64 = 4_000_000;
/// A turn is this part of the work so far, up to the second.
pub(super) const TURN_PART: u64 = 10;
pub(super) const LONGEST_TURN: u64 = 1_500_000;
/// After each round, probes of plain search take this part of the work so far, up to the second.
pub(super) const ESTIMATE_PART: u64 = 100;
pub(super) const LONGEST_ESTIMATE: u64 = 20_000_000;
/// Probes that look good are checked by more, with this part of the work.
pub(super) const CHECKING_PART: u64 = 16;
/// Once plain search seems to need no more than this many times the work of the race so far, it gets every thread after
/// each round, for the second times that work. Probes often guess far too low, so the race goes on.
pub(super) const SPRINT: f64 = 20.0;
pub(super) const SPRINT_LENGTH: f64 = 3.0;
/// Nor is it longer than this over learning's share, times that work.
pub(super) const SPRINT_SHARE: f64 = 16.0;
/// What a share is multiplied by when the strategy has come closest to a solution, and when it lags. The first
/// raises no share beyond itself, or learning would starve on large Sudoku.
pub(super) const LEADING: f64 = 6.0;
pub(super) const LAGGING: f64 = 0.4;
/// It does so when its depth is this many times the best of the others'.
pub(super) const LEADS: Range<f64> = 1.05..f64::INFINITY;
pub(super) const LAGS: Range<f64> = 0.01..0.95;
/// Who asks for a second solution mostly needs a proof that there is none, so learning's share is squared, and
/// multiplied by this. Set for 25 x 25 Sudoku.
pub(super) const UNIQUENESS_LEARNING: f64 = 10.0;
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
/// The choices that are made from one set of odds, unless one fails.
pub(super) const BELIEF_CHOICES: u32 = 3;
/// The trust and the noise of the first run. Each later one draws them from the ranges that follow.
pub(super) const FIRST_TRUST: f64 = 0.95;
pub(super) const FIRST_BELIEF_NOISE: f64 = 0.3;
pub(super) const TRUST: Range<f64> = 0.82..1.0;
pub(super) const BELIEF_NOISE: Range<f64> = 0.2..1.7;

/// Each beam is half as wide again as the last, from the first of these widths to the second.
pub(super) const BEAM_WIDTHS: Range<usize> = 40..2048;
/// The noise of the first beam, and the range of the others'.
pub(super) const FIRST_BEAM_NOISE: f32 = 8.0;
pub(super) const BEAM_NOISE: Range<f32> = 3.0..15.0;

/// With fewer options to an item than this, learning and beliefs get more and the others less, within these ranges.
pub(super) const EVEN_BRANCHING: f64 = 30.0;
pub(super) const LEARNING_SHARE: Range<f64> = 0.4..10.0;
pub(super) const BELIEF_SHARE: Range<f64> = 0.3..4.0;
pub(super) const BEAM_SHARE: Range<f64> = 0.15..2.0;
pub(super) const PLAIN_SHARE: Range<f64> = 0.3..2.5;
pub(super) const RESTART_SHARE: Range<f64> = 0.7..2.0;
/// Learning's share grows with this power of the ratio.
pub(super) const LEARNING_POWER: f64 = 1.3;
/// Tables multiply learning's share by up to this. Set on nonograms and 3-SAT.
pub(super) const TABLE_PROMISE: f64 = 30.0;
/// Clauses of less glue than this put learning ahead, by the square of the ratio and up to the second. Set on job shops,
/// crosswords, KenKen and radio frequencies.
pub(super) const USEFUL_GLUE: f64 = 20.0;
pub(super) const LEARNING_LEAD: f64 = 12.0;
/// The longer no solution turns up, the likelier that one is hard to find or that there is none. So beyond this work,
/// learning's share grows with the root of the work, up to the second. That of beliefs, which succeed early if at all,
/// falls with the square of that.
pub(super) const MATURITY: f64 = 1.5e7;
pub(super) const MATURE_LEARNING: f64 = 3.0;

/// The local search, as set on graph colourings, timetables and Latin squares with holes. Losses, temperatures and swings
/// are in mean weights of an option. An ejected option loses this much more, for up to so many moves. Both grow with
/// the square of the temperature.
pub(super) const TABU_LOSS: f32 = 0.5;
pub(super) const TABU_MOVES: f32 = 12.0;
/// The temperature starts here, and stays within the range.
pub(super) const FIRST_TEMPERATURE: f32 = 0.2;
pub(super) const TEMPERATURE: Range<f32> = 0.05..1.0;
/// After this many steps it rises by this factor if the lacking items have swung too little, and else falls.
pub(super) const STEERING_STEPS: u64 = 4096;
pub(super) const HEATING: f32 = 1.03;
/// Dense colourings want the first of these swings, sparse ones the second and timetables the third. Each has so many
/// steps in turn.
pub(super) const SWINGS: [f32; 3] = [7.0, 11.0, 4.0];
pub(super) const SWING_STEPS: u64 = 400_000;
/// Its share, from where all ones are in items that need covering to where few are.
pub(super) const LOCAL_SHARE: Range<f64> = 0.35..3.0;
/// Its share is multiplied by this over the fewest items that it has left lacking, within the range.
pub(super) const EVEN_LACK: f64 = 6.0;
pub(super) const LOCAL_PROMISE: Range<f64> = 0.3..4.0;

/// The first search for symmetries takes this many rounds of refinement, each later one so many times more, and the last
/// the third.
pub(super) const REFINING_ROUNDS: u64 = 150;
pub(super) const REFINING_GROWTH: u64 = 4;
pub(super) const MOST_REFINING_ROUNDS: u64 = 9600;
/// Symmetries are broken by the best of this many greedy choices, whose ranks are scattered by this part. Set on
/// graph colourings.
pub(super) const BREAKING_TRIES: usize = 24;
pub(super) const BREAKING_NOISE: f64 = 0.5;
/// The search of a quotient takes this work times Luby's sequence, up to the second. Set on orthogonal Latin squares
/// and resolvable designs.
pub(super) const QUOTIENT_WORK: u64 = 500_000;
pub(super) const LONGEST_QUOTIENT: u64 = 32_000_000;
/// The share of quotients starts at this many.
pub(super) const QUOTIENT_PROMISE: f64 = 4.0;
/// It is halved once this much work has gone on quotients that were settled at once, and falls to the second.
pub(super) const BARREN_WORK: f64 = 5e6;
pub(super) const BARREN_PROMISE: f64 = 0.05;

/// The matrix of a colouring argument has this many rows and columns at most.
pub(super) const MAX_ITEMS: usize = 4096;
/// The relaxation gives up after this many passes over the matrix.
pub(super) const MAX_PASSES: u32 = 30_000;
/// An explanation may take this work for each kind of weighting, for one trial of a set of items, and for all trials.
pub(super) const WEIGHTING_WORK: u64 = 1_000_000_000;
pub(super) const TRIAL_WORK: u64 = 20_000_000;
pub(super) const CORE_WORK: u64 = 2_000_000_000;
