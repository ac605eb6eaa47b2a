//! When local search gets nearly all the effort: while it keeps finding covers, and no proof is in sight.

use super::effort::Effort;
use super::effort::Technique::{Cores, Local};
use super::tuning::{LATE_SUCCESS, LOCAL_PATIENCE, LONGEST_FIRST_TOUR};

impl Effort {
    /// Whether that holds on a sparse component. A proof is in sight if it seems to need less than has been spent.
    pub(super) fn is_improving_far_from_proof(&self) -> bool {
        let success = self.spent_to_succeed(Local);
        let is_improving = success >= LATE_SUCCESS && self.account(Local).spent <= LOCAL_PATIENCE * success;
        if !is_improving || !self.cores.is_sparse {
            return false;
        }
        let nearest = self.leader().1.min(self.table_forecast.unwrap_or(f64::INFINITY));
        nearest.min(self.core_forecast()) > self.scheduler.spent as f64
    }

    /// The work in which cores would close the gap at their recent pace. On a vast component they never keep it up.
    fn core_forecast(&self) -> f64 {
        let cores = &self.cores;
        if !self.is_enabled(Cores) || cores.tour > LONGEST_FIRST_TOUR {
            return f64::INFINITY;
        }
        let (spent_then, rise_then) = self.milestone(Cores);
        match self.account(Cores).spent - spent_then {
            0 => cores.tour as f64,
            work => {
                self.cutoff.saturating_sub(cores.bound) as f64 / (cores.rise() - rise_then + 0.5)
                    * work as f64
            }
        }
    }
}
