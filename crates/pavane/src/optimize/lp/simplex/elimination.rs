//! Gaussian elimination of a sparse matrix: singletons first, then by Markowitz's rule.

use super::vector::{NOISE, Term};
use crate::Limits;
use crate::core::lists::Lists;
use crate::optimize::lp::tuning::PIVOT_COLUMNS;
use crate::optimize::memory::fits;

/// A pivot is at least this share of the largest number in its column.
const STABILITY: f64 = 0.1;
/// A column with no larger number depends on the others.
const LEAST_PIVOT: f64 = 1e-7;

/// The work between two looks at the limits.
const LOOK_EVERY: usize = 1_000_000;
/// What a number that elimination adds takes, until it is in both triangles.
const FILL_BYTES: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct LuPivot {
    pub row: u32,
    pub column: u32,
    pub value: f64,
}

/// Rows and columns that have no pivot are the ones that make the matrix singular.
#[derive(Default)]
pub(super) struct Elimination {
    pub pivots: Vec<LuPivot>,
    /// A pivot's row, a later row, and the multiple of the first that was taken from the second.
    pub lower: Vec<(u32, u32, f64)>,
    /// A pivot's row, a later column, and the number that was left there.
    pub upper: Vec<(u32, u32, f64)>,
    pub work: usize,
}

impl Elimination {
    /// At a limit it ends early, as if the columns that are left depended on the others.
    pub fn new(rows: usize, columns: &Lists<Term>, limits: &Limits) -> Self {
        let mut elimination = Self { work: 25 * columns.values().len() + 10 * rows, ..Self::default() };
        let (row_sizes, column_sizes) = elimination.take_singletons(rows, columns);
        let rest = |(entries, size): (&[Term], u32)| -> Vec<Term> {
            let entries = entries.iter().copied().take_while(|_| size > 0);
            entries.filter(|&(row, _)| row_sizes[row as usize] > 0).collect()
        };
        if column_sizes.iter().any(|&size| size > 0) {
            Nucleus::new(rows, columns.iter().zip(column_sizes).map(rest).collect())
                .eliminate(&mut elimination, limits);
        }
        elimination
    }

    /// Pivots that change no number. Gives the entries left in each row and in each column.
    fn take_singletons(&mut self, rows: usize, columns: &Lists<Term>) -> (Vec<u32>, Vec<u32>) {
        let entries = (0..)
            .zip(columns.iter())
            .flat_map(|(column, entries)| entries.iter().map(move |&(row, value)| (row, (column, value))));
        let lines = [&Lists::grouped(rows, (0, 0.0), entries), columns];
        let mut sizes = lines.map(|lines| Vec::from_iter(lines.iter().map(|line| line.len() as u32)));
        // Taking a singleton column makes no singleton row, nor the reverse.
        for (own, other) in [(1, 0), (0, 1)] {
            let mut ready: Vec<u32> =
                (0..).zip(&sizes[own]).filter(|&(_, &size)| size == 1).map(|(line, _)| line).collect();
            let mut next = 0;
            while let Some(&line) = ready.get(next) {
                next += 1;
                let mut left =
                    lines[own][line as usize].iter().filter(|entry| sizes[other][entry.0 as usize] > 0);
                let Some(&(cross, value)) = left.next().filter(|_| sizes[own][line as usize] == 1) else {
                    continue;
                };
                sizes[own][line as usize] = 0;
                sizes[other][cross as usize] = 0;
                let (row, column) = if own == 1 { (cross, line) } else { (line, cross) };
                self.pivots.push(LuPivot { row, column, value });
                for &(neighbour, entry) in &lines[other][cross as usize] {
                    let size = &mut sizes[own][neighbour as usize];
                    if *size > 0 {
                        *size -= 1;
                        ready.extend((*size == 1).then_some(neighbour));
                        match own {
                            1 => self.upper.push((row, neighbour, entry)),
                            _ => self.lower.push((row, neighbour, entry / value)),
                        }
                    }
                }
            }
        }
        sizes.into()
    }
}

/// What is left when no singleton is.
struct Nucleus {
    columns: Vec<Vec<Term>>,
    /// The columns that have, or once had, an entry in each row.
    rows: Vec<Vec<u32>>,
    row_sizes: Vec<u32>,
    /// The columns that have, or once had, each length.
    by_length: Vec<Vec<u32>>,
    shortest: usize,
}

impl Nucleus {
    fn new(rows: usize, columns: Vec<Vec<Term>>) -> Self {
        let mut row_sizes = vec![0; rows];
        for &(row, _) in columns.iter().flatten() {
            row_sizes[row as usize] += 1;
        }
        let rows = row_sizes.iter().map(|&size| Vec::with_capacity(2 * size as usize)).collect();
        let mut nucleus = Self { columns, rows, row_sizes, by_length: Vec::new(), shortest: 0 };
        for column in 0..nucleus.columns.len() as u32 {
            for &(row, _) in nucleus.columns[column as usize].iter() {
                nucleus.rows[row as usize].push(column);
            }
            nucleus.file(column);
        }
        nucleus
    }

    fn file(&mut self, column: u32) {
        let length = self.columns[column as usize].len();
        if length > 0 {
            self.by_length.resize_with(self.by_length.len().max(length + 1), Vec::new);
            self.by_length[length].push(column);
            self.shortest = self.shortest.min(length);
        }
    }

    /// The stable entry, in one of the shortest columns, that can cause the least fill.
    fn choose(&mut self) -> Option<LuPivot> {
        loop {
            let filed = self.by_length.get_mut(self.shortest)?;
            let mut best = None::<(u32, LuPivot)>;
            let mut seen = 0;
            while seen < PIVOT_COLUMNS.min(filed.len()) {
                let place = filed.len() - 1 - seen;
                let column = filed[place];
                let entries = &self.columns[filed[place] as usize];
                let largest = || entries.iter().fold(0.0, |largest, entry| entry.1.abs().max(largest));
                let largest = if entries.len() == self.shortest { largest() } else { 0.0 };
                if largest < LEAST_PIVOT {
                    filed.remove(place);
                    continue;
                }
                seen += 1;
                for &(row, value) in entries.iter().filter(|entry| entry.1.abs() >= STABILITY * largest) {
                    if best.is_none_or(|(size, _)| self.row_sizes[row as usize] < size) {
                        best = Some((self.row_sizes[row as usize], LuPivot { row, column, value }));
                    }
                }
            }
            match best {
                Some((_, pivot)) => return Some(pivot),
                None => self.shortest += 1,
            }
        }
    }

    fn eliminate(mut self, done: &mut Elimination, limits: &Limits) {
        let mut multiples = vec![0.0; self.rows.len()];
        let mut seen_in = vec![u32::MAX; self.rows.len()];
        let mut visit = 0;
        let mut fill = 0;
        let mut next_look = done.work + LOOK_EVERY;
        while let Some(pivot) = self.choose() {
            done.pivots.push(pivot);
            let mut below = std::mem::take(&mut self.columns[pivot.column as usize]);
            below.retain(|&(row, _)| row != pivot.row);
            for &(row, value) in &below {
                multiples[row as usize] = value / pivot.value;
                self.row_sizes[row as usize] -= 1;
                done.lower.push((pivot.row, row, value / pivot.value));
            }
            for column in std::mem::take(&mut self.rows[pivot.row as usize]) {
                let entries = &mut self.columns[column as usize];
                let Some(place) = entries.iter().position(|entry| entry.0 == pivot.row) else { continue };
                let (_, above) = entries.swap_remove(place);
                if above.abs() > NOISE {
                    done.upper.push((pivot.row, column, above));
                    visit += 1;
                    for (row, value) in entries.iter_mut() {
                        *value -= multiples[*row as usize] * above;
                        seen_in[*row as usize] = visit;
                    }
                    for &(row, _) in below.iter().filter(|entry| seen_in[entry.0 as usize] != visit) {
                        entries.push((row, -multiples[row as usize] * above));
                        self.rows[row as usize].push(column);
                        self.row_sizes[row as usize] += 1;
                        fill += 1;
                    }
                }
                done.work += 2 * (entries.len() + below.len()) + 25;
                self.file(column);
            }
            for &(row, _) in below.iter() {
                multiples[row as usize] = 0.0;
            }
            done.work += 100;
            if done.work >= next_look {
                next_look = done.work + LOOK_EVERY;
                if limits.check().is_err() || !fits(fill * FILL_BYTES, limits) {
                    break;
                }
            }
        }
    }
}
