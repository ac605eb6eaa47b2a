//! The problem file that a command reads.

use std::io::IsTerminal;
use std::path::PathBuf;

use pavane::format::{self, Format, Parsed};

use crate::flags::one_of;
use crate::output::{Files, is_dash, note};
use crate::stopping;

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
    pub fn read(&self) -> anyhow::Result<Parsed> {
        let read = || format::read(&self.file, self.format);
        let parsed = if is_dash(&self.file) && std::io::stdin().is_terminal() {
            note("reading the problem from standard input");
            stopping::while_typing(read)
        } else {
            read()
        };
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
