//! The ranking and the losses against sums made afresh, and the search against known optima.

use fastrand::Rng;

use super::LocalSearch;
use super::ranking::{ABSENT, Ranking};
use super::selection::Selection;
use crate::optimize::Goal;
use crate::optimize::context::Context;
use crate::optimize::incumbents::Incumbents;
use crate::optimize::matrix::Matrix;
use crate::optimize::plan::Keep;
use crate::optimize::tests::{brute_force, plan, small_problem, translate};
use crate::oracle::{from_options, limits};
use crate::{Meter, Stop};

#[test]
fn the_ranking_gives_the_least_key_after_any_changes() {
    for count in [1, 8, 9, 64, 700] {
        let rng = &mut Rng::with_seed(count.into());
        let mut ranking = Ranking::new(count as usize);
        let mut keys = vec![ABSENT; count as usize];
        for _ in 0..3000 {
            let least = ranking.least();
            assert_eq!(least.map_or(ABSENT, |member| keys[member as usize]), *keys.iter().min().unwrap());
            let member = least.filter(|_| rng.bool()).unwrap_or(rng.u32(..count));
            let key = if rng.u8(..3) == 0 { ABSENT } else { rng.u64(..200) << 3 };
            if key < std::mem::replace(&mut keys[member as usize], key) {
                ranking.set(member, key);
            } else {
                ranking.raise(member, key);
            }
        }
    }
}

/// By turns with equal costs, and with a demand of 2.
fn small_cover(seed: u64) -> Matrix {
    let goal = Goal { demand: 1 + seed as u32 / 2 % 2, ..Goal::cover() };
    translate(&small_problem(3 * seed, 1 + seed % 2 * 20), &goal).matrix
}

#[test]
fn moves_keep_the_needy_items_the_cost_and_the_spare_options() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let matrix = &small_cover(seed);
        let mut selection = Selection::new(matrix);
        for _ in 0..300 {
            let option = rng.u32(matrix.option_numbers());
            if selection.record.is_taken(option) {
                selection.remove(matrix, option);
            } else {
                selection.appraise(matrix, option, 1.0);
                selection.take(matrix, option);
            }
            if let Some(&item) = rng.choice(&selection.needy) {
                selection.add_weight(matrix, item);
            }
            selection.record.keep();
            let taken = selection.record.best();
            let count =
                |item: u32| matrix.options_of(item).iter().filter(|it| taken.contains(it)).count() as u32;
            let needy = matrix.item_numbers().filter(|&item| count(item) < matrix.low[item as usize]);
            let mut listed = selection.needy.clone();
            listed.sort_unstable();
            assert_eq!(listed, Vec::from_iter(needy));
            assert_eq!(selection.cost, matrix.cost_of(&taken));
            for &option in &taken {
                let is_spare = matrix.items_of(option).iter().all(|&it| count(it) > matrix.low[it as usize]);
                assert_eq!(selection.rate(option) == 0.0, is_spare, "seed {seed}");
            }
        }
    }
}

/// The best cover that a search from all options finds, and how it ended.
fn search(matrix: &Matrix, budget: u64, meter: &mut Meter) -> (Vec<u32>, Result<(), Stop>) {
    let incumbents = Incumbents::new(plan(Keep::Cheapest, 1), &matrix.origin, meter.limits());
    let all = Vec::from_iter(matrix.option_numbers());
    let (part, mut search) =
        LocalSearch::around(matrix, &all, &vec![0.0; matrix.item_count()], 1, meter).unwrap();
    let ending = search.run(&mut Context::new(matrix, &part, &incumbents, meter), budget);
    let cover = incumbents.cheapest().unwrap();
    assert!(matrix.is_solution(&cover));
    (cover, ending)
}

#[test]
fn small_covers_reach_their_optima() {
    let limits = limits();
    for seed in 0..60 {
        let matrix = &small_cover(seed);
        let (cover, _) = search(matrix, 300_000, &mut limits.meter());
        assert_eq!(matrix.cost_of(&cover), brute_force(matrix)[0].0, "seed {seed}");
    }
}

#[test]
fn a_long_ring_is_dominated_nearly_perfectly_even_if_the_search_is_stopped() {
    const LENGTH: usize = 30_000;
    let ring = from_options(LENGTH, (0..LENGTH).map(|at| vec![at, (at + 1) % LENGTH, (at + 2) % LENGTH]));
    let matrix = &translate(&ring, &Goal::cover()).matrix;
    let limits = limits();
    let (cover, ending) = search(matrix, u64::MAX / 2, &mut limits.meter().within(50_000_000));
    assert_eq!(ending, Err(Stop::Interrupted));
    assert!(cover.len() < LENGTH / 3 + LENGTH / 100, "{}", cover.len());
}
