//! Turns files and standard input into text, for every reader.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

/// The most bytes of text, after unzipping, that [`read_text`] takes.
pub const MAX_TEXT: usize = 1 << 30;

/// Bad input: where it is, and what is wrong with it.
#[derive(Clone, Debug)]
pub struct ReadError {
    /// The file's name, once known.
    pub file: Option<String>,
    /// The line, counted from 1, if one line is at fault.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
    is_ambiguous: bool,
    source: Option<Arc<io::Error>>,
}

impl ReadError {
    /// A fault of the input as a whole.
    pub fn new(cause: impl ToString) -> Self {
        Self { file: None, line: None, cause: cause.to_string(), is_ambiguous: false, source: None }
    }

    pub(crate) fn ambiguous(cause: impl ToString) -> Self {
        Self { is_ambiguous: true, ..Self::new(cause) }
    }

    /// Whether it may help to say how the input is meant: its format, or a solution's notation.
    pub fn is_ambiguous(&self) -> bool {
        self.is_ambiguous
    }

    /// A fault in one line.
    pub fn at(line: usize, cause: impl ToString) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }

    /// Adds the name of the file; `-` is standard input.
    pub fn in_file(self, path: &Path) -> Self {
        let name = if is_stdin(path) { "<stdin>".into() } else { path.display().to_string() };
        Self { file: Some(name), ..self }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file}: ")?;
        }
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        // A cause quotes the input, which may be one endless word or hold terminal controls.
        let end = self.cause.char_indices().nth(500).map_or(self.cause.len(), |(at, _)| at);
        write!(f, "{}{}", shown(&self.cause[..end]), if end < self.cause.len() { "..." } else { "" })
    }
}

impl std::error::Error for ReadError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        let plain = Self::new(&error);
        Self { source: Some(Arc::new(error)), ..plain }
    }
}

impl PartialEq for ReadError {
    fn eq(&self, other: &Self) -> bool {
        (&self.file, self.line, &self.cause) == (&other.file, other.line, &other.cause)
    }
}

impl Eq for ReadError {}

/// Whether a terminal acts on a character, or reorders the line for it, instead of showing it.
pub fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// Text from a file as a terminal may show it: each control character is spelled out, as in JSON.
pub fn shown(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
    }
    let mut shown = String::new();
    for c in text.chars() {
        match c {
            '\t' | '\n' | '\r' => shown.extend(c.escape_default()),
            _ if is_control(c) => shown += &format!("\\u{:04x}", u32::from(c)),
            _ => shown.push(c),
        }
    }
    shown.into()
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Opens a file, or standard input for `-`, as a stream of UTF-8.
///
/// Gzip is unpacked, UTF-16 with a byte-order mark is converted, and the mark is dropped.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>, ReadError> {
    let open = || -> io::Result<Box<dyn Read + Send>> {
        let source: Box<dyn Read + Send> =
            if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = BufReader::new(source);
        let bytes: Box<dyn Read + Send> = match bytes.fill_buf()? {
            [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(bytes)),
            _ => Box::new(bytes),
        };
        Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)))
    };
    open().map_err(|error| ReadError::from(error).in_file(path))
}

/// Reads the whole of what [`open`] gives, up to [`MAX_TEXT`].
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, ReadError> {
    let fail = |error: ReadError| error.in_file(path);
    let too_long = || fail(ReadError::new("the input passes the limit of 1 GiB of text"));
    let size = std::fs::metadata(path).map_or(0, |file| file.len());
    if size > MAX_TEXT as u64 {
        return Err(too_long());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    let mut stream = open(path)?;
    let mut take = |limit, bytes: &mut _| {
        stream.by_ref().take(limit).read_to_end(bytes).map_err(|error| fail(error.into()))
    };
    if take(MAX_TEXT as u64, &mut bytes)? == MAX_TEXT && take(1, &mut Vec::new())? > 0 {
        return Err(too_long());
    }
    Ok(bytes)
}

/// Like [`read_bytes`], for a file that must be text.
pub fn read_text(path: &Path) -> Result<String, ReadError> {
    into_text(read_bytes(path)?).map_err(|error| error.in_file(path))
}

/// Checks that bytes are UTF-8 text.
pub fn into_text(bytes: Vec<u8>) -> Result<String, ReadError> {
    let not_text = |bytes: &[u8], at: usize| {
        let line = 1 + memchr::memchr_iter(b'\n', &bytes[..at]).count();
        ReadError::at(line, "this is not UTF-8 text; save the file as UTF-8")
    };
    if let Some(at) = memchr::memchr(0, &bytes) {
        return Err(not_text(&bytes, at));
    }
    String::from_utf8(bytes).map_err(|error| not_text(error.as_bytes(), error.utf8_error().valid_up_to()))
}

/// The lines of `text` with their numbers from 1. A line ends in LF, CRLF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let mut rest = text;
    (1..).map_while(move |number| {
        if rest.is_empty() {
            return None;
        }
        let (line, tail) =
            rest.split_at(memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len()));
        rest = tail.strip_prefix("\r\n").or(tail.get(1..)).unwrap_or("");
        Some((number, line))
    })
}
