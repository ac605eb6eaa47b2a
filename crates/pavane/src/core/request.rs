//! What a caller asks about: a problem, its forced options and its settings. Each question adds its own methods.

use std::time::Duration;

use super::settings::{Engine, Settings};
use super::subproblem::Subproblem;
use crate::problem::{OptionId, Problem};

pub(crate) const NO_LIMIT: &str = "a search with no limit is complete";

impl Problem {
    /// A search that can be given limits, threads and forced options.
    pub fn search(&self) -> Search<'_> {
        Search {
            problem: self,
            settings: Settings::default(),
            named: Settings::default(),
            subproblem: Subproblem::default(),
        }
    }
}

/// A problem together with limits and forced options. It can be run any number of times.
///
/// ```
/// use std::time::Duration;
/// use pavane::{OptionId, format};
///
/// let problem = format::parse("a b\na\nb\na b\n", Some(format::Format::Dlx))?.problem;
/// let search = problem.search().time_limit(Duration::from_secs(60)).exclude([OptionId::new(2)]);
/// assert_eq!(search.enumerate().complete()?, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Search<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) settings: Settings,
    /// What was set by a method of its own.
    pub(crate) named: Settings,
    pub(crate) subproblem: Subproblem,
}

impl Search<'_> {
    /// Takes these settings. Where they have the default, the threads, time limit, engine or seed that was
    /// set before by its own method stays.
    pub fn settings(self, settings: &Settings) -> Self {
        fn either<T: Default + PartialEq>(given: T, named: T) -> T {
            if given == T::default() { named } else { given }
        }
        let settings = Settings {
            threads: either(settings.threads, self.named.threads),
            time_limit: either(settings.time_limit, self.named.time_limit),
            engine: either(settings.engine, self.named.engine),
            seed: either(settings.seed, self.named.seed),
            ..settings.clone()
        };
        Self { settings, ..self }
    }

    /// Uses at most this many threads; 0 is all cores.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = threads;
        self.named.threads = threads;
        self
    }

    /// Stops after this long.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.settings.time_limit = Some(limit);
        self.named.time_limit = Some(limit);
        self
    }

    /// Uses this engine.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.settings.engine = engine;
        self.named.engine = engine;
        self
    }

    /// Seeds every random choice.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self.named.seed = seed;
        self
    }

    /// Keeps only the solutions that hold these options.
    pub fn include(mut self, options: impl IntoIterator<Item = OptionId>) -> Self {
        self.subproblem.included.extend(options);
        self
    }

    /// Keeps only the solutions that lack these options.
    pub fn exclude(mut self, options: impl IntoIterator<Item = OptionId>) -> Self {
        self.subproblem.excluded.extend(options);
        self
    }

    /// Keeps only the solutions of `subproblem`.
    pub fn within(mut self, subproblem: &Subproblem) -> Self {
        self.subproblem.narrow(subproblem);
        self
    }
}
