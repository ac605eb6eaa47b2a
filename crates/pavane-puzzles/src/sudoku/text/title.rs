//! Telling a title, which may be passed over, from words that may state a rule.

use crate::sudoku::Rules;

/// The keywords that set rules.
pub(super) const KEYWORDS: [&str; 8] =
    ["pavane-sudoku", "boxes", "regions", "extra", "cage", "cages", "sums", "symbols"];

/// Words before a colon that introduce a fact about a puzzle, and never a rule.
#[rustfmt::skip]
const LABELS: &[&str] = &[
    "author", "by", "clues", "comment", "copyright", "created", "date", "description", "difficulty",
    "example", "exported", "file", "from", "generated", "givens", "grade", "grid", "grids", "http", "https",
    "id", "level", "licence", "license", "name", "note", "number", "published", "puzzle", "puzzles", "rating",
    "report", "score", "seed", "sep", "solution", "source", "sudoku", "sudokus", "time", "title", "url",
    "year",
];

/// Words for a difficulty, which may stand on either side of the colon.
const LEVELS: &[&str] = &["beginner", "easy", "medium", "hard", "expert", "evil", "fiendish", "diabolical"];

/// Words that name variants which cannot be stated.
#[rustfmt::skip]
const FOREIGN_RULES: &[&str] = &[
    "anti", "antidiagonal", "antiking", "antiknight", "argyle", "arrow", "arrows", "asterisk", "centerdot",
    "consecutive", "disjoint", "entropic", "futoshiki", "girandola", "inequality", "knight", "knights", "kropki",
    "nonconsecutive", "palindrome", "parity", "quadruple", "renban", "samurai", "sandwich", "skyscraper",
    "skyscrapers", "thermo", "thermometer", "thermometers", "thermos", "toroidal", "whisper", "whispers", "xv",
];

fn is_among(list: &[&str], word: &str) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// A kind of rule that a title may announce, as in "Killer no. 5".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Feature {
    Cages,
    Regions,
    Diagonals,
    Windows,
}

impl Feature {
    /// The kinds of rule that a text speaks of.
    pub(super) fn named_in(text: &str) -> impl Iterator<Item = Self> {
        let mut previous = "";
        words(text).filter_map(move |word| {
            let pair = [std::mem::replace(&mut previous, word), word];
            if is_among(&["killer", "cage", "cages"], word) {
                Some(Self::Cages)
            } else if is_among(&["jigsaw", "irregular", "squiggly", "nonomino", "region", "regions"], word) {
                Some(Self::Regions)
            } else if is_among(&["windoku", "window", "windows", "hyper", "hypersudoku"], word) {
                Some(Self::Windows)
            } else if is_among(&["diagonal", "diagonals", "sudokux", "xsudoku"], word)
                || ["sudoku", "x"].iter().all(|half| is_among(&pair, half))
            {
                Some(Self::Diagonals)
            } else {
                None
            }
        })
    }

    /// The line that states it.
    pub(super) fn rule(self) -> &'static str {
        match self {
            Self::Cages => "cages:",
            Self::Regions => "regions:",
            Self::Diagonals => "extra: diagonals",
            Self::Windows => "extra: windows",
        }
    }

    pub(super) fn is_in(self, rules: &Rules) -> bool {
        match self {
            Self::Cages => !rules.cages().is_empty(),
            Self::Regions => rules.boxes().is_none(),
            Self::Diagonals => rules.clone().with_diagonals() == *rules,
            Self::Windows => rules.clone().with_windows().is_ok_and(|with| with == *rules),
        }
    }
}

/// The row and column of a word such as `r1c2`.
pub(super) fn cell_address(word: &str) -> Option<(usize, usize)> {
    let (row, column) = word.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
    Some((row.parse().ok()?, column.parse().ok()?))
}

/// Whether a text names a cell, or a variant that cannot be stated.
pub(super) fn names_a_rule(text: &str) -> bool {
    let has = |wanted| words(text).any(|word| word.eq_ignore_ascii_case(wanted));
    let starts_with_cell =
        |word: &str| (4..=6).filter_map(|end| word.get(..end)).any(|it| cell_address(it).is_some());
    words(text).any(|word| word.len() <= 24 && starts_with_cell(word) || is_among(FOREIGN_RULES, word))
        || has("odd") && has("even")
}

/// The words before the `:` or `=` of a line that has the form of a setting.
fn key(text: &str) -> Option<&str> {
    let (key, value) = text.split_once([':', '='])?;
    let is_phrase = key.chars().all(|c| c.is_alphabetic() || " \t-_\"'".contains(c));
    let longest = words(key).map(str::len).max()?;
    // Colons also label rows and divide boxes, and `=` underlines.
    let is_setting = if text[key.len()..].starts_with(':') {
        longest > 1 && value.split(':').all(|part| part.len() != key.len() || part.len() == value.len())
    } else {
        !value.starts_with('=')
    };
    (is_phrase && is_setting).then_some(key)
}

/// Whether a line gives a fact about a puzzle, as `Author: Ann` does.
pub(crate) fn is_label(text: &str) -> bool {
    key(text).is_some_and(|key| {
        words(key).any(|word| is_among(LABELS, word)) || words(text).any(|word| is_among(LEVELS, word))
    })
}

/// Whether a line that is no known rule may be meant as one.
pub(super) fn may_be_rule(text: &str) -> bool {
    // "Extra hard" is a title.
    let is_keyword = |word: &str| is_among(&KEYWORDS, word) && !word.eq_ignore_ascii_case("extra");
    names_a_rule(text) || words(text).next().is_some_and(is_keyword) || key(text).is_some() && !is_label(text)
}
