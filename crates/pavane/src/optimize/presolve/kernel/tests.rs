//! The kernel against brute force and a tree, and in a checkpoint.

use fastrand::Rng;

use super::kernel;
use crate::optimize::goal::Goal;
use crate::optimize::matrix::Matrix;
use crate::optimize::plan::{Keep, Plan};
use crate::optimize::portfolio::effort::Technique::LinearTree;
use crate::optimize::resume::resume;
use crate::optimize::run::CheapestRun;
use crate::optimize::snapshot::{MISFIT, Snapshot};
use crate::optimize::tests::{
    Latest, brute_force, by_tree, graph, plan, road_map, small_problem, translate, with_costs,
};
use crate::oracle::limits;

#[test]
fn every_cover_of_a_kernel_lifts_and_the_least_cost_stays() {
    let limits = limits();
    let mut folds = 0;
    let mut takings = 0;
    let mut left = 0;
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let problem = match seed % 3 {
            0 => small_problem(seed, 1),
            1 => graph(12, rng.usize(12..32), rng),
            _ => road_map(3, 1, rng),
        };
        let problem = if seed % 2 == 0 { problem } else { with_costs(problem, rng.u64(1..5), rng) };
        let matrix = &translate(&problem, &Goal::cover()).matrix;
        let Some((kernel, lifting)) = kernel(matrix, &mut limits.meter()) else { continue };
        let kernel = Matrix::new(kernel);
        let covers = brute_force(&kernel);
        assert_eq!(covers[0].0 + kernel.origin.paid, brute_force(matrix)[0].0, "seed {seed}");
        for (_, mut cover) in covers.into_iter().step_by(7) {
            kernel.trim(&mut cover);
            let mut lifted: Vec<u32> = kernel.origin.lift(cover.iter().copied()).collect();
            let saved = lifting.complete(&mut lifted);
            assert!(matrix.is_solution(&lifted), "seed {seed}");
            assert_eq!(matrix.cost_of(&lifted) + saved, kernel.cost_of(&cover) + kernel.origin.paid);
            let len = lifted.len();
            matrix.trim(&mut lifted);
            assert_eq!(lifted.len(), len, "seed {seed}");
        }
        folds += lifting.choices.iter().filter(|choice| choice.otherwise.is_some()).count();
        takings += lifting.choices.iter().filter(|choice| choice.otherwise.is_none()).count();
        left += kernel.option_count();
    }
    assert!(folds > 300 && takings > 300 && left > 300, "{folds}, {takings}, {left}");
}

#[test]
fn larger_kernels_are_much_smaller_and_keep_the_least_cost() {
    let limits = limits();
    let mut sizes = [0; 2];
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let problem = if seed % 2 == 0 { graph(80, 170, rng) } else { road_map(10, 1, rng) };
        let problem = if seed % 3 == 0 { with_costs(problem, 4, rng) } else { problem };
        let matrix = &translate(&problem, &Goal::cover()).matrix;
        let kernel = Matrix::new(kernel(matrix, &mut limits.meter()).unwrap().0);
        assert_eq!(by_tree(&kernel, LinearTree), by_tree(matrix, LinearTree), "seed {seed}");
        sizes[0] += matrix.option_count();
        sizes[1] += kernel.option_count();
    }
    assert!(sizes[1] > 0 && 2 * sizes[1] < sizes[0], "{sizes:?}");
}

#[test]
fn work_on_a_kernel_is_resumed_unless_its_lifting_is_lost() {
    let problem = graph(150, 420, &mut Rng::with_seed(1));
    let search = problem.search().threads(1);
    let question = Goal::cover().into();
    let latest = Latest::default();
    let first = limits();
    let (run, translation) = CheapestRun::new(&search, &question, &first);
    let brief = Plan { effort: 0, ..plan(Keep::Cheapest, 1) };
    run.go_on(translation, brief, Snapshot::default(), &latest).unwrap();
    let mut saved: Snapshot = serde_json::from_str(&latest.0.lock()).unwrap();
    assert!(saved.work.as_ref().is_some_and(|work| work.kernel.is_some()));
    saved.solutions.clear();
    let json = serde_json::to_string(&saved).unwrap();
    let ended = resume(&search, &question, &json, &latest, &limits()).unwrap().complete().unwrap();
    let matrix = &translate(&problem, &Goal::cover()).matrix;
    let options: Vec<u32> = ended.solutions[0].options.iter().map(|option| option.index() as u32).collect();
    assert!(matrix.is_solution(&options));
    assert_eq!(ended.solutions[0].cost, problem.cover().unwrap().cost);
    let mut damaged = serde_json::to_value(&saved).unwrap();
    damaged["work"]["kernel"]["lifting"]["choices"] = serde_json::json!([]);
    assert_eq!(resume(&search, &question, &damaged.to_string(), &latest, &limits()).err(), Some(MISFIT));
}
