//! `pavane solve`

use std::io::Write;

use pavane::jobs::{Checkpoint, SolutionFile};
use pavane::optimize::Goal;
use pavane::proof::Claim;
use pavane::report::{self, Report};
use pavane::{Group, OptionId, Outcome, Problem, Search};

use super::distinct::automorphisms;
use crate::exit::Exit;
use crate::flags::{CheckpointArgs, Destination, Forced};
use crate::output::{flow, is_dash, note};
use crate::printer::{Layout, Printer};
use crate::proof::ProofArgs;
use crate::session::SearchArgs;
use crate::source::Source;
use crate::stopping::{self, Watched};
use crate::verdict::{after_listing, prepare_empty_report};

/// Up to this many solutions are sought with every strategy. More are listed as they come.
const FEW: u64 = 10;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pavane solve problem.dlx
  pavane solve problem.dlx --all --numbers
  pavane solve impossible.dlx --explain > reason.txt
  pavane solve impossible.dlx --proof impossible.pbp
  pavane solve problem.dlx --include 3,17 --limit 2")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Print every solution
    #[arg(long, conflicts_with = "limit")]
    all: bool,
    /// Print at most N solutions
    #[arg(long, value_name = "N", conflicts_with = "proof", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// Of solutions that a symmetry of the problem maps to each other, print one
    #[arg(long, conflicts_with = "checkpoint")]
    distinct: bool,
    /// If there is no solution, print why, in a form that `pavane check` verifies
    #[arg(long, conflicts_with_all = ["all", "limit", "checkpoint"])]
    explain: bool,
    #[command(flatten)]
    proof: ProofArgs,
    #[command(flatten)]
    layout: Layout,
    #[command(flatten)]
    output: Destination,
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
        let can_resume = self.all && !self.layout.json.is_on;
        anyhow::ensure!(
            checkpoint.is_none() || can_resume,
            "--checkpoint goes with --all, and not with --json"
        );
        let mut out = self.output.create(&mut files, self.layout.json.is_on)?;
        let proof = self.proof.create(&mut files)?;
        let many = self.all || self.limit.is_some();
        if !many {
            prepare_empty_report(&out, self.layout.json, None, |stop| {
                Report::solved(&Problem::new(), None, stop)
            });
        }
        let parsed = self.source.read(&self.search.limits)?;
        let problem = &parsed.problem;
        let session = match many {
            false => self.search.start_expendable(),
            true if out.is_stdout() => self.search.start_streaming(),
            true => self.search.start(),
        };
        let search = self.forced.search(problem, &session.settings)?;
        let mut printer = Printer::new(problem, self.layout);
        if let Some(checkpoint) = checkpoint {
            // A resumed listing goes on in the file itself.
            drop(out);
            let (count, stop) = self.list_resumably(&checkpoint, &search, &mut printer)?.into_parts();
            session.finish();
            return Ok(after_listing(&parsed, stop, count));
        }
        if many {
            let group = self.distinct.then(|| automorphisms(problem, &search)).transpose()?;
            let stop = self.list(&search, group.as_ref(), &mut printer, &mut out)?.into_parts().1;
            session.finish();
            let printed = printer.printed;
            printer.finish(&Report::listed(problem, printed, stop), out)?;
            return Ok(after_listing(&parsed, stop, printed));
        }
        let (solution, stop) = search.solve().into_parts();
        let mut report = Report::solved(problem, solution.as_deref(), stop);
        if self.explain && solution.is_none() && stop.is_none() {
            stopping::keep_results();
            report.explanation = explanation(problem, &search);
        }
        let claim = Claim::of_solution(solution.as_deref());
        let unwritten = proof.write(&search, &session.settings, &Goal::default().into(), claim, stop);
        session.finish();
        match &solution {
            _ if self.layout.json.is_on => report::write_line(&mut out, &report),
            Some(solution) => printer.print(solution, &mut out),
            None => out.write_all(report.explanation.unwrap_or_default().as_bytes()),
        }?;
        out.finish()?;
        unwritten.or(after_listing(&parsed, stop, solution.is_some().into()))
    }

    fn list_resumably(
        &self,
        checkpoint: &Checkpoint,
        search: &Search,
        printer: &mut Printer,
    ) -> anyhow::Result<Outcome<u64>> {
        let path = self.output.path.as_deref().filter(|path| !is_dash(path));
        let output = SolutionFile { path, layout: self.layout.flag() };
        let write = |solution: &[OptionId], before, mut out: &mut dyn Write| {
            printer.printed = before;
            printer.print(solution, &mut out)
        };
        Ok(checkpoint.list_to(search, output, Watched(std::io::stdout()), write)?)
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
            flow(&written, Some(printer.printed) == self.limit)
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
fn explanation(problem: &Problem, search: &Search) -> Option<String> {
    let refutation =
        search.explain().inspect_err(|stop| note(format_args!("{stop} before a reason was found")));
    Some(pavane::format::write_refutation(problem, &refutation.ok()??))
}
