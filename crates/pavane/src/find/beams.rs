//! Beam searches on the bit sets, each wider than the last. They find solutions, but prove nothing.

use fastrand::Rng;

use super::{Seeker, Step, blend};
use crate::core::instance::Instance;
use crate::search::bits::{Beam, Bits, Kernel, Shape};

const MAX_WIDTH: usize = 2048;

pub(super) struct Beams {
    /// None if the instance is too large for bit sets.
    bits: Option<Bits>,
    beam: Beam,
    width: usize,
    depth: f64,
    random: Rng,
}

impl Beams {
    pub fn new(instance: &Instance, seed: u64) -> Self {
        let bits = Shape::of(instance).suits_bits().then(|| {
            let mut instance = instance.clone();
            instance.detach();
            Bits::new(instance, Kernel::best())
        });
        Self { bits, beam: Beam::new(32, Some(8.0)), width: 40, depth: 0.0, random: Rng::with_seed(seed) }
    }
}

impl Seeker for Beams {
    fn depth(&self) -> f64 {
        self.depth
    }

    fn advance(&mut self, work: &mut u64, until: u64) -> Step {
        let Some(bits) = &mut self.bits else { return Step::Retired };
        while *work < until {
            if let Some(solution) = self.beam.take_solution(bits) {
                *work += 100;
                return Step::Found(solution);
            }
            if !self.beam.descend(bits, &mut self.random) {
                self.depth = blend(self.depth, self.beam.depth());
                self.width = (self.width * 3 / 2).min(MAX_WIDTH);
                self.beam = Beam::new(self.width.next_multiple_of(32), Some(3.0 + 12.0 * self.random.f32()));
            }
            *work += 100 + 2 * std::mem::take(&mut self.beam.probe.cost);
        }
        Step::Paused
    }
}
