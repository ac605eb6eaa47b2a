//! Searches with limits, and the engines that list solutions.

pub(crate) mod backtrack;
pub(crate) mod bits;
pub(crate) mod driver;
pub(crate) mod engines;
pub(crate) mod instance;
pub(crate) mod links;
pub(crate) mod order;
mod outcome;
pub(crate) mod pool;
mod presolve;
mod settings;
mod solutions;
pub(crate) mod sparse;
mod subproblem;
#[cfg(test)]
mod tests;
pub(crate) mod walker;
pub(crate) mod watch;

use std::ops::ControlFlow;
use std::time::Duration;

use driver::Walk;
pub use outcome::{Outcome, Stop, Uniqueness};
pub use settings::{Engine, Interrupt, Progress, ProgressCallback, Settings};
pub use solutions::Solutions;
pub use subproblem::Subproblem;
use walker::Task;
pub(crate) use watch::Watch;

use crate::{BigUint, OptionId, Problem, Solution};

pub(crate) const NO_LIMIT: &str = "a search with no limit is complete";

impl Problem {
    /// A search that can be given limits, threads and forced options.
    pub fn search(&self) -> Search<'_> {
        Search { problem: self, settings: Settings::default(), subproblem: Subproblem::default() }
    }

    /// One solution, if there is any.
    pub fn solve(&self) -> Option<Solution> {
        self.search().solve().complete().expect(NO_LIMIT)
    }

    /// Every solution, found as it is asked for.
    pub fn solutions(&self) -> impl Iterator<Item = Solution> + use<> {
        self.search().solutions().map(|solution| solution.expect(NO_LIMIT))
    }

    /// The number of solutions.
    pub fn count(&self) -> BigUint {
        self.search().count().complete().expect(NO_LIMIT)
    }

    /// Whether there is no solution, one, or more.
    pub fn uniqueness(&self) -> Uniqueness {
        self.search().uniqueness().expect(NO_LIMIT)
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
    pub(crate) subproblem: Subproblem,
}

impl Search<'_> {
    /// Replaces all settings.
    pub fn settings(self, settings: &Settings) -> Self {
        Self { settings: settings.clone(), ..self }
    }

    /// Uses at most this many threads; 0 is all cores.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = threads;
        self
    }

    /// Stops after this long.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.settings.time_limit = Some(limit);
        self
    }

    /// Uses this engine.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.settings.engine = engine;
        self
    }

    /// Seeds every random choice.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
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

    /// Every solution, found on the calling thread as it is asked for.
    pub fn solutions(&self) -> Solutions {
        Solutions::new(self)
    }

    /// Shows each solution to `visit`, on the calling thread, until it breaks. Returns how many it saw.
    pub fn for_each(&self, mut visit: impl FnMut(&[OptionId]) -> ControlFlow<()>) -> Outcome<u64> {
        let (watch, mut seen) = (Watch::start(&self.settings), 0);
        let walk = Walk { problem: self.problem, watch: &watch, keeps: true, resumable: false };
        let ending = walk.run(vec![Task::whole(&self.subproblem)], |harvest| {
            harvest.solutions.iter().inspect(|_| seen += 1).try_for_each(&mut visit)
        });
        watch.finish(seen, ending.result)
    }

    /// The number of solutions, having visited every one.
    pub fn enumerate(&self) -> Outcome<u64> {
        let (watch, mut count) = (Watch::start(&self.settings), 0);
        let walk = Walk { problem: self.problem, watch: &watch, keeps: false, resumable: false };
        let ending = walk.run(vec![Task::whole(&self.subproblem)], |harvest| {
            count += harvest.count;
            ControlFlow::Continue(())
        });
        watch.finish(count, ending.result)
    }
}
