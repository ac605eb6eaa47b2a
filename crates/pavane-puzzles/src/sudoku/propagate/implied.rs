//! The sums that cages imply: innies and outies.
//!
//! Some houses side by side have a known total. Take away each cage that lies mostly within them. What is left
//! is a few cells inside, less a few outside, with a known difference.

use super::cell_set::CellSet;
use super::tuning::MOST_AREAS;
use crate::sudoku::groups::Group;
use crate::sudoku::{Cage, Rules};

/// The digits of some cells, less those of others, make a total.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Equation {
    pub(super) plus: CellSet,
    pub(super) minus: CellSet,
    pub(super) total: i32,
}

impl Equation {
    pub(super) fn len(&self) -> usize {
        (self.plus | self.minus).len()
    }

    /// The one of its two forms that has more cells to add.
    fn upright(self) -> Self {
        let is_upright = (self.plus.len(), self.plus) >= (self.minus.len(), self.minus);
        if is_upright { self } else { Self { plus: self.minus, minus: self.plus, total: -self.total } }
    }
}

/// Each house, and then ever larger unions of houses of one kind that touch and do not overlap.
fn areas(rules: &Rules, groups: &[Group]) -> Vec<CellSet> {
    let houses: Vec<(&str, CellSet, CellSet)> = (groups.iter())
        .filter(|group| group.cells.len() == rules.side())
        .map(|house| {
            let around: Vec<usize> = house.cells.iter().flat_map(|&cell| rules.neighbours(cell)).collect();
            (house.kind, CellSet::of(&house.cells), CellSet::of(&around))
        })
        .collect();
    let mut areas: Vec<(&str, CellSet)> = houses.iter().map(|&(kind, cells, _)| (kind, cells)).collect();
    let mut known = foldhash::HashSet::default();
    let mut next = 0;
    while next < areas.len() && areas.len() < MOST_AREAS {
        let (kind, area) = areas[next];
        for &(other_kind, cells, around) in &houses {
            let fits = (cells & area).is_empty() && !(around & area).is_empty() && other_kind == kind;
            if fits && known.insert(area | cells) {
                areas.push((kind, area | cells));
            }
        }
        next += 1;
    }
    areas.into_iter().map(|(_, area)| area).collect()
}

/// The implied equations of up to `longest` cells, the shortest first. None is just a cage.
pub(super) fn equations(rules: &Rules, groups: &[Group], longest: usize) -> Vec<Equation> {
    by_area(rules, groups, longest).into_iter().map(|(equation, _)| equation).collect()
}

/// An equation as lists of cells, with those of the houses that give it.
pub(in crate::sudoku) struct ImpliedSum {
    pub(in crate::sudoku) plus: Vec<usize>,
    pub(in crate::sudoku) minus: Vec<usize>,
    pub(in crate::sudoku) total: i32,
    pub(in crate::sudoku) area: Vec<usize>,
}

/// The same equations, for telling to a player.
pub(in crate::sudoku) fn implied_sums(rules: &Rules, groups: &[Group], longest: usize) -> Vec<ImpliedSum> {
    let listed = |(Equation { plus, minus, total }, area): (Equation, CellSet)| ImpliedSum {
        plus: plus.cells(),
        minus: minus.cells(),
        total,
        area: area.cells(),
    };
    by_area(rules, groups, longest).into_iter().map(listed).collect()
}

/// Each with the smallest area that gives it.
fn by_area(rules: &Rules, groups: &[Group], longest: usize) -> Vec<(Equation, CellSet)> {
    if rules.cages().is_empty() {
        return Vec::new();
    }
    let as_equation = |cage: &Cage| Equation {
        plus: CellSet::of(&cage.cells),
        minus: CellSet::default(),
        total: cage.sum as i32,
    };
    let cages: Vec<Equation> = rules.cages().iter().map(as_equation).collect();
    let mut equations = Vec::new();
    for area in areas(rules, groups) {
        let mut total = (area.len() * (rules.side() + 1) / 2) as i32;
        let mut taken = CellSet::default();
        for (cage, equation) in rules.cages().iter().zip(&cages) {
            if 2 * cage.cells.iter().filter(|&&cell| area.has(cell)).count() > cage.cells.len() {
                taken = taken | equation.plus;
                total -= equation.total;
            }
        }
        let equation = Equation { plus: area - taken, minus: taken - area, total };
        let says_nothing = taken.is_empty() || taken == area && total == 0;
        if !says_nothing && equation.len() <= longest {
            equations.push((equation.upright(), area));
        }
    }
    equations.retain(|(equation, _)| !cages.contains(equation));
    equations.sort_by_cached_key(|&(equation, _)| (equation.len(), equation));
    equations.dedup_by_key(|(equation, _)| *equation);
    equations
}
