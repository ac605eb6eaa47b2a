//! One search for cheap solutions, from the problem to the outcome.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};

use super::agenda::Method;
use super::best::Listing;
use super::host::Host;
use super::reduce::{Keep, reduce};
use super::schedule::{self, Found, Plan};
use super::snapshot::Saving;
use super::translate::Translation;
use super::{Cheapest, Goal, Priced, textbook};
use crate::core::limits::TICK;
use crate::{Engine, ItemId, Limits, OptionId, Outcome, Search, Stop};

pub(crate) fn cheapest(search: &Search, goal: &Goal, saving: Option<Saving>) -> Outcome<Cheapest> {
    let limits = Limits::start(&search.settings);
    let translation = Translation::new(search.problem, &search.subproblem, goal);
    let host = Host::new(&limits, &translation);
    let found = find(search, goal, translation, Plan { saving, ..plan(goal, &host) }, &host);
    conclude(search, &found, goal.any, &limits, &host)
}

pub(super) fn list(
    search: &Search,
    goal: &Goal,
    mut visit: impl FnMut(&Priced) -> ControlFlow<()>,
) -> Outcome<Cheapest> {
    let goal = &Goal { best: 1, any: false, ..goal.clone() };
    let limits = Limits::start(&search.settings);
    let translate = || Translation::new(search.problem, &search.subproblem, goal);
    let translation = translate();
    let host = Host::new(&limits, &translation);
    let first = plan(goal, &host);
    let mut found = find(search, goal, translation, first, &host);
    if let Some(&(least, _)) = found.solutions.first().filter(|_| found.is_complete) {
        found.bound = least;
        let ceiling = if goal.at_most.is_some() { first.ceiling } else { least + 1 };
        let only = Some(found.leader.unwrap_or(Method::LinearTree));
        let (sender, solutions) = mpsc::sync_channel(256);
        let (host, mut is_broken) = (&host, false);
        let mut is_complete = false;
        let lister = || {
            let sender = sender;
            let sink = |options: &[u32]| sender.send(priced(search, options)).unwrap_or_else(|_| host.halt());
            let listing = Listing { sink: Some(&sink), filter: None };
            let plan = Plan { keep: listed(goal), ceiling, listing, only, ..first };
            is_complete = find(search, goal, translate(), plan, host).is_complete;
        };
        limits.in_parallel([lister], |started| {
            if started == 0 {
                limits.halt(Stop::MemoryLimit);
            }
            while !is_broken {
                match solutions.recv_timeout(TICK) {
                    Ok(solution) => is_broken = visit(&solution).is_break(),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                host.should_stop();
            }
            host.halt();
            drop(solutions);
        });
        found.is_complete = is_complete || is_broken;
    }
    conclude(search, &found, false, &limits, &host)
}

/// The solutions that count when more than one is wanted.
fn listed(goal: &Goal) -> Keep {
    if goal.overlaps { Keep::Minimal } else { Keep::Every }
}

fn plan(goal: &Goal, host: &Host) -> Plan<'static> {
    let wanted = if goal.any { 1 } else { goal.best.max(1) };
    Plan {
        keep: if wanted == 1 { Keep::Cheapest } else { listed(goal) },
        wanted,
        ceiling: goal.at_most.map_or(u128::MAX, |limit| host.ceiling(limit)),
        is_content: goal.any,
        listing: Listing::default(),
        only: None,
        saving: None,
    }
}

fn find(search: &Search, goal: &Goal, translation: Translation, plan: Plan, host: &Host) -> Found {
    let is_minimal = |options: &[u32]| is_minimal_in_whole(search, goal, options);
    let is_filtered = plan.keep == Keep::Minimal && search.problem.origin.is_some();
    let mut plan =
        Plan { listing: Listing { filter: is_filtered.then_some(&is_minimal as _), ..plan.listing }, ..plan };
    if search.settings.engine == Engine::Links {
        let problem = goal.apply(search.problem);
        return textbook::search(&problem, &search.subproblem, &translation.matrix, plan, host);
    }
    let should_stop = || host.should_stop();
    let reduced = reduce(translation.start(), plan.keep, &mut host.limits.meter().until(&should_stop));
    drop(translation);
    // Reductions that were cut short leave other components than a later run will have.
    plan.saving = plan.saving.filter(|_| host.stop().is_none());
    reduced
        .map_or(Found { is_complete: true, ..Found::default() }, |piece| schedule::search(piece, plan, host))
}

/// A part's own items can make an option look needed that the whole problem has no use for.
fn is_minimal_in_whole(search: &Search, goal: &Goal, options: &[u32]) -> bool {
    let (problem, options) = (search.problem, priced(search, options).options);
    let mut counts = vec![0; problem.item_count()];
    options.iter().flat_map(|&option| problem.items_of(option)).for_each(|item| counts[item.index()] += 1);
    let is_tight = |item: ItemId| counts[item.index()] == goal.bounds(problem, item).0;
    options.iter().all(|option| {
        search.subproblem.included.contains(option)
            || problem.own_entries(*option).any(|(item, _)| is_tight(item))
    })
}

fn priced(search: &Search, options: &[u32]) -> Priced {
    let mut options: Vec<_> = options.iter().map(|&option| OptionId::new(option as usize)).collect();
    options.sort_unstable();
    Priced { cost: search.problem.total_cost(&options), options }
}

/// `is_content` says that a complete search has not proved its solution the cheapest.
fn conclude(
    search: &Search,
    found: &Found,
    is_content: bool,
    limits: &Limits,
    host: &Host,
) -> Outcome<Cheapest> {
    let mut solutions: Vec<_> = found.solutions.iter().map(|(_, options)| priced(search, options)).collect();
    solutions.sort();
    let cost = solutions.first().map(|best| best.cost);
    let is_settled = found.is_complete && !(is_content && cost.is_some());
    let bound = if is_settled { cost } else { Some(host.cost(found.bound)) };
    let method = if search.settings.engine == Engine::Links { "links" } else { "branch and bound" };
    limits.update(|progress| (progress.cost, progress.bound, progress.method) = (cost, bound, method));
    // A search halts with no limit only when a save has failed, which its caller reports.
    let stop = (!found.is_complete).then(|| host.stop().unwrap_or(Stop::Interrupted));
    limits.finish(Cheapest { solutions, bound }, stop.map_or(Ok(()), Err))
}
