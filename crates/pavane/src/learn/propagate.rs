//! Unit propagation, the cheapest constraints first, and going back.

use super::bounds::Visit;
use super::literal::Literal;
use super::solver::{Hook, Solver};
use super::trail::Reason;

impl Solver<'_> {
    /// Makes every forced move. Returns `false` on a conflict, which it leaves in the analysis.
    pub(super) fn propagate(&mut self) -> bool {
        loop {
            if !self.visit_implications() {
                return false;
            }
            if self.hooks.is_empty() {
                self.hooked = self.implied;
            }
            let is_consistent = if self.hooked < self.implied {
                (self.hooked..self.implied).all(|place| {
                    self.hooked += 1;
                    let literal = self.trail.literals[place];
                    self.hooks.get(literal.index()).is_none_or(Vec::is_empty) || self.visit_hooks(literal)
                })
            } else if self.watched < self.implied {
                self.visit_watches()
            } else if let Some(is_consistent) = self.filter_table() {
                is_consistent
            } else {
                return true;
            };
            if !is_consistent {
                return false;
            }
        }
    }

    fn visit_hooks(&mut self, literal: Literal) -> bool {
        let mut next = 0;
        while let Some(&hook) = self.hooks[literal.index()].get(next) {
            next += 1;
            match hook {
                Hook::Group(group) => {
                    let group = &self.groups[group as usize];
                    self.work += 10 + 2 * group.len() as u64;
                    for &rival in group {
                        let value = self.trail.value(rival);
                        if value == 0 {
                            self.trail.assign(!rival, Reason::Binary(!literal));
                        } else if value > 0 && rival != literal {
                            self.analysis.set_conflict([!literal, !rival]);
                            return false;
                        }
                    }
                }
                Hook::Bound { bound, slot } => match self.visit_bound(bound, slot) {
                    Visit::Moved => {
                        next -= 1;
                        self.hooks[literal.index()].swap_remove(next);
                    }
                    Visit::Stays => {}
                    Visit::Fails => return false,
                },
                Hook::Table { table, probe } => {
                    self.work += self.tables.apply(table, probe, self.trail.level())
                }
            }
        }
        true
    }

    /// Takes back every level above this one.
    pub(super) fn backtrack(&mut self, level: u32) {
        let Some(&start) = self.trail.starts.get(level as usize) else { return };
        for literal in self.trail.literals.drain(start as usize..) {
            self.trail.values[literal.index()] = 0;
            self.trail.values[(!literal).index()] = 0;
            self.heap.insert(literal.variable());
        }
        self.trail.starts.truncate(level as usize);
        self.implied = start as usize;
        self.hooked = start as usize;
        self.watched = start as usize;
        self.tables.backtrack(level);
    }
}
