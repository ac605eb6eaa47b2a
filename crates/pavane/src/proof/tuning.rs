//! The numbers that steer proofs. Work is in the meter's units. None was measured singly.

/// The work in one turn of the race.
pub(super) const TURN: u64 = 1_000_000;
/// A method is charged this much for each step and each term that it would have the checker handle, so that the race
/// is won by the shorter proof and not only by the faster search.
pub(super) const STEP_WORK: u64 = 2000;
pub(super) const TERM_WORK: u64 = 5;
/// The bytes that the matrix and the trees on it take, for each one, option and item.
pub(super) const MATRIX_BYTES: usize = 32;
/// A sweep rounds prices down to this part of a unit of cost.
pub(super) const PRICE_PARTS: i128 = 1 << 16;
/// It compares so many orders of the items.
pub(super) const ORDERS: usize = 4;
/// The bytes that a state of a sweep takes while its layer is being made, beside those that it keeps.
pub(super) const MAKING_BYTES: usize = 64;
