//! A Sudoku as an exact cover.
//!
//! There is an item for each empty cell, and one for each digit that a group of cells still lacks. An option
//! puts a digit in a cell. In a group smaller than a row the digit's item is secondary, for it may be absent.
//!
//! A killer cage has an item of its own, with an option for each set of digits that makes its sum. That option
//! covers the cage's items for the digits *outside* the set, which leaves exactly the set to the cells.

use fastrand::Rng;
use pavane::{ItemId, ItemKind, Limits, OptionId, Problem, Stop};

use super::digit_sets::digit_sets;
use super::rules::{Group, Rules};
use crate::limits::BYTES_PER_ONE;

/// A grid's problem is far below the size at which one is refused.
const FITS: &str = "a Sudoku makes a valid problem";

pub(super) struct Model {
    pub(super) problem: Problem,
    /// The cell and digit of each option that fills a cell. Those come first.
    moves: Vec<(usize, u8)>,
    labels: Vec<Label>,
}

enum Label {
    Cell(usize),
    Digit(usize, u8),
    Sum(usize),
    /// In no option, because the clues break a rule.
    Clash,
}

impl Model {
    pub(super) fn new(rules: &Rules, groups: &[Group], clues: &[u8], limits: &Limits) -> Result<Self, Stop> {
        let side = rules.side();
        let mut meter = limits.meter();
        let mut memory = limits.reserve(0)?;
        let mut set_count = 0;
        let mut model = Self { problem: Problem::new(), moves: Vec::new(), labels: Vec::new() };
        if rules.clash(groups, clues).is_some() {
            model.item(ItemKind::ONCE, Label::Clash);
        }
        let empty = (0..clues.len()).filter(|&cell| clues[cell] == 0);
        let cell_items: Vec<(usize, ItemId)> =
            empty.map(|cell| (cell, model.item(ItemKind::ONCE, Label::Cell(cell)))).collect();

        let mut groups_of = vec![Vec::new(); clues.len()];
        let mut lacking: Vec<Vec<Option<ItemId>>> = Vec::new();
        let mut sets_of: Vec<Vec<u64>> = Vec::new();
        for (index, Group { cells, sum, .. }) in groups.iter().enumerate() {
            for &cell in cells {
                groups_of[cell].push(index);
            }
            let given = cells.iter().fold(1u64, |set, &cell| set | 1 << clues[cell]);
            let mut sets = Vec::new();
            if let Some(sum) =
                sum.and_then(|sum| sum.checked_sub(cells.iter().map(|&cell| usize::from(clues[cell])).sum()))
            {
                let empty = cells.iter().filter(|&&cell| clues[cell] == 0).count();
                digit_sets(sum, empty, side, !given, 0, &mut |set| {
                    sets.push(set);
                    true
                });
            }
            let wanted = if sum.is_some() { sets.iter().fold(0, |all, set| all | set) } else { !given };
            let kind =
                if cells.len() == side || sum.is_some() { ItemKind::ONCE } else { ItemKind::Secondary };
            let item =
                |digit: u8| (wanted >> digit & 1 == 1).then(|| model.item(kind, Label::Digit(index, digit)));
            lacking.push((0..=side as u8).map(item).collect());
            set_count += sets.len();
            memory.resize(set_count * side * BYTES_PER_ONE)?;
            meter.spend((sets.len() * side) as u64)?;
            sets_of.push(sets);
        }

        for (cell, cell_item) in cell_items {
            for digit in 1..=side as u8 {
                let items = groups_of[cell].iter().map(|&group| lacking[group][usize::from(digit)]);
                if rules.allows(cell, digit) && items.clone().all(|item| item.is_some()) {
                    model.problem.add_option(std::iter::once(cell_item).chain(items.flatten())).expect(FITS);
                    model.moves.push((cell, digit));
                }
            }
        }

        for index in (0..groups.len()).filter(|&index| groups[index].sum.is_some()) {
            let sum_item = model.item(ItemKind::ONCE, Label::Sum(index));
            for set in &sets_of[index] {
                meter.spend(side as u64)?;
                let outside = (1..=side)
                    .filter(|digit| set >> digit & 1 == 0)
                    .filter_map(|digit| lacking[index][digit]);
                model.problem.add_option(std::iter::once(sum_item).chain(outside)).expect(FITS);
            }
        }
        Ok(model)
    }

    fn item(&mut self, kind: ItemKind, label: Label) -> ItemId {
        self.labels.push(label);
        self.problem.add_item(kind).expect(FITS)
    }

    /// The same model with its moves in a random order, so that the first solution is a random one.
    pub(super) fn shuffled(self, rng: &mut Rng) -> Self {
        let mut order: Vec<OptionId> = self.problem.options().collect();
        rng.shuffle(&mut order[..self.moves.len()]);
        let mut problem = Problem::new();
        for item in self.problem.items() {
            problem.add_item(self.problem.kind(item)).expect(FITS);
        }
        for &option in &order {
            problem.add_option(self.problem.items_of(option).iter().copied()).expect(FITS);
        }
        let moves = order[..self.moves.len()].iter().map(|option| self.moves[option.index()]).collect();
        Self { problem, moves, labels: self.labels }
    }

    /// Writes a solution's digits into the empty cells.
    pub(super) fn fill(&self, solution: &[OptionId], cells: &mut [u8]) {
        for &(cell, digit) in solution.iter().filter_map(|option| self.moves.get(option.index())) {
            cells[cell] = digit;
        }
    }

    /// The option that puts a digit in a cell, unless the clues rule it out.
    pub(super) fn option(&self, cell: usize, digit: u8) -> Option<OptionId> {
        self.moves.iter().position(|&other| other == (cell, digit)).map(OptionId::new)
    }

    /// The problem with names such as `r1c2` and `row1=5` for items, and `r1c2=5` for options.
    pub(super) fn named(mut self, rules: &Rules) -> Problem {
        let groups = rules.groups();
        for (item, label) in self.problem.items().zip(&self.labels) {
            let name = match *label {
                Label::Cell(cell) => rules.cell_name(cell),
                Label::Digit(group, digit) => format!("{}={digit}", groups[group].short_name()),
                Label::Sum(group) => groups[group].short_name(),
                Label::Clash => "clash".into(),
            };
            self.problem.name_item(item, &name);
        }
        for (option, &(cell, digit)) in self.problem.options().zip(&self.moves) {
            self.problem.name_option(option, &format!("{}={digit}", rules.cell_name(cell)));
        }
        self.problem
    }
}
