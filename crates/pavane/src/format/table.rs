//! CSV as spreadsheets save it, for every reader of tables.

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
    reader: csv::Reader<&'a [u8]>,
    record: csv::StringRecord,
    /// The row as it is written, and its place in `text`.
    written: &'a str,
    start: usize,
    line: usize,
}

#[cfg(feature = "csv")]
impl<'a> Table<'a> {
    /// A table with the [`separator`] that its text suggests.
    pub fn new(text: &'a str) -> Self {
        Self::with_separator(text, separator(text).unwrap_or(b','))
    }

    pub(super) fn with_separator(text: &'a str, separator: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        let reader =
            builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
        Self { text, reader, record: csv::StringRecord::new(), written: "", start: 0, line: 1 }
    }

    /// Moves to the next row that is not blank, if there is one.
    pub fn advance(&mut self) -> Result<bool, ReadError> {
        loop {
            let before = self.reader.position().byte() as usize;
            if !self.reader.read_record(&mut self.record).map_err(ReadError::new)? {
                return Ok(false);
            }
            // A record begins with the blank lines before it.
            let end = self.reader.position().byte() as usize;
            let written = self.text[before..end].trim_start_matches(['\r', '\n']);
            let start = end - written.len();
            self.line += input::lines(&self.text[self.start..start]).count();
            self.start = start;
            self.written = written.trim_end_matches(['\r', '\n']);
            if self.written.contains(['\r', '\n']) && self.written.matches('"').count() % 2 == 1 {
                return Err(ReadError::at(self.line, "a quote is not closed"));
            }
            if self.width() > 0 && announced_separator(self.written).is_none() {
                return Ok(true);
            }
        }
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
    pub fn field(&self, at: usize) -> &str {
        let field = self.record.get(at).unwrap_or("");
        let trimmed = field.trim();
        if trimmed.len() == field.len() || !self.written.contains('"') {
            return trimmed;
        }
        if self.written.contains(&format!("\"{}\"", field.replace('"', "\"\""))) {
            return field;
        }
        trimmed.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(trimmed)
    }

    /// Every field, blank ones too.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.record.len()).map(|at| self.field(at))
    }

    /// The number of fields up to the last that is not blank.
    pub fn width(&self) -> usize {
        (0..self.record.len()).rfind(|&at| !self.field(at).is_empty()).map_or(0, |last| last + 1)
    }
}
