//! Exact cover and minimum cover.
//!
//! An **item** is something to cover, an **option** is a set of items, and a **solution** is a set
//! of options that covers every item as often as it should.
//!
//! ```
//! let mut builder = pavane::Builder::new();
//! builder.option("A", [1, 4, 7]).option("B", [1, 4]).option("C", [4, 5, 7]);
//! builder.option("D", [3, 5, 6]).option("E", [2, 3, 6, 7]).option("F", [2, 7]);
//! let model = builder.build()?;
//! assert_eq!(model.solve(), Some(vec![&"B", &"D", &"F"]));
//! # Ok::<(), pavane::ProblemError>(())
//! ```
//!
//! [`Builder`] takes your own values, [`Problem`] works on indices, and [`format`](mod@format)
//! reads files. [`Problem::search`] adds limits, threads and forced options.
//!
//! The default features `files`, `csv`, `sqlite`, `junit` and `system` can be turned off, as for WebAssembly.

// What only checkpoints and merging use is idle without files.
#![cfg_attr(not(feature = "files"), allow(dead_code, unused_imports))]
#![cfg_attr(pavane_lean, feature(optimize_attribute))]

#[macro_use]
mod named_enum;

mod core;
mod count;
mod decompose;
mod find;
pub mod format;
pub mod input;
pub mod jobs;
mod learn;
pub mod optimize;
#[cfg(test)]
mod oracle;
mod problem;
pub mod proof;
#[cfg(feature = "files")]
pub mod replace;
pub mod report;
mod search;
mod symmetry;
pub mod trace;

pub use count::{Estimate, Guess, OptionCounts};
pub use find::{Flaw, Refutation};
pub use named_enum::UnknownName;
pub use num_bigint::BigUint;
pub use problem::{
    Builder, Colour, Cost, ItemId, ItemKind, MAX_COUNT, MAX_ONES, Model, OptionId, ParseCostError, Problem,
    ProblemError, Solution, Violation, Weights,
};
pub use search::Solutions;
pub use symmetry::{Group, GroupError};

pub use crate::core::limits::{Limits, Reservation};
pub use crate::core::meter::Meter;
pub use crate::core::outcome::{Outcome, Stop, Uniqueness};
pub use crate::core::request::Search;
pub use crate::core::settings::{Engine, Interrupt, Progress, ProgressCallback, Settings};
pub use crate::core::subproblem::Subproblem;
pub use crate::core::vectors::Vectors;

/// Whether this is the npm package's build, which leaves out what would pass its size. `docs/javascript.md` lists that.
const LEAN: bool = cfg!(pavane_lean);

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/library.md")]
mod manual {}
