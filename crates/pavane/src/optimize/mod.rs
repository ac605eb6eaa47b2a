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

mod answer;
mod bound;
mod context;
mod enumeration;
mod goal;
mod heuristics;
mod incumbents;
mod lp;
mod matrix;
mod memory;
mod partial;
mod plan;
mod portfolio;
mod presolve;
pub(crate) mod resume;
mod run;
pub(crate) mod snapshot;
mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod textbook;
mod tree;
mod version_1;

use std::ops::ControlFlow;

pub use answer::{Cheapest, Priced};
pub use goal::Goal;

use crate::core::request::NO_LIMIT;
use crate::{Outcome, Problem, Search, Settings};

impl Problem {
    /// A cheapest solution, if there is any solution.
    pub fn optimize(&self) -> Option<Priced> {
        self.cheapest(&Goal::default())
    }

    /// A cheapest cover, if there is any cover: primary items may be covered more often than they need.
    pub fn cover(&self) -> Option<Priced> {
        self.cheapest(&Goal::cover())
    }

    fn cheapest(&self, goal: &Goal) -> Option<Priced> {
        // Its callers could not tell a stop from an answer, so not even the default memory limit holds.
        let unlimited = Settings { memory_limit: Some(u64::MAX), ..Settings::default() };
        self.search().settings(&unlimited).cheapest(goal).complete().expect(NO_LIMIT).solutions.pop()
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
        run::cheapest(self, goal)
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
