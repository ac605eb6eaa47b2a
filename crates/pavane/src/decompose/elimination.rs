//! Elimination orders, whose last items are small separators.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;

use super::tuning::NARROW;
use crate::core::instance::Instance;
use crate::{Limits, Stop};

/// Each item's place when the one with the fewest neighbours is merged into them again and again.
/// All are 0 if that is not narrow.
pub(super) fn elimination_ranks(instance: &Instance, limits: &Limits) -> Result<Vec<u32>, Stop> {
    // A meter of its own, since the caller books setting up as a whole.
    let mut meter = limits.meter();
    let items = instance.item_count();
    let mut neighbours: Vec<HashSet<u32>> = vec![HashSet::default(); items];
    let link = |neighbours: &mut [HashSet<u32>], clique: &[u32]| {
        for &it in clique.iter() {
            neighbours[it as usize].extend(clique.iter().filter(|&&other| other != it));
        }
    };
    if instance.options.iter().any(|entries| entries.len() > NARROW) || instance.option_count() > 8 * items {
        return Ok(vec![0; items]);
    }
    for items in instance.options.iter() {
        meter.spend(30 * items.len().pow(2) as u64)?;
        link(&mut neighbours, items);
    }
    // Ties go to the item that was touched longest ago, which halves a chain in each round.
    let mut queue: BinaryHeap<_> =
        (0..items).map(|item| Reverse((neighbours[item].len().max(2), 0, item))).collect();
    let mut ranks = vec![0; items];
    let mut touched = vec![0; items];
    let mut rank = 0;
    while let Some(Reverse((degree, when, item))) = queue.pop() {
        if ranks[item] > 0 || when != touched[item] {
            continue;
        }
        if degree > NARROW {
            return Ok(vec![0; items]);
        }
        meter.spend(30 * degree.pow(2) as u64)?;
        rank += 1;
        ranks[item] = rank;
        let clique: Vec<u32> = std::mem::take(&mut neighbours[item]).into_iter().collect();
        link(&mut neighbours, &clique);
        for other in clique.into_iter().map(|other| other as usize) {
            neighbours[other].remove(&(item as u32));
            touched[other] = rank;
            queue.push(Reverse((neighbours[other].len().max(2), rank, other)));
        }
    }
    Ok(ranks)
}
