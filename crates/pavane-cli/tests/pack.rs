//! `pavane pack`

mod puzzle_command;

use puzzle_command::{output, pavane, picture};

const DOMINOES: &str = "pack --pieces dominoes --copies 3 --board 2x3";

#[test]
fn every_question_has_its_answer() {
    let ask = |question: &str| output(&format!("{DOMINOES} {question}"), "");
    assert_eq!([ask("--count"), ask("--count --distinct"), ask("--unique")], ["3\n", "2\n", "multiple\n"]);
    assert_eq!(
        [ask("--all"), ask("--all --distinct"), ask("--limit 1")].map(|text| text.split("\n\n").count()),
        [3, 2, 1]
    );
    assert_eq!(ask("--no-turn --count"), "0\n");
    assert_eq!(output("count", &ask("--emit")), "3\n");
    let json: serde_json::Value = serde_json::from_str(&ask("--all --json")).unwrap();
    assert_eq!((&json["count"], json["packings"][2][0]["cells"][0].to_string()), (&3.into(), "[1,1]".into()));
}

#[test]
fn the_output_says_what_was_assumed() {
    let errors = pavane(&format!("{DOMINOES} --count --distinct --no-flip"), "").2;
    assert!(
        errors.contains("no piece may be flipped") && errors.contains("2 rotations and 2 reflections"),
        "{errors}"
    );
}

#[test]
fn an_impossible_puzzle_is_explained_and_filled_as_far_as_can_be() {
    let (code, out, errors) = pavane("pack --pieces pentominoes --board 5x5", "");
    assert!(code == 1 && out.is_empty() && errors.contains("60 cells"), "{errors}");
    let (code, out, errors) = pavane("pack --pieces tetrominoes --board 4x5 --fullest", "");
    assert!(code == 0 && out.matches('.').count() == 4 && errors.contains("16 of 20"), "{errors}");
}

#[test]
fn a_calendar_leaves_its_date_open() {
    let board = output("pack packing/calendar.txt --block Mar,9", "");
    let open: Vec<usize> = board.replace('\n', "").match_indices('!').map(|(at, _)| at).collect();
    assert_eq!(open, [2, 20]);
    let svg = picture("pack packing/calendar.txt --block mar --block 09");
    assert!(svg.contains(">Mar<") && svg.contains(">9<"));
}

#[test]
fn the_examples_are_packed() {
    assert_eq!(output("pack packing/chessboard.txt --count --distinct", ""), "65\n");
    assert_eq!(output("pack packing/hexagons.txt", "").matches('.').count(), 1);
    assert_eq!(picture("pack packing/steps.txt").matches(">layer ").count(), 3);
}

#[test]
fn a_time_limit_is_no_proof() {
    let (code, out, _) =
        pavane("pack --pieces hexominoes --board 15x15 --block r7-9c6-10 --count --time-limit 0.05", "");
    assert!(code == 3 && out.starts_with("at least "), "{out}");
}

#[test]
fn a_burrtools_comment_need_not_be_utf_8() {
    let shapes = r#"<shapes><voxel x="2" y="1" z="1">##</voxel></shapes>"#;
    let problem =
        r#"<problems><problem><shapes><shape id="0"/></shapes><result id="0"/></problem></problems>"#;
    let start = format!("<puzzle>{shapes}{problem}<comment>");
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, [start.as_bytes(), b"G\xf6tz</comment></puzzle>"].concat()).unwrap();
    assert_eq!(output(&format!("pack --count {}", file.path().display()), ""), "1\n");
}
