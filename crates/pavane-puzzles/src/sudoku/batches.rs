//! Cutting many puzzles into batches for the threads.

use std::ops::ControlFlow;
use std::sync::Arc;

use pavane::{Limits, Settings};

use super::solver::batch_size;
use super::{Rules, Sudoku, pipeline};
use crate::limits::share;

/// The puzzles in a batch, by what is done to each.
pub(super) type Size = fn(&Rules) -> usize;

/// One search.
pub(super) const SOLVED: Size = batch_size;

/// Many searches. Smaller batches keep threads busy and output coming.
pub(super) const SEARCHED: Size = |rules| batch_size(rules).div_ceil(16);

/// A grade, which may take seconds.
pub(super) const SLOW: Size = |rules| batch_size(rules).div_ceil(64);

/// No search, but some preparing for each batch.
pub(super) const UNSEARCHED: Size = |rules| (1 << 15) / rules.cell_count();

/// Does `work` on batches of puzzles under the same rules, on all threads, and gives the results in order. It
/// also gets the batch's clues, end to end.
pub(super) fn in_batches<T: Send>(
    puzzles: &[Sudoku],
    settings: &Settings,
    size: Size,
    work: impl Fn(&[Sudoku], &[u8], &Limits) -> Vec<T> + Sync,
) -> Vec<T> {
    let runs = puzzles.chunk_by(|a, b| Arc::ptr_eq(&a.rules, &b.rules) || a.rules == b.rules);
    let batches: Vec<&[Sudoku]> = runs.flat_map(|run| run.chunks(size(&run[0].rules))).collect();
    let (threads, limits) = share(settings, batches.len());
    let work = |batch: &[Sudoku]| {
        let mut clues = Vec::with_capacity(batch.len() * batch[0].cells.len());
        for puzzle in batch {
            clues.extend_from_slice(&puzzle.cells);
        }
        work(batch, &clues, &limits)
    };
    let mut batches = batches.into_iter();
    let mut results = Vec::with_capacity(puzzles.len());
    let deliver = |batch| {
        results.extend(batch);
        ControlFlow::Continue(())
    };
    pipeline::in_order(threads, &limits, || batches.next(), work, deliver);
    results
}
