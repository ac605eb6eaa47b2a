//! What ties a result to its part and its question.

use serde::{Deserialize, Serialize};

use super::fingerprint;
use crate::Problem;
use crate::optimize::Question;
use crate::report::Report;

/// The fields by which [`merge`](super::merge) knows a result.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stamp {
    /// The part's place. A merged result has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) part: Option<String>,
    pub(super) question: Option<String>,
    /// The fingerprint of the problem that was answered. Release 0.1.0 wrote none.
    pub(super) problem: Option<String>,
}

impl Stamp {
    /// The stamp for a count by `search`, if its problem is a part.
    pub fn of_count(search: &crate::Search) -> Option<Self> {
        Self::of(search, "count".into())
    }

    /// The stamp for an answer by `search`, if its problem is a part.
    pub fn of_answer(search: &crate::Search, question: &Question) -> Option<Self> {
        search.problem.place()?;
        Self::of(search, question.to_string())
    }

    fn of(search: &crate::Search, mut question: String) -> Option<Self> {
        let part = search.problem.place()?.to_string();
        for (flag, options) in
            [("include", &search.subproblem.included), ("exclude", &search.subproblem.excluded)]
        {
            let numbers =
                std::collections::BTreeSet::from_iter(options.iter().map(|option| option.index() + 1));
            if !numbers.is_empty() {
                question +=
                    &format!(" --{flag} {}", Vec::from_iter(numbers.iter().map(usize::to_string)).join(","));
            }
        }
        Some(Self { part: Some(part), question: Some(question), problem: Some(fingerprint(search.problem)) })
    }

    /// The question, if this proves that a result answers `part`.
    pub(super) fn question_for(self, part: &Problem) -> Result<String, String> {
        let place = part.place().map(|place| place.to_string()).unwrap_or_default();
        let question = self.question.filter(|_| self.part.is_some() || self.problem.is_some()).ok_or(
            "this does not say which part it answers: run `count`, `optimize` or `cover` on the part, or `merge` \
             on its own parts",
        )?;
        if let Some(other) = self.part.filter(|other| *other != place) {
            return Err(format!("this is the result of part {other}, not of part {place}"));
        }
        match self.problem {
            Some(problem) if problem != fingerprint(part) => {
                Err(format!("this is the result of another problem than part {place}"))
            }
            None if question.contains("clude #") => {
                Err("release 0.1.0 ignored a forced option whose name starts with `#`: run this part again"
                    .into())
            }
            _ => Ok(question),
        }
    }
}

/// A report, with the fields of its stamp after its own.
#[derive(Clone, Debug, Serialize)]
pub struct Stamped {
    /// The answer.
    #[serde(flatten)]
    pub report: Report,
    /// What it answers.
    #[serde(flatten)]
    pub stamp: Option<Stamp>,
}

impl From<Report> for Stamped {
    fn from(report: Report) -> Self {
        Self { report, stamp: None }
    }
}

impl Stamped {
    /// The question as a command line, or nothing if there is no stamp.
    pub fn question(&self) -> &str {
        self.stamp.as_ref().and_then(|stamp| stamp.question.as_deref()).unwrap_or_default()
    }
}
