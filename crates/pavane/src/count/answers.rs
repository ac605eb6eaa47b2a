//! Counts by option, counts by cost and samples, from the tallies of all components.

use std::ops::ControlFlow;

use super::factors::Factors;
use super::tuning::{DRAW_BYTES, FEWEST_DRAWS};
use crate::core::product::in_pairs;
use crate::decompose::sums::Polynomial;
use crate::{BigUint, Limits, OptionId, Solution, Stop};

impl Factors<'_> {
    /// For each of so many options, the solutions that hold it, out of `total`.
    pub(super) fn uses(
        &self,
        options: usize,
        total: &BigUint,
        limits: &Limits,
    ) -> Result<Vec<BigUint>, Stop> {
        let mut meter = limits.meter();
        let _memory = limits.reserve(options.saturating_mul(total.bits() as usize / 8))?;
        let mut uses = vec![BigUint::ZERO; options];
        for &option in &self.fixed {
            uses[option as usize].clone_from(total);
        }
        for (origin, tally, _) in &self.tallies {
            let others = total / &tally.count;
            for (&option, own) in origin.options.iter().zip(&tally.uses) {
                meter.spend(50 + total.bits())?;
                uses[option as usize] = own * &others;
            }
        }
        Ok(uses)
    }

    /// The counts by cost, without that of the fixed options.
    pub(super) fn by_cost(&self, limits: &Limits) -> Result<Polynomial, Stop> {
        if self.counts.contains(&BigUint::ZERO) {
            return Ok(Polynomial::default());
        }
        let mut meter = limits.meter();
        let factors = self.tallies.iter().filter_map(|(_, tally, _)| tally.by_cost.clone());
        let product = in_pairs(factors.collect(), |a: Polynomial, b| {
            let _memory = limits.reserve(a.product_bytes(&b))?;
            let (product, work) = a.product(&b);
            meter.spend(work).map(|()| product)
        })?;
        Ok(product.unwrap_or_else(|| Polynomial::monomial(0)))
    }

    /// Shows `visit` so many solutions, a few at a time.
    pub(super) fn draw(
        &self,
        mut draws: u64,
        limits: &Limits,
        mut visit: impl FnMut(&[OptionId]) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        if self.counts.contains(&BigUint::ZERO) {
            return Ok(());
        }
        let mut meter = limits.meter();
        let mut seeds = limits.random(0);
        let samplers =
            self.tallies.iter().filter_map(|(origin, tally, _)| Some((origin, tally.sampler.as_ref()?)));
        let mut samplers: Vec<_> =
            samplers.map(|(origin, sampler)| (origin, sampler, seeds.fork())).collect();
        let economical = samplers.iter().map(|it| it.1.economical_draws()).fold(FEWEST_DRAWS, usize::max);
        let fixed: Solution = self.fixed.iter().map(|&option| OptionId::new(option as usize)).collect();
        // Until a solution has been seen, it might hold every option.
        let mut longest = fixed.len() + samplers.iter().map(|it| it.0.options.len()).sum::<usize>();
        while draws > 0 {
            let bytes = 100 + 8 * longest;
            let wanted = draws.min(economical as u64) as usize;
            let room = limits.room(wanted.saturating_mul(bytes).min(DRAW_BYTES), 2);
            let mut solutions = vec![fixed.clone(); (room / bytes).max(1)];
            for (origin, sampler, random) in &mut samplers {
                sampler.draw(solutions.len(), random, &mut meter, |draw, own| {
                    solutions[draw].extend(own.into_iter().map(|option| origin.id(option)));
                })?;
            }
            longest = solutions.iter().map(Vec::len).max().unwrap_or(0);
            draws -= solutions.len() as u64;
            for mut solution in solutions {
                meter.spend(200 + 20 * solution.len() as u64)?;
                solution.sort_unstable();
                if visit(&solution).is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}
