//! `pavane convert`

use std::io::Write;
use std::path::PathBuf;

use pavane::format::{self, Target};

use crate::exit::Exit;
use crate::output;
use crate::source::{Source, one_of};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pavane convert matrix.csv --to dlx
  pavane convert problem.dlx --to cnf -o problem.cnf")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = one_of::<Target>(Target::NAMES))]
    to: Target,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        // A refusal must leave an existing file as it was.
        let mut text = Vec::new();
        format::write(&self.source.read()?, self.to, &mut text)?;
        let mut out = output::open(self.output.as_deref())?;
        out.write_all(&text)?;
        out.flush()?;
        Ok(Exit::Done)
    }
}
