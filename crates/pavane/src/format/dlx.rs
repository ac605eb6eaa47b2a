//! Knuth's text format: a line of items, then a line for each option.

use std::io::{self, Write};

use foldhash::HashMap;

use super::words::{AtLine, Draft, SHORT_NAME, colour_names, content_lines, safe_names};
use crate::input::{self, ReadError, is_control, shown};
use crate::{Colour, Cost, ItemId, ItemKind, Problem, ProblemError};

/// Opens a comment that names the next option. Knuth's programs skip it.
const NAME_MARK: &str = "|@option ";

pub(super) fn parse(text: &str) -> Result<Problem, ReadError> {
    let mut draft = Draft::default();
    let first = content_lines(text, '|').find(|line| !line.1.starts_with("//"));
    let Some((items_line, header)) = first else { return Ok(draft.problem) };
    declare_items(&mut draft, header).at_line(items_line)?;
    let mut entries = Vec::new();
    let mut option_name = None;
    for (number, line) in input::lines(text).skip(items_line) {
        let line = input::trimmed(line);
        if line.is_empty() || line.starts_with('|') {
            option_name = line.strip_prefix(NAME_MARK).or(option_name);
            continue;
        }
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
        let option = draft.problem.add_option_or_free(entries.iter().copied(), cost).at_line(number)?;
        if let Some(name) = option_name.take() {
            draft.problem.name_option(option, name.trim_start());
        }
    }
    check_not_comment(&draft.problem).at_line(items_line)?;
    Ok(draft.problem)
}

/// Other formats' comment marks are legal names, so a comment can pass for the line of items.
const COMMENT_MARKS: [&str; 2] = ["#", "%"];

fn check_not_comment(problem: &Problem) -> Result<(), String> {
    let Some(first) = problem.items().next() else { return Ok(()) };
    let name = problem.item_name(first);
    if COMMENT_MARKS.contains(&&*name)
        && !problem.options().any(|option| problem.items_of(option).contains(&first))
    {
        return Err(format!("`{name}` would be an item that no option holds; a comment starts with `|`"));
    }
    Ok(())
}

fn declare_items(draft: &mut Draft, line: &str) -> Result<(), String> {
    let mut secondary = false;
    for word in line.split_whitespace() {
        let word = match word.strip_prefix('|') {
            Some(_) if secondary => return Err("the line of items has a second `|`".into()),
            Some(rest) => {
                secondary = true;
                rest
            }
            None => word,
        };
        if word.is_empty() {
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

fn is_banned(c: char) -> bool {
    c.is_whitespace() || is_control(c) || c == ':' || c == '|'
}

/// The items' names, then two for idle items: the format cannot say "no primary item" or "empty option".
fn item_names(problem: &Problem) -> Vec<String> {
    let name = |item: ItemId| match problem.item_name(item) {
        _ if item.index() >= problem.own_item_count() => format!("_{}", item.index() + 1).into(),
        name if COMMENT_MARKS.contains(&&*name) => format!("_{name}").into(),
        name if name.starts_with("//") => name.replacen('/', "_", 1).into(),
        name => name,
    };
    safe_names(problem.items().map(name).chain(["_unused".into(), "_nothing".into()]), is_banned)
}

/// Knuth's programs take one character for a colour. Colours need differ only within an item, so those
/// without names are lettered item by item.
#[derive(Default)]
struct Lettering {
    letters: HashMap<(ItemId, Colour), String>,
    used: HashMap<ItemId, usize>,
}

impl Lettering {
    fn letter(&mut self, item: ItemId, colour: Colour) -> &str {
        self.letters.entry((item, colour)).or_insert_with(|| {
            let used = self.used.entry(item).or_default();
            let mut alphabet = ('1'..='~').chain('!'..='0').filter(|&c| !is_banned(c));
            *used += 1;
            alphabet.nth(*used - 1).map_or_else(|| used.to_string(), String::from)
        })
    }
}

/// Whether a name of the problem's own is longer than Knuth's programs read.
pub(super) fn has_long_names(problem: &Problem) -> bool {
    item_names(problem).iter().any(|name| name.len() > SHORT_NAME)
        || (problem.has_colour_names()
            && colour_names(problem, is_banned).values().any(|name| name.len() > 1))
}

pub(super) fn write(problem: &Problem, names_options: bool, out: &mut dyn Write) -> io::Result<()> {
    let names = item_names(problem);
    let [.., unused, nothing] = &names[..] else { unreachable!("two names were appended") };
    let colours = problem.has_colour_names().then(|| colour_names(problem, is_banned));
    let mut lettering = Lettering::default();

    let mut primary = Vec::new();
    let mut secondary = Vec::new();
    for ((item, name), holders) in problem.items().zip(&names).zip(problem.holder_counts()) {
        match problem.kind(item) {
            ItemKind::Secondary => secondary.push(name.as_str()),
            ItemKind::ONCE => primary.push(name.clone()),
            // Knuth's programs have no `*`. A bound that nothing can pass says the same.
            ItemKind::Primary { min, max: ItemKind::UNBOUNDED } => {
                primary.push(format!("{min}:{}|{name}", holders.max(min.saturating_add(1))));
            }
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
        if names_options {
            writeln!(out, "{NAME_MARK}{}", shown(&problem.option_name(option)))?;
        }
        line.clear();
        for (item, colour) in problem.entries(option) {
            line.extend([" ", &names[item.index()]]);
            match (colour, &colours) {
                (Some(colour), Some(colours)) => line.extend([":", &colours[&colour]]),
                (Some(colour), None) => line.extend([":", lettering.letter(item, colour)]),
                (None, _) => {}
            }
        }
        out.write_all(line.get(1..).unwrap_or(nothing).as_bytes())?;
        if problem.has_costs() {
            write!(out, " |{}", problem.cost(option))?;
        }
        writeln!(out)?;
    }
    Ok(())
}
