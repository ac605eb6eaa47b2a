//! The lines of a file, with as much look-ahead as a grid needs.

use std::collections::VecDeque;
use std::io::BufRead;

use super::line::{Kind, classify};
use super::plain::{self, Plain};
use super::symbols::Symbols;
use crate::{Error, Result};

/// No line of a Sudoku file comes near this many bytes. One that reaches it is cut, and is invalid.
const LONGEST_LINE: usize = 1 << 16;

/// The bytes that reading a 9x9 puzzle may look ahead.
const LOOK_AHEAD: usize = 1 << 12;

#[derive(Clone, Debug)]
pub(super) struct Line {
    pub(super) number: usize,
    pub(super) text: String,
    pub(super) kind: Kind,
}

pub(super) struct Source<R> {
    input: R,
    ahead: VecDeque<Line>,
    lines_read: usize,
    after_carriage_return: bool,
    /// The bytes that can be taken without asking for more.
    buffered: usize,
    /// Whether asking for more may mean waiting.
    pub(super) is_live: bool,
    /// Joined grids that start before this line are known to line up.
    pub(super) in_step_before: usize,
    /// The symbols that the user named.
    pub(super) symbols: Option<Symbols>,
}

impl<R: BufRead> Source<R> {
    pub(super) fn new(input: R, symbols: Option<Symbols>) -> Self {
        Self {
            input,
            ahead: VecDeque::new(),
            lines_read: 0,
            after_carriage_return: false,
            buffered: 0,
            is_live: false,
            in_step_before: 0,
            symbols,
        }
    }

    /// Whether reading another puzzle may have to wait for the writer of a pipe.
    pub(super) fn may_wait(&self) -> bool {
        self.is_live && self.buffered < LOOK_AHEAD
    }

    /// The line that many places ahead.
    pub(super) fn peek(&mut self, index: usize) -> Result<Option<&Line>> {
        while self.ahead.len() <= index {
            let Some(mut text) = self.read_line()? else { break };
            // Files that were joined keep their byte-order marks, and those from DOS may end in Ctrl-Z.
            text.drain(..text.len() - text.trim_start_matches(['\u{feff}', '\u{1a}']).len());
            self.lines_read += 1;
            let is_cut = text.len() >= LONGEST_LINE;
            let kind =
                if is_cut { Kind::Word(0..text.len()) } else { classify(&text, self.symbols.as_ref()) };
            self.ahead.push_back(Line { number: self.lines_read, text, kind });
        }
        Ok(self.ahead.get(index))
    }

    pub(super) fn take(&mut self) -> Result<Option<Line>> {
        self.peek(0)?;
        Ok(self.ahead.pop_front())
    }

    /// Takes up to `most` lines that hold a plain 9x9 puzzle, straight from the buffer, and calls `each` with
    /// the line's number and the puzzle. If `bare`, a line must hold nothing else.
    pub(super) fn take_plain(
        &mut self,
        most: usize,
        bare: bool,
        mut each: impl FnMut(usize, Plain),
    ) -> Result<()> {
        if !self.ahead.is_empty() || self.is_live && self.buffered <= "\r\n".len() {
            return Ok(());
        }
        self.finish_line_end()?;
        let buffer = self.input.fill_buf().map_err(Error::new)?;
        let mut rest = buffer;
        for _ in 0..most {
            let among_fields = || if bare { None } else { plain::line_of_fields(rest) };
            let Some((puzzle, after)) = plain::bare_line(rest).or_else(among_fields) else { break };
            self.lines_read += 1;
            each(self.lines_read, puzzle);
            rest = after;
        }
        let used = buffer.len() - rest.len();
        self.buffered = rest.len();
        self.input.consume(used);
        Ok(())
    }

    fn finish_line_end(&mut self) -> Result<()> {
        if std::mem::take(&mut self.after_carriage_return)
            && self.input.fill_buf().map_err(Error::new)?.first() == Some(&b'\n')
        {
            self.input.consume(1);
        }
        Ok(())
    }

    fn read_line(&mut self) -> Result<Option<String>> {
        self.finish_line_end()?;
        let mut line = Vec::new();
        loop {
            let buffer = self.input.fill_buf().map_err(Error::new)?;
            if buffer.is_empty() && line.is_empty() {
                return Ok(None);
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            line.extend(&buffer[..length.min(LONGEST_LINE - line.len())]);
            self.after_carriage_return = buffer.get(length) == Some(&b'\r');
            let done = end.is_some() || buffer.is_empty();
            let used = length + usize::from(end.is_some());
            self.buffered = buffer.len() - used;
            self.input.consume(used);
            if done {
                return Ok(Some(
                    String::from_utf8(line)
                        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
                ));
            }
        }
    }
}
