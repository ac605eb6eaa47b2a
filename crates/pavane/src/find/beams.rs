//! Beam searches on the bit sets, each wider than the last. They find solutions, but prove nothing.

use fastrand::Rng;

use super::seeker::{Seeker, blend};
use super::tuning::{BEAM_NOISE, BEAM_WIDTHS, FIRST_BEAM_NOISE};
use crate::core::instance::Instance;
use crate::core::scheduler::{Method, Status};
use crate::search::bits::{Beam, Bits, Kernel, Shape};
use crate::{Limits, Meter, Solution, Stop};

pub(super) struct Beams {
    /// None if the instance is too large for bit sets.
    bits: Option<Bits>,
    beam: Beam,
    width: usize,
    depth: f64,
    random: Rng,
}

impl Beams {
    pub fn new(instance: &Instance, seed: u64, limits: &Limits) -> Self {
        let shape = Shape::of(instance);
        let room = shape.room(limits);
        let bits = shape.suits_bits(room).then(|| Bits::new(instance.clone(), Kernel::best(), room));
        Self {
            bits,
            beam: Beam::new(32, Some(FIRST_BEAM_NOISE)),
            width: BEAM_WIDTHS.start,
            depth: 0.0,
            random: Rng::with_seed(seed),
        }
    }
}

impl Seeker for Beams {
    fn depth(&self) -> f64 {
        self.depth
    }
}

impl Method for Beams {
    type Answer = Solution;

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Solution>, Stop> {
        let Some(bits) = &mut self.bits else { return Ok(Status::Retired) };
        while meter.work() < until {
            if let Some(solution) = self.beam.take_solution(bits) {
                meter.charge(100);
                return Ok(Status::Found(solution));
            }
            let work = self.beam.descend(bits, &mut self.random);
            if work.is_none() {
                self.depth = blend(self.depth, self.beam.depth());
                self.width = (self.width * 3 / 2).min(BEAM_WIDTHS.end);
                let noise = BEAM_NOISE.start + (BEAM_NOISE.end - BEAM_NOISE.start) * self.random.f32();
                self.beam = Beam::new(self.width.next_multiple_of(32), Some(noise));
            }
            meter.spend(100 + 2 * work.unwrap_or(0))?;
        }
        Ok(Status::Paused)
    }
}
