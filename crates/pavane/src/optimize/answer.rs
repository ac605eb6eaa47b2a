//! What the optimiser answers.

use super::question::Objective;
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

    /// The share of the best cost, from 0 to 1, that might still be saved.
    pub fn gap(&self) -> Option<f64> {
        Some(gap(self.best()?.cost, self.bound?))
    }
}

fn gap(score: Cost, bound: Cost) -> f64 {
    let greater = score.max(bound).to_f64();
    if greater > 0.0 { (greater - score.min(bound).to_f64()) / greater } else { 0.0 }
}

/// A solution, its cost, and what it covers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Scored {
    /// The sum of the options' costs, or values.
    pub cost: Cost,
    /// The options, ascending.
    pub options: Solution,
    /// The weight that they cover, for a budget or a reach.
    pub covered: Option<Cost>,
}

impl From<Scored> for Priced {
    fn from(Scored { cost, options, .. }: Scored) -> Self {
        Self { cost, options }
    }
}

impl From<Priced> for Scored {
    fn from(Priced { cost, options }: Priced) -> Self {
        Self { cost, options, covered: None }
    }
}

/// What a search has found and proved about a [`Question`](super::Question).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// What was sought.
    pub objective: Objective,
    /// The best first. If a complete search leaves this empty, nothing meets the question.
    pub solutions: Vec<Scored>,
    /// No solution has a better [score](Self::score). `None` once it is proved that there is no solution.
    pub bound: Option<Cost>,
}

impl Answer {
    /// Nothing is found and nothing is proved.
    pub fn unknown(objective: Objective) -> Self {
        Self { objective, solutions: Vec::new(), bound: (!objective.wants_most()).then(Cost::default) }
    }

    /// The best solution found.
    pub fn best(&self) -> Option<&Scored> {
        self.solutions.first()
    }

    /// What is sought, of the best solution: the weight covered within a budget, and else the cost.
    pub fn score(&self) -> Option<Cost> {
        self.best().map(|best| self.objective.score(best))
    }

    /// Whether a solution was found and none is better.
    pub fn is_optimal(&self) -> bool {
        self.best().is_some() && self.score() == self.bound
    }

    /// The distance from the score to the bound, as a share of the greater.
    pub fn gap(&self) -> Option<f64> {
        Some(gap(self.score()?, self.bound?))
    }

    pub(crate) fn sort(&mut self) {
        let objective = self.objective;
        self.solutions.sort_by(|a, b| {
            let order = objective.score(a).cmp(&objective.score(b));
            if objective.wants_most() { order.reverse() } else { order }.then_with(|| a.cmp(b))
        });
    }

    /// Takes in the answer for another part of the same problem, and keeps the better solution.
    pub(crate) fn absorb(&mut self, other: Self) {
        self.solutions.extend(other.solutions);
        self.sort();
        self.solutions.truncate(1);
        let bounds = self.bound.into_iter().chain(other.bound);
        self.bound = if self.objective.wants_most() { bounds.max() } else { bounds.min() };
    }
}

impl Objective {
    fn score(self, solution: &Scored) -> Cost {
        solution.covered.filter(|_| matches!(self, Self::Budget(_))).unwrap_or(solution.cost)
    }
}

impl From<Cheapest> for Answer {
    fn from(Cheapest { solutions, bound }: Cheapest) -> Self {
        Self {
            objective: Objective::Cheapest,
            solutions: solutions.into_iter().map(Scored::from).collect(),
            bound,
        }
    }
}

impl Cheapest {
    /// `answer` must seek the least cost.
    pub(crate) fn of(answer: Answer) -> Self {
        Self { solutions: answer.solutions.into_iter().map(Priced::from).collect(), bound: answer.bound }
    }
}
