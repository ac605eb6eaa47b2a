//! The Lagrangian relaxation of a matrix with a knapsack.
//!
//! Prices are in units of weight here, and none passes that of the item's waiver, so waivers drop out. What is
//! left is a fractional knapsack: take the options that are worth the most for what they spend, until the budget
//! is used up, or until no more is waived than may be.

use super::fractional::{self, Lot};
use super::lagrange::{Relaxed, pressed_sum, worth};
use super::tuning::STARTING_LEVELS;
use crate::core::knapsack::Knapsack;
use crate::optimize::matrix::Matrix;

/// The weight of each item, which is infinite where it has no waiver.
pub(super) fn weights(matrix: &Matrix) -> Vec<f64> {
    matrix.item_numbers().map(|item| matrix.weight(item).unwrap_or(f64::INFINITY)).collect()
}

/// The geometric mean of the finite numbers, or else 1.
pub(super) fn typical(numbers: impl Iterator<Item = f64>) -> f64 {
    let finite = numbers.filter(|number| number.is_normal());
    let (sum, count) = finite.fold((0.0, 0.0), |(sum, count), number| (sum + number.ln(), count + 1.0));
    (sum / f64::max(count, 1.0)).exp()
}

/// Prices to start from. In each set, an item pays the less the more options it has.
pub(super) fn starts(matrix: &Matrix, weights: &[f64]) -> Vec<Vec<f64>> {
    let items =
        || weights.iter().zip(matrix.options_of.iter().map(|options| options.len().max(2) as f64 - 1.0));
    let level = typical(items().map(|(weight, options)| weight * options));
    let prices = |share: &f64| items().map(|(weight, options)| weight.min(share * level / options)).collect();
    STARTING_LEVELS.iter().map(prices).collect()
}

pub(super) fn relax(matrix: &Matrix, knapsack: &Knapsack, prices: &[f64]) -> Relaxed {
    let mut relaxed = Relaxed::new(matrix);
    let mut waived = pressed_sum(matrix, prices);
    let mut lots = Vec::new();
    for option in matrix.option_numbers().filter(|&option| !matrix.is_waiver(option)) {
        let worth = worth(matrix.items_of(option), prices);
        let spent = matrix.spent_and_waived(option).0 as f64;
        if worth > 0.0 && spent == 0.0 {
            waived -= worth;
            relaxed.take(matrix, option, 1.0);
        } else if worth > 0.0 {
            lots.push(Lot {
                option,
                rate: worth / spent,
                size: if knapsack.is_budget { spent } else { worth },
            });
        }
    }
    let room = if knapsack.is_budget { knapsack.capacity as f64 } else { waived - knapsack.capacity as f64 };
    let (whole, share) = fractional::fill(&mut lots, room).unwrap_or((lots.len(), 0.0));
    let mut spent = 0.0;
    let mut least_rate = f64::INFINITY;
    for (place, lot) in lots.iter().enumerate().take(whole + 1) {
        let share = if place < whole { 1.0 } else { share };
        let spend = share * matrix.spent_and_waived(lot.option).0 as f64;
        relaxed.take(matrix, lot.option, share);
        spent += spend;
        waived -= spend * lot.rate;
        least_rate = least_rate.min(lot.rate);
    }
    relaxed.value = if knapsack.is_budget { waived } else { spent };
    if !knapsack.is_budget && least_rate.is_finite() {
        relaxed.unit = least_rate.recip();
    }
    relaxed
}
