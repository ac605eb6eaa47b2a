//! Problems as text. `docs/formats.md` describes each format.
//!
//! ```
//! use pavane::format::{self, Format, Target};
//!
//! let problem = format::parse("A: 1 2\nB: 2\n", Some(Format::Sets))?.problem;
//! let mut text = Vec::new();
//! format::write(&problem, Target::Dlx, &mut text)?;
//! assert_eq!(text, b"1 2\n1 2\n2\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cardinality;
mod cnf;
mod cost_lines;
#[cfg(feature = "csv")]
mod costs;
mod detect;
mod dlx;
#[cfg(feature = "csv")]
mod figures;
mod graph;
mod json;
#[cfg(feature = "junit")]
mod junit;
mod labels;
mod lp;
mod matrix;
mod name_table;
pub(crate) mod opb;
mod orlib;
mod pace;
#[cfg(feature = "csv")]
mod pairs;
#[cfg(all(feature = "csv", feature = "files"))]
mod pieces;
mod reader;
mod refutation;
mod sets;
#[cfg(feature = "files")]
mod showmap;
mod solution;
mod suite;
pub mod table;
mod transpose;
#[cfg(feature = "csv")]
mod weights;
mod words;

use std::io::{self, Write};
use std::path::Path;

pub use graph::GraphQuestion;
pub use labels::{Labels, write_option};
pub use reader::Reader;
pub use refutation::{parse_refutation, write_refutation};
pub use solution::{Notation, SolutionReader, parse_solution};
#[cfg(feature = "csv")]
pub use weights::{WeightTable, parse_weights};

use crate::Problem;
use crate::input::ReadError;
use crate::optimize::Goal;

named_enum! {
    /// A format that problems are read from.
    pub enum Format {
        /// Knuth's text format.
        Dlx = "dlx",
        /// Rows of 0 and 1.
        Matrix = "matrix",
        /// Pavane's own, versioned, or an object from names to lists.
        Json = "json",
        /// A line an option: `name: item item ...`.
        Sets = "sets",
        /// CSV with a line for each `option,item`.
        Pairs = "pairs",
        /// OR-Library, listed item by item.
        OrlibRows = "orlib-rows",
        /// OR-Library, listed option by option.
        OrlibColumns = "orlib-columns",
        /// PACE hitting set.
        Hgr = "hgr",
        /// PACE dominating set.
        Gr = "gr",
        /// A line an option, with no name.
        Lines = "lines",
        /// `items options`, then a line an option: `cost item item ...`, with items from 0.
        CostLines = "cost-lines",
        /// An edge list, or a DIMACS graph. [`Reader::graph`] says what is asked of it.
        Edges = "edges",
        /// coverage.py's data file or JSON report, with contexts.
        Coverage = "coverage",
        /// An lcov tracefile with test names.
        Lcov = "lcov",
        /// A folder of afl-showmap's traces.
        Showmap = "showmap",
    }
}

named_enum! {
    /// A format that problems are written in.
    pub enum Target {
        /// Knuth's text format.
        Dlx = "dlx",
        /// Rows of 0 and 1, for problems with only plain primary items and no costs.
        Matrix = "matrix",
        /// Pavane's own, which keeps everything.
        Json = "json",
        /// DIMACS clauses, with one model for each solution.
        Cnf = "cnf",
        /// An integer program in CPLEX LP format.
        Lp = "lp",
        /// A pseudo-Boolean program: the model that [proofs](crate::proof) speak of.
        Opb = "opb",
    }
}

/// How the warning about options with no primary item ends. It does not hold where the most value is sought.
pub const NEVER_CHOSEN: &str = "never chosen";

/// A problem that was read, and what the reader has to say about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parsed {
    /// The problem.
    pub problem: Problem,
    /// The format that it was read as.
    pub format: Format,
    /// Whether the content decided that, since neither the caller nor the extension did.
    pub is_guessed: bool,
    /// Things that are legal but may be mistakes, each a sentence for the user.
    pub warnings: Vec<String>,
}

/// Reads a file, or standard input for `-`. Without a `format`, the extension decides, then the content.
/// [`Reader`] has more choices.
#[cfg(feature = "files")]
pub fn read(path: &Path, format: Option<Format>) -> Result<Parsed, ReadError> {
    Reader { format, ..Reader::default() }.read(path)
}

/// Reads the text of the file at `path`. Without a `format`, the extension decides, then the content.
pub fn parse_file(text: &str, path: &Path, format: Option<Format>) -> Result<Parsed, ReadError> {
    Reader { format, ..Reader::default() }.parse_file(text, path)
}

/// Reads a text. Without a `format`, the content decides.
pub fn parse(text: &str, format: Option<Format>) -> Result<Parsed, ReadError> {
    Reader { format, ..Reader::default() }.parse(text)
}

/// Writes a problem. Options keep their numbers.
///
/// A problem that `target` cannot hold is refused with [`io::ErrorKind::InvalidInput`], before
/// anything is written.
pub fn write(problem: &Problem, target: Target, out: &mut dyn Write) -> io::Result<()> {
    match target {
        Target::Dlx => dlx::write(problem, false, out),
        Target::Matrix => matrix::write(problem, out),
        Target::Json => json::write(problem, out),
        Target::Cnf => cnf::write(problem, out),
        Target::Lp => lp::write(problem, out),
        Target::Opb => problem.search().write_model(&Goal::default().into(), out),
    }
}

/// Writes a problem as dlx, with each option's name in a comment that Pavane reads and Knuth's programs skip.
pub fn write_named_dlx(problem: &Problem, out: &mut dyn Write) -> io::Result<()> {
    dlx::write(problem, problem.has_option_names(), out)
}

/// Whether the problem, written as dlx, has a name that is too long for Knuth's programs: over 8 bytes for an
/// item, or over one for a colour. [`Problem::clear_names`] leaves none.
pub fn has_long_names(problem: &Problem) -> bool {
    dlx::has_long_names(problem)
}
