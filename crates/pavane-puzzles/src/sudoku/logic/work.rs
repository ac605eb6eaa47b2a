//! What a walk may spend.

use pavane::{Limits, Meter, Reservation, Stop};

/// The work after which a puzzle gets no more than the basic techniques: about half a minute. It is counted, not
/// timed, so that a rating is the same on every machine.
const BUDGET: u64 = 20_000_000_000;

/// The largest table that a technique may build. A wide open 36x36 grid would ask for more.
const MOST_BYTES: usize = 256 << 20;

/// Why a technique gave no answer.
#[derive(Clone, Copy, Debug)]
pub(super) enum Halt {
    /// The caller's limit.
    Stopped(Stop),
    /// The budget.
    Spent,
}

pub(super) struct Work<'a> {
    meter: Meter<'a>,
    limits: &'a Limits,
    memory: Option<(Reservation<'a>, usize)>,
    left: u64,
}

impl<'a> Work<'a> {
    pub(super) fn new(limits: &'a Limits) -> Self {
        Self { meter: limits.meter(), limits, memory: None, left: BUDGET }
    }

    #[cfg(test)]
    pub(super) fn with_budget(self, left: u64) -> Self {
        Self { left, ..self }
    }

    /// Records work, in units of about a nanosecond, that goes on after the budget is spent.
    #[inline]
    pub(super) fn charge(&mut self, work: usize) -> Result<(), Halt> {
        self.left = self.left.saturating_sub(work as u64);
        self.meter.spend(work as u64).map_err(Halt::Stopped)
    }

    /// Records work that does not.
    #[inline]
    pub(super) fn spend(&mut self, work: usize) -> Result<(), Halt> {
        self.charge(work)?;
        if self.left == 0 { Err(Halt::Spent) } else { Ok(()) }
    }

    /// Makes room for a table of this size. Nested chains have a few alive at once.
    pub(super) fn hold(&mut self, bytes: usize) -> Result<(), Halt> {
        const AT_ONCE: usize = 4;
        const NEGLIGIBLE: usize = 1 << 16;
        if bytes > MOST_BYTES {
            return Err(Halt::Spent);
        }
        if bytes > self.memory.as_ref().map_or(NEGLIGIBLE, |held| held.1) {
            self.memory = None;
            self.memory = Some((self.limits.reserve(AT_ONCE * bytes).map_err(Halt::Stopped)?, bytes));
        }
        Ok(())
    }
}
