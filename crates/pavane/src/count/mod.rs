//! Counting without listing, and what follows from it: counts by option and by cost, and uniform samples.

mod answers;
mod component;
mod distinct;
mod estimate;
pub(crate) mod factors;
pub(crate) mod listing;
mod orbit_split;
mod orbits;
mod race;
mod tally;
#[cfg(test)]
mod tests;
mod tuning;

use std::ops::ControlFlow;

pub use estimate::{Estimate, Guess};
use factors::Factors;

use crate::core::instance::{Bounds, Instance};
use crate::core::request::NO_LIMIT;
use crate::core::restrict::Whole;
use crate::decompose::Question;
use crate::{BigUint, Cost, Limits, OptionId, Outcome, Problem, Search, Solution, Stop};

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

    /// Each total cost that some solution has, ascending, with the number of solutions that have it.
    ///
    /// ```
    /// // Two cells, covered by one domino or by two single squares.
    /// let problem = pavane::format::parse("ab: a b |1.5\na: a |1\nb: b |1\n", None)?.problem;
    /// let by_cost = problem.search().count_by_cost()?;
    /// let lines: Vec<_> = by_cost.iter().map(|(cost, count)| format!("{cost} {count}")).collect();
    /// assert_eq!(lines, ["1.5 1", "2 1"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn count_by_cost(&self) -> Result<Vec<(Cost, BigUint)>, Stop> {
        let limits = Limits::start(&self.settings);
        let problem = self.problem;
        let mut instance = problem.part(&self.subproblem).with_costs(|option| problem.cost_units(option));
        let terms = if let Some(cost) = only_cost(&instance) {
            instance.costs.clear();
            let mut factors = Factors::new(instance, Question::Count, &limits);
            factors.advance(None)?;
            Vec::from_iter(Some((cost, factors.count())).filter(|term| term.1 != BigUint::ZERO))
        } else {
            let mut factors = Factors::new(instance, Question::ByCost, &limits);
            factors.advance(None)?;
            let fixed =
                factors.fixed.iter().map(|&option| problem.cost_units(OptionId::new(option as usize)));
            factors.by_cost(&limits)?.shifted(fixed.sum()).terms()
        };
        let counts = terms.into_iter().map(|(units, count)| (problem.cost_from_units(units), count));
        limits.finish(counts.collect(), Ok(())).complete()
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

/// The cost that all solutions have, if each option costs the same for each of its items that is covered exactly
/// once, as pieces of one size do.
fn only_cost(instance: &Instance) -> Option<u128> {
    let is_once = |item: &u32| instance.bounds[*item as usize] == Bounds::ONCE;
    let size = |option: u32| instance.items_of(option).iter().copied().filter(is_once).count() as u128;
    let first = (*instance.costs.first()?, Some(size(0)).filter(|&size| size > 0)?);
    for option in instance.option_numbers() {
        if instance.costs[option as usize].checked_mul(first.1)? != first.0.checked_mul(size(option))? {
            return None;
        }
    }
    let items = instance.item_numbers().filter(is_once).count() as u128;
    (first.0.checked_mul(items)? / first.1).checked_add(instance.origin.paid)
}
