//! Packing puzzles: pieces of squares, cubes, hexagons, triangles, spheres and more on a board.
//!
//! ```
//! use pavane::Settings;
//! use pavane_puzzles::packing::{Packer, Puzzle};
//!
//! let puzzle = Puzzle::named("pentominoes", "3x20")?;
//! let packer = Packer::new(&puzzle)?;
//! assert_eq!(packer.count(&Settings::default()).complete()?, 8u8.into());
//! assert_eq!(packer.count_distinct(&Settings::default()).complete()?, 2u8.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod area;
mod boards;
mod burrtools;
mod changes;
mod directory;
mod drawing;
mod format;
mod fullest;
mod grid;
mod loose;
mod model;
mod packer;
mod paint;
mod picture;
mod placements;
mod prune;
mod puzzle;
mod sets;
mod shape;
mod symmetry;
#[cfg(test)]
mod tests;

use pavane::{Limits, input};

pub use changes::{Board, ChangeRequest, Changes, Pieces};
pub use grid::{Cell, Grid};
pub use packer::Packer;
pub use paint::Painter;
pub use puzzle::{MOST_CELLS, Need, Piece, Puzzle, Site, parse_copies};

use crate::LEAN;
use crate::limits::unlimited;
use crate::{Error, Failure, Result};

/// One copy of a piece on the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placed {
    /// The piece, as an index into [`Puzzle::pieces`].
    pub piece: usize,
    /// The cells under it, as indices into [`Puzzle::board`].
    pub sites: Vec<usize>,
}

/// A way to lay pieces on the board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Packing {
    /// The pieces that are used, the fixed ones first.
    pub pieces: Vec<Placed>,
}

impl Packing {
    /// The number of cells covered.
    pub fn area(&self) -> usize {
        self.pieces.iter().map(|placed| placed.sites.len()).sum()
    }
}

/// Reads the puzzles of a file's text: one in Pavane's format, or any number in BurrTools' XML.
///
/// A BurrTools problem that is not fully set up is an error of its own, and leaves the others usable.
pub fn parse(text: &str) -> Result<Vec<Result<Puzzle>>> {
    let source = Source::new(text)?;
    let read = |number| unlimited(|limits| source.puzzle(number, &Changes::default(), limits));
    if source.is_burrtools() { Ok((0..source.count()).map(read).collect()) } else { Ok(vec![Ok(read(0)?)]) }
}

/// The text of a file, from which one puzzle can be read alone.
pub struct Source<'a> {
    text: &'a str,
    xml: Option<burrtools::File<'a>>,
}

impl<'a> Source<'a> {
    /// Tells the format, and checks a BurrTools file as a whole.
    pub fn new(text: &'a str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let is_xml = text.trim_start().starts_with('<');
        if LEAN && is_xml {
            return Err(Error::new("the npm package does not read BurrTools files"));
        }
        let xml = is_xml.then(|| burrtools::File::new(text)).transpose()?;
        Ok(Self { text, xml })
    }

    /// Whether it is a BurrTools file. A packing is then an assembly, which may not come apart.
    pub fn is_burrtools(&self) -> bool {
        self.xml.is_some()
    }

    /// The number of its puzzles.
    pub fn count(&self) -> usize {
        self.xml.as_ref().map_or(1, burrtools::File::count)
    }

    /// The puzzle with this index, changed.
    pub fn puzzle(&self, index: usize, changes: &Changes, limits: &Limits) -> Result<Puzzle, Failure> {
        if index >= self.count() {
            return Err(Error::new(format!("there is no such problem: the file has {}", self.count())).into());
        }
        let Some(xml) = self.xml.as_ref().filter(|_| !LEAN) else {
            return format::read(self.text, changes, limits);
        };
        let mut puzzle = xml.puzzle(index, limits)?;
        changes.apply(&mut puzzle)?;
        Ok(puzzle)
    }
}

/// The text of a file for [`parse`]. It may be gzipped, and `-` is standard input.
#[cfg(feature = "files")]
pub fn read_text(path: &std::path::Path) -> Result<String> {
    into_text(input::read_bytes(path)?).map_err(|error| error.in_file(path))
}

/// The text of a file's unzipped bytes.
pub fn into_text(bytes: Vec<u8>) -> Result<String> {
    // BurrTools keeps names and comments in whatever encoding they were typed in.
    if bytes.trim_ascii_start().starts_with(b"<") {
        return Ok(String::from_utf8_lossy(&bytes).into());
    }
    input::into_text(bytes)
}

/// The marks for pieces that have no one-letter name.
fn letter(index: usize) -> Option<char> {
    ('A'..='Z').chain('a'..='z').chain('0'..='9').nth(index)
}
