//! The effort that cores get. They have no tree to weigh, so it follows the pace of their bound.

use super::effort::Effort;
use super::effort::Technique::Cores;
use super::tuning::{
    CATCHING_UP_MARGIN, CORE_TOUR, EARLY_TOUR, FAR, LEADING_CORE_SHARE, LEAST_CORE_SHARE, LEVEL_CORE_SHARE,
    LONGEST_FIRST_TOUR, MOST_CORE_SEARCHES, SPARSE, TRAILING_POWER, WEIGHTED_CORE_SHARE,
};
use crate::optimize::matrix::Matrix;

#[derive(Default)]
pub(crate) struct CoreRecord {
    /// The bound before the first search began, and the best of any now.
    pub first_bound: Option<u128>,
    pub bound: u128,
    /// The work of a pass over the component, and whether its items have few options.
    pub tour: u64,
    pub is_sparse: bool,
    /// The searches that there is memory for. Each thread may take its own way.
    pub most_searches: u32,
}

impl CoreRecord {
    pub fn new(matrix: &Matrix) -> Self {
        let options: usize = matrix.needy_items().map(|item| matrix.options_of(item).len()).sum();
        let needs: usize = matrix.low.iter().map(|&low| low as usize).sum();
        Self {
            tour: CORE_TOUR * matrix.size(),
            is_sparse: options <= SPARSE * needs,
            most_searches: MOST_CORE_SEARCHES,
            ..Self::default()
        }
    }

    /// What the searches have added to the first bound.
    pub fn rise(&self) -> f64 {
        (self.bound - self.first_bound.unwrap_or(0)) as f64
    }
}

impl Effort {
    /// Cores get much while their bound leads or is catching up, unless a tree looks closer to its end.
    pub(super) fn core_share(&self) -> f64 {
        let cores = &self.cores;
        let spent = self.account(Cores).spent;
        let all_spent = self.scheduler.spent as f64;
        if cores.tour > self.scheduler.spent.max(LONGEST_FIRST_TOUR) {
            return LEAST_CORE_SHARE;
        }
        if cores.first_bound.is_none() {
            return match (cores.is_sparse, self.has_equal_costs) {
                (true, true) => 1.0,
                (true, false) => WEIGHTED_CORE_SHARE,
                (false, _) => LEAST_CORE_SHARE,
            };
        }
        let (spent_then, rise_then) = self.milestone(Cores);
        // Half a unit is taken to be under way.
        let rise = cores.rise() - rise_then + 0.5;
        let lag = self.bound_without_cores().saturating_add(1).saturating_sub(cores.bound) as f64;
        let catching_up = lag / rise * (spent - spent_then) as f64;
        let mut share = (all_spent / (CATCHING_UP_MARGIN * catching_up + 1.0)).powi(2);
        if lag <= 1.0 && cores.is_sparse {
            share = share.max(LEVEL_CORE_SHARE);
        }
        let (_, nearest) = self.leader();
        if nearest < FAR * all_spent {
            let rises = self.cutoff.saturating_sub(cores.bound) as f64 / rise;
            // Later, each rise takes twice the work of the last.
            let is_early = cores.is_sparse && spent < cores.tour / EARLY_TOUR;
            let forecast = spent as f64 * if is_early { rises } else { rises.exp2() };
            share = share.min((nearest / forecast).powf(TRAILING_POWER));
        }
        share.clamp(LEAST_CORE_SHARE, if self.is_dense_graph { 1.0 } else { LEADING_CORE_SHARE })
    }

    /// Whether a method that needs no linear program looks likely to prove the optimum.
    pub(super) fn may_spare_programs(&self) -> bool {
        let are_cores_ahead = || self.cores.is_sparse && self.core_share() >= 1.0;
        self.is_dense_graph || (self.has_equal_costs && self.is_enabled(Cores) && are_cores_ahead())
    }
}
