//! Puzzles as people write them.
//!
//! [`source`] yields lines, [`line`] says what each looks like, [`reader`] groups them into a [`chunk`] of
//! puzzles with the help of [`ahead`], [`rows`], [`joined`] and [`variant`], [`symbols`] turns cells into digits,
//! and [`layout`] writes digits back. [`title`] keeps rules from passing as titles, with [`feature`]. [`listed`]
//! reads lists of cells and [`heading`] writes rules back. [`pencil`], [`samurai`] and [`killer`] read forms of
//! their own. [`plain`] is a short cut past all that for the commonest lines.

mod ahead;
pub(super) mod chunk;
mod feature;
mod heading;
mod joined;
mod killer;
pub(super) mod layout;
mod line;
mod listed;
mod pencil;
pub(super) mod plain;
pub(super) mod reader;
mod rows;
mod samurai;
mod source;
pub(super) mod symbols;
pub(super) mod title;
pub(super) mod variant;
