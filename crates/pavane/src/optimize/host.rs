//! The optimiser's link to the limits: limits come in, progress goes out.

use std::sync::atomic::{AtomicBool, Ordering};

use super::translate::Translation;
use crate::{Cost, Limits, Settings, Stop};

pub(super) struct Host<'a> {
    pub limits: &'a Limits,
    /// The problem's cost for 1 in the matrix, as units and decimal places.
    unit: (u128, u8),
    halted: AtomicBool,
}

impl<'a> Host<'a> {
    pub fn new(limits: &'a Limits, translation: &Translation) -> Self {
        Self { limits, unit: translation.unit, halted: false.into() }
    }

    pub fn settings(&self) -> &Settings {
        self.limits.settings()
    }

    pub fn should_stop(&self) -> bool {
        self.limits.check().is_err() || self.halted.load(Ordering::Relaxed)
    }

    /// The limit that a thread ran into, if one did.
    pub fn stop(&self) -> Option<Stop> {
        self.limits.check().err()
    }

    /// Ends the search for a reason other than a limit.
    pub fn halt(&self) {
        self.halted.store(true, Ordering::Relaxed);
    }

    /// A cost in the matrix as a cost in the problem.
    pub fn cost(&self, cost: u128) -> Cost {
        Cost::new(cost.saturating_mul(self.unit.0), self.unit.1)
    }

    /// The least cost in the matrix that is above `limit`.
    pub fn ceiling(&self, limit: Cost) -> u128 {
        limit.floor_units(self.unit.1).map_or(u128::MAX, |units| (units / self.unit.0).saturating_add(1))
    }

    /// Takes the cost of the best solution and the lower bound.
    pub fn report(&self, cost: Option<u128>, bound: u128) {
        self.limits.update(|progress| {
            progress.cost = cost.map(|cost| self.cost(cost)).or(progress.cost);
            progress.bound = progress.bound.max(Some(self.cost(bound)));
        });
    }

    pub fn count_nodes(&self, nodes: u64) {
        self.limits.update(|progress| progress.nodes += nodes);
    }

    /// The number of threads that a long search uses.
    pub fn start_threads(&self) -> usize {
        let threads = self.limits.threads();
        self.limits.update(|progress| progress.threads = threads);
        threads
    }
}
