//! Dynamic programming: methods that meet each subproblem once, however many ways lead to it.

pub(crate) mod diagram;
mod encoding;
pub(crate) mod orders;
pub(crate) mod sums;
mod sweep;
mod tree;
mod tuning;

use std::borrow::Cow;

use diagram::Diagram;
use sums::Polynomial;
pub(crate) use sweep::Sweeps;
pub(crate) use tree::{CheapestByTree, CostTreeCounter, TreeCounter, TreeSampler};

use crate::LEAN;
use crate::core::scheduler::Method;
use crate::{BigUint, Meter, Stop};

/// What is asked beside the number of solutions.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Question {
    Count,
    ByOption,
    /// The instance has costs.
    ByCost,
    Sample,
}

impl Question {
    /// Whether nothing else is. A lean build asks nothing else, and so loses the code for the rest.
    pub fn is_plain(self) -> bool {
        assert!(!LEAN || self == Self::Count);
        self == Self::Count
    }
}

#[derive(Default)]
pub(crate) struct Counted {
    pub count: BigUint,
    pub detail: Detail,
}

/// What answers the question, beside the count.
#[derive(Default)]
pub(crate) enum Detail {
    #[default]
    None,
    /// All solutions, for samples or counts by option.
    Diagram(Diagram),
    Branches(TreeSampler),
    /// By option.
    Uses(Vec<BigUint>),
    ByCost(Polynomial),
}

impl From<Diagram> for Counted {
    fn from(diagram: Diagram) -> Self {
        Self { count: diagram.count().clone(), detail: Detail::Diagram(diagram) }
    }
}

impl From<Polynomial> for Counted {
    fn from(by_cost: Polynomial) -> Self {
        Self { count: by_cost.total(), detail: Detail::ByCost(by_cost) }
    }
}

/// The bulk of a saved state, which is too large for JSON. Saving appends tables, and restoring takes them
/// from the end.
pub(crate) type Tables<'a> = Vec<Cow<'a, [u64]>>;

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SavedCounter {
    Sweep(sweep::SavedSweep),
    /// With the count of the branches that are done.
    Tree(tree::SavedTree, BigUint),
}

/// A method that races against listing.
pub(crate) trait Counter: Method<Answer = Counted> {
    /// The work of setting up, until that is done.
    fn set_up(&self) -> u64;

    /// Learns that the instance has a large group of automorphisms.
    fn hear_of_symmetry(&mut self) {}

    /// The work that is left, if it can tell at no cost.
    fn outlook(&self) -> Option<f64> {
        None
    }

    /// Spends about `budget` on a guess at the work that is left, if it can make one.
    fn forecast(&mut self, _budget: u64, _meter: &mut Meter) -> Result<Option<f64>, Stop> {
        Ok(self.outlook())
    }

    /// For a plain count. `None` if it has nothing to save.
    fn save<'t>(&'t self, _tables: &mut Tables<'t>) -> Option<SavedCounter> {
        None
    }

    /// What a save would have to write.
    fn table_bytes(&self) -> usize {
        0
    }

    /// For a counter that has not moved. `None` if it was saved from another.
    fn restore(&mut self, _saved: SavedCounter, _tables: &mut Tables) -> Option<()> {
        None
    }
}
