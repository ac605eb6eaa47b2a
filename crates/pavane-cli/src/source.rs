//! The problem file that a command reads.

use std::io::IsTerminal;
use std::path::PathBuf;

use pavane::Problem;
use pavane::format::{self, Format};

use crate::flags::one_of;
use crate::output::{Files, note};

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
    pub fn read(&self) -> anyhow::Result<Problem> {
        if self.file.as_os_str() == "-" && std::io::stdin().is_terminal() {
            note("reading the problem from standard input");
        }
        let parsed = format::read(&self.file, self.format)?;
        parsed.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
        Ok(parsed.problem)
    }
}
