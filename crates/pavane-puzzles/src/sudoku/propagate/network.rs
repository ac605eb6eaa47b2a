//! Rules compiled to the four kinds of constraint that the kernel revises.

use super::cell_set::CellSet;
use super::implied::{Equation, equations};
use super::leftovers::Leftovers;
use super::tuning::{LONGEST_SUM, MOST_TIGHT, SUMS_PER_DIGIT, TIGHT, TIGHT_CELLS_PER_DIGIT};
use crate::sudoku::groups::Group;
use crate::sudoku::pairs::{Pair, Relation};
use crate::sudoku::{Mark, Marking, Rules};

/// Digits as bits of a lane: digit `d` is bit `d - 1`.
pub(super) type Digits = u16;

pub(super) const MOST_DIGITS: usize = Digits::BITS as usize;

/// For each digit of one cell, those that go with it in another.
type Partners = [Digits; MOST_DIGITS];

/// Cells whose digits differ.
pub(super) struct Distinct {
    pub(super) cells: Vec<usize>,
    /// The sets of digits that may fill them, unless any may.
    pub(super) sets: Option<Vec<Digits>>,
    pub(super) shadows: Vec<Shadow>,
    /// For houses that it meets, their other cells. A digit that those lack must be in this group.
    pub(super) rests: Vec<Vec<usize>>,
}

/// A digit that a group must hold, and that its `unseen` cells lack, is in none of the `watchers`.
pub(super) struct Shadow {
    pub(super) unseen: Vec<usize>,
    pub(super) watchers: Vec<usize>,
}

/// Each digit of one cell leaves some other cells only its partners.
pub(super) struct Link {
    pub(super) from: usize,
    pub(super) partners: Partners,
    pub(super) to: Vec<usize>,
}

/// Digits that, times their weights, make a total.
pub(super) struct Sum {
    pub(super) parts: Vec<Part>,
    pub(super) total: i16,
}

/// Cells of a sum that have one weight and different digits.
pub(super) struct Part {
    pub(super) cells: Vec<usize>,
    pub(super) weight: i16,
}

/// The constraints of a set of rules.
pub(in crate::sudoku) struct Network {
    pub(super) side: usize,
    /// What each cell may hold before any clue.
    pub(super) digits: Vec<Digits>,
    pub(super) groups: Vec<Distinct>,
    pub(super) links: Vec<Link>,
    pub(super) sums: Vec<Sum>,
    pub(super) leftovers: Vec<Leftovers>,
    /// For each cell, the others that must differ from it.
    peers: Vec<CellSet>,
}

fn narrow(digits: u64) -> Digits {
    (digits >> 1) as Digits
}

impl Network {
    pub(in crate::sudoku) fn fits(rules: &Rules) -> bool {
        rules.side() <= MOST_DIGITS
    }

    pub(in crate::sudoku) fn new(rules: &Rules, groups: &[Group]) -> Self {
        let side = rules.side();
        let pairs = rules.pairs();
        let mut network = Self {
            side,
            digits: (0..rules.cell_count()).map(|cell| narrow(rules.digits(cell))).collect(),
            groups: Vec::new(),
            links: Vec::new(),
            sums: Vec::new(),
            leftovers: Leftovers::all(groups),
            peers: peers(rules, groups, &pairs),
        };
        let houses: Vec<CellSet> = groups
            .iter()
            .filter(|group| group.cells.len() == side)
            .map(|group| CellSet::of(&group.cells))
            .collect();
        // Links keep a thermometer's digits apart.
        for group in groups.iter().filter(|group| group.kind != Mark::Thermometer.name()) {
            network.add_group(group, &houses);
        }
        network.add_links(&pairs);
        for terms in rules.markings().iter().map(Marking::terms).filter(|terms| !terms.is_empty()) {
            network.add_sum(&terms, 0);
        }
        network.add_implied(&equations(rules, groups, TIGHT_CELLS_PER_DIGIT * side), &houses);
        network
    }

    /// Each equation is a cage if its digits all add and differ, and else a sum if it is short or tight.
    fn add_implied(&mut self, equations: &[Equation], houses: &[CellSet]) {
        let most_sums = self.sums.len() + SUMS_PER_DIGIT * self.side;
        for equation @ &Equation { plus, minus, total } in equations {
            let cells = plus.cells();
            let all_differ = cells.iter().all(|&cell| (plus - self.peers[cell]).len() == 1);
            let is_short = equation.len() <= LONGEST_SUM;
            let is_tight = strain(equation, self.side) >= TIGHT;
            if all_differ && minus.is_empty() && (1..self.side).contains(&cells.len()) && total > 0 {
                self.add_group(&Group::new("rest", 0, cells, Some(total as usize)), houses);
            } else if is_short && self.sums.len() < most_sums
                || is_tight && self.sums.len() < most_sums + MOST_TIGHT
            {
                let added = cells.into_iter().map(|cell| (cell, 1));
                let terms: Vec<_> = added.chain(minus.cells().into_iter().map(|cell| (cell, -1))).collect();
                self.add_sum(&terms, total);
            }
        }
    }

    fn add_group(&mut self, group: &Group, houses: &[CellSet]) {
        let cells = CellSet::of(&group.cells);
        let sets = group.has_sets().then(|| group.sets(self.side).into_iter().map(narrow).collect());
        let needs_digits = sets.is_some() || group.cells.len() == self.side;
        let shadows = if needs_digits { self.shadows(&group.cells) } else { Vec::new() };
        let meets = |house: &&CellSet| sets.is_some() && (**house & cells).len() > 1;
        let rests = houses.iter().filter(meets).map(|&house| (house - cells).cells()).collect();
        self.groups.push(Distinct { cells: group.cells.clone(), sets, shadows, rests });
    }

    /// Sorts the cells outside a group by the part of it that they see, where that is two cells or more.
    fn shadows(&self, cells: &[usize]) -> Vec<Shadow> {
        let mut once = CellSet::default();
        let mut twice = CellSet::default();
        for &cell in cells {
            twice = twice | once & self.peers[cell];
            once = once | self.peers[cell];
        }
        let group = CellSet::of(cells);
        let mut views: Vec<(CellSet, Vec<usize>)> = Vec::new();
        for watcher in (twice - group).cells() {
            let unseen = group - self.peers[watcher];
            match views.iter_mut().find(|view| view.0 == unseen) {
                Some(view) => view.1.push(watcher),
                None => views.push((unseen, vec![watcher])),
            }
        }
        views.into_iter().map(|(unseen, watchers)| Shadow { unseen: unseen.cells(), watchers }).collect()
    }

    /// Links each pair forwards and then, in reverse order, backwards, so that one pass runs along a whole line.
    fn add_links(&mut self, pairs: &[Pair]) {
        let forwards = pairs.iter().map(|pair| (pair, false));
        let mut tables: Vec<((Relation, bool, bool), Partners)> = Vec::new();
        let mut links_from = vec![Vec::new(); self.digits.len()];
        for (pair, is_reversed) in forwards.chain(pairs.iter().rev().map(|pair| (pair, true))) {
            let from = pair.cells[usize::from(is_reversed)];
            let to = pair.cells[usize::from(!is_reversed)];
            let kind = (pair.relation, is_reversed, self.peers[from].has(to));
            let known = tables.iter().position(|table| table.0 == kind).unwrap_or_else(|| {
                tables.push((kind, partners(kind, self.side)));
                tables.len() - 1
            });
            let partners = tables[known].1;
            match links_from[from].iter().find(|&&link: &&usize| self.links[link].partners == partners) {
                Some(&link) => self.links[link].to.push(to),
                None => {
                    links_from[from].push(self.links.len());
                    self.links.push(Link { from, partners, to: vec![to] });
                }
            }
        }
    }

    /// Cuts the terms into parts of different digits, each time as large a part as a greedy choice finds.
    fn add_sum(&mut self, terms: &[(usize, i32)], total: i32) {
        let mut left = terms.to_vec();
        let mut parts = Vec::new();
        while !left.is_empty() {
            let grow = |start: usize| {
                let (first, weight) = left[start];
                let mut cells = vec![first];
                let mut seen_by_all = self.peers[first];
                for &(cell, other_weight) in left[start..].iter().chain(&left[..start]) {
                    if other_weight == weight && seen_by_all.has(cell) {
                        cells.push(cell);
                        seen_by_all = seen_by_all & self.peers[cell];
                    }
                }
                Part { cells, weight: weight as i16 }
            };
            let Some(part) = (0..left.len()).map(grow).max_by_key(|part| part.cells.len()) else { break };
            left.retain(|(cell, _)| !part.cells.contains(cell));
            parts.push(part);
        }
        self.sums.push(Sum { parts, total: total as i16 });
    }
}

/// How far an equation's digits must lie from the middle of their range on average, from 0 to 1 at its ends.
fn strain(equation: &Equation, side: usize) -> f32 {
    let usual = (equation.plus.len() as f32 - equation.minus.len() as f32) * (side + 1) as f32;
    (2.0 * equation.total as f32 - usual).abs() / (equation.len() * (side - 1)) as f32
}

fn partners((relation, is_reversed, must_differ): (Relation, bool, bool), side: usize) -> Partners {
    std::array::from_fn(|index| {
        let own = index as u8 + 1;
        let goes = |&other: &u8| {
            let is_allowed =
                if is_reversed { relation.allows(other, own) } else { relation.allows(own, other) };
            is_allowed && !(must_differ && own == other)
        };
        (1..=side as u8).filter(goes).fold(0, |set, digit| set | 1 << (digit - 1))
    })
}

fn peers(rules: &Rules, groups: &[Group], pairs: &[Pair]) -> Vec<CellSet> {
    let mut peers = vec![CellSet::default(); rules.cell_count()];
    let unequal = pairs.iter().filter(|pair| !pair.relation.allows(1, 1)).map(|pair| &pair.cells[..]);
    for cells in groups.iter().map(|group| &group.cells[..]).chain(unequal) {
        let set = CellSet::of(cells);
        for &cell in cells {
            peers[cell] = peers[cell] | (set - CellSet::of(&[cell]));
        }
    }
    peers
}
