//! A judge's input: words apart by any white space.

use std::str::FromStr;

use crate::Result;
use crate::error::bail;

pub(super) struct Tokens<'a> {
    text: &'a str,
    /// What follows the last word taken.
    rest: &'a str,
    /// An offset and its line, so that lines are counted once.
    mark: (usize, usize),
}

fn is_space(c: char) -> bool {
    // Files from DOS may end in Ctrl-Z.
    c.is_whitespace() || matches!(c, '\u{1a}' | '\u{feff}')
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, rest: text, mark: (0, 1) }
    }

    /// The line of the last word taken.
    pub(super) fn line(&mut self) -> usize {
        let (from, line) = self.mark;
        let to = self.text.len() - self.rest.len();
        let ends_line = |&at: &usize| {
            self.text.as_bytes()[at] == b'\n' || self.text.as_bytes().get(at + 1) != Some(&b'\n')
        };
        let ends = memchr::memchr2_iter(b'\n', b'\r', &self.text.as_bytes()[from..to]).map(|at| from + at);
        self.mark = (to, line + ends.filter(ends_line).count());
        self.mark.1
    }

    /// The line of the next word.
    pub(super) fn next_line(&mut self) -> usize {
        self.rest = self.rest.trim_start_matches(is_space);
        self.line()
    }

    pub(super) fn peek(&self) -> Option<&'a str> {
        self.rest.trim_start_matches(is_space).split(is_space).next().filter(|word| !word.is_empty())
    }

    pub(super) fn word(&mut self, what: &str) -> Result<&'a str> {
        let rest = self.rest.trim_start_matches(is_space);
        let (word, rest) = rest.split_at(rest.find(is_space).unwrap_or(rest.len()));
        if word.is_empty() {
            bail!("the input ends where {what} should be");
        }
        self.rest = rest;
        Ok(word)
    }

    pub(super) fn number<T: FromStr>(&mut self, what: &str) -> Result<T> {
        let word = self.word(what)?;
        word.parse().or_else(|_| bail!("expected {what}, and found `{word}`"))
    }

    /// So many characters, from one word or several.
    pub(super) fn characters(&mut self, count: usize, what: &str) -> Result<String> {
        let mut characters = String::new();
        let mut length = 0;
        while length < count {
            let word = self.word(what)?;
            length += word.chars().count();
            characters += word;
        }
        if length > count {
            bail!("{what} should have {count} characters, and this or the line before has another number");
        }
        Ok(characters)
    }
}
