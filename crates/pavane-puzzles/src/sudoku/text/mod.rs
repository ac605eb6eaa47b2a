//! Puzzles as people write them.
//!
//! [`source`] yields lines, [`line`] says what each looks like, [`reader`] groups them into puzzles with the
//! help of [`rows`] and [`variant`], [`symbols`] turns cells into digits, and [`layout`] writes digits back.
//! [`plain`] is a short cut past all that for the commonest lines.

pub(super) mod layout;
mod line;
pub(super) mod plain;
pub(super) mod reader;
mod rows;
mod source;
pub(super) mod symbols;
pub(super) mod variant;
