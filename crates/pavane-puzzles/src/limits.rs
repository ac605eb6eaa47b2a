//! One set of [`Limits`], spent over many searches.

use std::io::{self, BufRead, Read};

use pavane::{Limits, Outcome, Settings, Stop};

use crate::{Failure, Result};

/// What an entry of an option takes while its problem grows.
pub(crate) const BYTES_PER_ONE: usize = 8;

const NO_LIMIT: &str = "no limit was set";

/// Starts the clock for so many independent jobs, and says on how many threads to run them. Each thread's
/// searches get their share of the memory. A lone job keeps all threads for its own searches.
pub(crate) fn share(settings: &Settings, jobs: usize) -> (usize, Limits) {
    if jobs <= 1 {
        return (1, Limits::start(settings));
    }
    let threads = settings.thread_count().min(jobs);
    let memory_limit = Some((Limits::start(settings).memory() / threads) as u64);
    // The listener may be called only on the caller's thread.
    let progress = settings.progress.clone().filter(|_| threads == 1);
    (threads, Limits::start(&Settings { threads: 1, memory_limit, progress, ..settings.clone() }))
}

/// A search's outcome, or that of one which was stopped before it began.
pub(crate) fn or_nothing<T: Default>(outcome: Result<Outcome<T>, Stop>) -> Outcome<T> {
    outcome.unwrap_or_else(|reason| Outcome::Stopped { reason, partial: T::default() })
}

/// Does a job that nothing limits, not even memory.
pub(crate) fn unlimited<T>(job: impl FnOnce(&Limits) -> Result<T, Failure>) -> Result<T> {
    Ok(Failure::split(job(&no_limits()))?.expect(NO_LIMIT))
}

/// Like [`unlimited`], for a job that only a limit could fail.
pub(crate) fn to_the_end<T>(job: impl FnOnce(&Limits) -> Result<T, Stop>) -> T {
    job(&no_limits()).expect(NO_LIMIT)
}

fn no_limits() -> Limits {
    Limits::start(&Settings { memory_limit: Some(u64::MAX), ..Settings::default() })
}

/// Input that fails once the limits are spent, so that no amount of text without a puzzle outlasts them.
pub(crate) struct Limited<'a, R> {
    input: R,
    limits: &'a Limits,
    unchecked: usize,
}

impl<'a, R> Limited<'a, R> {
    /// The bytes between two looks at the limits.
    const STRIDE: usize = 1 << 16;

    pub(crate) fn new(input: R, limits: &'a Limits) -> Self {
        Self { input, limits, unchecked: 0 }
    }
}

impl<R: BufRead> BufRead for Limited<'_, R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.unchecked >= Self::STRIDE {
            self.limits.check().map_err(io::Error::other)?;
            self.unchecked = 0;
        }
        self.input.fill_buf()
    }

    fn consume(&mut self, bytes: usize) {
        self.unchecked += bytes;
        self.input.consume(bytes);
    }
}

impl<R: BufRead> Read for Limited<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.fill_buf()?.read(buffer)?;
        self.consume(bytes);
        Ok(bytes)
    }
}
