//! The PACE challenge's hitting-set (`hgr`) and dominating-set (`gr`) formats.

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
    add_options_by_pairs(&mut problem, vertices, &pairs, |_| None)?;
    Ok(problem)
}

pub(super) fn parse_dominating_set(text: &str) -> Result<Problem, ReadError> {
    let mut pairs = Vec::new();
    let ProblemLine { line, vertices, .. } = read_edges(text, "ds", |_, ends| {
        let &[u, v] = ends else { return Err("an edge is two vertices") };
        pairs.extend([(u, ItemId::new(v as usize)), (v, ItemId::new(u as usize))]);
        Ok(())
    })?;
    check_announced(vertices, "vertices", text).at_line(line)?;
    let mut problem = Problem::with_items(vertices).map_err(ReadError::new)?;
    pairs.extend(problem.items().map(|item| (item.index() as u32, item)));
    add_options_by_pairs(&mut problem, vertices, &pairs, |_| None)?;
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

struct ProblemLine {
    line: usize,
    vertices: usize,
    edges: usize,
}

/// Passes on each edge's number and vertices, from 0.
fn read_edges(
    text: &str,
    kind: &str,
    mut each: impl FnMut(usize, &[u32]) -> Result<(), &'static str>,
) -> Result<ProblemLine, ReadError> {
    let mut lines = lines(text);
    let (header_line, first) = lines.next().unwrap_or((1, ""));
    let sizes: Option<Vec<usize>> =
        header(first, kind).and_then(|words| words.map(|w| w.parse().ok()).collect());
    let Some(&[vertices, edges]) = sizes.as_deref() else {
        let cause = format!("expected `p {kind} VERTICES EDGES`; a title or comment starts with `c`");
        return Err(ReadError::at(header_line, cause));
    };
    within_limit(vertices, MAX_COUNT, "vertices").at_line(header_line)?;
    let mut edge = Vec::new();
    let mut found = 0;
    for (number, line) in lines {
        edge.clear();
        for word in line.split_whitespace() {
            let vertex = word.parse::<usize>().ok().filter(|vertex| (1..=vertices).contains(vertex));
            let bad = || format!("`{word}` is not a vertex from 1 to {vertices}");
            edge.push(vertex.ok_or_else(bad).at_line(number)? as u32 - 1);
        }
        each(found, &edge).at_line(number)?;
        found += 1;
    }
    if found != edges {
        return Err(ReadError::at(header_line, format!("this announces {edges} edges, but {found} follow")));
    }
    Ok(ProblemLine { line: header_line, vertices, edges })
}
