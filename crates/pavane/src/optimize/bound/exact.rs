//! Lower bounds from prices on items, in exact arithmetic.
//!
//! For any prices `y`, a solution costs at least `Σ y·(the end of the item's range that y presses on)` plus
//! every negative reduced cost `cost − Σ y`. Prices come from floating point and may be poor, but here they
//! are rounded to fixed point and summed as integers, so a bound is never too high.
//!
//! A knapsack has a price too. The best one follows from those of the items, so it is found here.

use super::fractional::{self, Lot};
use crate::core::instance::UNBOUNDED;
use crate::optimize::matrix::Matrix;
use crate::optimize::partial::{Fate, Partial};

/// The dearest option's cost has this many bits in fixed point.
const PRECISION: i32 = 44;
/// The heaviest load is cut to this many bits, and the price of a load has the second more than others.
const LOAD_BITS: u32 = 40;
const RATE_BITS: u32 = 24;
/// No reduced cost overflows with a charge for its load of up to this.
const GREATEST_CHARGE: u128 = 1 << 61;

pub(crate) struct ExactBound {
    /// A fixed-point number is a cost times two to this power.
    shift: i32,
    /// Rounded down.
    costs: Vec<i64>,
    /// Loads over two to this power, rounded down, fit into the capacity over the same.
    load_shift: u32,
    lots: Vec<Lot>,
    /// No option's sum of prices overflows while each stays below this.
    price_limit: f64,
    pub prices: Vec<i64>,
    /// Up to date for the options that were free at the last evaluation.
    pub reduced: Vec<i64>,
    /// What the free options must cost at least.
    total: i128,
    /// What the taken options cost.
    paid: u128,
    /// Whether the last sum was a bound, and not a refutation.
    has_costs: bool,
    /// The price of a load in the last sum.
    rate: u128,
}

/// A sum of inequalities, as `(items · item_factor + knapsack · load_price) · price_factor + cutoff · cost_factor`.
pub(crate) struct Combination {
    /// The multiple of each item's bound. A negative one is of its upper bound.
    pub prices: Vec<(u32, i64)>,
    pub item_factor: u128,
    pub load_price: u128,
    pub price_factor: u128,
    pub cost_factor: u128,
}

/// `value · 2^shift`, rounded down, or the greatest number if that overflows.
fn scaled(value: u128, shift: i32) -> u128 {
    if shift < 0 { value >> -shift } else { value.saturating_mul(1 << shift) }
}

impl ExactBound {
    pub fn new(matrix: &Matrix) -> Self {
        let dearest = matrix.costs.iter().copied().max().unwrap_or(0).max(1);
        let shift = PRECISION - 1 - dearest.ilog2() as i32;
        let longest = matrix.options.iter().map(<[u32]>::len).max().unwrap_or(0).max(16);
        let heaviest = matrix.by_load.first().map_or(1, |&option| matrix.load(option));
        Self {
            shift,
            load_shift: (heaviest.ilog2() + 1).saturating_sub(LOAD_BITS),
            lots: Vec::new(),
            costs: matrix.costs.iter().map(|&cost| scaled(cost, shift) as i64).collect(),
            price_limit: (1_u64 << 61) as f64 / longest as f64,
            prices: vec![0; matrix.item_count()],
            reduced: vec![0; matrix.option_count()],
            total: 0,
            paid: 0,
            has_costs: true,
            rate: 0,
        }
    }

    /// The cost that 1 in fixed point stands for.
    pub fn unit(&self) -> f64 {
        0.5_f64.powi(self.shift)
    }

    /// Bounds the completions of `partial`, and gives the work done.
    pub fn evaluate(&mut self, partial: &Partial, prices: impl Iterator<Item = f64>) -> u64 {
        self.sum::<true>(partial, prices)
    }

    /// Whether `weights`, each within ±1, add the items up to a contradiction (Farkas's lemma). If not, the
    /// options with a negative reduced cost are the ones that might avoid it.
    pub fn refutes(&mut self, partial: &Partial, weights: impl Iterator<Item = f64>) -> bool {
        let scale = self.unit() * (1_u64 << 30) as f64;
        self.sum::<false>(partial, weights.map(|weight| weight * scale));
        std::mem::take(&mut self.total) > 0
    }

    fn sum<const COSTS: bool>(&mut self, partial: &Partial, prices: impl Iterator<Item = f64>) -> u64 {
        let matrix = partial.matrix;
        let scale = self.unit().recip();
        let mut total = 0;
        for (item, price) in matrix.item_numbers().zip(prices) {
            let price = (price * scale).clamp(-self.price_limit, self.price_limit) as i64;
            let (price, end) = match price {
                1.. if partial.need(item) > 0 => (price, partial.need(item)),
                ..=-1 if matrix.high[item as usize] != UNBOUNDED => (price, partial.room(item)),
                _ => (0, 0),
            };
            self.prices[item as usize] = price;
            total += i128::from(price) * i128::from(end);
        }
        let mut work = 4 * matrix.item_count();
        for &option in partial.free() {
            let items = matrix.items_of(option);
            let worth: i64 = items.iter().map(|&item| self.prices[item as usize]).sum();
            let reduced = if COSTS { self.costs[option as usize] - worth } else { -worth };
            self.reduced[option as usize] = reduced;
            total += i128::from(reduced.min(0));
            work += items.len() / 2 + 8;
        }
        self.total = total;
        self.paid = partial.cost();
        self.has_costs = COSTS;
        self.rate = 0;
        if let Some(capacity) = partial.capacity() {
            work += self.charge_loads(partial, capacity >> self.load_shift);
        }
        work as u64
    }

    /// Adds the price of its load to each reduced cost, and takes that of the capacity off the total.
    fn charge_loads(&mut self, partial: &Partial, capacity: u128) -> usize {
        let load = |option: u32| (partial.matrix.load(option) >> self.load_shift) as u64;
        self.lots.clear();
        for &option in partial.free() {
            let size = load(option) as f64;
            let gain = -self.reduced[option as usize] as f64;
            if gain > 0.0 && size > 0.0 {
                self.lots.push(Lot { option, rate: gain / size, size });
            }
        }
        let rate = (fractional::price(&mut self.lots, capacity as f64) * f64::from(1 << RATE_BITS)) as u128;
        // Charges are whole, so what a solution pays in all is at most this, rounded down.
        let Some(refund) = rate.checked_mul(capacity) else { return 0 };
        self.rate = rate;
        self.total -= (refund >> RATE_BITS) as i128;
        for &option in partial.free() {
            let charge = ((rate * u128::from(load(option))) >> RATE_BITS).min(GREATEST_CHARGE);
            let reduced = &mut self.reduced[option as usize];
            self.total -= i128::from((*reduced).min(0));
            *reduced += charge as i64;
            self.total += i128::from((*reduced).min(0));
        }
        8 * partial.free().len() + 15 * self.lots.len()
    }

    pub fn rounds_loads(&self) -> bool {
        self.load_shift > 0
    }

    /// What the last bound or refutation added up, unless it [rounds loads](Self::rounds_loads).
    pub fn combination(&self) -> Combination {
        let item_factor = if self.rate > 0 { 1 << RATE_BITS } else { 1 };
        Combination {
            prices: (0..).zip(self.prices.iter().copied()).filter(|&(_, price)| price != 0).collect(),
            item_factor,
            load_price: self.rate,
            price_factor: 1 << (-self.shift).max(0),
            cost_factor: if self.has_costs { item_factor << self.shift.max(0) } else { 0 },
        }
    }

    /// No completion costs less.
    pub fn bound(&self) -> u128 {
        self.bound_with(0)
    }

    /// The bound for completions that are known to cost `extra` more, in fixed point.
    pub fn bound_with(&self, extra: i128) -> u128 {
        let total = (self.total + extra).max(0) as u128;
        let rest = if self.shift < 0 { scaled(total, -self.shift) } else { total.div_ceil(1 << self.shift) };
        self.paid.saturating_add(rest)
    }

    /// The bound before it is rounded up.
    pub fn estimate(&self) -> f64 {
        self.paid as f64 + self.total as f64 * self.unit()
    }

    /// How much a completion can add to the bound, in fixed point, and still cost less than `cutoff`.
    pub fn slack(&self, cutoff: u128) -> i128 {
        let Some(room) = cutoff.checked_sub(self.paid + 1) else { return -1 };
        scaled(room, self.shift).min(i128::MAX as u128 / 2) as i128 - self.total
    }

    /// Decides each option whose other fate would cost `cutoff` or more. Gives `false` if every completion
    /// of the evaluated `partial` does.
    #[must_use]
    pub fn tighten(&self, partial: &mut Partial, cutoff: u128) -> bool {
        if self.bound() >= cutoff {
            return false;
        }
        let slack = self.slack(cutoff).clamp(0, i64::MAX.into()) as i64;
        let room = cutoff - partial.cost();
        // A decision moves the last free option into the gap, so walk from the end.
        for place in (0..partial.free().len()).rev() {
            let option = partial.free()[place];
            let reduced = self.reduced[option as usize];
            if reduced > slack || partial.matrix.costs[option as usize] >= room {
                partial.decide(option, Fate::Dropped);
            } else if -reduced > slack {
                partial.decide(option, Fate::Taken);
            }
        }
        partial.propagate() && partial.cost() < cutoff
    }
}
