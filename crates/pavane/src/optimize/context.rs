//! What a dive or a local search sees of the search around it.

use super::incumbents::Incumbents;
use super::matrix::Matrix;
use super::plan::Keep;
use crate::Meter;

/// A matrix to search, and where its solutions go. Costs and options are the matrix's own.
pub(super) struct Context<'a, 'i, 'm> {
    pub matrix: &'a Matrix,
    pub meter: &'a mut Meter<'m>,
    pub whole: &'a Matrix,
    incumbents: &'a Incumbents<'i>,
    /// The cutoff, and the version of `incumbents` that it was read at.
    cached: (u128, Option<u64>),
}

impl<'a, 'i, 'm> Context<'a, 'i, 'm> {
    pub fn new(
        whole: &'a Matrix,
        matrix: &'a Matrix,
        incumbents: &'a Incumbents<'i>,
        meter: &'a mut Meter<'m>,
    ) -> Self {
        Self { matrix, meter, whole, incumbents, cached: (0, None) }
    }

    /// Whether a solution with more options added counts as another solution.
    pub fn wants_supersets(&self) -> bool {
        self.incumbents.plan.keep == Keep::Every
    }

    /// Whether no solution may be met twice.
    pub fn is_streaming(&self) -> bool {
        self.incumbents.is_streaming()
    }

    /// Only solutions that cost less than this are of interest.
    #[inline]
    pub fn cutoff(&mut self) -> u128 {
        let version = Some(self.incumbents.version());
        if self.cached.1 != version {
            self.cached = (self.incumbents.cutoff().saturating_sub(self.matrix.origin.paid), version);
        }
        self.cached.0
    }

    /// Reports the solution at a leaf of the search tree.
    pub fn offer(&mut self, options: &[u32]) {
        if self.matrix.cost_of(options) < self.cutoff() {
            let lifted = self.matrix.origin.lift(options.iter().copied()).collect::<Vec<_>>();
            self.meter.charge(self.whole.item_count() as u64 + 50 * lifted.len() as u64);
            self.incumbents.offer(self.whole, lifted);
        }
    }

    /// Reports a solution that the search may meet again.
    pub fn suggest(&mut self, options: &[u32]) {
        if !self.is_streaming() {
            self.offer(options);
        }
    }
}
