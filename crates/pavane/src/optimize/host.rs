//! The optimiser's link to the watch: limits come in, progress goes out.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, ThreadId};

use super::translate::Translation;
use crate::search::Watch;
use crate::{Cost, Settings, Stop};

pub(super) struct Host<'a> {
    watch: &'a Watch,
    /// Only the thread that started the search reports progress.
    caller: ThreadId,
    /// The problem's cost for 1 in the matrix, as units and decimal places.
    unit: (u128, u8),
    stop: OnceLock<Stop>,
    halted: AtomicBool,
}

impl<'a> Host<'a> {
    pub fn new(watch: &'a Watch, translation: &Translation) -> Self {
        let (caller, unit) = (thread::current().id(), translation.unit);
        Self { watch, caller, unit, stop: OnceLock::new(), halted: false.into() }
    }

    pub fn settings(&self) -> &Settings {
        &self.watch.settings
    }

    pub fn is_caller(&self) -> bool {
        thread::current().id() == self.caller
    }

    pub fn should_stop(&self) -> bool {
        if let Err(stop) = if self.is_caller() { self.watch.poll() } else { self.watch.check() } {
            self.stop.get_or_init(|| stop);
        }
        self.stop.get().is_some() || self.halted.load(Ordering::Relaxed)
    }

    /// The limit that a thread ran into, if one did.
    pub fn stop(&self) -> Option<Stop> {
        self.stop.get().copied()
    }

    /// Ends the search for a reason other than a limit.
    pub fn halt(&self) {
        self.halted.store(true, Ordering::Relaxed);
    }

    /// Keeps other threads from waiting for ever on one that has panicked.
    pub fn halt_on_panic(&self) -> impl Drop {
        struct Guard<'a>(&'a Host<'a>);
        impl Drop for Guard<'_> {
            fn drop(&mut self) {
                if thread::panicking() {
                    self.0.halt();
                }
            }
        }
        Guard(self)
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
        self.watch.update(|progress| {
            progress.cost = cost.map(|cost| self.cost(cost)).or(progress.cost);
            progress.bound = progress.bound.max(Some(self.cost(bound)));
        });
    }

    pub fn count_nodes(&self, nodes: u64) {
        self.watch.update(|progress| progress.nodes += nodes);
    }

    /// The number of threads that a long search uses.
    pub fn start_threads(&self) -> usize {
        let threads = self.watch.threads();
        self.watch.update(|progress| progress.threads = threads);
        threads
    }
}
