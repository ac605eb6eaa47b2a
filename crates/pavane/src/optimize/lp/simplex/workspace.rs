//! Scratch space of the sparse form.

use super::vector::{Term, Vector};

/// Space for one pivot's work.
#[derive(Default)]
pub(super) struct Workspace {
    pub by_place: Vector,
    pub by_variable: Vector,
    /// The pivot row of the tableau, and the entering column in terms of the basis.
    pub row: Vec<Term>,
    pub column: Vec<Term>,
    pub merits: Vec<u64>,
    pub peaks: Vec<u64>,
    /// A bit for each block whose peak is out of date.
    pub changed: Vec<u64>,
}
