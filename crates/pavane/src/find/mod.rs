//! Finds one solution, or two, without stalling: several strategies take turns, and the first to finish answers.

mod beams;
mod beliefs;
mod breaking;
mod dives;
mod ejection;
mod explain;
mod learning;
pub(crate) mod modular;
mod packing;
mod portfolio;
mod quotients;
mod refutation;
pub(crate) mod relaxation;
mod seeker;
mod strategy;
mod systematic;
#[cfg(test)]
mod tests;
mod tuning;
mod weights;

pub(crate) use portfolio::{Attempt, attempt};
pub use refutation::{Flaw, Refutation};

use crate::core::request::NO_LIMIT;
use crate::{Limits, Outcome, Problem, Search, Solution, Stop, Uniqueness};

impl Problem {
    /// One solution, if there is any.
    pub fn solve(&self) -> Option<Solution> {
        self.search().solve().complete().expect(NO_LIMIT)
    }

    /// Whether there is no solution, one, or more.
    pub fn uniqueness(&self) -> Uniqueness {
        self.search().uniqueness().expect(NO_LIMIT)
    }
}

impl Search<'_> {
    /// One solution. `Complete(None)` proves that there is none.
    pub fn solve(&self) -> Outcome<Option<Solution>> {
        self.first(1).map(|mut found| found.pop())
    }

    /// Whether there is no solution, one, or more.
    pub fn uniqueness(&self) -> Result<Uniqueness, Stop> {
        let mut found = self.first(2).complete()?.into_iter();
        Ok(match (found.next(), found.next()) {
            (Some(first), Some(second)) => Uniqueness::Several(first, second),
            (Some(only), None) => Uniqueness::One(only),
            _ => Uniqueness::None,
        })
    }

    /// `wanted` different solutions, or all if there are fewer. It suits a small number; for many, list them.
    pub fn first(&self, wanted: usize) -> Outcome<Vec<Solution>> {
        let limits = Limits::start(&self.settings);
        let mut found = Vec::new();
        let ending = portfolio::find(self.problem, &self.subproblem, wanted, &limits, &mut found);
        limits.finish(found, ending)
    }
}
