//! A greedy solution where there is a knapsack: take the option that covers the most weight for what it spends.

use std::collections::BinaryHeap;

use super::greedy::rank;
use crate::Meter;
use crate::optimize::partial::{Fate, Partial};

/// Takes those of `first` that fit, in order, and then the best bargains, until the budget is spent or enough is
/// covered. The rest is waived. The options come in that order. `None` if that is no solution.
pub(crate) fn bargains(start: Partial, first: &[u32], meter: &mut Meter) -> Option<Vec<u32>> {
    let matrix = start.matrix;
    let mut basket = Basket::new(start)?;
    for &option in first {
        basket.offer(option);
    }
    let free = basket.partial.free().iter().filter(|&&option| !matrix.is_waiver(option));
    let mut heap: BinaryHeap<_> = free.filter_map(|&option| Some((basket.merit(option)?, option))).collect();
    meter.charge(3 * matrix.size());
    // A budget that is cut short leaves a solution. A reach must go on.
    let may_stop = basket.allowance.is_none();
    while let Some((old, option)) = heap.pop().filter(|_| !basket.is_enough()) {
        if meter.spend(matrix.items_of(option).len() as u64 + 60).is_err() && may_stop {
            break;
        }
        // Merits only fall, so one that has not changed is still the best.
        match basket.merit(option) {
            Some(new) if new >= old || meter.check().is_err() => basket.offer(option),
            new => heap.extend(new.map(|new| (new, option))),
        }
    }
    meter.charge(basket.partial.work);
    matrix.completed(basket.partial.taken().to_vec())
}

struct Basket<'a> {
    partial: Partial<'a>,
    /// An item that has no waiver outweighs all that have.
    weights: Vec<f64>,
    /// For a reach, the most that may be waived.
    allowance: Option<u128>,
    /// What would be waived now, and how many items in need have no waiver.
    waived: u128,
    pressing: usize,
    /// Whether each item is in one of those two, and how many taken options they account for.
    is_wanting: Vec<bool>,
    counted: usize,
}

impl<'a> Basket<'a> {
    fn new(partial: Partial<'a>) -> Option<Self> {
        let matrix = partial.matrix;
        let knapsack = matrix.knapsack.as_ref()?;
        let waived: u128 = matrix.option_numbers().map(|option| matrix.spent_and_waived(option).1).sum();
        let is_wanting: Vec<bool> = matrix.low.iter().map(|&low| low > 0).collect();
        let mut basket = Self {
            partial,
            weights: matrix
                .item_numbers()
                .map(|item| matrix.weight(item).unwrap_or(waived as f64 + 1.0))
                .collect(),
            allowance: (!knapsack.is_budget).then_some(knapsack.capacity),
            waived,
            pressing: matrix.needy_items().filter(|&item| matrix.waiver_of(item).is_none()).count(),
            is_wanting,
            counted: 0,
        };
        basket.partial.propagate().then(|| {
            basket.count();
            basket
        })
    }

    fn is_enough(&self) -> bool {
        self.pressing == 0 && self.waived <= self.allowance.unwrap_or(0)
    }

    fn merit(&self, option: u32) -> Option<i64> {
        let matrix = self.partial.matrix;
        if !self.partial.is_free(option) {
            return None;
        }
        let weight = |&item: &u32| f64::from(self.is_wanting[item as usize]) * self.weights[item as usize];
        let gain: f64 = matrix.items_of(option).iter().map(weight).sum();
        (gain > 0.0).then(|| rank(gain / (matrix.spent_and_waived(option).0 as f64).max(1e-6)))
    }

    /// Takes an option unless it is of no use or leads to a contradiction.
    fn offer(&mut self, option: u32) {
        if self.is_enough() || self.merit(option).is_none() {
            return;
        }
        let mark = self.partial.mark();
        self.partial.decide(option, Fate::Taken);
        if self.partial.propagate() {
            self.count();
        } else {
            self.partial.undo(mark);
        }
    }

    fn count(&mut self) {
        let matrix = self.partial.matrix;
        for &option in &self.partial.taken()[self.counted..] {
            for &item in matrix.items_of(option) {
                if self.partial.need(item) == 0 && std::mem::take(&mut self.is_wanting[item as usize]) {
                    match matrix.waiver_of(item) {
                        Some(waiver) if self.partial.fate(waiver) == Fate::Taken => {}
                        Some(waiver) => self.waived -= matrix.spent_and_waived(waiver).1,
                        None => self.pressing -= 1,
                    }
                }
            }
        }
        self.counted = self.partial.taken().len();
    }
}
