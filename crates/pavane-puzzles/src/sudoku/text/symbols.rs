//! Which character stands for which digit.

use std::str::FromStr;

use crate::error::bail;
use crate::{Error, Result};

const HEX: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Whether a character marks an empty cell wherever it stands. `0` does so only where it is no digit.
pub(super) fn is_blank(c: char) -> bool {
    matches!(c, '.' | '-' | '_' | '*' | '·')
}

fn is_blank_cell(text: &str) -> bool {
    text.chars().all(is_blank)
}

fn is_zero(text: &str) -> bool {
    matches!(text, "0" | "00")
}

/// Puts `.` for `X`, `?`, `-1`, `None` or `null`, where that is a grid's only kind of blank.
pub(super) fn replace_stand_ins(cells: &mut [&str], side: usize, named: Option<&Symbols>) {
    /// From this side up, `X` may be one of the letters.
    const SIDE_WITH_X: usize = 24;
    if cells.iter().any(|cell| is_blank_cell(cell) || side <= 9 && named.is_none() && is_zero(cell)) {
        return;
    }
    let count = |stand_in: &str| cells.iter().filter(|cell| cell.eq_ignore_ascii_case(stand_in)).count();
    let x_is_free = match named {
        Some(symbols) => !symbols.spell("x"),
        // Beside zeros for blanks, it may be a Roman ten.
        None => side < SIDE_WITH_X && count("0") <= side || count("x") > side,
    };
    let stand_in =
        ["-1", "?", "none", "null", "x"].into_iter().find(|&it| count(it) > 0 && (it != "x" || x_is_free));
    for cell in cells {
        if stand_in.is_some_and(|stand_in| cell.eq_ignore_ascii_case(stand_in)) {
            *cell = ".";
        }
    }
}

/// The way a grid writes its digits.
///
/// It parses from `numbers`, or from the symbols in order with ranges allowed: `1-9A-G`, `0-F`, `WORDPLAYS`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbols(Alphabet);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Alphabet {
    /// Decimal numbers that count from this one.
    Numbers(u8),
    /// A character for each digit.
    Characters(Vec<char>),
}

impl Symbols {
    /// `1-9` and then letters, or numbers where the letters run out.
    pub fn usual(side: usize) -> Self {
        if side < HEX.len() { Self::run(1, side) } else { Self(Alphabet::Numbers(1)) }
    }

    fn run(first: usize, side: usize) -> Self {
        Self(Alphabet::Characters(HEX.chars().skip(first).take(side).collect()))
    }

    /// Works out the symbols from a grid's cells. `spaced` says that the cells stand apart.
    pub(super) fn detect(cells: &[&str], side: usize, spaced: bool) -> Result<Self> {
        let characters = || cells.iter().flat_map(|cell| cell.chars());
        let highest = characters().filter_map(|c| c.to_digit(36)).max().unwrap_or(0) as usize;
        let letters = characters().filter(char::is_ascii_alphabetic).count();
        let numerals = characters().filter(|c| ('1'..='9').contains(c)).count();
        let numbers =
            side > 9 && (cells.iter().any(|c| c.len() > 1 && !is_blank_cell(c)) || spaced && letters == 0);
        let top_is_used = if numbers { cells.iter().any(|c| c.parse() == Ok(side)) } else { highest == side };
        // 0 is a digit only beside other blanks, or in a grid that it would be too rare a blank for.
        let zeros = cells.iter().filter(|cell| is_zero(cell)).count();
        if side <= 9
            && (2..=side).contains(&zeros)
            && highest < side
            && cells.iter().any(|cell| is_blank_cell(cell))
        {
            bail!(
                "`0` may be a blank or a digit here: say which, with `symbols: 1-{side}` or `symbols: 0-{}`",
                side - 1
            );
        }
        let from_zero = side > 9
            && zeros > 0
            && !top_is_used
            && (zeros <= side || cells.iter().any(|cell| is_blank_cell(cell)));
        let mut symbols = if numbers {
            Self(Alphabet::Numbers(u8::from(!from_zero)))
        } else if letters > 0 && side <= 26 && (numerals == 0 || highest > side && letters > 4 * numerals) {
            Self::run(10, side)
        } else if from_zero || side == HEX.len() {
            Self::run(0, side)
        } else {
            Self::run(1, side)
        };
        if let Alphabet::Characters(all) = &mut symbols.0
            && !characters().any(|c| c.is_ascii_uppercase())
            && letters > 0
        {
            for symbol in all {
                symbol.make_ascii_lowercase();
            }
        }
        Ok(symbols)
    }

    /// Refuses symbols that do not number `side`.
    pub(in crate::sudoku) fn check(&self, side: usize) -> Result<()> {
        match &self.0 {
            Alphabet::Characters(all) if all.len() != side => {
                bail!("a {side}x{side} grid needs {side} symbols, and {} were named", all.len())
            }
            _ => Ok(()),
        }
    }

    /// The side of the grid that these symbols are for, if they tell.
    pub(super) fn side(&self) -> Option<usize> {
        match &self.0 {
            Alphabet::Characters(all) => Some(all.len()),
            Alphabet::Numbers(_) => None,
        }
    }

    /// Whether a word holds only blanks and these symbols, in either case.
    pub(super) fn spell(&self, word: &str) -> bool {
        let Alphabet::Characters(all) = &self.0 else { return false };
        word.chars().all(|c| is_blank(c) || all.iter().any(|own| own.eq_ignore_ascii_case(&c)))
    }

    /// The digit in a cell of a grid with this side: from 1, or 0 for a blank.
    pub fn read(&self, cell: &str, side: usize) -> Option<u8> {
        let index = match &self.0 {
            Alphabet::Numbers(first) => {
                cell.parse::<usize>().ok().and_then(|n| n.checked_sub((*first).into()))
            }
            Alphabet::Characters(all) => {
                let text = if cell.len() == 2 { cell.strip_prefix('0').unwrap_or(cell) } else { cell };
                text.parse::<char>().ok().and_then(|c| {
                    let exact = all.iter().position(|&own| own == c);
                    exact.or_else(|| all.iter().position(|own| own.eq_ignore_ascii_case(&c)))
                })
            }
        };
        match index {
            Some(index) => (index < side).then(|| index as u8 + 1),
            None => (is_blank_cell(cell) || is_zero(cell)).then_some(0),
        }
    }

    /// The text of a digit, which counts from 1.
    pub(in crate::sudoku) fn write(&self, digit: u8) -> String {
        match &self.0 {
            Alphabet::Numbers(first) => (digit - 1 + first).to_string(),
            Alphabet::Characters(all) => all[usize::from(digit) - 1].to_string(),
        }
    }

    /// The characters that the widest digit takes.
    pub(in crate::sudoku) fn width(&self, side: usize) -> usize {
        self.write(side as u8).chars().count()
    }

    /// The symbols, for a message.
    pub fn describe(&self, side: usize) -> String {
        match &self.0 {
            Alphabet::Numbers(_) => format!("{} to {}", self.write(1), self.write(side as u8)),
            Alphabet::Characters(all) => all.iter().collect(),
        }
    }
}

impl FromStr for Symbols {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.eq_ignore_ascii_case("numbers") {
            return Ok(Self(Alphabet::Numbers(1)));
        }
        let mut all: Vec<char> = Vec::new();
        let mut characters = text.chars();
        while let Some(c) = characters.next() {
            if c == '-'
                && let (Some(&from), Some(to)) = (all.last(), characters.next())
            {
                let fits = |c: &char| c.is_alphanumeric() && c.is_lowercase() == to.is_lowercase();
                all.extend((from..=to).skip(1).filter(|c| c.is_numeric() || fits(c)).take(HEX.len()));
            } else {
                all.push(c);
            }
        }
        if let Some(c) = all.iter().find(|c| !c.is_alphanumeric()) {
            bail!("`{c}` cannot be a symbol: use letters and digits");
        }
        if let Some((_, c)) = all.iter().enumerate().find(|&(i, c)| all[..i].contains(c)) {
            bail!("the symbol `{c}` is named twice");
        }
        Ok(Self(Alphabet::Characters(all)))
    }
}
