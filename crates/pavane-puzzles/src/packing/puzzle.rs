//! A board and the pieces to pack into it.

use std::ops::RangeInclusive;

use super::directory::Directory;
use super::grid::{Cell, Grid, bounds};
use crate::Result;
use crate::error::bail;

/// The most cells that a board or a piece may have.
pub const MOST_CELLS: usize = 1_000_000;

/// What a packing must do with a cell of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Need {
    /// Cover it.
    Required,
    /// Cover it or leave it as a hole.
    Optional,
    /// Leave it.
    Blocked,
}

/// A cell of the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// Where it is.
    pub cell: Cell,
    /// Whether it must be covered.
    pub need: Need,
    /// Its colour, 0 for none.
    pub colour: u8,
    /// Its name, such as a month on a calendar. May be empty.
    pub name: String,
}

impl Site {
    /// A cell with no colour and no name.
    pub fn new(cell: Cell, need: Need) -> Self {
        Self { cell, need, colour: 0, name: String::new() }
    }
}

/// A piece, of which there may be several copies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    /// Its name. A single letter or digit marks the piece in pictures.
    pub name: String,
    /// Its cells, each with a colour or 0.
    pub cells: Vec<(Cell, u8)>,
    /// How many copies a packing uses. `usize::MAX` sets no upper bound.
    pub copies: RangeInclusive<usize>,
    /// Whether it may be rotated.
    pub turn: bool,
    /// Whether it may be mirrored. Unless this says otherwise, flat pieces may and solid ones may not.
    pub flip: Option<bool>,
    /// The cells of the board that one copy must lie on.
    pub fixed: Option<Vec<Cell>>,
}

impl Piece {
    /// One copy of a piece that is free to move.
    pub fn new(name: impl Into<String>, cells: impl IntoIterator<Item = Cell>) -> Self {
        let cells = cells.into_iter().map(|cell| (cell, 0)).collect();
        Self { name: name.into(), cells, copies: 1..=1, turn: true, flip: None, fixed: None }
    }

    pub(super) fn flips(&self, grid: Grid) -> bool {
        self.flip.unwrap_or(!grid.is_solid())
    }
}

/// Parses a number of copies: `3`, a range `0-2`, `1+` for at least one, or `any`.
pub fn parse_copies(text: &str) -> Result<RangeInclusive<usize>> {
    let text = text.trim();
    let (least, most) = match text.strip_suffix('+') {
        _ if text.eq_ignore_ascii_case("any") || text == "*" => ("0", ""),
        Some(least) => (least, ""),
        None => text.split_once("..").or(text.split_once(['-', ':'])).unwrap_or((text, text)),
    };
    let most = if matches!(most, "" | "*") { Ok(usize::MAX) } else { most.parse() };
    match (least.parse(), most) {
        (Ok(least), Ok(most)) if least <= most => Ok(least..=most),
        _ => bail!("`{text}` is no number of copies: write 3, 0-2, 1+ or any"),
    }
}

/// A packing puzzle. Parse one from its text, or build it up from the default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Puzzle {
    /// What it is called. May be empty.
    pub title: String,
    /// The grid of the board and the pieces.
    pub grid: Grid,
    /// The cells of the board.
    pub board: Vec<Site>,
    /// The pieces.
    pub pieces: Vec<Piece>,
    /// The most optional cells that may stay empty.
    pub most_holes: Option<usize>,
    /// The pairs of a piece's colour and a board's colour that may meet. Colour 0 meets any.
    pub colours: Vec<(u8, u8)>,
    /// Whether separately listed pieces of one shape count as different, as they do in BurrTools.
    pub tell_apart: bool,
}

impl Puzzle {
    /// A puzzle of built-in pieces on a board given by its size, as in `("pentominoes", "6x10")`.
    pub fn named(pieces: &str, board: &str) -> Result<Self> {
        let mut puzzle = Self::default();
        puzzle.add_pieces(pieces)?;
        puzzle.set_board(board)?;
        Ok(puzzle)
    }

    /// Whether nothing has settled its grid yet.
    pub(super) fn is_blank(&self) -> bool {
        self.grid == Grid::Square && self.board.is_empty() && self.pieces.is_empty()
    }

    /// Moves to a grid that holds the present one.
    pub(super) fn move_to(&mut self, grid: Grid) {
        let from = std::mem::replace(&mut self.grid, grid);
        let pieces = self.pieces.iter_mut().flat_map(|piece| {
            piece.cells.iter_mut().map(|(cell, _)| cell).chain(piece.fixed.iter_mut().flatten())
        });
        for cell in pieces.chain(self.board.iter_mut().map(|site| &mut site.cell)) {
            *cell = grid.take(from, *cell);
        }
    }

    /// Adds pieces of a grid that the puzzle's holds.
    pub(super) fn take_pieces(&mut self, from: Grid, pieces: impl IntoIterator<Item = Piece>) {
        for mut piece in pieces {
            for (cell, _) in &mut piece.cells {
                *cell = self.grid.take(from, *cell);
            }
            self.pieces.push(piece);
        }
    }

    /// Gives cells a need. They are listed by name or as `r2c3`, `l1r2c3` or `r7-9c6-10`, apart by commas or
    /// spaces. `all` stands for every required cell.
    pub fn mark(&mut self, cells: &str, need: Need) -> Result<()> {
        if need == Need::Optional && cells.trim().eq_ignore_ascii_case("all") {
            self.allow_holes();
            return Ok(());
        }
        let directory = Directory::new(self);
        let mut words = cells.split([',', ' ', '\t']).filter(|word| !word.is_empty()).peekable();
        if words.peek().is_none() {
            bail!("no cell is listed: give names from the board, or places such as r2c3");
        }
        for word in words {
            for index in directory.find(word)? {
                self.board[index].need = need;
            }
        }
        Ok(())
    }

    /// Makes every required cell optional, so that the pieces need not fill the board.
    pub fn allow_holes(&mut self) {
        for site in self.board.iter_mut().filter(|site| site.need == Need::Required) {
            site.need = Need::Optional;
        }
    }

    /// Lets at most so many optional cells stay empty. If no cell is optional yet, all become so.
    pub fn limit_holes(&mut self, most: usize) {
        if self.board.iter().all(|site| site.need != Need::Optional) {
            self.allow_holes();
        }
        self.most_holes = Some(most);
    }

    /// The layer, row and column of each site, from 1. Hexagons and triangles are counted along their row.
    pub(super) fn addresses(&self) -> Vec<Cell> {
        let (least, _) = bounds(self.board.iter().map(|site| site.cell));
        let mut addresses: Vec<Cell> =
            self.board.iter().map(|site| [0, 1, 2].map(|axis| site.cell[axis] - least[axis] + 1)).collect();
        if self.grid.layer() != Grid::Square {
            let mut order: Vec<&mut Cell> = addresses.iter_mut().collect();
            order.sort();
            for row in order.chunk_by_mut(|a, b| a[..2] == b[..2]) {
                for (address, place) in row.iter_mut().zip(1..) {
                    address[2] = place;
                }
            }
        }
        addresses
    }

    /// A piece's name, or else its number from 1.
    ///
    /// # Panics
    /// If there is no such piece.
    pub fn piece_name(&self, piece: usize) -> String {
        let name = &self.pieces[piece].name;
        if name.is_empty() { (piece + 1).to_string() } else { name.clone() }
    }

    /// An address as it is written.
    pub(super) fn address_name(&self, [layer, row, column]: Cell) -> String {
        if self.grid.is_solid() { format!("l{layer}r{row}c{column}") } else { format!("r{row}c{column}") }
    }
}
