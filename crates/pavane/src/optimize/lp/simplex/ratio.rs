//! The variables that the dual ratio test chooses among.

/// Smaller entries of the tableau are never pivots.
pub(super) const LEAST_PIVOT: f64 = 1e-7;

/// A nonbasic variable whose reduced cost shrinks as the prices move.
#[derive(Clone, Copy, Default)]
pub(super) struct Candidate {
    pub variable: u32,
    /// How fast it shrinks.
    pub rate: f64,
    /// How far it is from zero.
    pub distance: f64,
}

impl Candidate {
    /// `alpha` is how fast the reduced cost grows.
    #[inline(always)]
    pub fn new(variable: u32, alpha: f64, direction: f64, reduced: f64) -> Self {
        let distance = reduced * direction;
        Self { variable, rate: -alpha * direction, distance: if distance > 0.0 { distance } else { 0.0 } }
    }

    /// It is written every time and kept or not, since a branch here would be a coin toss.
    #[inline(always)]
    pub fn join(self, candidates: &mut [Self], count: &mut usize) {
        candidates[*count] = self;
        *count += usize::from(self.rate > LEAST_PIVOT);
    }
}
