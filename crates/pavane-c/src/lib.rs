//! The C interface. The comments on what it exports are those of `include/pavane.h`, which cbindgen writes.
//!
//! Handles cross as references and boxes, so that C's `NULL` is `None`. Only text and arrays need `unsafe`.

// The contract is C's usual one, and stands once, at the head of the header.
#![allow(clippy::missing_safety_doc)]

mod error;
mod problem;
mod questions;
mod result;
mod settings;
mod text;

use std::ffi::c_char;

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn pavane_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
