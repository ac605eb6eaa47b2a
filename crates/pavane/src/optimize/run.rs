//! One search for cheap solutions, from the problem to the outcome.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};

use super::answer::{Cheapest, Priced};
use super::goal::Goal;
use super::plan::{Callback, Findings, Keep, Plan};
use super::portfolio::Optimizer;
use super::portfolio::effort::Technique;
use super::presolve::decomposition::Decomposition;
use super::presolve::reduce::reduce;
use super::presolve::scale::CostScale;
use super::presolve::translate::Translation;
use super::textbook;
use crate::core::limits::TICK;
use crate::{Engine, ItemId, Limits, OptionId, Outcome, Search, Stop};

/// The solutions that may wait between the search and the caller who lists them.
const BACKLOG: usize = 256;

pub(super) struct CheapestRun<'a> {
    search: &'a Search<'a>,
    goal: &'a Goal,
    limits: &'a Limits,
    pub scale: CostScale,
}

pub(super) fn cheapest(search: &Search, goal: &Goal) -> Outcome<Cheapest> {
    let limits = Limits::start(&search.settings);
    let (run, translation) = CheapestRun::new(search, goal, &limits);
    run.conclude(run.find(translation, run.plan(), None).0)
}

pub(super) fn list(
    search: &Search,
    goal: &Goal,
    mut visit: impl FnMut(&Priced) -> ControlFlow<()>,
) -> Outcome<Cheapest> {
    let goal = &Goal { best: 1, any: false, ..goal.clone() };
    let limits = Limits::start(&search.settings);
    let (run, translation) = CheapestRun::new(search, goal, &limits);
    let first = run.plan();
    let (mut found, leader) = run.find(translation, first, None);
    let (Some(&(least, _)), Ok(())) = (found.solutions.first(), found.ending) else {
        return run.conclude(found);
    };
    found.bound = least;
    let ceiling = if goal.at_most.is_some() { first.ceiling } else { least + 1 };
    let (sender, solutions) = mpsc::sync_channel(BACKLOG);
    // It stays so if the system refuses the thread.
    found.ending = Err(Stop::MemoryLimit);
    let lister = || {
        let sender = sender;
        let sink = |options: &[u32]| _ = sender.send(run.priced(options));
        let plan = Plan { keep: run.listed(), ceiling, sink: Some(&sink), ..first };
        let translation = Translation::new(search.problem, &search.subproblem, goal);
        found.ending = run.find(translation, plan, Some(leader)).0.ending;
    };
    let has_enough = limits.in_parallel([lister], |_| {
        let solutions = solutions;
        loop {
            match solutions.recv_timeout(TICK) {
                Ok(solution) if visit(&solution).is_break() => {
                    limits.halt(Stop::Interrupted);
                    return true;
                }
                Err(RecvTimeoutError::Disconnected) => return false,
                // This reports progress. At a limit, the lister ends.
                _ => _ = limits.check(),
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
    pub fn new(search: &'a Search, goal: &'a Goal, limits: &'a Limits) -> (Self, Translation) {
        let translation = Translation::new(search.problem, &search.subproblem, goal);
        (Self { search, goal, limits, scale: translation.scale.clone() }, translation)
    }

    /// The solutions that count when more than one is wanted.
    fn listed(&self) -> Keep {
        if self.goal.overlaps { Keep::Minimal } else { Keep::Every }
    }

    pub fn plan(&self) -> Plan<'static> {
        let wanted = if self.goal.any { 1 } else { self.goal.best.max(1) };
        Plan {
            keep: if wanted == 1 { Keep::Cheapest } else { self.listed() },
            wanted,
            ceiling: self.goal.at_most.map_or(u128::MAX, |limit| self.scale.ceiling(limit)),
            is_content: self.goal.any,
            filter: None,
            sink: None,
        }
    }

    /// The plan with [`Self::is_minimal_in_whole`] for its filter, if it needs that.
    pub fn filtered<'p>(&self, plan: Plan<'p>, is_minimal: Callback<'p, bool>) -> Plan<'p> {
        let is_filtered = plan.keep == Keep::Minimal && self.search.problem.origin.is_some();
        Plan { filter: is_filtered.then_some(is_minimal), ..plan }
    }

    /// `None` if there is no solution. After a stop it is less reduced, and not split.
    pub fn presolve(&self, translation: &Translation, keep: Keep) -> Option<Decomposition> {
        let reduced = reduce(translation.start(), keep, &mut self.limits.meter())?;
        Some(if self.limits.check().is_ok() {
            Decomposition::new(reduced, keep)
        } else {
            Decomposition::whole(reduced)
        })
    }

    /// Searches with `only` one tree, or with every method. Also gives the tree that did best.
    fn find(&self, translation: Translation, plan: Plan, only: Option<Technique>) -> (Findings, Technique) {
        let Self { search, limits, .. } = self;
        let is_minimal = |options: &[u32]| self.is_minimal_in_whole(options);
        let plan = self.filtered(plan, &is_minimal);
        if search.settings.engine == Engine::Links {
            let problem = self.goal.apply(search.problem);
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

    /// A part's own items can make an option look needed that the whole problem has no use for.
    pub fn is_minimal_in_whole(&self, options: &[u32]) -> bool {
        let problem = self.search.problem;
        let options = self.priced(options).options;
        let mut counts = vec![0; problem.item_count()];
        for item in options.iter().flat_map(|&option| problem.items_of(option)) {
            counts[item.index()] += 1;
        }
        let is_tight = |item: ItemId| counts[item.index()] == self.goal.bounds(problem, item).0;
        options.iter().all(|option| {
            self.search.subproblem.included.contains(option)
                || problem.own_entries(*option).any(|(item, _)| is_tight(item))
        })
    }

    fn priced(&self, options: &[u32]) -> Priced {
        let mut options: Vec<_> = options.iter().map(|&option| OptionId::new(option as usize)).collect();
        options.sort_unstable();
        Priced { cost: self.search.problem.total_cost(&options), options }
    }

    pub fn conclude(&self, found: Findings) -> Outcome<Cheapest> {
        let mut solutions: Vec<_> =
            found.solutions.into_iter().map(|(_, options)| self.priced(&options)).collect();
        solutions.sort();
        let cost = solutions.first().map(|best| best.cost);
        // A search that is content with any solution has not proved it the cheapest.
        let is_settled = found.ending.is_ok() && !(self.goal.any && cost.is_some());
        let bound = if is_settled { cost } else { Some(self.scale.cost(found.bound)) };
        self.limits.update(|progress| {
            progress.cost = cost;
            progress.bound = bound;
            progress.method =
                if self.search.settings.engine == Engine::Links { "links" } else { "branch and bound" };
        });
        self.limits.finish(Cheapest { solutions, bound }, found.ending)
    }
}
