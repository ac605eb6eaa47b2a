//! Runs tasks in slices: alone at first, then on all threads.
//!
//! The calling thread sees every batch and checks the limits, so visitors need not be `Send`.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};

use parking_lot::Mutex;

use super::engines;
use super::walker::{Batch, Walker};
use crate::core::limits::TICK;
use crate::core::pool::Pool;
use crate::core::restrict::Whole;
use crate::core::subproblem::Task;
use crate::{Engine, Limits, Stop};

/// The work between looks at the limits.
pub(crate) const SLICE: u64 = 1 << 18;
/// The work before threads start, and before a task is split.
const SOLO_WORK: u64 = 8 * SLICE;

/// A task that is begun.
pub(crate) struct Running {
    task: Task,
    pub walker: Box<dyn Walker>,
    pub method: &'static str,
    /// Splitting costs a pass over the problem, which the work since the last split must outweigh.
    split_cost: u64,
    work_since_split: u64,
}

impl Running {
    pub fn start(problem: &dyn Whole, task: Task, engine: Engine) -> Self {
        let (walker, method) = engines::walker(problem.part(&task.subproblem), engine);
        Self { task, walker, method, split_cost: problem.part_cost(), work_since_split: 0 }
    }

    /// Adds to `batch`. Returns whether the task is over.
    pub fn advance(&mut self, batch: &mut Batch) -> bool {
        let before = batch.work;
        let over = self.walker.advance(batch);
        self.work_since_split += batch.work - before;
        over
    }

    pub fn share_left(&self) -> f64 {
        self.task.share * self.walker.share_left()
    }

    /// See [`Walker::shed`]. After `all`, the task must not be advanced.
    pub fn shed(&mut self, all: bool) -> Vec<Task> {
        self.work_since_split = 0;
        self.walker.shed(all).into_iter().map(|task| task.within(&self.task)).collect()
    }
}

/// A visit to every solution of some tasks.
pub(crate) struct Walk<'a> {
    pub problem: &'a dyn Whole,
    pub limits: &'a Limits,
    /// Whether batches hold the solutions, or only their number.
    pub keeps: bool,
    /// Whether the tasks that a stop leaves undone are handed back.
    pub resumable: bool,
}

/// How a walk ended.
pub(crate) struct Ending {
    pub result: Result<(), Stop>,
    /// With `resumable`, exactly the solutions that no batch held.
    pub unfinished: Vec<Task>,
}

/// A batch, and the share of the whole that it settles.
type Report = (Batch, f64);

impl Walk<'_> {
    /// Shows every batch to `visit`. If that breaks, the walk ends, and `visit` is called again only
    /// in a resumable walk, for the batches that were under way.
    pub fn run(&self, tasks: Vec<Task>, visit: impl FnMut(&Batch) -> ControlFlow<()>) -> Ending {
        self.resume(None, tasks, visit)
    }

    /// Like [`Self::run`], with one more task that is begun. Shares that no task has count as done.
    pub fn resume(
        &self,
        mut begun: Option<Running>,
        mut tasks: Vec<Task>,
        mut visit: impl FnMut(&Batch) -> ControlFlow<()>,
    ) -> Ending {
        let mut left: f64 =
            tasks.iter().map(|task| task.share).chain(begun.iter().map(Running::share_left)).sum();
        let mut take = |batch: &Batch, settled: f64| {
            left -= settled;
            self.limits.update(|progress| {
                progress.nodes += batch.nodes;
                progress.solutions += batch.count;
                progress.fraction = Some((1.0 - left).clamp(0.0, 1.0));
            });
            visit(batch)
        };
        let (mut batch, mut work) = (Batch::new(self.keeps, u64::MAX), 0);
        let mut may_share = true;
        let start = |task| Running::start(self.problem, task, self.limits.settings().engine);
        while let Some(mut running) = begun.take().or_else(|| tasks.pop().map(start)) {
            let mut share = running.share_left();
            self.limits.update(|progress| progress.method = running.method);
            loop {
                // Short first slices let a visitor that wants few solutions stop early.
                batch.reset((1000 + work).min(SLICE));
                let over = running.advance(&mut batch);
                work += batch.work;
                let now = if over { 0.0 } else { running.share_left() };
                let flow = take(&batch, std::mem::replace(&mut share, now) - now);
                let finished = flow.is_break() || (over && tasks.is_empty());
                let result = if finished { Ok(()) } else { self.limits.check() };
                if finished || result.is_err() {
                    if self.resumable && !over {
                        tasks.extend(running.shed(true));
                    }
                    return Ending { result, unfinished: tasks };
                }
                if may_share && work >= SOLO_WORK + running.split_cost && self.limits.threads() > 1 {
                    let first = Mutex::new((!over).then_some(running));
                    let pool = Pool::new(tasks);
                    let result = self.share_out(&first, &pool, &mut take);
                    tasks = pool.into_tasks();
                    if let Some(result) = result {
                        return Ending { result, unfinished: tasks };
                    }
                    begun = first.into_inner();
                    may_share = false;
                    break;
                }
                if over {
                    break;
                }
            }
        }
        Ending { result: Ok(()), unfinished: tasks }
    }

    /// `None` if the system gives no thread.
    fn share_out(
        &self,
        first: &Mutex<Option<Running>>,
        pool: &Pool<Task>,
        mut take: impl FnMut(&Batch, f64) -> ControlFlow<()>,
    ) -> Option<Result<(), Stop>> {
        let threads = self.limits.threads();
        let (sender, reports) = mpsc::sync_channel::<Report>(2 * threads);
        let workers = std::iter::repeat_n(sender, threads).map(|sender| || self.work(first, pool, sender));
        self.limits.in_parallel(workers, move |started| {
            self.limits.update(|progress| progress.threads = started.max(1));
            let mut result = Ok(());
            let mut is_broken = false;
            loop {
                match reports.recv_timeout(TICK / 2) {
                    Ok((batch, settled)) if !is_broken || self.resumable => {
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
        })
    }

    fn work(&self, first: &Mutex<Option<Running>>, pool: &Pool<Task>, reports: SyncSender<Report>) {
        pool.enlist();
        let mut first = first.lock().take();
        let start = |task| Running::start(self.problem, task, self.limits.settings().engine);
        let (mut batch, mut settled) = (Batch::new(self.keeps, u64::MAX), 0.0);
        while let Some(mut running) = first.take().or_else(|| pool.take().map(start)) {
            settled += running.share_left();
            loop {
                batch.budget = batch.work + SLICE;
                let over = running.advance(&mut batch);
                if self.limits.check().is_err() {
                    pool.close();
                }
                let closed = pool.is_closed();
                let feeds = pool.is_hungry() && running.work_since_split >= SLICE + running.split_cost;
                if !over && (if closed { self.resumable } else { feeds }) {
                    let tasks = running.shed(closed);
                    settled -= tasks.iter().map(|task| task.share).sum::<f64>();
                    pool.give(tasks);
                }
                // Waking the calling thread takes a core from a worker, so bare counts are sent seldom.
                if !batch.solutions.is_empty() || batch.work >= 64 * SLICE {
                    let left = if over || closed { 0.0 } else { running.share_left() };
                    let full = std::mem::replace(&mut batch, Batch::new(self.keeps, u64::MAX));
                    _ = reports.send((full, std::mem::replace(&mut settled, left) - left));
                }
                if over || closed {
                    break;
                }
            }
        }
        _ = reports.send((batch, settled));
    }
}
