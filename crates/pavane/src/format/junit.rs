//! Tests' times from JUnit XML.
//!
//! A case's `classname` has dots for slashes and for `::`, so a pytest id cannot be told from it. The ids are put
//! in that form instead: `tests/test_a.py::Cart::test_add[1.5]` is `tests.test_a.Cart.test_add[1.5]`.

use std::iter;

use foldhash::HashMap;
use roxmltree::{Document, Node};

use super::costs::every_cost;
use super::name_table::NameTable;
use super::suite::without_group;
use crate::input::ReadError;
use crate::{Cost, Problem};

/// Of a dotted name, no more than this many parts are dropped to match another. It keeps the work linear.
const MOST_DROPPED: usize = 32;

struct Case {
    /// `classname.name`
    path: String,
    /// The sum over all runs, unless one has no time.
    time: Option<Cost>,
}

#[derive(Default)]
struct Cases {
    by_path: NameTable,
    cases: Vec<Case>,
}

/// A time for each option.
pub(super) fn times(text: &str, problem: &Problem) -> Result<Vec<Cost>, ReadError> {
    let Cases { by_path, cases } = Cases::parse(text)?;
    let paths: Vec<String> = problem.options().map(|option| dotted(&problem.option_name(option))).collect();
    // The path that each case answers to. None may answer to two.
    let mut owners = vec![None; cases.len()];
    let mut times = vec![None; paths.len()];
    let mut unmatched = Vec::new();
    for (option, path) in problem.options().zip(&paths) {
        let Some(case) = by_path.get(path) else {
            unmatched.push(option);
            continue;
        };
        owners[case] = Some(path);
        times[option.index()] = cases[case].time;
    }
    let aliases = aliases((0..).zip(&cases).filter(|&(at, _)| !unmatched.is_empty() && owners[at].is_none()));
    for option in unmatched {
        let path = &paths[option.index()];
        // The report may have been made from a deeper root folder.
        let shorter = || tails(path).find_map(|tail| by_path.get(tail)).map(|case| vec![case]);
        let Some(found) = aliases.get(path).cloned().or_else(shorter) else { continue };
        let first = &cases[found[0]].path;
        if let Some(&other) = found.iter().find(|&&case| function(&cases[case].path) != function(first)) {
            let name = problem.option_name(option);
            return Err(ReadError::new(format!("`{name}` may be `{first}` or `{}`", cases[other].path)));
        }
        if found.iter().all(|&case| *owners[case].get_or_insert(path) == path) {
            times[option.index()] =
                found.iter().try_fold(Cost::default(), |sum, &at| sum.checked_add(cases[at].time?));
        }
    }
    every_cost(times, problem, "time").map_err(|mut error| {
        error.cause += "; record the times and the coverage in one run";
        error
    })
}

/// The other names that cases go by: with no outer packages, with no parameters, and as lcov spells them.
fn aliases<'a>(cases: impl Iterator<Item = (usize, &'a Case)>) -> HashMap<String, Vec<usize>> {
    let mut aliases = HashMap::<String, Vec<usize>>::default();
    for (at, Case { path, .. }) in cases {
        let word = path.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        for alias in tails(path).chain(tails(function(path))).chain([word.as_str()]) {
            let cases = aliases.entry(alias.into()).or_default();
            if cases.last() != Some(&at) {
                cases.push(at);
            }
        }
    }
    aliases
}

/// A name without its parameters, which may hold any character.
fn function(name: &str) -> &str {
    name.split_once('[').map_or(name, |parts| parts.0)
}

/// A path, and what is left as its outer parts are dropped.
fn tails(path: &str) -> impl Iterator<Item = &str> {
    let dots = function(path).match_indices('.').take(MOST_DROPPED);
    iter::once(path).chain(dots.map(|dot| &path[dot.0 + 1..]))
}

/// A pytest id as `classname.name`. Any other name stays as it is.
fn dotted(name: &str) -> String {
    let (address, parameters) = name.split_at(function(name).len());
    let Some((file, inner)) = address.split_once("::") else { return name.into() };
    let module = file.strip_suffix(".py").unwrap_or(file).replace('/', ".");
    format!("{module}.{}{parameters}", inner.replace("::", "."))
}

impl Cases {
    fn parse(text: &str) -> Result<Self, ReadError> {
        let xml = text.trim_start();
        let skipped = text[..text.len() - xml.len()].matches('\n').count();
        let document = Document::parse(xml).map_err(|error| {
            ReadError::at(skipped + error.pos().row as usize, format!("this is broken XML: {error}"))
        })?;
        let mut cases = Self::default();
        for node in document.descendants().filter(|node| node.has_tag_name("testcase")) {
            let line = || skipped + document.text_pos_at(node.range().start).row as usize;
            cases.add(node).map_err(|cause| ReadError::at(line(), cause))?;
        }
        if cases.cases.is_empty() {
            return Err(ReadError::new(
                "this XML has no <testcase>; `pytest --junitxml=FILE` writes the times",
            ));
        }
        Ok(cases)
    }

    fn add(&mut self, node: Node) -> Result<(), String> {
        // pytest writes a bare element for a test that it was stopped in.
        let Some(name) = node.attribute("name") else { return Ok(()) };
        let path = match node.attribute("classname") {
            None | Some("") => dotted(name),
            Some(class) => format!("{}.{}", dotted(class), without_group(name)),
        };
        let seconds = |time: &str| {
            time.trim()
                .parse::<Cost>()
                .map_err(|_| format!("the time of `{name}`, `{time}`, is not in seconds"))
        };
        let time = node.attribute("time").map(seconds).transpose()?;
        match self.by_path.intern(&path) {
            (_, true) => self.cases.push(Case { path, time }),
            (at, false) => {
                let sum = &mut self.cases[at].time;
                *sum = sum.zip(time).and_then(|(sum, time)| sum.checked_add(time));
            }
        }
        Ok(())
    }
}
