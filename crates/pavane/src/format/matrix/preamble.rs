//! What comes before a matrix's first row: a title, a size line, item names.

use super::row::{Row, RowLayout, cell, fields, starts_with_error};
use crate::format::words::AtLine;
use crate::input::ReadError;

const MOST_LINES: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub line: usize,
    pub rows: usize,
    pub columns: usize,
}

#[derive(Default)]
pub(super) struct Preamble {
    /// The number of its lines.
    pub length: usize,
    pub size: Option<Size>,
    /// The items' names, and their line.
    pub names: Option<(usize, Vec<String>)>,
    /// Whether the names leave a column for the options' names.
    pub has_labels: bool,
    pub width: usize,
}

impl Preamble {
    pub fn read<'a>(
        lines: impl Iterator<Item = (usize, &'a str)>,
        separator: Option<u8>,
        warnings: &mut Vec<String>,
    ) -> Result<Self, ReadError> {
        let start: Vec<_> = lines.take(MOST_LINES + 1).collect();
        let head = &start[..start.len().min(MOST_LINES)];
        let length = (0..head.len()).find(|&place| is_row(head, place, separator)).unwrap_or(head.len());
        let first_row = start.get(length).and_then(|line| RowLayout::of(line.1, separator));
        let mut preamble = Self { length, ..Self::default() };
        for (place, &(line, text)) in start[..length].iter().enumerate() {
            let mut words = fields(text, separator);
            let filled: Vec<_> = words.iter().filter(|word| !word.is_empty()).collect();
            let numbers: Vec<usize> = filled.iter().map_while(|word| word.parse().ok()).collect();
            let cells = filled.iter().filter(|word| cell(word).is_some()).count();
            let headings = &filled[usize::from(numbers.is_empty()).min(filled.len())..];
            let numbers_columns = words.len() > 2 && !starts_with_error(text) && counts_up(headings);
            let is_named_row =
                cells > 0 && first_row.is_some_and(|row| row.has_label && row.width + 1 == words.len());
            let is_like_row = 2 * cells + usize::from(is_named_row) >= filled.len()
                || starts_with_error(text)
                || numbers.len() == filled.len();
            let fits =
                |row: RowLayout| (row.width..=row.width + usize::from(row.has_label)).contains(&words.len());

            if let (&[rows, columns], 2, None, false) =
                (&numbers[..], filled.len(), preamble.size, numbers_columns)
            {
                preamble.size = Some(Size { line, rows, columns });
            } else if is_like_row && !numbers_columns {
                // More likely a row with a slip in it than names or a title.
                Row::default().read(text, separator, false).at_line(line)?;
                return Err(ReadError::at(line, "this is neither a row of 0 and 1 nor a line of item names"));
            } else if place + 1 == length
                && first_row.is_none_or(fits)
                && (filled.len() > 1 || words.len() <= 2)
            {
                preamble.has_labels =
                    words[0].is_empty() || first_row.is_some_and(|row| row.width < words.len());
                words.drain(..usize::from(preamble.has_labels));
                preamble.names = Some((line, words));
            } else {
                warnings.push(format!("line {line} is taken as a title: it does not name each column"));
            }
        }
        let named_width = preamble.names.as_ref().map(|names| names.1.len());
        preamble.width = named_width
            .or(preamble.size.map(|size| size.columns))
            .or(first_row.map(|row| row.width))
            .unwrap_or(0);
        Ok(preamble)
    }
}

fn counts_up(headings: &[&String]) -> bool {
    let number = |heading: &String| heading.parse::<usize>().ok();
    let follows = |pair: &[&String]| Some(number(pair[0])?.checked_add(1)? == number(pair[1])?);
    headings.windows(2).all(|pair| follows(pair) == Some(true))
}

/// Whether the line at `place` among the first is a row, and does not only look like one.
fn is_row(head: &[(usize, &str)], place: usize, separator: Option<u8>) -> bool {
    let line = head[place].1;
    let Some(shape) = RowLayout::of(line, separator) else { return false };
    let last = head.last().and_then(|line| RowLayout::of(line.1, separator));
    // A size such as `10 11` is also a row, but not one as wide as the others.
    let is_size = line.split_whitespace().map(|word| word.parse::<u32>().is_ok()).eq([true; 2])
        && (last.is_none_or(|last| last.width != shape.width) || (line == "0 0" && head.len() == 1));
    let has_corner = separator.is_some_and(|byte| line.starts_with(byte as char));
    let numbers_columns = has_corner && last.is_some_and(|last| last.has_label);
    // A spreadsheet pads a title with separators, and so makes it look like a named row of blanks.
    let is_title = shape.has_label
        && separator.is_some_and(|byte| !line.trim_end_matches(byte as char).contains(byte as char))
        && head[place + 1..].iter().any(|later| RowLayout::of(later.1, separator).is_none());
    !is_title && (place > 0 || !(is_size || numbers_columns))
}
