//! Good prices without a linear program: dual ascent, then the volume algorithm of Barahona and Anbil.

use super::fractional::{self, Lot};
use super::tuning::{
    FIRST_BOLDNESS, LEAST_BOLDNESS, LENGTHENING, MOST_BOLDNESS, NARROWEST_GAP, NOVELTY, PATIENCE, SHORTENING,
    WIDEST_GAP,
};
use super::waiving;
use crate::core::instance::UNBOUNDED;
use crate::optimize::matrix::Matrix;
use crate::{Meter, Stop};

/// Raises each item's price, rarest first, until one of its options is paid for. With equal costs this
/// counts items that share no option.
pub(crate) fn ascend(matrix: &Matrix, prices: &mut [f64]) {
    let mut reduced = reduced_costs(matrix, prices);
    let mut items: Vec<u32> = matrix.item_numbers().filter(|&item| matrix.low[item as usize] > 0).collect();
    items.sort_by_key(|&item| matrix.options_of(item).len());
    for item in items {
        let options = matrix.options_of(item);
        let rise = options.iter().map(|&option| reduced[option as usize]).fold(f64::INFINITY, f64::min);
        if rise > 0.0 && rise.is_finite() {
            prices[item as usize] += rise;
            for &option in options.iter() {
                reduced[option as usize] -= rise;
            }
        }
    }
}

#[inline(always)]
pub(crate) fn worth(items: &[u32], prices: &[f64]) -> f64 {
    items.iter().map(|&item| prices[item as usize]).sum()
}

/// With the best price for the loads, if there is a knapsack.
pub(crate) fn reduced_costs(matrix: &Matrix, prices: &[f64]) -> Vec<f64> {
    let options = matrix.options.iter().zip(&matrix.costs);
    let mut reduced: Vec<f64> = options.map(|(items, &cost)| cost as f64 - worth(items, prices)).collect();
    if let Some(knapsack) = &matrix.knapsack {
        let lot = |&option: &u32| {
            let size = matrix.load(option) as f64;
            Lot { option, rate: -reduced[option as usize] / size, size }
        };
        let mut lots: Vec<Lot> = matrix.by_load.iter().map(lot).filter(|lot| lot.rate > 0.0).collect();
        let rate = fractional::price(&mut lots, knapsack.capacity as f64);
        for (reduced, &load) in reduced.iter_mut().zip(&knapsack.loads) {
            *reduced += rate * load as f64;
        }
    }
    reduced
}

/// The sum of each price times the end of the item's range that it presses on.
pub(super) fn pressed_sum(matrix: &Matrix, prices: &[f64]) -> f64 {
    let end = |item: usize| if prices[item] < 0.0 { matrix.high[item] } else { matrix.low[item] };
    (0..prices.len()).map(|item| prices[item] * f64::from(end(item))).sum()
}

/// Prices at which each item pays its share of its most economical option.
fn fair_shares(matrix: &Matrix) -> Vec<f64> {
    let mut prices = vec![f64::INFINITY; matrix.item_count()];
    for (items, &cost) in matrix.options.iter().zip(&matrix.costs) {
        let share = cost as f64 / items.len() as f64;
        for &item in items.iter() {
            prices[item as usize] = prices[item as usize].min(share);
        }
    }
    let usable = |(price, &low): (f64, &u32)| if low > 0 && price.is_finite() { price } else { 0.0 };
    prices.into_iter().zip(&matrix.low).map(usable).collect()
}

/// The cheapest way to pay some prices in place of keeping the ranges.
pub(super) struct Relaxed {
    /// The bound that it gives.
    pub value: f64,
    /// The cost that a price of 1 stands for.
    pub unit: f64,
    /// How often it covers each item.
    counts: Vec<f32>,
}

impl Relaxed {
    pub fn new(matrix: &Matrix) -> Self {
        Self { value: 0.0, unit: 1.0, counts: vec![0.0; matrix.item_count()] }
    }

    pub fn take(&mut self, matrix: &Matrix, option: u32, share: f64) {
        for &item in matrix.items_of(option) {
            self.counts[item as usize] += share as f32;
        }
    }
}

pub(crate) struct Volume {
    /// The best prices so far, their bound, and the cost that a price of 1 stands for.
    prices: Vec<f64>,
    value: f64,
    unit: f64,
    costs: Vec<f64>,
    /// The highest price of each item, and how far it moves in a step beside the others.
    ceilings: Vec<f64>,
    strides: Vec<f64>,
    /// A running average of how often the relaxed solutions cover each item.
    coverage: Vec<f64>,
    boldness: f64,
    failures: u32,
}

impl Volume {
    /// Starts from the best of `hint` and two ascents, or with a knapsack from shares of the weights.
    pub fn new(matrix: &Matrix, hint: Option<Vec<f64>>, meter: &mut Meter) -> Result<Self, Stop> {
        let zeros = vec![0.0; matrix.item_count()];
        let ceilings = waiving::weights(matrix);
        let typical = waiving::typical(ceilings.iter().copied());
        let mut volume = Self {
            prices: zeros.clone(),
            value: 0.0,
            unit: 1.0,
            costs: matrix.costs.iter().map(|&cost| cost as f64).collect(),
            strides: ceilings.iter().map(|weight| weight.min(typical)).collect(),
            ceilings,
            coverage: zeros.clone(),
            boldness: FIRST_BOLDNESS,
            failures: 0,
        };
        let starts = if matrix.knapsack.is_some() {
            waiving::starts(matrix, &volume.ceilings)
        } else {
            vec![hint.unwrap_or(zeros), fair_shares(matrix)]
        };
        for mut prices in starts {
            let ending = meter.spend(5 * matrix.size());
            // A run that is stopped here still gets a bound.
            if ending.is_err() && volume.value > 0.0 {
                break;
            }
            ending?;
            if matrix.knapsack.is_none() {
                ascend(matrix, &mut prices);
            }
            let relaxed = volume.relax(matrix, &prices);
            if relaxed.value >= volume.value {
                volume.accept(prices, &relaxed);
            }
        }
        Ok(volume)
    }

    /// The best prices so far.
    pub fn prices(&self) -> Vec<f64> {
        self.prices.iter().map(|price| price * self.unit).collect()
    }

    fn accept(&mut self, prices: Vec<f64>, relaxed: &Relaxed) {
        self.prices = prices;
        self.value = relaxed.value;
        self.unit = relaxed.unit;
    }

    /// Whether more steps would gain next to nothing.
    pub fn has_converged(&self) -> bool {
        self.boldness < LEAST_BOLDNESS
    }

    fn relax(&self, matrix: &Matrix, prices: &[f64]) -> Relaxed {
        if let Some(knapsack) = &matrix.knapsack {
            return waiving::relax(matrix, knapsack, prices);
        }
        let mut relaxed = Relaxed { value: pressed_sum(matrix, prices), ..Relaxed::new(matrix) };
        for (option, (items, cost)) in (0..).zip(matrix.options.iter().zip(&self.costs)) {
            let reduced = cost - worth(items, prices);
            if reduced < 0.0 {
                relaxed.value += reduced;
                relaxed.take(matrix, option, 1.0);
            }
        }
        relaxed
    }

    /// Takes up to `steps` steps. No solution of interest costs more than `cutoff`.
    pub fn improve(
        &mut self,
        matrix: &Matrix,
        cutoff: f64,
        steps: u64,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        for _ in 0..steps {
            if self.has_converged() {
                break;
            }
            meter.spend(matrix.size() + 6 * matrix.item_count() as u64)?;
            let mut trial: Vec<f64> = (0..matrix.item_count()).map(|item| self.pull(matrix, item)).collect();
            let length: f64 =
                trial.iter().zip(&self.strides).map(|(pull, stride)| pull * pull * stride).sum();
            let scale = if matrix.knapsack.is_some() { cutoff } else { self.value };
            let gap = (cutoff - self.value).min(WIDEST_GAP * scale + 1.0).max(NARROWEST_GAP * self.value);
            let step = self.boldness * gap / self.unit / length.max(1e-3);
            for (item, pull) in trial.iter_mut().enumerate() {
                let floor = if matrix.high[item] == UNBOUNDED { 0.0 } else { f64::NEG_INFINITY };
                *pull = (self.prices[item] + step * *pull * self.strides[item])
                    .max(floor)
                    .min(self.ceilings[item]);
            }
            let relaxed = self.relax(matrix, &trial);
            for (coverage, &count) in self.coverage.iter_mut().zip(&relaxed.counts) {
                *coverage += NOVELTY * (f64::from(count) - *coverage);
            }
            if relaxed.value > self.value {
                self.accept(trial, &relaxed);
                self.failures = 0;
                self.boldness = (LENGTHENING * self.boldness).min(MOST_BOLDNESS);
            } else {
                self.failures += 1;
                if self.failures.is_multiple_of(PATIENCE) {
                    self.boldness *= SHORTENING;
                }
            }
        }
        Ok(())
    }

    /// Which way, and how hard, the item's price should move.
    fn pull(&self, matrix: &Matrix, item: usize) -> f64 {
        let price = self.prices[item];
        let coverage = self.coverage[item];
        let shortfall = f64::from(matrix.low[item]) - coverage;
        let headroom = f64::from(matrix.high[item]) - coverage;
        match price {
            _ if price >= self.ceilings[item] => shortfall.min(0.0),
            _ if price > 0.0 => shortfall,
            _ if price < 0.0 => headroom,
            _ => shortfall.max(0.0) + headroom.min(0.0),
        }
    }
}

/// The options, ascending, that are among the `depth` cheapest of some item by reduced cost, beyond those
/// that it needs.
pub(crate) fn core(matrix: &Matrix, reduced: &[f64], depth: usize) -> Vec<u32> {
    let mut is_core = vec![false; matrix.option_count()];
    let mut options = Vec::new();
    for item in matrix.item_numbers().filter(|&item| matrix.low[item as usize] > 0) {
        let wanted = depth + matrix.low[item as usize] as usize;
        options.clear();
        options.extend_from_slice(matrix.options_of(item));
        if options.len() > wanted {
            options
                .select_nth_unstable_by(wanted, |&a, &b| reduced[a as usize].total_cmp(&reduced[b as usize]));
        }
        for &option in options.iter().take(wanted) {
            is_core[option as usize] = true;
        }
    }
    matrix.option_numbers().filter(|&option| is_core[option as usize]).collect()
}
