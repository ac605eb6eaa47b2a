//! The cheapest solutions found so far, shared by every thread that works on one matrix.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;

use super::matrix::Matrix;
use super::plan::{Keep, Plan};
use crate::core::origin::Origin;

pub(super) struct Incumbents<'a> {
    pub plan: Plan<'a>,
    /// How the matrix lies in the problem.
    origin: &'a Origin,
    held: Mutex<Held>,
    /// Rises whenever the cutoff may have fallen, so that engines need not lock to learn that it has not.
    version: AtomicU64,
}

struct Held {
    solutions: BTreeSet<(u128, Vec<u32>)>,
    ceiling: u128,
}

impl<'a> Incumbents<'a> {
    pub fn new(plan: Plan<'a>, origin: &'a Origin) -> Self {
        let held = Mutex::new(Held { solutions: BTreeSet::new(), ceiling: plan.ceiling });
        Self { plan, origin, held, version: AtomicU64::new(0) }
    }

    /// Whether each solution must be offered exactly once.
    pub fn is_streaming(&self) -> bool {
        self.plan.sink.is_some()
    }

    pub fn version(&self) -> u64 {
        self.version.load(Ordering::Acquire)
    }

    /// Only solutions that cost less than this are still of interest.
    pub fn cutoff(&self) -> u128 {
        let held = self.held.lock();
        let worst = held.solutions.last().filter(|_| held.solutions.len() >= self.plan.wanted);
        worst.map_or(held.ceiling, |(cost, _)| held.ceiling.min(*cost))
    }

    pub fn lower_ceiling(&self, ceiling: u128) {
        let mut held = self.held.lock();
        if ceiling < held.ceiling {
            held.ceiling = ceiling;
            self.version.fetch_add(1, Ordering::Release);
        }
    }

    /// The cost of the cheapest solution. It may be above the ceiling.
    pub fn cost(&self) -> Option<u128> {
        self.held.lock().solutions.first().map(|(cost, _)| *cost)
    }

    pub fn cheapest(&self) -> Option<Vec<u32>> {
        self.held.lock().solutions.first().map(|(_, options)| options.clone())
    }

    /// Every solution held, cheapest first.
    pub fn solutions(&self) -> Vec<(u128, Vec<u32>)> {
        self.held.lock().solutions.iter().cloned().collect()
    }

    /// Considers a solution of `matrix`.
    pub fn offer(&self, matrix: &Matrix, mut options: Vec<u32>) {
        debug_assert!(matrix.is_solution(&options));
        if self.plan.keep != Keep::Every {
            let count = options.len();
            matrix.trim(&mut options);
            // The search meets the trimmed solution elsewhere.
            if self.is_streaming() && options.len() < count {
                return;
            }
        }
        let lifted = |options: &[u32]| Vec::from_iter(self.origin.lift(options.iter().copied()));
        if self.plan.filter.is_some_and(|counts| !counts(&lifted(&options))) {
            return;
        }
        options.sort_unstable();
        let cost = matrix.cost_of(&options);
        if let Some(sink) = self.plan.sink {
            if cost < self.cutoff() {
                sink(&lifted(&options));
            }
            return;
        }
        let solutions = &mut self.held.lock().solutions;
        if solutions.len() < self.plan.wanted || solutions.last().is_some_and(|(worst, _)| cost < *worst) {
            solutions.insert((cost, options));
            if solutions.len() > self.plan.wanted {
                solutions.pop_last();
            }
            self.version.fetch_add(1, Ordering::Release);
        }
    }
}
