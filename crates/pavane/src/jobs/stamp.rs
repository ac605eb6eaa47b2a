//! What ties a result to its part and its question.

use serde::{Deserialize, Serialize};

use crate::Problem;
use crate::report::Report;

/// The fields by which [`merge`](super::merge) knows a result.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stamp {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) part: Option<String>,
    pub(super) question: Option<String>,
}

impl Stamp {
    /// The stamp for answers to `question`, if the problem is a part.
    pub fn of(problem: &Problem, question: String) -> Option<Self> {
        Some(Self { part: Some(problem.place()?.to_string()), question: Some(question) })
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
