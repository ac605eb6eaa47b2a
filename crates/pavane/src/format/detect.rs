//! Tells a file's format from its extension or its content.

use std::path::Path;

use super::reader::parse_as;
use super::table::separator;
use super::words::{content_lines, looks_like_json};
use super::{Format, Parsed, graph, labels, matrix, pace, sets, suite};
use crate::input::ReadError;

pub(super) fn by_extension(path: &Path) -> &'static [Format] {
    let name = path.to_string_lossy().to_lowercase();
    match name.trim_end_matches(".gz").rsplit_once('.').map(|parts| parts.1) {
        Some("dlx") => &[Format::Dlx],
        Some("json") => &[Format::Json],
        Some("matrix") => &[Format::Matrix],
        Some("sets") => &[Format::Sets],
        Some("pairs") => &[Format::Pairs],
        Some("hgr") => &[Format::Hgr],
        Some("gr") => &[Format::Gr],
        Some("edges" | "edgelist") => &[Format::Edges],
        Some("lcov") => &[Format::Lcov],
        Some("csv" | "tsv") => &[Format::Matrix, Format::Pairs],
        _ => Format::ALL,
    }
}

/// The format that a text's opening leaves in no doubt, where the extension allows several or only says JSON.
pub(super) fn by_signature(text: &str, allowed: &[Format], is_graph: bool) -> Option<Format> {
    match allowed {
        _ if allowed.contains(&Format::Json) && suite::is_report(text) => Some(Format::Coverage),
        [_] => None,
        _ if graph::question_in(text).is_some() => is_graph.then_some(Format::Gr),
        _ if is_graph || graph::has_header(text) => Some(Format::Edges),
        _ => suite::is_lcov(text).then_some(Format::Lcov),
    }
}

/// Whether a text that opens so would be tried as pairs, and as no other of the `allowed` formats.
#[cfg(all(feature = "csv", feature = "files"))]
pub(super) fn is_only_pairs(opening: &str, allowed: &[Format]) -> bool {
    let tried = || suggested(opening).into_iter().filter(|format| allowed.contains(format));
    !opening.starts_with('\u{feff}')
        && (allowed == [Format::Pairs]
            || (by_signature(opening, allowed, false).is_none() && tried().eq([Format::Pairs])))
}

/// Reads `text` as each of the `allowed` formats that its first lines suggest. Just one may succeed.
pub(super) fn by_content(text: &str, allowed: &[Format]) -> Result<Parsed, ReadError> {
    if text.trim().is_empty() {
        return Err(ReadError::new("the input is empty"));
    }
    let mut formats = suggested(text);
    formats.retain(|format| allowed.contains(format));
    if formats.is_empty() {
        // Only CSV allows several formats but not all.
        formats.push(Format::Pairs);
    }
    let mut readings = Vec::<Parsed>::new();
    let mut errors = Vec::new();
    for format in formats {
        // A CSV whose body is all 0 and 1 is a matrix.
        if format == Format::Pairs && readings.iter().any(|other| other.problem.option_count() > 0) {
            continue;
        }
        match parse_as(text, format, None) {
            Ok(parsed) if readings.iter().any(|other| other.problem == parsed.problem) => {}
            Ok(parsed) => readings.push(parsed),
            Err(error) => errors.push((format, error)),
        }
    }
    // Almost any single line is a list of items with no options.
    if readings.iter().any(|parsed| parsed.problem.option_count() > 0) {
        readings.retain(|parsed| parsed.problem.option_count() > 0);
    }
    if let [first, second, ..] = &readings[..] {
        let first = first.format;
        let second = second.format;
        return Err(ReadError::ambiguous(format!("this reads both as {first} and as {second}")));
    }
    readings.pop().ok_or_else(|| {
        #[cfg(feature = "csv")]
        if super::pairs::has_header(text) && errors.iter().any(|error| error.0 == Format::Pairs) {
            errors.retain(|error| error.0 == Format::Pairs);
        }
        // The reading that got furthest is the likeliest to be the one meant.
        let furthest = errors.into_iter().rev().max_by_key(|(_, error)| error.line);
        let (format, error) = furthest.expect("a format was tried");
        // OR-Library's formats are only rows of numbers, so a file that breaks them may well be in another.
        let is_guess = matches!(format, Format::OrlibRows | Format::OrlibColumns)
            || (format == Format::Dlx && !has_dlx_shape(text));
        let mut failure = ReadError::ambiguous(if is_guess {
            format!(
                "this is in no known format ({}); read as {format}, {}",
                Format::NAMES.join(", "),
                error.cause
            )
        } else {
            format!("{} (read as {format})", error.cause)
        });
        failure.line = error.line;
        if has_edge_shape(text) { failure.of_graph() } else { failure }
    })
}

/// Whether the first lines are as wide as edges are. It only adds a hint to an error.
fn has_edge_shape(text: &str) -> bool {
    let lines = content_lines(text, '#').filter(|line| !line.1.starts_with(['%', '|'])).take(12);
    let widths: Vec<usize> = lines.map(|line| labels::words(line.1).take(4).count()).collect();
    widths.iter().all(|&width| width < 4) && widths.iter().filter(|&&width| width > 1).count() > 1
}

/// Dlx is what is left when nothing else fits. It was likely meant only if options name declared items.
fn has_dlx_shape(text: &str) -> bool {
    let mut lines = content_lines(text, '|')
        .map(|line| line.1.split([' ', '\t', ':', '|']).filter(|word| !word.is_empty()));
    let items: foldhash::HashSet<&str> = lines.next().into_iter().flatten().collect();
    let (known, unknown): (Vec<_>, Vec<_>) = lines.take(12).flatten().partition(|word| items.contains(word));
    !known.is_empty() && known.len() >= unknown.len()
}

/// The formats that the first lines look like, the likeliest first.
fn suggested(text: &str) -> Vec<Format> {
    if looks_like_json(text) {
        return vec![Format::Json];
    }
    for (kind, format) in [("hs", Format::Hgr), ("ds", Format::Gr)] {
        if pace::lines(text).take(2).any(|line| pace::header(line.1, kind).is_some()) {
            return vec![format];
        }
    }
    let sample: Vec<&str> = content_lines(text, '#')
        .map(|line| line.1)
        .filter(|line| !line.starts_with('|') && !line.starts_with("//"))
        .take(12)
        .collect();
    let most =
        |test: &dyn Fn(&str) -> bool| 2 * sample.iter().filter(|line| test(line)).count() > sample.len();
    let separator = separator(text).filter(|&byte| most(&|line| line.contains(byte as char)));
    // In dlx, the line of items has a colon only in bounds, before a bar.
    let first_has_label = sample.first().is_some_and(|line| line.contains(':') && !line.contains('|'));
    if most(&|line| sets::split_label(line).is_some())
        || (first_has_label && separator.is_none() && most(&|line| line.contains(':')))
    {
        return vec![Format::Sets];
    }
    let mut formats = Vec::new();
    let is_wide = separator.is_some_and(|byte| {
        most(&|line| line.trim_end_matches(byte as char).split(byte as char).count() > 3)
    });
    if is_wide || matrix::is_likely(text) {
        formats.push(Format::Matrix);
    }
    if most(&|line| line.bytes().all(|byte| byte.is_ascii_digit() || b" \t.".contains(&byte))) {
        formats.extend([Format::OrlibRows, Format::OrlibColumns]);
    }
    let commas = separator.is_some_and(|byte| byte != b'\t');
    formats.extend(commas.then_some(Format::Pairs));
    formats.push(Format::Dlx);
    formats.extend((separator == Some(b'\t')).then_some(Format::Pairs));
    formats
}
