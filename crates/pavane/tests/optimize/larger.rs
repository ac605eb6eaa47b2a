//! Problems large enough to reach the linear programs, the heuristics and the threads.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use fastrand::Rng;
use pavane::optimize::{Cheapest, Goal};
use pavane::{Cost, Engine, Interrupt, ItemId, Problem, Progress, Settings, Stop};

fn problem_of(items: usize, options: impl IntoIterator<Item = (Vec<usize>, u64)>) -> Problem {
    let mut problem = Problem::with_items(items).unwrap();
    for (items, cost) in options {
        problem
            .add_option_with(items.into_iter().map(|item| (ItemId::new(item), None)), Some(cost.into()))
            .unwrap();
    }
    problem
}

pub fn random_problem(items: usize, options: usize, length: usize, dearest: u64, rng: &mut Rng) -> Problem {
    let option = |_| {
        let length = rng.usize(1..=length);
        (rng.choose_multiple(0..items, length), rng.u64(1..=dearest))
    };
    problem_of(items, (0..options).map(option))
}

/// Every cell of a board is an item, and an option that covers itself and its four neighbours.
pub fn grid_domination(side: usize, rng: &mut Rng) -> Problem {
    let mut names: Vec<usize> = (0..side * side).collect();
    rng.shuffle(&mut names);
    let distance = |a: usize, b: usize| (a / side).abs_diff(b / side) + (a % side).abs_diff(b % side);
    let near = |cell| {
        (0..side * side).filter(|&other| distance(cell, other) <= 1).map(|other| names[other]).collect()
    };
    problem_of(side * side, (0..side * side).map(|cell| (near(cell), 1)))
}

/// The cheapest cost, by dynamic programming over sets of items.
fn by_subsets(problem: &Problem, overlaps: bool) -> Option<Cost> {
    let mut cheapest = vec![u64::MAX; 1 << problem.item_count()];
    cheapest[0] = 0;
    for option in problem.options() {
        let mask: usize = problem.items_of(option).iter().map(|item| 1 << item.index()).sum();
        let cost = problem.cost(option).to_f64() as u64;
        for set in (0..cheapest.len()).filter(|set| overlaps || set & mask == 0) {
            cheapest[set | mask] = cheapest[set | mask].min(cheapest[set].saturating_add(cost));
        }
    }
    cheapest.last().filter(|&&cost| cost < u64::MAX).map(|&cost| cost.into())
}

#[test]
fn many_options_match_dynamic_programming() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let dearest = [1, 3, 1000][seed as usize % 3];
        let problem = random_problem(14, rng.usize(20..250), rng.usize(3..7), dearest, rng);
        for overlaps in [false, true] {
            let found = problem.search().cheapest(&Goal { overlaps, ..Goal::default() }).complete().unwrap();
            assert_eq!(found.best().map(|best| best.cost), by_subsets(&problem, overlaps), "seed {seed}");
        }
    }
}

#[test]
fn the_default_engine_agrees_with_links() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let problem = random_problem(26, 44, 7, [1, 4, 50][seed as usize % 3], rng);
        let goal = Goal {
            overlaps: seed % 4 > 0,
            demand: 1 + seed as u32 % 2,
            best: rng.usize(1..4),
            ..Goal::cover()
        };
        let restated = goal.apply(&problem);
        let costs = |engine| -> Vec<Cost> {
            let found = problem.search().engine(engine).cheapest(&goal).complete().unwrap();
            assert!(found.solutions.iter().all(|one| restated.check(&one.options).is_ok()));
            found.solutions.iter().map(|one| one.cost).collect()
        };
        assert_eq!(costs(Engine::Auto), costs(Engine::Links), "seed {seed}");
    }
}

#[test]
fn grids_have_their_known_domination_numbers_in_any_order_on_any_threads() {
    for (side, least) in [(5, 7), (6, 10), (7, 12), (8, 16), (9, 20), (10, 24)] {
        for threads in [1, 3] {
            let problem = grid_domination(side, &mut Rng::with_seed(threads as u64));
            let found = problem.search().threads(threads).cover().complete().unwrap();
            assert_eq!((found.bound, found.is_optimal()), (Some(least.into()), true));
            assert_eq!(problem.check_cover(&found.solutions[0].options), Ok(()));
        }
    }
}

#[test]
fn all_minimum_dominating_sets_of_grids_are_listed() {
    for (side, sets) in [(4, 2), (5, 22), (6, 288), (7, 2), (8, 52)] {
        let problem = grid_domination(side, &mut Rng::with_seed(0));
        let mut count = 0;
        let outcome = problem.search().threads(3).for_each_cheapest(&Goal::cover(), |_| {
            count += 1;
            ControlFlow::Continue(())
        });
        assert_eq!((count, outcome.complete().is_ok()), (sets, true));
    }
}

/// Each option holds a few items that lie close together in a long row, so that a sweep finds the optimum.
fn banded_problem(items: usize, reach: usize, dearest: u64, rng: &mut Rng) -> Problem {
    let option = |number: usize| {
        let first = number % items;
        let length = if number < items { 0 } else { rng.usize(1..4) };
        let others = rng.choose_multiple(first + 1..items.min(first + reach), length);
        ([vec![first], others].concat(), rng.u64(dearest.div_ceil(2)..=dearest))
    };
    problem_of(items, (0..4 * items).map(option))
}

/// The cheapest cost, for options whose first item is their least and within `reach` of the others.
fn by_sweep(problem: &Problem, reach: usize, overlaps: bool) -> Cost {
    let mut cheapest = vec![u64::MAX; 1 << reach];
    cheapest[0] = 0;
    for item in problem.items() {
        for option in problem.options().filter(|&option| problem.items_of(option)[0] == item) {
            let mask: usize =
                problem.items_of(option).iter().map(|other| 1 << (other.index() - item.index())).sum();
            let cost = problem.cost(option).to_f64() as u64;
            for set in (0..cheapest.len()).filter(|set| overlaps || set & mask == 0) {
                cheapest[set | mask] = cheapest[set | mask].min(cheapest[set].saturating_add(cost));
            }
        }
        cheapest =
            (0..cheapest.len()).map(|set| cheapest.get(2 * set + 1).map_or(u64::MAX, |&cost| cost)).collect();
    }
    cheapest[0].into()
}

#[test]
fn long_bands_match_dynamic_programming() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let items = if seed < 4 { 1200 } else { rng.usize(20..300) };
        let dearest = [1000, 9][seed as usize % 2];
        let problem = banded_problem(items, 6, dearest, rng);

        let memory_limit = (seed % 3 == 0).then_some(200_000);
        let search = problem.search().settings(&Settings { memory_limit, ..Settings::default() });
        for overlaps in [false, true] {
            let found = search.cheapest(&Goal { overlaps, ..Goal::default() }).complete().unwrap();
            assert_eq!(found.bound, Some(by_sweep(&problem, 6, overlaps)), "seed {seed}");
        }
    }
}

#[test]
fn a_limit_leaves_a_cover_and_a_true_bound() {
    let problem = grid_domination(30, &mut Rng::with_seed(0));
    // Gonçalves, Pinlou, Rao and Thomassé: (n + 2)^2 / 5 - 4, rounded down.
    let least = Cost::from(200);
    for millis in [0, 5, 200] {
        let (found, stop) = problem.search().time_limit(Duration::from_millis(millis)).cover().into_parts();
        assert_eq!((stop, found.is_optimal()), (Some(Stop::TimeLimit), false));
        assert_eq!(problem.check_cover(&found.solutions[0].options), Ok(()));
        assert!(found.bound.unwrap() <= least && least <= found.solutions[0].cost);
    }
    let interrupt = Interrupt::default();
    interrupt.trigger();
    let settings = Settings { interrupt: Some(interrupt), ..Settings::default() };
    assert_eq!(problem.search().settings(&settings).cover().complete(), Err(Stop::Interrupted));
}

#[test]
fn the_cheapest_of_rare_solutions_matches_a_list_of_all() {
    // Langford's pairings: each number's two places are that far apart. There is none for 9 or 10.
    for pairs in [9, 10, 11] {
        let rng = &mut Rng::with_seed(0);
        let starts = (0..pairs).flat_map(|n| (pairs..3 * pairs - n - 2).map(move |place| (n, place)));
        let problem = problem_of(3 * pairs, starts.map(|(n, at)| (vec![n, at, at + n + 2], rng.u64(1..100))));
        let cheapest = problem.solutions().map(|options| problem.total_cost(&options)).min();
        assert_eq!(problem.optimize().map(|best| best.cost), cheapest);
    }
}

#[test]
fn a_long_chain_takes_no_stack_and_little_time() {
    let items = 60_000;
    let problem = problem_of(items, (1..items).map(|item| (vec![item - 1, item], 1)));
    assert_eq!(problem.cover().unwrap().options.len(), items / 2);
    assert_eq!(problem.optimize().unwrap().options.len(), items / 2);
}

/// Items in a row, each alone or with its neighbour.
pub fn chain(items: usize) -> Problem {
    let alone = (0..items).map(|item| (vec![item], 1));
    problem_of(items, alone.chain((1..items).map(|item| (vec![item - 1, item], 1))))
}

/// Runs on one thread, and also gives the nodes visited.
fn with_nodes(problem: &Problem, goal: &Goal, seed: u64) -> (Cheapest, u64) {
    let nodes = Arc::new(AtomicU64::new(0));
    let heard = Arc::clone(&nodes);
    let listener = move |progress: &Progress| heard.store(progress.nodes, Ordering::Relaxed);
    let settings = Settings { threads: 1, seed, progress: Some(Arc::new(listener)), ..Settings::default() };
    let found = problem.search().settings(&settings).cheapest(goal).complete().unwrap();
    (found, nodes.load(Ordering::Relaxed))
}

#[test]
fn the_second_best_of_a_long_chain_needs_no_tree() {
    for overlaps in [false, true] {
        let (found, nodes) = with_nodes(&chain(20_000), &Goal { overlaps, best: 2, ..Goal::default() }, 0);
        assert_eq!(Vec::from_iter(found.solutions.iter().map(|one| one.options.len())), [10_000, 10_001]);
        assert!(nodes < 40_000, "{nodes}");
    }
}

#[test]
fn costs_that_rank_two_goals_take_the_same_search_however_far_apart() {
    let search = |step: u64| {
        let rng = &mut Rng::with_seed(1);
        let option = |_| (rng.choose_multiple(0..60, 4), step * rng.u64(1..3) + rng.u64(1..20));
        let (found, nodes) = with_nodes(&problem_of(60, (0..250).map(option)), &Goal::cover(), 0);
        let cost: u64 = found.bound.unwrap().to_string().parse().unwrap();
        (cost / step, cost % step, nodes)
    };
    assert_eq!(search(10_u64.pow(9)), search(10_u64.pow(17)));
}

#[test]
fn the_seed_steers_the_search_and_not_the_answer() {
    let problem = random_problem(80, 300, 8, 3, &mut Rng::with_seed(3));
    let runs = Vec::from_iter((0..6).map(|seed| with_nodes(&problem, &Goal::cover(), seed)));
    assert_eq!(runs[1], with_nodes(&problem, &Goal::cover(), 1));
    assert!(runs.iter().all(|run| run.0.bound == runs[0].0.bound));
    assert!(runs.iter().any(|run| *run != runs[0]));
}

#[test]
fn more_solutions_than_fit_stop_at_the_memory_limit_with_those_found() {
    let problem = chain(60);
    for engine in [Engine::Auto, Engine::Links] {
        let settings = Settings { memory_limit: Some(8 << 20), engine, ..Settings::default() };
        let goal = Goal { best: 10_000_000, ..Goal::default() };
        let (found, stop) = problem.search().settings(&settings).cheapest(&goal).into_parts();
        assert_eq!(stop, Some(Stop::MemoryLimit));
        assert!((1000..20_000).contains(&found.solutions.len()), "{}", found.solutions.len());
        assert!(found.solutions.iter().all(|one| problem.check(&one.options).is_ok()));
        assert!(found.bound <= Some(30.into()));
    }
}

#[test]
fn a_search_with_no_room_to_work_stops_with_a_first_cover() {
    let problem = chain(40_000);
    let settings = Settings { memory_limit: Some(8 << 20), ..Settings::default() };
    let (found, stop) =
        problem.search().settings(&settings).cheapest(&Goal { best: 2, ..Goal::cover() }).into_parts();
    assert_eq!(stop, Some(Stop::MemoryLimit));
    assert_eq!(problem.check_cover(&found.solutions[0].options), Ok(()));
}

#[test]
fn the_cheapest_few_of_rare_solutions_match_a_list_of_all() {
    let rng = &mut Rng::with_seed(1);
    let starts = (0..11).flat_map(|n| (11..31 - n).map(move |place| (n, place)));
    let problem = problem_of(33, starts.map(|(n, at)| (vec![n, at, at + n + 2], rng.u64(1..100))));
    let mut costs = Vec::from_iter(problem.solutions().map(|options| problem.total_cost(&options)));
    costs.sort();
    let found = problem.search().cheapest(&Goal { best: 50, ..Goal::default() }).complete().unwrap();
    assert_eq!(Vec::from_iter(found.solutions.iter().map(|one| one.cost)), costs[..50]);
}
