//! Brings costs of very different sizes close together, in a way that keeps the order of all sums.
//!
//! Users rank goals with costs such as `1000000000.000003`: a multiple of a large step, and a remainder. No float
//! holds both, so a linear program cannot tell solutions apart that tie in their steps. But while all remainders
//! together make less than a step, sums are ordered by their steps and then by their remainders, and any
//! other step for which that holds gives the same order. So the least one is taken.
//!
//! ```text
//! 1000000002, 2000000001, 3      become      9, 15, 3
//! ```

use super::tuning::{LEAST_TIER_STEP, MOST_STEP_PARTS, TIER_CONTRAST};

/// A step, and the least and the most that a set of remainders adds up to.
#[derive(Clone, Copy)]
struct Tier {
    step: i128,
    least: i128,
    most: i128,
}

/// The tiers of the costs, from the coarsest, before and after they were brought together.
#[derive(Clone, Default)]
pub(super) struct Tiers {
    wide: Vec<Tier>,
    narrow: Vec<Tier>,
}

impl Tier {
    /// With the least step that exceeds the range of the remainders' sums.
    fn around(remainders: &[i128]) -> Self {
        let least = remainders.iter().map(|&remainder| remainder.min(0)).sum();
        let most = remainders.iter().map(|&remainder| remainder.max(0)).sum();
        Self { step: most - least + 1, least, most }
    }
}

impl Tiers {
    /// Changes the costs in place.
    pub fn narrow(costs: &mut [i128]) -> Self {
        let Some(step) = common_step(costs) else { return Self::default() };
        let mut remainders: Vec<i128> = costs.iter().map(|&cost| remainder(cost, step)).collect();
        for (cost, remainder) in costs.iter_mut().zip(&remainders) {
            *cost = (*cost - remainder) / step;
        }
        let wide = Tier { step, ..Tier::around(&remainders) };
        let mut tiers = Self::narrow(&mut remainders);
        let narrow = Tier::around(&remainders);
        for (cost, remainder) in costs.iter_mut().zip(remainders) {
            *cost = *cost * narrow.step + remainder;
        }
        tiers.wide.insert(0, wide);
        tiers.narrow.insert(0, narrow);
        tiers
    }

    pub fn is_empty(&self) -> bool {
        self.wide.is_empty()
    }

    /// The new sum that a set of costs reaches if and only if its old sum reaches `sum`.
    pub fn narrowed(&self, sum: i128) -> i128 {
        convert(sum, &self.wide, &self.narrow)
    }

    /// The reverse. For the new sum of a set, it is that set's old sum.
    pub fn widened(&self, sum: i128) -> i128 {
        convert(sum, &self.narrow, &self.wide)
    }
}

fn convert(sum: i128, from: &[Tier], to: &[Tier]) -> i128 {
    let (Some(old), Some(new)) = (from.first(), to.first()) else { return sum };
    let steps = (sum - old.least).div_euclid(old.step);
    let rest = convert(sum - steps * old.step, &from[1..], &to[1..]);
    steps * new.step + rest.clamp(new.least, new.most + 1)
}

/// The distance from the nearest multiple of `step`, with its sign.
fn remainder(cost: i128, step: i128) -> i128 {
    let above = cost.rem_euclid(step);
    if above > step / 2 { above - step } else { above }
}

/// A large step of which every cost is nearly a multiple, if one is found.
fn common_step(costs: &[i128]) -> Option<i128> {
    let dearest = costs.iter().map(|cost| cost.abs()).max().filter(|&dearest| dearest >= LEAST_TIER_STEP)?;
    let contrast = TIER_CONTRAST.max(2 * costs.len() as i128);
    let is_near = |cost: i128, step: i128| remainder(cost, step).abs() <= step / contrast;
    let mut step = dearest;
    while let Some(&stray) = costs.iter().find(|&&cost| !is_near(cost, step)) {
        let finer = (2..=MOST_STEP_PARTS).map(|parts| step / parts);
        step = finer.take_while(|&step| step >= LEAST_TIER_STEP).find(|&step| is_near(stray, step))?;
    }
    Some(step)
}
