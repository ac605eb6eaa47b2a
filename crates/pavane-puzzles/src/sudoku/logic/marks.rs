//! A grid with its pencil marks: the options that each item has left.

use std::cell::Cell;

use super::bits;
use super::matrix::{Item, Matrix};
use crate::sudoku::Candidate;

/// An item that is covered has no option left.
#[derive(Clone)]
pub(super) struct Marks<'a> {
    pub(super) matrix: &'a Matrix,
    /// The digit in each cell, or 0.
    pub(super) filled: Vec<u8>,
    /// The digits left to each cell.
    pub(super) cells: Vec<u64>,
    /// The places left to each digit of each group.
    places: Vec<u64>,
    /// The empty places of each group.
    pub(super) empty: Vec<u64>,
    /// Whether each constraint is known to rule out nothing more.
    pub(super) is_settled: Vec<Cell<bool>>,
}

impl<'a> Marks<'a> {
    pub(super) fn new(matrix: &'a Matrix, clues: &[u8]) -> Self {
        let mut cells = matrix.digits.clone();
        for group in &matrix.groups {
            let given = group.cells.iter().fold(0, |given, &cell| given | 1 << clues[cell]);
            for &cell in &group.cells {
                cells[cell] &= !given;
            }
        }
        for (cell, &clue) in clues.iter().enumerate().filter(|(_, clue)| **clue != 0) {
            cells[cell] = 0;
            for tie in &matrix.ties[cell] {
                cells[tie.cell] &= !tie.banned[usize::from(clue)];
            }
        }
        let mut places = vec![0; matrix.groups.len() * matrix.side];
        let mut empty = vec![0; matrix.groups.len()];
        for (cell, &digits) in cells.iter().enumerate().filter(|(cell, _)| clues[*cell] == 0) {
            for &(group, place) in &matrix.memberships[cell] {
                empty[group] |= 1 << place;
                for digit in bits(digits) {
                    places[group * matrix.side + usize::from(digit) - 1] |= 1 << place;
                }
            }
        }
        let is_settled = vec![Cell::new(false); matrix.constraints.len()];
        Self { matrix, filled: clues.to_vec(), cells, places, empty, is_settled }
    }

    /// The places of each digit in a group, from digit 1 on.
    pub(super) fn places(&self, group: usize) -> &[u64] {
        &self.places[group * self.matrix.side..][..self.matrix.side]
    }

    /// The numbers of the options that an item has left.
    #[inline]
    pub(super) fn left(&self, item: Item) -> u64 {
        match item {
            Item::Cell(cell) => self.cells[cell],
            Item::Digit(group, digit) => self.places[group * self.matrix.side + usize::from(digit) - 1],
        }
    }

    pub(super) fn options(&self, item: Item) -> impl Iterator<Item = Candidate> {
        self.matrix.options(item, self.left(item))
    }

    pub(super) fn has(&self, option: Candidate) -> bool {
        self.cells[option.cell] >> option.digit & 1 == 1
    }

    pub(super) fn remove(&mut self, Candidate { cell, digit }: Candidate) {
        self.cells[cell] &= !(1 << digit);
        for &(group, place) in &self.matrix.memberships[cell] {
            self.places[group * self.matrix.side + usize::from(digit) - 1] &= !(1 << place);
        }
        for &constraint in &self.matrix.constraints_of[cell] {
            self.is_settled[constraint].set(false);
        }
    }

    fn remove_all(&mut self, item: Item, numbers: u64) {
        for option in self.matrix.options(item, self.left(item) & numbers) {
            self.remove(option);
        }
    }

    /// Fills a cell, and removes every option that conflicts with that.
    pub(super) fn fill(&mut self, Candidate { cell, digit }: Candidate) {
        self.filled[cell] = digit;
        self.remove_all(Item::Cell(cell), !0);
        for &(group, place) in &self.matrix.memberships[cell] {
            self.empty[group] &= !(1 << place);
            self.remove_all(Item::Digit(group, digit), !0);
        }
        for tie in &self.matrix.ties[cell] {
            self.remove_all(Item::Cell(tie.cell), tie.banned[usize::from(digit)]);
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.empty.iter().all(|&places| places == 0)
    }
}
