//! Whole trees, with no heuristic beside them, on problems with symmetry, with cliques, and with rare solutions.

use std::cell::{Cell, RefCell};

use fastrand::Rng;

use super::dive::{DiveBudget, Frontier};
use super::explore::Explorer;
use super::linear::Aim;
use super::node::OpenNode;
use crate::optimize::Goal;
use crate::optimize::bound::cliques::by_cliques;
use crate::optimize::context::Context;
use crate::optimize::heuristics::seek::seek;
use crate::optimize::incumbents::Incumbents;
use crate::optimize::lp::program::WarmStart;
use crate::optimize::matrix::Matrix;
use crate::optimize::plan::{Keep, Plan};
use crate::optimize::tests::{brute_force, plan, translate};
use crate::oracle::{from_options, limits, random_problem};
use crate::{Colour, Engine, ItemId, ItemKind, Problem};

struct Open {
    nodes: RefCell<Vec<OpenNode>>,
    is_unreduced: Cell<bool>,
    options: usize,
}

impl Frontier for Open {
    fn raise(&self, _: u128) {}

    fn keep_warm_start(&self, _: &dyn Fn() -> WarmStart) {}

    fn keep_unreduced(&self) {
        self.is_unreduced.set(true);
    }

    fn wants_node(&self, overdue: bool) -> bool {
        overdue
    }

    fn take(&self, chosen: Vec<u32>, free: &mut dyn Iterator<Item = u32>, _: u128, _: f64) -> bool {
        let node = OpenNode::new(chosen, free, self.options);
        self.nodes.borrow_mut().push(OpenNode { is_unreduced: self.is_unreduced.get(), ..node });
        true
    }
}

/// The least cost under `ceiling`, and the nodes visited. The open ones are taken in random order.
fn search(
    matrix: &Matrix,
    aim: Option<Aim>,
    ceiling: u128,
    slice: u64,
    is_unreduced: bool,
) -> (Option<u128>, u64) {
    let limits = limits();
    let incumbents = Incumbents::new(Plan { ceiling, ..plan(Keep::Cheapest, 1) }, &matrix.origin, &limits);
    let explorer =
        Explorer { matrix, incumbents: &incumbents, history: &Default::default(), floor: 0, spent: 1 << 40 };
    let options = matrix.option_count();
    let root = OpenNode { is_unreduced, ..OpenNode::root(options) };
    let open = Open { nodes: vec![root].into(), is_unreduced: false.into(), options };
    let rng = &mut Rng::with_seed(slice);
    let mut nodes = 0;
    while !open.nodes.borrow().is_empty() {
        let place = rng.usize(..open.nodes.borrow().len());
        let node = open.nodes.borrow_mut().swap_remove(place);
        let meter = &mut limits.meter();
        open.is_unreduced.set(false);
        explorer.explore(&node, aim, &open, DiveBudget { slice, patience: 0 }, meter).unwrap();
        nodes += meter.nodes;
    }
    (incumbents.cost(), nodes)
}

fn matrix_of(problem: &Problem, goal: &Goal) -> Matrix {
    let mut instance = translate(problem, goal).matrix.instance;
    instance.detach();
    Matrix::new(instance)
}

/// Random options in all their shifts on a torus. By turns with costs, with one cost that breaks the symmetry, with
/// ranges and with colours.
fn torus(seed: u64) -> Problem {
    let rng = &mut Rng::with_seed(seed);
    let [width, height] = [rng.usize(3..5), rng.usize(2..4)];
    let cells = width * height;
    let mut problem = Problem::new();
    let kind = ItemKind::Primary { min: 1 + u32::from(seed % 5 == 4), max: 2 + rng.u32(..2) };
    for item in 0..cells + width {
        let primary = if seed % 5 < 3 { ItemKind::ONCE } else { kind };
        problem.add_item(if item < cells { primary } else { ItemKind::Secondary }).unwrap();
    }
    for _ in 0..rng.usize(2..4) {
        let length = rng.usize(3..5);
        let shape = rng.choose_multiple(0..cells, length);
        let cost = if seed.is_multiple_of(5) { 1 } else { rng.u64(2..5) };
        let colour = (seed % 5 == 2).then(|| Colour::new(rng.usize(..2)));
        for shift in 0..cells {
            let moved =
                |cell: &usize| (cell + shift) % width + (cell / width + shift / width) % height * width;
            let entries = shape.iter().map(|cell| (ItemId::new(moved(cell)), None));
            let painted = colour.map(|_| (ItemId::new(cells + shift % width), colour));
            let rebate = u64::from(seed % 10 == 1 && shift == cells - 1);
            problem.add_option_with(entries.chain(painted), Some((cost - rebate).into())).unwrap();
        }
    }
    problem
}

#[test]
fn orbital_fixing_saves_nodes_in_each_tree_and_keeps_a_cheapest_solution() {
    // By tree, without symmetry and with it.
    let mut nodes = [[0; 2]; 3];
    for seed in 0..100 {
        let problem = torus(seed);
        let goal = Goal::cover();
        let matrix = &matrix_of(&problem, &goal);
        let textbook = problem.search().engine(Engine::Links).cheapest(&goal).complete().unwrap();
        let scale = translate(&problem, &goal).scale;
        for aim in [None, Some(Aim::Prove)] {
            let tree = if aim.is_some() { 2 } else { usize::from(seed % 5 > 0) };
            let (least, _) = search(matrix, aim, u128::MAX, [1, 1 << 30][seed as usize / 10 % 2], true);
            assert_eq!(
                least.map(|it| scale.score(it)),
                textbook.solutions.first().map(|it| it.cost),
                "{seed}"
            );
            let Some(least) = least else { continue };
            assert_eq!(search(matrix, aim, least + 1, 1, true).0, Some(least), "seed {seed}");
            for is_used in [false, true] {
                nodes[tree][usize::from(is_used)] += search(matrix, aim, least, 1 << 30, is_used).1;
            }
        }
    }
    assert!(nodes.iter().all(|&[without, with]| 3 * with < 2 * without), "{nodes:?}");
}

/// Every pair of so many points is to be in a block of four.
fn covering_design(points: usize) -> Problem {
    let pairs: Vec<u32> = (0..1 << points).filter(|set: &u32| set.count_ones() == 2).collect();
    let blocks = (0..1 << points).filter(|set: &u32| set.count_ones() == 4);
    let held = |block: u32| (0..pairs.len()).filter(|&pair| pairs[pair] & !block == 0).collect();
    from_options(pairs.len(), blocks.map(held))
}

#[test]
fn covering_numbers_are_proved_in_few_nodes() {
    for (points, least) in [(7, 5), (8, 6), (9, 8), (10, 9)] {
        let matrix = &matrix_of(&covering_design(points), &Goal::cover());
        for aim in [None, Some(Aim::Prove)] {
            let (found, nodes) = search(matrix, aim, least + 1, 100_000, true);
            assert_eq!(found, Some(least));
            assert!(nodes < 100_000, "{points} points: {nodes} nodes");
        }
    }
}

#[test]
fn symmetry_hides_nothing_from_the_cheapest_few() {
    // The 15 ways to split six points into three pairs, whose complements are the blocks.
    let found = covering_design(6).search().cheapest(&Goal { best: 16, ..Goal::cover() }).complete().unwrap();
    assert_eq!(found.solutions.iter().filter(|cover| cover.cost == 3.into()).count(), 15);
}

/// The edges within overlapping teams, a few of them twice, and one item with three options.
fn teams(seed: u64, people: usize, teams: usize) -> Problem {
    let rng = &mut Rng::with_seed(seed);
    let mut items = vec![rng.choose_multiple(0..people, 3)];
    for _ in 0..teams {
        let size = rng.usize(3..8);
        let team = rng.choose_multiple(0..people, size);
        items
            .extend((0..size).flat_map(|a| (0..a).map(move |b| (a, b))).map(|(a, b)| vec![team[a], team[b]]));
    }
    let mut problem = Problem::with_items(items.len()).unwrap();
    for person in 0..people {
        let own = (0..items.len()).filter(|&item| items[item].contains(&person));
        let cost = rng.u64(1..=1 + seed % 2 * 9);
        problem.add_option_with(own.map(|item| (ItemId::new(item), None)), Some(cost.into())).unwrap();
    }
    problem
}

#[test]
fn cliques_in_place_of_edges_keep_the_solutions_and_the_least_cost() {
    let limits = limits();
    let mut merges = 0;
    for seed in 0..60 {
        let matrix = &matrix_of(&teams(seed, 11, 4), &Goal::cover());
        let Some(merged) = by_cliques(matrix, &mut limits.meter()).unwrap() else { continue };
        merges += 1;
        let all = brute_force(matrix);
        assert_eq!(brute_force(&merged), all, "seed {seed}");
        assert_eq!(search(matrix, Some(Aim::Prove), u128::MAX, 1, true).0, Some(all[0].0), "seed {seed}");
    }
    assert!(merges > 40, "{merges}");
}

#[test]
fn seeking_finds_a_solution_or_refutes_all_whatever_the_prices() {
    let limits = limits();
    let mut refuted = 0;
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let matrix = &matrix_of(&random_problem(seed, 12), &Goal::default());
        let prices: Vec<f64> = matrix.item_numbers().map(|_| 20.0 * rng.f64() - 10.0).collect();
        let incumbents = Incumbents::new(plan(Keep::Cheapest, 1), &matrix.origin, &limits);
        let meter = &mut limits.meter();
        let has_none =
            seek(&mut Context::new(matrix, matrix, &incumbents, meter), Some(&prices), 1 << 30).unwrap();
        assert_eq!(has_none, brute_force(matrix).is_empty(), "seed {seed}");
        assert_eq!(
            incumbents.cheapest().map(|found| matrix.is_solution(&found)),
            (!has_none).then_some(true)
        );
        refuted += usize::from(has_none);
    }
    assert!((30..270).contains(&refuted), "{refuted}");
}
