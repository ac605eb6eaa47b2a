//! Clause learning: each learnt clause is one step of reverse unit propagation.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::log::Log;
use super::race::Premises;
use crate::core::scheduler::{Method, Status};
use crate::format::opb::{ConstraintId, Formula, Term};
use crate::learn::{Literal, Meaning, Model, Purpose, Sink, Verdict};
use crate::{Meter, Stop};

/// Writes down what the solver derives and forgets.
pub(super) struct Scribe<'a, 'l> {
    formula: &'a Formula,
    pub log: &'a mut Log<'l>,
    /// By fingerprint.
    ids: HashMap<u64, ConstraintId>,
}

impl<'a, 'l> Scribe<'a, 'l> {
    pub fn new(formula: &'a Formula, log: &'a mut Log<'l>) -> Self {
        Self { formula, log, ids: HashMap::default() }
    }
}

fn terms(formula: &Formula, clause: &[Literal], meanings: &[Meaning]) -> impl Iterator<Item = Term> {
    clause.iter().map(move |literal| {
        let term = match meanings[literal.variable()] {
            Meaning::Option(option) => formula.option(option),
            Meaning::Colour { colour, .. } => formula.colour(colour),
            Meaning::Auxiliary => unreachable!("a search for one solution adds no variable"),
        };
        if literal.is_positive() { term } else { !term }
    })
}

/// The same for any order of the terms.
fn fingerprint(terms: impl Iterator<Item = Term>) -> u64 {
    terms.map(|term| FixedState::default().hash_one(term)).fold(0, u64::wrapping_add)
}

impl Sink for Scribe<'_, '_> {
    fn derive(&mut self, clause: &[Literal], meanings: &[Meaning]) {
        if !self.log.is_silent() {
            let id = self.log.clause(terms(self.formula, clause, meanings), &[]);
            self.ids.insert(fingerprint(terms(self.formula, clause, meanings)), id);
        }
    }

    fn delete(&mut self, clause: &[Literal], meanings: &[Meaning]) {
        if !self.log.is_silent() {
            self.log.delete(self.ids.remove(&fingerprint(terms(self.formula, clause, meanings))));
        }
    }
}

pub(super) struct Learning<'a> {
    model: Model<'a>,
    has_cutoff: bool,
}

impl<'a> Learning<'a> {
    pub fn new(premises: &'a Premises, scribe: &'a mut Scribe, meter: &mut Meter) -> Result<Self, Stop> {
        let Premises { formula, limits, .. } = premises;
        let seed = limits.settings().seed;
        let model = Model::new(&formula.instance, Purpose::One, seed, Some(scribe), limits, meter)?;
        Ok(Self { model, has_cutoff: premises.cutoff.is_some() })
    }
}

impl Method for Learning<'_> {
    type Answer = ();

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<()>, Stop> {
        Ok(match self.model.solver.solve(meter, until)? {
            Verdict::Paused => Status::Paused,
            Verdict::Refuted(_) => Status::Exhausted,
            // The solution may well be too dear.
            Verdict::Satisfied if self.has_cutoff => Status::Retired,
            Verdict::Satisfied => Status::Found(()),
        })
    }
}
