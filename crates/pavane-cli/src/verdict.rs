//! How a search ended, in words and as an exit code.

use std::io::{self, Write};

use pavane::format::Parsed;
use pavane::jobs::{Stamp, Stamped};
use pavane::optimize::{Answer, Objective, Scored};
use pavane::report::{self, Report, Status};
use pavane::{BigUint, Cost, Problem, Stop};

use crate::exit::Exit;
use crate::flags::Json;
use crate::output::{Output, note};
use crate::stopping;

/// Says that there is no solution, and names an item that is to blame if one plainly is.
pub fn no_solution(problem: &Problem) -> String {
    let Some(item) = problem.starved_item() else { return "no solution".into() };
    let name = problem.item_name(item);
    match problem.kind(item).bounds().0 {
        1 => format!("no solution: item `{name}` is in no option"),
        min => format!("no solution: item `{name}` is in fewer than the {min} options that it needs"),
    }
}

/// Gives a verdict of none. A wrong guess at the format may be its cause, so that is named.
pub fn note_none(parsed: &Parsed, verdict: &str) -> Exit {
    match parsed.format {
        format if parsed.is_guessed => {
            note(format_args!("{verdict} (read as {format}; --format chooses another)"))
        }
        _ => note(verdict),
    }
    Exit::NoSolution
}

/// Sets the JSON that is printed if the command is ended before it has any result.
pub fn prepare_empty_report(
    out: &Output,
    json: Json,
    stamp: Option<Stamp>,
    report: impl FnOnce(Option<Stop>) -> Report + Send + 'static,
) {
    if json.is_on && out.is_stdout() {
        stopping::set_empty_answer(move |stop| {
            report::write_line(&mut io::stdout(), &Stamped { report: report(Some(stop)), stamp })
        });
    }
}

/// The same for a count, which has an empty answer as text too.
pub fn prepare_empty_count(out: &Output, json: Json, stamp: Option<Stamp>) {
    stopping::set_empty_answer(|_| writeln!(io::stdout(), "at least 0"));
    prepare_empty_report(out, json, stamp, |stop| Report::count(BigUint::ZERO, stop));
}

/// The end of a search that has printed this many solutions.
pub fn after_listing(parsed: &Parsed, stop: Option<Stop>, printed: u64) -> Exit {
    match (stop, printed) {
        (Some(stop), 0) => Exit::stopped(stop, "partial search, nothing found yet"),
        (Some(stop), count) => Exit::stopped(stop, &format!("partial list of {count}, there may be more")),
        (None, 0) => note_none(parsed, &no_solution(&parsed.problem)),
        (None, _) => Exit::Done,
    }
}

/// Prints the count in a report, and says if it is partial.
pub fn print_count(
    counted: &Stamped,
    stop: Option<Stop>,
    json: Json,
    mut out: Output,
) -> anyhow::Result<Exit> {
    match &counted.report.count {
        Some(count) if !json.is_on => writeln!(out, "{}{}", stop.map_or("", |_| "at least "), count.0),
        _ => report::write_line(&mut out, counted),
    }?;
    out.finish()?;
    Ok(stop.map_or(Exit::Done, |stop| Exit::stopped(stop, "the count is partial")))
}

/// A share of the weight, rounded down so that 100% means all.
pub fn percent(part: Cost, total: Cost) -> String {
    if part == total {
        return "100%".into();
    }
    // The nudge makes up for binary rounding, by which 29% would print as 28.99%.
    let hundredths = (part.to_f64() / total.to_f64() * 1e4 + 1e-9).floor().min(9999.0);
    format!("{}%", hundredths / 100.0)
}

/// What a solution costs and covers. What is sought comes last, beside the bound.
pub fn figures(objective: Objective, solution: &Scored, total: Option<Cost>) -> String {
    let cost = solution.cost;
    let covered = solution.covered.map(|covered| match total {
        Some(total) => format!("covered {covered} of {total} ({})", percent(covered, total)),
        None => format!("covered {covered}"),
    });
    match (objective, covered) {
        (Objective::Budget(_), Some(covered)) => format!("cost {cost}, {covered}"),
        (_, Some(covered)) => format!("{covered}, cost {cost}"),
        (Objective::Maximize, None) => format!("value {cost}"),
        (_, None) => format!("cost {cost}"),
    }
}

/// The status, figures, bound and gap, unless there is no solution. `total` is the weight of all items.
pub fn summary(found: &Answer, total: Option<Cost>, stop: Option<Stop>) -> Option<String> {
    let bound = found.bound?;
    let status = Status::of_answer(found, stop);
    let word = if status.is_stopped() { "partial".into() } else { status.to_string() };
    let figures = found.best().map(|best| figures(found.objective, best, total));
    Some(match figures.zip(found.gap()) {
        None => format!("{word}: bound {bound}"),
        Some((figures, _)) if status == Status::Optimal => format!("{word}: {figures}, bound {bound}"),
        Some((figures, gap)) => format!("{word}: {figures}, bound {bound}, gap {:.2}%", 100.0 * gap),
    })
}
