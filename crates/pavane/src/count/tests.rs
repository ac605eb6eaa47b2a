//! Each way of counting against brute force, and the whole against known numbers.

use std::collections::BTreeMap;

use super::census::{self, Question, Tally};
use super::leaves::Leaves;
use super::memo::Memo;
use super::orbits::OrbitTree;
use super::race::{Contender, Turn};
use super::sweep::Sweeps;
use crate::core::instance::Instance;
use crate::core::restrict::Whole;
use crate::oracle::{self, board, dominoes, from_options, langford, queens, shuffled, steiner};
use crate::{BigUint, Limits, OptionId, Solution, Stop};

type Method = fn(&Instance, Question, &Limits) -> Option<Tally>;

fn to_the_end(mut contender: impl Contender) -> Option<Tally> {
    loop {
        match contender.advance(1000).unwrap() {
            Turn::Paused => assert!(contender.forecast(100_000) >= 0.0),
            Turn::Answered(tally) => return Some(tally),
            Turn::Retired => return None,
        }
    }
}

const SWEEP: Method =
    |instance, question, limits| to_the_end(Sweeps::new(instance, question, f64::INFINITY, limits));
const MEMO: Method = |instance, question, limits| to_the_end(Memo::new(instance, question, limits));
const CENSUS: Method = |instance, question, limits| Some(census::take(instance.clone(), question, limits).0);
const FACTORS: Method = |instance, question, limits| {
    let factors = super::factors::factors(instance)?;
    Some(census::multiply(factors.parts, &factors.forced, instance.option_count(), question, limits).0)
};
const ORBITS: Method = |instance, question, limits| {
    let mut tree = OrbitTree::new(1e12);
    for _ in 0..6 {
        if tree.inflate() {
            tree.grow(instance, limits).unwrap();
        }
    }
    tree.is_split().then(|| Leaves { tree, found: 0, begun: None }.answer(instance, question, limits).0)
};

/// Pearson's statistic must lie within five standard deviations of its mean.
fn assert_uniform(draws: Vec<Solution>, solutions: &[Solution]) {
    let expected = draws.len() as f64 / solutions.len() as f64;
    let mut seen: BTreeMap<Solution, f64> =
        solutions.iter().map(|solution| (solution.clone(), 0.0)).collect();
    for mut draw in draws {
        draw.sort_unstable();
        *seen.get_mut(&draw).expect("a solution") += 1.0;
    }
    let chi_square: f64 = seen.values().map(|seen| (seen - expected).powi(2) / expected).sum();
    let freedom = solutions.len() as f64 - 1.0;
    assert!(chi_square <= freedom + 5.0 * (2.0 * freedom).sqrt() + 8.0, "{chi_square} for {freedom}");
}

fn agrees_with_brute_force(method: Method, seeds: u64) {
    let (limits, mut answered) = (oracle::limits(), 0);
    for seed in 0..seeds {
        let (instance, solutions) = oracle::instance_and_solutions(&oracle::random_problem(seed, 16));
        let Some(tally) = method(&instance, Question::Count, &limits) else { continue };
        assert_eq!(tally.count, solutions.len().into(), "seed {seed}");
        let holders =
            |option| solutions.iter().filter(|it| it.contains(&OptionId::new(option))).count().into();
        let uses: Vec<BigUint> = (0..instance.option_count()).map(holders).collect();
        assert_eq!(method(&instance, Question::ByOption, &limits).unwrap().uses, uses, "seed {seed}");
        if (1..40).contains(&solutions.len()) {
            let question = Question::Sample { draws: 30 * solutions.len(), seed };
            assert_uniform(method(&instance, question, &limits).unwrap().draws, &solutions);
            answered += 1;
        }
    }
    assert!(answered > seeds / 10, "{answered}");
}

#[test]
fn the_sweep_agrees_with_brute_force() {
    agrees_with_brute_force(SWEEP, 900);
}

#[test]
fn the_memo_agrees_with_brute_force() {
    agrees_with_brute_force(MEMO, 900);
}

#[test]
fn factors_agree_with_brute_force() {
    agrees_with_brute_force(FACTORS, 900);
}

#[test]
fn orbits_agree_with_brute_force() {
    agrees_with_brute_force(ORBITS, 300);
}

#[test]
fn the_automatic_choice_agrees_with_brute_force() {
    agrees_with_brute_force(CENSUS, 300);
}

#[test]
fn methods_agree_with_listing_on_larger_problems() {
    let limits = oracle::limits();
    for seed in 0..120 {
        let problem = oracle::random_problem(seed, if seed % 3 == 2 { 26 } else { 44 });
        let mut instance = problem.part(&Default::default());
        instance.detach();
        let count = BigUint::from(problem.search().threads(1).enumerate().complete().unwrap());
        for method in [SWEEP, MEMO, ORBITS, CENSUS] {
            assert!(
                method(&instance, Question::Count, &limits).is_none_or(|it| it.count == count),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn known_counts_hold_in_any_order() {
    let known = [
        (dominoes(&board(12, 12)), "53060477521960000"),
        (dominoes(&board(16, 16)), "2444888770250892795802079170816"),
        (langford(11), "35584"),
        (queens(12), "14200"),
        (steiner(13), "1197504000"),
    ];
    for (problem, count) in known {
        assert_eq!(problem.count().to_string(), count);
        assert_eq!(shuffled(&problem, 1).count().to_string(), count);
    }
}

#[test]
fn counts_pass_any_machine_word() {
    let pairs = from_options(65, (0..130).map(|option| vec![option / 2]));
    assert_eq!(pairs.count(), BigUint::from(1u8) << 65);
    let (mut fibonacci, mut next) = (BigUint::from(1u8), BigUint::from(1u8));
    (0..500).for_each(|_| (fibonacci, next) = (next.clone(), &fibonacci + &next));
    assert_eq!(dominoes(&board(2, 500)).count(), fibonacci);
}

#[test]
fn a_tree_is_counted_by_its_branches() {
    // Matchings of a complete binary tree: each vertex stays single or pairs with a neighbour.
    let edges = (1..2047).map(|vertex| vec![vertex, (vertex - 1) / 2]);
    let problem = from_options(2047, edges.chain((0..2047).map(|vertex| vec![vertex])));
    let (mut all, mut root_single) = (BigUint::from(1u8), BigUint::from(1u8));
    (0..10).for_each(|_| (all, root_single) = (&all * (&all + 2u8 * &root_single), &all * &all));
    assert_eq!(shuffled(&problem, 2).count(), all);
}

#[test]
fn a_full_table_spoils_nothing() {
    let mut instance = langford(11).part(&Default::default());
    instance.detach();
    for (threads, memory) in [(1, 0), (1, 300_000), (3, 2_000_000), (3, 1 << 28)] {
        let limits =
            Limits::start(&crate::Settings { threads, memory_limit: Some(memory), ..Default::default() });
        let mut sweeps = Sweeps::new(&instance, Question::Count, f64::INFINITY, &limits);
        let answer = std::iter::repeat_with(|| sweeps.advance(5_000_000).unwrap())
            .find(|it| !matches!(it, Turn::Paused));
        assert!(matches!(answer, Some(Turn::Answered(tally)) if tally.count == 35584u32.into()));
    }
}

#[test]
fn samples_of_a_huge_space_are_valid_and_seeded() {
    let problem = dominoes(&board(12, 12));
    let draws = |seed| problem.search().seed(seed).sample(20).unwrap();
    assert!(draws(1).iter().all(|draw| problem.check(draw).is_ok()));
    assert_eq!(draws(1), draws(1));
    assert_ne!(draws(1), draws(2));
    assert_eq!(langford(5).search().sample(3), Ok(Vec::new()));
}

#[test]
fn samples_through_deep_symmetry_are_uniform() {
    let problem = steiner(9);
    let mut instance = problem.part(&Default::default());
    instance.detach();
    let draws =
        ORBITS(&instance, Question::Sample { draws: 20_000, seed: 3 }, &oracle::limits()).unwrap().draws;
    let mut solutions: Vec<Solution> = problem.solutions().collect();
    solutions.sort();
    assert_uniform(draws, &solutions);
}

#[test]
fn a_stopped_count_says_so() {
    let problem = queens(30);
    let search = problem.search().time_limit(std::time::Duration::from_millis(20));
    assert_eq!(search.count().complete(), Err(Stop::TimeLimit));
    assert_eq!(search.sample(1), Err(Stop::TimeLimit));
    assert_eq!(search.count_by_option(), Err(Stop::TimeLimit));
}

#[test]
fn estimates_come_near_the_truth() {
    for engine in [crate::Engine::Auto, crate::Engine::Sparse] {
        let estimate = queens(15).search().engine(engine).estimate().unwrap();
        assert!(!estimate.is_exact && estimate.solutions.error < 0.1 * estimate.solutions.mean);
        assert!(
            (estimate.solutions.mean - 2_279_184.0).abs() < 5.0 * estimate.solutions.error,
            "{estimate:?}"
        );
    }
    let exact = queens(8).search().estimate().unwrap();
    assert_eq!((exact.is_exact, exact.solutions.mean), (true, 92.0));
}
