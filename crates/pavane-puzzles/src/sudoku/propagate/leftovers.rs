//! The law of leftovers: where some rows or columns nearly coincide with as many jigsaw regions, the cells that only
//! the lines have hold the same digits as those that only the regions have.

use fearless_simd::prelude::*;

use super::cell_set::CellSet;
use super::revise::{Occurrences, keep_hidden};
use super::tuning::MOST_LEFTOVERS;
use super::vector::{Lanes, lanes_of};
use crate::sudoku::groups::Group;

/// Two lists of cells that hold the same digits.
pub(super) struct Leftovers(pub(super) [Vec<usize>; 2]);

impl Leftovers {
    /// Those of each run of rows or columns, where they are few.
    pub(super) fn all(groups: &[Group]) -> Vec<Self> {
        let of_kind = |kind| -> Vec<CellSet> {
            groups.iter().filter(|group| group.kind == kind).map(|group| CellSet::of(&group.cells)).collect()
        };
        let mut regions = of_kind("region");
        if regions.is_empty() {
            return Vec::new();
        }
        let mut found = Vec::new();
        for lines in [of_kind("row"), of_kind("column")] {
            for first in 0..lines.len() {
                let mut band = CellSet::default();
                for (count, &line) in (1..).zip(&lines[first..]) {
                    band = band | line;
                    regions.sort_by_cached_key(|&region| (region - band).len());
                    let nearest =
                        regions[..count].iter().fold(CellSet::default(), |all, &region| all | region);
                    let mut sides = [band - nearest, nearest - band];
                    sides.sort_unstable();
                    if (1..=MOST_LEFTOVERS).contains(&sides[0].len()) && !found.contains(&sides) {
                        found.push(sides);
                    }
                }
            }
        }
        found.into_iter().map(|sides| Self(sides.map(CellSet::cells))).collect()
    }

    /// Gives the lanes in which a cell is left no digit.
    #[inline(always)]
    pub(super) fn revise<S: Simd>(&self, simd: S, grid: &mut [Lanes<S>]) -> u32 {
        let all = Lanes::splat(simd, !0);
        let one = Occurrences::count(grid, &self.0[0], all);
        let other = Occurrences::count(grid, &self.0[1], all);
        let common = one.once & other.once;
        let needed = one.placed | other.placed;
        let mut least = all;
        for (cells, seen) in self.0.iter().zip([one, other]) {
            for &cell in cells {
                grid[cell] = keep_hidden(grid[cell] & common, needed & !seen.twice);
                least = least.min(grid[cell]);
            }
        }
        lanes_of(least.simd_eq(0))
    }
}
