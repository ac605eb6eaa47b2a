//! The unit of stealing, of checkpoints and of cluster parts.

use crate::OptionId;

/// The solutions of a problem that hold some options and lack others.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Subproblem {
    /// The options that every solution holds.
    pub included: Vec<OptionId>,
    /// The options that no solution holds.
    pub excluded: Vec<OptionId>,
}

impl Subproblem {
    /// Adds the conditions of `other`.
    pub fn narrow(&mut self, other: &Self) {
        self.included.extend(&other.included);
        self.excluded.extend(&other.excluded);
    }
}

/// A part of a search, and the share of the whole that it is thought to be.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Task {
    pub subproblem: Subproblem,
    pub share: f64,
}

impl Task {
    pub fn whole(subproblem: &Subproblem) -> Self {
        Self { subproblem: subproblem.clone(), share: 1.0 }
    }

    /// Restates a part of `outer` as a part of what `outer` is a part of.
    pub fn within(mut self, outer: &Self) -> Self {
        self.subproblem.narrow(&outer.subproblem);
        self.share *= outer.share;
        self
    }
}
