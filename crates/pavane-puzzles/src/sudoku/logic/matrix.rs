//! The rules as items and options, which is all that a technique knows of them.

use crate::sudoku::constraints::Constraint;
use crate::sudoku::groups::Group;
use crate::sudoku::{Candidate, Rules};

/// Something that at most one candidate covers. Its options are numbered by the bits of a word: those of a cell
/// by their digit, and those of a group's digit by their cell's place in the group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::sudoku) enum Item {
    /// A cell holds a digit.
    Cell(usize),
    /// A group holds this digit.
    Digit(usize, u8),
}

/// A full group and another that share several cells, with the places of those cells in each.
pub(super) struct Crossing {
    pub(super) base: usize,
    pub(super) cover: usize,
    pub(super) in_base: u64,
    pub(super) in_cover: u64,
}

/// A cell that a rule ties to another, with the digits that each digit of that other rules out here.
pub(super) struct Tie {
    pub(super) cell: usize,
    pub(super) banned: Vec<u64>,
}

/// The part that a group plays in the grid. A player sees a box most easily, so boxes come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Region,
    Row,
    Column,
    Other,
}

pub(in crate::sudoku) struct Matrix {
    pub(super) side: usize,
    /// In the order of their roles, and those that hold every digit first.
    pub(super) groups: Vec<Group>,
    pub(super) roles: Vec<Role>,
    /// How many groups hold every digit. Their items are primary, as are the cells.
    pub(super) full: usize,
    /// For each cell, its groups and its place in each.
    pub(super) memberships: Vec<Vec<(usize, u8)>>,
    /// In the order of their bases.
    pub(super) crossings: Vec<Crossing>,
    pub(super) ties: Vec<Vec<Tie>>,
    /// The first row and the first column of each square grid.
    pub(super) squares: Vec<(usize, usize)>,
    pub(super) constraints: Vec<Constraint>,
    pub(super) constraints_of: Vec<Vec<usize>>,
    /// The digits that each cell may hold before any is filled.
    pub(super) digits: Vec<u64>,
    /// Whether the groups are all the rules, so that digits which trade places within them break none.
    pub(super) has_only_groups: bool,
    pub(super) is_classic: bool,
}

fn role(group: &Group) -> Role {
    match group.kind {
        "box" | "region" => Role::Region,
        "row" => Role::Row,
        "column" => Role::Column,
        _ => Role::Other,
    }
}

impl Matrix {
    pub(in crate::sudoku) fn new(rules: &Rules) -> Self {
        let side = rules.side();
        let cells = rules.cell_count();
        let mut groups = rules.groups();
        groups.sort_by_key(|group| (role(group), group.cells.len() < side));
        let roles: Vec<Role> = groups.iter().map(role).collect();
        let full = groups.partition_point(|group| group.cells.len() == side);
        let mut memberships = vec![Vec::new(); cells];
        for (index, group) in groups.iter().enumerate() {
            for (&cell, place) in group.cells.iter().zip(0..) {
                memberships[cell].push((index, place));
            }
        }
        let mut constraints = rules.constraints();
        constraints.extend(rules.implied_constraints(&groups));
        let mut constraints_of = vec![Vec::new(); cells];
        for (index, constraint) in constraints.iter().enumerate() {
            for &cell in &constraint.cells {
                constraints_of[cell].push(index);
            }
        }
        let ties = ties(rules);
        let rows = roles.partition_point(|&role| role < Role::Row);
        let columns = roles.partition_point(|&role| role < Role::Column);
        Self {
            side,
            crossings: crossings(&groups[..full], &memberships),
            squares: (rows..columns).step_by(side).map(|row| (row, row + columns - rows)).collect(),
            digits: (0..cells).map(|cell| rules.digits(cell)).collect(),
            has_only_groups: constraints.is_empty() && ties.iter().all(Vec::is_empty),
            is_classic: rules.is_plain() && rules.boxes().is_some(),
            groups,
            roles,
            full,
            memberships,
            ties,
            constraints,
            constraints_of,
        }
    }

    pub(super) fn cell_count(&self) -> usize {
        self.memberships.len()
    }

    /// The option that has this number in an item.
    pub(super) fn option(&self, item: Item, number: u8) -> Candidate {
        match item {
            Item::Cell(cell) => Candidate { cell, digit: number },
            Item::Digit(group, digit) => {
                Candidate { cell: self.groups[group].cells[usize::from(number)], digit }
            }
        }
    }

    /// The options of an item that have the numbers in a set.
    pub(super) fn options(&self, item: Item, numbers: u64) -> impl Iterator<Item = Candidate> {
        super::bits(numbers).map(move |number| self.option(item, number))
    }

    pub(super) fn all_digits(&self) -> std::ops::RangeInclusive<u8> {
        1..=self.side as u8
    }

    /// The places in a group of those cells that are in it.
    pub(super) fn places_in(&self, group: usize, cells: impl Iterator<Item = usize>) -> u64 {
        let memberships = cells.flat_map(|cell| &self.memberships[cell]);
        memberships.filter(|member| member.0 == group).fold(0, |places, member| places | 1 << member.1)
    }
}

fn crossings(full: &[Group], memberships: &[Vec<(usize, u8)>]) -> Vec<Crossing> {
    let mut crossings = Vec::new();
    let mut met: Vec<Crossing> = Vec::new();
    for (base, group) in full.iter().enumerate() {
        for (place, &cell) in group.cells.iter().enumerate() {
            for &(cover, cover_place) in memberships[cell].iter().filter(|member| member.0 != base) {
                let index = met.iter().position(|crossing| crossing.cover == cover).unwrap_or_else(|| {
                    met.push(Crossing { base, cover, in_base: 0, in_cover: 0 });
                    met.len() - 1
                });
                met[index].in_base |= 1 << place;
                met[index].in_cover |= 1 << cover_place;
            }
        }
        crossings.extend(met.drain(..).filter(|crossing| crossing.in_base.count_ones() > 1));
    }
    crossings
}

fn ties(rules: &Rules) -> Vec<Vec<Tie>> {
    let side = rules.side() as u8;
    let mut ties: Vec<Vec<Tie>> = (0..rules.cell_count()).map(|_| Vec::new()).collect();
    for pair in rules.pairs() {
        let mut banned = [0, 1].map(|_| vec![0; usize::from(side) + 1]);
        for first in 1..=side {
            for second in (1..=side).filter(|&second| !pair.relation.allows(first, second)) {
                banned[0][usize::from(first)] |= 1 << second;
                banned[1][usize::from(second)] |= 1 << first;
            }
        }
        for (end, banned) in banned.into_iter().enumerate() {
            ties[pair.cells[end]].push(Tie { cell: pair.cells[1 - end], banned });
        }
    }
    ties
}
