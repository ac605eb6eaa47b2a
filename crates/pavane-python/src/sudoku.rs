//! Sudoku grids.

use std::sync::Arc;

use pavane::{Limits, Outcome, Settings, Stop};
use pavane_puzzles::sudoku::{
    self, Answer, Layout, NotUnique, RecipeRequest, Rules, Sudoku, Variant, Verdict,
};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::call::{Call, complete, from_json, stopped, value_error, whole};
use crate::problem::Core;

/// Up to this many cells of plain 9x9 grids are solved too soon to hold up Ctrl-C.
const LIGHT: usize = 200 * 81;

/// The cells, the rules as text, and any pencil marks.
type State = (Vec<u8>, String, Vec<u64>);

/// As version 0.1.0 has it: the cells, the region of each, the extra groups, the cages with their sums, and any
/// pencil marks.
type ListedState = (Vec<u8>, Vec<usize>, Vec<Vec<usize>>, Vec<(usize, Vec<usize>)>, Vec<u64>);

#[pyclass(frozen, module = "pavane._native")]
pub struct Grid(pub Arc<Sudoku>);

impl From<Sudoku> for Grid {
    fn from(sudoku: Sudoku) -> Self {
        Self(Arc::new(sudoku))
    }
}

fn variant(rules: &str) -> PyResult<Variant> {
    if rules.is_empty() { Ok(Variant::default()) } else { rules.parse().map_err(value_error) }
}

fn is_light(rules: &Rules, cells: usize) -> bool {
    rules.side() <= 9 && cells <= LIGHT && rules.is_plain() && !rules.has_candidates()
}

pub fn owned(grids: &[Bound<Grid>]) -> Vec<Sudoku> {
    grids.iter().map(|grid| Sudoku::clone(&grid.get().0)).collect()
}

fn of_cells(cells: Vec<u8>, rules: &str, candidates: &[u64]) -> PyResult<Grid> {
    let grid = Sudoku::from_digits(cells, &variant(rules)?).and_then(|grid| grid.with_candidates(candidates));
    grid.map(Grid::from).map_err(value_error)
}

/// The exception for a task that needs a puzzle with one solution.
pub fn refusal(py: Python, error: NotUnique, stop: Stop) -> PyErr {
    match error {
        NotUnique::Stopped => stopped(py, stop, py.None()),
        error => value_error(error),
    }
}

/// The puzzles' searches do not say which limit they met, so this clock gives the reason afterwards. It lacks the
/// call's interrupt, which is triggered once a call is over.
pub fn start_clock(call: &Call) -> Limits {
    Limits::start(&Settings { time_limit: call.settings().time_limit, ..Settings::default() })
}

impl Grid {
    pub fn run<T: Send + 'static>(
        &self,
        py: Python,
        keywords: &Bound<PyDict>,
        is_short: bool,
        job: impl FnOnce(&Sudoku, &Settings) -> T + Send + 'static,
    ) -> PyResult<(T, Stop)> {
        let call = Call::new(Some(keywords))?;
        let grid = Arc::clone(&self.0);
        let clock = start_clock(&call);
        let is_light = is_short && is_light(grid.rules(), grid.cells().len());
        Ok((call.run(py, is_light, move |settings| job(&grid, settings))?, clock.reason()))
    }
}

#[pymethods]
impl Grid {
    #[new]
    fn new(cells: Vec<u8>, rules: &str) -> PyResult<Self> {
        of_cells(cells, rules, &[])
    }

    #[staticmethod]
    fn parse(text: &str, rules: &str) -> PyResult<Self> {
        Sudoku::parse(text, &variant(rules)?).map(Self::from).map_err(value_error)
    }

    /// Every puzzle of a file.
    #[staticmethod]
    fn read(py: Python, path: std::path::PathBuf, rules: &str) -> PyResult<Vec<Self>> {
        let variant = variant(rules)?;
        let read = move |_: &Settings| -> Result<Vec<Self>, pavane::input::ReadError> {
            let puzzles = Sudoku::parse_all(&pavane::input::read_text(&path)?, &variant).into_iter();
            puzzles.map(|puzzle| puzzle.map(Self::from).map_err(|error| error.in_file(&path))).collect()
        };
        Call::new(None)?.aside(py, read)?.map_err(value_error)
    }

    #[getter]
    fn cells(&self) -> &[u8] {
        self.0.cells()
    }

    /// The digits of the whole board, with 0 where a Samurai has no cell.
    fn board(&self) -> Vec<u8> {
        self.0.board()
    }

    fn rules(&self) -> String {
        self.0.rules().to_string()
    }

    /// What [`Self::restore`] needs.
    fn state(&self) -> State {
        (self.0.cells().into(), self.rules(), self.0.candidates())
    }

    #[staticmethod]
    fn restore(state: State) -> PyResult<Self> {
        of_cells(state.0, &state.1, &state.2)
    }

    #[staticmethod]
    fn restore_listed(state: ListedState) -> PyResult<Self> {
        let (cells, regions, extras, cages, candidates) = state;
        let rules = || {
            let classic = Rules::classic(cells.len().isqrt()).ok().filter(|rules| rules.regions() == regions);
            let rules = classic.map_or_else(|| Rules::jigsaw(&regions), Ok)?;
            let rules = extras.into_iter().try_fold(rules, Rules::with_extra)?;
            cages.into_iter().try_fold(rules, |rules, (sum, cells)| rules.with_cage(sum, cells))
        };
        let grid = rules().and_then(|rules| Sudoku::new(rules, cells)?.with_candidates(&candidates));
        grid.map(Self::from).map_err(value_error)
    }

    fn text(&self, is_line: bool) -> String {
        self.0.to_text(if is_line { Layout::Line } else { Layout::Grid })
    }

    fn svg(&self, solution: Option<&Self>) -> String {
        self.0.to_svg(solution.map(|solution| &*solution.0))
    }

    fn clash(&self) -> Option<String> {
        self.0.clash()
    }

    fn problem(&self) -> Core {
        self.0.problem().into()
    }

    /// A solution, and whether it is the only one.
    fn solve(&self, py: Python, keywords: &Bound<PyDict>) -> PyResult<Option<(Self, bool)>> {
        let (answer, stop) = self.run(py, keywords, true, Sudoku::solve)?;
        settle(py, answer, stop)
    }

    #[staticmethod]
    fn solve_all(
        py: Python,
        grids: Vec<Bound<Self>>,
        keywords: &Bound<PyDict>,
    ) -> PyResult<Vec<Option<(Self, bool)>>> {
        let grids = owned(&grids);
        let call = Call::new(Some(keywords))?;
        let clock = start_clock(&call);
        let answers = call.aside(py, move |settings| sudoku::solve_all(&grids, settings))?;
        let stop = clock.reason();
        answers.into_iter().map(|answer| settle(py, answer, stop)).collect()
    }

    /// Solves grids that lie end to end. Gives them filled in, and each one's solutions: 0, 1, or 2 for more.
    #[staticmethod]
    fn solve_cells(
        cells: &[u8],
        side: usize,
        rules: &str,
        keywords: &Bound<PyDict>,
    ) -> PyResult<(Vec<u8>, Vec<u8>)> {
        let py = keywords.py();
        let call = Call::new(Some(keywords))?;
        let mut cells = cells.to_vec();
        let rules = variant(rules)?.rules(side).map_err(value_error)?;
        let clock = start_clock(&call);
        let solved = call.run(py, is_light(&rules, cells.len()), move |settings| {
            sudoku::solve_in_place(&rules, &mut cells, settings).map(|verdicts| (cells, verdicts))
        })?;
        let (cells, verdicts) = solved.map_err(value_error)?;
        let count = |verdict| match verdict {
            Verdict::None => Ok(0),
            Verdict::Unique => Ok(1),
            Verdict::Multiple => Ok(2),
            Verdict::Stopped { .. } => Err(stopped(py, clock.reason(), py.None())),
        };
        Ok((cells, verdicts.into_iter().map(count).collect::<PyResult<_>>()?))
    }

    fn count<'py>(&self, most: Option<u64>, keywords: &Bound<'py, PyDict>) -> PyResult<Bound<'py, PyAny>> {
        let py = keywords.py();
        let is_short = most.is_some_and(|most| most <= 10_000);
        let (count, stop) =
            self.run(py, keywords, is_short, move |grid, settings| grid.count(most, settings))?;
        let is_done = count.exact || most.is_some_and(|most| count.solutions >= most.into());
        complete(py, Outcome::from_parts(count.solutions, Some(stop).filter(|_| !is_done)))
    }

    fn minimize(&self, py: Python, keywords: &Bound<PyDict>) -> PyResult<Self> {
        let (minimal, stop) = self.run(py, keywords, true, Sudoku::minimize)?;
        minimal.map(Self::from).map_err(|error| refusal(py, error, stop))
    }

    #[staticmethod]
    fn generate(count: usize, request: &str, keywords: &Bound<PyDict>) -> PyResult<Vec<Self>> {
        let recipe = from_json::<RecipeRequest>(request)?.recipe().map_err(value_error)?;
        let py = keywords.py();
        let made = Call::new(Some(keywords))?.aside(py, move |settings| recipe.generate(count, settings))?;
        let made = whole(py, made.map_err(value_error)?.complete())?;
        Ok(made.into_iter().map(Self::from).collect())
    }
}

fn settle(py: Python, answer: Answer, stop: Stop) -> PyResult<Option<(Grid, bool)>> {
    match answer {
        Answer::None => Ok(None),
        Answer::Unique(solution) => Ok(Some((solution.into(), true))),
        Answer::Multiple(solution) => Ok(Some((solution.into(), false))),
        Answer::Stopped(_) => Err(stopped(py, stop, py.None())),
    }
}
