//! Puzzles as the reader hands them over.

use std::sync::Arc;

use super::layout::Template;
use crate::Error;
use crate::sudoku::Rules;

/// Consecutive puzzles under the same rules.
pub(in crate::sudoku) struct Chunk {
    pub(in crate::sudoku) rules: Arc<Rules>,
    /// The clues of the valid records, end to end.
    pub(in crate::sudoku) cells: Vec<u8>,
    pub(in crate::sudoku) records: Vec<Record>,
}

impl Chunk {
    /// Each record with its clues, which are empty for an invalid one.
    pub(in crate::sudoku) fn entries(&self) -> impl Iterator<Item = (&Record, &[u8])> {
        let mut grids = self.cells.chunks_exact(self.rules.cell_count());
        self.records.iter().map(move |record| match record.form {
            Form::Invalid(_) => (record, &[][..]),
            _ => (record, grids.next().unwrap_or_default()),
        })
    }
}

/// One place in the output.
pub(in crate::sudoku) struct Record {
    pub(in crate::sudoku) line: usize,
    pub(in crate::sudoku) form: Form,
}

pub(in crate::sudoku) enum Form {
    /// 81 characters of `1-9` and this blank: the common case, which needs no text kept.
    Plain(u8),
    Drawn(Box<Drawn>),
    Invalid(Box<Error>),
}

/// A puzzle's own text, and what stood round it.
pub(in crate::sudoku) struct Drawn {
    pub(in crate::sudoku) template: Template,
    /// Its rules, and its titles and id if those are kept.
    pub(in crate::sudoku) before: String,
    /// Its rating, if that is kept.
    pub(in crate::sudoku) after: String,
    /// Whether rules are written directly above it.
    pub(in crate::sudoku) sets_rules: bool,
}
