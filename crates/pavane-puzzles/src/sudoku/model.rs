//! A Sudoku as an exact cover.
//!
//! There is an item for each empty cell, and one for each digit that a group of cells still lacks. An option
//! puts a digit in a cell. In a group smaller than a row the digit's item is secondary, for it may be absent.
//!
//! - A killer cage or a renban line has an item of its own, with an option for each set of digits that may fill
//!   it. That option covers the group's items for the digits *outside* the set, which leaves the set to the cells.
//! - A rule on two cells has a secondary item for each digit of the first. That digit covers it, and so do the
//!   digits of the second cell that do not go with it.
//! - An arrow has an item for each of its cells, with an option for each sum so far and each digit. Colours make
//!   it agree with the cell on the digit, and with the next step on the sum.

use std::collections::BTreeSet;

use fastrand::Rng;
use pavane::{Colour, ItemId, ItemKind, Limits, OptionId, Problem, Stop};

use super::Rules;
use super::constraints::digits_of;
use super::groups::Group;
use super::pairs::Pair;
use crate::limits::BYTES_PER_ONE;

/// A grid's problem is far below the size at which one is refused.
const FITS: &str = "a Sudoku makes a valid problem";

/// On a larger grid, what cages leave of a house could make its sum in too many ways.
const LARGEST_WITH_RESTS: usize = 16;

type Entry = (ItemId, Option<Colour>);

pub(super) struct Model {
    pub(super) problem: Problem,
    /// The cell and digit of each option that fills a cell. Those come first.
    moves: Vec<(usize, u8)>,
    labels: Vec<Label>,
}

enum Label {
    Cell(usize),
    Digit(usize, u8),
    Set(usize),
    Pair(usize, u8),
    /// The digit of a cell on an arrow, as a colour.
    Value(usize),
    /// One cell's turn on an arrow.
    Step(usize),
    /// The sum after it, as a colour.
    Total(usize),
    /// In no option, because the clues break a rule.
    Clash,
}

/// A model whose items are still being added.
struct Draft<'a> {
    model: Model,
    side: usize,
    clues: &'a [u8],
    /// The digits that each cell may hold, with digit `d` as bit `d`.
    digits: Vec<u64>,
    /// What each digit in each cell covers, `side + 1` to a cell.
    claims: Vec<Vec<Entry>>,
    /// The options that fill no cell.
    others: Vec<Vec<Entry>>,
}

impl Draft<'_> {
    fn item(&mut self, kind: ItemKind, label: Label) -> ItemId {
        self.model.labels.push(label);
        self.model.problem.add_item(kind).expect(FITS)
    }

    fn claim(&mut self, cell: usize, digits: u64, item: ItemId) {
        for digit in digits_of(digits & self.digits[cell]) {
            self.claims[cell * (self.side + 1) + usize::from(digit)].push((item, None));
        }
    }

    fn add_group(&mut self, index: usize, group: &Group) {
        let given = group.cells.iter().fold(0, |set, &cell| set | 1 << self.clues[cell]) & !1;
        let mut wanted = (2 << self.side) - 2;
        let mut sets = Vec::new();
        if group.has_sets() {
            sets = group.sets(self.side);
            sets.retain(|set| set & given == given);
            wanted = sets.iter().fold(0, |all, set| all | set);
        }
        wanted &= !given;
        let is_full = group.cells.len() == self.side || group.has_sets();
        let kind = if is_full { ItemKind::ONCE } else { ItemKind::Secondary };
        let items: Vec<(u8, ItemId)> =
            digits_of(wanted).map(|digit| (digit, self.item(kind, Label::Digit(index, digit)))).collect();
        for &cell in group.cells.iter().filter(|&&cell| self.clues[cell] == 0) {
            self.digits[cell] &= wanted;
            for &(digit, item) in &items {
                self.claim(cell, 1 << digit, item);
            }
        }
        if group.has_sets() {
            let choice = self.item(ItemKind::ONCE, Label::Set(index));
            for set in sets {
                let outside = items.iter().filter(|(digit, _)| set >> digit & 1 == 0).map(|&(_, item)| item);
                self.others.push(std::iter::once(choice).chain(outside).map(|item| (item, None)).collect());
            }
        }
    }

    fn add_pair(&mut self, index: usize, Pair { cells: [first, second], relation }: Pair) {
        for digit in digits_of(self.digits[first]) {
            let foes = self.digits[second] & !relation.partners(digit, self.side);
            if self.clues[first] != 0 {
                self.digits[second] &= !foes;
            } else if foes == self.digits[second] {
                self.digits[first] &= !(1 << digit);
            } else if foes != 0 {
                let item = self.item(ItemKind::Secondary, Label::Pair(index, digit));
                self.claim(first, 1 << digit, item);
                self.claim(second, foes, item);
            }
        }
    }

    /// `values` holds the item that tells a cell's digit, once there is one.
    fn add_arrow(&mut self, terms: &[(usize, i32)], values: &mut [Option<ItemId>]) {
        let colour = |value: i32| Some(Colour::new(value as usize - 1));
        let mut totals = BTreeSet::from([0]);
        let mut before = None;
        for (index, &(cell, weight)) in terms.iter().enumerate() {
            let value = *values[cell].get_or_insert_with(|| {
                let item = self.item(ItemKind::Secondary, Label::Value(cell));
                for digit in 1..=self.side {
                    self.claims[cell * (self.side + 1) + digit].push((item, colour(digit as i32)));
                }
                item
            });
            let number = self.model.labels.len();
            let step = self.item(ItemKind::ONCE, Label::Step(number));
            let after =
                (index + 1 < terms.len()).then(|| self.item(ItemKind::Secondary, Label::Total(number)));
            for total in std::mem::take(&mut totals) {
                for digit in digits_of(self.digits[cell]).map(i32::from) {
                    // The circle comes first, and the shaft counts it down to 0.
                    let next = total + weight * digit;
                    if next >= 0 && (next == 0) == after.is_none() {
                        totals.insert(next);
                        let mut option = vec![(step, None), (value, colour(digit))];
                        option.extend(before.map(|item| (item, colour(total))));
                        option.extend(after.map(|item| (item, colour(next))));
                        self.others.push(option);
                    }
                }
            }
            before = after;
        }
    }
}

/// What the cages within a house leave of it is a cage too, for its whole sum is known.
fn rests(rules: &Rules, groups: &[Group]) -> Vec<Group> {
    let side = rules.side();
    let mut rests = Vec::new();
    for house in groups.iter().filter(|group| group.cells.len() == side && side <= LARGEST_WITH_RESTS) {
        let mut sum = side * (side + 1) / 2;
        let mut cells = house.cells.clone();
        for cage in
            rules.cages().iter().filter(|cage| cage.cells.iter().all(|cell| house.cells.contains(cell)))
        {
            sum = sum.saturating_sub(cage.sum);
            cells.retain(|cell| !cage.cells.contains(cell));
        }
        if (1..side).contains(&cells.len()) {
            rests.push(Group::new("rest", rests.len() + 1, cells, Some(sum)));
        }
    }
    rests
}

impl Model {
    pub(super) fn new(rules: &Rules, groups: &[Group], clues: &[u8], limits: &Limits) -> Result<Self, Stop> {
        let side = rules.side();
        let mut draft = Draft {
            model: Self { problem: Problem::new(), moves: Vec::new(), labels: Vec::new() },
            side,
            clues,
            digits: (0..clues.len()).map(|cell| rules.candidates(cell, clues[cell])).collect(),
            claims: vec![Vec::new(); clues.len() * (side + 1)],
            others: Vec::new(),
        };
        if rules.clash(groups, clues).is_some() {
            draft.item(ItemKind::ONCE, Label::Clash);
        }
        let empty = || (0..clues.len()).filter(|&cell| clues[cell] == 0);
        for cell in empty() {
            let item = draft.item(ItemKind::ONCE, Label::Cell(cell));
            draft.claim(cell, !0, item);
        }

        let mut meter = limits.meter();
        let mut memory = limits.reserve(0)?;
        // An option is held twice: in the draft, and in the problem.
        let mut account = |draft: &Draft| {
            let pairs = draft.model.labels.len();
            memory.resize((draft.others.len() + pairs) * side * 2 * BYTES_PER_ONE)?;
            limits.check()
        };
        for (index, group) in groups.iter().chain(&rests(rules, groups)).enumerate() {
            draft.add_group(index, group);
            account(&draft)?;
        }
        for (index, pair) in rules.pairs().into_iter().enumerate() {
            draft.add_pair(index, pair);
            account(&draft)?;
        }
        let mut values = vec![None; clues.len()];
        for marking in rules.markings() {
            draft.add_arrow(&marking.terms(), &mut values);
            account(&draft)?;
        }

        let Draft { mut model, digits, claims, others, .. } = draft;
        for cell in empty() {
            model.moves.extend(digits_of(digits[cell]).map(|digit| (cell, digit)));
        }
        let moves = model.moves.iter().map(|&(cell, digit)| &claims[cell * (side + 1) + usize::from(digit)]);
        for option in moves.chain(&others) {
            meter.spend(option.len() as u64)?;
            model.problem.add_option_with(option.iter().copied(), None).expect(FITS);
        }
        Ok(model)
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
            problem.add_option_with(self.problem.entries(option), None).expect(FITS);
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
        let mut groups = rules.groups();
        groups.extend(rests(rules, &groups));
        for (item, label) in self.problem.items().zip(&self.labels) {
            let name = match *label {
                Label::Cell(cell) => rules.cell_name(cell),
                Label::Digit(group, digit) => format!("{}={digit}", groups[group].short_name()),
                Label::Set(group) => groups[group].short_name(),
                Label::Pair(pair, digit) => format!("p{}={digit}", pair + 1),
                Label::Value(cell) => format!("v{}", rules.cell_name(cell)),
                Label::Step(number) => format!("a{number}"),
                Label::Total(number) => format!("t{number}"),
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
