//! `pavane convert`

use pavane::format::{self, Target};

use crate::exit::Exit;
use crate::flags::{Destination, one_of};
use crate::source::Source;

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
    #[command(flatten)]
    output: Destination,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let mut out = self.output.create(&mut self.source.files(), self.to == Target::Json)?;
        format::write(&self.source.read()?, self.to, &mut out)?;
        out.finish()?;
        Ok(Exit::Done)
    }
}
