//! `items options`, then a line for each option: `cost item item ...`, with items from 0.

use super::words::{AtLine, check_announced, content_lines};
use crate::input::ReadError;
use crate::{Cost, ItemId, Problem};

pub(super) fn parse(text: &str) -> Result<Problem, ReadError> {
    let mut lines = content_lines(text, '#');
    let (header, first) = lines.next().unwrap_or((1, ""));
    let sizes: Option<Vec<usize>> = first.split_whitespace().map(|word| word.parse().ok()).collect();
    let Some(&[items, options]) = sizes.as_deref() else {
        let cause = "expected the numbers of items and of options; a title or comment starts with `#`";
        return Err(ReadError::at(header, cause));
    };
    check_announced(items, "items", text).at_line(header)?;
    let mut problem = Problem::with_items(items).at_line(header)?;
    for item in problem.items() {
        problem.name_item(item, &item.index().to_string());
    }
    let mut members = Vec::new();
    for (number, line) in lines {
        let mut words = line.split_whitespace();
        let cost: Cost = words.next().unwrap_or("").parse().at_line(number)?;
        for word in words {
            let item = word.parse().ok().filter(|&item| item < items);
            let bad = || format!("`{word}` is not one of the {items} items, which count from 0");
            members.push(ItemId::new(item.ok_or_else(bad).at_line(number)?));
        }
        members.sort_unstable();
        members.dedup();
        problem.add_option_with(members.drain(..).map(|item| (item, None)), Some(cost)).at_line(number)?;
    }
    match problem.option_count() {
        found if found == options => Ok(problem),
        found => Err(ReadError::at(header, format!("this announces {options} options, but {found} follow"))),
    }
}
