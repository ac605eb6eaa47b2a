//! Good prices without a linear program: dual ascent, then the volume algorithm of Barahona and Anbil.

use super::tuning::{
    FIRST_BOLDNESS, LEAST_BOLDNESS, LENGTHENING, MOST_BOLDNESS, NARROWEST_GAP, NOVELTY, PATIENCE, SHORTENING,
    WIDEST_GAP,
};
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

pub(crate) fn reduced_costs(matrix: &Matrix, prices: &[f64]) -> Vec<f64> {
    let worth = |items: &[u32]| items.iter().map(|&item| prices[item as usize]).sum::<f64>();
    matrix.options.iter().zip(&matrix.costs).map(|(items, &cost)| cost as f64 - worth(items)).collect()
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

pub(crate) struct Volume {
    /// The best prices so far.
    pub prices: Vec<f64>,
    value: f64,
    costs: Vec<f64>,
    /// A running average of how often the relaxed solutions cover each item.
    coverage: Vec<f64>,
    boldness: f64,
    failures: u32,
}

impl Volume {
    /// Starts from the best of `hint` and two ascents.
    pub fn new(matrix: &Matrix, hint: Option<Vec<f64>>, meter: &mut Meter) -> Result<Self, Stop> {
        let zeros = vec![0.0; matrix.item_count()];
        let costs = matrix.costs.iter().map(|&cost| cost as f64).collect();
        let coverage = zeros.clone();
        let mut volume = Self {
            prices: zeros.clone(),
            value: 0.0,
            costs,
            coverage,
            boldness: FIRST_BOLDNESS,
            failures: 0,
        };
        for mut prices in [hint.unwrap_or(zeros), fair_shares(matrix)] {
            meter.spend(5 * matrix.size())?;
            ascend(matrix, &mut prices);
            let (value, _) = volume.relax(matrix, &prices);
            if value >= volume.value {
                volume.prices = prices;
                volume.value = value;
            }
        }
        Ok(volume)
    }

    /// Whether more steps would gain next to nothing.
    pub fn has_converged(&self) -> bool {
        self.boldness < LEAST_BOLDNESS
    }

    /// The bound at these prices, and how often the options that they pay for cover each item.
    fn relax(&self, matrix: &Matrix, prices: &[f64]) -> (f64, Vec<u32>) {
        let end = |item: usize| if prices[item] < 0.0 { matrix.high[item] } else { matrix.low[item] };
        let mut value: f64 = (0..prices.len()).map(|item| prices[item] * f64::from(end(item))).sum();
        let mut counts = vec![0; prices.len()];
        for (items, cost) in matrix.options.iter().zip(&self.costs) {
            let reduced = cost - items.iter().map(|&item| prices[item as usize]).sum::<f64>();
            if reduced < 0.0 {
                value += reduced;
                for &item in items.iter() {
                    counts[item as usize] += 1;
                }
            }
        }
        (value, counts)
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
            let direction: Vec<f64> = (0..matrix.item_count()).map(|item| self.pull(matrix, item)).collect();
            let length: f64 = direction.iter().map(|pull| pull * pull).sum();
            let gap =
                (cutoff - self.value).min(WIDEST_GAP * self.value + 1.0).max(NARROWEST_GAP * self.value);
            let step = self.boldness * gap / length.max(1e-3);
            let moved = self.prices.iter().zip(&direction).zip(&matrix.high).map(|((price, pull), &high)| {
                if high == UNBOUNDED { (price + step * pull).max(0.0) } else { price + step * pull }
            });
            let trial: Vec<f64> = moved.collect();
            let (value, counts) = self.relax(matrix, &trial);
            for (coverage, &count) in self.coverage.iter_mut().zip(&counts) {
                *coverage += NOVELTY * (f64::from(count) - *coverage);
            }
            if value > self.value {
                self.prices = trial;
                self.value = value;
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
