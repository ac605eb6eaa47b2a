//! Results that say whether they are complete.

/// Why a search ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// The time limit passed.
    #[error("stopped by the time limit")]
    TimeLimit,
    /// The answer cannot be had within the memory limit.
    #[error("stopped by the memory limit")]
    MemoryLimit,
    /// An [`Interrupt`](crate::Interrupt) was triggered.
    #[error("interrupted")]
    Interrupted,
}

/// The result of a search that a limit may have stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Outcome<T> {
    /// The search ran to its end.
    Complete(T),
    /// The search was cut short.
    Stopped {
        /// What stopped it.
        reason: Stop,
        /// What it had found, which proves nothing about the rest.
        partial: T,
    },
}

impl<T> Outcome<T> {
    /// The value of a complete search, or what stopped it.
    pub fn complete(self) -> Result<T, Stop> {
        let (value, stop) = self.into_parts();
        stop.map_or(Ok(value), Err)
    }

    /// The value, and what stopped the search if anything did.
    pub fn into_parts(self) -> (T, Option<Stop>) {
        match self {
            Self::Complete(value) => (value, None),
            Self::Stopped { reason, partial } => (partial, Some(reason)),
        }
    }

    /// The reverse of [`Self::into_parts`].
    pub fn from_parts(value: T, stop: Option<Stop>) -> Self {
        match stop {
            None => Self::Complete(value),
            Some(reason) => Self::Stopped { reason, partial: value },
        }
    }

    /// Converts the value, complete or not.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U> {
        let (value, stop) = self.into_parts();
        Outcome::from_parts(convert(value), stop)
    }
}

/// Whether a problem has no solution, one, or more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Uniqueness {
    /// There is no solution.
    None,
    /// This is the only solution.
    One(crate::Solution),
    /// These are two of the solutions.
    Several(crate::Solution, crate::Solution),
}
