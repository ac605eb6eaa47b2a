//! Chvátal–Gomory cuts from the short rows of the inverse basis.
//!
//! A short row shows a fraction that a few items cause among themselves. Long rows give dense, weak cuts.

use std::collections::BTreeSet;

use crate::optimize::lp::cut::{Cut, deepest};
use crate::optimize::lp::relaxation::LpRelaxation;
use crate::optimize::lp::tuning::{GOMORY_ITEMS, GOMORY_PATIENCE, MOST_DENOMINATOR};
use crate::optimize::matrix::Matrix;
use crate::{Meter, Stop};

/// Cuts that the relaxed solution violates, the deepest first. `values` has one for each option.
pub(crate) fn separate(
    matrix: &Matrix,
    relaxation: &mut LpRelaxation,
    values: &[f64],
    meter: &mut Meter,
) -> Result<Vec<Cut>, Stop> {
    let mut fractional = relaxation.support();
    fractional
        .retain(|&(column, value)| (0.02..0.98).contains(&value) && relaxation.simplex.is_basic(column));
    meter.limits().random(0).shuffle(&mut fractional);
    let mut sums = BTreeSet::new();
    let mut patience = GOMORY_PATIENCE;
    for (column, _) in fractional {
        let row = relaxation.simplex.inverse_row(column);
        meter.spend(30 * row.len() as u64 + matrix.item_count() as u64 / 8 + 500)?;
        let sum = multipliers(matrix, row);
        patience = if sum.is_some() { patience + 4 } else { patience - 1 };
        sums.extend(sum);
        if patience == 0 {
            break;
        }
    }
    let mut cuts = Vec::new();
    for (denominator, weights) in sums {
        // Each multiple of the row gives a cut. The best is taken.
        let multiples = (1..denominator).map(|factor| {
            let weights = weights.iter().map(|&(item, weight)| (item, weight * factor % denominator));
            Cut::rounded(matrix, weights, denominator, values, meter)
        });
        cuts.extend(deepest(multiples, values).into_iter().take(1));
    }
    Ok(deepest(cuts, values))
}

/// The fractional parts of a short row, over their denominator.
fn multipliers(matrix: &Matrix, row: &[(u32, f64)]) -> Option<(u32, Vec<(u32, u32)>)> {
    let is_whole = |value: f64| (value - value.round()).abs() < 1e-5;
    let mut parts: Vec<_> = row.iter().copied().filter(|&(_, value)| !is_whole(value)).collect();
    if parts.len() > GOMORY_ITEMS || parts.iter().any(|&(item, _)| matrix.low[item as usize] == 0) {
        return None;
    }
    let fits = |&denominator: &u32| parts.iter().all(|&(_, value)| is_whole(value * f64::from(denominator)));
    let denominator = (2..=MOST_DENOMINATOR).find(fits)?;
    parts.sort_unstable_by_key(|&(item, _)| item);
    let numerator =
        |value: f64| (value * f64::from(denominator)).round().rem_euclid(denominator.into()) as u32;
    Some((denominator, parts.into_iter().map(|(item, value)| (item, numerator(value))).collect()))
}
