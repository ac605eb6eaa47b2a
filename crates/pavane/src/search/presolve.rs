//! Drops the options whose choice soon starves some item, and makes the moves that this forces.

use super::moves::Moves;
use super::sparse::Sparse;
use crate::core::instance::Instance;

/// With fewer items to cover, a search sees the same at once.
const MIN_NEEDY: usize = 200;
/// The work allowed for each one in the matrix.
const EFFORT: u64 = 400;

/// An instance with the same solutions. Only many short columns repay the trials, as in Sudoku.
pub(crate) fn presolved(instance: Instance) -> Instance {
    let ones = instance.one_count();
    if instance.needy_items().count() < MIN_NEEDY || ones > 8 * instance.item_count() {
        return instance;
    }
    let (mut state, mut forced, mut trial) = (Sparse::new(instance), Vec::new(), Vec::new());
    let (options, mut work, mut untried) = (state.live.len(), 0, state.live.len());
    for option in (0..options as u32).cycle() {
        if state.propagate(&mut forced).is_err() {
            return Instance::impossible();
        }
        work += 1 + state.take_work();
        if untried == 0 || work > EFFORT * ones as u64 {
            break;
        }
        untried -= 1;
        if state.is_live(option) {
            state.include(option);
            let fails = state.propagate(&mut trial).is_err();
            trial.drain(..).rev().chain([option]).for_each(|chosen| state.undo_include(chosen));
            if fails {
                state.exclude(option);
                untried = options;
            }
        }
    }
    state.remainder(&forced)
}
