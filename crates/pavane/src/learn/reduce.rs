//! Forgets learnt clauses, in three tiers (Oh, 2015): those of least glue stay, those of middling glue stay while they
//! are used now and then, and the rest must have been used since the last time.

use std::cmp::Reverse;

use super::clauses::{ClauseId, Kind, Notes};
use super::solver::Solver;
use super::tuning::{CORE_GLUE, DROPPED_PART};
use crate::Stop;

impl Solver<'_> {
    /// At the root, where all is propagated.
    pub(super) fn reduce(&mut self) {
        self.statistics.reductions += 1;
        self.schedule.reduced_at = self.statistics.conflicts;
        let mut idle: Vec<ClauseId> = self.clauses.of_kind(Kind::Learnt).collect();
        idle.retain(|&clause| {
            let notes = self.clauses.notes(clause);
            self.clauses.set_notes(clause, Notes { lives: notes.lives.saturating_sub(1), ..notes });
            notes.lives == 0 && u32::from(notes.glue) > CORE_GLUE
        });
        self.drop_worst(idle, DROPPED_PART);
    }

    /// Forgets most clauses of every tier if the memory limit is reached. Fails if that does not help.
    pub(super) fn keep_within_memory(&mut self) -> Result<(), Stop> {
        if self.draw(0).is_ok() {
            return Ok(());
        }
        self.retreat(0);
        self.statistics.squeezes += 1;
        let before = self.clauses.words.len();
        self.drop_worst(self.clauses.of_kind(Kind::Learnt).collect(), DROPPED_PART);
        // With less to gain, all the time would go on forgetting.
        if self.clauses.words.len() > before - before / 4 { Err(Stop::MemoryLimit) } else { self.draw(0) }
    }

    fn drop_worst(&mut self, mut clauses: Vec<ClauseId>, part: f64) {
        self.work += 60 * clauses.len() as u64;
        clauses.sort_by_cached_key(|&it| Reverse((self.clauses.notes(it).glue, self.clauses.span(it).len())));
        for &clause in &clauses[..(part * clauses.len() as f64) as usize] {
            self.clauses.set_notes(clause, Notes::of(Kind::Dropped));
        }
        self.sweep();
    }

    /// Takes the settled literals out of the clauses that stay, closes the gaps, and watches afresh. Reasons at the root are never read,
    /// so no other reference to a clause is left.
    fn sweep(&mut self) {
        self.work += (2 * self.clauses.words.len() + 4 * self.watches.len()) as u64;
        // A proof must keep what holds at the root, though its reasons go.
        for place in self.schedule.swept..self.trail.literals.len() {
            self.log.derive(&self.trail.literals[place..=place]);
        }
        for watches in &mut self.watches {
            watches.clear();
        }
        if self.schedule.swept < self.trail.literals.len() || self.statistics.reductions == 1 {
            self.schedule.swept = self.trail.literals.len();
            for implications in &mut self.implications {
                self.work += 4 + 6 * implications.len() as u64;
                implications.retain(|&literal| self.trail.value(literal) <= 0);
                implications.sort_unstable();
                implications.dedup();
            }
        }
        let mut end = 0;
        let mut next = 0;
        let mut open = Vec::new();
        while let Some(clause) = self.clauses.at(next) {
            let notes = self.clauses.notes(clause);
            let literals = self.clauses.literals(clause);
            next = self.clauses.span(clause).end;
            let stays = matches!(notes.kind, Kind::Given | Kind::Learnt)
                && !literals.iter().any(|&it| self.holds(it));
            open.clear();
            open.extend(literals.iter().filter(|&&literal| stays && self.trail.value(literal) == 0));
            if stays && open.len() < literals.len() {
                self.log.derive(&open);
            }
            if notes.kind != Kind::Given && open.len() < literals.len() {
                self.log.delete(literals);
            }
            match open[..] {
                [] => {}
                [first, second] => self.add_binary(first, second),
                _ => {
                    let moved = self.clauses.write(end, &open, notes);
                    self.watch(moved);
                    end = self.clauses.span(moved).end;
                }
            }
        }
        self.clauses.words.truncate(end);
    }
}
