//! One search for cheap solutions, from the problem to the outcome.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};

use super::answer::{Answer, Scored};
use super::coverage::Coverage;
use super::goal::Goal;
use super::plan::{Callback, Findings, Keep, Plan};
use super::portfolio::Optimizer;
use super::portfolio::effort::Technique;
use super::presolve::decomposition::Decomposition;
use super::presolve::kernel::kernel;
use super::presolve::reduce::reduce;
use super::presolve::scale::CostScale;
use super::presolve::translate::Translation;
use super::question::{Objective, Question};
use super::textbook;
use crate::LEAN;
use crate::core::limits::TICK;
use crate::{Engine, Limits, OptionId, Outcome, Search, Stop};

/// The solutions that may wait between the search and the caller who lists them.
const BACKLOG: usize = 256;

pub(super) struct CheapestRun<'a> {
    search: &'a Search<'a>,
    question: &'a Question,
    pub limits: &'a Limits,
    pub scale: CostScale,
    complemented: Option<Vec<u32>>,
}

pub(super) fn answer(search: &Search, question: &Question) -> Outcome<Answer> {
    let limits = Limits::start(&search.settings);
    let (run, translation) = CheapestRun::new(search, question, &limits);
    run.conclude(run.find(translation, run.plan(), None).0)
}

pub(super) fn list(
    search: &Search,
    question: &Question,
    mut visit: impl FnMut(Scored) -> ControlFlow<()>,
) -> Outcome<Answer> {
    let question =
        &Question { goal: Goal { best: 1, any: false, ..question.goal.clone() }, ..question.clone() };
    let limits = Limits::start(&search.settings);
    let (run, translation) = CheapestRun::new(search, question, &limits);
    let first = run.plan();
    let (mut found, leader) = run.find(translation, first, None);
    let (Some(&(least, _)), Ok(())) = (found.solutions.first(), found.ending) else {
        return run.conclude(found);
    };
    found.bound = least;
    let ceiling = if question.goal.at_most.is_some() { first.ceiling } else { least + 1 };
    let (sender, solutions) = mpsc::sync_channel(BACKLOG);
    // It stays so if the system refuses the thread.
    found.ending = Err(Stop::MemoryLimit);
    let lister = || {
        let sender = sender;
        let sink = |options: &[u32]| _ = sender.send(run.scored(options));
        let plan = Plan { keep: run.listed(), ceiling, sink: Some(&sink), ..first };
        let translation = Translation::new(search.problem, &search.subproblem, question);
        found.ending = run.find(translation, plan, Some(leader)).0.ending;
    };
    let has_enough = limits.in_parallel([lister], |_| {
        let solutions = solutions;
        loop {
            match solutions.recv_timeout(TICK) {
                Ok(solution) => {
                    if visit(solution).is_break() {
                        limits.halt(Stop::Interrupted);
                        return true;
                    }
                    _ = limits.check();
                }
                Err(RecvTimeoutError::Disconnected) => return false,
                // This reports progress. At a limit, the lister ends.
                Err(RecvTimeoutError::Timeout) => _ = limits.check(),
            }
        }
    });
    if has_enough {
        found.ending = Ok(());
    }
    run.conclude(found)
}

impl<'a> CheapestRun<'a> {
    /// The translation comes apart, so that it can be dropped once it is reduced.
    pub fn new(search: &'a Search, question: &'a Question, limits: &'a Limits) -> (Self, Translation) {
        let translation = Translation::new(search.problem, &search.subproblem, question);
        let scale = translation.scale.clone();
        let complemented = translation.complemented.clone();
        (Self { search, question, limits, scale, complemented }, translation)
    }

    /// The solutions that count when more than one is wanted.
    fn listed(&self) -> Keep {
        if self.question.goal.overlaps { Keep::Minimal } else { Keep::Every }
    }

    pub fn plan(&self) -> Plan<'static> {
        let wanted = if self.question.goal.any { 1 } else { self.question.goal.best.max(1) };
        Plan {
            keep: if wanted == 1 { Keep::Cheapest } else { self.listed() },
            wanted,
            ceiling: self.question.goal.at_most.map_or(u128::MAX, |limit| self.scale.ceiling(limit)),
            is_content: self.question.goal.any,
            effort: u64::MAX,
            filter: None,
            sink: None,
        }
    }

    /// The plan with [`Self::is_minimal_in_whole`] for its filter, if it needs that.
    pub fn filtered<'p>(&self, plan: Plan<'p>, is_minimal: Callback<'p, bool>) -> Plan<'p> {
        let may_mislead = self.search.problem.origin.is_some() || self.question.objective.is_partial();
        let is_filtered = plan.keep == Keep::Minimal && may_mislead;
        Plan { filter: is_filtered.then_some(is_minimal), ..plan }
    }

    /// `None` if there is no solution. After a stop it is less reduced, and not split.
    pub fn presolve(&self, translation: &Translation, keep: Keep) -> Option<Decomposition> {
        let meter = &mut self.limits.meter();
        let reduced = reduce(translation.start(), keep, meter)?;
        let may_fold = !LEAN && keep == Keep::Cheapest && self.limits.check().is_ok();
        let (reduced, lifting) = match may_fold.then(|| kernel(&reduced, meter)).flatten() {
            Some((kernel, lifting)) => (kernel, Some(lifting)),
            None => (reduced, None),
        };
        let decomposition = if self.limits.check().is_ok() {
            Decomposition::new(reduced, keep)
        } else {
            Decomposition::whole(reduced)
        };
        Some(Decomposition { lifting, ..decomposition })
    }

    /// Searches with `only` one tree, or with every method. Also gives the tree that did best.
    fn find(&self, translation: Translation, plan: Plan, only: Option<Technique>) -> (Findings, Technique) {
        let Self { search, limits, .. } = self;
        let is_minimal = |options: &[u32]| self.is_minimal_in_whole(options);
        let plan = self.filtered(plan, &is_minimal);
        if self.is_on_links() {
            let problem = self.question.goal.apply(search.problem);
            return (
                textbook::search(&problem, &search.subproblem, &translation, plan, limits),
                Technique::CheapTree,
            );
        }
        let Some(decomposition) = self.presolve(&translation, plan.keep) else {
            return (Findings::NONE, Technique::CheapTree);
        };
        drop(translation);
        let optimizer = Optimizer::new(&decomposition, plan, only, &self.scale, limits);
        optimizer.run(&|| ());
        (optimizer.findings(), optimizer.leader())
    }

    /// The textbook search knows no other objective.
    fn is_on_links(&self) -> bool {
        self.search.settings.engine == Engine::Links && self.question.objective == Objective::Cheapest
    }

    /// A part's own items can make an option look needed that the whole problem has no use for, and so can an item
    /// that a reach could do without.
    pub fn is_minimal_in_whole(&self, options: &[u32]) -> bool {
        let options = self.own(options);
        let coverage = Coverage::new(self.search.problem, self.question, &options);
        let target = coverage.target();
        let included = &self.search.subproblem.included;
        options.iter().all(|option| included.contains(option) || !coverage.is_spare(*option, target))
    }

    /// The problem's options that a solution of the matrix stands for.
    fn own(&self, options: &[u32]) -> Vec<OptionId> {
        let mut options = options.to_vec();
        options.retain(|&option| (option as usize) < self.search.problem.option_count());
        options.sort_unstable();
        if let Some(all) = &self.complemented {
            options = all.iter().copied().filter(|option| options.binary_search(option).is_err()).collect();
        }
        options.into_iter().map(|option| OptionId::new(option as usize)).collect()
    }

    pub fn scored(&self, options: &[u32]) -> Scored {
        let problem = self.search.problem;
        let mut options = self.own(options);
        let covered = self.question.objective.is_partial().then(|| {
            let mut coverage = Coverage::new(problem, self.question, &options);
            coverage.trim(&mut options, &self.search.subproblem.included);
            options.sort_unstable();
            self.question.weights.amount(coverage.units)
        });
        Scored { cost: problem.total_cost(&options), options, covered }
    }

    pub fn answer(&self, found: &Findings) -> Answer {
        let solutions = found.solutions.iter().map(|(_, options)| self.scored(options)).collect();
        let mut answer = Answer { objective: self.question.objective, solutions, bound: None };
        answer.sort();
        // A search that is content with any solution has not proved it the cheapest.
        let is_settled = found.ending.is_ok() && !(self.question.goal.any && answer.best().is_some());
        answer.bound = if is_settled { answer.score() } else { Some(self.scale.score(found.bound)) };
        answer
    }

    pub fn conclude(&self, found: Findings) -> Outcome<Answer> {
        let answer = self.answer(&found);
        self.limits.update(|progress| {
            progress.cost = answer.score();
            progress.bound = answer.bound;
            progress.method = if self.is_on_links() { "links" } else { "branch and bound" };
        });
        self.limits.finish(answer, found.ending)
    }
}
