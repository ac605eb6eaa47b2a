//! The answer to a puzzle that asks for as few things as possible.

use pavane::{Limits, Outcome, Problem, Settings, Stop};

use crate::limits::or_nothing;

/// The fewest things that a search found to do a job.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fewest<T> {
    /// The things chosen.
    pub chosen: Vec<T>,
    /// No fewer can do. After a complete search this is the number chosen.
    pub bound: usize,
}

/// A minimum cover, with each option's index turned into the thing that it stands for.
pub(crate) fn fewest<T>(
    problem: &Problem,
    settings: &Settings,
    thing: impl Fn(usize) -> T,
) -> Outcome<Option<Fewest<T>>> {
    problem.search().settings(settings).cover().map(|found| {
        let chosen = found.best()?.options.iter().map(|option| thing(option.index())).collect();
        Some(Fewest { chosen, bound: found.bound?.to_f64().ceil() as usize })
    })
}

/// Like [`fewest`], with what is left of the limits within which the problem was built, if it was.
pub(crate) fn fewest_within<T>(
    problem: Result<Problem, Stop>,
    limits: &Limits,
    thing: impl Fn(usize) -> T,
) -> Outcome<Option<Fewest<T>>> {
    or_nothing(problem.map(|problem| fewest(&problem, &limits.rest(), thing)))
}
