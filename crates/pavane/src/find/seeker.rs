//! What the portfolio asks of a strategy.

use super::tuning::RECENCY;
use crate::Solution;
use crate::core::scheduler::Method;

/// A strategy finds solutions of the whole that its instance was cut from, with their options in any order.
/// It may find one twice, and can go on after each.
pub(super) trait Seeker: Method<Answer = Solution> + Send {
    /// The most options that its recent runs have had chosen, on average.
    fn depth(&self) -> f64 {
        0.0
    }

    /// What its share of the time is multiplied by, for how it is doing.
    fn promise(&mut self) -> f64 {
        1.0
    }
}

/// A mean in which older values fade.
pub(super) fn blend(mean: f64, value: usize) -> f64 {
    if mean == 0.0 { value as f64 } else { (1.0 - RECENCY) * mean + RECENCY * value as f64 }
}
