//! The numbers that steer sweeps and tree decompositions. Work is in the meter's units. Unless a line says otherwise, they
//! were set on the counting benchmark: domino and polyomino boards, Langford pairs and set partitions.

/// No sweep carries more items than this. An item with more neighbours is a hub, and waits until the end.
pub(super) const MAX_FRONTIER: usize = 512;
/// The frontier that the work of finding orders is reckoned with in advance, on up to its square in items.
pub(super) const LIKELY_FRONTIER: u64 = 64;
/// The items that each rule for an order starts from.
pub(super) const STARTS: usize = 3;
/// No more orders are tried after this many times the likely work. Set for large trees, which have no good one.
pub(super) const ORDERS_OVERRUN: u64 = 4;
/// Nor after this part of a listing's work, once each rule has had a start. Set on the listing benchmark.
pub(super) const ORDERS_PART: f64 = 200.0;
/// An order with so few states a step is swept sooner than another is found. Set for chains and stars.
pub(super) const FEW_STATES: f64 = 8.0;
/// The bits of state that an item in full doubt is thought to cost.
pub(super) const BITS_IN_DOUBT: f64 = 0.7;
/// An order's breadth counts states that cannot occur, but hardly this many for each that can.
pub(super) const OVERSTATEMENT: f64 = 1e4;
/// It can be far more where options are large, so from this much listing on, only samples judge an order.
pub(super) const ENDLESS_LISTING: f64 = 1e10;

/// An order through items that share no option is tried only among so many pivots, for it takes quadratic time.
pub(super) const MOST_ONE_SIDED: usize = 400;

/// Up to so many items that need options can stay in doubt throughout, while a sweep goes along the others. Set on
/// fleets and loose packings.
pub(super) const MOST_CARRIED: usize = 32;

/// The most orders that are compared.
pub(super) const RIVALS: usize = 8;
/// The work before they are first compared, beside this many times that of finding them.
pub(super) const FIRST_REVIEW: u64 = 8_000_000;
pub(super) const REVIEW_RETURN: u64 = 20;
/// A comparison gives each order this part of the work so far. The next comes when that work has grown so many times.
pub(super) const COMPARISON_PART: u64 = 12;
pub(super) const REVIEW_GROWTH: u64 = 3;
/// From this much work on, a forecast that is asked for compares the orders too.
pub(super) const FORECASTS_COMPARE: u64 = 30_000_000;
/// The most work for one order in a comparison.
pub(super) const MAX_COMPARISON: u64 = 50_000_000;
/// Forecasts are rough, so a rival must look this much better than the leader.
pub(super) const LEADERS_EDGE: f64 = 1.3;
/// A rival that looks this many times worse than the best is dropped at once. Set for squares.
pub(super) const HOPELESS_RIVAL: f64 = 30.0;
/// By this much work the samples are as wide as they get, and only the best order stays.
pub(super) const LAST_REVIEW: u64 = 300_000_000;

/// The work for each state of a sample, at each step.
pub(super) const SAMPLE_COST: u64 = 200;
/// A narrower sample says nothing, and a wider one no more.
pub(super) const SAMPLE_WIDTHS: std::ops::RangeInclusive<usize> = 8..=1 << 15;
/// A sample stops at this many children of one step for each state of its width. Set for word rectangles.
pub(super) const SAMPLE_FANOUT: usize = 32;
/// Children that die cost work too, and samples favour states with many ways in, so they overlap too often.
pub(super) const FORECAST_MARGIN: f64 = 2.0;
/// Fewer states in common say nothing of how many there are in all.
pub(super) const LEAST_OVERLAP: usize = 3;

/// The entries in a shard: few enough for the cache.
pub(super) const SHARD: usize = 1 << 16;
pub(super) const MAX_SHARDS: usize = 1 << 10;
/// A shard is the least that a turn can do. So it has this many entries, and as many more as are a small part of the
/// work so far, which counts as at least the second.
pub(super) const LEAST_SHARD: usize = 64;
pub(super) const FIRST_SHARD_WORK: usize = 200_000;
/// Shards that grow to this many times their size are divided at once. Set for word rectangles.
pub(super) const SHARD_OVERGROWTH: usize = 16;
/// The most children that a thread makes of one shard before the limits are looked at: a twentieth of a second.
pub(super) const MAX_BROOD: usize = 1 << 21;
/// A turn with this much work, at a step with several shards, uses all threads.
pub(super) const PARALLEL_WORK: u64 = 2_000_000;
/// A log is merged early once it has this many words, and three times what the last merge left.
pub(super) const EARLY_MERGE: usize = 1 << 18;

/// Going back, a state is first looked for among so many after the last one found.
pub(super) const NEAR_STATES: usize = 8;

/// The numbers for folds were set on Latin squares, Sudoku grids and one-factorizations. A sweep starts again with them
/// if it has so many times its work left, which counts as at least the second.
pub(super) const RESTART_RETURN: f64 = 10.0;
pub(super) const LEAST_FOLDED_WORK: u64 = 6_000_000;
/// The most orders that race with folds.
pub(super) const FOLDED_RIVALS: usize = 4;
/// Planes are followed if they leave at most this part as many items open as the sweep's own order.
pub(super) const PLANES_EDGE: f64 = 0.95;
/// Each order that is behind gets this part of the work of the foremost, once all planes have had the second.
pub(super) const TRAILING_PART: u64 = 6;
pub(super) const EVEN_WORK: u64 = 150_000_000;
/// Finding a state's class takes about so many rounds of refinement.
pub(super) const FOLD_ROUNDS: u64 = 20;
/// A step is folded if going on without would take so many times as long. The forecast for that takes this part of
/// the fold's work, up to the third, and none is made if the last one would have to be so many times too low.
pub(super) const FOLD_RETURN: f64 = 0.4;
pub(super) const FOLD_FORECAST_PART: f64 = 100.0;
pub(super) const MAX_FOLD_FORECAST: f64 = 2e8;
pub(super) const STALE_FORECAST: f64 = 10.0;
/// A fold goes on while a class seems to have so many states: the first between two planes, or if it takes under
/// this part of the work so far, and else the second. That is judged to within so many standard deviations.
pub(super) const FOLD_GAINS: [f64; 2] = [2.0, 12.0];
pub(super) const CHEAP_FOLD_PART: f64 = 2.0;
pub(super) const FOLD_DOUBT: f64 = 2.5;
/// The states that a thread looks up at a time.
pub(super) const FOLD_BATCH: usize = 128;
/// Until its work has grown so many times since a fold last gained, a sweep's forecast is at most so many times that work.
pub(super) const FOLD_PATIENCE: u64 = 30;
pub(super) const FOLDED_REST: f64 = 5.0;

/// The most options that make one choice. An item with more takes fewer bits as an item.
pub(super) const MAX_CHOICE: usize = 32;
/// An elimination order fails at a variable with more neighbours than this, or after so much work and so much more for
/// each variable and edge.
pub(super) const MAX_DEGREE: u32 = 64;
pub(super) const ORDER_PATIENCE: (u64, u64) = (5_000_000, 3000);
/// Beside the optimiser's other methods, a try at the first plan may take so many times the work that it has earned, and
/// the next must earn the second number times as much. Set on weighted covers and road maps.
pub(super) const FIRST_PLAN_OVERRUN: u64 = 2;
pub(super) const FIRST_PLAN_GROWTH: u64 = 4;
/// Later orders scale each variable's fill by up to this much, and add its degree up to so many times. These and the
/// rest were set on matchings and colourings of geometric graphs and partial k-trees.
pub(super) const FILL_NOISE: f64 = 0.5;
pub(super) const MAX_DEGREE_WEIGHT: f64 = 3.0;
/// One order in so many goes along the graph from one end.
pub(super) const ORDERS_PER_SWEPT: u64 = 8;
/// The work of the first plan, and its bytes: so much, and so much for each unit of the instance's size.
pub(super) const TREE_SET_UP: (u64, u64) = (50_000, 300);
pub(super) const PLAN_BYTES: usize = 150;
/// More orders are tried until they have taken this part of the forecast, but at most so many times the joins' work.
pub(super) const PLANNING_PART: f64 = 5.0;
pub(super) const PLANNING_LEAD: u64 = 3;
/// A new plan is followed if it takes at most this part of what is left of the old.
pub(super) const REPLANNING_GAIN: f64 = 0.9;
/// The work of a join, of each row that goes into it, and of each pair.
pub(super) const JOIN_COST: f64 = 1000.0;
pub(super) const ROW_COST: f64 = 25.0;
pub(super) const PAIR_COST: f64 = 12.0;
/// The outer rows in a part of a join.
pub(super) const PART_ROWS: usize = 256;
/// New states are found by their bits alone if those have at most so many patterns, and the two tables so many pairs of
/// rows for each.
pub(super) const MAX_SLOTS: usize = 1 << 18;
pub(super) const PAIRS_PER_SLOT: usize = 32;
/// So many inner rows are tried one by one.
pub(super) const SHORT_FILE: usize = 12;
/// The work that a thread takes of a join at a time, and the most between two looks at the limits.
pub(super) const PIECE_WORK: u64 = 200_000;
pub(super) const LONGEST_PRODUCT_TURN: u64 = 20_000_000;
/// Its tables may take this part of the memory that other methods leave.
pub(super) const TREE_PART: usize = 2;
/// Tables may always have this many bytes.
pub(super) const LEAST_ROOM: usize = 1 << 16;
