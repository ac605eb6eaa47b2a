//! The numbers that steer presolve. Work is in the meter's units. None was measured singly: they stand
//! or fall with the minimum-cover benchmarks as a whole (weighted covers, unit costs and partitioning).

/// Steps of the search for dominance that each entry of the matrix pays for.
pub(super) const EFFORT: u64 = 60;
pub(super) const MOST_EFFORT: u64 = 400_000_000;
/// Waivers keep items from implying each other, so there is less to find. Measured on test suites.
pub(super) const MOST_KNAPSACK_EFFORT: u64 = 100_000_000;
pub(super) const LEAST_EFFORT: u64 = 100_000;
/// Items are widened to cliques within this work for each unit of size, and up to the second. That is kept if it leaves
/// at most this part of them. Set on map labels.
pub(super) const WIDENING_EFFORT: u64 = 3000;
pub(super) const MOST_WIDENING: u64 = 100_000_000;
pub(super) const WIDENED_PART: f64 = 0.9;

/// Costs fall into tiers if they lie within a part in so many of the multiples of one step. Below that contrast,
/// and below this step, the simplex method tells them apart by itself. These are round numbers.
pub(super) const TIER_CONTRAST: i128 = 1 << 20;
pub(super) const LEAST_TIER_STEP: i128 = 1 << 24;
/// The most parts into which one cost may divide the step that suits the others.
pub(super) const MOST_STEP_PARTS: i128 = 1000;

/// The numbers for the kernel were set on road maps and sparse graphs. It has this memory and work for each unit of size.
pub(super) const KERNEL_BYTES: usize = 40;
pub(super) const KERNEL_EFFORT: u64 = 60;
/// Once it is set up, that work lies between these.
pub(super) const LEAST_KERNEL_EFFORT: u64 = 1_000_000;
pub(super) const MOST_KERNEL_EFFORT: u64 = 30_000_000;
/// Each option that it settles earns it more work, up to the second in all.
pub(super) const KERNEL_REWARD: u64 = 40_000;
pub(super) const MOST_KERNEL_REWARD: u64 = 600_000_000;
/// Another pass follows one that settles an option in so many.
pub(super) const PASS_GAIN: usize = 50;
/// The work of a probe, and the most items of an option that it looks at. They are bits of a word.
pub(super) const PROBE_WORK: usize = 3000;
pub(super) const MOST_PROBED_ITEMS: usize = 32;
/// The most items of the two options in a fold, and the most options of an item that it makes.
pub(super) const MOST_FOLDED_ITEMS: usize = 6;
pub(super) const MOST_PARTNER_ITEMS: usize = 128;
pub(super) const LONGEST_JOINED: usize = 7;
