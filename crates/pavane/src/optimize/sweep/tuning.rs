//! The numbers that steer the sweep. They were chosen for long strips and rosters, and not measured singly.

/// The states that the first pass keeps at each step, and the factor from pass to pass.
pub(super) const FIRST_WIDTH: usize = 256;
pub(super) const GROWTH: usize = 4;
/// The orders of the items that are tried.
pub(super) const ORDERS: usize = 3;
/// Where several solutions are wanted, the first pass keeps at most so many ways to each state.
pub(super) const FIRST_DEPTH: usize = 16;
/// What the tables of one step take for each label that it keeps.
pub(super) const LABEL_BYTES: usize = 400;
