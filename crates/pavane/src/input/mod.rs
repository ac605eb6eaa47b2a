//! Text for every reader: its lines, its faults, and the files that it comes from.

#[cfg(feature = "files")]
mod file;

use std::borrow::Cow;
use std::fmt;
use std::io;
use std::path::Path;
use std::sync::Arc;

#[cfg(feature = "sqlite")]
pub(crate) use file::check_growth;
#[cfg(feature = "files")]
pub use file::{open, read_bytes, read_bytes_within, read_text, read_text_within};

/// The most bytes of text, after unzipping, that are read from a file.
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
    may_be_graph: bool,
    source: Option<Arc<io::Error>>,
}

impl ReadError {
    /// A fault of the input as a whole.
    pub fn new(cause: impl ToString) -> Self {
        Self {
            file: None,
            line: None,
            cause: cause.to_string(),
            is_ambiguous: false,
            may_be_graph: false,
            source: None,
        }
    }

    pub(crate) fn ambiguous(cause: impl ToString) -> Self {
        Self { is_ambiguous: true, ..Self::new(cause) }
    }

    /// Whether it may help to say how the input is meant: its format, or a solution's notation.
    pub fn is_ambiguous(&self) -> bool {
        self.is_ambiguous
    }

    pub(crate) fn of_graph(self) -> Self {
        Self { may_be_graph: true, ..self }
    }

    /// Whether it may help to say what is asked of a graph. If it is not ambiguous too, the input is one.
    pub fn may_be_graph(&self) -> bool {
        self.may_be_graph
    }

    /// A fault in one line.
    pub fn at(line: usize, cause: impl ToString) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }

    /// Adds the name of the file; `-` is standard input. A file inside a folder at `path` keeps its own name.
    pub fn in_file(self, path: &Path) -> Self {
        if self.file.as_ref().is_some_and(|file| Path::new(file).starts_with(path)) {
            return self;
        }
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

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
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

/// `str::trim`, but quick where there is nothing to trim.
#[inline]
pub(crate) fn trimmed(text: &str) -> &str {
    let is_ink = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
    if is_ink(text.as_bytes().first()) && is_ink(text.as_bytes().last()) { text } else { text.trim() }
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
