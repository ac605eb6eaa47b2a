//! Solutions as text.

use std::io::{self, Write};

use foldhash::HashMap;

use super::sets::split_label;
use super::words::{AtLine, content_lines};
use crate::input::ReadError;
use crate::{OptionId, Problem};

/// Writes one line of a solution: the option's name or number, a colon, and its items.
pub fn write_option(problem: &Problem, option: OptionId, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{}:", problem.option_name(option))?;
    for (item, colour) in problem.own_entries(option) {
        write!(out, " {}", problem.item_name(item))?;
        colour.map_or(Ok(()), |colour| write!(out, ":{}", problem.colour_name(colour)))?;
    }
    writeln!(out)
}

#[derive(serde::Deserialize)]
struct Report {
    options: Vec<usize>,
}

/// Reads a claimed solution: option numbers from 1, option names, lines as [`write_option`] writes
/// them, or JSON with the numbers under `options`. [`Problem::check`] tells whether it is right.
pub fn parse_solution(problem: &Problem, text: &str) -> Result<Vec<OptionId>, ReadError> {
    let numbered = |number: usize| match number {
        _ if (1..=problem.option_count()).contains(&number) => Ok(OptionId::new(number - 1)),
        _ => Err(format!("there is no option {number}: they count from 1 to {}", problem.option_count())),
    };
    if text.trim_start().starts_with('{') {
        let report: Report = serde_json::from_str(text).map_err(ReadError::new)?;
        return report.options.into_iter().map(numbered).collect::<Result<_, _>>().map_err(ReadError::new);
    }
    let mut by_name: HashMap<_, Vec<OptionId>> = HashMap::default();
    if problem.has_option_names() {
        problem
            .options()
            .for_each(|option| by_name.entry(problem.option_name(option)).or_default().push(option));
    }
    let named = |name: &str| match by_name.get(name).map(Vec::as_slice) {
        Some(&[option]) => Ok(option),
        Some(_) => Err(format!("several options are named `{name}`; give option numbers")),
        None => name.parse().map_err(|_| format!("no option is named `{name}`")).and_then(numbered),
    };
    let mut options = Vec::new();
    for (number, line) in content_lines(text, '#') {
        let is_number = |word: &str| word.parse::<usize>().is_ok();
        if by_name.contains_key(line) && !line.split_whitespace().all(is_number) {
            options.push(named(line).at_line(number)?);
        } else if let Some((label, _)) = split_label(line) {
            options.push(named(label).at_line(number)?);
        } else {
            for word in
                line.split(|c: char| c.is_whitespace() || ",;[]".contains(c)).filter(|w| !w.is_empty())
            {
                options.push(word.parse().map_or_else(|_| named(word), numbered).at_line(number)?);
            }
        }
    }
    Ok(options)
}
