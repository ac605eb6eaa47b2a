//! The way back from a cover of the kernel to a cover of the problem.

use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

/// An option that is taken if one of its items has none of its other options, or else perhaps another.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Choice {
    pub option: u32,
    pub otherwise: Option<u32>,
    /// The options of each of those items, with `option` after each list.
    pub items: Vec<u32>,
    /// Of either option.
    #[serde(skip)]
    pub cost: u128,
}

/// The choices that were put off, in the order in which they were, and in the problem's numbers.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Lifting {
    pub(super) choices: Vec<Choice>,
}

impl Lifting {
    /// What the choices cost if each takes an option, as each does for a cheapest cover.
    pub fn most_cost(&self) -> u128 {
        self.choices.iter().map(|choice| choice.cost).sum()
    }

    /// One that was read from a checkpoint, with its costs. `None` if it speaks of options that have none.
    pub fn priced(mut self, costs: &[u128]) -> Option<Self> {
        for choice in &mut self.choices {
            choice.cost = *costs.get(choice.option as usize)?;
            if choice.otherwise.is_some_and(|other| costs.get(other as usize) != Some(&choice.cost)) {
                return None;
            }
        }
        Some(self)
    }

    /// Makes the choices, and gives the cost of those that took nothing. If the cover had no spare option, it has none
    /// now.
    pub fn complete(&self, cover: &mut Vec<u32>) -> u128 {
        let mut is_taken = FixedBitSet::new();
        for &option in cover.iter() {
            is_taken.grow_and_insert(option as usize);
        }
        let mut saved = 0;
        for Choice { option, otherwise, items, cost } in self.choices.iter().rev() {
            let mut lists = items.split_inclusive(|other| other == option);
            let is_needed =
                lists.any(|others| !others.iter().any(|&other| is_taken.contains(other as usize)));
            match if is_needed { Some(*option) } else { *otherwise } {
                Some(taken) => {
                    is_taken.grow_and_insert(taken as usize);
                    cover.push(taken);
                }
                None => saved += cost,
            }
        }
        saved
    }
}
