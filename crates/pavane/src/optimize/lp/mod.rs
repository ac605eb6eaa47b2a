//! Linear relaxations: the simplex method, sifting, cuts and warm starts.

pub(super) mod cut;
pub(super) mod cuts;
pub(super) mod program;
pub(super) mod relaxation;
pub(super) mod simplex;
mod tuning;
