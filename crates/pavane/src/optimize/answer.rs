//! What the optimiser answers.

use crate::{Cost, Solution};

/// A solution and its cost.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Priced {
    /// The sum of the options' costs.
    pub cost: Cost,
    /// The options, ascending.
    pub options: Solution,
}

/// What a search for cheap solutions has found and proved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cheapest {
    /// Cheapest first. If a complete search leaves this empty, nothing meets the goal.
    pub solutions: Vec<Priced>,
    /// Nothing that meets the goal costs less. `None` once it is proved that nothing does.
    pub bound: Option<Cost>,
}

impl Cheapest {
    /// The cheapest solution found.
    pub fn best(&self) -> Option<&Priced> {
        self.solutions.first()
    }

    /// Whether a solution was found and none is cheaper.
    pub fn is_optimal(&self) -> bool {
        self.best().is_some_and(|best| Some(best.cost) == self.bound)
    }

    /// Takes in the result for another part of the same problem, and keeps the cheaper solution.
    pub(crate) fn absorb(&mut self, other: Self) {
        self.solutions = Vec::from_iter(self.solutions.drain(..).chain(other.solutions).min());
        self.bound = self.bound.into_iter().chain(other.bound).min();
    }

    /// The share of the best cost, from 0 to 1, that might still be saved.
    pub fn gap(&self) -> Option<f64> {
        let cost = self.best()?.cost.to_f64();
        let bound = self.bound?.to_f64();
        Some(if cost > 0.0 { (cost - bound) / cost } else { 0.0 })
    }
}
