//! Clique cuts for the vertex-cover part of a matrix.
//!
//! An item with just two options wants one of them. If every two of some options are tied in this way, a
//! solution leaves out at most one of them.

use std::collections::BTreeSet;

use crate::optimize::lp::cut::Cut;
use crate::optimize::lp::tuning::{CLIQUE_VIOLATION, COMPARED_PARTNERS};
use crate::optimize::matrix::Matrix;
use crate::{Meter, Stop};

/// Cuts that `values`, one for each option, violate, the largest first.
pub(crate) fn separate(matrix: &Matrix, values: &[f64], meter: &mut Meter) -> Result<Vec<Cut>, Stop> {
    let mut partners = vec![Vec::new(); matrix.option_count()];
    for (options, &low) in matrix.options_of.iter().zip(&matrix.low) {
        if let (&[a, b], 1) = (options, low)
            && a != b
        {
            partners[a as usize].push(b);
            partners[b as usize].push(a);
        }
    }
    for partners in partners.iter_mut() {
        partners.sort_unstable();
    }
    let absence = |option: u32| 1.0 - values[option as usize];
    let mut cliques = BTreeSet::new();
    for start in matrix.option_numbers().filter(|&option| absence(option) > 0.01) {
        let mut clique = vec![start];
        let mut candidates = partners[start as usize].clone();
        let are_tied = |a: u32, b: &u32| partners[a as usize].binary_search(b).is_ok();
        meter.spend(20)?;
        // The options that are most absent, and among equals those that leave the most to choose from.
        while let Some(next) = candidates.iter().copied().max_by_key(|&option| {
            let ties =
                candidates.iter().take(COMPARED_PARTNERS).filter(|other| are_tied(option, other)).count();
            ((absence(option) * 100.0).round() as u32, ties)
        }) {
            meter.spend((10 * candidates.len() * candidates.len().min(COMPARED_PARTNERS)) as u64)?;
            clique.push(next);
            candidates.retain(|other| are_tied(next, other));
        }
        if clique.iter().map(|&option| absence(option)).sum::<f64>() > 1.0 + CLIQUE_VIOLATION {
            clique.sort_unstable();
            cliques.insert((clique.len(), clique));
        }
    }
    Ok(cliques.into_iter().rev().map(|(size, options)| Cut::at_least(size as u32 - 1, options)).collect())
}
