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
mod detect;
mod dlx;
#[cfg(feature = "csv")]
mod figures;
mod json;
mod labels;
mod lp;
mod matrix;
mod orlib;
mod pace;
#[cfg(feature = "csv")]
mod pairs;
mod refutation;
mod sets;
mod solution;
pub mod table;
#[cfg(feature = "csv")]
mod weights;
mod words;

use std::io::{self, Write};
use std::path::Path;

pub use labels::{Labels, write_option};
pub use refutation::{parse_refutation, write_refutation};
pub use solution::{Notation, SolutionReader, parse_solution};
#[cfg(feature = "csv")]
pub use weights::{Weights, parse_weights};

use crate::Problem;
use crate::input::ReadError;

named_enum! {
    /// A format that problems are read from.
    pub enum Format {
        /// Knuth's text format.
        Dlx = "dlx",
        /// Rows of 0 and 1.
        Matrix = "matrix",
        /// Pavane's own, versioned.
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
    }
}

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
#[cfg(feature = "files")]
pub fn read(path: &Path, format: Option<Format>) -> Result<Parsed, ReadError> {
    parse_file(&crate::input::read_text(path)?, path, format)
}

/// Reads the text of the file at `path`. Without a `format`, the extension decides, then the content.
pub fn parse_file(text: &str, path: &Path, format: Option<Format>) -> Result<Parsed, ReadError> {
    let by_extension = detect::by_extension(path);
    parse_among(text, if format.is_some() { format.as_slice() } else { by_extension })
        .map_err(|error| error.in_file(path))
}

/// Reads a text. Without a `format`, the content decides.
pub fn parse(text: &str, format: Option<Format>) -> Result<Parsed, ReadError> {
    parse_among(text, if format.is_some() { format.as_slice() } else { Format::ALL })
}

fn parse_among(text: &str, formats: &[Format]) -> Result<Parsed, ReadError> {
    let text = text.trim_start_matches('\u{feff}');
    let mut parsed = match *formats {
        [format] => parse_as(text, format),
        // A part says what it is.
        _ => detect::by_content(text, formats)
            .map(|parsed| Parsed { is_guessed: parsed.problem.origin.is_none(), ..parsed }),
    }?;
    let Parsed { problem, warnings, .. } = &mut parsed;
    if problem.item_count() == 0 {
        warnings.push("the problem has no items, so its one solution is the empty one".into());
    }
    match problem.options().filter(|&option| !problem.is_usable(option)).count() {
        // A part empties the options that it excludes.
        _ if problem.origin.is_some() => {}
        0 => {}
        1 => warnings.push("1 option has no primary item and is never chosen".into()),
        count => warnings.push(format!("{count} options have no primary item and are never chosen")),
    }
    Ok(parsed)
}

fn parse_as(text: &str, format: Format) -> Result<Parsed, ReadError> {
    let mut warnings = Vec::new();
    let problem = match format {
        Format::Dlx => dlx::parse(text),
        Format::Matrix => matrix::parse(text, &mut warnings),
        Format::Json => json::parse(text),
        Format::Sets => sets::parse(text),
        #[cfg(feature = "csv")]
        Format::Pairs => pairs::parse(text, &mut warnings),
        #[cfg(not(feature = "csv"))]
        Format::Pairs => Err(ReadError::new("pairs need the feature `csv`")),
        Format::OrlibRows => orlib::parse_rows(text),
        Format::OrlibColumns => orlib::parse_columns(text),
        Format::Hgr => pace::parse_hitting_set(text, &mut warnings),
        Format::Gr => pace::parse_dominating_set(text),
    }?;
    Ok(Parsed { problem, format, is_guessed: false, warnings })
}

/// Writes a problem. Options keep their numbers.
///
/// A problem that `target` cannot hold is refused with [`io::ErrorKind::InvalidInput`], before
/// anything is written.
pub fn write(problem: &Problem, target: Target, out: &mut dyn Write) -> io::Result<()> {
    match target {
        Target::Dlx => dlx::write(problem, out),
        Target::Matrix => matrix::write(problem, out),
        Target::Json => json::write(problem, out),
        Target::Cnf => cnf::write(problem, out),
        Target::Lp => lp::write(problem, out),
    }
}

/// Whether the problem, written as dlx, has a name that is too long for Knuth's programs: over 8 bytes for an
/// item, or over one for a colour. [`Problem::clear_names`] leaves none.
pub fn has_long_names(problem: &Problem) -> bool {
    dlx::has_long_names(problem)
}
