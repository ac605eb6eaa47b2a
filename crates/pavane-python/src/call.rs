//! Runs a search without the GIL, in such a way that Ctrl-C ends it.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use parking_lot::Mutex;
use pavane::{Cost, Interrupt, Outcome, Progress, Settings, Stop};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat};
use serde::de::DeserializeOwned;

/// How long a waiting caller sleeps between looks at signals.
pub const NAP: Duration = Duration::from_millis(20);

pub fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// Keywords that Python has written as JSON. A place in that text would mean nothing to the caller.
pub fn from_json<T: DeserializeOwned>(text: &str) -> PyResult<T> {
    serde_json::from_str(text).and_then(serde_json::from_value).map_err(value_error)
}

/// A number as it is printed, so that the float `0.1` is one tenth.
pub fn cost(number: &Bound<PyAny>) -> PyResult<Cost> {
    let text = match number.cast::<PyFloat>() {
        // Adding zero drops the sign of `-0.0`.
        Ok(float) => (float.value() + 0.0).to_string(),
        Err(_) => match number.extract::<u64>() {
            Ok(whole) => return Ok(whole.into()),
            Err(_) => number.to_string(),
        },
    };
    text.parse().map_err(value_error)
}

/// The settings of one call from Python.
pub struct Call {
    settings: Settings,
    interrupt: Interrupt,
    listener: Option<Py<PyAny>>,
}

/// An exception that was raised in the midst of a search, and so interrupted it.
#[derive(Clone, Default)]
pub struct Raised(Arc<Mutex<Option<PyErr>>>);

impl Raised {
    pub fn check(&self) -> PyResult<()> {
        self.0.lock().take().map_or(Ok(()), Err)
    }
}

impl Call {
    pub fn new(keywords: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let interrupt = Interrupt::default();
        let mut listener = None;
        let mut settings = Settings { interrupt: Some(interrupt.clone()), ..Settings::default() };
        for (key, value) in keywords.into_iter().flatten() {
            let key: &str = key.extract()?;
            let whole = || -> PyResult<u64> {
                let refuse = |_| value_error(format!("{key} must be a whole number from 0, not {value:?}"));
                value.extract().map_err(refuse)
            };
            match key {
                "threads" | "time_limit" | "memory_limit" | "seed" | "engine" | "progress"
                    if value.is_none() => {}
                "threads" => settings.threads = whole()? as usize,
                "time_limit" => settings.time_limit = Some(seconds(key, value.extract()?)?),
                "memory_limit" => settings.memory_limit = Some(whole()?),
                "seed" => settings.seed = whole()?,
                "engine" => settings.engine = value.extract::<&str>()?.parse().map_err(value_error)?,
                "progress" => listener = Some(value.clone().unbind()),
                _ => return Err(PyTypeError::new_err(format!("unexpected keyword argument '{key}'"))),
            }
        }
        Ok(Self { settings, interrupt, listener })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Settings for a search on the calling thread, whose reports of progress look at signals.
    pub fn polled(self) -> (Settings, Raised) {
        let Self { settings, interrupt, listener } = self;
        let raised = Raised::default();
        let slot = raised.clone();
        let poll = move |progress: &Progress| {
            if interrupt.is_triggered() || (listener.is_none() && progress.elapsed < NAP) {
                return;
            }
            if let Some(Err(error)) = Python::try_attach(|py| attend(py, listener.as_ref(), Some(progress))) {
                *slot.0.lock() = Some(error);
                interrupt.trigger();
            }
        };
        (Settings { progress: Some(Arc::new(poll)), ..settings }, raised)
    }

    /// Runs a job that reports progress often, or ends soon, on this thread.
    pub fn here<T: Send>(self, py: Python, job: impl FnOnce(&Settings) -> T + Send) -> PyResult<T> {
        let (settings, raised) = self.polled();
        let value = py.detach(|| job(&settings));
        raised.check().map(|()| value)
    }

    /// Runs any job on a thread of its own. After Ctrl-C that thread winds down unwatched.
    pub fn aside<T: Send + 'static>(
        self,
        py: Python,
        job: impl FnOnce(&Settings) -> T + Send + 'static,
    ) -> PyResult<T> {
        let (settings, mut minder) = self.minded();
        let (sender, mut receiver) = mpsc::channel();
        std::thread::Builder::new().spawn(move || _ = sender.send(job(&settings)))?;
        loop {
            let receiver = &mut receiver;
            let received = py.detach(move || receiver.recv_timeout(NAP));
            minder.attend(py)?;
            match received {
                Ok(value) => return Ok(value),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(crashed()),
            }
        }
    }

    /// [`Self::here`] if the job `is_light`, and else [`Self::aside`].
    pub fn run<T: Send + 'static>(
        self,
        py: Python,
        is_light: bool,
        job: impl FnOnce(&Settings) -> T + Send + 'static,
    ) -> PyResult<T> {
        if is_light { self.here(py, job) } else { self.aside(py, job) }
    }

    /// Settings for a search on another thread, and the calling thread's hold on it.
    pub fn minded(self) -> (Settings, Minder) {
        let Self { mut settings, interrupt, listener } = self;
        let latest = Arc::new(Mutex::new(None));
        let slot = Arc::clone(&latest);
        settings.progress = Some(Arc::new(move |progress| *slot.lock() = Some(progress.clone())));
        (settings, Minder { interrupt, listener, latest })
    }
}

/// Passes on the progress of a search on another thread, and interrupts it when dropped.
pub struct Minder {
    interrupt: Interrupt,
    listener: Option<Py<PyAny>>,
    latest: Arc<Mutex<Option<Progress>>>,
}

impl Minder {
    pub fn attend(&mut self, py: Python) -> PyResult<()> {
        let progress = self.latest.lock().take();
        attend(py, self.listener.as_ref(), progress.as_ref())
    }
}

impl Drop for Minder {
    fn drop(&mut self) {
        self.interrupt.trigger();
    }
}

fn attend(py: Python, listener: Option<&Py<PyAny>>, progress: Option<&Progress>) -> PyResult<()> {
    py.check_signals()?;
    if let Some((listener, progress)) = listener.zip(progress) {
        let Progress { elapsed, nodes, solutions, fraction, cost, bound, .. } = *progress;
        let [cost, bound] = [cost, bound].map(|cost| cost.map(|cost| cost.to_f64()));
        let fields = (elapsed.as_secs_f64(), nodes, solutions, fraction, cost, bound);
        listener.call1(py, (py.import("pavane")?.call_method1("Progress", fields)?,))?;
    }
    Ok(())
}

pub fn seconds(name: &str, seconds: f64) -> PyResult<Duration> {
    let refuse = |_| value_error(format!("{name} must be a number of seconds from 0, not {seconds}"));
    Duration::try_from_secs_f64(if seconds > 1e15 { 1e15 } else { seconds }).map_err(refuse)
}

pub fn crashed() -> PyErr {
    PyRuntimeError::new_err("the search ended on an internal error")
}

/// The exception for a search that was cut short, having found `partial`.
pub fn stopped<'py>(py: Python<'py>, stop: Stop, partial: impl IntoPyObject<'py>) -> PyErr {
    let make = || py.import("pavane")?.call_method1("LimitError", (stop.to_string(), partial));
    match stop {
        Stop::Interrupted => PyKeyboardInterrupt::new_err(()),
        _ => make().map_or_else(|error| error, PyErr::from_value),
    }
}

/// The value of a search that has nothing to show if it is cut short.
pub fn whole<T>(py: Python, result: Result<T, Stop>) -> PyResult<T> {
    result.map_err(|stop| stopped(py, stop, py.None()))
}

/// The value of a complete search.
pub fn complete<'py>(
    py: Python<'py>,
    outcome: Outcome<impl IntoPyObject<'py>>,
) -> PyResult<Bound<'py, PyAny>> {
    match outcome {
        Outcome::Complete(value) => value.into_bound_py_any(py),
        Outcome::Stopped { reason, partial } => Err(stopped(py, reason, partial)),
    }
}
