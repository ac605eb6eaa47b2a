//! The basis as sparse triangular factors, and a product of the pivots made since.
//!
//! Places in the basis are numbered in the order of elimination, so only rows need to be permuted.

use std::sync::Arc;

use super::elimination::{Elimination, LuPivot};
use super::vector::{Diagonal, NOWHERE, Term, Triangle, Vector};
use crate::Limits;
use crate::core::lists::Lists;
use crate::optimize::lp::tuning::MOST_UPDATES;

/// The basis is `lower · diagonal · upper`.
struct Triangles {
    /// By column, and by row.
    lower: [Triangle; 2],
    upper: [Triangle; 2],
    reciprocals: Diagonal,
    /// The row that was eliminated at each place, and the reverse.
    rows: Vec<u32>,
    places: Vec<u32>,
    work: usize,
}

#[derive(Clone)]
pub(super) struct LuFactors {
    /// Saved bases share these.
    triangles: Arc<Triangles>,
    /// For each pivot since, its place, and what 1 there adds to a column.
    pivoted: Vec<u32>,
    updates: Lists<Term>,
    /// The work that solves have spent on the updates.
    drag: usize,
}

impl LuFactors {
    /// Also gives the column that stands at each place, or else the row whose own variable fills in.
    pub fn new(count: usize, columns: &Lists<Term>, limits: &Limits) -> (Self, Vec<Result<u32, u32>>) {
        let Elimination { mut pivots, lower, upper, work } = Elimination::new(count, columns, limits);
        let mut places = vec![NOWHERE; count];
        let mut column_places = vec![NOWHERE; columns.len()];
        for (place, pivot) in (0..).zip(&pivots) {
            places[pivot.row as usize] = place;
            column_places[pivot.column as usize] = place;
        }
        for (row, place) in (0..).zip(&mut places).filter(|(_, place)| **place == NOWHERE) {
            *place = pivots.len() as u32;
            pivots.push(LuPivot { row, column: NOWHERE, value: -1.0 });
        }
        let lower =
            lower.iter().map(|&(first, row, value)| (places[first as usize], places[row as usize], value));
        let upper = upper.iter().filter(|entry| column_places[entry.1 as usize] != NOWHERE);
        let upper = upper.map(|&(row, column, value)| {
            let place = places[row as usize];
            (column_places[column as usize], place, value / pivots[place as usize].value)
        });
        let both_ways = |entries: Vec<(u32, u32, f64)>| {
            let by_column =
                Triangle::new(count, entries.iter().map(|&(column, row, value)| (column, (row, value))));
            [
                by_column,
                Triangle::new(count, entries.iter().map(|&(column, row, value)| (row, (column, value)))),
            ]
        };
        let lower = both_ways(lower.collect());
        let upper = both_ways(upper.collect());
        let triangles = Triangles {
            work: work + 12 * (lower[0].size() + upper[0].size()) + 20 * count,
            lower,
            upper,
            reciprocals: Diagonal::new(pivots.iter().map(|pivot| pivot.value.recip()).collect()),
            rows: pivots.iter().map(|pivot| pivot.row).collect(),
            places,
        };
        let head = |pivot: &LuPivot| if pivot.column == NOWHERE { Err(pivot.row) } else { Ok(pivot.column) };
        let factors =
            Self { triangles: triangles.into(), pivoted: Vec::new(), updates: Lists::default(), drag: 0 };
        (factors, pivots.iter().map(head).collect())
    }

    /// The work that it took to make the triangles.
    pub fn work(&self) -> usize {
        self.triangles.work
    }

    /// Whether the updates have cost more than `work`.
    pub fn is_stale(&self, work: usize) -> bool {
        self.drag > work || self.pivoted.len() >= MOST_UPDATES
    }

    /// The bytes that a copy takes.
    pub fn bytes(&self) -> usize {
        16 * self.updates.values().len()
    }

    /// Adds to a column that is to be solved for.
    #[inline(always)]
    pub fn load(&self, vector: &mut Vector, row: u32, amount: f64) {
        vector.add(self.triangles.places[row as usize], amount);
    }

    /// Turns a loaded column into its terms in the basis, by place.
    #[inline(always)]
    pub fn solve(&mut self, vector: &mut Vector) {
        vector.substitute::<true>(&self.triangles.lower[0]);
        vector.scale(&self.triangles.reciprocals);
        vector.substitute::<false>(&self.triangles.upper[0]);
        let before = vector.work;
        for (pivot, &place) in self.pivoted.iter().enumerate() {
            let value = vector.get(place);
            if value.abs() > super::vector::NOISE {
                vector.add_multiple(value, &self.updates[pivot]);
            }
        }
        vector.work += self.pivoted.len();
        self.drag += vector.work - before;
    }

    /// Multiplies `vector`, by place, into the inverse. Shows `visit` the product by row, and clears `vector`.
    #[inline(always)]
    pub fn solve_transposed(&mut self, vector: &mut Vector, mut visit: impl FnMut(u32, f64)) {
        for (&place, update) in self.pivoted.iter().zip(self.updates.iter()).rev() {
            let sum: f64 = update.iter().map(|&(place, value)| value * vector.get(place)).sum();
            if sum != 0.0 {
                vector.add(place, sum);
            }
        }
        let work = self.updates.values().len() + 4 * self.pivoted.len();
        self.drag += work;
        vector.work += work;
        vector.substitute::<true>(&self.triangles.upper[1]);
        vector.scale(&self.triangles.reciprocals);
        vector.substitute::<false>(&self.triangles.lower[1]);
        vector.drain(|place, value| visit(self.triangles.rows[place as usize], value));
    }

    /// Puts a column at `place`, given its terms in the basis. `pivot` is the term at that place.
    #[inline(always)]
    pub fn replace(&mut self, place: u32, pivot: f64, column: &[Term]) {
        let scale = pivot.recip();
        self.pivoted.push(place);
        self.updates.push(
            column.iter().map(|&(at, value)| (at, if at == place { scale - 1.0 } else { -value * scale })),
        );
    }
}
