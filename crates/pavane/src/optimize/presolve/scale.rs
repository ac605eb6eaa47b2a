//! The costs of a matrix, which are small whole numbers, and the problem's costs that they stand for.

use crate::{Cost, Limits, Problem};

pub(crate) struct CostScale {
    /// The greatest common divisor of the problem's costs. Bounds round up to it.
    divisor: u128,
    decimals: u8,
}

impl CostScale {
    /// Also gives each option's cost in the matrix.
    pub fn new(problem: &Problem) -> (Self, Vec<u128>) {
        let mut costs: Vec<u128> = problem.options().map(|option| problem.cost_units(option)).collect();
        let divisor = costs.iter().fold(0, |divisor, &cost| common_divisor(divisor, cost)).max(1);
        if divisor > 1 {
            for cost in costs.iter_mut() {
                *cost /= divisor;
            }
        }
        (Self { divisor, decimals: problem.cost_decimals() }, costs)
    }

    /// A cost in the matrix as a cost in the problem.
    pub fn cost(&self, cost: u128) -> Cost {
        Cost::new(cost.saturating_mul(self.divisor), self.decimals)
    }

    /// The least cost in the matrix that is above `limit`.
    pub fn ceiling(&self, limit: Cost) -> u128 {
        limit.floor_units(self.decimals).map_or(u128::MAX, |units| (units / self.divisor).saturating_add(1))
    }

    /// Reports the cost of the best solution and the lower bound as progress.
    pub fn report(&self, cost: Option<u128>, bound: u128, limits: &Limits) {
        limits.update(|progress| {
            progress.cost = cost.map(|cost| self.cost(cost)).or(progress.cost);
            progress.bound = progress.bound.max(Some(self.cost(bound)));
        });
    }
}

fn common_divisor(mut a: u128, mut b: u128) -> u128 {
    while a > 1 {
        (a, b) = (b % a, a);
    }
    if a == 1 { 1 } else { b }
}
