//! Counting by dynamic programming: methods that meet each subproblem once, however many ways lead to it.

pub(crate) mod diagram;
mod elimination;
mod memo;
mod memo_table;
pub(crate) mod orders;
mod sweep;
mod tuning;

use std::borrow::Cow;

use diagram::Diagram;
pub(crate) use memo::Memo;
pub(crate) use sweep::{SavedSweep, Sweeps};

use crate::core::scheduler::Method;
use crate::{BigUint, Meter, Stop};

/// A count, and all solutions as a diagram if that was asked for.
pub(crate) struct Counted {
    pub count: BigUint,
    pub diagram: Option<Diagram>,
}

impl From<Diagram> for Counted {
    fn from(diagram: Diagram) -> Self {
        Self { count: diagram.count().clone(), diagram: Some(diagram) }
    }
}

/// The bulk of a saved state, which is too large for JSON. Saving appends tables, and restoring takes them
/// from the end.
pub(crate) type Tables<'a> = Vec<Cow<'a, [u64]>>;

/// A method that races against listing.
pub(crate) trait Counter: Method<Answer = Counted> {
    /// The work of setting up, until that is done.
    fn set_up(&self) -> u64;

    /// Spends about `budget` on a guess at the work that is left, if it can make one.
    fn forecast(&mut self, _budget: u64, _meter: &mut Meter) -> Result<Option<f64>, Stop> {
        Ok(None)
    }
}
