//! The share of the memory limit that one table may take.

use crate::Limits;

/// Larger tables of bases, open nodes or sweep states are not kept, whatever the limit.
const LARGEST_TABLE: usize = 256 << 20;
/// The tables that one thread may be filling at once.
const TABLES: usize = 4;

/// The bytes that a table may take, up to those `wanted`.
pub(super) fn room(wanted: usize, limits: &Limits) -> usize {
    limits.room(wanted.min(LARGEST_TABLE), TABLES * limits.threads())
}

/// Whether a table may take so many bytes.
pub(super) fn fits(bytes: usize, limits: &Limits) -> bool {
    room(bytes, limits) == bytes
}
