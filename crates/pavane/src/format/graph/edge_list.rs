//! A line for each edge, as two names between spaces or in CSV. A name alone is a vertex.

use super::Graph;
use crate::format::labels::is_numeral;
use crate::format::name_table::NameTable;
use crate::format::sets::{outside, separates, unquoted};
use crate::format::words::{AtLine, has_digit, looks_like_json};
use crate::input::{self, ReadError};
use crate::problem::{MAX_COUNT, within_limit};

/// The pairs of words that head the two ends, in lower case and without `_`, `id` or `node` round them.
const HEADINGS: &str = "source,target source,destination source,dest src,dst src,dest src,tgt from,to start,end \
    head,tail parent,child origin,destination vertex1,vertex2 1,2 a,b";

fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '%']) || line.starts_with("//")
}

/// Whether two fields are headings, such as `Source,Target` or `node_1,node_2`.
fn heads_ends(first: &str, second: &str) -> bool {
    [format!("{first},{second}"), format!("{second},{first}")].iter().any(|pair| {
        let bare = pair.to_lowercase().replace("node", "").replace("id", "").replace(['_', ' '], "");
        // `1,2` and `a,b` are edges as they stand.
        HEADINGS.split(' ').any(|known| known == bare) && (bare.len() > 3 || bare.len() < pair.len())
    })
}

struct Header {
    line: usize,
    fields: Vec<String>,
    /// The columns of the two ends.
    ends: [usize; 2],
}

#[derive(Default)]
struct EdgeRows {
    graph: Graph,
    names: NameTable,
    /// How often each vertex is named.
    mentions: Vec<u32>,
    header: Option<Header>,
    /// Whether a first line that looks like a header is known to be an edge.
    is_headless: bool,
    /// The line of the first row, and its vertices.
    first: Option<(usize, Vec<u32>)>,
    /// The line of the first edge, and its number of fields.
    first_edge: Option<(usize, usize)>,
    /// The first field that was left out, with its line.
    left_out: Option<(usize, String)>,
}

impl EdgeRows {
    fn vertex(&mut self, name: &str) -> Result<u32, String> {
        if name.is_empty() {
            return Err("an end of this edge has no name".into());
        }
        let (vertex, is_new) = self.names.intern(name);
        if is_new {
            within_limit(vertex + 1, MAX_COUNT, "vertices").map_err(|error| error.to_string())?;
            self.graph.names.push(name.into());
            self.mentions.push(0);
        }
        self.mentions[vertex] += 1;
        Ok(vertex as u32)
    }

    /// Takes a header that starts the file, follows its title, or is repeated where files were joined.
    fn take_header(&mut self, fields: &[&str], line: usize) -> bool {
        if let Some(header) = &self.header {
            return header.fields == fields;
        }
        if self.is_headless || self.first_edge.is_some() || self.mentions.len() > 1 {
            return false;
        }
        let Some(first) = fields.windows(2).position(|pair| heads_ends(pair[0], pair[1])) else {
            return false;
        };
        let ends = [first, first + 1];
        let other = (0..fields.len()).find(|at| !ends.contains(at) && !fields[*at].is_empty());
        let left_out = other.map(|at| (line, fields[at].into()));
        let fields = fields.iter().map(|&field| field.into()).collect();
        *self = Self { header: Some(Header { line, fields, ends }), left_out, ..Self::default() };
        true
    }

    fn add(&mut self, fields: &[&str], line: usize) -> Result<(), String> {
        if self.take_header(fields, line) {
            return Ok(());
        }
        let [u, v] = self
            .header
            .as_ref()
            .map_or([0, 1], |header| header.ends)
            .map(|at| fields.get(at).copied().unwrap_or(""));
        let u = self.vertex(u)?;
        if v.is_empty() && (fields.len() == 1 || self.header.is_some()) {
            self.first.get_or_insert_with(|| (line, vec![u]));
            return Ok(());
        }
        let v = self.vertex(v)?;
        self.first.get_or_insert_with(|| (line, vec![u, v]));
        self.graph.edges.push([u, v]);
        self.check_other_fields(fields, line)
    }

    /// Fields after the ends are left out only if they cannot be more vertices.
    fn check_other_fields(&mut self, fields: &[&str], line: usize) -> Result<(), String> {
        let is_attributes = fields.get(2).is_some_and(|field| field.starts_with('{'));
        let width = if is_attributes { 2 } else { fields.len() };
        let (first_line, first_width) = *self.first_edge.get_or_insert((line, width));
        match self.header.as_ref().map(|header| header.fields.len()) {
            Some(columns) if width > columns => {
                return Err(format!("the header has no column for `{}`", fields[columns]));
            }
            Some(_) if !is_attributes => return Ok(()),
            None if width != first_width => {
                return Err(format!(
                    "this has {width} fields and line {first_line} has {first_width}; an edge is two vertices, \
                     a name with a space needs quotes, and a title starts with `#`"
                ));
            }
            _ => {}
        }
        if let Some(field) = fields[2..width].iter().find(|field| field.parse::<f64>().is_err()) {
            return Err(format!(
                "`{field}` follows the edge's two vertices; to leave such columns out, head them all, \
                 as in `source target kind`"
            ));
        }
        if let Some(&field) = fields.get(2).filter(|&&field| field != "{}") {
            self.left_out.get_or_insert_with(|| (line, field.into()));
        }
        Ok(())
    }

    fn read(text: &str, is_headless: bool) -> Result<Self, ReadError> {
        let mut rows = Self { is_headless, ..Self::default() };
        for_each_row(text, |fields, line| rows.add(fields, line).at_line(line))?;
        Ok(rows)
    }

    /// Whether the header is an edge after all, as `node1 node2` is among vertices so named.
    fn has_false_header(&self, warnings: &mut Vec<String>) -> bool {
        let Some(Header { line, fields, ends }) = &self.header else { return false };
        let [first, second] = ends.map(|at| fields[at].as_str());
        // Numbered headings differ only in their last character.
        let stem = &first[..first.len() - first.chars().last().map_or(0, char::len_utf8)];
        if !stem.is_empty() && second.len() == first.len() && second.starts_with(stem) {
            return *ends == [0, 1] && self.graph.names.iter().any(|name| name.starts_with(stem));
        }
        if let Some(name) = [first, second].into_iter().find(|name| self.names.get(name).is_some()) {
            warnings.push(format!("line {line} is read as a header, though `{name}` is also a vertex"));
        }
        false
    }

    /// A title, a header in unknown words or a line of sizes would pass for a part of the graph.
    fn check_first_row(&self, warnings: &mut Vec<String>) -> Result<(), ReadError> {
        let Graph { names, edges, .. } = &self.graph;
        let (Some((line, first)), None) = (&self.first, &self.header) else { return Ok(()) };
        let own = |vertex: u32| first.iter().filter(|&&other| other == vertex).count() as u32;
        let others = (0..names.len()).filter(|&vertex| self.mentions[vertex] > own(vertex as u32));
        let others: Vec<&str> = others.map(|vertex| names[vertex].as_str()).collect();
        if others.is_empty() {
            return Ok(());
        }
        let words: Vec<&str> = first.iter().map(|&vertex| names[vertex as usize].as_str()).collect();
        let row = words.join(" ");
        let is_apart = first.iter().all(|&vertex| self.mentions[vertex as usize] == own(vertex));
        let refuse = |what: &str| {
            let cure = "put `#` before it, or the line `source target` above it";
            Err(ReadError::at(*line, format!("`{row}` may be {what} or a part of the graph; {cure}")))
        };
        let sizes: Option<Vec<usize>> = words.iter().map(|word| word.parse().ok()).collect();
        let holds_all = |count: usize| {
            let is_within = |name: &&str| name.parse::<usize>().is_ok_and(|number| number <= count);
            others.len() == count || others.iter().all(is_within)
        };
        match sizes.as_deref() {
            Some(&[vertices]) if is_apart && (holds_all(vertices) || vertices == edges.len()) => {
                refuse("a size")
            }
            Some(&[vertices, count]) if count == edges.len() - 1 && holds_all(vertices) => {
                refuse("the numbers of vertices and edges")
            }
            _ if !is_apart || words.iter().any(|word| is_numeral(word) || word.chars().count() == 1) => {
                Ok(())
            }
            _ if others.iter().all(|name| is_numeral(name)) => refuse("a title, a header"),
            _ if has_digit(&row) && others.iter().any(|name| has_digit(name)) => Ok(()),
            _ => {
                warnings.push(format!(
                    "line {line}, `{row}`, is read as a part of the graph; a title starts with `#`"
                ));
                Ok(())
            }
        }
    }
}

pub(super) fn parse(text: &str, warnings: &mut Vec<String>) -> Result<Graph, ReadError> {
    if looks_like_json(text) || text.trim_start().starts_with("<?xml") {
        return Err(ReadError::new("a graph is read from an edge list or from DIMACS, not from JSON or XML"));
    }
    if text.starts_with("%%MatrixMarket") {
        let cause = "Matrix Market's line of sizes would be read as an edge; delete that line and this one";
        return Err(ReadError::at(1, cause));
    }
    let mut rows = EdgeRows::read(text, false)?;
    if rows.has_false_header(warnings) {
        rows = EdgeRows::read(text, true)?;
    }
    if rows.graph.names.is_empty() {
        return Err(ReadError::new("the graph has no vertices"));
    }
    if rows.graph.edges.is_empty() {
        warnings
            .push("the graph has no edges: no line has two names, with a space or a comma between".into());
    }
    rows.check_first_row(warnings)?;
    if let Some((line, field)) = rows.left_out {
        warnings.push(format!(
            "only the two ends of an edge are read, so `{field}` in line {line} and its like are left out"
        ));
    }
    Ok(in_numerical_order(rows.graph))
}

/// Where vertices are named 1 to n, this makes their names and their options' numbers agree.
fn in_numerical_order(mut graph: Graph) -> Graph {
    graph.vertices = graph.names.len();
    if !graph.names.iter().all(|name| is_numeral(name)) {
        return graph;
    }
    let mut named: Vec<(String, usize)> = graph.names.into_iter().zip(0..).collect();
    named.sort_unstable_by(|(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
    let mut places = vec![0; named.len()];
    for (place, &(_, vertex)) in (0..).zip(&named) {
        places[vertex] = place;
    }
    for edge in &mut graph.edges {
        *edge = edge.map(|vertex| places[vertex as usize]);
    }
    graph.names = named.into_iter().map(|(name, _)| name).collect();
    graph
}

fn content(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = input::lines(text).map(|(number, line)| (number, line.trim()));
    lines.filter(|line| !line.1.is_empty() && !is_comment(line.1))
}

/// Passes on the fields of each line that is no comment.
fn for_each_row(
    text: &str,
    mut each: impl FnMut(&[&str], usize) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    #[cfg(feature = "csv")]
    if let Some(separator) = separator(text) {
        let mut table = crate::format::table::Table::with_separator(text, separator);
        while table.advance()? {
            if !is_comment(table.written().trim_start()) {
                each(&Vec::from_iter(table.fields().take(table.width())), table.line())?;
            }
        }
        return Ok(());
    }
    #[cfg(not(feature = "csv"))]
    if separator(text).is_some() {
        return Err(ReadError::new("an edge list in CSV needs the feature `csv`"));
    }
    let mut words = Vec::new();
    for (number, line) in content(text) {
        words.clear();
        split_words(line, &mut words).at_line(number)?;
        each(&words, number)?;
    }
    Ok(())
}

/// The separator that most of the first edges hold outside brackets and quotes. A tab is one only where some name
/// holds a space, since tabs and spaces are also mixed to line names up.
fn separator(text: &str) -> Option<u8> {
    let holds = |line: &str, test: &dyn Fn(char) -> bool| {
        let line = line.split_once(" # ").map_or(line, |parts| parts.0);
        outside(line).any(|next| test(next.1))
    };
    let edges = content(text).map(|line| line.1).filter(|line| holds(line, &separates));
    let sample: Vec<&str> = edges.take(50).collect();
    let is_common = |&byte: &u8| {
        2 * sample.iter().filter(|line| holds(line, &|c| c == char::from(byte))).count() > sample.len()
    };
    let has_spaced_name = |(_, line): (usize, &str)| {
        line.contains('\t') && line.split('\t').take(2).any(|name| holds(name.trim(), &|c| c == ' '))
    };
    [b'\t', b';', b',']
        .into_iter()
        .find(is_common)
        .filter(|&byte| byte != b'\t' || content(text).any(has_spaced_name))
}

/// Splits at spaces outside brackets and quotes, up to a comment.
fn split_words<'a>(line: &'a str, words: &mut Vec<&'a str>) -> Result<(), String> {
    let mut start = 0;
    let mut chars = outside(line);
    for (at, c) in chars.by_ref().filter(|next| next.1.is_whitespace()).chain([(line.len(), ' ')]) {
        match &line[start..at] {
            "" => {}
            "#" | "//" => return Ok(()),
            word => words.push(unquoted(word)),
        }
        start = at + c.len_utf8();
    }
    chars.check_closed()
}
