//! Puzzles on pages.

use pavane_puzzles::sudoku::{self, Answer, Entry};
use pavane_puzzles::{Sheet, Solutions};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::call::{Call, value_error, whole};
use crate::sudoku::{Grid, owned, start_clock};

/// A sheet as SVG and as a web page, and the number of its pages.
pub type Pages = (String, String, usize);

pub fn pages(sheet: &Sheet) -> Pages {
    (sheet.to_svg(), sheet.to_html(), sheet.page_count())
}

#[pyfunction]
pub fn sudoku_sheet(
    grids: Vec<Bound<Grid>>,
    solutions: &str,
    title: String,
    keywords: &Bound<PyDict>,
) -> PyResult<Pages> {
    let solutions: Solutions = solutions.parse().map_err(value_error)?;
    let puzzles = owned(&grids);
    let call = Call::new(Some(keywords))?;
    let clock = start_clock(&call);
    let drawn = call.aside(keywords.py(), move |settings| {
        let answers = sudoku::solve_all(&puzzles, settings);
        if answers.iter().any(|answer| matches!(answer, Answer::Stopped(_))) {
            return Err(clock.reason());
        }
        let entries: Vec<Entry> = puzzles
            .into_iter()
            .zip(answers)
            .map(|(puzzle, answer)| Entry::answered(puzzle, answer))
            .collect();
        Ok(pages(&Sheet::of_sudoku(&title, &entries, solutions)))
    })?;
    whole(keywords.py(), drawn)
}
