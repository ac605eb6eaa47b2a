//! The iterations of the dual simplex method, for either form of the basis.

use super::dense::DenseForm;
use super::inverse::add_multiple;
use super::ratio::{Candidate, LEAST_PIVOT};
use super::sparse::SparseForm;
use super::tableau::{Form, Simplex};
use super::vector::NOWHERE;
use crate::LEAN;
use crate::optimize::lp::tuning::UNSORTED_PASSES;
use crate::search::bits::Kernel;
use crate::{Meter, Stop};

/// The pivot, worked out by row and by column, may differ by this share before the inverse is rebuilt.
const DRIFT: f64 = 1e-6;
/// A rebuilt inverse is kept for at least this many pivots, so that a hard basis cannot cause a loop.
const LEAST_AGE: usize = 20;

/// Why a solve ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LpStatus {
    Optimal,
    /// The objective passed the ceiling.
    TooDear,
    /// [`Simplex::ray`] shows why.
    Infeasible,
    /// Out of pivots or work.
    Unfinished,
}

fn run(
    simplex: &mut Simplex,
    ceiling: f64,
    pivots: usize,
    deadline: u64,
    meter: &mut Meter,
) -> Result<LpStatus, Stop> {
    Kernel::widest(
        #[inline(always)]
        || match LEAN || simplex.is_sparse {
            true => simplex.iterate::<SparseForm>(ceiling, pivots, deadline, meter),
            false => simplex.iterate::<DenseForm>(ceiling, pivots, deadline, meter),
        },
    )
}

impl Simplex {
    /// Starts from the basis with these tight rows, ascending, and basic columns, as far as they make one. The load
    /// row is tight if there are columns enough.
    pub fn install(
        &mut self,
        tight: &[u32],
        columns: impl Iterator<Item = usize>,
        fill: f64,
        meter: &mut Meter,
    ) {
        self.fill = fill;
        let loose =
            (0..self.load_row.unwrap_or(self.rows as u32)).filter(|row| tight.binary_search(row).is_err());
        let heads = loose.chain(columns.map(|column| (self.rows + column) as u32)).collect();
        if LEAN || self.is_sparse {
            SparseForm::invert(self, heads, meter)
        } else {
            DenseForm::invert(self, heads, meter)
        }
    }

    /// The row of the inverse that gives a basic column's value.
    pub fn inverse_row(&mut self, column: usize) -> &[(u32, f64)] {
        let place = self.places[self.rows + column] as usize;
        if LEAN || self.is_sparse {
            SparseForm::read_pivot_row(self, place)
        } else {
            DenseForm::read_pivot_row(self, place)
        }
        &self.pivot_row
    }

    /// Pivots until the objective is optimal or above `ceiling`, at most `pivots` times, and until the
    /// meter reads `deadline`.
    pub fn solve(
        &mut self,
        ceiling: f64,
        pivots: usize,
        deadline: u64,
        meter: &mut Meter,
    ) -> Result<LpStatus, Stop> {
        let status = run(self, ceiling, pivots, deadline, meter);
        self.basis.prices.copy_from_slice(&self.reduced[..self.rows]);
        status
    }

    #[inline(always)]
    fn iterate<F: Form>(
        &mut self,
        ceiling: f64,
        pivots: usize,
        deadline: u64,
        meter: &mut Meter,
    ) -> Result<LpStatus, Stop> {
        let mut must_invert = false;
        let mut must_refresh = true;
        for made in 0..pivots {
            if must_invert || F::is_stale(self, made, pivots - made) {
                F::invert(self, self.basis.heads.clone(), meter);
                must_invert = false;
                must_refresh = true;
            }
            if std::mem::take(&mut must_refresh) {
                meter.charge(self.refresh::<F>() as u64);
            }
            if self.objective > ceiling {
                return Ok(LpStatus::TooDear);
            }
            let Some(place) = F::choose_leaving(self) else { return Ok(LpStatus::Optimal) };
            let too_low = self.values[place] < self.floors[place];
            let (sign, target) =
                if too_low { (1.0, self.floors[place]) } else { (-1.0, self.ceilings[place]) };
            let violation = sign * (target - self.values[place]);
            F::read_pivot_row(self, place);
            self.ray_sign = -sign;
            self.fill += 0.03 * (self.pivot_row.len() as f64 - self.fill);
            let count = F::gather_candidates(self, sign);
            let Some(entering) = self.ratio_test(count, violation) else { return Ok(LpStatus::Infeasible) };
            let variable = entering.variable as usize;
            let leaving = self.basis.heads[place] as usize;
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
            self.floors[place] = self.lower[variable];
            self.ceilings[place] = self.upper[variable];
            let work =
                F::exchange(self, variable, place, pivot, change, self.resting_value(variable) + change);
            self.seat(variable, place);
            self.directions[variable] = 0.0;
            self.reduced[variable] = 0.0;
            self.directions[leaving] = if self.lower[leaving] < self.upper[leaving] { sign } else { 0.0 };
            meter.spend(work as u64 + 200)?;
            if meter.work() > deadline {
                break;
            }
        }
        Ok(LpStatus::Unfinished)
    }

    /// Flips as many of the first `count` candidates, nearest first, as leave some `slope`, but for the last one.
    /// Gives the number that are left.
    #[cold]
    fn flip_nearest(&mut self, mut count: usize, slope: &mut f64) -> usize {
        let ratio = |candidate: &Candidate| candidate.distance / candidate.rate;
        self.candidates[..count].sort_unstable_by(|a, b| ratio(b).total_cmp(&ratio(a)));
        while count > 1 {
            let nearest = self.candidates[count - 1];
            let variable = nearest.variable as usize;
            let rest = *slope - nearest.rate * (self.upper[variable] - self.lower[variable]);
            if rest <= LEAST_PIVOT {
                break;
            }
            *slope = rest;
            self.flips.push(nearest);
            count -= 1;
        }
        count
    }

    /// Picks among the first `count` candidates, for a variable that is out of range by `violation`. Variables that the
    /// step passes are left in `self.flips`. `None` means that the step has no end.
    #[inline(always)]
    fn ratio_test(&mut self, mut count: usize, violation: f64) -> Option<Candidate> {
        let mut slope = violation;
        self.flips.clear();
        let mut passes = 0;
        while count > 0 {
            passes += 1;
            if passes == UNSORTED_PASSES {
                count = self.flip_nearest(count, &mut slope);
            }
            let candidates = &mut self.candidates[..count];
            // Harris's rule: among near ties, the largest pivot.
            let reach = candidates.iter().fold(f64::INFINITY, |reach, candidate| {
                let distance = candidate.distance + self.tolerance;
                if distance < reach * candidate.rate { distance / candidate.rate } else { reach }
            });
            let is_tied = |candidate: &Candidate| candidate.distance <= reach * candidate.rate;
            let mut best = Candidate::default();
            for candidate in candidates.iter().filter(|candidate| is_tied(candidate)) {
                let variable = candidate.variable as usize;
                slope -= candidate.rate * (self.upper[variable] - self.lower[variable]);
                if candidate.rate > best.rate {
                    best = *candidate;
                }
            }
            if slope <= LEAST_PIVOT || best.rate == 0.0 {
                return (best.rate > 0.0).then_some(best);
            }
            count = 0;
            for index in 0..candidates.len() {
                let candidate = candidates[index];
                if is_tied(&candidate) {
                    self.flips.push(candidate);
                } else {
                    candidates[count] = candidate;
                    count += 1;
                }
            }
        }
        None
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
                if self.load_row == Some(row as u32) {
                    add_multiple(&mut self.reduced, -price, &self.loads);
                } else {
                    for &variable in self.variables_of[row].iter() {
                        self.reduced[variable as usize] -= price;
                    }
                }
                work += self.variables_of[row].len() / 2 + 4;
            }
        }
        self.scratch.fill(0.0);
        self.objective = 0.0;
        for variable in 0..self.costs.len() {
            if self.places[variable] != NOWHERE {
                self.directions[variable] = 0.0;
                self.reduced[variable] = 0.0;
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
}
