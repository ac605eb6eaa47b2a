//! The iterator over solutions, and solutions as lists of names.

use parking_lot::Mutex;
use pavane::{OptionId, Solution};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

use crate::call::{Raised, whole};
use crate::feed::Feed;

/// The `names` of some options, or without names their numbers.
pub fn named<'py>(
    py: Python<'py>,
    names: Option<&Bound<'py, PyTuple>>,
    options: &[OptionId],
) -> PyResult<Bound<'py, PyList>> {
    let numbers = options.iter().map(|option| option.index());
    match names {
        Some(names) => PyList::new(py, numbers.map(|n| names.get_item(n)).collect::<PyResult<Vec<_>>>()?),
        None => PyList::new(py, numbers),
    }
}

pub enum Source {
    /// Searches only when asked, on the asking thread.
    Lazy(Box<pavane::Solutions>, Raised),
    Ahead(Feed<Solution>),
}

/// An iterator over solutions.
#[pyclass(frozen, module = "pavane._native")]
pub struct Solutions {
    source: Mutex<Source>,
    /// One for each option.
    names: Vec<Py<PyAny>>,
}

impl Solutions {
    pub fn new(source: Source, names: Vec<Py<PyAny>>) -> Self {
        Self { source: Mutex::new(source), names }
    }
}

#[pymethods]
impl Solutions {
    fn __iter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyList>>> {
        let list = |options: &[OptionId]| {
            PyList::new(py, options.iter().map(|option| self.names[option.index()].bind(py)))
        };
        let busy = || PyValueError::new_err("this iterator is already running");
        match &mut *self.source.try_lock().ok_or_else(busy)? {
            Source::Ahead(feed) => feed.next(py)?.map(|options| list(&options)).transpose(),
            Source::Lazy(solutions, raised) => {
                let next = if solutions.buffered() > 0 {
                    solutions.next_slice()
                } else {
                    // `list(...)` runs no Python code, which would otherwise notice signals.
                    py.check_signals()?;
                    let solutions = &mut **solutions;
                    let next = py.detach(move || solutions.next_slice());
                    raised.check()?;
                    next
                };
                next.map(|next| list(whole(py, next)?)).transpose()
            }
        }
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        self.names.iter().try_for_each(|name| visit.call(name))
    }
}
