//! The `keyword:` lines that give a puzzle its regions, extra groups, cages and other rules.

use std::io::BufRead;
use std::str::FromStr;

use super::feature::{Feature, SAMURAI};
use super::line::{Kind, directive, is_separator, side_of};
use super::listed::{Listed, Rule, places};
use super::source::{Line, Source};
use super::symbols::{Symbols, is_blank};
use super::title::{KEYWORDS, MARK_KEYWORDS};
use crate::error::{Blame, bail};
use crate::sudoku::rules::{SIDES, group_by_label};
use crate::sudoku::{Global, Mark, Rules};
use crate::{Error, Result};

/// The most extra groups, cages, sums, lines and dots of one puzzle. A 36x36 grid has room for 1,296 cages.
const MOST_GROUPS: usize = 4000;

/// The most bytes of rules, and of titles that are kept, above one puzzle.
pub(super) const LONGEST_HEADING: usize = 1 << 20;

/// Rules as they are written, before the size of the grid is known.
///
/// ```
/// use pavane_puzzles::sudoku::Variant;
///
/// let variant: Variant = "extra: diagonals\ncage: 3 r1c1 r1c2".parse()?;
/// assert_eq!(variant.rules(9)?.cages()[0].cells, [0, 1]);
/// # Ok::<(), pavane_puzzles::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Variant {
    /// The height and width of the boxes, where they are not the usual ones.
    pub boxes: Option<(usize, usize)>,
    /// Whether the long diagonals hold each digit once.
    pub diagonals: bool,
    /// Whether the windows of Windoku do.
    pub windows: bool,
    /// Whether the board is a Samurai's.
    pub samurai: bool,
    /// The rules that hold all over the grid.
    pub globals: Vec<Global>,
    /// The symbols, where they are not to be worked out.
    pub symbols: Option<Symbols>,
    regions: Option<Rules>,
    groups: Vec<Listed>,
    /// The line that a map of cages starts on, and its labels.
    cage_map: Option<(usize, Vec<String>)>,
    sums: Vec<(String, usize)>,
    /// The kinds of rule that titles speak of, each with its line.
    announced: Vec<(usize, &'static Feature)>,
}

impl Variant {
    /// The side of the grid, if these rules fix it.
    pub fn side(&self) -> Option<usize> {
        let drawn =
            self.regions.as_ref().map(Rules::side).or(self.cage_map.as_ref().map(|map| map.1.len().isqrt()));
        drawn
            .or(self.samurai.then_some(9))
            .or(self.boxes.map(|(rows, columns)| rows.saturating_mul(columns)))
            .or(self.symbols.as_ref().and_then(Symbols::side))
    }

    /// These rules on a grid of the given side.
    pub fn rules(&self, side: usize) -> Result<Rules> {
        let mut rules = match (&self.regions, self.boxes) {
            (None, None | Some((3, 3))) if self.samurai && self.cage_map.is_none() => Rules::samurai(),
            _ if self.samurai => {
                bail!("a Samurai has the usual boxes, and takes its cages from `cage:` lines")
            }
            (Some(_), Some(_)) => bail!("a grid has boxes or regions, not both"),
            (Some(regions), None) => regions.clone(),
            (None, Some((rows, columns))) => Rules::with_boxes(rows, columns)?,
            (None, None) => Rules::classic(side)?,
        };
        let map_side = self.cage_map.as_ref().map_or(side, |map| map.1.len().isqrt());
        if let Some(own) = [rules.side(), map_side].into_iter().find(|&own| own != side) {
            bail!("the grid is {side}x{side}, and its rules are for {own}x{own}");
        }
        if let Some(symbols) = &self.symbols {
            symbols.check(side)?;
        }
        if self.diagonals {
            rules = rules.with_diagonals();
        }
        if self.windows {
            rules = rules.with_windows()?;
        }
        rules = self.globals.iter().copied().fold(rules, Rules::with);
        for listed in &self.groups {
            rules = listed.add_to(rules).on_line(listed.line)?;
        }
        let (line, labels) = self.cage_map.clone().unwrap_or_default();
        if let Some((label, _)) = self.sums.iter().find(|(label, _)| !labels.contains(label)) {
            bail!("there is a sum for cage {label}, which no `cages:` map shows");
        }
        for (label, cells) in group_by_label(&labels) {
            if !label.chars().all(is_blank) {
                let sum = self.sums.iter().find(|sum| sum.0 == *label).map(|sum| sum.1);
                let sum = sum.ok_or_else(|| Error::new(format!("cage {label} has no sum in `sums:`")));
                let add = |sum| {
                    if sum == 0 { rules.with_marking(Mark::Cage, cells) } else { rules.with_cage(sum, cells) }
                };
                rules = sum.and_then(add).on_line(line)?;
            }
        }
        for &(line, feature) in &self.announced {
            require(feature, &rules).on_line(line)?;
        }
        Ok(rules)
    }

    /// These rules on a grid whose regions are yet to be drawn at random. Its side need not allow boxes.
    pub fn rules_for_jigsaw(&self, side: usize) -> Result<Rules> {
        if self.regions.is_some() || self.boxes.is_some() || self.samurai {
            bail!("these rules have their own boxes or regions, which random ones would replace");
        }
        Self { regions: Some(Rules::for_jigsaw(side)?), ..self.clone() }.rules(side)
    }

    /// Whether a map of regions stands in for the boxes.
    pub(super) fn is_jigsaw(&self) -> bool {
        self.regions.is_some()
    }

    /// Whether a rule or a title says that the puzzle is a Samurai.
    pub(super) fn expects_samurai(&self) -> bool {
        self.samurai || self.announced.iter().any(|(_, feature)| feature.rule == SAMURAI)
    }

    /// Notes a title's word for a kind of rule, which the puzzle must then have.
    pub(super) fn announce(&mut self, line: usize, feature: &'static Feature) {
        if self.announced.iter().all(|known| !std::ptr::eq(known.1, feature)) {
            self.announced.push((line, feature));
        }
    }

    /// Adds a cage by rows and columns from 1. A sum of 0 is none.
    pub(super) fn add_cage(&mut self, line: usize, sum: usize, places: Vec<(usize, usize)>) {
        self.groups.push(Listed { line, rule: Rule::cage(sum), places });
    }

    /// Takes in a word after `extra:`, and says if it names a rule.
    fn read_name(&mut self, word: &str) -> bool {
        let letters = |name: &str| name.replace(['-', '_'], "").to_ascii_lowercase();
        let word = letters(word);
        match (word.as_str(), Global::ALL.into_iter().find(|global| letters(global.name()) == word)) {
            ("diagonals", _) => self.diagonals = true,
            ("windows", _) => self.windows = true,
            ("samurai", _) => self.samurai = true,
            (_, Some(global)) if !self.globals.contains(&global) => self.globals.push(global),
            (_, global) => return global.is_some(),
        }
        true
    }

    /// Takes in a directive and any map under it. Appends the lines to `echo`.
    pub(super) fn read<R: BufRead>(
        &mut self,
        line: &Line,
        source: &mut Source<R>,
        echo: &mut String,
    ) -> Result<()> {
        *echo += &format!("{}\n", line.text.trim_end());
        let Some((keyword, rest)) = directive(&line.text) else {
            if line.text.trim_end().ends_with(':') && source.peek(0)?.is_some_and(starts_map) {
                // The map must not pass for the puzzle, whatever is wrong with it.
                _ = read_map("", source, echo);
            }
            let known = [&KEYWORDS[1..], &MARK_KEYWORDS[..8]].concat().join(": ");
            bail!(
                "`{}` is no known rule: those start with {known}: and a comment starts with #",
                line.text.trim()
            );
        };
        if self.groups.len() + self.sums.len() > MOST_GROUPS {
            bail!("a puzzle may have at most {MOST_GROUPS} cages, extra groups, lines and dots");
        }
        let words: Vec<&str> = rest.split(is_separator).filter(|word| !word.is_empty()).collect();
        match keyword {
            "boxes" => set_once(&mut self.boxes, Self::parse_boxes(rest)?, keyword)?,
            "symbols" => set_once(&mut self.symbols, rest.parse()?, keyword)?,
            "regions" => {
                set_once(&mut self.regions, Rules::jigsaw(&read_map(rest, source, echo)?)?, keyword)?
            }
            "cages" => {
                let map = read_map(rest, source, echo)?;
                let first_line = self.cage_map.as_ref().map_or(line.number, |known| known.0);
                set_once(&mut self.cage_map, (first_line, map), keyword)?;
            }
            "sums" => self.read_sums(rest)?,
            "shape" if rest.eq_ignore_ascii_case("samurai") => self.samurai = true,
            "shape" => bail!("`{rest}` is no known shape: the only one is `samurai`"),
            "extra" => {
                let cells: Vec<&str> = words.iter().copied().filter(|word| !self.read_name(word)).collect();
                if let Some(word) = cells.iter().find(|word| word.chars().all(|c| !c.is_ascii_digit())) {
                    let names = Global::ALL.map(Global::name).join(", ");
                    bail!("`{word}` is not a cell such as r1c2, nor one of diagonals, windows, {names}");
                }
                if !cells.is_empty() || words.is_empty() {
                    self.groups.push(Listed { line: line.number, rule: Rule::Extra, places: places(cells)? });
                }
            }
            _ if keyword != "pavane-sudoku" => self.groups.extend(Listed::parse(line.number, keyword, rest)?),
            _ if rest == "1" => {}
            _ => bail!("this Pavane reads version 1 of the Sudoku format, not version {rest}"),
        }
        Ok(())
    }

    /// Parses a box shape such as `2x3`: rows, then columns.
    pub fn parse_boxes(text: &str) -> Result<(usize, usize)> {
        let shape = text.split_once(['x', 'X', '×']);
        let shape =
            shape.and_then(|(rows, columns)| rows.trim().parse().ok().zip(columns.trim().parse().ok()));
        shape.ok_or_else(|| Error::new(format!("`{text}` is no box shape: give rows and columns, as in 2x3")))
    }

    fn read_sums(&mut self, text: &str) -> Result<()> {
        let words: Vec<&str> =
            text.split(|c| c == '=' || is_separator(c)).filter(|word| !word.is_empty()).collect();
        for pair in words.chunks(2) {
            let Some(Ok(sum)) = pair.get(1).map(|sum| sum.parse()) else {
                bail!("cage {} needs a sum, as in `sums: a=3 b=15`", pair[0]);
            };
            if self.sums.iter().any(|(label, _)| label == pair[0]) {
                bail!("cage {} has two sums", pair[0]);
            }
            self.sums.push((pair[0].to_owned(), sum));
        }
        Ok(())
    }
}

/// Refuses rules that lack what the text round their puzzle speaks of.
pub(super) fn require(feature: &Feature, rules: &Rules) -> Result<()> {
    if !(feature.is_in)(rules) {
        let rule = feature.rule;
        bail!("these words speak of a rule that the puzzle lacks: add `{rule}`, or put # before them");
    }
    Ok(())
}

fn set_once<T: PartialEq>(slot: &mut Option<T>, value: T, keyword: &str) -> Result<()> {
    if slot.as_ref().is_some_and(|known| *known != value) {
        bail!("`{keyword}:` differs from the {keyword} that were already given");
    }
    *slot = Some(value);
    Ok(())
}

/// Whether a line has one label twice in a row, as a map does and a puzzle cannot.
fn starts_map(line: &Line) -> bool {
    let is_label = |label: &str| label.chars().all(|c| c.is_alphanumeric() && !"0xX".contains(c));
    let labels = labels(&line.text);
    labels.len() <= *SIDES.end() && labels.windows(2).any(|pair| pair[0] == pair[1] && is_label(&pair[0]))
}

impl FromStr for Variant {
    type Err = Error;

    /// Parses a text that holds rules and no grid.
    fn from_str(text: &str) -> Result<Self> {
        let mut source = Source::new(text.as_bytes(), None);
        let mut variant = Self::default();
        while let Some(line) = source.take()? {
            if !matches!(line.kind, Kind::Empty | Kind::Comment) {
                variant.read(&line, &mut source, &mut String::new()).on_line(line.number)?;
            }
        }
        Ok(variant)
    }
}

/// A label is a character, or one or two characters where all stand apart.
fn labels(text: &str) -> Vec<String> {
    let words: Vec<&str> = text.split(is_separator).filter(|word| !word.is_empty()).collect();
    if words.len() >= *SIDES.start() && words.iter().all(|word| word.chars().count() <= 2) {
        words.into_iter().map(str::to_owned).collect()
    } else {
        words.into_iter().flat_map(str::chars).map(String::from).collect()
    }
}

/// Reads a square of labels: the rest of the keyword's line, or else the lines below it.
fn read_map<R: BufRead>(rest: &str, source: &mut Source<R>, echo: &mut String) -> Result<Vec<String>> {
    let mut map = labels(rest);
    let mut rows: Vec<(usize, usize)> = Vec::new();
    while rest.is_empty() && rows.first().is_none_or(|&(_, side)| rows.len() < side.min(*SIDES.end())) {
        let ends = |line: &Line| line.kind == Kind::Directive;
        if source.peek(0)?.is_none_or(ends) || echo.len() > LONGEST_HEADING {
            break;
        }
        let Some(line) = source.take()? else { break };
        *echo += &format!("{}\n", line.text.trim_end());
        if !matches!(line.kind, Kind::Empty | Kind::Comment | Kind::Ruling) {
            let row = labels(&line.text);
            rows.push((line.number, row.len()));
            map.extend(row);
        }
    }
    if let Some(&(line, length)) = rows.iter().find(|row| row.1 != rows[0].1) {
        return Err(Error::at(
            line,
            format!("this row has {length} labels, and the first has {}", rows[0].1),
        ));
    }
    if side_of(map.len()).is_none() || rows.first().is_some_and(|row| row.1 != rows.len()) {
        bail!("the map has {} labels, which make no square from 4x4 to 36x36", map.len());
    }
    Ok(map)
}
