//! The iterations of the dual simplex method, for either form of the basis.

use multiversion::multiversion;

use super::dense::Dense;
use super::sparse::Sparse;
use super::{Form, NOWHERE, Simplex, Status};
use crate::Meter;

/// The pivot, worked out by row and by column, may differ by this share before the inverse is rebuilt.
const DRIFT: f64 = 1e-6;
/// A rebuilt inverse is kept for at least this many pivots, so that a hard basis cannot cause a loop.
const LEAST_AGE: usize = 20;

#[multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512dq+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
pub(super) fn run(
    simplex: &mut Simplex,
    ceiling: f64,
    pivots: usize,
    deadline: u64,
    meter: &mut Meter,
) -> Status {
    match simplex.is_sparse {
        true => simplex.iterate::<Sparse>(ceiling, pivots, deadline, meter),
        false => simplex.iterate::<Dense>(ceiling, pivots, deadline, meter),
    }
}

impl Simplex {
    #[inline(always)]
    fn iterate<F: Form>(&mut self, ceiling: f64, pivots: usize, deadline: u64, meter: &mut Meter) -> Status {
        let (mut must_invert, mut must_refresh) = (false, true);
        for made in 0..pivots {
            if must_invert || F::is_stale(self, made, pivots - made) {
                F::invert(self, self.basis.heads.clone(), meter);
                (must_invert, must_refresh) = (false, true);
            }
            if std::mem::take(&mut must_refresh) {
                meter.charge(self.refresh::<F>() as u64);
            }
            if self.objective > ceiling {
                return Status::TooDear;
            }
            let Some(place) = F::choose_leaving(self) else { return Status::Optimal };
            let too_low = self.values[place] < self.floors[place];
            let (sign, target) =
                if too_low { (1.0, self.floors[place]) } else { (-1.0, self.ceilings[place]) };
            let violation = sign * (target - self.values[place]);
            F::read_pivot_row(self, place);
            self.ray_sign = -sign;
            self.fill += 0.03 * (self.pivot_row.len() as f64 - self.fill);
            let count = F::gather_candidates(self, sign);
            let Some(entering) = self.ratio_test(count, violation) else { return Status::Infeasible };
            let (variable, leaving) = (entering.variable as usize, self.basis.heads[place] as usize);
            let by_row = -sign * self.directions[variable] * entering.rate;
            let pivot = F::express(self, variable, place);
            if (by_row - pivot).abs() > DRIFT * entering.rate && self.basis.age >= LEAST_AGE {
                must_invert = true;
                continue;
            }
            if pivot * by_row <= 0.0 {
                break;
            }

            let step = entering.distance / entering.rate;
            F::move_prices(self, sign * step);
            self.objective += step * violation;
            for flip in &self.flips {
                let range = self.upper[flip.variable as usize] - self.lower[flip.variable as usize];
                self.objective -= (step * flip.rate - flip.distance) * range;
            }
            if !self.flips.is_empty() {
                F::flip(self);
            }

            let change = (self.values[place] - target) / pivot;
            (self.floors[place], self.ceilings[place]) = (self.lower[variable], self.upper[variable]);
            let work =
                F::exchange(self, variable, place, pivot, change, self.resting_value(variable) + change);
            self.seat(variable, place);
            (self.directions[variable], self.reduced[variable]) = (0.0, 0.0);
            self.directions[leaving] = if self.lower[leaving] < self.upper[leaving] { sign } else { 0.0 };
            if meter.spend(work as u64 + 200).is_err() || meter.work() > deadline {
                break;
            }
        }
        Status::Unfinished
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

    /// Works out everything else from the basis and the bounds, and gives the work done.
    #[inline(always)]
    fn refresh<F: Form>(&mut self) -> usize {
        let rows = self.rows;
        self.places.fill(NOWHERE);
        for (place, &head) in self.basis.heads.iter().enumerate() {
            self.places[head as usize] = place as u32;
            self.floors[place] = self.lower[head as usize];
            self.ceilings[place] = self.upper[head as usize];
        }
        self.reduced.copy_from_slice(&self.costs);
        let mut work = 3 * self.costs.len();
        for (row, &price) in self.basis.prices.iter().enumerate() {
            if price != 0.0 && self.places[row] == NOWHERE {
                self.reduced[row] = price;
                self.variables_of[row].iter().for_each(|&variable| self.reduced[variable as usize] -= price);
                work += self.variables_of[row].len() / 2 + 4;
            }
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
        work + F::set_values(self)
    }

    /// Adds a multiple of a variable's column to `scratch`.
    #[inline(always)]
    pub(super) fn load(&mut self, variable: usize, amount: f64) {
        match variable.checked_sub(self.rows) {
            None => self.scratch[variable] -= amount,
            Some(column) => self.rows_of[column].iter().for_each(|&row| self.scratch[row as usize] += amount),
        }
    }
}
