//! Cheapest solutions, minimum covers, and the most for a budget.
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
//! search trees, a search for cores and a sweep take turns. Floating point only steers: every bound is summed again in whole numbers.

mod answer;
mod bound;
mod clashes;
mod context;
mod cores;
mod coverage;
pub(crate) mod curve;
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
mod question;
pub(crate) mod replay;
pub(crate) mod resume;
mod run;
mod share;
pub(crate) mod snapshot;
mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod textbook;
mod tree;
mod version_1;

use std::ops::ControlFlow;

pub use answer::{Answer, Cheapest, Priced, Scored};
pub use curve::{Budgets, Curve, Step};
pub use goal::Goal;
pub use question::{Objective, Question};
pub use share::{ParseShareError, Share};

use crate::core::request::NO_LIMIT;
use crate::{Limits, Outcome, Problem, Search, Settings};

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
        self.answer(&goal.clone().into()).map(Cheapest::of)
    }

    /// Shows `visit` every cheapest solution, on the calling thread, until it breaks. With `goal.at_most` it
    /// shows every solution up to that cost, in no order. Returns one cheapest solution and the bound.
    pub fn for_each_cheapest(
        &self,
        goal: &Goal,
        mut visit: impl FnMut(&Priced) -> ControlFlow<()>,
    ) -> Outcome<Cheapest> {
        self.for_each_best(&goal.clone().into(), |solution| visit(&solution.into())).map(Cheapest::of)
    }

    /// The best solutions for any question, and the bound that proves them.
    ///
    /// ```
    /// use pavane::{Weights, format, optimize::Question};
    ///
    /// let problem = format::parse("A: x y |3\nB: y |1\nC: z |1.5\n", None)?.problem;
    /// let weights = Weights::new(&problem, [10.into(), 5.into(), 7.into()])?;
    /// let found = problem.search().answer(&Question::budget(3.into()).weights(weights)).complete()?;
    /// assert_eq!(found.solutions[0].covered, Some(15.into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn answer(&self, question: &Question) -> Outcome<Answer> {
        run::answer(self, question)
    }

    /// [`Self::for_each_cheapest`] for any question.
    pub fn for_each_best(
        &self,
        question: &Question,
        visit: impl FnMut(Scored) -> ControlFlow<()>,
    ) -> Outcome<Answer> {
        run::list(self, question, visit)
    }

    /// The weight that each budget buys.
    ///
    /// ```
    /// use pavane::{format, optimize::Budgets};
    ///
    /// let problem = format::parse("A: x y |3\nB: y |1\n", None)?.problem;
    /// let curve = problem.search().curve(&Budgets::default()).complete()?;
    /// let steps: Vec<_> = curve.steps.iter().map(|step| format!("{} buys {}", step.budget, step.covered)).collect();
    /// assert_eq!(steps, ["0 buys 0", "1 buys 1", "3 buys 2"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn curve(&self, budgets: &Budgets) -> Outcome<Curve> {
        let limits = Limits::start(&self.settings);
        curve::survey::survey(self, budgets, Default::default(), None, &limits)
            .expect("its own snapshots fit")
    }
}
