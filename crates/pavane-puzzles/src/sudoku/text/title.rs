//! Telling a title, which may be passed over, from words that may state a rule.

use super::feature::{FEATURES, Feature};

/// The keywords that set rules.
pub(super) const KEYWORDS: [&str; 9] =
    ["pavane-sudoku", "boxes", "shape", "regions", "extra", "cage", "cages", "sums", "symbols"];

/// More keywords, which are followed by a list of cells, and may also start a title. The last four are other
/// spellings.
#[rustfmt::skip]
pub(super) const MARK_KEYWORDS: [&str; 12] = [
    "odd", "even", "thermo", "arrow", "white-dot", "black-dot", "whisper", "renban",
    "thermometer", "white", "black", "whispers",
];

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
    "adjacent", "antidiagonal", "argyle", "asterisk", "battenburg", "cannot", "centerdot", "chess", "clone",
    "comparison", "differ", "disjoint", "doppelblock", "entropic", "fortress", "futoshiki", "girandola",
    "hyperstar", "inequality", "lockout", "modular", "must", "nabner", "negative", "nrc", "offset",
    "palindrome", "parity", "quadruple", "sandwich", "shaded", "skyscraper", "toroidal", "xsums", "xv", "zipper",
];

/// Pairs of words that do, in either order.
#[rustfmt::skip]
const FOREIGN_PAIRS: &[[&str; 2]] = &[
    ["center", "dot"], ["centre", "dot"], ["greater", "than"], ["magic", "square"], ["s", "move"],
    ["slow", "thermo"], ["slow", "thermos"], ["slow", "thermometer"], ["slow", "thermometers"],
    ["double", "arrow"], ["double", "arrows"], ["product", "arrow"], ["product", "arrows"], ["little", "killer"],
];

/// The words after "anti" with which it names a rule that can be stated.
const KNOWN_ANTIS: &[&str] = &["knight", "knights", "king", "consecutive"];

/// From this length on, a word that is one slip of the finger from a rule's name is taken to mean it.
const LONG_WORD: usize = 7;

fn is_among(list: &[&str], word: &str) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

pub(super) fn has_any(list: &[&str], text: &str) -> bool {
    words(text).any(|word| is_among(list, word))
}

pub(super) fn has_pair(pairs: &[[&str; 2]], text: &str) -> bool {
    let is_listed =
        |(first, second)| pairs.iter().any(|pair| pair.iter().all(|half| is_among(&[first, second], half)));
    words(text).zip(words(text).skip(1)).any(is_listed)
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
    let is_foreign_anti = |(first, second)| is_among(&["anti"], first) && !is_among(KNOWN_ANTIS, second);
    words(text).any(|word| word.len() <= 24 && starts_with_cell(word))
        || has_any(FOREIGN_RULES, text)
        || has_pair(FOREIGN_PAIRS, text)
        || words(text).zip(words(text).skip(1).chain([""])).any(is_foreign_anti)
}

/// Whether the text beside a puzzle speaks of no rule. The usual grades and numbers are passed quickly.
pub(super) fn is_free_of_rules(margin: &str) -> bool {
    words(margin).all(|word| word.bytes().all(|byte| byte.is_ascii_digit()) || is_among(GRADES, word))
        || !names_a_rule(margin) && Feature::named_in(margin).next().is_none()
}

/// Whether a word is nearly a rule's name, as `diagnals` and `antiKnightMove` are.
fn is_garbled_rule(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let features = || FEATURES.iter().flat_map(|feature| feature.names);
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

pub(super) fn is_credit(text: &str) -> bool {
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
    let numbers = words(text).filter(|word| word.contains(|c: char| c.is_ascii_digit())).count();
    // "Extra hard" and "Thermo no. 5" are titles.
    let starts_as_rule = is_among(&KEYWORDS, first) && !is_among(&["extra", "shape"], first)
        || is_among(&MARK_KEYWORDS, first) && numbers > 1
        || numbers > 0 && is_among(&["box", "sum", "symbol"], first.trim_end_matches('s'));
    starts_as_rule
        || names_a_rule(text)
        || is_formula(text)
        || words(text).any(is_garbled_rule)
        || has_any(TOPICS, text) && !has_any(USUAL, text)
        || key(text).is_some() && !is_label(text)
}
