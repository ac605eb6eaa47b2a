//! The question that the optimiser is asked.

use std::fmt;

use crate::core::settings::Extensible;
use crate::{Cost, ItemId, ItemKind, Problem};

/// What to look for. The default is one cheapest solution of the problem as written.
///
/// Later releases may add fields, so end a literal with `..Goal::default()` or `..Goal::cover()`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal {
    /// Look for covers: items are [as in a cover](ItemKind::in_cover), and no option may be spare.
    pub overlaps: bool,
    /// In a cover, every primary item that needs an option needs at least this many.
    pub demand: u32,
    /// How many of the cheapest to find.
    pub best: usize,
    /// Leave out whatever costs more.
    pub at_most: Option<Cost>,
    /// End with the first solution found, cheapest or not. With `at_most`, this answers yes or no.
    pub any: bool,
    #[doc(hidden)]
    pub more: Extensible,
}

impl Default for Goal {
    fn default() -> Self {
        Self { overlaps: false, demand: 1, best: 1, at_most: None, any: false, more: Extensible }
    }
}

impl Goal {
    /// One minimum cover.
    pub fn cover() -> Self {
        Self { overlaps: true, ..Self::default() }
    }

    /// The problem with the bounds that this goal puts on its items.
    pub fn apply(&self, problem: &Problem) -> Problem {
        let mut restated = problem.clone();
        for item in problem.items().filter(|&item| problem.kind(item).is_primary()) {
            let (min, max) = self.bounds(problem, item);
            restated.set_bounds(item, min, max);
        }
        restated
    }

    pub(super) fn bounds(&self, problem: &Problem, item: ItemId) -> (u32, u32) {
        if !self.overlaps {
            return problem.kind(item).bounds();
        }
        let is_own = item.index() < problem.own_item_count();
        let demand = if is_own { self.demand } else { 1 };
        match problem.kind(item).in_cover() {
            // No number of options meets a demand above the item's range.
            ItemKind::Primary { min: 1.., max } if max < demand => {
                (problem.option_count() as u32 + 1, ItemKind::UNBOUNDED)
            }
            ItemKind::Primary { min: min @ 1.., max } => (min.max(demand), max),
            kind => kind.bounds(),
        }
    }
}

/// The goal as a command line.
impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.overlaps { "cover" } else { "optimize" })?;
        for (flag, value) in [("demand", self.demand as usize), ("best", self.best)] {
            if value > 1 {
                write!(f, " --{flag} {value}")?;
            }
        }
        self.at_most.map_or(Ok(()), |cost| write!(f, " --at-most {cost}"))
    }
}
