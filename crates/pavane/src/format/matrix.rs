//! Rows of 0 and 1, perhaps under a size line or item names, perhaps after option names.

use super::table::{announced_separator, separator};
use super::words::{AtLine, Draft, cell, check_announced, content_lines, is_number};
use crate::input::ReadError;
use crate::{ItemId, ItemKind, Problem};

/// One row, taken apart.
#[derive(Default)]
struct Row {
    label: Option<String>,
    width: usize,
    ones: Vec<ItemId>,
    has_blanks: bool,
}

impl Row {
    /// Reads the usual row, digits with one mark or none between them, without a branch per cell.
    fn read_plain(&mut self, line: &[u8]) -> bool {
        let step = match line.get(1) {
            Some(b' ' | b',' | b';' | b'\t') if line.len() % 2 == 1 => 2,
            _ => 1,
        };
        self.width = line.len().div_ceil(step);
        self.ones.resize(self.width, ItemId::new(0));
        let (mut count, mut stray) = (0, 0);
        for (column, cell) in line.chunks(step).enumerate() {
            self.ones[count] = ItemId::new(column);
            count += usize::from(cell[0] & 1);
            stray |= (cell[0] & !1) ^ b'0';
            stray |= cell.get(1).map_or(0, |mark| mark ^ line[1]);
        }
        self.ones.truncate(count);
        stray == 0
    }

    /// With `labelled`, the first field is a name even if it looks like a cell.
    fn read(&mut self, line: &str, separator: Option<u8>, labelled: bool) -> Result<(), String> {
        self.label = None;
        self.has_blanks = false;
        if line.starts_with('#') && starts_with_error(line) {
            return Err("the first cell holds a spreadsheet's error, not 0 or 1".into());
        }
        if !labelled && self.read_plain(line.as_bytes()) {
            return Ok(());
        }
        let mut fields = fields(line, separator);
        if fields.len() > 1 && (labelled || (cell(&fields[0]).is_none() && !is_number(&fields[0]))) {
            self.label = Some(fields.remove(0));
        }
        let is_digits = |field: &String| field.bytes().all(|byte| byte & !1 == b'0');
        if separator.is_none() && fields.iter().all(is_digits) && self.read_plain(fields.concat().as_bytes())
        {
            return Ok(());
        }
        self.width = fields.len();
        self.has_blanks = fields.iter().any(String::is_empty);
        self.ones.clear();
        for (column, field) in fields.iter().enumerate() {
            if cell(field).ok_or_else(|| format!("`{field}` is neither 0 nor 1"))? {
                self.ones.push(ItemId::new(column));
            }
        }
        Ok(())
    }
}

fn fields(line: &str, separator: Option<u8>) -> Vec<String> {
    let bracketed = line.trim_start().starts_with('[');
    let line = if bracketed { line.trim_matches(['[', ']', ',', ' ', '\t']) } else { line };
    let Some(separator) = separator.filter(|&byte| line.contains(byte as char)) else {
        return line.split_whitespace().map(|word| word.trim_end_matches(':').into()).collect();
    };
    #[cfg(feature = "csv")]
    if line.contains('"') {
        let mut table = super::table::Table::with_separator(line, separator);
        // One line is one row, which cannot be malformed.
        _ = table.advance();
        return table.fields().map(String::from).collect();
    }
    line.split(separator as char).map(|field| field.trim().into()).collect()
}

/// `#101,1,0` is a named row and `#,a,b` a header, so a comment sets its `#` off or holds no cells.
fn is_comment(line: &str, separator: Option<u8>) -> bool {
    let Some(rest) = line.strip_prefix('#').filter(|_| !starts_with_error(line)) else { return false };
    let has_cells = || match separator {
        Some(byte) => rest.trim_end_matches(byte as char).contains(byte as char),
        None => Row::default().read(line, None, false).is_ok(),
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

/// Whether the first cell is a spreadsheet's error, which would pass for a comment or a name.
fn starts_with_error(line: &str) -> bool {
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"]
        .iter()
        .any(|error| line.starts_with(error))
}

/// Whether the text ends in a row of 0 and 1, as a matrix does.
pub(super) fn is_likely(text: &str) -> bool {
    let separator = separator(text);
    let sample: Vec<_> = content_lines(text, '#').take(12).collect();
    let rows = sample.iter().filter(|line| Row::default().read(line.1, separator, false).is_ok()).count();
    2 * rows >= sample.len() || (rows > 0 && sample.len() < 6)
}

pub(super) fn parse(text: &str, warnings: &mut Vec<String>) -> Result<Problem, ReadError> {
    if cfg!(not(feature = "csv")) && text.contains('"') {
        return Err(ReadError::new("quotes in a matrix need the feature `csv`"));
    }
    let separator = separator(text);
    let mut row = Row::default();
    let lines = table_lines(text, separator);
    let width_of = |line: &str| {
        let mut row = Row::default();
        row.read(line, separator, false).ok().map(|()| (row.width, row.label.is_some()))
    };
    // The preamble is what comes before the first row: a title, a size line, item names.
    let mut preamble = Vec::new();
    let mut body = lines.clone().peekable();
    let third_shape = lines.clone().take(3).last().and_then(|line| width_of(line.1));
    while let Some(line) = body.next_if(|&(number, line)| {
        let is_size = preamble.is_empty()
            && line.split_whitespace().map(|word| word.parse::<u32>().is_ok()).eq([true; 2]);
        // A size such as `10 11` is also a row, but not one as wide as the others.
        let own_width = width_of(line).map(|shape| shape.0);
        let alone = line == "0 0" && lines.clone().nth(1).is_none();
        let has_corner = preamble.is_empty() && separator.is_some_and(|byte| line.starts_with(byte as char));
        let numbered_columns = has_corner && third_shape.is_some_and(|shape| shape.1);
        // A spreadsheet pads a title with separators, and so makes it look like a named row of blanks.
        let is_title = separator
            .is_some_and(|byte| !line.trim_end_matches(byte as char).contains(byte as char))
            && width_of(line).is_some_and(|shape| shape.1)
            && lines.clone().take(3).any(|later| later.0 > number && width_of(later.1).is_none());
        let is_row = width_of(line).is_some() && !numbered_columns && !is_title;
        preamble.len() < 3
            && (!is_row || alone || (is_size && third_shape.is_none_or(|shape| Some(shape.0) != own_width)))
    }) {
        preamble.push(line);
    }
    let first_shape = body.peek().and_then(|line| width_of(line.1));

    let (mut size, mut names, mut labelled) = (None, None, false);
    for (place, &(number, line)) in preamble.iter().enumerate() {
        let mut words = fields(line, separator);
        let filled: Vec<_> = words.iter().filter(|word| !word.is_empty()).collect();
        let numbers: Vec<usize> = filled.iter().map_while(|word| word.parse().ok()).collect();
        let cells = filled.iter().filter(|word| cell(word).is_some()).count();
        let headings = &filled[usize::from(numbers.is_empty()).min(filled.len())..];
        let heading = |place: usize| headings[place].parse::<usize>().ok();
        let counts_up = words.len() > 2
            && !starts_with_error(line)
            && (1..headings.len())
                .all(|place| heading(place).is_some_and(|n| heading(place - 1) == n.checked_sub(1)));
        let name_fields =
            usize::from(first_shape == Some((words.len().saturating_sub(1), true)) && cells > 0);
        if let (&[rows, columns], 2, None, false) = (&numbers[..], filled.len(), size, counts_up) {
            size = Some((number, rows, columns));
        } else if (2 * cells + name_fields >= filled.len()
            || starts_with_error(line)
            || numbers.len() == filled.len())
            && !counts_up
        {
            // More likely a row with a slip in it than names or a title.
            row.read(line, separator, false).at_line(number)?;
            return Err(ReadError::at(number, "this is neither a row of 0 and 1 nor a line of item names"));
        } else if place + 1 == preamble.len()
            && first_shape
                .is_none_or(|(width, label)| (width..=width + usize::from(label)).contains(&words.len()))
            && (filled.len() > 1 || words.len() <= 2)
        {
            labelled = words[0].is_empty() || first_shape.is_some_and(|shape| shape.0 < words.len());
            words.drain(..usize::from(labelled));
            names = Some((number, words));
        } else {
            warnings.push(format!("line {number} is taken as a title: it does not name each column"));
        }
    }

    let named_width = names.as_ref().map(|names| names.1.len());
    let width = named_width.or(size.map(|size| size.2)).or(first_shape.map(|shape| shape.0)).unwrap_or(0);
    let mut draft = Draft::default();
    match names {
        Some((number, names)) => {
            names
                .iter()
                .try_for_each(|name| draft.declare(name, ItemKind::ONCE).map(drop))
                .at_line(number)?;
        }
        None => {
            let line = size.map_or(1, |size| size.0);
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
        row.label.iter().for_each(|label| problem.name_option(option, label));
    }
    if let Some(separator) = separator.filter(|_| has_blanks && size.is_none()) {
        check_blanks(
            text,
            separator.into(),
            first_row..=last_row,
            has_labels == Some(true),
            named_width.is_some(),
        )?;
    }
    match size {
        Some((number, rows, columns)) if (rows, columns) != (problem.option_count(), width) => {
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
