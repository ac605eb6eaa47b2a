//! A bounded dual simplex method for 0/1 matrices, with steepest-edge pricing and a long-step ratio test.
//!
//! Variables `0..rows` are the rows' sums, and the columns follow. Every variable has two finite bounds, so
//! any basis becomes dual feasible once each nonbasic variable moves to the bound that its reduced cost
//! favours. Bounds can therefore change, and columns be added, between any two solves.
//!
//! Nothing here is trusted: its prices only feed the exact sums of the ledger.

mod inverse;
mod pivot;
mod ratio;

use self::inverse::{Inverse, NOWHERE};
use super::meter::Meter;
use crate::lists::Lists;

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
    inverse: Inverse,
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
        Self { inverse: Inverse::new(rows), heads, weights, prices: vec![0.0; rows], age: 0 }
    }

    fn copy_from(&mut self, other: &Self) {
        self.inverse.copy_from(&other.inverse);
        self.heads.clone_from(&other.heads);
        self.weights.clone_from(&other.weights);
        self.prices.clone_from(&other.prices);
        self.age = other.age;
    }
}

pub(super) struct Simplex {
    rows: usize,
    rows_of: Lists<u32>,
    /// Each row's columns, as variables.
    variables_of: Vec<Vec<u32>>,
    /// Reduced costs smaller than this count as zero.
    tolerance: f64,
    basis: Basis,
    objective: f64,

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
    pub fn new(lower: Vec<f64>, upper: Vec<f64>, tolerance: f64) -> Self {
        let rows = lower.len();
        let zeros = || vec![0.0; rows];
        Self {
            rows,
            rows_of: Lists::with_capacity(0, 0),
            variables_of: vec![Vec::new(); rows],
            tolerance,
            basis: Basis::of_rows(rows),
            objective: 0.0,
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
        let mut smaller = Self::new(self.lower[..rows].to_vec(), self.upper[..rows].to_vec(), self.tolerance);
        smaller.basis = std::mem::take(&mut self.basis);
        for column in (0..kept.len()).filter(|&column| kept[column]) {
            if let Some(head) = smaller.basis.heads.get_mut(self.places[rows + column] as usize) {
                *head = smaller.costs.len() as u32;
            }
            smaller.add_column(&self.rows_of[column], self.costs[rows + column]);
        }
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
    pub fn tight_rows(&self) -> &[u32] {
        &self.basis.inverse.tight
    }

    /// Starts from the basis with these tight rows and basic columns.
    pub fn install(&mut self, tight: Vec<u32>, columns: impl Iterator<Item = usize>, meter: &mut Meter) {
        let variables = columns.map(|column| (self.rows + column) as u32).collect();
        pivot::invert(self, tight, variables, meter);
    }

    /// The bytes that a saved basis takes.
    pub fn basis_bytes(&self) -> usize {
        8 * (self.basis.inverse.size() + 4 * self.rows)
    }

    pub fn save(&self, basis: &mut Basis) {
        basis.copy_from(&self.basis);
    }

    pub fn restore(&mut self, basis: &Basis) {
        self.basis.copy_from(basis);
    }

    /// Pivots until the objective is optimal or above `ceiling`, at most `pivots` times.
    pub fn solve(&mut self, ceiling: f64, pivots: usize, meter: &mut Meter) -> Status {
        let status = pivot::run(self, ceiling, pivots, meter);
        self.basis.prices.copy_from_slice(&self.reduced[..self.rows]);
        status
    }
}
