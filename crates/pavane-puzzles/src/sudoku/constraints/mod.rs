//! Cages, arrows, lines and dots as a player sees them: each has a name, and rules out candidates.

mod implied;
mod sequence;
mod sets;
#[cfg(test)]
mod tests;

use super::groups::Group;
use super::{Mark, Marking, Rules};
use sequence::Machine;

/// A rule on a few cells.
#[derive(Clone, Debug)]
pub(super) struct Constraint {
    /// Such as "the 12 cage at r1c1"; for one that is derived, a clause that says how.
    pub(super) name: String,
    /// What a step that uses it is called.
    pub(super) technique: &'static str,
    pub(super) cells: Vec<usize>,
    /// Whether it follows from other rules, and is not drawn.
    pub(super) is_derived: bool,
    rule: Rule,
}

#[derive(Clone, Debug)]
enum Rule {
    /// Different digits that make one of these sets.
    Sets(Vec<u64>),
    Sequence(Machine),
}

/// What the ways of keeping a constraint have in common. Digit `d` is bit `d`.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Support {
    /// For each of its cells, the digits that some way puts there.
    pub(super) used: Vec<u64>,
    /// The digits that every way has. Only a constraint on sets tells.
    pub(super) needed: u64,
}

/// The digits of a set, in which digit `d` is bit `d`.
pub(super) fn digits_of(mut set: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let digit = (set != 0).then(|| set.trailing_zeros() as u8);
        set &= set.wrapping_sub(1);
        digit
    })
}

impl Rule {
    /// Different digits with a sum, or else in a run.
    fn of_sets(cells: &[usize], sum: Option<usize>, side: usize) -> Self {
        Self::Sets(Group::new("", 0, cells.to_vec(), sum).sets(side))
    }
}

impl Constraint {
    /// The ways of keeping it with the candidates that `digits` gives for each cell. A constraint on sets takes only
    /// those that have the `required` digits.
    pub(super) fn support(&self, digits: impl Fn(usize) -> u64, required: u64) -> Support {
        let cells: Vec<u64> = self.cells.iter().map(|&cell| digits(cell)).collect();
        match &self.rule {
            Rule::Sets(sets) => sets::support(sets.iter().filter(|&set| required & !set == 0), &cells),
            Rule::Sequence(machine) => machine.support(&cells),
        }
    }

    pub(super) fn has_sets(&self) -> bool {
        matches!(self.rule, Rule::Sets(_))
    }

    /// About how many nanoseconds that takes.
    pub(super) fn work(&self, side: usize) -> usize {
        match &self.rule {
            Rule::Sets(sets) => 100 + 10 * sets.len() * self.cells.len(),
            Rule::Sequence(_) => 5 * side * self.cells.len().pow(2),
        }
    }

    fn of_marking(marking: &Marking, rules: &Rules) -> Option<Self> {
        let Marking { mark, cells } = marking;
        let chain = || Some(Rule::Sequence(Machine::Chain(mark.relation()?)));
        let (technique, rule) = match *mark {
            Mark::Odd | Mark::Even | Mark::Cage => return None,
            Mark::Renban => ("renban", Rule::of_sets(marking.distinct_cells(), None, rules.side())),
            Mark::Arrow { .. } => {
                let weights = marking.terms().iter().map(|term| term.1).collect();
                ("arrow", Rule::Sequence(Machine::Sum { weights, total: 0 }))
            }
            Mark::Thermometer => ("thermometer", chain()?),
            Mark::Whisper { .. } => ("whisper", chain()?),
            Mark::WhiteDot | Mark::BlackDot => ("Kropki dot", chain()?),
        };
        let first = rules.cell_name(cells[0]);
        let last = rules.cell_name(cells[cells.len() - 1]);
        let place = match mark {
            _ if mark.is_dot() => format!("between {first} and {last}"),
            _ if first == last => format!("through {first}"),
            _ => format!("from {first} to {last}"),
        };
        let cells = if *mark == Mark::Renban { marking.distinct_cells() } else { cells }.to_vec();
        Some(Self { name: format!("the {} {place}", mark.name()), technique, cells, is_derived: false, rule })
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
            rule: Rule::of_sets(&cage.cells, Some(cage.sum), self.side()),
        });
        cages
            .chain(self.markings().iter().filter_map(|marking| Constraint::of_marking(marking, self)))
            .collect()
    }
}
