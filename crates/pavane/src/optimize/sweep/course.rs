//! The steps of a sweep: an order of the items, and a bit for each while it is in doubt.

use std::mem::replace;

use super::tuning::ORDERS;
use crate::core::instance::UNBOUNDED;
use crate::core::lists::Lists;
use crate::decompose::orders;
use crate::optimize::matrix::Matrix;
use crate::{Meter, Stop};

/// The most items in doubt at once.
pub(super) const BITS: usize = 64;

/// An option that can cover a step's item.
#[derive(Clone, Copy)]
pub(super) struct Transition {
    pub option: u32,
    /// Its items that are still in doubt, and those of them that no other option may hold.
    pub covers: u64,
    pub fills: u64,
}

pub(super) struct SweepStep {
    /// The bit of the item to cover, and the bits that are free again afterwards.
    pub own: u64,
    pub expiring: u64,
}

pub(super) struct Course {
    pub steps: Vec<SweepStep>,
    pub moves: Lists<Transition>,
    /// For each step, the bits that come into use, each with its item.
    pub arrivals: Lists<(u8, u32)>,
    /// The last step at which each item is in doubt.
    pub last_steps: Vec<u32>,
}

/// Whether a matrix might be narrow enough, by a test that fails fast.
pub(super) fn may_suit(matrix: &Matrix) -> bool {
    !matrix.has_colours()
        && matrix
            .low
            .iter()
            .zip(&matrix.high)
            .all(|(&low, &high)| low <= 1 && (high == 1 || high == UNBOUNDED))
        && matrix.costs.iter().sum::<u128>() < 1 << 63
        && farthest(matrix, 0, 4 * BITS).and_then(|end| farthest(matrix, end, 5 * BITS / 4)).is_some()
}

/// The last item that a breadth-first search meets, unless more than `limit` are ever waiting.
fn farthest(matrix: &Matrix, start: u32, limit: usize) -> Option<u32> {
    let mut is_met = vec![false; matrix.item_count()];
    let mut is_used = vec![false; matrix.option_count()];
    *is_met.get_mut(start as usize)? = true;
    let mut queue = vec![start];
    let mut next = 0;
    while let Some(&item) = queue.get(next) {
        for &option in
            matrix.options_of(item).iter().filter(|&&option| !replace(&mut is_used[option as usize], true))
        {
            queue.extend(
                matrix.items_of(option).iter().filter(|&&other| !replace(&mut is_met[other as usize], true)),
            );
            if queue.len() - next > limit.min(2 * matrix.item_count() / 3) {
                return None;
            }
        }
        next += 1;
    }
    queue.pop()
}

impl Course {
    /// `None` if no order that was tried leaves few enough items in doubt.
    pub fn new(matrix: &Matrix, meter: &mut Meter) -> Result<Option<Self>, Stop> {
        // With most items in doubt at once, states hardly ever merge.
        let bits = BITS.min(matrix.item_count() / 3);
        let orders = orders::candidates(matrix, f64::INFINITY, meter)?;
        Ok(orders.into_iter().take(ORDERS).find_map(|order| Self::along(matrix, order, bits)))
    }

    fn along(matrix: &Matrix, mut order: Vec<u32>, bits: usize) -> Option<Self> {
        order.retain(|&item| matrix.low[item as usize] > 0);
        let mut last_steps = vec![0; matrix.item_count()];
        for (step, &item) in (0..).zip(&order) {
            last_steps[item as usize] = step;
        }
        let is_single = |item: u32| matrix.high[item as usize] == 1;
        let mut candidates = Lists::default();
        for (step, &item) in (0..).zip(&order) {
            let is_full = |&other: &u32| {
                is_single(other) && matrix.low[other as usize] > 0 && last_steps[other as usize] < step
            };
            let fits = |&option: &u32| !matrix.items_of(option).iter().any(is_full);
            let options = candidates.push(matrix.options_of(item).iter().copied().filter(fits));
            for &other in options.iter().flat_map(|&option| matrix.items_of(option)) {
                if matrix.low[other as usize] == 0 {
                    last_steps[other as usize] = step;
                }
            }
        }

        let mut steps = Vec::new();
        let mut moves = Lists::default();
        let mut arrivals = Lists::default();
        let mut masks = vec![0_u64; matrix.item_count()];
        let mut used = 0_u64;
        for ((step, &item), options) in (0..).zip(&order).zip(candidates.iter()) {
            let in_doubt = |option| {
                matrix.items_of(option).iter().copied().filter(|&other| last_steps[other as usize] >= step)
            };
            let mut arrived = Vec::new();
            let mut expiring = 0;
            for other in options.iter().flat_map(|&option| in_doubt(option)).chain([item]) {
                if masks[other as usize] == 0 {
                    let bit = Some(used.trailing_ones()).filter(|&bit| (bit as usize) < bits)?;
                    masks[other as usize] = 1 << bit;
                    used |= 1 << bit;
                    arrived.push((bit as u8, other));
                }
                expiring |= if last_steps[other as usize] == step { masks[other as usize] } else { 0 };
            }
            let mask = |mask: u64, item: u32| mask | masks[item as usize];
            moves.push(options.iter().map(|&option| Transition {
                option,
                covers: in_doubt(option).fold(0, mask),
                fills: in_doubt(option).filter(|&other| is_single(other)).fold(0, mask),
            }));
            arrivals.push(arrived);
            steps.push(SweepStep { own: masks[item as usize], expiring });
            used &= !expiring;
        }
        Some(Self { steps, moves, arrivals, last_steps })
    }
}
