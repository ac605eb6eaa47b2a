//! When to restart, and what to do between two runs.
//!
//! Two modes take turns (Oh, 2015). The focused one restarts as soon as its clauses get worse, which suits
//! refutations. The stable one restarts seldom and keeps to its target, which suits problems with solutions.

use super::solver::Solver;
use super::tuning::{
    FOCUSED_DECAY, FOCUSED_RUN, FOCUSED_TURNS, MODE_LENGTH, RECENT_WEIGHT, REDUCTION_GAP, REPHASING_GAP,
    RESTART_MARGIN, STABLE_DECAY, STABLE_RUN, USUAL_WEIGHT,
};
use crate::{Meter, Stop};

/// 1, 1, 2, 1, 1, 2, 4, ... from `index` 1.
pub(crate) fn luby(mut index: u64) -> u64 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}

/// The times are counts of conflicts, unless they are called work.
#[derive(Default)]
pub(super) struct Schedule {
    pub is_stable: bool,
    switches: u64,
    switched_at: u64,
    restarted_at: u64,
    stable_runs: u64,
    pub reduced_at: u64,
    rephased_at: u64,
    rephasings: u64,
    /// The work when each of these last ended.
    pub vivified_work: u64,
    pub walked_work: u64,
    /// The literals that held at the root at the last sweep.
    pub swept: usize,
    /// Moving means of the glue.
    recent_glue: f64,
    usual_glue: f64,
}

impl Solver<'_> {
    /// The mean number of levels in a learnt clause, once there is one.
    pub fn usual_glue(&self) -> Option<f64> {
        (self.statistics.conflicts > 0).then_some(self.schedule.usual_glue)
    }

    pub(super) fn note_conflict(&mut self, glue: u32) {
        self.statistics.conflicts += 1;
        let schedule = &mut self.schedule;
        let first = 1.0 / self.statistics.conflicts as f64;
        schedule.recent_glue += (f64::from(glue) - schedule.recent_glue) * first.max(RECENT_WEIGHT);
        schedule.usual_glue += (f64::from(glue) - schedule.usual_glue) * first.max(USUAL_WEIGHT);
        self.heap.decay(if schedule.is_stable { STABLE_DECAY } else { FOCUSED_DECAY });
    }

    /// Does whatever is due, where all is propagated. Returns whether anything was.
    pub(super) fn interlude(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        let conflicts = self.statistics.conflicts;
        let schedule = &mut self.schedule;
        let run = conflicts - schedule.restarted_at;
        if run == 0 {
            return Ok(false);
        }
        let reduction_gap = REDUCTION_GAP * ((self.statistics.reductions + 1) as f64).sqrt();
        let turns = if schedule.is_stable { 1 } else { FOCUSED_TURNS };
        let mode_length = MODE_LENGTH * turns * (schedule.switches / 2 + 1);
        if conflicts - schedule.reduced_at >= reduction_gap as u64 {
            self.retreat(0);
            self.vivify(meter)?;
            if !self.is_refuted {
                self.reduce();
            }
        } else if conflicts - schedule.switched_at >= mode_length {
            schedule.is_stable = !schedule.is_stable;
            schedule.switches += 1;
            schedule.switched_at = conflicts;
            self.retreat(0);
            self.phases.forget_target();
        } else if conflicts - schedule.rephased_at >= REPHASING_GAP * (schedule.rephasings + 1) {
            self.rephase(meter)?;
        } else if schedule.is_stable && run >= STABLE_RUN * luby(schedule.stable_runs + 1) {
            schedule.stable_runs += 1;
            self.restart();
        } else if !schedule.is_stable
            && run >= FOCUSED_RUN
            && schedule.recent_glue > RESTART_MARGIN * schedule.usual_glue
        {
            self.restart();
        } else {
            return Ok(false);
        }
        self.schedule.restarted_at = conflicts;
        Ok(true)
    }

    /// Keeps the levels that would be decided again (van der Tak, Ramos and Heule, 2011).
    fn restart(&mut self) {
        self.statistics.restarts += 1;
        let Some(next) = self.next_variable() else { return };
        let assumed = self.assumed_level().min(self.trail.level()) as usize;
        let outranks = |&&start: &&u32| {
            self.heap.activity(self.trail.literals[start as usize].variable()) > self.heap.activity(next)
        };
        let kept = assumed + self.trail.starts[assumed..].iter().take_while(outranks).count();
        self.retreat(kept as u32);
    }

    fn rephase(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        self.retreat(self.assumed_level());
        self.schedule.rephasings += 1;
        self.schedule.rephased_at = self.statistics.conflicts;
        if self.schedule.is_stable {
            self.phases.saved.copy_from_slice(&self.phases.target);
        }
        self.walk(meter)?;
        self.phases.forget_target();
        Ok(())
    }
}
