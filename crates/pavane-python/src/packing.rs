//! Packing puzzles.

use std::sync::Arc;

use parking_lot::Mutex;
use pavane::Settings;
use pavane_puzzles::packing::{self, Cell, Grid, Need, Packer, Packing, Painter, Piece, Placed, Site};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::call::{Call, complete, value_error, whole};
use crate::feed::Feed;
use crate::problem::Core;

/// Each piece's number, with the numbers of the cells under it.
type Layout = Vec<(usize, Vec<usize>)>;

fn layout(packing: Packing) -> Layout {
    packing.pieces.into_iter().map(|placed| (placed.piece, placed.sites)).collect()
}

#[derive(FromPyObject)]
enum Pieces {
    Sets(String),
    Drawn(Vec<(String, Vec<Cell>)>),
}

#[derive(FromPyObject)]
enum Board {
    Size(String),
    Cells(Vec<Cell>),
}

/// What the keywords of `pavane.Puzzle` change.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Changes {
    pieces: Option<Pieces>,
    board: Option<Board>,
    copies: Option<String>,
    turn: bool,
    flip: Option<bool>,
    holes: Option<usize>,
    block: Option<String>,
}

impl Changes {
    fn apply(self, puzzle: &mut packing::Puzzle) -> pavane_puzzles::Result<()> {
        let sites = |cells: Vec<Cell>| cells.into_iter().map(|cell| Site::new(cell, Need::Required));
        match self.pieces {
            Some(Pieces::Sets(names)) => {
                puzzle.pieces.clear();
                puzzle.add_pieces(&names)?;
            }
            Some(Pieces::Drawn(pieces)) => {
                puzzle.pieces = pieces.into_iter().map(|(name, cells)| Piece::new(name, cells)).collect();
            }
            None => {}
        }
        match self.board {
            Some(Board::Size(size)) => puzzle.set_board(&size)?,
            Some(Board::Cells(cells)) => puzzle.board = sites(cells).collect(),
            None => {}
        }
        let pieces = puzzle.pieces.iter().flat_map(|piece| piece.cells.iter().map(|cell| cell.0));
        let is_solid = pieces.chain(puzzle.board.iter().map(|site| site.cell)).any(|cell| cell[0] != 0);
        if is_solid && puzzle.grid == Grid::Square {
            puzzle.grid = Grid::Cube;
        }
        self.block.map_or(Ok(()), |cells| puzzle.mark(&cells, Need::Blocked))?;
        self.holes.into_iter().for_each(|holes| puzzle.limit_holes(holes));
        let copies = self.copies.as_deref().map(packing::parse_copies).transpose()?;
        for piece in &mut puzzle.pieces {
            piece.copies = copies.as_ref().unwrap_or(&piece.copies).clone();
            (piece.turn, piece.flip) = (piece.turn && self.turn, self.flip.or(piece.flip));
        }
        Ok(())
    }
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
        let job = move |settings: &Settings| Packer::new(&puzzle).map(|packer| job(&packer, settings));
        Call::new(keywords)?.aside(py, job)?.map_err(value_error)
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
    fn new(text: Option<&str>, number: usize, changes: Changes) -> PyResult<Self> {
        let mut puzzle = packing::Puzzle::default();
        if let Some(text) = text {
            let puzzles = packing::parse(text).map_err(value_error)?;
            let missing = format!("there is no problem {number}: the file has {}, from 0", puzzles.len());
            puzzle =
                puzzles.into_iter().nth(number).ok_or_else(|| value_error(missing))?.map_err(value_error)?;
        }
        changes.apply(&mut puzzle).map_err(value_error)?;
        Ok(Self(Arc::new(puzzle)))
    }

    /// A file's text, unzipped and decoded.
    #[staticmethod]
    fn read_text(py: Python, path: std::path::PathBuf) -> PyResult<String> {
        py.detach(|| packing::read_text(&path)).map_err(value_error)
    }

    /// The name of each piece, and the coordinates of each cell of the board.
    fn legend(&self) -> (Vec<String>, Vec<Vec<i32>>) {
        let from = usize::from(self.0.grid != Grid::Cube);
        let names = (0..self.0.pieces.len()).map(|piece| self.0.piece_name(piece));
        (names.collect(), self.0.board.iter().map(|site| site.cell[from..].to_vec()).collect())
    }

    fn text(&self, layout: Layout) -> PyResult<String> {
        Ok(Painter::new(&self.0).text(&self.packing(layout)?))
    }

    fn svg(&self, layout: Layout) -> PyResult<String> {
        Ok(Painter::new(&self.0).svg(&[self.packing(layout)?]))
    }

    fn problem(&self, py: Python) -> PyResult<Core> {
        self.run(py, None, |packer, _| packer.problem().into())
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
            let packer = Packer::new(&puzzle).map_err(|error| give(Err(error))).ok()?;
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
