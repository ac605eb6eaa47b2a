//! The two layouts of OR-Library: a stream of numbers, by item or by option.

use std::str::SplitWhitespace;

use super::words::{AtLine, check_announced, content_lines};
use crate::input::ReadError;
use crate::{Cost, ItemId, Problem};

struct Numbers<'a, L> {
    lines: L,
    words: SplitWhitespace<'a>,
    line: usize,
}

fn numbers(text: &str) -> Numbers<'_, impl Iterator<Item = (usize, &str)>> {
    Numbers { lines: content_lines(text, '#'), words: "".split_whitespace(), line: 1 }
}

impl<'a, L: Iterator<Item = (usize, &'a str)>> Numbers<'a, L> {
    fn next_word(&mut self) -> Option<&'a str> {
        loop {
            if let Some(word) = self.words.next() {
                return Some(word);
            }
            let (number, line) = self.lines.next()?;
            self.line = number;
            self.words = line.split_whitespace();
        }
    }

    fn word(&mut self, what: &str) -> Result<&'a str, ReadError> {
        self.next_word()
            .ok_or_else(|| ReadError::at(self.line, format!("the file ends where {what} should be")))
    }

    fn whole(&mut self, what: &str) -> Result<usize, ReadError> {
        let word = self.word(what)?;
        word.parse().map_err(|_| ReadError::at(self.line, format!("expected {what}, found `{word}`")))
    }

    fn cost(&mut self) -> Result<Cost, ReadError> {
        self.word("a cost")?.parse().at_line(self.line)
    }

    fn header(&mut self, text: &str) -> Result<(Problem, usize), ReadError> {
        let items = self.whole("the number of items")?;
        let options = self.whole("the number of options")?;
        check_announced(items, "items", text)
            .and(check_announced(options, "options", text))
            .at_line(self.line)?;
        Ok((Problem::with_items(items).at_line(self.line)?, options))
    }

    /// Reads a length and that many numbers from 1 to `most`, which it gives from 0.
    fn list(&mut self, noun: &str, most: usize, mut each: impl FnMut(usize)) -> Result<(), ReadError> {
        for _ in 0..self.whole("the length of a list")? {
            match self.whole("a number in a list")? {
                number if (1..=most).contains(&number) => each(number - 1),
                number => {
                    return Err(ReadError::at(self.line, format!("{noun} {number} is not in 1 to {most}")));
                }
            }
        }
        Ok(())
    }

    fn end(&mut self) -> Result<(), ReadError> {
        let extra = |word| format!("`{word}` comes after all that the first two numbers announce");
        self.next_word().map_or(Ok(()), |word| Err(ReadError::at(self.line, extra(word))))
    }
}

pub(super) fn parse_rows(text: &str) -> Result<Problem, ReadError> {
    let mut numbers = numbers(text);
    let (mut problem, options) = numbers.header(text)?;
    let costs = (0..options).map(|_| numbers.cost()).collect::<Result<Vec<_>, _>>()?;
    let mut pairs = Vec::new();
    for item in problem.items() {
        numbers.list("option", options, |option| pairs.push((option as u32, item)))?;
    }
    numbers.end()?;
    add_options_by_pairs(&mut problem, options, pairs.iter().copied(), |option| Some(costs[option]))?;
    Ok(problem)
}

pub(super) fn parse_columns(text: &str) -> Result<Problem, ReadError> {
    let mut numbers = numbers(text);
    let (mut problem, options) = numbers.header(text)?;
    let mut entries = Vec::new();
    for _ in 0..options {
        let cost = numbers.cost()?;
        numbers.list("item", problem.item_count(), |item| entries.push((ItemId::new(item), None)))?;
        problem.add_option_with(entries.drain(..), Some(cost)).at_line(numbers.line)?;
    }
    numbers.end()?;
    Ok(problem)
}

/// Adds `options` options from (option, item) pairs in any order. A repeated pair counts once.
pub(super) fn add_options_by_pairs(
    problem: &mut Problem,
    options: usize,
    pairs: impl Iterator<Item = (u32, ItemId)> + Clone,
    cost: impl Fn(usize) -> Option<Cost>,
) -> Result<(), ReadError> {
    let grouped = crate::core::lists::Lists::grouped(options, ItemId::new(0), pairs);
    let mut items = Vec::new();
    for option in 0..options {
        items.extend_from_slice(&grouped[option]);
        items.sort_unstable();
        items.dedup();
        problem
            .add_option_with(items.drain(..).map(|item| (item, None)), cost(option))
            .map_err(ReadError::new)?;
    }
    Ok(())
}
