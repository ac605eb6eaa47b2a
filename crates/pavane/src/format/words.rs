//! What the readers and writers share: lines, separators and tables of names.

use foldhash::{HashMap, HashSet};

use crate::input::{self, ReadError};
use crate::{Colour, ItemId, ItemKind, Problem, ProblemError};

/// The trimmed lines that are neither blank nor start with `comment`, with their numbers.
pub(super) fn content_lines(text: &str, comment: char) -> impl Iterator<Item = (usize, &str)> + Clone {
    let trimmed = input::lines(text).map(|(number, line)| (number, line.trim()));
    trimmed.filter(move |(_, line)| !line.is_empty() && !line.starts_with(comment))
}

/// The CSV separator that most of the first lines hold.
pub(super) fn separator(text: &str) -> Option<u8> {
    let lines_with =
        |byte: u8| input::lines(text).take(50).filter(|line| line.1.contains(byte as char)).count();
    [b',', b';', b'\t'].into_iter().max_by_key(|&byte| lines_with(byte)).filter(|&byte| lines_with(byte) > 0)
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

/// Numbers names in order of first appearance.
#[derive(Default)]
pub(super) struct NameTable {
    /// Most names fit in a word, where finding one costs a single cache miss.
    short: HashMap<u64, u32>,
    long: HashMap<Box<str>, u32>,
}

impl NameTable {
    fn packed(name: &str) -> Option<u64> {
        (name.len() < 8).then(|| name.bytes().fold(1, |word, byte| word << 8 | u64::from(byte)))
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        let found = match Self::packed(name) {
            Some(word) => self.short.get(&word),
            None => self.long.get(name),
        };
        found.map(|&index| index as usize)
    }

    /// The number of `name`, and whether it is new.
    pub fn intern(&mut self, name: &str) -> (usize, bool) {
        if let Some(index) = self.get(name) {
            return (index, false);
        }
        let index = self.short.len() + self.long.len();
        match Self::packed(name) {
            Some(word) => self.short.insert(word, index as u32),
            None => self.long.insert(name.into(), index as u32),
        };
        (index, true)
    }
}

/// A problem being read, whose items and colours are known by name.
#[derive(Default)]
pub(super) struct Draft {
    pub problem: Problem,
    items: NameTable,
    colours: NameTable,
}

impl Draft {
    pub fn declare(&mut self, name: &str, kind: ItemKind) -> Result<ItemId, ProblemError> {
        if !self.items.intern(name).1 {
            return Err(ProblemError::RedeclaredItem(name.into()));
        }
        let item = self.problem.add_item(kind)?;
        self.problem.name_item(item, name);
        Ok(item)
    }

    pub fn declared(&self, name: &str) -> Result<ItemId, ProblemError> {
        self.items.get(name).map(ItemId::new).ok_or_else(|| ProblemError::UnknownItem(name.into()))
    }

    /// The item of that name, which is added as a plain primary item if it is new.
    pub fn item(&mut self, name: &str) -> Result<ItemId, ProblemError> {
        self.items
            .get(name)
            .map_or_else(|| self.declare(name, ItemKind::ONCE), |index| Ok(ItemId::new(index)))
    }

    pub fn colour(&mut self, name: &str) -> Colour {
        let (index, new) = self.colours.intern(name);
        if new {
            self.problem.name_colour(Colour::new(index), name);
        }
        Colour::new(index)
    }
}

/// Rewrites names so that they are distinct and hold no `banned` character. Good names stay as they are.
pub(super) fn safe_names(
    names: impl Iterator<Item = impl AsRef<str>>,
    banned: fn(char) -> bool,
) -> Vec<String> {
    let mut names: Vec<String> = names.map(|name| name.as_ref().into()).collect();
    let mut taken = HashSet::default();
    let bad: Vec<usize> = (0..names.len())
        .filter(|&at| names[at].contains(banned) || !taken.insert(names[at].clone()))
        .collect();
    for at in bad {
        let mut name = names[at].replace(banned, "_");
        while !taken.insert(name.clone()) {
            name = format!("{name}_{}", at + 1);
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
