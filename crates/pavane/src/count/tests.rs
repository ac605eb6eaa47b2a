//! Each way of counting against brute force, and the whole against known numbers.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use parking_lot::Mutex;
use web_time::Instant;

use super::component::{Finding, factors};
use super::factors::Factors;
use super::orbits::OrbitTree;
use super::tally::Tally;
use crate::core::instance::Instance;
use crate::core::scheduler::{Method as _, Status};
use crate::decompose::sums::Polynomial;
use crate::decompose::{CostTreeCounter, Counter, Question, Sweeps, Tables, TreeCounter};
use crate::oracle::{
    self, board, detached, dominoes, from_options, langford, latin_squares, queens, shuffled, steiner,
};
use crate::{BigUint, ItemId, ItemKind, Limits, OptionId, Problem, Settings, Solution, Stop};

/// What one method makes of an instance, if it applies.
type Method = fn(Arc<Instance>, Question, &Limits) -> Option<Finding>;

fn to_the_end(
    mut counter: impl Counter,
    question: Question,
    options: usize,
    limits: &Limits,
) -> Option<Finding> {
    loop {
        let mut meter = limits.meter();
        match counter.advance(&mut meter, 1000).unwrap() {
            Status::Paused => {
                assert!(counter.forecast(100_000, &mut meter).unwrap().is_none_or(|work| work >= 0.0))
            }
            Status::Found(counted) => {
                return Some(Finding::Tally(
                    Tally::from_counted(counted, question, options, &mut meter).unwrap(),
                ));
            }
            _ => return None,
        }
    }
}

const SWEEP: Method = |instance, question, limits| {
    let options = instance.option_count();
    to_the_end(Sweeps::new(instance, question, f64::INFINITY, limits), question, options, limits)
};
const FOLDED_SWEEP: Method = |instance, question, limits| {
    let options = instance.option_count();
    let mut sweeps = Sweeps::new(instance, question, f64::INFINITY, limits);
    if question == Question::Count {
        sweeps.fold_at_once(&mut limits.meter()).unwrap();
    }
    to_the_end(sweeps, question, options, limits)
};
const TREE: Method = |instance, question, limits| {
    let options = instance.option_count();
    match question {
        Question::ByCost => to_the_end(CostTreeCounter::new(instance, limits), question, options, limits),
        _ => to_the_end(TreeCounter::new(instance, question, limits), question, options, limits),
    }
};
const AUTOMATIC: Method =
    |instance, _, _| Some(Finding::Factors(Vec::new(), vec![Instance::clone(&instance)]));
const FACTORS: Method = |instance, _, _| factors(&instance);
const ORBITS: Method = |instance, question, limits| {
    let mut tree = OrbitTree::new(1e12);
    for _ in 0..6 {
        if tree.inflate() {
            tree.grow(&instance, &mut limits.meter()).unwrap();
        }
    }
    let mut listing = Some(tree.listing()).filter(|_| tree.is_split())?;
    if question != Question::Count {
        return Some(Finding::Tally(Tally::from_leaves(instance, tree, question, limits).unwrap()));
    }
    listing.advance(&*instance, u64::MAX, limits, None).unwrap();
    Some(Finding::Tally(Tally::of(listing.count)))
};

fn answer<'a>(
    method: Method,
    instance: &Instance,
    question: Question,
    limits: &'a Limits,
) -> Option<Factors<'a>> {
    let finding = method(Arc::new(instance.clone()), question, limits)?;
    let mut factors = Factors::new(Instance::default(), question, limits);
    factors.take(finding, instance.origin.clone()).unwrap();
    factors.advance(None).unwrap();
    Some(factors)
}

fn draws(method: Method, instance: &Instance, count: usize) -> Vec<Solution> {
    let limits = oracle::limits();
    let mut drawn = Vec::new();
    let keep = |solution: &[OptionId]| {
        drawn.push(solution.to_vec());
        ControlFlow::Continue(())
    };
    answer(method, instance, Question::Sample, &limits).unwrap().draw(count as u64, &limits, keep).unwrap();
    drawn
}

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
    let limits = oracle::limits();
    let mut answered = 0;
    for seed in 0..seeds {
        let (instance, solutions) = oracle::instance_and_solutions(&oracle::random_problem(seed, 16));
        let Some(counted) = answer(method, &instance, Question::Count, &limits) else { continue };
        assert_eq!(counted.count(), solutions.len().into(), "seed {seed}");
        let holders =
            |option| solutions.iter().filter(|it| it.contains(&OptionId::new(option))).count().into();
        let uses: Vec<BigUint> = (0..instance.option_count()).map(holders).collect();
        let by_option = answer(method, &instance, Question::ByOption, &limits).unwrap();
        assert_eq!(by_option.uses(uses.len(), &by_option.count(), &limits), Ok(uses), "seed {seed}");
        let priced =
            Instance { costs: oracle::random_costs(seed, instance.option_count()), ..instance.clone() };
        if let Some(by_cost) = answer(method, &priced, Question::ByCost, &limits) {
            let cost = |solution: &Solution| solution.iter().map(|option| priced.costs[option.index()]).sum();
            let expected = Polynomial::from_terms(solutions.iter().map(|it| (cost(it), 1u8.into())));
            let own = by_cost.by_cost(&limits).unwrap().shifted(priced.cost_of(&by_cost.fixed));
            assert_eq!(own.terms(), expected.terms(), "seed {seed}");
        }
        if (1..40).contains(&solutions.len()) {
            assert_uniform(draws(method, &instance, 30 * solutions.len()), &solutions);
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
fn the_tree_agrees_with_brute_force() {
    agrees_with_brute_force(TREE, 300);
}

#[test]
fn folds_agree_with_brute_force_and_known_counts() {
    agrees_with_brute_force(FOLDED_SWEEP, 900);
    let limits = Limits::start(&Settings { threads: 2, ..Settings::default() });
    // Rows and columns that hold two ones each, with counters in the states.
    let mut pairs = Problem::new();
    let lines = [(); 14].map(|()| pairs.add_item(ItemKind::Primary { min: 2, max: 2 }).unwrap());
    for (x, y) in board(7, 7) {
        pairs.add_option([lines[x], lines[7 + y]]).unwrap();
    }
    for (problem, count) in [
        (latin_squares(6, None), 812_851_200u64),
        (latin_squares(6, Some(2)), 28_200_960),
        (steiner(9), 840),
        (pairs, 3_110_940),
    ] {
        let instance = detached(&shuffled(&problem, 1));
        assert_eq!(answer(FOLDED_SWEEP, &instance, Question::Count, &limits).unwrap().count(), count.into());
    }
}

#[test]
fn counts_by_cost_have_the_problems_own_costs() {
    let by_cost = |text: &str, included: &[usize]| {
        let problem = crate::format::parse(text, Some(crate::format::Format::Dlx)).unwrap().problem;
        let counts =
            problem.search().include(included.iter().map(|&it| OptionId::new(it))).count_by_cost().unwrap();
        counts.iter().map(|(cost, count)| format!("{cost}:{count}")).collect::<Vec<_>>().join(" ")
    };
    let path = "a b c\na |1\nb |1\nc |0.25\na b |2\nb c |3\n";
    assert_eq!((by_cost(path, &[]), by_cost(path, &[0])), ("2.25:2 4:1".into(), "2.25:1 4:1".into()));
    // With no costs each option costs 1, and here all are of one size.
    let square = "a b c d\na b\nc d\na c\nb d\n";
    assert_eq!((by_cost(square, &[]), by_cost(square, &[2])), ("2:2".into(), "2:1".into()));
    assert_eq!((by_cost("a b c\na b\nb c\n", &[]), by_cost(square, &[0, 2])), (String::new(), String::new()));
    // Rows of dominoes come in pairs, and a polynomial of this size needs the sweep.
    let mut problem = dominoes(&board(12, 12));
    let is_flat = |option| problem.items_of(option)[1].index() == problem.items_of(option)[0].index() + 1;
    let costs: Vec<_> = problem.options().map(|option| crate::Cost::new(is_flat(option).into(), 0)).collect();
    problem.set_costs(&costs).unwrap();
    let counts = problem.search().count_by_cost().unwrap();
    assert!(counts.iter().map(|it| it.0.to_string()).eq((0..=72).step_by(2).map(|cost| cost.to_string())));
    assert!(counts.iter().map(|it| &it.1).eq(counts.iter().rev().map(|it| &it.1)));
    assert_eq!(counts.iter().map(|it| &it.1).sum::<BigUint>(), problem.count());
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
    agrees_with_brute_force(AUTOMATIC, 300);
}

#[test]
fn methods_agree_with_listing_on_larger_problems() {
    let limits = oracle::limits();
    for seed in 0..120 {
        let problem = oracle::random_problem(seed, if seed % 3 == 2 { 26 } else { 44 });
        let instance = detached(&problem);
        let count = BigUint::from(problem.search().threads(1).enumerate().complete().unwrap());
        for method in [SWEEP, FOLDED_SWEEP, TREE, ORBITS, AUTOMATIC] {
            assert!(
                answer(method, &instance, Question::Count, &limits).is_none_or(|it| it.count() == count),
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
    let mut fibonacci = BigUint::from(1u8);
    let mut next = BigUint::from(1u8);
    for _ in 0..500 {
        (fibonacci, next) = (next.clone(), &fibonacci + &next);
    }
    assert_eq!(dominoes(&board(2, 500)).count(), fibonacci);
}

#[test]
fn a_tree_is_counted_by_its_branches() {
    // Matchings of a complete binary tree: each vertex stays single or pairs with a neighbour.
    let problem = binary_tree(2047);
    let mut all = BigUint::from(1u8);
    let mut root_single = BigUint::from(1u8);
    for _ in 0..10 {
        (all, root_single) = (&all * (&all + 2u8 * &root_single), &all * &all);
    }
    assert_eq!(shuffled(&problem, 2).count(), all);
}

#[test]
fn a_full_table_spoils_nothing() {
    let instance = detached(&langford(11));
    for (threads, memory) in [(1, 40_000), (1, 300_000), (3, 2_000_000), (3, 1 << 28)] {
        let limits =
            Limits::start(&crate::Settings { threads, memory_limit: Some(memory), ..Default::default() });
        let mut sweeps = Sweeps::new(instance.clone().into(), Question::Count, f64::INFINITY, &limits);
        let turns = std::iter::repeat_with(|| sweeps.advance(&mut limits.meter(), 5_000_000).unwrap());
        let answer = { turns }.find(|status| !matches!(status, Status::Paused));
        assert!(matches!(answer, Some(Status::Found(counted)) if counted.count == 35584u32.into()));
    }
}

/// The count, and the method that gave it.
fn count_and_method(problem: &Problem) -> (String, &'static str) {
    let method = Arc::new(Mutex::new(""));
    let heard = Arc::clone(&method);
    let settings = Settings {
        threads: 1,
        progress: Some(Arc::new(move |progress| *heard.lock() = progress.method)),
        ..Settings::default()
    };
    let count = problem.search().settings(&settings).count().complete().unwrap();
    (count.to_string(), *method.lock())
}

fn binary_tree(vertices: usize) -> Problem {
    let edges = (1..vertices).map(|vertex| vec![vertex, (vertex - 1) / 2]);
    from_options(vertices, edges.chain((0..vertices).map(|vertex| vec![vertex])))
}

#[test]
fn each_method_wins_the_race_on_its_own_ground() {
    assert_eq!(count_and_method(&dominoes(&board(12, 12))), ("53060477521960000".into(), "sweep"));
    assert_eq!(count_and_method(&queens(14)), ("365596".into(), "orbits"));
    // A random tree has no narrow order, but small separators.
    let mut random = fastrand::Rng::with_seed(1);
    let edges = (1..20_000).map(|vertex| vec![vertex, random.usize(vertex / 2..vertex)]);
    let tree = from_options(20_000, edges.chain((0..20_000).map(|vertex| vec![vertex])));
    assert_eq!(count_and_method(&tree).1, "tree");
    assert_eq!(count_and_method(&latin_squares(7, None)), ("61479419904000".into(), "sweep"));
    assert_eq!(count_and_method(&queens(8)), ("92".into(), "bits"));
}

#[test]
fn orders_of_tasks_are_swept_place_by_place() {
    // In each of seven pairs of tasks the first comes earlier, which leaves 14! / 2^7 orders.
    const TASKS: usize = 14;
    let mut problem = Problem::with_items(2 * TASKS).unwrap();
    for pair in 0..TASKS / 2 {
        let ties = [(); TASKS].map(|()| problem.add_item(ItemKind::Secondary).unwrap());
        for place in 0..TASKS {
            for (task, tied) in [(2 * pair, &ties[..place]), (2 * pair + 1, &ties[place..=place])] {
                let own = [task, TASKS + place].map(crate::ItemId::new);
                problem.add_option(own.into_iter().chain(tied.iter().copied())).unwrap();
            }
        }
    }
    let instance = crate::oracle::detached(&problem);
    let orders =
        crate::decompose::orders::candidates(&instance, 1e9, &mut crate::oracle::limits().meter()).unwrap();
    let last_first: Vec<u32> = (TASKS as u32..2 * TASKS as u32).rev().collect();
    assert!(orders.iter().any(|order| order[1..TASKS] == last_first[1..]), "{orders:?}");
    // The optimiser's sweep covers no item that its order lacks.
    assert!(orders.iter().all(|order| instance.needy_items().all(|item| order.contains(&item))));
    assert_eq!(count_and_method(&problem).0, "681080400");
}

#[test]
fn a_few_pieces_on_a_wide_board_are_swept_cell_by_cell() {
    // Eight different dominoes lie in a row of 60 cells in C(52, 8) 8! ways.
    let mut problem = Problem::with_items(8).unwrap();
    let cells = [(); 60].map(|()| problem.add_item(ItemKind::Secondary).unwrap());
    for piece in 0..8 {
        for place in cells.windows(2) {
            problem.add_option([crate::ItemId::new(piece), place[0], place[1]]).unwrap();
        }
    }
    assert_eq!(count_and_method(&problem), ((45..=52).product::<u64>().to_string(), "sweep"));
}

#[test]
fn hubs_and_high_lower_bounds_are_swept() {
    let spokes = 3000;
    let star = from_options(spokes + 1, (1..=spokes).flat_map(|spoke| [vec![spoke], vec![0, spoke]]));
    assert_eq!(count_and_method(&star), (spokes.to_string(), "sweep"));
    // Probes take this tree for a small one, so the listing has to come back to the race.
    let mut nearly_all = Problem::new();
    let items = [3000, 2999].map(|min| nearly_all.add_item(ItemKind::Primary { min, max: 3001 }).unwrap());
    for _ in 0..3001 {
        nearly_all.add_option(items).unwrap();
    }
    assert_eq!(count_and_method(&nearly_all), ("3002".into(), "sweep"));
}

#[test]
fn one_item_has_a_sum_of_binomials() {
    for (min, max, count) in [(0, 0, 1u32), (1, 1, 10), (2, 4, 375), (7, 99, 176), (0, 99, 1024), (11, 12, 0)]
    {
        let mut problem = Problem::new();
        problem.add_item(ItemKind::Primary { min, max }).unwrap();
        for _ in 0..10 {
            problem.add_option([ItemId::new(0)]).unwrap();
        }
        assert_eq!(problem.count(), count.into(), "{min}:{max}");
    }
}

/// Saves after every turn, and goes on from nothing but what was saved. Returns the count and what was saved.
fn count_in_steps(problem: &Problem, memory: u64) -> (BigUint, String) {
    let limits = Limits::start(&Settings { threads: 1, memory_limit: Some(memory), ..Settings::default() });
    let mut factors = problem.search().factors(Question::Count, &limits);
    let mut log = String::new();
    for round in 0.. {
        // Some steps start again after a save, and take more than one turn.
        for _ in 0..=round / 16 {
            factors.advance(Some(Instant::now())).unwrap();
        }
        let mut tables = Tables::new();
        let json = serde_json::to_string(&factors.save(&mut tables)).unwrap();
        let tables = tables.into_iter().map(|table| table.into_owned().into()).collect();
        drop(factors);
        factors = Factors::restore(problem, serde_json::from_str(&json).unwrap(), tables, &limits).unwrap();
        log += &json;
        if factors.is_over() {
            break;
        }
    }
    (factors.count(), log)
}

#[test]
fn every_stage_of_a_count_goes_on_from_what_it_saved() {
    let two_boards: Vec<_> =
        board(8, 8).into_iter().chain(board(10, 10).iter().map(|&(x, y)| (x + 9, y))).collect();
    let cases = [
        (dominoes(&two_boards), 1 << 28, r#""waiting":{"items":[64,"#),
        (dominoes(&board(14, 14)), 1 << 28, r#""moving":["#),
        (langford(11), 1 << 20, r#""shelf":[["#),
        (steiner(13), 1 << 28, r#""is_split":true"#),
        (queens(13), 1 << 28, r#"{"listing":["#),
        (binary_tree(2047), 1 << 28, r#"{"tree":"#),
        (latin_squares(7, None), 1 << 28, r#""symmetry":{"used":"#),
    ];
    for (problem, memory, sign) in cases {
        let (count, log) = count_in_steps(&problem, memory);
        assert_eq!(count, problem.count(), "{sign}");
        assert!(log.contains(sign), "{sign}");
    }
    for seed in 0..150 {
        let problem = oracle::random_problem(seed, if seed % 3 == 2 { 26 } else { 44 });
        assert_eq!(count_in_steps(&problem, 1 << 28).0, problem.count(), "seed {seed}");
    }
}

#[test]
fn samples_are_streamed_and_do_not_depend_on_memory() {
    for problem in [dominoes(&board(10, 10)), queens(10)] {
        let within =
            |bytes| problem.search().settings(&Settings { memory_limit: Some(bytes), ..Settings::default() });
        let kept = within(1 << 33).threads(1).sample(3000).unwrap();
        let mut seen = Vec::new();
        let outcome = within(1 << 25).threads(1).for_each_sample(u64::MAX, |solution| {
            seen.push(solution.to_vec());
            if seen.len() < 3000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        assert_eq!(outcome.complete(), Ok(3000));
        assert!(seen == kept);
        assert_eq!(within(1 << 25).sample(1_000_000_000), Err(Stop::MemoryLimit));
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
    let instance = detached(&problem);
    let draws = draws(ORBITS, &instance, 20_000);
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
