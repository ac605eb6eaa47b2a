//! A line an option: `name: item item ... |cost`, or the same with no name.

use super::labels::is_numeral;
use super::words::{AtLine, Draft, content_lines};
use crate::input::{self, ReadError};
use crate::{Cost, ItemId, Problem};

/// The characters outside brackets and quotes, which hold a name or an item together, with their places.
pub(super) struct Outside<'a> {
    text: &'a str,
    chars: std::str::CharIndices<'a>,
    depth: usize,
    starts_word: bool,
}

pub(super) fn outside(text: &str) -> Outside<'_> {
    Outside { text, chars: text.char_indices(), depth: 0, starts_word: true }
}

impl Outside<'_> {
    /// Once it has run out, whether every bracket was closed.
    pub fn check_closed(&self) -> Result<(), String> {
        match self.depth {
            0 => Ok(()),
            _ => Err("a bracket is not closed; put a name that opens one in double quotes".into()),
        }
    }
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

pub(super) fn separates(c: char) -> bool {
    c == ',' || c == ';' || c.is_whitespace()
}

pub(super) fn unquoted(word: &str) -> &str {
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

fn split_name(line: &str) -> Result<(&str, &str), String> {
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
    Ok((unquoted(name.trim_end()), rest))
}

/// Whether only spaces part the items. That is usual, and such a list is split many times as fast.
fn is_plain(list: &str) -> bool {
    let is_special = |byte: u8| {
        let is_bracket = (byte == b'(') | (byte == b'[') | (byte == b'{');
        is_bracket
            | !(b' '..=b'~').contains(&byte)
            | (byte == b'"')
            | (byte == b'\'')
            | (byte == b',')
            | (byte == b';')
    };
    // With no early exit, the loop is vectorised.
    !list.bytes().fold(false, |found, byte| found | is_special(byte))
}

/// Splits at spaces, commas and semicolons, except inside brackets or quotes: `(1,2)` is one item. It gives the cost.
fn split_items<'a>(rest: &'a str, items: &mut Vec<&'a str>) -> Result<Option<Cost>, String> {
    let is_plain = is_plain(rest);
    let bar = match rest.find('|') {
        Some(_) if !is_plain => outside(rest).find(|next| next.1 == '|').map(|next| next.0),
        bar => bar,
    };
    let cost = bar.map(|bar| rest[bar + 1..].trim().parse::<Cost>()).transpose();
    let cost = cost.map_err(|error| error.to_string())?;
    let list = rest[..bar.unwrap_or(rest.len())].trim();
    if is_plain {
        return split_at(list, memchr::memchr_iter(b' ', list.as_bytes()).map(|at| (at, ' ')), items)
            .map(|()| cost);
    }
    let braced = list.strip_prefix('{').and_then(|inner| inner.strip_suffix('}'));
    let list = braced.filter(|_| outside(list).next().is_none()).unwrap_or(list);
    let mut chars = outside(list);
    split_at(list, chars.by_ref().filter(|next| separates(next.1)), items)?;
    chars.check_closed().map(|()| cost)
}

fn split_at<'a>(
    list: &'a str,
    separators: impl Iterator<Item = (usize, char)>,
    items: &mut Vec<&'a str>,
) -> Result<(), String> {
    let mut start = 0;
    for (at, c) in separators.chain([(list.len(), ' ')]) {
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
    Ok(())
}

pub(super) fn parse(text: &str) -> Result<Problem, ReadError> {
    parse_lines(text, split_name)
}

pub(super) fn parse_unnamed(text: &str) -> Result<Problem, ReadError> {
    let problem = parse_lines(text, |line| Ok(("", line)))?;
    let is_number = |&item: &ItemId| is_numeral(&problem.item_name(item));
    let mut options = problem.options().map(|option| problem.items_of(option));
    let first = options.next().ok_or_else(|| ReadError::new("the input is empty"))?;
    if options.len() > 0 && !first.iter().all(is_number) && options.all(|items| items.iter().all(is_number)) {
        let line = content_lines(text, '#').next().map_or(1, |first| first.0);
        let cause =
            "only this line has words, so it may be a title: put `#` before it, or use the format sets";
        return Err(ReadError::at(line, cause));
    }
    Ok(problem)
}

fn parse_lines(
    text: &str,
    split_name: fn(&str) -> Result<(&str, &str), String>,
) -> Result<Problem, ReadError> {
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
        let (name, rest) = split_name(line).at_line(number)?;
        let cost = split_items(rest, &mut names).at_line(number)?;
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
