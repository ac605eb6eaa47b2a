//! Packing puzzles.

use std::sync::Arc;

use parking_lot::Mutex;
use pavane::{Limits, Settings};
use pavane_puzzles::Failure;
use pavane_puzzles::packing::{self, ChangeRequest, Packer, Packing, Painter, Placed};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::call::{Call, complete, from_json, value_error, whole};
use crate::feed::Feed;
use crate::problem::Core;
use crate::sheet::{Pages, pages};

/// Each piece's number, with the numbers of the cells under it.
type Layout = Vec<(usize, Vec<usize>)>;

fn layout(packing: Packing) -> Layout {
    packing.pieces.into_iter().map(|placed| (placed.piece, placed.sites)).collect()
}

/// The value of a job that has nothing to show if it is cut short.
fn settle<T>(py: Python, result: Result<T, Failure>) -> PyResult<T> {
    whole(py, Failure::split(result).map_err(value_error)?)
}

#[pyclass(frozen, module = "pavane._native")]
pub struct Puzzle(Arc<packing::Puzzle>);

impl Puzzle {
    fn run<T: Send + 'static>(
        &self,
        py: Python,
        keywords: Option<&Bound<PyDict>>,
        job: impl FnOnce(&Packer, &Settings) -> T + Send + 'static,
    ) -> PyResult<T> {
        let puzzle = Arc::clone(&self.0);
        let job = move |settings: &Settings| {
            let limits = Limits::start(settings);
            Packer::within(&puzzle, &limits).map(|packer| job(&packer, &limits.rest()))
        };
        settle(py, Call::new(keywords)?.aside(py, job)?)
    }

    fn packing(&self, layout: Layout) -> PyResult<Packing> {
        let fits = |(piece, sites): &(usize, Vec<usize>)| {
            *piece < self.0.pieces.len() && sites.iter().all(|&site| site < self.0.board.len())
        };
        if !layout.iter().all(fits) {
            return Err(value_error("this packing is of another puzzle"));
        }
        Ok(Packing { pieces: layout.into_iter().map(|(piece, sites)| Placed { piece, sites }).collect() })
    }
}

#[pymethods]
impl Puzzle {
    /// Puzzle `number`, from 0, of a file's text, or else an empty one, with some changes.
    #[new]
    fn new(py: Python, text: Option<&str>, number: usize, changes: &str) -> PyResult<Self> {
        let changes: ChangeRequest = from_json(changes)?;
        let puzzle = changes.puzzle(text, number, &Limits::start(&Settings::default()));
        Ok(Self(Arc::new(settle(py, puzzle)?)))
    }

    /// A file's text, unzipped and decoded.
    #[staticmethod]
    fn read_text(py: Python, path: std::path::PathBuf) -> PyResult<String> {
        py.detach(|| packing::read_text(&path)).map_err(value_error)
    }

    /// The name of each piece, and the coordinates of each cell of the board.
    fn legend(&self) -> (Vec<String>, Vec<Vec<i32>>) {
        let from = usize::from(!self.0.grid.is_solid());
        let names = (0..self.0.pieces.len()).map(|piece| self.0.piece_name(piece));
        (names.collect(), self.0.board.iter().map(|site| site.cell[from..].to_vec()).collect())
    }

    fn text(&self, layout: Layout) -> PyResult<String> {
        Ok(Painter::new(&self.0).text(&self.packing(layout)?))
    }

    fn sheet(&self, layouts: Vec<Layout>, solutions: &str) -> PyResult<Pages> {
        let packings: Vec<Packing> =
            layouts.into_iter().map(|layout| self.packing(layout)).collect::<PyResult<_>>()?;
        let sheet = Painter::new(&self.0).sheet(&packings, solutions.parse().map_err(value_error)?);
        Ok(pages(&sheet))
    }

    fn problem(&self, py: Python) -> PyResult<Core> {
        let puzzle = Arc::clone(&self.0);
        let job = move |settings: &Settings| puzzle.problem_within(&Limits::start(settings));
        Ok(settle(py, Call::new(None)?.aside(py, job)?)?.into())
    }

    fn moves(&self, py: Python) -> PyResult<String> {
        self.run(py, None, |packer, _| packer.moves_assumed())
    }

    fn solve(&self, py: Python, keywords: &Bound<PyDict>) -> PyResult<Option<Layout>> {
        let found = self.run(py, Some(keywords), |packer, settings| packer.solve(settings))?;
        Ok(whole(py, found.complete())?.map(layout))
    }

    fn count<'py>(&self, distinct: bool, keywords: &Bound<'py, PyDict>) -> PyResult<Bound<'py, PyAny>> {
        let count = self.run(keywords.py(), Some(keywords), move |packer, settings| {
            if distinct { packer.count_distinct(settings) } else { packer.count(settings) }
        })?;
        complete(keywords.py(), count)
    }

    fn packings(&self, distinct: bool, keywords: &Bound<PyDict>) -> PyResult<Packings> {
        let puzzle = Arc::clone(&self.0);
        let feed = Feed::start(Call::new(Some(keywords))?, move |settings, give| {
            let limits = Limits::start(settings);
            let packer = match Failure::split(Packer::within(&puzzle, &limits))
                .map_err(|error| give(Err(error)))
                .ok()?
            {
                Ok(packer) => packer,
                Err(stop) => return Some(stop),
            };
            let settings = &limits.rest();
            let give = |packing| give(Ok(layout(packing)));
            let outcome = if distinct {
                packer.for_each_distinct(settings, give)
            } else {
                packer.for_each(settings, give)
            };
            outcome.into_parts().1
        })?;
        Ok(Packings(Mutex::new(feed)))
    }
}

/// An iterator over packings.
#[pyclass(frozen, module = "pavane._native")]
pub struct Packings(Mutex<Feed<pavane_puzzles::Result<Layout>>>);

#[pymethods]
impl Packings {
    fn __iter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Layout>> {
        let mut feed = self.0.try_lock().ok_or_else(|| value_error("this iterator is already running"))?;
        feed.next(py)?.transpose().map_err(value_error)
    }
}
