//! Explains why there is no solution: by a weighting if there is one, or else by few items that conflict.

use super::modular::Modular;
use super::portfolio;
use super::refutation::{Refutation, after_forcing, relaxed};
use super::relaxation::Farkas;
use super::seeker::Seeker;
use super::tuning::{CORE_WORK, TRIAL_WORK, WEIGHTING_WORK};
use crate::core::instance::Instance;
use crate::core::restrict::Whole;
use crate::core::scheduler::Status;
use crate::{ItemId, Limits, Problem, Search, Stop, Subproblem};

impl Search<'_> {
    /// Why there is no solution, or `None` if there is one.
    pub fn explain(&self) -> Result<Option<Refutation>, Stop> {
        let limits = Limits::start(&self.settings);
        let mut found = Vec::new();
        portfolio::find(self.problem, &self.subproblem, 1, u64::MAX, &limits, &mut found)?;
        let refutation =
            found.is_empty().then(|| refute(self.problem, &self.subproblem, &limits)).transpose()?;
        limits.finish(refutation, Ok(())).complete()
    }
}

fn refute(problem: &Problem, subproblem: &Subproblem, limits: &Limits) -> Result<Refutation, Stop> {
    if let Some(item) = problem.starved_item() {
        return Ok(Refutation::Conflict(vec![item]));
    }
    let named = |weights: Vec<(u32, i64)>| {
        weights.into_iter().map(|(item, it)| (ItemId::new(item as usize), it)).collect()
    };
    let succeeds = |seeker: &mut dyn Seeker| {
        seeker.advance(&mut limits.meter(), WEIGHTING_WORK).map(|status| matches!(status, Status::Exhausted))
    };
    let instance = unforced(problem, subproblem);
    let mut relaxation = Farkas::new(&instance);
    if succeeds(&mut relaxation)? {
        relaxation.simplify(limits);
    }
    let mut modular = Modular::new(&instance, &Modular::ASCENDING);
    let is_plain = |weights: &Vec<(u32, i64)>| weights.iter().all(|pair| pair.1.abs() < 32);
    let memory = limits.reserve(Modular::matrix_bytes(&instance));
    if memory.is_ok() && !relaxation.proof.as_ref().is_some_and(is_plain) {
        succeeds(&mut modular)?;
    }
    Ok(match (modular.proof, relaxation.proof) {
        (Some((modulus, weights)), _) => Refutation::Residues { modulus, weights: named(weights) },
        (_, Some(weights)) => Refutation::Shortage(named(weights)),
        _ => Refutation::Conflict(conflict(problem, subproblem, limits)),
    })
}

/// The problem without its forced options, in its own item numbers. Nothing follows from them but lower bounds.
fn unforced(problem: &Problem, subproblem: &Subproblem) -> Instance {
    let whole = Instance::verbatim(problem);
    let (free, bounds) = after_forcing(problem, subproblem);
    let options: Vec<u32> = free.iter().map(|option| option.index() as u32).collect();
    let mut instance = whole.select(&whole.origin.items, &options);
    for (own, bounds) in instance.bounds.iter_mut().zip(bounds) {
        (own.min, own.max) = bounds;
    }
    instance
}

/// Drops runs of items, ever shorter, as long as a brief search proves that the rest still conflict.
fn conflict(problem: &Problem, subproblem: &Subproblem, limits: &Limits) -> Vec<ItemId> {
    let mut items: Vec<ItemId> = problem.items().filter(|&item| problem.kind(item).bounds().0 > 0).collect();
    let mut run = items.len();
    let mut spent = 0;
    while run > 0 {
        let mut start = 0;
        while start < items.len() && spent < CORE_WORK {
            let rest = [&items[..start], &items[(start + run).min(items.len())..]].concat();
            let mut found = Vec::new();
            // The items so far do conflict, so a limit only ends the shrinking.
            let Ok(work) =
                portfolio::find(&relaxed(problem, &rest), subproblem, 1, TRIAL_WORK, limits, &mut found)
            else {
                return items;
            };
            spent += 50_000 + 2 * problem.part_cost() + work.unwrap_or(TRIAL_WORK);
            if work.is_some() && found.is_empty() { items = rest } else { start += run }
        }
        run = if run == 1 { 0 } else { run.min(items.len()).div_ceil(2) };
    }
    items
}
