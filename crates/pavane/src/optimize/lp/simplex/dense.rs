//! Pivots on an explicit inverse. Each is a few passes of vector instructions, which suits few rows.

use super::inverse::add_multiple;
use super::ratio::Candidate;
use super::tableau::{Basis, Form, Simplex, merit, reweigh};
use crate::Meter;
use crate::search::bits::Kernel;

pub(super) struct DenseForm;

impl Form for DenseForm {
    fn invert(simplex: &mut Simplex, heads: Vec<u32>, meter: &mut Meter) {
        rebuild(simplex, heads, meter);
    }

    #[inline(always)]
    fn is_stale(_: &Simplex, _: usize, _: usize) -> bool {
        false
    }

    #[inline(always)]
    fn set_values(simplex: &mut Simplex) -> usize {
        for (row, &amount) in (0..).zip(&simplex.scratch).filter(|&(_, &amount)| amount != 0.0) {
            simplex.basis.inverse.add_column(&mut simplex.values, -amount, row, &simplex.places);
        }
        simplex.basis.inverse.size() / 6
    }

    #[inline(always)]
    fn choose_leaving(simplex: &mut Simplex) -> Option<usize> {
        let ranges = simplex.floors.iter().zip(&simplex.ceilings);
        let places = simplex.values.iter().zip(ranges).zip(&simplex.basis.weights);
        for (slot, ((&value, (&floor, &ceiling)), &weight)) in simplex.scratch.iter_mut().zip(places) {
            *slot = merit(value, floor, ceiling, weight);
        }
        let best = simplex.scratch.iter().fold(0, |best, merit| merit.to_bits().max(best));
        simplex.scratch.iter().position(|merit| merit.to_bits() == best).filter(|_| best > 0)
    }

    #[inline(always)]
    fn read_pivot_row(simplex: &mut Simplex, place: usize) {
        simplex.basis.inverse.read_row(place, &mut simplex.pivot_row);
        let head = simplex.basis.heads[place];
        if (head as usize) < simplex.rows {
            simplex.pivot_row.push((head, -1.0));
        }
    }

    #[inline(always)]
    fn gather_candidates(simplex: &mut Simplex, sign: f64) -> usize {
        let alphas = &mut simplex.alphas[..];
        alphas.fill(0.0);
        for &(row, value) in &simplex.pivot_row {
            alphas[row as usize] = -value;
            if simplex.load_row == Some(row) {
                add_multiple(alphas, value, &simplex.loads);
                continue;
            }
            for &variable in simplex.variables_of[row as usize].iter() {
                alphas[variable as usize] += value;
            }
        }
        simplex.candidates.resize(alphas.len(), Candidate::default());
        let candidates = &mut simplex.candidates[..];
        let mut count = 0;
        let variables = alphas.iter().zip(&simplex.directions).zip(&simplex.reduced);
        for (variable, ((alpha, &direction), &reduced)) in variables.enumerate() {
            Candidate::new(variable as u32, sign * alpha, direction, reduced).join(candidates, &mut count);
        }
        count
    }

    #[inline(always)]
    fn express(simplex: &mut Simplex, variable: usize, place: usize) -> f64 {
        let load = simplex.load_term(variable);
        let Simplex { entering, places, basis, .. } = simplex;
        entering.fill(0.0);
        if let Some((row, load)) = load {
            basis.inverse.add_column(entering, load, row, places);
        }
        match variable.checked_sub(simplex.rows) {
            None => basis.inverse.add_column(entering, -1.0, variable as u32, places),
            Some(column) => {
                for &row in &simplex.rows_of[column] {
                    basis.inverse.add_column(entering, 1.0, row, places);
                }
            }
        }
        entering[place]
    }

    #[inline(always)]
    fn move_prices(simplex: &mut Simplex, step: f64) {
        add_multiple(&mut simplex.reduced, step, &simplex.alphas);
    }

    #[inline(always)]
    fn flip(simplex: &mut Simplex) {
        simplex.scratch.fill(0.0);
        while let Some((variable, amount)) = simplex.next_flip() {
            simplex.load(variable, amount);
        }
        Self::set_values(simplex);
    }

    #[inline(always)]
    fn exchange(
        simplex: &mut Simplex,
        variable: usize,
        place: usize,
        pivot: f64,
        change: f64,
        value: f64,
    ) -> usize {
        let Simplex { basis, entering, pivot_row, scratch, values, .. } = simplex;
        add_multiple(values, -change, entering);
        values[place] = value;
        if (basis.heads[place] as usize) < simplex.rows {
            basis.inverse.tighten(basis.heads[place], place);
        }
        basis.inverse.pivot(place, entering, pivot_row, scratch);
        if variable < simplex.rows {
            basis.inverse.loosen(variable as u32);
        }
        let length = scratch[place];
        let scale = pivot.recip();
        for ((weight, &overlap), entering) in basis.weights.iter_mut().zip(&*scratch).zip(&*entering) {
            reweigh(weight, entering * scale, length, overlap);
        }
        basis.weights[place] = length * scale * scale;
        let priced: usize =
            pivot_row.iter().map(|&(row, _)| simplex.variables_of[row as usize].len() / 2 + 8).sum();
        priced + (pivot_row.len() + 24) * simplex.rows / 8 + 2 * simplex.alphas.len()
    }
}

/// Pivots the columns in one by one. One that depends on the others gives way to a row's own variable.
fn rebuild(simplex: &mut Simplex, heads: Vec<u32>, meter: &mut Meter) {
    Kernel::widest(
        #[inline(always)]
        || {
            let rows = simplex.rows;
            let (own, mut columns): (Vec<u32>, Vec<u32>) =
                heads.iter().partition(|&&head| (head as usize) < rows);
            let mut is_vacant = vec![true; rows];
            for &row in own.iter() {
                is_vacant[row as usize] = false;
            }
            let mut vacancies: Vec<usize> = (0..rows).filter(|&row| is_vacant[row]).collect();
            simplex.basis = Basis::of_rows(rows);
            columns.sort_by_key(|&variable| simplex.rows_of[variable as usize - rows].len());
            for row in 0..rows {
                simplex.places[row] = row as u32;
            }
            for variable in columns.into_iter().map(|variable| variable as usize) {
                DenseForm::express(simplex, variable, 0);
                let size = |index: &usize| simplex.entering[vacancies[*index]].abs();
                let largest = (0..vacancies.len()).max_by(|a, b| size(a).total_cmp(&size(b)));
                if let Some(index) = largest.filter(|index| size(index) > 1e-6) {
                    let place = vacancies.swap_remove(index);
                    DenseForm::read_pivot_row(simplex, place);
                    DenseForm::exchange(simplex, variable, place, simplex.entering[place], 0.0, 0.0);
                    simplex.seat(variable, place);
                }
                if meter.spend(((simplex.pivot_row.len() + 16) * rows / 8) as u64).is_err() {
                    break;
                }
            }
            for place in 0..rows {
                let cost = simplex.costs[simplex.basis.heads[place] as usize];
                if cost != 0.0 {
                    DenseForm::read_pivot_row(simplex, place);
                    for &(row, value) in simplex.pivot_row.iter() {
                        simplex.basis.prices[row as usize] += cost * value;
                    }
                }
            }
            simplex.basis.age = 0;
        },
    )
}
