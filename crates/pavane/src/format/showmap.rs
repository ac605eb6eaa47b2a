//! A folder of afl-showmap's traces. Each file is an option, and each edge with its count class an item.

use std::path::Path;

use foldhash::HashMap;

use super::words::{AtLine, content_lines, some_of};
use crate::core::lists::Lists;
use crate::input::{self, ReadError};
use crate::problem::{MAX_COUNT, MAX_ONES, within_limit};
use crate::{ItemId, Problem, Settings};

/// The least hit count of each of AFL's classes. A trace holds a class's number, from 1, unless `-r` made it.
const CLASSES: [u32; 8] = [1, 2, 3, 4, 8, 16, 32, 128];

/// A line of a trace.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Tuple {
    Counted {
        edge: u32,
        count: u32,
    },
    /// afl-cmin's own traces join the edge and its class in one number, in a way that varies with its version.
    Joined(u64),
}

impl Tuple {
    fn parse(line: &str) -> Option<Self> {
        match line.split_once(':') {
            Some((edge, count)) => Some(Self::Counted {
                edge: edge.trim_end().parse().ok()?,
                count: count.trim_start().parse().ok()?,
            }),
            None => line.parse().ok().map(Self::Joined),
        }
    }

    fn is_joined(self) -> bool {
        matches!(self, Self::Joined(_))
    }

    /// The same, with the class of a raw count.
    fn classified(self) -> Self {
        let Self::Counted { edge, count } = self else { return self };
        Self::Counted { edge, count: CLASSES.partition_point(|&least| least <= count) as u32 }
    }
}

#[derive(Default)]
struct Traces {
    numbers: HashMap<Tuple, u32>,
    tuples: Vec<Tuple>,
    traces: Lists<u32>,
}

impl Traces {
    fn add(&mut self, text: &str) -> Result<(), ReadError> {
        let mut trace = Vec::new();
        for (number, line) in content_lines(text, '#') {
            let expected =
                "expected `edge:count`: a folder is read as the traces that `afl-showmap -o` writes";
            let tuple = Tuple::parse(line).ok_or(expected).at_line(number)?;
            if self.tuples.first().is_some_and(|first| first.is_joined() != tuple.is_joined()) {
                return Err(ReadError::at(
                    number,
                    "the traces mix `edge:count` with the bare numbers of `-Z`",
                ));
            }
            if !matches!(tuple, Tuple::Counted { count: 0, .. }) {
                trace.push(*self.numbers.entry(tuple).or_insert_with(|| {
                    self.tuples.push(tuple);
                    self.tuples.len() as u32 - 1
                }));
            }
        }
        within_limit(self.tuples.len(), MAX_COUNT, "items").map_err(ReadError::new)?;
        within_limit(self.traces.values().len() + trace.len(), MAX_ONES, "ones").map_err(ReadError::new)?;
        self.traces.push(trace);
        Ok(())
    }

    fn into_problem(mut self, names: &[String]) -> Result<Problem, ReadError> {
        let is_raw =
            |tuple: &Tuple| matches!(*tuple, Tuple::Counted { count, .. } if count as usize > CLASSES.len());
        if self.tuples.iter().any(is_raw) {
            self.tuples = self.tuples.into_iter().map(Tuple::classified).collect();
        }
        let mut distinct = self.tuples.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let mut problem = Problem::with_items(distinct.len()).map_err(ReadError::new)?;
        for (item, tuple) in problem.items().zip(&distinct) {
            match tuple {
                Tuple::Counted { edge, count } => problem.name_item(item, &format!("{edge:06}:{count}")),
                Tuple::Joined(number) => problem.name_item(item, &number.to_string()),
            }
        }
        let item_of = |tuple| ItemId::new(distinct.partition_point(|other| other < tuple));
        let items: Vec<ItemId> = self.tuples.iter().map(item_of).collect();
        let mut members = Vec::new();
        for (name, trace) in names.iter().zip(self.traces.iter()) {
            members.extend(trace.iter().map(|&tuple| items[tuple as usize]));
            members.sort_unstable();
            members.dedup();
            let option = problem.add_option(members.drain(..)).map_err(ReadError::new)?;
            problem.name_option(option, name);
        }
        Ok(problem)
    }
}

pub(super) fn read(
    folder: &Path,
    settings: &Settings,
    warnings: &mut Vec<String>,
) -> Result<Problem, ReadError> {
    let names = trace_names(folder, warnings)?;
    let mut traces = Traces::default();
    for name in &names {
        let path = folder.join(name);
        let text = input::read_text_within(&path, settings).map_err(|mut error| {
            error
                .cause
                .extend(error.line.map(|_| ", or name the folder that `afl-showmap -o` wrote, without `-b`"));
            error
        })?;
        traces.add(&text).map_err(|error| error.in_file(&path))?;
    }
    let empty = names.iter().zip(traces.traces.iter()).filter(|trace| trace.1.is_empty());
    let empty = some_of(empty.map(|trace| trace.0));
    warnings
        .extend(empty.map(|empty| format!("the trace is empty, as after a crash or a timeout, for {empty}")));
    traces.into_problem(&names)
}

/// The folder's files in the order of their names. Hidden ones, such as afl-cmin's notes, are left out.
fn trace_names(folder: &Path, warnings: &mut Vec<String>) -> Result<Vec<String>, ReadError> {
    let mut names = Vec::new();
    let mut hidden = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let refuse = |cause| ReadError::new(cause).in_file(&entry.path());
        let name = entry.file_name().into_string().map_err(|_| refuse("this file's name is not UTF-8"))?;
        if name.starts_with('.') {
            hidden.push(name);
        } else if entry.path().is_file() {
            names.push(name);
        } else {
            return Err(refuse(
                "this is no file: a folder is read as afl-showmap's traces, with a file for each",
            ));
        }
    }
    if names.is_empty() {
        return Err(ReadError::new(
            "this folder holds no traces; `afl-showmap -i INPUTS -o FOLDER` writes them",
        ));
    }
    names.sort_unstable();
    hidden.sort_unstable();
    warnings.extend(some_of(hidden.iter()).map(|hidden| format!("hidden files are left out: {hidden}")));
    Ok(names)
}
