//! The files that a command reads.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use pavane::format::{self, Format, Parsed};
use pavane::input::{self, ReadError};

use crate::flags::{LimitArgs, one_of};
use crate::output::{Files, is_dash, note};
use crate::stopping;

/// Whether someone types this input.
pub fn is_typed(path: &Path) -> bool {
    is_dash(path) && std::io::stdin().is_terminal()
}

/// Reads a whole file within the limits. The clock stands still while it is typed.
pub fn read_bytes(path: &Path, limits: &LimitArgs) -> Result<Vec<u8>, ReadError> {
    let read = || input::read_bytes_within(path, &limits.settings());
    if !is_typed(path) {
        return read();
    }
    note("reading from standard input");
    stopping::while_typing(read)
}

pub fn read_text(path: &Path, limits: &LimitArgs) -> Result<String, ReadError> {
    input::into_text(read_bytes(path, limits)?).map_err(|error| error.in_file(path))
}

#[derive(clap::Args)]
pub struct Source {
    /// The problem, perhaps gzipped; `-` is standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// The file's format [default: by its extension, then its content]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of::<Format>(Format::NAMES))]
    pub format: Option<Format>,
}

impl Source {
    pub fn files(&self) -> Files {
        Files::reading([&self.file])
    }

    /// Reads the problem, and shows the reader's warnings.
    pub fn read(&self, limits: &LimitArgs) -> anyhow::Result<Parsed> {
        let parsed = format::parse_file(&read_text(&self.file, limits)?, &self.file, self.format);
        let parsed = parsed.map_err(|error| match error.is_ambiguous() {
            true => anyhow::anyhow!("{error}; --format says how to read it"),
            false => error.into(),
        })?;
        for warning in &parsed.warnings {
            note(format_args!("warning: {warning}"));
        }
        Ok(parsed)
    }
}
