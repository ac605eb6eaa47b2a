//! Puzzles modelled as covering problems, on the public interface of [`pavane`].
//!
//! Each module turns its puzzle into a [`pavane::Problem`], and the answer back into text or a picture.

pub mod bombs;
mod error;
mod fewest;
pub mod judge;
mod limits;
pub mod matches;
mod names;
pub mod packing;
pub mod plot;
pub mod queens;
pub mod radar;
mod sheet;
pub mod sudoku;
mod svg;

pub use error::{Error, Failure, Result};
pub use fewest::Fewest;
pub use sheet::{Sheet, Solutions};

/// Whether this is the npm package's build, which leaves out what would pass its size.
const LEAN: bool = cfg!(pavane_lean);

/// Runs the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/classics.md")]
#[doc = include_str!("../../../docs/modelling.md")]
#[doc = include_str!("../../../docs/packing.md")]
#[doc = include_str!("../../../docs/sudoku-grades.md")]
#[doc = include_str!("../../../docs/sudoku.md")]
#[doc = include_str!("../../../docs/sudoku-variants.md")]
struct Manual;
