//! What an engine sees of the search around it.

use super::best::Best;
use super::matrix::Matrix;
use super::reduce::Keep;
use crate::Meter;

/// A piece to search, and where its solutions go. Costs and options are the piece's own.
pub(super) struct Job<'a, 'm> {
    pub piece: &'a Matrix,
    pub meter: &'a mut Meter<'m>,
    whole: &'a Matrix,
    best: &'a Best<'a>,
    /// The cutoff, and the version of `best` that it was read at.
    cached: (u128, Option<u64>),
}

impl<'a, 'm> Job<'a, 'm> {
    pub fn new(whole: &'a Matrix, piece: &'a Matrix, best: &'a Best<'a>, meter: &'a mut Meter<'m>) -> Self {
        Self { piece, meter, whole, best, cached: (0, None) }
    }

    pub fn matrix(&self) -> &'a Matrix {
        self.piece
    }

    /// Whether a solution with more options added counts as another solution.
    pub fn wants_supersets(&self) -> bool {
        self.best.keep == Keep::Every
    }

    /// Only solutions that cost less than this are of interest.
    #[inline]
    pub fn cutoff(&mut self) -> u128 {
        let version = Some(self.best.version());
        if self.cached.1 != version {
            self.cached = (self.best.cutoff().saturating_sub(self.piece.origin.paid), version);
        }
        self.cached.0
    }

    /// Reports the solution at a leaf of the search tree.
    pub fn offer(&mut self, options: &[u32]) {
        if self.matrix().cost_of(options) < self.cutoff() {
            let lifted = self.piece.origin.lift(options.iter().copied()).collect::<Vec<_>>();
            self.meter.charge(self.whole.item_count() as u64 + 50 * lifted.len() as u64);
            self.best.offer(self.whole, lifted);
        }
    }

    /// Reports a solution that the search may meet again.
    pub fn suggest(&mut self, options: &[u32]) {
        if !self.best.is_streaming() {
            self.offer(options);
        }
    }
}
