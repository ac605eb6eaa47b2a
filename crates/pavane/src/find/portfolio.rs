//! The policy of finding: how the strategies share the time.
//!
//! Plain search runs first and alone, so easy problems pay nothing. Then all take turns, on one thread at first
//! and later on all. Once plain search looks like finishing within a few times the work so far, it gets every
//! thread between the rounds.

use std::ops::ControlFlow;

use parking_lot::Mutex;

use super::seeker::{Quest, Seeker};
use super::strategy::{RANDOMISED, STRATEGIES, Strategy};
use super::systematic::{Lent, Systematic};
use super::tuning::{
    CHECKING_PART, ESTIMATE_PART, FIRST_ROUND, LAGGING, LAGS, LEADING, LEADS, LONGEST_ESTIMATE, LONGEST_TURN,
    MATURE_LEARNING, MATURITY, OPENING, SET_UP_WORK, SOLO_WORK, SPRINT, SPRINT_LENGTH, SPRINT_SHARE,
    TURN_PART,
};
use crate::core::instance::Instance;
use crate::core::restrict::Whole;
use crate::core::scheduler::{Method, Policy, Scheduler, Status, Turn};
use crate::search::sparse::Sparse;
use crate::{Engine, Limits, Meter, OptionId, Reservation, Solution, Stop, Subproblem};

struct Entrant<'a> {
    strategy: Strategy,
    share: f64,
    seed: u64,
    has_retired: bool,
    /// Made at its first turn, and away while a thread runs it.
    seeker: Option<(Box<dyn Seeker + 'a>, Reservation<'a>)>,
    /// As of its last turn.
    depth: f64,
    promise: f64,
    lead: f64,
}

struct Portfolio<'a> {
    quest: &'a Quest<'a>,
    scheduler: Scheduler,
    entrants: Vec<Entrant<'a>>,
    found: &'a mut Vec<Solution>,
    wanted: usize,
    is_over: bool,
}

fn offer(found: &mut Vec<Solution>, wanted: usize, solution: &[OptionId]) -> ControlFlow<()> {
    if found.len() < wanted && !found.iter().any(|known| known == solution) {
        found.push(solution.to_vec());
    }
    if found.len() < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

/// Adds solutions to `found` until there are `wanted`. If it ends with fewer, there are no more.
pub(super) fn find(
    whole: &dyn Whole,
    subproblem: &Subproblem,
    wanted: usize,
    limits: &Limits,
    found: &mut Vec<Solution>,
) -> Result<(), Stop> {
    let mut systematic = Systematic::new(whole, subproblem, limits, limits.settings().engine);
    if limits.settings().engine != Engine::Auto {
        return systematic.sprint(u64::MAX, |solution| offer(found, wanted, solution));
    }
    // The sparse engine has the least to set up, and that is most of the time of an easy problem.
    let mut sparse = Systematic::new(whole, subproblem, limits, Engine::Sparse);
    let opening = OPENING + whole.part_cost();
    let sparse_work = if whole.is_dense() { 0 } else { opening / 3 };
    for (search, until) in [(&mut sparse, sparse_work), (&mut systematic, opening)] {
        let mut meter = limits.meter();
        loop {
            match search.advance(&mut meter, until)? {
                Status::Found(solution) if offer(found, wanted, &solution).is_continue() => {}
                Status::Paused => break,
                _ => return Ok(()),
            }
        }
        limits.check()?;
    }
    drop(sparse);
    let Some(instance) = after_forced_moves(whole.part(subproblem)) else { return Ok(()) };
    let systematic = Mutex::new(systematic);
    let quest = Quest::new(&instance, wanted, limits);
    race(Mutex::new(Portfolio::new(&quest, found, wanted, opening)), &systematic, opening, limits)
}

/// How a search with a budget ended.
pub(crate) enum Attempt {
    Found(Solution),
    Refuted,
    Undecided,
}

/// Seeks one solution of a detached instance on this thread, for about `budget`.
pub(crate) fn attempt(whole: &Instance, budget: u64, meter: &mut Meter) -> Result<Attempt, Stop> {
    let limits = meter.limits();
    let everything = Subproblem::default();
    meter.spend(2 * whole.part_cost())?;
    let Some(instance) = after_forced_moves(whole.part(&everything)) else { return Ok(Attempt::Refuted) };
    let systematic = Mutex::new(Systematic::new(whole, &everything, limits, Engine::Auto));
    let quest = Quest::new(&instance, 1, limits);
    let mut found = Vec::new();
    let opening = OPENING + whole.part_cost();
    let shared = Mutex::new(Portfolio::new(&quest, &mut found, 1, opening));
    let mut charged = opening;
    while take_turn(&shared, &systematic, opening + budget, limits) {
        let spent = shared.lock().scheduler.spent;
        meter.spend(spent - std::mem::replace(&mut charged, spent))?;
    }
    let is_over = shared.into_inner().is_over;
    Ok(found.pop().map_or(if is_over { Attempt::Refuted } else { Attempt::Undecided }, Attempt::Found))
}

fn after_forced_moves(instance: Instance) -> Option<Instance> {
    let mut state = Sparse::new(instance);
    let mut forced = Vec::new();
    state.propagate(&mut forced).ok().map(|()| state.remainder(&forced))
}

fn race<'a>(
    mut shared: Mutex<Portfolio<'a>>,
    systematic: &'a Mutex<Systematic>,
    opening: u64,
    limits: &'a Limits,
) -> Result<(), Stop> {
    let mut until = FIRST_ROUND * opening;
    let mut threads = 1;
    let mut is_narrowed = false;
    loop {
        limits.on_threads(threads, || while take_turn(&shared, systematic, until, limits) {});
        let portfolio = shared.get_mut();
        let work = portfolio.scheduler.spent;
        let mut systematic = systematic.lock();
        if portfolio.is_over {
            return Ok(());
        }
        limits.check()?;
        let quest = portfolio.quest;
        if let Some(breaking) = quest.breaking.get().filter(|_| !is_narrowed) {
            is_narrowed = true;
            systematic.narrow(breaking.conditions(&quest.instance.origin));
        }
        // Probes that promise less than is already done have missed most of the tree.
        let short = systematic.work as f64 / 2.0..SPRINT * work as f64;
        let mut estimate = systematic.estimate((work / ESTIMATE_PART).min(LONGEST_ESTIMATE))?;
        if short.contains(&estimate) {
            estimate = systematic.estimate((work / CHECKING_PART).min(LONGEST_ESTIMATE))?;
        }
        if short.contains(&estimate) {
            let length = (SPRINT_SHARE / Strategy::Learning.share(quest)).min(SPRINT_LENGTH);
            let sprint = (length * work as f64).min(2.0 * estimate) as u64;
            systematic.sprint(sprint, |solution| offer(portfolio.found, portfolio.wanted, solution))?;
            portfolio.is_over = portfolio.found.len() >= portfolio.wanted || systematic.is_over();
        }
        if threads == 1 && work >= SOLO_WORK {
            threads = limits.threads();
            for strategy in RANDOMISED.into_iter().cycle().take(threads.saturating_sub(RANDOMISED.len())) {
                portfolio.enter(strategy, limits);
            }
            limits.update(|progress| progress.threads = threads);
        }
        until = 2 * work;
    }
}

/// Returns whether the round goes on for this thread.
fn take_turn<'a>(
    shared: &Mutex<Portfolio<'a>>,
    systematic: &'a Mutex<Systematic>,
    until: u64,
    limits: &'a Limits,
) -> bool {
    let mut portfolio = shared.lock();
    if portfolio.is_over || portfolio.scheduler.spent >= until {
        return false;
    }
    let Some(turn) = Turn::begin(&mut *portfolio) else { return false };
    let mut meter = limits.meter();
    let quest = portfolio.quest;
    let Entrant { strategy, seed, .. } = portfolio.entrants[turn.method];
    let paused = portfolio.entrants[turn.method].seeker.take();
    drop(portfolio);

    let mut seeker = paused.or_else(|| {
        meter.charge(SET_UP_WORK * quest.instance.size());
        let memory = limits.reserve(strategy.bytes(quest.instance)).ok()?;
        Some((strategy.start(quest, seed).unwrap_or_else(|| Box::new(Lent(systematic))), memory))
    });
    let until = meter.work() + turn.slice;
    let status = seeker.as_mut().map_or(Ok(Status::Retired), |(seeker, _)| seeker.advance(&mut meter, until));

    let portfolio = &mut *shared.lock();
    let entrant = &mut portfolio.entrants[turn.method];
    entrant.has_retired = matches!(status, Ok(Status::Retired));
    entrant.seeker = seeker.filter(|_| !entrant.has_retired);
    (entrant.depth, entrant.promise, entrant.lead) =
        entrant.seeker.as_mut().map_or((0.0, 1.0, 1.0), |(it, _)| (it.depth(), it.promise(), it.lead()));
    turn.end(portfolio, meter.work());
    let settles = match status {
        Ok(Status::Found(mut solution)) => {
            solution.sort_unstable();
            offer(portfolio.found, portfolio.wanted, &solution).is_break()
        }
        Ok(status) => matches!(status, Status::Exhausted),
        Err(_) => return false,
    };
    if settles && !std::mem::replace(&mut portfolio.is_over, true) {
        limits.update(|progress| progress.method = strategy.name().unwrap_or(progress.method));
    }
    true
}

impl<'a> Portfolio<'a> {
    fn new(quest: &'a Quest<'a>, found: &'a mut Vec<Solution>, wanted: usize, spent: u64) -> Self {
        let scheduler = Scheduler { accounts: Vec::new(), spent };
        let mut portfolio = Self { quest, scheduler, entrants: Vec::new(), found, wanted, is_over: false };
        for strategy in STRATEGIES {
            portfolio.enter(strategy, quest.limits);
        }
        portfolio
    }

    fn enter(&mut self, strategy: Strategy, limits: &Limits) {
        if !strategy.is_built() {
            return;
        }
        let mut seeds = limits.random(0);
        let seed = std::iter::repeat_with(|| seeds.u64(..)).nth(self.entrants.len()).unwrap_or(0);
        let share = strategy.share(self.quest);
        self.entrants.push(Entrant {
            strategy,
            share,
            seed,
            has_retired: false,
            seeker: None,
            depth: 0.0,
            promise: 1.0,
            lead: 1.0,
        });
        // Cheap strategies start first.
        let set_up = strategy.set_up(self.quest.instance);
        self.scheduler.add();
        self.scheduler.postpone(self.entrants.len() - 1, (set_up as f64 / share) as u64);
    }
}

impl Policy for Portfolio<'_> {
    fn scheduler(&mut self) -> &mut Scheduler {
        &mut self.scheduler
    }

    fn is_ready(&mut self, method: usize) -> bool {
        !self.entrants[method].has_retired && self.scheduler.accounts[method].running == 0
    }

    /// Favours the strategy that has come closest to a solution.
    fn share(&self, method: usize) -> f64 {
        let own = &self.entrants[method];
        let age = (self.scheduler.spent as f64 / MATURITY).sqrt().clamp(1.0, MATURE_LEARNING);
        let maturity = match own.strategy {
            Strategy::Learning => age,
            Strategy::Beliefs => age.powi(-2),
            _ => 1.0,
        };
        let lead = self.entrants.iter().map(|entrant| entrant.lead).fold(1.0, f64::max);
        let lag = match own.strategy {
            Strategy::Learning | Strategy::Quotients => 1.0,
            Strategy::Ejection => lead.sqrt(),
            _ => lead,
        };
        let share = own.share * own.promise * maturity / lag;
        let others = self.entrants.iter().enumerate().filter(|&(other, _)| other != method);
        match own.depth / others.map(|(_, other)| other.depth).fold(0.0, f64::max) {
            depth if LEADS.contains(&depth) => share.max(LEADING * share.min(1.0 / lag)),
            depth if LAGS.contains(&depth) => LAGGING * share,
            _ => share,
        }
    }

    fn slice(&self, method: usize, _: f64) -> u64 {
        let turn = (self.scheduler.spent / TURN_PART).min(LONGEST_TURN);
        (turn as f64 * (2.0 * self.entrants[method].share).min(1.0)) as u64
    }
}
