//! Many items that share no option, by local search. Each is a core, and the more there are, the fewer and smaller are
//! the cores that must join them.

use fastrand::Rng;

use super::tuning::{LEVEL_CHANCE, PACKING_PASSES, SETTLING_PASSES, UPHILL_CHANCE};
use crate::optimize::matrix::Matrix;
use crate::{Meter, Stop};

const NONE: u32 = u32::MAX;

/// Takes the items in order where they fit. Then, pass after pass, each may replace the only one in its way.
pub(super) fn pack(
    matrix: &Matrix,
    items: &[u32],
    random: &mut Rng,
    meter: &mut Meter,
) -> Result<Vec<u32>, Stop> {
    // By option, the packed item that has it.
    let mut owners = vec![NONE; matrix.option_count()];
    for pass in 0..=PACKING_PASSES {
        let uphill_chance = if pass + SETTLING_PASSES > PACKING_PASSES { 0.0 } else { UPHILL_CHANCE };
        for &item in items {
            let options = matrix.options_of(item);
            meter.spend(4 + 2 * options.len() as u64)?;
            let mut rivals =
                options.iter().map(|&option| owners[option as usize]).filter(|&owner| owner != NONE);
            if let Some(rival) = rivals.next() {
                if pass == 0 || rival == item || rivals.any(|other| other != rival) {
                    continue;
                }
                // Short items leave more options for other cores.
                let is_longer = options.len() > matrix.options_of(rival).len();
                if random.f32() >= if is_longer { uphill_chance } else { LEVEL_CHANCE } {
                    continue;
                }
                for &option in matrix.options_of(rival) {
                    owners[option as usize] = NONE;
                }
            }
            for &option in options {
                owners[option as usize] = item;
            }
        }
    }
    Ok(items.iter().copied().filter(|&item| owners[matrix.options_of(item)[0] as usize] == item).collect())
}
