//! One job's limits: its clock, its interrupt, its memory and its threads. Progress goes out through them.
//!
//! Whatever a limit can stop returns `Result<_, Stop>`. Once one check has failed, all later ones do.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, ThreadId};
use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;

use super::outcome::{Outcome, Stop};
use super::settings::{Progress, Settings};

/// How often the listener hears of progress, and the longest that a waiting thread may sleep.
pub(crate) const TICK: Duration = Duration::from_millis(50);
/// A lower limit would save nothing beside the process itself. Tests go lower, to fill tables with small problems.
const LEAST_MEMORY: usize = if cfg!(test) { 1 << 10 } else { 8 << 20 };
/// What counts as free where the system cannot be asked.
const ASSUMED_FREE_MEMORY: u64 = 2 << 30;

/// [`Settings`] with their clock started, for a job that builds models or runs several searches.
///
/// ```
/// use pavane::{Limits, Settings, Stop};
///
/// let limits = Limits::start(&Settings { memory_limit: Some(50 << 20), ..Settings::default() });
/// assert_eq!(limits.reserve(60 << 20).err(), Some(Stop::MemoryLimit));
/// let problem = pavane::Problem::new();
/// assert!(problem.search().settings(&limits.rest()).solve().complete()?.is_some());
/// # Ok::<(), Stop>(())
/// ```
#[derive(Debug)]
pub struct Limits {
    settings: Settings,
    started: Instant,
    /// The one thread on which the listener is called.
    caller: ThreadId,
    stop: OnceLock<Stop>,
    memory: OnceLock<usize>,
    reserved: AtomicUsize,
    threads: OnceLock<usize>,
    progress: Mutex<Progress>,
}

/// Bytes drawn from a memory limit. Dropping it gives them back.
#[derive(Debug)]
#[must_use]
pub struct Reservation<'a> {
    limits: &'a Limits,
    bytes: usize,
}

impl Limits {
    /// Starts the clock.
    pub fn start(settings: &Settings) -> Self {
        Self {
            settings: settings.clone(),
            started: Instant::now(),
            caller: thread::current().id(),
            stop: OnceLock::new(),
            memory: OnceLock::new(),
            reserved: AtomicUsize::new(0),
            threads: OnceLock::new(),
            progress: Mutex::new(Progress { threads: 1, ..Progress::default() }),
        }
    }

    /// The settings that it was started with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Settings for one more search, with the time and the memory that are left.
    pub fn rest(&self) -> Settings {
        let memory_limit = match self.reserved.load(Ordering::Relaxed) {
            0 => self.settings.memory_limit,
            _ => Some(self.memory_left() as u64),
        };
        Settings { time_limit: self.time_left(), memory_limit, ..self.settings.clone() }
    }

    /// The time since the start.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.settings.time_limit.map(|limit| limit.saturating_sub(self.elapsed()))
    }

    /// The threads that a long job uses.
    pub fn threads(&self) -> usize {
        if crate::LEAN { 1 } else { *self.threads.get_or_init(|| self.settings.thread_count()) }
    }

    /// The memory limit in bytes. Asking the system takes time, so only a job with tables should.
    pub fn memory(&self) -> usize {
        let bytes = || self.settings.memory_limit.unwrap_or_else(|| free_memory() / 2);
        *self.memory.get_or_init(|| usize::try_from(bytes()).unwrap_or(usize::MAX).max(LEAST_MEMORY))
    }

    /// The bytes that are not reserved.
    pub fn memory_left(&self) -> usize {
        self.memory().saturating_sub(self.reserved.load(Ordering::Relaxed))
    }

    /// The `wanted` bytes, or this part of what is left if that is less. Little is granted without asking.
    pub(crate) fn room(&self, wanted: usize, parts: usize) -> usize {
        if wanted <= LEAST_MEMORY / parts { wanted } else { wanted.min(self.memory_left() / parts) }
    }

    /// The threads to use if each but the first takes so many bytes.
    pub(crate) fn threads_within(&self, bytes: usize) -> usize {
        1 + self.room((self.threads() - 1).saturating_mul(bytes.max(1)), 2) / bytes.max(1)
    }

    /// No bytes yet, for what grows.
    pub(crate) fn empty_reservation(&self) -> Reservation<'_> {
        Reservation { limits: self, bytes: 0 }
    }

    /// Draws on the memory limit, before the bytes are allocated.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation<'_>, Stop> {
        let mut reservation = self.empty_reservation();
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    /// Whether the job may go on. Any thread may ask. On the one that started the job, it also reports progress.
    pub fn check(&self) -> Result<(), Stop> {
        self.report(TICK);
        if self.settings.interrupt.as_ref().is_some_and(|flag| flag.is_triggered()) {
            self.halt(Stop::Interrupted);
        } else if self.settings.time_limit.is_some_and(|limit| self.elapsed() >= limit) {
            self.halt(Stop::TimeLimit);
        }
        self.stop.get().map_or(Ok(()), |&stop| Err(stop))
    }

    /// What stopped a job that says only that it was stopped. Memory is the one limit that fails no later check.
    pub fn reason(&self) -> Stop {
        self.check().err().unwrap_or(Stop::MemoryLimit)
    }

    /// Makes every later check fail, on every thread. The first reason stands.
    pub fn halt(&self, reason: Stop) {
        self.stop.get_or_init(|| reason);
    }

    /// For a job that may be moved between threads: this one hears of progress from now on.
    pub(crate) fn follow_this_thread(&mut self) {
        self.caller = thread::current().id();
    }

    pub(crate) fn is_calling_thread(&self) -> bool {
        thread::current().id() == self.caller
    }

    /// Random numbers from the seed. Each `stream` gives others.
    pub(crate) fn random(&self, stream: u64) -> fastrand::Rng {
        fastrand::Rng::with_seed(self.settings.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(stream))
    }

    pub(crate) fn update(&self, change: impl FnOnce(&mut Progress)) {
        change(&mut self.progress.lock());
    }

    /// Makes the last report, and wraps the result.
    pub(crate) fn finish<T>(&self, value: T, ending: Result<(), Stop>) -> Outcome<T> {
        self.report(Duration::ZERO);
        Outcome::from_parts(value, ending.err())
    }

    fn report(&self, gap: Duration) {
        let Some(listener) = &self.settings.progress else { return };
        let elapsed = self.elapsed();
        let mut progress = self.progress.lock();
        if elapsed >= progress.elapsed + gap && self.is_calling_thread() {
            progress.elapsed = elapsed;
            let copy = progress.clone();
            drop(progress);
            listener(&copy);
        }
    }
}

fn free_memory() -> u64 {
    #[cfg(feature = "system")]
    if let Some(free) = super::system::free_memory() {
        return free;
    }
    ASSUMED_FREE_MEMORY
}

impl Reservation<'_> {
    /// Holds this many bytes from now on, or else stays as it is.
    pub fn resize(&mut self, bytes: usize) -> Result<(), Stop> {
        let resized = |reserved: usize| {
            let total = (reserved - self.bytes).checked_add(bytes)?;
            (bytes <= self.bytes || total <= LEAST_MEMORY || total <= self.limits.memory()).then_some(total)
        };
        let result = self.limits.reserved.fetch_update(Ordering::Relaxed, Ordering::Relaxed, resized);
        result.map(|_| self.bytes = bytes).map_err(|_| Stop::MemoryLimit)
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.limits.reserved.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}
