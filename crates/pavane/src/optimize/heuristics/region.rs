//! Large-neighbourhood search: which part of the best solution to solve again.

use fastrand::Rng;

use super::tuning::{BRIDGE_SAMPLES, MOST_MISSES};
use crate::optimize::bound::lagrange::worth;
use crate::optimize::matrix::Matrix;

/// The options of `solution`, ascending, that are left when about `size` related ones are removed. Two
/// are related if a promising option meets both.
pub(crate) fn outside_region(
    matrix: &Matrix,
    prices: &[f64],
    solution: &[u32],
    size: usize,
    rng: &mut Rng,
) -> Vec<u32> {
    let reduced = |option: u32| matrix.costs[option as usize] as f64 - worth(matrix.items_of(option), prices);
    let mut holders = vec![usize::MAX; matrix.item_count()];
    for (place, &option) in solution.iter().enumerate() {
        for &item in matrix.items_of(option) {
            if holders[item as usize] == usize::MAX || rng.bool() {
                holders[item as usize] = place;
            }
        }
    }
    let mut is_freed = vec![false; solution.len()];
    let mut freed = Vec::new();
    let mut misses = usize::MAX;
    while freed.len() < size.min(solution.len()) {
        let bridge = rng.choice(&freed).filter(|_| misses < MOST_MISSES).and_then(|&option: &u32| {
            let options = matrix.options_of(*rng.choice(matrix.items_of(option))?);
            let sampled = (0..options.len().div_ceil(4).min(BRIDGE_SAMPLES))
                .map(|_| options[rng.usize(..options.len())]);
            sampled.map(|option| (reduced(option), option)).min_by(|a, b| a.0.total_cmp(&b.0))
        });
        let places = match bridge {
            Some((_, option)) => matrix.items_of(option).iter().map(|&item| holders[item as usize]).collect(),
            None => vec![rng.usize(..solution.len())],
        };
        misses = misses.saturating_add(1);
        for place in places {
            if freed.len() < size && is_freed.get(place) == Some(&false) {
                is_freed[place] = true;
                freed.push(solution[place]);
                misses = 0;
            }
        }
    }
    solution.iter().zip(is_freed).filter(|&(_, is_freed)| !is_freed).map(|(&option, _)| option).collect()
}
