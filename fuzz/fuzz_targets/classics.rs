//! An online judge's input, or a radar map. What is read is answered for a moment.
#![no_main]

use pavane::Limits;
use pavane_fuzz::{brief, parts};
use pavane_puzzles::judge::JUDGES;
use pavane_puzzles::radar::Map;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choice, [text])) = parts(bytes) else { return };
    let limits = Limits::start(&brief());
    let is_answered = choice & 16 != 0;
    if let Some(judge) = JUDGES.get(usize::from(choice & 15)) {
        if let Ok(cases) = judge.read_within(text, &limits)
            && is_answered
        {
            _ = cases.answer(&brief());
        }
    } else if let Ok(map) = Map::parse_within(text, &limits)
        && is_answered
    {
        _ = map.least_radius(usize::from(choice >> 5), &brief());
    }
});
