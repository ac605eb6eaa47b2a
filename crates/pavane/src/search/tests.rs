//! Every listing engine against brute force, and under changes that must not matter.

use std::ops::ControlFlow;

use super::bits::{Bits, Kernel};
use super::driver::Running;
use super::walker::{Batch, Walker};
use crate::core::restrict::Whole;
use crate::core::subproblem::Task;
use crate::oracle::{self, board, dominoes, langford, queens};
use crate::{Engine, OptionId, Problem, Search, Solution, Subproblem};

const ENGINES: [Engine; 5] = [Engine::Auto, Engine::Links, Engine::Sparse, Engine::Bits, Engine::Portable];

fn listed(search: &Search) -> Vec<Solution> {
    let mut found = Vec::new();
    let outcome = search.for_each(|solution| {
        found.push(solution.to_vec());
        ControlFlow::Continue(())
    });
    assert_eq!(outcome.complete(), search.enumerate().complete());
    found.sort();
    found
}

#[test]
fn engines_agree_with_brute_force() {
    for seed in 0..1500 {
        let problem = oracle::random_problem(seed, 15);
        let solutions = oracle::solutions(&problem);
        let (included, excluded) = (OptionId::new(seed as usize % 7), OptionId::new(seed as usize % 5));
        let mut forced = solutions.clone();
        forced.retain(|solution| solution.contains(&included) && !solution.contains(&excluded));
        for engine in ENGINES {
            let search = problem.search().engine(engine);
            assert_eq!(listed(&search), solutions, "seed {seed}, {engine}");
            assert_eq!(
                listed(&search.include([included]).exclude([excluded])),
                forced,
                "seed {seed}, {engine}"
            );
        }
    }
}

#[test]
fn engines_agree_on_problems_of_several_words() {
    let mut compared = 0;
    for seed in 0..150 {
        let problem = oracle::random_problem(seed, 150);
        let few: Vec<_> =
            problem.search().engine(Engine::Links).solutions().take(3000).map(Result::unwrap).collect();
        if few.len() < 3000 {
            let solutions = listed(&problem.search().engine(Engine::Links));
            ENGINES.iter().for_each(|&engine| {
                assert_eq!(listed(&problem.search().engine(engine)), solutions, "seed {seed}")
            });
            compared += usize::from(!solutions.is_empty());
        }
    }
    assert!(compared >= 5, "{compared}");
}

/// Takes a few steps in each task, then sheds some or all of it, until no task is left.
fn listed_in_pieces(problem: &Problem, engine: Engine, seed: u64) -> Vec<Solution> {
    let (mut tasks, mut random) = (vec![Task::whole(&Subproblem::default())], fastrand::Rng::with_seed(seed));
    let mut batch = Batch::new(true, u64::MAX);
    while let Some(task) = tasks.pop() {
        let mut running = Running::start(problem, task, engine);
        running.walker.probe(&mut random);
        loop {
            batch.budget = batch.work + random.u64(1..400);
            if running.advance(&mut batch) {
                break;
            }
            let all = random.u8(..4) == 0 && batch.nodes > 2;
            tasks.extend(running.shed(all));
            if all {
                break;
            }
        }
    }
    let mut found: Vec<Solution> = batch.solutions.iter().map(<[_]>::to_vec).collect();
    found.sort();
    found
}

#[test]
fn a_search_cut_anywhere_repeats_and_skips_nothing() {
    for seed in 0..400 {
        let problem = oracle::random_problem(seed, 14);
        let solutions = oracle::solutions(&problem);
        ENGINES
            .iter()
            .for_each(|&it| assert_eq!(listed_in_pieces(&problem, it, seed), solutions, "seed {seed}, {it}"));
    }
    assert_eq!(listed_in_pieces(&queens(8), Engine::Bits, 0).len(), 92);
}

#[test]
fn probes_leave_a_search_where_it_was() {
    for (engine, problem) in ENGINES.into_iter().zip(std::iter::repeat(langford(8))) {
        let mut running = Running::start(&problem, Task::whole(&Subproblem::default()), engine);
        let (mut batch, mut random) = (Batch::new(false, u64::MAX), fastrand::Rng::with_seed(0));
        while !running.advance(&mut batch) {
            running.walker.probe(&mut random);
            batch.budget += 2000;
        }
        assert_eq!(batch.count, 300);
    }
}

#[test]
fn every_instruction_set_walks_the_same_tree() {
    let subsets = oracle::from_options(
        12,
        (1..1usize << 12).map(|set| (0..12).filter(|it| set >> it & 1 == 1).collect()),
    );
    for problem in (0..300).map(|seed| oracle::random_problem(seed, 40)).chain([queens(9), subsets]) {
        let walk = |kernel| {
            let mut batch = Batch::new(true, 20_000);
            batch.reset(u64::MAX);
            Bits::new(problem.part(&Subproblem::default()), kernel).advance(&mut batch);
            (batch.nodes, batch.solutions.values().to_vec())
        };
        let portable = walk(Kernel::PORTABLE);
        assert!(Kernel::all().all(|kernel| walk(kernel) == portable));
    }
}

#[test]
fn threads_and_order_do_not_matter() {
    for (problem, count) in [(queens(11), 2680), (langford(11), 35_584), (dominoes(&board(6, 8)), 167_089)] {
        let alone = listed(&problem.search().threads(1));
        assert_eq!(alone.len(), count);
        for engine in [Engine::Auto, Engine::Sparse] {
            assert!(listed(&problem.search().threads(3).engine(engine)) == alone);
        }
        assert_eq!(oracle::shuffled(&problem, 5).search().enumerate().complete(), Ok(count as u64));
    }
}

#[test]
fn presolving_and_forced_moves_in_bulk_lose_nothing() {
    // Latin squares with holes have many items and few options for each.
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let holes: Vec<_> = board(17, 17).into_iter().filter(|_| random.u8(..100) < 36).collect();
        let problem = oracle::latin_holes(17, &holes);
        let solutions = listed(&problem.search().engine(Engine::Links));
        assert!(!solutions.is_empty() && listed(&problem.search().threads(2)) == solutions, "seed {seed}");
        assert!(seed > 1 || listed_in_pieces(&problem, Engine::Bits, seed) == solutions);
    }
}

#[test]
fn the_sparse_engine_hands_over_to_bits() {
    // Too many items for bits at first: a long forced chain, then queens.
    let mut problem = queens(11);
    for _ in 0..3000 {
        let item = problem.add_item(crate::ItemKind::ONCE).unwrap();
        problem.add_option([item]).unwrap();
    }
    for threads in [1, 3] {
        assert_eq!(problem.search().threads(threads).enumerate().complete(), Ok(2680));
    }
}
