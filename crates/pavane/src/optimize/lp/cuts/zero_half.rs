//! Finds {0, ½}-cuts by Gaussian elimination modulo 2 (Koster, Zymolka and Kutschka).
//!
//! Add some items' constraints, make every coefficient even with `x ≥ 0` or `x ≤ 1`, and halve. If the
//! right side was odd it rounds up: three items `ab`, `bc` and `ca` give `a + b + c ≥ 2`.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;

use crate::optimize::lp::cut::Cut;
use crate::optimize::lp::relaxation::WHOLE;
use crate::optimize::lp::tuning::{LARGEST_PARITY_TABLE, MOST_SLACK, ZERO_HALF_ITEMS};
use crate::optimize::matrix::Matrix;
use crate::optimize::memory::fits;
use crate::{Meter, Stop};

/// A sum of items' constraints, modulo 2.
#[derive(Clone)]
struct Sum {
    items: FixedBitSet,
    /// The fractional options with an odd coefficient.
    odd: FixedBitSet,
    is_low_odd: bool,
    slack: f64,
}

/// Cuts that `values`, one for each option, are likely to violate.
pub(crate) fn separate(matrix: &Matrix, values: &[f64], meter: &mut Meter) -> Result<Vec<Cut>, Stop> {
    let distance = |option: u32| values[option as usize].min(1.0 - values[option as usize]);
    let mut fractional: Vec<u32> =
        matrix.option_numbers().filter(|&option| distance(option) > WHOLE).collect();
    fractional.sort_by(|&a, &b| distance(b).total_cmp(&distance(a)));
    let bytes = matrix.item_count().saturating_mul((matrix.item_count() + fractional.len()) / 8);
    if bytes > LARGEST_PARITY_TABLE || !fits(bytes, meter.limits()) {
        return Ok(Vec::new());
    }
    let mut sums = single_items(matrix, values, &fractional);
    let distances: Vec<f64> = fractional.iter().map(|&option| distance(option)).collect();
    let mut found = BTreeSet::new();
    let mut consider = |sum: &Sum| {
        let mut slacks = sum.odd.ones().scan(sum.slack, |slack, place| {
            *slack += distances[place];
            Some(*slack)
        });
        let is_violated = sum.is_low_odd && sum.slack < MOST_SLACK && slacks.all(|slack| slack < MOST_SLACK);
        if is_violated && sum.items.count_ones(..) <= ZERO_HALF_ITEMS {
            found.insert((
                sum.items.count_ones(..),
                sum.items.ones().map(|item| item as u32).collect::<Vec<_>>(),
            ));
        }
    };
    for sum in &sums {
        consider(sum);
    }
    for (place, distance) in distances.iter().enumerate() {
        let holders: Vec<usize> = (0..sums.len()).filter(|&index| sums[index].odd.contains(place)).collect();
        let fitness = |&index: &usize| ((sums[index].slack * 1e3) as u32, sums[index].items.count_ones(..));
        let Some(pivot) = holders.iter().copied().min_by_key(fitness) else { continue };
        let added = sums[pivot].clone();
        for &index in holders.iter().filter(|&&index| index != pivot) {
            let sum = &mut sums[index];
            sum.items.symmetric_difference_with(&added.items);
            sum.odd.symmetric_difference_with(&added.odd);
            sum.is_low_odd ^= added.is_low_odd;
            sum.slack += added.slack;
            consider(sum);
        }
        // The pivot keeps the option, and pays for it from here on.
        sums[pivot].odd.remove(place);
        sums[pivot].slack += distance;
        sums.retain(|sum| sum.slack < MOST_SLACK);
        meter.spend((3 * sums.len() + holders.len() * (60 + matrix.item_count() / 32)) as u64)?;
    }
    let halve = |(_, items): (usize, Vec<u32>)| {
        Cut::rounded(matrix, items.into_iter().map(|item| (item, 1)), 2, values, meter)
    };
    Ok(found.into_iter().take(matrix.item_count() + 50).map(halve).collect())
}

/// A sum for each item that is nearly tight.
fn single_items(matrix: &Matrix, values: &[f64], fractional: &[u32]) -> Vec<Sum> {
    let mut places = vec![None; matrix.option_count()];
    for (place, &option) in fractional.iter().enumerate() {
        places[option as usize] = Some(place);
    }
    let sum_of = |item: u32| {
        let options = matrix.options_of(item);
        let low = matrix.low[item as usize];
        let slack = options.iter().map(|&option| values[option as usize]).sum::<f64>() - f64::from(low);
        (low > 0 && slack < MOST_SLACK).then(|| {
            let mut items = FixedBitSet::with_capacity(matrix.item_count());
            items.insert(item as usize);
            let mut odd = FixedBitSet::with_capacity(fractional.len());
            for place in options.iter().filter_map(|&option| places[option as usize]) {
                odd.toggle(place);
            }
            let high = options.iter().filter(|&&option| values[option as usize] > 0.5).count();
            Sum { items, odd, is_low_odd: (low as usize + high) % 2 == 1, slack: slack.max(0.0) }
        })
    };
    matrix.item_numbers().filter_map(sum_of).collect()
}
