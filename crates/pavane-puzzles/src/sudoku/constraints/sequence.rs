//! Rules that a machine checks by taking the cells' digits in order.
//!
//! A candidate stays if some run of the machine from start to end takes it.

use super::{Support, digits_of};
use crate::sudoku::pairs::Relation;

#[derive(Clone, Debug)]
pub(super) enum Machine {
    /// Digits that, times their weights, add up to the total. The state is their sum so far.
    Sum { weights: Vec<i32>, total: i32 },
    /// Each digit keeps a relation with the next. The state is the last digit.
    Chain(Relation),
}

impl Machine {
    /// The state after the cell at `index` takes a digit, unless that breaks the rule.
    fn next(&self, state: i32, index: usize, digit: u8) -> Option<i32> {
        match self {
            Self::Sum { weights, total } => {
                let so_far = state + weights[index] * i32::from(digit);
                (index + 1 < weights.len() || so_far == *total).then_some(so_far)
            }
            Self::Chain(relation) => {
                (index == 0 || relation.allows(state as u8, digit)).then_some(digit.into())
            }
        }
    }

    /// `cells` has the candidates of each cell.
    pub(super) fn support(&self, cells: &[u64]) -> Support {
        let mut layers = vec![vec![0]];
        for (index, &digits) in cells.iter().enumerate() {
            let moves = |&state| digits_of(digits).filter_map(move |digit| self.next(state, index, digit));
            let mut layer: Vec<i32> = layers[index].iter().flat_map(moves).collect();
            layer.sort_unstable();
            layer.dedup();
            layers.push(layer);
        }
        let mut used = vec![0; cells.len()];
        let mut alive = layers.pop().unwrap_or_default();
        for (index, mut layer) in layers.into_iter().enumerate().rev() {
            layer.retain(|&state| {
                let lives = |&digit: &u8| {
                    self.next(state, index, digit).is_some_and(|next| alive.binary_search(&next).is_ok())
                };
                let good = digits_of(cells[index]).filter(lives).fold(0, |set, digit| set | 1 << digit);
                used[index] |= good;
                good != 0
            });
            alive = layer;
        }
        Support { used, needed: 0 }
    }
}
