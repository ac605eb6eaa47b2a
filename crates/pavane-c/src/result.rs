//! The library's [`Report`], with its fields in the form that C reads.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::ptr;

use pavane::Cost;
use pavane::report::{self, Exact, Nullable, Report, Status};

use crate::text::to_c;

/// How a search ended.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PavaneStatus {
    /// The result is NULL.
    Unknown = 0,
    /// It is proved that there is no solution.
    None = 1,
    /// The solutions that were asked for were found.
    Solved = 2,
    /// The Sudoku has just one solution.
    Unique = 3,
    /// It has several.
    Multiple = 4,
    /// The count is exact.
    Complete = 5,
    /// No solution is cheaper.
    Optimal = 6,
    /// There is a solution, which may not be the cheapest.
    Found = 7,
    /// A time or memory limit stopped it. In a search for the cheapest, an interrupt counts as one.
    Limit = 8,
    /// It was interrupted.
    Interrupted = 9,
}

impl From<Status> for PavaneStatus {
    fn from(status: Status) -> Self {
        match status {
            Status::None => Self::None,
            Status::Solved => Self::Solved,
            Status::Unique => Self::Unique,
            Status::Multiple => Self::Multiple,
            Status::Complete => Self::Complete,
            Status::Optimal => Self::Optimal,
            Status::Found => Self::Found,
            Status::Limit => Self::Limit,
            Status::Interrupted => Self::Interrupted,
            _ => Self::Unknown,
        }
    }
}

/// The answer to a question. What its functions return lasts as long as it does, and is NULL where it has no such
/// part or is itself NULL.
pub struct PavaneResult {
    status: PavaneStatus,
    options: Option<Vec<usize>>,
    count: Option<CString>,
    cost: Option<CString>,
    bound: Option<CString>,
    pub(crate) grid: Option<CString>,
    json: CString,
}

impl From<Report> for PavaneResult {
    fn from(report: Report) -> Self {
        let mut json = Vec::new();
        report::write_line(&mut json, &report).expect("a report can be written to memory");
        let decimal = |amount: Nullable<Exact<Cost>>| amount.flatten().map(|cost| to_c(&cost.0.to_string()));
        Self {
            status: report.status.map_or(PavaneStatus::Unknown, Into::into),
            options: report
                .options
                .flatten()
                .map(|numbers| numbers.iter().map(|number| number - 1).collect()),
            count: report.count.map(|count| to_c(&count.0.to_string())),
            cost: decimal(report.cost),
            bound: decimal(report.bound),
            grid: None,
            json: to_c(String::from_utf8_lossy(&json).trim_end()),
        }
    }
}

fn text_of(field: Option<&CString>) -> *const c_char {
    field.map_or(ptr::null(), |text| text.as_ptr())
}

/// Frees a result, and all that its functions returned.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_result_free(result: Option<Box<PavaneResult>>) {
    drop(result);
}

/// How its search ended.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_result_status(result: Option<&PavaneResult>) -> PavaneStatus {
    result.map_or(PavaneStatus::Unknown, |result| result.status)
}

/// The options of the solution, ascending, and in `length` their number. The empty solution is not NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_result_options(
    result: Option<&PavaneResult>,
    length: Option<&mut MaybeUninit<usize>>,
) -> *const usize {
    let Some(length) = length else { return ptr::null() };
    let options = result.and_then(|result| result.options.as_deref());
    length.write(options.map_or(0, <[_]>::len));
    options.map_or(ptr::null(), <[_]>::as_ptr)
}

/// The number of solutions counted or visited, in decimal, at any size. After a stop there may be more.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_result_count(result: Option<&PavaneResult>) -> *const c_char {
    text_of(result.and_then(|result| result.count.as_ref()))
}

/// The exact cost of the cheapest solution found, in decimal.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_result_cost(result: Option<&PavaneResult>) -> *const c_char {
    text_of(result.and_then(|result| result.cost.as_ref()))
}

/// No solution costs less than this decimal.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_result_bound(result: Option<&PavaneResult>) -> *const c_char {
    text_of(result.and_then(|result| result.bound.as_ref()))
}

/// A Sudoku's solution on one line, in the puzzle's symbols.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_result_grid(result: Option<&PavaneResult>) -> *const c_char {
    text_of(result.and_then(|result| result.grid.as_ref()))
}

/// The result as the command's `--json` prints it, where options are numbered from 1.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_result_json(result: Option<&PavaneResult>) -> *const c_char {
    text_of(result.map(|result| &result.json))
}
