use pavane::Problem;
use pavane::format::{self, Format};

use super::shapes::{ends_anew, pairs, sequences};
use super::*;

fn problem(model: &Model) -> Problem {
    format::parse(&model.text(), Some(Format::Dlx)).unwrap().problem
}

fn count(model: &Model) -> String {
    problem(model).count().to_string()
}

fn make(families: &[Family], name: &str, size: usize, seed: u64) -> Model {
    families.iter().find(|family| family.name == name).unwrap().make(Some(size), seed)
}

#[test]
fn a_seed_decides_the_problem() {
    for family in [LIST, COUNT, SOLVE, OPTIMIZE, BUDGET].concat() {
        let model = family.make(None, 7);
        let again = family.make(None, 7);
        assert!(
            model.text() == again.text() && model.weights_csv() == again.weights_csv(),
            "{}",
            family.name
        );
        assert!(problem(&model).option_count() > 0, "{}", family.name);
    }
    assert_ne!(make(COUNT, "margins", 6, 1).text(), make(COUNT, "margins", 6, 2).text());
}

#[test]
fn classic_families_have_their_known_counts() {
    for (families, name, size, known) in [
        (LIST, "dominoes", 6, "6728"),
        (LIST, "langford", 7, "52"),
        (LIST, "partitions", 6, "203"),
        (LIST, "pentominoes", 3, "8"),
        (LIST, "queens", 8, "92"),
        (LIST, "soma", 3, "11520"),
        (LIST, "transversals", 7, "133"),
        (COUNT, "l-trominoes", 6, "162"),
        (COUNT, "latin", 5, "56"),
        (COUNT, "one-factorizations", 6, "720"),
        (COUNT, "squares", 4, "40"),
        (COUNT, "steiner", 9, "840"),
        (COUNT, "sudoku-grids", 4, "288"),
        (COUNT, "t-tetrominoes", 8, "84"),
        (SOLVE, "graeco-latin", 3, "2"),
        (SOLVE, "league", 4, "0"),
        (SOLVE, "mutilated", 6, "0"),
        (SOLVE, "pigeons", 5, "0"),
        (SOLVE, "queen-graph", 5, "240"),
    ] {
        let mut model = make(families, name, size, 1);
        assert_eq!(count(&model), known, "{name}");
        model.shuffle(&mut Rng::with_seed(1));
        assert_eq!(count(&model), known, "{name}, shuffled");
    }
}

#[test]
fn classic_covers_have_their_known_optima() {
    for (name, size, known) in [
        ("covering-pairs", 7, 5),
        ("covering-triples", 6, 6),
        ("football-pool", 3, 5),
        ("grid-domination", 5, 7),
        ("knight-domination", 6, 8),
        ("matchsticks", 3, 6),
        ("queen-domination", 6, 3),
        ("triple-cover", 9, 5),
    ] {
        let problem = problem(&make(OPTIMIZE, name, size, 1));
        assert_eq!(problem.cover().unwrap().options.len(), known, "{name}");
    }
}

#[test]
fn families_made_from_a_solution_have_one() {
    for (families, name, size) in [
        (LIST, "edge-matching", 4),
        (LIST, "sudoku-16", 60),
        (COUNT, "configurations", 12),
        (COUNT, "gift-draws", 8),
        (COUNT, "margins", 5),
        (COUNT, "minesweeper", 7),
        (SOLVE, "exams", 30),
        (SOLVE, "frequencies", 30),
        (SOLVE, "kakuro", 10),
        (SOLVE, "kenken", 5),
        (SOLVE, "latin-holes", 10),
        (SOLVE, "nonogram", 8),
        (SOLVE, "numberlink", 5),
        (SOLVE, "panels", 7),
        (SOLVE, "timetable", 4),
    ] {
        for seed in 0..5 {
            assert!(problem(&make(families, name, size, seed)).solve().is_some(), "{name} {seed}");
        }
    }
}

#[test]
fn task_orders_are_the_permutations_that_keep_the_rules() {
    let rules = [(0, 3), (1, 3), (3, 5), (4, 2)];
    let keeps = |places: &&Vec<usize>| rules.iter().all(|&(before, after)| places[before] < places[after]);
    let expected = sequences(6, 6, ends_anew).iter().filter(keeps).count();
    assert_eq!(count(&schedules::orders_under(6, &rules)), expected.to_string());
}

#[test]
fn shop_plans_are_the_start_times_that_do_not_clash() {
    let jobs = [vec![(0, 2), (1, 1)], vec![(1, 2), (0, 3)]];
    let operations = jobs.concat();
    for deadline in 4..9 {
        let is_plan = |starts: &&Vec<usize>| {
            let end = |at: usize| starts[at] + operations[at].1;
            let clash = |(one, other): (usize, usize)| {
                let overlap = starts[one] < end(other) && starts[other] < end(one);
                one < other && operations[one].0 == operations[other].0 && overlap
            };
            [0, 2].iter().all(|&at| end(at) <= starts[at + 1] && end(at + 1) <= deadline)
                && !pairs(4, 4).any(clash)
        };
        let expected = sequences(4, deadline, |_| true).iter().filter(is_plan).count();
        assert_eq!(count(&schedules::shop_plans(&jobs, deadline)), expected.to_string());
    }
}
