//! `pavane sudoku`

mod puzzle_command;

use puzzle_command::{assert_fits_knuth, output, pavane, picture};

const UNIQUE: &str = "1.....1..2.....3\n";
const CLASHING: &str = "11..............\n";
const OPEN: &str = "1234341221434..1\n1...............\n";

#[test]
fn exit_codes_follow_the_worst_puzzle() {
    assert_eq!(pavane("sudoku solve", UNIQUE), (0, "1432231432414123\n".into(), String::new()));
    let (code, out, errors) = pavane("sudoku solve", &[UNIQUE, CLASHING].concat());
    assert_eq!((code, &out[..]), (1, "1432231432414123\nnone\n"));
    assert!(errors.starts_with("<stdin>: line 2: r1c1 and r1c2 clash"), "{errors}");
    let (code, out, _) = pavane("sudoku solve", &[CLASHING, "1.....1..2.....7\n", UNIQUE].concat());
    assert_eq!((code, &out[..]), (2, "none\ninvalid\n1432231432414123\n"));
    assert_eq!(pavane("sudoku solve", "").0, 2);
}

#[test]
fn check_and_count_give_a_line_a_puzzle() {
    let all = [UNIQUE, CLASHING, OPEN].concat();
    assert_eq!(output("sudoku check", &all), "unique\nnone\nunique\nmultiple\n");
    assert_eq!(output("sudoku check --minimal", &all), "minimal\nnone\nnot-minimal\nmultiple\n");
    assert_eq!(output("sudoku count", &all), "1\n0\n1\n72\n");
    assert_eq!(output("sudoku count --limit 10", &all), "1\n0\n1\n10+\n");
    assert!(output("sudoku solve", OPEN).ends_with(" multiple\n"));
    assert_eq!(
        output("sudoku solve --json", UNIQUE),
        "{\"line\": 1, \"status\": \"unique\", \"grid\": \"1432231432414123\"}\n"
    );
}

#[test]
fn generated_files_read_back() {
    for options in
        ["", " --diagonals", " --size 6 --boxes 3x2 --layout ruled", " --size 8 --symbols A-H --layout grid"]
    {
        let puzzles = output(&format!("sudoku generate -n 3 --minimal --seed 1{options}"), "");
        assert_eq!(output("sudoku check --minimal", &puzzles), "minimal\n".repeat(3), "{puzzles}");
    }
    let easy = output("sudoku generate -n 3 --clues 50", "");
    assert_eq!(output("sudoku check --minimal", &output("sudoku minimize", &easy)), "minimal\n".repeat(3));
}

#[test]
fn the_examples_are_unique_as_puzzles_and_as_problems() {
    for name in ["classic", "jigsaw", "killer"] {
        assert_eq!(output(&format!("sudoku check sudoku/{name}.txt"), ""), "unique\n");
        assert_eq!(output("count", &output(&format!("sudoku solve sudoku/{name}.txt --emit"), "")), "1\n");
    }
    assert_eq!(picture("sudoku solve sudoku/classic.txt").matches("<text").count(), 81);
}

#[test]
fn a_time_limit_is_no_verdict() {
    let (code, out, _) = pavane("sudoku check --time-limit 0", &".".repeat(625));
    assert_eq!((code, &out[..]), (3, "stopped\n"));
}

#[test]
fn the_input_is_never_written_over() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, UNIQUE).unwrap();
    assert_eq!(pavane(&format!("sudoku solve {0} -o {0}", file.path().display()), "").0, 2);
    assert_eq!(std::fs::read_to_string(file).unwrap(), UNIQUE);
}

#[test]
fn emitted_names_suit_knuths_programs() {
    assert_fits_knuth(&output("sudoku solve sudoku/killer.txt --diagonals --emit", ""));
    assert_fits_knuth(&output("sudoku solve sudoku/jigsaw.txt --emit", ""));
    assert_fits_knuth(&output("sudoku solve --emit", &".".repeat(256)));
    let clashing = output("sudoku solve --emit", CLASHING);
    assert!(clashing.lines().count() > 14 && output("count", &clashing) == "0\n");
}

#[test]
fn a_sheet_has_a_marked_place_for_each_puzzle() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sheet.svg");
    let puzzles = [UNIQUE, "1.....1..2.....7\n", "11..............\n", "1...............\n"].concat();
    let (code, out, errors) = pavane(&format!("sudoku solve -o {}", path.display()), &puzzles);
    assert!(code == 2 && out.lines().count() == 4, "{errors}");
    let sheet = std::fs::read_to_string(path).unwrap();
    for caption in [">2: invalid (line 2)<", ">3: no solution<", ">4: several solutions<", ">page 1 of 1<"] {
        assert!(sheet.contains(caption), "{caption}");
    }
}

#[test]
fn a_sheet_shows_solutions_where_it_is_asked_to() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sheet.html");
    let solved_cells = |command: &str| {
        let (code, _, errors) = pavane(&format!("sudoku {command} -o {}", path.display()), UNIQUE);
        assert_eq!(code, 0, "{errors}");
        let sheet = std::fs::read_to_string(&path).unwrap();
        sheet.split("<svg").skip(1).map(|page| page.matches("#2563c9").count()).collect::<Vec<_>>()
    };
    let blanks = UNIQUE.matches('.').count();
    assert_eq!(solved_cells("solve"), [blanks]);
    assert_eq!(solved_cells("solve --solutions none"), [0]);
    assert_eq!(solved_cells("solve --solutions apart --title <b>&"), [0, blanks]);
    assert!(std::fs::read_to_string(&path).unwrap().contains(">&lt;b&gt;&amp;: solutions<"));
    assert_eq!(solved_cells("generate -n 7 --clues 40"), [0, 0]);
    assert_eq!(solved_cells("generate -n 7 --clues 40 --solutions apart"), [0, 0, 7 * 41]);
}

#[test]
fn solving_for_a_sheet_keeps_the_time_limit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sheet.svg");
    let command = format!("sudoku canonical --solutions apart --time-limit 0.2 -o {}", path.display());
    let (code, _, errors) = pavane(&command, &format!("1{}\n", ".".repeat(36 * 36 - 1)).repeat(150));
    assert_eq!(code, 3, "{errors}");
    assert!(std::fs::read_to_string(path).unwrap().contains("stopped before an answer"));
}

#[test]
fn flags_that_would_be_ignored_are_refused() {
    for flags in [
        "solve --emit --json",
        "solve --json --layout grid",
        "count --emit --limit 2",
        "check --emit --minimal",
        "minimize --emit",
        "generate --emit -n 0",
        "generate -o sheet.pdf",
    ] {
        assert_eq!(pavane(&format!("sudoku {flags}"), UNIQUE).0, 2, "{flags}");
    }
    assert_eq!(pavane("sudoku check --boxes 1x4", &format!("boxes: 2x2\n{UNIQUE}")).1, "invalid\n");
}
