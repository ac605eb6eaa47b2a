//! A packing file or a BurrTools file, then the value of a flag. What is read is modelled.
#![no_main]

use pavane::Limits;
use pavane_fuzz::{brief, parts};
use pavane_puzzles::packing::{Board, Changes, Packer, Pieces, Source, parse_copies};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choice, [text, flag])) = parts(bytes) else { return };
    let mut changes = Changes::default();
    match choice & 7 {
        1 => changes.grid = flag.parse().ok(),
        2 => changes.pieces = Some(Pieces::Sets(flag.into())),
        3 => changes.board = Some(Board::Size(flag.into())),
        4 => changes.block.push(flag.into()),
        5 => changes.optional.push(flag.into()),
        6 => changes.copies = parse_copies(flag).ok(),
        _ => {}
    }
    let Ok(source) = Source::new(text) else { return };
    let limits = Limits::start(&brief());
    if let Ok(puzzle) = source.puzzle(usize::from(choice >> 6), &changes, &limits)
        && choice & 8 != 0
    {
        _ = Packer::within(&puzzle, &limits);
    }
});
