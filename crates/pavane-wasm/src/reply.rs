//! The library's [`Report`] on its way to JavaScript.

use pavane::report::{Exact, Nullable, Report, Status};
use pavane::{BigUint, Cost, Outcome, Stop};
use serde::Serialize;
use wasm_bindgen::JsValue;

use crate::call::{Result, to_js};

/// Numbers go as text, which keeps all their digits.
#[derive(Serialize)]
struct Reply {
    status: Option<Status>,
    count: Option<String>,
    cost: Option<String>,
    bound: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    covered: Nullable<String>,
    options: Option<Vec<usize>>,
    /// What stopped the search, in words.
    stop: Option<String>,
}

pub fn reply(report: Report, stop: Option<Stop>) -> Result<JsValue> {
    let text = |amount: Option<Exact<Cost>>| amount.map(|amount| amount.0.to_string());
    to_js(&Reply {
        status: report.status,
        count: report.count.map(|count| count.0.to_string()),
        cost: report.cost.and_then(text),
        bound: report.bound.and_then(text),
        covered: report.covered.map(text),
        options: report.options.flatten(),
        stop: stop.map(|stop| stop.to_string()),
    })
}

pub fn counted(outcome: Outcome<BigUint>) -> Result<JsValue> {
    let (count, stop) = outcome.into_parts();
    reply(Report::count(count, stop), stop)
}
