//! The numbers that steer clause learning. Unless a line says otherwise, they were set on random 3-SAT, graph
//! colourings, nonograms, Latin squares with holes and 25 x 25 Sudoku.

/// An at-most-one constraint of up to this many literals is stated pair by pair.
pub(super) const PAIRWISE: usize = 8;
/// A table is stated as clauses if it has at most this many rows, and no step to those takes more clauses than the second.
pub(super) const SMALL_TABLE: usize = 16;
pub(super) const TABLE_CLAUSES: usize = 32;
/// An item is no table if its bit sets would have more than this many words for each of its ones.
pub(super) const TABLE_SPARSITY: usize = 4;
/// Colours get clauses of support only from an item that has at least one option for this many of them.
pub(super) const SUPPORT_SPARSITY: usize = 2;
/// So many options of one item get a variable together, if it has at most the second number. Set on job shops.
pub(super) const LEAST_SPAN: usize = 3;
pub(super) const MOST_SPANNED: usize = 256;

/// Activities fade by these factors with each conflict.
pub(super) const FOCUSED_DECAY: f32 = 0.97;
pub(super) const STABLE_DECAY: f32 = 0.95;
/// An option that is sure to be in a solution starts with the activity of this many conflicts. Set on 25 x 25 Sudoku.
pub(super) const FAVOUR: f32 = 20.0;
/// The depth to which a literal is traced to see whether its clause needs it.
pub(super) const MINIMISING_DEPTH: u32 = 100;

/// The conflicts in the first turn of each mode. The nth is n times as long.
pub(super) const MODE_LENGTH: u64 = 1000;
/// The focused mode's turns are this many times longer.
pub(super) const FOCUSED_TURNS: u64 = 2;
/// A stable run has this many conflicts times Luby's sequence.
pub(super) const STABLE_RUN: u64 = 512;
/// A focused run has at least this many, and ends when the recent glue is so many times the usual.
pub(super) const FOCUSED_RUN: u64 = 2;
pub(super) const RESTART_MARGIN: f64 = 1.1;
/// The weights of the latest conflict in those two means.
pub(super) const RECENT_WEIGHT: f64 = 0.03;
pub(super) const USUAL_WEIGHT: f64 = 1e-4;
/// The conflicts before the phases are first reset. The nth gap is n times as long.
pub(super) const REPHASING_GAP: u64 = 500;

/// The conflicts before the first reduction. The nth gap is longer by the root of n.
pub(super) const REDUCTION_GAP: f64 = 300.0;
/// The most glue in the first two tiers.
pub(super) const CORE_GLUE: u32 = 2;
pub(super) const MIDDLE_GLUE: u32 = 6;
/// The part of the idle clauses that a reduction drops.
pub(super) const DROPPED_PART: f64 = 0.75;
/// Vivifying takes up to this part of the other work, on clauses of at most this glue.
pub(super) const VIVIFYING_PART: f64 = 0.1;
pub(super) const VIVIFIED_GLUE: u32 = 6;

/// Walking takes this part of the other work, and at most the second at a time. Set on random 3-SAT.
pub(super) const WALKING_PART: f64 = 0.2;
pub(super) const LONGEST_WALK: u64 = 50_000_000;
/// It takes this part where most clauses have two literals. Set on graph colourings.
pub(super) const SHORT_WALKING_PART: f64 = 0.04;
/// Each clause that a flip would break makes it this many times less likely, by the length of the longest clause.
pub(super) const BREAK_BASES: [f32; 8] = [2.0, 2.0, 2.0, 2.5, 2.85, 3.7, 5.1, 5.4];

/// Watches are sifted by their blockers until this many are left whose clauses must be fetched.
pub(super) const WATCH_BATCH: usize = 32;

/// A variable is eliminated only if it has at most so many clauses, and no resolvent is longer than the second. Set on
/// vertex covers and hitting sets that state 3-SAT.
pub(super) const MOST_RESOLVED: usize = 64;
pub(super) const LONGEST_RESOLVENT: usize = 12;
