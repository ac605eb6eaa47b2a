//! Every rule of the variants, on the kernel and as an exact cover, against plain backtracking.

use fastrand::Rng;
use pavane::{Engine, Settings};
use pavane_puzzles::sudoku::{Answer, Global, Layout, Mark, Recipe, Rules, Sudoku};

/// Solutions after which a count stops.
const LIMIT: u64 = 25;

const MARKS: [Mark; 11] = [
    Mark::Odd,
    Mark::Even,
    Mark::Thermometer,
    Mark::Arrow { circle: 1 },
    Mark::Arrow { circle: 2 },
    Mark::WhiteDot,
    Mark::BlackDot,
    Mark::Whisper { gap: 2 },
    Mark::Whisper { gap: 3 },
    Mark::Renban,
    Mark::Cage,
];

fn on(engine: Engine) -> Settings {
    Settings { engine, threads: 1, ..Settings::default() }
}

fn all_differ(digits: &[usize]) -> bool {
    (0..digits.len()).all(|index| !digits[..index].contains(&digits[index]))
}

fn keeps_mark(mark: Mark, digits: &[usize]) -> bool {
    let each_step = |keeps: &dyn Fn(usize, usize) -> bool| digits.windows(2).all(|two| keeps(two[0], two[1]));
    match mark {
        Mark::Odd => digits.iter().all(|digit| digit % 2 == 1),
        Mark::Even => digits.iter().all(|digit| digit % 2 == 0),
        Mark::Thermometer => each_step(&|a, b| a < b),
        Mark::Arrow { circle } => {
            digits[..circle].iter().fold(0, |number, digit| 10 * number + digit)
                == digits[circle..].iter().sum::<usize>()
        }
        Mark::WhiteDot => each_step(&|a, b| a + 1 == b || b + 1 == a),
        Mark::BlackDot => each_step(&|a, b| 2 * a == b || 2 * b == a),
        Mark::Whisper { gap } => each_step(&|a, b| a.abs_diff(b) >= gap),
        Mark::Renban => {
            all_differ(digits) && digits.iter().all(|a| digits.iter().all(|&b| a.abs_diff(b) < digits.len()))
        }
        Mark::Cage => all_differ(digits),
        _ => unreachable!("{mark:?} has no test"),
    }
}

fn digits_at(cells: &[usize], grid: &[u8]) -> Vec<usize> {
    cells.iter().map(|&cell| grid[cell].into()).collect()
}

/// Whether two cells are in one row or column of one square grid.
fn share_line(rules: &Rules, one: (usize, usize), other: (usize, usize)) -> bool {
    let corners: &[_] =
        if rules.is_samurai() { &[(0, 0), (0, 12), (6, 6), (12, 0), (12, 12)] } else { &[(0, 0)] };
    let holds = |(top, left): (usize, usize), (row, column): (usize, usize)| {
        (top..top + rules.side()).contains(&row) && (left..left + rules.side()).contains(&column)
    };
    (one.0 == other.0 || one.1 == other.1)
        && corners.iter().any(|&corner| holds(corner, one) && holds(corner, other))
}

fn keeps_pair(rules: &Rules, grid: &[u8], one: usize, other: usize) -> bool {
    let a = grid[one];
    let b = grid[other];
    let here = rules.place(one);
    let there = rules.place(other);
    let step = (here.0.abs_diff(there.0), here.1.abs_diff(there.1));
    let has = |global| rules.globals().contains(&global);
    let is_both = |cells: &[usize]| cells.contains(&one) && cells.contains(&other);
    if a == b {
        return !(share_line(rules, here, there)
            || rules.regions()[one] == rules.regions()[other]
            || rules.extras().iter().any(|extra| is_both(extra))
            || has(Global::AntiKnight) && step.0 * step.1 == 2
            || has(Global::AntiKing) && step == (1, 1));
    }
    let is_dot = |mark| matches!(mark, Mark::WhiteDot | Mark::BlackDot);
    if step.0 + step.1 != 1 || rules.markings().iter().any(|it| is_dot(it.mark) && is_both(&it.cells)) {
        return true;
    }
    let is_consecutive = a.abs_diff(b) == 1;
    !(has(Global::NonConsecutive) && is_consecutive
        || has(Global::AllDots) && (is_consecutive || a == 2 * b || b == 2 * a))
}

/// Whether a cell's digit keeps every rule whose cells are all filled, straight from the definitions.
fn fits(rules: &Rules, grid: &[u8], cell: usize) -> bool {
    let is_due = |cells: &[usize]| cells.contains(&cell) && cells.iter().all(|&cell| grid[cell] != 0);
    (0..grid.len()).all(|other| other == cell || grid[other] == 0 || keeps_pair(rules, grid, cell, other))
        && rules
            .markings()
            .iter()
            .all(|it| !is_due(&it.cells) || keeps_mark(it.mark, &digits_at(&it.cells, grid)))
        && rules.cages().iter().filter(|cage| is_due(&cage.cells)).all(|cage| {
            let digits = digits_at(&cage.cells, grid);
            all_differ(&digits) && digits.iter().sum::<usize>() == cage.sum
        })
}

fn brute_count(rules: &Rules, grid: &mut [u8], limit: u64) -> u64 {
    let Some(cell) = grid.iter().position(|&digit| digit == 0) else {
        return (0..grid.len()).all(|cell| fits(rules, grid, cell)).into();
    };
    let mut count = 0;
    for digit in 1..=rules.side() as u8 {
        grid[cell] = digit;
        if count < limit && fits(rules, grid, cell) {
            count += brute_count(rules, grid, limit - count);
        }
    }
    grid[cell] = 0;
    count
}

fn full_grid(rules: &Rules, rng: &mut Rng) -> Vec<u8> {
    let all = rules.cell_count();
    let recipe = Recipe { clues: Some(all..=all), ..Recipe::new(rules.clone()) };
    let grids = recipe.generate(1, &Settings { seed: rng.u64(..), ..on(Engine::Auto) }).unwrap();
    grids.complete().unwrap()[0].cells().to_vec()
}

/// Up to `length` cells, each touching the one before.
fn random_line(rules: &Rules, length: usize, rng: &mut Rng) -> Vec<usize> {
    let mut line = vec![rng.usize(..rules.cell_count())];
    for _ in 1..length {
        let (row, column) = rules.place(line[line.len() - 1]);
        let next =
            rules.cell_at((row + rng.usize(..3)).wrapping_sub(1), (column + rng.usize(..3)).wrapping_sub(1));
        line.extend(next.filter(|cell| !line.contains(cell)));
    }
    line
}

/// Adds a marking that the grid keeps, if one turns up.
fn with_mark(rules: Rules, mark: Mark, grid: &[u8], rng: &mut Rng) -> Rules {
    let attempt = |_| {
        let line = random_line(&rules, rng.usize(2..9), rng);
        let is_kept = line.len() > 1 && keeps_mark(mark, &digits_at(&line, grid));
        is_kept.then(|| rules.clone().with_marking(mark, line).ok())?
    };
    (0..2000).find_map(attempt).unwrap_or(rules)
}

/// Covers the free cells with cages, so that they imply further sums. Each is off by one if `is_wrong` says so.
fn with_cages(mut rules: Rules, grid: &[u8], rng: &mut Rng, mut is_wrong: impl FnMut() -> bool) -> Rules {
    let attempts = 4 * grid.len();
    for attempt in 0..attempts {
        let cage = random_line(&rules, if 2 * attempt < attempts { 6 } else { 2 }, rng);
        let digits = digits_at(&cage, grid);
        if all_differ(&digits) && (cage.len() > 1 || 2 * attempt >= attempts) {
            let sum = digits.iter().sum::<usize>() + usize::from(is_wrong());
            rules = rules.clone().with_cage(sum, cage).unwrap_or(rules);
        }
    }
    rules
}

/// Empties some cells, and sometimes changes one.
fn puzzle(rules: Rules, mut grid: Vec<u8>, empty: usize, rng: &mut Rng) -> Sudoku {
    let mut cells: Vec<usize> = (0..grid.len()).collect();
    rng.shuffle(&mut cells);
    for &cell in &cells[..empty] {
        grid[cell] = 0;
    }
    if rng.u8(..4) == 0 {
        grid[cells[0]] = rng.u8(1..=rules.side() as u8);
    }
    Sudoku::new(rules, grid).unwrap()
}

/// Checks the kernel and the exact cover against a count, and gives 0, 1 or 2 for none, one and more.
fn assert_agrees(puzzle: &Sudoku, expected: u64) -> usize {
    let rules = puzzle.rules();
    for engine in [Engine::Auto, Engine::Links] {
        let count = puzzle.count(Some(LIMIT), &on(engine));
        assert_eq!(
            (count.solutions, count.exact),
            (expected.into(), expected < LIMIT),
            "{engine:?}\n{rules}{puzzle}"
        );
    }
    let answer = puzzle.solve(&on(Engine::Auto));
    assert_eq!(answer, puzzle.solve(&on(Engine::Portable)), "every processor searches alike");
    match (answer, expected) {
        (Answer::None, 0) => {}
        (Answer::Unique(solution), 1) | (Answer::Multiple(solution), 2..) => {
            let grid = solution.cells();
            assert!(
                puzzle
                    .cells()
                    .iter()
                    .zip(grid)
                    .all(|(&clue, &digit)| digit != 0 && (clue == 0 || clue == digit))
            );
            assert!((0..grid.len()).all(|cell| fits(rules, grid, cell)), "{rules}{solution}");
        }
        (answer, _) => panic!("{answer:?} with {expected} solutions for\n{rules}{puzzle}"),
    }
    expected.min(2) as usize
}

fn assert_as_backtracking(puzzle: &Sudoku) -> usize {
    assert_agrees(puzzle, brute_count(puzzle.rules(), &mut puzzle.cells().to_vec(), LIMIT))
}

#[test]
fn every_marking_agrees_with_backtracking() {
    let mut rng = Rng::with_seed(1);
    for mark in MARKS {
        let mut verdicts = [0; 3];
        let mut drawn = 0;
        for round in 0..45 {
            let (side, empty) = [(4, 16), (6, 27), (9, 42)][round % 3];
            let mut rules = Rules::classic(side).unwrap();
            let grid = full_grid(&rules, &mut rng);
            for _ in 0..rng.usize(1..=side) {
                rules = with_mark(rules, mark, &grid, &mut rng);
            }
            drawn += rules.markings().len();
            verdicts[assert_as_backtracking(&puzzle(rules, grid, empty, &mut rng))] += 1;
        }
        assert!(drawn > 45 && verdicts.iter().all(|&count| count > 0), "{mark:?}: {drawn}, {verdicts:?}");
    }
}

#[test]
fn every_global_rule_agrees_with_backtracking() {
    let mut rng = Rng::with_seed(2);
    for global in [Global::AntiKnight, Global::AntiKing, Global::NonConsecutive] {
        let mut verdicts = [0; 3];
        for round in 0..40 {
            let (side, empty) = [(6, 34), (9, 48)][round % 2];
            let rules = Rules::classic(side).unwrap().with(global);
            let grid = full_grid(&rules, &mut rng);
            verdicts[assert_as_backtracking(&puzzle(rules, grid, empty, &mut rng))] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 0), "{global:?}: {verdicts:?}");
    }
}

#[test]
fn a_dot_lifts_the_rule_on_edges_without_one() {
    let mut rng = Rng::with_seed(3);
    let mut solvable = 0;
    for round in 0..40 {
        let global = [Global::AllDots, Global::NonConsecutive][round % 2];
        let mut rules = Rules::classic(6).unwrap();
        let grid = full_grid(&rules, &mut rng);
        for edge in
            (0..36).flat_map(|cell| [vec![cell, cell + 1], vec![cell, cell + 6]]).filter(|edge| edge[1] < 36)
        {
            let dot = [Mark::WhiteDot, Mark::BlackDot]
                .into_iter()
                .find(|&dot| keeps_mark(dot, &digits_at(&edge, &grid)));
            if let Some(dot) = dot.filter(|_| rng.u8(..50) != 0) {
                rules = rules.clone().with_marking(dot, edge).unwrap_or(rules);
            }
        }
        solvable += assert_as_backtracking(&puzzle(rules.with(global), grid, 36, &mut rng)).min(1);
    }
    assert!((10..35).contains(&solvable), "{solvable}");
}

#[test]
fn mixed_rules_with_cages_agree_with_backtracking_and_survive_writing() {
    let mut rng = Rng::with_seed(4);
    let jigsaw = Rules::jigsaw(b"aaabbaabbbccddeccdeecddee").unwrap();
    let boards = [
        (Rules::classic(4).unwrap(), 16),
        (jigsaw, 24),
        (Rules::classic(6).unwrap().with_diagonals(), 32),
        (Rules::classic(9).unwrap(), 48),
        (Rules::samurai(), 110),
    ];
    let mut verdicts = [0; 3];
    for (board, empty) in boards.iter().cycle().take(100) {
        let grid = full_grid(board, &mut rng);
        let mut rules = board.clone();
        for _ in 0..rng.usize(..4) {
            rules = with_mark(rules, MARKS[rng.usize(..MARKS.len())], &grid, &mut rng);
        }
        let mut faults = rng.fork();
        if rng.u8(..4) != 0 {
            rules = with_cages(rules, &grid, &mut rng, || faults.usize(..3 * grid.len()) == 0);
        }
        let puzzle = puzzle(rules, grid, *empty, &mut rng);
        verdicts[assert_as_backtracking(&puzzle)] += 1;
        for layout in [Layout::Line, Layout::Grid] {
            let text = format!("{}{}", puzzle.rules(), puzzle.to_text(layout));
            assert_eq!(text.parse::<Sudoku>().as_ref(), Ok(&puzzle), "{text}");
        }
    }
    assert!(verdicts.iter().all(|&count| count > 5), "{verdicts:?}");
}

/// These are too open for backtracking, and reach the top bit of a lane, the restarts and the choice of sets.
#[test]
fn the_kernel_agrees_with_the_exact_cover_on_long_searches() {
    let mut rng = Rng::with_seed(5);
    for (side, empty) in [(9, 76), (12, 100), (16, 165)].into_iter().cycle().take(12) {
        let mut rules = Rules::classic(side).unwrap();
        let grid = full_grid(&rules, &mut rng);
        for mark in MARKS.into_iter().filter(|&mark| mark != Mark::Arrow { circle: 2 }) {
            rules = with_mark(rules, mark, &grid, &mut rng);
        }
        let rules = with_cages(rules, &grid, &mut rng, || false);
        let puzzle = puzzle(rules, grid, empty, &mut rng);
        assert_agrees(&puzzle, puzzle.count(Some(LIMIT), &on(Engine::Links)).solutions.try_into().unwrap());
    }
}

/// A cage without a sum keeps each from the short search that small jigsaws get first.
#[test]
fn the_kernel_agrees_with_the_exact_cover_on_any_regions() {
    let mut rng = Rng::with_seed(8);
    let mut verdicts = [0; 3];
    for round in 0..120 {
        let side = 4 + round % 2;
        let mut labels: Vec<usize> = (0..side * side).map(|cell| cell / side).collect();
        for _ in 0..rng.usize(1..6) {
            labels.swap(rng.usize(..side * side), rng.usize(..side * side));
        }
        let rules = Rules::jigsaw(&labels).unwrap().with_marking(Mark::Cage, vec![0, 1]).unwrap();
        let empty = Sudoku::new(rules, vec![0; side * side]).unwrap();
        let count = empty.count(None, &on(Engine::Links));
        assert_eq!(empty.count(None, &on(Engine::Auto)), count, "{}", empty.rules());
        verdicts[assert_agrees(&empty, u64::try_from(count.solutions).unwrap().min(LIMIT))] += 1;
    }
    assert!(verdicts[0] > 10 && verdicts[2] > 10, "{verdicts:?}");
}

#[test]
fn a_count_that_restarts_meets_each_solution_once() {
    let rules = Rules::classic(9)
        .unwrap()
        .with(Global::AntiKnight)
        .with(Global::AntiKing)
        .with(Global::NonConsecutive);
    // The rules of the "miracle Sudoku" are known to have 72 grids.
    let count = Sudoku::new(rules, vec![0; 81]).unwrap().count(None, &on(Engine::Auto));
    assert_eq!((count.solutions, count.exact), (72u8.into(), true));
}

#[test]
fn puzzles_of_every_variant_are_generated_unique_and_minimal() {
    let mut rng = Rng::with_seed(6);
    let six = Rules::classic(6).unwrap();
    let grid = full_grid(&six, &mut rng);
    let marked = MARKS.map(|mark| with_mark(six.clone(), mark, &grid, &mut rng));
    let global =
        [Global::AntiKnight, Global::AntiKing, Global::NonConsecutive].map(|global| six.clone().with(global));
    for rules in marked.into_iter().chain(global).chain([Rules::samurai()]) {
        let recipe = Recipe { minimal: true, ..Recipe::new(rules) };
        let puzzles = recipe.generate(1, &on(Engine::Auto)).unwrap().complete().unwrap();
        assert_eq!(
            puzzles[0].is_minimal(&on(Engine::Links)),
            Ok(true),
            "{}{}",
            puzzles[0].rules(),
            puzzles[0]
        );
    }
}

#[test]
fn a_killer_string_gives_its_cages() {
    let text = "2x2::k:768:768:1793:1793:1794:1794:771:771:1028:1541:1030:1543:1028:1541:1030:1543:";
    let puzzle: Sudoku = text.parse().unwrap();
    assert!(puzzle.rules().to_string().starts_with("cage: 3 r1c1 r1c2\ncage: 7 r1c3 r1c4\n"));
    assert_eq!(puzzle.rules().cages().len(), 8);
    assert_as_backtracking(&puzzle);

    let uncaged: Sudoku = text.replace("1541", "0000").parse().unwrap();
    assert_eq!((uncaged.rules().cages().len(), uncaged.rules().markings().len()), (7, 0));
}

#[test]
fn the_short_form_of_a_killer_string_follows_its_pointers() {
    let rows = |first: &str| format!("{first}^^`000000{}", "j<<<<<<<<".repeat(7)).parse::<Sudoku>();
    let rules = rows("7A0000>>C").unwrap().rules().to_string();
    assert!(
        rules.starts_with(
            "cage: 7 r1c1 r2c1\ncage: 10 r1c2 r2c2 r2c3\ncage: 12 r1c7 r1c8 r1c9\ncage: 45 r3c1"
        ),
        "{rules}"
    );
    assert!(rows("7A0000>>>").unwrap_err().cause.contains("r1c9 of this killer string points off the grid"));
    assert!(rows("7A0000>><").unwrap_err().cause.contains("never reach a sum"));
}

#[test]
fn a_samurai_reads_the_same_in_each_of_its_layouts() {
    let mut rng = Rng::with_seed(7);
    let puzzle = puzzle(Rules::samurai(), full_grid(&Rules::samurai(), &mut rng), 200, &mut rng);
    let rows: Vec<String> = puzzle.to_string().lines().map(|row| format!("{row:21}")).collect();
    let grid =
        |(top, left): (usize, usize)| rows[top..top + 9].iter().map(|row| &row[left..left + 9]).collect();
    let grids: [String; 5] = [(0, 0), (0, 12), (6, 6), (12, 0), (12, 12)].map(grid);
    for text in [
        rows.join("\r\n"),
        rows.concat().replace(' ', ""),
        rows.join("\n").replace([' ', '.'], "0"),
        grids.concat(),
        format!("shape: samurai\n{}", grids.join("\n")),
    ] {
        assert_eq!(text.parse::<Sudoku>().unwrap().cells(), puzzle.cells(), "{text}");
    }
}

#[test]
fn a_rule_that_cannot_be_drawn_is_refused_on_its_line() {
    for (rule, cause) in [
        ("thermo: r1c1 r1c3", "jumps from r1c1 to r1c3"),
        ("thermo: r1c1 r1c2 r1c1", "listed twice"),
        ("renban: r1c9 r1c10", "outside the 9x9 grid"),
        ("arrow: r1c1", "must have 2 to 10 cells"),
        ("arrow: r1c2 r1c1 = r2c1 r3c1", "a pill reads from left to right"),
        ("whisper: 9 r1c1 r1c2", "gap is from 1 to 8"),
        ("white-dot: r1c1 r2c2", "share no edge"),
        ("black-dot: r1c1", "a pair of cells"),
        ("Anti-knight Sudoku", "add `extra: anti-knight`"),
    ] {
        let error = format!("# A comment\n{rule}\n{}", ".".repeat(81)).parse::<Sudoku>().unwrap_err();
        assert!(error.cause.contains(cause) && error.line == Some(2), "{rule}: {error}");
    }
}

#[test]
fn every_rule_has_its_own_picture_without_colour_or_words() {
    let rules = [
        "",
        "extra: diagonals",
        "extra: windows",
        "extra: diagonals windows",
        "extra: r1c1 r1c2",
        "cage: r1c1 r1c2",
        "odd: r1c1 r1c2",
        "even: r1c1 r1c2",
        "thermo: r1c1 r1c2",
        "thermo: r1c2 r1c1",
        "arrow: r1c1 r1c2",
        "arrow: r1c2 r1c1",
        "white-dot: r1c1 r1c2",
        "black-dot: r1c1 r1c2",
        "whisper: r1c1 r1c2",
        "renban: r1c1 r1c2",
    ];
    let mut pictures: Vec<String> = Vec::new();
    for rule in rules {
        let svg = format!("{rule}\n{}", ".".repeat(81)).parse::<Sudoku>().unwrap().to_svg(None);
        let shapes = svg.lines().filter(|line| line.starts_with("<path") || line.starts_with("<circle"));
        let is_kept = |word: &&str| !word.contains('#') || word.contains("#fff");
        let shapes: String = shapes.flat_map(|line| line.split(' ').filter(is_kept)).collect();
        assert!(!pictures.contains(&shapes), "{rule}");
        pictures.push(shapes);
    }
}

#[test]
fn a_picture_names_unmarked_rules_and_letters_the_parts_of_a_cage() {
    let text = format!("extra: anti-king\ncage: 12 r1c1 r1c2 r5c5\ncage: 9 r9c1 r9c2\n{}", ".".repeat(81));
    let svg = text.parse::<Sudoku>().unwrap().to_svg(None);
    for label in [">Anti-king", ">12a<", ">a<", ">9<"] {
        assert!(svg.contains(label), "{label}");
    }
}
