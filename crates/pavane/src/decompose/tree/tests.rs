//! Every kind of sum against brute force, with room for all tables and with so little that it must branch.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{CheapestByTree, CostTreeCounter, Tree, TreeCounter};
use crate::core::instance::{Bounds, Instance, UNBOUNDED};
use crate::core::scheduler::{Method, Status};
use crate::decompose::{Counted, Counter, Detail, Question, Tables};
use crate::oracle::{self, colourings, detached, matchings_of_a_k_tree, random_costs};
use crate::{BigUint, Limits, Meter, Settings};

/// Less than the tables of most small problems take.
const TIGHT: usize = 900;

/// Every set of options that is a solution, ascending.
fn solutions(instance: &Instance) -> Vec<Vec<u32>> {
    let subset =
        |mask: u32| instance.option_numbers().filter(|option| mask >> option & 1 == 1).collect::<Vec<_>>();
    let mut all: Vec<_> =
        (0..1 << instance.option_count()).map(subset).filter(|it| instance.is_solution(it)).collect();
    all.sort();
    all
}

/// With costs. By turns as it is, and as a cover.
fn random_instance(seed: u64) -> Instance {
    let mut instance = detached(&oracle::random_problem(seed / 2, 12));
    instance.costs = random_costs(seed, instance.option_count());
    for bounds in instance.bounds.iter_mut().filter(|bounds| seed % 2 == 1 && bounds.min == bounds.max) {
        *bounds = Bounds { max: UNBOUNDED, ..*bounds };
    }
    instance
}

/// `None` if it retires. Notes whether `tree` ever had branches waiting.
fn finish<'a, C: Method<Answer = Counted>, S>(
    mut counter: C,
    tree: impl Fn(&mut C) -> &mut Tree<'a, S>,
    room: usize,
    has_branched: &mut bool,
    meter: &mut Meter,
) -> Option<Counted> {
    tree(&mut counter).manner.room = room;
    loop {
        match counter.advance(meter, meter.work() + 500).unwrap() {
            Status::Paused => *has_branched |= !tree(&mut counter).open.is_empty(),
            Status::Found(counted) => return Some(counted),
            _ => return None,
        }
    }
}

#[test]
fn every_sum_agrees_with_brute_force() {
    let limits = oracle::limits();
    let meter = &mut limits.meter();
    let mut branched = [0; 4];
    for (seed, room) in (0..300).flat_map(|seed| [(seed, usize::MAX), (seed, TIGHT), (seed, 3 * TIGHT)]) {
        let instance = Arc::new(random_instance(seed));
        let all = solutions(&instance);
        let questions = [Question::Count, Question::ByOption, Question::Sample, Question::ByCost];
        for (question, branched) in questions.into_iter().zip(&mut branched) {
            let mut has_branched = false;
            let counted = if question == Question::ByCost {
                let counter = CostTreeCounter::new(Arc::clone(&instance), &limits);
                finish(counter, |it| &mut it.tree, room, &mut has_branched, meter)
            } else {
                let counter = TreeCounter::new(Arc::clone(&instance), question, &limits);
                finish(counter, |it| &mut it.tree, room, &mut has_branched, meter)
            };
            assert!(counted.is_some() || room < usize::MAX, "seed {seed}");
            let Some(counted) = counted else { continue };
            *branched += usize::from(has_branched && !all.is_empty());
            assert_eq!(counted.count, all.len().into(), "seed {seed}");
            match counted.detail {
                Detail::Uses(uses) => {
                    let holders = |option| all.iter().filter(|it| it.contains(&option)).count().into();
                    assert_eq!(uses, Vec::from_iter(instance.option_numbers().map(holders)), "seed {seed}");
                }
                Detail::Branches(sampler) => {
                    let mut ranked = Vec::new();
                    let take = |_, mut solution: Vec<u32>| {
                        solution.sort_unstable();
                        ranked.push(solution);
                    };
                    sampler.solutions((0..all.len()).map(Into::into).collect(), meter, take).unwrap();
                    ranked.sort();
                    assert_eq!(ranked, all, "seed {seed}");
                }
                Detail::ByCost(by_cost) => {
                    let mut counts = BTreeMap::<u128, BigUint>::new();
                    for solution in &all {
                        *counts.entry(instance.cost_of(solution)).or_default() += 1u8;
                    }
                    assert_eq!(by_cost.terms(), Vec::from_iter(counts), "seed {seed}");
                }
                _ => assert!(question == Question::Count),
            }
        }
    }
    assert!(branched.iter().all(|&branched| branched > 20), "{branched:?}");
}

#[test]
fn the_cheapest_agrees_with_brute_force() {
    let limits = oracle::limits();
    let mut improved = 0;
    for (seed, room) in (0..500).flat_map(|seed| [(seed, usize::MAX), (seed, 3 * TIGHT)]) {
        let instance = random_instance(seed);
        let mut search = CheapestByTree::new(instance.clone(), room, &limits);
        let mut least = None;
        loop {
            match search.advance(&mut limits.meter(), 500).unwrap() {
                Status::Paused => assert!(search.forecast().is_some() && search.set_up() == 0),
                Status::Found(solution) => {
                    assert!(instance.is_solution(&solution), "seed {seed}");
                    improved += usize::from(least.replace(instance.cost_of(&solution)).is_some());
                }
                Status::Exhausted => {
                    assert_eq!(
                        least,
                        solutions(&instance).iter().map(|it| instance.cost_of(it)).min(),
                        "seed {seed}"
                    );
                    break;
                }
                Status::Retired => break assert!(room < usize::MAX, "seed {seed}"),
            }
        }
    }
    assert!(improved > 10, "{improved}");
}

/// Saves after every turn, and goes on from nothing but what was saved. Returns the count and what was saved.
fn count_in_steps(instance: &Arc<Instance>, turn: u64, settings: &Settings) -> (BigUint, String) {
    let limits = Limits::start(settings);
    let mut counter = TreeCounter::new(Arc::clone(instance), Question::Count, &limits);
    let mut log = String::new();
    loop {
        if let Status::Found(counted) = counter.advance(&mut limits.meter(), turn).unwrap() {
            return (counted.count, log);
        }
        let mut tables = Tables::new();
        let json = serde_json::to_string(&counter.save(&mut tables).unwrap()).unwrap();
        let mut tables = tables.into_iter().map(|table| table.into_owned().into()).collect();
        counter = TreeCounter::new(Arc::clone(instance), Question::Count, &limits);
        counter.restore(serde_json::from_str(&json).unwrap(), &mut tables).unwrap();
        log += &json;
    }
}

#[test]
fn threads_saves_and_branches_keep_the_count() {
    let instance = Arc::new(detached(&matchings_of_a_k_tree(1, 50, 12)));
    let within = |threads, bytes| Settings { threads, memory_limit: Some(bytes), ..Settings::default() };
    let (count, log) = count_in_steps(&instance, u64::MAX, &within(1, 1 << 30));
    assert!(log.is_empty() && count.bits() > 32);
    for (threads, bytes, turn, sign) in [
        (1, 1 << 30, 3_000_000, r#""product":["#),
        (3, 1 << 30, 5_000_000, r#""has_repeats":true"#),
        (1, 1_500_000, 3_000_000, r#""open":[{"#),
    ] {
        let (again, log) = count_in_steps(&instance, turn, &within(threads, bytes));
        assert_eq!(again, count, "{sign}");
        assert!(threads > 1 || log.contains(sign), "{sign}");
    }
}

#[test]
fn a_strip_gets_an_order_along_it() {
    // Dominating sets of a grid, six wide. Least fill alone leaves it far too wide.
    let cells = oracle::board(6, 60);
    let near = |&(x, y): &(usize, usize)| {
        let is_near = |&cell: &usize| cells[cell].0.abs_diff(x) + cells[cell].1.abs_diff(y) <= 1;
        (0..cells.len()).filter(is_near).collect()
    };
    let mut instance = detached(&oracle::shuffled(&oracle::from_options(360, cells.iter().map(near)), 1));
    instance.bounds.fill(Bounds { min: 1, max: UNBOUNDED });
    instance.costs = vec![1; 360];
    let limits = oracle::limits();
    let mut search = CheapestByTree::new(instance, usize::MAX, &limits);
    let mut turns = (0..10).map(|_| search.advance(&mut limits.meter(), 1_000_000_000));
    let found = turns.find(|status| !matches!(status, Ok(Status::Paused))).unwrap();
    // The domination number of a 6 x n grid is the ceiling of (10 n + 4) / 7 here.
    assert!(matches!(found, Ok(Status::Found(solution)) if solution.len() == 87));
}

#[test]
fn a_wide_problem_takes_only_the_work_that_it_has_earned() {
    let mut random = fastrand::Rng::with_seed(1);
    let options = (0..600).map(|_| random.choose_multiple(0..300, 8));
    let mut instance = detached(&oracle::from_options(300, options));
    instance.bounds.fill(Bounds { min: 1, max: UNBOUNDED });
    instance.costs = vec![1; 600];
    let limits = oracle::limits();
    let mut search = CheapestByTree::new(instance, usize::MAX, &limits);
    let earned = search.set_up();
    let mut meter = limits.meter();
    assert!(matches!(search.advance(&mut meter, 1), Ok(Status::Paused)));
    assert!(meter.work() < 3 * earned && search.set_up() > earned, "{} for {earned}", meter.work());
    let mut turns = (0..10).map(|_| search.advance(&mut meter, 1));
    assert!(turns.any(|status| matches!(status, Ok(Status::Retired))));
}

#[test]
fn large_tables_agree_with_listing() {
    let limits = oracle::limits();
    let problems = (0..6).flat_map(|seed| {
        [
            matchings_of_a_k_tree(seed, 15, 9),
            colourings(seed, 18, 45, 4),
            oracle::random_tables(seed, 12, 8, 35),
        ]
    });
    for (number, problem) in problems.enumerate() {
        let counter = TreeCounter::new(detached(&problem).into(), Question::ByOption, &limits);
        let counted =
            finish(counter, |it| &mut it.tree, usize::MAX, &mut false, &mut limits.meter()).unwrap();
        let mut uses = vec![0u64; problem.option_count()];
        let count =
            problem.solutions().inspect(|it| it.iter().for_each(|option| uses[option.index()] += 1)).count();
        assert_eq!(counted.count, count.into(), "problem {number}");
        assert!(
            matches!(counted.detail, Detail::Uses(own) if own.iter().cloned().eq(uses.into_iter().map(BigUint::from)))
        );
    }
}
