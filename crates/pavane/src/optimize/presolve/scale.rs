//! The costs of a matrix, which are small whole numbers, and the problem's costs that they stand for.

use super::tiers::Tiers;
use crate::{Cost, Limits};

#[derive(Clone)]
pub(crate) struct CostScale {
    /// The greatest common divisor of the problem's costs. Bounds round up to it.
    divisor: u128,
    decimals: u8,
    /// Where the most is sought, a cost is what a solution lacks of so many units.
    top: Option<u128>,
    tiers: Tiers,
    /// More than all options cost together: over the divisor, and in the matrix.
    beyond: (u128, u128),
}

impl CostScale {
    /// Also gives each option's cost in the matrix.
    pub fn new(units: &[u128], decimals: u8, top: Option<u128>) -> (Self, Vec<u128>) {
        let costs = || units.iter().copied();
        let divisor = common_divisor(costs());
        // The sum of all costs has at most 38 digits, which leaves room for a sign.
        let mut costs: Vec<i128> =
            costs().map(|cost| if divisor > 1 { cost / divisor } else { cost } as i128).collect();
        let total: i128 = costs.iter().sum();
        let tiers = Tiers::narrow(&mut costs);
        let beyond = (total as u128 + 1, costs.iter().sum::<i128>() as u128 + 1);
        let scale = Self { divisor, decimals, top, tiers, beyond };
        (scale, costs.into_iter().map(|cost| cost as u128).collect())
    }

    pub fn divisor(&self) -> u128 {
        self.divisor
    }

    /// A cost or a bound in the matrix, in units of the problem's last decimal place.
    pub fn units(&self, cost: u128) -> u128 {
        let cost = if self.tiers.is_empty() {
            cost
        } else {
            self.tiers.widened(cost.min(self.beyond.1) as i128).max(0) as u128
        };
        cost.saturating_mul(self.divisor)
    }

    /// The cost in the matrix that options reach if and only if they cost so many units in the problem.
    pub fn threshold(&self, units: u128) -> u128 {
        let cost = units.div_ceil(self.divisor);
        if self.tiers.is_empty() {
            cost
        } else {
            self.tiers.narrowed(cost.min(self.beyond.0) as i128).max(0) as u128
        }
    }

    /// A cost or a bound in the matrix as what the question seeks.
    pub fn score(&self, cost: u128) -> Cost {
        let units = self.units(cost);
        Cost::new(self.top.map_or(units, |top| top.saturating_sub(units)), self.decimals)
    }

    /// The cost in the matrix from which options cost more than `limit`.
    pub fn ceiling(&self, limit: Cost) -> u128 {
        limit.floor_units(self.decimals).map_or(u128::MAX, |units| self.threshold(units.saturating_add(1)))
    }

    /// Reports the cost of the best solution and the lower bound as progress.
    pub fn report(&self, cost: Option<u128>, bound: u128, limits: &Limits) {
        limits.update(|progress| {
            progress.cost = cost.map(|cost| self.score(cost)).or(progress.cost);
            let bounds = progress.bound.into_iter().chain([self.score(bound)]);
            progress.bound = if self.top.is_some() { bounds.min() } else { bounds.max() };
        });
    }
}

/// The greatest, or 1 if all amounts are 0.
pub(crate) fn common_divisor(amounts: impl IntoIterator<Item = u128>) -> u128 {
    amounts.into_iter().fold(0, num_integer::gcd).max(1)
}
