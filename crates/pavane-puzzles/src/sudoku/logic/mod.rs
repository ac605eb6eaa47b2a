//! Solving as a player does: always by the easiest deduction.
//!
//! Every technique is a fact about items and options ([`matrix`]), so one piece of code serves every size and
//! variant. The ratings and their order are those of Sudoku Explainer ([`stages`]). None of them looks at the
//! solution, which is used only where all fail.

mod chains;
mod confined;
mod constrained;
mod deduction;
mod dynamic;
mod graph;
mod links;
mod marks;
mod matrix;
mod sets;
mod singles;
mod stages;
#[cfg(test)]
mod tests;
mod trace;
mod uniqueness;
mod wings;
mod words;
mod work;

use pavane::{Limits, Stop};

pub(super) use matrix::Matrix;
pub(super) use stages::is_on_scale;
pub(super) use words::{group_name, list};

use super::constraints::digits_of as bits;
use super::{Candidate, Rating, Step, Sudoku};
use deduction::{Deduction, Finds, Reason};
use dynamic::Depth;
use marks::Marks;
use matrix::Item;
use stages::{STAGES, Scan, Stage};
use work::{Halt, Work};

/// The technique of a step that no other gives.
const SEARCH: &str = "trial and error";

/// The rating, in tenths, of a step that is beyond even the deepest chains.
const BEYOND: u8 = 110;

/// A puzzle on its way to its one solution.
pub(super) struct Walk<'a> {
    marks: Marks<'a>,
    solution: &'a [u8],
    work: Work<'a>,
    /// The rating and technique of the hardest step so far.
    pub(super) hardest: Option<(Rating, &'static str)>,
    /// Whether a step was beyond the techniques or their budget, so that its rating is only a lower bound.
    pub(super) is_beyond: bool,
    /// Nested chains that were found together with an earlier step, the easiest last. They take long to find, and
    /// one that is no harder than a step already taken cannot change the rating.
    spare: Vec<Deduction>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(matrix: &'a Matrix, clues: &[u8], solution: &'a [u8], limits: &'a Limits) -> Self {
        let marks = Marks::new(matrix, clues);
        Self { marks, solution, work: Work::new(limits), hardest: None, is_beyond: false, spare: Vec::new() }
    }

    pub(super) fn is_done(&self) -> bool {
        self.marks.is_full()
    }

    /// The digits so far.
    pub(super) fn filled(&self) -> &[u8] {
        &self.marks.filled
    }

    /// The digits left to each empty cell.
    pub(super) fn candidates(&self) -> &[u64] {
        &self.marks.cells
    }

    /// The next deduction in a grid that is not full, unless it is rated above `ceiling`.
    fn next(&mut self, ceiling: Rating) -> Result<Option<Deduction>, Stop> {
        let mut scan = Scan::new(&self.marks);
        let mut bound = BEYOND;
        for (stage, least) in STAGES {
            if Rating::from_tenths(least) > ceiling {
                return Ok(None);
            }
            let is_nested = matches!(stage, Stage::Dynamic(depth) if depth.kind().1 >= Depth::Plus.kind().1);
            while let Some(mut found) = self
                .spare
                .pop_if(|found| is_nested && self.hardest.is_some_and(|hardest| found.rating <= hardest.0))
            {
                found.removed.retain(|&option| self.marks.has(option));
                if found.placed.is_some_and(|option| self.marks.has(option)) || !found.removed.is_empty() {
                    return Ok(Some(found));
                }
            }
            let mut finds = Finds::new(is_nested);
            match scan.run(stage, &mut self.work, &mut finds) {
                Ok(()) if finds.list.is_empty() => {}
                Ok(()) => {
                    finds.list.reverse();
                    let found = finds.list.pop();
                    if is_nested {
                        self.spare = finds.list;
                    }
                    return Ok(found.filter(|found| found.rating <= ceiling));
                }
                Err(Halt::Stopped(stop)) => return Err(stop),
                Err(Halt::Spent) => bound = bound.min(least),
            }
        }
        Ok(Some(self.look_up(bound)).filter(|found| found.rating <= ceiling))
    }

    /// Fills the cell with the fewest digits from the solution.
    fn look_up(&self, tenths: u8) -> Deduction {
        let empty = (0..self.solution.len()).filter(|&cell| self.marks.filled[cell] == 0);
        let cell =
            empty.min_by_key(|&cell| self.marks.cells[cell].count_ones()).expect("the grid is not full");
        Deduction::new((SEARCH, tenths), vec![Item::Cell(cell)], Vec::new(), Reason::Search)
            .placing(Candidate { cell, digit: self.solution[cell] })
    }

    fn apply(&mut self, found: &Deduction) {
        let is_true = |option: &Candidate| self.solution[option.cell] == option.digit;
        debug_assert!(found.placed.iter().all(is_true) && !found.removed.iter().any(is_true), "{found:?}");
        if self.hardest.is_none_or(|hardest| found.rating > hardest.0) {
            self.hardest = Some((found.rating, found.technique));
        }
        self.is_beyond |= matches!(found.reason, Reason::Search);
        for &option in &found.removed {
            self.marks.remove(option);
        }
        if let Some(option) = found.placed {
            self.marks.fill(option);
        }
    }

    /// Takes steps to the end, or until one is rated above `ceiling`. Says whether it came to the end.
    pub(super) fn run(&mut self, ceiling: Rating) -> Result<bool, Stop> {
        while !self.is_done() {
            let Some(found) = self.next(ceiling)? else { return Ok(false) };
            self.apply(&found);
        }
        Ok(true)
    }

    /// Takes one step, if the grid is not full, and explains it in the puzzle's names and symbols.
    pub(super) fn step(&mut self, puzzle: &Sudoku) -> Result<Option<Step>, Stop> {
        if self.is_done() {
            return Ok(None);
        }
        Ok(self.next(Rating::MAX)?.map(|found| {
            let step = words::explain(&found, &self.marks, puzzle);
            self.apply(&found);
            step
        }))
    }
}
