//! A search that one can watch: the links engine, step by step, as one web page.
//!
//! ```
//! use pavane::trace::{Mode, Trace};
//!
//! let problem = pavane::format::parse("A: 1 2\nB: 2\n", None)?.problem;
//! let trace = Trace::record(&problem, Mode::Exact, Trace::STEPS);
//! assert!(trace.sentences().any(|sentence| sentence.contains("solution 1: A")));
//! assert!(trace.to_html("Two options").starts_with("<!doctype html>"));
//! # Ok::<(), pavane::input::ReadError>(())
//! ```

mod album;
mod recorder;
mod stage;
mod window;
mod words;

use serde::Serialize;

use crate::Problem;

/// Which search to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mode {
    /// Every solution, by Dancing Links.
    Exact,
    /// A minimum cover, by branch and bound on the same links.
    Cover,
}

/// The first steps of a search, each with the part of the matrix where it happens.
#[derive(Debug, Serialize)]
pub struct Trace {
    mode: Mode,
    /// The numbers of items and options.
    size: (usize, usize),
    #[serde(flatten)]
    album: album::Album,
    steps: Vec<Moment>,
    notices: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    #[default]
    Start,
    Choose,
    Try,
    Unlink,
    Relink,
    Aside,
    Dead,
    Cut,
    Solution,
    End,
}

#[derive(Debug, Default, Serialize)]
struct Moment {
    kind: Kind,
    text: String,
    /// The place in the album of the state after the step.
    snapshot: usize,
    /// The same part on the other side of a move: options that are live in just one of the two clash.
    #[serde(skip_serializing_if = "Option::is_none")]
    across: Option<usize>,
    /// The option that the step is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    option: Option<u32>,
    /// The item for which the option was tried.
    #[serde(skip_serializing_if = "Option::is_none")]
    branch: Option<u32>,
    /// The item to branch on, or the items behind a bound.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    items: Vec<u32>,
    /// The bound at a cut, or the cost of a cover.
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<String>,
    /// Options that had been set aside, and come back with this step.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    back: Vec<u32>,
}

impl Trace {
    /// A number of steps that keeps the page small.
    pub const STEPS: usize = 2000;
    /// More steps than this are never recorded.
    pub const MAX_STEPS: usize = 20_000;

    /// Runs the search for at most `steps` steps.
    pub fn record(problem: &Problem, mode: Mode, steps: usize) -> Self {
        recorder::record(problem, mode, steps.clamp(1, Self::MAX_STEPS))
    }

    /// What happens at each step, in words.
    pub fn sentences(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().map(|step| &*step.text)
    }

    /// What had to be left out, if anything.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// The data that the page's view is mounted on. Its shape may change with each version.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a trace is plain data")
    }

    /// A page that needs no other file and no network.
    pub fn to_html(&self, title: &str) -> String {
        let title = serde_json::to_string(title).expect("a string is plain data");
        // Without a `<`, no name can end the script element. The page shows names only as text nodes.
        let data = format!(r#"{{"title":{title},"trace":{}}}"#, self.to_json()).replace('<', "\\u003c");
        let script: String =
            MODULES.split_inclusive('\n').filter(|line| !line.starts_with("import ")).collect();
        format!(
            include_str!("page/page.html"),
            data = data,
            style = concat!(include_str!("page/theme.css"), include_str!("page/view.css")),
            script = script,
        )
    }
}

/// The playground imports these modules. Here they are joined into one, so each import stays on one line, no two
/// share a top-level name, and each comes after those that it imports.
const MODULES: &str = concat!(
    include_str!("page/elements.js"),
    include_str!("page/labels.js"),
    include_str!("page/history.js"),
    include_str!("page/scene.js"),
    include_str!("page/table.js"),
    include_str!("page/matrix.js"),
    include_str!("page/links.js"),
    include_str!("page/tree.js"),
    include_str!("page/player.js"),
    include_str!("page/view.js"),
    include_str!("page/page.js"),
);
