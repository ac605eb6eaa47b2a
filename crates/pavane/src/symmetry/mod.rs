//! A problem's symmetries, and its solutions up to them.

pub(crate) mod automorphisms;
mod burnside;
mod canonical;
pub(crate) mod graph;
mod group;
mod leaders;
pub(crate) mod permutation;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

pub use group::{Group, GroupError};

use crate::{BigUint, Limits, OptionId, Outcome, Search};

impl Search<'_> {
    /// The number of solutions, where those that `group` maps to each other count as one. With forced
    /// options, only the symmetries that keep them are used. A partial count is a lower bound.
    ///
    /// # Panics
    /// If the group was made for a problem with another number of options.
    pub fn count_distinct(&self, group: &Group) -> Outcome<BigUint> {
        let Some(listed) = group.listed_for(self) else {
            return self.for_each_distinct(group, |_| ControlFlow::Continue(())).map(Into::into);
        };
        let (limits, mut fixed) = (Limits::start(&self.settings), BigUint::ZERO);
        let ending = burnside::sum_fixed(self, &listed, &limits, &mut fixed);
        limits.finish(fixed / listed.elements.len(), ending)
    }

    /// Shows one solution of each class that [`Self::count_distinct`] counts to `visit`, until it breaks.
    /// Returns how many it saw.
    pub fn for_each_distinct(
        &self,
        group: &Group,
        mut visit: impl FnMut(&[OptionId]) -> ControlFlow<()>,
    ) -> Outcome<u64> {
        let (limits, mut seen) = (Limits::start(&self.settings), 0);
        let mut visit = |solution: &[OptionId]| {
            seen += 1;
            visit(solution)
        };
        let ending = match group.listed_for(self) {
            Some(listed) => leaders::visit_each(self, &listed, &limits, &mut visit),
            None => canonical::visit_each(self, &limits, &mut visit),
        };
        limits.finish(seen, ending)
    }
}
