//! Covers the items in a fixed order, and merges partial solutions that leave the same state behind.
//!
//! On a board, the state is the ragged edge between the covered cells and the rest:
//!
//! ```text
//! a a b b      a b c c
//! c c . .      a b . .      two ways to one state, which goes on with a count of 2
//! . . . .      . . . .
//! ```
//!
//! The order decides everything, so from time to time samples compare the most promising few.

mod fold;
mod forecast;
mod front;
mod log;
mod remainder;
mod retrace;
mod steps;
#[cfg(test)]
mod tests;
mod worker;

use std::sync::Arc;

use front::{Front, SavedFront, Sweep};
use steps::Steps;

use super::tuning::{
    COMPARISON_PART, EVEN_WORK, FIRST_REVIEW, FORECASTS_COMPARE, HOPELESS_RIVAL, LAST_REVIEW, LEADERS_EDGE,
    LEAST_FOLDED_WORK, MAX_COMPARISON, RESTART_RETURN, REVIEW_GROWTH, REVIEW_RETURN, RIVALS, TRAILING_PART,
};
use super::{Counted, Counter, Question, SavedCounter, Tables, orders};
use crate::LEAN;
use crate::core::instance::Instance;
use crate::core::scheduler::{Method, Status};
use crate::{Limits, Meter, Stop};

pub(crate) struct Sweeps<'a> {
    instance: Arc<Instance>,
    question: Question,
    /// The likely work of listing.
    listing: f64,
    limits: &'a Limits,
    /// The orders that have not started, the narrowest last. None before the first turn.
    waiting: Option<Vec<Vec<u32>>>,
    /// The leader first. Unless they fold, the others wait in case they look better later.
    started: Vec<Runner<'a>>,
    work: u64,
    /// The work at which orders are next compared.
    review: u64,
    symmetry: Symmetry,
    /// How many times its budget the leader's last forecast took, as it does where states have many children.
    overrun: f64,
}

struct Runner<'a> {
    order: Vec<u32>,
    sweep: Box<dyn Sweep + 'a>,
    /// Since it was started or restored.
    work: u64,
}

/// Whether states are merged by symmetry.
#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
enum Symmetry {
    Unknown,
    /// The group is large. At this much work, the sweep starts again with folds if its end is far.
    Offered(u64),
    /// Until this much work, all orders get as much.
    Used(u64),
}

/// The leading sweep. Of the others only the orders are kept.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct SavedSweep {
    order: Vec<u32>,
    front: SavedFront,
    rivals: Vec<Vec<u32>>,
    work: u64,
    review: u64,
    symmetry: Symmetry,
}

impl<'a> Sweeps<'a> {
    pub fn new(instance: Arc<Instance>, question: Question, listing: f64, limits: &'a Limits) -> Self {
        let review = FIRST_REVIEW + REVIEW_RETURN * orders::cost(&instance);
        Self {
            instance,
            question,
            listing,
            limits,
            waiting: None,
            started: Vec::new(),
            work: 0,
            review,
            symmetry: Symmetry::Unknown,
            overrun: 1.0,
        }
    }

    /// `None` if the states need too many words, or the steps too much memory.
    fn start(&self, order: &[u32]) -> Option<Box<dyn Sweep + 'a>> {
        if LEAN {
            return self.start_with::<4>(order);
        }
        let narrow = self.start_with::<1>(order).or_else(|| self.start_with::<2>(order));
        narrow.or_else(|| self.start_with::<4>(order)).or_else(|| self.start_with::<8>(order))
    }

    fn start_with<const W: usize>(&self, order: &[u32]) -> Option<Box<dyn Sweep + 'a>> {
        let bytes = Steps::<W>::bytes(&self.instance, order);
        // A rival must leave room for the leader's states.
        let parts = if self.started.is_empty() { 1 } else { RIVALS };
        let memory = self
            .limits
            .reserve(bytes)
            .ok()
            .filter(|_| parts == 1 || self.limits.room(bytes, parts) == bytes)?;
        let steps = Steps::<W>::new(&self.instance, order)?;
        let mut front = Front::new(steps, Arc::clone(&self.instance), self.question, memory, self.limits);
        if self.folds() {
            front.start_folding();
        }
        Some(Box::new(front))
    }

    /// Folds cost too much once states have multiplied, so it takes a new start.
    fn weigh_folding(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let Some(leader) = self.started.first_mut() else { return Ok(()) };
        let work = self.work.max(LEAST_FOLDED_WORK);
        let forecast = leader.sweep.forecast(work / COMPARISON_PART, f64::INFINITY, meter)?;
        self.symmetry = Symmetry::Offered(REVIEW_GROWTH * work);
        let cost = work.saturating_add(orders::planes::cost(&self.instance));
        if forecast.is_some_and(|left| left > RESTART_RETURN * cost as f64) {
            self.fold(meter)?;
        }
        Ok(())
    }

    /// Starts again with folds, along planes if the instance has any. Otherwise folds may well cost more than they
    /// save, so the leader goes on beside a twin that makes them.
    fn fold(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let Some(leader) = self.started.first() else { return Ok(()) };
        let planes = orders::planes::candidates(&self.instance, &leader.order, meter)?;
        self.symmetry = Symmetry::Used(self.work + EVEN_WORK * planes.len() as u64);
        let kept = usize::from(planes.is_empty());
        self.waiting = Some(if planes.is_empty() {
            vec![leader.order.clone()]
        } else {
            planes.into_iter().rev().collect()
        });
        self.started.truncate(kept);
        Ok(())
    }

    /// Leaves only orders that fold, however short the sweep.
    #[cfg(test)]
    pub fn fold_at_once(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        self.start_next(meter)?;
        self.fold(meter)?;
        self.started.clear();
        Ok(())
    }

    /// Whether the orders that start from now on do.
    fn folds(&self) -> bool {
        !LEAN && matches!(self.symmetry, Symmetry::Used(_))
    }

    /// Samples cannot foresee folds, so those orders really race, and the one that has come furthest leads. Returns
    /// whose turn it is.
    fn next_to_fold(&mut self, meter: &mut Meter) -> Result<usize, Stop> {
        while self.waiting.as_ref().is_some_and(|waiting| !waiting.is_empty()) {
            self.start_next(meter)?;
        }
        self.started.sort_by(|a, b| b.sweep.progress().total_cmp(&a.sweep.progress()));
        let is_even = matches!(self.symmetry, Symmetry::Used(until) if self.work < until);
        let clock =
            |&place: &usize| self.started[place].work * if place == 0 || is_even { 1 } else { TRAILING_PART };
        Ok((0..self.started.len()).min_by_key(clock).unwrap_or(0))
    }

    /// Whether there are orders for samples to choose among.
    fn has_rivals(&self) -> bool {
        !self.folds() && self.started.len() + self.waiting.as_ref().map_or(0, Vec::len) > 1
    }

    /// Returns false if no order is left.
    fn start_next(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        if self.waiting.is_none() {
            let orders = orders::candidates(&self.instance, self.listing, meter)?;
            self.waiting = Some(orders.into_iter().take(RIVALS).rev().collect());
        }
        meter.spend(10 * self.instance.size() + 200 * self.instance.item_count() as u64)?;
        let Some(order) = self.waiting.as_mut().and_then(Vec::pop) else { return Ok(false) };
        self.started.extend(self.start(&order).map(|sweep| Runner { order, sweep, work: 0 }));
        Ok(true)
    }

    fn forecast_of(
        &mut self,
        place: usize,
        budget: u64,
        ceiling: f64,
        meter: &mut Meter,
    ) -> Result<Option<f64>, Stop> {
        let Some(runner) = self.started.get_mut(place) else { return Ok(None) };
        let asked = (budget as f64 / self.overrun) as u64;
        let before = meter.work();
        let mut forecast = runner.sweep.forecast(asked, ceiling, meter)?;
        if forecast.is_none() && asked < budget {
            forecast = runner.sweep.forecast(budget, ceiling, meter)?;
        } else if place == 0 {
            self.overrun = ((meter.work() - before) as f64 / asked.max(1) as f64).max(1.0);
        }
        Ok(forecast)
    }

    /// Spends `budget` on each order, puts the one with the least work left in front, and drops the
    /// worst. Returns that least work.
    fn compare(&mut self, budget: u64, meter: &mut Meter) -> Result<Option<f64>, Stop> {
        // First, so that a run that is stopped in every comparison still gets on.
        self.work += budget * (self.started.len() + self.waiting.as_ref().map_or(0, Vec::len)) as u64;
        self.review = REVIEW_GROWTH * self.work;
        while self.start_next(meter)? {}
        let mut forecasts = Vec::new();
        for place in 0..self.started.len() {
            let edge = if forecasts.is_empty() { 1.0 } else { LEADERS_EDGE };
            let ceiling = HOPELESS_RIVAL * forecasts.iter().flatten().copied().fold(f64::INFINITY, f64::min);
            forecasts.push(self.forecast_of(place, budget, ceiling, meter)?.map(|work| edge * work));
        }
        let mut ranked: Vec<_> = forecasts.into_iter().zip(self.started.drain(..)).collect();
        ranked.sort_by(|a, b| a.0.unwrap_or(f64::INFINITY).total_cmp(&b.0.unwrap_or(f64::INFINITY)));
        let least = ranked.first().and_then(|best| best.0);
        ranked.retain(|rival| rival.0.zip(least).is_none_or(|(own, least)| own <= HOPELESS_RIVAL * least));
        // A leader that is passed keeps its states, which have taken up to a byte for each unit of work.
        let is_last = self.work > LAST_REVIEW || self.limits.room(self.work as usize, 2) < self.work as usize;
        ranked.truncate(if is_last { 1 } else { ranked.len().saturating_sub(2).max(3) });
        self.started.extend(ranked.into_iter().map(|pair| pair.1));
        Ok(least)
    }
}

impl Method for Sweeps<'_> {
    type Answer = Counted;

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Counted>, Stop> {
        let budget = until.saturating_sub(meter.work());
        if !LEAN && matches!(self.symmetry, Symmetry::Offered(due) if self.work >= due) {
            self.weigh_folding(meter)?;
        }
        if self.work > self.review && self.has_rivals() {
            self.compare((self.work / COMPARISON_PART).min(MAX_COMPARISON), meter)?;
        }
        let next = if self.folds() { self.next_to_fold(meter)? } else { 0 };
        let before = meter.work();
        let status = match self.started.get_mut(next) {
            Some(runner) => {
                let status = runner.sweep.advance(meter, before + budget);
                runner.work += meter.work() - before;
                status
            }
            None => match self.start_next(meter)? {
                true => Ok(Status::Paused),
                false => return Ok(Status::Retired),
            },
        };
        self.work += meter.work() - before;
        if matches!(status, Ok(Status::Retired)) {
            self.started.remove(next);
            return Ok(Status::Paused);
        }
        status
    }
}

impl Counter for Sweeps<'_> {
    fn set_up(&self) -> u64 {
        if self.waiting.is_some() { 0 } else { orders::cost(&self.instance) }
    }

    fn hear_of_symmetry(&mut self) {
        if self.symmetry == Symmetry::Unknown && self.question == Question::Count {
            self.symmetry = Symmetry::Offered(0);
        }
    }

    fn forecast(&mut self, budget: u64, meter: &mut Meter) -> Result<Option<f64>, Stop> {
        if self.work > FORECASTS_COMPARE && self.has_rivals() {
            return self.compare((budget / 2).min(MAX_COMPARISON), meter);
        }
        self.forecast_of(0, budget, f64::INFINITY, meter)
    }

    fn save<'t>(&'t self, tables: &mut Tables<'t>) -> Option<SavedCounter> {
        let (Runner { order, sweep: leader, .. }, others) = self.started.split_first()?;
        let rivals = self.waiting.iter().flatten().chain(others.iter().map(|other| &other.order).rev());
        Some(SavedCounter::Sweep(SavedSweep {
            order: order.clone(),
            front: leader.save(tables),
            rivals: rivals.cloned().collect(),
            work: self.work,
            review: self.review,
            symmetry: self.symmetry,
        }))
    }

    fn table_bytes(&self) -> usize {
        self.started.first().map_or(0, |leader| leader.sweep.table_bytes())
    }

    fn restore(&mut self, saved: SavedCounter, tables: &mut Tables) -> Option<()> {
        let SavedCounter::Sweep(saved) = saved else { return None };
        let mut items = saved.rivals.iter().flatten().chain(&saved.order);
        if items.any(|&item| item as usize >= self.instance.item_count()) {
            return None;
        }
        self.symmetry = saved.symmetry;
        let mut leader = self.start(&saved.order)?;
        leader.restore(saved.front, tables)?;
        self.started.push(Runner { order: saved.order, sweep: leader, work: 0 });
        self.waiting = Some(saved.rivals);
        self.work = saved.work;
        self.review = saved.review;
        Some(())
    }
}
