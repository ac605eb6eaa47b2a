//! Gathering the lines of a grid that is written a row a line.

use std::io::BufRead;
use std::ops::Range;

use super::ahead::{Row, counts, row, rows_ahead};
use super::joined::{bands, cut_at_next_grid, cut_before_shift};
use super::line::{Kind, characters};
use super::source::{Line, Source};
use super::variant::Variant;
use crate::error::bail;
use crate::sudoku::rules::{SIDES, usual_box};
use crate::{Error, Result};

/// The text of a grid, and the place of each cell in it.
pub(super) struct Drawing {
    pub(super) text: String,
    pub(super) slots: Vec<Range<usize>>,
}

impl Drawing {
    /// A cell for each character but the line ends.
    pub(super) fn of_characters(text: String) -> Self {
        let slots = characters(&text, 0..text.len()).filter(|slot| &text[slot.clone()] != "\n").collect();
        Self { text, slots }
    }

    /// The same with the top of its frame above it.
    pub(super) fn below(self, frame: &str) -> Self {
        let shifted = |slot: Range<usize>| slot.start + frame.len()..slot.end + frame.len();
        Self { text: frame.to_owned() + &self.text, slots: self.slots.into_iter().map(shifted).collect() }
    }
}

/// The commonest length among the first rows, so that a fault in the very first is blamed on it.
fn usual_length(rows: &[Row]) -> usize {
    let lengths: Vec<usize> =
        rows.iter().filter(|row| !row.dashes).take(4).map(|row| row.cells.len()).collect();
    let votes = |length: &&usize| lengths.iter().filter(|other| other == length).count();
    lengths.iter().rev().max_by_key(votes).copied().unwrap_or(rows[0].cells.len())
}

/// Keeps the rows of the first grid. An empty line ends a grid unless it lies between bands or between all rows.
fn cut_at_gap(rows: &mut Vec<Row>, side: usize, band: usize) {
    let spaced_out = rows.len() >= side && rows[1..side.max(1)].iter().all(|row| row.after_gap);
    let starts_grid =
        |i: usize| rows.get(i + 1..i + side).is_some_and(|rest| rest.iter().all(|row| !row.after_gap));
    let ends = |i: usize| {
        rows[i].after_gap && (i >= side || !spaced_out && (!i.is_multiple_of(band) || starts_grid(i)))
    };
    rows.truncate((1..rows.len()).find(|&i| ends(i)).unwrap_or(rows.len()));
}

/// Drops the rows of dashes that are rulings, and not blanks.
fn drop_rulings(rows: &mut Vec<Row>, side: usize, together: usize) {
    let dashed = rows[..together].iter().filter(|row| row.dashes).count();
    let all_are_rulings = together - dashed == side && !together.is_multiple_of(side)
        || rows.iter().take(side).any(|row| row.other_blank);
    let mut ruling_after_gap = None;
    rows.retain_mut(|row| {
        if row.dashes && (all_are_rulings || row.cells.len() != side) {
            ruling_after_gap = Some(row.after_gap || ruling_after_gap == Some(true));
            return false;
        }
        if let Some(after_gap) = ruling_after_gap.take() {
            row.after_gap |= after_gap;
            row.after_ruling = true;
        }
        true
    });
}

/// Drops a first row and a first column that number the others, as in a printed table. Says if it did.
fn drop_labels(rows: &mut Vec<Row>, length: usize) -> bool {
    let Some((top, body)) = rows.get(..length).and_then(<[Row]>::split_first) else { return false };
    let margin: Vec<Option<usize>> = body.iter().map(|row| row.ranks[0]).collect();
    let Some(corner @ 0..=1) = (top.ranks.len() + 1).checked_sub(length) else { return false };
    let is_labelled = length > *SIDES.start()
        && top.cells[..corner].iter().all(Range::is_empty)
        && counts(&top.ranks[corner..])
        && counts(&margin);
    if is_labelled {
        rows.truncate(length);
        rows.remove(0);
        for row in rows {
            row.cells.remove(0);
        }
    }
    is_labelled
}

/// Refuses rows that make no square, or that are ruled into other boxes than those of the rules.
fn check_shape(rows: &[Row], side: usize, band: Option<usize>) -> Result<()> {
    if let [row] = rows {
        bail!("{} cells make no puzzle", row.cells.len());
    }
    if let Some(row) = rows.iter().find(|row| row.cells.len() != side) {
        return Err(Error::at(row.number, format!("this row has {} cells, not {side}", row.cells.len())));
    }
    if rows.len() != side {
        bail!("the grid that starts here has {} rows of {side} cells", rows.len());
    }
    if let [drawn @ (2..), ref rest @ ..] = bands(rows)[..]
        && !rest.is_empty()
        && rest.iter().all(|&height| height == drawn)
        && band.is_some_and(|band| band != drawn)
    {
        bail!(
            "this grid is ruled into other boxes than its rules have: add `boxes: {drawn}x{}`",
            side / drawn
        );
    }
    Ok(())
}

/// Takes the grid that starts at the next line. The inner error is a fault in that grid alone.
pub(super) fn take_grid<R: BufRead>(source: &mut Source<R>, variant: &Variant) -> Result<Result<Drawing>> {
    let length = usual_length(&rows_ahead(source, 6)?);
    let mut rows = rows_ahead(source, length + 1)?;
    if length < 9 || rows.iter().any(|row| row.dashes) {
        // Two grids, with room for rulings of dashes and for ragged rows.
        rows = rows_ahead(source, 3 * length.max(*SIDES.start()) + 2)?;
    } else if rows.get(length).is_some_and(|next| !next.after_gap) {
        rows = rows_ahead(source, 2 * length + 2)?;
    }
    let known_side = variant.side();
    let mut side = known_side.unwrap_or(length);

    let together = rows.iter().skip(1).take_while(|row| !row.after_gap).count() + 1;
    let one_too_long =
        known_side.map_or(together + 1 == length || usual_box(length).is_none(), |side| side + 1 == length);
    if one_too_long && rows[..together].iter().all(|row| row.open_end) {
        side = length - 1;
        for row in rows.iter_mut().filter(|row| row.open_end) {
            row.cells.pop();
        }
    } else if known_side != Some(length) && drop_labels(&mut rows, length) {
        side = length - 1;
    }
    let together = together.min(rows.len());
    drop_rulings(&mut rows, side, together);
    let band = variant.boxes.or(usual_box(side)).map(|(rows, _)| rows.max(1));
    let mut last_void = 0;
    // A spreadsheet saves an empty line as a row of empty fields.
    if rows.iter().filter(|row| !row.is_void()).count() == side
        && rows.iter().all(|row| !row.after_gap)
        && rows.len() < 2 * side
    {
        last_void = rows.last().map_or(0, |row| row.index);
        rows.retain(|row| !row.is_void());
    }
    if rows.len() != side {
        cut_at_gap(&mut rows, side, band.unwrap_or(side.max(1)));
    }
    let band = band.filter(|_| !variant.is_jigsaw());
    let is_aligned = cut_before_shift(source, &mut rows, side, band)?;
    let end_is_sure = cut_at_next_grid(&mut rows, side, band) && is_aligned;

    let mut end = rows.last().map_or(0, |row| row.index).max(last_void);
    let has_other_blank = rows.iter().any(|row| row.other_blank);
    let is_ruling = |line: &Line| {
        let is_dashes = |row: Row| row.dashes && (row.cells.len() != side || has_other_blank);
        line.kind == Kind::Ruling || row(0, line).is_some_and(is_dashes)
    };
    // A second ruling is the top of the next grid.
    end += usize::from(source.peek(end + 1)?.is_some_and(is_ruling));
    let mut drawing = Drawing { text: String::new(), slots: Vec::new() };
    let mut remaining = rows.iter().peekable();
    for index in 0..=end {
        let Some(line) = source.take()? else { break };
        if index > 0 {
            drawing.text.push('\n');
        }
        let offset = drawing.text.len();
        if let Some(row) = remaining.next_if(|row| row.index == index) {
            drawing.slots.extend(row.cells.iter().map(|cell| cell.start + offset..cell.end + offset));
        }
        drawing.text += &line.text;
    }
    if !end_is_sure {
        return Ok(Err(Error::new("this grid or the next has too few or too many rows")));
    }
    Ok(check_shape(&rows, side, band).map(|()| drawing))
}

/// Whether the lines of `length` cells ahead are the rows of one large grid, and not a small puzzle each.
/// Sixteen cells may be a 4x4 puzzle, and thirty-six a 6x6.
pub(super) fn are_rows<R: BufRead>(source: &mut Source<R>, length: usize) -> Result<bool> {
    let rows = rows_ahead(source, length)?;
    let mut large = 0;
    let mut empty = 0;
    for row in &rows {
        let Some(line) = source.peek(row.index)? else { break };
        let rank = |cell: &Range<usize>| usize::from_str_radix(&line.text[cell.clone()], 36).unwrap_or(0);
        // Small puzzles may be in letters too.
        let is_small = |rank: usize| rank <= length.isqrt() || (10..10 + length.isqrt()).contains(&rank);
        large += usize::from(!row.cells.iter().map(rank).all(is_small));
        empty += usize::from(row.cells.iter().all(|cell| rank(cell) == 0));
    }
    Ok(rows.len() > 2 && 2 * large > rows.len() || rows.len() == length && 2 * (large + empty) > length)
}
