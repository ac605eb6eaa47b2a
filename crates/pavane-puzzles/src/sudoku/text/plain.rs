//! The short cut for large files: a 9x9 puzzle a line in `1-9`, `.` and `0`, perhaps among a few other fields.
//!
//! It takes only lines that [`super::line::classify`] would read the same way, and leaves the rest to that.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

/// A word of this length or less is too short to be mistaken for the puzzle.
const SHORT: usize = 40;

pub(super) type Plain = [u8; 81];

/// Whether every byte is from `least` to `9`, or else is `blank`.
#[inline(always)]
fn is_within(text: &Plain, least: u8, blank: u8) -> bool {
    dispatch!(Level::baseline(), simd => {
        let mut worst = u8x16::splat(simd, 0);
        for at in [0, 16, 32, 48, 64, 65] {
            let bytes = u8x16::from_slice(simd, &text[at..at + 16]);
            worst = worst.max(bytes.simd_eq(blank).select(worst, bytes - least));
        }
        worst.simd_le(b'9' - least).all_true()
    })
}

#[inline(always)]
pub(super) fn is_plain(text: &Plain) -> bool {
    is_within(text, b'0', b'.')
}

/// Appends the puzzle's digits, and returns its blank.
#[inline(always)]
pub(super) fn push(text: &Plain, cells: &mut Vec<u8>) -> u8 {
    cells.extend(text.iter().map(|byte| byte.saturating_sub(b'0')));
    if is_within(text, b'1', b'.') { b'.' } else { b'0' }
}

/// The puzzle on the first line of `buffer` and what follows that line, if the line holds nothing else.
#[inline]
pub(super) fn bare_line(buffer: &[u8]) -> Option<(&Plain, &[u8])> {
    let (text, rest) = buffer.split_first_chunk()?;
    Some((text, next_line(rest).filter(|_| is_plain(text))?))
}

/// The same for a line that may also hold an id, a solution after the puzzle, and a rating.
pub(super) fn line_of_fields(buffer: &[u8]) -> Option<(&Plain, &[u8])> {
    let (line, rest) = buffer.split_at(memchr::memchr2(b'\n', b'\r', buffer)?);
    let divides = |byte: &u8| matches!(byte, b',' | b';' | b' ' | b'\t' | b'"');
    let starts_plain = line.first_chunk().is_some_and(is_plain);
    let start = if starts_plain { 0 } else { line.get(..=SHORT)?.iter().rposition(divides)? + 1 };
    let (id, (text, mut tail)) = (&line[..start], line[start..].split_first_chunk()?);
    if tail.len() > SHORT {
        let gap = tail.iter().position(|byte| !divides(byte)).filter(|&gap| gap > 0)?;
        let (solution, rating) = tail[gap..].split_first_chunk()?;
        tail = is_within(solution, b'1', b'9').then_some(rating)?;
    }
    let may_be_remark = id.iter().any(|byte| matches!(byte, b'#' | b'/' | b'%' | b'`' | b':'));
    let fits = tail.len() <= SHORT && tail.first().is_none_or(divides) && line.is_ascii();
    Some((text, next_line(rest).filter(|_| fits && !may_be_remark && is_plain(text))?))
}

#[inline]
fn next_line(rest: &[u8]) -> Option<&[u8]> {
    rest.strip_prefix(b"\n").or_else(|| rest.strip_prefix(b"\r\n"))
}
