//! Claimed solutions as text: one or a list, in any layout that Pavane prints or in PACE's.

use super::labels::{Labels, is_numeral, words};
use super::words::{AtLine, looks_like_json};
use super::{Format, json};
use crate::input::{self, ReadError};
use crate::{OptionId, Problem};

/// What the bare numbers in a solution are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// Options' names.
    Names,
    /// Options' numbers, from 1.
    Numbers,
    /// The number of options, and then their numbers, as in the PACE challenge.
    Pace,
}

/// Reads one claimed solution: option numbers from 1, option names, lines as [`Labels`] writes them, or
/// JSON with the numbers under `options`. [`Problem::check`] tells whether it is right.
pub fn parse_solution(problem: &Problem, text: &str) -> Result<Vec<OptionId>, ReadError> {
    let reader = SolutionReader { problem, format: Format::Dlx, notation: None, is_valid: &|_| false };
    let solutions = <[_; 1]>::try_from(reader.parse(text)?);
    solutions.map(|[only]| only).map_err(|_| ReadError::new("this lists several solutions"))
}

/// Reads one claimed solution or a list of them.
pub struct SolutionReader<'a> {
    /// The problem that they are for.
    pub problem: &'a Problem,
    /// Its format. A PACE problem's solution may be in PACE's notation without saying so.
    pub format: Format,
    /// Without it, a text that reads two ways is refused.
    pub notation: Option<Notation>,
    /// Whether options are a solution. This tells a list from one solution that is spread over lines.
    pub is_valid: &'a dyn Fn(&[OptionId]) -> bool,
}

type Claims = Vec<Vec<OptionId>>;

/// A line that names options.
struct Line {
    options: Vec<OptionId>,
    follows_blank: bool,
    is_numerals: bool,
}

#[derive(serde::Deserialize)]
struct JsonClaim {
    options: Option<Vec<usize>>,
    #[serde(default)]
    solutions: Vec<serde_json::Value>,
}

impl SolutionReader<'_> {
    /// The solutions that `text` claims; there is at least one.
    pub fn parse(&self, text: &str) -> Result<Claims, ReadError> {
        let labels = Labels::new(self.problem);
        if looks_like_json(text) {
            return parse_json(&labels, text);
        }
        let is_graph = matches!(self.format, Format::Hgr | Format::Gr) && self.notation.is_none();
        let has_pace_comment = input::lines(text).any(|(_, line)| is_pace_comment(line));
        if self.notation == Some(Notation::Pace) || (is_graph && has_pace_comment) {
            return parse_pace(&labels, text);
        }
        let read = |as_names| self.group(read_lines(&labels, text, as_names)?);
        let claims = match self.notation {
            None if is_graph => self.graph_claims(&labels, text, read(false)),
            None if self.problem.has_option_names() => match (read(true), read(false)) {
                (Ok(names), Ok(numbers)) if sorted(&names) != sorted(&numbers) => {
                    Err(ReadError::ambiguous("this reads both as options' names and as their numbers"))
                }
                (Err(doubt), _) if doubt.is_ambiguous() => Err(doubt),
                (names, numbers) => names.or(numbers),
            },
            notation => read(notation == Some(Notation::Names) && self.problem.has_option_names()),
        };
        if self.notation.is_none()
            && parse_pace(&labels, text).is_ok_and(|pace| self.are_valid(&pace))
            && !claims.as_ref().is_ok_and(|claims| self.are_valid(claims))
        {
            return Err(ReadError::ambiguous("this is right only if its first line is the solution's size"));
        }
        claims
    }

    fn are_valid(&self, claims: &Claims) -> bool {
        claims.iter().all(|claim| (self.is_valid)(claim))
    }

    /// Lists have a blank line between solutions, or a line of numbers for each.
    fn group(&self, lines: Vec<Line>) -> Result<Claims, ReadError> {
        let join =
            |lines: &[Line]| Vec::from_iter(lines.iter().flat_map(|line| line.options.iter().copied()));
        let whole = vec![join(&lines)];
        let mut list: Claims = lines.chunk_by(|_, next| !next.follows_blank).map(join).collect();
        let mut is_one_column = false;
        if list.len() == 1 && lines.iter().all(|line| line.is_numerals) {
            list = lines.chunks(1).map(join).collect();
            is_one_column = list.len() == whole[0].len();
        }
        if list.len() < 2 || !(self.is_valid)(&list[0]) {
            return Ok(whole);
        }
        match (self.are_valid(&list), self.are_valid(&whole)) {
            (true, false) if is_one_column && self.notation == Some(Notation::Names) => Ok(whole),
            (true, false) if is_one_column && self.notation.is_none() => Err(ReadError::ambiguous(
                "this reads both as one wrong solution and as a right one on each line",
            )),
            (false, is_valid) if is_valid || is_one_column => Ok(whole),
            _ => Ok(list),
        }
    }

    /// PACE's notation and a plain column of vertices differ only in what the first number means.
    fn graph_claims(
        &self,
        labels: &Labels,
        text: &str,
        plain: Result<Claims, ReadError>,
    ) -> Result<Claims, ReadError> {
        let is_column = input::lines(text).all(|(_, line)| line.trim().is_empty() || is_numeral(line.trim()));
        let is_list = plain.as_ref().is_ok_and(|claims| claims.len() > 1 && self.are_valid(claims));
        match parse_pace(labels, text) {
            _ if !is_column => plain,
            Ok(pace) if !is_list || self.are_valid(&pace) => Ok(pace),
            // No search ends with a spare first vertex, so that number is likelier a wrong size.
            Err(fault)
                if !is_list
                    && plain
                        .iter()
                        .flatten()
                        .any(|claim| claim.len() > 1 && (self.is_valid)(&claim[1..])) =>
            {
                Err(ReadError::ambiguous(format!("as a PACE solution, {}", fault.cause)))
            }
            _ => plain,
        }
    }
}

fn sorted(claims: &Claims) -> Claims {
    let mut claims = claims.clone();
    for claim in &mut claims {
        claim.sort_unstable();
    }
    claims.sort_unstable();
    claims
}

fn read_lines(labels: &Labels, text: &str, as_names: bool) -> Result<Vec<Line>, ReadError> {
    let word = |word: &str| match is_numeral(word) {
        true if as_names => labels.named(word).unwrap_or_else(|| Err(format!("no option is named `{word}`"))),
        true => labels.numbered(word),
        false => labels.word(word),
    };
    let mut lines = Vec::new();
    let mut follows_blank = false;
    for (number, line) in input::lines(text) {
        let line = line.trim();
        follows_blank |= line.is_empty();
        if line.is_empty() || labels.is_comment(line) {
            continue;
        }
        let is_numerals = line.split_whitespace().all(is_numeral);
        let options = match labels.in_line(line).filter(|_| as_names || !is_numerals) {
            Some(option) => option.map(|option| vec![option]),
            None => words(line).map(word).collect(),
        };
        lines.push(Line { options: options.at_line(number)?, follows_blank, is_numerals });
        follows_blank = false;
    }
    Ok(lines)
}

fn is_pace_comment(line: &str) -> bool {
    line.trim_start().starts_with(['c', 'C'])
}

/// One solution, or else a list with empty lines between.
fn parse_pace(labels: &Labels, text: &str) -> Result<Claims, ReadError> {
    parse_pace_solution(labels, text).map(|options| vec![options]).or_else(|fault| {
        let text = text.replace("\r\n", "\n");
        let list = text.trim().split("\n\n").map(|block| parse_pace_solution(labels, block));
        list.collect::<Result<_, _>>().map_err(|_| fault)
    })
}

fn parse_pace_solution(labels: &Labels, text: &str) -> Result<Vec<OptionId>, ReadError> {
    let mut lines = super::pace::lines(text);
    let (first, size) = lines.next().unwrap_or((1, ""));
    let size: usize =
        size.parse().map_err(|_| ReadError::at(first, "expected the number of vertices alone"))?;
    let mut options = Vec::new();
    for (number, line) in lines {
        for word in line.split_whitespace() {
            options.push(labels.numbered(word).at_line(number)?);
        }
    }
    if options.len() != size {
        return Err(ReadError::at(
            first,
            format!("the first line announces {size} vertices, but {} follow", options.len()),
        ));
    }
    Ok(options)
}

fn parse_json(labels: &Labels, text: &str) -> Result<Claims, ReadError> {
    let claim: JsonClaim = serde_json::from_str(text).map_err(json::locate_syntax)?;
    let mut lists = Vec::new();
    for mut entry in claim.solutions {
        let numbers = entry.get_mut("options").map(serde_json::Value::take).unwrap_or(entry);
        lists.push(serde_json::from_value(numbers).map_err(|error| ReadError::new(json::in_words(&error)))?);
    }
    lists.extend(claim.options.filter(|options| !lists.contains(options)));
    if lists.is_empty() {
        return Err(ReadError::new("this JSON holds no solution under `options` or `solutions`"));
    }
    let options =
        |numbers: Vec<usize>| numbers.iter().map(|number| labels.numbered(&number.to_string())).collect();
    lists.into_iter().map(options).collect::<Result<_, String>>().map_err(ReadError::new)
}
