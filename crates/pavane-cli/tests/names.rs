//! Names are never syntax: any name works in `--include` and `--exclude`, and `check` reads back whatever is printed.

mod folder;

use fastrand::Rng;
use folder::{Folder, ending};
use serde_json::json;

const AWKWARD: [&str; 36] = [
    "#7",
    "# cost 2",
    "# optimal",
    "#",
    "a",
    "a: x",
    "a: b",
    "a:",
    "{a}",
    "{",
    "{\"options\": [1]}",
    " a",
    "a ",
    "a\nb",
    "a\tb",
    "a,b",
    "a b",
    "[1]",
    "[]",
    "1",
    "2",
    "3",
    "1 2",
    "01",
    "@1",
    "@2 \"a\"",
    "\"a\"",
    "-x",
    "--json",
    "c",
    "é甲",
    "\u{1b}[31m",
    "\u{9b}2J",
    "\u{feff}z",
    "pavane-explanation 1 conflict",
    "t.py::t[a: b]",
];

/// Two ways to cover `x` and two to cover `y`, and one option for both.
fn problem(names: &[&str]) -> String {
    let items =
        [json!(["x"]), json!(["x"]), json!(["y\n\u{1b}"]), json!(["y\n\u{1b}"]), json!(["x", "y\n\u{1b}"])];
    let options =
        names.iter().zip(items).map(|(name, items)| json!({"name": name, "items": items, "cost": 1}));
    json!({"version": 2, "items": ["x", "y\n\u{1b}"], "options": Vec::from_iter(options)}).to_string()
}

#[test]
fn check_reads_back_every_layout_whatever_the_names() {
    let mut rng = Rng::with_seed(0);
    for round in 0..2 * AWKWARD.len() {
        let mut names: Vec<&str> = (0..5).map(|_| AWKWARD[rng.usize(..AWKWARD.len())]).collect();
        names[if round % 2 == 0 { 4 } else { 0 }] = AWKWARD[round / 2];
        let folder = Folder::with(&[("p.json", &problem(&names))]);
        for (question, verdict) in [
            ("cover", "valid, cost 1\n"),
            ("solve --exclude=@5", "valid, cost 2\n"),
            ("solve --all", "valid, 5 solutions\n"),
            ("optimize --best 3", "valid, 3 solutions\n"),
        ] {
            let layout = ["", " --names", " --numbers", " --json", " --pace"]
                [rng.usize(..if question == "cover" { 5 } else { 4 })];
            let printed = folder.output(&format!("{question} p.json{layout}"));
            assert!(!printed.contains(|c: char| c.is_control() && c != '\n'), "{printed:?}");
            folder.write("s", &printed);
            let (code, mut out, errors) = folder.run("check p.json s");
            let has_numeral = names.iter().any(|name| name.starts_with(|c: char| c.is_ascii_digit()));
            if layout == " --pace" || (code == 2 && has_numeral && errors.contains("reads both")) {
                out = folder.output(&format!("check p.json s{layout}"));
            }
            assert_eq!(out, verdict, "{names:?} {question}{layout}:\n{printed}{errors}");
        }
    }
}

#[test]
fn any_name_can_be_forced_in_or_out() {
    for name in AWKWARD {
        let folder = Folder::with(&[("p.json", &problem(&["p", "q", "r", "s", name]))]);
        for (flag, count) in [("--include", "1\n"), ("--exclude", "4\n")] {
            let run = folder.command("count p.json").args([flag, name]).output().unwrap();
            assert_eq!(ending(run), (0, count.into(), String::new()), "{flag} {name:?}");
        }
        assert_eq!(folder.json("cover p.json")["names"], json!([name]));
    }
}

#[test]
fn a_list_of_forced_options_drops_nothing() {
    let folder = Folder::with(&[("p.json", &problem(&["new york", "#2", "twin", "twin", "1"]))]);
    let count = |list: &str| ending(folder.command("count p.json --exclude").arg(list).output().unwrap());
    assert_eq!(count("new york,#2").1, "1\n");
    assert_eq!(count("twin").1, "1\n");
    assert_eq!(count("1").1, "4\n");
    assert_eq!(count("@1").1, "3\n");
    assert!(count("#3").2.contains("no option is named `#3`"));
    folder.refuses("count p.json --include twin", "several options");
}

#[test]
fn numbers_that_may_be_names_are_refused_until_told() {
    let folder = Folder::with(&[("p.sets", "2: x y\n1: x\n"), ("s", "2\n")]);
    folder.refuses("check p.sets s", "--names");
    assert_eq!((folder.run("check p.sets s --names").0, folder.run("check p.sets s --numbers").0), (0, 1));
}

#[test]
fn a_wrong_solution_in_a_list_is_found() {
    let folder =
        Folder::with(&[("p.dlx", "a b\na\nb\na b\na b\n"), ("list", "1 2\n3\n1\n"), ("column", "3\n4\n")]);
    assert!(folder.run("check p.dlx list").1.starts_with("invalid: solution 3"));
    folder.refuses("check p.dlx column", "reads both");
    assert_eq!(folder.output("check p.dlx column --numbers"), "valid, 2 solutions\n");
    folder.write("one", "3");
    assert_eq!(folder.run("check p.dlx one --exclude 3").1, "invalid: option 3 is excluded\n");
}

#[test]
fn the_first_line_of_a_pace_solution_is_its_size() {
    // Only vertices 1 and 5 together dominate these two stars.
    let folder = Folder::with(&[("g.gr", "p ds 8 6\n1 2\n1 3\n1 4\n5 6\n5 7\n5 8\n")]);
    let check = |solution: &str| {
        folder.write("s", solution);
        folder.run("check g.gr s --cover").0
    };
    assert_eq!(folder.output("cover g.gr --pace"), "2\n1\n5\n");
    for layout in ["", " --pace", " --names", " --numbers", " --json"] {
        assert_eq!(check(&folder.output(&format!("cover g.gr{layout}"))), 0, "{layout}");
    }
    assert_eq!([check("c best\n2\n5\n1\n"), check("1\n5\n"), check("c\n1\n5\n")], [0, 1, 1]);
    assert_eq!([check("3\n1\n5\n"), check("c\n3\n1\n5\n")], [2, 2]);
}

#[test]
fn pace_output_is_read_back_as_a_list_and_for_any_format() {
    let folder = Folder::with(&[("g.gr", "p ds 4 2\n1 2\n3 4\n"), ("p.dlx", "a b\na\nb\n")]);
    folder.output("cover g.gr --all --pace -o list");
    assert_eq!(folder.output("check g.gr list --cover"), "valid, 4 solutions\n");
    folder.output("solve p.dlx --pace -o one");
    folder.refuses("check p.dlx one", "--pace");
    assert_eq!(folder.output("check p.dlx one --pace"), "valid\n");
}

#[test]
fn a_problem_in_json_holds_no_terminal_control() {
    let folder = Folder::with(&[("p.sets", "A\u{9b}: x\u{7f}\n")]);
    folder.output("convert p.sets --to json -o p.json");
    assert!(folder.read("p.json").contains(r#"{"name":"A\u009b","items":["x\u007f"]}"#));
    assert_eq!(folder.output("solve p.json"), folder.output("solve p.sets"));
}

#[test]
fn a_long_list_keeps_its_labels() {
    let options: String = (0..22).map(|option| format!("twin {}: i{}\n", option % 21, option / 2)).collect();
    let folder = Folder::with(&[("p.sets", &options)]);
    for layout in ["", " --names"] {
        folder.output(&format!("solve p.sets --all -o list{layout}"));
        assert_eq!(folder.output("check p.sets list"), "valid, 2048 solutions\n");
    }
}
