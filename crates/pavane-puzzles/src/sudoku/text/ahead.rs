//! The lines ahead, seen as rows of a grid.

use std::io::BufRead;
use std::ops::Range;

use super::line::{Kind, characters};
use super::source::{Line, Source};
use crate::Result;
use crate::sudoku::rules::SIDES;

/// A line ahead that may be a row.
pub(super) struct Row {
    /// How far ahead it is.
    pub(super) index: usize,
    pub(super) number: usize,
    pub(super) cells: Vec<Range<usize>>,
    /// Empty lines stand before it.
    pub(super) after_gap: bool,
    /// A ruling stands before it.
    pub(super) after_ruling: bool,
    /// It is all dashes: blanks, or a ruling.
    pub(super) dashes: bool,
    /// It has a blank that is no dash.
    pub(super) other_blank: bool,
    /// The value of each cell as a label: `A B C ...` or `1 2 3 ...`.
    pub(super) ranks: Vec<Option<usize>>,
    /// It ends with a delimiter.
    pub(super) open_end: bool,
}

impl Row {
    pub(super) fn is_void(&self) -> bool {
        self.cells.iter().all(Range::is_empty)
    }
}

/// Whether labels count up.
pub(super) fn counts(ranks: &[Option<usize>]) -> bool {
    ranks.windows(2).all(|pair| pair[0].is_some_and(|first| pair[1] == Some(first + 1)))
}

pub(super) fn row(index: usize, line: &Line) -> Option<Row> {
    let cells = match &line.kind {
        Kind::Cells(cells) if cells.len() <= *SIDES.end() + 1 => cells.clone(),
        Kind::Word(word) if word.len() <= *SIDES.end() => characters(&line.text, word.clone()).collect(),
        _ => return None,
    };
    let text = |cell: &Range<usize>| &line.text[cell.clone()];
    let rank = |cell| match *text(cell).as_bytes() {
        [symbol] => char::from(symbol).to_digit(36).map(|rank| rank as usize),
        _ => text(cell).parse().ok(),
    };
    Some(Row {
        index,
        number: line.number,
        after_gap: false,
        after_ruling: false,
        dashes: cells.iter().all(|cell| text(cell) == "-"),
        other_blank: cells.iter().any(|cell| matches!(text(cell), "." | "0" | "_" | "*" | "x" | "X")),
        ranks: cells.iter().map(rank).collect(),
        open_end: cells.last().is_some_and(Range::is_empty),
        cells,
    })
}

/// The rows ahead, up to `most`, across rulings and empty lines, or up to an empty line that ends a square.
pub(super) fn rows_ahead<R: BufRead>(source: &mut Source<R>, most: usize) -> Result<Vec<Row>> {
    let mut rows = Vec::with_capacity(most);
    let mut after_gap = false;
    let mut after_ruling = false;
    for index in 0..4 * most {
        let Some(line) = source.peek(index)? else { break };
        match line.kind {
            Kind::Empty if is_square(&rows) => break,
            Kind::Empty => after_gap = true,
            Kind::Ruling => after_ruling = true,
            Kind::Comment => {}
            _ => {
                let Some(row) = row(index, line) else { break };
                rows.push(Row { after_gap, after_ruling, ..row });
                after_gap = false;
                after_ruling = false;
            }
        }
        if rows.len() == most {
            break;
        }
    }
    Ok(rows)
}

fn is_square(rows: &[Row]) -> bool {
    SIDES.contains(&rows.len())
        && rows.iter().all(|row| row.cells.len() == rows.len() && !row.after_gap && !row.dashes)
}
