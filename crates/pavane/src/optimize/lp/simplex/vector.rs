//! A work vector that knows where its non-zeros are, so that a few of them cost little however long it is.

use crate::core::bitset::set_bits;
use crate::core::lists::Lists;

/// Smaller numbers are rounding noise.
pub(super) const NOISE: f64 = 1e-11;

/// The place of what has none.
pub(super) const NOWHERE: u32 = u32::MAX;

/// An index and its number.
pub(super) type Term = (u32, f64);

#[derive(Default)]
pub(super) struct Vector {
    values: Vec<f64>,
    /// A bit for each number that may not be zero.
    marks: Vec<u64>,
    /// Steps taken since the caller last took this count.
    pub work: usize,
}

impl Vector {
    pub fn grow(&mut self, length: usize) {
        if length > self.values.len() {
            self.values.resize(length, 0.0);
            self.marks.resize(length.div_ceil(64), 0);
        }
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> f64 {
        self.values[index as usize]
    }

    #[inline(always)]
    pub fn add(&mut self, index: u32, amount: f64) {
        self.values[index as usize] += amount;
        self.marks[index as usize / 64] |= 1 << (index % 64);
    }

    #[inline(always)]
    pub fn add_multiple(&mut self, factor: f64, entries: &[Term]) {
        self.work += entries.len() + 4;
        for &(index, value) in entries.iter() {
            self.add(index, factor * value);
        }
    }

    /// Shows each non-zero to `visit`, and leaves all zero.
    #[inline(always)]
    pub fn drain(&mut self, mut visit: impl FnMut(u32, f64)) {
        self.work += self.marks.len() / 2;
        for (word, marks) in self.marks.iter_mut().enumerate().filter(|(_, marks)| **marks != 0) {
            self.work += 2 * marks.count_ones() as usize;
            for index in set_bits(std::mem::take(marks)).map(|bit| 64 * word + bit) {
                let value = std::mem::take(&mut self.values[index]);
                if value.abs() > NOISE {
                    visit(index as u32, value);
                }
            }
        }
    }

    /// Solves a triangular system with ones on the diagonal. List `k` has the entries under or over number
    /// `k`, by whether the sweep is `FORWARD`.
    #[inline(always)]
    pub fn substitute<const FORWARD: bool>(&mut self, triangle: &Triangle) {
        let words = triangle.busy.len();
        self.work += words / 2;
        for step in 0..words {
            let word = if FORWARD { step } else { words - 1 - step };
            let mut ahead = triangle.busy[word];
            while self.marks[word] & ahead != 0 {
                let marks = self.marks[word] & ahead;
                let bit = if FORWARD { marks.trailing_zeros() } else { marks.ilog2() };
                ahead &= if FORWARD { !1 << bit } else { (1 << bit) - 1 };
                let index = 64 * word + bit as usize;
                let value = self.values[index];
                if value.abs() > NOISE {
                    self.add_multiple(-value, &triangle.lists[index]);
                }
            }
        }
    }

    /// Multiplies number by number.
    #[inline(always)]
    pub fn scale(&mut self, factors: &Diagonal) {
        for (word, (marks, busy)) in self.marks.iter().zip(&factors.busy).enumerate() {
            for index in set_bits(marks & busy).map(|bit| 64 * word + bit) {
                self.values[index] *= factors.values[index];
            }
        }
    }
}

fn bits(flags: impl Iterator<Item = bool>, count: usize) -> Vec<u64> {
    let mut words = vec![0; count.div_ceil(64)];
    for (index, flag) in flags.enumerate() {
        words[index / 64] |= u64::from(flag) << (index % 64);
    }
    words
}

/// The entries of a triangular matrix, off its diagonal.
pub(super) struct Triangle {
    lists: Lists<Term>,
    /// A bit for each list that is not empty.
    busy: Vec<u64>,
}

impl Triangle {
    pub fn new(count: usize, entries: impl Iterator<Item = (u32, Term)> + Clone) -> Self {
        let lists = Lists::grouped(count, (0, 0.0), entries);
        Self { busy: bits(lists.iter().map(|list| !list.is_empty()), count), lists }
    }

    pub fn size(&self) -> usize {
        self.lists.values().len()
    }
}

pub(super) struct Diagonal {
    values: Vec<f64>,
    /// A bit for each number that is not 1.
    busy: Vec<u64>,
}

impl Diagonal {
    pub fn new(values: Vec<f64>) -> Self {
        Self { busy: bits(values.iter().map(|&value| value != 1.0), values.len()), values }
    }
}
