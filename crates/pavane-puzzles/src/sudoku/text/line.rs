//! What one line of a Sudoku file looks like, taken alone.

use std::ops::Range;

use super::feature::Feature;
use super::killer;
use super::symbols::{Symbols, is_blank};
use super::title::{KEYWORDS, MARK_KEYWORDS, may_be_rule, names_a_rule};
use crate::Result;
use crate::error::bail;
use crate::sudoku::rules::SIDES;

/// The kinds of line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Empty,
    Comment,
    /// A horizontal rule of a drawn grid.
    Ruling,
    /// A `keyword:` that sets a rule, or words that may be meant to.
    Directive,
    /// Words: a title, or a bad line.
    Prose,
    /// One long word that holds a whole puzzle, between an id and a rating.
    Word(Range<usize>),
    /// Cells: a row, or a whole puzzle.
    Cells(Vec<Range<usize>>),
}

/// No word of a title is this long.
const LONGEST_TITLE_WORD: usize = 60;

/// Splits `keyword: rest`.
pub(super) fn directive(text: &str) -> Option<(&'static str, &str)> {
    let (word, rest) = text.split_once(':')?;
    let keyword = KEYWORDS
        .into_iter()
        .chain(MARK_KEYWORDS)
        .find(|keyword| keyword.eq_ignore_ascii_case(word.trim()))?;
    Some((keyword, rest.trim()))
}

/// The side of a grid with this many cells.
pub(super) fn side_of(cells: usize) -> Option<usize> {
    Some(cells.isqrt()).filter(|side| side * side == cells && SIDES.contains(side))
}

fn is_drawing(c: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&c)
}

/// Whether a character only sets cells apart.
pub(super) fn is_separator(c: char) -> bool {
    let mark =
        matches!(c, '|' | '!' | ':' | '/' | ',' | ';' | '"' | '\'' | '[' | ']' | '{' | '}' | '(' | ')');
    mark || c.is_whitespace() || is_drawing(c)
}

fn span(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr() as usize - text.as_ptr() as usize;
    start..start + part.len()
}

/// A span for each character of a word.
pub(super) fn characters(text: &str, word: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let start = word.start;
    text[word].char_indices().map(move |(at, c)| start + at..start + at + c.len_utf8())
}

/// Classifies a line. `symbols` are those that the user named.
pub(super) fn classify(text: &str, symbols: Option<&Symbols>) -> Kind {
    if SIDES.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
        return Kind::Cells((0..text.len()).map(|at| at..at + 1).collect());
    }
    let trimmed = text.trim();
    let digit_runs = || trimmed.split('#').filter(|digits| !digits.is_empty()).count();
    let has_hash_blanks = trimmed.bytes().all(|byte| byte == b'#' || byte.is_ascii_digit())
        && (trimmed.len() == 81 && digit_runs() > 2
            || trimmed.len() == 9 && digit_runs() > 0 && trimmed[1..].contains('#'));
    if ["#", "//", "%", "```"].iter().any(|mark| trimmed.starts_with(mark)) && !has_hash_blanks {
        return Kind::Comment;
    }
    let mut words = Vec::with_capacity(*SIDES.end());
    words.extend(text.split(is_separator).filter(|word| !word.is_empty()));
    if directive(trimmed).is_some() {
        return Kind::Directive;
    }
    if killer::is_string(trimmed) {
        return Kind::Word(span(text, trimmed));
    }
    if is_ruling(trimmed) {
        return Kind::Ruling;
    }
    if let Some(word) = puzzle_word(&words) {
        return Kind::Word(span(text, word));
    }
    let is_spelled = symbols.is_some_and(|symbols| words.iter().all(|word| symbols.spell(word)));
    let has_letters = text.contains(char::is_alphabetic);
    if has_letters && !is_spelled && !is_lettered_row(&words) && may_be_rule(trimmed) {
        return Kind::Directive;
    }
    // A program's list has a word for its blanks, such as `None`.
    let mut long_words = words.iter().filter(|word| !is_one_cell(word));
    if has_letters
        && matches!(words.len(), 9 | 81)
        && let Some(blank) = long_words.next().filter(|word| word.chars().all(char::is_alphabetic))
        && long_words.clone().count() > 0
        && long_words.all(|word| word == blank)
        && words.iter().all(|word| word == blank || word.parse::<u8>().is_ok())
    {
        return Kind::Cells(words.iter().map(|word| span(text, word)).collect());
    }
    // A row of a table with one odd field is still a row, so that the field can be named.
    if let Some(cells) = fields(text, 1).filter(|cells| cells.len() >= 9 && fields(text, 0).is_none())
        && cells.iter().any(|cell| text[cell.clone()].parse::<u8>().is_ok())
    {
        return Kind::Cells(cells);
    }
    let cells = fields(text, 0).unwrap_or_else(|| {
        let spans = words.iter().map(|word| span(text, word));
        let fewest = if words.contains(&"-1") { *SIDES.start() } else { 9 };
        if words.len() >= fewest && words.iter().all(|word| is_one_cell(word)) {
            spans.collect()
        } else {
            spans.flat_map(|word| characters(text, word)).collect()
        }
    });
    if cells.is_empty() {
        Kind::Empty
    } else if !is_spelled && is_prose(text, &words, cells.len()) {
        Kind::Prose
    } else {
        Kind::Cells(cells)
    }
}

/// Whether words are a row of a large grid, whose letters may spell anything between the blanks.
fn is_lettered_row(words: &[&str]) -> bool {
    let cells = || words.iter().flat_map(|word| word.chars());
    cells().count() >= 16
        && words.iter().all(|word| word.len() == words[0].len())
        && cells().all(|c| c.is_ascii_alphanumeric() || is_blank(c))
        && cells().filter(|&c| c == '0' || is_blank(c)).count() > 2
}

/// Dashes alone are not enough, for they may be a row of blanks.
fn is_ruling(text: &str) -> bool {
    let strokes = text.chars().filter(|&c| !is_separator(c)).count();
    let is_no_row = strokes > *SIDES.end() + 1 && side_of(strokes).is_none();
    !text.chars().any(char::is_alphanumeric)
        && (text.contains(['=', '─', '━', '═'])
            || text.contains("--") && text.contains(['+', '.', '*', '\'', ':'])
            || text.contains("- +")
            || text.contains("-------") && text.contains(['|', '!']) && strokes != 81
            || is_no_row && !text.contains('.'))
}

fn is_one_cell(word: &str) -> bool {
    word.len() == 1
        || word.chars().count() == 1
        || word == "-1"
        || word.len() == 2
            && (word.chars().all(is_blank) || word.parse().is_ok_and(|n: usize| n <= *SIDES.end()))
}

/// The word that holds a whole puzzle, or is a damaged one.
fn puzzle_word<'a>(words: &[&'a str]) -> Option<&'a str> {
    let longest = words.iter().map(|word| word.chars().count()).max()?;
    // Up to this length a word may be a row, unless something else stands on its line.
    if longest <= *SIDES.end() && (words.len() == 1 || side_of(longest).is_none() || longest == 25) {
        return None;
    }
    let blanks = |word: &str| word.chars().filter(|&c| is_blank(c) || "0xX?".contains(c)).count();
    // A solution or an id beside the puzzle has fewer blanks.
    let long = words.iter().filter(|word| 2 * word.len() >= longest);
    let word = long.rev().max_by_key(|word| blanks(word))?;
    let numerals = word.bytes().filter(u8::is_ascii_digit).count();
    let plausible = match side_of(word.len()) {
        Some(side) if side > 6 => true,
        _ if word.len() > LONGEST_TITLE_WORD => true,
        _ => 2 * (numerals + blanks(word)) >= word.len(),
    };
    plausible.then_some(word)
}

/// Refuses what stands beside a one-line puzzle, unless it is an id, a rating, a solution or a comment.
/// Gives the kinds of rule that it speaks of.
pub(super) fn check_margins(text: &str, word: &Range<usize>) -> Result<Vec<&'static Feature>> {
    let puzzle = &text[word.clone()];
    let side = puzzle.len().isqrt().max(1);
    let is_solution = |other: &str| {
        let keeps_clues = puzzle
            .chars()
            .zip(other.chars())
            .all(|(clue, digit)| clue == digit || !clue.is_ascii_alphanumeric() || clue == '0');
        let differ = |row: &[u8]| (1..row.len()).all(|end| !row[..end].contains(&row[end]));
        let is_full = other.len() == puzzle.len() && other.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_full && (keeps_clues && !other.contains('0') || other.as_bytes().chunks(side).all(differ))
    };
    let after = &text[word.end..];
    let after = after.find(['#', '%']).or(after.find("//")).map_or(after, |comment| &after[..comment]);
    let mut features = Vec::new();
    for margin in [&text[..word.start], after] {
        if names_a_rule(margin) {
            bail!(
                "`{}` may be a rule: rules go on lines above the puzzle, and a comment starts with #",
                margin.trim()
            );
        }
        let is_grid = |other: &&str| {
            other.len().abs_diff(puzzle.len()) < side && !other.chars().all(char::is_alphabetic)
        };
        if margin.split(is_separator).filter(is_grid).any(|other| !is_solution(other)) {
            bail!(
                "this line holds a second grid that is no solution of the first: give each puzzle its own line"
            );
        }
        features.extend(Feature::named_in(margin));
    }
    Ok(features)
}

/// A table with empty fields often comes with its whole numbers written as `6.0`.
fn without_point(field: &str) -> &str {
    field.strip_suffix(".0").filter(|whole| whole.parse::<i8>().is_ok()).unwrap_or(field)
}

/// The cells of a delimited row, where an empty field is a blank. Just `odd` of them may be no cell.
fn fields(text: &str, odd: usize) -> Option<Vec<Range<usize>>> {
    if !text.bytes().any(|byte| b",;\t|".contains(&byte)) || text.contains(['[', ']', '{', '}']) {
        return None;
    }
    [',', ';', '\t', '|'].into_iter().find_map(|delimiter| {
        let row = if delimiter == '|' { text.trim().strip_prefix('|')?.strip_suffix('|')? } else { text };
        let fields: Vec<&str> =
            row.split(delimiter).map(|field| without_point(field.trim().trim_matches('"').trim())).collect();
        let fits = |field: &&str| {
            field.is_empty()
                || is_one_cell(field) && (field.len() != 2 || *field == "-1" || fields.len() >= 9)
        };
        // Tabs round a row that spaces divide are only white space.
        let cells = fields.len() >= *SIDES.start()
            && fields.iter().filter(|field| !fits(field)).count() <= odd
            && !fields.contains(&"|");
        cells.then(|| fields.iter().map(|field| span(text, field)).collect())
    })
}

/// A row with one slip of the finger is still a row, so that the slip can be named.
fn is_prose(text: &str, words: &[&str], cells: usize) -> bool {
    if words.iter().all(|word| word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')) {
        return false;
    }
    let side = side_of(cells).filter(|_| cells > *SIDES.end()).unwrap_or(cells);
    let characters = || words.iter().flat_map(|word| word.chars());
    let fits = |c: char| is_blank(c) || c.to_digit(36).is_some_and(|value| (value as usize) < 10 + side);
    let capitalised =
        text.as_bytes().windows(2).any(|pair| pair[0].is_ascii_uppercase() && pair[1].is_ascii_lowercase());
    let misfits = characters().filter(|&c| !fits(c)).count();
    let marks = characters().filter(|&c| is_blank(c) || c.is_ascii_digit()).count();
    let is_spelled = |word: &&&str| marks == 0 || word.len() > 2 && word.chars().all(char::is_lowercase);
    let mut lengths = words.iter().filter(is_spelled).map(|word| word.len());
    let wordy = lengths.next().is_some_and(|first| lengths.any(|length| length != first));
    // Rows in unknown symbols, or with an unknown blank, are rows too.
    let is_even = words.iter().all(|word| is_one_cell(word))
        || words.iter().all(|word| word.chars().count() == words[0].chars().count());
    let odd_one = characters().find(|&c| !fits(c)).filter(|&c| c != '=');
    let has_odd_blank = characters().all(|c| fits(c) || Some(c) == odd_one);
    let has_odd_symbols = text.matches('.').count() > 1 && !text.contains(char::is_lowercase);
    let is_row = is_even && (has_odd_blank || has_odd_symbols);
    let is_date =
        matches!(text.trim().as_bytes(), [b'1' | b'2', _, _, _, b'-', b'0' | b'1', _, b'-', b'0'..=b'3', _]);
    let is_framed =
        !is_even && words.len() > 2 && words.first() == words.last() && words[0].starts_with(['-', '*']);
    capitalised || wordy || is_date || is_framed || misfits > 1 && 3 * misfits >= marks && !is_row
}
