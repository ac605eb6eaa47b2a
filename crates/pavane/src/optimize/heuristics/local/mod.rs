//! Local search for covers by item weighting (after Gao, Yao, Weise and Li, and the solver of team Root, PACE 2025).
//!
//! It keeps a set of options that is cheaper than the best cover. A step covers a random needy item, by the option
//! that does best together with the removal that pays for it. Items that stay needy gain weight, until covering them
//! is worth uncovering others. No step takes time that grows with the problem, even one that finds a better cover.

mod ranking;
mod record;
mod selection;
#[cfg(test)]
mod tests;

use fastrand::Rng;

use self::selection::{Appraisal, NONE, Selection};
use super::tuning::{
    CANDIDATES, CORE_DEPTH, RANDOM_STEP_RARITY, REMOTENESS, REPORT_SPACING, UNSIFTED_OPTIONS,
};
use crate::optimize::bound::lagrange::{core, reduced_costs};
use crate::optimize::context::Context;
use crate::optimize::matrix::Matrix;
use crate::{Meter, Stop};

pub(crate) struct LocalSearch {
    selection: Selection,
    /// The option removed last. Taking it would only undo that.
    last_removed: u32,
    /// The cost of the recorded cover, until it is reported.
    unreported: Option<u128>,
    rng: Rng,
}

impl LocalSearch {
    /// A search from a cover of a matrix in which every item has a need, and the part that it keeps to: the
    /// cover's options and those with low reduced costs.
    pub fn around(
        whole: &Matrix,
        cover: &[u32],
        prices: &[f64],
        seed: u64,
        meter: &mut Meter,
    ) -> Option<(Matrix, Self)> {
        if whole.item_count() == 0 {
            return None;
        }
        // With equal costs, prices say little about which options are good.
        let keeps_all =
            whole.has_equal_costs() && whole.option_count() < UNSIFTED_OPTIONS * whole.item_count();
        let mut is_kept = vec![keeps_all; whole.option_count()];
        if !keeps_all {
            for &option in core(whole, &reduced_costs(whole, prices), CORE_DEPTH).iter().chain(cover) {
                is_kept[option as usize] = true;
            }
        }
        let (items, options) = by_neighbourhood(whole, is_kept);
        let part = Matrix::new(whole.select(&items, &options));
        let mut is_taken = vec![false; whole.option_count()];
        for &option in cover {
            is_taken[option as usize] = true;
        }
        let mut selection = Selection::new(&part);
        for own in part.option_numbers().filter(|&own| is_taken[options[own as usize] as usize]) {
            selection.take(&part, own);
        }
        meter.spend(4 * whole.size() + 8 * part.size() + selection.take_work()).ok()?;
        let rng = Rng::with_seed(seed);
        Some((part, Self { selection, last_removed: NONE, unreported: None, rng }))
    }

    /// Searches the context's matrix, which is the one it started on, for `budget` work. A report takes a pass over
    /// the problem, so better covers wait for the next one, and a turn is long enough to pay for its last.
    pub fn run(&mut self, context: &mut Context, budget: u64) -> Result<(), Stop> {
        let matrix = context.matrix;
        let spacing = REPORT_SPACING * context.whole.size();
        let deadline = context.meter.work() + budget.max(spacing);
        let mut next_report = context.meter.work() + spacing;
        while context.meter.spend(self.selection.take_work()).is_ok() && context.meter.work() < deadline {
            if self.unreported.is_some() && context.meter.work() >= next_report {
                self.report(context);
                next_report = context.meter.work() + spacing;
            }
            let cutoff = context.cutoff().min(self.unreported.unwrap_or(u128::MAX));
            if self.selection.needy.is_empty() {
                self.leave_cover(matrix, cutoff);
            } else if !self.step(matrix, cutoff) {
                break;
            }
        }
        self.report(context);
        context.meter.check()
    }

    fn report(&mut self, context: &mut Context) {
        if self.unreported.take().is_some() {
            context.suggest(&self.selection.record.best());
        }
    }

    /// Records the cover, less its spare options, and uncovers a random item.
    fn leave_cover(&mut self, matrix: &Matrix, cutoff: u128) {
        let selection = &mut self.selection;
        selection.release();
        while let Some(spare) = selection.least_useful().filter(|&option| selection.rate(option) == 0.0) {
            selection.remove(matrix, spare);
        }
        if selection.cost < cutoff {
            selection.record.keep();
            self.unreported = Some(selection.cost);
        }
        let options = matrix.options_of(self.rng.u32(matrix.item_numbers()));
        let holder = options.iter().find(|&&option| selection.record.is_taken(option));
        self.last_removed = *holder.expect("every item is covered");
        selection.remove(matrix, self.last_removed);
    }

    /// Takes an option, and removes others until the cost is below `cutoff`. Gives `false` if it cannot be.
    #[inline(always)]
    fn step(&mut self, matrix: &Matrix, cutoff: u128) -> bool {
        let farthest = self.selection.least_useful();
        let price = farthest.map_or(0.0, |option| REMOTENESS * self.selection.rate(option));
        let Some((option, partner)) = self.choose(matrix, price) else { return true };
        let selection = &mut self.selection;
        selection.take(matrix, option);
        let mut first = if partner == NONE { farthest } else { Some(partner) };
        while selection.cost >= cutoff {
            self.last_removed = first.take().or_else(|| selection.least_useful()).unwrap_or(selection.newest);
            if self.last_removed == NONE {
                return false;
            }
            selection.remove(matrix, self.last_removed);
        }
        if let Some(&item) = self.rng.choice(&selection.needy) {
            selection.add_weight(matrix, item);
        }
        true
    }

    /// An option for a random needy item, and its partner.
    #[inline(always)]
    fn choose(&mut self, matrix: &Matrix, price: f32) -> Option<(u32, u32)> {
        let mut options = matrix.options_of(*self.rng.choice(&self.selection.needy)?);
        let most = if self.rng.u32(..RANDOM_STEP_RARITY) == 0 { 1 } else { CANDIDATES };
        if options.len() > most {
            options = &options[self.rng.usize(..=options.len() - most)..][..most];
        }
        let mut best = (NONE, Appraisal { worth: f32::NEG_INFINITY, age: 0, partner: NONE });
        for &option in options {
            if (option == self.last_removed && options.len() > 1) || self.selection.record.is_taken(option) {
                continue;
            }
            let found = self.selection.appraise(matrix, option, price);
            if (found.worth, found.age) > (best.1.worth, best.1.age) {
                best = (option, found);
            }
        }
        (best.0 != NONE).then_some((best.0, best.1.partner))
    }
}

/// All items and the options that `is_left`, breadth first, so that what a step touches lies together in memory.
fn by_neighbourhood(matrix: &Matrix, mut is_left: Vec<bool>) -> (Vec<u32>, Vec<u32>) {
    let mut is_new = vec![true; matrix.item_count()];
    let mut items = Vec::with_capacity(matrix.item_count());
    let mut options = Vec::new();
    let mut next = 0;
    for first in matrix.item_numbers() {
        items.extend(std::mem::take(&mut is_new[first as usize]).then_some(first));
        while let Some(&item) = items.get(next) {
            next += 1;
            for &option in matrix.options_of(item) {
                if std::mem::take(&mut is_left[option as usize]) {
                    options.push(option);
                    let held = matrix.items_of(option).iter();
                    items.extend(held.filter(|&&other| std::mem::take(&mut is_new[other as usize])));
                }
            }
        }
    }
    (items, options)
}
