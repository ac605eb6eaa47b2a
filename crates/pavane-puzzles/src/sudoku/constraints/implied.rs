//! Innies and outies: the sums that cages leave in some houses, named as a player finds them.

use super::sequence::Machine;
use super::{Constraint, Rule};
use crate::sudoku::Rules;
use crate::sudoku::groups::Group;
use crate::sudoku::logic::{group_name, list};
use crate::sudoku::propagate::{ImpliedSum, Network, implied_sums};

/// The most cells in a sum that a player would work with. Up to 8 eased one random killer in 180.
const LONGEST: usize = 5;

impl Rules {
    /// The shortest first, each from the fewest houses that give it.
    pub(in crate::sudoku) fn implied_constraints(&self, groups: &[Group]) -> Vec<Constraint> {
        if !Network::fits(self) {
            return Vec::new();
        }
        let sums = implied_sums(self, groups, LONGEST).into_iter().filter(|sum| !sum.plus.is_empty());
        sums.map(|sum| self.implied(sum, groups)).collect()
    }

    fn implied(&self, ImpliedSum { plus, minus, total, area }: ImpliedSum, groups: &[Group]) -> Constraint {
        let names = |cells: &[usize]| cells.iter().map(|&cell| self.cell_name(cell)).collect::<Vec<_>>();
        let sum = [vec![names(&plus).join(" + ")], names(&minus)].concat().join(" - ");
        let name = format!("the cages of {} leave {total} for {sum}", self.houses_of(&area, groups));
        let cells = [&plus[..], &minus].concat();
        let differ = groups.iter().any(|group| cells.iter().all(|cell| group.cells.contains(cell)));
        let rule = match usize::try_from(total) {
            Ok(total) if differ && minus.is_empty() => Rule::of_sets(&cells, Some(total), self.side()),
            _ => {
                let weights = [vec![1; plus.len()], vec![-1; minus.len()]].concat();
                Rule::Sequence(Machine::Sum { weights, total })
            }
        };
        Constraint { name, technique: "innies and outies", cells, is_derived: true, rule }
    }

    /// Names the houses of one kind that make up some ascending cells.
    fn houses_of(&self, area: &[usize], groups: &[Group]) -> String {
        let is_inside = |group: &&Group| {
            group.cells.len() == self.side()
                && group.cells.iter().all(|cell| area.binary_search(cell).is_ok())
        };
        let inside: Vec<&Group> = groups.iter().filter(is_inside).collect();
        let mut kinds = inside.chunk_by(|one, other| one.kind == other.kind);
        let houses = kinds.find(|same| same.len() * self.side() >= area.len()).unwrap_or(&inside);
        list(houses.iter().map(|house| group_name(house, self)), "and")
    }
}
