//! Adds variables and constraints, and draws their memory from the limit. Each addition goes back to the root.

use super::clauses::{ClauseId, Kind, Notes, Watch};
use super::literal::Literal;
use super::sink::Meaning;
use super::solver::{Hook, Solver};
use super::trail::Reason;
use super::tuning::PAIRWISE;
use crate::Stop;

/// All with room to grow: a variable's place in every table, an implication, a hook with its literal, and a word of
/// a clause with its part of the watches.
const VARIABLE_BYTES: usize = 320;
const IMPLICATION_BYTES: usize = 8;
pub(super) const HOOK_BYTES: usize = 56;
const WORD_BYTES: usize = 12;
/// Clauses are found by 32 bits.
const MAX_WORDS: usize = 1 << 31;

impl Solver<'_> {
    /// Makes sure that what is held, and these further bytes, are drawn from the memory limit.
    pub fn draw(&mut self, bytes: usize) -> Result<(), Stop> {
        let needed = self.fixed_bytes + bytes + WORD_BYTES * self.clauses.words.len();
        if needed > self.reserved {
            if self.clauses.words.len() > MAX_WORDS {
                return Err(Stop::MemoryLimit);
            }
            self.memory.resize(needed + needed / 8)?;
            self.reserved = needed + needed / 8;
        }
        self.fixed_bytes += bytes;
        Ok(())
    }

    /// Returns its positive literal.
    pub fn add_variable(&mut self, meaning: Meaning) -> Result<Literal, Stop> {
        self.draw(VARIABLE_BYTES)?;
        self.work += 60;
        self.trail.add_variable();
        self.analysis.add_variable();
        self.phases.add_variable();
        self.heap.add_variable(self.random.f32());
        self.implications.extend([Vec::new(), Vec::new()]);
        self.watches.extend([Vec::new(), Vec::new()]);
        self.log.meanings.push(meaning);
        Ok(Literal::new(self.variable_count() - 1, true))
    }

    /// At least one of the literals must hold.
    pub fn add_clause(&mut self, literals: &[Literal]) -> Result<(), Stop> {
        self.backtrack(0);
        self.draw(0)?;
        self.work += 30 + 8 * literals.len() as u64;
        let mut open: Vec<Literal> =
            literals.iter().copied().filter(|&it| self.trail.value(it) >= 0).collect();
        open.sort_unstable();
        open.dedup();
        let is_tautology = open.windows(2).any(|pair| pair[0] == !pair[1]);
        if !is_tautology && !open.iter().any(|&literal| self.holds(literal)) {
            self.attach_at_root(&open, Notes::of(Kind::Given));
        }
        Ok(())
    }

    /// Adds a clause that the model of a proof lacks, but implies by unit propagation.
    pub(super) fn add_implied_clause(&mut self, literals: &[Literal]) -> Result<(), Stop> {
        self.log.derive(literals);
        self.add_clause(literals)
    }

    /// At most `most` of the literals may hold. No two have the same variable.
    pub fn add_at_most(&mut self, most: usize, literals: &[Literal]) -> Result<(), Stop> {
        if most != 1 {
            let negated: Vec<Literal> = literals.iter().map(|&literal| !literal).collect();
            return self.add_at_least(literals.len().saturating_sub(most), &negated);
        }
        self.backtrack(0);
        if let Some(&chosen) = literals.iter().find(|&&literal| self.holds(literal)) {
            return literals.iter().filter(|&&it| it != chosen).try_for_each(|&it| self.add_clause(&[!it]));
        }
        if literals.len() <= PAIRWISE {
            self.draw(0)?;
            for (place, &first) in literals.iter().enumerate() {
                for &second in &literals[..place] {
                    self.add_binary(!first, !second);
                }
            }
            return Ok(());
        }
        self.draw(HOOK_BYTES * literals.len())?;
        for &literal in literals {
            self.hook(literal, Hook::Group(self.groups.len() as u32));
        }
        self.groups.push(literals.iter().copied());
        Ok(())
    }

    pub(super) fn hook(&mut self, literal: Literal, hook: Hook) {
        if self.hooks.len() <= literal.index() {
            self.hooks.resize(literal.index() + 1, Vec::new());
        }
        self.hooks[literal.index()].push(hook);
        self.work += 15;
    }

    pub(super) fn add_binary(&mut self, first: Literal, second: Literal) {
        self.implications[(!first).index()].push(second);
        self.implications[(!second).index()].push(first);
        self.fixed_bytes += 2 * IMPLICATION_BYTES;
        self.work += 20;
    }

    pub(super) fn watch(&mut self, clause: ClauseId) {
        let literals = self.clauses.literals(clause);
        assert!(literals.len() > 2, "the kernel relies on it");
        self.watches[(!literals[0]).index()].push(Watch { blocker: literals[1], clause });
        self.watches[(!literals[1]).index()].push(Watch { blocker: literals[0], clause });
    }

    /// Stores a clause that is not empty, and returns it as a reason for its first literal.
    pub(super) fn attach(&mut self, literals: &[Literal], notes: Notes) -> Reason {
        match *literals {
            [_] => Reason::Decision,
            [first, second] => {
                self.add_binary(first, second);
                Reason::Binary(second)
            }
            _ => {
                let clause = self.clauses.add(literals, notes);
                self.watch(clause);
                Reason::Clause(clause)
            }
        }
    }

    /// Stores a clause none of whose literals has a value.
    pub(super) fn attach_at_root(&mut self, literals: &[Literal], notes: Notes) {
        match *literals {
            [] => self.refute(),
            [only] => self.trail.assign(only, Reason::Decision),
            _ => drop(self.attach(literals, notes)),
        }
    }

    pub(super) fn refute(&mut self) {
        self.is_refuted = true;
        self.log.derive(&[]);
    }
}
