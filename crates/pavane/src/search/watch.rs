//! One search's clock: it enforces the limits and passes on progress.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{Outcome, Progress, Settings, Stop};

/// How often the listener hears of progress, and the longest that a waiting thread may sleep.
pub(crate) const TICK: Duration = Duration::from_millis(50);

pub(crate) struct Watch {
    pub settings: Settings,
    started: Instant,
    memory: OnceLock<usize>,
    threads: OnceLock<usize>,
    progress: Mutex<Progress>,
}

impl Watch {
    pub fn start(settings: &Settings) -> Self {
        let progress = Mutex::new(Progress { threads: 1, ..Progress::default() });
        Self {
            settings: settings.clone(),
            started: Instant::now(),
            memory: OnceLock::new(),
            threads: OnceLock::new(),
            progress,
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The bytes that tables may take. Asking the system takes time, so only a search with tables does.
    pub fn memory(&self) -> usize {
        *self.memory.get_or_init(|| self.settings.memory().try_into().unwrap_or(usize::MAX))
    }

    /// The threads that a long search uses.
    pub fn threads(&self) -> usize {
        *self.threads.get_or_init(|| self.settings.thread_count())
    }

    /// Whether the search may go on. Any thread may ask.
    pub fn check(&self) -> Result<(), Stop> {
        if self.settings.interrupt.as_ref().is_some_and(|flag| flag.is_triggered()) {
            return Err(Stop::Interrupted);
        }
        match self.settings.time_limit {
            Some(limit) if self.elapsed() >= limit => Err(Stop::TimeLimit),
            _ => Ok(()),
        }
    }

    /// Reports progress if that is due, then checks. Only the thread that started the search may poll.
    pub fn poll(&self) -> Result<(), Stop> {
        self.report(TICK);
        self.check()
    }

    pub fn update(&self, change: impl FnOnce(&mut Progress)) {
        change(&mut self.progress.lock());
    }

    /// Makes the last report, and wraps the result.
    pub fn finish<T>(&self, value: T, ending: Result<(), Stop>) -> Outcome<T> {
        self.report(Duration::ZERO);
        Outcome::from_parts(value, ending.err())
    }

    fn report(&self, gap: Duration) {
        let Some(listener) = &self.settings.progress else { return };
        let (mut progress, elapsed) = (self.progress.lock(), self.elapsed());
        if elapsed >= progress.elapsed + gap {
            progress.elapsed = elapsed;
            let copy = progress.clone();
            drop(progress);
            listener(&copy);
        }
    }
}
