//! Makes problems from Python's values.

use pavane::{Colour, Cost, ItemId, ItemKind, Problem, ProblemError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList, PyMapping, PySet, PyString, PyTuple};

use crate::call::{cost, value_error};
use crate::problem::Core;

/// Options between two looks at signals.
const STRIDE: usize = 256;

/// An item's least and most times, the latter perhaps unbounded. `None` is a secondary item.
type Times = Option<(u32, Option<u32>)>;

fn kind(times: Times) -> ItemKind {
    times.map_or(ItemKind::Secondary, |(min, max)| ItemKind::Primary {
        min,
        max: max.unwrap_or(ItemKind::UNBOUNDED),
    })
}

fn next_cost(costs: &mut Option<Bound<PyIterator>>) -> PyResult<Option<Cost>> {
    let missing = || value_error("there are fewer costs than options");
    costs.as_mut().map(|costs| cost(&costs.next().ok_or_else(missing)??)).transpose()
}

fn finish(problem: Problem, costs: Option<Bound<PyIterator>>) -> PyResult<Core> {
    match costs.and_then(|mut costs| costs.next()) {
        Some(_) => Err(value_error("there are more costs than options")),
        None => Ok(problem.into()),
    }
}

struct Draft<'py> {
    problem: Problem,
    /// The number of each item, and of each colour.
    items: Bound<'py, PyDict>,
    colours: Bound<'py, PyDict>,
    /// Whether all items were declared.
    is_closed: bool,
    separator: Option<&'py str>,
    entries: Vec<(ItemId, Option<Colour>)>,
}

impl<'py> Draft<'py> {
    fn declare(&mut self, item: &Bound<'py, PyAny>, kind: ItemKind) -> PyResult<ItemId> {
        let id =
            self.problem.add_item(kind).map_err(|error| value_error(format!("item {item:?}: {error}")))?;
        self.items.set_item(item, id.index())?;
        Ok(id)
    }

    fn push(&mut self, item: &Bound<'py, PyAny>, colour: Option<&Bound<'py, PyAny>>) -> PyResult<()> {
        let id = match self.items.get_item(item)? {
            Some(number) => ItemId::new(number.extract()?),
            None if self.is_closed => return Err(value_error(ProblemError::UnknownItem(item.to_string()))),
            None => self.declare(item, ItemKind::ONCE)?,
        };
        let number =
            |colour| self.colours.call_method1("setdefault", (colour, self.colours.len()))?.extract();
        self.entries.push((id, colour.map(number).transpose()?.map(Colour::new)));
        Ok(())
    }

    fn push_word(&mut self, word: &Bound<'py, PyAny>) -> PyResult<()> {
        let halves = self.separator.and_then(|mark| word.extract::<&str>().ok()?.split_once(mark));
        match halves {
            Some((item, colour)) => {
                self.push(&PyString::new(word.py(), item), Some(&PyString::new(word.py(), colour)))
            }
            None => self.push(word, None),
        }
    }

    fn add_option(&mut self, option: &Bound<'py, PyAny>, cost: Option<Cost>) -> PyResult<()> {
        self.entries.clear();
        if let Ok(list) = option.cast::<PyList>() {
            list.iter().try_for_each(|word| self.push_word(&word))?;
        } else if let Ok(tuple) = option.cast::<PyTuple>() {
            tuple.iter_borrowed().try_for_each(|word| self.push_word(&word))?;
        } else if !option.is_instance_of::<PySet>() && option.cast::<PyMapping>().is_ok() {
            for item in option.try_iter()? {
                let (colour, item) = item.and_then(|item| Ok((option.get_item(&item)?, item)))?;
                self.push(&item, Some(&colour).filter(|colour| !colour.is_none()))?;
            }
        } else {
            option.try_iter()?.try_for_each(|word| self.push_word(&word?))?;
        }
        if self.problem.add_option_with(self.entries.iter().copied(), cost).is_ok() {
            return Ok(());
        }
        // Names cost time, so they are made only now, to fail again in the caller's words.
        for (number, (item, _)) in self.items.iter().enumerate() {
            self.problem.name_item(ItemId::new(number), &item.to_string());
        }
        self.problem.add_option_with(self.entries.iter().copied(), cost).map(drop).map_err(value_error)
    }
}

/// Puts the option's name before the message, in an exception of the same type.
fn blame(py: Python, error: PyErr, names: Option<&Bound<PyTuple>>, option: usize) -> PyErr {
    let kind = error.get_type(py);
    if !kind.name().is_ok_and(|name| name == "ValueError" || name == "TypeError") {
        return error;
    }
    let name = names.and_then(|names| names.get_item(option).ok());
    let name = name.map_or(option.to_string(), |name| format!("{name:?}"));
    PyErr::from_type(kind, format!("option {name}: {}", error.value(py)))
}

/// A problem, with the numbers that its items and colours were given.
#[pyfunction]
pub fn from_options<'py>(
    options: &Bound<'py, PyAny>,
    names: Option<&Bound<'py, PyTuple>>,
    declared: Option<&Bound<'py, PyDict>>,
    is_closed: bool,
    mut costs: Option<Bound<'py, PyIterator>>,
    separator: Option<&'py str>,
) -> PyResult<(Core, Bound<'py, PyDict>, Bound<'py, PyDict>)> {
    let py = options.py();
    let items = PyDict::new(py);
    let colours = PyDict::new(py);
    let entries = Vec::with_capacity(16);
    let mut draft = Draft { problem: Problem::new(), items, colours, is_closed, separator, entries };
    for (item, times) in declared.into_iter().flatten() {
        draft.declare(&item, kind(times.extract()?))?;
    }
    for (number, option) in options.try_iter()?.enumerate() {
        let option = option?;
        let added = next_cost(&mut costs).and_then(|cost| draft.add_option(&option, cost));
        added.map_err(|error| blame(py, error, names, number))?;
        if number % STRIDE == STRIDE - 1 {
            py.check_signals()?;
        }
    }
    Ok((finish(draft.problem, costs)?, draft.items, draft.colours))
}

/// A problem from a compressed-row matrix, as 32-bit numbers in this machine's byte order.
#[pyfunction]
pub fn from_arrays(
    py: Python,
    starts: &[u8],
    columns: &[u8],
    names: Option<&Bound<PyTuple>>,
    kinds: Vec<Times>,
    mut costs: Option<Bound<PyIterator>>,
) -> PyResult<Core> {
    let number = |bytes: &[u8; 4]| u32::from_ne_bytes(*bytes) as usize;
    let mut problem = Problem::new();
    kinds.into_iter().try_for_each(|times| problem.add_item(kind(times)).map(drop)).map_err(value_error)?;
    for (option, span) in starts.as_chunks().0.windows(2).enumerate() {
        let row = columns.as_chunks().0.get(number(&span[0])..number(&span[1]));
        let row = row.ok_or_else(|| value_error("the sparse matrix is damaged"))?;
        let entries = row.iter().map(|column| (ItemId::new(number(column)), None));
        let added = next_cost(&mut costs)
            .and_then(|cost| problem.add_option_with(entries, cost).map_err(value_error));
        added.map_err(|error| blame(py, error, names, option))?;
        if option % STRIDE == STRIDE - 1 {
            py.check_signals()?;
        }
    }
    finish(problem, costs)
}
