//! Puzzles modelled as covering problems, on the public interface of [`pavane`].
//!
//! Each module turns its puzzle into a [`pavane::Problem`], and the answer back into text or a picture.

mod budget;
mod error;
pub mod packing;
pub mod sudoku;
mod svg;

pub use error::{Error, Result};
