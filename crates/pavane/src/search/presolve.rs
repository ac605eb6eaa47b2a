//! Drops the options whose choice soon starves some item, and makes the moves that this forces.

use super::moves::Moves;
use super::sparse::Sparse;
use super::tuning::{PRESOLVE_COLUMN, PRESOLVE_EFFORT, PRESOLVE_NEEDY};
use crate::core::instance::Instance;

/// An instance with the same solutions. Only many short columns repay the trials, as in Sudoku.
pub(crate) fn presolved(instance: Instance) -> Instance {
    let ones = instance.one_count();
    if instance.needy_items().count() < PRESOLVE_NEEDY || ones > PRESOLVE_COLUMN * instance.item_count() {
        return instance;
    }
    let mut state = Sparse::new(instance);
    let mut forced = Vec::new();
    let mut trial = Vec::new();
    let options = state.live.len();
    let mut work = 0;
    let mut untried = state.live.len();
    for option in (0..options as u32).cycle() {
        if state.propagate(&mut forced).is_err() {
            return Instance::impossible();
        }
        work += 1 + state.take_work();
        if untried == 0 || work > PRESOLVE_EFFORT * ones as u64 {
            break;
        }
        untried -= 1;
        if state.is_live(option) {
            state.include(option);
            let fails = state.propagate(&mut trial).is_err();
            for chosen in trial.drain(..).rev().chain([option]) {
                state.undo_include(chosen);
            }
            if fails {
                state.exclude(option);
                untried = options;
            }
        }
    }
    state.remainder(&forced)
}
