//! What items are worth, where not all of them need be covered.

use super::{Cost, Costs, ItemId, Problem, ProblemError};

/// A weight for each item that needs an option. The default is 1 for each.
#[derive(Clone, Debug, Default)]
pub struct Weights {
    /// For the problem's own items, and then for any that it lacks.
    given: Costs,
    count: usize,
}

impl Weights {
    /// Takes the weights in the order of the items. Items past their end weigh 1. Weights past the items' end are of
    /// items that no option covers, which count towards the total.
    pub fn new(problem: &Problem, weights: impl IntoIterator<Item = Cost>) -> Result<Self, ProblemError> {
        let mut weights = weights.into_iter();
        let mut all = Self::default();
        for item in problem.items().take(problem.own_item_count()) {
            let weight = weights.next().unwrap_or(1.into());
            if !problem.has_weight(item) && weight > 0.into() && weight != 1.into() {
                return Err(ProblemError::Weightless(problem.item_name(item).into()));
            }
            all.push(weight)?;
        }
        weights.try_for_each(|weight| all.push(weight))?;
        Ok(all)
    }

    fn push(&mut self, weight: Cost) -> Result<(), ProblemError> {
        self.given.push(self.count, Some(weight)).map_err(|_| ProblemError::WeightOverflow)?;
        self.count += 1;
        Ok(())
    }

    /// The weight of all items, whether any option covers them or not.
    pub fn total(&self, problem: &Problem) -> Cost {
        self.amount(self.total_units(problem))
    }

    pub(crate) fn total_units(&self, problem: &Problem) -> u128 {
        let lacking = (problem.own_item_count()..self.count).map(|place| self.given.units(place));
        problem.items().map(|item| self.units(problem, item)).chain(lacking).sum()
    }

    /// In units of the last decimal place in use.
    pub(crate) fn units(&self, problem: &Problem, item: ItemId) -> u128 {
        if problem.has_weight(item) { self.given.units(item.index()) } else { 0 }
    }

    pub(crate) fn amount(&self, units: u128) -> Cost {
        Cost::new(units, self.decimals())
    }

    pub(crate) fn decimals(&self) -> u8 {
        self.given.decimals()
    }

    /// The weights that were given, in units.
    pub(crate) fn given(&self) -> impl Iterator<Item = u128> {
        (0..self.count).map(|place| self.given.units(place))
    }
}

impl Problem {
    /// Whether an item can be covered or not: it needs an option, and does not just confine a part.
    pub(crate) fn has_weight(&self, item: ItemId) -> bool {
        item.index() < self.own_item_count() && self.kind(item).bounds().0 > 0
    }
}
