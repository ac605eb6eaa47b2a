//! Adds up the results of a split's parts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;

use super::{JobError, Place};
use crate::optimize::{Cheapest, Priced};
use crate::{BigUint, Cost, OptionId, Outcome, Stop, input};

/// The answer for the whole problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Merged {
    /// The sum of the parts' counts.
    Count(BigUint),
    /// The cheapest of the parts' solutions, and the least of their bounds.
    Cheapest(Cheapest),
}

#[derive(Deserialize)]
struct PartFile {
    part: Option<Place>,
}

/// What `--json` prints. Numbers stay raw, because floats would round them.
#[derive(Deserialize)]
struct Report {
    status: String,
    part: Option<String>,
    question: Option<String>,
    count: Option<Box<RawValue>>,
    cost: Option<Box<RawValue>>,
    bound: Option<Box<RawValue>>,
    options: Option<Vec<usize>>,
    solutions: Option<IgnoredAny>,
}

/// Merges the `NAME.part.result` of every `NAME.part` in a folder. A missing, doubled or foreign part is
/// refused. The outcome is stopped if a part was, unless the others make up for that.
pub fn merge(folder: &Path) -> Result<Outcome<Merged>, JobError> {
    let (mut merged, mut stop) = (None::<(Merged, Option<String>)>, None);
    for (part, place) in parts(folder)? {
        let path = part.with_extension("part.result");
        let refuse = |cause: &str| JobError::new(&path, cause);
        if !path.exists() {
            return Err(refuse(&format!("the result of part {} is missing", place.number)));
        }
        let report: Report = read_json(&path)?;
        if let Some(other) = report.part.as_ref().filter(|&other| *other != place.to_string()) {
            return Err(refuse(&format!("this is the result of part {other}, not of part {place}")));
        }
        let answer =
            report.answer().ok_or_else(|| refuse("this is not from `count`, `optimize` or `cover`"))?;
        stop = stop.or(["limit", "interrupted"].contains(&&*report.status).then_some(Stop::TimeLimit));
        let Some((total, question)) = &mut merged else {
            merged = Some((answer, report.question));
            continue;
        };
        let agrees = report.question.is_none_or(|asked| *question.get_or_insert(asked.clone()) == asked);
        match (total, answer) {
            (Merged::Count(total), Merged::Count(count)) if agrees => *total += count,
            (Merged::Cheapest(total), Merged::Cheapest(found)) if agrees => total.absorb(found),
            _ => return Err(refuse("this answers another question than the results before it")),
        }
    }
    let (merged, _) = merged.expect("there is a part");
    let is_proved = matches!(&merged, Merged::Cheapest(found) if found.is_optimal());
    Ok(Outcome::from_parts(merged, stop.filter(|_| !is_proved)))
}

impl Report {
    fn answer(&self) -> Option<Merged> {
        if let Some(count) = &self.count {
            // A list may have been cut short on purpose.
            return count.get().parse().ok().filter(|_| self.solutions.is_none()).map(Merged::Count);
        }
        let cost =
            |raw: &Option<Box<RawValue>>| raw.as_ref().map(|raw| raw.get().parse::<Cost>()).transpose().ok();
        let (cost, bound) = (cost(&self.cost)?, cost(&self.bound)?);
        (bound.is_some() || (self.status == "none" && self.question.is_some())).then_some(())?;
        let options = self.options.iter().flatten().map(|number| number.checked_sub(1).map(OptionId::new));
        let options = options.collect::<Option<_>>()?;
        Some(Merged::Cheapest(Cheapest {
            solutions: Vec::from_iter(cost.map(|cost| Priced { cost, options })),
            bound,
        }))
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, JobError> {
    let text = input::read_text(path).map_err(|error| JobError::new(path, error.cause))?;
    let hint = |error| format!("this is not one whole JSON object ({error}); did its job end, with --json?");
    serde_json::from_str(&text).map_err(|error| JobError::new(path, hint(error)))
}

/// The folder's parts, in order, if they are one whole split.
fn parts(folder: &Path) -> Result<Vec<(PathBuf, Place)>, JobError> {
    let listed = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(|error: std::io::Error| JobError::new(folder, error))?;
    paths.sort();
    let mut parts: BTreeMap<usize, (PathBuf, Place)> = BTreeMap::new();
    for path in paths.iter().filter(|path| path.extension().is_some_and(|extension| extension == "part")) {
        let place =
            read_json::<PartFile>(path)?.part.ok_or_else(|| JobError::new(path, "this is not a part"))?;
        if let Some((other, _)) = parts.values().next().filter(|(_, other)| other.split != place.split) {
            return Err(JobError::new(path, format!("this is from another split than {}", other.display())));
        }
        if let Some((other, place)) = parts.insert(place.number, (path.clone(), place)) {
            return Err(JobError::new(
                path,
                format!("part {} is doubled: {} is the same", place.number, other.display()),
            ));
        }
    }
    let count =
        parts.values().next().ok_or_else(|| JobError::new(folder, "there is no *.part file here"))?.1.of;
    if let Some(missing) = (1..=count).find(|number| !parts.contains_key(number)) {
        return Err(JobError::new(folder, format!("part {missing} of {count} is missing")));
    }
    let is_result = |path: &&PathBuf| path.to_string_lossy().ends_with(".part.result");
    if let Some(stray) = paths.iter().filter(is_result).find(|path| !path.with_extension("").exists()) {
        return Err(JobError::new(stray, "this result is doubled or belongs to no part here"));
    }
    Ok(parts.into_values().collect())
}
