//! Pencil marks: nine characters for each cell of a 9x9 grid, each its own digit or a blank; or a word for
//! each cell that lists its candidates.

use std::io::BufRead;

use super::line::{Kind, characters, is_separator};
use super::rows::Drawing;
use super::source::{Line, Source};
use super::symbols::is_blank;
use crate::Result;
use crate::error::bail;
use crate::sudoku::Rules;

const SIDE: usize = 9;

/// The characters for one row of cells.
const ROW: usize = SIDE * SIDE;

/// The characters for a grid.
const GRID: usize = SIDE * ROW;

/// Whether the mark at `index` keeps its digit; nothing if it is out of place.
fn keeps(index: usize, mark: &str) -> Option<bool> {
    match mark.parse::<char>().ok()? {
        c if c == '0' || is_blank(c) => Some(false),
        c => (c.to_digit(10)? as usize == index % SIDE + 1).then_some(true),
    }
}

/// Whether these are pencil marks. A 27x27 grid has as many characters, but some are letters or numbers.
pub(super) fn are_marks(marks: &[&str]) -> bool {
    let digits = marks.iter().filter(|mark| matches!(mark.as_bytes(), [b'1'..=b'9']));
    let others = marks.iter().filter(|mark| mark.len() > 1 || mark.starts_with(char::is_alphabetic));
    marks.len() == GRID && digits.count() >= ROW && others.count() < SIDE
}

/// The rules with the candidates that the marks leave, and the clues: the cells that have just one.
pub(super) fn read(marks: &[&str], rules: &Rules) -> Result<(Rules, Vec<u8>)> {
    let mut candidates = vec![0u64; ROW];
    for (index, mark) in marks.iter().enumerate() {
        let digit = index % SIDE + 1;
        let Some(kept) = keeps(index, mark) else {
            let cell = rules.cell_name(index / SIDE);
            bail!("read as pencil marks, {cell} has `{mark}` where {digit} or a blank should be");
        };
        candidates[index / SIDE] |= u64::from(kept) << digit;
    }
    let mut clues = vec![0; ROW];
    for (clue, digits) in clues.iter_mut().zip(&mut candidates) {
        if digits.is_power_of_two() {
            *clue = digits.trailing_zeros() as u8;
            *digits = u64::MAX;
        }
    }
    Ok((rules.clone().with_candidates(&candidates)?, clues))
}

/// The marks of a line that holds those of one cell or of one row, as `length` says.
fn marks_of(line: &Line, length: usize) -> Option<String> {
    let slots = match &line.kind {
        Kind::Word(word) => characters(&line.text, word.clone()).collect(),
        Kind::Cells(cells) => cells.clone(),
        _ => return None,
    };
    let marks = || slots.iter().map(|slot| &line.text[slot.clone()]);
    let kept = marks()
        .enumerate()
        .try_fold(0, |kept, (index, mark)| Some(kept + usize::from(keeps(index, mark)?)))?;
    (slots.len() == length && kept >= length / SIDE).then(|| marks().collect())
}

/// The marks of a row of nine words, each a cell's candidates in ascending order, as in `| 5 1379 24 | ...`.
fn marks_of_words(line: &Line) -> Option<String> {
    let mut marks = String::new();
    for word in line.text.split(is_separator).filter(|word| !word.is_empty()) {
        if !word.bytes().all(|byte| matches!(byte, b'1'..=b'9'))
            || !word.as_bytes().is_sorted_by(|a, b| a < b)
        {
            return None;
        }
        marks.extend(('1'..='9').map(|digit| if word.contains(digit) { digit } else { '.' }));
    }
    (marks.len() == ROW).then_some(marks)
}

/// Takes the lines of a grid of marks whose first line has `length` cells, if such come next. They would pass for
/// nine puzzles.
pub(super) fn take_rows<R: BufRead>(source: &mut Source<R>, length: usize) -> Result<Option<Drawing>> {
    if (length == SIDE || length == ROW)
        && let Some(drawing) = take_with(source, length, |line| marks_of(line, length))?
    {
        return Ok(Some(drawing));
    }
    take_with(source, ROW, marks_of_words)
}

/// Takes a grid if `marks_of` finds `length` marks on each of its lines. Words of one digit each are a plain grid.
fn take_with<R: BufRead>(
    source: &mut Source<R>,
    length: usize,
    marks_of: impl Fn(&Line) -> Option<String>,
) -> Result<Option<Drawing>> {
    let mut is_plain = length == ROW;
    let mut rows = Vec::new();
    let mut lines = 0;
    while rows.len() * length < GRID {
        let Some(line) = source.peek(lines)?.filter(|_| lines < 3 * GRID / length) else { return Ok(None) };
        lines += 1;
        if !matches!(line.kind, Kind::Empty | Kind::Ruling) {
            let Some(marks) = marks_of(line) else { return Ok(None) };
            is_plain &=
                line.text.bytes().filter(|byte| !is_separator(char::from(*byte)) && byte.is_ascii()).count()
                    == SIDE;
            rows.push(marks);
        }
    }
    if is_plain {
        return Ok(None);
    }
    for _ in 0..lines {
        source.take()?;
    }
    Ok(Some(Drawing::of_characters(rows.join("\n"))))
}

/// Writes an unfinished grid with its candidates, on one line or on a line a row.
pub(super) fn write(rules: &Rules, cells: &[u8], one_line: bool) -> String {
    let mut text = String::new();
    for (cell, &clue) in cells.iter().enumerate() {
        if !one_line && cell > 0 {
            text.push(if cell % SIDE == 0 { '\n' } else { ' ' });
        }
        for digit in 1..=SIDE as u8 {
            let is_kept = if clue == 0 { rules.allows(cell, digit) } else { clue == digit };
            text.push(if is_kept { char::from(b'0' + digit) } else { '.' });
        }
    }
    text
}
