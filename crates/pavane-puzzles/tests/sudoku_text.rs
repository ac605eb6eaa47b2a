//! Sudoku as people write it.

use fastrand::Rng;
use pavane::{Interrupt, Settings};
use pavane_puzzles::sudoku::{Job, Layout, Recipe, Rules, Sudoku, Task, Variant, Verdict, stream};

const PUZZLE: &str = "1..3.2.4......5....5....1283....9.87..8...5..47.5....9587....3....9......3.8.6..4";
const SOLUTION: &str = "169382745824175693753694128315269487698743512472518369587421936246937851931856274";

/// The output and the notes.
fn run(task: Task, text: &str) -> (String, Vec<String>) {
    let mut out = Vec::new();
    let mut notes = Vec::new();
    stream(text.as_bytes(), &mut out, &Job { task, ..Job::default() }, &Settings::default(), |note| {
        notes.push(note.to_string())
    })
    .unwrap();
    (String::from_utf8(out).unwrap(), notes)
}

/// Puts the cells into the `x`s of a pattern.
fn draw(pattern: &str, cells: &str, blank: &str) -> String {
    let mut cells = cells.chars().map(|cell| if cell == '.' { blank.into() } else { cell.to_string() });
    pattern.chars().map(|c| if c == 'x' { cells.next().unwrap() } else { c.to_string() }).collect()
}

fn banded(row: &str, rule: &str) -> String {
    vec![format!("{row}\n").repeat(3); 3].join(rule)
}

#[test]
fn a_count_that_ends_below_two_gives_no_verdict() {
    let text = format!("{PUZZLE}\n{}\n", ".".repeat(81));
    for (limit, multiple, verdicts) in
        [(0, 0, [None, None]), (1, 0, [None, None]), (2, 1, [Some(Verdict::Unique), Some(Verdict::Multiple)])]
    {
        let job = Job { task: Task::Count(Some(limit)), keep_grids: 2, ..Job::default() };
        let summary = stream(text.as_bytes(), &mut Vec::new(), &job, &Settings::default(), drop).unwrap();
        assert_eq!((summary.none, summary.multiple), (0, multiple));
        assert_eq!(summary.places.iter().map(|place| place.verdict).collect::<Vec<_>>(), verdicts);
    }
}

#[test]
fn the_answer_keeps_the_layout() {
    let framed = |row, rule: &str| format!("{rule}{}{rule}", banded(row, rule));
    for (pattern, blanks) in [
        ("x".repeat(81) + "\n", &[".", "0", "-", "_", "*", "X", "x", "?"][..]),
        (["x"; 81].join(",") + "\n", &["0", "", "-1"]),
        (["x"; 81].join(" ") + "\n", &["0", "-1", "X"]),
        (["xxxxxxxxx"; 9].join(" ") + "\n", &[".", "0"]),
        (banded("xxxxxxxxx", ""), &[".", "0", "-", "_", "*", "X", "?"]),
        (banded("xxx xxx xxx", "\n"), &[".", "0"]),
        (banded("x x x x x x x x x", ""), &[".", "0", "-", "_", "*", "x", "-1"]),
        (banded("xxx|xxx|xxx", "-----------\n"), &[".", "0"]),
        (banded("xxx!xxx!xxx", "---!---!---\n"), &["."]),
        (banded("x x x | x x x | x x x", "------+-------+------\n"), &[".", "0", "_"]),
        (framed("| x x x | x x x | x x x |", "+-------+-------+-------+\n"), &[".", "0"]),
        (framed("|xxx|xxx|xxx|", "*-----------*\n"), &["."]),
        (banded("x,x,x,x,x,x,x,x,x", ""), &["", "0"]),
        (banded("x;x;x;x;x;x;x;x;x", ""), &["", "0"]),
        (banded("x\tx\tx\tx\tx\tx\tx\tx\tx", ""), &["", "0"]),
        (banded("[x, x, x, x, x, x, x, x, x],", ""), &["0", "-1"]),
    ] {
        for blank in blanks {
            let text = draw(&pattern, PUZZLE, blank);
            let expected = draw(&pattern, SOLUTION, blank);
            for text in [
                text.clone(),
                text.replace('\n', "\r\n"),
                format!("My puzzle\n\n{text}\n\n"),
                text[..text.len() - 1].into(),
            ] {
                assert_eq!(run(Task::Solve, &text), (expected.clone(), Vec::new()), "{text}");
            }
        }
    }
}

#[test]
fn ids_ratings_headers_and_titles_are_passed_over() {
    let zeros = PUZZLE.replace('.', "0");
    let grid = draw(&banded("xxxxxxxxx", ""), PUZZLE, ".");
    for text in [
        format!("sep=,\nquizzes,solutions\n{zeros},{SOLUTION}\n{zeros},{SOLUTION}\n"),
        format!(
            "id,puzzle,solution,clues,difficulty\n1,{PUZZLE},{SOLUTION},27,2.2\n2,{PUZZLE},{SOLUTION},27,0.0\n"
        ),
        format!("0000183b305c {zeros}  1.2\n0001d5d6314e {zeros}  1.5\n"),
        format!("{PUZZLE} ED=11.9/1.2/1.2\n{PUZZLE} # the same\n"),
        format!("2\n{PUZZLE}\n\n{PUZZLE}\n"),
        format!(
            "Title: Two of a kind\nAuthor: Ann\n{PUZZLE}\nDifficulty: easy\n{PUZZLE}\nNumber of Givens: 27\n"
        ),
        format!(
            "Author: Tom Knight\nType: classic\nSymmetry: none\n{grid}\nThe Herald: Monday\nProblem: 96\n{grid}"
        ),
        format!("Fifty sudokus\nNormal rules apply\n{grid}\nEven harder, and different\nInput:\n{grid}"),
        format!("Extra hard\n{grid}\n=== Puzzle 2: harder ===\n{grid}{}\n", "-".repeat(60)),
        format!("{PUZZLE}\n-----\n\u{feff}{PUZZLE}\n"),
        format!("[Puzzle]\n{grid}[State]\n{grid}[Puzzle]\n{grid}[State]\n{grid}"),
        format!("{grid}\n{grid}\n2 puzzles generated in 0.012 seconds.\n"),
        format!("2024-01-02\n{grid}\n--- 2 ---\n{grid}"),
        format!("Hard:\n{PUZZLE}\n\n{}", draw(&banded("[x, x, x, x, x, x, x, x, x]", ""), PUZZLE, "None")),
        format!("Grid 01\n{grid}Grid 02\n{grid}"),
        format!("#Aauthor\n#Ddescription\n[Puzzle]\n{grid}\n{grid}[State]\n{grid}"),
    ] {
        assert_eq!(run(Task::Check, &text), ("unique\nunique\n".into(), Vec::new()), "{text}");
    }
}

#[test]
fn a_bad_line_keeps_its_place_and_is_named() {
    let clash = format!("11{}", &PUZZLE[2..]);
    let lines = [
        PUZZLE,
        &PUZZLE[1..],
        "oops",
        &PUZZLE.replacen('3', "?", 1),
        &clash,
        &PUZZLE.replace(['1', '3'], "."),
        PUZZLE,
    ];
    let (out, notes) = run(Task::Solve, &lines.join("\n"));
    let out: Vec<&str> = out.lines().collect();
    assert_eq!(
        [&out[..5], &out[6..]].concat(),
        [SOLUTION, "invalid", "invalid", "invalid", "none", SOLUTION]
    );
    assert!(out[5].ends_with(" multiple"));
    let starts = [
        "line 2: 80 cells",
        "line 3: this line holds no",
        "line 4: `?` at r1c4",
        "line 5: r1c1 and r1c2 clash",
    ];
    assert!(
        notes.len() == 4 && notes.iter().zip(starts).all(|(note, start)| note.starts_with(start)),
        "{notes:?}"
    );
}

#[test]
fn a_long_file_stays_in_order() {
    let line =
        |index: usize, good| if index % 997 == 500 { "invalid\n".to_owned() } else { format!("{good}\n") };
    let [text, expected] =
        [PUZZLE, SOLUTION].map(|good| (0..20_000).map(|index| line(index, good)).collect::<String>());
    let (out, notes) = run(Task::Solve, &text);
    assert!(out == expected && notes[19].starts_with("line 19444:"));
}

#[test]
fn every_16x16_alphabet_is_told_apart() {
    let recipe = Recipe { clues: Some(140..=140), ..Recipe::new(Rules::classic(16).unwrap()) };
    let puzzle = recipe.generate(1, &Settings::default()).unwrap().complete().unwrap().remove(0);
    for (symbols, blanks) in
        [("1-9A-G", ".0"), ("0-F", ".-"), ("A-P", ".-0"), ("a-p", "."), ("numbers", ".0")]
    {
        let written = puzzle.clone().with_symbols(symbols.parse().unwrap()).unwrap();
        for (layout, blank) in [Layout::Line, Layout::Grid, Layout::Ruled]
            .into_iter()
            .flat_map(|layout| blanks.chars().map(move |blank| (layout, blank)))
        {
            let text = written.to_text(layout).replace('.', &blank.to_string());
            let read: Sudoku = text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"));
            assert_eq!((read.cells(), read.symbols()), (puzzle.cells(), written.symbols()), "{text}");
        }
    }
}

#[test]
fn rules_are_read_back_as_they_are_written() {
    let jigsaw: Vec<char> = "aaabbaabbbccddeccdeecddee".chars().collect();
    let killer = Rules::classic(9).unwrap().with_windows().unwrap().with_cage(10, vec![0, 1, 9]).unwrap();
    for rules in [
        Rules::with_boxes(3, 2).unwrap().with_diagonals(),
        Rules::jigsaw(&jigsaw).unwrap().with_extra(vec![0, 24]).unwrap(),
        killer,
    ] {
        let puzzle = Recipe::new(rules.clone())
            .generate(1, &Settings::default())
            .unwrap()
            .complete()
            .unwrap()
            .remove(0);
        for layout in [Layout::Line, Layout::Grid, Layout::Ruled] {
            let text = format!("{rules}{}", puzzle.to_text(layout));
            assert_eq!(
                text.parse::<Sudoku>().unwrap_or_else(|error| panic!("{error}\n{text}")),
                puzzle,
                "{text}"
            );
        }
    }
}

#[test]
fn bad_rules_are_named_with_their_line() {
    for (rules, message) in [
        ("regions:\naaab\naabb\nccdd\nccdd", "line 1: region a has 5 cells"),
        ("\ncage: 9 r1c1 r1c2", "line 2: the 2 cells of the cage at r1c1 can add up to 3 to 7"),
        ("cage: 3 r1c1 r1c5", "line 1: r1c5 is outside"),
        ("cage: 3 r1c1 r1c2\ncage: 4 r1c2 r2c2", "line 2: r1c2 is in two cages"),
        ("cages:\naa..\n....\n....\n....", "line 1: cage a has no sum"),
        ("pavane-sudoku: 2", "line 1: this Pavane reads version 1"),
    ] {
        let error = format!("{rules}\n{}", "....\n".repeat(4)).parse::<Sudoku>().unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn damaged_text_never_panics() {
    let mut rng = Rng::with_seed(6);
    let samples = [
        draw(&banded("x x x | x x x | x x x", "------+-------+------\n"), PUZZLE, "."),
        draw(&banded("x,x,x,x,x,x,x,x,x", ""), PUZZLE, ""),
        format!("id,puzzle\n1,{PUZZLE}\n2,{PUZZLE}\n"),
        "regions:\naabb\naabb\nccdd\nccdd\ncages:\naa..\n....\n....\n....\nsums: a=3\nsymbols: 1-4\n1---\n----\n----\n---4\n".into(),
    ];
    for _ in 0..4000 {
        let mut text: Vec<char> = samples[rng.usize(..samples.len())].chars().collect();
        for _ in 0..rng.usize(1..6) {
            let at = rng.usize(..=text.len());
            let end = (at + [0, 1, 9, 60][rng.usize(..4)]).min(text.len());
            text.splice(
                at..end,
                std::iter::repeat_n(
                    rng.choice("\n\n\r\t ,;|-.019Aé─:\"#".chars().collect::<Vec<_>>()).unwrap(),
                    rng.usize(..3),
                ),
            );
        }
        let text = String::from_iter(text);
        let invalid =
            Sudoku::parse_all(&text, &Variant::default()).iter().filter(|puzzle| puzzle.is_err()).count();
        assert_eq!(run(Task::Solve, &text).0.matches("invalid").count(), invalid, "{text}");
    }
}

#[test]
fn a_line_of_fields_reads_the_same_first_or_later_in_a_file() {
    let fields = [
        PUZZLE,
        SOLUTION,
        &PUZZLE.replace('.', "0"),
        &PUZZLE.replace('.', "-"),
        &"-".repeat(81),
        "+",
        "",
        "17",
        "9.2",
        "#",
        "boxes:",
        &"0".repeat(41),
    ];
    let mut rng = Rng::with_seed(1);
    for _ in 0..3000 {
        let gap = ["", ",", " ", "\t", "\",\""][rng.usize(..5)];
        let line =
            (0..rng.usize(1..5)).map(|_| fields[rng.usize(..fields.len())]).collect::<Vec<_>>().join(gap);
        // A comment keeps the next line off the short cut.
        let read = |between: &str| {
            let text = format!("{PUZZLE}\n{PUZZLE}\n{PUZZLE}\n{PUZZLE}\n{between}\n{line}\n{PUZZLE}\n");
            Sudoku::parse_all(&text, &Variant::default()).split_off(4)
        };
        assert_eq!(read(PUZZLE)[1..], read("# a comment"), "{line}");
    }
}

#[test]
fn a_grid_from_a_spreadsheet_may_have_points_and_spare_rows() {
    let table = |ending: &str| -> Vec<String> {
        let field =
            |&byte: &u8| if byte == b'.' { String::new() } else { format!("{}{ending}", byte as char) };
        PUZZLE
            .as_bytes()
            .chunks(9)
            .map(|row| row.iter().map(field).collect::<Vec<_>>().join(",") + "\n")
            .collect()
    };
    let rows = table("");
    for text in [
        table(".0").concat(),
        rows.concat() + ",,,,,,,,\n,,,,,,,,\n",
        format!("Monday,,,,,,,,\n,,,,,,,,\n{}", rows.concat()),
        format!("```\n{} \n{}```", rows[0], rows[1..].concat()),
    ] {
        assert_eq!(text.parse::<Sudoku>(), PUZZLE.parse(), "{text}");
    }
    let error = rows.concat().replacen('3', "NaN", 1).parse::<Sudoku>().unwrap_err();
    assert!(error.to_string().starts_with("line 1: `NaN` at r1c4"), "{error}");
}

#[test]
fn an_interrupt_ends_a_stream_of_easy_puzzles() {
    let text = format!("{PUZZLE}\n").repeat(9999);
    let interrupt = Interrupt::default();
    let settings = Settings { threads: 1, interrupt: Some(interrupt.clone()), ..Settings::default() };
    let text = format!("{PUZZLE}\n123\n{text}");
    let summary =
        stream(text.as_bytes(), &mut Vec::new(), &Job::default(), &settings, |_| interrupt.trigger())
            .unwrap();
    assert!(summary.stopped.is_some() && summary.puzzles < 9999, "{summary:?}");
}

fn verdicts(text: &str) -> String {
    run(Task::Check, text).0.trim_end().replace('\n', " ")
}

#[test]
fn words_that_may_be_a_rule_are_never_a_title() {
    let grid = draw(&banded("xxxxxxxxx", ""), PUZZLE, ".");
    let map = banded("111222333", "");
    for rule in [
        "anti-knight: yes",
        "wobble: 3",
        "wobble = true",
        "cage 3 r1c2 r1c3",
        "cgae 3 R1C2R1C3",
        "boxes 3x3",
        "extra diagonals",
        "Non-consecutive",
        "Sudoku X",
        "Killer no. 5",
        "Odd/even",
        "extra diagnals",
        "antiKnightMove",
        "box 3x3",
        "sum 12 (1,2) (1,3)",
        "A2 < A3",
        "Sudoku type: X",
        "Note: digits a king's move apart differ",
        "boxes: 3x3\nboxes: 1x9",
        "symbols: 1-9\nsymbols: A-I",
        &format!("region:\n{map}"),
    ] {
        assert_eq!(
            verdicts(&format!("{rule}\n{PUZZLE}\n{PUZZLE}\n\n{PUZZLE}")),
            "invalid invalid unique",
            "{rule}"
        );
        assert_eq!(verdicts(&format!("{grid}{rule}\n{grid}{grid}")), "unique invalid unique", "{rule}");
    }
    assert_eq!(verdicts(&format!("Killer no. 5\ncage: 15 r1c2 r1c3\n{PUZZLE}")), "unique");
    assert_eq!(verdicts(&format!("# anti-knight: yes\n{PUZZLE} # r1c2 is hard")), "unique");
}

#[test]
fn what_stands_beside_a_puzzle_is_no_rule_and_no_second_puzzle() {
    let regions = banded("111222333", "").replace('\n', "");
    for margin in ["anti-knight", "diagonal", "cage 3 r1c2 r1c3", PUZZLE, &regions] {
        let text = format!("{PUZZLE} {margin}\n{PUZZLE}\n{PUZZLE}\n{PUZZLE},{margin}\n{PUZZLE}\n");
        assert_eq!(verdicts(&text), "invalid unique unique invalid unique", "{margin}");
    }
}

#[test]
fn a_puzzle_that_cannot_be_read_keeps_its_place() {
    let grid = |blank| draw(&banded("xxxxxxxxx", ""), PUZZLE, blank);
    let in_letters = grid(".").replace('1', "W").replace('3', "Y").replace('5', "Z").replace('8', "T");
    let labelled: String = grid(".").lines().map(|row| format!("Row {row}\n")).collect();
    let from_zero = PUZZLE.replace('9', "0");
    for bad in [
        PUZZLE.replace('.', "o") + "\n",
        format!("#{}\n", PUZZLE[1..].replace('.', "#")),
        grid("o"),
        grid("#"),
        grid(" "),
        grid(".")[..30].into(),
        in_letters,
        labelled,
        from_zero + "\n",
        "100302040\n".into(),
    ] {
        assert_eq!(verdicts(&format!("{bad}\n{PUZZLE}\n\n{bad}")), "invalid unique invalid", "{bad}");
    }
}

#[test]
fn grids_that_are_joined_get_an_answer_each() {
    let framed = |row, rule: &str| format!("{rule}{}{rule}", banded(row, rule));
    for pattern in [
        banded(" x x x | x x x | x x x", "-------|-------|-------\n"),
        banded("xxx|xxx|xxx", "---|---|---\n"),
        banded("xxx|xxx|xxx", "-----------\n"),
        banded("xxx|xxx|xxx", "---+---+---\n"),
        framed("| x x x | x x x | x x x |", "+-------+-------+-------+\n"),
        framed("|xxx|xxx|xxx|", "-------------\n"),
    ] {
        let grid = draw(&pattern, PUZZLE, ".");
        let solution = draw(&pattern, SOLUTION, ".");
        for count in 1..5 {
            assert_eq!(run(Task::Solve, &grid.repeat(count)).0, vec![&solution[..]; count].join("\n"));
        }
        let lines: Vec<&str> = grid.lines().collect();
        for lost in (0..lines.len()).filter(|&line| lines[line].contains('.')) {
            let short = [&lines[..lost], &lines[lost + 1..]].concat().join("\n");
            assert_eq!(verdicts(&format!("{short}\n{grid}{grid}")), "invalid unique unique", "{short}");
        }
    }
    let grid = draw(&banded("xxxxxxxxx", ""), PUZZLE, ".");
    assert_eq!(verdicts(&format!("{grid}1...\n..1.\n.2..\n...3\n")), "unique unique");
    for faulty in [&grid[10..], &[&grid[..50], &grid[40..]].concat()] {
        let text = format!("{grid}{faulty}{}", grid.repeat(9));
        assert_eq!(verdicts(&text), format!("unique invalid{}", " unique".repeat(9)), "{faulty}");
    }
    assert_eq!(verdicts(&format!("{}{grid}", &grid[40..])), "invalid unique");
}

#[test]
fn labels_and_rulings_are_not_misread() {
    let rows = draw(&banded("x,x,x,x,x,x,x,x,x", ""), PUZZLE, "0");
    let table: String = rows.lines().enumerate().map(|(index, row)| format!("{index},{row}\n")).collect();
    assert_eq!(format!(",0,1,2,3,4,5,6,7,8\n{table}").parse::<Sudoku>(), PUZZLE.parse());
    let band = "..|..|..\n".repeat(3);
    let error = format!("{band}--+--+--\n{band}").parse::<Sudoku>().unwrap_err();
    assert!(error.cause.contains("boxes: 3x2"), "{error}");
}

#[test]
fn pencil_marks_are_solved() {
    let mut rng = Rng::with_seed(4);
    let mut unique = 0;
    for _ in 0..20 {
        // No cell is given: each clue has a second candidate.
        let mut marks = String::new();
        for (clue, digit) in PUZZLE.chars().zip(SOLUTION.chars()) {
            let other = rng.choice(('1'..='9').filter(|&other| other != digit).collect::<Vec<_>>()).unwrap();
            let mut keeps = |mark| mark == digit || mark == other || clue == '.' && rng.usize(..3) == 0;
            marks.extend(('1'..='9').map(|mark| if keeps(mark) { mark } else { '.' }));
        }
        let puzzle: Sudoku = marks.parse().unwrap();
        assert_eq!((puzzle.clue_count(), puzzle.to_text(Layout::Line)), (0, marks.clone()));
        assert_eq!(puzzle.to_string().parse().as_ref(), Ok(&puzzle));
        let count = count_by_hand(marks.as_bytes(), &mut Vec::new());
        assert_eq!(run(Task::Count(None), &marks).0, format!("{count}\n"));
        assert_eq!(puzzle.problem().count(), count.into());
        if count == 1 {
            unique += 1;
            let text = format!("{PUZZLE}\n{marks}\n{PUZZLE}\n{}\n", marks.replace('.', "0"));
            assert_eq!(run(Task::Solve, &text).0, format!("{SOLUTION}\n").repeat(4));
            assert_eq!(run(Task::Minimize, &marks).0, format!("{marks}\n"));
        }
        for width in [9, 81] {
            let lines: Vec<&str> =
                (0..729).step_by(width).map(|start| &marks[start..start + width]).collect();
            assert_eq!(lines.join("\n").parse().as_ref(), Ok(&puzzle));
        }
        assert_eq!(verdicts(&format!("9{}", &marks[1..])), "invalid");
        assert_eq!(verdicts(&format!(".........{}", &marks[9..])), "none");
    }
    assert!(unique > 0);
}

/// Fills the cells in order with every candidate that clashes with no earlier cell.
fn count_by_hand(marks: &[u8], cells: &mut Vec<u8>) -> u64 {
    let next = cells.len();
    let Some(own) = marks.get(9 * next..9 * next + 9) else { return 1 };
    let sees = |cell: usize| {
        cell / 9 == next / 9 || cell % 9 == next % 9 || (cell / 27, cell % 9 / 3) == (next / 27, next % 9 / 3)
    };
    let mut count = 0;
    for &digit in own.iter().filter(|&&mark| mark != b'.') {
        if (0..next).all(|cell| cells[cell] != digit || !sees(cell)) {
            cells.push(digit);
            count += count_by_hand(marks, cells);
            cells.pop();
        }
    }
    count
}

#[test]
fn an_interrupt_ends_endless_text_that_holds_no_puzzle() {
    let interrupt = Interrupt::default();
    interrupt.trigger();
    let settings = Settings { interrupt: Some(interrupt), ..Settings::default() };
    for byte in [b'\n', b' ', b'1'] {
        let endless = std::io::BufReader::new(std::io::repeat(byte));
        let summary = stream(endless, &mut Vec::new(), &Job::default(), &settings, drop).unwrap();
        assert_eq!((summary.stopped, summary.read_error), (Some(pavane::Stop::Interrupted), None));
    }
}

#[test]
fn a_joined_grid_with_rows_lost_or_doubled_gives_no_grid_a_false_answer() {
    let mut rng = Rng::with_seed(3);
    let recipe = Recipe { minimal: true, ..Recipe::new(Rules::classic(9).unwrap()) };
    let puzzles = recipe.generate(200, &Settings::default()).unwrap().complete().unwrap();
    let grids: Vec<String> = puzzles.iter().map(|puzzle| puzzle.to_text(Layout::Grid) + "\n").collect();
    assert_eq!(verdicts(&grids.concat()), ["unique"; 200].join(" "));
    let mut invalid = 0;
    for _ in 0..1000 {
        let count = rng.usize(2..25);
        let mut own = rng.choose_multiple(grids.iter().cloned(), count);
        let damaged = rng.usize(..count);
        let row = 10 * rng.usize(..8);
        let grid = &grids[rng.usize(..grids.len())];
        own[damaged] = match rng.u8(..4) {
            0 => [&grid[..row + 10], &grid[row..]].concat(),
            1 => [&grid[..row], &grid[row + 20..]].concat(),
            _ => [&grid[..row], &grid[row + 10..]].concat(),
        };
        let text = own.concat();
        let answers = verdicts(&text);
        let answers: Vec<&str> = answers.split(' ').collect();
        let is_right =
            |(index, &answer): (usize, &&str)| answer == "unique" && index != damaged || answer == "invalid";
        assert!(
            answers.len() == count && answers.iter().enumerate().all(is_right),
            "{damaged}: {answers:?}\n{text}"
        );
        invalid += answers.iter().filter(|&&answer| answer == "invalid").count();
    }
    assert!(invalid < 2000, "sound neighbours are mostly answered: {invalid}");
}

#[test]
fn letters_that_spell_a_rule_in_a_row_are_cells() {
    let row = |row: usize| {
        let letter = |column: usize| char::from(b'A' + ((5 * row + row / 5 + column) % 25) as u8);
        (0..25).map(letter).collect::<String>() + "\n"
    };
    let solution = (0..25).map(row).collect::<String>().replace('W', "w").replace('X', "W").replace('w', "X");
    let puzzle = solution.replace("UVXW", ".VX.").replace('V', "v").replace('X', "V").replace('v', "X");
    assert!(puzzle.contains(".XV."));
    assert!(puzzle.replace('A', ".").parse::<Sudoku>().is_ok());
}
