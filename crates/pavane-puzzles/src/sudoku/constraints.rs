//! Cages, arrows, lines and dots as a player sees them: each has a name, and rules out candidates.
//!
//! Each is read as a machine that takes its cells' digits in order. A candidate stays if some run of the machine
//! from start to end takes it.

use super::pairs::Relation;
use super::{Mark, Marking, Rules};

/// The most states after one cell. Only a cage of many cells with many digits left has more, and then it rules
/// nothing out yet.
const MOST_STATES: usize = 5000;

/// A rule on a few cells.
#[derive(Clone, Debug)]
pub(super) struct Constraint {
    /// Such as "the 12 cage at r1c1".
    pub(super) name: String,
    /// What a step that uses it is called.
    pub(super) technique: &'static str,
    pub(super) cells: Vec<usize>,
    /// Whether it follows from other rules, and is not drawn.
    pub(super) is_derived: bool,
    machine: Machine,
}

#[derive(Clone, Debug)]
enum Machine {
    /// Different digits with this sum. The state is the set so far.
    Cage(usize),
    /// Different digits that make a run. The state is the same.
    Run,
    /// Digits that, times their weights, add up to the total. The state is their sum so far.
    Sum { weights: Vec<i32>, total: i32 },
    /// Each digit keeps a relation with the next. The state is the last digit.
    Chain(Relation),
}

/// The digits of a set, in which digit `d` is bit `d`.
pub(super) fn digits_of(mut set: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let digit = (set != 0).then(|| set.trailing_zeros() as u8);
        set &= set.wrapping_sub(1);
        digit
    })
}

impl Constraint {
    /// The state after the cell at `index` takes a digit, unless that breaks the rule.
    fn next(&self, state: u64, index: usize, digit: u8) -> Option<u64> {
        let is_last = index + 1 == self.cells.len();
        let set = state | 1 << digit;
        match &self.machine {
            Machine::Cage(sum) => {
                let so_far: usize = digits_of(set).map(usize::from).sum();
                (set != state && so_far <= *sum && is_last == (so_far == *sum)).then_some(set)
            }
            Machine::Run => (set != state
                && ((set.ilog2() - set.trailing_zeros()) as usize) < self.cells.len())
            .then_some(set),
            Machine::Sum { weights, total } => {
                let so_far = state as i32 + weights[index] * i32::from(digit);
                (!is_last || so_far == *total).then_some(so_far as u64)
            }
            Machine::Chain(relation) => {
                (index == 0 || relation.allows(state as u8, digit)).then_some(digit.into())
            }
        }
    }

    /// The candidates of its cells that no way of filling them uses. `candidates` has a set for each cell of the
    /// grid, with digit `d` as bit `d`.
    pub(super) fn ruled_out(&self, candidates: &[u64]) -> Vec<(usize, u8)> {
        let mut layers = vec![vec![0]];
        for (index, &cell) in self.cells.iter().enumerate() {
            let moves =
                |&state| digits_of(candidates[cell]).filter_map(move |digit| self.next(state, index, digit));
            let mut layer: Vec<u64> = layers[index].iter().flat_map(moves).collect();
            layer.sort_unstable();
            layer.dedup();
            if layer.len() > MOST_STATES {
                return Vec::new();
            }
            layers.push(layer);
        }
        let mut ruled_out = Vec::new();
        let mut alive = layers.pop().unwrap_or_default();
        for (index, (mut layer, &cell)) in layers.into_iter().zip(&self.cells).enumerate().rev() {
            let mut used = 0;
            layer.retain(|&state| {
                let lives = |&digit: &u8| {
                    self.next(state, index, digit).is_some_and(|next| alive.binary_search(&next).is_ok())
                };
                let good = digits_of(candidates[cell]).filter(lives).fold(0, |set, digit| set | 1 << digit);
                used |= good;
                good != 0
            });
            ruled_out.extend(digits_of(candidates[cell] & !used).map(|digit| (cell, digit)));
            alive = layer;
        }
        ruled_out.sort_unstable();
        ruled_out.dedup();
        ruled_out
    }

    fn of_marking(marking: &Marking, rules: &Rules) -> Option<Self> {
        let Marking { mark, cells } = marking;
        let (technique, machine) = match *mark {
            Mark::Odd | Mark::Even | Mark::Cage => return None,
            Mark::Renban => ("renban", Machine::Run),
            Mark::Arrow { .. } => (
                "arrow",
                Machine::Sum { weights: marking.terms().iter().map(|term| term.1).collect(), total: 0 },
            ),
            Mark::Thermometer => ("thermometer", Machine::Chain(mark.relation()?)),
            Mark::Whisper { .. } => ("whisper", Machine::Chain(mark.relation()?)),
            Mark::WhiteDot | Mark::BlackDot => ("Kropki dot", Machine::Chain(mark.relation()?)),
        };
        let first = rules.cell_name(cells[0]);
        let last = rules.cell_name(cells[cells.len() - 1]);
        let place = match mark {
            _ if mark.is_dot() => format!("between {first} and {last}"),
            _ if first == last => format!("through {first}"),
            _ => format!("from {first} to {last}"),
        };
        let cells = if *mark == Mark::Renban { marking.distinct_cells() } else { cells }.to_vec();
        Some(Self {
            name: format!("the {} {place}", mark.name()),
            technique,
            cells,
            is_derived: false,
            machine,
        })
    }
}

impl Rules {
    /// The cages with sums, and the arrows, lines and dots.
    pub(super) fn constraints(&self) -> Vec<Constraint> {
        let cages = self.cages().iter().map(|cage| Constraint {
            name: format!("the {} cage at {}", cage.sum, self.cell_name(cage.cells[0])),
            technique: "cage sum",
            cells: cage.cells.clone(),
            is_derived: false,
            machine: Machine::Cage(cage.sum),
        });
        cages
            .chain(self.markings().iter().filter_map(|marking| Constraint::of_marking(marking, self)))
            .collect()
    }
}
