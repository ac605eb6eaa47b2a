//! What a command line or a call changes in a puzzle's file, or gives in place of one.

use std::ops::RangeInclusive;

use pavane::Limits;
use serde::Deserialize;

use super::{Cell, Grid, MOST_CELLS, Need, Piece, Puzzle, Site, Source, parse_copies};
use crate::error::bail;
use crate::{Failure, Result};

/// Pieces in place of a file's.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Pieces {
    /// Built-in sets, as [`Puzzle::add_pieces`] takes them.
    Sets(String),
    /// Each piece's name and cells.
    Drawn(Vec<(String, Vec<Cell>)>),
}

/// A board in place of a file's.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Board {
    /// A size, as [`Puzzle::set_board`] takes it.
    Size(String),
    /// Its cells.
    Cells(Vec<Cell>),
}

/// Changes to a puzzle. The default is none. A file's other lines, such as `block:` and `flip:`, hold for the
/// new board and pieces too.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    /// The grid, as a `grid:` line gives it.
    pub grid: Option<Grid>,
    /// Other pieces.
    pub pieces: Option<Pieces>,
    /// Another board.
    pub board: Option<Board>,
    /// Lists of cells that may stay empty, as [`Puzzle::mark`] takes them.
    pub optional: Vec<String>,
    /// Lists of cells that must.
    pub block: Vec<String>,
    /// The most cells that may stay empty.
    pub holes: Option<usize>,
    /// The number of each piece.
    pub copies: Option<RangeInclusive<usize>>,
    /// Whether to forbid rotating any piece.
    pub no_turn: bool,
    /// Whether every piece may be mirrored, or none.
    pub flip: Option<bool>,
}

/// [`Changes`] in words and numbers, the form in which bindings pass them. `sets` stands for `pieces`, and `size`
/// for `board`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ChangeRequest {
    grid: Option<String>,
    sets: Option<String>,
    pieces: Option<Vec<(String, Vec<Cell>)>>,
    size: Option<String>,
    board: Option<Vec<Cell>>,
    copies: Option<String>,
    turn: Option<bool>,
    flip: Option<bool>,
    holes: Option<usize>,
    block: Option<String>,
}

impl ChangeRequest {
    /// The puzzle with this index in a file's text, or else an empty one, changed.
    pub fn puzzle(self, text: Option<&str>, index: usize, limits: &Limits) -> Result<Puzzle, Failure> {
        let changes = Changes {
            grid: self.grid.as_deref().map(str::parse).transpose()?,
            pieces: self.sets.map(Pieces::Sets).or(self.pieces.map(Pieces::Drawn)),
            board: self.size.map(Board::Size).or(self.board.map(Board::Cells)),
            optional: Vec::new(),
            block: self.block.into_iter().collect(),
            holes: self.holes,
            copies: self.copies.as_deref().map(parse_copies).transpose()?,
            no_turn: self.turn == Some(false),
            flip: self.flip,
        };
        if let Some(text) = text {
            return Source::new(text)?.puzzle(index, &changes, limits);
        }
        let mut puzzle = Puzzle::default();
        changes.apply(&mut puzzle)?;
        Ok(puzzle)
    }
}

impl Changes {
    /// Makes the changes to a puzzle that is already built, or to the default one.
    pub fn apply(&self, puzzle: &mut Puzzle) -> Result<()> {
        match self.grid {
            Some(grid) if puzzle.is_blank() => puzzle.grid = grid,
            Some(grid) if grid.holds(puzzle.grid) => puzzle.move_to(grid),
            Some(grid) => {
                bail!("a puzzle on the {} grid cannot move to the {} grid", puzzle.grid.name(), grid.name())
            }
            None => {}
        }
        self.replace_pieces(puzzle)?;
        self.replace_board(puzzle)?;
        self.adjust(puzzle)
    }

    pub(super) fn replace_pieces(&self, puzzle: &mut Puzzle) -> Result<()> {
        let Some(pieces) = &self.pieces else { return Ok(()) };
        puzzle.pieces.clear();
        match pieces {
            Pieces::Sets(names) => puzzle.add_pieces(names)?,
            Pieces::Drawn(pieces) => {
                for (name, cells) in pieces {
                    make_room(puzzle, cells)?;
                    if let Some(cell) = cells.iter().find(|&&cell| !puzzle.grid.has(cell)) {
                        bail!(
                            "piece {name} has {cell:?}, which is no cell of the {} grid",
                            puzzle.grid.name()
                        );
                    }
                    puzzle.pieces.push(Piece::new(name, cells.iter().copied()));
                }
            }
        }
        Ok(())
    }

    pub(super) fn replace_board(&self, puzzle: &mut Puzzle) -> Result<()> {
        match &self.board {
            Some(Board::Size(size)) => puzzle.set_board(size)?,
            Some(Board::Cells(cells)) => {
                make_room(puzzle, cells)?;
                if let Some(cell) = cells.iter().find(|&&cell| !puzzle.grid.has(cell)) {
                    bail!("the board has {cell:?}, which is no cell of the {} grid", puzzle.grid.name());
                }
                puzzle.board = cells.iter().map(|&cell| Site::new(cell, Need::Required)).collect();
            }
            None => {}
        }
        Ok(())
    }

    /// Everything but the pieces and the board.
    pub(super) fn adjust(&self, puzzle: &mut Puzzle) -> Result<()> {
        for (lists, need) in [(&self.optional, Need::Optional), (&self.block, Need::Blocked)] {
            for cells in lists {
                puzzle.mark(cells, need)?;
            }
        }
        if let Some(holes) = self.holes {
            puzzle.limit_holes(holes);
        }
        for piece in &mut puzzle.pieces {
            piece.copies = self.copies.as_ref().unwrap_or(&piece.copies).clone();
            piece.turn &= !self.no_turn;
            piece.flip = self.flip.or(piece.flip);
        }
        Ok(())
    }
}

/// Checks that cells are within reach, and moves from squares to cubes if some of them leave the plane.
fn make_room(puzzle: &mut Puzzle, cells: &[Cell]) -> Result<()> {
    if let Some(cell) = cells.iter().find(|cell| cell.iter().any(|n| n.unsigned_abs() as usize > MOST_CELLS))
    {
        bail!("a cell is two or three whole numbers within a million of 0, not {cell:?}");
    }
    if puzzle.grid == Grid::Square && cells.iter().any(|cell| cell[0] != 0) {
        puzzle.grid = Grid::Cube;
    }
    Ok(())
}
