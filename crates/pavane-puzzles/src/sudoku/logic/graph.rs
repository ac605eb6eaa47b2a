//! The options that are left, numbered afresh, with the conflicts between them.

use super::bits;
use super::deduction::{Deduction, Finds, Kind, Reason};
use super::marks::Marks;
use super::matrix::Item;
use super::sets::{Bits, Set, Table};
use super::work::{Halt, Work};
use crate::sudoku::Candidate;

const EXCLUSION: Kind = ("common exclusion", 29);

pub(super) struct Graph<'a> {
    pub(super) marks: &'a Marks<'a>,
    /// In order of cell, then of digit.
    pub(super) options: Vec<Candidate>,
    /// The number of each candidate, in a row for each cell.
    numbers: Vec<u32>,
    pub(super) conflicts: Table,
    /// The primary items that are not covered: the cells, then the groups' digits.
    pub(super) items: Vec<Item>,
    /// The options of all items, and where those of each start.
    members: Vec<usize>,
    starts: Vec<usize>,
    /// The items of each option, in rows of `stride`, and how many each has.
    items_of: Vec<u32>,
    item_counts: Vec<u16>,
    stride: usize,
}

impl<'a> Graph<'a> {
    pub(super) fn new(marks: &'a Marks<'a>, work: &mut Work) -> Result<Self, Halt> {
        let matrix = marks.matrix;
        let cells = (0..matrix.cell_count()).map(Item::Cell);
        let options: Vec<Candidate> = cells.clone().flat_map(|cell| marks.options(cell)).collect();
        let count = options.len();
        work.hold(Table::bytes(count, count))?;
        work.spend(4 * Table::bytes(count, count) / 8 + 16 * count)?;
        let stride = 1 + matrix.memberships.iter().map(Vec::len).max().unwrap_or(0);
        let mut graph = Self {
            marks,
            options,
            numbers: vec![0; matrix.cell_count() * (matrix.side + 1)],
            conflicts: Table::new(count, count),
            items: Vec::with_capacity(2 * count),
            members: Vec::with_capacity(stride * count),
            starts: vec![0],
            items_of: vec![0; stride * count],
            item_counts: vec![0; count],
            stride,
        };
        for (option, number) in graph.options.iter().zip(0..) {
            graph.numbers[option.cell * (matrix.side + 1) + usize::from(option.digit)] = number;
        }
        let mut together = Table::new(1, count);
        for cell in cells {
            graph.add(cell, true, &mut together[0]);
        }
        for group in (0..matrix.groups.len()).filter(|&group| marks.empty[group] != 0) {
            for digit in matrix.all_digits() {
                graph.add(Item::Digit(group, digit), group < matrix.full, &mut together[0]);
            }
        }
        for number in 0..count {
            graph.conflicts[number].strike(number);
            let Candidate { cell, digit } = graph.options[number];
            for tie in &matrix.ties[cell] {
                for digit in bits(tie.banned[usize::from(digit)] & marks.cells[tie.cell]) {
                    let other = graph.number(Candidate { cell: tie.cell, digit });
                    graph.conflicts[number].put(other);
                }
            }
        }
        Ok(graph)
    }

    #[inline]
    fn add(&mut self, item: Item, is_primary: bool, together: &mut Set) {
        if self.marks.left(item) == 0 {
            return;
        }
        let start = self.members.len();
        for option in self.marks.options(item) {
            let number = self.number(option);
            self.members.push(number);
            together.put(number);
        }
        for &number in &self.members[start..] {
            self.conflicts[number].unite(together);
        }
        for &number in &self.members[start..] {
            together.strike(number);
            self.items_of[number * self.stride + usize::from(self.item_counts[number])] =
                self.items.len() as u32;
            self.item_counts[number] += u16::from(is_primary);
        }
        if is_primary {
            self.items.push(item);
            self.starts.push(self.members.len());
        } else {
            self.members.truncate(start);
        }
    }

    pub(super) fn len(&self) -> usize {
        self.options.len()
    }

    /// The number of a candidate that is left.
    #[inline]
    pub(super) fn number(&self, option: Candidate) -> usize {
        self.numbers[option.cell * (self.marks.matrix.side + 1) + usize::from(option.digit)] as usize
    }

    /// The options of the item at this index.
    #[inline]
    pub(super) fn members(&self, item: usize) -> &[usize] {
        &self.members[self.starts[item]..self.starts[item + 1]]
    }

    /// The indices of an option's items, its cell first.
    #[inline]
    pub(super) fn items_of(&self, option: usize) -> impl Iterator<Item = usize> {
        self.items_of[option * self.stride..][..self.item_counts[option].into()]
            .iter()
            .map(|&item| item as usize)
    }

    /// The other option of an item that has two.
    pub(super) fn partner(&self, item: usize, option: usize) -> Option<usize> {
        let &[one, other] = self.members(item) else { return None };
        Some(one ^ other ^ option)
    }

    pub(super) fn table(&self, rows: usize) -> Table {
        Table::new(rows, self.len())
    }

    /// Makes `set` the options that conflict with all of some others.
    pub(super) fn exclude(&self, mut options: impl Iterator<Item = usize>, set: &mut Set) {
        match options.next() {
            Some(first) => set.copy_from_slice(&self.conflicts[first]),
            None => set.wipe(),
        }
        for option in options {
            set.intersect(&self.conflicts[option]);
        }
    }

    pub(super) fn candidates(&self, options: impl Iterator<Item = usize>) -> Vec<Candidate> {
        options.map(|option| self.options[option]).collect()
    }

    /// Options that conflict with every option of an item. With boxes alone, those are locked candidates.
    pub(super) fn exclusions(&self, finds: &mut Finds) -> std::ops::ControlFlow<()> {
        let mut excluded = self.table(1);
        for (index, &item) in self.items.iter().enumerate() {
            self.exclude(self.members(index).iter().copied(), &mut excluded[0]);
            let removed = self.candidates(excluded[0].members());
            if !removed.is_empty() {
                finds.add(Deduction::new(EXCLUSION, vec![item], removed, Reason::Excluded))?;
            }
        }
        std::ops::ControlFlow::Continue(())
    }
}
