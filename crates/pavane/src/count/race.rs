//! The policy of counting: each method gets a share of the time, and all together a small share of what
//! listing would take.

use std::sync::Arc;

use super::listing::{Listing, SavedListing};
use super::orbits::OrbitTree;
use super::tuning::{
    AUDITED_WORK, CREDIT_GROWTH, EARLY, FIRST_FORECAST_PART, FORECAST_PART, HOPELESS_SHARE, LARGE_GROUP,
    LEAST_WEIGHED_WORK, LIKELY_REST, LONG_LISTING, MAX_FIRST_FORECAST, MAX_FORECAST, OVERRUN_CREDIT, PROMISE,
    SHARES, SLICES, SWEEP_CREDIT, TREE_IN_REACH, TREE_LEAD,
};
use crate::LEAN;
use crate::core::instance::Instance;
use crate::core::scheduler::{Policy, Scheduler, Status, Turn};
use crate::decompose::{
    CostTreeCounter, Counted, Counter, Question, SavedCounter, Sweeps, Tables, TreeCounter,
};
use crate::{Limits, Stop};

const SWEEP: usize = 0;
const TREE: usize = 1;
/// The methods before it are counters.
const ORBITS: usize = 2;
const NAMES: [&str; 3] = ["sweep", "tree", "orbits"];

pub(super) struct Race<'a> {
    instance: Arc<Instance>,
    limits: &'a Limits,
    standing: Standing,
    /// None once they have retired.
    counters: [Option<Box<dyn Counter + 'a>>; ORBITS],
    /// Whether a counter's forecast was too high, and it has had no turn since.
    is_refused: [bool; ORBITS],
    /// The listing so far, which goes on if nothing beats it.
    pub listing: Listing,
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Standing {
    scheduler: Scheduler,
    orbits: OrbitTree,
    /// What each counter may spend with no forecast, because it is small or has shown promise.
    credits: [f64; ORBITS],
    /// The sweep's last forecast, or 0, and its work by then.
    sweep_left: (f64, u64),
}

#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct SavedRace {
    standing: Standing,
    listing: SavedListing,
    has_retired: [bool; ORBITS],
    counters: [Option<SavedCounter>; ORBITS],
}

pub(super) enum Verdict {
    Counted(Counted),
    /// Nothing beats listing the leaves of the tree.
    List,
}

impl<'a> Race<'a> {
    /// `work` is the likely work of the whole listing.
    pub fn new(
        instance: Arc<Instance>,
        question: Question,
        listing: Listing,
        work: f64,
        limits: &'a Limits,
    ) -> Self {
        let sweeps = Box::new(Sweeps::new(Arc::clone(&instance), question, work, limits));
        let tree: Option<Box<dyn Counter>> = match question {
            _ if LEAN => None,
            Question::ByCost => Some(Box::new(CostTreeCounter::new(Arc::clone(&instance), limits))),
            _ => Some(Box::new(TreeCounter::new(Arc::clone(&instance), question, limits))),
        };
        Self {
            standing: Standing {
                scheduler: Scheduler::new(SHARES.len()),
                orbits: if listing.is_split {
                    OrbitTree::without_promise(work)
                } else {
                    OrbitTree::new(work)
                },
                credits: [(work / 4.0).min(SWEEP_CREDIT) + OVERRUN_CREDIT * listing.work as f64, 0.0],
                sweep_left: (0.0, 0),
            },
            counters: [Some(sweeps), tree],
            is_refused: [false; ORBITS],
            listing,
            instance,
            limits,
        }
    }

    pub fn save<'t>(&'t mut self, tables: &mut Tables<'t>) -> SavedRace {
        SavedRace {
            standing: self.standing.clone(),
            listing: self.listing.save(),
            has_retired: self.counters.each_ref().map(Option::is_none),
            counters: self.counters.each_ref().map(|counter| counter.as_ref()?.save(tables)),
        }
    }

    pub fn restore(
        instance: Arc<Instance>,
        saved: SavedRace,
        mut tables: Tables,
        limits: &'a Limits,
    ) -> Option<Self> {
        let mut race =
            Self::new(instance, Question::Count, saved.listing.into(), saved.standing.orbits.work(), limits);
        race.standing = Some(saved.standing).filter(|it| it.scheduler.accounts.len() == SHARES.len())?;
        for (method, counter) in saved.counters.into_iter().enumerate().rev() {
            race.counters[method].take_if(|_| saved.has_retired[method]);
            if let Some(counter) = counter {
                race.counter(method)?.restore(counter, &mut tables)?;
            }
        }
        Some(race)
    }

    pub fn into_parts(self) -> (OrbitTree, Listing) {
        (self.standing.orbits, self.listing)
    }

    fn orbits(&self) -> &OrbitTree {
        &self.standing.orbits
    }

    /// One turn of one method.
    pub fn step(&mut self) -> Result<Option<Verdict>, Stop> {
        self.limits.check()?;
        self.weigh_sweep();
        let Some(turn) = Turn::begin(self) else {
            self.limits.check()?;
            let is_settled = self.standing.orbits.confirm(&self.instance, &mut self.limits.meter())?;
            return Ok(is_settled.then_some(Verdict::List));
        };
        let method = turn.method;
        let mut meter = self.limits.meter();
        let status = match self.counter(method) {
            Some(counter) => counter.advance(&mut meter, turn.slice),
            None => self.standing.orbits.grow(&self.instance, &mut meter).map(|()| Status::Paused),
        };
        turn.end(self, meter.work());
        if self.orbits().order >= LARGE_GROUP {
            for counter in self.counters.iter_mut().flatten() {
                counter.hear_of_symmetry();
            }
        }
        self.limits.update(|progress| {
            progress.nodes += meter.nodes;
            progress.method = if method == ORBITS { progress.method } else { NAMES[method] };
        });
        match status? {
            Status::Found(counted) => return Ok(Some(Verdict::Counted(counted))),
            Status::Retired => self.retire(method),
            Status::Paused | Status::Exhausted => {}
        }
        Ok(None)
    }

    fn counter(&mut self, method: usize) -> Option<&mut (dyn Counter + 'a)> {
        self.counters.get_mut(method)?.as_deref_mut()
    }

    /// Whether a counter that has spent `work` seems likely to beat listing, if it can tell. It pays for the forecast.
    fn promises(&mut self, method: usize, work: u64) -> Option<bool> {
        let listing = self.orbits().work();
        let least = (listing / FIRST_FORECAST_PART).min(MAX_FIRST_FORECAST) as u64;
        let budget = (work.max(least) / FORECAST_PART).min(MAX_FORECAST);
        let forecast = self.forecast(method, budget)?;
        let is_early = listing > LONG_LISTING && (work as f64) < EARLY * listing;
        Some(forecast < PROMISE[usize::from(is_early)] * listing)
    }

    fn forecast(&mut self, method: usize, budget: u64) -> Option<f64> {
        let mut meter = self.limits.meter();
        let forecast = self.counter(method)?.forecast(budget, &mut meter).ok().flatten();
        let spent = &mut self.standing.scheduler.accounts[method].spent;
        *spent += meter.work();
        if method == SWEEP {
            // A checkpoint has no infinity.
            self.standing.sweep_left = (forecast.unwrap_or(0.0).min(f64::MAX), *spent);
        }
        forecast
    }

    /// About the most that the tree decomposition has left, once it has a plan.
    fn tree_left(&self) -> Option<f64> {
        self.counters[TREE].as_ref()?.outlook()
    }

    /// Now and then asks the sweep what it has left, if the tree decomposition is within reach.
    fn weigh_sweep(&mut self) {
        let spent = self.standing.scheduler.accounts[SWEEP].spent;
        let is_due = spent > LEAST_WEIGHED_WORK.max(3 * self.standing.sweep_left.1);
        if is_due && self.tree_left().is_some_and(|left| left < TREE_IN_REACH * spent as f64) {
            self.forecast(SWEEP, (spent / FORECAST_PART).min(MAX_FORECAST));
        }
    }

    fn tree_share(&self) -> f64 {
        let Some(left) = self.tree_left() else { return SHARES[SWEEP] };
        if left > self.orbits().work() {
            return HOPELESS_SHARE;
        }
        // Forecasts of wide sweeps are too low, so after a while the work so far counts too.
        let spent = self.standing.scheduler.accounts[SWEEP].spent;
        let likely =
            if spent > LEAST_WEIGHED_WORK { LIKELY_REST * self.standing.scheduler.spent as f64 } else { 0.0 };
        let lead = self.standing.sweep_left.0.max(likely) / left.max(1.0);
        (SHARES[SWEEP] * lead.min(TREE_LEAD)).max(SHARES[TREE])
    }

    fn retire(&mut self, method: usize) {
        self.counters[method] = None;
    }

    /// What a save would have to write.
    pub fn table_bytes(&self) -> usize {
        self.counters.iter().flatten().map(|counter| counter.table_bytes()).sum()
    }
}

impl Policy for Race<'_> {
    fn scheduler(&mut self) -> &mut Scheduler {
        &mut self.standing.scheduler
    }

    fn is_ready(&mut self, method: usize) -> bool {
        if method == ORBITS {
            return self.standing.orbits.has_promise(&self.instance);
        }
        if self.counter(method).is_none() {
            return false;
        }
        let work = self.standing.scheduler.accounts[method].spent + self.set_up(method);
        let listing = self.orbits().work();
        let credit = self.standing.credits[method];
        if work as f64 <= credit + (SHARES[method] * listing).min(AUDITED_WORK) {
            return true;
        }
        if self.is_refused[method] {
            return false;
        }
        let promises = if work as f64 <= listing { self.promises(method, work) } else { Some(false) };
        match promises {
            Some(true) => self.standing.credits[method] = CREDIT_GROWTH * work as f64,
            None if work as f64 <= credit + SHARES[method] * listing => {}
            // A small one stays, in case the listing turns out longer. A forecast that was stopped says nothing.
            _ if work as f64 <= AUDITED_WORK || self.limits.check().is_err() => {
                self.is_refused[method] = true
            }
            _ => self.retire(method),
        }
        !self.is_refused[method] && self.counter(method).is_some()
    }

    fn share(&self, method: usize) -> f64 {
        if method == TREE { self.tree_share() } else { SHARES[method] }
    }

    fn slice(&self, method: usize, _: f64) -> u64 {
        (self.standing.scheduler.accounts[method].spent / 8).clamp(*SLICES.start(), *SLICES.end())
    }

    fn review(&mut self, method: usize) {
        if method != ORBITS {
            self.is_refused[method] = false;
        }
    }

    fn set_up(&self, method: usize) -> u64 {
        match self.counters.get(method) {
            Some(counter) => counter.as_ref().map_or(0, |counter| counter.set_up()),
            None => self.orbits().next_cost(&self.instance),
        }
    }
}
