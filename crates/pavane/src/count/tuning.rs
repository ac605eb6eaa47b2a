//! The numbers that steer counting. Work is in the meter's units. Unless a line says otherwise, they were set
//! on the counting and listing benchmarks: boards, Langford pairs, queens, partitions and Steiner systems.

use std::ops::RangeInclusive;

/// The work of the plain search that comes first, beside that of setting it up.
pub(super) const OPENING: u64 = 50_000;
/// The work of the probes that then estimate listing.
pub(super) const FIRST_PROBES: u64 = 40_000;

/// The part of the listing's work that a sweep and a tree decomposition may each spend in vain. Symmetry gets its turns
/// as if the last were its share, and limits itself.
pub(super) const SHARES: [f64; 3] = [0.04, 0.005, 0.006];
/// A tree decomposition has the sweep's share until it has a plan, and knows about the most that it has left. Then it
/// has that share if the sweep has as much left, and more in proportion, up to so many times as much. This and the next
/// four were set on matchings of sparse graphs.
pub(super) const TREE_LEAD: f64 = 16.0;
/// A sweep is thought to have at least so many times the race's work left.
pub(super) const LIKELY_REST: f64 = 8.0;
/// The sweep is asked once it has done this much work, and the tree has at most so many times that left.
pub(super) const LEAST_WEIGHED_WORK: u64 = 4_000_000;
pub(super) const TREE_IN_REACH: f64 = 50.0;
/// Its share if it has more left than listing takes. Tables can be far smaller than they seem, so it goes on.
pub(super) const HOPELESS_SHARE: f64 = 0.001;
/// What a sweep may spend besides, since small ones are so often the best.
pub(super) const SWEEP_CREDIT: f64 = 600_000.0;
pub(super) const SLICES: RangeInclusive<u64> = 50_000..=30_000_000;
/// Past this much work a sweep needs a forecast even within its share, for its states grow large. Set for queens.
pub(super) const AUDITED_WORK: f64 = 1e8;
/// It goes on if its forecast is below this part of the listing's. Forecasts fall as their samples
/// widen, so early in a long listing the second value holds, and a near miss earns another look.
pub(super) const PROMISE: [f64; 2] = [0.7, 3.0];
pub(super) const LONG_LISTING: f64 = 3e9;
/// It is early until the sweep has spent this part of the listing's work.
pub(super) const EARLY: f64 = 0.1;
/// A good forecast lets it go on until its work has grown by this factor.
pub(super) const CREDIT_GROWTH: f64 = 2.5;
/// A forecast takes this part of the method's work so far, or of the listing's up to the second, whichever is more,
pub(super) const FORECAST_PART: u64 = 3;
pub(super) const FIRST_FORECAST_PART: f64 = 15.0;
pub(super) const MAX_FIRST_FORECAST: f64 = 2e6;
/// and never more than this.
pub(super) const MAX_FORECAST: u64 = 200_000_000;

/// Random probes can miss most of a lopsided tree. So a listing that takes this many times its estimate goes back
/// to the race, with an estimate of this many times its work so far.
pub(super) const OVERRUN: f64 = 3.0;
/// A sweep may then spend this part of that work. Set for stars.
pub(super) const OVERRUN_CREDIT: f64 = 0.5;
/// From this estimate on, more probes check it before listing begins. They take this part of it, up to the last.
pub(super) const CONFIRMED_LISTING: f64 = 2e7;
pub(super) const CONFIRMING_PART: f64 = 200.0;
pub(super) const MAX_CONFIRMING: f64 = 3e7;

/// Under a smaller group than this, as of a board or a box, a sweep does not look for states that are alike.
pub(super) const LARGE_GROUP: f64 = 100.0;
/// The most options in an orbit whose subsets are gone through, and the most subsets in all.
pub(super) const MAX_ORBIT: usize = 64;
pub(super) const MAX_SUBSETS: usize = 1500;
/// The items that a leaf may be split on.
pub(super) const PIVOTS: usize = 8;
/// The work of a look for symmetry, beside its passes over the instance.
pub(super) const LOOK_WORK: u64 = 30_000;
/// A leaf is worth a look if its listing takes this much work, and this many times the look's besides.
pub(super) const LEAST_LEAF: f64 = 2e6;
pub(super) const LOOK_RETURN: f64 = 10.0;
/// A leaf with no symmetry of its parent left is worth one only at this many times.
pub(super) const BLIND_LOOK_RETURN: f64 = 300.0;
/// Other methods wait during a look. So its probes take this much work, and so many passes over the instance,
pub(super) const PATIENCE: f64 = 1e6;
pub(super) const PATIENT_PASSES: f64 = 300.0;
/// or else as much as all looks before it, up to this.
pub(super) const MAX_PATIENCE: f64 = 5e7;
/// Finding symmetries may take this many times as long.
pub(super) const SEARCH_PATIENCE: f64 = 20.0;
/// No more items are tried after this part of a leaf's work: with a split in hand, and with none.
pub(super) const IMPROVING_PART: f64 = 30.0;
pub(super) const FAILING_PART: f64 = 40.0;
/// A split is kept whatever the estimates say if its branches stand for this many each.
pub(super) const SURE_ORBIT: usize = 3;
/// What the first look may take whatever the listing's work.
pub(super) const FIRST_LOOK: f64 = 400_000.0;
/// At first, finding symmetries is put off after this much work and so many passes over the instance. Set for
/// long chains, where refinement needs a round for each link.
pub(super) const FIRST_SEARCH: u64 = 20_000_000;
pub(super) const FIRST_SEARCH_PASSES: u64 = 30;
/// The part of a leaf's work that finding its symmetries may take, and so may probing a split.
pub(super) const LOOK_PART: f64 = 50.0;
/// A split is kept if it leaves at most this part of the work.
pub(super) const SPLIT_GAIN: f64 = 0.75;
/// A look that is stopped this often is given up, so that a count that is stopped again and again gets on.
pub(super) const MAX_ATTEMPTS: u8 = 3;
/// A look takes about this many bytes for each unit of the instance's size.
pub(super) const LOOK_BYTES: usize = 100;

/// The work between two pauses for a checkpoint, however short its interval.
pub(super) const WORK_BETWEEN_PAUSES: u64 = 1_000_000;

/// The bytes of tables that a checkpoint is thought to take in a second, as on a plain solid-state disk.
pub(super) const SAVE_RATE: f64 = 250e6;

/// Samples are drawn in batches: of at least so many, so many bytes at most, and where the solutions must be listed
/// again for each batch, of one draw for so much of that work. These are round numbers, not measured ones.
pub(super) const FEWEST_DRAWS: usize = 1024;
pub(super) const DRAW_BYTES: usize = 1 << 27;
pub(super) const LISTING_PER_DRAW: f64 = 500.0;

/// What each cost takes while a listing counts by cost.
pub(super) const COST_BYTES: usize = 250;

/// The work of the listing that an estimate times, and that of its probes.
pub(super) const TIMED_WORK: u64 = 26_000_000;
pub(super) const PROBE_WORK: u64 = 200_000_000;
/// Probes are averaged in this many groups, whose spread gives the error.
pub(super) const GROUPS: u64 = 200;
