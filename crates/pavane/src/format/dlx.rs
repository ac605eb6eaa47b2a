//! Knuth's text format: a line of items, then a line for each option.

use std::io::{self, Write};

use super::words::{AtLine, Draft, colour_names, content_lines, safe_names};
use crate::input::ReadError;
use crate::{Cost, ItemKind, Problem, ProblemError};

pub(super) fn parse(text: &str) -> Result<Problem, ReadError> {
    let mut draft = Draft::default();
    let mut lines = content_lines(text, '|');
    let Some((items_line, header)) = lines.next() else { return Ok(draft.problem) };
    declare_items(&mut draft, header).at_line(items_line)?;
    let mut entries = Vec::new();
    for (number, line) in lines {
        entries.clear();
        let mut cost: Option<Cost> = None;
        for word in line.split_whitespace() {
            if let Ok(item) = draft.declared(word) {
                entries.push((item, None));
            } else if let Some(amount) = word.strip_prefix('|') {
                // DLX5 adds up the costs in one option.
                let sum = cost.unwrap_or_default().checked_add(amount.parse().at_line(number)?);
                cost = Some(sum.ok_or(ProblemError::CostOverflow).at_line(number)?);
            } else {
                let (name, colour) = word.split_once(':').unwrap_or((word, ""));
                let hint = "which names the items (a title or comment starts with `|`)";
                let item =
                    draft.declared(name).map_err(|error| format!("{error} on line {items_line}, {hint}"));
                let item = item.at_line(number)?;
                if colour.is_empty() {
                    return Err(ReadError::at(number, format!("`{word}` has no colour after the colon")));
                }
                entries.push((item, Some(draft.colour(colour))));
            }
        }
        draft.problem.add_option_with(entries.iter().copied(), cost).at_line(number)?;
    }
    Ok(draft.problem)
}

fn declare_items(draft: &mut Draft, line: &str) -> Result<(), String> {
    let mut secondary = false;
    for word in line.split_whitespace() {
        if word == "|" {
            if std::mem::replace(&mut secondary, true) {
                return Err("the line of items has a second lone `|`".into());
            }
            continue;
        }
        let (kind, name) = match word.split_once('|') {
            Some(_) if secondary => return Err(format!("`{word}` is secondary, so it takes no bounds")),
            Some((bounds, name)) => {
                let bad = || format!("`{word}` has bad bounds: write `2|item`, `2:3|item` or `2:*|item`");
                (parse_bounds(bounds).ok_or_else(bad)?, name)
            }
            None => (if secondary { ItemKind::Secondary } else { ItemKind::ONCE }, word),
        };
        if name.is_empty() || name.contains([':', '|']) {
            return Err(format!("`{word}` is no item name: a name is not empty and holds no `:` or `|`"));
        }
        draft.declare(name, kind).map_err(|error| match error {
            ProblemError::CrossedBounds(..) => format!("item `{name}`: {error}"),
            _ => error.to_string(),
        })?;
    }
    Ok(())
}

fn parse_bounds(bounds: &str) -> Option<ItemKind> {
    let (min, max) = bounds.split_once(':').unwrap_or((bounds, bounds));
    let max = if max == "*" { ItemKind::UNBOUNDED } else { max.parse().ok()? };
    Some(ItemKind::Primary { min: min.parse().ok()?, max })
}

pub(super) fn write(problem: &Problem, out: &mut dyn Write) -> io::Result<()> {
    let banned = |c: char| c.is_whitespace() || c.is_control() || c == ':' || c == '|';
    // The format cannot say "no primary item" or "empty option"; two idle items stand in.
    let spare = ["_unused".into(), "_nothing".into()];
    let names = safe_names(problem.items().map(|item| problem.item_name(item)).chain(spare), banned);
    let [.., unused, nothing] = &names[..] else { unreachable!("two names were appended") };
    let colours = colour_names(problem, banned);

    let (mut primary, mut secondary) = (Vec::new(), Vec::new());
    for (item, name) in problem.items().zip(&names) {
        match problem.kind(item) {
            ItemKind::Secondary => secondary.push(name.as_str()),
            ItemKind::ONCE => primary.push(name.clone()),
            ItemKind::Primary { min, max: ItemKind::UNBOUNDED } => primary.push(format!("{min}:*|{name}")),
            ItemKind::Primary { min, max } if min == max => primary.push(format!("{min}|{name}")),
            ItemKind::Primary { min, max } => primary.push(format!("{min}:{max}|{name}")),
        }
    }
    if primary.is_empty() {
        primary.push(format!("0:1|{unused}"));
    }
    if problem.options().any(|option| problem.items_of(option).is_empty()) {
        secondary.push(nothing);
    }
    let bar = if secondary.is_empty() { "" } else { " | " };
    writeln!(out, "{}{bar}{}", primary.join(" "), secondary.join(" "))?;

    let mut line = String::new();
    for option in problem.options() {
        line.clear();
        for (item, colour) in problem.entries(option) {
            line.extend([" ", &names[item.index()]]);
            line.extend(colour.into_iter().flat_map(|colour| [":", &colours[&colour]]));
        }
        out.write_all(line.get(1..).unwrap_or(nothing).as_bytes())?;
        if problem.has_costs() {
            write!(out, " |{}", problem.cost(option))?;
        }
        writeln!(out)?;
    }
    Ok(())
}
