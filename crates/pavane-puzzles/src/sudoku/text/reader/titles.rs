//! Telling the lines that stand above a puzzle from those that are one.

use std::io::BufRead;

use super::Reader;
use crate::Result;
use crate::sudoku::rules::SIDES;
use crate::sudoku::text::feature::Feature;
use crate::sudoku::text::line::Kind;
use crate::sudoku::text::source::Line;
use crate::sudoku::text::title::is_label;

impl<R: BufRead> Reader<R> {
    /// Holds the next puzzle to the kinds of rule that its title speaks of.
    pub(super) fn announce(&mut self, line: usize, title: &str) {
        for feature in Feature::named_in(title) {
            if let Ok(variant) = self.written.get_or_insert_with(|| Ok(self.given.clone())) {
                variant.announce(line, feature);
            }
            self.rules_hold = false;
        }
    }

    /// Takes lines of words that are too alike to be titles: as many as a grid has rows, of one length, and
    /// with as many digits or blanks. Says if there were such.
    pub(super) fn take_unreadable_grid(&mut self, first: &Line) -> Result<bool> {
        let is_row = |line: &Line| {
            let marks = line.text.chars().filter(|&c| c.is_ascii_digit() || c == '.').count();
            line.kind == Kind::Prose && line.text.len() == first.text.len() && marks >= *SIDES.start()
        };
        let mut rows = 0;
        while rows < *SIDES.end() && self.source.peek(rows)?.is_some_and(is_row) {
            rows += 1;
        }
        if rows < *SIDES.start() {
            return Ok(false);
        }
        for _ in 0..rows {
            self.source.take()?;
        }
        Ok(true)
    }

    /// Words among one-line puzzles are a bad line, which must keep its place, unless they repeat a title.
    pub(super) fn is_title(&mut self, line: &Line) -> Result<bool> {
        let word: String =
            line.text.chars().skip_while(|c| !c.is_alphabetic()).take_while(|c| c.is_alphabetic()).collect();
        let row_follows = self.source.peek(0)?.is_some_and(|next| match &next.kind {
            Kind::Cells(cells) => cells.len() <= *SIDES.end() && Some(cells.len()) != self.one_line_before,
            kind => matches!(kind, Kind::Ruling | Kind::Directive),
        });
        let repeats = !word.is_empty() && word == self.title_word;
        let is_named = is_label(&line.text) || line.text.trim() == "end";
        let title = self.one_line_before.is_none() || row_follows || repeats || is_named;
        if title {
            self.title_word = word;
        }
        Ok(title)
    }

    /// A count, a date or a label such as `A1` above a puzzle reads as a few cells, or a line of dashes as many.
    pub(super) fn is_short_title(&mut self, line: &Line, length: usize) -> Result<bool> {
        let dashes = line.text.trim().chars().all(|c| c == '-') && length <= *SIDES.end();
        let is_row = length == self.rules.side() && !line.text.contains(char::is_alphabetic);
        if self.one_line_before.is_some() && (!dashes || self.one_line_before == Some(length))
            || !dashes
                && (length > 10 || is_row || line.text.contains("..") || line.text.contains(['|', '│']))
        {
            return Ok(false);
        }
        Ok(match self.source.peek(1)?.map(|next| &next.kind) {
            Some(Kind::Cells(cells)) if cells.len() <= *SIDES.end() => !dashes && cells.len() > length + 2,
            Some(Kind::Word(_) | Kind::Cells(_)) => !self.seen_puzzle || dashes,
            Some(Kind::Empty) if length >= *SIDES.start() => {
                !matches!(self.source.peek(2)?.map(|next| &next.kind), Some(Kind::Cells(cells)) if cells.len() == length)
            }
            Some(_) => true,
            None => self.seen_puzzle,
        })
    }
}
