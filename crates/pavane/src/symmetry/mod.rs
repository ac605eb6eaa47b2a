//! A problem's symmetries, and its solutions up to them.

pub(crate) mod automorphisms;
pub(crate) mod classes;
pub(crate) mod graph;
pub(crate) mod group;
mod growth;
mod leaders;
mod leaves;
pub(crate) mod permutation;
pub(crate) mod sampler;
#[cfg(test)]
mod tests;
mod tuning;

use std::ops::ControlFlow;

pub use group::{Group, GroupError};

use crate::LEAN;
use crate::{Limits, OptionId, Outcome, Search};

impl Search<'_> {
    /// Shows one solution of each class that [`Self::count_distinct`] counts to `visit`, until it breaks.
    /// Returns how many it saw.
    ///
    /// # Panics
    /// If the group was made for a problem with another number of options.
    pub fn for_each_distinct(
        &self,
        group: &Group,
        mut visit: impl FnMut(&[OptionId]) -> ControlFlow<()>,
    ) -> Outcome<u64> {
        let limits = Limits::start(&self.settings);
        let mut seen = 0;
        let mut visit = |solution: &[OptionId]| {
            seen += 1;
            visit(solution)
        };
        let ending = match group.listed_for(self) {
            Some(listed) => leaders::visit_each(self, &listed, &limits, &mut visit),
            // Such a group comes from `automorphisms`, which the npm package does not offer.
            None if LEAN => unreachable!(),
            None => growth::visit_each(self, &limits, &mut visit),
        };
        limits.finish(seen, ending)
    }
}
