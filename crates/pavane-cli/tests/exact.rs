//! `solve`, `count`, `sample`, `estimate` and `check`, as a script sees them.

#[allow(dead_code)]
mod puzzle_command;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use puzzle_command::{output, pavane};

/// Every way to split `things` into sets, which is too many to list from about 16 on.
fn partitions(things: usize) -> String {
    let line = |set: usize| {
        (0..things).filter(|it| set >> it & 1 == 1).map(|it| format!("x{it} ")).collect::<String>() + "\n"
    };
    [(1 << things) - 1].into_iter().chain(1..1 << things).map(line).collect()
}

fn queens(size: usize) -> String {
    let names = |kind: char, count: usize| (0..count).map(|it| format!("{kind}{it} ")).collect::<String>();
    let cells = (0..size * size).map(|cell| (cell % size, cell / size));
    let options: String = cells.map(|(x, y)| format!("r{x} c{y} a{} b{}\n", x + y, size + x - y)).collect();
    format!(
        "{}{}| {}{}\n{options}",
        names('r', size),
        names('c', size),
        names('a', 2 * size),
        names('b', 2 * size)
    )
}

/// A running `solve --all` on 22 queens, with its output piped.
fn start_endless_listing() -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pavane"));
    command
        .args(["solve", "--all", "--numbers"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(queens(22).as_bytes()).unwrap();
    child
}

fn json(arguments: &str, input: &str) -> serde_json::Value {
    serde_json::from_str(&pavane(arguments, input).1).unwrap()
}

#[test]
fn exit_codes_tell_the_verdicts_apart() {
    assert_eq!(pavane("solve --numbers --format dlx", "a\na\n"), (0, "1\n".into(), String::new()));
    assert_eq!(
        pavane("solve --format dlx", "a b\na\n"),
        (1, String::new(), "no solution: item `b` is in no option\n".into())
    );
    assert_eq!(output("count --format dlx", "a b\na\n"), "0\n");
    assert_eq!(output("count --format dlx", ""), "1\n");
    assert_eq!(pavane("sample --format dlx", "a b\na\n").0, 1);
    let (code, _, errors) = pavane("solve --format dlx", "a b\na\nb c\n");
    assert!(code == 2 && errors.contains("<stdin>: line 3: item `c` is not declared"), "{errors}");
    assert_eq!(pavane("solve missing.dlx", "").0, 2);
}

#[test]
fn a_limit_never_reads_as_an_answer() {
    let (code, count, errors) = pavane("count --time-limit 0.05", &queens(40));
    assert!(code == 3 && count.starts_with("at least ") && errors.contains("time limit"));
    for command in ["sample", "count --by-option", "count --distinct", "count --enumerate"] {
        assert_eq!(pavane(&format!("{command} --time-limit 0.05"), &queens(40)).0, 3, "{command}");
    }
    assert_eq!(json("solve --all --json --time-limit 0.05", &queens(40))["status"], "limit");
}

#[test]
fn listing_streams_and_a_closed_pipe_ends_it_quietly() {
    let mut child = start_endless_listing();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(first.split(' ').count(), 22);
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), &ended.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn one_thread_repeats_itself_and_more_find_the_same() {
    let problem = partitions(9);
    let sorted = |text: &str| text.lines().map(String::from).collect::<std::collections::BTreeSet<_>>();
    let alone = output("solve --all --numbers --threads 1", &problem);
    assert!(alone == output("solve --all --numbers --threads 1", &problem));
    assert_eq!((alone.lines().count(), sorted(&alone).len()), (21_147, 21_147));
    assert!(sorted(&output("solve --all --numbers --threads 4 --engine links", &problem)) == sorted(&alone));
    for limit in [1, 2, 10, 11, 500] {
        assert_eq!(sorted(&output(&format!("solve --limit {limit} --numbers"), &problem)).len(), limit);
    }
}

#[test]
fn counts_come_by_cost() {
    let path = "a b c\na |1\nb |1\nc |0.25\na b |2\nb c |3\n";
    assert_eq!(output("count --by-cost", path), "2.25\t2\n4\t1\n");
    assert_eq!(output("count --by-cost --exclude 4", path), "2.25\t1\n4\t1\n");
    assert_eq!(
        output("count --by-cost --json", path),
        "{\"status\": \"complete\", \"count\": 3, \"by_cost\": [[2.25, 2], [4, 1]]}\n"
    );
    assert_eq!(output("count --by-cost", "a b c\na b\nb c\n"), "");
    assert_eq!(pavane("count --by-cost --time-limit 0.05", &queens(30)).0, 3);
}

#[test]
fn counts_come_plain_distinct_and_by_option() {
    // The board has 8 symmetries, and the two items in no option may swap.
    assert_eq!(pavane("count --distinct", &queens(8)), (0, "12\n".into(), "group order 16\n".into()));
    assert_eq!(output("solve --all --distinct --numbers", &queens(8)).lines().count(), 12);
    assert_eq!(json("count --by-option --json", &queens(8))["by_option"][0], 4);
    assert_eq!(output("count --include 1", &queens(8)), "4\n");
    assert_eq!(output("count --exclude 1 --memory-limit 1K", &queens(8)), "88\n");
    assert_eq!(json("estimate --json", &queens(8))["solutions"], 92.0);
}

#[test]
fn samples_follow_their_seed() {
    let draw = |seed: u8| output(&format!("sample exact/dominoes.dlx -n 5 --numbers --seed {seed}"), "");
    assert!(draw(1) == draw(1) && draw(1) != draw(2) && draw(1).lines().count() == 5);
    for line in draw(3).lines() {
        assert_eq!(output("check exact/dominoes.dlx", line), "valid\n");
    }
}

#[test]
fn check_finds_the_fault_in_a_solution_or_an_explanation() {
    let (code, verdict, _) = pavane("check exact/textbook.dlx", "1 4");
    assert!(code == 1 && verdict.contains("item `B`"), "{verdict}");
    let (code, reason, _) = pavane("solve exact/mutilated.dlx --explain --json", "");
    assert_eq!((code, pavane("check exact/mutilated.dlx", &reason).0), (1, 0));
    assert_eq!(pavane("check exact/dominoes.dlx", &reason).0, 1);
    assert_eq!(pavane("check exact/dominoes.dlx", "pavane-explanation 2 conflict").0, 2);
}

#[test]
fn long_forced_chains_need_no_stack_and_no_dense_matrix() {
    let singles: String = (0..200_000).map(|item| format!("o{item}: i{item}\n")).collect();
    for engine in ["auto", "links"] {
        assert_eq!(output(&format!("count --format sets --engine {engine}"), &singles), "1\n");
    }
    assert_eq!(output("solve --numbers --format sets", &singles).split(' ').count(), 200_000);
}

#[test]
fn a_verdict_of_none_names_a_guessed_format() {
    for command in ["count", "solve", "cover", "sample", "estimate"] {
        assert!(pavane(command, "4 1\n1 1 2\n").2.contains("read as orlib-columns"), "{command}");
    }
    assert!(pavane("count", "0 1\n1 2\n2 3\n3 4\n").2.contains("no known format"));
    let errors = pavane("count", "Dear all\nhere is my problem\n").2;
    assert!(
        errors.contains("no known format") && errors.contains("orlib-rows") && errors.contains("--format"),
        "{errors}"
    );
}
