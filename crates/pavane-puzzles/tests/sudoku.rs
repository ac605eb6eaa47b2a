//! Sudoku answers, against plain backtracking and between engines.

use std::time::Duration;

use fastrand::Rng;
use pavane::{Engine, Outcome, Settings, Stop};
use pavane_puzzles::sudoku::{
    Answer, NotUnique, Recipe, Rules, Sudoku, Symmetry, Verdict, solve_all, solve_in_place,
};

fn on(engine: Engine) -> Settings {
    Settings { engine, ..Settings::default() }
}

fn generate(recipe: &Recipe, count: usize, seed: u64) -> Vec<Sudoku> {
    recipe.generate(count, &Settings { seed, ..Settings::default() }).unwrap().complete().unwrap()
}

/// Whether a digit may stand in a cell, straight from the rules.
fn fits(rules: &Rules, cells: &[u8], cell: usize, digit: u8) -> bool {
    let side = rules.side();
    let together = |other: usize| {
        let groups = rules.extras().iter().chain(rules.cages().iter().map(|cage| &cage.cells));
        other / side == cell / side
            || other % side == cell % side
            || rules.regions()[other] == rules.regions()[cell]
            || groups.into_iter().any(|group| group.contains(&cell) && group.contains(&other))
    };
    let sums = rules.cages().iter().filter(|cage| cage.cells.contains(&cell)).all(|cage| {
        let digits =
            cage.cells.iter().map(|&other| usize::from(if other == cell { digit } else { cells[other] }));
        digits.clone().any(|digit| digit == 0) || digits.sum::<usize>() == cage.sum
    });
    sums && (0..cells.len()).all(|other| other == cell || cells[other] != digit || !together(other))
}

fn keeps_rules(rules: &Rules, cells: &[u8]) -> bool {
    (0..cells.len()).all(|cell| cells[cell] == 0 || fits(rules, cells, cell, cells[cell]))
}

fn brute_count(rules: &Rules, cells: &mut [u8], limit: u64) -> u64 {
    let choices = |cell| {
        (cell, (1..=rules.side() as u8).filter(|&digit| fits(rules, cells, cell, digit)).collect::<Vec<_>>())
    };
    let Some((cell, digits)) =
        (0..cells.len()).filter(|&cell| cells[cell] == 0).map(choices).min_by_key(|choice| choice.1.len())
    else {
        return u64::from(keeps_rules(rules, cells));
    };
    let mut count = 0;
    for digit in digits {
        if count < limit {
            cells[cell] = digit;
            count += brute_count(rules, cells, limit - count);
        }
    }
    cells[cell] = 0;
    count
}

fn assert_solves(puzzle: &Sudoku, solution: &Sudoku) {
    let keeps_clues = puzzle
        .cells()
        .iter()
        .zip(solution.cells())
        .all(|(&clue, &digit)| digit != 0 && (clue == 0 || clue == digit));
    assert!(keeps_clues && keeps_rules(puzzle.rules(), solution.cells()), "{puzzle}\n\n{solution}");
}

/// Unique puzzles with a few clues taken out or changed, so that every verdict comes up.
fn spoiled(recipe: &Recipe, count: usize, rng: &mut Rng) -> Vec<Sudoku> {
    let spoil = |puzzle: Sudoku| {
        let mut cells = puzzle.cells().to_vec();
        for _ in 0..rng.usize(..4) {
            let cell = rng.usize(..cells.len());
            cells[cell] =
                if cells[cell] == 0 && rng.bool() { rng.u8(1..=puzzle.rules().side() as u8) } else { 0 };
        }
        Sudoku::new(puzzle.rules().clone(), cells).unwrap()
    };
    generate(recipe, count, count as u64).into_iter().map(spoil).collect()
}

fn random_killer(side: usize, rng: &mut Rng) -> Rules {
    let mut rules = Rules::classic(side).unwrap();
    let full = Recipe { clues: Some(side * side..=side * side), ..Recipe::new(rules.clone()) };
    let grid = generate(&full, 1, rng.u64(..)).remove(0);
    for row in 0..side {
        let cells: Vec<usize> =
            (rng.usize(..2)..rng.usize(2..=side)).map(|column| row * side + column).collect();
        rules =
            rules.with_cage(cells.iter().map(|&cell| usize::from(grid.cells()[cell])).sum(), cells).unwrap();
    }
    rules
}

fn variants(rng: &mut Rng) -> Vec<Rules> {
    let jigsaw: Vec<char> = "aaabbaabbbccddeccdeecddee".chars().collect();
    vec![
        Rules::classic(4).unwrap(),
        Rules::classic(6).unwrap(),
        Rules::with_boxes(3, 2).unwrap().with_diagonals(),
        Rules::classic(6).unwrap().with_extra(vec![0, 9, 20]).unwrap(),
        Rules::jigsaw(&jigsaw).unwrap(),
        Rules::classic(9).unwrap(),
        Rules::classic(9).unwrap().with_windows().unwrap(),
        random_killer(4, rng),
        random_killer(6, rng),
    ]
}

#[test]
fn every_variant_agrees_with_backtracking() {
    let mut rng = Rng::with_seed(1);
    let mut seen = [0; 3];
    for rules in variants(&mut rng) {
        let clues = (rules.side() == 9).then_some(26..=30);
        let puzzles = spoiled(&Recipe { clues, ..Recipe::new(rules.clone()) }, 25, &mut rng);
        for (puzzle, answer) in puzzles.iter().zip(solve_all(&puzzles, &Settings::default())) {
            let expected = brute_count(&rules, &mut puzzle.cells().to_vec(), 30);
            let count = puzzle.count(Some(30), &Settings::default());
            assert_eq!((count.solutions, count.exact), (expected.into(), expected < 30), "{rules}{puzzle}");
            seen[expected.min(2) as usize] += 1;
            match (answer, expected) {
                (Answer::None, 0) => {}
                (Answer::Unique(solution), 1) | (Answer::Multiple(solution), 2..) => {
                    assert_solves(puzzle, &solution)
                }
                (answer, _) => panic!("{answer:?} with {expected} solutions for\n{rules}{puzzle}"),
            }
        }
    }
    assert!(seen.iter().all(|&count| count > 20), "{seen:?}");
}

#[test]
fn the_kernel_agrees_with_links_and_with_its_portable_form() {
    let mut rng = Rng::with_seed(2);
    for (side, clues, count) in [(9, None, 1500), (16, Some(115..=125), 40)] {
        let puzzles =
            spoiled(&Recipe { clues, ..Recipe::new(Rules::classic(side).unwrap()) }, count, &mut rng);
        let answers = solve_all(&puzzles, &on(Engine::Auto));
        assert_eq!(answers, solve_all(&puzzles, &on(Engine::Portable)));
        for ((puzzle, answer), reference) in
            puzzles.iter().zip(answers).zip(solve_all(&puzzles, &on(Engine::Links)))
        {
            assert_eq!(answer, puzzle.solve(&on(Engine::Auto)), "a batch must not change an answer");
            match (answer, reference) {
                (Answer::Multiple(solution), Answer::Multiple(_)) => assert_solves(puzzle, &solution),
                (answer, reference) => assert_eq!(answer, reference, "{puzzle}"),
            }
            assert_eq!(
                puzzle.count(Some(200), &on(Engine::Auto)),
                puzzle.count(Some(200), &on(Engine::Links)),
                "{puzzle}"
            );
        }
    }
}

#[test]
fn the_kernel_survives_random_and_clashing_clues() {
    let mut rng = Rng::with_seed(3);
    let rules = Rules::classic(9).unwrap();
    let mut grids = vec![0; 81 * 3000];
    for grid in grids.chunks_mut(81) {
        let careful = rng.bool();
        for _ in 0..if careful { rng.usize(30..300) } else { rng.usize(..14) } {
            let cell = rng.usize(..81);
            let digit = rng.u8(1..=9);
            grid[cell] = if !careful || fits(&rules, grid, cell, digit) { digit } else { grid[cell] };
        }
    }
    let reference = solve_in_place(&rules, &mut grids.clone(), &on(Engine::Links)).unwrap();
    let clues = grids.clone();
    assert_eq!(solve_in_place(&rules, &mut grids, &on(Engine::Auto)).unwrap(), reference);
    for ((clues, grid), verdict) in clues.chunks(81).zip(grids.chunks(81)).zip(reference) {
        let [clues, grid] = [clues, grid].map(|cells| Sudoku::new(rules.clone(), cells.to_vec()).unwrap());
        if verdict == Verdict::None { assert_eq!(clues, grid) } else { assert_solves(&clues, &grid) }
    }
}

#[test]
fn an_empty_4x4_has_288_solutions() {
    let count =
        Sudoku::new(Rules::classic(4).unwrap(), vec![0; 16]).unwrap().count(None, &Settings::default());
    assert_eq!((count.solutions, count.exact), (288u32.into(), true));
}

#[test]
fn spare_clues_are_those_that_can_go() {
    let mut rng = Rng::with_seed(4);
    let settings = Settings::default();
    for rules in variants(&mut rng) {
        let clues = rules.cell_count() * 2 / 5;
        for puzzle in generate(&Recipe { clues: Some(clues..=clues), ..Recipe::new(rules.clone()) }, 3, 4) {
            let spare = |puzzle: &Sudoku| -> Vec<usize> {
                let can_go = |&cell: &usize| {
                    let mut cells = puzzle.cells().to_vec();
                    std::mem::take(&mut cells[cell]) != 0
                        && matches!(
                            Sudoku::new(rules.clone(), cells).unwrap().solve(&on(Engine::Links)),
                            Answer::Unique(_)
                        )
                };
                (0..rules.cell_count()).filter(can_go).collect()
            };
            assert_eq!(puzzle.spare_clues(&settings).unwrap(), spare(&puzzle));
            assert_eq!(puzzle.is_minimal(&settings).unwrap(), spare(&puzzle).is_empty());
            let minimal = puzzle.minimize(&settings).unwrap();
            assert_eq!(minimal.solve(&settings), puzzle.solve(&settings));
            assert!(spare(&minimal).is_empty() && minimal.is_minimal(&settings).unwrap());
        }
    }
    assert_eq!(
        "1... .... .... ....".parse::<Sudoku>().unwrap().minimize(&settings),
        Err(NotUnique::Multiple)
    );
}

#[test]
fn generated_puzzles_meet_the_recipe_on_any_number_of_threads() {
    let classic = Recipe::new(Rules::classic(9).unwrap());
    for recipe in [
        Recipe { minimal: true, ..classic.clone() },
        Recipe { symmetry: Symmetry::HalfTurn, clues: Some(27..=29), ..classic.clone() },
        Recipe { symmetry: Symmetry::HalfTurn, minimal: true, ..classic.clone() },
        Recipe { clues: Some(20..=23), minimal: true, ..classic },
        Recipe { minimal: true, ..Recipe::new(Rules::classic(6).unwrap().with_diagonals()) },
    ] {
        let puzzles = generate(&recipe, 40, 9);
        let on_threads =
            |threads| recipe.generate(40, &Settings { seed: 9, threads, ..Settings::default() }).unwrap();
        assert_eq!([on_threads(1), on_threads(3)], [(); 2].map(|()| Outcome::Complete(puzzles.clone())));
        assert_ne!(puzzles[0], generate(&recipe, 1, 10)[0]);
        for puzzle in puzzles {
            let minimal = puzzle.is_minimal(&on(Engine::Links)).expect("it has one solution");
            assert!(minimal || !recipe.minimal);
            assert!(recipe.clues.as_ref().is_none_or(|range| range.contains(&puzzle.clue_count())));
            let given = || puzzle.cells().iter().map(|&clue| clue != 0);
            assert!(recipe.symmetry == Symmetry::None || given().eq(given().rev()));
        }
    }
}

#[test]
fn an_impossible_recipe_is_refused() {
    let refusal = |recipe: Recipe| recipe.generate(1, &Settings::default()).unwrap_err().cause;
    let classic = Recipe::new(Rules::classic(9).unwrap());
    assert!(refusal(Recipe { clues: Some(10..=16), ..classic.clone() }).contains("fewer than 17"));
    assert!(
        refusal(Recipe { clues: Some(30..=31), symmetry: Symmetry::QuarterTurn, ..classic })
            .contains("no pattern")
    );
    let cages =
        Rules::classic(4).unwrap().with_cage(3, vec![0, 1]).unwrap().with_cage(3, vec![2, 3]).unwrap();
    assert!(refusal(Recipe::new(cages)).contains("no full grid"));
}

#[test]
fn large_grids_are_generated_and_solved() {
    for side in [12, 25, 36] {
        let clues = side * side * 3 / 4;
        let puzzle = generate(
            &Recipe { clues: Some(clues..=clues), ..Recipe::new(Rules::classic(side).unwrap()) },
            1,
            5,
        )
        .remove(0);
        let Answer::Unique(solution) =
            puzzle.to_string().parse::<Sudoku>().unwrap().solve(&Settings::default())
        else {
            panic!()
        };
        assert_solves(&puzzle, &solution);
    }
}

#[test]
fn a_stopped_search_claims_nothing() {
    let settings = Settings { time_limit: Some(Duration::ZERO), ..Settings::default() };
    let empty = |side: usize| Sudoku::new(Rules::classic(side).unwrap(), vec![0; side * side]).unwrap();
    assert_eq!(empty(25).solve(&settings), Answer::Stopped(None));
    assert!(!empty(9).count(None, &settings).exact);
    let made = Recipe::new(Rules::classic(9).unwrap()).generate(10, &settings).unwrap();
    assert_eq!(made, Outcome::Stopped { reason: Stop::TimeLimit, partial: Vec::new() });
}
