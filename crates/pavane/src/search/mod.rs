//! The engines that list solutions.

pub(crate) mod backtrack;
pub(crate) mod bits;
mod blocks;
pub(crate) mod driver;
pub(crate) mod engines;
pub(crate) mod links;
pub(crate) mod moves;
mod order;
mod presolve;
pub(crate) mod probe;
mod solutions;
pub(crate) mod sparse;
#[cfg(test)]
mod tests;
pub(crate) mod tuning;
pub(crate) mod walker;

use std::ops::ControlFlow;

use driver::{OpenWork, Walk};
pub use solutions::Solutions;

use crate::core::request::NO_LIMIT;
use crate::{Limits, OptionId, Outcome, Problem, Search, Solution};

impl Problem {
    /// Every solution, found as it is asked for.
    pub fn solutions(&self) -> impl Iterator<Item = Solution> + use<> {
        self.search().solutions().map(|solution| solution.expect(NO_LIMIT))
    }
}

impl Search<'_> {
    /// Every solution, found on the calling thread as it is asked for.
    pub fn solutions(&self) -> Solutions {
        Solutions::new(self)
    }

    /// Shows each solution to `visit`, on the calling thread, until it breaks. Returns how many it saw.
    pub fn for_each(&self, mut visit: impl FnMut(&[OptionId]) -> ControlFlow<()>) -> Outcome<u64> {
        let limits = Limits::start(&self.settings);
        let mut seen = 0;
        let ending = Walk::listing(self.problem, &limits)
            .run(&mut OpenWork::whole(&self.subproblem), |batch| {
                batch.solutions.iter().inspect(|_| seen += 1).try_for_each(&mut visit)
            });
        limits.finish(seen, ending)
    }

    /// The number of solutions, having visited every one.
    pub fn enumerate(&self) -> Outcome<u64> {
        let limits = Limits::start(&self.settings);
        let mut count = 0;
        let ending =
            Walk::counting(self.problem, &limits).run(&mut OpenWork::whole(&self.subproblem), |batch| {
                count += batch.count;
                ControlFlow::Continue(())
            });
        limits.finish(count, ending)
    }
}
