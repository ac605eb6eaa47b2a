//! Checkpoints that were saved again as text, or changed and then given a checksum to match.

use std::fs;

use pavane::jobs::Checkpoint;
use pavane::optimize::Goal;
use pavane::{Problem, format};
use serde_json::{Value, json};
use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_64;

/// Each option covers three of a ring's items, which leaves nothing to reduce.
fn ring() -> Problem {
    let option = |at: usize| format!("o{at}: {at} {} {}\n", (at + 1) % 11, (at + 3) % 11);
    format::parse(&(0..11).map(option).collect::<String>(), None).unwrap().problem
}

fn checkpoint() -> (TempDir, Checkpoint) {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = Checkpoint::new(folder.path().join("saved"));
    (folder, checkpoint)
}

/// Sets a value of the saved state. Any tables stay.
fn forge(checkpoint: &Checkpoint, pointer: &str, value: Value) {
    let file = fs::read(&checkpoint.path).unwrap();
    let parts: Vec<&[u8]> = file.splitn(3, |&byte| byte == b'\n').collect();
    let mut body: Value = serde_json::from_slice(parts[1]).unwrap();
    *body["state"].pointer_mut(pointer).unwrap_or_else(|| panic!("there is no {pointer}")) = value;
    let json = format!("{body}\n");
    let head = format!("pavane checkpoint 2 {:016x}\n", xxh3_64(json.as_bytes()));
    fs::write(&checkpoint.path, [head.as_bytes(), json.as_bytes(), parts[2]].concat()).unwrap();
}

#[test]
fn other_line_endings_and_blank_lines_lose_nothing() {
    let problem = ring();
    let (_folder, checkpoint) = checkpoint();
    let cheapest = checkpoint.cheapest(&problem.search(), &Goal::cover()).unwrap().complete().unwrap();
    let saved = fs::read_to_string(&checkpoint.path).unwrap();
    for text in [saved.replace('\n', " \r\n"), saved.trim_end().into(), format!("{saved}\n \n")] {
        fs::write(&checkpoint.path, text).unwrap();
        let again = checkpoint.cheapest(&problem.search(), &Goal::cover()).unwrap().complete().unwrap();
        assert_eq!(again.bound, cheapest.bound);
    }
    fs::write(&checkpoint.path, format!("{saved}more")).unwrap();
    assert!(checkpoint.cheapest(&problem.search(), &Goal::cover()).is_err());
}

#[test]
fn a_component_that_has_lost_its_covers_is_refused() {
    let problem = ring();
    let (_folder, checkpoint) = checkpoint();
    assert!(checkpoint.cheapest(&problem.search(), &Goal::cover()).is_ok());
    forge(&checkpoint, "/work/components/0/options", json!([0, 1]));
    forge(&checkpoint, "/work/components/0/cheapest", Value::Null);
    let error = checkpoint.cheapest(&problem.search(), &Goal::cover()).unwrap_err();
    assert!(error.to_string().contains("do not fit the problem"), "{error}");
}
