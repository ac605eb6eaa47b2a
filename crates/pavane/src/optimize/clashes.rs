//! Which options rule each other out, by an item with room for one or by its colours.

use std::cmp::Reverse;

use super::matrix::Matrix;
use crate::core::instance::{Entry, PLAIN};

/// The most options that are tried for a place in one clique.
pub(super) const MOST_CANDIDATES: usize = 200;

pub(super) struct Clashes<'a> {
    pub matrix: &'a Matrix,
    /// By item: the colour that the option in hand gives it.
    marks: Vec<Option<u32>>,
    /// Since the caller last took this count.
    pub work: u64,
}

/// Whether two options with these colours cannot share an item.
pub(super) fn clash(colour: u32, other: u32) -> bool {
    colour == PLAIN || colour != other
}

impl<'a> Clashes<'a> {
    pub fn new(matrix: &'a Matrix) -> Self {
        Self { matrix, marks: vec![None; matrix.item_count()], work: 0 }
    }

    /// An option's entries by which it can clash.
    pub fn claims(&self, option: u32) -> impl Iterator<Item = Entry> + Clone + use<'a> {
        let matrix = self.matrix;
        let is_contested = move |item: usize| matrix.high[item] == 1 || matrix.is_coloured[item];
        matrix.entries(option).filter(move |entry| is_contested(entry.item as usize))
    }

    /// Keeps the candidates that clash with `option`.
    pub fn keep_rivals(&mut self, candidates: &mut Vec<u32>, option: u32) {
        let matrix = self.matrix;
        for entry in self.claims(option) {
            self.marks[entry.item as usize] = Some(entry.colour);
        }
        self.work +=
            30 + candidates.iter().map(|&other| 8 + 2 * matrix.items_of(other).len() as u64).sum::<u64>();
        let clashes =
            |entry: Entry| self.marks[entry.item as usize].is_some_and(|it| clash(it, entry.colour));
        candidates.retain(|&other| other != option && matrix.entries(other).any(clashes));
        for &item in matrix.items_of(option) {
            self.marks[item as usize] = None;
        }
    }

    /// Adds options that clash with all of a clique, those of the least `rank` first.
    pub fn widen(&mut self, clique: &mut Vec<u32>, rank: impl Fn(u32) -> i64) {
        let columns = |option: u32| self.claims(option).map(|entry| self.matrix.options_of(entry.item));
        let rarest = clique.iter().min_by_key(|&&member| columns(member).map(<[_]>::len).sum::<usize>());
        let mut candidates: Vec<u32> =
            rarest.into_iter().flat_map(|&it| columns(it)).flatten().copied().collect();
        self.work += 20 * candidates.len() as u64;
        candidates.sort_unstable();
        candidates.dedup();
        for &member in clique.iter() {
            self.keep_rivals(&mut candidates, member);
        }
        candidates.sort_unstable_by_key(|&option| Reverse((rank(option), option)));
        candidates.drain(..candidates.len().saturating_sub(MOST_CANDIDATES));
        while let Some(next) = candidates.pop() {
            clique.push(next);
            self.keep_rivals(&mut candidates, next);
        }
    }
}
