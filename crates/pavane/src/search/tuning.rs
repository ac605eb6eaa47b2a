//! The numbers that steer listing. Work is in the meter's units. Unless a line says otherwise, they were measured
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
/// Measured on the textbook matrix.
pub(super) const TINY: usize = 16;
/// A search for an item's first live option is remembered if it passed this many dead ones. It keeps
/// one item with very many options from taking quadratic time; the value hardly matters.
pub(super) const LONG_SCAN: usize = 32;
