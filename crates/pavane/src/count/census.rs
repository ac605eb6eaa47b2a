//! Answers a counting question by the cheapest means: a short search, then factors, then a race.

use std::ops::ControlFlow;

use super::factors::{Factors, factors};
use super::leaves::Leaves;
use super::orbits::OrbitTree;
use super::race::{self, Verdict};
use crate::core::instance::Instance;
use crate::core::restrict::Whole;
use crate::core::subproblem::Task;
use crate::search::driver::{Running, SLICE, Walk};
use crate::search::walker::{Batch, Probe};
use crate::{BigUint, Limits, OptionId, Search, Solution, Stop, Subproblem};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Question {
    Count,
    ByOption,
    Sample { draws: usize, seed: u64 },
}

/// The count, and whatever else was asked. After a stop, only the count holds, as a lower bound.
#[derive(Default)]
pub(crate) struct Tally {
    pub count: BigUint,
    pub uses: Vec<BigUint>,
    pub draws: Vec<Solution>,
}

impl Tally {
    pub fn of(count: BigUint) -> Self {
        Self { count, ..Self::default() }
    }
}

/// How an instance is best counted.
enum Method {
    Done(Tally),
    Product(Factors),
    Listing(Box<Leaves>),
}

/// The answer for `instance`, in the numbers that its options have within it.
pub(crate) fn take(mut instance: Instance, question: Question, limits: &Limits) -> (Tally, Result<(), Stop>) {
    instance.detach();
    match choose(&instance, question, limits) {
        Ok(Method::Done(tally)) => (tally, Ok(())),
        Ok(Method::Product(Factors { forced, parts })) => {
            multiply(parts, &forced, instance.option_count(), question, limits)
        }
        Ok(Method::Listing(leaves)) => leaves.answer(&instance, question, limits),
        Err((found, stop)) => (Tally::of(found.into()), Err(stop)),
    }
}

/// A stop comes with the number of solutions seen.
fn choose(instance: &Instance, question: Question, limits: &Limits) -> Result<Method, (u64, Stop)> {
    let mut running = Running::start(instance, Task::whole(&Subproblem::default()), limits.settings().engine);
    let (mut batch, mut over) = (Batch::new(false, u64::MAX), false);
    while !over && batch.work < 50_000 + instance.part_cost() {
        limits.check().map_err(|stop| (batch.count, stop))?;
        batch.budget = (batch.work + SLICE).min(50_000 + instance.part_cost());
        over = running.advance(&mut batch);
    }
    limits.update(|progress| {
        (progress.method, progress.nodes) = (running.method, progress.nodes + batch.nodes)
    });
    let found = batch.count;
    if over {
        return Ok(Method::Listing(Box::new(Leaves { tree: OrbitTree::new(0.0), found, begun: None })));
    }
    if let Some(factors) = factors(instance) {
        return Ok(Method::Product(factors));
    }
    let probe = Probe::mean(&mut *running.walker, 40_000, &mut fastrand::Rng::with_seed(0));
    // Probes can miss a large subtree, so what the search itself reports is a floor.
    let pace = batch.work as f64 / batch.nodes.max(1) as f64;
    let work = probe.work.min(pace * probe.nodes).max(batch.work as f64).min(1e300);
    let mut leaves = Leaves { tree: OrbitTree::new(work), found, begun: Some(running) };
    match race::run(instance, &mut leaves, question, limits).map_err(|stop| (leaves.found, stop))? {
        Verdict::Answered(tally) => Ok(Method::Done(tally)),
        Verdict::List => Ok(Method::Listing(Box::new(leaves))),
    }
}

/// The answer for `forced` together with a solution of each part, in the numbers of the parts' origins.
pub(super) fn multiply(
    parts: Vec<Instance>,
    forced: &[OptionId],
    options: usize,
    question: Question,
    limits: &Limits,
) -> (Tally, Result<(), Stop>) {
    let (mut whole, mut counts, mut shares) = (Tally::default(), Vec::new(), Vec::new());
    let mut seeds = fastrand::Rng::with_seed(0);
    if let Question::Sample { draws, seed } = question {
        whole.draws = vec![forced.to_vec(); draws];
        seeds.seed(seed);
    }
    let last = parts.len();
    for (number, mut part) in (1..).zip(parts) {
        let origin = part.detach();
        let question = match question {
            Question::Sample { draws, .. } => Question::Sample { draws, seed: seeds.u64(..) },
            other => other,
        };
        let (tally, ending) = take(part, question, limits);
        if tally.count == BigUint::ZERO || (ending.is_err() && number < last) {
            let uses = vec![BigUint::ZERO; if question == Question::ByOption { options } else { 0 }];
            return (Tally { uses, ..Tally::default() }, ending);
        }
        for (draw, own) in whole.draws.iter_mut().zip(tally.draws) {
            draw.extend(own.iter().map(|option| origin.id(option.index() as u32)));
        }
        counts.push(tally.count);
        if ending.is_err() {
            return (Tally::of(product(&counts)), ending);
        }
        shares.extend((question == Question::ByOption).then_some((origin, tally.uses)));
    }
    whole.count = product(&counts);
    if question == Question::ByOption {
        whole.uses = vec![BigUint::ZERO; options];
        forced.iter().for_each(|option| whole.uses[option.index()] = whole.count.clone());
        for ((origin, uses), count) in shares.into_iter().zip(&counts) {
            let others = &whole.count / count;
            origin
                .options
                .iter()
                .zip(uses)
                .for_each(|(&option, uses)| whole.uses[option as usize] = uses * &others);
        }
    }
    (whole, Ok(()))
}

/// Halving keeps a product of a million factors from taking quadratic time.
fn product(factors: &[BigUint]) -> BigUint {
    let (low, high) = factors.split_at(factors.len() / 2);
    if factors.len() < 8 { factors.iter().product() } else { product(low) * product(high) }
}

/// Tasks to enumerate, each set with the number of solutions that one of theirs stands for.
pub(crate) type Batches = Vec<(BigUint, Vec<Task>)>;

/// What can be counted without listing, and the tasks that are left for a resumable search.
pub(crate) fn plan(search: &Search, limits: &Limits) -> Result<(BigUint, Batches), Stop> {
    let mut instance = search.problem.part(&search.subproblem);
    let (mut outer, mut weight) = (search.subproblem.clone(), BigUint::from(1u8));
    loop {
        let origin = instance.detach();
        let lift =
            |options: &[OptionId]| options.iter().map(|it| origin.id(it.index() as u32)).collect::<Vec<_>>();
        match choose(&instance, Question::Count, limits).map_err(|stopped| stopped.1)? {
            Method::Done(tally) => return Ok((weight * tally.count, Vec::new())),
            Method::Listing(leaves) if leaves.is_over() => return Ok((weight * leaves.found, Vec::new())),
            Method::Listing(leaves) => {
                let mut batches = leaves.tree.batches();
                for (own_weight, tasks) in &mut batches {
                    *own_weight *= &weight;
                    for Task { subproblem, .. } in tasks {
                        *subproblem = Subproblem {
                            included: lift(&subproblem.included),
                            excluded: lift(&subproblem.excluded),
                        };
                        subproblem.narrow(&outer);
                    }
                }
                return Ok((BigUint::ZERO, batches));
            }
            Method::Product(Factors { forced, mut parts }) => {
                outer.included.extend(lift(&forced));
                let Some(mut largest) = parts.pop() else { return Ok((weight, Vec::new())) };
                // One solution of each smaller part stands for all of them.
                for part in parts {
                    let mut one = None;
                    let mut detached = part.clone();
                    let own = lift(&{
                        let own = detached.detach();
                        own.solution(0..own.options.len() as u32).collect::<Vec<_>>()
                    });
                    let walk = Walk { problem: &detached, limits, keeps: true, resumable: false };
                    let ending = walk.run(vec![Task::whole(&Subproblem::default())], |batch| {
                        one = batch.solutions.iter().next().map(<[_]>::to_vec);
                        if one.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                    });
                    ending.result?;
                    let Some(one) = one else { return Ok((BigUint::ZERO, Vec::new())) };
                    for (local, &option) in own.iter().enumerate() {
                        let is_in = one.binary_search(&OptionId::new(local)).is_ok();
                        if is_in { &mut outer.included } else { &mut outer.excluded }.push(option);
                    }
                    let (tally, ending) = take(part, Question::Count, limits);
                    weight *= ending.map(|()| tally.count)?;
                }
                largest
                    .origin
                    .options
                    .iter_mut()
                    .for_each(|option| *option = origin.options[*option as usize]);
                instance = largest;
            }
        }
    }
}
