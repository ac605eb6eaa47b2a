//! The cheapest solutions found so far, shared by every thread that works on one matrix.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

use super::matrix::Matrix;
use super::plan::{Keep, Plan};
use crate::core::origin::Origin;
use crate::{Limits, Reservation, Stop};

/// What a solution takes from now until it is printed, in all its copies: bytes and nanoseconds for itself, and
/// for each of its options. Measured on `--best` with queens, chains and one item.
const SOLUTION_BYTES: (usize, usize) = (300, 24);
const DELIVERY_NANOS: (u64, u64) = (2000, 60);
/// How long after the time limit solutions may still be on their way out.
const GRACE: Duration = Duration::from_millis(100);

pub(super) struct Incumbents<'a> {
    pub plan: Plan<'a>,
    /// How the matrix lies in the problem.
    origin: &'a Origin,
    limits: &'a Limits,
    held: Mutex<Held<'a>>,
    /// Rises whenever the cutoff may have fallen, so that engines need not lock to learn that it has not.
    version: AtomicU64,
}

struct Held<'a> {
    solutions: BTreeSet<(u128, Vec<u32>)>,
    ceiling: u128,
    /// Where several are wanted: their options in all, with the fixed ones, and their memory.
    options: usize,
    reservation: Option<Reservation<'a>>,
}

impl<'a> Incumbents<'a> {
    pub fn new(plan: Plan<'a>, origin: &'a Origin, limits: &'a Limits) -> Self {
        let reservation = (plan.wanted > 1).then(|| limits.empty_reservation());
        let held =
            Mutex::new(Held { solutions: BTreeSet::new(), ceiling: plan.ceiling, options: 0, reservation });
        Self { plan, origin, limits, held, version: AtomicU64::new(0) }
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

    /// The solutions under `ceiling`, cheapest first, in the problem's numbers and with the fixed options.
    pub fn lifted(&self, ceiling: u128) -> Vec<(u128, Vec<u32>)> {
        let held = self.held.lock();
        let wanted = held.solutions.iter().take_while(|(cost, _)| *cost < ceiling);
        wanted.map(|(cost, options)| (*cost, self.origin.lift(options.iter().copied()).collect())).collect()
    }

    /// Ends the search early if the solutions are so many that handing them over takes the rest of its time.
    pub fn leave_time_to_deliver(&self) {
        let Some(limit) = self.limits.settings().time_limit.filter(|_| self.plan.wanted > 1) else { return };
        let held = self.held.lock();
        let nanos = DELIVERY_NANOS.0 * held.solutions.len() as u64 + DELIVERY_NANOS.1 * held.options as u64;
        if self.limits.elapsed() + Duration::from_nanos(nanos).saturating_sub(GRACE) >= limit {
            self.limits.halt(Stop::TimeLimit);
        }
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
        self.keep(cost, options);
    }

    fn keep(&self, cost: u128, options: Vec<u32>) {
        let held = &mut *self.held.lock();
        let length = |options: &[u32]| self.origin.fixed.len() + options.len();
        let is_full = held.solutions.len() >= self.plan.wanted;
        if is_full && held.solutions.last().is_some_and(|(worst, _)| cost >= *worst) {
            return;
        }
        let added = length(&options);
        if !held.solutions.insert((cost, options)) {
            return;
        }
        held.options += added;
        let bytes = SOLUTION_BYTES.0 * held.solutions.len() + SOLUTION_BYTES.1 * held.options;
        if is_full {
            held.options -= held.solutions.pop_last().map_or(0, |(_, worst)| length(&worst));
        } else if let Some(Err(stop)) = held.reservation.as_mut().map(|memory| memory.resize(bytes)) {
            self.limits.halt(stop);
        }
        self.version.fetch_add(1, Ordering::Release);
    }
}
