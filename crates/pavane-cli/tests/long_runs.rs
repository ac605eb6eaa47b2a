//! Checkpoints under real signals, `pavane split` and `pavane merge`.

mod folder;

use std::collections::HashSet;
use std::fs;
use std::time::Duration;

use folder::Folder;

impl Folder {
    /// A folder that holds `problem.sets`: the ways to pair up some points.
    fn with_pairs(pairs: usize) -> Self {
        let option = |a, b| format!("{a}-{b}: p{a} p{b} |{}.5\n", (a * a + 3 * b) % 11);
        let text: String = (0..2 * pairs).flat_map(|a| (0..a).map(move |b| option(a, b))).collect();
        Self::with(&[("problem.sets", &text)])
    }

    /// Kills the command later and later, until a run ends by itself.
    fn survive(&self, arguments: &str) -> String {
        let arguments = format!("{arguments} --checkpoint saved --checkpoint-every 0.002 --threads 2");
        let attempt = |round: u64| {
            let mut child = self.command(&arguments).spawn().unwrap();
            std::thread::sleep(Duration::from_millis(3 * round));
            child.kill().unwrap();
            let output = child.wait_with_output().unwrap();
            assert_eq!(String::from_utf8_lossy(&output.stderr), "");
            output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
        };
        (1..).find_map(attempt).unwrap()
    }

    fn work_on_parts(&self, verb: &str) {
        for number in 1..=4 {
            let report = self.run(&format!("{verb} parts/{number}.part --json")).1;
            fs::write(self.path(&format!("parts/{number}.part.result")), report).unwrap();
        }
    }
}

#[test]
fn a_count_is_exact_after_any_number_of_kills() {
    assert_eq!(Folder::with_pairs(8).survive("count problem.sets --enumerate --engine links"), "2027025\n");
    assert_eq!(Folder::with_pairs(8).survive("count problem.sets"), "2027025\n");
}

#[test]
fn a_list_has_every_solution_once_after_any_number_of_kills() {
    let folder = Folder::with_pairs(7);
    folder.survive("solve problem.sets --all --numbers -o list");
    let list = fs::read_to_string(folder.path("list")).unwrap();
    assert_eq!((list.lines().count(), list.lines().collect::<HashSet<_>>().len()), (135_135, 135_135));
    fs::write(folder.path("list"), "notes").unwrap();
    folder.refuses("solve problem.sets --all --numbers -o list --checkpoint saved", "not the output");
    assert_eq!(fs::read_to_string(folder.path("list")).unwrap(), "notes");
}

#[cfg(unix)]
#[test]
fn a_signal_saves_the_count_so_far() {
    folder::heed_ctrl_c();
    for signal in ["INT", "TERM"] {
        let folder = Folder::with_pairs(14);
        let arguments = "count problem.sets --enumerate --checkpoint saved";
        let child = folder.command(arguments).spawn().unwrap();
        while !folder.path("saved").exists() {
            std::thread::sleep(Duration::from_millis(5));
        }
        folder::signal(&child, signal);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(130));
        let count = |text: &str| text.trim().strip_prefix("at least ").unwrap().parse::<u64>().unwrap();
        let (code, resumed, _) = folder.run(&format!("{arguments} --time-limit 0"));
        assert!(code == 3 && count(&resumed) >= count(str::from_utf8(&output.stdout).unwrap()));
    }
}

#[test]
fn merged_parts_give_the_answers_for_the_whole() {
    let folder = Folder::with_pairs(5);
    assert_eq!(folder.run("split problem.sets --parts 4 -o parts"), (0, String::new(), String::new()));
    folder.work_on_parts("count");
    assert_eq!(folder.run("merge parts").1, "945\n");
    for verb in ["optimize", "cover", "cover --demand 2"] {
        folder.work_on_parts(verb);
        let whole: serde_json::Value =
            serde_json::from_str(&folder.run(&format!("{verb} problem.sets --json")).1).unwrap();
        let (code, cost, _) = folder.run("merge parts");
        assert_eq!((code, cost), (0, format!("{}\n", whole["cost"])));
    }
}

#[test]
fn merge_refuses_parts_that_are_missing_doubled_or_mixed() {
    let folder = Folder::with_pairs(5);
    let copy = |from: &str, to: &str| fs::copy(folder.path(from), folder.path(to)).map(drop).unwrap();
    let remove = |name: &str| fs::remove_file(folder.path(name)).unwrap();
    folder.run("split problem.sets --parts 4 -o parts");
    folder.refuses("split problem.sets --parts 2 -o parts", "already holds");
    folder.refuses("merge parts", "the result of part 1 is missing");
    folder.work_on_parts("count");

    copy("parts/1.part", "parts/again.part");
    folder.refuses("merge parts", "part 1 is doubled");
    remove("parts/again.part");
    copy("parts/1.part.result", "parts/2.part.result");
    folder.refuses("merge parts", "this is the result of part 1");
    fs::write(folder.path("parts/2.part.result"), "").unwrap();
    folder.refuses("merge parts", "did its job end");
    fs::write(folder.path("parts/2.part.result"), folder.run("cover parts/2.part --json").1).unwrap();
    folder.refuses("merge parts", "another question");
    fs::write(folder.path("parts/2.part.result"), folder.run("count parts/2.part --json --include 45").1)
        .unwrap();
    folder.refuses("merge parts", "another question");

    folder.run("split problem.sets --parts 5 -o others");
    copy("others/4.part", "parts/4.part");
    folder.refuses("merge parts", "another split");
    remove("parts/4.part");
    folder.refuses("merge parts", "part 4 of 4 is missing");
}

#[test]
fn a_stopped_part_makes_the_total_partial() {
    let folder = Folder::with_pairs(12);
    folder.run("split problem.sets --parts 4 -o parts");
    folder.work_on_parts("count --enumerate --time-limit 0");
    let (code, total, _) = folder.run("merge parts");
    assert!(code == 3 && total.starts_with("at least "));
}

#[test]
fn merge_takes_only_what_provably_answers_the_part() {
    let folder = Folder::with_pairs(5);
    let result = "parts/2.part.result";
    folder.output("split problem.sets --parts 4 -o parts");
    folder.work_on_parts("count");
    let merged_count = |problem: &str, parts: &str| {
        folder.output(&format!("split {problem} --parts 3 -o {parts}"));
        for part in (1..=3).map(|number| format!("{parts}/{number}.part")) {
            folder.write(&format!("{part}.result"), &folder.output(&format!("count {part} --json")));
        }
        folder.output(&format!("merge {parts} --json"))
    };
    folder.output("convert parts/2.part --cover --to json -o relaxed.json");
    for (foreign, cause) in [
        (folder.output("count problem.sets --json"), "does not say which part"),
        (folder.output("solve parts/2.part --limit 2 --json"), "does not say which part"),
        (folder.run("count relaxed.json --json --time-limit 0").1, "another problem"),
        (merged_count("problem.sets", "again"), "another problem"),
        (merged_count("parts/3.part", "third"), "another problem"),
    ] {
        folder.write(result, &foreign);
        folder.refuses("merge parts", cause);
    }
    for number in 1..=4 {
        let nested = merged_count(&format!("parts/{number}.part"), &format!("nested{number}"));
        folder.write(&format!("parts/{number}.part.result"), &nested);
    }
    assert_eq!(folder.output("merge parts"), "945\n");

    folder.work_on_parts("optimize");
    let honest: serde_json::Value = serde_json::from_str(&folder.read(result)).unwrap();
    for (field, value, cause) in [
        ("cost", 1.into(), "do not agree"),
        ("bound", 999.into(), "do not agree"),
        ("options", serde_json::json!([1]), "its solution is wrong"),
    ] {
        let mut forged = honest.clone();
        forged[field] = value;
        folder.write(result, &forged.to_string());
        folder.refuses("merge parts", cause);
    }
}

/// Dominoes on a square board, less its first and last cells if `is_mutilated`.
fn dominoes(name: &str, side: usize, is_mutilated: bool) -> String {
    let cells = usize::from(is_mutilated)..side * side - usize::from(is_mutilated);
    let pairs = cells.clone().flat_map(|cell| [(cell, cell + 1), (cell, cell + side)]);
    let fits =
        |&(cell, other): &(usize, usize)| cells.contains(&other) && (other - cell > 1 || other % side > 0);
    pairs.filter(fits).map(|(a, b)| format!("{name}{a}-{b}: {name}{a} {name}{b}\n")).collect()
}

#[test]
fn a_sweep_gets_on_through_any_number_of_stops() {
    let folder = Folder::with(&[("board.sets", &dominoes("a", 18, false))]);
    let mut stops = 0;
    let count = loop {
        // The limit grows slowly, so that a busy machine gets past setting up.
        let limit = 0.02 + 0.002 * f64::from(stops);
        match folder.run(&format!("count board.sets --threads 1 --checkpoint saved --time-limit {limit}")) {
            (3, ..) => stops += 1,
            ending => break ending,
        }
        let saved = fs::read(folder.path("saved")).unwrap_or_default();
        if String::from_utf8_lossy(&saved).contains("\"moving\":[[") {
            let last = saved.len() - 9;
            fs::write(folder.path("damaged"), [&saved[..last], &[!saved[last]], &saved[last + 1..]].concat())
                .unwrap();
        }
    };
    assert_eq!((count.0, count.1), (0, folder.output("count board.sets")));
    folder.refuses("count board.sets --checkpoint damaged", "damaged");
}

#[test]
fn an_impossible_component_ends_a_checkpointed_count() {
    let folder = Folder::with(&[("boards.sets", &(dominoes("a", 12, true) + &dominoes("b", 14, false)))]);
    assert_eq!(folder.output("count boards.sets --checkpoint saved --time-limit 60"), "0\n");
}
