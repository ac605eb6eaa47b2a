//! The listing engines as one strategy, and the judgement of when to stake everything on them.

use std::ops::ControlFlow;

use crate::core::restrict::Whole;
use crate::core::subproblem::Task;
use crate::search::driver::{Running, SLICE, Walk};
use crate::search::engines;
use crate::search::walker::{Batch, Probe};
use crate::{Engine, Limits, OptionId, Stop, Subproblem};

pub(super) struct Systematic<'a> {
    problem: &'a dyn Whole,
    subproblem: &'a Subproblem,
    limits: &'a Limits,
    engine: Engine,
    running: Option<Running>,
    tasks: Vec<Task>,
    pub work: u64,
}

impl<'a> Systematic<'a> {
    pub fn new(
        problem: &'a dyn Whole,
        subproblem: &'a Subproblem,
        limits: &'a Limits,
        engine: Engine,
    ) -> Self {
        Self {
            problem,
            subproblem,
            limits,
            engine,
            running: None,
            tasks: vec![Task::whole(subproblem)],
            work: 0,
        }
    }

    pub fn is_over(&self) -> bool {
        self.running.is_none() && self.tasks.is_empty()
    }

    /// Searches on this thread for about `budget`, or until `take` breaks.
    pub fn advance(&mut self, budget: u64, mut take: impl FnMut(&[OptionId]) -> ControlFlow<()>) {
        let (mut batch, until) = (Batch::new(true, 1), self.work + budget);
        while self.work < until && self.limits.check().is_ok() {
            let start = |task| Running::start(self.problem, task, self.engine);
            self.running = self.running.take().or_else(|| self.tasks.pop().map(start));
            let Some(running) = &mut self.running else { return };
            batch.reset((until - self.work).min(SLICE));
            let (over, method) = (running.advance(&mut batch), running.method);
            self.running.take_if(|_| over);
            self.work += batch.work;
            self.limits.update(|progress| {
                (progress.method, progress.nodes) = (method, progress.nodes + batch.nodes)
            });
            if batch.solutions.iter().try_for_each(&mut take).is_break() {
                return;
            }
        }
    }

    /// The same on all threads.
    pub fn sprint(
        &mut self,
        budget: u64,
        mut take: impl FnMut(&[OptionId]) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        let walk =
            Walk { problem: self.problem, limits: self.limits, keeps: true, resumable: budget < u64::MAX };
        let (until, mut is_done) = (self.work.saturating_add(budget), false);
        let ending = walk.resume(self.running.take(), std::mem::take(&mut self.tasks), |batch| {
            self.work += batch.work;
            is_done = is_done || batch.solutions.iter().try_for_each(&mut take).is_break();
            if is_done || self.work >= until { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.tasks = ending.unfinished;
        ending.result
    }

    /// The likely work of the whole search.
    pub fn estimate(&self, budget: u64) -> f64 {
        let mut walker = engines::walker(self.problem.part(self.subproblem), self.limits.settings().engine).0;
        Probe::mean(&mut *walker, budget, &mut fastrand::Rng::with_seed(budget)).work
    }
}
