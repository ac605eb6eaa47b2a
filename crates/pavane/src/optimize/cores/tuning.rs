//! The numbers that steer the search for cores. Work is in the meter's units. Unless a line says otherwise, they were
//! set on dominating sets of road maps and vertex covers of sparse graphs, with 1,000 to 20,000 vertices.

/// A clique grows by the best of so many candidates.
pub(super) const CLIQUE_CANDIDATES: usize = 32;
/// The passes of the search for a packing. An item replaces one that is no shorter with the second chance, and else,
/// in all but the last few passes, with the third.
pub(super) const PACKING_PASSES: u32 = 120;
pub(super) const LEVEL_CHANCE: f32 = 0.8;
pub(super) const UPHILL_CHANCE: f32 = 0.04;
pub(super) const SETTLING_PASSES: u32 = 3;
/// The options in the first windows.
pub(super) const FIRST_WINDOW: usize = 16;
/// The options in this inner part of a window are the centre of no other in that round.
pub(super) const INNER_PART: f64 = 0.7;
/// The work for showing that a core can do without one of its terms.
pub(super) const PROBE_WORK: u64 = 300_000;
/// Each stratum takes in the weights down to the greatest that is left, divided by this.
pub(super) const STRATUM_RATIO: u128 = 2;
