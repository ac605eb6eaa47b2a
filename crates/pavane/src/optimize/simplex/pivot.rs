//! The iterations of the dual simplex method.

use multiversion::multiversion;

use super::inverse::{NOWHERE, add_multiple};
use super::ratio::Candidate;
use super::{Basis, Simplex, Status};
use crate::optimize::meter::Meter;

/// A basic variable may pass its bound by this much.
const FEASIBILITY: f64 = 1e-7;
/// The pivot, worked out by row and by column, may differ by this share before the inverse is rebuilt.
const DRIFT: f64 = 1e-6;
/// A rebuilt inverse is kept for at least this many pivots, so that a hard basis cannot cause a loop.
const LEAST_AGE: usize = 20;

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
pub(super) fn run(simplex: &mut Simplex, ceiling: f64, pivots: usize, meter: &mut Meter) -> Status {
    meter.spend(simplex.refresh());
    for _ in 0..pivots {
        if simplex.objective > ceiling {
            return Status::TooDear;
        }
        let Some(place) = simplex.choose_leaving() else { return Status::Optimal };
        let too_low = simplex.values[place] < simplex.floors[place];
        let (sign, target) =
            if too_low { (1.0, simplex.floors[place]) } else { (-1.0, simplex.ceilings[place]) };
        let violation = sign * (target - simplex.values[place]);
        simplex.read_pivot_row(place);
        simplex.ray_sign = -sign;
        let priced = simplex.price_pivot_row();
        let Some(entering) = simplex.ratio_test(sign, violation) else { return Status::Infeasible };
        let variable = entering.variable as usize;
        simplex.express(variable);
        let (by_row, by_column) = (simplex.alphas[variable], simplex.entering[place]);
        let drifted = (by_row - by_column).abs() > DRIFT * by_row.abs();
        if drifted && simplex.basis.age >= LEAST_AGE {
            let basis = &simplex.basis;
            let columns = basis.heads.iter().copied().filter(|&head| head as usize >= simplex.rows).collect();
            invert(simplex, basis.inverse.tight.clone(), columns, meter);
            meter.spend(simplex.refresh());
            continue;
        }
        if by_column * by_row <= 0.0 {
            break;
        }
        simplex.move_prices(entering, sign, violation);
        simplex.move_values(variable, place, target);
        let leaving = simplex.basis.heads[place] as usize;
        simplex.exchange(variable, place);
        simplex.directions[variable] = 0.0;
        simplex.directions[leaving] =
            if simplex.lower[leaving] < simplex.upper[leaving] { sign } else { 0.0 };
        simplex.reduced[variable] = 0.0;
        let updated = (simplex.pivot_row.len() + 24) * simplex.rows / 8;
        if !meter.spend((priced + updated + 2 * simplex.alphas.len() + 200) as u64) {
            break;
        }
    }
    Status::Unfinished
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
pub(super) fn invert(simplex: &mut Simplex, tight: Vec<u32>, columns: Vec<u32>, meter: &mut Meter) {
    simplex.rebuild(tight, columns, meter);
}

impl Simplex {
    /// Works out everything else from the basis and the bounds, and gives the work done.
    #[inline(always)]
    fn refresh(&mut self) -> u64 {
        let rows = self.rows;
        self.places.fill(NOWHERE);
        for (place, &head) in self.basis.heads.iter().enumerate() {
            self.places[head as usize] = place as u32;
            self.floors[place] = self.lower[head as usize];
            self.ceilings[place] = self.upper[head as usize];
        }
        self.reduced.copy_from_slice(&self.costs);
        let mut work = 3 * self.costs.len() + self.basis.inverse.size() / 6;
        for &row in &self.basis.inverse.tight {
            let (price, variables) = (self.basis.prices[row as usize], &self.variables_of[row as usize]);
            self.reduced[row as usize] = price;
            variables.iter().for_each(|&variable| self.reduced[variable as usize] -= price);
            work += variables.len() / 2;
        }
        self.scratch.fill(0.0);
        self.objective = 0.0;
        for variable in 0..self.costs.len() {
            if self.places[variable] != NOWHERE {
                (self.directions[variable], self.reduced[variable]) = (0.0, 0.0);
                continue;
            }
            let reduced = self.reduced[variable];
            let was_high = self.directions[variable] < 0.0 && variable >= rows;
            let high = reduced < if was_high { self.tolerance } else { -100.0 * self.tolerance };
            let is_fixed = self.lower[variable] == self.upper[variable];
            self.directions[variable] = f64::from(i8::from(!is_fixed) * (1 - 2 * i8::from(high)));
            let value = self.resting_value(variable);
            if value != 0.0 {
                self.objective += reduced * value;
                self.load(variable, value);
            }
        }
        self.values.fill(0.0);
        self.shift_values();
        work as u64
    }

    /// Adds a multiple of a variable's column to `scratch`.
    #[inline(always)]
    fn load(&mut self, variable: usize, amount: f64) {
        match variable.checked_sub(self.rows) {
            None => self.scratch[variable] -= amount,
            Some(column) => self.rows_of[column].iter().for_each(|&row| self.scratch[row as usize] += amount),
        }
    }

    /// Moves the basic variables to make up for what was loaded into `scratch`.
    #[inline(always)]
    fn shift_values(&mut self) {
        for (row, &amount) in self.scratch.iter().enumerate() {
            if amount != 0.0 {
                self.basis.inverse.add_column(&mut self.values, -amount, row as u32, &self.places);
            }
        }
    }

    /// The place whose violation is greatest along its edge.
    #[inline(always)]
    fn choose_leaving(&mut self) -> Option<usize> {
        let ranges = self.floors.iter().zip(&self.ceilings);
        let places = self.values.iter().zip(ranges).zip(&self.basis.weights);
        for (merit, ((value, (floor, ceiling)), weight)) in self.scratch.iter_mut().zip(places) {
            let violation = if value < floor { floor - value } else { value - ceiling };
            *merit = if violation > FEASIBILITY { violation * violation / weight } else { 0.0 };
        }
        // Non-negative numbers are ordered as their bits are, and a maximum of integers vectorises.
        let best = self.scratch.iter().fold(0, |best, merit| merit.to_bits().max(best));
        self.scratch.iter().position(|merit| merit.to_bits() == best).filter(|_| best > 0)
    }

    #[inline(always)]
    fn read_pivot_row(&mut self, place: usize) {
        self.basis.inverse.read_row(place, &mut self.pivot_row);
        let head = self.basis.heads[place];
        if (head as usize) < self.rows {
            self.pivot_row.push((head, -1.0));
        }
    }

    #[inline(always)]
    fn price_pivot_row(&mut self) -> usize {
        let alphas = &mut self.alphas[..];
        alphas.fill(0.0);
        let mut work = 0;
        for &(row, value) in &self.pivot_row {
            let variables = &self.variables_of[row as usize];
            alphas[row as usize] = -value;
            variables.iter().for_each(|&variable| alphas[variable as usize] += value);
            work += variables.len() / 2 + 8;
        }
        work
    }

    /// Sets `entering` to the variable's column in terms of the basis.
    #[inline(always)]
    fn express(&mut self, variable: usize) {
        self.entering.fill(0.0);
        let inverse = &self.basis.inverse;
        match variable.checked_sub(self.rows) {
            None => inverse.add_column(&mut self.entering, -1.0, variable as u32, &self.places),
            Some(column) => {
                for &row in &self.rows_of[column] {
                    inverse.add_column(&mut self.entering, 1.0, row, &self.places);
                }
            }
        }
    }

    #[inline(always)]
    fn move_prices(&mut self, entering: Candidate, sign: f64, violation: f64) {
        let step = entering.distance / entering.rate;
        add_multiple(&mut self.reduced, sign * step, &self.alphas);
        self.objective += step * violation;
        if self.flips.is_empty() {
            return;
        }
        self.scratch.fill(0.0);
        while let Some(flip) = self.flips.pop() {
            let variable = flip.variable as usize;
            let range = self.upper[variable] - self.lower[variable];
            self.objective -= (step * flip.rate - flip.distance) * range;
            self.load(variable, self.directions[variable] * range);
            self.directions[variable] *= -1.0;
        }
        self.shift_values();
    }

    #[inline(always)]
    fn move_values(&mut self, variable: usize, place: usize, target: f64) {
        let change = (self.values[place] - target) / self.entering[place];
        add_multiple(&mut self.values, -change, &self.entering);
        self.values[place] = self.resting_value(variable) + change;
        (self.floors[place], self.ceilings[place]) = (self.lower[variable], self.upper[variable]);
    }

    /// Puts `variable` at `place`, given `entering` and `pivot_row`.
    #[inline(always)]
    fn exchange(&mut self, variable: usize, place: usize) {
        let basis = &mut self.basis;
        let leaving = std::mem::replace(&mut basis.heads[place], variable as u32);
        if (leaving as usize) < self.rows {
            basis.inverse.tighten(leaving, place);
        }
        basis.inverse.pivot(place, &self.entering, &self.pivot_row, &mut self.scratch);
        if variable < self.rows {
            basis.inverse.loosen(variable as u32);
        }
        let (length, scale) = (self.scratch[place], self.entering[place].recip());
        for ((weight, overlap), entering) in basis.weights.iter_mut().zip(&self.scratch).zip(&self.entering) {
            let ratio = entering * scale;
            let updated = *weight + ratio * (ratio * length - 2.0 * overlap);
            *weight = if updated > 1e-4 { updated } else { 1e-4 };
        }
        basis.weights[place] = length * scale * scale;
        basis.age += 1;
        self.places[leaving as usize] = NOWHERE;
        self.places[variable] = place as u32;
    }

    /// Builds the inverse afresh. A column that depends on the others gives way to a row's own variable.
    #[inline(always)]
    fn rebuild(&mut self, mut vacancies: Vec<u32>, mut columns: Vec<u32>, meter: &mut Meter) {
        let rows = self.rows;
        self.basis = Basis::of_rows(rows);
        columns.sort_by_key(|&variable| self.rows_of[variable as usize - rows].len());
        (0..rows).for_each(|row| self.places[row] = row as u32);
        for variable in columns {
            self.express(variable as usize);
            let size = |index: &usize| self.entering[vacancies[*index] as usize].abs();
            let largest = (0..vacancies.len()).max_by(|a, b| size(a).total_cmp(&size(b)));
            if let Some(index) = largest.filter(|index| size(index) > 1e-6) {
                let place = vacancies.swap_remove(index) as usize;
                self.read_pivot_row(place);
                self.exchange(variable as usize, place);
            }
            if !meter.spend(((self.pivot_row.len() + 16) * rows / 8) as u64) {
                break;
            }
        }
        for place in 0..rows {
            let cost = self.costs[self.basis.heads[place] as usize];
            if cost != 0.0 {
                self.read_pivot_row(place);
                self.pivot_row
                    .iter()
                    .for_each(|&(row, value)| self.basis.prices[row as usize] += cost * value);
            }
        }
        self.basis.age = 0;
    }
}
