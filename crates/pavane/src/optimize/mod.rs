//! Cheapest solutions and minimum covers.
//!
//! ```
//! let mut builder = pavane::Builder::new();
//! builder.option("A", [1, 2]).option("B", [2, 3]).option("C", [3, 4]).option("D", [4, 2]);
//! let model = builder.build()?;
//! let cover = model.problem().cover().expect("every item is in an option");
//! assert_eq!((model.values(&cover.options), cover.cost), (vec![&"A", &"C"], 2.into()));
//! # Ok::<(), pavane::ProblemError>(())
//! ```
//!
//! The problem is translated to a matrix, reduced, and split into components. On each, heuristics, two
//! search trees and a sweep take turns. Floating point only steers: every bound is summed again in whole numbers.

mod agenda;
mod best;
mod bits;
mod branching;
mod census;
mod clique;
mod component;
mod cut;
mod cutting;
mod dive;
mod explore;
mod gomory;
mod greedy;
mod heuristics;
mod host;
mod job;
mod lagrange;
mod ledger;
mod linear;
mod local;
mod matrix;
mod partial;
mod plain;
mod program;
mod reduce;
mod relaxation;
pub(crate) mod run;
mod schedule;
mod simplex;
mod snapshot;
mod sweep;
pub(crate) mod textbook;
mod translate;
mod tree;
mod zero_half;

use std::fmt;
use std::ops::ControlFlow;

pub(crate) use snapshot::{Saving, Snapshot};

use crate::{Cost, ItemId, ItemKind, Outcome, Problem, Search, Solution};

/// What to look for. The default is one cheapest solution of the problem as written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal {
    /// Look for covers: items are [as in a cover](ItemKind::in_cover), and no option may be spare.
    pub overlaps: bool,
    /// In a cover, every primary item that needs an option needs at least this many.
    pub demand: u32,
    /// How many of the cheapest to find.
    pub best: usize,
    /// Leave out whatever costs more.
    pub at_most: Option<Cost>,
    /// End with the first solution found, cheapest or not. With `at_most`, this answers yes or no.
    pub any: bool,
}

impl Default for Goal {
    fn default() -> Self {
        Self { overlaps: false, demand: 1, best: 1, at_most: None, any: false }
    }
}

impl Goal {
    /// One minimum cover.
    pub fn cover() -> Self {
        Self { overlaps: true, ..Self::default() }
    }

    /// The problem with the bounds that this goal puts on its items.
    pub fn apply(&self, problem: &Problem) -> Problem {
        let mut restated = problem.clone();
        for item in problem.items().filter(|&item| problem.kind(item).is_primary()) {
            let (min, max) = self.bounds(problem, item);
            restated.set_bounds(item, min, max);
        }
        restated
    }

    fn bounds(&self, problem: &Problem, item: ItemId) -> (u32, u32) {
        if !self.overlaps {
            return problem.kind(item).bounds();
        }
        let is_own = item.index() < problem.own_item_count();
        let demand = if is_own { self.demand } else { 1 };
        match problem.kind(item).in_cover() {
            // No number of options meets a demand above the item's range.
            ItemKind::Primary { min: 1.., max } if max < demand => {
                (problem.option_count() as u32 + 1, ItemKind::UNBOUNDED)
            }
            ItemKind::Primary { min: min @ 1.., max } => (min.max(demand), max),
            kind => kind.bounds(),
        }
    }
}

/// The goal as a command line.
impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.overlaps { "cover" } else { "optimize" })?;
        for (flag, value) in [("demand", self.demand as usize), ("best", self.best)] {
            if value > 1 {
                write!(f, " --{flag} {value}")?;
            }
        }
        self.at_most.map_or(Ok(()), |cost| write!(f, " --at-most {cost}"))
    }
}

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
        let (cost, bound) = (self.best()?.cost.to_f64(), self.bound?.to_f64());
        Some(if cost > 0.0 { (cost - bound) / cost } else { 0.0 })
    }
}

impl Problem {
    /// A cheapest solution, if there is any solution.
    pub fn optimize(&self) -> Option<Priced> {
        self.search().optimize().into_parts().0.solutions.pop()
    }

    /// A cheapest cover, if there is any cover: primary items may be covered more often than they need.
    pub fn cover(&self) -> Option<Priced> {
        self.search().cover().into_parts().0.solutions.pop()
    }
}

impl Search<'_> {
    /// A cheapest solution, and the bound that proves it.
    pub fn optimize(&self) -> Outcome<Cheapest> {
        self.cheapest(&Goal::default())
    }

    /// A cheapest cover, and the bound that proves it. An included option is never spare.
    pub fn cover(&self) -> Outcome<Cheapest> {
        self.cheapest(&Goal::cover())
    }

    /// The cheapest solutions that meet `goal`.
    ///
    /// ```
    /// use pavane::{format, optimize::Goal};
    ///
    /// let problem = format::parse("A: x y |3\nB: x |1\nC: y |1.5\n", None)?.problem;
    /// let found = problem.search().cheapest(&Goal { best: 5, ..Goal::cover() }).complete()?;
    /// let costs: Vec<_> = found.solutions.iter().map(|cover| cover.cost.to_string()).collect();
    /// assert_eq!(costs, ["2.5", "3"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cheapest(&self, goal: &Goal) -> Outcome<Cheapest> {
        run::cheapest(self, goal, None)
    }

    /// Shows `visit` every cheapest solution, on the calling thread, until it breaks. With `goal.at_most` it
    /// shows every solution up to that cost, in no order. Returns one cheapest solution and the bound.
    pub fn for_each_cheapest(
        &self,
        goal: &Goal,
        visit: impl FnMut(&Priced) -> ControlFlow<()>,
    ) -> Outcome<Cheapest> {
        run::list(self, goal, visit)
    }
}
