//! What can be asked. Each question hands over a result, even if it was stopped.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::ops::ControlFlow;

use pavane::optimize::Goal;
use pavane::report::{Report, Status};
use pavane::{Limits, Problem, Search, Stop};
use pavane_puzzles::sudoku::{Answer, Layout, Sudoku};

use crate::error::{PavaneCode, Result, cleared, guard, required};
use crate::problem::PavaneProblem;
use crate::result::PavaneResult;
use crate::settings::PavaneSettings;
use crate::text::{from_c, to_c};

/// Is shown a solution's options, ascending, which last until it returns. It returns whether to go on.
pub type PavaneVisitor =
    Option<unsafe extern "C" fn(data: *mut c_void, options: *const usize, length: usize) -> bool>;

fn hand_over(result: PavaneResult, stop: Option<Stop>, out: &mut *mut PavaneResult) -> Result<()> {
    *out = Box::into_raw(Box::new(result));
    stop.map_or(Ok(()), |stop| Err(stop.into()))
}

fn ask(
    problem: Option<&PavaneProblem>,
    settings: Option<&PavaneSettings>,
    result: Option<&mut MaybeUninit<*mut PavaneResult>>,
    question: impl FnOnce(&Problem, Search) -> Result<(Report, Option<Stop>)>,
) -> PavaneCode {
    guard(|| {
        let result = cleared(result, "result")?;
        let problem = &required(problem, "problem")?.inner;
        let search = problem.search().settings(&PavaneSettings::or_default(settings));
        let (report, stop) = question(problem, search)?;
        hand_over(report.into(), stop, result)
    })
}

/// Finds one solution: the result has its options.
///
/// In every question `settings` may be NULL, and `*result` is set, to NULL unless the code is OK or STOPPED.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_solve(
    problem: Option<&PavaneProblem>,
    settings: Option<&PavaneSettings>,
    result: Option<&mut MaybeUninit<*mut PavaneResult>>,
) -> PavaneCode {
    ask(problem, settings, result, |problem, search| {
        let (found, stop) = search.solve().into_parts();
        Ok((Report::solved(problem, found.as_deref(), stop), stop))
    })
}

/// Shows each solution to `visitor`, on the calling thread, until that returns false: the result has the count of
/// those shown. `data` may be anything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pavane_visit(
    problem: Option<&PavaneProblem>,
    settings: Option<&PavaneSettings>,
    visitor: PavaneVisitor,
    data: *mut c_void,
    result: Option<&mut MaybeUninit<*mut PavaneResult>>,
) -> PavaneCode {
    ask(problem, settings, result, |problem, search| {
        let visitor = required(visitor, "visitor")?;
        let mut numbers = Vec::new();
        let outcome = search.for_each(|options| {
            numbers.clear();
            numbers.extend(options.iter().map(|option| option.index()));
            // SAFETY: it is the caller's function, with the caller's data.
            let goes_on = unsafe { visitor(data, numbers.as_ptr(), numbers.len()) };
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let (count, stop) = outcome.into_parts();
        Ok((Report::listed(problem, count, stop), stop))
    })
}

/// Counts the solutions, by whatever method is fastest: the result has the count.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_count(
    problem: Option<&PavaneProblem>,
    settings: Option<&PavaneSettings>,
    result: Option<&mut MaybeUninit<*mut PavaneResult>>,
) -> PavaneCode {
    ask(problem, settings, result, |_, search| {
        let (count, stop) = search.count().into_parts();
        Ok((Report::count(count, stop), stop))
    })
}

/// Finds the cheapest solution: the result has its options, its cost and a bound.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_optimize(
    problem: Option<&PavaneProblem>,
    settings: Option<&PavaneSettings>,
    result: Option<&mut MaybeUninit<*mut PavaneResult>>,
) -> PavaneCode {
    ask(problem, settings, result, |problem, search| Ok(cheapest(problem, &search, Goal::default())))
}

/// The same with overlaps allowed: "exactly u times" becomes "at least u".
#[unsafe(no_mangle)]
pub extern "C" fn pavane_cover(
    problem: Option<&PavaneProblem>,
    settings: Option<&PavaneSettings>,
    result: Option<&mut MaybeUninit<*mut PavaneResult>>,
) -> PavaneCode {
    ask(problem, settings, result, |problem, search| Ok(cheapest(problem, &search, Goal::cover())))
}

fn cheapest(problem: &Problem, search: &Search, goal: Goal) -> (Report, Option<Stop>) {
    let (answer, stop) = search.answer(&goal.into()).into_parts();
    (Report::answer(problem, &answer, stop), stop)
}

/// Solves the one Sudoku in `text`, in any layout and with any rules that the command reads, and proves whether
/// the solution is unique: the result has the grid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pavane_sudoku_solve(
    text: *const c_char,
    settings: Option<&PavaneSettings>,
    result: Option<&mut MaybeUninit<*mut PavaneResult>>,
) -> PavaneCode {
    guard(|| {
        let result = cleared(result, "result")?;
        // SAFETY: it is the caller's text.
        let puzzle: Sudoku = required(unsafe { from_c(text, "text") }?, "text")?.parse()?;
        let limits = Limits::start(&PavaneSettings::or_default(settings));
        let (status, solution, stop) = match puzzle.solve(limits.settings()) {
            Answer::None => (Status::None, None, None),
            Answer::Unique(solution) => (Status::Unique, Some(solution), None),
            Answer::Multiple(solution) => (Status::Multiple, Some(solution), None),
            Answer::Stopped(solution) => {
                let stop = limits.reason();
                (stop.into(), solution, Some(stop))
            }
        };
        let mut answer = PavaneResult::from(Report::from(status));
        answer.grid = solution.map(|solution| to_c(&solution.to_text(Layout::Line)));
        hand_over(answer, stop, result)
    })
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;
    use std::sync::Arc;

    use super::*;
    use crate::error::pavane_error_message;

    #[test]
    fn a_panic_in_a_search_becomes_a_code_and_a_message() {
        let mut settings = PavaneSettings::default();
        settings.inner.progress = Some(Arc::new(|progress| panic!("after {} nodes", progress.nodes)));
        for question in [pavane_solve, pavane_count, pavane_optimize, pavane_cover] {
            let mut result = MaybeUninit::new(std::ptr::dangling_mut());
            let code = question(Some(&PavaneProblem::default()), Some(&settings), Some(&mut result));
            assert_eq!(code, PavaneCode::Panic);
            // SAFETY: the result was set above, and the message is a C string.
            let (result, message) = unsafe { (result.assume_init(), CStr::from_ptr(pavane_error_message())) };
            assert!(result.is_null());
            assert!(message.to_bytes().starts_with(b"a fault in Pavane: after "), "{message:?}");
        }
    }
}
