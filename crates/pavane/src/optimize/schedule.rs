//! Runs the components of a reduced problem in turn, on as many threads as there are, and adds them up.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;

use super::agenda::Method;
use super::best::{Best, Listing};
use super::component::{Component, Resources};
use super::host::Host;
use super::matrix::Matrix;
use super::reduce::Keep;
use super::snapshot::{self, Saving, Snapshot};
use crate::core::instance::Instance;
use crate::core::origin::Origin;

/// Work done on one thread before others start, so that small problems never pay for them.
const SOLO_WORK: u64 = 3_000_000;

/// The bytes for each thread's bases and each tree's open nodes, unless a limit says less.
const MEMORY: usize = 256 << 20;

/// What to look for, and with what.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub keep: Keep,
    pub wanted: usize,
    /// Solutions must cost less than this.
    pub ceiling: u128,
    /// Whether any solution under the ceiling will do.
    pub is_content: bool,
    pub listing: Listing<'a>,
    /// The one tree to use.
    pub only: Option<Method>,
    pub saving: Option<Saving<'a>>,
}

/// Options are those of the matrix that the piece was cut from.
#[derive(Default)]
pub(super) struct Found {
    /// Cheapest first, all under the ceiling.
    pub solutions: Vec<(u128, Vec<u32>)>,
    /// No solution under the ceiling costs less.
    pub bound: u128,
    pub is_complete: bool,
    /// The tree that did best on the largest component.
    pub leader: Option<Method>,
}

/// The sums over all components.
struct Board {
    /// Each component's cost and bound, as last seen.
    standings: Vec<(Option<u128>, u128)>,
    unsolved: usize,
    cost: u128,
    bound: u128,
    /// Components that may still be open, in the order of their next turns.
    queue: VecDeque<usize>,
}

struct Schedule<'a> {
    components: Vec<Component<'a>>,
    board: Mutex<Board>,
    plan: Plan<'a>,
    host: &'a Host<'a>,
    resources: &'a Resources,
    is_complete: AtomicBool,
    turns: AtomicU64,
    shape: u128,
}

/// Searches a piece that has been reduced as `plan.keep` allows.
pub(super) fn search(piece: Matrix, plan: Plan, host: &Host) -> Found {
    let (chosen, paid) = (piece.origin.fixed.clone(), piece.origin.paid);
    let mut parts =
        if plan.keep == Keep::Cheapest { piece.instance.components() } else { vec![piece.instance] };
    let mut origins: Vec<Origin> = parts.iter_mut().map(Instance::detach).collect();
    for origin in &mut origins {
        origin.fixed.clear();
    }
    let parts: Vec<Matrix> = parts.into_iter().map(Matrix::new).collect();
    // A component's solutions go out under the numbers of the whole.
    let lift = |options: &[u32]| -> Vec<u32> {
        chosen.iter().copied().chain(origins[0].lift(options.iter().copied())).collect()
    };
    let filter = plan.listing.filter.map(|filter| move |options: &[u32]| filter(&lift(options)));
    let sink = plan.listing.sink.map(|sink| move |options: &[u32]| sink(&lift(options)));
    let listing = Listing { filter: filter.as_ref().map(|f| f as _), sink: sink.as_ref().map(|f| f as _) };
    let settings = host.settings();
    let share = |limit: u64| (limit / 3 / settings.thread_count() as u64).min(MEMORY as u64) as usize;
    let resources =
        Resources { memory: settings.memory_limit.map_or(MEMORY, share), idle: AtomicUsize::new(0) };
    let component = |index: usize| {
        let matrix = &parts[index];
        let ceiling = plan.ceiling.saturating_sub(paid).min(matrix.costs.iter().sum::<u128>() + 1);
        Component::new(matrix, Best::new(plan.keep, plan.wanted, ceiling, listing), &resources, plan.only)
    };
    let count = parts.len();
    let standings = vec![(None, 0); count];
    let schedule = Schedule {
        components: (0..count).map(component).collect(),
        board: Mutex::new(Board {
            standings,
            unsolved: count,
            cost: paid,
            bound: paid,
            queue: (0..count).collect(),
        }),
        plan,
        host,
        resources: &resources,
        is_complete: AtomicBool::new(false),
        turns: AtomicU64::new(0),
        shape: plan.saving.map_or(0, |_| snapshot::shape(&parts, &origins)),
    };
    if let Some(snapshot) = plan.saving.and_then(|saving| saving.resume) {
        snapshot.restore(schedule.shape, &schedule.components);
    }
    schedule.run();
    schedule.save();

    let mut solutions = vec![(paid, chosen.clone())];
    for (origin, component) in origins.iter().zip(&schedule.components) {
        // Several solutions are wanted only where there is one component.
        let Some(base) = solutions.pop() else { break };
        let found = component.best.solutions();
        for ((cost, options), mut sum) in found.iter().zip(std::iter::repeat_n(base, found.len())) {
            sum.1.extend(origin.lift(options.iter().copied()));
            solutions.push((sum.0 + cost, sum.1));
        }
    }
    solutions.retain(|&(cost, _)| cost < plan.ceiling);
    let largest = schedule.components.iter().max_by_key(|component| component.matrix.size());
    Found {
        solutions,
        bound: schedule.board.lock().bound,
        is_complete: schedule.is_complete.load(Ordering::Acquire),
        leader: largest.map(|component| component.agenda.lock().leader().0),
    }
}

impl Schedule<'_> {
    fn run(&self) {
        let should_stop = || self.host.should_stop();
        let mut meter = self.host.limits.meter().until(&should_stop);
        for (index, component) in self.components.iter().enumerate() {
            component.start(&mut meter);
            self.review(index);
        }
        self.work(SOLO_WORK.max(meter.work()));
        if !self.is_over() {
            self.host.limits.on_threads(self.host.start_threads(), || self.work(u64::MAX));
        }
    }

    fn save(&self) {
        if self.plan.saving.is_some_and(|saving| !(saving.save)(Snapshot::take(self.shape, &self.components)))
        {
            self.host.halt();
        }
    }

    fn is_over(&self) -> bool {
        self.is_complete.load(Ordering::Acquire) || self.host.should_stop()
    }

    /// Takes turns until the search is over or `budget` is spent.
    fn work(&self, mut budget: u64) {
        let (mut misses, mut saved_at) = (0, Instant::now());
        while let Some((index, waiting)) = self.next_component().filter(|_| budget > 0 && !self.is_over()) {
            let should_stop = || self.review(index) || self.is_over();
            let mut meter = self.host.limits.meter().until(&should_stop);
            let seed = self.host.settings().seed.wrapping_add(self.turns.fetch_add(1, Ordering::Relaxed));
            let worked = self.components[index].take_turn(seed, &mut meter);
            self.host.count_nodes(meter.nodes);
            self.review(index);
            if self.plan.saving.is_some_and(|saving| saved_at.elapsed() >= saving.every)
                && self.host.limits.is_calling_thread()
            {
                self.save();
                saved_at = Instant::now();
            }
            budget = budget.saturating_sub(meter.work());
            misses = if worked { 0 } else { misses + 1 };
            if misses >= waiting {
                self.resources.idle.fetch_add(1, Ordering::Relaxed);
                std::thread::sleep(Duration::from_micros(200));
                self.resources.idle.fetch_sub(1, Ordering::Relaxed);
            }
        }
    }

    /// The next open component, and how many there may be.
    fn next_component(&self) -> Option<(usize, usize)> {
        let mut board = self.board.lock();
        while let Some(index) = board.queue.pop_front() {
            if !self.update(&mut board, index) {
                board.queue.push_back(index);
                return Some((index, board.queue.len()));
            }
        }
        self.is_complete.store(true, Ordering::Release);
        None
    }

    /// Brings a component's news to the board, and gives whether the component is closed.
    fn review(&self, index: usize) -> bool {
        self.update(&mut self.board.lock(), index)
    }

    fn update(&self, board: &mut Board, index: usize) -> bool {
        let component = &self.components[index];
        let (old_cost, old_bound) = board.standings[index];
        component.best.lower_ceiling(self.plan.ceiling.saturating_sub(board.bound - old_bound));
        let (bound, is_closed) = component.bound();
        let (cost, bound) = (component.best.cost(), bound.max(old_bound));
        board.standings[index] = (cost, bound);
        board.unsolved -= usize::from(old_cost.is_none() && cost.is_some());
        board.cost = board.cost + cost.unwrap_or(0) - old_cost.unwrap_or(0);
        board.bound += bound - old_bound;
        let total = Some(board.cost).filter(|&cost| board.unsolved == 0 && cost < self.plan.ceiling);
        let is_hopeless = board.bound >= self.plan.ceiling
            || (is_closed && cost.is_none() && !component.best.is_streaming());
        if is_hopeless || (self.plan.is_content && total.is_some()) {
            self.is_complete.store(true, Ordering::Release);
        } else if (cost, bound) != (old_cost, old_bound) {
            self.host.report(total, board.bound);
        }
        is_closed
    }
}
