//! The text of the answers to one chunk.

use pavane::report::{self, Exact};
use serde::Serialize;

use super::{Job, Summary, Task};
use crate::Error;
use crate::sudoku::text::chunk::{Chunk, Form, Record};
use crate::sudoku::text::layout;
use crate::sudoku::{Layout, Sudoku};

/// One answer as JSON.
#[derive(Serialize)]
struct Reply<'a> {
    line: usize,
    status: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<Exact<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grid: Option<String>,
}

/// The answers to one chunk.
#[derive(Default)]
pub(super) struct Page {
    pub(super) text: Vec<u8>,
    pub(super) notes: Vec<Error>,
    pub(super) summary: Summary,
    pub(super) stopped: bool,
    /// Whether the first answer, and whether the last, takes several lines.
    pub(super) tall: (bool, bool),
}

impl Page {
    pub(super) fn judge_minimal(
        &mut self,
        chunk: &Chunk,
        record: &Record,
        spare: Option<Vec<usize>>,
    ) -> &'static str {
        let Some(spare) = spare else {
            self.stopped = true;
            return "stopped";
        };
        if spare.is_empty() {
            return "minimal";
        }
        // A note is cut at some length, so a long list takes several.
        for cells in spare.chunks(60) {
            self.notes
                .push(Error::at(record.line, format!("spare clues: {}", chunk.rules.cell_names(cells))));
        }
        "not-minimal"
    }

    /// Answers a puzzle that is at fault.
    pub(super) fn refuse(&mut self, chunk: &Chunk, record: &Record, job: &Job, error: Error) {
        self.summary.invalid += 1;
        self.notes.push(error);
        self.write(chunk, record, job, &[], None, "invalid");
    }

    pub(super) fn write_reply(&mut self, reply: &impl Serialize) {
        self.summary.puzzles += 1;
        report::write_line(&mut self.text, reply).expect("memory takes any text");
    }

    /// Starts an answer. One that is tall has an empty line before it, and after it unless it `ends_short`.
    pub(super) fn start(&mut self, is_tall: bool, ends_short: bool) {
        if self.summary.puzzles == 0 {
            self.tall.0 = is_tall;
        } else if is_tall || self.tall.1 {
            self.text.push(b'\n');
        }
        self.summary.puzzles += 1;
        self.tall.1 = is_tall && !ends_short;
    }

    fn write_json(&mut self, chunk: &Chunk, record: &Record, clues: &[u8], grid: Option<&[u8]>, word: &str) {
        let (status, count) = match word.strip_suffix('+') {
            _ if word.is_empty() => ("unique", None),
            Some(count) => ("at-least", Some(count)),
            None if word.starts_with(char::is_numeric) => ("complete", Some(word)),
            None => (word, None),
        };
        let grid = grid.map(|grid| {
            let symbols = Sudoku::read(&chunk.rules, &record.form, clues).symbols();
            layout::write(Layout::Line, &chunk.rules, &symbols, clues, grid)
        });
        self.write_reply(&Reply { line: record.line, status, count: count.map(Exact), grid });
    }

    /// Writes one answer: a grid, a word, or a grid and a word after it.
    #[inline]
    pub(super) fn write(
        &mut self,
        chunk: &Chunk,
        record: &Record,
        job: &Job,
        clues: &[u8],
        grid: Option<&[u8]>,
        word: &str,
    ) {
        if job.json {
            return self.write_json(chunk, record, clues, grid, word);
        }
        let drawn = if let Form::Drawn(drawn) = &record.form { Some(drawn) } else { None };
        let shows_grids = matches!(job.task, Task::Solve | Task::Minimize);
        let tall = shows_grids
            && match job.layout {
                Layout::Same => drawn.is_some_and(|drawn| !drawn.template.is_one_line() || drawn.sets_rules),
                layout => layout != Layout::Line || drawn.is_some_and(|drawn| drawn.sets_rules),
            };
        let one_line = job.layout == Layout::Line
            || job.layout == Layout::Same && drawn.is_none_or(|drawn| drawn.template.is_one_line());
        self.start(tall || job.task == (Task::Hint { to_digit: true }), one_line && tall);
        if let Some(drawn) = drawn.filter(|_| shows_grids || job.keep_text) {
            self.text.extend(drawn.before.bytes());
        }
        match (grid, &record.form, job.layout) {
            (None, ..) => {}
            (Some(grid), &Form::Plain(blank), Layout::Same | Layout::Line) => {
                self.text.extend(grid.iter().map(|&digit| if digit == 0 { blank } else { b'0' + digit }));
            }
            (Some(grid), Form::Drawn(drawn), Layout::Same)
                if !chunk.rules.has_candidates() || !grid.contains(&0) =>
            {
                self.text.extend(drawn.template.fill(clues, grid).bytes())
            }
            (Some(grid), form, layout) => {
                let symbols = Sudoku::read(&chunk.rules, form, clues).symbols();
                let layout = if layout == Layout::Same && !one_line { Layout::Grid } else { layout };
                self.text.extend(layout::write(layout, &chunk.rules, &symbols, clues, grid).bytes());
            }
        }
        if grid.is_some() && !word.is_empty() {
            self.text.push(if one_line { b' ' } else { b'\n' });
        }
        self.text.extend_from_slice(word.as_bytes());
        if let Some(drawn) = drawn {
            self.text.extend(drawn.after.bytes());
        }
        self.text.push(b'\n');
    }
}
