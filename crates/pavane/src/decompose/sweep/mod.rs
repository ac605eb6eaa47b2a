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

mod forecast;
mod front;
mod log;
mod retrace;
mod steps;
mod worker;

use std::sync::Arc;

use front::{Front, SavedFront, Sweep};
use steps::Steps;

use super::tuning::{
    COMPARISON_PART, FIRST_REVIEW, FORECASTS_COMPARE, LAST_REVIEW, LEADERS_EDGE, MAX_COMPARISON,
    OVERSTATEMENT, REVIEW_GROWTH, REVIEW_RETURN, RIVALS,
};
use super::{Counted, Counter, Tables, orders};
use crate::core::instance::Instance;
use crate::core::scheduler::{Method, Status};
use crate::{Limits, Meter, Stop};

pub(crate) struct Sweeps<'a> {
    instance: Arc<Instance>,
    makes_diagram: bool,
    /// The likely work of listing.
    listing: f64,
    limits: &'a Limits,
    /// The orders that have not started, the narrowest last. None before the first turn.
    waiting: Option<Vec<Vec<u32>>>,
    /// Only the first moves. The others wait in case they look better later.
    started: Vec<(Vec<u32>, Box<dyn Sweep + 'a>)>,
    work: u64,
    /// The work at which orders are next compared.
    review: u64,
}

/// The leading sweep. Of the others only the orders are kept.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct SavedSweep {
    order: Vec<u32>,
    front: SavedFront,
    rivals: Vec<Vec<u32>>,
    work: u64,
    review: u64,
}

impl<'a> Sweeps<'a> {
    pub fn new(instance: Arc<Instance>, makes_diagram: bool, listing: f64, limits: &'a Limits) -> Self {
        let review = FIRST_REVIEW + REVIEW_RETURN * orders::cost(&instance);
        Self { instance, makes_diagram, listing, limits, waiting: None, started: Vec::new(), work: 0, review }
    }

    pub fn save<'t>(&'t self, tables: &mut Tables<'t>) -> Option<SavedSweep> {
        let ((order, leader), others) = self.started.split_first()?;
        let rivals = self.waiting.iter().flatten().chain(others.iter().map(|other| &other.0).rev());
        Some(SavedSweep {
            order: order.clone(),
            front: leader.save(tables),
            rivals: rivals.cloned().collect(),
            work: self.work,
            review: self.review,
        })
    }

    pub fn table_bytes(&self) -> usize {
        self.started.first().map_or(0, |(_, leader)| leader.table_bytes())
    }

    pub fn restore(&mut self, saved: SavedSweep, tables: &mut Tables) -> Option<()> {
        let mut items = saved.rivals.iter().flatten().chain(&saved.order);
        if items.any(|&item| item as usize >= self.instance.item_count()) {
            return None;
        }
        let mut leader = self.start(&saved.order)?;
        leader.restore(saved.front, tables)?;
        self.started.push((saved.order, leader));
        self.waiting = Some(saved.rivals);
        self.work = saved.work;
        self.review = saved.review;
        Some(())
    }

    /// `None` if the states need too many words, or the steps too much memory.
    fn start(&self, order: &[u32]) -> Option<Box<dyn Sweep + 'a>> {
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
        Some(Box::new(Front::new(steps, self.makes_diagram, memory, self.limits)))
    }

    fn has_rivals(&self) -> bool {
        self.started.len() + self.waiting.as_ref().map_or(0, Vec::len) > 1
    }

    /// Returns false if no order is left.
    fn start_next(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        if self.waiting.is_none() {
            let orders = orders::candidates(&self.instance, OVERSTATEMENT * self.listing, meter)?;
            self.waiting = Some(orders.into_iter().take(RIVALS).rev().collect());
        }
        meter.spend(10 * self.instance.size())?;
        let Some(order) = self.waiting.as_mut().and_then(Vec::pop) else { return Ok(false) };
        self.started.extend(self.start(&order).map(|sweep| (order, sweep)));
        Ok(true)
    }

    /// Spends `budget` on each order, puts the one with the least work left in front, and drops the
    /// worst. Returns that least work.
    fn compare(&mut self, budget: u64, meter: &mut Meter) -> Result<Option<f64>, Stop> {
        // First, so that a run that is stopped in every comparison still gets on.
        self.work += budget * (self.started.len() + self.waiting.as_ref().map_or(0, Vec::len)) as u64;
        self.review = REVIEW_GROWTH * self.work;
        while self.start_next(meter)? {}
        let mut forecasts = Vec::new();
        for (_, sweep) in &mut self.started {
            let edge = if forecasts.is_empty() { 1.0 } else { LEADERS_EDGE };
            forecasts.push(sweep.forecast(budget, meter)?.map(|work| edge * work));
        }
        let mut ranked: Vec<_> = forecasts.into_iter().zip(self.started.drain(..)).collect();
        ranked.sort_by(|a, b| a.0.unwrap_or(f64::INFINITY).total_cmp(&b.0.unwrap_or(f64::INFINITY)));
        let least = ranked.first().and_then(|best| best.0);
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
        if self.work > self.review && self.has_rivals() {
            self.compare((self.work / COMPARISON_PART).min(MAX_COMPARISON), meter)?;
        }
        let before = meter.work();
        let status = match self.started.first_mut() {
            Some((_, leader)) => leader.advance(meter, before + budget),
            None => match self.start_next(meter)? {
                true => Ok(Status::Paused),
                false => return Ok(Status::Retired),
            },
        };
        self.work += meter.work() - before;
        if matches!(status, Ok(Status::Retired)) {
            self.started.remove(0);
            return Ok(Status::Paused);
        }
        status
    }
}

impl Counter for Sweeps<'_> {
    fn set_up(&self) -> u64 {
        if self.waiting.is_some() { 0 } else { orders::cost(&self.instance) }
    }

    fn forecast(&mut self, budget: u64, meter: &mut Meter) -> Result<Option<f64>, Stop> {
        if self.work > FORECASTS_COMPARE && self.has_rivals() {
            return self.compare((budget / 2).min(MAX_COMPARISON), meter);
        }
        self.started.first_mut().map_or(Ok(None), |(_, leader)| leader.forecast(budget, meter))
    }
}
