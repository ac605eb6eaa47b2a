//! `pavane solve`

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use pavane::jobs::{Checkpoint, SolutionFile};
use pavane::{Group, OptionId, Outcome, Search, Stop};

use super::{Forced, automorphisms};
use crate::exit::{Exit, stop_name};
use crate::jobs::CheckpointArgs;
use crate::output::{Kind, note};
use crate::printer::{Layout, Printer};
use crate::session::SearchArgs;
use crate::source::{Source, no_solution};

/// Up to this many solutions are sought with every strategy. More are listed as they come.
const FEW: u64 = 10;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pavane solve problem.dlx
  pavane solve problem.dlx --all --numbers
  pavane solve impossible.dlx --explain > reason.txt
  pavane solve problem.dlx --include 3,17 --limit 2")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Print every solution
    #[arg(long, conflicts_with = "limit")]
    all: bool,
    /// Print at most N solutions
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// Of solutions that a symmetry of the problem maps to each other, print one
    #[arg(long, conflicts_with = "checkpoint")]
    distinct: bool,
    /// If there is no solution, print why, in a form that `pavane check` verifies
    #[arg(long, conflicts_with_all = ["all", "limit", "checkpoint"])]
    explain: bool,
    /// Print each solution as a line of option numbers
    #[arg(long)]
    numbers: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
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
        let mut out = files.create(self.output.as_deref(), Kind::printed(self.json))?;
        let problem = self.source.read()?;
        let many = self.all || self.limit.is_some();
        let session =
            if many && out.is_stdout() { self.search.start_streaming() } else { self.search.start() };
        let search = self.forced.search(&problem, &session.settings)?;
        let mut printer = Printer::new(&problem, Layout::new(self.numbers, self.json));
        if let Some(checkpoint) = checkpoint {
            // A resumed listing goes on in the file itself.
            drop(out);
            let (count, stop) = self.list_resumably(&checkpoint, &search, &mut printer)?.into_parts();
            session.finish();
            return Ok(exit(&problem, stop, count));
        }
        let group = (many && self.distinct).then(|| automorphisms(&problem, &search)).transpose()?;
        let stop = if many {
            out.write_all(if self.json { b"{\"solutions\": [\n" } else { b"" })?;
            let stop = self.list(&search, group.as_ref(), &mut printer, &mut out)?.into_parts().1;
            session.finish();
            if self.json {
                write!(out, "\n], \"count\": {}", printer.printed)?;
            }
            stop
        } else {
            let (solution, stop) = search.solve().into_parts();
            let wants_reason = self.explain && solution.is_none() && stop.is_none();
            let reason = wants_reason.then(|| explanation(&problem, &search)).flatten();
            session.finish();
            out.write_all(if self.json { b"{\"options\": " } else { b"" })?;
            match solution {
                Some(solution) => printer.print(&solution, &mut out)?,
                None => out.write_all(if self.json { b"null" } else { b"" })?,
            }
            match reason {
                Some(text) if self.json => write!(out, ", \"explanation\": {}", serde_json::json!(text))?,
                Some(text) => out.write_all(text.as_bytes())?,
                None => {}
            }
            stop
        };
        if self.json {
            let status = stop.map_or(if printer.printed > 0 { "solved" } else { "none" }, stop_name);
            writeln!(out, ", \"status\": \"{status}\"}}")?;
        }
        out.finish()?;
        Ok(exit(&problem, stop, printer.printed))
    }

    fn list_resumably(
        &self,
        checkpoint: &Checkpoint,
        search: &Search,
        printer: &mut Printer,
    ) -> anyhow::Result<Outcome<u64>> {
        anyhow::ensure!(self.all && !self.json, "--checkpoint goes with --all, and not with --json");
        let path = self.output.as_deref().filter(|path| path.as_os_str() != "-");
        let output = SolutionFile { path, layout: if self.numbers { " --numbers" } else { "" } };
        let listed = checkpoint.list(search, output, |solution, before, mut out| {
            printer.printed = before;
            printer.print(solution, &mut out)
        });
        // A closed pipe is known by the error inside.
        listed.map_err(|error| match error.cause.downcast_ref::<std::io::Error>() {
            Some(cause) => std::io::Error::new(cause.kind(), error).into(),
            None => error.into(),
        })
    }

    fn list(
        &self,
        search: &Search,
        group: Option<&Group>,
        printer: &mut Printer,
        out: &mut impl Write,
    ) -> std::io::Result<Outcome<u64>> {
        let mut written = Ok(());
        let visit = |solution: &[OptionId]| {
            written = printer.print(solution, out);
            let done = written.is_err() || Some(printer.printed) == self.limit;
            if done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let outcome = match group {
            Some(group) => search.for_each_distinct(group, visit),
            None => match self.limit {
                Some(limit @ ..=FEW) => search.first(limit as usize).map(|found| {
                    _ = found.iter().map(Vec::as_slice).try_for_each(visit);
                    found.len() as u64
                }),
                _ => search.for_each(visit),
            },
        };
        written.map(|()| outcome)
    }
}

/// A stop here loses only the reason: that there is no solution is proved already.
fn explanation(problem: &pavane::Problem, search: &Search) -> Option<String> {
    let refutation =
        search.explain().inspect_err(|stop| note(format_args!("{stop} before a reason was found")));
    Some(pavane::format::write_refutation(problem, &refutation.ok()??))
}

pub(super) fn exit(problem: &pavane::Problem, stop: Option<Stop>, printed: u64) -> Exit {
    match (stop, printed) {
        (Some(stop), 0) => Exit::stopped(stop, "partial search, nothing found yet"),
        (Some(stop), count) => Exit::stopped(stop, &format!("partial list of {count}, there may be more")),
        (None, 0) => {
            note(no_solution(problem));
            Exit::NoSolution
        }
        (None, _) => Exit::Done,
    }
}
