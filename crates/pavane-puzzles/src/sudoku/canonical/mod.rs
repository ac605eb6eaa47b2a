//! One fixed form for all puzzles that differ only by symmetry.

mod labelling;
mod lines;
mod listed;
mod points;

use std::sync::Arc;

use pavane::{Limits, Settings};

use super::batches::{UNSEARCHED, in_batches};
use super::{Rules, Sudoku};
use crate::Failure;
use crate::error::bail;
use listed::Listed;
use points::Points;

/// Finds the forms of puzzles under one set of rules.
pub(super) enum Former<'a> {
    /// Boxes alone have too many symmetries to list.
    Boxes(&'a Arc<Rules>, (usize, usize)),
    Listed(Listed),
}

impl<'a> Former<'a> {
    pub(super) fn new(rules: &'a Arc<Rules>, limits: &Limits) -> Result<Self, Failure> {
        match rules.boxes() {
            Some(boxes) if rules.without_candidates().plain_boxes().is_some() => {
                Ok(Self::Boxes(rules, boxes))
            }
            _ if rules.has_candidates() => bail!("pencil marks have a canonical form only in a classic grid"),
            _ => Listed::new(rules, limits).map(Self::Listed),
        }
    }

    pub(super) fn form(&self, clues: &[u8], limits: &Limits) -> Result<Sudoku, Failure> {
        limits.check()?;
        let (rules, cells) = match self {
            Self::Listed(listed) => (listed.rules.clone(), listed.least(clues)),
            Self::Boxes(rules, boxes) => {
                let (cells, candidates) = labelling::least(&Points::new(rules, *boxes, clues), limits)?;
                let marked =
                    rules.has_candidates().then(|| rules.without_candidates().with_candidates(&candidates));
                (marked.transpose()?.map_or_else(|| Arc::clone(rules), Arc::new), cells)
            }
        };
        Ok(Sudoku { rules, cells, symbols: None })
    }
}

impl Sudoku {
    /// The one puzzle that stands for all that differ from this one only by symmetry. It need not be solvable.
    ///
    /// Under boxes alone, the symmetries are to relabel digits, to reorder bands, stacks and the lines in each,
    /// and to transpose if boxes are square. Other puzzles are turned and reflected together with their rules, and
    /// get the relabellings that keep those. Full extra groups also keep some reorderings of lines.
    ///
    /// Fails for pencil marks in a variant, and where extra groups leave too many symmetries to list.
    pub fn canonical(&self, settings: &Settings) -> Result<Self, Failure> {
        let limits = Limits::start(settings);
        Former::new(&self.rules, &limits)?.form(&self.cells, &limits)
    }
}

/// The canonical form of each puzzle, found on all threads. The time limit is for all together.
pub fn canonical_all(puzzles: &[Sudoku], settings: &Settings) -> Vec<Result<Sudoku, Failure>> {
    in_batches(puzzles, settings, UNSEARCHED, |batch, _, limits| {
        let former = Former::new(&batch[0].rules, limits);
        batch
            .iter()
            .map(|puzzle| former.as_ref().map_err(Failure::clone)?.form(&puzzle.cells, limits))
            .collect()
    })
}
