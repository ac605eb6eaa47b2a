//! Grades, hints, and puzzles made to a rating.

use std::time::Duration;

use pavane::Settings;
use pavane_puzzles::sudoku::{
    Answer, Global, HintRequest, Layout, Level, NotUnique, Rating, Recipe, Rules, Sudoku, Symmetry, grade_all,
};

/// Puzzles from `Recipe`, each with the rating that SukakuExplainer gives it.
const RATED: &str = "\
...8.7.41.1....7..4....6..8......63...4763.....89....5..34......6..5........8..17 1.2
..9..4.7......6.357.8..5.4....8...9.95.....1..4......23..158......3.......4.9.... 1.5
.....72.9...4.8...1.....4........98..15.....22....5.16.761.3....9...6......82.... 1.7
....54.79........1.89..62...5.......61.4..7...2.3.18.5....4...734.....9..6....... 2.0
.24...6...7........6..519..6..4..2.....8..4.3.836.9..5..7.....2......5...1....39. 2.3
..2....5.6.53.....1..4..........3.8.9..6..47.......1..32.1..6.7.1...........29..4 2.5
...2....3.....86..6739.........2...7.5....34.4.6.7..9..1...7.8.7..8.......251.4.. 2.6
..6.......93...2..4.895.......1.7..56.5.9..83...8..9........3....1....277....3..6 2.8
....6..5......84..45....8.23....2....9.......1.63..5....4...39..69.7....2.5..9... 3.0
........9.6.93.........4517...327....395.6.............42.8..7.71....34.........6 3.4
.4.....6.....91..858.....3135...7.......6..1.7..9....4.2......3.7.685...8.....5.. 4.0
...14..7.3.....58..4.......6...3.2....89.1..5.3.27......54...988...........71.... 4.2
.7.....1....48..7..3...7.54..1.......9.5.....5...3...23...9..8.....2.4...671.89.. 4.4
3......142.......7.15.9428..37...1..9..1....2..24.5.9.....31....8.....7.5....7... 4.5
......2...61.9.8........3.6....4..5..3.1..9..97.3.....3.791....5......8.81......2 5.5
....64...1..7596...2......97...43.95.6....1....9....8..............2..1...5..8.4. 5.6
.....8....6...2..5.3..4.21..51....7.9...57.......84.9..7....86..1.8.......5.9.13. 6.3
.185..76...762....3..1..5...4..9......1.....58..2..34..8...4.379.....4..7....6... 6.6
.7....9....2.....53.9..74..6...4.5..2...1.....81..9.3....3.2..1...7.4.5..3....7.. 7.1
..8.5.........9..39.183..6.3..2...5.1.2...9.4.75...2..........28.39..4..7....5..6 7.3
9..7..4.....3.........8.2.1.4..3...2..56..1.3.....5.6.4..2..7.86.1..4..5.27...... 8.3
23.....6.......1........49....2....4..394..8..8...6.5...8.92.....453....31..8.9.. 8.9";

fn rated() -> impl Iterator<Item = (Sudoku, Rating)> {
    RATED.lines().map(|line| (line[..81].parse().unwrap(), line[81..].parse().unwrap()))
}

fn generate(recipe: &Recipe, count: usize, threads: usize) -> Vec<Sudoku> {
    recipe.generate(count, &Settings { threads, ..Settings::default() }).unwrap().complete().unwrap()
}

fn solution(puzzle: &Sudoku) -> Sudoku {
    let Answer::Unique(solution) = puzzle.solve(&Settings::default()) else {
        panic!("not unique:\n{puzzle}")
    };
    solution
}

fn with_digit(puzzle: &Sudoku, cell: usize, digit: u8) -> Sudoku {
    let mut cells = puzzle.cells().to_vec();
    cells[cell] = digit;
    Sudoku::new(puzzle.rules().clone(), cells).unwrap()
}

#[test]
fn ratings_are_those_of_sudoku_explainer() {
    for (puzzle, rating) in rated() {
        let grade = puzzle.grade(&Settings::default()).unwrap();
        assert_eq!((grade.rating, grade.exact), (rating, true), "{puzzle}");
    }
}

#[test]
fn the_steps_lead_to_the_solution_and_the_hardest_is_the_grade() {
    for (puzzle, _) in rated() {
        let (grade, steps) = puzzle.explain(&Settings::default()).unwrap();
        assert_eq!(Ok(grade), puzzle.grade(&Settings::default()));
        assert_eq!(steps.iter().map(|step| step.rating).max(), Some(grade.rating));
        let placed = steps.iter().filter_map(|step| step.placed);
        let end = placed.fold(puzzle.clone(), |grid, option| with_digit(&grid, option.cell, option.digit));
        assert_eq!(end, solution(&puzzle));
    }
}

#[test]
fn only_a_puzzle_with_one_solution_has_a_grade() {
    let puzzles = ["1.....1..2.....3", "11..............", "1...............", "1432231432414123"];
    let puzzles: Vec<Sudoku> = puzzles.iter().map(|text| text.parse().unwrap()).collect();
    let grades = grade_all(&puzzles, &Settings::default());
    let techniques: Vec<_> = grades.iter().map(|grade| grade.map(|grade| grade.technique)).collect();
    assert_eq!(
        techniques,
        [Ok(Some("hidden single")), Err(NotUnique::None), Err(NotUnique::Multiple), Ok(None)]
    );
    let hurried = Settings { time_limit: Some(Duration::ZERO), ..Settings::default() };
    assert_eq!(puzzles[0].grade(&hurried), Err(NotUnique::Stopped));
}

#[test]
fn ratings_and_ranges_are_read() {
    let range = |text| Rating::range(text).ok().map(|range| (range.start().tenths(), range.end().tenths()));
    assert_eq!(
        [range("4.2"), range("4-5"), range(" 4.5 .. 7 ")],
        [Some((42, 42)), Some((40, 50)), Some((45, 70))]
    );
    assert_eq!(range("8+"), Some((80, Rating::MAX.tenths())));
    for text in ["", "hard", "5-4", "4.25", "4+5", "-3", "nan", "1e9"] {
        assert_eq!(range(text), None, "{text}");
    }
}

#[test]
fn puzzles_are_made_to_a_level_on_any_number_of_threads() {
    let classic = Recipe::new(Rules::classic(9).unwrap());
    let others = [
        (Level::Easy, Recipe { minimal: true, ..classic.clone() }),
        (Level::Hard, Recipe { symmetry: Symmetry::HalfTurn, clues: Some(26..=30), ..classic.clone() }),
        (Level::Hard, Recipe::new(Rules::classic(6).unwrap().with(Global::AntiKnight))),
        (Level::Medium, Recipe::new(Rules::classic(12).unwrap())),
    ];
    for (level, recipe) in Level::ALL.map(|level| (level, classic.clone())).into_iter().chain(others) {
        let recipe = Recipe { ratings: Some(level.ratings()), ..recipe };
        let puzzles = generate(&recipe, 4, 1);
        assert_eq!(puzzles, generate(&recipe, 4, 2));
        for puzzle in puzzles {
            let cells = puzzle.cells();
            assert_eq!(puzzle.grade(&Settings::default()).unwrap().level, level);
            assert!(recipe.clues.as_ref().is_none_or(|clues| clues.contains(&puzzle.clue_count())));
            assert!(!recipe.minimal || puzzle.is_minimal(&Settings::default()).unwrap());
            let is_symmetric =
                cells.iter().zip(cells.iter().rev()).all(|(&one, &other)| (one == 0) == (other == 0));
            assert!(is_symmetric || recipe.symmetry == Symmetry::None);
        }
    }
}

#[test]
fn a_rating_that_no_step_has_is_refused() {
    for ratings in ["1.3-1.4", "0-0.9", "20+"] {
        let recipe =
            Recipe { ratings: Rating::range(ratings).ok(), ..Recipe::new(Rules::classic(9).unwrap()) };
        let error = recipe.generate(1, &Settings::default()).unwrap_err().to_string();
        assert!(error.contains("no step is rated"), "{error}");
    }
}

#[test]
fn hints_taken_one_after_another_solve_the_puzzle() {
    for (puzzle, _) in rated().step_by(3) {
        let mut grid = puzzle.clone();
        while grid.cells().contains(&0) {
            let hint = grid.hint(HintRequest::default(), &Settings::default()).unwrap();
            assert_eq!(hint.steps.len(), 1);
            roxmltree::Document::parse(&hint.to_svg()).unwrap();
            let next = hint.after().to_text(Layout::Line);
            assert_ne!(next, grid.to_text(Layout::Line));
            grid = next.parse().unwrap();
        }
        assert_eq!(grid.cells(), solution(&puzzle).cells());
        assert_eq!(grid.hint(HintRequest::default(), &Settings::default()).unwrap().to_string(), "solved");
    }
}

#[test]
fn a_hint_may_go_on_to_a_digit() {
    let request = HintRequest { to_digit: true, ..HintRequest::default() };
    let (mut grid, _) = rated().last().unwrap();
    let mut longest = 0;
    while grid.cells().contains(&0) {
        let hint = grid.hint(request, &Settings::default()).unwrap();
        assert_eq!(hint.after().clue_count(), grid.clue_count() + 1);
        longest = longest.max(hint.steps.len());
        grid = hint.after();
    }
    assert!(longest > 1);
}

#[test]
fn a_hint_names_wrong_digits_and_pencil_marks() {
    let settings = Settings::default();
    let (puzzle, _) = rated().last().unwrap();
    let right = solution(&puzzle);
    let cell = puzzle.cells().iter().position(|&digit| digit == 0).unwrap();
    let mut wrong =
        (1..=9).filter(|&digit| digit != right.cells()[cell]).map(|digit| with_digit(&puzzle, cell, digit));
    let wrong = wrong.find(|grid| grid.clash().is_none()).unwrap();
    assert_eq!(wrong.hint(HintRequest::default(), &settings), Err(NotUnique::None));
    assert!(wrong.suspects(&settings).unwrap().contains(&cell));
    let hint = wrong.hint(HintRequest { start: Some(&puzzle), ..HintRequest::default() }, &settings).unwrap();
    assert_eq!((hint.mistake.unwrap().cells, hint.steps.len()), (vec![cell], 0));

    let mut marks = [!0; 81];
    marks[cell] = !(1 << right.cells()[cell]);
    let marked =
        Sudoku::new(puzzle.rules().clone().with_candidates(&marks).unwrap(), puzzle.cells().to_vec());
    let hint = marked.unwrap().hint(HintRequest::default(), &settings).unwrap();
    assert_eq!(hint.mistake.unwrap().cells, [cell]);
}
