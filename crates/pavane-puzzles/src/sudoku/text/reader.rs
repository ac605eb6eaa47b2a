//! Cutting a file into puzzles, a chunk at a time.

use std::borrow::Cow;
use std::io::BufRead;
use std::sync::Arc;

use super::feature::Feature;
use super::layout::{self, Layout, Template};
use super::line::{Kind, check_margins, side_of};
use super::plain::Plain;
use super::rows::{Drawing, are_rows, take_grid};
use super::source::{Line, Source};
use super::symbols::{Symbols, replace_stand_ins};
use super::title::is_label;
use super::variant::{LONGEST_HEADING, Variant, require};
use super::{killer, pencil, samurai};
use crate::error::{Blame, bail};
use crate::sudoku::Rules;
use crate::sudoku::board::SAMURAI_CELLS;
use crate::sudoku::rules::SIDES;
use crate::{Error, Result};

/// Consecutive puzzles under the same rules.
pub(in crate::sudoku) struct Chunk {
    pub(in crate::sudoku) rules: Arc<Rules>,
    /// The clues of the valid records, end to end.
    pub(in crate::sudoku) cells: Vec<u8>,
    pub(in crate::sudoku) records: Vec<Record>,
}

impl Chunk {
    /// Each record with its clues, which are empty for an invalid one.
    pub(in crate::sudoku) fn entries(&self) -> impl Iterator<Item = (&Record, &[u8])> {
        let mut grids = self.cells.chunks_exact(self.rules.cell_count());
        self.records.iter().map(move |record| match record.form {
            Form::Invalid(_) => (record, &[][..]),
            _ => (record, grids.next().unwrap_or_default()),
        })
    }
}

/// One place in the output.
pub(in crate::sudoku) struct Record {
    pub(in crate::sudoku) line: usize,
    pub(in crate::sudoku) form: Form,
}

pub(in crate::sudoku) enum Form {
    /// 81 characters of `1-9` and this blank: the common case, which needs no text kept.
    Plain(u8),
    Drawn(Box<Drawn>),
    Invalid(Box<Error>),
}

/// A puzzle's own text, and what stood round it.
pub(in crate::sudoku) struct Drawn {
    pub(in crate::sudoku) template: Template,
    /// Its rules, and its titles and id if those are kept.
    pub(in crate::sudoku) before: String,
    /// Its rating, if that is kept.
    pub(in crate::sudoku) after: String,
    /// Whether rules are written directly above it.
    pub(in crate::sudoku) sets_rules: bool,
}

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

    /// Holds the next puzzle to the kinds of rule that its title speaks of.
    fn announce(&mut self, line: usize, title: &str) {
        for feature in Feature::named_in(title) {
            if let Ok(variant) = self.written.get_or_insert_with(|| Ok(self.given.clone())) {
                variant.announce(line, feature);
            }
            self.rules_hold = false;
        }
    }

    /// Takes lines of words that are too alike to be titles: as many as a grid has rows, of one length, and
    /// with as many digits or blanks. Says if there were such.
    fn take_unreadable_grid(&mut self, first: &Line) -> Result<bool> {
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
    fn is_title(&mut self, line: &Line) -> Result<bool> {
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
    fn is_short_title(&mut self, line: &Line, length: usize) -> Result<bool> {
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

    fn take_puzzle(&mut self, line: &Line, length: usize, mut before: String, frame: &str) -> Result<Chunk> {
        self.seen_puzzle = true;
        if killer::is_string(&line.text) {
            self.source.take()?;
            return Ok(self
                .read_killer(line, before)
                .unwrap_or_else(|error| self.invalid(error, line.number)));
        }
        let known_side = self.variant().ok().and_then(Variant::side);
        let is_samurai = self.variant().is_ok_and(Variant::expects_samurai);
        let may_be_samurai = is_samurai || known_side.is_none_or(|side| side == 9);
        let mut special = None;
        if may_be_samurai {
            special = samurai::take_lines(&mut self.source, length, is_samurai)?;
        }
        if special.is_none() {
            special = pencil::take_rows(&mut self.source, length)?.map(Ok);
        }
        let is_row = match (&line.kind, known_side) {
            _ if special.is_some() => true,
            (Kind::Word(_), _) => false,
            _ if length > *SIDES.end() + 1 || Some(length) == self.one_line_before => false,
            (_, Some(side)) if length == side || Some(side) == side_of(length) => length == side,
            _ if length == 16 || length == 36 => are_rows(&mut self.source, length)?,
            // Among one-line puzzles, only a second row of the same length shows that a grid has begun.
            _ if self.one_line_before.is_some() => {
                matches!(self.source.peek(1)?, Some(Line { kind: Kind::Cells(next), .. }) if next.len() == length)
            }
            _ => true,
        };
        let mut after = String::new();
        let sets_rules = self.written.is_some() && !before.is_empty();
        let mut margins = Ok(Vec::new());
        let drawing = if let Some(drawing) = special {
            drawing.map(
                |drawing| if drawing.slots.len() == SAMURAI_CELLS { drawing.below(frame) } else { drawing },
            )
        } else if is_row {
            let variant = self.written.as_ref().and_then(|written| written.as_ref().ok());
            take_grid(&mut self.source, variant.unwrap_or(&self.given))?.map(|drawing| drawing.below(frame))
        } else {
            self.source.take()?;
            if side_of(length).is_some() || self.one_line_before.is_none() {
                self.one_line_before = Some(length);
            }
            match &line.kind {
                Kind::Word(word) => {
                    margins = check_margins(&line.text, word);
                    if self.keep_text {
                        before += &line.text[..word.start];
                        after += line.text[word.end..].trim_end();
                    }
                    let text = line.text[word.clone()].to_owned();
                    if let Some(puzzle) = text.as_bytes().try_into().ok().and_then(Plain::new)
                        && before.len() + after.len() == 0
                        && margins.as_ref().is_ok_and(Vec::is_empty)
                        && self.variant().is_ok_and(|variant| variant.symbols.is_none())
                        && let Ok(rules) = self.rules_for(9, false)
                    {
                        let mut cells = Vec::new();
                        let form = Form::Plain(puzzle.blank);
                        puzzle.push_digits(&mut cells);
                        return Ok(Chunk { rules, cells, records: vec![Record { line: line.number, form }] });
                    }
                    Ok(Drawing::of_characters(text))
                }
                Kind::Cells(cells) => Ok(Drawing { text: line.text.clone(), slots: cells.clone() }),
                _ => unreachable!("only these kinds have cells"),
            }
        };
        let drawing =
            drawing.map(|it| if may_be_samurai { samurai::without_gaps(it, is_samurai) } else { it });
        let first_line = line.number - usize::from(is_row && !frame.is_empty());
        let read = self.variant().and(drawing).and_then(|drawing| self.read_cells(drawing, first_line));
        let read = read.and_then(|read| {
            for feature in margins? {
                require(feature, &read.0)?;
            }
            Ok(read)
        });
        if is_row {
            self.end_paragraph();
        }
        Ok(match read {
            Ok((rules, cells, template)) => {
                let form = Form::Drawn(Box::new(Drawn { template, before, after, sets_rules }));
                Chunk { rules, cells, records: vec![Record { line: line.number, form }] }
            }
            Err(error) => self.invalid(error, line.number),
        })
    }

    /// A killer string is a one-line puzzle with cages of its own.
    fn read_killer(&mut self, line: &Line, before: String) -> Result<Chunk> {
        self.one_line_before.get_or_insert(81);
        let mut variant = self.variant()?.clone();
        let side = killer::read(&line.text, line.number, &mut variant)?;
        let rules = variant.rules(side)?;
        if rules.is_samurai() {
            bail!("a killer string is one grid, and no Samurai");
        }
        let Drawing { text, slots } = Drawing::of_characters(".".repeat(side * side));
        let symbols = variant.symbols.unwrap_or_else(|| Symbols::usual(side));
        let template = Template { text, slots, symbols, unsolved: Some(line.text.trim().to_owned()) };
        let sets_rules = self.written.is_some() && !before.is_empty();
        let form = Form::Drawn(Box::new(Drawn { template, before, after: String::new(), sets_rules }));
        let records = vec![Record { line: line.number, form }];
        Ok(Chunk { rules: Arc::new(rules), cells: vec![0; side * side], records })
    }

    fn rules_for(&mut self, side: usize, is_samurai: bool) -> Result<Arc<Rules>> {
        if !self.rules_hold || self.rules.side() != side || self.rules.is_samurai() != is_samurai {
            self.rules_hold = false;
            let mut variant = Cow::Borrowed(self.variant()?);
            if variant.samurai && !is_samurai {
                bail!("the grid is {side}x{side}, and its rules are for a Samurai");
            }
            if is_samurai {
                variant.to_mut().samurai = true;
            }
            let rules = variant.rules(side)?;
            if rules != *self.rules {
                self.rules = Arc::new(rules);
            }
            self.rules_hold = true;
        }
        Ok(self.rules.clone())
    }

    fn read_cells(&mut self, drawing: Drawing, first_line: usize) -> Result<(Arc<Rules>, Vec<u8>, Template)> {
        let Drawing { text, slots } = drawing;
        let mut texts: Vec<&str> = slots.iter().map(|slot| &text[slot.clone()]).collect();
        if pencil::are_marks(&texts) && self.variant()?.side().is_none_or(|side| side == 9) {
            return self.read_pencil_marks(&texts, !text.contains('\n'));
        }
        let is_samurai = slots.len() == SAMURAI_CELLS;
        let Some(side) = side_of(slots.len()).or(is_samurai.then_some(9)) else {
            bail!(
                "{} cells make no grid: a 9x9 puzzle has 81, and any other a square from 16 to 1296",
                slots.len()
            );
        };
        let rules = self.rules_for(side, is_samurai)?;
        let named = self.variant()?.symbols.clone();
        replace_stand_ins(&mut texts, side, named.as_ref());
        let symbols = named.map_or_else(|| Symbols::detect(&texts, side, Template::is_spaced(&slots)), Ok)?;
        let mut known = [None; 256];
        let digit = |(cell, symbol): (usize, &&str)| {
            let read = || symbols.read(symbol, side);
            let digit = match symbol.as_bytes() {
                &[byte] => *known[usize::from(byte)].get_or_insert_with(read),
                _ => read(),
            };
            digit.ok_or_else(|| {
                let name = rules.cell_name(cell);
                let all = symbols.describe(side);
                let line = first_line + text[..slots[cell].start].matches('\n').count();
                Error::new(format!(
                    "`{}` at {name} is neither a blank nor one of {all}",
                    symbol.escape_debug()
                ))
                .on_line(line)
            })
        };
        let cells = texts.iter().enumerate().map(digit).collect::<Result<_>>()?;
        Ok((rules, cells, Template { text, slots, symbols, unsolved: None }))
    }

    /// The answer to pencil marks is laid out as a plain grid.
    fn read_pencil_marks(
        &mut self,
        marks: &[&str],
        one_line: bool,
    ) -> Result<(Arc<Rules>, Vec<u8>, Template)> {
        let plain = self.rules_for(9, false)?;
        let (rules, clues) = pencil::read(marks, &plain)?;
        let symbols = Symbols::usual(9);
        let layout = if one_line { Layout::Line } else { Layout::Grid };
        let Drawing { text, slots } =
            Drawing::of_characters(layout::write(layout, &plain, &symbols, &clues, &clues));
        let rules = if rules.has_candidates() { Arc::new(rules) } else { plain };
        Ok((rules, clues, Template { text, slots, symbols, unsolved: None }))
    }

    fn invalid(&self, error: Error, line: usize) -> Chunk {
        let form = Form::Invalid(Box::new(error.on_line(line)));
        Chunk { rules: self.rules.clone(), cells: Vec::new(), records: vec![Record { line, form }] }
    }
}
