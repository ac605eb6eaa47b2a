//! Greedy covers: Chvátal's rule, steered by prices as Caprara, Fischetti and Toth do.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::Meter;
use crate::optimize::matrix::Matrix;

/// Maps a number to an integer with the same order.
pub(super) fn rank(score: f64) -> i64 {
    let bits = score.to_bits() as i64;
    bits ^ (((bits >> 63) as u64) >> 1) as i64
}

/// A cover with no spare option, for a covering matrix that has one. `prices` are not negative. When the
/// meter stops, the rest is covered by whatever comes first, so that a limit still leaves a cover.
pub(crate) fn greedy(matrix: &Matrix, prices: &[f64], meter: &mut Meter) -> Vec<u32> {
    let mut needs = matrix.low.clone();
    let mut needy = needs.iter().filter(|&&need| need > 0).count();
    let score = |option: u32, needs: &[u32]| {
        let mut gain = 0_u32;
        let mut cost = matrix.costs[option as usize] as f64;
        for &item in matrix.items_of(option) {
            let is_needy = u32::from(needs[item as usize] > 0);
            gain += is_needy;
            cost -= f64::from(is_needy) * prices[item as usize];
        }
        (gain > 0).then(|| rank(if cost > 0.0 { cost / f64::from(gain) } else { cost * f64::from(gain) }))
    };
    let scored = matrix.option_numbers().filter_map(|option| Some(Reverse((score(option, &needs)?, option))));
    let mut heap: BinaryHeap<_> = scored.collect();
    let mut is_taken = vec![false; matrix.option_count()];
    let mut cover = Vec::new();
    let mut unseen = matrix
        .item_numbers()
        .flat_map(|item| matrix.options_of(item).iter().map(move |&option| (item, option)));
    while needy > 0 {
        let option = if meter.check().is_err() {
            let is_useful =
                |&(item, option): &(u32, u32)| needs[item as usize] > 0 && !is_taken[option as usize];
            unseen.find(is_useful).expect("the matrix has a cover").1
        } else {
            let Reverse((old, option)) = heap.pop().expect("the matrix has a cover");
            meter.charge(matrix.items_of(option).len() as u64 + 60);
            // Scores only get worse, so one that has not changed is still the best.
            match score(option, &needs) {
                Some(new) if new <= old => option,
                new => {
                    heap.extend(new.map(|new| Reverse((new, option))));
                    continue;
                }
            }
        };
        is_taken[option as usize] = true;
        cover.push(option);
        for &item in matrix.items_of(option) {
            needy -= usize::from(needs[item as usize] == 1);
            needs[item as usize] = needs[item as usize].saturating_sub(1);
        }
    }
    meter.charge(2 * matrix.size());
    cover.reverse();
    cover.sort_by_key(|&option| Reverse(matrix.costs[option as usize]));
    matrix.trim(&mut cover);
    cover
}
