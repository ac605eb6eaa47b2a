//! Counting without listing, and what follows from it: counts by option, and uniform samples.

mod answers;
mod component;
mod distinct;
mod estimate;
pub(crate) mod factors;
pub(crate) mod listing;
mod orbit_split;
mod orbits;
mod race;
pub(crate) mod tally;
#[cfg(test)]
mod tests;
mod tuning;

use std::ops::ControlFlow;

pub use estimate::{Estimate, Guess};
use factors::Factors;
use tally::Question;

use crate::core::request::NO_LIMIT;
use crate::core::restrict::Whole;
use crate::{BigUint, Limits, OptionId, Outcome, Problem, Search, Solution, Stop};

/// How many solutions there are, and how many of them hold each option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionCounts {
    /// The number of solutions.
    pub total: BigUint,
    /// By option: 0 for a dead one, `total` for a forced one.
    pub options: Vec<BigUint>,
}

impl Problem {
    /// The number of solutions.
    pub fn count(&self) -> BigUint {
        self.search().count().complete().expect(NO_LIMIT)
    }
}

impl Search<'_> {
    /// The number of solutions, by whatever method is fastest. A partial count is a lower bound.
    pub fn count(&self) -> Outcome<BigUint> {
        let limits = Limits::start(&self.settings);
        let mut factors = self.factors(Question::Count, &limits);
        let ending = factors.advance(None);
        limits.finish(factors.count(), ending)
    }

    /// The number of solutions that hold each option.
    pub fn count_by_option(&self) -> Result<OptionCounts, Stop> {
        let limits = Limits::start(&self.settings);
        let mut factors = self.factors(Question::ByOption, &limits);
        factors.advance(None)?;
        let total = factors.count();
        let options = factors.uses(self.problem.option_count(), &total, &limits)?;
        limits.finish(OptionCounts { total, options }, Ok(())).complete()
    }

    /// Draws solutions uniformly and independently, as the seed decides. There are none if the problem
    /// has none. It takes about as long as counting does.
    pub fn sample(&self, draws: usize) -> Result<Vec<Solution>, Stop> {
        let limits = Limits::start(&self.settings);
        // Even empty solutions take this much, so an absurd number is refused at once.
        let mut bytes = draws.saturating_mul(2 * size_of::<Solution>());
        let mut memory = limits.reserve(bytes)?;
        let mut drawn = Vec::new();
        let mut room = Ok(());
        let outcome = self.draw(draws as u64, &limits, |solution| {
            bytes += size_of_val(solution);
            room = memory.resize(bytes);
            drawn.push(solution.to_vec());
            if room.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        room.and(outcome.complete()).map(|_| drawn)
    }

    /// Shows `visit` the solutions that [`Self::sample`] would give, until it breaks, and keeps none of them.
    /// Returns how many it saw.
    pub fn for_each_sample(
        &self,
        draws: u64,
        visit: impl FnMut(&[OptionId]) -> ControlFlow<()>,
    ) -> Outcome<u64> {
        self.draw(draws, &Limits::start(&self.settings), visit)
    }

    fn draw(
        &self,
        draws: u64,
        limits: &Limits,
        mut visit: impl FnMut(&[OptionId]) -> ControlFlow<()>,
    ) -> Outcome<u64> {
        let mut factors = self.factors(Question::Sample, limits);
        let mut seen = 0;
        let ending = factors.advance(None).and_then(|()| {
            factors.draw(draws, limits, |solution| {
                seen += 1;
                visit(solution)
            })
        });
        limits.finish(seen, ending)
    }

    pub(crate) fn factors<'a>(&self, question: Question, limits: &'a Limits) -> Factors<'a> {
        Factors::new(self.problem.part(&self.subproblem), question, limits)
    }
}
