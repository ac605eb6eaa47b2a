//! Branch and bound: the open nodes, a dive under one, and five ways to bound and branch.

pub(super) mod bit_cover;
pub(super) mod bit_graph;
pub(super) mod branching;
pub(super) mod dive;
pub(super) mod explore;
pub(super) mod gains;
pub(super) mod linear;
pub(super) mod node;
pub(super) mod orbital;
pub(super) mod orbits;
pub(super) mod plain;
mod programs;
pub(super) mod queue;
#[cfg(test)]
mod tests;
pub(super) mod tuning;
