//! The result of a question as data: what `--json` prints, `merge` reads and the bindings pass on.
//!
//! ```
//! use pavane::optimize::Goal;
//! use pavane::report::{self, Report};
//!
//! let problem = pavane::format::parse("A: x |2.5\nB: x |3\n", None)?.problem;
//! let (found, stop) = problem.search().answer(&Goal::cover().into()).into_parts();
//! let mut text = Vec::new();
//! report::write_line(&mut text, &Report::answer(&problem, &found, stop))?;
//! assert!(text.starts_with(br#"{"status": "optimal", "cost": 2.5, "bound": 2.5, "options": [1]"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod json;

pub use json::{Exact, List, write_line};
use serde::{Deserialize, Serialize};

use crate::optimize::{Answer, Curve, Scored, Step};
use crate::{BigUint, Cost, OptionCounts, OptionId, Problem, Stop};

named_enum! {
    /// How a search ended.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Status {
        /// The solutions that were asked for were found.
        Solved = "solved",
        /// There is just one solution.
        Unique = "unique",
        /// There are several.
        Multiple = "multiple",
        /// The count is exact.
        Complete = "complete",
        /// No solution is better.
        Optimal = "optimal",
        /// The solution is cheap enough, but may not be the cheapest.
        Found = "found",
        /// It is proved that there is no solution.
        None = "none",
        /// A time or memory limit stopped it.
        Limit = "limit",
        /// It was interrupted.
        Interrupted = "interrupted",
    }
}

impl From<Stop> for Status {
    fn from(stop: Stop) -> Self {
        if stop == Stop::Interrupted { Self::Interrupted } else { Self::Limit }
    }
}

impl Status {
    /// The status of a search for solutions.
    pub fn of_search(has_found: bool, stop: Option<Stop>) -> Self {
        stop.map_or(if has_found { Self::Solved } else { Self::None }, Self::from)
    }

    /// The status of a search for the best solutions, in which any stop is a limit.
    pub fn of_answer(found: &Answer, stop: Option<Stop>) -> Self {
        match stop {
            Some(_) => Self::Limit,
            None if found.is_optimal() => Self::Optimal,
            None if found.best().is_some() => Self::Found,
            None => Self::None,
        }
    }

    /// The status of a curve, in which any stop is a limit.
    pub fn of_curve(curve: &Curve, stop: Option<Stop>) -> Self {
        match stop {
            Some(_) => Self::Limit,
            None if curve.steps.is_empty() => Self::None,
            None => Self::Optimal,
        }
    }

    /// Whether the search was cut short.
    pub fn is_stopped(self) -> bool {
        matches!(self, Self::Limit | Self::Interrupted)
    }
}

/// A field that some questions lack, and that others set to `null` when they have found nothing.
pub type Nullable<T> = Option<Option<T>>;

/// An answer. A field that is `None` is left out. Options are numbered from 1.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// How the search ended. One solution in a list has no status.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    /// The number of solutions counted or listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<Exact<BigUint>>,
    /// What the solutions are, where that needs saying.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub of: Option<String>,
    /// The number of solutions that hold each option.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by_option: Option<Vec<Exact<BigUint>>>,
    /// Each total cost that occurs, ascending, with the number of solutions that have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by_cost: Option<Vec<(Exact<Cost>, Exact<BigUint>)>>,
    /// The most that `options` may cost, for a step of a curve.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<Exact<Cost>>,
    /// The cost of `options`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Nullable<Exact<Cost>>,
    /// The weight that `options` cover, for a budget or a reach.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub covered: Nullable<Exact<Cost>>,
    /// No solution costs less, or where the most is sought, none has more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Nullable<Exact<Cost>>,
    /// The solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Nullable<Vec<usize>>,
    /// The names of `options`, where options have names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub names: Nullable<Vec<String>>,
    /// The names of all options, where they have names and a list gives only their numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub option_names: Option<Vec<String>>,
    /// Why there is no solution, as [`write_refutation`](crate::format::write_refutation) puts it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<String>,
}

impl From<Status> for Report {
    fn from(status: Status) -> Self {
        Self { status: Some(status), ..Self::default() }
    }
}

impl Report {
    /// A count.
    pub fn count(count: BigUint, stop: Option<Stop>) -> Self {
        Self { count: Some(Exact(count)), ..stop.map_or(Status::Complete, Status::from).into() }
    }

    /// A count for each option.
    pub fn by_option(problem: &Problem, counts: &OptionCounts) -> Self {
        let by_option = Some(counts.options.iter().cloned().map(Exact).collect());
        Self { by_option, option_names: all_names(problem), ..Self::count(counts.total.clone(), None) }
    }

    /// A count for each total cost.
    pub fn by_cost(counts: Vec<(Cost, BigUint)>) -> Self {
        let total = counts.iter().map(|(_, count)| count).sum();
        let by_cost = Some(counts.into_iter().map(|(cost, count)| (Exact(cost), Exact(count))).collect());
        Self { by_cost, ..Self::count(total, None) }
    }

    /// What follows a [`List`] of `count` solutions.
    pub fn listed(problem: &Problem, count: u64, stop: Option<Stop>) -> Self {
        Self {
            status: Some(Status::of_search(count > 0, stop)),
            option_names: all_names(problem),
            ..Self::count(count.into(), stop)
        }
    }

    /// The outcome of a search for one solution.
    pub fn solved(problem: &Problem, solution: Option<&[OptionId]>, stop: Option<Stop>) -> Self {
        Self {
            status: Some(Status::of_search(solution.is_some(), stop)),
            ..Self::solution(problem, solution)
        }
    }

    /// One solution in a [`List`] of the best.
    pub fn scored(problem: &Problem, solution: &Scored) -> Self {
        Self {
            cost: Some(Some(Exact(solution.cost))),
            covered: solution.covered.map(|covered| Some(Exact(covered))),
            ..Self::solution(problem, Some(&solution.options))
        }
    }

    /// One step in a [`List`] of a curve's.
    pub fn step(problem: &Problem, step: &Step) -> Self {
        Self {
            budget: Some(Exact(step.budget)),
            cost: Some(Some(Exact(problem.total_cost(&step.options)))),
            covered: Some(Some(Exact(step.covered))),
            bound: Some(Some(Exact(step.bound))),
            ..Self::solution(problem, Some(&step.options))
        }
    }

    /// The best solution found, and the bound.
    pub fn answer(problem: &Problem, found: &Answer, stop: Option<Stop>) -> Self {
        let covered = found.best().and_then(|best| best.covered).map(Exact);
        Self {
            status: Some(Status::of_answer(found, stop)),
            cost: Some(found.best().map(|best| Exact(best.cost))),
            covered: found.objective.is_partial().then_some(covered),
            bound: Some(found.bound.map(Exact)),
            ..Self::solution(problem, found.best().map(|best| &best.options[..]))
        }
    }

    fn solution(problem: &Problem, solution: Option<&[OptionId]>) -> Self {
        let numbers = solution.map(|options| options.iter().map(|option| option.index() + 1).collect());
        let names = || solution.map(|options| names(problem, options.iter().copied()));
        Self { options: Some(numbers), names: problem.has_option_names().then(names), ..Self::default() }
    }
}

fn names(problem: &Problem, options: impl Iterator<Item = OptionId>) -> Vec<String> {
    options.map(|option| problem.option_name(option).into()).collect()
}

fn all_names(problem: &Problem) -> Option<Vec<String>> {
    problem.has_option_names().then(|| names(problem, problem.options()))
}
