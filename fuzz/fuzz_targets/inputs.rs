//! No bytes make the readers of databases and of folders panic. `cargo fuzz run inputs`
#![no_main]

use pavane::format::Reader;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("input");
    std::fs::write(&file, bytes).unwrap();
    let is_database = bytes.starts_with(b"SQLite format 3\0");
    if let Ok(parsed) = Reader::default().read(if is_database { &file } else { folder.path() }) {
        assert_eq!(parsed.problem.starved_item(), None, "an item is something that was reached");
    }
});
