//! The classic symmetries that keep some extra groups, such as the 96 of Sudoku X.

use pavane::{Limits, Meter, Reservation};

use crate::Failure;
use crate::error::bail;
use crate::sudoku::Rules;

/// The most cells in all listed symmetries together. Sudoku X on 16x16 has 18,432 symmetries of 256 cells.
const MOST_CELLS: usize = 1 << 23;

/// The most partial orders of lines to try in listing them.
const MOST_TRIALS: usize = 20_000_000;

/// Lists the orders of rows and columns that keep the boxes and the extra groups, a row and a column in turn.
pub(super) struct Lines<'a> {
    rules: &'a Rules,
    /// The lines in a band, and in a stack.
    sizes: [usize; 2],
    /// The steps in cell number along the source's rows and columns, which say whether it is transposed.
    steps: [usize; 2],
    orders: [Vec<usize>; 2],
    /// For each cell, the first cell that is in the same extra groups.
    kinds: Vec<usize>,
    /// For each cell, how many extra groups it is in.
    counts: Vec<usize>,
    sources: Vec<u16>,
    memory: Reservation<'a>,
    trials: usize,
    meter: Meter<'a>,
}

impl<'a> Lines<'a> {
    /// For each such order, the cell that goes to each cell.
    pub(super) fn list(rules: &'a Rules, sizes: [usize; 2], limits: &'a Limits) -> Result<Vec<u16>, Failure> {
        let side = rules.side();
        let extras_of = |cell| rules.extras().iter().map(|extra| extra.contains(&cell)).collect::<Vec<_>>();
        let extras: Vec<_> = (0..rules.cell_count()).map(extras_of).collect();
        let kinds =
            extras.iter().map(|own| extras.iter().position(|other| other == own).unwrap_or(0)).collect();
        let counts = extras.iter().map(|own| own.iter().filter(|&&is_in| is_in).count()).collect();
        let orders = Default::default();
        let mut lines = Self {
            rules,
            sizes,
            steps: [side, 1],
            orders,
            kinds,
            counts,
            sources: Vec::new(),
            memory: limits.reserve(0)?,
            trials: 0,
            meter: limits.meter(),
        };
        lines.extend(&[])?;
        if sizes[0] == sizes[1] {
            lines.steps.reverse();
            lines.extend(&[])?;
        }
        Ok(lines.sources)
    }

    fn source(&self, row: usize, column: usize) -> usize {
        self.orders[0][row] * self.steps[0] + self.orders[1][column] * self.steps[1]
    }

    /// `matched` pairs the kinds of the cells so far with those of their sources, which must be one to one.
    fn extend(&mut self, matched: &[(usize, usize)]) -> Result<(), Failure> {
        let side = self.rules.side();
        let way = usize::from(self.orders[0].len() > self.orders[1].len());
        let at = self.orders[way].len();
        if at == side {
            return self.keep();
        }
        let size = self.sizes[way];
        let lines = if at.is_multiple_of(size) {
            0..side
        } else {
            (self.orders[way][at - 1] / size * size)..(self.orders[way][at - 1] / size + 1) * size
        };
        for line in lines {
            if self.orders[way].contains(&line) {
                continue;
            }
            self.trials += 1;
            self.meter.spend(10 * side as u64)?;
            if self.trials > MOST_TRIALS || self.sources.len() > MOST_CELLS {
                bail!("these extra groups leave too many symmetries for a canonical form");
            }
            self.orders[way].push(line);
            let mut matched = matched.to_vec();
            let fits = (0..self.orders[1 - way].len()).all(|other| {
                let (row, column) = if way == 0 { (at, other) } else { (other, at) };
                let pair = (self.kinds[row * side + column], self.kinds[self.source(row, column)]);
                match matched.iter().find(|known| known.0 == pair.0 || known.1 == pair.1) {
                    Some(&known) => known == pair,
                    None => {
                        matched.push(pair);
                        self.counts[pair.0] == self.counts[pair.1]
                    }
                }
            });
            if fits {
                self.extend(&matched)?;
            }
            self.orders[way].pop();
        }
        Ok(())
    }

    fn keep(&mut self) -> Result<(), Failure> {
        let side = self.rules.side();
        let sources: Vec<usize> =
            (0..side * side).map(|cell| self.source(cell / side, cell % side)).collect();
        self.meter.spend(sources.len() as u64)?;
        let is_kept = |extra: &Vec<usize>| {
            let mut cells: Vec<usize> = extra.iter().map(|&cell| sources[cell]).collect();
            cells.sort_unstable();
            self.rules.extras().contains(&cells)
        };
        if self.rules.extras().iter().all(is_kept) {
            self.memory.resize(4 * (self.sources.len() + sources.len()))?;
            self.sources.extend(sources.iter().map(|&cell| cell as u16));
        }
        Ok(())
    }
}
