//! The costs of options, from a file of their own.

use super::Parsed;
use super::figures::{Figures, Headings};
use super::words::some_of;
use crate::input::ReadError;
use crate::{Cost, Problem};

impl Parsed {
    /// Gives every option its cost from a text: CSV with a line for each `option,cost`, or tests' times in JUnit
    /// XML. An option with no name goes by its number from 1. Any costs that the problem had are replaced.
    pub fn take_costs(&mut self, text: &str) -> Result<(), ReadError> {
        let text = text.trim_start_matches('\u{feff}');
        let costs = match is_xml(text) {
            #[cfg(feature = "junit")]
            true => super::junit::times(text, &self.problem)?,
            #[cfg(not(feature = "junit"))]
            true => return Err(ReadError::new("JUnit XML needs the feature `junit`")),
            false => from_table(text, &self.problem, &mut self.warnings)?,
        };
        self.problem.set_costs(&costs).map_err(ReadError::new)
    }
}

/// A table may start with a name such as `<init>`, but it does not end in a tag too.
fn is_xml(text: &str) -> bool {
    let text = text.trim();
    text.starts_with("<?xml")
        || text.starts_with("<testsuite")
        || (text.starts_with('<') && text.ends_with('>'))
}

fn from_table(text: &str, problem: &Problem, warnings: &mut Vec<String>) -> Result<Vec<Cost>, ReadError> {
    let names = || problem.options().map(|option| problem.option_name(option));
    let mut figures = Figures::parse(text, Headings { name: "option", number: "cost" }, names())?;
    let costs = names().map(|name| figures.take(&name).map(|figure| figure.number)).collect();
    let unknown = some_of(figures.left_over().map(|figure| figure.name));
    let costs = every_cost(costs, problem, "cost").map_err(|mut error| {
        error.cause.extend(unknown.iter().map(|unknown| format!(", and no option is named {unknown}")));
        error
    })?;
    warnings.extend(unknown.map(|unknown| format!("there is a cost for {unknown}, but no such option")));
    Ok(costs)
}

/// The costs if none is missing, and else an error that names the first option without its `measure`.
pub(super) fn every_cost(
    costs: Vec<Option<Cost>>,
    problem: &Problem,
    measure: &str,
) -> Result<Vec<Cost>, ReadError> {
    let missing = problem.options().filter(|option| costs[option.index()].is_none());
    match some_of(missing.map(|option| problem.option_name(option))) {
        Some(missing) => Err(ReadError::new(format!("there is no {measure} for {missing}"))),
        None => Ok(costs.into_iter().flatten().collect()),
    }
}
