//! `pavane count`

use std::io::Write;

use pavane::format::Parsed;
use pavane::jobs::{Stamp, Stamped};
use pavane::report::{self, Report};
use pavane::{BigUint, Cost, OptionCounts, Problem};

use super::distinct::automorphisms;
use crate::exit::Exit;
use crate::flags::{CheckpointArgs, Forced, Json};
use crate::output::{Output, note, shown};
use crate::session::SearchArgs;
use crate::source::Source;
use crate::verdict::{no_solution, note_none, prepare_empty_count, print_count};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pavane count problem.dlx
  pavane count problem.dlx --distinct
  pavane count problem.dlx --by-cost
  pavane count problem.dlx --enumerate --threads 1 --stats")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Visit every solution: no merging, symmetry or product rule
    #[arg(long)]
    enumerate: bool,
    /// Count solutions that a symmetry of the problem maps to each other as one
    #[arg(long, conflicts_with_all = ["enumerate", "checkpoint"])]
    distinct: bool,
    /// Print a line for each option: its number, a tab, and how many solutions hold it
    #[arg(long, conflicts_with_all = ["enumerate", "distinct", "checkpoint"])]
    by_option: bool,
    /// Print a line for each total cost that occurs: the cost, a tab, and how many solutions have it
    #[arg(long, conflicts_with_all = ["enumerate", "distinct", "by_option", "checkpoint"])]
    by_cost: bool,
    #[command(flatten)]
    json: Json,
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
        let out = files.stdout()?;
        if !self.by_option && !self.by_cost {
            prepare_empty_count(&out, self.json, None);
        }
        let parsed = self.source.read(&self.search.limits)?;
        let problem = &parsed.problem;
        let session = if checkpoint.is_some() { self.search.start() } else { self.search.start_expendable() };
        let search = self.forced.search(problem, &session.settings)?;
        if self.by_option {
            let counts = search.count_by_option()?;
            session.finish();
            explain_zero(&parsed, &counts.total);
            return self.print_by_option(problem, &counts, Stamp::of_count(&search), out);
        }
        if self.by_cost {
            let counts = search.count_by_cost()?;
            session.finish();
            let total = counts.iter().map(|(_, count)| count).sum();
            explain_zero(&parsed, &total);
            return self.print_by_cost(counts, &total, Stamp::of_count(&search), out);
        }
        let stamp = Stamp::of_count(&search);
        prepare_empty_count(&out, self.json, stamp.clone());
        let outcome = match checkpoint {
            Some(checkpoint) if self.enumerate => checkpoint.enumerate(&search)?,
            Some(checkpoint) => checkpoint.count(&search)?,
            None if self.enumerate => search.enumerate().map(Into::into),
            None if self.distinct => search.count_distinct(&automorphisms(problem, &search)?),
            None => search.count(),
        };
        session.finish();
        let (count, stop) = outcome.into_parts();
        if stop.is_none() {
            explain_zero(&parsed, &count);
        }
        print_count(&Stamped { report: Report::count(count, stop), stamp }, stop, self.json, out)
    }

    fn print_by_cost(
        &self,
        counts: Vec<(Cost, BigUint)>,
        total: &BigUint,
        stamp: Option<Stamp>,
        mut out: Output,
    ) -> anyhow::Result<Exit> {
        let summary = format!("solutions {total}, costs {}", counts.len());
        if self.json.is_on {
            report::write_line(&mut out, &Stamped { report: Report::by_cost(counts), stamp })?;
        } else {
            for (cost, count) in counts {
                writeln!(out, "{cost}\t{count}")?;
            }
        }
        out.finish()?;
        note(summary);
        Ok(Exit::Done)
    }

    fn print_by_option(
        &self,
        problem: &Problem,
        counts: &OptionCounts,
        stamp: Option<Stamp>,
        mut out: Output,
    ) -> anyhow::Result<Exit> {
        let OptionCounts { total, options } = counts;
        if self.json.is_on {
            report::write_line(&mut out, &Stamped { report: Report::by_option(problem, counts), stamp })?;
        } else {
            for (option, count) in problem.options().zip(options) {
                write!(out, "{}\t{count}", option.index() + 1)?;
                if problem.has_option_names() {
                    write!(out, "\t{}", shown(&problem.option_name(option)))?;
                }
                writeln!(out)?;
            }
        }
        out.finish()?;
        let dead = options.iter().filter(|count| count.bits() == 0).count();
        let forced = options.iter().filter(|&count| count == total && count.bits() > 0).count();
        note(format_args!("solutions {total}, forced options {forced}, dead options {dead}"));
        Ok(Exit::Done)
    }
}

fn explain_zero(parsed: &Parsed, count: &BigUint) {
    if *count == BigUint::ZERO && (parsed.is_guessed || parsed.problem.starved_item().is_some()) {
        note_none(parsed, &no_solution(&parsed.problem));
    }
}
