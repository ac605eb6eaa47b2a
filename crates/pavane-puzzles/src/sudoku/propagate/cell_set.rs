//! A set of cells of any board that the kernel takes.

use std::ops::{BitAnd, BitOr, Sub};

use super::vector::bits;
use crate::sudoku::board::SAMURAI_CELLS;

const WORDS: usize = SAMURAI_CELLS.div_ceil(64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct CellSet([u64; WORDS]);

impl CellSet {
    pub(super) fn of(cells: &[usize]) -> Self {
        let mut set = Self::default();
        for &cell in cells {
            set.0[cell / 64] |= 1 << (cell % 64);
        }
        set
    }

    pub(super) fn has(&self, cell: usize) -> bool {
        self.0[cell / 64] >> (cell % 64) & 1 == 1
    }

    pub(super) fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub(super) fn is_empty(self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub(super) fn cells(self) -> Vec<usize> {
        let mut cells = Vec::with_capacity(self.len());
        for (index, word) in self.0.into_iter().enumerate() {
            cells.extend(bits(word).map(|bit| 64 * index + bit));
        }
        cells
    }

    fn zip(self, other: Self, merge: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|index| merge(self.0[index], other.0[index])))
    }
}

impl BitAnd for CellSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.zip(other, |one, other| one & other)
    }
}

impl BitOr for CellSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.zip(other, |one, other| one | other)
    }
}

impl Sub for CellSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, |one, other| one & !other)
    }
}
