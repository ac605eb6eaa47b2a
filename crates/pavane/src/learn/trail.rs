//! The literals that hold, in the order in which they came to, each with its reason.

use super::clauses::ClauseId;
use super::literal::Literal;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reason {
    Decision,
    /// The other literal of a clause of two. It is false.
    Binary(Literal),
    /// The literal is the first of this clause.
    Clause(ClauseId),
    /// These two become clauses when they are asked for.
    Bound(u32),
    Table(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Fact {
    pub reason: Reason,
    pub level: u32,
    /// Its place on the trail.
    pub place: u32,
}

#[derive(Default)]
pub(super) struct Trail {
    /// By literal: 1 if it is true, -1 if it is false.
    pub values: Vec<i8>,
    /// By variable. Only those of assigned variables mean anything.
    pub facts: Vec<Fact>,
    pub literals: Vec<Literal>,
    /// Where each level but the root starts.
    pub starts: Vec<u32>,
}

impl Trail {
    pub fn add_variable(&mut self) {
        self.values.extend([0, 0]);
        // The kernel writes one place ahead.
        self.literals.reserve(self.facts.len() + 2 - self.literals.len());
        self.facts.push(Fact { reason: Reason::Decision, level: 0, place: 0 });
    }

    #[inline(always)]
    pub fn value(&self, literal: Literal) -> i8 {
        self.values[literal.index()]
    }

    #[inline(always)]
    pub fn fact(&self, literal: Literal) -> Fact {
        self.facts[literal.variable()]
    }

    #[inline(always)]
    pub fn level(&self) -> u32 {
        self.starts.len() as u32
    }

    #[inline(always)]
    pub fn assign(&mut self, literal: Literal, reason: Reason) {
        debug_assert_eq!(self.value(literal), 0);
        self.values[literal.index()] = 1;
        self.values[(!literal).index()] = -1;
        self.facts[literal.variable()] =
            Fact { reason, level: self.level(), place: self.literals.len() as u32 };
        self.literals.push(literal);
    }

    pub fn open_level(&mut self) {
        self.starts.push(self.literals.len() as u32);
    }

    pub fn decide(&mut self, literal: Literal) {
        self.open_level();
        self.assign(literal, Reason::Decision);
    }
}
