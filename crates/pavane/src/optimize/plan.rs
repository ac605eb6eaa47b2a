//! What a search of a matrix is to find, and what it has found.

use crate::Stop;

/// Which solutions a reduction must keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keep {
    /// One of the cheapest.
    Cheapest,
    /// All that have no spare option.
    Minimal,
    /// All.
    Every,
}

/// Takes a solution in the problem's option numbers.
pub(super) type Callback<'a, T> = &'a (dyn Fn(&[u32]) -> T + Sync);

#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub keep: Keep,
    pub wanted: usize,
    /// Solutions must cost less than this.
    pub ceiling: u128,
    /// Whether any solution under the ceiling will do.
    pub is_content: bool,
    /// The work after which each thread gives up.
    pub effort: u64,
    /// Says which solutions count.
    pub filter: Option<Callback<'a, bool>>,
    /// Takes each solution under the ceiling, in place of keeping it.
    pub sink: Option<Callback<'a, ()>>,
}

pub(super) struct Findings {
    /// Costs, and options in the problem's numbers. Cheapest first, all under the ceiling.
    pub solutions: Vec<(u128, Vec<u32>)>,
    /// No solution under the ceiling costs less.
    pub bound: u128,
    pub ending: Result<(), Stop>,
}

impl Findings {
    /// Of a problem that has no solution.
    pub const NONE: Self = Self { solutions: Vec::new(), bound: 0, ending: Ok(()) };

    /// Takes in what an earlier run had found.
    pub fn with(mut self, earlier: &Self, wanted: usize) -> Self {
        self.bound = self.bound.max(earlier.bound);
        if !earlier.solutions.is_empty() {
            self.solutions.extend_from_slice(&earlier.solutions);
            for (_, options) in &mut self.solutions {
                options.sort_unstable();
            }
            self.solutions.sort();
            self.solutions.dedup();
            self.solutions.truncate(wanted);
        }
        self
    }
}
