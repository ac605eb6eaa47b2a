//! The short cut for large files: a 9x9 puzzle a line, perhaps among a few other fields.
//!
//! It takes only lines that [`super::line::classify`] would read the same way, and leaves the rest to that.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

use super::title::is_free_of_rules;

/// A word of this length or less is too short to be mistaken for the puzzle.
const SHORT: usize = 40;

type Word = [u8; 81];

/// Where the vectors that cover a word start.
const BLOCKS: [usize; 6] = [0, 16, 32, 48, 64, 65];

/// Whether every byte is from `1` to `9`, or else is `blank`.
#[inline(always)]
fn is_digits_and(text: &Word, blank: u8) -> bool {
    dispatch!(Level::baseline(), simd => {
        let mut worst = u8x16::splat(simd, 0);
        for at in BLOCKS {
            let bytes = u8x16::from_slice(simd, &text[at..at + 16]);
            worst = worst.max(bytes.simd_eq(blank).select(worst, bytes - b'1'));
        }
        worst.simd_le(8).all_true()
    })
}

fn keeps_clues(puzzle: &Word, solution: &Word) -> bool {
    puzzle
        .iter()
        .zip(solution)
        .fold(true, |keeps, (&clue, &digit)| keeps & ((clue == digit) | (clue <= b'0')))
}

/// Whether an id or a rating names no rule. Most have no letters but those of a hexadecimal number.
fn is_plain(margin: &[u8]) -> bool {
    margin.iter().all(|byte| !matches!(byte.to_ascii_lowercase(), b'g'..=b'z'))
        || str::from_utf8(margin).is_ok_and(is_free_of_rules)
}

/// A 9x9 puzzle in `1-9` and one kind of blank.
#[derive(Clone, Copy)]
pub(super) struct Plain<'a> {
    text: &'a Word,
    pub(super) blank: u8,
}

impl<'a> Plain<'a> {
    #[inline(always)]
    pub(super) fn new(text: &'a Word) -> Option<Self> {
        let blank = (*b".0-_*").into_iter().find(|&blank| is_digits_and(text, blank))?;
        Some(Self { text, blank })
    }

    #[inline(always)]
    pub(super) fn push_digits(self, cells: &mut Vec<u8>) {
        dispatch!(Level::baseline(), simd => push_mapped(simd, self.text, cells, |bytes| {
            bytes.simd_eq(self.blank).select(u8x16::splat(simd, 0), bytes - b'0')
        }));
    }
}

/// Appends a full 9x9 grid.
#[inline(always)]
pub(in crate::sudoku) fn write_full(grid: &Word, text: &mut Vec<u8>) {
    dispatch!(Level::baseline(), simd => push_mapped(simd, grid, text, |digits| digits + b'0'));
}

#[inline(always)]
fn push_mapped<S: Simd>(simd: S, from: &Word, to: &mut Vec<u8>, map: impl Fn(u8x16<S>) -> u8x16<S>) {
    let start = to.len();
    to.extend_from_slice(&[0; 81]);
    let to = &mut to[start..][..81];
    for at in BLOCKS {
        map(u8x16::from_slice(simd, &from[at..at + 16])).store_slice(&mut to[at..at + 16]);
    }
}

/// The puzzle on the first line of `buffer` and what follows that line, if the line holds nothing else.
#[inline(always)]
pub(super) fn bare_line(buffer: &[u8]) -> Option<(Plain<'_>, &[u8])> {
    let (text, rest) = buffer.split_first_chunk()?;
    let rest = next_line(rest)?;
    Some((Plain::new(text)?, rest))
}

/// The same for a line that may also hold an id, a solution after the puzzle, and a rating.
pub(super) fn line_of_fields(buffer: &[u8]) -> Option<(Plain<'_>, &[u8])> {
    let (line, rest) = buffer.split_at(memchr::memchr2(b'\n', b'\r', buffer)?);
    let divides = |byte: &u8| matches!(byte, b',' | b';' | b' ' | b'\t' | b'"');
    let start = line.get(..=SHORT)?.iter().rposition(divides).map_or(0, |gap| gap + 1);
    let id = &line[..start];
    let (text, mut tail) = line[start..].split_first_chunk()?;
    if tail.len() > SHORT {
        let gap = tail.iter().position(|byte| !divides(byte)).filter(|&gap| gap > 0)?;
        let (solution, rating) = tail[gap..].split_first_chunk()?;
        tail = (is_digits_and(solution, b'1') && keeps_clues(text, solution)).then_some(rating)?;
    }
    let may_be_remark = id.iter().any(|byte| matches!(byte, b'#' | b'/' | b'%' | b'`' | b':'));
    let has_digit = text.iter().any(u8::is_ascii_digit);
    let fits = tail.len() <= SHORT && tail.first().is_none_or(divides) && line.is_ascii();
    if !fits || !has_digit || may_be_remark || !is_plain(id) || !is_plain(tail) {
        return None;
    }
    Some((Plain::new(text)?, next_line(rest)?))
}

#[inline]
fn next_line(rest: &[u8]) -> Option<&[u8]> {
    rest.strip_prefix(b"\n").or_else(|| rest.strip_prefix(b"\r\n"))
}
