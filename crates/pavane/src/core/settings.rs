//! The limits and choices that every search shares.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::Cost;

named_enum! {
    /// How to search. Every engine gives the same set of solutions.
    #[derive(Default)]
    pub enum Engine {
        /// Whatever suits the problem.
        #[default]
        Auto = "auto",
        /// Dancing Links with the fewest-options rule.
        Links = "links",
        /// Counters and a queue of forced items, for huge sparse problems.
        Sparse = "sparse",
        /// Bit sets, many nodes to a vector; `sparse` leads until the problem is small enough.
        Bits = "bits",
        /// `bits` without the vector instructions that are detected at run time.
        Portable = "portable",
    }
}

/// Hears of a search's progress, on the thread that started it: about 20 times a second, and at the end.
pub type ProgressCallback = Arc<dyn Fn(&Progress) + Send + Sync>;

/// Limits and choices for a search. The default is no limit, on all cores.
///
/// Later releases may add fields, so end a literal with `..Settings::default()`.
#[derive(Clone, Default)]
pub struct Settings {
    /// The most threads to use; 0 is all cores.
    pub threads: usize,
    /// Stop after this long.
    pub time_limit: Option<Duration>,
    /// The most bytes for tables, from 8 MiB up; by default half of what is free to the process.
    pub memory_limit: Option<u64>,
    /// Seeds every random choice.
    pub seed: u64,
    /// How to search.
    pub engine: Engine,
    /// Stops the search from elsewhere.
    pub interrupt: Option<Interrupt>,
    /// Hears of progress.
    pub progress: Option<ProgressCallback>,
    #[doc(hidden)]
    pub more: Extensible,
}

/// The type of a field that only `..Default::default()` can fill, so that its struct may gain fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Extensible;

impl Settings {
    /// The number of threads that a long search uses. More than 1,024 are never started.
    pub fn thread_count(&self) -> usize {
        match self.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads.min(1024),
        }
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Settings"))
            .field("threads", &self.threads)
            .field("time_limit", &self.time_limit)
            .field("memory_limit", &self.memory_limit)
            .field("seed", &self.seed)
            .field("engine", &self.engine)
            .finish_non_exhaustive()
    }
}

/// A flag that stops searches, from any thread. Clones share the flag.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Asks every search that holds this flag to stop.
    pub fn trigger(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether the flag was triggered.
    pub fn is_triggered(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// How far a search has come.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The time since the search began.
    pub elapsed: Duration,
    /// The nodes visited, or states made.
    pub nodes: u64,
    /// The solutions visited.
    pub solutions: u64,
    /// An estimate of the share of the work that is done, from 0 to 1.
    pub fraction: Option<f64>,
    /// The cost of the best solution found, or within a budget the weight that it covers.
    pub cost: Option<Cost>,
    /// No solution is better than this.
    pub bound: Option<Cost>,
    /// The method at work.
    pub method: &'static str,
    /// The threads at work.
    pub threads: usize,
}
