//! The inverse of the basis, kept explicitly.
//!
//! A row whose own variable is basic has a negated unit vector for its column of the inverse. Only the
//! columns of the other, *tight*, rows are stored. Small covering problems have few of those, and a pivot is then a
//! short run of vector operations with no factors to maintain.

use super::vector::{NOISE, NOWHERE};

#[derive(Default)]
pub(super) struct Inverse {
    rows: usize,
    /// One column of `rows` numbers for each tight row.
    columns: Vec<f64>,
    /// The row that each stored column belongs to.
    tight: Vec<u32>,
    /// Where each row's column is stored, if it is.
    stored_at: Vec<u32>,
}

#[inline(always)]
pub(super) fn add_multiple(sum: &mut [f64], factor: f64, vector: &[f64]) {
    for (sum, value) in sum.iter_mut().zip(vector) {
        *sum += factor * value;
    }
}

impl Inverse {
    /// The inverse of the basis of all rows' own variables.
    pub fn new(rows: usize) -> Self {
        Self { rows, columns: Vec::new(), tight: Vec::new(), stored_at: vec![NOWHERE; rows] }
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.rows = other.rows;
        self.columns.clone_from(&other.columns);
        self.tight.clone_from(&other.tight);
        self.stored_at.clone_from(&other.stored_at);
    }

    /// How many numbers are stored.
    pub fn size(&self) -> usize {
        self.columns.len()
    }

    /// Adds a multiple of a row's column to `sum`. `places` gives each basic variable's place.
    #[inline(always)]
    pub fn add_column(&self, sum: &mut [f64], factor: f64, row: u32, places: &[u32]) {
        match self.stored_at[row as usize] {
            NOWHERE => sum[places[row as usize] as usize] -= factor,
            at => add_multiple(sum, factor, &self.columns[at as usize * self.rows..][..self.rows]),
        }
    }

    /// The stored non-zeros at one place of the basis, each with its row.
    #[inline(always)]
    pub fn read_row(&self, place: usize, entries: &mut Vec<(u32, f64)>) {
        entries.clear();
        let stored = self.tight.iter().zip(self.columns.chunks_exact(self.rows));
        entries
            .extend(stored.map(|(&row, column)| (row, column[place])).filter(|entry| entry.1.abs() > NOISE));
    }

    /// Starts to store the column of a row whose variable is about to leave `place`.
    pub fn tighten(&mut self, row: u32, place: usize) {
        let start = self.columns.len();
        self.columns.resize(start + self.rows, 0.0);
        self.columns[start + place] = -1.0;
        self.stored_at[row as usize] = self.tight.len() as u32;
        self.tight.push(row);
    }

    /// Forgets the column of a row whose variable has entered the basis.
    pub fn loosen(&mut self, row: u32) {
        let at = std::mem::replace(&mut self.stored_at[row as usize], NOWHERE) as usize;
        let last = self.columns.len() - self.rows;
        self.columns.copy_within(last.., at * self.rows);
        self.columns.truncate(last);
        self.tight.swap_remove(at);
        if let Some(&moved) = self.tight.get(at) {
            self.stored_at[moved as usize] = at as u32;
        }
    }

    /// Replaces the basis column at `place`. `entering` is the old inverse times the new column, and
    /// `pivot_row` the old inverse's row at `place`. In the same pass, `overlaps` becomes the product of
    /// each old row of the inverse with that row.
    #[inline(always)]
    pub fn pivot(&mut self, place: usize, entering: &[f64], pivot_row: &[(u32, f64)], overlaps: &mut [f64]) {
        overlaps.fill(0.0);
        for &(row, value) in pivot_row {
            let column = &mut self.columns[self.stored_at[row as usize] as usize * self.rows..][..self.rows];
            let factor = value / entering[place];
            for ((entry, overlap), entering) in column.iter_mut().zip(&mut *overlaps).zip(entering) {
                *overlap += value * *entry;
                *entry -= factor * entering;
            }
            column[place] = factor;
        }
    }
}
