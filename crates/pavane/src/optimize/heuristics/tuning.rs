//! The numbers that steer the heuristics. Work is in the meter's units. None was measured singly: they stand
//! or fall with the minimum-cover benchmarks as a whole (weighted covers, unit costs and partitioning).

/// A larger set is sampled, not scanned, for the option to remove.
pub(super) const SCANNED: usize = 600;
pub(super) const SAMPLES: usize = 100;
/// The options of each item, by reduced cost, that local search keeps to.
pub(super) const CORE_DEPTH: usize = 5;
/// With equal costs it takes all options, up to so many for each item.
pub(super) const UNSIFTED_OPTIONS: usize = 20;
/// After so many tries that free nothing, a region goes on somewhere else.
pub(super) const MOST_MISSES: usize = 20;
/// The most options of an item among which a promising one is sought.
pub(super) const BRIDGE_SAMPLES: usize = 50;
/// A first solution is sought among ever more options, so many times before all are let in, while the limit on their
/// reduced costs grows by the second factor. Set on rosters.
pub(super) const CHEAP_LAYERS: usize = 3;
pub(super) const LAYER_GROWTH: f64 = 3.0;
