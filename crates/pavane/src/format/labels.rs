//! How a solution names an option, so that any name is read back as the option that it was written for.
//!
//! A name is written bare if the reader takes it so. Otherwise it is marked with its number: `@3 "name"`.

use std::borrow::Cow;
use std::io::{self, Write};

use foldhash::HashMap;

use super::words::looks_like_json;
use crate::input::{ReadError, is_control, shown};
use crate::{OptionId, Problem};

/// Writes one line of a solution: the option's name or number, a colon, and its items.
/// [`Labels::write_line`] also marks a name that would be misread.
pub fn write_option(problem: &Problem, option: OptionId, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}:{}", shown(&problem.option_name(option)), items_text(problem, option))
}

fn items_text(problem: &Problem, option: OptionId) -> String {
    let mut text = String::new();
    for (item, colour) in problem.own_entries(option) {
        text.extend([" ", &shown(&problem.item_name(item))]);
        if let Some(colour) = colour {
            text.extend([":", &shown(&problem.colour_name(colour))]);
        }
    }
    text
}

/// The words of a list such as `1 2`, `A,B` or `['A', 'B']`.
pub(super) fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split(|c: char| c.is_whitespace() || ",;[]".contains(c)).filter(|word| !word.is_empty())
}

pub(super) fn is_numeral(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// A problem's options by name.
#[derive(Debug)]
pub struct Labels<'a> {
    problem: &'a Problem,
    /// The first option of each name, and whether there are more. Empty if options have only numbers.
    by_name: HashMap<Cow<'a, str>, (OptionId, bool)>,
    longest: usize,
    has_hash_names: bool,
}

impl<'a> Labels<'a> {
    /// Indexes the names.
    pub fn new(problem: &'a Problem) -> Self {
        let longest = usize::MAX.to_string().len();
        let mut labels = Self { problem, by_name: HashMap::default(), longest, has_hash_names: false };
        for option in problem.options().take_while(|_| problem.has_option_names()) {
            let name = problem.option_name(option);
            labels.longest = labels.longest.max(name.len());
            labels.has_hash_names |= name.starts_with('#');
            labels.by_name.entry(name).and_modify(|entry| entry.1 = true).or_insert((option, false));
        }
        labels
    }

    /// Writes an option's name alone on a line.
    pub fn write_name(&self, option: OptionId, out: &mut dyn Write) -> io::Result<()> {
        self.write(option, "", out)
    }

    /// Writes a line with an option's name, a colon, and its items.
    pub fn write_line(&self, option: OptionId, out: &mut dyn Write) -> io::Result<()> {
        self.write(option, &format!(":{}", items_text(self.problem, option)), out)
    }

    fn write(&self, option: OptionId, rest: &str, out: &mut dyn Write) -> io::Result<()> {
        let name = self.problem.option_name(option);
        let line = format!("{name}{rest}");
        let is_misread = || {
            name.contains(is_control)
                || looks_like_json(&line)
                || line.to_lowercase().starts_with(super::refutation::TITLE)
                || line.trim_start() != line
                || self.in_line(line.trim()) != Some(Ok(option))
        };
        if !self.by_name.is_empty() && is_misread() {
            return writeln!(out, "@{} {}{rest}", option.index() + 1, shown(&serde_json::to_string(&name)?));
        }
        writeln!(out, "{line}")
    }

    /// Writes a comment that no option's name can be mistaken for.
    pub fn write_comment(&self, comment: &str, out: &mut dyn Write) -> io::Result<()> {
        let mut line = format!("# {comment}");
        while self.in_line(&line).is_some() {
            line.insert(0, '#');
        }
        writeln!(out, "{line}")
    }

    /// The options that a user means by `list`: one whole name, or names and numbers between commas or
    /// spaces. A name is a name first; `@3` is option 3. With `takes_namesakes`, a name that several
    /// options share stands for them all, and otherwise it is an error.
    pub fn parse_list(&self, list: &str, takes_namesakes: bool) -> Result<Vec<OptionId>, ReadError> {
        let mut options = Vec::new();
        self.add_list(list, 0, takes_namesakes, &mut options).map_err(ReadError::new)?;
        Ok(options)
    }

    /// Splits no further than it must: at line ends, then at commas, then into words.
    fn add_list(
        &self,
        list: &str,
        depth: u8,
        takes_namesakes: bool,
        options: &mut Vec<OptionId>,
    ) -> Result<(), String> {
        let list = if self.by_name.contains_key(list) { list } else { list.trim() };
        if takes_namesakes && matches!(self.by_name.get(list), Some((_, true))) {
            options.extend(self.problem.options().filter(|&option| self.problem.option_name(option) == list));
            return Ok(());
        }
        let is_printed = list.starts_with('@') || list.contains(": ");
        let whole = if is_printed && depth == 1 { self.in_line(list) } else { self.named(list) };
        if let Some(option) = whole {
            options.push(option?);
            return Ok(());
        }
        let pieces: Vec<&str> = match depth {
            0 if list.contains('\n') => list.lines().filter(|line| !self.is_comment(line)).collect(),
            0 => vec![list],
            1 => list.split(',').collect(),
            2 => list.split_whitespace().collect(),
            3 => words(list).collect(),
            _ => return self.word(list).map(|option| options.push(option)),
        };
        pieces.into_iter().try_for_each(|piece| self.add_list(piece, depth + 1, takes_namesakes, options))
    }

    pub(super) fn is_comment(&self, line: &str) -> bool {
        let is_set_off = line.trim_start_matches('#').chars().next().is_none_or(char::is_whitespace);
        line.starts_with('#') && (is_set_off || !self.has_hash_names) && self.in_line(line).is_none()
    }

    pub(super) fn numbered(&self, numeral: &str) -> Result<OptionId, String> {
        let count = self.problem.option_count();
        match numeral.parse() {
            Ok(number) if (1..=count).contains(&number) => Ok(OptionId::new(number - 1)),
            _ => Err(format!("there is no option {numeral}: they count from 1 to {count}")),
        }
    }

    /// `None` if no option has this name.
    pub(super) fn named(&self, name: &str) -> Option<Result<OptionId, String>> {
        let &(first, is_shared) = self.by_name.get(name)?;
        let doubt =
            || format!("several options are named `{name}`; give a number, such as @{}", first.index() + 1);
        Some(if is_shared { Err(doubt()) } else { Ok(first) })
    }

    /// A name, perhaps in quotes, or else a number.
    pub(super) fn word(&self, word: &str) -> Result<OptionId, String> {
        let numeral = word.strip_prefix('@').unwrap_or(word);
        (self.named(word).or_else(|| self.named(word.trim_matches(['"', '\'']))))
            .or_else(|| is_numeral(numeral).then(|| self.numbered(numeral)))
            .unwrap_or_else(|| Err(format!("no option is named `{word}`")))
    }

    /// The option of a line that this type wrote. `None` if the line is no such line.
    pub(super) fn in_line(&self, line: &str) -> Option<Result<OptionId, String>> {
        if let Some(option) = self.marked(line).or_else(|| self.named(line)) {
            return Some(option);
        }
        let start = &line.as_bytes()[..line.len().min(self.longest + 1)];
        let ends_word = |&at: &usize| line[at + 1..].chars().next().is_none_or(char::is_whitespace);
        let mut labels = memchr::memrchr_iter(b':', start).filter(ends_word).map(|at| &line[..at]);
        labels.find_map(|label| self.named(label).or_else(|| is_numeral(label).then(|| self.numbered(label))))
    }

    fn marked(&self, line: &str) -> Option<Result<OptionId, String>> {
        let (numeral, rest) = line.strip_prefix('@')?.split_once(' ').filter(|parts| is_numeral(parts.0))?;
        let name: String = serde_json::Deserializer::from_str(rest).into_iter().next()?.ok()?;
        Some(self.numbered(numeral).and_then(|option| match self.problem.option_name(option) == name {
            true => Ok(option),
            false => Err(format!("option {numeral} is not named `{name}`")),
        }))
    }
}
