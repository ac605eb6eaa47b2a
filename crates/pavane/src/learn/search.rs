//! The main loop: propagate, then learn from a conflict or decide.

use super::literal::Literal;
use super::solver::Solver;
use super::trail::Reason;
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
                match self.trail.level() {
                    0 => self.refute(),
                    level if level == self.assumed_level() => return Ok(Verdict::Refuted(self.core())),
                    _ => self.resolve_conflict(),
                }
                continue;
            }
            let level = self.trail.level();
            self.keep_within_memory()?;
            if self.trail.level() < level || self.interlude(meter)? {
                continue;
            }
            if level < self.assumed_level() {
                if let Some(core) = self.make_assumptions() {
                    return Ok(Verdict::Refuted(core));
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
        if self.schedule.is_stable {
            self.update_target();
        }
        let glue = self.learn();
        self.note_conflict(glue);
    }

    /// All assumptions share one level, so that thousands of them add nothing to a clause's glue, and no jump back
    /// undoes any.
    pub(super) fn assumed_level(&self) -> u32 {
        u32::from(!self.assumptions.is_empty())
    }

    /// Returns a core on a conflict. Each is propagated before the next, so that has the earliest that will do.
    fn make_assumptions(&mut self) -> Option<Vec<Literal>> {
        self.trail.open_level();
        for place in 0..self.assumptions.len() {
            let assumption = self.assumptions[place];
            self.work += 10;
            match self.trail.value(assumption) {
                0 => self.trail.assign(assumption, Reason::Decision),
                1 => continue,
                _ => {
                    self.analysis.set_conflict([assumption]);
                    return Some([self.core(), vec![assumption]].concat());
                }
            }
            if !self.propagate() {
                return Some(self.core());
            }
        }
        None
    }

    /// The assumptions behind the conflict. It goes back to the root.
    fn core(&mut self) -> Vec<Literal> {
        let core = self.decisions_behind_conflict();
        self.backtrack(0);
        core
    }

    /// Whether a literal is known to hold, whatever is assumed.
    pub fn is_fixed(&self, literal: Literal) -> bool {
        self.holds(literal) && self.trail.fact(literal).level == 0
    }

    /// Tells the meter of the work since the last time.
    #[inline]
    pub fn bill(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        meter.spend(self.work - std::mem::replace(&mut self.billed, self.work))
    }
}
