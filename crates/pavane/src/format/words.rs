//! What the readers and writers share: lines, limits and names.

use std::fmt::Display;

use foldhash::{HashMap, HashSet};

use super::name_table::NameTable;
use crate::input::{self, ReadError};
use crate::problem::{MAX_COUNT, within_limit};
use crate::{Colour, Cost, ItemId, ItemKind, Problem, ProblemError};

/// The trimmed lines that are neither blank nor start with `comment`, with their numbers.
pub(super) fn content_lines(text: &str, comment: char) -> impl Iterator<Item = (usize, &str)> + Clone {
    let trimmed = input::lines(text).map(|(number, line)| (number, input::trimmed(line)));
    trimmed.filter(move |(_, line)| !line.is_empty() && !line.starts_with(comment))
}

/// Whether a text opens a JSON object, and not a name such as `{a}`.
pub(super) fn looks_like_json(text: &str) -> bool {
    let inside = text.trim_start().strip_prefix('{').map(str::trim_start);
    inside.is_some_and(|inside| inside.is_empty() || inside.starts_with(['"', '}']))
}

/// A header may announce this many more items or options than its file has bytes to mention.
pub(super) const MAX_UNMENTIONED: usize = 1_000_000;

/// Keeps a few bytes of header from claiming gigabytes of memory.
pub(super) fn check_announced(count: usize, what: &'static str, text: &str) -> Result<(), String> {
    within_limit(count, MAX_COUNT, what).map_err(|error| error.to_string())?;
    if count > text.len() + MAX_UNMENTIONED {
        return Err(format!(
            "this announces {count} {what}, which passes the limit of {MAX_UNMENTIONED} that the file never mentions"
        ));
    }
    Ok(())
}

/// Ties an error to a line.
pub(super) trait AtLine<T> {
    fn at_line(self, line: usize) -> Result<T, ReadError>;
}

impl<T, E: ToString> AtLine<T> for Result<T, E> {
    fn at_line(self, line: usize) -> Result<T, ReadError> {
        self.map_err(|cause| ReadError::at(line, cause))
    }
}

/// The first of some names, and how many more there are.
pub(super) fn some_of(mut names: impl Iterator<Item = impl Display>) -> Option<String> {
    let first = names.next()?;
    Some(match names.count() {
        0 => format!("`{first}`"),
        more => format!("`{first}` and {more} more"),
    })
}

pub(super) fn has_digit(name: &str) -> bool {
    name.contains(|c: char| c.is_ascii_digit())
}

/// A problem being read, whose items and colours are known by name.
#[derive(Default)]
pub(super) struct Draft {
    pub problem: Problem,
    items: NameTable,
    colours: NameTable,
    /// The line of the first set.
    first_line: Option<usize>,
}

impl Draft {
    pub fn declare(&mut self, name: &str, kind: ItemKind) -> Result<ItemId, ProblemError> {
        if !self.items.intern(name).1 {
            return Err(ProblemError::RedeclaredItem(name.into()));
        }
        self.add_item(name, kind)
    }

    fn add_item(&mut self, name: &str, kind: ItemKind) -> Result<ItemId, ProblemError> {
        let item = self.problem.add_item(kind)?;
        self.problem.name_item(item, name);
        Ok(item)
    }

    pub fn declared(&self, name: &str) -> Result<ItemId, ProblemError> {
        self.items.get(name).map(ItemId::new).ok_or_else(|| ProblemError::UnknownItem(name.into()))
    }

    /// The item of that name, which is added as a plain primary item if it is new.
    pub fn item(&mut self, name: &str) -> Result<ItemId, ProblemError> {
        match self.items.intern(name) {
            (index, false) => Ok(ItemId::new(index)),
            (_, true) => self.add_item(name, ItemKind::ONCE),
        }
    }

    /// Adds an option from `line`, with no name if `name` is empty. A repeated item changes no set.
    pub fn add_set(
        &mut self,
        line: usize,
        name: &str,
        items: &[ItemId],
        cost: Option<Cost>,
    ) -> Result<(), ReadError> {
        let first_line = *self.first_line.get_or_insert(line);
        let entries = items.iter().map(|&item| (item, None));
        let mut added = self.problem.add_option_with(entries.clone(), cost);
        if let Err(ProblemError::RepeatedItem(_)) = added {
            let mut seen = HashSet::default();
            added = self.problem.add_option_with(entries.filter(|entry| seen.insert(entry.0)), cost);
        }
        let no_cost = |line, name: &str| match name {
            "" => ReadError::at(line, "this option has no cost, but others do"),
            _ => ReadError::at(line, format!("option `{name}` has no cost, but others do")),
        };
        match added {
            Ok(_) if name.is_empty() => {}
            Ok(option) => self.problem.name_option(option, name),
            Err(ProblemError::MissingCost(_)) if cost.is_none() => return Err(no_cost(line, name)),
            Err(ProblemError::MissingCost(first)) => {
                return Err(no_cost(first_line, &self.problem.option_name(first)));
            }
            Err(error) => return Err(ReadError::at(line, error)),
        }
        Ok(())
    }

    pub fn colour(&mut self, name: &str) -> Colour {
        let (index, new) = self.colours.intern(name);
        if new {
            self.problem.name_colour(Colour::new(index), name);
        }
        Colour::new(index)
    }
}

/// The most bytes in a name that Knuth's programs read.
pub(super) const SHORT_NAME: usize = 8;

/// Rewrites names so that they are distinct and hold no `banned` character. Good names stay as they are, and
/// short ones stay short.
pub(super) fn safe_names(
    names: impl Iterator<Item = impl AsRef<str>>,
    banned: fn(char) -> bool,
) -> Vec<String> {
    let mut names: Vec<String> = names.map(|name| name.as_ref().into()).collect();
    let mut taken = HashSet::default();
    let bad: Vec<usize> = (0..names.len())
        .filter(|&at| names[at].contains(banned) || !taken.insert(names[at].clone()))
        .collect();
    let mut serial = 0;
    for at in bad {
        let stem = names[at].replace(banned, "_");
        let mut name = stem.clone();
        while !taken.insert(name.clone()) {
            serial += 1;
            name = format!("{stem}_{serial}");
            if stem.len() <= SHORT_NAME && name.len() > SHORT_NAME {
                name = format!("_{serial}");
            }
        }
        names[at] = name;
    }
    names
}

/// Distinct names, free of `banned` characters, for the colours in use.
pub(super) fn colour_names(problem: &Problem, banned: fn(char) -> bool) -> HashMap<Colour, String> {
    let entries = problem.options().flat_map(|option| problem.entries(option));
    let mut colours: Vec<Colour> = entries.filter_map(|entry| entry.1).collect();
    colours.sort_unstable();
    colours.dedup();
    let names = safe_names(colours.iter().map(|&colour| problem.colour_name(colour)), banned);
    colours.into_iter().zip(names).collect()
}

/// For each item, the usable options that hold it, numbered from 1, and the colours that they give it.
pub(super) fn columns(problem: &Problem) -> Vec<Vec<(usize, Option<Colour>)>> {
    let mut columns = vec![Vec::new(); problem.item_count()];
    for option in problem.options().filter(|&option| problem.is_usable(option)) {
        for (item, colour) in problem.entries(option) {
            columns[item.index()].push((option.index() + 1, colour));
        }
    }
    columns
}

/// Splits a secondary item's column into the groups that may be chosen together.
pub(super) fn colour_groups(mut column: Vec<(usize, Option<Colour>)>) -> Vec<Vec<usize>> {
    column.sort_by_key(|entry| entry.1);
    let groups = column.chunk_by(|a, b| a.1.is_some() && a.1 == b.1);
    groups.map(|group| group.iter().map(|entry| entry.0).collect()).collect()
}
