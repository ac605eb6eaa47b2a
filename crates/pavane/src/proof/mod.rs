//! Proofs that VeriPB checks. `docs/proofs.md` describes them.
//!
//! ```
//! use pavane::optimize::{Goal, Question};
//! use pavane::{format, proof::Claim};
//!
//! let problem = format::parse("A: x y\nB: y z\nC: z x\n", None)?.problem;
//! let search = problem.search(); let question = Question::from(Goal::cover());
//! let answer = search.answer(&question).complete()?;
//! let mut model = Vec::new(); let mut proof = Vec::new();
//! search.write_model(&question, &mut model)?;
//! search.prove(&question, Claim::of_answer(&answer), &mut proof)?;
//! assert!(String::from_utf8(proof)?.contains("conclusion BOUNDS 2"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An ordinary search finds the answer first. What is left to show is always that nothing costs less than some cutoff,
//! or that there is no solution at all. The methods that can explain their steps race for that in silence, and the
//! winner runs again and writes them down, so the proof holds nothing of the others.

mod counting;
mod cuts;
mod learning;
mod log;
mod race;
mod sweep;
#[cfg(test)]
mod tests;
mod tree;
mod tuning;

use std::io::{self, Write};

use self::log::Log;
use self::race::{Cutoff, Premises, Technique};
use crate::format::opb::Formula;
use crate::optimize::{Answer, Question};
use crate::{Limits, OptionId, Search, Stop};

/// What is to be proved about a [`Question`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Claim<'a> {
    /// There is no solution, or none within [`Goal::at_most`](crate::optimize::Goal::at_most).
    NoSolution,
    /// These options are a solution.
    Solution(&'a [OptionId]),
    /// These options are a solution, and none is better.
    Optimum(&'a [OptionId]),
}

impl<'a> Claim<'a> {
    /// What a complete search for one solution has found.
    pub fn of_solution(solution: Option<&'a [OptionId]>) -> Self {
        solution.map_or(Self::NoSolution, Self::Solution)
    }

    /// What a complete search for the best has found.
    pub fn of_answer(answer: &'a Answer) -> Self {
        match answer.best() {
            Some(best) if answer.is_optimal() => Self::Optimum(&best.options),
            Some(best) => Self::Solution(&best.options),
            None => Self::NoSolution,
        }
    }
}

/// Why a proof was not finished. What was written has no conclusion then, and proves nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProofError {
    /// A limit ended the work.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// The proof could not be written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The options are no solution, or there is a solution that the claim rules out.
    #[error("the claim is false")]
    False,
}

impl Search<'_> {
    /// Writes a proof of `claim` in VeriPB's format 3.0, against what [`Self::write_model`] writes for `question`.
    /// It works on one thread.
    pub fn prove(
        &self,
        question: &Question,
        claim: Claim,
        out: &mut (dyn Write + Send),
    ) -> Result<(), ProofError> {
        prove(self, question, claim, &Technique::ALL, out).map(drop)
    }
}

/// Gives the one of `techniques` that it took, if it took any.
fn prove(
    search: &Search,
    question: &Question,
    claim: Claim,
    techniques: &[Technique],
    out: &mut (dyn Write + Send),
) -> Result<Option<Technique>, ProofError> {
    let limits = Limits::start(&search.settings);
    let formula = Formula::new(search.problem, &search.subproblem, question);
    let limit = question.goal().at_most.and_then(|limit| limit.floor_units(search.problem.cost_decimals()));
    let solution = match claim {
        Claim::NoSolution => None,
        Claim::Solution(options) | Claim::Optimum(options) => Some(checked(&formula, options, limit)?),
    };
    let cost = solution.as_ref().map(|solution| formula.instance.cost_of(solution));
    let assignment = solution.map(|solution| formula.assignment(&solution));
    let least = match claim {
        Claim::NoSolution => {
            limit.filter(|&limit| limit < formula.instance.costs.iter().sum()).map(|limit| limit + 1)
        }
        Claim::Solution(_) => Some(0),
        Claim::Optimum(_) => cost,
    };
    let offset = formula.least_objective();
    let objective = |cost: u128| offset + cost as i128;
    let mut log = Log::begin(out, formula.last_id, &limits);
    let technique = if least == Some(0) {
        log.derive(format_args!("rup >= 0"));
        Ok(None)
    } else {
        let cutoff =
            least.map(|cost| Cutoff { cost, id: log.exclude_from(objective(cost), assignment.as_deref()) });
        let premises = Premises::new(&formula, cutoff, &mut log, &limits);
        race::refute(&premises, techniques, cost.is_some(), &mut log).map(Some)
    };
    // A failure to write stops the search as an interrupt does, so it is the first to be told.
    log.flush()?;
    let technique = technique?;
    log.conclude(least.map(objective), cost.map(objective).zip(assignment.as_deref()));
    log.flush()?;
    Ok(technique)
}

/// A solution within `limit` in the formula's own numbers, if the options are one.
fn checked(formula: &Formula, options: &[OptionId], limit: Option<u128>) -> Result<Vec<u32>, ProofError> {
    let places: Option<Vec<u32>> = options.iter().map(|option| formula.place_of(option.index())).collect();
    let mut places = places.ok_or(ProofError::False)?;
    places.sort_unstable();
    places.dedup();
    formula.complete(&mut places);
    let is_within = limit.is_none_or(|limit| formula.instance.cost_of(&places) <= limit);
    if is_within && formula.instance.is_solution(&places) { Ok(places) } else { Err(ProofError::False) }
}
