//! Pivots on sparse factors. Each touches only what it changes, so it can cost far less than a pass over the rows.

use super::factors::LuFactors;
use super::ratio::Candidate;
use super::tableau::{Form, Simplex, merit, reweigh};
use super::workspace::Workspace;
use crate::Meter;
use crate::core::bitset::set_bits;
use crate::core::lists::Lists;
use crate::optimize::lp::tuning::SHORT_SOLVE;

/// Places share one greatest merit, which is found again only when one of them changes.
const BLOCK: usize = 32;

pub(super) struct SparseForm;

#[inline(always)]
fn factors(factors: &mut Option<LuFactors>) -> &mut LuFactors {
    factors.as_mut().expect("a sparse basis has factors")
}

impl Simplex {
    #[inline(always)]
    fn rate(&mut self, place: usize) {
        let merit =
            merit(self.values[place], self.floors[place], self.ceilings[place], self.basis.weights[place]);
        let was = std::mem::replace(&mut self.workspace.merits[place], merit.to_bits());
        self.workspace.changed[place / BLOCK / 64] |=
            u64::from(was != merit.to_bits()) << (place / BLOCK % 64);
    }

    /// Adds a multiple of a variable's column to `by_place`.
    #[inline(always)]
    fn load_sparse(&mut self, variable: usize, amount: f64) {
        let load = self.load_term(variable);
        let factors = factors(&mut self.basis.factors);
        let vector = &mut self.workspace.by_place;
        if let Some((row, load)) = load {
            factors.load(vector, row, amount * load);
        }
        match variable.checked_sub(self.rows) {
            None => factors.load(vector, variable as u32, -amount),
            Some(column) => {
                for &row in self.rows_of[column].iter() {
                    factors.load(vector, row, amount);
                }
            }
        }
    }
}

impl Form for SparseForm {
    fn invert(simplex: &mut Simplex, heads: Vec<u32>, meter: &mut Meter) {
        let rows = simplex.rows;
        let mut columns = Lists::with_capacity(heads.len(), 4 * heads.len());
        for &head in &heads {
            match (head as usize).checked_sub(rows) {
                None => columns.push([(head, -1.0)]),
                Some(column) => {
                    let runs = simplex.rows_of[column].chunk_by(|a, b| a == b);
                    columns.push(
                        runs.map(|run| (run[0], run.len() as f64)).chain(simplex.load_term(head as usize)),
                    )
                }
            };
        }
        let (mut factors, order) = LuFactors::new(rows, &columns, meter.limits());
        meter.charge(factors.work() as u64);
        let basis = &mut simplex.basis;
        basis.heads =
            order.iter().map(|column| column.map_or_else(|row| row, |c| heads[c as usize])).collect();
        let weight =
            |column: &Result<u32, u32>| column.ok().and_then(|c| basis.weights.get(c as usize).copied());
        basis.weights = order.iter().map(|column| weight(column).unwrap_or(1.0)).collect();
        let vector = &mut simplex.workspace.by_place;
        vector.grow(rows);
        // Scaled up, since costs that differ by less than the vector's noise must still tell.
        for (place, &head) in (0..).zip(&basis.heads).filter(|&(_, &head)| head as usize >= rows) {
            vector.add(place, 1024.0 * simplex.costs[head as usize]);
        }
        basis.prices.fill(0.0);
        factors.solve_transposed(vector, |row, price| basis.prices[row as usize] = price / 1024.0);
        basis.factors = Some(factors);
        basis.age = 0;
    }

    #[inline(always)]
    fn is_stale(simplex: &Simplex, made: usize, left: usize) -> bool {
        let Some(factors) = &simplex.basis.factors else { return true };
        match made {
            // A short solve is a trial, whose basis is thrown away.
            0 => left > SHORT_SOLVE && factors.is_stale(factors.work() / 2),
            1..SHORT_SOLVE => false,
            _ => factors
                .is_stale(factors.work() + 5 * simplex.costs.len() + simplex.rows_of.values().len() / 2),
        }
    }

    #[inline(always)]
    fn set_values(simplex: &mut Simplex) -> usize {
        let factors = factors(&mut simplex.basis.factors);
        let workspace = &mut simplex.workspace;
        for (row, &amount) in (0..).zip(&simplex.scratch).filter(|&(_, &amount)| amount != 0.0) {
            factors.load(&mut workspace.by_place, row, -amount);
        }
        factors.solve(&mut workspace.by_place);
        workspace.by_place.drain(|place, value| simplex.values[place as usize] = value);
        let places =
            simplex.values.iter().zip(&simplex.floors).zip(&simplex.ceilings).zip(&simplex.basis.weights);
        workspace.merits.clear();
        workspace.merits.extend(
            places.map(|(((&value, &low), &high), &weight)| merit(value, low, high, weight).to_bits()),
        );
        workspace.merits.resize(simplex.rows.next_multiple_of(BLOCK), 0);
        workspace.peaks.clear();
        workspace.peaks.extend(workspace.merits.as_chunks::<BLOCK>().0.iter().map(|block| peak(block)));
        workspace.changed.resize(workspace.peaks.len().div_ceil(64), 0);
        workspace.by_variable.grow(simplex.costs.len());
        4 * simplex.rows + std::mem::take(&mut workspace.by_place.work)
    }

    #[inline(always)]
    fn choose_leaving(simplex: &mut Simplex) -> Option<usize> {
        let Workspace { merits, peaks, changed, by_place, .. } = &mut simplex.workspace;
        let blocks = merits.as_chunks::<BLOCK>().0;
        for (word, changed) in changed.iter_mut().enumerate() {
            for block in set_bits(std::mem::take(changed)).map(|bit| 64 * word + bit) {
                peaks[block] = peak(&blocks[block]);
                by_place.work += 6;
            }
        }
        by_place.work += peaks.len() / 2;
        let best = Some(peak(peaks)).filter(|&best| best > 0)?;
        let block = peaks.iter().position(|&peak| peak == best)?;
        Some(BLOCK * block + blocks[block].iter().position(|&merit| merit == best)?)
    }

    #[inline(always)]
    fn read_pivot_row(simplex: &mut Simplex, place: usize) {
        simplex.pivot_row.clear();
        simplex.workspace.by_place.add(place as u32, 1.0);
        factors(&mut simplex.basis.factors)
            .solve_transposed(&mut simplex.workspace.by_place, |row, value| {
                simplex.pivot_row.push((row, value))
            });
    }

    #[inline(always)]
    fn gather_candidates(simplex: &mut Simplex, sign: f64) -> usize {
        let Workspace { by_variable, row: alphas, .. } = &mut simplex.workspace;
        for &(row, value) in &simplex.pivot_row {
            let variables = &simplex.variables_of[row as usize];
            by_variable.add(row, -value);
            if simplex.load_row == Some(row) {
                for &variable in variables.iter() {
                    by_variable.add(variable, value * simplex.loads[variable as usize]);
                }
            } else {
                for &variable in variables.iter() {
                    by_variable.add(variable, value);
                }
            }
            by_variable.work += variables.len() + 8;
        }
        alphas.clear();
        by_variable.drain(|variable, alpha| alphas.push((variable, alpha)));
        by_variable.work += 4 * alphas.len();
        simplex.candidates.resize(simplex.costs.len(), Candidate::default());
        let mut count = 0;
        for &(variable, alpha) in alphas.iter() {
            let direction = simplex.directions[variable as usize];
            let reduced = simplex.reduced[variable as usize];
            Candidate::new(variable, sign * alpha, direction, reduced)
                .join(&mut simplex.candidates, &mut count);
        }
        count
    }

    #[inline(always)]
    fn express(simplex: &mut Simplex, variable: usize, place: usize) -> f64 {
        simplex.load_sparse(variable, 1.0);
        let Workspace { by_place, column, .. } = &mut simplex.workspace;
        factors(&mut simplex.basis.factors).solve(by_place);
        let pivot = by_place.get(place as u32);
        column.clear();
        by_place.drain(|place, value| column.push((place, value)));
        pivot
    }

    #[inline(always)]
    fn move_prices(simplex: &mut Simplex, step: f64) {
        for &(variable, alpha) in simplex.workspace.row.iter() {
            simplex.reduced[variable as usize] += step * alpha;
        }
    }

    #[inline(always)]
    fn flip(simplex: &mut Simplex) {
        while let Some((variable, amount)) = simplex.next_flip() {
            simplex.load_sparse(variable, amount);
        }
        factors(&mut simplex.basis.factors).solve(&mut simplex.workspace.by_place);
        let mut vector = std::mem::take(&mut simplex.workspace.by_place);
        vector.drain(|place, value| {
            simplex.values[place as usize] -= value;
            simplex.rate(place as usize);
        });
        simplex.workspace.by_place = vector;
    }

    #[inline(always)]
    fn exchange(simplex: &mut Simplex, _: usize, place: usize, pivot: f64, change: f64, value: f64) -> usize {
        let factors = factors(&mut simplex.basis.factors);
        let column = std::mem::take(&mut simplex.workspace.column);
        let mut length = 0.0;
        for &(row, value) in &simplex.pivot_row {
            factors.load(&mut simplex.workspace.by_place, row, value);
            length += value * value;
        }
        factors.solve(&mut simplex.workspace.by_place);
        factors.replace(place as u32, pivot, &column);
        let scale = pivot.recip();
        for &(at, entering) in &column {
            let overlap = simplex.workspace.by_place.get(at);
            let at = at as usize;
            simplex.values[at] -= change * entering;
            reweigh(&mut simplex.basis.weights[at], entering * scale, length, overlap);
            simplex.rate(at);
        }
        simplex.values[place] = value;
        simplex.basis.weights[place] = length * scale * scale;
        simplex.rate(place);
        let workspace = &mut simplex.workspace;
        workspace.by_place.drain(|_, _| ());
        workspace.column = column;
        8 * workspace.column.len()
            + std::mem::take(&mut workspace.by_place.work)
            + std::mem::take(&mut workspace.by_variable.work)
    }
}

/// Non-negative numbers are ordered as their bits are, and a maximum of integers vectorises.
#[inline(always)]
pub(super) fn peak(merits: &[u64]) -> u64 {
    merits.iter().fold(0, |best, &merit| merit.max(best))
}
