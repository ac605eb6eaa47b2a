//! No command destroys a file, or waits on one past its limit or a signal.
#![cfg(unix)]

mod folder;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;

use folder::{Folder, ending, heed_ctrl_c, signal};

const PROBLEM: &str = "a b\na\nb\n";

/// 2^60 solutions.
fn endless() -> Folder {
    let options: String = (0..120).map(|option| format!("o{option}: i{}\n", option / 2)).collect();
    Folder::with(&[("p.sets", &options)])
}

fn shell(folder: &Folder, script: &str) -> (i32, String, String) {
    ending(folder.script(script).output().unwrap())
}

fn names(folder: &Folder) -> Vec<String> {
    let entries = folder.path(".").read_dir().unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn an_output_is_never_an_input_or_another_output() {
    let folder = Folder::with(&[("p", PROBLEM)]);
    symlink("p", folder.path("soft")).unwrap();
    symlink("new", folder.path("dangling")).unwrap();
    fs::hard_link(folder.path("p"), folder.path("hard")).unwrap();
    fs::create_dir(folder.path("sub")).unwrap();
    for arguments in [
        "solve p -o p",
        "cover p -o soft",
        "optimize soft -o hard",
        "trace p -o sub/../p",
        "convert --to json -o p < p",
        "solve p >> p",
        "count p --checkpoint hard",
        "solve p --all -o new --checkpoint sub/../new",
        "cover p -o dangling --checkpoint ./new",
    ] {
        let (code, _, errors) = shell(&folder, &format!("pavane {arguments}"));
        assert!(code == 2 && errors.contains("another file"), "{arguments}: {errors}");
        assert_eq!(folder.read("p"), PROBLEM);
    }
    assert_eq!(names(&folder), ["dangling", "hard", "p", "soft", "sub"]);
}

#[test]
fn a_file_is_replaced_only_by_a_whole_one_and_keeps_its_mode_and_links() {
    let folder = Folder::with(&[("p", PROBLEM), ("costly", "a\na |2\n"), ("old", "notes")]);
    let mode = |name| folder.path(name).metadata().unwrap().permissions().mode() & 0o777;
    fs::set_permissions(folder.path("old"), fs::Permissions::from_mode(0o604)).unwrap();
    symlink("old", folder.path("link")).unwrap();
    folder.refuses("convert costly --to matrix -o link", "cannot record");
    folder.refuses("solve p --exclude 9 -o link", "no option 9");
    assert_eq!(folder.read("old"), "notes");
    folder.output("solve p --numbers -o link");
    assert!(folder.read("old") == "1 2\n" && mode("old") == 0o604 && folder.path("link").is_symlink());
    assert_eq!(shell(&folder, "umask 027; pavane cover p -o new --checkpoint saved").0, 0);
    assert_eq!((mode("new"), mode("saved")), (0o640, 0o640));
    assert_eq!(names(&folder), ["costly", "link", "new", "old", "p", "saved"]);
}

#[test]
fn streams_are_written_directly_and_a_false_extension_is_refused() {
    let folder = Folder::with(&[("p", PROBLEM)]);
    assert_eq!(folder.output("solve p --numbers -o -"), "1 2\n");
    assert_eq!(shell(&folder, "mkfifo pipe; pavane solve p --numbers -o pipe & cat pipe").1, "1 2\n");
    folder.refuses("solve p -o out.pdf", "this writes text");
    folder.refuses("solve p -o out.json", "this writes text");
    folder.refuses("trace p -o page.svg", ".html");
    folder.refuses("convert p --to cnf -o p.lp", "this writes cnf");
    assert_eq!(names(&folder), ["p", "pipe"]);
}

#[test]
fn a_stalled_input_ends_at_the_limit_or_the_first_signal_and_leaves_no_file() {
    let folder = Folder::with(&[("out", "old")]);
    let mut child = folder.command("count --time-limit 0.01").stdin(Stdio::piped()).spawn().unwrap();
    let _stalled = child.stdin.take();
    let (code, out, _) = ending(child.wait_with_output().unwrap());
    assert_eq!((code, &*out), (3, "at least 0\n"));

    let mut child = folder.command("convert --to dlx -o out").stdin(Stdio::piped()).spawn().unwrap();
    let _stalled = child.stdin.take();
    while names(&folder).len() < 2 {
        std::thread::yield_now();
    }
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(names(&folder) == ["out"] && folder.read("out") == "old");
}

#[test]
fn a_full_pipe_ends_at_the_limit_or_the_first_signal() {
    let folder = endless();
    for command in ["solve --all", "solve --all --checkpoint saved", "sample -n 1000000000000", "cover --all"]
    {
        let mut child = folder.command(&format!("{command} p.sets --time-limit 0.3")).spawn().unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(3), "{command}");
    }
    let mut child = folder.command("solve --all p.sets").spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn an_interrupt_is_marked_as_one() {
    heed_ctrl_c();
    let folder = endless();
    let mut child = folder.command("solve --all p.sets --time-limit 5").spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    signal(&child, "INT");
    let (code, _, errors) = ending(child.wait_with_output().unwrap());
    assert!(code == 130 && errors.contains("partial"), "{code}: {errors}");
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let folder = endless();
    let script = "trap '' HUP INT; exec pavane solve --all p.sets --time-limit 1";
    let mut child = folder.script(script).spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    signal(&child, "HUP");
    signal(&child, "INT");
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[cfg(target_os = "linux")]
#[test]
fn memory_that_the_system_refuses_is_a_limit_and_no_crash() {
    let script = "yes 'A: b c d e' | (ulimit -v 200000; pavane count --format sets)";
    let (code, _, errors) = shell(&Folder::with(&[]), script);
    assert!(code == 3 && errors.contains("memory"), "{code}: {errors}");
}

#[test]
fn puzzles_from_a_pipe_are_answered_before_more_come() {
    let folder = Folder::with(&[]);
    let line = folder.output("sudoku generate");
    let grid = folder.output("sudoku generate --layout grid") + "\n";
    for threads in [1, 3] {
        let command = format!("sudoku check --time-limit 60 --threads {threads}");
        let mut child = folder.command(&command).stdin(Stdio::piped()).spawn().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        for (puzzle, count) in [(&line, 1), (&line, 300), (&grid, 1), (&grid, 100), (&line, 2)] {
            child.stdin.as_mut().unwrap().write_all(puzzle.repeat(count).as_bytes()).unwrap();
            for _ in 0..count {
                assert_eq!(answers.next().unwrap().unwrap(), "unique");
            }
        }
        assert_eq!(child.wait().unwrap().code(), Some(0));
    }
}

#[test]
fn a_gzip_of_padding_keeps_to_the_memory_limit() {
    let folder = Folder::with(&[("p", PROBLEM)]);
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(format!("|{}\n", " ".repeat(1 << 20)).as_bytes()).unwrap();
    fs::write(folder.path("padding"), packer.finish().unwrap().repeat(12)).unwrap();
    for command in ["count", "check p", "pack", "radar -k 1", "judge poj3074", "sudoku generate --rules"] {
        let (code, _, errors) = folder.run(&format!("{command} padding --memory-limit 8M"));
        assert!(code == 3 && errors.contains("memory limit"), "{command}: {errors}");
    }
    assert_eq!(folder.output("count padding --format dlx --memory-limit 16M"), "1\n");
}

#[test]
fn drafts_of_killed_runs_are_removed_and_those_in_use_are_not() {
    let folder = Folder::with(&[("p", PROBLEM)]);
    for rerun in ["solve p -o out", "count p --checkpoint out"] {
        let mut child = folder.command("solve -o out").stdin(Stdio::piped()).spawn().unwrap();
        // Only a run that has opened its output takes more than a pipe holds.
        child.stdin.as_mut().unwrap().write_all(&[b' '; 1 << 21]).unwrap();
        folder.output(rerun);
        assert_eq!(names(&folder).len(), 3);
        child.kill().unwrap();
        child.wait().unwrap();
        folder.output(rerun);
        assert_eq!(names(&folder), ["out", "p"]);
        fs::remove_file(folder.path("out")).unwrap();
    }
}

#[test]
fn rules_in_a_file_and_in_flags_must_agree() {
    let folder = Folder::with(&[("rules", "boxes: 2x3\n")]);
    folder.refuses("sudoku generate --rules rules --boxes 3x2", "--boxes differs");
    folder.output("sudoku generate --rules rules --boxes 2x3");
}
