//! Inequalities that every solution meets, and the rounding that makes them.
//!
//! A cut is one more item of the matrix, in which an option with coefficient 2 is listed twice. Propagation,
//! the exact bound and the simplex method all take that as it is; reductions and heuristics never see it.

use crate::Meter;
use crate::core::instance::{Bounds, Entry, Instance, UNBOUNDED};
use crate::core::lists::Lists;
use crate::optimize::matrix::Matrix;

/// From `low` to `high` of `options`, which are ascending and may repeat.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cut {
    pub options: Vec<u32>,
    pub low: u32,
    pub high: u32,
    /// For a proof. A clique has none, nor has a cut that was inherited.
    pub rounding: Option<Box<Rounding>>,
}

/// How a cut follows from the items of the matrix that it was found on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rounding {
    pub weights: Vec<(u32, u32)>,
    pub denominator: u64,
    /// The options whose coefficients were rounded down, and by how much.
    pub lowered: Vec<(u32, u64)>,
}

impl Cut {
    pub fn at_least(low: u32, options: Vec<u32>) -> Self {
        Self { options, low, high: UNBOUNDED, rounding: None }
    }

    pub fn at_most(high: u32, options: Vec<u32>) -> Self {
        Self { options, low: 0, high, rounding: None }
    }

    /// Adds up items' lower bounds, each `weight / denominator` times. Every coefficient is made whole with
    /// `x ≥ 0` or `x ≤ 1`, whichever costs `values` less, and then the right side rounds up. The arithmetic is
    /// in whole numbers, so `values` and the weights only guide which valid cut is found.
    pub fn rounded(
        matrix: &Matrix,
        weights: impl Iterator<Item = (u32, u32)>,
        denominator: u32,
        values: &[f64],
        meter: &mut Meter,
    ) -> Self {
        let mut entries = Vec::new();
        let mut low = 0;
        let denominator = u64::from(denominator);
        let weights = weights.filter(|&(_, weight)| weight > 0).collect();
        let mut rounding = Rounding { weights, denominator, lowered: Vec::new() };
        for &(item, weight) in &rounding.weights {
            entries.extend(matrix.options_of(item).iter().map(|&option| (option, weight)));
            low += u64::from(weight) * u64::from(matrix.low[item as usize]);
        }
        entries.sort_by_key(|&(option, _)| option);
        meter.charge(20 * entries.len() as u64 + 200);
        let mut coefficients = Vec::new();
        for run in entries.chunk_by(|a, b| a.0 == b.0) {
            let option = run[0].0;
            let sum = run.iter().map(|&(_, weight)| u64::from(weight)).sum::<u64>();
            let excess = sum % denominator;
            if excess as f64 * (1.0 - values[option as usize])
                < (denominator - excess) as f64 * values[option as usize]
            {
                low = low.saturating_sub(excess);
                rounding.lowered.extend((excess > 0).then_some((option, excess)));
                coefficients.push((option, sum / denominator));
            } else {
                coefficients.push((option, sum.div_ceil(denominator)));
            }
        }
        let low = low.div_ceil(denominator).min(u32::MAX.into());
        let repeated = |(option, times): (u32, u64)| std::iter::repeat_n(option, times.min(low) as usize);
        Self {
            options: coefficients.into_iter().flat_map(repeated).collect(),
            low: low as u32,
            high: UNBOUNDED,
            rounding: Some(Box::new(rounding)),
        }
    }
}

/// The cuts that `values` violate, the furthest from them first.
pub(crate) fn deepest(cuts: impl IntoIterator<Item = Cut>, values: &[f64]) -> Vec<Cut> {
    let depth = |cut: Cut| {
        let violation =
            f64::from(cut.low) - cut.options.iter().map(|&option| values[option as usize]).sum::<f64>();
        let squares: usize = cut.options.chunk_by(|a, b| a == b).map(|run| run.len().pow(2)).sum();
        (violation > 0.01).then(|| (violation / (squares as f64).sqrt(), cut))
    };
    let mut cuts: Vec<_> = cuts.into_iter().filter_map(depth).collect();
    cuts.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    cuts.dedup_by(|a, b| (&a.1.options, a.1.low) == (&b.1.options, b.1.low));
    cuts.into_iter().map(|(_, cut)| cut).collect()
}

pub(crate) fn with_cuts(matrix: &Matrix, cuts: &[Cut]) -> Matrix {
    let mut members = Lists::default();
    let mut columns = matrix.options_of.clone();
    let mut instance = Instance {
        bounds: matrix.bounds.clone(),
        options: Lists::with_capacity(matrix.option_count(), 2 * matrix.one_count()),
        colour_count: matrix.colour_count,
        costs: matrix.costs.clone(),
        ..Instance::default()
    };
    for cut in cuts {
        members.push(cut.options.iter().copied());
        columns.push(cut.options.iter().copied());
        instance.bounds.push(Bounds { min: cut.low, max: cut.high });
    }
    let first = matrix.item_count() as u32;
    for (option, cuts) in (0..).zip(members.transposed(matrix.option_count()).iter()) {
        instance.push_option(matrix.entries(option).chain(cuts.iter().map(|cut| Entry::plain(first + cut))));
    }
    Matrix::with_columns(columns, instance)
}
