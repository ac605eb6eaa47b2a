//! The files that a command reads.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use pavane::format::{Format, GraphQuestion, NEVER_CHOSEN, Parsed, Reader};
use pavane::input::{self, ReadError};

use crate::flags::{LimitArgs, one_of};
use crate::output::{Files, is_dash, note};
use crate::stopping;

/// Whether someone types this input.
pub fn is_typed(path: &Path) -> bool {
    is_dash(path) && std::io::stdin().is_terminal()
}

/// The clock stands still while an input is typed.
fn patiently<T>(is_typed: bool, read: impl FnOnce() -> T) -> T {
    if !is_typed {
        return read();
    }
    note("reading from standard input");
    stopping::while_typing(read)
}

/// Reads a whole file within the limits.
pub fn read_bytes(path: &Path, limits: &LimitArgs) -> Result<Vec<u8>, ReadError> {
    patiently(is_typed(path), || input::read_bytes_within(path, &limits.settings()))
}

pub fn read_text(path: &Path, limits: &LimitArgs) -> Result<String, ReadError> {
    patiently(is_typed(path), || input::read_text_within(path, &limits.settings()))
}

#[derive(clap::Args)]
pub struct Source {
    /// The problem, perhaps gzipped, or a folder of afl-showmap's traces; `-` is standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// The file's format [default: by its extension, then its content]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of::<Format>(Format::NAMES))]
    pub format: Option<Format>,
    /// Read the file as a graph, and ask for this
    #[arg(long, value_name = "QUESTION", ignore_case = true)]
    #[arg(value_parser = one_of::<GraphQuestion>(GraphQuestion::NAMES))]
    graph: Option<GraphQuestion>,
    /// Exchange items and options, which turns a set cover into a hitting set
    #[arg(long)]
    transpose: bool,
    /// Take the options' costs from a CSV of `option,cost`, or tests' times from JUnit XML
    #[arg(long, value_name = "FILE")]
    costs: Option<PathBuf>,
}

impl Source {
    /// Every path that [`Self::read`] reads.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.file).chain(&self.costs)
    }

    pub fn files(&self) -> Files {
        Files::reading(self.inputs())
    }

    /// Reads the problem, and shows the reader's warnings.
    pub fn read(&self, limits: &LimitArgs) -> anyhow::Result<Parsed> {
        self.read_for(false, limits)
    }

    /// The same, for a question that `takes_any` option, with a primary item or not.
    pub fn read_for(&self, takes_any: bool, limits: &LimitArgs) -> anyhow::Result<Parsed> {
        let piped = self.inputs().filter(|path| is_dash(path)).count();
        anyhow::ensure!(piped < 2, "name the problem or its costs: only one can be standard input");
        let Self { format, graph, transpose, .. } = *self;
        let reader = Reader { format, graph, transpose, costs: self.costs.clone() };
        let is_typed = self.inputs().any(|path| is_typed(path));
        let parsed = patiently(is_typed, || reader.read_within(&self.file, &limits.settings()));
        let parsed = parsed.map_err(with_cure)?;
        for warning in
            parsed.warnings.iter().filter(|warning| !(takes_any && warning.ends_with(NEVER_CHOSEN)))
        {
            note(format_args!("warning: {warning}"));
        }
        Ok(parsed)
    }
}

/// Names the flags that may help.
fn with_cure(error: ReadError) -> anyhow::Error {
    let cure = match (error.is_ambiguous(), error.may_be_graph()) {
        (true, true) => "--format says how to read it, or --graph if it lists edges",
        (true, false) => "--format says how to read it",
        (false, true) => "add --graph dominating-set or --graph vertex-cover",
        (false, false) => return error.into(),
    };
    anyhow::anyhow!("{error}; {cure}")
}
