//! The text of a proof, and the numbers of the constraints that it derives.

use std::fmt::Arguments;
use std::io::{self, Write};

use crate::format::opb::{ConstraintId, Term};
use crate::{Limits, Stop};

/// Text is handed on in pieces of about this many bytes.
const PIECE: usize = 1 << 16;

pub(super) struct Log<'a> {
    /// A rehearsal has none.
    out: Option<&'a mut (dyn Write + Send)>,
    text: Vec<u8>,
    last_id: ConstraintId,
    failure: Option<io::Error>,
    limits: &'a Limits,
}

impl<'a> Log<'a> {
    /// Starts a proof against a model with so many constraints.
    pub fn begin(out: &'a mut (dyn Write + Send), constraints: ConstraintId, limits: &'a Limits) -> Self {
        let mut log = Self { out: Some(out), last_id: constraints, ..Self::silent(limits) };
        log.put(format_args!("pseudo-Boolean proof version 3.0\nf {constraints};\n"));
        log
    }

    pub fn silent(limits: &'a Limits) -> Self {
        Self { out: None, text: Vec::new(), last_id: 0, failure: None, limits }
    }

    pub fn is_silent(&self) -> bool {
        self.out.is_none()
    }

    /// Writes a part of a step.
    pub fn put(&mut self, words: Arguments) {
        if self.is_silent() {
            return;
        }
        _ = self.text.write_fmt(words);
        if self.text.len() >= PIECE
            && let Err(error) = self.flush()
        {
            self.out = None;
            self.failure = Some(error);
            self.limits.halt(Stop::Interrupted);
        }
    }

    /// Also tells of an earlier failure.
    pub fn flush(&mut self) -> io::Result<()> {
        let written = self.out.as_mut().map_or(Ok(()), |out| out.write_all(&self.text));
        self.text.clear();
        self.failure.take().map_or(written, Err)
    }

    /// Writes the last part of a step that derives a constraint.
    pub fn derive(&mut self, words: Arguments) -> ConstraintId {
        self.put(format_args!("{words};\n"));
        self.last_id += 1;
        self.last_id
    }

    pub fn put_terms(&mut self, terms: impl IntoIterator<Item = (u128, Term)>) {
        for (coefficient, term) in terms.into_iter().filter(|&(coefficient, _)| coefficient > 0) {
            self.put(format_args!(" {coefficient} {term}"));
        }
    }

    /// Derives a clause by reverse unit propagation: on the constraints in `hints`, or if there are none on all.
    pub fn clause(&mut self, terms: impl IntoIterator<Item = Term>, hints: &[ConstraintId]) -> ConstraintId {
        if !self.is_silent() {
            self.put(format_args!("rup"));
            self.put_terms(terms.into_iter().map(|term| (1, term)));
            self.put(format_args!(" >= 1{}", if hints.is_empty() { "" } else { " : ~" }));
            for hint in hints {
                self.put(format_args!(" {hint}"));
            }
        }
        self.derive(format_args!(""))
    }

    /// Derives that `fresh` holds or else the terms reach `degree`. It may be true only where nothing else needs it
    /// to be false.
    pub fn define(
        &mut self,
        fresh: Term,
        terms: impl IntoIterator<Item = (u128, Term)>,
        degree: u128,
    ) -> ConstraintId {
        self.put(format_args!("red {} {fresh}", degree.max(1)));
        self.put_terms(terms);
        let (variable, value) = fresh.as_assignment();
        self.derive(format_args!(" >= {degree} : {variable} -> {}", u8::from(value)))
    }

    /// Puts the sum of these multiples of constraints on the stack of a `pol` step. An empty sum is `0 >= 0`.
    pub fn put_sum(&mut self, multiples: impl IntoIterator<Item = (ConstraintId, u128)>) {
        let mut count = 0;
        for (id, factor) in multiples.into_iter().filter(|&(_, factor)| factor > 0) {
            self.put(format_args!(" {id} {factor} *{}", if count > 0 { " +" } else { "" }));
            count += 1;
        }
        if count == 0 {
            self.put(format_args!(" x1 x1 w"));
        }
    }

    pub fn delete(&mut self, ids: impl IntoIterator<Item = ConstraintId>) {
        let mut ids = ids.into_iter().peekable();
        if ids.peek().is_some() {
            self.put(format_args!("del id"));
            for id in ids {
                self.put(format_args!(" {id}"));
            }
            self.put(format_args!(";\n"));
        }
    }

    /// Derives that only an objective below this one is left to rule out. `solution` has this one.
    pub fn exclude_from(&mut self, objective: i128, solution: Option<&[Term]>) -> ConstraintId {
        let Some(solution) = solution else { return self.derive(format_args!("obji {objective}")) };
        self.put(format_args!("soli"));
        self.put_assignment(solution);
        self.derive(format_args!(""))
    }

    fn put_assignment(&mut self, terms: &[Term]) {
        for term in terms {
            self.put(format_args!(" {term}"));
        }
    }

    /// Ends the proof, whose last constraint shows that no objective is below `least`. `None` is infinite.
    pub fn conclude(&mut self, least: Option<i128>, solution: Option<(i128, &[Term])>) {
        let shown = |bound: Option<i128>| bound.map_or("INF".into(), |bound| bound.to_string());
        let least = shown(least);
        let most = shown(solution.map(|(objective, _)| objective));
        let id = self.last_id;
        self.put(format_args!("output NONE;\nconclusion BOUNDS {least} : {id} {most}"));
        if let Some((_, assignment)) = solution {
            self.put(format_args!(" :"));
            self.put_assignment(assignment);
        }
        self.put(format_args!(";\nend pseudo-Boolean proof;\n"));
    }
}
