//! The numbers that steer the search for a vertex cover. They were set on random graphs of 200 vertices and 1,000
//! edges, and on dense ones of 300.

/// Conflicts are sought if the bound must fall by at most one part in so many.
pub(super) const REACH: usize = 5;
/// Cliques up to this size are probed, the smallest first, while the bound must fall by at most the second.
pub(super) const LARGEST_PROBED: u16 = 4;
pub(super) const NEAR: usize = 3;
