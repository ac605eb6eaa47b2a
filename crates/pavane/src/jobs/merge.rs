//! Adds up the results of a split's parts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{JobError, Place, Stamp};
use crate::optimize::{Cheapest, Priced};
use crate::report::{Report, Status};
use crate::{BigUint, OptionId, Outcome, Stop, input};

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
        let stamp: Stamp = read_json(&path)?;
        if let Some(other) = stamp.part.as_ref().filter(|&other| *other != place.to_string()) {
            return Err(refuse(&format!("this is the result of part {other}, not of part {place}")));
        }
        let answer =
            answer(&report).ok_or_else(|| refuse("this is not from `count`, `optimize` or `cover`"))?;
        stop = stop.or(report.status.filter(|status| status.is_stopped()).map(|_| Stop::TimeLimit));
        let Some((total, question)) = &mut merged else {
            merged = Some((answer, stamp.question));
            continue;
        };
        let agrees = stamp.question.is_none_or(|asked| *question.get_or_insert(asked.clone()) == asked);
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

fn answer(report: &Report) -> Option<Merged> {
    if let Some(count) = &report.count {
        return (report.status != Some(Status::Solved)).then(|| Merged::Count(count.0.clone()));
    }
    let numbers = report.options.iter().flatten().flatten();
    let options = numbers.map(|number| number.checked_sub(1).map(OptionId::new)).collect::<Option<_>>()?;
    let solutions = Vec::from_iter(report.cost.flatten().map(|cost| Priced { cost: cost.0, options }));
    let bound = report.bound.flatten().map(|bound| bound.0);
    (bound.is_some() || report.status == Some(Status::None))
        .then_some(Merged::Cheapest(Cheapest { solutions, bound }))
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
