//! `pavane pack`

mod puzzle_command;

use puzzle_command::{assert_fits_knuth, output, pavane, picture};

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

#[test]
fn burrtools_answers_speak_of_assemblies() {
    let xml = r#"<puzzle><shapes><voxel x="2" y="1" z="1">##</voxel></shapes>
        <problems><problem><shapes><shape id="0"/></shapes><result id="0"/></problem></problems></puzzle>"#;
    let (_, out, errors) = pavane("pack --unique", xml);
    assert!(out == "unique assembly\n" && errors.contains("taken apart is not analysed"), "{out}{errors}");
    assert!(output("pack --count --json", xml).contains("assemblies"));
}

#[test]
fn an_impossible_puzzle_is_emitted_whole() {
    for (board, options) in [("4x4 --block r1c1,r4c4", 20), ("3x3", 12)] {
        let problem = output(&format!("pack --pieces dominoes --copies any --board {board} --emit"), "");
        assert_eq!(
            (problem.lines().filter(|line| !line.starts_with('|')).count(), &output("count", &problem)[..]),
            (1 + options, "0\n")
        );
    }
}

#[test]
fn emitted_names_and_bounds_suit_knuths_programs() {
    assert_fits_knuth(&output("pack --pieces dominoes,monominoes --copies 1+ --board 10x10x10 --emit", ""));
    let text = "board: 1x3\npiece Long piece one:\n#\npiece Long piece two:\n##";
    assert_fits_knuth(&output("pack --emit", text));
    assert_eq!(output("count", &output("pack --emit", text)), "2\n");
}

#[test]
fn a_new_board_or_new_pieces_keep_the_other_lines() {
    let text = "board: 9x9\npieces: pentominoes\ncopies: any\nturn: no\nblock: r1c1";
    assert_eq!(output("pack - --pieces dominoes --board 1x5 --count", text), "1\n");
}

#[test]
fn flags_that_would_be_ignored_are_refused() {
    for flags in [
        "--emit --distinct",
        "--emit --json",
        "--fullest --holes 1",
        "--problem 2",
        "--count -o -",
        "-o a.png",
    ] {
        assert_eq!(pavane(&format!("{DOMINOES} {flags}"), "").0, 2, "{flags}");
    }
    assert!(output(&format!("{DOMINOES} -o -"), "").starts_with("<svg"));
}

#[test]
fn a_model_is_built_within_the_limits() {
    for question in ["--count", "--fullest", "--emit", "--unique", "--all --json"] {
        for (limit, word) in [("--memory-limit 20M", "memory limit"), ("--time-limit 0", "time limit")] {
            let command =
                format!("pack --pieces pentominoes --copies any --board 200x200 {question} {limit}");
            let (code, _, errors) = pavane(&command, "");
            assert!(code == 3 && errors.contains(word), "{command}: {errors}");
        }
    }
}
