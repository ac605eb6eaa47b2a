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

mod recorder;
mod window;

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

/// The first steps of a search, and the corner of the matrix that a page has room for.
#[derive(Debug, Serialize)]
pub struct Trace {
    mode: Mode,
    #[serde(flatten)]
    window: window::Window,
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
    /// The option that the step is about, and its name, since it may lie outside the window.
    #[serde(skip_serializing_if = "Option::is_none")]
    option: Option<(u32, String)>,
    /// The item to branch on, or the items behind a bound.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    items: Vec<u32>,
    /// The bound at a cut, or the cost of a cover.
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<String>,
    /// Places in the window's state, with their new values.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    changes: Vec<(usize, i64)>,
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

    /// A page that needs no other file and no network.
    pub fn to_html(&self, title: &str) -> String {
        // Without a `<`, no name can end the script element. The page shows names only as text nodes.
        let data = serde_json::json!({ "title": title, "trace": self }).to_string().replace('<', "\\u003c");
        format!(
            include_str!("page/page.html"),
            data = data,
            style = include_str!("page/style.css"),
            script = concat!(
                include_str!("page/history.js"),
                include_str!("page/drawing.js"),
                include_str!("page/matrix.js"),
                include_str!("page/links.js"),
                include_str!("page/tree.js"),
                include_str!("page/player.js"),
            ),
        )
    }
}
