//! The rules that are written as a list of cells: extra groups, cages, lines and dots.

use super::line::is_separator;
use super::title::cell_address;
use crate::error::bail;
use crate::sudoku::markings::usual_gap;
use crate::sudoku::{Mark, Rules};
use crate::{Error, Result};

/// One such rule, before the size of the grid is known.
#[derive(Clone, Debug)]
pub(super) struct Listed {
    pub(super) line: usize,
    pub(super) rule: Rule,
    /// Rows and columns from 1.
    pub(super) places: Vec<(usize, usize)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Rule {
    Extra,
    Cage(usize),
    /// A whisper line whose gap goes by the size of the grid.
    UsualWhisper,
    Marked(Mark),
}

impl Rule {
    /// A cage whose sum is 0 has none.
    pub(super) fn cage(sum: usize) -> Self {
        if sum == 0 { Self::Marked(Mark::Cage) } else { Self::Cage(sum) }
    }
}

pub(super) fn places<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<Vec<(usize, usize)>> {
    let place =
        |word| cell_address(word).ok_or_else(|| Error::new(format!("`{word}` is not a cell such as r1c2")));
    words.into_iter().map(place).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

impl Listed {
    /// The rules in what follows a keyword. Only dots come several to a line.
    pub(super) fn parse(line: usize, keyword: &str, text: &str) -> Result<Vec<Self>> {
        let number = words(text).next().and_then(|word| word.parse().ok());
        let after_number = || places(words(text).skip(usize::from(number.is_some())));
        let marked = |mark| Ok::<_, Error>((Rule::Marked(mark), places(words(text))?));
        let (rule, places) = match keyword {
            "cage" => {
                let Some(places) = after_number().ok().filter(|places| !places.is_empty()) else {
                    let fault =
                        after_number().err().map_or(String::new(), |error| format!("{}: ", error.cause));
                    bail!("{fault}a cage is its sum and then its cells, as in `cage: 12 r1c1 r1c2`");
                };
                (Rule::cage(number.unwrap_or(0)), places)
            }
            "whisper" | "whispers" => (
                number.map_or(Rule::UsualWhisper, |gap| Rule::Marked(Mark::Whisper { gap })),
                after_number()?,
            ),
            "arrow" => {
                let (circle, shaft) = text.split_once('=').unwrap_or((text, ""));
                let mark = Mark::Arrow { circle: if text.contains('=') { words(circle).count() } else { 1 } };
                (Rule::Marked(mark), places(words(circle).chain(words(shaft)))?)
            }
            "odd" => marked(Mark::Odd)?,
            "even" => marked(Mark::Even)?,
            "renban" => marked(Mark::Renban)?,
            "white-dot" | "white" => marked(Mark::WhiteDot)?,
            "black-dot" | "black" => marked(Mark::BlackDot)?,
            _ => marked(Mark::Thermometer)?,
        };
        if matches!(rule, Rule::Marked(mark) if mark.is_dot()) {
            if places.is_empty() || places.len() % 2 == 1 {
                bail!(
                    "each dot is a pair of cells, as in `{keyword}: r1c1 r1c2`, and here are {}",
                    places.len()
                );
            }
            return Ok(places.chunks(2).map(|pair| Self { line, rule, places: pair.to_vec() }).collect());
        }
        Ok(vec![Self { line, rule, places }])
    }

    pub(super) fn add_to(&self, rules: Rules) -> Result<Rules> {
        let side = rules.side();
        let mut cells = Vec::new();
        for &(row, column) in &self.places {
            match rules.cell_at(row.wrapping_sub(1), column.wrapping_sub(1)) {
                Some(cell) => cells.push(cell),
                None if rules.is_samurai() => bail!("r{row}c{column} is in none of the five grids"),
                None => bail!("r{row}c{column} is outside the {side}x{side} grid"),
            }
        }
        match self.rule {
            Rule::Extra => rules.with_extra(cells),
            Rule::Cage(sum) => rules.with_cage(sum, cells),
            Rule::UsualWhisper => rules.with_marking(Mark::Whisper { gap: usual_gap(side) }, cells),
            Rule::Marked(mark) => rules.with_marking(mark, cells),
        }
    }
}
