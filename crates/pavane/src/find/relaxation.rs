//! Counting arguments: weights under which the items need more than all options together can bring.
//!
//! Options may be taken in fractions here. Coordinate descent with momentum makes the squared shortfall
//! small; if it cannot reach 0, the shortfalls themselves are such weights (Farkas's lemma). They are
//! rounded to integers, and believed only after an exact check.

use super::seeker::Seeker;
use super::tuning::MAX_PASSES;
use crate::core::instance::{Bounds, Instance, PLAIN};
use crate::core::lists::Lists;
use crate::core::scheduler::{Method, Status};
use crate::{Limits, Meter, Solution, Stop};

pub(crate) struct Farkas {
    bounds: Vec<Bounds>,
    /// Without the coloured entries, whose options may share their item.
    options: Lists<u32>,
    /// How much of each option is taken, now and one pass ago.
    shares: Vec<f64>,
    earlier: Vec<f64>,
    /// How often each item is covered.
    loads: Vec<f64>,
    passes: u32,
    /// The passes since momentum was last dropped, and the squared shortfall after the last.
    streak: f64,
    error: f64,
    pub proof: Option<Vec<(u32, i64)>>,
}

fn shortfall(bounds: Bounds, load: f64) -> f64 {
    (f64::from(bounds.min) - load).max(0.0) + (f64::from(bounds.max) - load).min(0.0)
}

impl Farkas {
    pub fn new(instance: &Instance) -> Self {
        let mut options = Lists::default();
        for option in instance.option_numbers() {
            options
                .push(instance.entries(option).filter(|entry| entry.colour == PLAIN).map(|entry| entry.item));
        }
        let shares = vec![0.0; options.len()];
        let loads = vec![0.0; instance.item_count()];
        let bounds = instance.bounds.clone();
        let earlier = shares.clone();
        Self {
            bounds,
            options,
            shares,
            earlier,
            loads,
            passes: 0,
            streak: 0.0,
            error: f64::INFINITY,
            proof: None,
        }
    }

    fn shortfalls(&self) -> impl Iterator<Item = f64> {
        self.bounds.iter().zip(&self.loads).map(|(&bounds, &load)| shortfall(bounds, load))
    }

    fn pass(&mut self) {
        let momentum = self.streak / (self.streak + 3.0);
        self.loads.fill(0.0);
        for ((share, earlier), items) in
            self.shares.iter_mut().zip(&mut self.earlier).zip(self.options.iter())
        {
            *share += momentum * (*share - std::mem::replace(earlier, *share));
            for &item in items.iter() {
                self.loads[item as usize] += *share;
            }
        }
        // There and back, which keeps the step symmetric as momentum needs.
        for option in (0..self.shares.len()).chain((0..self.shares.len()).rev()) {
            let items = &self.options[option];
            let share = &mut self.shares[option];
            let pull: f64 =
                items.iter().map(|&it| shortfall(self.bounds[it as usize], self.loads[it as usize])).sum();
            let change = (*share + pull / items.len().max(1) as f64).clamp(0.0, 1.0) - *share;
            *share += change;
            for &item in items.iter() {
                self.loads[item as usize] += change;
            }
        }
        let error = self.shortfalls().map(|it| it * it).sum();
        self.streak = if error < std::mem::replace(&mut self.error, error) { self.streak + 1.0 } else { 0.0 };
    }

    /// The shortfalls as integers up to `scale`, if those prove that there is no solution.
    fn rounded(&self, scale: f64) -> Option<Vec<(u32, i64)>> {
        let largest = self.shortfalls().fold(0.0, |largest, it| it.abs().max(largest));
        let weights: Vec<i64> = self.shortfalls().map(|it| (it / largest * scale).round() as i64).collect();
        let need = |(bounds, &weight): (&Bounds, &i64)| {
            i128::from(weight) * i128::from(if weight > 0 { bounds.min } else { bounds.max })
        };
        let gain =
            |items: &[u32]| i128::from(items.iter().map(|&item| weights[item as usize]).sum::<i64>().max(0));
        let proves =
            self.bounds.iter().zip(&weights).map(need).sum::<i128>() > self.options.iter().map(gain).sum();
        proves.then(|| (0..).zip(weights.iter().copied()).filter(|pair| pair.1 != 0).collect())
    }

    /// After a proof is found: the same in the smallest numbers that still prove it.
    pub fn simplify(&mut self, limits: &Limits) {
        for _ in (0..self.passes.clamp(50, 1000)).take_while(|_| limits.check().is_ok()) {
            self.pass();
        }
        let mut scales = (1..32).map(f64::from).chain((5..24).map(|power| 2f64.powi(power)));
        self.proof = scales.find_map(|scale| self.rounded(scale)).or(self.proof.take());
    }
}

impl Seeker for Farkas {}

impl Method for Farkas {
    type Answer = Solution;

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Solution>, Stop> {
        while meter.work() < until {
            self.pass();
            self.passes += 1;
            meter.spend(
                (50 + 5 * self.options.values().len() + 12 * self.options.len() + 2 * self.loads.len())
                    as u64,
            )?;
            if self.error < 1e-10 || self.passes > MAX_PASSES {
                return Ok(Status::Retired);
            }
            self.proof = self.passes.is_multiple_of(4).then(|| self.rounded(1e8)).flatten();
            if self.proof.is_some() {
                return Ok(Status::Exhausted);
            }
        }
        Ok(Status::Paused)
    }
}
