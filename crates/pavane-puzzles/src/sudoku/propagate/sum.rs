//! What a sum rules out, in all lanes at once: by its bounds, and exactly once just two cells are open.
//!
//! A cell with a negative weight is read in a mirror, so that every cell raises the sum as its digit rises.

use fearless_simd::i16x32;
use fearless_simd::prelude::*;

use super::network::{Part, Sum};
use super::vector::{Lanes, is_open, lanes_of, lowest, mirror, raise, rank};

/// The least that the cells of a part add up to, with digits counted from 0 at one end of their range.
#[derive(Clone, Copy)]
pub(super) struct Floor<S: Simd> {
    /// The digits that make it: each cell takes the first that is not below its own lowest, and is still free.
    taken: Lanes<S>,
    sum: i16x32<S>,
    /// The sum if digits could repeat.
    loose: i16x32<S>,
}

impl<S: Simd> Floor<S> {
    #[inline(always)]
    fn add(&mut self, digits: Lanes<S>) {
        let free = !(self.taken | (lowest(digits) - 1));
        self.taken |= lowest(free);
        self.sum += rank(free);
        self.loose += rank(digits);
    }

    /// The digits that are taken, and all up to `slack` above any of them.
    #[inline(always)]
    fn reach(&self, mut slack: i16x32<S>) -> Lanes<S> {
        let mut digits = self.taken;
        for step in [1, 2, 4, 8] {
            digits |= raise(digits, slack.min(step));
            slack -= step;
        }
        digits
    }
}

/// All digits up to `slack` above the lowest.
#[inline(always)]
fn within<S: Simd>(digits: Lanes<S>, slack: i16x32<S>) -> Lanes<S> {
    raise(lowest(digits) << 1, slack) - 1
}

impl Part {
    /// A cell's digits in the order in which they raise the sum, and in the other.
    #[inline(always)]
    fn both_ways<S: Simd>(&self, digits: Lanes<S>, side: usize) -> (Lanes<S>, Lanes<S>) {
        if self.weight > 0 { (digits, mirror(digits, side)) } else { (mirror(digits, side), digits) }
    }

    /// How many steps from digit to digit a slack pays for.
    #[inline(always)]
    fn steps<S: Simd>(&self, slack: i16x32<S>, side: usize) -> i16x32<S> {
        if self.weight.abs() == 1 {
            return slack;
        }
        let mut steps = i16x32::splat(slack.simd, 0);
        for step in 1..side as i16 {
            steps = slack.simd_ge(step * self.weight.abs()).select(steps + 1, steps);
        }
        steps
    }
}

impl Sum {
    /// Gives the lanes in which the total is out of reach. `floors` is room to work in.
    #[inline(always)]
    pub(super) fn revise<S: Simd>(
        &self,
        simd: S,
        grid: &mut [Lanes<S>],
        side: usize,
        floors: &mut Vec<[Floor<S>; 2]>,
    ) -> u32 {
        let none = Lanes::splat(simd, 0);
        let zero = i16x32::splat(simd, 0);
        let top = side as i16;
        // How far the total is above the least sum, and below the greatest.
        let mut above = zero + self.total;
        let mut below = zero - self.total;
        let mut loosely_above = above;
        let mut loosely_below = below;
        let mut open_weight = zero;
        let mut open_digits = none;
        floors.clear();
        for part in &self.parts {
            let weight = part.weight.abs();
            let mut low = Floor { taken: none, sum: zero, loose: zero };
            let mut high = low;
            for &cell in &part.cells {
                let (up, down) = part.both_ways(grid[cell], side);
                low.add(up);
                high.add(down);
                open_weight = is_open(up).select(open_weight + weight, open_weight);
                open_digits = is_open(up).select(open_digits ^ up, open_digits);
            }
            let size = part.cells.len() as i16;
            let (least, most) = if part.weight > 0 { (size, size * top) } else { (-size * top, -size) };
            above -= (low.sum + least) * weight;
            below -= (high.sum - most) * weight;
            loosely_above -= (low.loose + least) * weight;
            loosely_below -= (high.loose - most) * weight;
            floors.push([low, high]);
        }
        // No weight is 2, so these are two cells of weight 1.
        let has_two_open = open_weight.simd_eq(2);
        for (part, [low, high]) in self.parts.iter().zip(floors) {
            let rise = part.steps(loosely_above, side);
            let fall = part.steps(loosely_below, side);
            let is_alone = part.cells.len() == 1;
            let reach = if is_alone { !none } else { low.reach(above) & mirror(high.reach(below), side) };
            for &cell in &part.cells {
                let (up, down) = part.both_ways(grid[cell], side);
                let kept = up & reach & within(up, rise) & mirror(within(down, fall), side);
                // The ranks of the two add up to a known number, so each is the other's mirror image, moved.
                let other = open_digits ^ up;
                let offset = rank(up) + rank(other) + loosely_above - (top - 1);
                let partners = raise(mirror(raise(other, zero - offset), side), offset);
                let kept = (has_two_open & is_open(up)).select(kept & partners, kept);
                grid[cell] = part.both_ways(kept, side).0;
            }
        }
        lanes_of(above.min(below).simd_lt(0))
    }
}
