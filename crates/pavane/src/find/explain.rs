//! Explains why there is no solution: by a weighting if there is one, or else by few items that conflict.

use super::modular::Modular;
use super::portfolio;
use super::refutation::{Refutation, after_forcing};
use super::relaxation::Farkas;
use super::seeker::Seeker;
use super::tuning::{CORE_WORK, TRIAL_WORK, WEIGHTING_WORK};
use crate::core::instance::Instance;
use crate::core::restrict::Whole;
use crate::core::scheduler::Status;
use crate::learn::{Literal, Model, Purpose, Verdict};
use crate::{ItemId, Limits, Problem, Search, Stop, Subproblem};

impl Search<'_> {
    /// Why there is no solution, or `None` if there is one.
    pub fn explain(&self) -> Result<Option<Refutation>, Stop> {
        let limits = Limits::start(&self.settings);
        let mut found = Vec::new();
        portfolio::find(self.problem, &self.subproblem, 1, &limits, &mut found)?;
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

/// Items that cannot all be covered: as few as a limited search can show, and at worst all that need covering.
fn conflict(problem: &Problem, subproblem: &Subproblem, limits: &Limits) -> Vec<ItemId> {
    let mut items: Vec<ItemId> = problem.items().filter(|&item| problem.kind(item).bounds().0 > 0).collect();
    // The items so far do conflict, so a limit only ends the shrinking.
    shrink(&problem.part(subproblem), &mut items, limits).ok();
    items
}

/// Takes the core that clause learning finds, and then tries it without each item in turn.
fn shrink(instance: &Instance, items: &mut Vec<ItemId>, limits: &Limits) -> Result<(), Stop> {
    let mut meter = limits.meter().within(CORE_WORK);
    let mut model = Model::new(instance, Purpose::Cores, limits.settings().seed, None, limits, &mut meter)?;
    let mut demands = std::mem::take(&mut model.demands);
    // The item to do without, once there is a core. Those before it are needed.
    let mut spared = None;
    while spared.is_none_or(|place| place < demands.len()) {
        let rest = demands.iter().enumerate().filter(|&(place, _)| Some(place) != spared);
        model.solver.assume(&rest.map(|(_, demand)| demand.1).collect::<Vec<_>>());
        meter.spend(20 * demands.len() as u64)?;
        let until = spared.map_or(u64::MAX, |_| meter.work() + TRIAL_WORK);
        let next = spared.unwrap_or(0);
        let Verdict::Refuted(mut core) = model.solver.solve(&mut meter, until)? else {
            spared = Some(next + 1);
            continue;
        };
        core.sort_unstable();
        let is_blamed = |demand: &(u32, Literal)| core.binary_search(&demand.1).is_ok();
        spared = Some(demands[..next].iter().filter(|demand| is_blamed(demand)).count());
        demands.retain(is_blamed);
        let blamed: Vec<u32> =
            demands.iter().map(|demand| instance.origin.items[demand.0 as usize]).collect();
        items.retain(|item| blamed.binary_search(&(item.index() as u32)).is_ok());
    }
    Ok(())
}
