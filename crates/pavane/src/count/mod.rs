//! Counting without listing, and what follows from it: counts by option, and uniform samples.

pub(crate) mod census;
mod diagram;
mod estimate;
mod factors;
mod leaves;
mod memo;
mod orbits;
mod race;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;

use census::{Question, Tally};
pub use estimate::{Estimate, Guess};

use crate::core::request::NO_LIMIT;
use crate::core::restrict::Whole;
use crate::{BigUint, Limits, Outcome, Problem, Search, Solution, Stop};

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
        self.tally(Question::Count).map(|tally| tally.count)
    }

    /// The number of solutions that hold each option.
    pub fn count_by_option(&self) -> Result<OptionCounts, Stop> {
        let Tally { count, uses, .. } = self.tally(Question::ByOption).complete()?;
        Ok(OptionCounts { total: count, options: uses })
    }

    /// Draws solutions uniformly and independently, as the seed decides. There are none if the problem
    /// has none. It takes about as long as counting does.
    pub fn sample(&self, draws: usize) -> Result<Vec<Solution>, Stop> {
        let mut drawn = self.tally(Question::Sample { draws, seed: self.settings.seed }).complete()?.draws;
        drawn.iter_mut().for_each(|solution| solution.sort_unstable());
        Ok(drawn)
    }

    fn tally(&self, question: Question) -> Outcome<Tally> {
        let limits = Limits::start(&self.settings);
        let instance = self.problem.part(&self.subproblem);
        let fixed = instance.origin.solution([]).collect::<Vec<_>>();
        let (tally, ending) =
            census::multiply(vec![instance], &fixed, self.problem.option_count(), question, &limits);
        limits.finish(tally, ending)
    }
}
