//! The rules that tie just two cells together.

use super::{Global, Mark, Rules};

/// What the digits of two cells must keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    Knight,
    King,
    NonConsecutive,
    /// Neither a white dot nor a black one would fit.
    NoDot,
    WhiteDot,
    BlackDot,
    /// The second digit is greater.
    Rise,
    /// They differ by this much or more.
    Whisper(u8),
}

impl Relation {
    pub(super) fn allows(self, first: u8, second: u8) -> bool {
        let gap = first.abs_diff(second);
        let is_double = gap == first.min(second);
        match self {
            Self::Knight | Self::King => gap != 0,
            Self::NonConsecutive => gap != 1,
            Self::NoDot => gap != 1 && !is_double,
            Self::WhiteDot => gap == 1,
            Self::BlackDot => is_double,
            Self::Rise => first < second,
            Self::Whisper(least) => gap >= least,
        }
    }

    /// The digits that the second cell may hold beside `first`, with digit `d` as bit `d`.
    pub(super) fn partners(self, first: u8, side: usize) -> u64 {
        (1..=side as u8).filter(|&second| self.allows(first, second)).fold(0, |set, digit| set | 1 << digit)
    }

    /// Whether it says only that the digits differ.
    pub(super) fn is_difference(self) -> bool {
        matches!(self, Self::Knight | Self::King)
    }

    /// The rule, as a clause.
    pub(super) fn reason(self) -> &'static str {
        match self {
            Self::Knight => "cells a knight's move apart differ",
            Self::King => "cells that touch at a corner differ",
            Self::NonConsecutive => "neighbours are not consecutive",
            Self::NoDot => "neighbours without a dot are neither consecutive nor in the ratio 1:2",
            Self::WhiteDot => "digits across a white dot are consecutive",
            Self::BlackDot => "one digit across a black dot is twice the other",
            Self::Rise => "digits rise along a thermometer",
            Self::Whisper(_) => "neighbours on a whisper line are far apart",
        }
    }
}

/// Two cells, and what their digits must keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pair {
    pub(super) cells: [usize; 2],
    pub(super) relation: Relation,
}

impl Mark {
    /// What each cell and the next must keep, if that is all there is to the rule.
    pub(super) fn relation(self) -> Option<Relation> {
        match self {
            Self::Thermometer => Some(Relation::Rise),
            Self::WhiteDot => Some(Relation::WhiteDot),
            Self::BlackDot => Some(Relation::BlackDot),
            Self::Whisper { gap } => Some(Relation::Whisper(gap as u8)),
            _ => None,
        }
    }
}

impl Global {
    /// Its relation, and the steps from a cell to the later ones that keep it with that cell.
    fn reach(self) -> (Relation, &'static [(isize, isize)]) {
        match self {
            Self::AntiKnight => (Relation::Knight, &[(1, -2), (1, 2), (2, -1), (2, 1)]),
            Self::AntiKing => (Relation::King, &[(1, -1), (1, 1)]),
            Self::NonConsecutive => (Relation::NonConsecutive, &[(0, 1), (1, 0)]),
            Self::AllDots => (Relation::NoDot, &[(0, 1), (1, 0)]),
        }
    }
}

impl Rules {
    /// Every pair of cells that a line, a dot or a global rule ties, but for those that only repeat a region.
    pub(super) fn pairs(&self) -> Vec<Pair> {
        let mut pairs = Vec::new();
        let mut dotted = Vec::new();
        for marking in self.markings() {
            let Some(relation) = marking.mark.relation() else { continue };
            pairs.extend(marking.cells.windows(2).map(|two| Pair { cells: [two[0], two[1]], relation }));
            if marking.mark.is_dot() {
                dotted.push([marking.cells[0], marking.cells[1]]);
            }
        }
        dotted.sort_unstable();
        for global in self.globals() {
            let (relation, steps) = global.reach();
            for cell in 0..self.cell_count() {
                for other in steps.iter().filter_map(|&step| self.step(cell, step)) {
                    let is_exempt = if relation.is_difference() {
                        self.regions()[cell] == self.regions()[other]
                    } else {
                        dotted.binary_search(&[cell, other]).is_ok()
                    };
                    if !is_exempt {
                        pairs.push(Pair { cells: [cell, other], relation });
                    }
                }
            }
        }
        pairs
    }
}
