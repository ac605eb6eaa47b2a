//! The numbers that steer the search for classes, as set on queens, boards and Steiner systems.

/// Beyond this order, or this product of the order and the options, going through a group's elements is slower than
/// sorting solutions into classes.
pub(super) const FEW_ELEMENTS: usize = 20_000;
pub(super) const FEW_ENTRIES: usize = 1 << 24;
/// Each orbit is a task that lists all earlier orbits, which past this many is not worth it.
pub(super) const MAX_TASKS: usize = 1000;
/// A node is probed for this many rounds of refinement. Its solutions are listed outright if they seem to be at most
/// so many for each child, and to take at most so many rounds.
pub(super) const PROBING_ROUNDS: u64 = 10;
pub(super) const FEW_SOLUTIONS: f64 = 4.0;
pub(super) const LISTING_ROUNDS: f64 = 1e4;
/// Past this many leaves in a class, its family keeps to the paths of least traces.
pub(super) const MAX_LEAVES: usize = 10_000;
/// The points in all orders that a class keeps. Its other leaves have only their paths.
pub(super) const KEPT_ORDERS: usize = 1 << 15;
/// The elements that stand for a group when random ones are drawn.
pub(super) const SAMPLE_SIZE: usize = 8;
