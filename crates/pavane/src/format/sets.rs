//! A line an option: `name: item item ... |cost`.

use super::words::{AtLine, Draft, content_lines};
use crate::Problem;
use crate::input::ReadError;

/// Splits at the first colon that ends a word, so that names such as `file.py::test` stay whole.
pub(super) fn split_label(line: &str) -> Option<(&str, &str)> {
    let ends_word = |&at: &usize| line[at + 1..].chars().next().is_none_or(char::is_whitespace);
    let at = memchr::memchr_iter(b':', line.as_bytes()).find(ends_word)?;
    Some((line[..at].trim_end(), &line[at + 1..]))
}

pub(super) fn parse(text: &str) -> Result<Problem, ReadError> {
    let mut draft = Draft::default();
    let mut entries = Vec::new();
    for (number, line) in content_lines(text, '#') {
        let no_colon =
            "there is no colon: write `name: item item ...`, and start a title or comment with `#`";
        let (name, rest) = split_label(line).or(line.split_once(':')).ok_or(no_colon).at_line(number)?;
        let (items, cost) = rest.split_once('|').map_or((rest, None), |(items, cost)| (items, Some(cost)));
        let cost = cost.map(|cost| cost.trim().parse()).transpose().at_line(number)?;
        entries.clear();
        for item in split_items(items) {
            entries.push((draft.item(item).at_line(number)?, None));
        }
        let option = draft.problem.add_option_with(entries.iter().copied(), cost).at_line(number)?;
        draft.problem.name_option(option, name.trim_end());
    }
    Ok(draft.problem)
}

/// Splits at spaces, commas and semicolons, except inside brackets: `(1,2)` is one item.
fn split_items(items: &str) -> impl Iterator<Item = &str> {
    let items = items.trim();
    let items = items.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')).unwrap_or(items);
    let mut depth = 0u32;
    let splits = move |c: char| {
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            ',' | ';' => return depth == 0,
            _ if c.is_whitespace() => return depth == 0,
            _ => {}
        }
        false
    };
    items.split(splits).filter(|item| !item.is_empty())
}
