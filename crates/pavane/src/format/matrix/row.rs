//! One line of a matrix, and its cells.

use crate::{Cost, ItemId};

/// One row, taken apart.
#[derive(Default)]
pub(super) struct Row {
    pub label: Option<String>,
    pub width: usize,
    pub ones: Vec<ItemId>,
    pub has_blanks: bool,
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
        let mut count = 0;
        let mut stray = 0;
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
    pub fn read(&mut self, line: &str, separator: Option<u8>, labelled: bool) -> Result<(), String> {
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

pub(super) fn fields(line: &str, separator: Option<u8>) -> Vec<String> {
    let bracketed = line.trim_start().starts_with('[');
    let line = if bracketed { line.trim_matches(['[', ']', ',', ' ', '\t']) } else { line };
    let Some(separator) = separator.filter(|&byte| line.contains(byte as char)) else {
        return line.split_whitespace().map(|word| word.trim_end_matches(':').into()).collect();
    };
    #[cfg(feature = "csv")]
    if line.contains('"') {
        let mut table = crate::format::table::Table::with_separator(line, separator);
        // One line is one row, which cannot be malformed.
        _ = table.advance();
        return table.fields().map(String::from).collect();
    }
    line.split(separator as char).map(|field| field.trim().into()).collect()
}

/// Whether the first cell is a spreadsheet's error, which would pass for a comment or a name.
pub(super) fn starts_with_error(line: &str) -> bool {
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"]
        .iter()
        .any(|error| line.starts_with(error))
}

pub(super) fn is_number(field: &str) -> bool {
    field.bytes().all(|byte| byte.is_ascii_digit() || b".-".contains(&byte))
}

/// A matrix's cell as a person, a spreadsheet or NumPy writes it.
pub(super) fn cell(field: &str) -> Option<bool> {
    match field.to_ascii_lowercase().replace(',', ".").as_str() {
        "" | "false" => Some(false),
        "true" => Some(true),
        number => {
            let value: Cost = number.strip_prefix('-').unwrap_or(number).parse().ok()?;
            let is_one = value == 1.into() && !number.starts_with('-');
            (is_one || value == 0.into()).then_some(is_one)
        }
    }
}

/// What a line looks like, if it is a row.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct RowLayout {
    pub width: usize,
    pub has_label: bool,
}

impl RowLayout {
    pub fn of(line: &str, separator: Option<u8>) -> Option<Self> {
        let mut row = Row::default();
        row.read(line, separator, false).ok()?;
        Some(Self { width: row.width, has_label: row.label.is_some() })
    }
}
