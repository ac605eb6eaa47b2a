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
    /// More parts, from the highest. Spelled out, those beside a deep path would take quadratic room.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forks: Vec<Fork>,
}

/// The part that has so many of a task's included and excluded options, and excludes its next included one.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Fork {
    pub included: usize,
    pub excluded: usize,
    pub share: f64,
}

impl Task {
    pub fn new(subproblem: Subproblem, share: f64) -> Self {
        Self { subproblem, share, forks: Vec::new() }
    }

    pub fn whole(subproblem: &Subproblem) -> Self {
        Self::new(subproblem.clone(), 1.0)
    }

    pub fn total_share(&self) -> f64 {
        self.share + self.forks.iter().map(|fork| fork.share).sum::<f64>()
    }

    /// Gives up the forks, as one task.
    pub fn split_forks(&mut self) -> Option<Self> {
        let fork = self.forks.pop()?;
        let Subproblem { included, excluded } = &self.subproblem;
        let subproblem = Subproblem {
            included: included.iter().take(fork.included).copied().collect(),
            excluded: excluded
                .iter()
                .take(fork.excluded)
                .chain(included.get(fork.included))
                .copied()
                .collect(),
        };
        Some(Self { subproblem, share: fork.share, forks: std::mem::take(&mut self.forks) })
    }

    /// Restates a part of `outer` as a part of what `outer` is a part of.
    pub fn within(mut self, outer: &Self) -> Self {
        for fork in &mut self.forks {
            fork.included += outer.subproblem.included.len();
            fork.excluded += outer.subproblem.excluded.len();
            fork.share *= outer.share;
        }
        let mut subproblem = outer.subproblem.clone();
        subproblem.narrow(&self.subproblem);
        Self { subproblem, share: self.share * outer.share, forks: self.forks }
    }
}
