//! A square grid of matches: take the fewest, so that no square of any size stays whole.
//!
//! Each whole square is an item, and each match an option that covers the squares along which it lies.
//!
//! ```
//! use pavane_puzzles::matches::Grid;
//!
//! let fewest = Grid::new(3, &[])?.destroy(&pavane::Settings::default()).complete()?;
//! assert_eq!(fewest.expect("taking all will do").chosen.len(), 6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use pavane::{ItemKind, Limits, Outcome, Problem, Settings, Stop};

use crate::error::bail;
use crate::fewest::fewest_within;
use crate::limits::{BYTES_PER_ONE, to_the_end};
use crate::names::name_briefly;
use crate::{Fewest, Result};

/// The longest side, in matches.
pub const LONGEST_SIDE: usize = 100;

/// A grid of `2n(n + 1)` matches, numbered from 0 in reading order: `n` across, `n + 1` upright, and so on.
#[derive(Clone, Debug)]
pub struct Grid {
    side: usize,
    present: Vec<bool>,
}

impl Grid {
    /// A grid of `side` by `side` small squares, less the `missing` matches.
    pub fn new(side: usize, missing: &[usize]) -> Result<Self> {
        if side > LONGEST_SIDE {
            bail!("a grid of matches may be at most {LONGEST_SIDE} squares wide, not {side}");
        }
        let mut present = vec![true; 2 * side * (side + 1)];
        for &index in missing {
            if index >= present.len() {
                bail!("a {side}x{side} grid has only {} matches", present.len());
            }
            present[index] = false;
        }
        Ok(Self { side, present })
    }

    /// The matches round the square of `size` whose top left corner is at `row` and `column`.
    fn outline(&self, row: usize, column: usize, size: usize) -> impl Iterator<Item = usize> + Clone {
        let across = |row: usize, column: usize| row * (2 * self.side + 1) + column;
        let upright = move |row: usize, column: usize| across(row, column) + self.side;
        (0..size).flat_map(move |step| {
            let r = row + step;
            let c = column + step;
            [across(row, c), across(row + size, c), upright(r, column), upright(r, column + size)]
        })
    }

    /// The grid as a minimum cover, with an option for each match in order.
    pub fn problem(&self) -> Problem {
        to_the_end(|limits| self.problem_within(limits))
    }

    pub(crate) fn problem_within(&self, limits: &Limits) -> Result<Problem, Stop> {
        let mut memory = limits.reserve(0)?;
        let mut ones = 0;
        const FITS: &str = "the longest side makes a valid problem";
        let mut problem = Problem::new();
        let mut squares_along = vec![Vec::new(); self.present.len()];
        for size in 1..=self.side {
            limits.check()?;
            let places = self.side + 1 - size;
            for (row, column) in (0..places * places).map(|place| (place / places, place % places)) {
                if self.outline(row, column, size).all(|index| self.present[index]) {
                    let square = problem.add_item(ItemKind::ONCE).expect(FITS);
                    ones += 4 * size;
                    memory.resize(2 * ones * BYTES_PER_ONE)?;
                    name_briefly(&mut problem, square, &format!("r{}c{}s{size}", row + 1, column + 1));
                    for index in self.outline(row, column, size) {
                        squares_along[index].push(square);
                    }
                }
            }
        }
        for squares in squares_along {
            limits.check()?;
            problem.add_option(squares).expect(FITS);
        }
        Ok(problem)
    }

    /// The fewest matches to take.
    pub fn destroy(&self, settings: &Settings) -> Outcome<Option<Fewest<usize>>> {
        let limits = Limits::start(settings);
        fewest_within(self.problem_within(&limits), &limits, |option| option)
    }
}
