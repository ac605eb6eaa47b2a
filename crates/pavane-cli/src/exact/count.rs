//! `pavane count`

use std::io::Write;

use pavane::{OptionCounts, Problem};

use super::{Forced, automorphisms};
use crate::exit::{Exit, stop_name};
use crate::jobs::{CheckpointArgs, stamp};
use crate::output::{self, note};
use crate::session::SearchArgs;
use crate::source::{Source, no_solution};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pavane count problem.dlx
  pavane count problem.dlx --distinct
  pavane count problem.dlx --enumerate --threads 1 --stats")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Visit every solution: no memo, symmetry or product rule
    #[arg(long)]
    enumerate: bool,
    /// Count solutions that a symmetry of the problem maps to each other as one
    #[arg(long, conflicts_with_all = ["enumerate", "checkpoint"])]
    distinct: bool,
    /// Print a line for each option: its number, a tab, and how many solutions hold it
    #[arg(long, conflicts_with_all = ["enumerate", "distinct", "checkpoint"])]
    by_option: bool,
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
        let mut files = self.source.files();
        let checkpoint = self.saving.reserve(&mut files)?;
        let mut out = files.stdout()?;
        let problem = self.source.read()?;
        let session = self.search.start();
        let search = self.forced.search(&problem, &session.settings)?;
        if self.by_option {
            let counts = search.count_by_option()?;
            session.finish();
            return self.print_by_option(&problem, &counts);
        }
        let outcome = match checkpoint {
            Some(checkpoint) if self.enumerate => checkpoint.enumerate(&search)?,
            Some(checkpoint) => checkpoint.count(&search)?,
            None if self.enumerate => search.enumerate().map(Into::into),
            None if self.distinct => search.count_distinct(&automorphisms(&problem, &search)?),
            None => search.count(),
        };
        session.finish();
        let (count, stop) = outcome.into_parts();
        match (self.json, stop) {
            (true, _) => writeln!(
                out,
                "{{\"status\": \"{}\", \"count\": {count}{}}}",
                stop.map_or("complete", stop_name),
                stamp(&problem, "count", &self.forced)
            ),
            (false, Some(_)) => writeln!(out, "at least {count}"),
            (false, None) => writeln!(out, "{count}"),
        }?;
        out.finish()?;
        if count.bits() == 0 && problem.starved_item().is_some() {
            note(no_solution(&problem));
        }
        Ok(stop.map_or(Exit::Done, |stop| Exit::stopped(stop, "the count is partial")))
    }

    fn print_by_option(&self, problem: &Problem, counts: &OptionCounts) -> anyhow::Result<Exit> {
        let (OptionCounts { total, options }, mut out) = (counts, output::open(None)?);
        if self.json {
            let options = options.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
            writeln!(out, "{{\"status\": \"complete\", \"count\": {total}, \"by_option\": [{options}]}}")?;
        } else {
            for (option, count) in problem.options().zip(options) {
                write!(out, "{}\t{count}", option.index() + 1)?;
                if problem.has_option_names() {
                    write!(out, "\t{}", problem.option_name(option).escape_debug())?;
                }
                writeln!(out)?;
            }
        }
        out.flush()?;
        let dead = options.iter().filter(|count| count.bits() == 0).count();
        let forced = options.iter().filter(|&count| count == total && count.bits() > 0).count();
        note(format_args!("solutions {total}, forced options {forced}, dead options {dead}"));
        Ok(Exit::Done)
    }
}
