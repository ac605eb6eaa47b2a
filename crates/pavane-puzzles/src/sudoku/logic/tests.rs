//! No technique may remove a digit of the solution, or place another.

use std::collections::BTreeSet;

use fastrand::Rng;
use pavane::{Limits, Settings};

use super::deduction::{Deduction, Finds};
use super::dynamic::Depth;
use super::marks::Marks;
use super::stages::{STAGES, Scan, Stage};
use super::work::Work;
use super::{Matrix, SEARCH, Walk, is_on_scale, words};
use crate::sudoku::{Candidate, Global, Grade, Mark, Rating, Recipe, Rules, Scatter, Sudoku};

/// What one technique may spend on one grid here: enough for nested chains on a 9x9 grid that is half done.
const BUDGET: u64 = 3_000_000;

fn settings(rng: &mut Rng) -> Settings {
    Settings { seed: rng.u64(..), threads: 1, ..Settings::default() }
}

fn generate(rules: &Rules, clues: Option<usize>, rng: &mut Rng) -> Sudoku {
    let recipe =
        Recipe { clues: clues.map(|clues| clues..=rules.cell_count()), ..Recipe::new(rules.clone()) };
    recipe.generate(1, &settings(rng)).unwrap().complete().unwrap().remove(0)
}

/// Whether digits keep a marking, straight from its definition.
fn keeps(mark: Mark, digits: &[u8]) -> bool {
    let all_pairs = |holds: &dyn Fn(u8, u8) -> bool| digits.windows(2).all(|pair| holds(pair[0], pair[1]));
    let different: BTreeSet<u8> = digits.iter().copied().collect();
    let differ = different.len() == digits.len();
    match mark {
        Mark::Odd => digits.iter().all(|digit| digit % 2 == 1),
        Mark::Even => digits.iter().all(|digit| digit % 2 == 0),
        Mark::Thermometer => all_pairs(&|one, next| one < next),
        Mark::Arrow { .. } => digits[0] == digits[1..].iter().sum::<u8>(),
        Mark::WhiteDot => all_pairs(&|one, next| one.abs_diff(next) == 1),
        Mark::BlackDot => all_pairs(&|one, next| one.max(next) == 2 * one.min(next)),
        Mark::Whisper { gap } => all_pairs(&|one, next| usize::from(one.abs_diff(next)) >= gap),
        Mark::Renban => {
            differ && different.iter().zip(different.iter().skip(1)).all(|(one, next)| one + 1 == *next)
        }
        Mark::Cage => differ,
    }
}

/// A puzzle with few clues, and some random markings of each kind. Most cages get a sum.
fn marked(mut rules: Rules, marks: &[Mark], rng: &mut Rng) -> Sudoku {
    let full = generate(&rules, Some(rules.cell_count()), rng).cells;
    for &mark in marks {
        let mut count = 0;
        for _ in 0..200 {
            let mut cells = vec![rng.usize(..full.len())];
            for _ in 0..if mark.is_dot() { 1 } else { rng.usize(2..=3) } {
                let free = rules.neighbours(cells[cells.len() - 1]).filter(|next| !cells.contains(next));
                cells.extend(rng.choice(free.collect::<Vec<_>>()));
            }
            let digits: Vec<u8> = cells.iter().map(|&cell| full[cell]).collect();
            if count == rules.side() / marks.len().min(3) || !keeps(mark, &digits) {
                continue;
            }
            let more = match mark {
                Mark::Cage if rng.u8(..4) > 0 => {
                    rules.clone().with_cage(digits.iter().sum::<u8>().into(), cells)
                }
                _ => rules.clone().with_marking(mark, cells),
            };
            count += usize::from(more.is_ok());
            rules = more.unwrap_or(rules);
        }
    }
    Sudoku::new(rules, full).unwrap().minimize(&settings(rng)).unwrap()
}

/// Tries every technique, easiest or not, on grids along the way to the solution.
#[derive(Default)]
struct Checker {
    seen: BTreeSet<&'static str>,
}

impl Checker {
    fn check(&mut self, found: &Deduction, marks: &Marks, puzzle: &Sudoku, solution: &[u8]) {
        let step = words::explain(found, marks, puzzle);
        let is_true = |option: &Candidate| solution[option.cell] == option.digit;
        let is_sound = step.placed.iter().all(is_true) && !step.removed.iter().any(is_true);
        let mut options = step.placed.iter().chain(&step.removed).peekable();
        let is_new = options.peek().is_some() && options.all(|&option| marks.has(option));
        assert!(is_sound && is_new, "{step}\n{}{puzzle}", puzzle.rules());
        self.seen.insert(step.technique);
    }

    fn scan(&mut self, marks: &Marks, puzzle: &Sudoku, solution: &[u8], tries_dynamic: bool) {
        let limits = Limits::start(&Settings::default());
        let mut scan = Scan::new(marks);
        for (stage, least) in STAGES {
            let is_dynamic = matches!(stage, Stage::Dynamic(depth) if depth != Depth::Nishio);
            for wants_all in [false, true].into_iter().filter(|_| tries_dynamic || !is_dynamic) {
                let mut finds = Finds::new(wants_all);
                _ = scan.run(stage, &mut Work::new(&limits).with_budget(BUDGET), &mut finds);
                for found in &finds.list {
                    assert!(
                        found.rating >= Rating::from_tenths(least) && is_on_scale(found.rating),
                        "{found:?}"
                    );
                    self.check(found, marks, puzzle, solution);
                }
            }
        }
    }

    /// Wrong candidates go at random between the looks, which gives patterns that the easiest steps never leave.
    fn walk(&mut self, puzzle: &Sudoku, rng: &mut Rng) {
        let limits = Limits::start(&Settings::default());
        let solution = puzzle.only_solution(&limits).unwrap();
        let matrix = Matrix::new(puzzle.rules());
        let mut walk = Walk::new(&matrix, &puzzle.cells, &solution, &limits);
        self.scan(&walk.marks, puzzle, &solution, false);
        while !walk.run(Rating::from_tenths(rng.u8(15..40))).unwrap() {
            self.scan(&walk.marks, puzzle, &solution, rng.u8(..8) == 0);
            for _ in 0..solution.len() / 4 {
                let option =
                    Candidate { cell: rng.usize(..solution.len()), digit: rng.u8(matrix.all_digits()) };
                if solution[option.cell] != option.digit {
                    walk.marks.remove(option);
                }
            }
        }
        assert_eq!(walk.filled(), solution);
    }

    /// The easiest steps alone, which is quick, and meets the patterns of the endgame.
    fn follow(&mut self, puzzle: &Sudoku) {
        let limits = Limits::start(&Settings::default());
        let solution = puzzle.only_solution(&limits).unwrap();
        let matrix = Matrix::new(puzzle.rules());
        let mut walk = Walk::new(&matrix, &puzzle.cells, &solution, &limits);
        while !walk.is_done() {
            let found = walk.next(Rating::MAX).unwrap().unwrap();
            self.check(&found, &walk.marks, puzzle, &solution);
            walk.apply(&found);
        }
    }

    fn assert_saw(&self, techniques: &str) {
        let missing: Vec<&str> = techniques.split(", ").filter(|name| !self.seen.contains(name)).collect();
        assert!(missing.is_empty(), "never used: {missing:?}");
    }
}

#[test]
fn every_technique_keeps_the_solution_of_a_classic_grid() {
    let mut rng = Rng::with_seed(1);
    let mut checker = Checker::default();
    for _ in 0..60 {
        checker.walk(&generate(&Rules::classic(9).unwrap(), None, &mut rng), &mut rng);
    }
    for _ in 0..600 {
        checker.follow(&generate(&Rules::classic(9).unwrap(), None, &mut rng));
    }
    checker.assert_saw(
        "last cell, hidden single, naked single, direct pointing, direct claiming, direct hidden pair, \
         direct hidden triple, pointing, claiming, naked pair, naked triple, naked quad, hidden pair, \
         hidden triple, hidden quad, X-wing, swordfish, jellyfish, skyscraper, two-string kite, turbot fish, \
         grouped turbot fish, three strong links, four strong links, XY-wing, XYZ-wing, WXYZ-wing, VWXYZ-wing, \
         UVWXYZ-wing, TUVWXYZ-wing, unique rectangle, unique loop, bivalue universal grave, aligned pair, \
         X-chain, X-cycle, Y-cycle, cycle, forcing chain, Nishio, cell forcing chains, region forcing chains, \
         dynamic forcing chains, dynamic forcing chains plus, nested forcing chains, nested multiple chains, \
         nested dynamic chains",
    );
}

#[test]
fn so_it_does_in_other_sizes_and_with_other_groups() {
    let mut rng = Rng::with_seed(2);
    let mut checker = Checker::default();
    let classic = |side| Rules::classic(side).unwrap();
    let jigsaw = |labels: &str| Rules::jigsaw(&labels.chars().collect::<Vec<_>>()).unwrap();
    let families = [
        (classic(4), None, 10),
        (jigsaw("aaabbaabbbccddeccdeecddee"), None, 20),
        (classic(6), None, 20),
        (Rules::with_boxes(3, 2).unwrap().with_diagonals(), None, 20),
        (classic(8).with_extra(vec![0, 11, 21, 42, 63]).unwrap(), None, 8),
        (classic(9).with_diagonals(), None, 4),
        (classic(9).with_windows().unwrap(), None, 4),
        (classic(12), None, 2),
        (classic(16), None, 1),
        (classic(25), Some(400), 1),
        (classic(36), Some(1000), 1),
        (Rules::samurai(), None, 1),
    ];
    for (rules, clues, count) in families {
        for _ in 0..count {
            checker.walk(&generate(&rules, clues, &mut rng), &mut rng);
        }
    }
    checker.assert_saw("locked candidates, common exclusion, swordfish, XY-wing, unique rectangle, Nishio");
}

#[test]
fn so_it_does_under_every_variant() {
    let mut rng = Rng::with_seed(3);
    let mut checker = Checker::default();
    let marks = [
        Mark::Odd,
        Mark::Even,
        Mark::Thermometer,
        Mark::Arrow { circle: 1 },
        Mark::WhiteDot,
        Mark::BlackDot,
        Mark::Whisper { gap: 3 },
        Mark::Renban,
        Mark::Cage,
    ];
    for side in [6, 6, 6, 6, 8, 9] {
        let rules = Rules::classic(side).unwrap();
        for marks in marks.chunks(1).chain([&marks[..]]) {
            checker.walk(&marked(rules.clone(), marks, &mut rng), &mut rng);
        }
        for global in [Global::AntiKnight, Global::AntiKing, Global::NonConsecutive] {
            checker.walk(&generate(&rules.clone().with(global), None, &mut rng), &mut rng);
        }
    }
    for (side, regions) in [(6, false), (6, true), (7, true), (9, false), (9, true)] {
        for cages in [None, Some(3), Some(5)] {
            let recipe = Recipe {
                scatter: Scatter { regions, cages },
                ..Recipe::new(Rules::for_jigsaw(side).unwrap())
            };
            let puzzles = recipe.generate(1, &settings(&mut rng)).unwrap().complete().unwrap();
            checker.walk(&puzzles[0], &mut rng);
        }
    }
    checker.assert_saw(
        "innies and outies, needed digit, trapped digit, \
         cage sum, thermometer, arrow, Kropki dot, whisper, renban, common exclusion, XY-wing, \
         unique rectangle, forcing chain, dynamic forcing chains",
    );
}

#[test]
fn a_spent_budget_gives_a_lower_bound() {
    let mut rng = Rng::with_seed(5);
    let ratings = Some(Rating::from_tenths(71)..=Rating::from_tenths(73));
    let recipe = Recipe { ratings, ..Recipe::new(Rules::classic(9).unwrap()) };
    let puzzle = recipe.generate(1, &settings(&mut rng)).unwrap().complete().unwrap().remove(0);
    let limits = Limits::start(&Settings::default());
    let solution = puzzle.only_solution(&limits).unwrap();
    let matrix = Matrix::new(puzzle.rules());
    let walk = Walk::new(&matrix, &puzzle.cells, &solution, &limits);
    let walk = Walk { work: Work::new(&limits).with_budget(0), ..walk };
    let (grade, steps) = Grade::of(walk, Some(&puzzle)).unwrap();
    assert!(!grade.exact && grade.rating <= Rating::from_tenths(71), "{grade}");
    assert!(grade.to_string().contains("+\t") && steps.iter().any(|step| step.technique == SEARCH));
}
