//! Shortens the better learnt clauses by making their literals false one at a time, until a conflict shows that fewer
//! would do (Luo et al., 2017).

use super::clauses::{ClauseId, Kind, Notes};
use super::literal::Literal;
use super::solver::Solver;
use super::tuning::{VIVIFIED_GLUE, VIVIFYING_PART};
use crate::{Meter, Stop};

impl Solver<'_> {
    /// From the root, and back to it.
    pub(super) fn vivify(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let until = self.work + ((self.work - self.schedule.vivified_work) as f64 * VIVIFYING_PART) as u64;
        let is_due = |&clause: &ClauseId| {
            let notes = self.clauses.notes(clause);
            !notes.is_vivified && notes.lives > 0 && u32::from(notes.glue) <= VIVIFIED_GLUE
        };
        let mut due: Vec<ClauseId> = self.clauses.of_kind(Kind::Learnt).filter(is_due).collect();
        due.sort_by_cached_key(|&clause| (self.clauses.notes(clause).glue, self.clauses.span(clause).len()));
        for clause in due {
            if self.work >= until || self.is_refuted {
                break;
            }
            self.vivify_clause(clause);
            self.bill(meter)?;
        }
        self.schedule.vivified_work = self.work;
        Ok(())
    }

    fn vivify_clause(&mut self, clause: ClauseId) {
        let notes = Notes { is_vivified: true, ..self.clauses.notes(clause) };
        self.clauses.set_notes(clause, notes);
        let mut literals = self.clauses.literals(clause).to_vec();
        if literals.iter().any(|&literal| self.holds(literal)) {
            return;
        }
        literals
            .sort_by(|a, b| self.heap.activity(b.variable()).total_cmp(&self.heap.activity(a.variable())));
        let shorter = self.needed_literals(&literals);
        self.backtrack(0);
        if shorter.len() < literals.len() {
            self.statistics.vivified += (literals.len() - shorter.len()) as u64;
            self.log.derive(&shorter);
            self.clauses.set_notes(clause, Notes::of(Kind::Dropped));
            let glue = usize::from(notes.glue).min(shorter.len() - 1) as u8;
            self.attach_at_root(&shorter, Notes { glue, ..notes });
            if !self.propagate() {
                self.refute();
            }
        }
    }

    /// Those of a clause's literals that cannot all be false.
    fn needed_literals(&mut self, literals: &[Literal]) -> Vec<Literal> {
        let mut needed = Vec::new();
        for &literal in literals {
            if self.holds(literal) {
                needed.push(literal);
                self.analysis.set_conflict([!literal]);
                break;
            }
            if self.trail.value(literal) == 0 {
                self.trail.decide(!literal);
                if !self.propagate() {
                    break;
                }
            }
        }
        needed.extend(self.decisions_behind_conflict().into_iter().map(|decision| !decision));
        needed
    }
}
