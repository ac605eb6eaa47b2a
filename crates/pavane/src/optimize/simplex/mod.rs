//! A bounded dual simplex method for 0/1 matrices, with steepest-edge pricing and a long-step ratio test.
//!
//! Variables `0..rows` are the rows' sums, and the columns follow. Every variable has two finite bounds, so
//! any basis becomes dual feasible once each nonbasic variable moves to the bound that its reduced cost
//! favours. Bounds can therefore change, and columns be added, between any two solves.
//!
//! The basis is an explicit inverse while that fits the cache and is mostly full, and sparse factors otherwise.
//!
//! Nothing here is trusted: its prices only feed the exact sums of the ledger.

mod dense;
mod elimination;
mod factors;
mod inverse;
mod pivot;
mod ratio;
mod sparse;
mod vector;

use self::dense::Dense;
use self::factors::Factors;
use self::inverse::Inverse;
use self::sparse::{Desk, Sparse};
use crate::Meter;
use crate::core::lists::Lists;

const NOWHERE: u32 = u32::MAX;
/// A basic variable may pass its bound by this much.
const FEASIBILITY: f64 = 1e-7;

/// The steps of a pivot that depend on how the basis is stored, in the order in which they are taken.
trait Form {
    /// Starts from the basis of these variables, or of as many of them as are independent.
    fn invert(simplex: &mut Simplex, heads: Vec<u32>, meter: &mut Meter);
    /// Whether inverting again would pay, in a solve with so many pivots made and left.
    fn is_stale(simplex: &Simplex, made: usize, left: usize) -> bool;
    /// Sets the basic variables, from zero, to make up for the sums in `scratch`. Gives the work done.
    fn set_values(simplex: &mut Simplex) -> usize;
    /// The place with the greatest [`merit`].
    fn choose_leaving(simplex: &mut Simplex) -> Option<usize>;
    fn read_pivot_row(simplex: &mut Simplex, place: usize);
    /// Fills `candidates` and counts them. `sign` is 1 if the leaving variable is too low, and else -1.
    fn gather_candidates(simplex: &mut Simplex, sign: f64) -> usize;
    /// Finds the variable's column in terms of the basis, and gives the term at `place`.
    fn express(simplex: &mut Simplex, variable: usize, place: usize) -> f64;
    fn move_prices(simplex: &mut Simplex, step: f64);
    /// Moves the basic variables to make up for `flips`.
    fn flip(simplex: &mut Simplex);
    /// Moves `variable` by `change` to `value`, and updates the inverse. Gives the work of the whole pivot.
    fn exchange(
        simplex: &mut Simplex,
        variable: usize,
        place: usize,
        pivot: f64,
        change: f64,
        value: f64,
    ) -> usize;
}

/// The squared violation of a basic variable along its edge.
#[inline(always)]
fn merit(value: f64, floor: f64, ceiling: f64, weight: f64) -> f64 {
    let violation = if value < floor { floor - value } else { value - ceiling };
    if violation > FEASIBILITY { violation * violation / weight } else { 0.0 }
}

/// Updates the squared length of a row of the inverse that loses `ratio` times the pivot row.
#[inline(always)]
fn reweigh(weight: &mut f64, ratio: f64, pivot_weight: f64, overlap: f64) {
    let updated = *weight + ratio * (ratio * pivot_weight - 2.0 * overlap);
    *weight = if updated > 1e-4 { updated } else { 1e-4 };
}

/// Why a solve ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Optimal,
    /// The objective passed the ceiling.
    TooDear,
    /// [`Simplex::ray`] shows why.
    Infeasible,
    /// Out of pivots or time.
    Unfinished,
}

/// All that a later solve needs to carry on from an earlier one.
#[derive(Default)]
pub(super) struct Basis {
    /// Only one of these two is in use.
    inverse: Inverse,
    factors: Option<Factors>,
    /// The variable at each place.
    heads: Vec<u32>,
    /// The squared length of each row of the inverse.
    weights: Vec<f64>,
    prices: Vec<f64>,
    /// Pivots since the inverse was last built afresh.
    age: usize,
}

impl Basis {
    fn of_rows(rows: usize) -> Self {
        let (heads, weights) = ((0..rows as u32).collect(), vec![1.0; rows]);
        Self { inverse: Inverse::new(rows), factors: None, heads, weights, prices: vec![0.0; rows], age: 0 }
    }

    fn copy_from(&mut self, other: &Self) {
        self.inverse.copy_from(&other.inverse);
        self.factors.clone_from(&other.factors);
        self.heads.clone_from(&other.heads);
        self.weights.clone_from(&other.weights);
        self.prices.clone_from(&other.prices);
        self.age = other.age;
    }
}

pub(super) struct Simplex {
    rows: usize,
    is_sparse: bool,
    desk: Desk,
    rows_of: Lists<u32>,
    /// Each row's columns, as variables.
    variables_of: Vec<Vec<u32>>,
    /// Reduced costs smaller than this count as zero.
    tolerance: f64,
    basis: Basis,
    objective: f64,
    fill: f64,

    // By variable.
    costs: Vec<f64>,
    lower: Vec<f64>,
    upper: Vec<f64>,
    reduced: Vec<f64>,
    /// 1 at the lower bound, -1 at the upper, 0 if basic or fixed.
    directions: Vec<f64>,
    places: Vec<u32>,
    /// The pivot row of the tableau.
    alphas: Vec<f64>,

    // By place in the basis.
    values: Vec<f64>,
    floors: Vec<f64>,
    ceilings: Vec<f64>,
    entering: Vec<f64>,
    scratch: Vec<f64>,

    /// The pivot row of the inverse. Prices move along `ray_sign` times it.
    pivot_row: Vec<(u32, f64)>,
    ray_sign: f64,
    candidates: Vec<ratio::Candidate>,
    flips: Vec<ratio::Candidate>,
}

impl Simplex {
    /// A program with no columns yet, whose rows' sums lie in these ranges.
    pub fn new(lower: Vec<f64>, upper: Vec<f64>, tolerance: f64, is_sparse: bool) -> Self {
        let rows = lower.len();
        let zeros = || vec![0.0; rows];
        Self {
            rows,
            is_sparse,
            desk: Desk::default(),
            rows_of: Lists::with_capacity(0, 0),
            variables_of: vec![Vec::new(); rows],
            tolerance,
            basis: Basis::of_rows(rows),
            objective: 0.0,
            fill: 1.0,
            costs: zeros(),
            lower,
            upper,
            reduced: zeros(),
            directions: zeros(),
            places: (0..rows as u32).collect(),
            alphas: zeros(),
            values: zeros(),
            floors: zeros(),
            ceilings: zeros(),
            entering: zeros(),
            scratch: zeros(),
            pivot_row: Vec::new(),
            ray_sign: 0.0,
            candidates: Vec::new(),
            flips: Vec::new(),
        }
    }

    /// Adds a column that ranges from 0 to 1. Columns count from 0.
    pub fn add_column(&mut self, rows: &[u32], cost: f64) {
        rows.iter().for_each(|&row| self.variables_of[row as usize].push(self.costs.len() as u32));
        self.rows_of.push(rows.iter().copied());
        self.costs.push(cost);
        self.lower.push(0.0);
        self.upper.push(1.0);
        self.reduced.push(0.0);
        self.directions.push(1.0);
        self.places.push(NOWHERE);
        self.alphas.push(0.0);
    }

    /// Keeps the columns for which `kept` holds, which must include the basic ones, and renumbers them.
    /// Bases saved before are of no more use.
    pub fn retain_columns(&mut self, kept: &[bool]) {
        let rows = self.rows;
        let mut smaller = Self::new(
            self.lower[..rows].to_vec(),
            self.upper[..rows].to_vec(),
            self.tolerance,
            self.is_sparse,
        );
        smaller.desk = std::mem::take(&mut self.desk);
        smaller.places.fill(NOWHERE);
        smaller.basis = std::mem::take(&mut self.basis);
        for column in (0..kept.len()).filter(|&column| kept[column]) {
            if let Some(head) = smaller.basis.heads.get_mut(self.places[rows + column] as usize) {
                *head = smaller.costs.len() as u32;
            }
            smaller.add_column(&self.rows_of[column], self.costs[rows + column]);
        }
        (0..).zip(&smaller.basis.heads).for_each(|(place, &head)| smaller.places[head as usize] = place);
        *self = smaller;
    }

    pub fn set_range(&mut self, column: usize, lower: f64, upper: f64) {
        (self.lower[self.rows + column], self.upper[self.rows + column]) = (lower, upper);
    }

    pub fn is_basic(&self, column: usize) -> bool {
        self.places[self.rows + column] != NOWHERE
    }

    /// The column's value after the last solve.
    pub fn value(&self, column: usize) -> f64 {
        let variable = self.rows + column;
        match self.places[variable] {
            NOWHERE => self.resting_value(variable),
            place => self.values[place as usize],
        }
    }

    #[inline(always)]
    fn resting_value(&self, variable: usize) -> f64 {
        if self.directions[variable] < 0.0 { self.upper[variable] } else { self.lower[variable] }
    }

    pub fn objective(&self) -> f64 {
        self.objective
    }

    /// The mean non-zeros in the latest pivot rows of the inverse.
    pub fn fill(&self) -> f64 {
        self.fill
    }

    pub fn prices(&self) -> &[f64] {
        &self.basis.prices
    }

    /// After an infeasible solve, weights within ±1 that add the rows up to a contradiction.
    pub fn ray(&self) -> Vec<f64> {
        let largest = self.pivot_row.iter().fold(0.0, |largest, entry| entry.1.abs().max(largest));
        let mut ray = vec![0.0; self.rows];
        for &(row, value) in &self.pivot_row {
            ray[row as usize] = self.ray_sign * value / largest;
        }
        ray
    }

    /// The rows that press on a bound. There are as many as there are basic columns.
    pub fn tight_rows(&self) -> impl Iterator<Item = u32> {
        (0..self.rows as u32).filter(|&row| self.places[row as usize] == NOWHERE)
    }

    /// Starts from the basis with these tight rows, ascending, and basic columns, as far as they make one.
    pub fn install(
        &mut self,
        tight: &[u32],
        columns: impl Iterator<Item = usize>,
        fill: f64,
        meter: &mut Meter,
    ) {
        self.fill = fill;
        let loose = (0..self.rows as u32).filter(|row| tight.binary_search(row).is_err());
        let heads = loose.chain(columns.map(|column| (self.rows + column) as u32)).collect();
        if self.is_sparse { Sparse::invert(self, heads, meter) } else { Dense::invert(self, heads, meter) }
    }

    /// The row of the inverse that gives a basic column's value.
    pub fn inverse_row(&mut self, column: usize) -> &[(u32, f64)] {
        let place = self.places[self.rows + column] as usize;
        if self.is_sparse {
            Sparse::read_pivot_row(self, place)
        } else {
            Dense::read_pivot_row(self, place)
        }
        &self.pivot_row
    }

    /// The bytes that a saved basis takes.
    pub fn basis_bytes(&self) -> usize {
        8 * (self.basis.inverse.size() + 4 * self.rows)
            + self.basis.factors.as_ref().map_or(0, Factors::bytes)
    }

    pub fn save(&self, basis: &mut Basis) {
        basis.copy_from(&self.basis);
    }

    pub fn restore(&mut self, basis: &Basis) {
        self.basis.copy_from(basis);
    }

    /// Pivots until the objective is optimal or above `ceiling`, at most `pivots` times, and until the
    /// meter reads `deadline`.
    pub fn solve(&mut self, ceiling: f64, pivots: usize, deadline: u64, meter: &mut Meter) -> Status {
        let status = pivot::run(self, ceiling, pivots, deadline, meter);
        self.basis.prices.copy_from_slice(&self.reduced[..self.rows]);
        status
    }
}
