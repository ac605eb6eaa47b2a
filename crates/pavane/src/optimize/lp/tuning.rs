//! The numbers that steer linear programs and cuts. Work is in the meter's units. None was measured singly: they stand
//! or fall with the minimum-cover benchmarks as a whole (weighted covers, unit costs and partitioning).

/// So few pivots never pay for new factors.
pub(super) const SHORT_SOLVE: usize = 30;
/// The shortest columns that are compared for each pivot.
pub(super) const PIVOT_COLUMNS: usize = 3;
/// The pivots after which factors are made afresh in any case.
pub(super) const MOST_UPDATES: usize = 1000;
/// An inverse of more bytes falls out of the cache.
pub(super) const LARGEST_INVERSE: usize = 4_000_000;
/// An inverse is thin if one number in so many is not zero. Unseen, it is taken to be so from this many rows on.
pub(super) const THINNESS: f64 = 25.0;
pub(super) const LIKELY_THIN_ROWS: usize = 1000;
/// Up to here an explicit inverse is faster however thin it is.
pub(super) const FEWEST_SPARSE_ROWS: usize = 200;
/// The options of each item that sifting starts with.
pub(super) const COVERING_CORE: usize = 3;
pub(super) const PARTITIONING_CORE: usize = 12;
/// What jitter may take off the bound in all, in units of cost, and the shares of a cost that it lies between.
pub(super) const JITTER: f64 = 0.01;
pub(super) const LEAST_JITTER: f64 = 1e-10;
pub(super) const MOST_JITTER: f64 = 1e-5;
/// The columns that pruning keeps, and those that are never worth sifting.
pub(super) const KEPT_PER_TIGHT_ROW: usize = 3;
pub(super) const SPARE_COLUMNS: usize = 50;
/// The pivots after which a solve is given up.
pub(super) const LEAST_PIVOTS: usize = 1000;
pub(super) const PIVOTS_PER_ROW: usize = 30;
/// The fewest options that sifting calls in at once, if so many are wanted.
pub(super) const LEAST_BATCH: usize = 30;
/// The candidates for a clique whose ties are counted.
pub(super) const COMPARED_PARTNERS: usize = 32;
/// A clique is a cut if it is violated by this much.
pub(super) const CLIQUE_VIOLATION: f64 = 0.05;
/// The nodes in the search for a clique of clashes around one option. Set on depots, districts and crews.
pub(super) const CLASH_NODES: u64 = 100;
/// An option that closes an item gives a cut if that is violated by this share of the room.
pub(super) const CLOSURE_VIOLATION: f64 = 0.005;
/// The most items, and the greatest denominator, in a short row of the inverse.
pub(super) const GOMORY_ITEMS: usize = 100;
pub(super) const MOST_DENOMINATOR: u32 = 6;
/// The search ends after this many long rows, and four more for each short one.
pub(super) const GOMORY_PATIENCE: usize = 12;
/// A sum whose slack is greater gives a cut that is hardly violated.
pub(super) const MOST_SLACK: f64 = 0.9;
/// The most items in a sum that is halved.
pub(super) const ZERO_HALF_ITEMS: usize = 40;
/// The most rounds of cuts at one node.
pub(super) const ROUNDS: usize = 30;
/// Rounds go on while they close this share of the gap.
pub(super) const WORTH_A_ROUND: f64 = 0.03;
/// Cuts make every node slower, so they stay only if they close this share of the gap.
pub(super) const WORTH_KEEPING: f64 = 0.2;
/// The gap is taken to be at most this share of the bound.
pub(super) const LIKELY_GAP: f64 = 0.05;
/// The bound of a packing is only what its prices leave, so there it is this share. Set on auctions.
pub(super) const LIKELY_PACKING_GAP: f64 = 1.0;
/// With so many cliques no other cut is sought, and with so many Gomory cuts zero-half cuts always are.
pub(super) const ENOUGH_CLIQUES: usize = 10;
pub(super) const PROMISING_GOMORY_CUTS: usize = 3;
/// The mean options of an item up to which zero-half cuts pay.
pub(super) const SHORT_WEIGHTED_ITEM: usize = 5;
pub(super) const SHORT_UNIT_COST_ITEM: usize = 12;
pub(super) const SHORT_OVERLAPPING_ITEM: usize = 40;
/// Items overlap if one pair of options in so many shares a second item.
pub(super) const OVERLAP_RARITY: usize = 7;
/// Zero-half cuts need a bit for each pair of items, and are not sought past so many bytes.
pub(super) const LARGEST_PARITY_TABLE: usize = 64 << 20;
/// After so many passes over its candidates the ratio test sorts them, or an item that needs thousands of options
/// would take quadratic time.
pub(super) const UNSORTED_PASSES: usize = 64;
