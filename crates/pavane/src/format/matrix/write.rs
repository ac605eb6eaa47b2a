//! A problem as rows of 0 and 1.

use std::io::{self, Write};

use super::row::{cell, is_number};
use crate::format::table::announced_separator;
use crate::format::words::safe_names;
use crate::input::{MAX_TEXT, is_control};
use crate::{ItemKind, Problem};

pub(in crate::format) fn write(problem: &Problem, out: &mut dyn Write) -> io::Result<()> {
    let special = problem.items().find(|&item| problem.kind(item) != ItemKind::ONCE);
    let lost = match special {
        Some(item) => Some(format!("that item `{}` is not covered exactly once", problem.item_name(item))),
        None if problem.has_costs() => Some("the costs".into()),
        None if problem.item_count() == 0 && problem.option_count() > 0 => {
            Some("options with no items".into())
        }
        None if 2 * problem.item_count() as u64 * problem.option_count() as u64 > MAX_TEXT as u64 => {
            Some("this many items and options in the limit of 1 GiB of text".into())
        }
        None => None,
    };
    if let Some(lost) = lost {
        let cause = format!("a matrix cannot record {lost}; convert to dlx or json");
        return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
    }
    writeln!(out, "{} {}", problem.option_count(), problem.item_count())?;
    let banned = |c: char| c.is_whitespace() || is_control(c) || ",;#[]:\"".contains(c);
    let names = safe_names(problem.items().map(|item| problem.item_name(item)), banned);
    // Names that look like cells, a size or a spreadsheet's `sep=` line would not be read back as names.
    let is_figure = |name: &str| cell(name).is_some() || is_number(name) || name.parse::<usize>().is_ok();
    let is_plain = |name: &String| !is_figure(name) && announced_separator(name).is_none();
    if names.iter().all(is_plain) && !names.is_empty() {
        writeln!(out, "{}", names.join(" "))?;
    } else if problem.option_count() == 0 && !names.is_empty() {
        // Alone, a size such as `0 10` would be read as a row.
        writeln!(out, "{}", Vec::from_iter(names.iter().map(|name| format!("item_{name}"))).join(" "))?;
    }
    let blank: Vec<u8> = (0..problem.item_count()).flat_map(|_| *b" 0").skip(1).chain([b'\n']).collect();
    for option in problem.options() {
        let mut line = blank.clone();
        for item in problem.items_of(option) {
            line[2 * item.index()] = b'1';
        }
        out.write_all(&line)?;
    }
    Ok(())
}
