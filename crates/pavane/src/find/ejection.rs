//! Local search among packings. It finds solutions, but proves nothing.
//!
//! Each step draws an item that lacks an option, and takes the option that loses least, if Metropolis's rule accepts
//! the loss (focused Metropolis search: Seitz, Alava and Orponen, 2005). An option that was just ejected counts as
//! losing more. Colourings need far more of both than Latin squares do, so both follow a temperature that is
//! steered: up while the number of lacking items hardly moves, and down while it swings.

use fastrand::Rng;

use super::packing::Packing;
use super::seeker::Seeker;
use super::tuning::{
    EVEN_LACK, FIRST_TEMPERATURE, HEATING, LOCAL_PROMISE, STEERING_STEPS, SWING_STEPS, SWINGS, TABU_LOSS,
    TABU_MOVES, TEMPERATURE,
};
use crate::core::instance::Instance;
use crate::core::scheduler::{Method, Status};
use crate::{Meter, Solution, Stop};

pub(super) struct Ejection<'a> {
    packing: Packing<'a>,
    /// The mean weight of an option. Temperatures and swings are multiples of it.
    unit: f32,
    temperature: f32,
    /// The fewest and the most items that have lacked options since the temperature was last set.
    low: usize,
    high: usize,
    /// The fewest before that.
    fewest: usize,
    steps: u64,
    random: Rng,
}

impl<'a> Ejection<'a> {
    pub fn new(instance: &'a Instance, seed: u64) -> Self {
        let packing = Packing::new(instance);
        Self {
            unit: packing.mean_weight(),
            packing,
            temperature: FIRST_TEMPERATURE,
            low: usize::MAX,
            high: 0,
            fewest: usize::MAX,
            steps: 0,
            random: Rng::with_seed(seed),
        }
    }

    fn step(&mut self) {
        let packing = &mut self.packing;
        let lacking = packing.lacking.members();
        let column = &packing.columns[lacking[self.random.u32(..lacking.len() as u32) as usize] as usize];
        packing.work += 50 + 3 * column.len() as u64;
        let heat = (self.temperature / FIRST_TEMPERATURE).powi(2);
        let tabu_loss = TABU_LOSS * heat * self.unit;
        let tenure = self.random.u64(..=(TABU_MOVES * heat) as u64);
        let mut least = -self.temperature * self.unit * self.random.f32().ln();
        let mut best = None;
        // A random start breaks ties.
        let (front, back) = column.split_at(self.random.u32(..=column.len() as u32) as usize);
        for &option in back.iter().chain(front) {
            let standing = packing.options[option as usize];
            let is_tabu = standing.ejected_at > 0 && standing.ejected_at + tenure >= packing.taken;
            let loss = standing.loss as f32 + if is_tabu { tabu_loss } else { 0.0 };
            if loss < least && !standing.is_chosen {
                let loss = loss + packing.crowding(option) as f32;
                if loss < least {
                    least = loss;
                    best = Some(option);
                }
            }
        }
        if let Some(option) = best {
            packing.take(option);
        }
    }

    fn steer(&mut self) {
        let lacking = self.packing.lacking.members().len();
        self.low = self.low.min(lacking);
        self.high = self.high.max(lacking);
        self.steps += 1;
        if self.steps.is_multiple_of(STEERING_STEPS) {
            let swing = SWINGS[(self.steps / SWING_STEPS) as usize % SWINGS.len()];
            let is_calm = ((self.high - self.low) as f32) < swing * self.unit;
            let factor = if is_calm { HEATING } else { 1.0 / HEATING };
            self.temperature = (self.temperature * factor).clamp(TEMPERATURE.start, TEMPERATURE.end);
            self.fewest = self.fewest.min(self.low);
            self.low = lacking;
            self.high = lacking;
        }
    }
}

impl Seeker for Ejection<'_> {
    fn promise(&mut self) -> f64 {
        let lack = self.fewest.min(self.low) as f64 / f64::from(self.unit);
        (EVEN_LACK / lack.max(1.0)).clamp(LOCAL_PROMISE.start, LOCAL_PROMISE.end)
    }
}

impl Method for Ejection<'_> {
    type Answer = Solution;

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Solution>, Stop> {
        while meter.work() < until {
            if self.packing.lacking.members().is_empty() {
                let instance = self.packing.instance;
                let chosen = self.packing.chosen();
                assert!(instance.is_solution(&chosen), "the local search broke a bound");
                // The next solution is sought from scratch.
                for &option in &chosen {
                    self.packing.eject(option);
                }
                meter.charge(100 + instance.size());
                return Ok(Status::Found(instance.origin.solution(chosen).collect()));
            }
            self.step();
            self.steer();
            meter.spend(std::mem::take(&mut self.packing.work))?;
        }
        Ok(Status::Paused)
    }
}
