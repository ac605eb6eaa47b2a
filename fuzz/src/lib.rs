//! What the targets share. An input is a byte of choices and then its parts, with a form feed between each two.

use std::time::Duration;

use pavane::Settings;

/// The byte of choices and the first `N` parts, of which missing ones are empty. `None` if it is not text.
pub fn parts<const N: usize>(bytes: &[u8]) -> Option<(u8, [&str; N])> {
    let (&choice, rest) = bytes.split_first()?;
    let mut parts = str::from_utf8(rest).ok()?.splitn(N, '\u{c}');
    Some((choice, std::array::from_fn(|_| parts.next().unwrap_or(""))))
}

/// Whether a text has a number that may honestly announce thousands of things, which only slows the fuzzer down.
/// Larger numbers are past the limits, and must be refused at once.
pub fn is_slow(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_digit())
        .any(|digits| (4..9).contains(&digits.trim_start_matches('0').len()))
}

/// Enough to begin the work that follows the reading.
pub fn brief() -> Settings {
    Settings {
        threads: 1,
        time_limit: Some(Duration::from_millis(3)),
        memory_limit: Some(64 << 20),
        ..Settings::default()
    }
}
