//! Runs tasks in slices: alone at first, then on all threads.
//!
//! The calling thread sees every batch, so visitors need not be `Send`.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};

use parking_lot::Mutex;

use super::engines;
use super::tuning::{FIRST_SLICE, REPORT_WORK, SLICE, SOLO_WORK};
use super::walker::{Batch, Walker};
use crate::core::limits::TICK;
use crate::core::pool::Pool;
use crate::core::restrict::Whole;
use crate::core::subproblem::Task;
use crate::{Engine, Limits, Stop, Subproblem};

/// A task that is begun.
pub(crate) struct Running {
    task: Task,
    pub walker: Box<dyn Walker>,
    method: &'static str,
    work_since_split: u64,
}

impl Running {
    /// Adds to `batch`. Returns whether the task is over.
    pub fn advance(&mut self, batch: &mut Batch) -> bool {
        let before = batch.work;
        let is_over = self.walker.advance(batch);
        self.work_since_split += batch.work - before;
        is_over
    }

    fn share_left(&self) -> f64 {
        self.task.share * self.walker.share_left()
    }

    /// See [`Walker::shed`]. After `all`, the task must not be advanced.
    pub fn shed(&mut self, all: bool) -> Vec<Task> {
        self.work_since_split = 0;
        self.walker.shed(all).into_iter().map(|task| task.within(&self.task)).collect()
    }
}

/// The solutions that a walk has yet to visit.
#[derive(Default)]
pub(crate) struct OpenWork {
    pub running: Option<Running>,
    tasks: Vec<Task>,
}

impl OpenWork {
    pub fn new(tasks: Vec<Task>) -> Self {
        Self { running: None, tasks }
    }

    pub fn whole(subproblem: &Subproblem) -> Self {
        Self::new(vec![Task::whole(subproblem)])
    }

    pub fn is_empty(&self) -> bool {
        self.running.is_none() && self.tasks.is_empty()
    }

    pub fn share_left(&self) -> f64 {
        self.tasks.iter().map(Task::total_share).sum::<f64>() + self.running_share()
    }

    fn running_share(&self) -> f64 {
        self.running.as_ref().map_or(0.0, Running::share_left)
    }

    /// All of it as tasks, for saving.
    pub fn tasks(&mut self) -> Vec<Task> {
        if let Some(mut running) = self.running.take() {
            self.tasks.extend(running.shed(true));
        }
        self.tasks.clone()
    }
}

/// A way to visit solutions.
#[derive(Clone, Copy)]
pub(crate) struct Walk<'a> {
    pub whole: &'a dyn Whole,
    pub limits: &'a Limits,
    pub engine: Engine,
    /// Whether batches hold the solutions, or only their number.
    pub keeps: bool,
    /// Whether a break or a stop must leave open exactly the solutions that no batch held.
    pub resumable: bool,
}

/// A batch, and the share of the whole that it settles.
type Delivery = (Batch, f64);

impl<'a> Walk<'a> {
    pub fn counting(whole: &'a dyn Whole, limits: &'a Limits) -> Self {
        Self { whole, limits, engine: limits.settings().engine, keeps: false, resumable: false }
    }

    pub fn listing(whole: &'a dyn Whole, limits: &'a Limits) -> Self {
        Self { keeps: true, ..Self::counting(whole, limits) }
    }

    /// The task must have no forks.
    pub fn start(&self, task: Task) -> Running {
        let (walker, method) = engines::walker(self.whole.part(&task.subproblem), self.engine, self.limits);
        self.limits.update(|progress| progress.method = method);
        Running { task, walker, method, work_since_split: 0 }
    }

    fn ensure_begun(&self, open: &mut OpenWork) {
        if open.running.is_none()
            && let Some(mut task) = open.tasks.pop()
        {
            open.tasks.extend(task.split_forks());
            open.running = Some(self.start(task));
        }
    }

    /// Adds about `work` of one task to `batch`, on this thread.
    pub fn step(&self, open: &mut OpenWork, batch: &mut Batch, work: u64) {
        self.ensure_begun(open);
        let nodes = batch.nodes;
        batch.budget = batch.work + work;
        let Some(running) = &mut open.running else { return };
        let is_over = running.advance(batch);
        self.limits.update(|progress| {
            progress.nodes += batch.nodes - nodes;
            progress.method = running.method;
        });
        open.running.take_if(|_| is_over);
    }

    /// Shows every batch to `visit`. If that breaks, the walk ends, and `visit` is called again only
    /// in a resumable walk, for the batches that were under way. Shares that no task has count as done.
    pub fn run(
        &self,
        open: &mut OpenWork,
        mut visit: impl FnMut(&Batch) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        let mut left = open.share_left();
        let mut take = |batch: &Batch, settled: f64| {
            left -= settled;
            self.limits.update(|progress| {
                progress.solutions += batch.count;
                progress.fraction = Some((1.0 - left).clamp(0.0, 1.0));
            });
            visit(batch)
        };
        let mut batch = Batch::new(self.keeps, u64::MAX);
        let mut work = 0;
        let mut solo_work = SOLO_WORK + self.whole.part_cost();
        while !open.is_empty() {
            batch.clear();
            if open.running.is_none() {
                batch.set_up = self.whole.part_cost();
            }
            self.ensure_begun(open);
            let share = open.running_share();
            self.step(open, &mut batch, (FIRST_SLICE + work).min(SLICE));
            work += batch.work;
            if take(&batch, share - open.running_share()).is_break() || open.is_empty() {
                break;
            }
            self.limits.check()?;
            if work >= solo_work {
                match self.share_out(open, &mut take) {
                    Some(result) => return result,
                    None => solo_work = u64::MAX,
                }
            }
        }
        Ok(())
    }

    /// `None` if there is no other thread to be had.
    fn share_out(
        &self,
        open: &mut OpenWork,
        mut take: impl FnMut(&Batch, f64) -> ControlFlow<()>,
    ) -> Option<Result<(), Stop>> {
        // Each thread sets up its own engine, which takes about a byte for each unit of work.
        let threads = self.limits.threads_within(self.whole.part_cost() as usize);
        if threads == 1 {
            return None;
        }
        let first = Mutex::new(open.running.take());
        let pool = Pool::new(std::mem::take(&mut open.tasks));
        let (sender, reports) = mpsc::sync_channel::<Delivery>(2 * threads);
        let workers = std::iter::repeat_n(sender, threads).map(|sender| || self.work(&first, &pool, sender));
        let result = self.limits.in_parallel(workers, |started| {
            // Owned here, so that a panic in the visitor frees the workers that wait to report.
            let reports = reports;
            self.limits.update(|progress| progress.threads = started.max(1));
            let mut result = Ok(());
            let mut is_broken = false;
            loop {
                match reports.recv_timeout(TICK / 2) {
                    Ok((batch, settled)) if !is_broken || self.resumable => {
                        self.limits.update(|progress| progress.nodes += batch.nodes);
                        is_broken |= take(&batch, settled).is_break();
                    }
                    Err(RecvTimeoutError::Disconnected) => return (started > 0).then_some(result),
                    _ => {}
                }
                if !is_broken {
                    result = self.limits.check();
                }
                if is_broken || result.is_err() {
                    pool.close();
                }
            }
        });
        *open = OpenWork { running: first.into_inner(), tasks: pool.into_tasks() };
        result
    }

    fn work(&self, first: &Mutex<Option<Running>>, pool: &Pool<Task>, reports: SyncSender<Delivery>) {
        pool.enlist();
        let mut first = first.lock().take();
        let next = || {
            let mut task = pool.take()?;
            pool.give(task.split_forks());
            Some(self.start(task))
        };
        // Splitting costs a pass over the problem, which the work since the last split must outweigh.
        let split_cost = SLICE + self.whole.part_cost();
        let mut batch = Batch::new(self.keeps, u64::MAX);
        let mut settled = 0.0;
        while let Some(mut running) = first.take().or_else(next) {
            settled += running.share_left();
            batch.set_up += self.whole.part_cost();
            loop {
                batch.budget = batch.work + SLICE;
                let is_over = running.advance(&mut batch);
                if self.limits.check().is_err() {
                    pool.close();
                }
                let is_closed = pool.is_closed();
                let feeds = pool.is_hungry() && running.work_since_split >= split_cost;
                if !is_over && (if is_closed { self.resumable } else { feeds }) {
                    let tasks = running.shed(is_closed);
                    settled -= tasks.iter().map(Task::total_share).sum::<f64>();
                    pool.give(tasks);
                }
                if !batch.solutions.is_empty() || batch.work + batch.set_up >= REPORT_WORK {
                    let left = if is_over || is_closed { 0.0 } else { running.share_left() };
                    let full = std::mem::replace(&mut batch, Batch::new(self.keeps, u64::MAX));
                    _ = reports.send((full, std::mem::replace(&mut settled, left) - left));
                }
                if is_over || is_closed {
                    break;
                }
            }
        }
        _ = reports.send((batch, settled));
    }
}
