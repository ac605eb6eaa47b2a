//! Every listing engine against brute force, and under changes that must not matter.

use std::ops::ControlFlow;

use super::backtrack::Backtrack;
use super::bits::{Bits, Kernel, Shape};
use super::driver::Walk;
use super::sparse::Sparse;
use super::walker::{Batch, Walker};
use crate::core::restrict::Whole;
use crate::core::subproblem::Task;
use crate::oracle::{self, board, dominoes, langford, queens};
use crate::{Engine, OptionId, Problem, Search, Settings, Solution, Subproblem};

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
        let included = OptionId::new(seed as usize % 7);
        let excluded = OptionId::new(seed as usize % 5);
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
            for &engine in ENGINES.iter() {
                assert_eq!(listed(&problem.search().engine(engine)), solutions, "seed {seed}");
            }
            compared += usize::from(!solutions.is_empty());
        }
    }
    assert!(compared >= 5, "{compared}");
}

/// Takes a few steps in each task, then sheds some or all of it, until no task is left.
fn listed_in_pieces(problem: &Problem, engine: Engine, seed: u64, longest: u64) -> Vec<Solution> {
    let mut tasks = vec![Task::whole(&Subproblem::default())];
    let mut random = fastrand::Rng::with_seed(seed);
    let mut batch = Batch::new(true, u64::MAX);
    let limits = oracle::limits();
    while let Some(mut task) = tasks.pop() {
        tasks.extend(task.split_forks());
        let mut running = Walk { engine, ..Walk::listing(problem, &limits) }.start(task);
        running.walker.probe(0, &mut random, &mut limits.meter()).unwrap();
        loop {
            batch.budget = batch.work + random.u64(1..longest);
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
        for &it in ENGINES.iter() {
            assert_eq!(listed_in_pieces(&problem, it, seed, 400), solutions, "seed {seed}, {it}");
        }
    }
    assert_eq!(listed_in_pieces(&queens(8), Engine::Bits, 0, 400).len(), 92);
}

#[test]
fn probes_leave_a_search_where_it_was() {
    for (engine, problem) in ENGINES.into_iter().zip(std::iter::repeat(langford(8))) {
        let limits = oracle::limits();
        let walk = Walk { engine, ..Walk::counting(&problem, &limits) };
        let mut running = walk.start(Task::whole(&Subproblem::default()));
        let mut batch = Batch::new(false, u64::MAX);
        let mut random = fastrand::Rng::with_seed(0);
        while !running.advance(&mut batch) {
            running.walker.probe(0, &mut random, &mut limits.meter()).unwrap();
            batch.budget += 2000;
        }
        assert_eq!(batch.count, 300);
    }
}

/// So many rooks in each of four rows, and up to as many in each column.
fn rooks(times: u32, columns: usize) -> Problem {
    let mut problem = Problem::new();
    let mut item = |min| problem.add_item(crate::ItemKind::Primary { min, max: times }).unwrap();
    let rows: Vec<_> = (0..4).map(|_| item(times)).collect();
    let columns: Vec<_> = (0..columns).map(|_| item(0)).collect();
    for (&row, &column) in rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column))) {
        problem.add_option([row, column]).unwrap();
    }
    problem
}

#[test]
fn every_instruction_set_walks_the_same_tree() {
    let subsets = oracle::from_options(
        12,
        (1..1usize << 12).map(|set| (0..12).filter(|it| set >> it & 1 == 1).collect()),
    );
    // Sizes that pass a byte, alone and with bounds; and over 256 open items, with forced moves in bulk.
    let mut random = fastrand::Rng::with_seed(1);
    let holes: Vec<_> = board(17, 17).into_iter().filter(|_| random.u8(..100) < 44).collect();
    let large = [queens(9), subsets, oracle::latin_holes(17, &holes)];
    let bounded = [(2, 7), (3, 6), (2, 300), (130, 135)].map(|(times, side)| rooks(times, side));
    for problem in (0..300).map(|seed| oracle::random_problem(seed, 40)).chain(large).chain(bounded) {
        let walk = |kernel| {
            let mut batch = Batch::new(true, 20_000);
            batch.reset(u64::MAX);
            Bits::new(problem.part(&Subproblem::default()), kernel, usize::MAX).advance(&mut batch);
            (batch.nodes, batch.solutions.values().to_vec())
        };
        let portable = walk(Kernel::PORTABLE);
        assert!(Kernel::all().all(|kernel| walk(kernel) == portable));
    }
}

#[test]
fn bit_sets_keep_long_lists_of_branches_within_their_room() {
    let mut problem = Problem::new();
    let item = problem.add_item(crate::ItemKind::Primary { min: 200, max: 200 }).unwrap();
    for _ in 0..6000 {
        problem.add_option([item]).unwrap();
    }
    let instance = problem.part(&Subproblem::default());
    let room = 16 << 20;
    assert!(Shape::of(&instance).suits_bits(room));
    let mut bits = Bits::new(instance, Kernel::best(), room);
    let mut batch = Batch { budget: 20_000_000, ..Batch::new(false, u64::MAX) };
    bits.advance(&mut batch);
    assert!(batch.count > 0 && bits.branch_bytes() < room / 2, "{}", bits.branch_bytes());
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
        assert!(seed > 1 || listed_in_pieces(&problem, Engine::Bits, seed, 400) == solutions);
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
    let nodes_and_count = |hands_over: bool| {
        let sparse = Sparse::new(problem.part(&Subproblem::default()));
        let sparse = if hands_over { sparse.handing_over(Kernel::best(), usize::MAX) } else { sparse };
        let mut batch = Batch { budget: u64::MAX, ..Batch::new(false, u64::MAX) };
        assert!(Backtrack::new(sparse).advance(&mut batch));
        (batch.nodes, batch.count)
    };
    let alone = nodes_and_count(false);
    let together = nodes_and_count(true);
    // The two engines break ties differently, so only a hand-over changes the number of nodes.
    assert!(alone.0 != together.0 && (alone.1, together.1) == (2680, 2680), "{alone:?} {together:?}");
    assert_eq!(problem.search().threads(3).enumerate().complete(), Ok(2680));
}

#[test]
fn a_wide_item_is_searched_in_blocks_that_can_be_cut_anywhere() {
    // Too many options for bit sets. The last goes with any of the others, or is left out.
    let mut problem = oracle::from_options(1, (0..33_000).map(|_| vec![0]));
    let loose = problem.add_item(crate::ItemKind::Primary { min: 0, max: 1 }).unwrap();
    let last = problem.add_option([loose]).unwrap();
    let limits = oracle::limits();
    assert_eq!(
        super::engines::walker(problem.part(&Subproblem::default()), Engine::Auto, &limits).1,
        "blocks"
    );
    let solutions: Vec<Solution> =
        (0..33_000).map(OptionId::new).flat_map(|option| [vec![option], vec![option, last]]).collect();
    assert!(listed(&problem.search().threads(3)) == solutions);
    assert!(listed_in_pieces(&problem, Engine::Auto, 1, 500_000) == solutions);
}

#[test]
fn what_a_deep_search_leaves_open_takes_linear_room() {
    let problem = oracle::chain(3000);
    let limits = oracle::limits();
    let walk = Walk { engine: Engine::Sparse, ..Walk::counting(&problem, &limits) };
    let mut running = walk.start(Task::whole(&Subproblem::default()));
    running.advance(&mut Batch { budget: u64::MAX, ..Batch::new(false, 1) });
    let tasks = running.shed(true);
    assert!(tasks.len() <= 2 && tasks[0].forks.len() > 1000);
}

#[test]
fn settings_keep_what_was_set_by_name() {
    let problem = Problem::new();
    let search = problem.search().threads(1).seed(7).settings(&Settings { seed: 8, ..Settings::default() });
    assert_eq!((search.settings.threads, search.settings.seed), (1, 8));
    assert_eq!(search.settings(&Settings::default()).settings.seed, 7);
}
