//! Letters and colours for the pieces of a packing, and packings as text.

use foldhash::HashMap;

use super::grid::{Cell, Grid, bounds, is_even};
use super::{Need, Packing, Puzzle, letter};

/// Colours that stay apart side by side: as red, green and blue, and as the nearest of a terminal's 256.
pub(super) const PALETTE: [([u8; 3], u8); 14] = [
    ([0xf0, 0x6a, 0x6a], 203),
    ([0x5b, 0xa8, 0xf0], 75),
    ([0xf7, 0xd0, 0x54], 221),
    ([0x62, 0xc4, 0x70], 77),
    ([0xb4, 0x8a, 0xe8], 141),
    ([0xf7, 0x9a, 0x45], 208),
    ([0x4f, 0xd1, 0xc8], 80),
    ([0xf5, 0x9c, 0xcb], 218),
    ([0xb8, 0xd9, 0x5a], 149),
    ([0xc4, 0x96, 0x6c], 137),
    ([0xa9, 0xd6, 0xf5], 153),
    ([0xd9, 0x6c, 0xc0], 170),
    ([0x8f, 0xa0, 0xb8], 103),
    ([0xf5, 0xdf, 0xb8], 223),
];

/// Draws the packings of one puzzle.
///
/// # Panics
/// Its methods do, if given a site or a packing of another puzzle.
pub struct Painter<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) site_at: HashMap<Cell, usize>,
    pub(super) least: Cell,
    pub(super) most: Cell,
    addresses: Vec<Cell>,
    /// The sites in the order in which text shows them, each with its row and column there.
    places: Vec<(i32, i32, usize)>,
}

impl<'a> Painter<'a> {
    /// A painter for the packings of `puzzle`.
    pub fn new(puzzle: &'a Puzzle) -> Self {
        let cells = puzzle.board.iter().map(|site| site.cell);
        let site_at: HashMap<Cell, usize> = cells.clone().zip(0..).collect();
        let (least, most) = bounds(cells.clone());
        // Layers stand side by side.
        let stride = most[2] - least[2] + 3;
        let place = |([layer, row, column], site): (Cell, usize)| {
            (
                row - least[1],
                (layer - least[0]).saturating_mul(stride).saturating_add(column - least[2]),
                site,
            )
        };
        let mut places: Vec<_> = cells.zip(0..).map(place).collect();
        places.sort_unstable();
        Self { puzzle, site_at, least, most, addresses: puzzle.addresses(), places }
    }

    /// The layer, row and column of a site, from 1. Hexagons and triangles are counted along their row.
    pub fn address(&self, site: usize) -> Cell {
        self.addresses[site]
    }

    fn neighbours(&self, site: usize) -> impl Iterator<Item = usize> {
        let cells = self.puzzle.grid.neighbours(self.puzzle.board[site].cell);
        cells.filter_map(|cell| self.site_at.get(&cell).copied())
    }

    /// For each site, the piece of the packing that lies on it.
    pub(super) fn owners(&self, packing: &Packing) -> Vec<Option<usize>> {
        let mut owners = vec![None; self.puzzle.board.len()];
        for (index, placed) in packing.pieces.iter().enumerate() {
            for &site in &placed.sites {
                owners[site] = Some(index);
            }
        }
        owners
    }

    /// Fills the gaps in `marks`, each with the first of its `choices` that no touching piece has.
    fn set_apart<T: Copy + PartialEq, C: Iterator<Item = T>>(
        &self,
        packing: &Packing,
        mut marks: Vec<Option<T>>,
        choices: impl Fn(usize) -> C,
    ) -> Vec<T> {
        let owners = self.owners(packing);
        for (index, placed) in packing.pieces.iter().enumerate() {
            if marks[index].is_none() {
                let around = placed.sites.iter().flat_map(|&site| self.neighbours(site));
                let taken: Vec<T> = around.filter_map(|site| marks[owners[site]?]).collect();
                marks[index] =
                    choices(index).find(|choice| !taken.contains(choice)).or(choices(index).next());
            }
        }
        marks.into_iter().flatten().collect()
    }

    /// The letter of each piece of a packing: its name where that is one letter or digit and not yet in use.
    /// Letters repeat only once they run out, and then not on pieces that touch.
    pub fn letters(&self, packing: &Packing) -> Vec<char> {
        let mut used = Vec::new();
        let mut claim = |mark: char| (!used.contains(&mark)).then(|| used.push(mark)).map(|()| mark);
        let name =
            |piece: usize| self.puzzle.pieces[piece].name.parse().ok().filter(|c: &char| c.is_alphanumeric());
        let mut marks: Vec<Option<char>> =
            packing.pieces.iter().map(|placed| name(placed.piece).and_then(&mut claim)).collect();
        let alphabet = (0..).map_while(letter);
        let is_name = |mark: char| (0..self.puzzle.pieces.len()).any(|piece| name(piece) == Some(mark));
        let mut spare = alphabet.clone().filter(|&mark| !is_name(mark));
        for mark in marks.iter_mut().filter(|mark| mark.is_none()) {
            *mark = spare.next();
        }
        let count = alphabet.clone().count();
        self.set_apart(packing, marks, |index| alphabet.clone().cycle().skip(index % count).take(count))
    }

    /// The place in the palette of each piece of a packing.
    pub(super) fn colours(&self, packing: &Packing) -> Vec<usize> {
        let choices = |index: usize| {
            let start = if self.puzzle.pieces.len() > 2 { packing.pieces[index].piece } else { index };
            (0..PALETTE.len()).map(move |step| (start + step) % PALETTE.len())
        };
        self.set_apart(packing, vec![None; packing.pieces.len()], choices)
    }

    /// A letter for each cell, `.` for a hole and `!` for a blocked cell. Layers stand side by side.
    pub fn text(&self, packing: &Packing) -> String {
        let letters = self.letters(packing);
        self.lay_out(packing, 1, |text, site, owner| {
            text.push(owner.map_or(self.bare(site), |owner| letters[owner]));
            1
        })
    }

    /// Blocks in a terminal's colours.
    pub fn blocks(&self, packing: &Packing) -> String {
        let letters = self.letters(packing);
        let colours = self.colours(packing);
        let grid = self.puzzle.grid.layer();
        let scale = if grid == Grid::Square { 2 } else { 1 };
        self.lay_out(packing, scale, |text, site, owner| {
            let up = is_even(self.puzzle.board[site].cell);
            *text += &match owner.map(|owner| (letters[owner], PALETTE[colours[owner]].1)) {
                Some((_, colour)) if grid == Grid::Triangle => {
                    format!("\x1b[38;5;{colour}m{}\x1b[0m", if up { '▲' } else { '▼' })
                }
                Some((letter, colour)) => format!("\x1b[38;5;235;48;5;{colour}m{letter} \x1b[0m"),
                None if grid == Grid::Triangle => self.bare(site).to_string(),
                None => format!("{} ", self.bare(site)),
            };
            if grid == Grid::Triangle { 1 } else { 2 }
        })
    }

    fn bare(&self, site: usize) -> char {
        if self.puzzle.board[site].need == Need::Blocked { '!' } else { '.' }
    }

    /// `write` appends a cell and says how many columns it took.
    fn lay_out(
        &self,
        packing: &Packing,
        scale: i32,
        write: impl Fn(&mut String, usize, Option<usize>) -> i32,
    ) -> String {
        let owners = self.owners(packing);
        let mut text = String::with_capacity(2 * owners.len());
        let mut at_row = 0;
        let mut at_column = 0;
        for &(row, column, site) in &self.places {
            if row > at_row {
                text.extend((at_row..row).map(|_| '\n'));
                at_row = row;
                at_column = 0;
            }
            text.extend((at_column..column * scale).map(|_| ' '));
            at_column = column * scale + write(&mut text, site, owners[site]);
        }
        text + "\n"
    }
}
