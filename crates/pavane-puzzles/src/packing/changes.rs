//! What a command line or a call changes in a puzzle's file, or gives in place of one.

use std::ops::RangeInclusive;

use super::{Cell, Grid, Need, Piece, Puzzle, Site};
use crate::Result;
use crate::error::bail;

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
                    make_room(puzzle, cells);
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
                make_room(puzzle, cells);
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

/// Moves from squares to cubes if some of the cells leave the plane.
fn make_room(puzzle: &mut Puzzle, cells: &[Cell]) {
    if puzzle.grid == Grid::Square && cells.iter().any(|cell| cell[0] != 0) {
        puzzle.grid = Grid::Cube;
    }
}
