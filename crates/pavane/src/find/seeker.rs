//! What the portfolio asks of a strategy.

use std::sync::OnceLock;

use super::breaking::Breaking;
use super::tuning::RECENCY;
use crate::core::instance::Instance;
use crate::core::scheduler::Method;
use crate::{Limits, Solution};

/// What the strategies of one race have in common.
pub(super) struct Quest<'a> {
    /// What is left after the forced moves.
    pub instance: &'a Instance,
    pub limits: &'a Limits,
    /// Whether one solution is enough, so that a strategy may lose others.
    pub wants_one: bool,
    /// The mean number of options of an item that needs any.
    pub branching: f64,
    /// The part of the ones that lie in such items.
    pub exactness: f64,
    /// Set by the strategy that finds the symmetries, if one solution is enough.
    pub breaking: OnceLock<Breaking>,
}

impl<'a> Quest<'a> {
    pub fn new(instance: &'a Instance, wanted: usize, limits: &'a Limits) -> Self {
        let ones =
            instance.ones().filter(|one| instance.bounds[one.item as usize].min > 0).count().max(1) as f64;
        let branching = ones / instance.needy_items().count().max(1) as f64;
        let exactness = ones / instance.one_count().max(1) as f64;
        Self { instance, limits, wants_one: wanted == 1, branching, exactness, breaking: OnceLock::new() }
    }
}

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

    /// What the shares of its rivals are divided by, since it does their work better.
    fn lead(&self) -> f64 {
        1.0
    }
}

/// A mean in which older values fade.
pub(super) fn blend(mean: f64, value: usize) -> f64 {
    if mean == 0.0 { value as f64 } else { (1.0 - RECENCY) * mean + RECENCY * value as f64 }
}
