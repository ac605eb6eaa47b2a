//! The dual ratio test: which variable enters the basis, and which ones move to their other bound.

use super::Simplex;

/// Smaller entries of the tableau are never pivots.
const LEAST_PIVOT: f64 = 1e-7;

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

impl Simplex {
    /// Picks among the first `count` candidates, for a variable that is out of range by `violation`. Variables that the
    /// step passes are left in `self.flips`. `None` means that the step has no end.
    #[inline(always)]
    pub(super) fn ratio_test(&mut self, mut count: usize, violation: f64) -> Option<Candidate> {
        let mut slope = violation;
        self.flips.clear();
        while count > 0 {
            let candidates = &mut self.candidates[..count];
            // Harris's rule: among near ties, the largest pivot.
            let reach = candidates.iter().fold(f64::INFINITY, |reach, candidate| {
                let distance = candidate.distance + self.tolerance;
                if distance < reach * candidate.rate { distance / candidate.rate } else { reach }
            });
            let is_tied = |candidate: &Candidate| candidate.distance <= reach * candidate.rate;
            let mut best = Candidate::default();
            for candidate in candidates.iter().filter(|candidate| is_tied(candidate)) {
                let variable = candidate.variable as usize;
                slope -= candidate.rate * (self.upper[variable] - self.lower[variable]);
                if candidate.rate > best.rate {
                    best = *candidate;
                }
            }
            if slope <= LEAST_PIVOT || best.rate == 0.0 {
                return (best.rate > 0.0).then_some(best);
            }
            count = 0;
            for index in 0..candidates.len() {
                let candidate = candidates[index];
                if is_tied(&candidate) {
                    self.flips.push(candidate);
                } else {
                    candidates[count] = candidate;
                    count += 1;
                }
            }
        }
        None
    }
}
