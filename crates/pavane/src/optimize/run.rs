//! One search for cheap solutions, from the problem to the outcome.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};

use parking_lot::Mutex;
use web_time::Instant;

use super::answer::{Cheapest, Priced};
use super::goal::Goal;
use super::plan::{Findings, Keep, Plan};
use super::portfolio::Optimizer;
use super::portfolio::effort::Technique;
use super::presolve::decomposition::Decomposition;
use super::presolve::reduce::reduce;
use super::presolve::translate::Translation;
use super::snapshot::{self, Saving, Snapshot};
use super::textbook;
use crate::core::limits::TICK;
use crate::{Engine, ItemId, Limits, OptionId, Outcome, Search, Stop};

/// The solutions that may wait between the search and the caller who lists them.
const BACKLOG: usize = 256;

struct Run<'a> {
    search: &'a Search<'a>,
    goal: &'a Goal,
    limits: &'a Limits,
    translation: Translation,
}

pub(crate) fn cheapest(search: &Search, goal: &Goal, saving: Option<Saving>) -> Outcome<Cheapest> {
    let limits = Limits::start(&search.settings);
    let run = Run::new(search, goal, &limits);
    run.conclude(run.find(run.plan(), None, saving).0)
}

pub(super) fn list(
    search: &Search,
    goal: &Goal,
    mut visit: impl FnMut(&Priced) -> ControlFlow<()>,
) -> Outcome<Cheapest> {
    let goal = &Goal { best: 1, any: false, ..goal.clone() };
    let limits = Limits::start(&search.settings);
    let run = Run::new(search, goal, &limits);
    let first = run.plan();
    let (mut found, leader) = run.find(first, None, None);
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
        found.ending = run.find(plan, Some(leader), None).0.ending;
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

impl<'a> Run<'a> {
    fn new(search: &'a Search, goal: &'a Goal, limits: &'a Limits) -> Self {
        Self { search, goal, limits, translation: Translation::new(search.problem, &search.subproblem, goal) }
    }

    /// The solutions that count when more than one is wanted.
    fn listed(&self) -> Keep {
        if self.goal.overlaps { Keep::Minimal } else { Keep::Every }
    }

    fn plan(&self) -> Plan<'static> {
        let wanted = if self.goal.any { 1 } else { self.goal.best.max(1) };
        Plan {
            keep: if wanted == 1 { Keep::Cheapest } else { self.listed() },
            wanted,
            ceiling: self.goal.at_most.map_or(u128::MAX, |limit| self.translation.scale.ceiling(limit)),
            is_content: self.goal.any,
            filter: None,
            sink: None,
        }
    }

    /// Searches with `only` one tree, or with every method. Also gives the tree that did best.
    fn find(&self, plan: Plan, only: Option<Technique>, saving: Option<Saving>) -> (Findings, Technique) {
        let Self { search, limits, translation, .. } = self;
        let is_minimal = |options: &[u32]| self.is_minimal_in_whole(options);
        let is_filtered = plan.keep == Keep::Minimal && search.problem.origin.is_some();
        let plan = Plan { filter: is_filtered.then_some(&is_minimal as _), ..plan };
        if search.settings.engine == Engine::Links {
            let problem = self.goal.apply(search.problem);
            return (
                textbook::search(&problem, &search.subproblem, translation, plan, limits),
                Technique::CheapTree,
            );
        }
        let Some(reduced) = reduce(translation.start(), plan.keep, &mut limits.meter()) else {
            return (Findings { solutions: Vec::new(), bound: 0, ending: Ok(()) }, Technique::CheapTree);
        };
        let decomposition = Decomposition::new(reduced, plan.keep);
        let optimizer = Optimizer::new(&decomposition, plan, only, &translation.scale, limits);
        // Reductions that were cut short leave other components than a later run will have.
        match saving.filter(|_| limits.check().is_ok()) {
            None => optimizer.run(&|| ()),
            Some(saving) => {
                let shape = snapshot::shape(&decomposition.components);
                if let Some(snapshot) = saving.resume {
                    snapshot.restore(shape, &optimizer.components);
                }
                let saved_at = Mutex::new(Instant::now());
                let save = || {
                    if !(saving.save)(Snapshot::take(shape, &optimizer.components)) {
                        limits.halt(Stop::Interrupted);
                    }
                    *saved_at.lock() = Instant::now();
                };
                optimizer.run(&|| {
                    if limits.is_calling_thread() && saved_at.lock().elapsed() >= saving.every {
                        save()
                    }
                });
                save();
            }
        }
        (optimizer.findings(), optimizer.leader())
    }

    /// A part's own items can make an option look needed that the whole problem has no use for.
    fn is_minimal_in_whole(&self, options: &[u32]) -> bool {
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

    fn conclude(&self, found: Findings) -> Outcome<Cheapest> {
        let mut solutions: Vec<_> =
            found.solutions.into_iter().map(|(_, options)| self.priced(&options)).collect();
        solutions.sort();
        let cost = solutions.first().map(|best| best.cost);
        // A search that is content with any solution has not proved it the cheapest.
        let is_settled = found.ending.is_ok() && !(self.goal.any && cost.is_some());
        let bound = if is_settled { cost } else { Some(self.translation.scale.cost(found.bound)) };
        self.limits.update(|progress| {
            progress.cost = cost;
            progress.bound = bound;
            progress.method =
                if self.search.settings.engine == Engine::Links { "links" } else { "branch and bound" };
        });
        self.limits.finish(Cheapest { solutions, bound }, found.ending)
    }
}
