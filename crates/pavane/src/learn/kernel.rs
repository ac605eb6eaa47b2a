//! The two loops that take most of the time: over implications, and over watches.
//!
//! Their time goes on branches that cannot be predicted, so both write first and let the outcome move a pointer.
//! They index without checks. That rests on one invariant: every literal in the solver is of a variable that it has,
//! and every watch is of a stored clause of three literals or more. A literal's value is looked up, with a check,
//! before it is stored, and each sweep makes the watches afresh.

use std::hint::select_unpredictable;

use super::clauses::{HEADER, Watch};
use super::literal::Literal;
use super::solver::Solver;
use super::trail::{Fact, Reason};
use super::tuning::WATCH_BATCH;

impl Solver<'_> {
    /// Follows the implications of all new literals, and of those that they bring. Returns `false` on a conflict.
    #[inline(always)]
    pub(super) fn visit_implications(&mut self) -> bool {
        let level = self.trail.level();
        let mut len = self.trail.literals.len();
        let mut next = self.implied;
        let trail = self.trail.literals.as_mut_ptr();
        let values = self.trail.values.as_mut_ptr();
        let facts = self.trail.facts.as_mut_ptr();
        let mut unused = Fact { reason: Reason::Decision, level, place: 0 };
        let mut conflict = None;
        let mut work = 0;
        // SAFETY: the literals index their tables, by the invariant. The trail has room for every variable and one
        // place more, and `len` passes only places that were written, each for a variable that had no value.
        unsafe {
            'trail: while next < len {
                let cause = *trail.add(next);
                let implications = self.implications.get_unchecked(cause.index());
                next += 1;
                work += 20 + 3 * implications.len();
                for &implied in implications {
                    let value = *values.add(implied.index());
                    if value < 0 {
                        conflict = Some([!cause, implied]);
                        break 'trail;
                    }
                    *values.add(implied.index()) = 1;
                    *values.add((!implied).index()) = -1;
                    *select_unpredictable(value == 0, facts.add(implied.variable()), &raw mut unused) =
                        Fact { reason: Reason::Binary(!cause), level, place: len as u32 };
                    *trail.add(len) = implied;
                    len += usize::from(value == 0);
                }
            }
            self.trail.literals.set_len(len);
        }
        self.implied = next;
        self.work += work as u64;
        if let Some(literals) = conflict {
            self.analysis.set_conflict(literals);
        }
        conflict.is_none()
    }

    /// Takes the watches whose blockers are not true out of the lists of some new literals.
    #[inline(always)]
    fn unblock(&mut self, unblocked: &mut Vec<(Watch, Literal)>) {
        let values = self.trail.values.as_slice();
        while self.watched < self.implied && unblocked.len() < WATCH_BATCH {
            let literal = self.trail.literals[self.watched];
            let watches = &mut self.watches[literal.index()];
            self.watched += 1;
            self.work += 3 * watches.len() as u64;
            unblocked.reserve(watches.len());
            let mut kept = 0;
            let mut taken = unblocked.len();
            let list = watches.as_mut_ptr();
            // SAFETY: blockers index the values, by the invariant. `kept` never passes `place`, room was reserved
            // for the whole list, and both new lengths count only places that were written.
            unsafe {
                for place in 0..watches.len() {
                    let watch = *list.add(place);
                    let is_blocked = *values.get_unchecked(watch.blocker.index()) > 0;
                    *list.add(kept) = watch;
                    *unblocked.as_mut_ptr().add(taken) = (watch, !literal);
                    kept += usize::from(is_blocked);
                    taken += usize::from(!is_blocked);
                }
                watches.set_len(kept);
                unblocked.set_len(taken);
            }
        }
    }

    /// For some new literals, finds another watch for each clause that watches the negation, or else propagates that
    /// clause. Returns `false` on a conflict.
    #[inline(always)]
    pub(super) fn visit_watches(&mut self) -> bool {
        let mut unblocked = std::mem::take(&mut self.unblocked);
        self.unblock(&mut unblocked);
        self.work += 22 * unblocked.len() as u64;
        let mut conflict = None;
        let mut rest = unblocked.iter();
        for &(Watch { clause, .. }, falsified) in &mut rest {
            // SAFETY: by the invariant, a header and at least three literals lie at `clause`, and those index the
            // values and the watches. The place to resume at is always that of one of the literals.
            let (other, watched, is_unit) = unsafe {
                let header = self.clauses.words.as_mut_ptr().add(clause.0 as usize);
                let literals = header.add(HEADER);
                let value = |literal: Literal| *self.trail.values.get_unchecked(literal.index());
                let other = Literal((*literals).0 ^ (*literals.add(1)).0 ^ falsified.0);
                let mut watched = falsified;
                if value(other) <= 0 {
                    // The search goes round from where the last one ended (Gent, 2013).
                    let len = (*header).index();
                    let mut place = (*header.add(1)).index();
                    for _ in 2..len {
                        if value(*literals.add(place)) >= 0 {
                            watched = literals.add(place).replace(falsified);
                            *header.add(1) = Literal(place as u32);
                            break;
                        }
                        place = select_unpredictable(place + 1 == len, 2, place + 1);
                    }
                    *literals = other;
                    *literals.add(1) = watched;
                }
                self.watches.get_unchecked_mut((!watched).index()).push(Watch { blocker: other, clause });
                (other, watched, value(other) <= 0)
            };
            if is_unit & (watched == falsified) {
                if self.trail.value(other) < 0 {
                    conflict = Some(clause);
                    break;
                }
                self.trail.assign(other, Reason::Clause(clause));
            }
        }
        for &(watch, falsified) in rest {
            self.watches[(!falsified).index()].push(watch);
        }
        unblocked.clear();
        self.unblocked = unblocked;
        let Some(clause) = conflict else { return true };
        self.analysis.set_conflict(self.clauses.literals(clause).iter().copied());
        self.analysis.conflict_clause = Some(clause);
        false
    }
}
