//! Each strategy against brute force, and explanations against their checker.

use std::collections::BTreeSet;

use super::beams::Beams;
use super::beliefs::Beliefs;
use super::breaking::Breaking;
use super::dives::Dives;
use super::ejection::Ejection;
use super::learning::Learning;
use super::modular::Modular;
use super::quotients::Quotients;
use super::relaxation::Farkas;
use super::seeker::{Quest, Seeker};
use super::weights::Weights;
use crate::core::instance::Instance;
use crate::core::restrict::Whole;
use crate::core::scheduler::Status;
use crate::learn::luby;
use crate::oracle::{self, board, colourings, dominoes, langford, queens, shuffled, steiner};
use crate::{Flaw, ItemId, ItemKind, OptionId, Problem, Refutation, Solution, Stop, Uniqueness, format};

/// What it reports within `budget`, and whether it claims that to be all.
fn run(mut seeker: impl Seeker, budget: u64) -> (Vec<Solution>, bool) {
    let mut found = BTreeSet::new();
    let limits = oracle::limits();
    let mut meter = limits.meter();
    loop {
        match seeker.advance(&mut meter, budget).unwrap() {
            Status::Found(mut options) => {
                options.sort_unstable();
                found.insert(options);
            }
            step => return (found.into_iter().collect(), matches!(step, Status::Exhausted)),
        }
    }
}

fn assert_complete_strategies_find(instance: &Instance, solutions: Vec<Solution>, seed: u64) {
    let all = (solutions, true);
    assert!(run(Dives::new(instance, Weights::new(instance), seed), u64::MAX) == all, "seed {seed}");
    assert!(run(Dives::new(instance, Beliefs::new(instance), seed), u64::MAX) == all, "seed {seed}");
    let limits = oracle::limits();
    let quest = Quest::new(instance, usize::MAX, &limits);
    assert!(run(Learning::new(&quest, seed), u64::MAX) == all, "seed {seed}");
}

#[test]
fn strategies_agree_with_brute_force() {
    let mut refuted = [0, 0];
    for seed in 0..1500 {
        let (instance, solutions) = oracle::instance_and_solutions(&oracle::random_problem(seed, 14));
        let (beamed, _) = run(Beams::new(&instance, seed, &oracle::limits()), 30_000);
        assert!(
            beamed.iter().all(|it| solutions.contains(it)) && beamed.is_empty() == solutions.is_empty(),
            "seed {seed}"
        );
        let claims = [
            run(Modular::new(&instance, &Modular::POWERS), u64::MAX).1,
            run(Farkas::new(&instance), 500_000).1,
        ];
        assert!(solutions.is_empty() || claims == [false, false], "seed {seed}");
        for kind in 0..2 {
            refuted[kind] += usize::from(claims[kind]);
        }
        assert_complete_strategies_find(&instance, solutions, seed);
    }
    assert!(refuted[0] > 50 && refuted[1] > 50, "{refuted:?}");
}

#[test]
fn strategies_stay_complete_through_restarts_and_forgetting() {
    let two_per_line = {
        let mut problem = queens(5);
        for item in problem.items() {
            problem.set_bounds(item, if item.index() < 10 { 2 } else { 0 }, 2);
        }
        problem
    };
    let larger = (0..60).map(|seed| oracle::random_problem(seed, 70));
    for (problem, seed) in
        [langford(9), langford(8), queens(9), two_per_line].into_iter().chain(larger).zip(0..)
    {
        let mut solutions: Vec<Solution> = problem.solutions().take(400).collect();
        let mut instance = problem.part(&Default::default());
        let origin = instance.detach();
        for option in solutions.iter_mut().flatten() {
            *option = OptionId::new(origin.options.binary_search(&(option.index() as u32)).unwrap());
        }
        solutions.sort();
        if solutions.len() < 400 {
            assert_complete_strategies_find(&instance, solutions, seed);
        }
    }
}

#[test]
fn the_local_search_finds_only_solutions_and_nearly_always_one() {
    let mut missed = 0;
    for seed in 0..900 {
        let (instance, solutions) = oracle::instance_and_solutions(&oracle::random_problem(seed, 14));
        let (found, claims_all) = run(Ejection::new(&instance, seed), 50_000);
        assert!(!claims_all && found.iter().all(|it| solutions.contains(it)), "seed {seed}");
        missed += usize::from(found.is_empty() && !solutions.is_empty());
    }
    assert!(missed < 5, "{missed}");
    let instance = colourings(1, 100, 560, 5).part(&Default::default());
    assert!(!run(Ejection::new(&instance, 0), 20_000_000).0.is_empty());
}

#[test]
fn symmetries_yield_only_solutions_and_are_broken_without_losing_the_last() {
    let limits = oracle::limits();
    let graphs = (0..60).map(|seed| colourings(seed, 6, 5 + seed as usize % 12, 3 + seed as usize % 2));
    let mut ran = [0; 3];
    for (problem, seed) in (0..700).map(|seed| oracle::random_problem(seed, 14)).chain(graphs).zip(0..) {
        let (instance, solutions) = oracle::instance_and_solutions(&problem);
        let quest = Quest::new(&instance, 1, &limits);
        let (found, claims_all) = run(Quotients::new(&quest, seed), 300_000);
        assert!(!claims_all && found.iter().all(|it| solutions.contains(it)), "seed {seed}");
        let Some(Breaking { included, excluded, .. }) = quest.breaking.get() else { continue };
        let survives = |solution: &Solution| {
            let has = |&option: &u32| solution.contains(&OptionId::new(option as usize));
            included.iter().all(has) && !excluded.iter().any(has)
        };
        assert_eq!(solutions.iter().any(survives), !solutions.is_empty(), "seed {seed}");
        assert_eq!(
            run(Learning::new(&quest, seed), u64::MAX).0.is_empty(),
            solutions.is_empty(),
            "seed {seed}"
        );
        for (sum, has_run) in
            ran.iter_mut().zip([!found.is_empty(), included.len() > 1, !excluded.is_empty()])
        {
            *sum += usize::from(has_run);
        }
    }
    assert!(ran.iter().all(|&sum| sum > 10), "{ran:?}");
}

#[test]
fn a_quotient_yields_a_cyclic_design() {
    let limits = oracle::limits();
    let problem = steiner(13);
    let instance = problem.part(&Default::default());
    let (found, _) = run(Quotients::new(&Quest::new(&instance, 1, &limits), 0), 20_000_000);
    assert_eq!(problem.check(&found[0]), Ok(()));
}

#[test]
fn runs_grow_by_lubys_sequence() {
    assert_eq!((1..=15).map(luby).collect::<Vec<_>>(), [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
}

fn explained(problem: &Problem) -> Refutation {
    let refutation = problem.search().explain().unwrap().expect("no solution");
    assert_eq!(problem.search().verify(&refutation), Ok(Ok(())));
    let text = format::write_refutation(problem, &refutation);
    assert_eq!(format::parse_refutation(problem, &text).unwrap().as_ref(), Some(&refutation));
    refutation
}

#[test]
fn verdicts_and_explanations_agree_with_brute_force() {
    for seed in 0..600 {
        let problem = oracle::random_problem(seed, 14);
        let solutions = oracle::solutions(&problem);
        match problem.uniqueness() {
            Uniqueness::None => {
                assert!(solutions.is_empty() && problem.search().verify(&explained(&problem)).is_ok())
            }
            Uniqueness::One(only) => assert_eq!(solutions, [only]),
            Uniqueness::Several(a, b) => assert!(a != b && solutions.contains(&a) && solutions.contains(&b)),
        }
        let forced = problem.search().include([OptionId::new(0)]).exclude([OptionId::new(1)]);
        let exists =
            solutions.iter().any(|it| it.contains(&OptionId::new(0)) && !it.contains(&OptionId::new(1)));
        assert_eq!(
            forced.explain().unwrap().map(|it| forced.verify(&it)),
            (!exists).then_some(Ok(Ok(()))),
            "seed {seed}"
        );
    }
}

#[test]
fn no_false_claim_passes_the_checker() {
    let mut random = fastrand::Rng::with_seed(1);
    for problem in (0..400).map(|seed| oracle::random_problem(seed, 8)).filter(|it| it.solve().is_some()) {
        for _ in 0..30 {
            let weights: Vec<_> = problem.items().map(|item| (item, random.i64(-2..3))).collect();
            let residues = Refutation::Residues { modulus: random.u32(2..5), weights: weights.clone() };
            for claim in
                [residues, Refutation::Shortage(weights), Refutation::Conflict(problem.items().collect())]
            {
                assert!(problem.search().verify(&claim).unwrap().is_err());
            }
        }
    }
    let stranger = Refutation::Conflict(vec![ItemId::new(99)]);
    assert_eq!(queens(3).search().verify(&stranger), Ok(Err(Flaw::UnknownItem(100))));
}

#[test]
fn colouring_and_counting_arguments_end_hopeless_searches() {
    assert!(matches!(explained(&langford(22)), Refutation::Residues { modulus: 2, .. }));
    assert!(matches!(explained(&steiner(17)), Refutation::Residues { modulus: 3, .. }));
    explained(&dominoes(&board(20, 20)[1..399]));
    let mut pigeons = Problem::with_items(21).unwrap();
    for _ in 0..20 {
        let hole = pigeons.add_item(ItemKind::Secondary).unwrap();
        for pigeon in 0..21 {
            pigeons.add_option([ItemId::new(pigeon), hole]).unwrap();
        }
    }
    assert!(matches!(explained(&pigeons), Refutation::Shortage(_)));
}

#[test]
fn a_conflict_names_only_the_items_to_blame() {
    let mut problem = queens(3);
    for _ in 0..40 {
        let item = problem.add_item(ItemKind::ONCE).unwrap();
        for _ in 0..2 {
            problem.add_option([item]).unwrap();
        }
    }
    let Refutation::Conflict(items) = explained(&problem) else { panic!("no weighting exists") };
    assert!(items.len() <= 3 && items.iter().all(|item| item.index() < 6), "{items:?}");
}

#[test]
fn a_small_conflict_has_no_item_to_spare() {
    let mut conflicts = 0;
    let problems = (0..1500).map(|seed| oracle::random_problem(seed, 14));
    for problem in problems.chain((0..20).map(|seed| oracle::three_sat(seed, 8, 60))) {
        let Some(Refutation::Conflict(items)) = problem.search().explain().unwrap() else { continue };
        conflicts += usize::from(items.len() > 1);
        assert_eq!(problem.search().verify(&Refutation::Conflict(items.clone())), Ok(Ok(())));
        for place in 0..items.len() {
            let rest = Refutation::Conflict([&items[..place], &items[place + 1..]].concat());
            assert_eq!(problem.search().verify(&rest), Ok(Err(Flaw::NoConflict)));
        }
    }
    assert!(conflicts > 20, "{conflicts}");
}

#[test]
fn the_race_agrees_with_plain_search_where_it_breaks_symmetries() {
    let mut verdicts = [0, 0];
    for seed in 0..12 {
        let problem = colourings(seed, 56, 350 + 8 * seed as usize, 5);
        let plain = problem.search().engine(crate::Engine::Bits).include([OptionId::new(0)]).solve();
        let found = problem.search().threads(1 + seed as usize % 2).solve().complete().unwrap();
        assert_eq!(found.is_some(), plain.complete().unwrap().is_some(), "seed {seed}");
        assert!(found.iter().all(|solution| problem.check(solution).is_ok()));
        verdicts[usize::from(found.is_some())] += 1;
    }
    assert!(verdicts[0] > 1 && verdicts[1] > 1, "{verdicts:?}");
}

#[test]
fn heavy_tails_are_cut_on_any_number_of_threads() {
    let mut random = fastrand::Rng::with_seed(4);
    let holes: Vec<_> = board(24, 24).into_iter().filter(|_| random.u8(..100) < 42).collect();
    for problem in [oracle::latin_holes(24, &holes), queens(100), langford(47), steiner(31)] {
        for (threads, seed) in [(1, 0), (6, 1)] {
            let problem = shuffled(&problem, seed);
            assert_eq!(
                problem.check(&problem.search().threads(threads).solve().complete().unwrap().unwrap()),
                Ok(())
            );
        }
    }
}

#[test]
fn a_stopped_search_is_not_a_refutation() {
    let interrupt = crate::Interrupt::default();
    let problem = langford(21);
    interrupt.trigger();
    let search =
        problem.search().settings(&crate::Settings { interrupt: Some(interrupt), ..Default::default() });
    assert_eq!(search.solve().complete(), Err(Stop::Interrupted));
    assert_eq!(search.uniqueness(), Err(Stop::Interrupted));
}
