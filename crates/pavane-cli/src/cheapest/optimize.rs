//! `pavane optimize` and `pavane cover`

use pavane::jobs::{Stamp, Stamped};
use pavane::optimize::{Answer, Goal, Objective, Question};
use pavane::proof::Claim;
use pavane::report::{self, Report};
use pavane::{Cost, ItemKind, Problem};

use super::asked::Partial;
use crate::exit::Exit;
use crate::flags::{CheckpointArgs, Destination, Forced};
use crate::output::flow;
use crate::printer::{Layout, Printer};
use crate::proof::ProofArgs;
use crate::session::SearchArgs;
use crate::source::Source;
use crate::verdict::{no_solution, note_none, prepare_empty_report, summary};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub source: Source,
    /// Print the K best
    #[arg(long, value_name = "K", conflicts_with = "proof", value_parser = clap::value_parser!(u32).range(1..))]
    best: Option<u32>,
    /// Print all that are best, or with --at-most all up to that cost
    #[arg(long, conflicts_with_all = ["best", "checkpoint"])]
    all: bool,
    /// Ask whether one costs no more than this, and stop at the first
    #[arg(long, value_name = "COST")]
    at_most: Option<Cost>,
    #[command(flatten)]
    proof: ProofArgs,
    #[command(flatten)]
    pub layout: Layout,
    #[command(flatten)]
    pub output: Destination,
    #[command(flatten)]
    pub forced: Forced,
    #[command(flatten)]
    pub search: SearchArgs,
    #[command(flatten)]
    pub saving: CheckpointArgs,
}

impl Args {
    fn wants_many(&self) -> bool {
        self.all || self.best.is_some()
    }

    pub fn goal(&self, goal: Goal) -> Goal {
        Goal { any: self.at_most.is_some() && !self.wants_many(), at_most: self.at_most, ..goal }
    }

    pub fn run(&self, question: Question, partial: &Partial) -> anyhow::Result<Exit> {
        let mut files = partial.files(&self.source)?;
        let checkpoint = self.saving.reserve(&mut files)?;
        let mut out = self.output.create(&mut files, self.layout.json.is_on)?;
        let proof = self.proof.create(&mut files)?;
        let many = self.wants_many();
        let objective = question.objective();
        let nothing_found = move |stop| Report::answer(&Problem::new(), &Answer::unknown(objective), stop);
        prepare_empty_report(&out, self.layout.json, None, nothing_found);
        let parsed = self.source.read_for(objective == Objective::Maximize, &self.search.limits)?;
        let problem = &parsed.problem;
        let weights = partial.read_weights(problem, &self.search.limits)?;
        let question = question.weights(weights).best(self.best.unwrap_or(1) as usize);
        let session = match checkpoint {
            _ if self.all => self.search.start_streaming(),
            Some(_) => self.search.start(),
            None => self.search.start_expendable(),
        };
        let search = self.forced.search(problem, &session.settings)?;
        let stamp = Stamp::of_answer(&search, &question);
        prepare_empty_report(&out, self.layout.json, stamp.clone(), nothing_found);
        let saved =
            checkpoint.map(|checkpoint| checkpoint.answer_or_unsaved(&search, &question)).transpose()?;
        let (saved, failure) = saved.unzip();
        let mut printer = Printer::new(problem, self.layout);
        let mut written = Ok(());
        let outcome = if self.all {
            search.for_each_best(&question, |solution| {
                written = printer.print_scored(objective, &solution, &mut out);
                flow(&written, false)
            })
        } else {
            saved.unwrap_or_else(|| search.answer(&question))
        };
        let (found, stop) = outcome.into_parts();
        let unwritten = proof.write(&search, &session.settings, &question, Claim::of_answer(&found), stop);
        session.finish();
        written?;
        let report = Stamped { report: Report::answer(problem, &found, stop), stamp };
        if many && printer.printed == 0 {
            for solution in &found.solutions {
                printer.print_scored(objective, solution, &mut out)?;
            }
        }
        match found.best() {
            _ if many => {}
            _ if self.layout.json.is_on => report::write_line(&mut out, &report)?,
            Some(best) => printer.print(&best.options, &mut out)?,
            None => {}
        }
        if let Some(summary) =
            summary(&found, question.total_weight(problem), stop).filter(|_| !self.layout.json.is_on)
        {
            printer.remark(&summary, &mut out)?;
        }
        if many { printer.finish(&report, out) } else { out.finish() }?;
        if let Some(failure) = failure.flatten() {
            return Err(failure.into());
        }
        unwritten.or(match stop {
            Some(stop) if found.best().is_none() => Exit::stopped(stop, "partial search, nothing found yet"),
            Some(stop) if many => Exit::stopped(stop, "the list is partial"),
            Some(stop) if objective.wants_most() => {
                Exit::stopped(stop, "partial search, a better solution may exist")
            }
            Some(stop) => Exit::stopped(stop, "partial search, a cheaper solution may exist"),
            None if found.best().is_some() => Exit::Done,
            None => note_none(&parsed, &why_none(problem, &question)),
        })
    }
}

fn why_none(problem: &Problem, question: &Question) -> String {
    let goal = question.goal();
    match question.objective() {
        Objective::Budget(budget) => {
            return format!("no solution: the forced options clash, or cost more than {budget}");
        }
        Objective::Reach(share) => {
            return format!("no solution: the options cannot cover {share} of the weight");
        }
        _ => {}
    }
    let is_capped = |&item: &_| matches!(problem.kind(item).in_cover(), ItemKind::Primary { min: 1.., max } if max < goal.demand);
    if let Some(item) = problem.items().find(is_capped) {
        return format!("no solution: the range of item `{}` ends below the demand", problem.item_name(item));
    }
    let problem = goal.apply(problem);
    match goal.at_most {
        Some(limit) if problem.starved_item().is_none() => format!("no solution costs {limit} or less"),
        _ => no_solution(&problem),
    }
}
