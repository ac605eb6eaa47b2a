//! The groups of cells whose digits must differ.

use super::digit_sets::digit_sets;
use super::{Mark, Rules, SIDES};

/// Cells whose digits differ. It holds every digit if it has as many cells.
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub(super) kind: &'static str,
    pub(super) number: usize,
    pub(super) cells: Vec<usize>,
    /// What the digits add up to, in a cage.
    pub(super) sum: Option<usize>,
    /// Which grid of a Samurai a row or column is in; else empty.
    square: &'static str,
}

impl Group {
    pub(super) fn new(kind: &'static str, number: usize, cells: Vec<usize>, sum: Option<usize>) -> Self {
        Self { kind, number, cells, sum, square: "" }
    }

    /// A name such as "row 3".
    pub(super) fn name(&self) -> String {
        let Self { kind, number, square, .. } = self;
        if square.is_empty() {
            format!("{kind} {number}")
        } else {
            format!("{kind} {number} of the {square} grid")
        }
    }

    /// A name that leaves room for `=` and a digit within the eight characters of Knuth's programs.
    pub(super) fn short_name(&self) -> String {
        let kind = match self.kind {
            "extra" => "x",
            "cage" => "k",
            "rest" => "s",
            other => &other[..3],
        };
        let square =
            super::board::SAMURAI_SQUARES.iter().zip('a'..).find(|(square, _)| square.name == self.square);
        format!("{kind}{}{}", self.number, square.map_or(String::new(), |(_, letter)| letter.into()))
    }

    /// Whether only some sets of digits may fill it, as in a cage with a sum or on a renban line.
    pub(super) fn has_sets(&self) -> bool {
        self.sum.is_some() || self.kind == Mark::Renban.name()
    }

    /// Those sets, with digit `d` as bit `d`.
    pub(super) fn sets(&self, side: usize) -> Vec<u64> {
        let size = self.cells.len();
        let Some(sum) = self.sum else {
            return (1..=side + 1 - size).map(|lowest| ((1 << size) - 1) << lowest).collect();
        };
        let mut sets = Vec::new();
        digit_sets(sum, size, side, 0, &mut |set| {
            sets.push(set);
            true
        });
        sets
    }
}

impl Rules {
    /// The rows, then the columns, then the boxes or regions.
    pub(super) fn houses(&self) -> Vec<Group> {
        let side = self.side();
        let mut houses = Vec::with_capacity(3 * side * self.squares().len() + self.cages().len());
        for kind in ["row", "column"] {
            for &square in self.squares() {
                let is_row = kind == "row";
                houses.extend((0..side).map(|line| {
                    let cells = self.cells_of(square, |i| if is_row { (line, i) } else { (i, line) });
                    let number = line + 1 + if is_row { square.top } else { square.left };
                    Group { square: square.name, ..Group::new(kind, number, cells, None) }
                }));
            }
        }
        let kind = if self.boxes().is_some() { "box" } else { "region" };
        let first = houses.len();
        let numbers = 1..=self.cell_count() / side;
        houses.extend(numbers.map(|number| Group::new(kind, number, Vec::with_capacity(side), None)));
        for (cell, &region) in self.regions().iter().enumerate() {
            houses[first + region].cells.push(cell);
        }
        houses
    }

    /// Every group: the houses, the extra groups, the cages, the thermometers and the renban lines.
    pub(super) fn groups(&self) -> Vec<Group> {
        let mut groups = self.houses();
        for (cells, number) in self.extras().iter().zip(1..) {
            groups.push(Group::new("extra", number, cells.clone(), None));
        }
        for (cage, number) in self.cages().iter().zip(1..) {
            groups.push(Group::new("cage", number, cage.cells.clone(), Some(cage.sum)));
        }
        for mark in [Mark::Cage, Mark::Thermometer, Mark::Renban] {
            let first = if mark == Mark::Cage { self.cages().len() + 1 } else { 1 };
            for (marking, number) in
                self.markings().iter().filter(|marking| marking.mark == mark).zip(first..)
            {
                groups.push(Group::new(mark.name(), number, marking.distinct_cells().to_vec(), None));
            }
        }
        groups
    }

    /// Names the first clues that break a rule.
    pub(super) fn clash(&self, groups: &[Group], clues: &[u8]) -> Option<String> {
        if let Some(cell) = (0..clues.len()).find(|&cell| self.candidates(cell, clues[cell]) == 0) {
            let name = self.cell_name(cell);
            let parity = if clues[cell].is_multiple_of(2) { "odd" } else { "even" };
            return Some(match clues[cell] {
                _ if self.has_candidates() => format!("the pencil marks leave {name} no digit"),
                0 => format!("{name} is marked both odd and even"),
                _ => format!("the clue at {name} is not {parity}"),
            });
        }
        let names = |first, second| format!("{} and {} clash", self.cell_name(first), self.cell_name(second));
        for group in groups {
            let mut seen = [None; *SIDES.end() + 1];
            for &cell in group.cells.iter().filter(|&&cell| clues[cell] != 0) {
                if let Some(first) = seen[usize::from(clues[cell])].replace(cell) {
                    return Some(format!("{}: the same clue twice in {}", names(first, cell), group.name()));
                }
            }
        }
        self.pairs().into_iter().find_map(|pair| {
            let [first, second] = pair.cells.map(|cell| clues[cell]);
            let is_broken = first != 0 && second != 0 && !pair.relation.allows(first, second);
            is_broken.then(|| format!("{}: {}", names(pair.cells[0], pair.cells[1]), pair.relation.reason()))
        })
    }
}
