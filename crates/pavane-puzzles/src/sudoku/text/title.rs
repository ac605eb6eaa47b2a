//! Telling a title, which may be passed over, from words that may state a rule.

use crate::sudoku::Rules;

/// The keywords that set rules.
pub(super) const KEYWORDS: [&str; 8] =
    ["pavane-sudoku", "boxes", "regions", "extra", "cage", "cages", "sums", "symbols"];

/// Words before a colon that introduce a fact about a puzzle, and never a rule.
#[rustfmt::skip]
const LABELS: &[&str] = &[
    "board", "book", "case", "clues", "comment", "created", "date", "description", "difficulty", "example",
    "exported", "file", "from", "generated", "givens", "grade", "grid", "grids", "hints", "http", "https", "id",
    "input", "level", "licence", "license", "name", "note", "number", "page", "problem", "published", "puzzle",
    "puzzles", "question", "rating", "report", "score", "se", "seed", "sep", "size", "solution", "solve",
    "status", "sudoku", "sudokus", "symmetry", "tags", "techniques", "time", "title", "unique", "url", "version",
    "year",
];

/// Labels of names, which may be any words.
const CREDITS: &[&str] = &["author", "by", "copyright", "source"];

/// Words for a difficulty or a day, which may stand on either side of the colon.
#[rustfmt::skip]
const GRADES: &[&str] = &[
    "beginner", "easy", "simple", "medium", "moderate", "intermediate", "hard", "hardest", "tough", "expert",
    "extreme", "evil", "fiendish", "diabolical", "monday", "tuesday", "wednesday", "thursday", "friday",
    "saturday", "sunday",
];

/// Words that speak of a puzzle's rules, and words that say that those are the usual ones.
const TOPICS: &[&str] = &["constraint", "constraints", "rule", "rules", "type", "variant"];
const USUAL: &[&str] = &["classic", "normal", "regular", "standard", "vanilla"];

/// Words that name variants which cannot be stated, or that state a rule in a sentence.
#[rustfmt::skip]
const FOREIGN_RULES: &[&str] = &[
    "adjacent", "anti", "antidiagonal", "antiking", "antiknight", "argyle", "arrow", "arrows", "asterisk",
    "battenburg", "cannot", "centerdot", "chess", "clone", "comparison", "consecutive", "differ", "disjoint",
    "doppelblock", "entropic", "fortress", "futoshiki", "girandola", "hyperstar", "inequality", "knight", "knights",
    "kropki", "lockout", "modular", "must", "nabner", "nonconsecutive", "nrc", "offset", "palindrome", "parity",
    "quadruple", "renban", "samurai", "sandwich", "shaded", "skyscraper", "thermo", "thermometer", "thermos",
    "toroidal", "whisper", "whispers", "xsums", "xv", "zipper",
];

/// Pairs of words that do, in either order.
#[rustfmt::skip]
const FOREIGN_PAIRS: &[[&str; 2]] = &[
    ["center", "dot"], ["centre", "dot"], ["even", "cells"], ["even", "sudoku"], ["greater", "than"],
    ["magic", "square"], ["no", "touch"], ["odd", "cells"], ["odd", "even"], ["odd", "sudoku"], ["s", "move"],
];

/// From this length on, a word that is one slip of the finger from a rule's name is taken to mean it.
const LONG_WORD: usize = 7;

fn is_among(list: &[&str], word: &str) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn has_any(list: &[&str], text: &str) -> bool {
    words(text).any(|word| is_among(list, word))
}

fn has_pair(pairs: &[[&str; 2]], text: &str) -> bool {
    let is_listed =
        |(first, second)| pairs.iter().any(|pair| pair.iter().all(|half| is_among(&[first, second], half)));
    words(text).zip(words(text).skip(1)).any(is_listed)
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
    const ALL: [Self; 4] = [Self::Cages, Self::Regions, Self::Diagonals, Self::Windows];

    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Cages => &["killer", "cage", "cages"],
            Self::Regions => &["jigsaw", "irregular", "squiggly", "nonomino", "region", "regions"],
            Self::Diagonals => &["diagonal", "diagonals", "sudokux", "xsudoku"],
            Self::Windows => &["windoku", "window", "windows", "hyper", "hypersudoku"],
        }
    }

    /// The kinds of rule that a text speaks of.
    pub(super) fn named_in(text: &str) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|&feature| {
            !is_credit(text)
                && (has_any(feature.names(), text)
                    || feature == Self::Diagonals && has_pair(&[["sudoku", "x"]], text))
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
    let starts_with_cell =
        |word: &str| (4..=6).filter_map(|end| word.get(..end)).any(|it| cell_address(it).is_some());
    words(text).any(|word| word.len() <= 24 && starts_with_cell(word))
        || has_any(FOREIGN_RULES, text)
        || has_pair(FOREIGN_PAIRS, text)
}

/// Whether the text beside a puzzle speaks of no rule. The usual grades and numbers are passed quickly.
pub(super) fn is_free_of_rules(margin: &str) -> bool {
    words(margin).all(|word| word.bytes().all(|byte| byte.is_ascii_digit()) || is_among(GRADES, word))
        || !names_a_rule(margin) && Feature::named_in(margin).next().is_none()
}

/// Whether a word is nearly a rule's name, as `diagnals` and `antiKnightMove` are.
fn is_garbled_rule(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let features = || Feature::ALL.into_iter().flat_map(Feature::names);
    let is_near = |name: &&str| {
        strsim::osa_distance(name, &word) == 1 || name.starts_with("anti") && word.starts_with(name)
    };
    // "Sudokus" is one letter from "sudokux".
    word.len() >= LONG_WORD
        && !is_among(LABELS, &word)
        && !features().any(|name| *name == word)
        && features().chain(FOREIGN_RULES).filter(|name| name.len() >= LONG_WORD).any(is_near)
}

/// Whether a line compares or adds up cells, as `A1 < A2` does.
fn is_formula(text: &str) -> bool {
    let is_cell = |word: &str| matches!(word.as_bytes(), [b'a'..=b'i' | b'A'..=b'I', b'1'..=b'9']);
    text.split_once(['<', '>', '=']).is_some_and(|(left, _)| words(left).last().is_some_and(is_cell))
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

fn is_credit(text: &str) -> bool {
    key(text).is_some_and(|key| words(key).last().is_some_and(|word| is_among(CREDITS, word)))
}

/// Whether a line gives a fact about a puzzle, as `Author: Ann` does.
pub(crate) fn is_label(text: &str) -> bool {
    key(text).is_some_and(|key| {
        has_any(LABELS, key) || has_any(CREDITS, key) || has_any(GRADES, text) || has_any(USUAL, text)
    })
}

/// Whether a line that is no known rule may be meant as one.
pub(super) fn may_be_rule(text: &str) -> bool {
    if is_credit(text) {
        return false;
    }
    let first = words(text).next().unwrap_or_default();
    let has_number = text.contains(|c: char| c.is_ascii_digit());
    // "Extra hard" is a title.
    let starts_as_rule = is_among(&KEYWORDS, first) && !first.eq_ignore_ascii_case("extra")
        || has_number && is_among(&["box", "sum", "symbol"], first.trim_end_matches('s'));
    starts_as_rule
        || names_a_rule(text)
        || is_formula(text)
        || words(text).any(is_garbled_rule)
        || has_any(TOPICS, text) && !has_any(USUAL, text)
        || key(text).is_some() && !is_label(text)
}
