//! Local search for covers by item weighting (after Gao, Yao, Weise and Li).
//!
//! It keeps a set of options that is cheaper than the best cover and swaps options in and out. Items that
//! stay uncovered gain weight, until covering them is worth uncovering others.

use fastrand::Rng;

use super::tuning::{CORE_DEPTH, SAMPLES, SCANNED, UNSIFTED_OPTIONS};
use crate::core::sparse_set::SparseSet;
use crate::optimize::bound::lagrange::{core, reduced_costs};
use crate::optimize::context::Context;
use crate::optimize::matrix::Matrix;
use crate::{Meter, Stop};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct OptionScore {
    /// The weight that taking the option would cover, or minus the weight that removing it would uncover.
    score: i64,
    per_cost: f32,
    /// Whether an item of the option changed since it was removed. If not, taking it only undoes that.
    is_fresh: bool,
    changed_at: u64,
}

pub(crate) struct LocalSearch {
    entries: Vec<OptionScore>,
    taken: SparseSet,
    needy: SparseSet,
    counts: Vec<u32>,
    /// The exclusive or of each item's taken options: the option itself while there is just one.
    holders: Vec<u32>,
    weights: Vec<i64>,
    cost: u128,
    step: u64,
    last_taken: u32,
    work: u64,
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
        // With equal costs, prices say little about which options are good.
        let mut options =
            if whole.has_equal_costs() && whole.option_count() < UNSIFTED_OPTIONS * whole.item_count() {
                whole.option_numbers().collect()
            } else {
                [&core(whole, &reduced_costs(whole, prices), CORE_DEPTH), cover].concat()
            };
        options.sort_unstable();
        options.dedup();
        let start: Vec<u32> =
            cover.iter().filter_map(|option| Some(options.binary_search(option).ok()? as u32)).collect();
        let part = Matrix::new(whole.restrict(&[], options.into_iter(), |_| false)?);
        meter.charge(4 * whole.size() + 8 * part.size());
        let search = Self::new(&part, &start, seed);
        Some((part, search))
    }

    fn new(matrix: &Matrix, start: &[u32], seed: u64) -> Self {
        let entry = |(items, &cost): (&[u32], &u128)| OptionScore {
            score: items.len() as i64,
            per_cost: (cost as f64).max(1e-3).recip().max(1e-37) as f32,
            is_fresh: true,
            changed_at: 0,
        };
        let mut search = Self {
            entries: matrix.options.iter().zip(&matrix.costs).map(entry).collect(),
            taken: SparseSet::empty(matrix.option_count()),
            needy: SparseSet::full(matrix.item_count()),
            counts: vec![0; matrix.item_count()],
            holders: vec![0; matrix.item_count()],
            weights: vec![1; matrix.item_count()],
            cost: 0,
            step: 0,
            last_taken: NONE,
            work: 0,
            rng: Rng::with_seed(seed),
        };
        for &option in start.iter() {
            search.take(matrix, option);
        }
        search
    }

    /// Searches the context's matrix, which is the one it started on, for `budget` work.
    pub fn run(&mut self, context: &mut Context, budget: u64) -> Result<(), Stop> {
        let matrix = context.matrix;
        let deadline = context.meter.work() + budget;
        loop {
            context.meter.spend(std::mem::take(&mut self.work) + 30)?;
            if context.meter.work() >= deadline {
                return Ok(());
            }
            self.step += 1;
            if self.needy.members().is_empty() {
                // Spare options go first, so that a run of them is not reported one by one.
                while let Some(spare) =
                    self.least_useful(NONE).filter(|&o| self.entries[o as usize].score == 0)
                {
                    self.remove(matrix, spare);
                }
                context.suggest(self.taken.members());
                self.last_taken = NONE;
            }
            let cutoff = context.cutoff();
            let tabu = std::mem::replace(&mut self.last_taken, NONE);
            if let Some(option) = self.least_useful(tabu).or_else(|| self.least_useful(NONE)) {
                self.remove(matrix, option);
            }
            while let Some(option) = self.most_useful(matrix) {
                let fits = self.cost + matrix.costs[option as usize] < cutoff;
                if !fits && self.last_taken != NONE {
                    break;
                }
                self.take(matrix, option);
                self.last_taken = option;
                while self.cost >= cutoff {
                    let Some(other) = self.least_useful(option).or_else(|| self.least_useful(NONE)) else {
                        return Ok(());
                    };
                    self.remove(matrix, other);
                }
            }
            self.add_weight(matrix);
        }
    }

    /// The best score for its cost, and among equals the option left alone for longest.
    #[inline]
    fn best_of(&self, options: impl Iterator<Item = u32>) -> Option<u32> {
        let mut best = NONE;
        let mut best_merit = f32::NEG_INFINITY;
        let mut best_time = 0;
        for option in options {
            let entry = &self.entries[option as usize];
            let merit = entry.score as f32 * entry.per_cost;
            if merit >= best_merit && (merit > best_merit || entry.changed_at < best_time) {
                best = option;
                best_merit = merit;
                best_time = entry.changed_at;
            }
        }
        (best != NONE).then_some(best)
    }

    fn least_useful(&mut self, tabu: u32) -> Option<u32> {
        let taken = self.taken.members();
        if taken.len() <= SCANNED {
            self.work += taken.len() as u64 + 20;
            return self.best_of(taken.iter().copied().filter(|&option| option != tabu));
        }
        self.work += 4 * SAMPLES as u64;
        let mut rng = self.rng.fork();
        self.best_of((0..SAMPLES).map(|_| taken[rng.usize(..taken.len())]).filter(|&option| option != tabu))
    }

    /// The best option for a random item that is not yet covered.
    fn most_useful(&mut self, matrix: &Matrix) -> Option<u32> {
        let options = matrix.options_of(*self.rng.choice(self.needy.members())?);
        self.work += 2 * options.len() as u64 + 20;
        let untaken = options.iter().copied().filter(|&option| self.entries[option as usize].score > 0);
        let fresh = untaken.clone().filter(|&option| self.entries[option as usize].is_fresh);
        self.best_of(fresh).or_else(|| self.best_of(untaken))
    }

    fn take(&mut self, matrix: &Matrix, option: u32) {
        let score = self.entries[option as usize].score;
        for &item in matrix.items_of(option) {
            let count = self.counts[item as usize];
            let low = matrix.low[item as usize];
            if count + 1 == low {
                self.needy.remove(item);
                self.credit_untaken(matrix, item, -self.weights[item as usize]);
            } else if count == low {
                self.credit_taken(matrix, item, self.weights[item as usize]);
            }
            self.counts[item as usize] += 1;
            self.holders[item as usize] ^= option;
        }
        self.taken.insert(option);
        self.cost += matrix.costs[option as usize];
        self.finish_move(matrix, option, score);
    }

    fn remove(&mut self, matrix: &Matrix, option: u32) {
        let score = self.entries[option as usize].score;
        self.taken.remove(option);
        self.cost -= matrix.costs[option as usize];
        for &item in matrix.items_of(option) {
            self.counts[item as usize] -= 1;
            self.holders[item as usize] ^= option;
            let count = self.counts[item as usize];
            let low = matrix.low[item as usize];
            if count + 1 == low {
                self.needy.insert(item);
                self.credit_untaken(matrix, item, self.weights[item as usize]);
            } else if count == low {
                self.credit_taken(matrix, item, -self.weights[item as usize]);
            }
        }
        self.finish_move(matrix, option, score);
    }

    fn finish_move(&mut self, matrix: &Matrix, option: u32, old_score: i64) {
        let entry = &mut self.entries[option as usize];
        entry.score = -old_score;
        entry.is_fresh = false;
        entry.changed_at = self.step;
        self.work += 5 * matrix.items_of(option).len() as u64 + 20;
    }

    #[inline]
    fn credit_untaken(&mut self, matrix: &Matrix, item: u32, amount: i64) {
        let is_single = matrix.low[item as usize] == 1;
        self.work += matrix.options_of(item).len() as u64 + 8;
        for &option in matrix.options_of(item) {
            if is_single || !self.taken.contains(option) {
                let entry = &mut self.entries[option as usize];
                entry.score += amount;
                entry.is_fresh = true;
            }
        }
    }

    #[inline]
    fn credit_taken(&mut self, matrix: &Matrix, item: u32, amount: i64) {
        if matrix.low[item as usize] == 1 {
            self.entries[self.holders[item as usize] as usize].score += amount;
            return;
        }
        self.work += matrix.options_of(item).len() as u64;
        for &option in matrix.options_of(item).iter().filter(|&&option| self.taken.contains(option)) {
            self.entries[option as usize].score += amount;
        }
    }

    fn add_weight(&mut self, matrix: &Matrix) {
        for &item in self.needy.members() {
            let is_bare = self.counts[item as usize] == 0;
            self.weights[item as usize] += 1;
            self.work += matrix.options_of(item).len() as u64 + 8;
            for &option in matrix.options_of(item) {
                self.entries[option as usize].score +=
                    if is_bare || !self.taken.contains(option) { 1 } else { -1 };
            }
        }
    }
}
