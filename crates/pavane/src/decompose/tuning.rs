//! The numbers that steer sweeps and the memo. Work is in the meter's units. Unless a line says otherwise, they
//! were set on the counting benchmark: domino and polyomino boards, Langford pairs and set partitions.

/// No sweep carries more items than this. An item with more neighbours is a hub, and waits until the end.
pub(super) const MAX_FRONTIER: usize = 512;
/// The frontier that the work of finding orders is reckoned with in advance, on up to its square in items.
pub(super) const LIKELY_FRONTIER: u64 = 64;
/// The items that each rule for an order starts from.
pub(super) const STARTS: usize = 3;
/// An order with so few states a step is swept sooner than another is found. Set for chains and stars.
pub(super) const FEW_STATES: f64 = 8.0;
/// The bits of state that an item in full doubt is thought to cost.
pub(super) const BITS_IN_DOUBT: f64 = 0.7;
/// An order's breadth counts states that cannot occur, but hardly this many for each that can.
pub(super) const OVERSTATEMENT: f64 = 1e4;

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

/// An elimination order is used if no item has more neighbours than this when it goes. Set for matchings
/// of trees.
pub(super) const NARROW: usize = 14;
/// The memo races beside a sweep, so it takes this part of the memory limit,
pub(super) const MEMO_PART: usize = 8;
/// and no more bytes than this, past which growing or saving its table would hold up a stop.
pub(super) const MAX_MEMO_BYTES: usize = 1 << 29;
/// Tables may always have this many bytes.
pub(super) const LEAST_ROOM: usize = 1 << 16;
