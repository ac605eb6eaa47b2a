//! Grades, hints and canonical forms of Sudoku.

use pavane::Stop;
use pavane_puzzles::Failure;
use pavane_puzzles::sudoku::{self, Candidate, Grade, Hint, HintRequest, NotUnique, Rules, Step};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::call::{Call, value_error, whole};
use crate::sudoku::{Grid, owned, refusal, start_clock};

/// The rating, the level, the technique, and whether the rating is exact.
type GradeFields = (f64, &'static str, Option<&'static str>, bool);

/// A row, a column and a digit.
type CandidateFields = (usize, usize, u8);

/// The technique, the rating, what is placed, what is removed, and the words.
type StepFields = (&'static str, f64, Option<CandidateFields>, Vec<CandidateFields>, String);

fn grade_fields(grade: Grade) -> GradeFields {
    (grade.rating.value(), grade.level.name(), grade.technique, grade.exact)
}

fn step_fields(steps: &[Step], rules: &Rules) -> Vec<StepFields> {
    let fields = |option: &Candidate| {
        let (row, column) = rules.place(option.cell);
        (row, column, option.digit)
    };
    let of_step = |step: &Step| {
        let removed = step.removed.iter().map(fields).collect();
        (step.technique, step.rating.value(), step.placed.as_ref().map(fields), removed, step.text.clone())
    };
    steps.iter().map(of_step).collect()
}

/// Nothing for a puzzle that has no solution or several.
#[pyfunction]
pub fn sudoku_grades(
    grids: Vec<Bound<Grid>>,
    keywords: &Bound<PyDict>,
) -> PyResult<Vec<Option<GradeFields>>> {
    let py = keywords.py();
    let puzzles = owned(&grids);
    let call = Call::new(Some(keywords))?;
    let clock = start_clock(&call);
    let grades = call.aside(py, move |settings| sudoku::grade_all(&puzzles, settings))?;
    let settle = |grade| match grade {
        Ok(grade) => Ok(Some(grade_fields(grade))),
        Err(NotUnique::Stopped) => whole(py, Err(clock.reason())),
        Err(_) => Ok(None),
    };
    grades.into_iter().map(settle).collect()
}

#[pyfunction]
pub fn sudoku_grade(grid: &Grid, keywords: &Bound<PyDict>) -> PyResult<GradeFields> {
    let py = keywords.py();
    let (grade, stop) = grid.run(py, keywords, false, sudoku::Sudoku::grade)?;
    grade.map(grade_fields).map_err(|error| refusal(py, error, stop))
}

#[pyfunction]
pub fn sudoku_steps(grid: &Grid, keywords: &Bound<PyDict>) -> PyResult<Vec<StepFields>> {
    let py = keywords.py();
    let (explained, stop) = grid.run(py, keywords, false, sudoku::Sudoku::explain)?;
    let (_, steps) = explained.map_err(|error| refusal(py, error, stop))?;
    Ok(step_fields(&steps, grid.0.rules()))
}

#[pyfunction]
pub fn sudoku_forms(grids: Vec<Bound<Grid>>, keywords: &Bound<PyDict>) -> PyResult<Vec<Grid>> {
    let py = keywords.py();
    let puzzles = owned(&grids);
    let forms =
        Call::new(Some(keywords))?.aside(py, move |settings| sudoku::canonical_all(&puzzles, settings))?;
    let settle = |form| {
        let form: Result<_, Stop> = Failure::split(form).map_err(value_error)?;
        whole(py, form).map(Grid::from)
    };
    forms.into_iter().map(settle).collect()
}

#[pyclass(frozen, module = "pavane._native")]
pub struct SudokuHint {
    hint: Hint,
    grid: Py<Grid>,
}

#[pymethods]
impl SudokuHint {
    #[new]
    fn new(grid: Py<Grid>, start: Option<&Grid>, to_digit: bool, keywords: &Bound<PyDict>) -> PyResult<Self> {
        let py = keywords.py();
        let start = start.map(|start| start.0.clone());
        let (hint, stop) = grid.get().run(py, keywords, false, move |grid, settings| {
            let hint = grid.hint(HintRequest { start: start.as_deref(), to_digit }, settings);
            hint.map_err(|error| (error, if error == NotUnique::None { grid.fault(settings) } else { None }))
        })?;
        match hint {
            Ok(hint) => Ok(Self { hint, grid }),
            Err((error, Some(fault))) => Err(value_error(format!("{error}: {fault}"))),
            Err((error, None)) => Err(refusal(py, error, stop)),
        }
    }

    fn steps(&self) -> Vec<StepFields> {
        step_fields(&self.hint.steps, self.grid.get().0.rules())
    }

    fn mistakes(&self) -> Vec<(usize, usize)> {
        let cells = self.hint.mistake.iter().flat_map(|mistake| &mistake.cells);
        cells.map(|&cell| self.grid.get().0.rules().place(cell)).collect()
    }

    fn after(&self) -> Grid {
        self.hint.after().into()
    }

    fn text(&self) -> String {
        self.hint.to_string()
    }

    fn svg(&self) -> String {
        self.hint.to_svg()
    }
}
