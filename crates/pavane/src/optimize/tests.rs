//! Each method by itself against brute force, so that no other can cover for it.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use parking_lot::Mutex;

use super::bound::exact::ExactBound;
use super::bound::lagrange::Volume;
use super::context::Context;
use super::goal::Goal;
use super::incumbents::Incumbents;
use super::lp::cuts::{Gain, Kinds, clash, clique, gomory, strengthen, zero_half};
use super::lp::program::{Program, WarmStart};
use super::lp::simplex::{LpStatus, Simplex};
use super::matrix::Matrix;
use super::partial::{Fate, Partial};
use super::plan::{Keep, Plan};
use super::portfolio::Optimizer;
use super::portfolio::effort::Technique;
use super::presolve::decomposition::Decomposition;
use super::presolve::implied::without_implied_bounds;
use super::presolve::scale::CostScale;
use super::presolve::translate::Translation;
use super::question::Question;
use super::resume::{Saver, resume};
use super::share::Share;
use super::snapshot::{SavedWork, Snapshot};
use super::sweep::CostSweep;
use super::tree::bit_cover::{self, BitCover};
use super::tree::bit_graph::{self, dive_on_graph};
use super::tree::dive::{DiveBudget, Frontier, dive};
use super::tree::node::OpenNode;
use super::tree::plain::Plain;
use crate::core::instance::UNBOUNDED;
use crate::oracle::{from_options, limits, random_problem};
use crate::{Colour, Cost, ItemId, ItemKind, Limits, Problem, Settings, Stop, Subproblem};

const OPTIONS: usize = 12;

/// Items of two or three options each, which makes relaxations fractional. By turns with colours and ranges too.
pub(super) fn small_problem(seed: u64, dearest: u64) -> Problem {
    let rng = &mut Rng::with_seed(seed);
    let mut problem = Problem::new();
    let mut options = vec![Vec::new(); OPTIONS];
    for _ in 0..rng.usize(14..26) {
        let is_ranged = seed % 3 == 2 && rng.u8(..6) == 0;
        let item = problem
            .add_item(if is_ranged { ItemKind::Primary { min: 1, max: 2 } } else { ItemKind::ONCE })
            .unwrap();
        let length = if is_ranged { 4 } else { rng.usize(2..4) };
        for option in rng.choose_multiple(0..OPTIONS, length) {
            options[option].push((item, None));
        }
    }
    for _ in 0..seed % 3 {
        let item = problem.add_item(ItemKind::Secondary).unwrap();
        for option in rng.choose_multiple(0..OPTIONS, 3) {
            options[option].push((item, (rng.u8(..5) > 0).then(|| Colour::new(rng.usize(..2)))));
        }
    }
    for entries in options {
        problem.add_option_with(entries, Some(rng.u64(1..=dearest).into())).unwrap();
    }
    problem
}

pub(super) fn translate(problem: &Problem, goal: &Goal) -> Translation {
    Translation::new(problem, &Subproblem::default(), &goal.clone().into())
}

fn subsets(count: usize) -> impl Iterator<Item = Vec<u32>> {
    (0..1_u32 << count).map(move |set| (0..count as u32).filter(|option| set >> option & 1 == 1).collect())
}

/// Every solution with its cost, cheapest first.
pub(super) fn brute_force(matrix: &Matrix) -> Vec<(u128, Vec<u32>)> {
    let solutions = subsets(matrix.option_count()).filter(|set| matrix.is_solution(set));
    let mut all: Vec<_> = solutions.map(|set| (matrix.cost_of(&set), set)).collect();
    all.sort();
    all
}

pub(super) fn plan(keep: Keep, wanted: usize) -> Plan<'static> {
    Plan { keep, wanted, ceiling: u128::MAX, is_content: false, effort: u64::MAX, filter: None, sink: None }
}

/// Dominating sets of a square grid that lacks a third of its edges.
pub(super) fn road_map(side: usize, dearest: u64, rng: &mut Rng) -> Problem {
    let mut options: Vec<Vec<usize>> = (0..side * side).map(|vertex| vec![vertex]).collect();
    for vertex in 0..side * side {
        for (next, is_inside) in
            [(vertex + 1, (vertex + 1) % side > 0), (vertex + side, vertex / side + 1 < side)]
        {
            if is_inside && rng.u8(..3) > 0 {
                options[vertex].push(next);
                options[next].push(vertex);
            }
        }
    }
    with_costs(from_options(side * side, options), dearest, rng)
}

/// Vertex covers of a random graph.
pub(super) fn graph(vertices: usize, edges: usize, rng: &mut Rng) -> Problem {
    let mut options = vec![Vec::new(); vertices];
    for edge in 0..edges {
        for end in rng.choose_multiple(0..vertices, 2) {
            options[end].push(edge);
        }
    }
    from_options(edges, options)
}

pub(super) fn with_costs(mut problem: Problem, dearest: u64, rng: &mut Rng) -> Problem {
    let costs: Vec<Cost> =
        problem.options().map(|_| rng.u64(u64::from(dearest < 4)..=dearest).into()).collect();
    problem.set_costs(&costs).unwrap();
    problem
}

/// The least cost, by one tree with no heuristic, and from a matrix that is not reduced.
pub(super) fn by_tree(matrix: &Matrix, tree: Technique) -> Option<u128> {
    let limits = Limits::start(&Settings { threads: 1, ..Settings::default() });
    let whole = Decomposition::whole(matrix.instance.clone());
    let scale = CostScale::new(&[1], 0, None).0;
    let optimizer = Optimizer::new(&whole, plan(Keep::Cheapest, 1), Some(tree), &scale, &limits);
    optimizer.run(&|| ());
    optimizer.findings().solutions.first().map(|(cost, _)| *cost)
}

#[test]
fn cuts_of_each_kind_are_made_and_cut_off_no_solution() {
    let limits = limits();
    let meter = &mut limits.meter();
    // By whether there are colours, and by kind.
    let mut made = [[0; 3]; 2];
    let mut strengthened = 0;
    for seed in 0..300 {
        let matrix = &translate(&small_problem(seed, 1 + seed % 2 * 3), &Goal::cover()).matrix;
        let all = brute_force(matrix);
        let Some(&(least, _)) = all.first() else { continue };
        let mut program = Program::new(matrix, None, None, meter).unwrap();
        assert_eq!(program.relaxation.solve(&Partial::new(matrix), least + 1, u64::MAX, meter), Ok(true));
        let values = program.relaxation.values();
        let kinds = [
            clique::separate(matrix, &values, meter),
            gomory::separate(matrix, &mut program.relaxation, &values, meter),
            zero_half::separate(matrix, &values, meter),
        ];
        let mut cuts = Vec::new();
        for (count, found) in made[usize::from(matrix.has_colours())].iter_mut().zip(kinds) {
            *count += found.as_ref().unwrap().len();
            cuts.extend(found.unwrap());
        }
        let before = program.relaxation.exact.estimate();
        if strengthen(matrix, &mut program, least + 1, u64::MAX, Kinds::All, meter) == Ok(Gain::Great) {
            strengthened += usize::from(program.relaxation.exact.estimate() > before + 0.01);
        }
        assert!(program.relaxation.exact.bound() <= least, "seed {seed}");
        for cut in cuts.iter().chain(&program.cuts) {
            for (_, solution) in &all {
                let count = cut.options.iter().filter(|option| solution.contains(option)).count();
                assert!(
                    (cut.low..=cut.high).contains(&(count as u32)),
                    "seed {seed}: {cut:?} cuts off {solution:?}"
                );
            }
        }
    }
    assert!(made.as_flattened().iter().all(|&count| count >= 10), "{made:?}");
    assert!(strengthened >= 10, "{strengthened}");
}

/// Three depots that are open or shut by their colours, with room for two of four shops.
fn depots(seed: u64) -> Problem {
    let rng = &mut Rng::with_seed(seed);
    let mut problem = Problem::with_items(4).unwrap();
    for _ in 0..3 {
        let kinds = [ItemKind::ONCE, ItemKind::Primary { min: 0, max: 2 }, ItemKind::Secondary];
        let [depot, load, state] = kinds.map(|kind| problem.add_item(kind).unwrap());
        let paint = |colour| (state, Some(Colour::new(colour)));
        problem.add_option_with([(depot, None), paint(0)], Some(0.into())).unwrap();
        problem.add_option_with([(depot, None), paint(1)], Some(rng.u64(20..60).into())).unwrap();
        for shop in rng.choose_multiple(0..4, 3) {
            let entries = [(ItemId::new(shop), None), (load, None), paint(1)];
            problem.add_option_with(entries, Some(rng.u64(1..20).into())).unwrap();
        }
    }
    problem
}

#[test]
fn clashes_give_cuts_that_hold_and_bring_colours_into_the_bound() {
    let limits = limits();
    let meter = &mut limits.meter();
    // Cliques, and cuts on items with more room.
    let mut made = [0; 2];
    let mut closed = 0;
    for seed in 0..440 {
        let problem = if seed < 40 { depots(seed) } else { random_problem(seed, OPTIONS) };
        let matrix = &translate(&problem, &Goal::default()).matrix;
        let all = brute_force(matrix);
        let Some(&(least, _)) = all.first() else { continue };
        let rng = &mut Rng::with_seed(seed);
        let values: Vec<f64> = matrix.option_numbers().map(|_| f64::from(rng.u8(..4)) / 3.0).collect();
        for cut in clash::separate(matrix, &values, &vec![0; values.len()], usize::MAX, meter).unwrap() {
            made[usize::from(cut.high > 1)] += 1;
            let sum: f64 = cut.options.iter().map(|&option| values[option as usize]).sum();
            assert!(sum > cut.high.into(), "seed {seed}: {cut:?} is not violated");
            for (_, solution) in &all {
                let count = cut.options.iter().filter(|option| solution.contains(option)).count();
                assert!(count as u32 <= cut.high, "seed {seed}: {cut:?} cuts off {solution:?}");
            }
        }
        if seed < 40 {
            let mut program = Program::new(matrix, None, None, meter).unwrap();
            program.relaxation.solve(&Partial::new(matrix), u128::MAX, u64::MAX, meter).unwrap();
            let before = program.relaxation.exact.bound();
            strengthen(matrix, &mut program, u128::MAX, u64::MAX, Kinds::Clashes, meter).unwrap();
            assert!(program.relaxation.exact.bound() <= least, "seed {seed}");
            closed += usize::from(2 * program.relaxation.exact.bound() > before + least);
            assert_eq!(by_tree(matrix, Technique::LinearTree), Some(least), "seed {seed}");
        }
    }
    assert!(made.iter().all(|&count| count >= 20) && closed >= 30, "{made:?} {closed}");
}

#[test]
fn items_that_others_imply_get_no_price_and_the_solutions_stay() {
    let mut shrunk = 0;
    for seed in 0..200 {
        // Labels on a strip, or the edges of a dense graph beside an item with colours.
        let rng = &mut Rng::with_seed(seed);
        let mut options = vec![Vec::new(); OPTIONS];
        let mut problem = Problem::new();
        for place in 0..40 {
            let max = 1 + u32::from(place % 13 == 12);
            let item = problem.add_item(ItemKind::Primary { min: 0, max }).unwrap();
            let first = rng.usize(..OPTIONS - 3);
            let near = if seed % 2 == 0 { first..first + 4 } else { 0..OPTIONS };
            for option in rng.choose_multiple(near, 2 + place % 2) {
                options[option].push((item, None));
            }
        }
        let painted = problem.add_item(ItemKind::Secondary).unwrap();
        for mut entries in options {
            entries
                .extend((seed % 3 == 0 && rng.bool()).then(|| (painted, Some(Colour::new(rng.usize(..2))))));
            problem.add_option_with(entries, Some(1.into())).unwrap();
        }
        let matrix = translate(&problem, &Goal::default()).matrix;
        let lean = Matrix::new(without_implied_bounds(matrix.instance.clone()));
        assert_eq!(brute_force(&lean), brute_force(&matrix), "seed {seed}");
        let binding = lean.high.iter().filter(|&&high| high != UNBOUNDED).count();
        shrunk += usize::from(lean.item_count() < matrix.item_count() && binding < 20);
    }
    assert!(shrunk >= 50, "{shrunk}");
}

#[test]
fn no_prices_bound_too_high_or_fix_an_option_wrongly() {
    let limits = limits();
    let meter = &mut limits.meter();
    let mut reached = 0;
    let mut fixed = 0;
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let matrix = &translate(&small_problem(seed, 50), &Goal::cover()).matrix;
        let all = brute_force(matrix);
        let Some(&(least, _)) = all.first() else { continue };
        let mut volume = Volume::new(matrix, None, meter).unwrap();
        volume.improve(matrix, least as f64, 50, meter).unwrap();
        let mut program = Program::new(matrix, None, None, meter).unwrap();
        program.relaxation.solve(&Partial::new(matrix), u128::MAX, u64::MAX, meter).unwrap();
        let wild = matrix.item_numbers().map(|_| 40.0 * rng.f64() - 10.0).collect();
        for prices in [volume.prices(), program.relaxation.prices().collect(), wild] {
            let mut partial = Partial::new(matrix);
            assert!(partial.propagate());
            let mut exact = ExactBound::new(matrix);
            exact.evaluate(&partial, prices.into_iter());
            assert!(exact.bound() <= least, "seed {seed}");
            reached += usize::from(exact.bound() == least);
            let cutoff = least + rng.u128(1..10);
            assert!(exact.tighten(&mut partial, cutoff), "seed {seed}");
            fixed += partial.mark();
            for (_, solution) in all.iter().filter(|(cost, _)| *cost < cutoff) {
                for option in matrix.option_numbers() {
                    let wrong = if solution.contains(&option) { Fate::Dropped } else { Fate::Taken };
                    assert_ne!(partial.fate(option), wrong, "seed {seed}");
                }
            }
        }
    }
    assert!(reached > 20 && fixed > 200, "{reached}, {fixed}");
}

#[test]
fn prices_with_a_knapsack_bound_as_the_linear_program_does_and_fix_nothing_wrongly() {
    let limits = limits();
    let meter = &mut limits.meter();
    let mut near = 0;
    let mut fixed = 0;
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let problem = small_problem(seed, 50);
        let question = match seed % 2 {
            0 => Question::budget(rng.u64(20..100).into()),
            _ => Question::reach(Share::percent(rng.u64(30..90).into()).unwrap()),
        };
        let question = question.demand(1 + u32::from(seed % 5 == 0));
        let matrix = &Translation::new(&problem, &Subproblem::default(), &question).matrix;
        let mut all: Vec<_> = subsets(OPTIONS).collect();
        all.retain_mut(|set| {
            matrix.waive_the_rest(set);
            matrix.is_solution(set)
        });
        let Some(least) = all.iter().map(|set| matrix.cost_of(set)).min() else { continue };
        let mut volume = Volume::new(matrix, None, meter).unwrap();
        volume.improve(matrix, least as f64, 200, meter).unwrap();
        let mut program = Program::new(matrix, None, None, meter).unwrap();
        program.relaxation.solve(&Partial::new(matrix), u128::MAX, u64::MAX, meter).unwrap();
        let linear = program.relaxation.simplex.objective() * program.relaxation.scale;
        assert!((program.relaxation.exact.estimate() - linear).abs() < 0.02, "seed {seed}");
        let wild = matrix.item_numbers().map(|_| 40.0 * rng.f64() - 10.0).collect();
        for (kind, prices) in
            [volume.prices(), program.relaxation.prices().collect(), wild].into_iter().enumerate()
        {
            let mut partial = Partial::new(matrix);
            let mut exact = ExactBound::new(matrix);
            exact.evaluate(&partial, prices.into_iter());
            assert!(exact.bound() <= least && exact.estimate() <= linear + 0.02, "seed {seed}");
            near += usize::from(kind == 0 && exact.estimate() >= 0.9 * linear);
            let cutoff = least + rng.u128(1..4);
            assert!(exact.tighten(&mut partial, cutoff), "seed {seed}");
            fixed += partial.mark();
            for solution in all.iter().filter(|set| matrix.cost_of(set) < cutoff) {
                for option in matrix.option_numbers() {
                    let wrong = if solution.contains(&option) { Fate::Dropped } else { Fate::Taken };
                    assert_ne!(partial.fate(option), wrong, "seed {seed}");
                }
            }
        }
    }
    assert!(near > 120 && fixed > 200, "{near}, {fixed}");
}

#[test]
fn sparse_factors_and_the_explicit_inverse_reach_one_optimum() {
    let limits = limits();
    for seed in 0..30 {
        let objectives = [true, false].map(|is_sparse| {
            let rng = &mut Rng::with_seed(seed);
            let rows = rng.u32(1..120);
            // One row that needs many columns makes the ratio test sort them.
            let mut lower = vec![1.0; rows as usize];
            lower[0] = 150.0;
            let mut simplex = Simplex::new(lower, vec![1000.0; rows as usize], 1e-10, is_sparse);
            for column in 0..400 {
                let own = [0, column % rows, rng.u32(..rows), rng.u32(..rows), rng.u32(..rows)];
                simplex.add_column(&Vec::from_iter(BTreeSet::from(own)), rng.f64(), 0.0);
            }
            assert_eq!(
                simplex.solve(f64::INFINITY, 10_000, u64::MAX, &mut limits.meter()),
                Ok(LpStatus::Optimal)
            );
            assert_eq!(simplex.has_factors(), is_sparse);
            assert!((0..400).map(|column| simplex.value(column)).sum::<f64>() > 150.0 - 1e-6);
            simplex.objective()
        });
        assert!((objectives[0] - objectives[1]).abs() < 1e-6, "seed {seed}: {objectives:?}");
    }
}

/// Keeps the nodes that a dive hands back.
#[derive(Default)]
struct Kept(Mutex<Vec<(Vec<u32>, Vec<u32>)>>);

impl Frontier for Kept {
    fn raise(&self, _: u128) {}

    fn keep_warm_start(&self, _: &dyn Fn() -> WarmStart) {}

    fn wants_node(&self, overdue: bool) -> bool {
        overdue
    }

    fn take(&self, chosen: Vec<u32>, free: &mut dyn Iterator<Item = u32>, _: u128, _: f64) -> bool {
        self.0.lock().push((chosen, free.collect()));
        true
    }
}

#[test]
fn bit_sets_alone_find_the_minimum_cover() {
    let limits = limits();
    let meter = &mut limits.meter();
    for seed in (0..300).step_by(3) {
        let matrix = &translate(&small_problem(seed, 1), &Goal::cover()).matrix;
        assert!(bit_cover::suits(matrix));
        let incumbents = Incumbents::new(plan(Keep::Cheapest, 1), &matrix.origin, &limits);
        let context = &mut Context::new(matrix, matrix, &incumbents, meter);
        let budget = DiveBudget { slice: 1 << 40, patience: 1 };
        dive(BitCover::<1, 1>::new(matrix), context, &OpenNode::root(OPTIONS), &Kept::default(), budget)
            .unwrap();
        assert_eq!(incumbents.cost(), Some(brute_force(matrix)[0].0), "seed {seed}");
    }
    assert!(meter.nodes > 300);
}

#[test]
fn a_graph_is_covered_alike_in_one_dive_and_from_the_nodes_that_short_ones_hand_back() {
    let limits = limits();
    let mut handed_back = 0;
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let vertices = if seed < 130 { rng.usize(5..13) } else { rng.usize(40..70) };
        let problem = graph(vertices, vertices * rng.usize(2..5), rng);
        let matrix = &translate(&problem, &Goal::cover()).matrix;
        assert!(bit_graph::suits(matrix));
        let least =
            if seed < 130 { Some(brute_force(matrix)[0].0) } else { by_tree(matrix, Technique::LinearTree) };
        for slice in [1 << 40, 1] {
            let incumbents = Incumbents::new(plan(Keep::Cheapest, 1), &matrix.origin, &limits);
            let kept = Kept(vec![(Vec::new(), Vec::from_iter(matrix.option_numbers()))].into());
            while let Some((chosen, free)) = { kept.0.lock().pop() } {
                let mut partial = Partial::new(matrix);
                for option in matrix.option_numbers().filter(|option| !free.contains(option)) {
                    partial
                        .decide(option, if chosen.contains(&option) { Fate::Taken } else { Fate::Dropped });
                }
                assert!(partial.propagate());
                let free = matrix.option_numbers().filter(|&option| partial.is_free(option));
                let part = &Matrix::new(matrix.restrict(partial.taken(), free, |_| false).unwrap());
                let meter = &mut limits.meter();
                let context = &mut Context::new(matrix, part, &incumbents, meter);
                if part.item_count() == 0 {
                    context.offer(&[]);
                    continue;
                }
                let root = OpenNode::root(matrix.option_count());
                dive_on_graph(context, &root, &kept, DiveBudget { slice, patience: 0 }).unwrap();
                handed_back += usize::from(!chosen.is_empty());
            }
            assert_eq!(incumbents.cost(), least, "seed {seed}");
        }
    }
    assert!(handed_back > 30, "{handed_back}");
}

#[test]
fn a_deep_dive_short_of_memory_hands_back_few_nodes_that_hold_all_that_is_left() {
    let limits = Limits::start(&Settings { memory_limit: Some(1000), ..Settings::default() });
    let problem = crate::oracle::chain(60);
    let matrix = &translate(&problem, &Goal::default()).matrix;
    let incumbents = Incumbents::new(plan(Keep::Cheapest, 1), &matrix.origin, &limits);
    let kept = Kept::default();
    let meter = &mut limits.meter();
    let context = &mut Context::new(matrix, matrix, &incumbents, meter);
    let root = OpenNode::root(matrix.option_count());
    dive(Plain::new(matrix, &[0.0; 60]), context, &root, &kept, DiveBudget { slice: 1, patience: 0 })
        .unwrap();
    let mut nodes = kept.0.into_inner();
    assert!((5..30).contains(&nodes.len()), "{}", nodes.len());
    assert!(incumbents.cost() > Some(30));
    // The one cheapest solution takes every other pair.
    let pairs: Vec<u32> = (60..119).step_by(2).collect();
    nodes.retain(|(chosen, free)| {
        chosen.iter().all(|it| pairs.contains(it))
            && pairs.iter().all(|it| chosen.contains(it) || free.contains(it))
    });
    assert_eq!(nodes.len(), 1);
}

/// Options of a few items that lie close together in a row.
fn band(items: usize, dearest: u64, rng: &mut Rng) -> Problem {
    let mut problem = Problem::with_items(items).unwrap();
    for first in 0..items {
        for length in [0, 1, 2] {
            let others = rng.choose_multiple(first + 1..items.min(first + 4), length);
            let entries = others.into_iter().chain([first]).map(|item| (ItemId::new(item), None));
            problem.add_option_with(entries, Some(rng.u64(1..=dearest).into())).unwrap();
        }
    }
    problem
}

#[test]
fn the_sweep_alone_proves_the_cheapest_few() {
    let limits = limits();
    let meter = &mut limits.meter();
    for seed in 0..60 {
        let problem = band(18, [2, 30][seed / 6 % 2], &mut Rng::with_seed(seed as u64));
        let goal = Goal { overlaps: seed % 2 == 0, best: [1, 2, 20][seed % 3], ..Goal::default() };
        let translation = translate(&problem, &goal);
        let matrix = &translation.matrix;
        let keep = if goal.best == 1 {
            Keep::Cheapest
        } else if goal.overlaps {
            Keep::Minimal
        } else {
            Keep::Every
        };
        let incumbents = Incumbents::new(plan(keep, goal.best), &matrix.origin, &limits);
        let mut sweep = CostSweep::new(matrix, goal.best, meter).unwrap().expect("a band is narrow");
        let prices = Volume::new(matrix, None, meter).unwrap().prices();
        let mut passes = 0..8;
        while sweep.run(matrix, &prices, &incumbents, 1 << 40, meter).unwrap() < Some(incumbents.cutoff()) {
            assert!(passes.next().is_some(), "seed {seed}");
        }
        let found = incumbents.lifted(u128::MAX).into_iter().map(|(cost, _)| translation.scale.score(cost));
        let textbook = problem.search().engine(crate::Engine::Links).cheapest(&goal).complete().unwrap();
        assert_eq!(
            Vec::from_iter(found),
            Vec::from_iter(textbook.solutions.iter().map(|one| one.cost)),
            "seed {seed}"
        );
    }
}

#[test]
fn the_tables_of_a_tree_decomposition_alone_close_a_component() {
    use Technique::{CheapTree, LinearTree, Tables};
    let limits = Limits::start(&Settings { threads: 1, ..Settings::default() });
    for seed in 0..20 {
        let goal = Goal { overlaps: seed % 2 == 0, ..Goal::default() };
        let Translation { matrix, scale, .. } = translate(&band(30, 30, &mut Rng::with_seed(seed)), &goal);
        let whole = Decomposition::whole(matrix.instance.clone());
        let optimizer = Optimizer::new(&whole, plan(Keep::Cheapest, 1), Some(LinearTree), &scale, &limits);
        for method in [CheapTree, LinearTree, Tables] {
            optimizer.components[0].effort.lock().standing(method).enabled = method == Tables;
        }
        optimizer.run(&|| ());
        let found = optimizer.findings();
        assert_eq!((Some(found.solutions[0].0), found.ending), (by_tree(&matrix, LinearTree), Ok(())));
    }
}

#[test]
fn tiers_of_costs_come_together_and_keep_every_order_and_limit() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let steps = [10_u128.pow(30), 7 * 10_u128.pow(15) + 1, 1];
        let mut problem = Problem::new();
        for _ in 0..8 {
            let cost: u128 = steps[seed as usize % 2..].iter().map(|step| step * rng.u128(..6)).sum();
            problem.add_option_with([], Some(Cost::new(cost.saturating_sub(rng.u128(..3)), 0))).unwrap();
        }
        let units: Vec<u128> = problem.options().map(|option| problem.cost_units(option)).collect();
        let (scale, costs) = CostScale::new(&units, 0, None);
        assert!(costs.iter().all(|&cost| cost < 1 << 24), "seed {seed}: {costs:?}");
        let sum =
            |costs: &[u128], set: &[u32]| set.iter().map(|&option| costs[option as usize]).sum::<u128>();
        let sums: Vec<_> = subsets(8).map(|set| (sum(&units, &set), sum(&costs, &set))).collect();
        for &(wide, narrow) in &sums {
            assert_eq!(scale.units(narrow), wide, "seed {seed}");
            let limit = [wide, wide + 1, wide / 3, u128::MAX][rng.usize(..4)];
            let threshold = scale.threshold(limit);
            assert!(sums.iter().all(|sum| (sum.0 < limit) == (sum.1 < threshold)), "seed {seed}");
            let bound = narrow + rng.u128(..3);
            let widened = scale.units(bound);
            assert!(sums.iter().all(|sum| (sum.1 < bound) == (sum.0 < widened)), "seed {seed}");
        }
    }
}

#[derive(Default)]
pub(super) struct Latest(pub Mutex<String>);

impl Saver<Snapshot> for Latest {
    fn is_due(&self) -> bool {
        false
    }

    fn save(&self, snapshot: &Snapshot) {
        *self.0.lock() = serde_json::to_string(snapshot).unwrap();
    }
}

#[test]
fn a_snapshot_made_with_no_reductions_keeps_its_solutions_bound_and_open_work() {
    let mut with_open_nodes = 0;
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let mut problem = Problem::with_items(70).unwrap();
        for option in 0..160 {
            let items = if option < 70 { vec![option] } else { rng.choose_multiple(0..70, 6) };
            let cost = 10_u64.pow(12) * rng.u64(2..4) + seed % 2 * rng.u64(..9);
            problem
                .add_option_with(items.into_iter().map(|item| (ItemId::new(item), None)), Some(cost.into()))
                .unwrap();
        }
        let goal = Goal { best: 1 + seed as usize % 3 / 2, ..Goal::cover() };
        let search = problem.search().threads(1);
        let limits = limits();
        let Translation { matrix, scale, .. } = translate(&problem, &goal);
        let unreduced = Decomposition::whole(matrix.instance);
        let keep = if goal.best == 1 { Keep::Cheapest } else { Keep::Minimal };
        let optimizer = Optimizer::new(&unreduced, plan(keep, goal.best), None, &scale, &limits);
        let turns = AtomicUsize::new(0);
        optimizer.run(&|| {
            let nodes: usize = optimizer.components[0]
                .effort
                .lock()
                .trees()
                .map(|(_, tree)| tree.open_nodes().count())
                .sum();
            if nodes > 2 || turns.fetch_add(1, Ordering::Relaxed) > 40 {
                limits.halt(Stop::Interrupted);
            }
        });
        let before = Snapshot::new(optimizer.findings(), Some(SavedWork::of(&optimizer, &scale)), &scale);
        let nodes = |snapshot: &Snapshot| snapshot.work.as_ref().unwrap().components[0].trees[0].nodes.len();
        with_open_nodes += usize::from(nodes(&before) > 1);

        let latest = Latest::default();
        let json = serde_json::to_string(&before).unwrap();
        let at_once = resume(&search, &goal.clone().into(), &json, &latest, &limits).unwrap().into_parts().0;
        let json = latest.0.lock().clone();
        let after: Snapshot = serde_json::from_str(&json).unwrap();
        assert!(at_once.solutions[0].cost <= scale.score(optimizer.findings().solutions[0].0));
        assert!(after.bound >= before.bound, "seed {seed}");
        assert_eq!(nodes(&after), nodes(&before), "seed {seed}");
        let costs = |found: super::Cheapest| Vec::from_iter(found.solutions.iter().map(|one| one.cost));
        let ended = resume(&search, &goal.clone().into(), &json, &latest, &crate::oracle::limits()).unwrap();
        assert_eq!(
            costs(super::Cheapest::of(ended.complete().unwrap())),
            costs(search.cheapest(&goal).complete().unwrap()),
            "seed {seed}"
        );
    }
    assert!(with_open_nodes >= 3, "{with_open_nodes}");
}
