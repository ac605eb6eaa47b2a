//! The cores that can be read off the matrix: cliques of two-option items, and items that share no option.

use fastrand::Rng;

use super::objective::Objective;
use super::packing::pack;
use super::tuning::CLIQUE_CANDIDATES;
use crate::core::lists::Lists;
use crate::optimize::matrix::Matrix;
use crate::{Meter, Stop};

/// Relaxes cores until no item is one. Chance breaks ties, so that two searches go different ways.
pub(super) fn relax_evident_cores(
    matrix: &Matrix,
    objective: &mut Objective,
    random: &mut Rng,
    meter: &mut Meter,
) -> Result<(), Stop> {
    relax_cliques(matrix, objective, meter)?;
    let mut items: Vec<u32> = matrix.needy_items().collect();
    items.sort_by_cached_key(|&item| {
        let options = matrix.options_of(item);
        let rivals: usize = options.iter().map(|&option| matrix.items_of(option).len() - 1).sum();
        (options.len() / matrix.low[item as usize] as usize, rivals, random.u32(..))
    });
    meter.spend(3 * matrix.size() + 50 * items.len() as u64)?;
    let is_whole = |&item: &u32| {
        let options = matrix.options_of(item);
        !options.is_empty() && options.iter().all(|&option| objective.term(option).weight > 0)
    };
    let whole: Vec<u32> = items.iter().copied().filter(is_whole).collect();
    let packed = pack(matrix, &whole, random, meter)?;
    for item in packed.into_iter().chain(items) {
        let options = matrix.options_of(item);
        let weighted = options.iter().copied().filter(|&option| objective.term(option).weight > 0);
        let free = options.len() - weighted.clone().count();
        let least = (matrix.low[item as usize] as usize).min(options.len());
        if least > free {
            objective.relax(weighted.collect(), least - free);
        }
        meter.spend(10 + 4 * options.len() as u64)?;
    }
    Ok(())
}

/// Where every two of some options are all that some item has, a solution lacks at most one of them.
fn relax_cliques(matrix: &Matrix, objective: &mut Objective, meter: &mut Meter) -> Result<(), Stop> {
    let edges = matrix.needy_items().filter_map(|item| <[u32; 2]>::try_from(matrix.options_of(item)).ok());
    let neighbours = Lists::grouped(matrix.option_count(), 0, edges.flat_map(|[a, b]| [(a, b), (b, a)]));
    let mut is_marked = vec![false; matrix.option_count()];
    for first in matrix.option_numbers().filter(|&it| neighbours[it as usize].len() > 1) {
        while objective.term(first).weight > 0 {
            let mut candidates = neighbours[first as usize].to_vec();
            candidates.retain(|&option| objective.term(option).weight > 0);
            candidates.sort_unstable();
            candidates.dedup();
            let mut clique = vec![first];
            while !candidates.is_empty() {
                let (next, rest) = best_connected(&candidates, &neighbours, &mut is_marked, meter)?;
                clique.push(next);
                candidates = rest;
            }
            if clique.len() <= 2 {
                break;
            }
            let least = clique.len() - 1;
            objective.relax(clique, least);
        }
    }
    Ok(())
}

/// The candidate with the most neighbours among the others, and those.
fn best_connected(
    candidates: &[u32],
    neighbours: &Lists<u32>,
    is_marked: &mut [bool],
    meter: &mut Meter,
) -> Result<(u32, Vec<u32>), Stop> {
    for &option in candidates {
        is_marked[option as usize] = true;
    }
    let around = |option: u32| neighbours[option as usize].iter().copied();
    let mut work = 100;
    let best = candidates.iter().take(CLIQUE_CANDIDATES).copied().max_by_key(|&option| {
        work += 10 + around(option).len();
        around(option).filter(|&other| is_marked[other as usize]).count()
    });
    let best = best.expect("there is a candidate");
    let rest = around(best).filter(|&other| std::mem::take(&mut is_marked[other as usize])).collect();
    for &option in candidates {
        is_marked[option as usize] = false;
    }
    meter.spend((work + 4 * candidates.len()) as u64)?;
    Ok((best, rest))
}
