//! The numbers that steer the volume algorithm. Work is in the meter's units. None was measured singly: they stand
//! or fall with the minimum-cover benchmarks as a whole (weighted covers, unit costs and partitioning).

/// The weight of the newest subgradient in the running direction.
pub(super) const NOVELTY: f64 = 0.15;
/// Failed steps in a row before steps get shorter.
pub(super) const PATIENCE: u32 = 6;
/// The length of a step, as a share of the one that would close the gap: at first, at most, and once converged.
pub(super) const FIRST_BOLDNESS: f64 = 0.5;
pub(super) const MOST_BOLDNESS: f64 = 2.0;
pub(super) const LEAST_BOLDNESS: f64 = 2e-3;
/// What a success, and a run of failures, do to it.
pub(super) const LENGTHENING: f64 = 1.1;
pub(super) const SHORTENING: f64 = 0.66;
/// The gap that a step aims to close lies between these shares of the bound.
pub(super) const NARROWEST_GAP: f64 = 0.01;
pub(super) const WIDEST_GAP: f64 = 0.1;
/// With a knapsack, the first prices are the best of these shares of a typical weight. Measured on sites, test suites
/// and random sets.
pub(super) const STARTING_LEVELS: [f64; 5] = [0.125, 0.5, 2.0, 1.0 / 32.0, 1.0 / 256.0];
/// Cliques stand for edges only if the items become so many times fewer. Finding them may take the second times the
/// size. Set on overlapping teams.
pub(super) const CLIQUE_SHRINKAGE: usize = 2;
pub(super) const CLIQUE_EFFORT: u64 = 300;
