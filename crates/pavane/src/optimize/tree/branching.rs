//! Which option to branch on: reliability branching (Achterberg, Koch and Martin).

use super::tuning::{LOOKAHEAD, RELIABLE, REMEMBERED_TRIALS, TRIAL_PIVOTS};
use crate::optimize::lp::relaxation::LpRelaxation;
use crate::optimize::lp::simplex::{Basis, LpStatus};
use crate::{Meter, Stop};

/// By how much dropping (index 0) and taking (index 1) an option have raised the bound.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pseudocost {
    /// For each unit by which the option's value moved.
    gains: [f32; 2],
    trials: [f32; 2],
}

impl Pseudocost {
    pub fn note(&mut self, take: bool, value: f64, gain: f64) {
        let moved = if take { 1.0 - value } else { value };
        let side = usize::from(take);
        self.trials[side] += 1.0;
        self.gains[side] += ((gain.max(0.0) / moved.max(0.01)).min(1e30) as f32 - self.gains[side])
            / self.trials[side].min(REMEMBERED_TRIALS);
    }

    fn is_reliable(&self) -> bool {
        self.trials[0].min(self.trials[1]) >= RELIABLE
    }
}

pub(crate) struct Branching {
    /// By option.
    pub pseudocosts: Vec<Pseudocost>,
    /// Stands in for an option with no record.
    average: Pseudocost,
}

fn merit([drop, take]: [f64; 2], floor: f64) -> f64 {
    drop.max(floor) * take.max(floor)
}

impl Branching {
    pub fn new(pseudocosts: Vec<Pseudocost>) -> Self {
        let mut average = Pseudocost::default();
        for (record, side) in pseudocosts.iter().flat_map(|record| [(record, 0), (record, 1)]) {
            if record.trials[side] > 0.0 {
                average.trials[side] += 1.0;
                average.gains[side] += (record.gains[side] - average.gains[side]) / average.trials[side];
            }
        }
        Self { pseudocosts, average }
    }

    pub fn note(&mut self, option: u32, take: bool, value: f64, gain: f64) {
        self.pseudocosts[option as usize].note(take, value, gain);
        self.average.note(take, value, gain);
    }

    fn expected(&self, option: u32, value: f64) -> [f64; 2] {
        let record = &self.pseudocosts[option as usize];
        let rate = |side: usize| {
            let known = if record.trials[side] > 0.0 { record } else { &self.average };
            if known.trials[side] > 0.0 { f64::from(known.gains[side]) } else { 1.0 }
        };
        [rate(0) * value, rate(1) * (1.0 - value)]
    }

    /// Picks one of the `fractional` columns, given with their values. `basis` is the relaxation's present
    /// one, if there is room to try options out, and is its basis again afterwards.
    pub fn choose(
        &mut self,
        relaxation: &mut LpRelaxation,
        fractional: &[(usize, f64)],
        basis: Option<&Basis>,
        cutoff: u128,
        meter: &mut Meter,
    ) -> Result<(usize, f64), Stop> {
        let objective = relaxation.simplex.objective();
        let ceiling = relaxation.ceiling(cutoff);
        let gap = (ceiling - objective).max(0.0) * relaxation.scale;
        let floor = 1e-6 * relaxation.exact.estimate().abs() + 1e-9;
        let rate = |&(column, value): &(usize, f64)| {
            (merit(self.expected(relaxation.options[column], value), floor), column, value)
        };
        let mut ranked: Vec<_> = fractional.iter().map(rate).collect();
        ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        meter.charge(30 * ranked.len() as u64);
        let mut best = (f64::NEG_INFINITY, ranked[0].1, ranked[0].2);
        let mut misses = 0;
        for (mut found, column, value) in ranked {
            let option = relaxation.options[column];
            if let Some(basis) = basis.filter(|_| !self.pseudocosts[option as usize].is_reliable()) {
                let mut gains = [0.0; 2];
                for take in [true, false] {
                    let simplex = &mut relaxation.simplex;
                    simplex.set_range(column, f64::from(take), f64::from(take));
                    let status = simplex.solve(ceiling, TRIAL_PIVOTS, u64::MAX, meter)?;
                    let closes = matches!(status, LpStatus::TooDear | LpStatus::Infeasible);
                    let gain =
                        if closes { gap } else { (simplex.objective() - objective) * relaxation.scale };
                    simplex.set_range(column, 0.0, 1.0);
                    simplex.restore(basis);
                    meter.charge(simplex.basis_bytes() as u64 / 32);
                    self.note(option, take, value, gain);
                    gains[usize::from(take)] = gain;
                }
                found = merit(gains, floor);
            }
            misses += 1;
            if found > best.0 {
                best = (found, column, value);
                misses = 0;
            }
            if misses == LOOKAHEAD {
                break;
            }
        }
        Ok((best.1, best.2))
    }
}
