//! A line an option: `name: item item ... |cost`.

use super::words::{AtLine, Draft};
use crate::input::{self, ReadError};
use crate::{Cost, Problem};

/// The characters outside brackets and quotes, which hold a name or an item together, with their places.
struct Outside<'a> {
    text: &'a str,
    chars: std::str::CharIndices<'a>,
    depth: usize,
    starts_word: bool,
}

fn outside(text: &str) -> Outside<'_> {
    Outside { text, chars: text.char_indices(), depth: 0, starts_word: true }
}

impl Iterator for Outside<'_> {
    type Item = (usize, char);

    fn next(&mut self) -> Option<(usize, char)> {
        loop {
            let (at, c) = self.chars.next()?;
            let starts_word = std::mem::replace(&mut self.starts_word, separates(c));
            match c {
                '(' | '[' | '{' => self.depth += 1,
                ')' | ']' | '}' if self.depth > 0 => self.depth -= 1,
                _ if self.depth > 0 => {}
                '"' | '\'' if starts_word && self.text[at + 1..].contains(c) => {
                    _ = self.chars.find(|next| next.1 == c)
                }
                _ => return Some((at, c)),
            }
        }
    }
}

fn separates(c: char) -> bool {
    c == ',' || c == ';' || c.is_whitespace()
}

fn unquoted(word: &str) -> &str {
    word.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(word)
}

/// Splits at the first colon that ends a word, so that `file.py::test[a: b]` stays whole.
pub(super) fn split_label(line: &str) -> Option<(&str, &str)> {
    let ends_name =
        |&(at, c): &(usize, char)| c == ':' && line[at + 1..].chars().next().is_none_or(char::is_whitespace);
    // A name may open a bracket that it never closes.
    let (at, _) = outside(line).find(ends_name).or_else(|| line.char_indices().find(ends_name))?;
    Some((line[..at].trim_end(), &line[at + 1..]))
}

fn split_line(line: &str) -> Result<(&str, &str, Option<Cost>), String> {
    let (name, rest) = match (split_label(line), line.split_once(':')) {
        (Some(parts), _) => parts,
        (None, Some(parts)) if !parts.1.contains(':') => parts,
        (None, Some(_)) => return Err("no colon ends the name: write `name: item item ...`".into()),
        (None, None) => {
            return Err(
                "there is no colon: write `name: item item ...`, and start a title or comment with `#`"
                    .into(),
            );
        }
    };
    let name = unquoted(name.trim_end());
    let Some((bar, _)) = rest.contains('|').then(|| outside(rest).find(|next| next.1 == '|')).flatten()
    else {
        return Ok((name, rest.trim(), None));
    };
    let cost = rest[bar + 1..].trim().parse::<Cost>().map_err(|error| error.to_string())?;
    Ok((name, rest[..bar].trim(), Some(cost)))
}

/// Splits at spaces, commas and semicolons, except inside brackets or quotes: `(1,2)` is one item.
fn split_items<'a>(list: &'a str, items: &mut Vec<&'a str>) -> Result<(), String> {
    let braced = list.strip_prefix('{').and_then(|inner| inner.strip_suffix('}'));
    let list = braced.filter(|_| outside(list).next().is_none()).unwrap_or(list);
    let mut chars = outside(list);
    let mut start = 0;
    for (at, c) in chars.by_ref().filter(|next| separates(next.1)).chain([(list.len(), ' ')]) {
        match &list[start..at] {
            "" => {}
            "#" | "//" => return Err("a comment needs a line of its own".into()),
            item if item.ends_with(':') => {
                return Err(format!(
                    "`{item}` may end the name or be an item; put the name in double quotes"
                ));
            }
            item => items.push(unquoted(item)),
        }
        start = at + c.len_utf8();
    }
    if chars.depth > 0 {
        return Err("a bracket is not closed; put an item that opens one in double quotes".into());
    }
    Ok(())
}

pub(super) fn parse(text: &str) -> Result<Problem, ReadError> {
    let mut draft = Draft::default();
    let mut names = Vec::new();
    let mut items = Vec::new();
    let mut doubts = Doubts::default();
    for (number, line) in input::lines(text) {
        let line = line.trim();
        if line.is_empty() || line.starts_with('#') {
            doubts.see_comment(number, line);
            continue;
        }
        let (name, list, cost) = split_line(line).at_line(number)?;
        split_items(list, &mut names).at_line(number)?;
        doubts.see_option(number, name, &names);
        for name in names.drain(..) {
            items.push(draft.item(name).at_line(number)?);
        }
        draft.add_set(number, name, &items, cost)?;
        items.clear();
    }
    doubts.settle()?;
    Ok(draft.problem)
}

/// Lines that only the whole file shows to be in doubt.
#[derive(Default)]
struct Doubts {
    /// A comment such as `#101: a b`, which is no option put out of use unless others are numbered too.
    hash_name: Option<usize>,
    has_numbered_option: bool,
    /// An option such as `A: [1, 2]`, which is a list unless other options have items beside such a one.
    bracketed: Option<usize>,
    has_plain_option: bool,
}

impl Doubts {
    fn see_comment(&mut self, number: usize, line: &str) {
        if line.as_bytes().get(1).is_some_and(u8::is_ascii_digit) && split_label(line).is_some() {
            self.hash_name.get_or_insert(number);
        }
    }

    fn see_option(&mut self, number: usize, name: &str, items: &[&str]) {
        self.has_numbered_option |= name.starts_with(|c: char| c.is_ascii_digit());
        match items {
            [] => {}
            [only] if only.starts_with('[') && only.ends_with(']') => {
                self.bracketed = self.bracketed.or(only.contains(separates).then_some(number));
            }
            _ => self.has_plain_option = true,
        }
    }

    fn settle(self) -> Result<(), ReadError> {
        if let Some(line) = self.hash_name.filter(|_| !self.has_numbered_option) {
            let cause =
                "this may be a comment or an option: put a space after `#`, or the name in double quotes";
            return Err(ReadError::at(line, cause));
        }
        if let Some(line) = self.bracketed.filter(|_| !self.has_plain_option) {
            return Err(ReadError::at(line, "`[...]` is one item; for a list, write `{...}` or no brackets"));
        }
        Ok(())
    }
}
