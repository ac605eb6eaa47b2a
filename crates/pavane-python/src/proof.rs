//! Proofs and explanations.

use std::io;
use std::path::PathBuf;

use pavane::optimize::Question;
use pavane::proof::{Claim, ProofError};
use pavane::replace::Replacement;
use pavane::{ItemId, Limits, Outcome, Refutation, Search, Settings};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// The kind of an explanation, its modulus, its items' numbers, and their weights.
pub type Explained = (&'static str, Option<u32>, Vec<usize>, Option<Vec<i64>>);

pub fn explained(refutation: &Refutation) -> Explained {
    let weighed = |kind, modulus, weights: &[(ItemId, i64)]| {
        let (items, weights) = weights.iter().map(|&(item, weight)| (item.index(), weight)).unzip();
        (kind, modulus, items, Some(weights))
    };
    match refutation {
        Refutation::Residues { modulus, weights } => weighed("modulo", Some(*modulus), weights),
        Refutation::Shortage(weights) => weighed("shortage", None, weights),
        Refutation::Conflict(items) => {
            ("conflict", None, items.iter().map(|item| item.index()).collect(), None)
        }
    }
}

/// A proof that is yet to be written. Its file appears only once it is whole.
pub struct Proof {
    file: Replacement,
    question: Question,
}

impl Proof {
    /// Fails before any search if the file cannot be written.
    pub fn new(path: PathBuf, question: Question) -> io::Result<Self> {
        Ok(Self { file: Replacement::new(&path)?, question })
    }

    /// Searches, and then proves what that claims, within one time limit. A stop in either is the outcome's.
    pub fn after<T>(
        mut self,
        search: &Search,
        settings: &Settings,
        find: impl FnOnce(&Search, &Question) -> Outcome<T>,
        claim: impl FnOnce(&T) -> Claim,
    ) -> PyResult<Outcome<T>> {
        let limits = Limits::start(settings);
        let found = match find(&search.clone().settings(settings), &self.question) {
            Outcome::Complete(found) => found,
            stopped => return Ok(stopped),
        };
        match search.clone().settings(&limits.rest()).prove(&self.question, claim(&found), &mut self.file) {
            Ok(()) => Ok(self.file.commit().map(|()| Outcome::Complete(found))?),
            Err(ProofError::Stopped(reason)) => Ok(Outcome::Stopped { reason, partial: found }),
            Err(ProofError::Io(error)) => Err(error.into()),
            Err(error) => Err(PyRuntimeError::new_err(error.to_string())),
        }
    }
}
