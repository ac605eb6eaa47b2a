//! Cutting a file into puzzles, a chunk at a time.

mod puzzle;
mod titles;

use std::io::BufRead;
use std::sync::Arc;

use super::chunk::{Chunk, Form, Record};
use super::line::Kind;
use super::source::{Line, Source};
use super::variant::{LONGEST_HEADING, Variant};
use crate::error::Blame;
use crate::sudoku::Rules;
use crate::{Error, Result};

pub(in crate::sudoku) struct Reader<R> {
    source: Source<R>,
    given: Variant,
    keep_text: bool,
    /// The rules written in the file, while they hold.
    written: Option<Result<Variant>>,
    /// The last puzzle's rules, and whether they still hold.
    rules: Arc<Rules>,
    rules_hold: bool,
    /// The cells in the puzzle on the line before, if one was there.
    one_line_before: Option<usize>,
    /// The first word of the last title.
    title_word: String,
    seen_puzzle: bool,
    /// A puzzle that did not fit the last chunk.
    held: Option<Chunk>,
    /// What ended the reading in the midst of the last chunk.
    fault: Option<Error>,
}

impl<R: BufRead> Reader<R> {
    /// `given` applies to every puzzle. `keep_text` keeps titles, ids and ratings.
    pub(in crate::sudoku) fn new(input: R, given: Variant, keep_text: bool) -> Self {
        let classic = Arc::new(Rules::with_boxes(3, 3).expect("9 is a side"));
        Self {
            source: Source::new(input, given.symbols.clone()),
            given,
            keep_text,
            written: None,
            rules: classic,
            rules_hold: false,
            one_line_before: None,
            title_word: String::new(),
            seen_puzzle: false,
            held: None,
            fault: None,
        }
    }

    /// Says whether the input may pause, as a pipe does.
    pub(in crate::sudoku) fn set_live(&mut self, is_live: bool) {
        self.source.is_live = is_live;
    }

    pub(in crate::sudoku) fn may_wait(&self) -> bool {
        self.source.may_wait()
    }

    /// The next puzzles: as many as share their rules and can be read without waiting, up to `size` of those
    /// rules. Their cells go into the empty vector `room`.
    pub(in crate::sudoku) fn chunk(
        &mut self,
        size: impl Fn(&Rules) -> usize,
        room: Vec<u8>,
    ) -> Result<Option<Chunk>> {
        if let Some(fault) = self.fault.take() {
            return Err(fault);
        }
        let first = match self.held.take() {
            Some(held) => Some(held),
            None => self.puzzle()?,
        };
        let Some(mut chunk) = first else { return Ok(None) };
        let size = size(&chunk.rules);
        let first_cells = std::mem::replace(&mut chunk.cells, room);
        chunk.cells.reserve(size * chunk.rules.cell_count());
        chunk.cells.extend(first_cells);
        chunk.records.reserve(size);
        self.fault = self.fill(&mut chunk, size).err();
        Ok(Some(chunk))
    }

    fn fill(&mut self, chunk: &mut Chunk, size: usize) -> Result<()> {
        while chunk.records.len() < size {
            if self.one_line_before == Some(chunk.rules.cell_count())
                && chunk.rules.span() == 9
                && Arc::ptr_eq(&self.rules, &chunk.rules)
                && self.rules_hold
                && self.variant().is_ok_and(|v| v.symbols.is_none())
            {
                self.source.take_plain(size - chunk.records.len(), self.keep_text, |line, puzzle| {
                    puzzle.push_digits(&mut chunk.cells);
                    chunk.records.push(Record { line, form: Form::Plain(puzzle.blank) });
                })?;
            }
            if chunk.records.len() == size || self.may_wait() {
                break;
            }
            let Some(next) = self.puzzle()? else { break };
            if !Arc::ptr_eq(&next.rules, &chunk.rules) {
                self.held = Some(next);
                break;
            }
            chunk.cells.extend(next.cells);
            chunk.records.extend(next.records);
        }
        Ok(())
    }

    /// Whether nothing but empty lines and comments is left.
    pub(in crate::sudoku) fn is_done(&mut self) -> Result<bool> {
        if self.fault.is_some() {
            return Ok(true);
        }
        for index in 0..8 {
            match self.source.peek(index)? {
                None => return Ok(self.held.is_none()),
                Some(line) if matches!(line.kind, Kind::Empty | Kind::Comment) => {}
                Some(_) => break,
            }
        }
        Ok(false)
    }

    fn variant(&self) -> Result<&Variant> {
        self.written.as_ref().map_or(Ok(&self.given), |written| written.as_ref().map_err(Error::clone))
    }

    /// Ends a run of one-line puzzles, and with it the rules written above them.
    fn end_paragraph(&mut self) {
        self.one_line_before = None;
        if self.written.take().is_some() {
            self.rules_hold = false;
            self.source.symbols = self.given.symbols.clone();
        }
    }

    /// The next puzzle, as a chunk of one.
    fn puzzle(&mut self) -> Result<Option<Chunk>> {
        let mut before = String::new();
        let mut frame = String::new();
        let mut rules_line = None;
        // In a .sdk file, a player's progress follows the puzzle.
        let mut is_progress = false;
        while let Some(line) = self.source.peek(0)?.cloned() {
            let length = match &line.kind {
                Kind::Word(word) => line.text[word.clone()].chars().count(),
                Kind::Cells(cells) => cells.len(),
                _ => 0,
            };
            if length > 0 && !self.is_short_title(&line, length)? {
                let chunk = self.take_puzzle(&line, length, std::mem::take(&mut before), &frame)?;
                if std::mem::take(&mut is_progress) {
                    continue;
                }
                return Ok(Some(chunk));
            }
            if before.len() > LONGEST_HEADING {
                return Err(Error::at(line.number, "over 1 MiB of rules and titles stand above one puzzle"));
            }
            if self.take_unreadable_grid(&line)? {
                self.end_paragraph();
                return Ok(Some(self.invalid(
                    Error::new("these lines may be a grid, but cannot be read as one"),
                    line.number,
                )));
            }
            self.source.take()?;
            if line.kind == Kind::Prose && !self.is_title(&line)? {
                return Ok(Some(self.invalid(Error::new("this line holds no puzzle"), line.number)));
            }
            if line.kind != Kind::Comment && self.one_line_before.is_some() {
                self.end_paragraph();
            }
            match line.kind {
                Kind::Directive => {
                    rules_line.get_or_insert(line.number);
                    self.read_directive(&line, &mut before);
                }
                Kind::Ruling => frame = line.text + "\n",
                Kind::Empty => frame.clear(),
                kind => {
                    if kind != Kind::Comment {
                        is_progress = line.text.trim().eq_ignore_ascii_case("[state]");
                        self.announce(line.number, &line.text);
                    }
                    if self.keep_text {
                        before += &(line.text + "\n");
                    }
                }
            }
        }
        let orphan =
            Error::new("no grid follows these rules: rules go above their grid, which may be all blanks");
        Ok(rules_line.map(|line| self.invalid(self.variant().err().unwrap_or(orphan), line)))
    }

    fn read_directive(&mut self, line: &Line, echo: &mut String) {
        let (mut variant, earlier) = match self.written.take() {
            Some(Ok(variant)) => (variant, Ok(())),
            Some(Err(error)) => (self.given.clone(), Err(error)),
            None => (self.given.clone(), Ok(())),
        };
        let read = variant.read(line, &mut self.source, echo).on_line(line.number);
        self.source.symbols = variant.symbols.clone();
        self.written = Some(earlier.and(read).map(|()| variant));
        self.rules_hold = false;
    }

    fn invalid(&self, error: Error, line: usize) -> Chunk {
        let form = Form::Invalid(Box::new(error.on_line(line)));
        Chunk { rules: self.rules.clone(), cells: Vec::new(), records: vec![Record { line, form }] }
    }
}
