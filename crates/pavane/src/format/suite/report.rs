//! The report of `coverage json --show-contexts`. It can be very large, so it is read in one pass that keeps no tree.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::contexts::{self, HOW_TO_RECORD};
use super::hits::{Hits, Kind, Mask};
use crate::Problem;
use crate::format::json::locate_syntax;
use crate::input::ReadError;

/// The report's format that is known to keep its contexts where this reader looks.
const LATEST_FORMAT: u64 = 3;

/// Whether the text opens with a report's `meta` or `files` object. No problem in JSON does.
pub(in crate::format) fn is_report(text: &str) -> bool {
    let after = |text, token| str::trim_start(text).strip_prefix(token);
    let opens = |key| after(after(after(after(text, "{")?, key)?, ":")?, "{");
    opens("\"meta\"").or(opens("\"files\"")).is_some()
}

#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Meta {
    format: u64,
    branch_coverage: bool,
}

#[derive(Default)]
struct Report {
    meta: Meta,
    hits: Hits,
    shows_contexts: bool,
}

/// Where a value lies in the report.
#[derive(Clone, Copy)]
enum Nesting {
    Top,
    Files,
    File(u32),
    Lines(u32),
    Contexts(Mask),
    Context(Mask),
}

struct Descent<'a>(&'a mut Report, Nesting);

impl<'de> DeserializeSeed<'de> for Descent<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.1 {
            Nesting::Context(_) => deserializer.deserialize_str(self),
            Nesting::Contexts(_) => deserializer.deserialize_seq(self),
            _ => deserializer.deserialize_map(self),
        }
    }
}

impl<'de> Visitor<'de> for Descent<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.1 {
            Nesting::Context(_) => "the name of a context",
            Nesting::Contexts(_) => "a list of contexts",
            _ => "an object of coverage.py's report",
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self(report, level) = self;
        while let Some(key) = map.next_key::<String>()? {
            let inner = match (level, key.as_str()) {
                (Nesting::Top, "meta") => {
                    report.meta = map.next_value()?;
                    continue;
                }
                (Nesting::Top, "files") => Nesting::Files,
                (Nesting::Files, path) => Nesting::File(report.hits.files.number(path)),
                (Nesting::File(file), "contexts") => {
                    report.shows_contexts = true;
                    Nesting::Lines(file)
                }
                (Nesting::Lines(file), line) => {
                    let not_a_line = |_| de::Error::custom(format!("`{line}` is not the number of a line"));
                    let line: u32 = line.parse().map_err(not_a_line)?;
                    Nesting::Contexts(report.hits.line(file, Kind::Line, line.into()))
                }
                _ => {
                    map.next_value::<IgnoredAny>()?;
                    continue;
                }
            };
            map.next_value_seed(Descent(report, inner))?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut contexts: A) -> Result<(), A::Error> {
        if let Self(report, Nesting::Contexts(line)) = self {
            while contexts.next_element_seed(Descent(report, Nesting::Context(line)))?.is_some() {}
        }
        Ok(())
    }

    fn visit_str<E>(self, context: &str) -> Result<(), E> {
        if let Self(Report { hits, .. }, Nesting::Context(line)) = self {
            let recording = hits.recordings.number(context);
            hits.add(recording, line);
        }
        Ok(())
    }
}

pub(in crate::format) fn parse(text: &str, warnings: &mut Vec<String>) -> Result<Problem, ReadError> {
    if !text.trim_start().starts_with('{') {
        let cause = "this is neither the `.coverage` file of coverage.py 5 or later nor its JSON report";
        return Err(ReadError::new(cause));
    }
    let mut report = Report::default();
    let mut json = serde_json::Deserializer::from_str(text);
    Descent(&mut report, Nesting::Top)
        .deserialize(&mut json)
        .and_then(|()| json.end())
        .map_err(locate_syntax)?;
    let Report { meta, mut hits, shows_contexts } = report;
    if !shows_contexts {
        return Err(ReadError::new(format!(
            "this report has no contexts, which say what each test ran; {HOW_TO_RECORD}, \
             then read `.coverage` itself or write the report with `coverage json --show-contexts`"
        )));
    }
    if meta.format > LATEST_FORMAT {
        warnings
            .push(format!("this report has format {}, and is read as format {LATEST_FORMAT}", meta.format));
    }
    if meta.branch_coverage {
        let loss = "a JSON report does not say which test took a branch, so only its lines are covered";
        warnings.push(format!("{loss}; read `.coverage` to cover the branches too"));
    }
    // A report lists a line's contexts in an order that changes from run to run.
    hits.sort_recordings();
    contexts::problem(&hits, &|_| Ok(()), warnings)
}
