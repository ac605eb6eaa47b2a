//! Runs tasks in slices: alone at first, then on all threads.
//!
//! The calling thread sees every harvest and keeps the watch, so visitors need not be `Send`.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};

use super::instance::Whole;
use super::pool::Pool;
use super::walker::{Harvest, Task, Walker};
use super::watch::{TICK, Watch};
use super::{Engine, Stop, engines};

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

    /// Adds to `harvest`. Returns whether the task is over.
    pub fn advance(&mut self, harvest: &mut Harvest) -> bool {
        let before = harvest.work;
        let over = self.walker.advance(harvest);
        self.work_since_split += harvest.work - before;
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
    pub watch: &'a Watch,
    /// Whether harvests hold the solutions, or only their number.
    pub keeps: bool,
    /// Whether the tasks that a stop leaves undone are handed back.
    pub resumable: bool,
}

/// How a walk ended.
pub(crate) struct Ending {
    pub result: Result<(), Stop>,
    /// With `resumable`, exactly the solutions that no harvest held.
    pub unfinished: Vec<Task>,
}

/// A harvest, and the share of the whole that it settles.
type Report = (Harvest, f64);

impl Walk<'_> {
    /// Shows every harvest to `visit`. If that breaks, the walk ends, and `visit` is called again only
    /// in a resumable walk, for the harvests that were under way.
    pub fn run(&self, tasks: Vec<Task>, visit: impl FnMut(&Harvest) -> ControlFlow<()>) -> Ending {
        self.resume(None, tasks, visit)
    }

    /// Like [`Self::run`], with one more task that is begun. Shares that no task has count as done.
    pub fn resume(
        &self,
        mut begun: Option<Running>,
        mut tasks: Vec<Task>,
        mut visit: impl FnMut(&Harvest) -> ControlFlow<()>,
    ) -> Ending {
        let mut left: f64 =
            tasks.iter().map(|task| task.share).chain(begun.iter().map(Running::share_left)).sum();
        let mut take = |harvest: &Harvest, settled: f64| {
            left -= settled;
            self.watch.update(|progress| {
                progress.nodes += harvest.nodes;
                progress.solutions += harvest.count;
                progress.fraction = Some((1.0 - left).clamp(0.0, 1.0));
            });
            visit(harvest)
        };
        let (mut harvest, mut work) = (Harvest::new(self.keeps, u64::MAX), 0);
        let start = |task| Running::start(self.problem, task, self.watch.settings.engine);
        while let Some(mut running) = begun.take().or_else(|| tasks.pop().map(start)) {
            let mut share = running.share_left();
            self.watch.update(|progress| progress.method = running.method);
            loop {
                // Short first slices let a visitor that wants few solutions stop early.
                harvest.reset((1000 + work).min(SLICE));
                let over = running.advance(&mut harvest);
                work += harvest.work;
                let now = if over { 0.0 } else { running.share_left() };
                let flow = take(&harvest, std::mem::replace(&mut share, now) - now);
                let finished = flow.is_break() || (over && tasks.is_empty());
                let result = if finished { Ok(()) } else { self.watch.poll() };
                if finished || result.is_err() {
                    if self.resumable && !over {
                        tasks.extend(running.shed(true));
                    }
                    return Ending { result, unfinished: tasks };
                }
                if work >= SOLO_WORK + running.split_cost && self.watch.threads() > 1 {
                    return self.share_out(self.watch.threads(), (!over).then_some(running), tasks, take);
                }
                if over {
                    break;
                }
            }
        }
        Ending { result: Ok(()), unfinished: tasks }
    }

    fn share_out(
        &self,
        threads: usize,
        mut first: Option<Running>,
        tasks: Vec<Task>,
        mut take: impl FnMut(&Harvest, f64) -> ControlFlow<()>,
    ) -> Ending {
        self.watch.update(|progress| progress.threads = threads);
        let pool = Pool::new(tasks, threads);
        let (mut result, mut broken) = (Ok(()), false);
        std::thread::scope(|scope| {
            let (sender, reports) = mpsc::sync_channel::<Report>(2 * threads);
            let _closer = Closer(&pool);
            for _ in 0..threads {
                let (sender, running, pool) = (sender.clone(), first.take(), &pool);
                scope.spawn(move || self.work(running, pool, sender));
            }
            drop(sender);
            loop {
                match reports.recv_timeout(TICK / 2) {
                    Ok((harvest, settled)) if !broken || self.resumable => {
                        broken |= take(&harvest, settled).is_break();
                    }
                    Err(RecvTimeoutError::Disconnected) => break,
                    _ => {}
                }
                if !broken {
                    result = result.and_then(|()| self.watch.poll());
                }
                if broken || result.is_err() {
                    pool.close();
                }
            }
        });
        Ending { result, unfinished: pool.into_tasks() }
    }

    fn work(&self, mut first: Option<Running>, pool: &Pool<Task>, reports: SyncSender<Report>) {
        let _closer = Closer(pool);
        let start = |task| Running::start(self.problem, task, self.watch.settings.engine);
        let (mut harvest, mut settled) = (Harvest::new(self.keeps, u64::MAX), 0.0);
        while let Some(mut running) = first.take().or_else(|| pool.take().map(start)) {
            settled += running.share_left();
            loop {
                harvest.budget = harvest.work + SLICE;
                let over = running.advance(&mut harvest);
                let closed = pool.is_closed();
                let feeds = pool.is_hungry() && running.work_since_split >= SLICE + running.split_cost;
                if !over && (if closed { self.resumable } else { feeds }) {
                    let tasks = running.shed(closed);
                    settled -= tasks.iter().map(|task| task.share).sum::<f64>();
                    pool.give(tasks);
                }
                // Waking the calling thread takes a core from a worker, so bare counts are sent seldom.
                if !harvest.solutions.is_empty() || harvest.work >= 64 * SLICE {
                    let left = if over || closed { 0.0 } else { running.share_left() };
                    let full = std::mem::replace(&mut harvest, Harvest::new(self.keeps, u64::MAX));
                    _ = reports.send((full, std::mem::replace(&mut settled, left) - left));
                }
                if over || closed {
                    break;
                }
            }
        }
        _ = reports.send((harvest, settled));
    }
}

/// Closes the pool when a thread panics, so that the others do not wait for it for ever.
pub(crate) struct Closer<'a, T>(pub &'a Pool<T>);

impl<T> Drop for Closer<'_, T> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.close();
        }
    }
}
