//! Reads a large file of pairs a piece at a time. Each pair repeats its option's name, so the whole text would take
//! ten times the memory of its problem, and a third of the time would go on fetching that memory.

use std::io::Read;
use std::path::Path;

use super::pairs::Pairs;
use super::table::{Table, separator};
use crate::Problem;
use crate::input::{self, MAX_TEXT};

/// It stays in the processor's cache.
const PIECE: usize = 1 << 19;

/// `None` for a small file, one whose first piece is not `is_pairs`, or one with a fault. Reading it whole then
/// gives the problem, or the fault with its line.
pub(super) fn read_pairs(
    path: &Path,
    is_pairs: impl Fn(&str) -> bool,
    warnings: &mut Vec<String>,
) -> Option<Problem> {
    let is_large = |size: u64| (4 * PIECE as u64..=MAX_TEXT as u64).contains(&size);
    path.metadata().ok().filter(|file| file.is_file() && is_large(file.len()))?;
    let mut stream = input::open(path).ok()?.take(MAX_TEXT as u64);
    let mut bytes = Vec::new();
    let mut pairs = Pairs::default();
    let mut delimiter = None;
    loop {
        let is_last = stream.by_ref().take(PIECE as u64).read_to_end(&mut bytes).ok()? < PIECE;
        let end = if is_last { bytes.len() } else { memchr::memrchr(b'\n', &bytes)? + 1 };
        let text =
            str::from_utf8(&bytes[..end]).ok().filter(|text| memchr::memchr(0, text.as_bytes()).is_none())?;
        let is_first = delimiter.is_none();
        if is_first && !is_pairs(text) {
            return None;
        }
        delimiter = delimiter.or_else(|| separator(text));
        let mut table = Table::with_separator(text, delimiter?);
        table.is_cut = !is_last;
        pairs.take_rows(&mut table).ok()?;
        if is_last {
            return pairs.finish(warnings).ok().filter(|_| stream.limit() > 0);
        }
        // Lines are numbered only within a piece, so any title must be in the first.
        let used = Some(table.used()).filter(|&used| used > 0 && pairs.has_rows())?;
        bytes.drain(..used);
    }
}
