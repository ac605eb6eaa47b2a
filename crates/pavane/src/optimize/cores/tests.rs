//! The search for cores by itself, against brute force and against the trees.

use fastrand::Rng;

use super::CoreSearch;
use crate::optimize::goal::Goal;
use crate::optimize::incumbents::Incumbents;
use crate::optimize::matrix::Matrix;
use crate::optimize::plan::{Keep, Plan};
use crate::optimize::portfolio::effort::Technique;
use crate::optimize::tests::{brute_force, by_tree, plan, road_map, small_problem, translate, with_costs};
use crate::oracle::{limits, random_problem};

/// The least cost under the ceiling, and how many cores it took a search to find. It pauses all the time.
fn solve(matrix: &Matrix, ceiling: u128, least: Option<u128>) -> (Option<u128>, usize) {
    let limits = limits();
    let meter = &mut limits.meter();
    let incumbents = Incumbents::new(Plan { ceiling, ..plan(Keep::Cheapest, 1) }, &matrix.origin, &limits);
    let mut search = CoreSearch::new(matrix, 0, &limits, meter).unwrap();
    let evident = search.objective.sums.len();
    while search.bound() < incumbents.cutoff() {
        assert!(least.is_none_or(|least| search.bound() <= least));
        search.run(&incumbents, meter.work() + 500, meter).unwrap();
    }
    (incumbents.cost().filter(|&cost| cost < ceiling), search.objective.sums.len() - evident)
}

#[test]
fn cores_prove_what_brute_force_finds() {
    let mut cores = 0;
    let mut solved = 0;
    for seed in 0..900 {
        let rng = &mut Rng::with_seed(seed);
        let small = small_problem(seed, [1, 3, 1000][rng.usize(..3)]);
        let (problem, goal) = match rng.u8(..4) {
            0 => (with_costs(random_problem(seed, 12), 5, rng), Goal::default()),
            1 => (small, Goal { demand: 2, ..Goal::cover() }),
            _ => (small, Goal::cover()),
        };
        let matrix = &translate(&problem, &goal).matrix;
        let least = brute_force(matrix).first().map(|(cost, _)| *cost);
        for ceiling in [u128::MAX, least.unwrap_or(5) + 1, least.unwrap_or(1)] {
            let least = least.filter(|&least| least < ceiling);
            let (found, made) = solve(matrix, ceiling, least);
            assert_eq!(found, least, "seed {seed}");
            cores += made;
            solved += usize::from(found.is_some());
        }
    }
    assert!(cores > 300 && solved > 500, "{cores}, {solved}");
}

#[test]
fn cores_in_growing_windows_agree_with_the_linear_tree() {
    let mut cores = 0;
    for seed in 0..24 {
        let problem = road_map(11, [1, 1, 4, 50][seed % 4], &mut Rng::with_seed(seed as u64));
        let matrix = &translate(&problem, &Goal::cover()).matrix;
        let least = by_tree(matrix, Technique::LinearTree);
        let (found, made) = solve(matrix, least.unwrap() + 1 + seed as u128 % 3 * 100, least);
        assert_eq!(found, least, "seed {seed}");
        cores += made;
    }
    assert!(cores > 40, "{cores}");
}
