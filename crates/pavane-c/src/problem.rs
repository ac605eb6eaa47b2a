//! Building, reading and looking into a problem.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::{ptr, slice};

use pavane::format::{self, Format, Parsed};
use pavane::input::ReadError;
use pavane::{Colour, ItemId, ItemKind, OptionId, Problem};

use crate::error::{PavaneCode, Result, bad_argument, cleared, guard, required};
use crate::text::{from_c, to_c};

/// The `max` of a primary item with no upper bound.
pub const PAVANE_UNBOUNDED: u32 = 0xFFFF_FFFF;
const _: () = assert!(PAVANE_UNBOUNDED == ItemKind::UNBOUNDED);

/// Items to cover, and options that cover them.
#[derive(Default)]
pub struct PavaneProblem {
    pub(crate) inner: Problem,
    warnings: CString,
}

/// A problem with no items and no options.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_problem_new() -> Box<PavaneProblem> {
    Box::default()
}

/// Reads a problem from a text. `format` is a name such as "dlx", or NULL to let the content decide.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pavane_problem_parse(
    text: *const c_char,
    format: *const c_char,
    problem: Option<&mut MaybeUninit<*mut PavaneProblem>>,
) -> PavaneCode {
    // SAFETY: these are the caller's texts.
    unsafe { load(text, "text", format, problem, format::parse) }
}

/// Reads a problem from a file, or from standard input for "-". If `format` is NULL, the extension decides, and
/// then the content.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pavane_problem_read(
    path: *const c_char,
    format: *const c_char,
    problem: Option<&mut MaybeUninit<*mut PavaneProblem>>,
) -> PavaneCode {
    // SAFETY: these are the caller's texts.
    unsafe { load(path, "path", format, problem, |path, format| format::read(path.as_ref(), format)) }
}

/// # Safety
/// `source` and `format` are as [`from_c`] needs them.
unsafe fn load(
    source: *const c_char,
    source_name: &str,
    format: *const c_char,
    problem: Option<&mut MaybeUninit<*mut PavaneProblem>>,
    read: impl FnOnce(&str, Option<Format>) -> std::result::Result<Parsed, ReadError>,
) -> PavaneCode {
    guard(|| {
        let problem = cleared(problem, "problem")?;
        // SAFETY: as the caller has promised.
        let (source, format) = unsafe { (from_c(source, source_name)?, from_c(format, "format")?) };
        let format = format.map(str::parse).transpose().map_err(bad_argument)?;
        let parsed = read(required(source, source_name)?, format)?;
        let warnings = to_c(&parsed.warnings.join("\n"));
        *problem = Box::into_raw(Box::new(PavaneProblem { inner: parsed.problem, warnings }));
        Ok(())
    })
}

/// Frees a problem. Its results stay usable.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_problem_free(problem: Option<Box<PavaneProblem>>) {
    drop(problem);
}

/// Adds an item that is covered from `min` to `max` times; 1 and 1 make the usual one. `name` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pavane_problem_add_primary(
    problem: Option<&mut PavaneProblem>,
    name: *const c_char,
    min: u32,
    max: u32,
) -> PavaneCode {
    // SAFETY: it is the caller's text.
    guard(|| add_item(problem, unsafe { from_c(name, "name") }?, ItemKind::Primary { min, max }))
}

/// Adds an item that is covered at most once, or by options that all give it one colour. `name` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pavane_problem_add_secondary(
    problem: Option<&mut PavaneProblem>,
    name: *const c_char,
) -> PavaneCode {
    // SAFETY: it is the caller's text.
    guard(|| add_item(problem, unsafe { from_c(name, "name") }?, ItemKind::Secondary))
}

fn add_item(problem: Option<&mut PavaneProblem>, name: Option<&str>, kind: ItemKind) -> Result<()> {
    let problem = &mut required(problem, "problem")?.inner;
    let item = problem.add_item(kind)?;
    if let Some(name) = name {
        problem.name_item(item, name);
    }
    Ok(())
}

/// Adds an option of `length` items. If it fails, the problem stays as it was.
///
/// `colours` lies beside `items`, with 0 for no colour. `cost` is a decimal such as "2.5", which is kept exactly;
/// either every option has one, or each costs 1. `name`, `colours` and `cost` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pavane_problem_add_option(
    problem: Option<&mut PavaneProblem>,
    name: *const c_char,
    items: *const usize,
    colours: *const u32,
    length: usize,
    cost: *const c_char,
) -> PavaneCode {
    guard(|| {
        let problem = &mut required(problem, "problem")?.inner;
        // SAFETY: these are the caller's texts.
        let (name, cost) = unsafe { (from_c(name, "name")?, from_c(cost, "cost")?) };
        if length > pavane::MAX_COUNT {
            return Err(bad_argument(format!("no option has {length} items")));
        }
        // SAFETY: each of the caller's arrays has this length.
        let (items, colours) = unsafe { (array(items, length), array(colours, length)) };
        let items = required(items, "items")?;
        for &item in items {
            check_range(item, problem.item_count(), "item")?;
        }
        let colour = |at: usize| Some(Colour::new(colours?[at].checked_sub(1)? as usize));
        let entries = items.iter().enumerate().map(|(at, &item)| (ItemId::new(item), colour(at)));
        let option = problem.add_option_with(entries, cost.map(str::parse).transpose()?)?;
        if let Some(name) = name {
            problem.name_option(option, name);
        }
        Ok(())
    })
}

/// # Safety
/// `start` is null, or the first of `length` values that outlive the call.
unsafe fn array<'a, T>(start: *const T, length: usize) -> Option<&'a [T]> {
    if start.is_null() {
        return (length == 0).then_some(&[]);
    }
    // SAFETY: as the caller has promised.
    Some(unsafe { slice::from_raw_parts(start, length) })
}

fn check_range(number: usize, count: usize, kind: &str) -> Result<()> {
    if number >= count {
        return Err(bad_argument(format!("there is no {kind} {number}: the problem has {count}, from 0")));
    }
    Ok(())
}

/// The number of items, which is also the number that the next will get. It is 0 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_problem_item_count(problem: Option<&PavaneProblem>) -> usize {
    problem.map_or(0, |problem| problem.inner.item_count())
}

/// The number of options, which is also the number that the next will get. It is 0 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_problem_option_count(problem: Option<&PavaneProblem>) -> usize {
    problem.map_or(0, |problem| problem.inner.option_count())
}

/// What its reader took to be legal but perhaps a mistake, a line each, or "". It lasts as long as the problem.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_problem_warnings(problem: Option<&PavaneProblem>) -> *const c_char {
    problem.map_or(ptr::null(), |problem| problem.warnings.as_ptr())
}

/// Gives an item's name, or else its number from 1. Free it with `pavane_name_free`.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_problem_item_name(
    problem: Option<&PavaneProblem>,
    item: usize,
    name: Option<&mut MaybeUninit<*mut c_char>>,
) -> PavaneCode {
    guard(|| {
        let name = cleared(name, "name")?;
        let problem = &required(problem, "problem")?.inner;
        check_range(item, problem.item_count(), "item")?;
        *name = to_c(&problem.item_name(ItemId::new(item))).into_raw();
        Ok(())
    })
}

/// Gives an option's name, or else its number from 1. Free it with `pavane_name_free`.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_problem_option_name(
    problem: Option<&PavaneProblem>,
    option: usize,
    name: Option<&mut MaybeUninit<*mut c_char>>,
) -> PavaneCode {
    guard(|| {
        let name = cleared(name, "name")?;
        let problem = &required(problem, "problem")?.inner;
        check_range(option, problem.option_count(), "option")?;
        *name = to_c(&problem.option_name(OptionId::new(option))).into_raw();
        Ok(())
    })
}

/// Sets `length` to the number of an option's items, and copies up to `capacity` of them into `items`.
/// With no capacity, `items` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pavane_problem_option_items(
    problem: Option<&PavaneProblem>,
    option: usize,
    items: *mut usize,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
) -> PavaneCode {
    guard(|| {
        let length = required(length, "length")?.write(0);
        let problem = &required(problem, "problem")?.inner;
        check_range(option, problem.option_count(), "option")?;
        if capacity > 0 {
            required(ptr::NonNull::new(items), "items")?;
        }
        let members = problem.items_of(OptionId::new(option));
        for (at, item) in members.iter().enumerate().take(capacity) {
            // SAFETY: the caller's array has room for `capacity`.
            unsafe { items.add(at).write(item.index()) };
        }
        *length = members.len();
        Ok(())
    })
}
