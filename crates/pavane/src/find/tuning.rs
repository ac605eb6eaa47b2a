//! The numbers that steer the search for one solution. Work is in the meter's units. Unless a line says otherwise,
//! they were measured on the finding benchmark: Latin squares with holes, large Sudoku, queens, Langford pairs,
//! Steiner systems and packings.

/// The work of the plain search that comes first, beside that of setting it up.
pub(super) const OPENING: u64 = 200_000;
/// The first round of the race is this many openings long, and each later one doubles the work so far.
pub(super) const FIRST_ROUND: u64 = 12;
/// The work before threads start.
pub(super) const SOLO_WORK: u64 = 4_000_000;
/// A turn is a tenth of the work so far, up to this.
pub(super) const LONGEST_TURN: u64 = 1_500_000;
/// After each round, probes of plain search take a hundredth of the work so far, up to this.
pub(super) const LONGEST_ESTIMATE: u64 = 20_000_000;
/// Plain search gets everything once it seems to need no more than this many times the work so far.
pub(super) const SPRINT: f64 = 10.0;
/// After a sprint that fell short, the next must look this many times shorter.
pub(super) const DOUBT: f64 = 100.0;
/// What a share is multiplied by when the strategy has come closest to a solution, and when it lags.
pub(super) const LEADING: f64 = 6.0;
pub(super) const LAGGING: f64 = 0.4;
/// Who asks for a second solution mostly needs a proof that there is none, so learning gets this many shares.
/// Measured on 25 x 25 Sudoku.
pub(super) const UNIQUENESS_LEARNING: f64 = 20.0;
