//! Ways to cheap solutions that prove nothing.

pub(super) mod bargains;
pub(super) mod greedy;
pub(super) mod local;
pub(super) mod packing;
pub(super) mod region;
pub(super) mod seek;
mod tuning;
