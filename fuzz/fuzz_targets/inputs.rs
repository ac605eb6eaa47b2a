//! What is read from disk: a file (gzip, UTF-16, coverage.py's database), a folder of traces, or parts and results.
#![no_main]

use std::fs;

use pavane::format::Reader;
use pavane_fuzz::{brief, is_slow};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choice, bytes)) = bytes.split_first() else { return };
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let pieces = bytes.splitn(8, |&byte| byte == 12).enumerate();
    match choice % 4 {
        0 => {
            for (number, piece) in pieces {
                fs::write(folder.join(number.to_string()), piece).unwrap();
            }
            if let Ok(parsed) = Reader::default().read_within(folder, &brief()) {
                assert_eq!(parsed.problem.starved_item(), None, "an item is something that was reached");
            }
        }
        1 => {
            for (number, piece) in pieces {
                let extension = ["part", "part.result"][number % 2];
                fs::write(folder.join(format!("{}.{extension}", number / 2)), piece).unwrap();
            }
            _ = pavane::jobs::merge(folder);
        }
        _ => {
            let file = folder.join(["input", "input.csv"][usize::from(choice % 2)]);
            fs::write(&file, bytes).unwrap();
            if !pavane::input::read_text_within(&file, &brief()).is_ok_and(|text| is_slow(&text)) {
                _ = Reader::default().read_within(&file, &brief());
            }
        }
    }
});
