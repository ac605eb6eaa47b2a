//! Runs the components of a reduced problem in turn, on as many threads as there are, and adds them up.

pub(super) mod component;
mod core_share;
pub(super) mod effort;
mod frontier;
mod local_share;
mod tuning;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

use self::component::ComponentSearch;
use self::effort::Technique;
use self::tuning::{ITEM_BYTES, ONE_BYTES, OPTION_BYTES, SOLO_WORK};
use super::incumbents::Incumbents;
use super::matrix::Matrix;
use super::plan::{Findings, Keep, Plan};
use super::presolve::decomposition::Decomposition;
use super::presolve::scale::CostScale;
use crate::{Limits, Stop};

/// How long a thread with nothing to do waits before it asks again.
const NAP: Duration = Duration::from_micros(200);

/// The sums over all components.
struct Totals {
    /// Each component's cost and bound, as last seen.
    standings: Vec<(Option<u128>, u128)>,
    unsolved: usize,
    cost: u128,
    bound: u128,
    /// Components that may still be open, in the order of their next turns.
    queue: VecDeque<usize>,
}

pub(super) struct Optimizer<'a> {
    pub decomposition: &'a Decomposition,
    pub components: Vec<ComponentSearch<'a>>,
    totals: Mutex<Totals>,
    plan: Plan<'a>,
    scale: &'a CostScale,
    limits: &'a Limits,
    idle_threads: AtomicUsize,
    is_complete: AtomicBool,
    turns: AtomicU64,
}

fn working_bytes(matrix: &Matrix) -> usize {
    ITEM_BYTES * matrix.item_count() + OPTION_BYTES * matrix.option_count() + ONE_BYTES * matrix.one_count()
}

impl<'a> Optimizer<'a> {
    /// The problem has been reduced as `plan.keep` allows. `only` is the one tree to use.
    pub fn new(
        decomposition: &'a Decomposition,
        plan: Plan<'a>,
        only: Option<Technique>,
        scale: &'a CostScale,
        limits: &'a Limits,
    ) -> Self {
        let paid = decomposition.paid;
        let count = decomposition.components.len();
        let mut components = Vec::with_capacity(count);
        for (matrix, origin) in &decomposition.components {
            let ceiling = plan.ceiling.saturating_sub(paid).min(matrix.costs.iter().sum::<u128>() + 1);
            components.push(ComponentSearch::new(
                matrix,
                Incumbents::new(Plan { ceiling, ..plan }, origin, limits),
                only,
                limits,
            ));
        }
        let totals = Totals {
            standings: vec![(None, 0); count],
            unsolved: count,
            cost: paid,
            bound: paid,
            queue: (0..count).collect(),
        };
        Self {
            decomposition,
            components,
            totals: totals.into(),
            plan,
            scale,
            limits,
            idle_threads: 0.into(),
            is_complete: false.into(),
            turns: 0.into(),
        }
    }

    /// Offers each component what it has of a solution of the problem, where that solves it.
    pub fn suggest(&self, solution: &[u32]) {
        let mut solution = solution.to_vec();
        solution.sort_unstable();
        for ((matrix, origin), component) in self.decomposition.components.iter().zip(&self.components) {
            let own: Vec<u32> = if solution.len() < origin.options.len() {
                solution
                    .iter()
                    .filter_map(|option| Some(origin.options.binary_search(option).ok()? as u32))
                    .collect()
            } else {
                matrix
                    .option_numbers()
                    .filter(|&own| solution.binary_search(&origin.options[own as usize]).is_ok())
                    .collect()
            };
            if matrix.is_solution(&own) {
                component.incumbents.offer(matrix, own);
            }
        }
    }

    /// Searches to the end or a limit. Each thread calls `between_turns`.
    pub fn run(&self, between_turns: &(dyn Fn() + Sync)) {
        let mut meter = self.limits.meter();
        for (index, component) in self.components.iter().enumerate() {
            component.start(&mut meter);
            self.review(index);
        }
        let matrices = self.components.iter().map(|component| component.matrix);
        let thread_bytes = matrices.map(working_bytes).max().unwrap_or(0);
        let _first_thread = self.limits.reserve(thread_bytes).inspect_err(|&stop| self.limits.halt(stop));
        self.work(SOLO_WORK.max(meter.work()), between_turns);
        if !self.is_over() {
            let threads = self.limits.threads_within(thread_bytes);
            let _other_threads = self.limits.reserve((threads - 1) * thread_bytes);
            self.limits.update(|progress| progress.threads = threads);
            self.limits.on_threads(threads, || self.work(self.plan.effort, between_turns));
        }
    }

    pub fn findings(&self) -> Findings {
        Findings { solutions: self.solutions(), bound: self.totals.lock().bound, ending: self.ending() }
    }

    fn solutions(&self) -> Vec<(u128, Vec<u32>)> {
        let Decomposition { fixed, paid, components, lifting } = self.decomposition;
        if self.plan.keep != Keep::Cheapest {
            let mut solutions = self.components[0].incumbents.lifted(self.plan.ceiling.saturating_sub(*paid));
            for (cost, _) in &mut solutions {
                *cost += paid;
            }
            return solutions;
        }
        let mut cost = *paid;
        let mut options = fixed.clone();
        for ((matrix, origin), component) in components.iter().zip(&self.components) {
            let Some(cheapest) = component.incumbents.cheapest() else { return Vec::new() };
            cost += matrix.cost_of(&cheapest);
            options.extend(cheapest.iter().map(|&option| origin.options[option as usize]));
        }
        if let Some(lifting) = lifting {
            cost -= lifting.complete(&mut options);
        }
        if cost < self.plan.ceiling { vec![(cost, options)] } else { Vec::new() }
    }

    /// The tree that did best on the largest component.
    pub fn leader(&self) -> Technique {
        let largest = self.components.iter().max_by_key(|component| component.matrix.size());
        largest.map_or(Technique::LinearTree, |component| component.effort.lock().leader().0)
    }

    /// Whether the search is complete, or else what stopped it. One that is still running counts as interrupted.
    fn ending(&self) -> Result<(), Stop> {
        if self.is_complete.load(Ordering::Acquire) {
            Ok(())
        } else {
            self.limits.check().and(Err(Stop::Interrupted))
        }
    }

    fn is_over(&self) -> bool {
        self.is_complete.load(Ordering::Acquire) || self.limits.check().is_err()
    }

    /// Takes turns until the search is over or `budget` is spent.
    fn work(&self, mut budget: u64, between_turns: &dyn Fn()) {
        let mut misses = 0;
        while let Some((index, waiting)) = self.next_component().filter(|_| budget > 0 && !self.is_over()) {
            let is_moot = || self.review(index) || self.is_over();
            let mut meter = self.limits.meter().until(&is_moot);
            let seed = self.limits.random(self.turns.fetch_add(1, Ordering::Relaxed)).get_seed();
            // A turn also stops when its component closes, so it is the limits that say whether to go on.
            let had_work =
                self.components[index].take_turn(seed, &self.idle_threads, &mut meter) != Ok(false);
            self.limits.update(|progress| progress.nodes += meter.nodes);
            self.review(index);
            between_turns();
            budget = budget.saturating_sub(if had_work { meter.work() } else { NAP.as_nanos() as u64 });
            misses = if had_work { 0 } else { misses + 1 };
            if misses >= waiting {
                self.idle_threads.fetch_add(1, Ordering::Relaxed);
                std::thread::sleep(NAP);
                self.idle_threads.fetch_sub(1, Ordering::Relaxed);
            }
        }
    }

    /// The next open component, and how many there may be.
    fn next_component(&self) -> Option<(usize, usize)> {
        let mut totals = self.totals.lock();
        while let Some(index) = totals.queue.pop_front() {
            if !self.update(&mut totals, index) {
                totals.queue.push_back(index);
                return Some((index, totals.queue.len()));
            }
        }
        self.is_complete.store(true, Ordering::Release);
        None
    }

    /// Brings a component's news to the totals, and gives whether the component is closed.
    fn review(&self, index: usize) -> bool {
        self.update(&mut self.totals.lock(), index)
    }

    fn update(&self, totals: &mut Totals, index: usize) -> bool {
        let component = &self.components[index];
        let (old_cost, old_bound) = totals.standings[index];
        component.incumbents.lower_ceiling(self.plan.ceiling.saturating_sub(totals.bound - old_bound));
        component.incumbents.leave_time_to_deliver();
        let (bound, is_closed) = component.bound();
        let cost = component.incumbents.cost();
        let bound = bound.max(old_bound);
        totals.standings[index] = (cost, bound);
        totals.unsolved -= usize::from(old_cost.is_none() && cost.is_some());
        totals.cost = totals.cost + cost.unwrap_or(0) - old_cost.unwrap_or(0);
        totals.bound += bound - old_bound;
        let total = Some(totals.cost).filter(|&cost| totals.unsolved == 0 && cost < self.plan.ceiling);
        let is_hopeless = totals.bound >= self.plan.ceiling
            || (is_closed && cost.is_none() && !component.incumbents.is_streaming());
        if is_hopeless || (self.plan.is_content && total.is_some()) {
            self.is_complete.store(true, Ordering::Release);
        } else if (cost, bound) != (old_cost, old_bound) {
            self.scale.report(total, totals.bound, self.limits);
        }
        is_closed
    }
}
