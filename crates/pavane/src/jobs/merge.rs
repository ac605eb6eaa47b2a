//! Adds up the results of a split's parts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::{JobError, Place, Stamp, Stamped, fingerprint};
use crate::format::{self, Format};
use crate::optimize::{Answer, Cheapest, Objective, Question, Scored};
use crate::report::{Report, Status};
use crate::{BigUint, Cost, OptionId, Outcome, Problem, Stop, input};

/// The answer for the whole problem.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Merged {
    /// The sum of the parts' counts.
    Count(BigUint),
    /// The cheapest of the parts' solutions, and the least of their bounds.
    Cheapest(Cheapest),
    /// The same for a budget, a reach or the most value.
    Best(Answer),
}

/// Merges the `NAME.part.result` of every `NAME.part` in a folder. It takes only results that provably answer
/// their part, and all the same question. The outcome is stopped if a part was, unless the others make up for
/// that.
pub fn merge(folder: &Path) -> Result<Outcome<Merged>, JobError> {
    merge_stamped(folder).map(|(outcome, _)| outcome)
}

/// [`merge`], and the same as a report. That can stand as the result of the problem that was split, if it is
/// itself a part.
pub fn merge_stamped(folder: &Path) -> Result<(Outcome<Merged>, Stamped), JobError> {
    let mut parts = parts(folder)?.into_iter();
    let first_path = parts.next().ok_or_else(|| JobError::new(folder, "there is no *.part file here"))?;
    let first = read_part(&first_path)?;
    let mut total = PartResult::read(&first_path, &first)?;
    let mut fewest_items = first.item_count();
    for path in parts {
        let part = read_part(&path)?;
        fewest_items = fewest_items.min(part.item_count());
        total
            .add(PartResult::read(&path, &part)?)
            .map_err(|cause| JobError::new(&result_of(&path), cause))?;
    }
    // Each cut adds an item to one side and takes options from the other. So the first part has lost no
    // option, and some part has gained no item.
    let whole = first.with_first_items(fewest_items);
    let is_proved = matches!(&total.merged, Merged::Best(found) if found.is_optimal());
    // It cannot be told from one that a part excludes, so no part has chosen it.
    let is_lost = |option| whole.items_of(option).is_empty() && whole.cost_units(option) > 0;
    if matches!(&total.merged, Merged::Best(found) if found.objective == Objective::Maximize)
        && whole.options().any(is_lost)
    {
        return Err(JobError::new(
            &first_path,
            "parts cannot be maximized where an option has no item: ask the whole",
        ));
    }
    let stop = (total.is_stopped && !is_proved).then_some(Stop::TimeLimit);
    let report = match &total.merged {
        Merged::Count(count) => Report::count(count.clone(), stop),
        Merged::Best(found) => Report::answer(&whole, found, stop),
        Merged::Cheapest(_) => unreachable!("parts' results are read as answers"),
    };
    let merged = match total.merged {
        Merged::Best(found) if found.objective == Objective::Cheapest => {
            Merged::Cheapest(Cheapest::of(found))
        }
        merged => merged,
    };
    let stamp = Stamp { part: None, question: Some(total.question), problem: Some(fingerprint(&whole)) };
    Ok((Outcome::from_parts(merged, stop), Stamped { report, stamp: Some(stamp) }))
}

/// The answer for one part, or for several together.
struct PartResult {
    question: String,
    merged: Merged,
    is_stopped: bool,
}

impl PartResult {
    fn read(part_path: &Path, part: &Problem) -> Result<Self, JobError> {
        let path = result_of(part_path);
        if !path.exists() {
            let number = part.place().map_or(0, |place| place.number);
            return Err(JobError::new(&path, format!("the result of part {number} is missing")));
        }
        let refuse = |cause: String| JobError::new(&path, cause);
        let question = read_json::<Stamp>(&path)?.question_for(part).map_err(refuse)?;
        let report: Report = read_json(&path)?;
        let is_stopped = report.status.is_some_and(Status::is_stopped);
        let merged = match (question.starts_with("count"), &report.count) {
            (true, Some(count)) if is_stopped || report.status == Some(Status::Complete) => {
                Merged::Count(count.0.clone())
            }
            (true, _) => return Err(refuse("this is not a count".into())),
            (false, _) => Merged::Best(verified(&report, part, &question).map_err(refuse)?),
        };
        Ok(Self { question, merged, is_stopped })
    }

    fn add(&mut self, other: Self) -> Result<(), String> {
        match (&mut self.merged, other.merged) {
            (Merged::Count(total), Merged::Count(count)) if self.question == other.question => {
                *total += count
            }
            (Merged::Best(total), Merged::Best(found)) if self.question == other.question => {
                total.absorb(found)
            }
            _ => {
                let Self { question, .. } = self;
                return Err(format!(
                    "this answers another question, `{}`, than `{question}` before it",
                    other.question
                ));
            }
        }
        self.is_stopped |= other.is_stopped;
        Ok(())
    }
}

/// The solution and the bound of a report, if the solution is one of `part` and the figures agree.
fn verified(report: &Report, part: &Problem, question: &str) -> Result<Answer, String> {
    let mut question = Question::from_command_line(question);
    let mut found =
        Answer { bound: report.bound.flatten().map(|bound| bound.0), ..Answer::unknown(question.objective) };
    // The weights are not at hand, so what is covered is taken on trust.
    if let Objective::Reach(_) = question.objective {
        question.objective = Objective::Budget(Cost::new(u128::MAX, 0));
    }
    let covered = report.covered.flatten().map(|covered| covered.0);
    if let Some(Some(numbers)) = &report.options {
        if let Some(number) = numbers.iter().find(|number| !(1..=part.option_count()).contains(number)) {
            return Err(format!("its solution is wrong: there is no option {number}"));
        }
        let options: Vec<_> = numbers.iter().map(|number| OptionId::new(number - 1)).collect();
        let solution =
            question.check(part, &options).map_err(|fault| format!("its solution is wrong: {fault}"))?;
        found.solutions.push(Scored { covered, ..solution });
    }
    let stop = report.status.filter(|status| status.is_stopped()).map(|_| Stop::TimeLimit);
    if stop.is_some() && found.bound.is_none() {
        return Err("it was stopped before it had a bound: run this part again".into());
    }
    let is_bounded =
        |score| if found.objective.wants_most() { found.bound >= score } else { found.bound <= score };
    let agrees = found.best().map(|best| best.cost) == report.cost.flatten().map(|cost| cost.0)
        && covered.is_some() == (found.best().is_some() && found.objective.is_partial())
        && found.bound.is_some() == (report.status != Some(Status::None))
        && (found.best().is_none() || is_bounded(found.score()))
        && (stop.is_some() || report.status == Some(Status::of_answer(&found, None)));
    if agrees { Ok(found) } else { Err("its status, cost, bound and options do not agree".into()) }
}

fn result_of(part: &Path) -> PathBuf {
    part.with_extension("part.result")
}

fn read_text(path: &Path) -> Result<String, JobError> {
    input::read_text(path).map_err(|mut error| {
        // The outer error names it.
        error.file = None;
        JobError::new(path, error)
    })
}

fn read_part(path: &Path) -> Result<Problem, JobError> {
    format::parse(&read_text(path)?, Some(Format::Json))
        .map(|parsed| parsed.problem)
        .map_err(|error| JobError::new(path, error))
}

#[derive(serde::Deserialize)]
struct PartFile {
    part: Option<Place>,
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, JobError> {
    let hint = |error| format!("this is not one whole JSON object ({error}); did its job end, with --json?");
    serde_json::from_str(&read_text(path)?).map_err(|error| JobError::new(path, hint(error)))
}

/// The folder's parts, in order, if they are one whole split.
fn parts(folder: &Path) -> Result<Vec<PathBuf>, JobError> {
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
    let count = parts.values().next().map_or(0, |(_, place)| place.of);
    if let Some((path, _)) =
        parts.values().find(|(_, place)| place.of != count || !(1..=count).contains(&place.number))
    {
        return Err(JobError::new(path, format!("this is not one of {count} parts")));
    }
    if let Some(missing) = (1..=count).find(|number| !parts.contains_key(number)) {
        return Err(JobError::new(folder, format!("part {missing} of {count} is missing")));
    }
    let is_result = |path: &&PathBuf| path.to_string_lossy().ends_with(".part.result");
    if let Some(stray) = paths.iter().filter(is_result).find(|path| !path.with_extension("").exists()) {
        return Err(JobError::new(stray, "this result is doubled or belongs to no part here"));
    }
    Ok(parts.into_values().map(|(path, _)| path).collect())
}
