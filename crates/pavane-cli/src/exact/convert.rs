//! `pavane convert`

use std::path::PathBuf;

use pavane::format::{self, Target};

use crate::exit::Exit;
use crate::output::Kind;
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
        let mut out =
            self.source.files().create(self.output.as_deref(), Kind::printed(self.to == Target::Json))?;
        format::write(&self.source.read()?, self.to, &mut out)?;
        out.finish()?;
        Ok(Exit::Done)
    }
}
