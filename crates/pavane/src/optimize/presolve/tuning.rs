//! The numbers that steer presolve. Work is in the meter's units. None was measured singly: they stand
//! or fall with the minimum-cover benchmarks as a whole (weighted covers, unit costs and partitioning).

/// Steps of the search for dominance that each entry of the matrix pays for.
pub(super) const EFFORT: u64 = 60;
pub(super) const MOST_EFFORT: u64 = 400_000_000;
pub(super) const LEAST_EFFORT: u64 = 100_000;
