//! Counts work, so that effort is shared out the same way on every run, and looks at the limits in passing.

use super::limits::Limits;
use super::outcome::Stop;

/// The work between two looks at the limits.
const LOOK_EVERY: u64 = 100_000;

/// One thread's count of its work. A unit takes about a nanosecond. Spending is cheap enough for inner loops.
pub struct Meter<'a> {
    limits: &'a Limits,
    work: u64,
    next_look: u64,
    state: Result<(), Stop>,
    budget: u64,
    /// Says that the work is no longer wanted, because another thread has settled the matter.
    is_moot: Option<&'a (dyn Fn() -> bool + Sync)>,
    /// The nodes of search trees visited.
    pub(crate) nodes: u64,
}

impl Limits {
    /// A meter at zero.
    pub fn meter(&self) -> Meter<'_> {
        Meter {
            limits: self,
            work: 0,
            next_look: LOOK_EVERY,
            state: Ok(()),
            budget: u64::MAX,
            is_moot: None,
            nodes: 0,
        }
    }
}

impl<'a> Meter<'a> {
    /// The same meter, which also stops, as if interrupted, once `is_moot`.
    pub(crate) fn until(self, is_moot: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { is_moot: Some(is_moot), ..self }
    }

    /// The same meter, which also stops, as if interrupted, past this much work.
    pub(crate) fn within(self, budget: u64) -> Self {
        Self { budget, next_look: self.next_look.min(budget), ..self }
    }

    /// Records work, and fails once it is time to stop.
    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<(), Stop> {
        self.charge(work);
        self.state
    }

    /// Records work where there is no stopping. The next [`Self::spend`] fails in its place.
    #[inline]
    pub(crate) fn charge(&mut self, work: u64) {
        self.work += work;
        if self.work >= self.next_look {
            self.look();
        }
    }

    #[cold]
    fn look(&mut self) {
        self.next_look = (self.work + LOOK_EVERY).min(self.budget);
        self.state = self.state.and_then(|()| self.limits.check());
        if self.state.is_ok() && (self.work > self.budget || self.is_moot.is_some_and(|is_moot| is_moot())) {
            self.state = Err(Stop::Interrupted);
        }
    }

    /// Whether the work may go on, as of the last look at the limits.
    pub(crate) fn check(&self) -> Result<(), Stop> {
        self.state
    }

    pub(crate) fn work(&self) -> u64 {
        self.work
    }

    pub(crate) fn limits(&self) -> &'a Limits {
        self.limits
    }
}

impl std::fmt::Debug for Meter<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Meter").field("work", &self.work).finish_non_exhaustive()
    }
}
