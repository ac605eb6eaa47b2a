//! One puzzle, from its first line to its clues and rules.

use std::borrow::Cow;
use std::io::BufRead;
use std::sync::Arc;

use super::Reader;
use crate::error::bail;
use crate::sudoku::Rules;
use crate::sudoku::board::SAMURAI_CELLS;
use crate::sudoku::rules::SIDES;
use crate::sudoku::text::chunk::{Chunk, Drawn, Form, Record};
use crate::sudoku::text::layout::{self, Layout, Template};
use crate::sudoku::text::line::{Kind, check_margins, side_of};
use crate::sudoku::text::plain::Plain;
use crate::sudoku::text::rows::{Drawing, are_rows, take_grid};
use crate::sudoku::text::source::Line;
use crate::sudoku::text::symbols::{Symbols, replace_stand_ins};
use crate::sudoku::text::variant::{Variant, require};
use crate::sudoku::text::{killer, pencil, samurai};
use crate::{Error, Result};

impl<R: BufRead> Reader<R> {
    /// The puzzle that starts on `line`, which has `length` cells. `frame` is any ruling above it.
    pub(super) fn take_puzzle(
        &mut self,
        line: &Line,
        length: usize,
        mut before: String,
        frame: &str,
    ) -> Result<Chunk> {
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
                Error::at(
                    line,
                    format!("`{}` at {name} is neither a blank nor one of {all}", symbol.escape_debug()),
                )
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
}
