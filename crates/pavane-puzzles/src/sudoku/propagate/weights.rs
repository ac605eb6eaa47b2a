//! Where to branch: on the item of the exact cover with the most recent conflicts for its number of options.
//!
//! That is Boussemart, Hemery, Lecoutre and Sais's weighted degree. An item is a cell, or a digit of a house:
//! thermometers are settled by where the highest and lowest digits go, and by cells alone take 100 times as long.

use fearless_simd::prelude::*;

use super::network::{MOST_DIGITS, Network};
use super::revise::Fitting;
use super::tuning::{BRANCH_EXPONENT, DIGIT_BLAME, RECENCY, RIVAL_DIGITS, SET_BLAME};
use super::vector::{Lanes, bits, look_up};

/// Weights are scaled down when a conflict comes to weigh this much, and never below its inverse square.
const RESCALE_AT: f32 = 1e6;

/// What a cell weighs before any conflict, for each constraint beyond its houses.
const CAGE_PRIOR: f32 = 4.0;
const SUM_PRIOR: f32 = 0.5;

/// What to branch on.
pub(super) enum Item {
    Cell(usize),
    /// The index of a group, and the bit of a digit.
    Digit(usize, usize),
    /// The set of digits in the group of this index.
    Set(usize),
}

pub(super) struct Weights {
    cells: Vec<f32>,
    /// [`MOST_DIGITS`] for each group.
    digits: Vec<f32>,
    /// The indices of the heaviest of those. Counting the places of all would cost more than it saves.
    rivals: Vec<usize>,
    /// For each group, the weight of its choice of a set.
    sets: Vec<f32>,
    /// What a conflict weighs now.
    conflict: f32,
    /// For one option, two and so on, what comes off the logarithm of a weight, in eights.
    penalties: [u8; MOST_DIGITS],
}

/// The bits of a float are nearly its logarithm: these have 128 to each doubling.
#[inline(always)]
fn logarithm(weight: f32) -> u16 {
    (weight.to_bits() >> 16) as u16
}

/// The best item so far in each lane.
struct Contest<S: Simd> {
    score: Lanes<S>,
    winner: Lanes<S>,
    entrant: Lanes<S>,
}

impl<S: Simd> Contest<S> {
    #[inline(always)]
    fn enter(&mut self, weight: f32, options: Lanes<S>, penalties: &[u8; MOST_DIGITS]) {
        let none = Lanes::splat(options.simd, 0);
        let score = none + logarithm(weight) - (look_up(penalties, (options - 1) & 15, none) << 3);
        let is_better = options.simd_gt(1) & score.simd_gt(self.score);
        self.score = is_better.select(score, self.score);
        self.winner = is_better.select(self.entrant, self.winner);
        self.entrant += 1;
    }
}

impl Weights {
    pub(super) fn new(network: &Network) -> Self {
        let mut weights = Self {
            cells: vec![1.0; network.digits.len()],
            digits: vec![0.0; network.groups.len() * MOST_DIGITS],
            rivals: Vec::new(),
            sets: vec![0.0; network.groups.len()],
            conflict: 1.0,
            penalties: std::array::from_fn(|index| {
                ((logarithm((index + 1) as f32) - logarithm(1.0)) as f32 * BRANCH_EXPONENT / 8.0) as u8
            }),
        };
        for group in &network.groups {
            if let Some(sets) = &group.sets {
                weights.blame_cells(&group.cells, CAGE_PRIOR / sets.len().max(1) as f32);
            }
        }
        for link in &network.links {
            weights.blame_cells(&link.to, 1.0);
        }
        for part in network.sums.iter().flat_map(|sum| &sum.parts) {
            weights.blame_cells(&part.cells, SUM_PRIOR * f32::from(part.weight.abs()));
        }
        weights
    }

    #[inline(always)]
    pub(super) fn of_cell(&self, cell: usize) -> f32 {
        self.cells[cell]
    }

    #[inline(always)]
    pub(super) fn blame_cells(&mut self, cells: &[usize], conflicts: f32) {
        for &cell in cells {
            self.cells[cell] += conflicts * self.conflict;
        }
    }

    #[inline(always)]
    pub(super) fn blame_digits(&mut self, house: usize, digits: u16) {
        for digit in bits(digits) {
            self.digits[house * MOST_DIGITS + digit] += DIGIT_BLAME * self.conflict;
        }
    }

    #[inline(always)]
    pub(super) fn blame_set(&mut self, group: usize, conflicts: f32) {
        self.sets[group] += SET_BLAME * conflicts * self.conflict;
    }

    /// Lets a pass go by.
    pub(super) fn age(&mut self) {
        self.conflict *= RECENCY;
        if self.conflict > RESCALE_AT {
            self.conflict /= RESCALE_AT;
            for weight in self
                .cells
                .iter_mut()
                .chain(&mut self.digits)
                .chain(&mut self.sets)
                .filter(|weight| **weight > 0.0)
            {
                *weight = (*weight / RESCALE_AT).max(1.0 / (RESCALE_AT * RESCALE_AT));
            }
        }
    }

    pub(super) fn rank_digits(&mut self) {
        self.rivals.clear();
        self.rivals.extend((0..self.digits.len()).filter(|&index| self.digits[index] > 0.0));
        self.rivals.sort_by_key(|&index| !self.digits[index].to_bits());
        self.rivals.truncate(RIVAL_DIGITS);
    }

    /// The best item of each lane, as a number for [`Self::item`].
    #[inline(always)]
    pub(super) fn choose<S: Simd>(
        &self,
        simd: S,
        network: &Network,
        grid: &[Lanes<S>],
        fittings: &[Fitting<S>],
    ) -> Lanes<S> {
        let none = Lanes::splat(simd, 0);
        let mut contest = Contest { score: none, winner: none, entrant: none };
        for (&weight, digits) in self.cells.iter().zip(grid) {
            contest.enter(weight, digits.count_ones(), &self.penalties);
        }
        for (&weight, fitting) in self.sets.iter().zip(fittings) {
            if weight > 0.0 {
                contest.enter(weight, fitting.count.min(MOST_DIGITS as u16), &self.penalties);
            } else {
                contest.entrant += 1;
            }
        }
        for &rival in &self.rivals {
            let digit = Lanes::splat(simd, 1 << (rival % MOST_DIGITS));
            let mut places = none;
            for &cell in &network.groups[rival / MOST_DIGITS].cells {
                places = (grid[cell] & digit).simd_eq(0).select(places, places + 1);
            }
            contest.enter(self.digits[rival], places, &self.penalties);
        }
        contest.winner
    }

    #[inline(always)]
    pub(super) fn item(&self, number: u16) -> Item {
        let Some(index) = usize::from(number).checked_sub(self.cells.len()) else {
            return Item::Cell(number.into());
        };
        match index.checked_sub(self.sets.len()) {
            Some(index) => Item::Digit(self.rivals[index] / MOST_DIGITS, self.rivals[index] % MOST_DIGITS),
            None => Item::Set(index),
        }
    }
}
