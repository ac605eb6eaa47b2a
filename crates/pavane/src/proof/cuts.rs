//! Cuts, each as one step of cutting planes.

use super::log::Log;
use super::race::Premises;
use crate::format::opb::ConstraintId;
use crate::optimize::replay::{Cut, Rounding};

/// Derives the cuts in order. The first counts as the item after the matrix's last, and so on.
pub(super) fn derive(premises: &Premises, cuts: &[Cut], log: &mut Log) -> Vec<ConstraintId> {
    let mut ids = Vec::new();
    for cut in cuts {
        log.put(format_args!("pol"));
        match &cut.rounding {
            Some(rounding) => put_rounded(premises, rounding, &ids, log),
            None => put_clique(premises, &cut.options, log),
        }
        ids.push(log.derive(format_args!("")));
    }
    ids
}

fn put_rounded(premises: &Premises, rounding: &Rounding, cuts: &[ConstraintId], log: &mut Log) {
    let formula = premises.formula;
    let matrix = premises.matrix();
    log.put_sum(
        rounding.weights.iter().filter_map(|&(item, weight)| premises.pressed(item, weight.into(), cuts)),
    );
    // An item that needs no option has no such constraint, but each of its options is at least 0.
    for &(item, weight) in
        rounding.weights.iter().filter(|(item, _)| matrix.low.get(*item as usize) == Some(&0))
    {
        for &option in matrix.options_of(item) {
            log.put(format_args!(" {} {weight} * +", formula.option(option)));
        }
    }
    for &(option, excess) in &rounding.lowered {
        log.put(format_args!(" {} {excess} * +", !formula.option(option)));
    }
    log.put(format_args!(" {} d s", rounding.denominator));
}

/// All but one of `m` options, taken `m - 1` times, and their `m` ties with one more, add up to `m` times all but one
/// of the `m + 1`, once that is rounded.
fn put_clique(premises: &Premises, options: &[u32], log: &mut Log) {
    let matrix = premises.matrix();
    for (count, &added) in options.iter().enumerate().skip(1) {
        let ties = options[..count].iter().filter_map(|&option| {
            let is_tie =
                |&item: &u32| matrix.low[item as usize] == 1 && matrix.options_of(item) == [option, added];
            premises.pressed(matrix.items_of(added).iter().copied().find(is_tie)?, 1, &[])
        });
        if count == 1 {
            log.put_sum(ties);
        } else {
            log.put(format_args!(" {} *", count - 1));
            log.put_sum(ties);
            log.put(format_args!(" + {count} d"));
        }
    }
}
