//! Learns a clause from a conflict, at its first unique implication point; and finds the assumptions behind one.

use std::ops::Range;

use super::clauses::{ClauseId, Kind, Notes};
use super::literal::Literal;
use super::solver::Solver;
use super::trail::Reason;
use super::tuning::{CORE_GLUE, MIDDLE_GLUE};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    None,
    /// It is in the clause, or follows from what is.
    Seen,
    /// It does not follow from the clause.
    Needed,
}

#[derive(Default)]
pub(super) struct Analysis {
    /// The literals of a clause that are all false, and that clause if it is stored.
    pub conflict: Vec<Literal>,
    pub conflict_clause: Option<ClauseId>,
    pub learnt: Vec<Literal>,
    /// By variable, with the false literals of those that are marked.
    pub marks: Vec<Mark>,
    pub marked: Vec<Literal>,
    /// By level: the last count of glue that met it.
    pub stamps: Vec<u64>,
    pub stamp: u64,
    /// For shrinking: by variable, whether it is yet to be resolved.
    pub is_open: Vec<bool>,
    pub scratch: Vec<Literal>,
    explanation: Vec<Literal>,
}

impl Analysis {
    pub fn add_variable(&mut self) {
        self.marks.push(Mark::None);
        self.is_open.push(false);
    }

    pub fn set_conflict(&mut self, literals: impl IntoIterator<Item = Literal>) {
        self.conflict.clear();
        self.conflict.extend(literals);
        self.conflict_clause = None;
    }

    #[inline(always)]
    pub fn mark(&mut self, literal: Literal, mark: Mark) {
        self.marks[literal.variable()] = mark;
        self.marked.push(literal);
    }

    fn unmark_all(&mut self) {
        for literal in self.marked.drain(..) {
            self.marks[literal.variable()] = Mark::None;
        }
    }

    /// The number of different levels. They are stamped.
    pub fn glue(&mut self, levels: impl Iterator<Item = u32>) -> u32 {
        self.stamp += 1;
        let mut glue = 0;
        for level in levels {
            glue += u32::from(std::mem::replace(&mut self.stamps[level as usize], self.stamp) != self.stamp);
        }
        glue
    }
}

/// The false literals that forced another. It borrows nothing, so the solver may change between two of them.
pub(super) enum Causes {
    One(Option<Literal>),
    Words(Range<usize>),
}

impl Causes {
    #[inline(always)]
    pub fn next(&mut self, solver: &Solver) -> Option<Literal> {
        match self {
            Self::One(cause) => cause.take(),
            Self::Words(places) => places.next().map(|place| solver.clauses.words[place]),
        }
    }
}

impl Notes {
    pub(super) fn learnt(glue: u32) -> Self {
        let lives = if glue <= MIDDLE_GLUE { 2 } else { 1 };
        Self { glue: glue.min(u8::MAX.into()) as u8, lives, ..Self::of(Kind::Learnt) }
    }
}

impl Solver<'_> {
    /// Why this literal is false.
    #[inline(always)]
    pub(super) fn causes(&mut self, literal: Literal) -> Causes {
        let clause = match self.trail.fact(literal).reason {
            Reason::Decision => return Causes::One(None),
            Reason::Binary(cause) => return Causes::One(Some(cause)),
            Reason::Clause(clause) => clause,
            Reason::Bound(_) | Reason::Table(_) => self.spell_out(!literal),
        };
        let span = self.clauses.span(clause);
        self.work += 10 + 3 * span.len() as u64;
        Causes::Words(span.start + 1..span.end)
    }

    /// Makes a clause of the reason that a bound or a table has for a true literal.
    fn spell_out(&mut self, implied: Literal) -> ClauseId {
        let explanation = &mut self.analysis.explanation;
        explanation.clear();
        explanation.push(implied);
        match self.trail.fact(implied).reason {
            Reason::Bound(bound) => {
                explanation.extend(self.bounds[bound as usize].causes());
                self.statistics.bound_reasons += 1;
            }
            Reason::Table(table) => {
                self.work += self.tables.explain(table, Some(implied), &self.trail, explanation);
                self.statistics.table_reasons += 1;
            }
            _ => unreachable!("the other reasons are clauses already"),
        }
        self.log.derive(explanation);
        let clause = self.clauses.add(explanation, Notes::of(Kind::Passing));
        self.trail.facts[implied.variable()].reason = Reason::Clause(clause);
        clause
    }

    /// A learnt clause that takes part in a conflict lives on, and may be found to have less glue.
    #[inline]
    fn refresh(&mut self, clause: ClauseId) {
        let notes = self.clauses.notes(clause);
        if notes.kind == Kind::Learnt && u32::from(notes.glue) > CORE_GLUE {
            let levels = self.clauses.literals(clause).iter().map(|&it| self.trail.fact(it).level);
            let glue = (self.analysis.glue(levels) - 1).min(notes.glue.into());
            self.clauses.set_notes(clause, Notes { is_vivified: notes.is_vivified, ..Notes::learnt(glue) });
        }
    }

    /// Takes a false literal into the clause being learnt. Returns 1 if it is new and of the present level.
    #[inline(always)]
    fn resolve(&mut self, literal: Literal) -> usize {
        if self.analysis.marks[literal.variable()] != Mark::None {
            return 0;
        }
        let level = self.trail.fact(literal).level;
        if level == 0 {
            return 0;
        }
        self.analysis.mark(literal, Mark::Seen);
        if level < self.trail.level() {
            self.analysis.learnt.push(literal);
        }
        usize::from(level == self.trail.level())
    }

    /// Learns from the conflict, goes back to where the new clause forces a literal, and assigns that. Returns the glue.
    pub(super) fn learn(&mut self) -> u32 {
        self.analysis.stamps.resize(self.trail.starts.len() + 1, 0);
        self.analysis.learnt.clear();
        if let Some(clause) = self.analysis.conflict_clause {
            self.refresh(clause);
        }
        let mut pending = 0;
        for place in 0..self.analysis.conflict.len() {
            pending += self.resolve(self.analysis.conflict[place]);
        }
        let mut place = self.trail.literals.len();
        let point = loop {
            let is_seen = |literal: &Literal| self.analysis.marks[literal.variable()] == Mark::Seen;
            place = self.trail.literals[..place].iter().rposition(is_seen).expect("a cause on this level");
            let literal = !self.trail.literals[place];
            pending -= 1;
            if pending == 0 {
                break literal;
            }
            if let Reason::Clause(clause) = self.trail.fact(literal).reason {
                self.refresh(clause);
            }
            let mut causes = self.causes(literal);
            while let Some(cause) = causes.next(self) {
                pending += self.resolve(cause);
            }
        };
        for literal in &self.analysis.marked {
            self.heap.bump(literal.variable(), 1.0);
        }
        self.work += 200 + 35 * self.analysis.marked.len() as u64;
        let glue = self.minimise();
        let mut learnt = std::mem::take(&mut self.analysis.learnt);
        self.analysis.unmark_all();
        learnt.insert(0, point);
        self.log.derive(&learnt);
        self.retreat(learnt.get(1).map_or(0, |&literal| self.trail.fact(literal).level));
        let reason = self.attach(&learnt, Notes::learnt(glue));
        self.trail.assign(point, reason);
        self.analysis.learnt = learnt;
        glue
    }

    /// The decisions from which it follows that the literals of the conflict are false.
    pub(super) fn decisions_behind_conflict(&mut self) -> Vec<Literal> {
        let mut decisions = Vec::new();
        let mut stack = std::mem::take(&mut self.analysis.conflict);
        while let Some(literal) = stack.pop() {
            let fact = self.trail.fact(literal);
            if fact.level == 0 || self.analysis.marks[literal.variable()] != Mark::None {
                continue;
            }
            self.analysis.mark(literal, Mark::Seen);
            self.work += 15;
            if fact.reason == Reason::Decision {
                decisions.push(!literal);
            }
            let mut causes = self.causes(literal);
            while let Some(cause) = causes.next(self) {
                stack.push(cause);
            }
        }
        self.analysis.conflict = stack;
        self.analysis.unmark_all();
        decisions
    }
}
