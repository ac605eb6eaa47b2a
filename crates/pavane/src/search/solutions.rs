//! Solutions, found as they are asked for.

use super::driver::{Running, Walk};
use super::tuning::SLICE;
use super::walker::Batch;
use crate::core::subproblem::Task;
use crate::{Limits, OptionId, Search, Solution, Stop};

/// A lazy search on the calling thread. It borrows nothing.
///
/// A limit ends it with one `Err`; running out of solutions ends it with `None`.
pub struct Solutions {
    running: Option<Running>,
    limits: Limits,
    batch: Batch,
    /// The solutions of `batch` that were handed out.
    taken: usize,
}

impl Solutions {
    pub(super) fn new(search: &Search) -> Self {
        let limits = Limits::start(&search.settings);
        let running = Walk::listing(search.problem, &limits).start(Task::whole(&search.subproblem));
        Self { running: Some(running), limits, batch: Batch::new(true, 1), taken: 0 }
    }

    /// The number of solutions that can be had with no more searching.
    pub fn buffered(&self) -> usize {
        self.batch.solutions.len() - self.taken
    }

    /// Like `next`, but lends the solution and allocates nothing.
    pub fn next_slice(&mut self) -> Option<Result<&[OptionId], Stop>> {
        while self.buffered() == 0 {
            let running = self.running.as_mut()?;
            self.limits.follow_this_thread();
            if let Err(stop) = self.limits.check() {
                self.running = None;
                return Some(Err(stop));
            }
            self.taken = 0;
            self.batch.reset(SLICE);
            if running.advance(&mut self.batch) {
                self.running = None;
            }
            let Batch { nodes, count, .. } = self.batch;
            self.batch.wanted += count;
            self.limits.update(|progress| {
                progress.nodes += nodes;
                progress.solutions += count;
            });
        }
        self.taken += 1;
        Some(Ok(&self.batch.solutions[self.taken - 1]))
    }
}

impl Iterator for Solutions {
    type Item = Result<Solution, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_slice().map(|solution| solution.map(<[_]>::to_vec))
    }
}

impl std::fmt::Debug for Solutions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solutions").field("buffered", &self.buffered()).finish_non_exhaustive()
    }
}
