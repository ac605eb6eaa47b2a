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
