//! Backtracking on gains, where there is a knapsack: cheap nodes, for few options or those that overlap much.
//!
//! An option gains the weight of its items that are still in need, and gains only fall as others are taken. So
//! nothing does better than the best gains for what they spend, as if none overlapped. That is the bound of the
//! prices at which each item costs its whole weight.

use super::dive::{Branched, Brancher};
use crate::Stop;
use crate::optimize::bound::exact::ExactBound;
use crate::optimize::bound::fractional::{self, Lot};
use crate::optimize::bound::lagrange::worth;
use crate::optimize::context::Context;
use crate::optimize::matrix::Matrix;
use crate::optimize::partial::{Fate, Partial};

pub(crate) struct Gains<'a> {
    partial: Partial<'a>,
    exact: ExactBound,
    is_budget: bool,
    /// By item: its weight, and the same while it is in need.
    weights: Vec<f64>,
    prices: Vec<f64>,
    lots: Vec<Lot>,
}

/// The node in which `option` is dropped.
pub(crate) struct GainsSibling {
    mark: usize,
    option: u32,
}

impl<'a> Gains<'a> {
    pub fn new(matrix: &'a Matrix) -> Self {
        Self {
            partial: Partial::new(matrix),
            exact: ExactBound::new(matrix),
            is_budget: matrix.knapsack.as_ref().is_some_and(|knapsack| knapsack.is_budget),
            weights: matrix.item_numbers().map(|item| matrix.weight(item).unwrap_or(0.0)).collect(),
            prices: vec![0.0; matrix.item_count()],
            lots: Vec::new(),
        }
    }

    /// Prices the items in need, and gives what they are worth together.
    fn price(&mut self) -> f64 {
        self.prices.fill(0.0);
        let mut wanting = 0.0;
        for &item in self.partial.needy() {
            self.prices[item as usize] = self.weights[item as usize];
            wanting += self.weights[item as usize] * f64::from(self.partial.need(item));
        }
        wanting
    }

    /// Makes a lot of each free option that is of use, with what it spends for its size in a budget, and else its gain.
    fn gather_lots(&mut self) -> u64 {
        let matrix = self.partial.matrix;
        let mut work = 0;
        self.lots.clear();
        for &option in self.partial.free().iter().filter(|&&option| !matrix.is_waiver(option)) {
            let items = matrix.items_of(option);
            let gain = worth(items, &self.prices);
            let spent = matrix.spent_and_waived(option).0 as f64;
            if gain > 0.0 || items.iter().any(|&item| self.partial.need(item) > 0) {
                let size = if self.is_budget { spent } else { gain };
                self.lots.push(Lot { option, rate: gain / spent.max(f64::MIN_POSITIVE), size });
            }
            work += items.len() as u64 + 30;
        }
        work
    }

    /// Whether the taken options are a solution once the rest is waived. If so, that is offered.
    fn offer(&self, context: &mut Context) -> bool {
        let matrix = self.partial.matrix;
        context.meter.charge(10 * matrix.item_count() as u64);
        let Some(solution) = matrix.completed(self.partial.taken().to_vec()) else { return false };
        context.offer(&solution);
        true
    }

    /// Whether a reach needs no more options.
    fn has_enough(&self) -> bool {
        let matrix = self.partial.matrix;
        let mut loads = self.partial.needy().iter().map(|&item| Some(matrix.load(matrix.waiver_of(item)?)));
        loads.try_fold(self.partial.capacity().unwrap_or(0), |room, load| room.checked_sub(load?)).is_some()
    }
}

impl Brancher for Gains<'_> {
    type Sibling = GainsSibling;

    fn step(&mut self, context: &mut Context) -> Result<Branched<GainsSibling>, Stop> {
        loop {
            let is_open = self.partial.propagate() && self.partial.cost() < context.cutoff();
            context.meter.spend(std::mem::take(&mut self.partial.work) + 50)?;
            if !is_open || (!self.is_budget && self.has_enough() && self.offer(context)) {
                return Ok(Branched::Closed);
            }
            let wanting = self.price();
            context.meter.charge(self.gather_lots() + 4 * self.partial.needy().len() as u64);
            let Some(&best) = self.lots.iter().max_by(|a, b| a.rate.total_cmp(&b.rate)) else {
                self.offer(context);
                return Ok(Branched::Closed);
            };
            let capacity = self.partial.capacity().unwrap_or(0) as f64;
            let room = if self.is_budget { capacity } else { wanting - capacity };
            let last = fractional::fill(&mut self.lots, room).map_or(self.lots.len() - 1, |(place, _)| place);
            // For a reach, weight is priced at what the last lot that it takes spends on it.
            let unit = if self.is_budget || self.lots[last].rate == 0.0 {
                1.0
            } else {
                self.lots[last].rate.recip()
            };
            let work = self.exact.evaluate(&self.partial, self.prices.iter().map(|price| price * unit));
            context.meter.charge(work);
            if !self.exact.tighten(&mut self.partial, context.cutoff()) {
                return Ok(Branched::Closed);
            }
            if self.partial.is_free(best.option) {
                let other = GainsSibling { mark: self.partial.mark(), option: best.option };
                self.partial.decide(best.option, Fate::Taken);
                let share = ((last + 1) as f64 / self.lots.len() as f64).min(0.5);
                return Ok(Branched::Split { other, bound: self.exact.bound(), share });
            }
        }
    }

    fn resume(&mut self, open: GainsSibling) {
        self.partial.undo(open.mark);
        self.partial.decide(open.option, Fate::Dropped);
    }

    fn describe(&self, open: Option<&GainsSibling>) -> (Vec<u32>, Vec<u32>) {
        self.partial.describe(open.map(|open| (open.mark, open.option)))
    }
}
