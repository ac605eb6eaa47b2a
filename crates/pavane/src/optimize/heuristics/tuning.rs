//! The numbers that steer the heuristics. Work is in the meter's units. None was measured singly: they stand
//! or fall with the minimum-cover benchmarks as a whole (weighted covers, unit costs and partitioning).

use std::ops::RangeInclusive;

/// An item's first weight is the mean length of an option, within this range. Weights grow by 1, so lighter ones
/// leave the first cover sooner. These and the next three were set on the large hitting sets of PACE 2025.
pub(super) const FIRST_WEIGHTS: RangeInclusive<usize> = 8..=64;
/// How many times its loss the removal of an option far away counts, beside that of a neighbour.
pub(super) const REMOTENESS: f32 = 1.25;
/// One step in so many takes a random option of its item. The others compare at most the second number.
pub(super) const RANDOM_STEP_RARITY: u32 = 32;
pub(super) const CANDIDATES: usize = 50;
/// The work between two reports of better covers, for each unit of size.
pub(super) const REPORT_SPACING: u64 = 40;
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
