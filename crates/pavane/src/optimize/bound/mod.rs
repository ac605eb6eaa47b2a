//! Lower bounds from prices on items.

pub(super) mod cliques;
pub(super) mod exact;
pub(super) mod fractional;
pub(super) mod lagrange;
mod tuning;
mod waiving;
