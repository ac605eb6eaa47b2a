//! Problems from files and texts.

use std::path::PathBuf;

use pavane::format::{Parsed, Reader};
use pavane::input::ReadError;
use pyo3::prelude::*;

use crate::call::{Call, cost, value_error};
use crate::problem::{Core, LIGHT};

/// The question of a graph, whether to transpose, and a file of costs.
type Choices = (Option<String>, bool, Option<PathBuf>);

fn load(
    py: Python,
    format: Option<&str>,
    (graph, transpose, costs): Choices,
    bytes: u64,
    job: impl FnOnce(&Reader) -> Result<Parsed, ReadError> + Send + 'static,
) -> PyResult<(Core, Vec<String>)> {
    let is_light = bytes <= LIGHT as u64 && costs.is_none();
    let format = format.map(str::parse).transpose().map_err(value_error)?;
    let graph = graph.map(|name| name.parse()).transpose().map_err(value_error)?;
    let reader = Reader { format, graph, transpose, costs };
    let parsed = Call::new(None)?.run(py, is_light, move |_| job(&reader))?.map_err(with_cure)?;
    Ok((parsed.problem.into(), parsed.warnings))
}

fn with_cure(error: ReadError) -> PyErr {
    match error.may_be_graph() {
        true => {
            value_error(format!("{error}; for a graph, pass graph=\"dominating-set\" or \"vertex-cover\""))
        }
        false => value_error(error),
    }
}

/// A file's problem, and the reader's warnings.
#[pyfunction]
pub fn read(
    py: Python,
    path: PathBuf,
    format: Option<&str>,
    choices: Choices,
) -> PyResult<(Core, Vec<String>)> {
    let size = path.metadata().ok().filter(|file| file.is_file()).map_or(u64::MAX, |file| file.len());
    load(py, format, choices, size, move |reader| reader.read(&path))
}

/// A text's problem, and the reader's warnings.
#[pyfunction]
#[pyo3(signature = (text, format, choices = Choices::default()))]
pub fn parse(
    py: Python,
    text: String,
    format: Option<&str>,
    choices: Choices,
) -> PyResult<(Core, Vec<String>)> {
    load(py, format, choices, text.len() as u64, move |reader| reader.parse(&text))
}

/// The same problem with other costs.
#[pyfunction]
pub fn with_costs(core: &Core, costs: Vec<Bound<PyAny>>) -> PyResult<Core> {
    let options = core.0.option_count();
    if costs.len() != options {
        return Err(value_error(format!("there are {} costs for {options} options", costs.len())));
    }
    let costs = costs.iter().map(cost).collect::<PyResult<Vec<_>>>()?;
    let mut problem = pavane::Problem::clone(&core.0);
    problem.set_costs(&costs).map_err(value_error)?;
    Ok(problem.into())
}
