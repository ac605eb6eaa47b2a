//! What groups and links rule out, in all lanes at once.
//!
//! Each revision gives the lanes in which it found its constraint broken. Where all its cells have one digit,
//! it cannot miss that.

use fearless_simd::prelude::*;

use super::network::{Digits, Distinct, Link, MOST_DIGITS};
use super::vector::{Lanes, lanes_of, settled};

#[inline(always)]
fn union<S: Simd>(simd: S, grid: &[Lanes<S>], cells: &[usize]) -> Lanes<S> {
    let mut union = Lanes::splat(simd, 0);
    for &cell in cells {
        union |= grid[cell];
    }
    union
}

/// Keeps a cell to a digit that has no other place. Two such digits leave it none.
#[inline(always)]
pub(super) fn keep_hidden<S: Simd>(digits: Lanes<S>, hidden: Lanes<S>) -> Lanes<S> {
    (digits & hidden).simd_eq(0).select(digits, settled(digits & hidden))
}

/// How often each digit occurs among the candidates of some cells.
#[derive(Clone, Copy)]
pub(super) struct Occurrences<S: Simd> {
    pub(super) once: Lanes<S>,
    pub(super) twice: Lanes<S>,
    /// As the only digit of a cell, and of two cells.
    pub(super) placed: Lanes<S>,
    repeated: Lanes<S>,
}

impl<S: Simd> Occurrences<S> {
    /// Counts only the digits `among` some.
    #[inline(always)]
    pub(super) fn count(grid: &[Lanes<S>], cells: &[usize], among: Lanes<S>) -> Self {
        let none = Lanes::splat(among.simd, 0);
        let mut seen = Self { once: none, twice: none, placed: none, repeated: none };
        for &cell in cells {
            let digits = grid[cell] & among;
            seen.twice |= seen.once & digits;
            seen.once |= digits;
            seen.repeated |= seen.placed & settled(digits);
            seen.placed |= settled(digits);
        }
        seen
    }
}

/// Which sets of a group were found to fit.
pub(super) struct Fitting<S: Simd> {
    /// For each set, the lanes in which it does.
    pub(super) lanes: Vec<u32>,
    pub(super) count: Lanes<S>,
}

impl Distinct {
    /// Also gives the digits that the group lacks or repeats, and notes which of its sets fit.
    #[inline(always)]
    pub(super) fn revise<S: Simd>(
        &self,
        simd: S,
        grid: &mut [Lanes<S>],
        side: usize,
        fitting: &mut Fitting<S>,
    ) -> (u32, Lanes<S>) {
        let none = Lanes::splat(simd, 0);
        let all = Lanes::splat(simd, Digits::MAX >> (MOST_DIGITS - side));
        let seen = Occurrences::count(grid, &self.cells, !none);
        let needed = match &self.sets {
            Some(sets) => self.keep_to_sets(sets, grid, seen, all, fitting),
            None if self.cells.len() == side => all,
            None => none,
        };
        let hidden = needed & !seen.twice & !seen.placed;
        let mut least = all;
        for &cell in &self.cells {
            let digits = keep_hidden(grid[cell] & !seen.placed | settled(grid[cell]), hidden);
            least = least.min(digits);
            grid[cell] = digits;
        }
        for shadow in &self.shadows {
            let kept = !needed | union(simd, grid, &shadow.unseen);
            for &cell in &shadow.watchers {
                grid[cell] &= kept;
            }
        }
        let culprits = seen.repeated | needed & !seen.once;
        (lanes_of(culprits.simd_ne(0) | least.simd_eq(0)), culprits)
    }

    /// Leaves each cell the digits that it has in some set that fits, after a round of singles within that set.
    /// Gives the digits that are in all such sets.
    #[inline(always)]
    fn keep_to_sets<S: Simd>(
        &self,
        sets: &[Digits],
        grid: &mut [Lanes<S>],
        seen: Occurrences<S>,
        all: Lanes<S>,
        fitting: &mut Fitting<S>,
    ) -> Lanes<S> {
        let simd = all.simd;
        let none = Lanes::splat(simd, 0);
        let mut wanted = seen.placed;
        for rest in &self.rests {
            wanted |= all & !union(simd, grid, rest);
        }
        let mut needed = all;
        let mut kept = [none; MOST_DIGITS];
        let mut count = none;
        for (&set, lanes) in sets.iter().zip(&mut fitting.lanes) {
            *lanes = 0;
            let set = Lanes::splat(simd, set);
            let mut fits = (set & !seen.once | wanted & !set).simd_eq(0);
            // The lanes are close kin, so most sets are out in all of them.
            if !fits.any_true() {
                continue;
            }
            let within = Occurrences::count(grid, &self.cells, set);
            let mut least = set;
            for &cell in &self.cells {
                least = least.min(grid[cell] & set);
            }
            fits &= least.simd_ne(0) & within.repeated.simd_eq(0);
            *lanes = lanes_of(fits);
            count = fits.select(count + 1, count);
            needed = fits.select(needed & set, needed);
            let set = fits.select(set, none);
            for (&cell, kept) in self.cells.iter().zip(&mut kept) {
                let digits = grid[cell] & set;
                *kept |= keep_hidden(digits & !within.placed | settled(digits), !seen.twice);
            }
        }
        for (&cell, &kept) in self.cells.iter().zip(&kept) {
            grid[cell] = kept;
        }
        fitting.count = count;
        needed
    }
}

impl Link {
    #[inline(always)]
    pub(super) fn revise<S: Simd>(&self, simd: S, grid: &mut [Lanes<S>], side: usize) -> u32 {
        let digits = grid[self.from];
        let mut kept = Lanes::splat(simd, 0);
        let mut digit = Lanes::splat(simd, 1);
        for &partners in &self.partners[..side] {
            kept = (digits & digit).simd_eq(0).select(kept, kept | partners);
            digit += digit;
        }
        let mut least = kept;
        for &cell in &self.to {
            grid[cell] &= kept;
            least = least.min(grid[cell]);
        }
        lanes_of(least.simd_eq(0))
    }
}
