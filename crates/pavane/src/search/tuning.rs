//! The numbers that steer listing. Work is in the meter's units. Unless a line says otherwise, they were set
//! on the listing benchmark: queens, Langford pairs, polyomino packings, partitions and open Sudoku.

/// The work between looks at the limits.
pub(crate) const SLICE: u64 = 1 << 18;
/// Slices grow from this, so that a visitor that wants few solutions can stop early.
pub(super) const FIRST_SLICE: u64 = 1000;
/// The work before threads start.
pub(super) const SOLO_WORK: u64 = 8 * SLICE;
/// Waking the calling thread takes a core from a worker, so bare counts are sent only after this much work.
pub(super) const REPORT_WORK: u64 = 64 * SLICE;

/// With no more options than this, setting up any other engine takes longer than links needs in all.
/// Set for the textbook matrix.
pub(super) const TINY: usize = 16;
/// A search for an item's first live option is remembered if it passed this many dead ones. It keeps
/// one item with very many options from taking quadratic time; the value hardly matters.
pub(super) const LONG_SCAN: usize = 32;
/// The options of a very wide item that are searched together. Set for one item with 100,000 options.
pub(super) const BLOCK: usize = 4096;
/// With more open items than this, the sparse engine looks only at some when none is forced: those of the options
/// that it killed last, and a few more. Set for sparse problems of a million items.
pub(crate) const FULL_SCAN: usize = 4096;
pub(super) const RECENT_KILLS: usize = 32;
pub(super) const SPARE_ITEMS: usize = 16;
/// The work of handing a subtree to bit sets, beside passes over the instance.
pub(super) const HAND_OVER_WORK: u64 = 20_000;
/// About how many times as fast bit sets are then.
pub(super) const DELEGATE_GAIN: u64 = 8;

/// Trying each option in advance repays only with at least this many items to cover, at most this many options
/// for each, and this much work for each one in the matrix. Set for 16 x 16 Sudoku.
pub(super) const PRESOLVE_NEEDY: usize = 200;
pub(super) const PRESOLVE_COLUMN: usize = 8;
pub(super) const PRESOLVE_EFFORT: u64 = 400;
/// Options of this mean length, with at least one item in so many, gain nothing from being put in order.
/// Set for random 1000 x 1000 matrices.
pub(super) const DENSE_LENGTH: usize = 40;
pub(super) const DENSE_PART: usize = 20;

/// Beyond this many items to cover, on bit sets, counting every item at every node costs more than keeping counters.
pub(super) const MAX_NEEDY: usize = 1200;
/// The most bytes for all levels, were each as large as the first.
pub(super) const MAX_BYTES: usize = 1 << 28;
/// So few bytes are taken without asking how many are free.
pub(super) const SMALL_BYTES: usize = 1 << 21;
/// The nodes that go down together: at most, and at first.
pub(super) const MAX_BATCH: usize = 512;
pub(super) const FIRST_BATCH: usize = 8;
/// Where nodes have more branches than this, fewer go down together, or their lists would outgrow their states.
pub(super) const LANE_BRANCHES: usize = 32;
/// Nodes that fill no more vectors than this are counted by words, even where bytes can be.
pub(super) const FEW_VECTORS: usize = 2;
/// A level takes fewer branches at a time while each batch is more work than this, so that large
/// parts stay whole for other threads.
pub(super) const BATCH_WORK: u64 = 1 << 21;
/// The most families of siblings that are given to other threads at a time.
pub(super) const SHED_FAMILIES: usize = 8;
/// With so few options it costs less to build every row than to ask each time whether it is there.
pub(super) const EAGER_ROWS: usize = 512;
/// Distant cousins share less than the nodes of a real batch do, which take this part of a probe's work.
pub(super) const PROBE_DISCOUNT: f64 = 0.7;
/// If no item has more pieces than this, each is read as if it had the most, with no jump to mispredict.
pub(super) const SHORT: usize = 4;
/// Where most moves are forced and this many items are open, a node makes several forced moves at once:
/// one for each class of items. Set for Sudoku.
pub(super) const MANY_ITEMS: usize = 80;
pub(super) const CLASSES: usize = 8;
/// With a forced item in hand, links looks at no more items than this for a starved one.
pub(super) const STARVED_SCAN: u64 = 64;
