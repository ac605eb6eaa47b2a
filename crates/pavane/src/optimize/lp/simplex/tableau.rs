//! The numbers that the simplex method works on, and the steps that each form of the basis supplies.

use super::factors::LuFactors;
use super::inverse::Inverse;
use super::ratio::Candidate;
use super::vector::{NOWHERE, Term};
use super::workspace::Workspace;
use crate::Meter;
use crate::core::lists::Lists;

/// A basic variable may pass its bound by this much.
const FEASIBILITY: f64 = 1e-7;

/// The steps of a pivot that depend on how the basis is stored, in the order in which they are taken.
pub(super) trait Form {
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
pub(super) fn merit(value: f64, floor: f64, ceiling: f64, weight: f64) -> f64 {
    let violation = if value < floor { floor - value } else { value - ceiling };
    if violation > FEASIBILITY { violation * violation / weight } else { 0.0 }
}

/// Updates the squared length of a row of the inverse that loses `ratio` times the pivot row.
#[inline(always)]
pub(super) fn reweigh(weight: &mut f64, ratio: f64, pivot_weight: f64, overlap: f64) {
    let updated = *weight + ratio * (ratio * pivot_weight - 2.0 * overlap);
    *weight = if updated > 1e-4 { updated } else { 1e-4 };
}

/// All that a later solve needs to carry on from an earlier one.
#[derive(Default)]
pub(crate) struct Basis {
    /// Only one of these two is in use.
    pub(super) inverse: Inverse,
    pub(super) factors: Option<LuFactors>,
    /// The variable at each place.
    pub(super) heads: Vec<u32>,
    /// The squared length of each row of the inverse.
    pub(super) weights: Vec<f64>,
    pub(super) prices: Vec<f64>,
    /// Pivots since the inverse was last built afresh.
    pub(super) age: usize,
}

impl Basis {
    pub(super) fn of_rows(rows: usize) -> Self {
        let heads = (0..rows as u32).collect();
        let weights = vec![1.0; rows];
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

pub(crate) struct Simplex {
    pub(super) rows: usize,
    pub(super) is_sparse: bool,
    pub(super) workspace: Workspace,
    pub(super) rows_of: Lists<u32>,
    /// Each row's columns, as variables.
    pub(super) variables_of: Vec<Vec<u32>>,
    /// The one row that has other numbers than 1, if there is one. It is the last, and is not in `rows_of`.
    pub(super) load_row: Option<u32>,
    /// Reduced costs smaller than this count as zero.
    pub(super) tolerance: f64,
    pub(super) basis: Basis,
    pub(super) objective: f64,
    pub(super) fill: f64,

    // By variable.
    pub(super) costs: Vec<f64>,
    /// Its number in the load row.
    pub(super) loads: Vec<f64>,
    pub(super) lower: Vec<f64>,
    pub(super) upper: Vec<f64>,
    pub(super) reduced: Vec<f64>,
    /// 1 at the lower bound, -1 at the upper, 0 if basic or fixed.
    pub(super) directions: Vec<f64>,
    pub(super) places: Vec<u32>,
    /// The pivot row of the tableau.
    pub(super) alphas: Vec<f64>,

    // By place in the basis.
    pub(super) values: Vec<f64>,
    pub(super) floors: Vec<f64>,
    pub(super) ceilings: Vec<f64>,
    pub(super) entering: Vec<f64>,
    pub(super) scratch: Vec<f64>,

    /// The pivot row of the inverse. Prices move along `ray_sign` times it.
    pub(super) pivot_row: Vec<(u32, f64)>,
    pub(super) ray_sign: f64,
    pub(super) candidates: Vec<Candidate>,
    pub(super) flips: Vec<Candidate>,
}

impl Simplex {
    /// A program with no columns yet, whose rows' sums lie in these ranges.
    pub fn new(lower: Vec<f64>, upper: Vec<f64>, tolerance: f64, is_sparse: bool) -> Self {
        let rows = lower.len();
        let zeros = || vec![0.0; rows];
        Self {
            rows,
            is_sparse,
            workspace: Workspace::default(),
            rows_of: Lists::with_capacity(0, 0),
            variables_of: vec![Vec::new(); rows],
            load_row: None,
            tolerance,
            basis: Basis::of_rows(rows),
            objective: 0.0,
            fill: 1.0,
            costs: zeros(),
            loads: zeros(),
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

    /// Makes the last row the sum of the columns' loads.
    pub fn with_load_row(self) -> Self {
        Self { load_row: Some(self.rows as u32 - 1), ..self }
    }

    /// The load row and a variable's number in it, unless that is 0.
    #[inline(always)]
    pub(super) fn load_term(&self, variable: usize) -> Option<Term> {
        self.load_row.map(|row| (row, self.loads[variable])).filter(|term| term.1 != 0.0)
    }

    /// Adds a column that ranges from 0 to 1. Columns count from 0.
    pub fn add_column(&mut self, rows: &[u32], cost: f64, load: f64) {
        self.loads.push(load);
        for &row in rows.iter().chain(self.load_row.iter().filter(|_| load != 0.0)) {
            self.variables_of[row as usize].push(self.costs.len() as u32);
        }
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
        smaller.load_row = self.load_row;
        smaller.workspace = std::mem::take(&mut self.workspace);
        smaller.places.fill(NOWHERE);
        smaller.basis = std::mem::take(&mut self.basis);
        for column in (0..kept.len()).filter(|&column| kept[column]) {
            if let Some(head) = smaller.basis.heads.get_mut(self.places[rows + column] as usize) {
                *head = smaller.costs.len() as u32;
            }
            smaller.add_column(&self.rows_of[column], self.costs[rows + column], self.loads[rows + column]);
        }
        for (place, &head) in (0..).zip(&smaller.basis.heads) {
            smaller.places[head as usize] = place;
        }
        *self = smaller;
    }

    pub fn set_range(&mut self, column: usize, lower: f64, upper: f64) {
        self.lower[self.rows + column] = lower;
        self.upper[self.rows + column] = upper;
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
    pub(super) fn resting_value(&self, variable: usize) -> f64 {
        if self.directions[variable] < 0.0 { self.upper[variable] } else { self.lower[variable] }
    }

    #[cfg(test)]
    pub fn has_factors(&self) -> bool {
        self.basis.factors.is_some()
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

    /// The rows that press on a bound, but for the load row. With it, there are as many as there are basic columns.
    pub fn tight_rows(&self) -> impl Iterator<Item = u32> {
        (0..self.load_row.unwrap_or(self.rows as u32)).filter(|&row| self.places[row as usize] == NOWHERE)
    }

    /// The bytes that a saved basis takes.
    pub fn basis_bytes(&self) -> usize {
        8 * (self.basis.inverse.size() + 4 * self.rows)
            + self.basis.factors.as_ref().map_or(0, LuFactors::bytes)
    }

    pub fn save(&self, basis: &mut Basis) {
        basis.copy_from(&self.basis);
    }

    pub fn restore(&mut self, basis: &Basis) {
        self.basis.copy_from(basis);
    }

    /// Notes that `variable` has taken `place`.
    #[inline(always)]
    pub(super) fn seat(&mut self, variable: usize, place: usize) {
        let leaving = std::mem::replace(&mut self.basis.heads[place], variable as u32);
        self.places[leaving as usize] = NOWHERE;
        self.places[variable] = place as u32;
        self.basis.age += 1;
    }

    /// Moves a variable that the step passed to its other bound. Gives it, and how far it moved.
    #[inline(always)]
    pub(super) fn next_flip(&mut self) -> Option<(usize, f64)> {
        let variable = self.flips.pop()?.variable as usize;
        self.directions[variable] *= -1.0;
        Some((variable, self.directions[variable] * (self.lower[variable] - self.upper[variable])))
    }

    /// Adds a multiple of a variable's column to `scratch`.
    #[inline(always)]
    pub(super) fn load(&mut self, variable: usize, amount: f64) {
        match variable.checked_sub(self.rows) {
            None => self.scratch[variable] -= amount,
            Some(column) => {
                for &row in self.rows_of[column].iter() {
                    self.scratch[row as usize] += amount;
                }
                if let Some((row, load)) = self.load_term(variable) {
                    self.scratch[row as usize] += amount * load;
                }
            }
        }
    }
}
