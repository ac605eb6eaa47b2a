//! Graphs under a `p KIND VERTICES EDGES` line, with vertices from 1: DIMACS, and PACE's `gr`.

use foldhash::HashMap;

use super::{Graph, GraphQuestion};
use crate::Cost;
use crate::format::pace::{self, ProblemLine};
use crate::format::words::{AtLine, check_announced};
use crate::input::ReadError;

/// Where each edge is a line `e U V`.
const DIMACS_KINDS: [&str; 3] = ["edge", "edges", "col"];
/// Where it is `U V`.
const PACE_KINDS: [&str; 4] = ["ds", "td", "tw", "vc"];

/// The kind that a header names, even below a title. `p edge` alone is an edge between two named vertices.
fn kind_in(text: &str) -> Option<&'static str> {
    let has_sizes = |line, kind| {
        pace::header(line, kind)
            .and_then(|mut sizes| sizes.next())
            .is_some_and(|size| size.parse::<u128>().is_ok())
    };
    let mut kinds = DIMACS_KINDS.into_iter().chain(PACE_KINDS);
    let lines: Vec<_> = pace::lines(text).take(2).collect();
    kinds.find(|kind| lines.iter().any(|line| has_sizes(line.1, kind)))
}

pub(in crate::format) fn has_header(text: &str) -> bool {
    kind_in(text).is_some()
}

/// What the header itself asks.
pub(in crate::format) fn question_in(text: &str) -> Option<GraphQuestion> {
    (kind_in(text) == Some("ds")).then_some(GraphQuestion::DominatingSet)
}

pub(super) fn parse(text: &str, warnings: &mut Vec<String>) -> Result<Graph, ReadError> {
    let kind = kind_in(text).unwrap_or("ds");
    if DIMACS_KINDS.contains(&kind) {
        return parse_dimacs(text, kind, warnings);
    }
    let mut edges = Vec::new();
    let ProblemLine { line, vertices, .. } = pace::read_edges(text, kind, |_, ends| {
        edges.push(ends.try_into().map_err(|_| "an edge is two vertices")?);
        Ok(())
    })?;
    check_announced(vertices, "vertices", text).at_line(line)?;
    Ok(Graph { vertices, edges, ..Graph::default() })
}

fn parse_dimacs(text: &str, kind: &str, warnings: &mut Vec<String>) -> Result<Graph, ReadError> {
    let header = ProblemLine::read(text, kind)?;
    check_announced(header.vertices, "vertices", text).at_line(header.line)?;
    let mut graph = Graph { vertices: header.vertices, ..Graph::default() };
    let mut costs = HashMap::<u32, Cost>::default();
    let mut weighted = None;
    let mut words = Vec::new();
    for (number, line) in pace::lines(text).skip(1) {
        words.clear();
        words.extend(line.split_whitespace().take(5));
        let vertex = |word| header.vertex(word).at_line(number);
        match words[..] {
            ["e" | "E", u, v] => graph.edges.push([vertex(u)?, vertex(v)?]),
            ["e" | "E", u, v, weight] if weight.parse::<f64>().is_ok() => {
                graph.edges.push([vertex(u)?, vertex(v)?]);
                weighted.get_or_insert(number);
            }
            ["n" | "N" | "v" | "V", word, cost] => {
                let cost = cost.parse().at_line(number)?;
                if let Some(other) = costs.insert(vertex(word)?, cost).filter(|&other| other != cost) {
                    return Err(ReadError::at(
                        number,
                        format!("vertex {word} costs {cost} here and {other} above"),
                    ));
                }
            }
            _ => {
                return Err(ReadError::at(
                    number,
                    "expected `e VERTEX VERTEX`, `n VERTEX COST`, or `c` and a comment",
                ));
            }
        }
    }
    warnings.extend(weighted.map(|line| format!("the edges' weights, from line {line} on, are left out")));
    if !costs.is_empty() {
        let no_cost =
            |vertex: u32| ReadError::new(format!("vertex {} has no cost, but others do", vertex + 1));
        let cost = |vertex| costs.get(&vertex).copied().ok_or_else(|| no_cost(vertex));
        graph.costs = (0..graph.vertices as u32).map(cost).collect::<Result<_, _>>()?;
    }
    check_edge_count(&mut graph, &header, warnings)?;
    Ok(graph)
}

/// Published files count an edge once or twice, whether they list it once or twice.
fn check_edge_count(
    graph: &mut Graph,
    header: &ProblemLine,
    warnings: &mut Vec<String>,
) -> Result<(), ReadError> {
    let listed = graph.edges.len();
    if listed == header.edges {
        return Ok(());
    }
    graph.drop_repeats();
    if 2 * listed == header.edges {
        warnings.push(format!("the header announces {} edges, twice the {listed} that follow", header.edges));
    } else if graph.edges.len() != header.edges {
        return Err(header.miscount(listed));
    }
    Ok(())
}
