//! Turns a search that shows its results to a visitor into one that is asked for them.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::{Condvar, Mutex};
use pavane::{Settings, Stop};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::call::{Call, Minder, NAP, crashed, stopped};

/// The search waits while this many results are not asked for.
const AHEAD: usize = 1024;

/// The forks that lie between this process and the one that imported the module.
static FORKS: AtomicUsize = AtomicUsize::new(0);

/// Called in the child after a fork, which has none of its parent's threads.
#[pyfunction]
pub fn note_fork() {
    FORKS.fetch_add(1, Ordering::Relaxed);
}

struct Shelf<T> {
    results: VecDeque<T>,
    /// Set once the search is over, or its results are not wanted.
    is_closed: bool,
    /// Stays `None` if the search panics.
    ending: Option<Option<Stop>>,
}

struct Shared<T> {
    shelf: Mutex<Shelf<T>>,
    changed: Condvar,
}

/// Either side's hold on the shelf. Dropping it wakes the other.
struct Handle<T>(Arc<Shared<T>>);

impl<T> Drop for Handle<T> {
    fn drop(&mut self) {
        self.0.shelf.lock().is_closed = true;
        self.0.changed.notify_all();
    }
}

/// A search on another thread. Dropping the feed ends it.
pub struct Feed<T> {
    taken: VecDeque<T>,
    running: Option<(Handle<T>, Minder)>,
    forks: usize,
}

impl<T> Feed<T> {
    fn is_orphaned(&self) -> bool {
        self.running.is_some() && self.forks != FORKS.load(Ordering::Relaxed)
    }
}

impl<T> Drop for Feed<T> {
    fn drop(&mut self) {
        // A thread that is gone may hold the shelf's lock for ever.
        if self.is_orphaned() {
            std::mem::forget(self.running.take());
        }
    }
}

impl<T: Send + 'static> Feed<T> {
    pub fn start(
        call: Call,
        search: impl FnOnce(&Settings, &mut dyn FnMut(T) -> ControlFlow<()>) -> Option<Stop> + Send + 'static,
    ) -> PyResult<Self> {
        let (settings, minder) = call.minded();
        let shelf = Mutex::new(Shelf { results: VecDeque::new(), is_closed: false, ending: None });
        let shared = Arc::new(Shared { shelf, changed: Condvar::new() });
        let handle = Handle(Arc::clone(&shared));
        std::thread::Builder::new().spawn(move || {
            let Shared { shelf, changed } = &*handle.0;
            let stop = search(&settings, &mut |result| {
                let mut shelf = shelf.lock();
                shelf.results.push_back(result);
                changed.notify_all();
                changed.wait_while(&mut shelf, |shelf| shelf.results.len() >= AHEAD && !shelf.is_closed);
                if shelf.is_closed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            shelf.lock().ending = Some(stop);
        })?;
        Ok(Self {
            taken: VecDeque::new(),
            running: Some((Handle(shared), minder)),
            forks: FORKS.load(Ordering::Relaxed),
        })
    }

    pub fn next(&mut self, py: Python) -> PyResult<Option<T>> {
        if self.is_orphaned() {
            return Err(PyRuntimeError::new_err(
                "this iterator's threads did not survive a fork; make a new one",
            ));
        }
        while self.taken.is_empty() {
            let Some((handle, minder)) = &mut self.running else { break };
            minder.attend(py)?;
            let Shared { shelf, changed } = &*handle.0;
            let taken = &mut self.taken;
            let ending = py.detach(|| {
                let mut shelf = shelf.lock();
                changed.wait_while_for(&mut shelf, |shelf| shelf.results.is_empty() && !shelf.is_closed, NAP);
                std::mem::swap(&mut shelf.results, taken);
                changed.notify_all();
                (shelf.is_closed && taken.is_empty()).then_some(shelf.ending)
            });
            if let Some(ending) = ending {
                self.running = None;
                ending.ok_or_else(crashed)?.map_or(Ok(()), |stop| Err(stopped(py, stop, py.None())))?;
            }
        }
        Ok(self.taken.pop_front())
    }
}
