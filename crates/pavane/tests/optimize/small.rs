//! Problems small enough to try every set of options.

use std::ops::ControlFlow;

use fastrand::Rng;
use pavane::optimize::{Goal, Priced};
use pavane::{Colour, Cost, Engine, ItemKind, OptionId, Problem, Subproblem};

fn random_cost(style: u8, rng: &mut Rng) -> Option<Cost> {
    Some(match style {
        0 | 1 => return None,
        2 => rng.u64(0..3).into(),
        3 => rng.u64(1..100).into(),
        4 => Cost::new(rng.u128(0..5000), rng.u8(0..4)),
        // Differences that no float can see.
        5 => Cost::new(10u128.pow(35) + rng.u128(0..4), 0),
        6 => Cost::new(rng.u128(0..4) * 10u128.pow(20) + rng.u128(0..4) * 10u128.pow(10) + rng.u128(0..4), 2),
        _ => Cost::new(rng.u128(0..4) * 10u128.pow(rng.u32(0..35)), 0),
    })
}

pub fn random_problem(rng: &mut Rng) -> Problem {
    let mut problem = Problem::new();
    let is_plain = rng.bool();
    let style = rng.u8(0..8);
    for _ in 0..rng.usize(0..8) {
        let min = rng.u32(0..3);
        let kind = match if is_plain { 9 } else { rng.u8(0..7) } {
            0 | 1 => ItemKind::Secondary,
            2 => ItemKind::Primary { min, max: min + rng.u32(0..3) },
            3 => ItemKind::Primary { min, max: ItemKind::UNBOUNDED },
            _ => ItemKind::ONCE,
        };
        problem.add_item(kind).unwrap();
    }
    let density = 0.2 + 0.3 * rng.f64();
    let mut entries = Vec::new();
    for _ in 0..rng.usize(0..12) {
        // Now and then an option equals the one before it.
        if rng.u8(0..8) > 0 {
            entries.clear();
            for item in problem.items() {
                let is_coloured = !problem.kind(item).is_primary() && rng.u8(0..3) > 0;
                let colour = is_coloured.then(|| Colour::new(rng.usize(0..2)));
                entries.extend((rng.f64() < density).then_some((item, colour)));
            }
        }
        problem.add_option_with(entries.clone(), random_cost(style, rng)).unwrap();
    }
    problem
}

/// Everything that meets the goal, cheapest first.
pub fn brute_force(problem: &Problem, forced: &Subproblem, goal: &Goal) -> Vec<Priced> {
    let restated = goal.apply(problem);
    let is_valid = |options: &[OptionId]| {
        forced.included.iter().all(|option| options.contains(option))
            && !forced.excluded.iter().any(|option| options.contains(option))
            && restated.check(options).is_ok()
    };
    let has_spare = |options: &[OptionId]| {
        (0..options.len()).any(|place| is_valid(&[&options[..place], &options[place + 1..]].concat()))
    };
    let mut all: Vec<Priced> = (0..1usize << problem.option_count())
        .map(|set| problem.options().filter(|option| set >> option.index() & 1 == 1).collect::<Vec<_>>())
        .filter(|options| is_valid(options) && !(goal.overlaps && has_spare(options)))
        .map(|options| Priced { cost: problem.total_cost(&options), options })
        .filter(|solution| goal.at_most.is_none_or(|limit| solution.cost <= limit))
        .collect();
    all.sort();
    all
}

fn for_each_case(seeds: std::ops::Range<u64>, test: impl Fn(pavane::Search, Goal, &[Priced], u64)) {
    let mut solvable = 0;
    for seed in seeds.clone() {
        let rng = &mut Rng::with_seed(seed);
        let problem = random_problem(rng);
        let some = |rng: &mut Rng| problem.options().filter(|_| rng.u8(0..25) == 0).collect::<Vec<_>>();
        let forced = Subproblem { included: some(rng), excluded: some(rng) };
        let half: Vec<_> = problem.options().filter(|_| rng.bool()).collect();
        let at_most = (rng.u8(0..3) == 0).then(|| problem.total_cost(&half));
        let goal = Goal { overlaps: rng.bool(), demand: 1 + rng.u32(0..5) / 4, at_most, ..Goal::default() };
        let all = brute_force(&problem, &forced, &goal);
        solvable += usize::from(!all.is_empty());
        for engine in [Engine::Auto, Engine::Links] {
            test(problem.search().within(&forced).engine(engine), goal.clone(), &all, seed);
        }
    }
    assert!((seeds.clone().count() / 4..seeds.count()).contains(&solvable));
}

#[test]
fn the_cheapest_match_brute_force() {
    for_each_case(0..2500, |search, goal, all, seed| {
        for best in [1, 2, 7] {
            let found = search.cheapest(&Goal { best, ..goal.clone() }).complete().unwrap();
            let costs = |list: &[Priced]| list.iter().take(best).map(|one| one.cost).collect::<Vec<_>>();
            assert_eq!(costs(&found.solutions), costs(all), "seed {seed}, best {best}");
            assert_eq!(found.bound, all.first().map(|one| one.cost), "seed {seed}");
            assert!(found.solutions.iter().all(|one| all.contains(one)), "seed {seed}");
            assert!(found.solutions.is_sorted_by(|a, b| a < b), "seed {seed}");
        }
    });
}

#[test]
fn any_solution_under_a_limit_is_found_if_there_is_one() {
    for_each_case(3000..4500, |search, goal, all, seed| {
        let found = search.cheapest(&Goal { any: true, ..goal }).complete().unwrap();
        assert_eq!(found.best().is_some(), !all.is_empty(), "seed {seed}");
        assert!(found.best().is_none_or(|one| all.contains(one)), "seed {seed}");
        assert!(found.bound <= all.first().map(|one| one.cost), "seed {seed}");
    });
}

#[test]
fn listing_gives_each_once() {
    for_each_case(5000..7000, |search, goal, all, seed| {
        let mut listed = Vec::new();
        let outcome = search.for_each_cheapest(&goal, |one| {
            listed.push(one.clone());
            ControlFlow::Continue(())
        });
        listed.sort();
        let wanted = all.iter().filter(|one| goal.at_most.is_some() || one.cost == all[0].cost);
        assert_eq!(listed, wanted.cloned().collect::<Vec<_>>(), "seed {seed}");
        assert_eq!(outcome.complete().unwrap().bound, all.first().map(|one| one.cost), "seed {seed}");
    });
}
