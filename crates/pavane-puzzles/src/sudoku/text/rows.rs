//! Gathering the lines of a grid that is written a row a line.

use std::io::BufRead;
use std::ops::Range;

use super::line::{Kind, characters};
use super::source::{Line, Source};
use crate::error::Blame;
use crate::sudoku::rules::{SIDES, usual_box};
use crate::{Error, Result};

/// A line ahead that may be a row.
struct Row {
    /// How far ahead it is.
    index: usize,
    number: usize,
    cells: Vec<Range<usize>>,
    /// Empty lines stand before it.
    after_gap: bool,
    /// It is all dashes: blanks, or a ruling.
    dashes: bool,
    /// It counts its columns: `A B C ...` or `1 2 3 ...`.
    counts: bool,
    /// It ends with a delimiter.
    open_end: bool,
}

impl Row {
    fn is_void(&self) -> bool {
        self.cells.iter().all(Range::is_empty)
    }
}

/// The text of a grid, and the place of each cell in it.
pub(super) struct Drawing {
    pub(super) text: String,
    pub(super) slots: Vec<Range<usize>>,
}

fn row(index: usize, line: &Line, after_gap: bool) -> Option<Row> {
    let cells = match &line.kind {
        Kind::Cells(cells) if cells.len() <= *SIDES.end() + 1 => cells.clone(),
        Kind::Word(word) if word.len() <= *SIDES.end() => characters(&line.text, word.clone()).collect(),
        _ => return None,
    };
    let text = |cell: &Range<usize>| &line.text[cell.clone()];
    let rank = |cell| text(cell).parse().ok().or_else(|| usize::from_str_radix(text(cell), 36).ok());
    Some(Row {
        index,
        number: line.number,
        after_gap,
        dashes: cells.iter().all(|cell| text(cell) == "-"),
        counts: cells
            .windows(2)
            .all(|pair| rank(&pair[0]).is_some_and(|first| rank(&pair[1]) == Some(first + 1))),
        open_end: cells.last().is_some_and(Range::is_empty),
        cells,
    })
}

/// The rows ahead, up to `most`, across rulings and empty lines.
fn rows_ahead<R: BufRead>(source: &mut Source<R>, most: usize) -> Result<Vec<Row>> {
    let (mut rows, mut after_gap) = (Vec::new(), false);
    for index in 0..4 * most {
        let Some(line) = source.peek(index)?.filter(|_| rows.len() < most) else { break };
        match line.kind {
            Kind::Empty => after_gap = true,
            Kind::Ruling | Kind::Comment => {}
            _ => match row(index, line, std::mem::take(&mut after_gap)) {
                Some(row) => rows.push(row),
                None => break,
            },
        }
    }
    Ok(rows)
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
    let ends = |i: usize| rows[i].after_gap && (i >= side || !spaced_out && !i.is_multiple_of(band));
    rows.truncate((1..rows.len()).find(|&i| ends(i)).unwrap_or(rows.len()));
}

/// Takes the grid that starts at the next line. The inner error is a fault in that grid alone.
pub(super) fn take_grid<R: BufRead>(
    source: &mut Source<R>,
    known_side: Option<usize>,
    known_band: Option<usize>,
) -> Result<Result<Drawing>> {
    let length = usual_length(&rows_ahead(source, 6)?);
    let mut rows = rows_ahead(source, 2 * length + 2)?;
    let last_index = |rows: &[Row]| rows.last().map_or(0, |row| row.index);
    let mut side = known_side.unwrap_or(length);

    let together = rows.iter().skip(1).take_while(|row| !row.after_gap).count() + 1;
    let one_too_long =
        known_side.map_or(together + 1 == length || usual_box(length).is_none(), |side| side + 1 == length);
    if one_too_long && rows[..together].iter().all(|row| row.open_end) {
        side = length - 1;
        rows.iter_mut().filter(|row| row.open_end).for_each(|row| _ = row.cells.pop());
    }
    let dashed = rows[..together].iter().filter(|row| row.dashes).count();
    let rulings_only = together - dashed == side && !together.is_multiple_of(side);
    let bottom_ruling = rulings_only.then(|| rows[together - 1].index);
    rows.retain(|row| !row.dashes || !rulings_only && row.cells.len() == side);
    let band = known_band.or(usual_box(side).map(|(rows, _)| rows)).unwrap_or(side.max(1));
    // A spreadsheet saves an empty line as a row of empty fields.
    if rows.iter().filter(|row| !row.is_void()).count() == side
        && rows.iter().all(|row| !row.after_gap)
        && rows.len() < 2 * side
    {
        rows.retain(|row| !row.is_void());
    }
    if rows.len() != side {
        cut_at_gap(&mut rows, side, band);
    }
    if rows.len() == side + 1 && rows[0].counts {
        rows.remove(0);
    } else if rows.len() >= 2 * side {
        rows.truncate(side);
    }

    let mut end = last_index(&rows).max(bottom_ruling.unwrap_or(0));
    while let Some(line) = source.peek(end + 1)?
        && (line.kind == Kind::Ruling
            || row(0, line, false).is_some_and(|row| row.dashes && row.cells.len() != side))
    {
        end += 1;
    }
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
    Ok(if rows.len() == 1 {
        Err(Error::new(format!("{} cells make no puzzle", rows[0].cells.len())))
    } else if let Some(row) = rows.iter().find(|row| row.cells.len() != side) {
        Err(Error::new(format!("this row has {} cells, not {side}", row.cells.len())).on_line(row.number))
    } else if rows.len() != side {
        Err(Error::new(format!("the grid that starts here has {} rows of {side} cells", rows.len())))
    } else {
        Ok(drawing)
    })
}

/// Whether the lines of `length` cells ahead are the rows of one large grid, and not a small puzzle each.
/// Sixteen cells may be a 4x4 puzzle, and thirty-six a 6x6.
pub(super) fn are_rows<R: BufRead>(source: &mut Source<R>, length: usize) -> Result<bool> {
    let rows = rows_ahead(source, length)?;
    let (mut large, mut empty) = (0, 0);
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
