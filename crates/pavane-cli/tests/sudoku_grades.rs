//! `pavane sudoku grade`, `hint` and `canonical`, and generating to a level

#[expect(dead_code, reason = "these commands emit no problem")]
mod puzzle_command;

use puzzle_command::{output, pavane, picture};
use serde_json::Value;

const UNIQUE: &str = "1.....1..2.....3\n";

fn json(arguments: &str, input: &str) -> Value {
    serde_json::from_str(&output(arguments, input)).unwrap()
}

#[test]
fn each_puzzle_gets_a_grade_or_a_word() {
    let file = [UNIQUE, "1...............\n", "1432231432414123\n"].concat();
    assert_eq!(output("sudoku grade", &file), "1.2\teasy\thidden single\nmultiple\n0.0\teasy\t-\n");
    for command in ["grade", "hint"] {
        let (code, out, errors) = pavane(&format!("sudoku {command}"), "11..............\n");
        assert!((code, &out[..]) == (1, "none\n") && errors.contains("clash"), "{errors}");
    }
    for command in ["grade", "hint", "canonical"] {
        let (code, out, _) = pavane(&format!("sudoku {command}"), &["1.....1..2.....7\n", UNIQUE].concat());
        assert!(code == 2 && out.starts_with("invalid\n") && out.lines().count() == 2, "{out}");
        let (code, out, _) = pavane(&format!("sudoku {command} --time-limit 0"), UNIQUE);
        assert_eq!((code, &out[..]), (3, "stopped\n"));
    }
}

#[test]
fn json_gives_the_whole_path() {
    let grade = json("sudoku grade --json", UNIQUE);
    assert_eq!((&grade["rating"], &grade["level"]), (&1.2.into(), &"easy".into()));
    assert_eq!(grade["steps"].as_array().unwrap().len(), 12);
    assert_eq!(grade["steps"][0], json("sudoku hint --json", UNIQUE)["steps"][0]);
}

#[test]
fn a_hint_takes_the_pencil_marks_that_the_last_one_left() {
    let mut grid = output("sudoku generate --rating 3 --seed 1", "");
    let mut hint = json("sudoku hint --json", &grid);
    while hint["steps"][0]["placed"].is_object() {
        grid = hint["grid"].as_str().unwrap().into();
        hint = json("sudoku hint --json", &grid);
    }
    let marks = hint["grid"].as_str().unwrap();
    assert_eq!(marks.len(), 729);
    assert_ne!(json("sudoku hint --json", marks)["steps"], hint["steps"]);
    assert!(output("sudoku hint --to-digit", &grid).lines().count() > 1);
}

#[test]
fn a_wrong_digit_is_named_if_the_start_is_known() {
    let start = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&start, UNIQUE).unwrap();
    let wrong = "13....1..2.....3\n";
    let (code, out, _) = pavane(&format!("sudoku hint --start {}", start.path().display()), wrong);
    assert_eq!((code, &out[..]), (1, "mistake: r1c2 is wrong.\n"));
    assert_eq!(pavane(&format!("sudoku hint --start {0} -o {0}", start.path().display()), UNIQUE).0, 2);
    std::fs::write(&start, "1...............\n").unwrap();
    let (_, out, _) = pavane(&format!("sudoku hint --start {}", start.path().display()), UNIQUE);
    assert_eq!(out, "mistake: The puzzle that was started has several solutions.\n");
}

#[test]
fn pictures_show_the_hint_and_the_grade() {
    assert!(picture("sudoku hint sudoku/classic.txt").contains(">hidden single (1.2):"));
    assert!(picture("sudoku hint sudoku/killer.txt --to-digit").contains(">page 2 of "));
    assert!(!picture("sudoku canonical sudoku/classic.txt").contains("invalid"));
    assert!(picture("sudoku grade sudoku/classic.txt").contains(">easy, 1.5<"));
}

#[test]
fn equal_forms_are_equal_text() {
    let forms = output("sudoku canonical", &[UNIQUE, "\n3 0 0 0\n0 0 2 0\n0 4 0 0\n0 0 0 4\n"].concat());
    assert_eq!(forms, output("sudoku canonical", UNIQUE).repeat(2));
    for name in ["jigsaw", "killer"] {
        let form = output(&format!("sudoku canonical sudoku/{name}.txt"), "");
        assert_eq!(output("sudoku canonical", &form), form);
        assert_eq!(output("sudoku check", &form), "unique\n");
    }
}

#[test]
fn generated_puzzles_read_back_at_their_level() {
    for options in ["", " --jigsaw --size 7", " --killer --size 6", " --killer --jigsaw --layout ruled"] {
        let puzzles = output(&format!("sudoku generate -n 3 --seed 1 --level hard{options}"), "");
        assert_eq!(output("sudoku grade", &puzzles).matches("\thard\t").count(), 3, "{puzzles}");
    }
}

#[test]
fn flags_that_would_be_ignored_are_refused() {
    for flags in [
        "grade --emit",
        "grade --layout grid",
        "hint --emit",
        "hint -o hint.png",
        "hint --start -",
        "canonical --emit",
        "generate --level easy --rating 1.5",
        "generate --rating 1.3",
        "generate --largest-cage 3",
        "generate --jigsaw --boxes 2x3",
    ] {
        assert_eq!(pavane(&format!("sudoku {flags}"), UNIQUE).0, 2, "{flags}");
    }
}
