//! The budgets at which a curve is taken first.

use super::Budgets;

/// Rising budgets from 0 to `top`, with at most `steps` steps between them. They are all multiples of `unit` if
/// those are so few, and else round numbers.
pub(super) fn grid(top: u128, unit: u128, steps: usize) -> Vec<u128> {
    let least = top.div_ceil(steps.clamp(1, Budgets::MOST_STEPS) as u128);
    let round = (0..39).flat_map(|power| [1, 2, 5].map(|digit| 10_u128.pow(power).saturating_mul(digit)));
    let stride =
        if least <= unit { unit } else { round.into_iter().find(|&stride| stride >= least).unwrap_or(top) };
    (0..top.div_ceil(stride)).map(|step| step * stride).chain([top]).collect()
}

/// The places below `count`, the last first, and then ever closer together.
pub(super) fn coarse_to_fine(count: usize) -> Vec<usize> {
    let mut places: Vec<usize> = (0..count).rev().collect();
    places.sort_by_key(|&place| std::cmp::Reverse((count - 1 - place).trailing_zeros()));
    places
}
