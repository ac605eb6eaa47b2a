//! The share of the memory limit that one table may take.

use crate::Limits;

/// Larger tables of bases, open nodes or sweep states are not kept, whatever the limit.
const LARGEST_TABLE: usize = 256 << 20;
/// The tables that one thread may be filling at once.
const TABLES: usize = 4;

/// Whether a table may take so many bytes.
pub(super) fn fits(bytes: usize, limits: &Limits) -> bool {
    bytes <= LARGEST_TABLE && limits.room(bytes, TABLES * limits.threads()) == bytes
}
