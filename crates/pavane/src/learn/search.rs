//! The main loop: propagate, then learn from a conflict or decide.

use super::literal::Literal;
use super::solver::Solver;
use crate::{Meter, Stop};

#[derive(Debug, PartialEq)]
pub(crate) enum Verdict {
    /// Every variable has a value, and every constraint and assumption holds.
    Satisfied,
    /// These assumptions, the core, cannot hold together. If there are none, the constraints conflict by themselves.
    Refuted(Vec<Literal>),
    Paused,
}

impl Solver<'_> {
    /// From now on these literals must hold, in place of those assumed before.
    pub fn assume(&mut self, assumptions: &[Literal]) {
        self.retreat(0);
        self.assumptions = assumptions.to_vec();
    }

    /// Works until the meter reads about `until`. The next call goes on from there, also after an error.
    pub fn solve(&mut self, meter: &mut Meter, until: u64) -> Result<Verdict, Stop> {
        while !self.is_refuted {
            self.bill(meter)?;
            if meter.work() >= until {
                return Ok(Verdict::Paused);
            }
            if !self.propagate() {
                self.resolve_conflict();
                continue;
            }
            let level = self.trail.level();
            self.keep_within_memory()?;
            if self.trail.level() < level || self.interlude(meter)? {
                continue;
            }
            if let Some(&assumption) = self.assumptions.get(level as usize) {
                match self.trail.value(assumption) {
                    0 => self.trail.decide(assumption),
                    1 => self.trail.open_level(),
                    _ => return Ok(Verdict::Refuted(self.core(assumption))),
                }
            } else if let Some(decision) = self.next_decision() {
                self.work += 40;
                self.trail.decide(decision);
            } else {
                return Ok(Verdict::Satisfied);
            }
        }
        Ok(Verdict::Refuted(Vec::new()))
    }

    fn resolve_conflict(&mut self) {
        if self.trail.level() == 0 {
            return self.refute();
        }
        if self.schedule.is_stable {
            self.update_target();
        }
        let glue = self.learn();
        self.note_conflict(glue);
    }

    /// An assumption that is false, and those that made it so.
    fn core(&mut self, failed: Literal) -> Vec<Literal> {
        self.analysis.set_conflict([failed]);
        let mut core = self.decisions_behind_conflict();
        core.push(failed);
        core
    }

    /// Tells the meter of the work since the last time.
    #[inline]
    pub(super) fn bill(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        meter.spend(self.work - std::mem::replace(&mut self.billed, self.work))
    }
}
