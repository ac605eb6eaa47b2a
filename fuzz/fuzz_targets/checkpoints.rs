//! A checkpoint, after a line that names its problem in `corpus/problems`. The search resumes from it for a moment.
//!
//! Its checksums are made right, or no change would get past them.
#![no_main]

use std::collections::HashMap;
use std::sync::LazyLock;

use pavane::jobs::{Checkpoint, SolutionFile};
use pavane::optimize::{Budgets, Goal, Question};
use pavane::{Cost, Problem};
use pavane_fuzz::brief;
use xxhash_rust::xxh3::xxh3_64;

static PROBLEMS: LazyLock<HashMap<Vec<u8>, Problem>> = LazyLock::new(|| {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/problems"));
    let read = |entry: std::fs::DirEntry| {
        (entry.file_name().into_encoded_bytes(), pavane::format::read(&entry.path(), None).unwrap().problem)
    };
    folder.expect("seed.py makes the problems").flatten().map(read).collect()
});

// Most changes of bytes only break the JSON, so every other change is of one number in it.
libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let text = bytes[..size].split_inclusive(|&byte| byte == b'\n').take(3).map(<[u8]>::len).sum();
    // The few numbers that have a name matter more than the many in lists.
    let before: &[u8] = if random.bool() { b":" } else { b":[," };
    let starts = (1..text).filter(|&at| before.contains(&bytes[at - 1]) && bytes[at].is_ascii_digit());
    let Some(start) = random.choice(starts.collect::<Vec<_>>()).filter(|_| random.bool()) else {
        return libfuzzer_sys::fuzzer_mutate(bytes, size, most);
    };
    let end = (start..text).find(|&at| !bytes[at].is_ascii_digit()).unwrap_or(text);
    let number = random.u32(..4_000_000_000) >> random.u32(..32);
    let changed = [&bytes[..start], number.to_string().as_bytes(), &bytes[end..size]].concat();
    let size = changed.len().min(most).min(bytes.len());
    bytes[..size].copy_from_slice(&changed[..size]);
    size
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [name, head, json, tables] = bytes.splitn(4, |&byte| byte == b'\n').collect::<Vec<_>>()[..] else {
        return;
    };
    let Some(problem) = PROBLEMS.get(name) else { return };
    let json = [json, b"\n"].concat();
    let mut file = head.strip_suffix(b"?").map_or_else(
        || [head, b"\n"].concat(),
        |start| [start, format!("{:016x}\n", xxh3_64(&json)).as_bytes()].concat(),
    );
    file.extend(&json);
    if !tables.is_empty() {
        file.extend(tables);
        file.extend(xxh3_64(tables).to_le_bytes());
    }
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = Checkpoint::new(folder.path().join("saved"));
    std::fs::write(&checkpoint.path, file).unwrap();

    let json = String::from_utf8_lossy(&json);
    let question = json.split("\"question\":\"").nth(1).and_then(|rest| rest.split('"').next());
    let search = problem.search().settings(&brief());
    let answer = |question: Question| _ = checkpoint.answer(&search, &question);
    match question.unwrap_or_default() {
        "count" => _ = checkpoint.count(&search),
        "count --enumerate" => _ = checkpoint.enumerate(&search),
        "optimize" => answer(Goal::default().into()),
        "optimize --best 3" => answer(Goal { best: 3, ..Goal::default() }.into()),
        "optimize --maximize" => answer(Question::maximize()),
        "cover" => answer(Goal::cover().into()),
        "cover --budget 9" => answer(Question::budget(Cost::new(9, 0))),
        "cover --curve --steps 100" => _ = checkpoint.curve_or_unsaved(&search, &Budgets::default()),
        _ => {
            let output = SolutionFile { path: None, layout: " --numbers" };
            _ = checkpoint.list_to(&search, output, std::io::sink(), |_, _, _| Ok(()));
        }
    }
});
