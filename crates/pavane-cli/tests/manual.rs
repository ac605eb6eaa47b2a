//! Runs the `console` examples of the README and the docs, and compares their standard output.
#![cfg(unix)]

use std::path::{Path, PathBuf};

/// Each `$ command`, with `> ` continuations, and the lines below it.
fn examples(page: &str) -> Vec<(String, String)> {
    let mut examples: Vec<(String, String)> = Vec::new();
    let blocks = page.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next());
    for line in blocks.flat_map(str::lines) {
        match (line.strip_prefix("$ "), line.strip_prefix("> "), examples.last_mut()) {
            (Some(command), ..) => examples.push((command.into(), String::new())),
            (_, Some(more), Some((command, output))) if output.is_empty() => command.extend(["\n", more]),
            (.., last) => last.expect("a command first").1.extend([line, "\n"]),
        }
    }
    examples
}

#[test]
fn the_examples_print_what_the_pages_say() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let programs = Path::new(env!("CARGO_BIN_EXE_pavane")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let scratch = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(root.join("examples"), scratch.path().join("examples")).unwrap();
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<PathBuf> = docs.filter(|page| page.extension().is_some_and(|it| it == "md")).collect();
    let mut ran = 0;
    for page in pages.into_iter().chain([root.join("README.md")]) {
        for (command, expected) in examples(&std::fs::read_to_string(&page).unwrap()) {
            let mut shell = std::process::Command::new("sh");
            let run = shell.args(["-c", &command]).env("PATH", &path).current_dir(&scratch).output().unwrap();
            let errors = String::from_utf8_lossy(&run.stderr);
            assert_eq!(
                String::from_utf8_lossy(&run.stdout),
                expected,
                "{}: {command}\n{errors}",
                page.display()
            );
            ran += 1;
        }
    }
    assert!(ran > 10, "{ran}");
}
