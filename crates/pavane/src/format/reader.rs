//! From a file, a folder or a text to a problem: chooses the format, reads it, and applies what else was asked.

use std::path::{Path, PathBuf};

use super::graph::{self, Graph, GraphQuestion};
use super::{
    Format, NEVER_CHOSEN, Parsed, cost_lines, detect, dlx, json, matrix, orlib, pace, sets, suite, transpose,
};
use crate::LEAN;
use crate::input::ReadError;
#[cfg(feature = "files")]
use crate::{Settings, input};

/// How to read a problem. It may gain fields, so end a literal with `..Reader::default()`.
///
/// ```
/// use pavane::format::{GraphQuestion, Reader};
///
/// let reader = Reader { graph: Some(GraphQuestion::VertexCover), ..Reader::default() };
/// let problem = reader.parse("Ayr Oban\nOban Wick\nWick Oban\n")?.problem;
/// assert_eq!((problem.option_count(), problem.item_count()), (3, 2));
/// # Ok::<(), pavane::input::ReadError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reader {
    /// The format. Without one, the extension decides, then the content.
    pub format: Option<Format>,
    /// Says that the input is a graph, and what is asked of it.
    pub graph: Option<GraphQuestion>,
    /// Exchanges items and options, which turns a set cover into a hitting set.
    pub transpose: bool,
    /// A file with a cost for every option, after any transposing: CSV of `option,cost`, or JUnit XML.
    pub costs: Option<PathBuf>,
}

impl Reader {
    /// Reads a file, a folder of traces, or standard input for `-`.
    #[cfg(feature = "files")]
    pub fn read(&self, path: &Path) -> Result<Parsed, ReadError> {
        self.read_within(path, &Settings::default())
    }

    /// Like [`Self::read`], with another memory limit than the default for a file that grows far beyond its size.
    /// The source of the error is then of the kind [`std::io::ErrorKind::OutOfMemory`].
    #[cfg(feature = "files")]
    pub fn read_within(&self, path: &Path, settings: &Settings) -> Result<Parsed, ReadError> {
        // First, so that a wrong name is reported before a long read.
        let costs = self.costs_text(|costs| input::read_text_within(costs, settings))?;
        let parsed = self.load(path, settings).and_then(|parsed| self.turn(parsed));
        self.finish(parsed.map_err(|error| error.in_file(path))?, costs)
    }

    /// Reads a text.
    pub fn parse(&self, text: &str) -> Result<Parsed, ReadError> {
        let parsed = self.turn(self.parse_among(text, Format::ALL)?)?;
        self.finish(parsed, self.costs_text(read_costs)?)
    }

    /// Reads the text of the file at `path`.
    pub fn parse_file(&self, text: &str, path: &Path) -> Result<Parsed, ReadError> {
        let parsed = self.parse_among(text, detect::by_extension(path)).and_then(|parsed| self.turn(parsed));
        self.finish(parsed.map_err(|error| error.in_file(path))?, self.costs_text(read_costs)?)
    }

    #[cfg(feature = "files")]
    fn load(&self, path: &Path, settings: &Settings) -> Result<Parsed, ReadError> {
        let is_file = !input::is_stdin(path);
        if is_file && path.is_dir() {
            return self.read_as(Format::Showmap, "a folder", |warnings| {
                super::showmap::read(path, settings, warnings)
            });
        }
        // SQLite reads a file by pages, so it need not fit in memory.
        if is_file && suite::is_database_file(path) {
            return self.read_database(suite::Database::File(path), settings);
        }
        #[cfg(feature = "csv")]
        if is_file && let Some(parsed) = self.read_large_pairs(path) {
            return Ok(parsed);
        }
        let bytes = input::read_bytes_within(path, settings)?;
        if suite::is_database(&bytes) {
            return self.read_database(suite::Database::Bytes(bytes), settings);
        }
        self.parse_among(&input::into_text(bytes)?, detect::by_extension(path))
    }

    #[cfg(all(feature = "csv", feature = "files"))]
    fn read_large_pairs(&self, path: &Path) -> Option<Parsed> {
        let allowed = if self.format.is_some() { self.format.as_slice() } else { detect::by_extension(path) };
        let is_pairs = |opening: &str| self.graph.is_none() && detect::is_only_pairs(opening, allowed);
        let mut warnings = Vec::new();
        let problem = super::pieces::read_pairs(path, is_pairs, &mut warnings)?;
        Some(Parsed { problem, format: Format::Pairs, is_guessed: allowed.len() > 1, warnings })
    }

    #[cfg(feature = "files")]
    fn read_database(&self, database: suite::Database, settings: &Settings) -> Result<Parsed, ReadError> {
        self.read_as(Format::Coverage, "an SQLite database", |warnings| database.read(settings, warnings))
    }

    /// Reads an input that is no text, and so can be in only one format.
    #[cfg(feature = "files")]
    fn read_as(
        &self,
        format: Format,
        kind: &str,
        read: impl FnOnce(&mut Vec<String>) -> Result<crate::Problem, ReadError>,
    ) -> Result<Parsed, ReadError> {
        if let Some(asked) =
            self.format.or(self.graph.map(|_| Format::Edges)).filter(|&asked| asked != format)
        {
            return Err(ReadError::new(format!(
                "this is {kind}, which is read as {format} and not as {asked}"
            )));
        }
        self.check_question(format)?;
        let mut warnings = Vec::new();
        Ok(Parsed { problem: read(&mut warnings)?, format, is_guessed: false, warnings })
    }

    fn parse_among(&self, text: &str, formats: &[Format]) -> Result<Parsed, ReadError> {
        let text = text.trim_start_matches('\u{feff}');
        let named = self.format.or_else(|| detect::by_signature(text, formats, self.graph.is_some()));
        match (named, formats) {
            (Some(format), _) | (None, &[format]) => {
                self.check_question(format)?;
                parse_as(text, format, self.graph)
            }
            // A part says what it is.
            _ => detect::by_content(text, formats)
                .map(|parsed| Parsed { is_guessed: parsed.problem.origin.is_none(), ..parsed }),
        }
    }

    fn check_question(&self, format: Format) -> Result<(), ReadError> {
        match self.graph {
            Some(question) if !matches!(format, Format::Edges | Format::Gr) => Err(ReadError::new(format!(
                "{question} is asked of a graph, in the format edges or gr, but this is read as {format}"
            ))),
            _ => Ok(()),
        }
    }

    fn turn(&self, mut parsed: Parsed) -> Result<Parsed, ReadError> {
        if !LEAN && self.transpose {
            parsed.problem = transpose::transposed(&parsed.problem, &mut parsed.warnings)?;
        }
        Ok(parsed)
    }

    fn costs_text(
        &self,
        read: impl FnOnce(&Path) -> Result<String, ReadError>,
    ) -> Result<Option<String>, ReadError> {
        self.costs.as_deref().map(read).transpose()
    }

    fn finish(&self, mut parsed: Parsed, costs: Option<String>) -> Result<Parsed, ReadError> {
        match self.costs.as_ref().zip(costs).filter(|_| !LEAN) {
            #[cfg(feature = "csv")]
            Some((path, text)) => parsed.take_costs(&text).map_err(|error| error.in_file(path))?,
            #[cfg(not(feature = "csv"))]
            Some(_) => return Err(ReadError::new("a file of costs needs the feature `csv`")),
            None => {}
        }
        let Parsed { problem, warnings, .. } = &mut parsed;
        if problem.item_count() == 0 {
            warnings.push("the problem has no items, so its one solution is the empty one".into());
        }
        match problem.options().filter(|&option| !problem.is_usable(option)).count() {
            // A part empties the options that it excludes.
            _ if problem.origin.is_some() => {}
            0 => {}
            1 => warnings.push(format!("1 option has no primary item and is {NEVER_CHOSEN}")),
            count => warnings.push(format!("{count} options have no primary item and are {NEVER_CHOSEN}")),
        }
        Ok(parsed)
    }
}

#[cfg(feature = "files")]
use input::read_text as read_costs;

#[cfg(not(feature = "files"))]
fn read_costs(_: &Path) -> Result<String, ReadError> {
    Err(ReadError::new("a file of costs needs the feature `files`"))
}

pub(super) fn parse_as(
    text: &str,
    format: Format,
    question: Option<GraphQuestion>,
) -> Result<Parsed, ReadError> {
    let mut warnings = Vec::new();
    let problem = match format {
        Format::Dlx => dlx::parse(text),
        Format::Matrix => matrix::parse(text, &mut warnings),
        Format::Sets => sets::parse(text),
        Format::Lines => sets::parse_unnamed(text),
        _ if LEAN => {
            Err(ReadError::new(format!("the npm package does not read {format}; `pavane convert` does")))
        }
        Format::Json => json::parse(text),
        #[cfg(feature = "csv")]
        Format::Pairs => super::pairs::parse(text, &mut warnings),
        #[cfg(not(feature = "csv"))]
        Format::Pairs => Err(ReadError::new("pairs need the feature `csv`")),
        Format::OrlibRows => orlib::parse_rows(text),
        Format::OrlibColumns => orlib::parse_columns(text),
        Format::Hgr => pace::parse_hitting_set(text, &mut warnings),
        Format::Gr if !graph::has_header(text) => Err(pace::no_header(text, "ds")),
        Format::Gr | Format::Edges => {
            let question = question.or(graph::question_in(text)).ok_or_else(graph::no_question)?;
            Graph::parse(text, &mut warnings)?.pose(question)
        }
        Format::CostLines => cost_lines::parse(text),
        Format::Coverage => suite::parse_report(text, &mut warnings),
        Format::Lcov => suite::parse_lcov(text, &mut warnings),
        Format::Showmap => Err(ReadError::new("showmap reads a folder, with a trace for each input")),
    }?;
    Ok(Parsed { problem, format, is_guessed: false, warnings })
}
