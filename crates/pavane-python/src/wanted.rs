//! What Python asks of the optimiser, and the answers as Python takes them.

use std::path::PathBuf;

use pavane::optimize::{Answer, Budgets, Curve, Goal, Question};
use pavane::report::Status;
use pavane::{Cost, Problem, Stop, Weights, format, input};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::call::{cost, value_error};
use crate::solutions::named;

/// Solutions with their costs and the weights that they cover, the bound, and the status. Numbers are decimal text.
pub type Found<'py> = (Vec<(String, Option<String>, Bound<'py, PyList>)>, Option<String>, String);
/// Steps, each a budget, a weight, its bound and options; the status; the total weight; whether no step is missing.
pub type Drawn<'py> = (Vec<(String, String, String, Bound<'py, PyList>)>, String, String, bool);
/// The weight of each item, and the names and weights of what is no item.
pub type Weighed = (Vec<String>, Vec<(String, String)>);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Wanted<'py> {
    /// `None` where overlaps are not allowed.
    demand: Option<u32>,
    best: Option<usize>,
    at_most: Option<Bound<'py, PyAny>>,
    maximize: bool,
    packing: bool,
    budget: Option<Bound<'py, PyAny>>,
    /// A percentage, with its sign.
    reach: Option<String>,
    /// In the order of the items, and then of items that no option covers.
    weights: Option<Vec<Bound<'py, PyAny>>>,
}

impl Wanted<'_> {
    fn weights(&self, problem: &Problem) -> PyResult<Weights> {
        let Some(weights) = &self.weights else { return Ok(Weights::default()) };
        let weight = |weight: &Bound<PyAny>| {
            cost(weight).map_err(|_| value_error(format!("`{weight}` is not a weight: give a number from 0")))
        };
        Weights::new(problem, weights.iter().map(weight).collect::<PyResult<Vec<_>>>()?).map_err(value_error)
    }

    pub fn question(&self, problem: &Problem) -> PyResult<Question> {
        let at_most = self.at_most.as_ref().map(cost).transpose()?;
        let any = self.best.is_none() && at_most.is_some();
        let question = match (&self.budget, &self.reach) {
            (Some(budget), _) => Question::budget(cost(budget)?),
            (_, Some(share)) => Question::reach(share.parse().map_err(value_error)?),
            _ if self.packing => Question::packing(),
            _ if self.maximize => Question::maximize(),
            _ => Goal { overlaps: self.demand.is_some(), at_most, any, ..Goal::default() }.into(),
        };
        Ok(question
            .demand(self.demand.unwrap_or(1))
            .best(self.best.unwrap_or(1))
            .weights(self.weights(problem)?))
    }

    /// For a curve, `best` is the number of steps.
    pub fn budgets(&self, problem: &Problem) -> PyResult<Budgets> {
        Ok(Budgets {
            most: self.budget.as_ref().map(cost).transpose()?,
            steps: self.best.unwrap_or(1),
            weights: self.weights(problem)?,
            demand: self.demand.unwrap_or(1),
            ..Budgets::default()
        })
    }
}

/// The weight that a file gives each item, and the names there that are no item, with theirs.
pub fn read_weights(problem: &Problem, path: PathBuf) -> PyResult<Weighed> {
    let text = input::read_text(&path).map_err(value_error)?;
    let table = format::parse_weights(&text, problem).map_err(|error| value_error(error.in_file(&path)))?;
    let unknown = table.unknown.into_iter().map(|(name, weight)| (name, weight.to_string()));
    Ok((table.of_items.iter().map(Cost::to_string).collect(), unknown.collect()))
}

pub fn found<'py>(
    py: Python<'py>,
    names: Option<&Bound<'py, PyTuple>>,
    answer: &Answer,
    stop: Option<Stop>,
) -> PyResult<Found<'py>> {
    let mut solutions = Vec::new();
    for solution in &answer.solutions {
        let covered = solution.covered.as_ref().map(Cost::to_string);
        solutions.push((solution.cost.to_string(), covered, named(py, names, &solution.options)?));
    }
    Ok((solutions, answer.bound.as_ref().map(Cost::to_string), Status::of_answer(answer, stop).to_string()))
}

pub fn drawn<'py>(
    py: Python<'py>,
    names: Option<&Bound<'py, PyTuple>>,
    curve: &Curve,
    stop: Option<Stop>,
) -> PyResult<Drawn<'py>> {
    let mut steps = Vec::new();
    for step in &curve.steps {
        let [budget, covered, bound] =
            [step.budget, step.covered, step.bound].map(|amount| amount.to_string());
        steps.push((budget, covered, bound, named(py, names, &step.options)?));
    }
    Ok((steps, Status::of_curve(curve, stop).to_string(), curve.total.to_string(), curve.is_whole))
}
