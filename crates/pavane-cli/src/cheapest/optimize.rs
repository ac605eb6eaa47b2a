//! `pavane optimize` and `pavane cover`

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use pavane::optimize::{Cheapest, Goal, Priced};
use pavane::{Cost, Problem, Stop};

use crate::exact::Forced;
use crate::exit::Exit;
use crate::jobs::{CheckpointArgs, stamp};
use crate::output::{Kind, note, shown};
use crate::printer::{Layout, Printer};
use crate::session::SearchArgs;
use crate::source::{Source, no_solution};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Print the K cheapest
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    best: Option<u32>,
    /// Print all of the least cost, or with --at-most all up to that cost
    #[arg(long, conflicts_with_all = ["best", "checkpoint"])]
    all: bool,
    /// Ask whether one costs no more than this, and stop at the first
    #[arg(long, value_name = "COST")]
    at_most: Option<Cost>,
    /// Print only a line of option numbers for each; costs go to standard error
    #[arg(long, group = "layout")]
    numbers: bool,
    /// Print only the options' names, one a line; costs go to standard error
    #[arg(long, group = "layout")]
    names: bool,
    /// Print one JSON object
    #[arg(long, group = "layout")]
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
    pub fn run(self, goal: Goal) -> anyhow::Result<Exit> {
        let mut files = self.source.files();
        let checkpoint = self.saving.reserve(&mut files)?;
        let mut out = files.create(self.output.as_deref(), Kind::printed(self.json))?;
        let problem = self.source.read()?;
        let many = self.all || self.best.is_some();
        let (best, any) = (self.best.unwrap_or(1) as usize, self.at_most.is_some() && !many);
        let goal = Goal { best, any, at_most: self.at_most, ..goal };
        let session = if self.all { self.search.start_streaming() } else { self.search.start() };
        let search = self.forced.search(&problem, &session.settings)?;
        let saved = checkpoint.map(|checkpoint| checkpoint.cheapest(&search, &goal)).transpose()?;
        out.write_all(if self.json && many { b"{\"solutions\": [" } else { b"" })?;
        let (mut printed, mut written) = (0, Ok(()));
        let outcome = if self.all {
            search.for_each_cheapest(&goal, |solution| {
                written = self.print(&problem, solution, printed, &mut out);
                printed += 1;
                if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        } else {
            saved.unwrap_or_else(|| search.cheapest(&goal))
        };
        session.finish();
        written?;
        let (found, stop) = outcome.into_parts();
        if printed == 0 && (many || !self.json) {
            for (place, solution) in found.solutions.iter().enumerate() {
                self.print(&problem, solution, place, &mut out)?;
            }
        }
        if self.json {
            out.write_all(if many { b"\n], " } else { b"{" })?;
            writeln!(
                out,
                "{}{}}}",
                json_fields(&found, stop),
                stamp(&problem, &goal.to_string(), &self.forced)
            )?;
        } else if let Some(summary) = summary(&found, stop) {
            if self.numbers || self.names { note(summary) } else { writeln!(out, "# {summary}")? }
        }
        out.finish()?;
        Ok(match stop {
            Some(stop) if found.best().is_none() => Exit::stopped(stop, "partial search, nothing found yet"),
            Some(stop) if many => Exit::stopped(stop, "the list is partial"),
            Some(stop) => Exit::stopped(stop, "partial search, a cheaper solution may exist"),
            None if found.best().is_some() => Exit::Done,
            None => {
                note(why_none(&problem, &goal));
                Exit::NoSolution
            }
        })
    }

    fn print(
        &self,
        problem: &Problem,
        solution: &Priced,
        place: usize,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let Priced { cost, options } = solution;
        if self.json {
            let comma = if place > 0 { "," } else { "" };
            return write!(out, "{comma}\n{{\"cost\": {cost}, \"options\": {:?}}}", numbers(solution));
        }
        if place > 0 && !self.numbers {
            writeln!(out)?;
        }
        if self.names {
            return options
                .iter()
                .try_for_each(|&option| writeln!(out, "{}", shown(&problem.option_name(option))));
        }
        if !self.numbers && (self.all || self.best.is_some()) {
            writeln!(out, "# cost {cost}")?;
        }
        Printer::new(problem, Layout::new(self.numbers, false)).print(options, out)
    }
}

fn numbers(solution: &Priced) -> Vec<usize> {
    solution.options.iter().map(|option| option.index() + 1).collect()
}

fn status(found: &Cheapest, stop: Option<Stop>) -> &'static str {
    match stop {
        Some(_) => "limit",
        None if found.is_optimal() => "optimal",
        None if found.best().is_some() => "found",
        None => "none",
    }
}

pub fn json_fields(found: &Cheapest, stop: Option<Stop>) -> String {
    let or_null = |text: Option<String>| text.unwrap_or_else(|| "null".into());
    format!(
        "\"status\": \"{}\", \"cost\": {}, \"bound\": {}, \"options\": {}",
        status(found, stop),
        or_null(found.best().map(|best| best.cost.to_string())),
        or_null(found.bound.map(|bound| bound.to_string())),
        or_null(found.best().map(|best| format!("{:?}", numbers(best)))),
    )
}

pub fn summary(found: &Cheapest, stop: Option<Stop>) -> Option<String> {
    let (bound, status) = (found.bound?, status(found, stop));
    let status = if stop.is_some() { "partial" } else { status };
    Some(match found.best().zip(found.gap()) {
        None => format!("{status}: bound {bound}"),
        Some((best, _)) if status == "optimal" => format!("{status}: cost {}, bound {bound}", best.cost),
        Some((best, gap)) => format!("{status}: cost {}, bound {bound}, gap {:.2}%", best.cost, 100.0 * gap),
    })
}

fn why_none(problem: &Problem, goal: &Goal) -> String {
    let problem = goal.apply(problem);
    match goal.at_most {
        Some(limit) if problem.starved_item().is_none() => format!("no solution costs {limit} or less"),
        _ => no_solution(&problem),
    }
}
