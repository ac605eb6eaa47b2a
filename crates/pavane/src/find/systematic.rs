//! The listing engines as one strategy, and the judgement of when to stake everything on them.

use std::ops::ControlFlow;

use parking_lot::Mutex;

use super::seeker::Seeker;
use crate::core::restrict::Whole;
use crate::core::scheduler::{Method, Status};
use crate::core::subproblem::Task;
use crate::search::driver::{OpenWork, Walk};
use crate::search::tuning::SLICE;
use crate::search::walker::Batch;
use crate::{Engine, Limits, Meter, OptionId, Solution, Stop, Subproblem};

pub(super) struct Systematic<'a> {
    walk: Walk<'a>,
    subproblem: Subproblem,
    open: OpenWork,
    /// The latest solutions, and how many of them were handed out.
    batch: Batch,
    taken: usize,
    pub work: u64,
    /// The sum of the estimates, each times the work of its probes, and the sum of that work.
    estimates: (f64, f64),
}

impl<'a> Systematic<'a> {
    pub fn new(whole: &'a dyn Whole, subproblem: &Subproblem, limits: &'a Limits, engine: Engine) -> Self {
        let walk = Walk { engine, ..Walk::listing(whole, limits) };
        Self {
            walk,
            subproblem: subproblem.clone(),
            open: OpenWork::whole(subproblem),
            batch: Batch::new(true, 1),
            taken: 0,
            work: 0,
            estimates: (0.0, 0.0),
        }
    }

    /// Starts afresh, with these conditions too.
    pub fn narrow(&mut self, conditions: Subproblem) {
        self.subproblem.included.extend(conditions.included);
        self.subproblem.excluded.extend(conditions.excluded);
        self.open = OpenWork::whole(&self.subproblem);
        self.estimates = (0.0, 0.0);
    }

    pub fn is_over(&self) -> bool {
        self.open.is_empty() && self.taken == self.batch.solutions.len()
    }

    /// Searches on all threads for about `budget`, or until `take` breaks.
    pub fn sprint(
        &mut self,
        budget: u64,
        mut take: impl FnMut(&[OptionId]) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        let taken = std::mem::replace(&mut self.taken, self.batch.solutions.len());
        let mut is_done = self.batch.solutions.iter().skip(taken).try_for_each(&mut take).is_break();
        let until = self.work.saturating_add(budget);
        Walk { resumable: budget < u64::MAX, ..self.walk }.run(&mut self.open, |batch| {
            self.work += batch.work;
            is_done = is_done || batch.solutions.iter().try_for_each(&mut take).is_break();
            if is_done || self.work >= until { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }

    /// The likely work of the whole search, by these further probes and all earlier ones.
    pub fn estimate(&mut self, budget: u64) -> Result<f64, Stop> {
        let limits = self.walk.limits;
        let mut fresh = self.walk.start(Task::whole(&self.subproblem));
        let probe = fresh.walker.probe(
            budget,
            &mut limits.random(budget + self.estimates.1 as u64),
            &mut limits.meter(),
        )?;
        self.estimates.0 += probe.work * budget as f64;
        self.estimates.1 += budget as f64;
        Ok(self.estimates.0 / self.estimates.1)
    }
}

impl Method for Systematic<'_> {
    type Answer = Solution;

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Solution>, Stop> {
        while self.taken == self.batch.solutions.len() {
            if self.open.is_empty() {
                return Ok(Status::Exhausted);
            }
            if meter.work() >= until {
                return Ok(Status::Paused);
            }
            self.walk.limits.check()?;
            self.taken = 0;
            self.batch.clear();
            self.walk.step(&mut self.open, &mut self.batch, (until - meter.work()).min(SLICE));
            self.work += self.batch.work;
            meter.charge(self.batch.work);
        }
        self.taken += 1;
        Ok(Status::Found(self.batch.solutions[self.taken - 1].to_vec()))
    }
}

/// Between rounds the portfolio needs it back, for a sprint.
pub(super) struct Lent<'a, 'b>(pub &'a Mutex<Systematic<'b>>);

impl Method for Lent<'_, '_> {
    type Answer = Solution;

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Solution>, Stop> {
        let before = meter.work();
        let status = self.0.lock().advance(meter, until);
        // The shares were measured with the listing engines' work counted twice.
        meter.charge(meter.work() - before);
        status
    }
}

impl Seeker for Lent<'_, '_> {}
