//! `pavane count`

use std::io::Write;

use super::Forced;
use crate::exit::{Exit, stop_name};
use crate::jobs::{CheckpointArgs, stamp};
use crate::output::note;
use crate::session::SearchArgs;
use crate::source::{Source, no_solution};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pavane count problem.dlx
  pavane count problem.dlx --enumerate --threads 1 --stats")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Visit every solution: no memo, symmetry or product rule
    #[arg(long)]
    enumerate: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    forced: Forced,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    saving: CheckpointArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let problem = self.source.read()?;
        let session = self.search.start();
        let search = self.forced.search(&problem, &session.settings)?;
        let outcome = match self.saving.get() {
            Some(checkpoint) if self.enumerate => checkpoint.enumerate(&search)?,
            Some(checkpoint) => checkpoint.count(&search)?,
            None if self.enumerate => search.enumerate().map(Into::into),
            None => search.count(),
        };
        session.finish();
        let (count, stop) = outcome.into_parts();
        let mut out = std::io::stdout();
        match (self.json, stop) {
            (true, _) => writeln!(
                out,
                "{{\"status\": \"{}\", \"count\": {count}{}}}",
                stop.map_or("complete", stop_name),
                stamp(&problem, "count")
            ),
            (false, Some(_)) => writeln!(out, "at least {count}"),
            (false, None) => writeln!(out, "{count}"),
        }?;
        if count.bits() == 0 && problem.starved_item().is_some() {
            note(no_solution(&problem));
        }
        Ok(stop.map_or(Exit::Done, |stop| Exit::stopped(stop, "the count is partial")))
    }
}
