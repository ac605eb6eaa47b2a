//! A greedy solution where each item has an option to itself, as in a packing: whatever fits can be completed.

use crate::Meter;
use crate::optimize::bound::lagrange::reduced_costs;
use crate::optimize::matrix::Matrix;
use crate::optimize::partial::{Fate, Partial};

/// Takes what fits, by reduced cost. Without `prices`, an item is worth what its own option costs.
pub(crate) fn pack(matrix: &Matrix, prices: Option<&[f64]>, meter: &mut Meter) -> Option<Vec<u32>> {
    let own_cost = |item: u32| {
        let alone = matrix.options_of(item).iter().filter(|&&option| matrix.items_of(option).len() == 1);
        let cost = alone.map(|&option| matrix.costs[option as usize] as f64).reduce(f64::min);
        if matrix.low[item as usize] == 0 { Some(0.0) } else { cost }
    };
    let own_costs: Vec<f64> = matrix.item_numbers().map(own_cost).collect::<Option<_>>()?;
    let reduced = reduced_costs(matrix, prices.unwrap_or(&own_costs));
    let score = |option: u32| reduced[option as usize] / matrix.items_of(option).len().max(1) as f64;
    let mut options: Vec<u32> = matrix.option_numbers().collect();
    options.sort_by(|&a, &b| score(a).total_cmp(&score(b)));
    let mut partial = Partial::new(matrix);
    let mut is_open = partial.propagate();
    for option in options {
        let is_needed = || matrix.items_of(option).iter().any(|&item| partial.need(item) > 0);
        if is_open && partial.is_free(option) && is_needed() {
            partial.decide(option, Fate::Taken);
            is_open = partial.propagate();
        }
    }
    meter.charge(partial.work + 4 * matrix.size());
    (is_open && partial.needy().is_empty()).then(|| partial.taken().to_vec())
}
