//! lcov's tracefiles. `TN:` names the test that the sections after it belong to.

use super::hits::{Hits, Kind, Test};
use crate::Problem;
use crate::format::words::{AtLine, content_lines};
use crate::input::ReadError;

const END: &str = "end_of_record";
/// Totals, versions and functions, which add nothing to the lines.
const SUMMARIES: [&str; 13] =
    ["LF", "LH", "BRF", "BRH", "FN", "FNDA", "FNF", "FNH", "FNL", "FNA", "MCF", "MCH", "VER"];
const HOW_TO_RECORD: &str =
    "capture each test with `lcov --capture --test-name NAME`, and join the files with `cat`";

/// A file of sets may start with `TN:` too, but it has no end of a record.
pub(in crate::format) fn is_lcov(text: &str) -> bool {
    let opens = |(_, line): (usize, &str)| line.starts_with("TN:") || line.starts_with("SF:");
    content_lines(text, '#').take(2).any(opens) && content_lines(text, '#').any(|line| line.1 == END)
}

#[derive(Default)]
struct Tracefile {
    hits: Hits,
    /// The recording of the latest `TN:`, unless its name is empty.
    test: Option<u32>,
    /// The file of the open section, and the line that opened it.
    section: Option<(u32, usize)>,
    /// The first line with a hit that belongs to no test.
    nameless: Option<usize>,
    negative: Option<usize>,
    /// The first record of a kind that is not read.
    unread: Option<(usize, String)>,
}

impl Tracefile {
    fn add(&mut self, line: &str, number: usize) -> Result<(), String> {
        if let Some(fields) = line.strip_prefix("DA:") {
            let (place, rest) = split_comma(fields).ok_or("expected `DA:LINE,COUNT`")?;
            return self.hit(place, None, split_comma(rest).map_or(rest, |parts| parts.0), number);
        }
        if line == END {
            self.section = None;
            return Ok(());
        }
        let is_tag = |parts: &(&str, &str)| parts.0.bytes().all(|byte| byte.is_ascii_uppercase());
        let (tag, value) =
            line.split_once(':').filter(is_tag).ok_or("expected a record such as `DA:LINE,COUNT`")?;
        match (tag, self.section) {
            ("TN" | "SF" | "KF", Some((_, start))) => {
                return Err(format!("the section of line {start} has no `{END}`"));
            }
            ("TN", _) => {
                self.test = Some(value.trim())
                    .filter(|name| !name.is_empty())
                    .map(|name| self.hits.recordings.number(name))
            }
            ("SF" | "KF", _) => self.section = Some((self.hits.files.number(value.trim()), number)),
            ("BRDA", _) => {
                // The branch may be an expression with commas of its own.
                let fields =
                    split_comma(value).and_then(|(place, rest)| Some((place, rest.rsplit_once(',')?)));
                let fields = fields.filter(|(_, (label, _))| label.contains(','));
                let (place, (label, taken)) = fields.ok_or("expected `BRDA:LINE,BLOCK,BRANCH,COUNT`")?;
                return self.hit(place, Some(label), taken, number);
            }
            _ if SUMMARIES.contains(&tag) => {}
            _ => _ = self.unread.get_or_insert_with(|| (number, tag.into())),
        }
        Ok(())
    }

    fn hit(&mut self, place: &str, branch: Option<&str>, count: &str, number: usize) -> Result<(), String> {
        let (file, _) = self.section.ok_or("no `SF:` line names the source file")?;
        let line: u32 =
            place.trim_ascii().parse().map_err(|_| format!("`{place}` is not the number of a line"))?;
        let is_hit = match count.trim_ascii().as_bytes() {
            b"0" | b"-" => false,
            digits @ [b'1'..=b'9', ..] if digits.iter().all(u8::is_ascii_digit) => true,
            _ => {
                let parsed = count.trim().parse::<f64>().ok().filter(|count| count.is_finite());
                let count = parsed.ok_or_else(|| format!("`{count}` is not a count"))?;
                self.negative = self.negative.or((count < 0.0).then_some(number));
                count != 0.0
            }
        };
        match self.test {
            _ if !is_hit => {}
            None => _ = self.nameless.get_or_insert(number),
            Some(test) => {
                let kind = branch.map_or(Kind::Line, |label| Kind::Branch(self.hits.labels.number(label)));
                let mask = self.hits.line(file, kind, line.into());
                self.hits.add(test, mask);
            }
        }
        Ok(())
    }
}

/// Faster than `split_once` on the few bytes of a record.
fn split_comma(fields: &str) -> Option<(&str, &str)> {
    let at = fields.bytes().position(|byte| byte == b',')?;
    Some((&fields[..at], &fields[at + 1..]))
}

pub(in crate::format) fn parse(text: &str, warnings: &mut Vec<String>) -> Result<Problem, ReadError> {
    let mut file = Tracefile::default();
    for (number, line) in content_lines(text, '#') {
        file.add(line, number).at_line(number)?;
    }
    let Tracefile { hits, section, nameless, negative, unread, .. } = file;
    if let Some((_, start)) = section {
        return Err(ReadError::at(
            start,
            format!("this section has no `{END}`, so the file may be cut short"),
        ));
    }
    let names = &hits.recordings.names;
    match &names[..] {
        [] => return Err(ReadError::new(format!("no `TN:` line names a test; {HOW_TO_RECORD}"))),
        [only] => warnings.push(format!("`{only}` is the only test; {HOW_TO_RECORD}")),
        _ => {}
    }
    warnings.extend(nameless.map(|line| format!("hits under no test name, as in line {line}, are left out")));
    warnings.extend(negative.map(|line| format!("a negative count, as in line {line}, is taken for a hit")));
    warnings
        .extend(unread.map(|(line, tag)| format!("records such as `{tag}:` in line {line} are left out")));
    let tests: Vec<Test> = (0..).zip(names).map(|(at, name)| Test { name, recordings: vec![at] }).collect();
    hits.problem(&tests, &hits.reached(0..names.len(), std::iter::empty()), &|_| Ok(()))
}
