//! The PACE challenge's hitting-set format (`hgr`), and the `p` line that it shares with graphs.

use super::orlib::add_options_by_pairs;
use super::words::{AtLine, MAX_UNMENTIONED, check_announced, content_lines};
use crate::input::ReadError;
use crate::problem::{MAX_COUNT, within_limit};
use crate::{ItemId, Problem};

pub(super) fn parse_hitting_set(text: &str, warnings: &mut Vec<String>) -> Result<Problem, ReadError> {
    let mut pairs = Vec::new();
    let ProblemLine { line, mut vertices, edges } = read_edges(text, "hs", |edge, vertices| {
        pairs.extend(vertices.iter().map(|&vertex| (vertex, ItemId::new(edge))));
        Ok(())
    })?;
    let highest = pairs.iter().map(|pair| pair.0 as usize + 1).max().unwrap_or(0);
    if vertices - highest > MAX_UNMENTIONED {
        warnings.push(format!("vertices {} to {vertices} are in no edge, and are left out", highest + 1));
        vertices = highest;
    }
    check_announced(vertices, "vertices", text).at_line(line)?;
    let mut problem = Problem::with_items(edges).map_err(ReadError::new)?;
    add_options_by_pairs(&mut problem, vertices, pairs.iter().copied(), |_| None)?;
    Ok(problem)
}

/// The lines that are not comments.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    content_lines(text, 'c').filter(|line| !line.1.starts_with(['C', '#']))
}

/// The words after `p` and `kind`, if `line` is such a header.
pub(super) fn header<'a>(line: &'a str, kind: &str) -> Option<impl Iterator<Item = &'a str> + use<'a>> {
    let mut words = line.split_whitespace();
    (words.next()?.eq_ignore_ascii_case("p") && words.next()?.eq_ignore_ascii_case(kind)).then_some(words)
}

pub(super) fn no_header(text: &str, kind: &str) -> ReadError {
    let cause = format!("expected `p {kind} VERTICES EDGES`; a title or comment starts with `c`");
    ReadError::at(lines(text).next().map_or(1, |first| first.0), cause)
}

pub(super) struct ProblemLine {
    pub line: usize,
    pub vertices: usize,
    pub edges: usize,
}

impl ProblemLine {
    pub fn read(text: &str, kind: &str) -> Result<Self, ReadError> {
        let (line, first) = lines(text).next().unwrap_or((1, ""));
        let sizes: Option<Vec<usize>> =
            header(first, kind).and_then(|words| words.map(|w| w.parse().ok()).collect());
        let Some(&[vertices, edges]) = sizes.as_deref() else { return Err(no_header(text, kind)) };
        within_limit(vertices, MAX_COUNT, "vertices").at_line(line)?;
        Ok(Self { line, vertices, edges })
    }

    /// A vertex, from 0.
    pub fn vertex(&self, word: &str) -> Result<u32, String> {
        match word.parse::<usize>() {
            Ok(vertex) if (1..=self.vertices).contains(&vertex) => Ok(vertex as u32 - 1),
            _ => Err(format!("`{word}` is not a vertex from 1 to {}", self.vertices)),
        }
    }

    pub fn miscount(&self, found: usize) -> ReadError {
        ReadError::at(self.line, format!("this announces {} edges, but {found} follow", self.edges))
    }
}

/// Passes on each edge's number and vertices, from 0.
pub(super) fn read_edges(
    text: &str,
    kind: &str,
    mut each: impl FnMut(usize, &[u32]) -> Result<(), &'static str>,
) -> Result<ProblemLine, ReadError> {
    let header = ProblemLine::read(text, kind)?;
    let mut edge = Vec::new();
    let mut found = 0;
    for (number, line) in lines(text).skip(1) {
        edge.clear();
        for word in line.split_whitespace() {
            edge.push(header.vertex(word).at_line(number)?);
        }
        each(found, &edge).at_line(number)?;
        found += 1;
    }
    if found != header.edges {
        return Err(header.miscount(found));
    }
    Ok(header)
}
