//! CSV as spreadsheets save it, for every reader of tables.

#[cfg(feature = "csv")]
use std::io::{Cursor, SeekFrom};

use crate::input;
#[cfg(feature = "csv")]
use crate::input::ReadError;

/// The separator that a spreadsheet's `sep=` line names.
pub(super) fn announced_separator(line: &str) -> Option<u8> {
    match *line.strip_prefix("sep=")?.as_bytes() {
        [separator] => Some(separator),
        _ => None,
    }
}

/// The separator that is announced, or else the one that most of the first lines hold outside quotes.
pub fn separator(text: &str) -> Option<u8> {
    let holds = |line: &str, byte: u8| line.split('"').step_by(2).any(|part| part.contains(byte as char));
    let lines_with = |byte: u8| input::lines(text).take(50).filter(|line| holds(line.1, byte)).count();
    let commonest = [b',', b';', b'\t'].into_iter().max_by_key(|&byte| lines_with(byte));
    announced_separator(input::lines(text).next()?.1).or(commonest.filter(|&byte| lines_with(byte) > 0))
}

/// Reads a table a row at a time, and is the row that it read last.
#[cfg(feature = "csv")]
#[derive(Debug)]
pub struct Table<'a> {
    text: &'a str,
    separator: u8,
    /// The trimmed fields of a row with no quotes. Splitting those here is three times as fast as `reader` is.
    plain: Vec<&'a str>,
    reader: csv::Reader<Cursor<&'a str>>,
    /// The fields of any other row.
    record: csv::StringRecord,
    /// The row as it is written, and where it ends in `text`.
    written: &'a str,
    end: usize,
    line: usize,
    /// Whether more text follows. A quoted row that reaches the end is then left unread.
    pub(super) is_cut: bool,
}

/// The reader seeks to each row that it reads, so a large buffer would be filled in vain.
#[cfg(feature = "csv")]
const BUFFER: usize = 512;

#[cfg(feature = "csv")]
impl<'a> Table<'a> {
    /// A table with the [`separator`] that its text suggests.
    pub fn new(text: &'a str) -> Self {
        Self::with_separator(text, separator(text).unwrap_or(b','))
    }

    pub(super) fn with_separator(text: &'a str, separator: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true).buffer_capacity(BUFFER);
        let reader = builder.from_reader(Cursor::new(text));
        let record = csv::StringRecord::new();
        Self {
            text,
            separator,
            plain: Vec::new(),
            reader,
            record,
            written: "",
            end: 0,
            line: 1,
            is_cut: false,
        }
    }

    /// Moves to the next row that is not blank, if there is one.
    pub fn advance(&mut self) -> Result<bool, ReadError> {
        loop {
            // A quoted row may hold line ends.
            let counted = if self.plain.is_empty() { self.end - self.written.len() } else { self.end };
            let rest = self.text[self.end..].trim_start_matches(['\r', '\n']);
            let start = self.text.len() - rest.len();
            if rest.is_empty() {
                return Ok(false);
            }
            self.line += match &self.text[counted..start] {
                "\n" | "\r\n" => 1,
                lines => input::lines(lines).count(),
            };
            self.plain.clear();
            let stop = memchr::memchr3(b'\n', b'\r', b'"', rest.as_bytes()).unwrap_or(rest.len());
            if rest[stop..].starts_with('"') {
                if !self.read_quoted(start)? {
                    return Ok(false);
                }
            } else {
                self.split_plain(&rest[..stop]);
            }
            self.end = start + self.written.len();
            if self.width() > 0 && announced_separator(self.written).is_none() {
                return Ok(true);
            }
        }
    }

    fn split_plain(&mut self, row: &'a str) {
        self.written = row;
        let mut rest = row;
        while let Some(at) = memchr::memchr(self.separator, rest.as_bytes()) {
            self.plain.push(input::trimmed(&rest[..at]));
            rest = &rest[at + 1..];
        }
        self.plain.push(input::trimmed(rest));
    }

    /// Whether the row is known to be whole.
    fn read_quoted(&mut self, start: usize) -> Result<bool, ReadError> {
        let mut position = csv::Position::new();
        position.set_byte(start as u64);
        self.reader.seek_raw(SeekFrom::Start(start as u64), position).map_err(ReadError::new)?;
        self.reader.read_record(&mut self.record).map_err(ReadError::new)?;
        let end = self.reader.position().byte() as usize;
        if self.is_cut && end == self.text.len() {
            return Ok(false);
        }
        self.written = self.text[start..end].trim_end_matches(['\r', '\n']);
        if self.written.contains(['\r', '\n']) && self.written.matches('"').count() % 2 == 1 {
            return Err(ReadError::at(self.line, "a quote is not closed"));
        }
        Ok(true)
    }

    /// The bytes up to the end of the last row that was read.
    #[cfg(feature = "files")]
    pub(super) fn used(&self) -> usize {
        self.end
    }

    fn len(&self) -> usize {
        if self.plain.is_empty() { self.record.len() } else { self.plain.len() }
    }

    /// The row's line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The row as it is written.
    pub fn written(&self) -> &'a str {
        self.written
    }

    /// A field, or nothing past the row's end. Spaces round it count only inside quotes.
    #[inline]
    pub fn field(&self, at: usize) -> &str {
        if self.plain.is_empty() { self.quoted_field(at) } else { self.plain.get(at).copied().unwrap_or("") }
    }

    fn quoted_field(&self, at: usize) -> &str {
        let field = self.record.get(at).unwrap_or("");
        let trimmed = field.trim();
        if trimmed.len() == field.len() {
            return trimmed;
        }
        if self.written.contains(&format!("\"{}\"", field.replace('"', "\"\""))) {
            return field;
        }
        trimmed.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(trimmed)
    }

    /// Every field, blank ones too.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|at| self.field(at))
    }

    /// The number of fields up to the last that is not blank.
    pub fn width(&self) -> usize {
        (0..self.len()).rfind(|&at| !self.field(at).is_empty()).map_or(0, |last| last + 1)
    }
}
