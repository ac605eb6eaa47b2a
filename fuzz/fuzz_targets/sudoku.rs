//! A file of Sudoku in any layout, then a file of rules or the value of a flag.
#![no_main]

use pavane_fuzz::{brief, parts};
use pavane_puzzles::Solutions;
use pavane_puzzles::sudoku::{Job, Layout, Level, Rating, Sudoku, Symbols, Symmetry, Task, Variant, stream};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choice, [text, rules])) = parts(bytes) else {
        _ = stream(bytes, &mut std::io::sink(), &Job::default(), &brief(), drop);
        return;
    };
    _ = (rules.parse::<Symbols>(), rules.parse::<Symmetry>(), rules.parse::<Solutions>());
    _ = (rules.parse::<Rating>(), rules.parse::<Level>(), Variant::parse_boxes(rules));
    let Ok(variant) = rules.parse::<Variant>() else { return };
    if choice & 1 == 0 {
        for puzzle in Sudoku::parse_all(text, &variant).into_iter().flatten().take(2) {
            write(&puzzle);
        }
        return;
    }
    let job = Job {
        task: if choice & 2 == 0 { Task::Solve } else { Task::Check },
        variant,
        layout: if choice & 4 == 0 { Layout::Same } else { Layout::Ruled },
        json: choice & 8 != 0,
        keep_text: choice & 16 != 0,
        is_live: choice & 32 != 0,
        ..Job::default()
    };
    stream(text.as_bytes(), &mut std::io::sink(), &job, &brief(), drop).unwrap();
});

/// A puzzle in the usual symbols reads back from its rules and its rows.
fn write(puzzle: &Sudoku) {
    let rules = puzzle.rules().without_candidates();
    let plain = Sudoku::new(rules.clone(), puzzle.cells().to_vec()).unwrap();
    let written = format!("{rules}{plain}");
    let again: Sudoku = written.parse().unwrap_or_else(|error| panic!("{error}:\n{written}"));
    // Clues that are all letters are read as an alphabet from A, so the text is kept but not the digits.
    if puzzle.cells().iter().any(|digit| (1..=9).contains(digit)) {
        assert_eq!(again.cells(), puzzle.cells(), "{written}");
    }
}
