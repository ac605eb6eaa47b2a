//! The numbers that steer the sharing of effort. Work is in the meter's units. None was measured singly: they stand
//! or fall with the minimum-cover benchmarks as a whole (weighted covers, unit costs and partitioning).

/// The most work in one turn, unless setting up takes longer.
pub(super) const LONGEST_SLICE: u64 = 30_000_000;
/// After this much work with no tree begun, a proof is taken to be far off.
pub(super) const LONG_WAIT: u64 = 1_000_000_000;
/// What a tree's forecast adds, as a share of its work so far.
pub(super) const FORECAST_MARGIN: f64 = 0.3;
/// A proof is far off, or near, if its forecast is so many times the work so far.
pub(super) const FAR: f64 = 300.0;
pub(super) const NEAR: f64 = 3.0;
/// The share of the tree that trails is the ratio of the forecasts to this power, and at least the second.
pub(super) const TRAILING_POWER: f64 = 0.7;
pub(super) const LEAST_TREE_SHARE: f64 = 0.03;
/// While no proof is near: the least share of linear programs beside bit sets, and the most of plain backtracking.
pub(super) const LINEAR_BESIDE_BITS: f64 = 0.15;
pub(super) const PLAIN_BESIDE_LINEAR: f64 = 0.2;
/// Other shares, where the leading tree's is 1.
pub(super) const PRICE_SHARE: f64 = 0.5;
pub(super) const SEEKING_ENUMERATION_SHARE: f64 = 0.3;
pub(super) const ENUMERATION_SHARE: f64 = 0.02;
pub(super) const LEADING_SWEEP_SHARE: f64 = 0.6;
pub(super) const SWEEP_SHARE: f64 = 0.15;
pub(super) const FRUITFUL_HEURISTIC_SHARE: f64 = 0.4;
pub(super) const HEURISTIC_SHARE: f64 = 0.1;
/// What a heuristic gains while a proof is far off.
pub(super) const FAR_HEURISTIC_SHARE: f64 = 0.8;
/// The share of local search on a sparse component with no proof in sight, once it has found a cover after the second
/// work, and until it has gone on the third times as long. Set on the large hitting sets of PACE 2025.
pub(super) const IMPROVING_LOCAL_SHARE: f64 = 80.0;
pub(super) const LATE_SUCCESS: u64 = 2_000_000;
pub(super) const LOCAL_PATIENCE: u64 = 8;

/// The most and the least that cores get. These and the next were set on road maps and sparse graphs.
pub(super) const LEADING_CORE_SHARE: f64 = 8.0;
pub(super) const LEAST_CORE_SHARE: f64 = 0.02;
/// Cores that trail get a full share if they would catch up in this part of the work so far.
pub(super) const CATCHING_UP_MARGIN: f64 = 3.0;
/// Their first share on a sparse problem whose costs differ, where linear programs tend to do better.
pub(super) const WEIGHTED_CORE_SHARE: f64 = 0.2;
/// Their least share where their bound is as good as any.
pub(super) const LEVEL_CORE_SHARE: f64 = 2.0;
/// From so many edges for each vertex on, the tree for graphs gets this share, and so many of the shortest turns at a
/// time. Set on random graphs of up to 400 vertices.
pub(super) const DENSE_GRAPH: usize = 3;
pub(super) const DENSE_GRAPH_SHARE: f64 = 8.0;
pub(super) const GRAPH_SLICES: u64 = 150;
pub(super) const LONGEST_GRAPH_SLICE: u64 = 300_000_000;
/// The tables of a tree decomposition get a full share once their forecast is so many times the work so far, and stay
/// between the next two. They are given up if it is over the last.
pub(super) const TABLE_HASTE: f64 = 2.0;
pub(super) const LEAST_TABLE_SHARE: f64 = 0.03;
pub(super) const LEADING_TABLE_SHARE: f64 = 12.0;
pub(super) const HOPELESS_TABLES: f64 = 1e14;
/// The share for finding a decomposition: as a rule, and where items have few options.
pub(super) const PLANNING_SHARE: f64 = 0.1;
pub(super) const SPARSE_PLANNING_SHARE: f64 = 0.5;
/// Beside the tree for graphs or leading cores, linear programs wait until they have earned their first turns, which cannot
/// pause: the root's at this work for each pair of items, up to the second, and the first cuts at the third.
pub(super) const PROGRAM_WORK: u64 = 40;
pub(super) const MOST_PROGRAM_WORK: u64 = 250_000_000;
pub(super) const FIRST_CUTS_WORK: u64 = 50_000_000;
/// The most threads that seek the cores of one component.
pub(super) const MOST_CORE_SEARCHES: u32 = 4;
/// Cores start early where an item has at most so many options, on average, for each that it needs.
pub(super) const SPARSE: usize = 8;
/// The shortest turns that setting up their search is worth.
pub(super) const CORE_SET_UP_SLICES: u64 = 3;
/// The work in which they pass over a component, for each unit of its size. In this first part of it, their bound
/// rises at an even pace.
pub(super) const CORE_TOUR: u64 = 4000;
pub(super) const EARLY_TOUR: u64 = 8;
/// If that pass takes longer than this and than all work so far, solutions come first.
pub(super) const LONGEST_FIRST_TOUR: u64 = 1_000_000_000;

/// The shortest turn: so much work, and the second for each unit of the component's size.
pub(super) const SHORTEST_SLICE: (u64, u64) = (100_000, 40);
/// Up to this size, cheap nodes may well finish before anything else has set up.
pub(super) const SMALL: u64 = 10_000;
/// The work that comes before a larger cheap tree or the regions of a huge knapsack, and before enumeration, for each unit of size.
pub(super) const CHEAP_TREE_DELAY: u64 = 200;
pub(super) const ENUMERATION_DELAY: u64 = 500;
/// Steps of the volume algorithm that make prices good enough to choose a core, and the most work for them.
pub(super) const COVERING_STEPS: u64 = 60;
pub(super) const PARTITIONING_STEPS: u64 = 150;
pub(super) const FIRST_PRICING_WORK: u64 = 200_000_000;
/// With a knapsack and more items, the volume algorithm runs to its end before the simplex method starts. Measured
/// on test suites.
pub(super) const MOST_ITEMS_TO_PRICE_BRIEFLY: usize = 20_000;
/// A dive may take so many times the work of setting it up: as a rule, and while no solution is known.
pub(super) const PATIENCE: u64 = 3;
pub(super) const SEEKING_PATIENCE: u64 = 10;
/// The slices in a turn of the sweep, and the regions that fill one.
pub(super) const SWEEP_SLICES: u64 = 4;
pub(super) const REGIONS_PER_SLICE: u64 = 4;
/// A region frees at least this many options more than the square root of their number, and at most this share.
pub(super) const SMALLEST_REGION: f64 = 4.0;
pub(super) const LARGEST_REGION: f64 = 0.9;
/// What a region that is solved in time, and one that is not, do to the size of the next.
pub(super) const REGION_GROWTH: f64 = 1.1;
pub(super) const REGION_SHRINKAGE: f64 = 0.9;
/// Work done on one thread before others start, so that small problems never pay for them.
pub(super) const SOLO_WORK: u64 = 3_000_000;
/// What a thread's copies of a component and its linear program take, for each item, option and one. Measured on
/// stars, one item with many options, and many colours.
pub(super) const ITEM_BYTES: usize = 400;
pub(super) const OPTION_BYTES: usize = 100;
pub(super) const ONE_BYTES: usize = 30;
