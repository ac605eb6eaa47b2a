//! Rows of 0 and 1, perhaps under a size line or item names, perhaps after option names.

mod preamble;
mod row;
mod write;

use preamble::{Preamble, Size};
use row::{Row, RowLayout, starts_with_error};
pub(super) use write::write;

use super::table::{announced_separator, separator};
use super::words::{AtLine, Draft, check_announced, content_lines};
use crate::input::ReadError;
use crate::{ItemKind, Problem};

/// `#101,1,0` is a named row and `#,a,b` a header, so a comment sets its `#` off or holds no cells.
fn is_comment(line: &str, separator: Option<u8>) -> bool {
    let Some(rest) = line.strip_prefix('#').filter(|_| !starts_with_error(line)) else { return false };
    let has_cells = || match separator {
        Some(byte) => rest.trim_end_matches(byte as char).contains(byte as char),
        None => RowLayout::of(line, None).is_some(),
    };
    rest.starts_with([' ', '#']) || !has_cells()
}

/// The lines that hold cells or names. Tabs at a line's ends stay, for they mark empty cells, unless every
/// line ends in a separator.
fn table_lines(text: &str, separator: Option<u8>) -> impl Iterator<Item = (usize, &str)> + Clone {
    let lines = crate::input::lines(text).map(|(number, line)| (number, line.trim_matches(' ')));
    let lines = lines.filter(move |(_, line)| {
        !is_comment(line, separator)
            && announced_separator(line).is_none()
            && line.contains(|c: char| !c.is_whitespace() && !",;[]".contains(c))
    });
    let is_spare = |&mark: &char| lines.clone().all(|(_, line)| line.ends_with(mark) || !line.contains(mark));
    let spare = separator.map(char::from).filter(is_spare);
    lines.map(move |(number, line)| (number, spare.and_then(|mark| line.strip_suffix(mark)).unwrap_or(line)))
}

/// Whether the text ends in a row of 0 and 1, as a matrix does.
pub(super) fn is_likely(text: &str) -> bool {
    let separator = separator(text);
    let sample: Vec<_> = content_lines(text, '#').take(12).collect();
    let rows = sample.iter().filter(|line| RowLayout::of(line.1, separator).is_some()).count();
    2 * rows >= sample.len() || (rows > 0 && sample.len() < 6)
}

pub(super) fn parse(text: &str, warnings: &mut Vec<String>) -> Result<Problem, ReadError> {
    if cfg!(not(feature = "csv")) && text.contains('"') {
        return Err(ReadError::new("quotes in a matrix need the feature `csv`"));
    }
    let separator = separator(text);
    let lines = table_lines(text, separator);
    if let Some((line, _)) =
        lines.clone().take(2).find(|line| line.1.starts_with('"') && !line.1[1..].contains('"'))
    {
        return Err(ReadError::at(line, "a quote here is not closed on its line"));
    }
    let Preamble { length, size, names, has_labels: labelled, width } =
        Preamble::read(lines.clone(), separator, warnings)?;
    let has_names = names.is_some();
    let mut body = lines.skip(length).peekable();
    let mut row = Row::default();
    let mut draft = Draft::default();
    match names {
        Some((number, names)) => {
            names
                .iter()
                .try_for_each(|name| draft.declare(name, ItemKind::ONCE).map(drop))
                .at_line(number)?;
        }
        None => {
            let line = size.map_or(1, |size| size.line);
            check_announced(width, "items", text).at_line(line)?;
            draft.problem = Problem::with_items(width).at_line(line)?;
        }
    }
    let mut problem = draft.problem;
    let mut has_labels = None;
    let first_row = body.peek().map_or(0, |line| line.0);
    let mut last_row = 0;
    let mut has_blanks = false;
    for (number, line) in body {
        row.read(line, separator, labelled).at_line(number)?;
        last_row = number;
        has_blanks |= row.has_blanks;
        if *has_labels.get_or_insert(row.label.is_some()) != row.label.is_some() {
            return Err(ReadError::at(number, "either every row starts with a name, or none does"));
        }
        if row.width != width {
            return Err(ReadError::at(number, format!("this row has {} cells, not {width}", row.width)));
        }
        let option = problem.add_option(row.ones.iter().copied()).at_line(number)?;
        if let Some(label) = &row.label {
            problem.name_option(option, label);
        }
    }
    if let Some(separator) = separator.filter(|_| has_blanks && size.is_none()) {
        check_blanks(text, separator.into(), first_row..=last_row, has_labels == Some(true), has_names)?;
    }
    match size {
        Some(Size { line: number, rows, columns }) if (rows, columns) != (problem.option_count(), width) => {
            let found = problem.option_count();
            let cause =
                format!("this announces {rows} rows of {columns} cells, but {found} rows of {width} follow");
            Err(ReadError::at(number, cause))
        }
        _ => Ok(problem),
    }
}

/// Where a blank cell means 0, a blank row or last column may be padding or all 0, unless names tell.
fn check_blanks(
    text: &str,
    separator: char,
    rows: std::ops::RangeInclusive<usize>,
    are_rows_named: bool,
    are_columns_named: bool,
) -> Result<(), ReadError> {
    let mut body =
        crate::input::lines(text).filter(|line| rows.contains(&line.0) && line.1.contains(separator));
    if !are_columns_named && body.clone().all(|line| line.1.trim_end_matches(' ').ends_with(separator)) {
        return Err(ReadError::at(
            *rows.start(),
            "the last column is blank: write its cells as 0, or delete it",
        ));
    }
    match body.find(|line| line.1.trim_matches([separator, ' ']).is_empty()) {
        Some((line, _)) if !are_rows_named => {
            Err(ReadError::at(line, "this row is blank: write its cells as 0, or delete it"))
        }
        _ => Ok(()),
    }
}
