//! Codes and messages, and the guard that keeps panics on this side.

use std::cell::RefCell;
use std::error::Error as _;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{io, ptr};

use pavane::input::ReadError;
use pavane::{ParseCostError, ProblemError, Stop};

use crate::text::to_c;

/// How a call ended. After any but the first, `pavane_error_message` says why.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PavaneCode {
    /// It did what was asked. A proof that there is no solution is such an end.
    Ok = 0,
    /// A limit or an interrupt cut it short. A question still gives a result, with what was found.
    Stopped = 1,
    /// A pointer is NULL, a text is not UTF-8, or a number is out of range.
    BadArgument = 2,
    /// The problem or puzzle is at fault.
    BadInput = 3,
    /// A file could not be read.
    File = 4,
    /// A fault in Pavane. The handles of the call can still be freed.
    Panic = 5,
}

pub struct Error {
    code: PavaneCode,
    message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Why this thread's last failed call failed, or "". It lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_error_message() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

pub fn guard(call: impl FnOnce() -> Result<()>) -> PavaneCode {
    let error = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => return PavaneCode::Ok,
        Ok(Err(error)) => error,
        Err(panic) => {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            let message = format!("a fault in Pavane: {}", cause.unwrap_or("its cause is unknown"));
            Error { code: PavaneCode::Panic, message }
        }
    };
    // It is gone only while its thread ends.
    _ = MESSAGE.try_with(|message| message.replace(to_c(&error.message)));
    error.code
}

/// Sets the caller's pointer to `NULL` first, so that it can be freed whatever follows.
pub fn cleared<'a, T>(out: Option<&'a mut MaybeUninit<*mut T>>, name: &str) -> Result<&'a mut *mut T> {
    Ok(required(out, name)?.write(ptr::null_mut()))
}

pub fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| bad_argument(format!("`{name}` is NULL")))
}

pub fn bad_argument(cause: impl ToString) -> Error {
    Error { code: PavaneCode::BadArgument, message: cause.to_string() }
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        let code = match error.source().and_then(|source| source.downcast_ref::<io::Error>()) {
            Some(source) if source.kind() == io::ErrorKind::OutOfMemory => PavaneCode::Stopped,
            Some(_) => PavaneCode::File,
            None => PavaneCode::BadInput,
        };
        Self { code, message: error.to_string() }
    }
}

impl From<ProblemError> for Error {
    fn from(error: ProblemError) -> Self {
        ReadError::new(error).into()
    }
}

impl From<ParseCostError> for Error {
    fn from(error: ParseCostError) -> Self {
        ReadError::new(error).into()
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Self { code: PavaneCode::Stopped, message: stop.to_string() }
    }
}
