//! A first solution from the strategies that find any solution, steered towards cheap ones by prices.

use super::tuning::{CHEAP_LAYERS, LAYER_GROWTH};
use crate::Stop;
use crate::find::{self, Attempt};
use crate::optimize::bound::lagrange::reduced_costs;
use crate::optimize::context::Context;
use crate::optimize::matrix::Matrix;

/// Works for about `budget` on the context's matrix, which has no knapsack: first on the options with the least
/// reduced costs, and at last on all. Gives whether that proves that there is no solution.
pub(crate) fn seek(context: &mut Context, prices: Option<&[f64]>, budget: u64) -> Result<bool, Stop> {
    let matrix = context.matrix;
    let deadline = context.meter.work() + budget;
    let reduced = prices.map_or(vec![0.0; matrix.option_count()], |prices| reduced_costs(matrix, prices));
    let mut limit = least_limit(matrix, &reduced);
    for layer in 0..=CHEAP_LAYERS {
        let is_cheap = |&option: &u32| layer == CHEAP_LAYERS || reduced[option as usize] <= limit;
        let options: Vec<u32> = matrix.option_numbers().filter(is_cheap).collect();
        let is_whole = options.len() == matrix.option_count();
        let mut part = matrix.select(&matrix.item_numbers().collect::<Vec<_>>(), &options);
        part.detach();
        context.meter.spend(4 * matrix.size())?;
        let left = deadline.saturating_sub(context.meter.work());
        match find::attempt(&part, if is_whole { left } else { left / 2 }, context.meter)? {
            Attempt::Found(solution) => {
                context.suggest(&solution.iter().map(|option| options[option.index()]).collect::<Vec<_>>());
                break;
            }
            Attempt::Refuted if is_whole => return Ok(true),
            Attempt::Undecided if is_whole => break,
            _ => limit *= LAYER_GROWTH,
        }
    }
    Ok(false)
}

/// The least reduced cost up to which every item has the options that it needs, and half a unit for rough prices.
fn least_limit(matrix: &Matrix, reduced: &[f64]) -> f64 {
    let needed = |item: u32| {
        let mut costs: Vec<f64> = matrix.options_of(item).iter().map(|&it| reduced[it as usize]).collect();
        let last = matrix.low[item as usize] as usize - 1;
        (last < costs.len()).then(|| *costs.select_nth_unstable_by(last, f64::total_cmp).1)
    };
    matrix.needy_items().filter_map(needed).fold(0.0, f64::max) + 0.5
}
