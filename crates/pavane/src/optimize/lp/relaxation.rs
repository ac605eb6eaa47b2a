//! The linear relaxation of a matrix, solved by sifting: the simplex method sees only the options that look
//! useful, and the exact bound, which prices them all, calls in the others.

use super::simplex::{LpStatus, Simplex};
use super::tuning::{
    COVERING_CORE, FEWEST_SPARSE_ROWS, JITTER, KEPT_PER_TIGHT_ROW, LARGEST_INVERSE, LEAST_BATCH,
    LEAST_JITTER, LEAST_PIVOTS, LIKELY_THIN_ROWS, MOST_JITTER, PARTITIONING_CORE, PIVOTS_PER_ROW,
    SPARE_COLUMNS, THINNESS,
};
use crate::LEAN;
use crate::optimize::bound::exact::ExactBound;
use crate::optimize::bound::lagrange::{core, reduced_costs};
use crate::optimize::matrix::Matrix;
use crate::optimize::memory::fits;
use crate::optimize::partial::{Fate, Partial};
use crate::{Limits, Meter, Stop};

const ABSENT: u32 = u32::MAX;
/// Values this close to 0 or 1 count as whole.
pub(crate) const WHOLE: f64 = 1e-6;

/// Whether sparse factors will beat an explicit inverse whose rows have about `fill` non-zeros.
fn suits_sparse(matrix: &Matrix, fill: Option<f64>, limits: &Limits) -> bool {
    let rows = matrix.item_count();
    // The bases of graphs are trees, but for one cycle each.
    let is_graph = matrix.one_count() <= 2 * matrix.option_count();
    let is_thin = fill.map_or(is_graph || rows > LIKELY_THIN_ROWS, |fill| fill < rows as f64 / THINNESS);
    // Most basic columns are waivers then, which take no room in factors.
    let is_thin = is_thin || matrix.knapsack.is_some();
    let bytes = (8 * rows).saturating_mul(rows.min(matrix.option_count()));
    LEAN || bytes > LARGEST_INVERSE || (rows > FEWEST_SPARSE_ROWS && is_thin) || !fits(bytes, limits)
}

/// The tight items and the basic options, both ascending, to start from where there is a knapsack: the items whose
/// prices nearly pay for their waivers, those waivers, and the option that seems to set the price of the load.
fn likely_basis(matrix: &Matrix, prices: &[f64]) -> (Vec<u32>, Vec<u32>) {
    let reduced = reduced_costs(matrix, prices);
    let waived = matrix.item_numbers().filter_map(|item| Some((item, matrix.waiver_of(item)?)));
    let (tight, mut basic): (Vec<u32>, Vec<u32>) =
        waived.filter(|&(item, waiver)| reduced[waiver as usize] < prices[item as usize]).unzip();
    let doubt = |option: u32| (reduced[option as usize] / matrix.spent_and_waived(option).0 as f64).abs();
    let spenders = matrix.option_numbers().filter(|&option| matrix.spent_and_waived(option).0 > 0);
    basic.extend(spenders.min_by(|&a, &b| doubt(a).total_cmp(&doubt(b))));
    basic.sort_unstable();
    (tight, basic)
}

pub(crate) struct LpRelaxation {
    pub simplex: Simplex,
    pub exact: ExactBound,
    /// The option that each column stands for.
    pub options: Vec<u32>,
    columns: Vec<u32>,
    /// The cost that 1 in the simplex method stands for.
    pub scale: f64,
    /// The load that 1 stands for.
    heaviest: f64,
    /// Costs shrink by a random share of up to this much, which breaks ties between pivots.
    jitter: f64,
    seed: u64,
    /// What each option is paid in advance for each item, and the sum over the items. For an item that is
    /// covered a fixed number of times this changes no solution, and lets the prices start from a good guess.
    advances: Vec<f64>,
    advanced: f64,
}

impl LpRelaxation {
    fn with_options(
        matrix: &Matrix,
        options: &[u32],
        prices: &[f64],
        fill: Option<f64>,
        limits: &Limits,
    ) -> Self {
        let is_sparse = suits_sparse(matrix, fill, limits);
        let scale = matrix.costs.iter().copied().max().unwrap_or(0).max(1) as f64;
        let jitter = (JITTER / (scale * matrix.item_count() as f64)).clamp(LEAST_JITTER, MOST_JITTER);
        let mut lower: Vec<f64> = matrix.low.iter().map(|&low| f64::from(low)).collect();
        let limit = |item: u32| matrix.high[item as usize].min(matrix.options_of(item).len() as u32 + 1);
        let mut upper: Vec<f64> =
            matrix.item_numbers().map(|item| f64::from(limit(item).max(matrix.low[item as usize]))).collect();
        let heaviest = matrix.by_load.first().map_or(1.0, |&option| matrix.load(option) as f64);
        if let Some(knapsack) = &matrix.knapsack {
            // Out of reach, so that the row never presses on it.
            lower.push(-1.0);
            upper.push(knapsack.capacity as f64 / heaviest);
        }
        let simplex = Simplex::new(lower, upper, (1e-3 * jitter).clamp(1e-12, 1e-9), is_sparse);
        let advance = |item: usize| prices.get(item).filter(|_| matrix.low[item] == matrix.high[item]);
        let advances: Vec<f64> =
            (0..matrix.item_count()).map(|item| advance(item).map_or(0.0, |price| price / scale)).collect();
        let mut relaxation = Self {
            advanced: advances.iter().zip(&matrix.low).map(|(advance, &low)| advance * f64::from(low)).sum(),
            advances,
            simplex: if matrix.knapsack.is_some() { simplex.with_load_row() } else { simplex },
            heaviest,
            exact: ExactBound::new(matrix),
            options: Vec::new(),
            columns: vec![ABSENT; matrix.option_count()],
            scale,
            jitter,
            seed: limits.random(0).get_seed(),
        };
        for &option in options.iter() {
            relaxation.admit(matrix, option);
        }
        relaxation
    }

    /// Starts with the options that look best at `prices`.
    pub fn new(matrix: &Matrix, prices: &[f64], meter: &mut Meter) -> Self {
        let mut first: Vec<u32> = if matrix.option_count() <= 2 * matrix.item_count() + SPARE_COLUMNS {
            matrix.option_numbers().collect()
        } else {
            meter.charge(4 * matrix.size());
            core(
                matrix,
                &reduced_costs(matrix, prices),
                if matrix.has_no_clashes() { COVERING_CORE } else { PARTITIONING_CORE },
            )
        };
        if matrix.knapsack.is_none() {
            return Self::with_options(matrix, &first, prices, None, meter.limits());
        }
        let (tight, basic) = likely_basis(matrix, prices);
        meter.charge(4 * matrix.size());
        first.retain(|&option| !matrix.is_waiver(option));
        first.extend(matrix.option_numbers().filter(|&option| matrix.is_waiver(option)));
        first.retain(|option| basic.binary_search(option).is_err());
        Self::resume(matrix, &tight, (basic, first), prices, 1.0, meter)
    }

    /// Starts from the basis with these tight items and basic options, as far as they make one, and shows the
    /// simplex method the others too.
    pub fn resume(
        matrix: &Matrix,
        tight: &[u32],
        (basic, others): (Vec<u32>, Vec<u32>),
        prices: &[f64],
        fill: f64,

        meter: &mut Meter,
    ) -> Self {
        let mut relaxation =
            Self::with_options(matrix, &[&basic[..], &others].concat(), prices, Some(fill), meter.limits());
        relaxation.simplex.install(tight, 0..basic.len(), fill, meter);
        relaxation
    }

    /// The options that have columns: the basic ones, and the others.
    pub fn basic_and_others(&self) -> (Vec<u32>, Vec<u32>) {
        self.options
            .iter()
            .partition(|&&option| self.simplex.is_basic(self.columns[option as usize] as usize))
    }

    fn admit(&mut self, matrix: &Matrix, option: u32) {
        let cost = matrix.costs[option as usize] as f64 / self.scale;
        self.columns[option as usize] = self.options.len() as u32;
        self.options.push(option);
        // By the option alone, so that a basis stays optimal when its program is built again.
        let share = fastrand::Rng::with_seed(self.seed.wrapping_add(option.into())).f64();
        let advance: f64 = matrix.items_of(option).iter().map(|&item| self.advances[item as usize]).sum();
        let load = matrix.load(option) as f64 / self.heaviest;
        // Options that cost nothing would all tie, and the simplex method stall among them.
        let jitter = self.jitter * share * if cost == 0.0 && load == 0.0 { 1.0 } else { -cost };
        self.simplex.add_column(matrix.items_of(option), cost + jitter - advance, load);
    }

    /// Drops the columns that are unlikely to be of use again. Bases saved before become void.
    pub fn prune(&mut self, partial: &Partial) {
        let reduced = |option: u32| self.exact.reduced[option as usize];
        let mut costs: Vec<i64> =
            self.options.iter().filter(|&&o| partial.is_free(o)).map(|&o| reduced(o)).collect();
        let wanted = KEPT_PER_TIGHT_ROW * self.simplex.tight_rows().count() + SPARE_COLUMNS;
        let limit = if costs.len() > wanted { *costs.select_nth_unstable(wanted).1 } else { i64::MAX };
        let is_kept = |(column, &option): (usize, &u32)| {
            self.simplex.is_basic(column) || (partial.is_free(option) && reduced(option) <= limit)
        };
        let kept: Vec<bool> = self.options.iter().enumerate().map(is_kept).collect();
        self.simplex.retain_columns(&kept);
        for (option, kept) in std::mem::take(&mut self.options).into_iter().zip(kept) {
            self.columns[option as usize] = if kept { self.options.len() as u32 } else { ABSENT };
            self.options.extend(kept.then_some(option));
        }
    }

    /// Gives the simplex method the decisions of `partial`.
    pub fn follow(&mut self, partial: &Partial) {
        for &option in partial.taken() {
            if self.columns[option as usize] == ABSENT {
                self.admit(partial.matrix, option);
            }
        }
        for (column, &option) in self.options.iter().enumerate() {
            let fate = partial.fate(option);
            self.simplex.set_range(column, f64::from(fate == Fate::Taken), f64::from(fate != Fate::Dropped));
        }
    }

    /// The objective above which no solution is cheaper than `cutoff`.
    pub fn ceiling(&self, cutoff: u128) -> f64 {
        (cutoff as f64 - 0.999) / self.scale * (1.0 + 1e-10) - self.advanced
    }

    /// In the matrix's own costs.
    pub fn prices(&self) -> impl Iterator<Item = f64> {
        self.simplex
            .prices()
            .iter()
            .zip(&self.advances)
            .map(|(price, advance)| (price + advance) * self.scale)
    }

    /// Solves the relaxation of `partial` and leaves its bound in the exact bound. Gives `false` if that proves
    /// that no completion is cheaper than `cutoff`. It gives up once the meter passes `deadline`.
    pub fn solve(
        &mut self,
        partial: &Partial,
        cutoff: u128,
        deadline: u64,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        self.follow(partial);
        let mut ceiling = self.ceiling(cutoff);
        let pivots = LEAST_PIVOTS + PIVOTS_PER_ROW * partial.matrix.item_count();
        loop {
            let status = self.simplex.solve(ceiling, pivots, deadline, meter);
            let mut rescuers = Vec::new();
            if status == Ok(LpStatus::Infeasible) {
                meter.charge(partial.matrix.size());
                if self.exact.refutes(partial, self.simplex.ray().into_iter()) {
                    return Ok(false);
                }
                rescuers = self.outsiders(partial, -1000);
            }
            let prices: Vec<f64> = self.prices().collect();
            // Even the prices of a solve that was stopped give a bound.
            meter.charge(self.exact.evaluate(partial, prices.into_iter()));
            if self.exact.bound() >= cutoff {
                return Ok(false);
            }
            // The first to be worth taking as the prices move along the ray.
            let distance =
                |(pull, option): (f64, u32)| (self.exact.reduced[option as usize] as f64 / -pull, option);
            let status = status?;
            meter.check()?;
            let mut wanted = match status {
                LpStatus::Unfinished => return Ok(true),
                LpStatus::Infeasible => rescuers.into_iter().map(distance).collect(),
                _ => self.outsiders(partial, -(1e-2 * self.jitter * self.scale / self.exact.unit()) as i64),
            };
            if wanted.is_empty() {
                if status != LpStatus::TooDear {
                    return Ok(true);
                }
                ceiling = f64::INFINITY;
            }
            let batch = partial.matrix.item_count() / 2 + LEAST_BATCH;
            if wanted.len() > batch {
                wanted.select_nth_unstable_by(batch, |a, b| a.0.total_cmp(&b.0));
            }
            for (_, option) in wanted.into_iter().take(batch) {
                self.admit(partial.matrix, option);
            }
        }
    }

    /// The free options with no column whose reduced cost is below `limit`, each with that cost.
    fn outsiders(&self, partial: &Partial, limit: i64) -> Vec<(f64, u32)> {
        let priced = partial.free().iter().map(|&option| (self.exact.reduced[option as usize], option));
        let wanted =
            priced.filter(|&(reduced, option)| reduced < limit && self.columns[option as usize] == ABSENT);
        wanted.map(|(reduced, option)| (reduced as f64, option)).collect()
    }

    /// Each option's value in the last solve.
    pub fn values(&self) -> Vec<f64> {
        let value = |&column: &u32| if column == ABSENT { 0.0 } else { self.simplex.value(column as usize) };
        self.columns.iter().map(value).collect()
    }

    /// The columns with a value above zero in the last solve, each with that value.
    pub fn support(&self) -> Vec<(usize, f64)> {
        let values = (0..self.options.len()).map(|column| (column, self.simplex.value(column)));
        values.filter(|&(_, value)| value > WHOLE).collect()
    }
}
