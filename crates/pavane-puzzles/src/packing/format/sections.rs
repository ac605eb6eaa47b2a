//! Cuts a file into its keywords' lines, each with the drawing under it.

use pavane::Limits;

use crate::error::bail;
use crate::packing::drawing::is_gap;
use crate::packing::puzzle::MOST_CELLS;
use crate::sudoku::is_label;
use crate::{Error, Failure, Result};

/// The keywords, in the order in which they take effect wherever they stand.
pub(super) const KEYWORDS: [&str; 12] = [
    "pavane-pack",
    "title",
    "grid",
    "pieces",
    "board",
    "piece",
    "optional",
    "block",
    "holes",
    "turn",
    "flip",
    "copies",
];

/// Room for the largest board and as many cells of pieces, a cell a line.
const MOST_LINES: usize = 2 * MOST_CELLS;

/// The work of telling what one line is.
const LINE_WORK: u64 = 200;

/// A keyword's line and the lines under it.
pub(super) struct Section<'a> {
    pub line: usize,
    pub keyword: &'static str,
    /// What stands between `piece` and the colon.
    pub name: &'a str,
    pub value: &'a str,
    pub body: Vec<(usize, &'a str)>,
}

impl Section<'_> {
    /// The keyword with which it takes effect. Drawn pieces come after the board, whose size may decide the grid.
    pub fn stage(&self) -> &'static str {
        if self.keyword == "pieces" && !self.body.is_empty() { "piece" } else { self.keyword }
    }
}

/// Splits a keyword's line into keyword, name and value. The colon may be left out.
fn heading(text: &str) -> Option<(&'static str, &str, &str)> {
    let end = |text: &str| text.find([':', ' ', '\t']).unwrap_or(text.len());
    let (word, rest) = text.split_at(end(text));
    let keyword = KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(word))?;
    let rest = rest.trim();
    let (name, rest) =
        if keyword == "piece" { rest.split_at(rest.find(':').unwrap_or(end(rest))) } else { ("", rest) };
    Some((keyword, name.trim(), rest.strip_prefix(':').unwrap_or(rest).trim()))
}

/// Whether a line above the first keyword is a title, and neither a drawing nor words on the rules.
fn is_title(text: &str) -> bool {
    const RULE_STEMS: [&str; 9] =
        ["copies", "flip", "hole", "mirror", "one-sided", "optional", "reflect", "rotat", "turn"];
    let lower = text.to_lowercase();
    let speaks_of_rules =
        lower.split_whitespace().any(|word| RULE_STEMS.iter().any(|stem| word.starts_with(stem)));
    let mut symbols = text.chars().filter(|&c| !is_gap(c));
    let first = symbols.next();
    let is_drawn = symbols.all(|c| Some(c) == first) || !text.contains(char::is_alphabetic);
    !speaks_of_rules && !is_drawn && !text.contains("##")
}

pub(super) fn sections<'a>(text: &'a str, limits: &Limits) -> Result<Vec<Section<'a>>, Failure> {
    let mut meter = limits.meter();
    let mut sections: Vec<Section> = Vec::new();
    for (line, raw) in pavane::input::lines(text) {
        meter.spend(LINE_WORK + raw.len() as u64)?;
        if line > MOST_LINES {
            bail!("a packing puzzle may have at most {MOST_LINES} lines");
        }
        let text = raw.split("//").next().unwrap_or(raw).trim_end();
        // `#` is also a cell, so it starts a comment only before a word.
        let is_remark = text.trim_start().strip_prefix("# ").is_some_and(|rest| {
            rest.split_whitespace().any(|word| word.chars().filter(|c| c.is_alphabetic()).count() > 1)
        });
        let follows_names = |last: &Section| {
            last.keyword == "board"
                && last.value.eq_ignore_ascii_case("named")
                && last.body.last().is_none_or(|row| !row.1.is_empty())
        };
        if is_remark && sections.last().is_some_and(follows_names) {
            return Err(Error::at(
                line,
                "this may be a row of the board or a comment: start a comment with //",
            )
            .into());
        }
        if is_remark || text.is_empty() && !raw.trim().is_empty() {
            continue;
        }
        if let Some((keyword, name, value)) = heading(text.trim_start()) {
            sections.push(Section { line, keyword, name, value, body: Vec::new() });
        } else if let Some((word, _)) =
            text.split_once(':').filter(|_| !sections.is_empty() || !is_label(text))
        {
            let cause = format!("`{}` is no keyword: they are {}", word.trim(), KEYWORDS.join(", "));
            return Err(Error::at(line, cause).into());
        } else if let Some(section) = sections.last_mut() {
            if !text.is_empty() || !section.body.is_empty() {
                section.body.push((line, text));
            }
        } else if !text.is_empty() && !is_title(text) {
            let cause = "this may be a drawing or a rule, which needs a keyword such as `board:` or `flip:`; \
                a comment starts with //";
            return Err(Error::at(line, cause).into());
        }
    }
    for section in &mut sections {
        while section.body.pop_if(|line| line.1.is_empty()).is_some() {}
    }
    Ok(sections)
}
