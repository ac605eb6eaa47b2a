//! One set of limits, spent over many searches.

use std::time::Instant;

use pavane::{Settings, Stop};

pub(crate) struct Budget {
    settings: Settings,
    started: Instant,
}

impl Budget {
    /// Starts the clock.
    pub(crate) fn new(settings: &Settings) -> Self {
        Self { settings: settings.clone(), started: Instant::now() }
    }

    /// The threads for so many independent jobs. A lone job keeps them all for its own searches.
    pub(crate) fn share(mut self, jobs: usize) -> (usize, Self) {
        if jobs <= 1 {
            return (1, self);
        }
        let threads = self.settings.thread_count().min(jobs);
        (self.settings.threads, self.settings.progress) = (1, None);
        (threads, self)
    }

    pub(crate) fn seed(&self) -> u64 {
        self.settings.seed
    }

    pub(crate) fn engine(&self) -> pavane::Engine {
        self.settings.engine
    }

    /// Whether the work may go on.
    pub(crate) fn check(&self) -> Result<(), Stop> {
        if self.settings.interrupt.as_ref().is_some_and(|flag| flag.is_triggered()) {
            Err(Stop::Interrupted)
        } else if self.settings.time_limit.is_some_and(|limit| self.started.elapsed() >= limit) {
            Err(Stop::TimeLimit)
        } else {
            Ok(())
        }
    }

    /// What stopped a search that was stopped.
    pub(crate) fn reason(&self) -> Stop {
        self.check().err().unwrap_or(Stop::MemoryLimit)
    }

    /// Settings for one more search, with the time that is left.
    pub(crate) fn rest(&self) -> Settings {
        let time_limit = self.settings.time_limit.map(|limit| limit.saturating_sub(self.started.elapsed()));
        Settings { time_limit, ..self.settings.clone() }
    }
}
