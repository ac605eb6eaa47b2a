//! The WebAssembly half of the npm package. `js/src` holds the other half, which is all that users see.
//!
//! Whatever is made here is freed before the user's call returns, but for a search that is being iterated.
//! So JavaScript's objects hold no memory that its collector cannot see.

#![cfg_attr(pavane_lean, feature(optimize_attribute))]

mod call;
mod packing;
mod problem;
mod reply;
mod sudoku;
