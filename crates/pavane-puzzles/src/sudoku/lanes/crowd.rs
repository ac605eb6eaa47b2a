//! Deductions in 32 unrelated nodes at once, one in each lane, box after box.

use fearless_simd::prelude::*;

use super::node::{Guess, Node};
use super::revise::{SETTLED, Signs, revise, tightness};

/// The same on every processor, so that every processor searches alike.
pub(super) const LANES: usize = 32;

/// A value for each lane.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([u16; LANES]);

/// The nodes in the lanes.
pub(super) struct Crowd<const B: usize> {
    /// As `[direction][line][band][stack]`, like a node.
    triads: [[[[Lanes; B]; B]; B]; 2],
    /// The key of the band to guess in.
    tightest: Lanes,
}

/// Sets of lanes, a bit each. A lane in none of them needs another pass.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) dead: u32,
    pub(super) solved: u32,
    pub(super) stuck: u32,
}

/// Runs `$body` for each triad of a node.
macro_rules! for_each_triad {
    (|$direction:ident, $line:ident, $band:ident, $stack:ident| $body:expr) => {
        for $direction in 0..2 {
            for $line in 0..B {
                for $band in 0..B {
                    for $stack in 0..B {
                        $body;
                    }
                }
            }
        }
    };
}

impl<const B: usize> Crowd<B> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        let zero = Lanes([0; LANES]);
        Self { triads: [[[[zero; B]; B]; B]; 2], tightest: zero }
    }

    #[inline(always)]
    pub(super) fn get(&self, lane: usize, node: &mut Node<B>) {
        for_each_triad!(|d, line, band, stack| {
            node.0[d][line][band][stack] = self.triads[d][line][band][stack].0[lane]
        });
    }

    #[inline(always)]
    pub(super) fn set(&mut self, lane: usize, node: &Node<B>) {
        for_each_triad!(|d, line, band, stack| {
            self.triads[d][line][band][stack].0[lane] = node.0[d][line][band][stack]
        });
    }

    /// Makes a guess in a lane that is stuck, and writes the other branch to `later`.
    #[inline(always)]
    pub(super) fn branch(&mut self, lane: usize, later: &mut Node<B>) {
        self.get(lane, later);
        let guess = later.guess(self.tightest.0[lane]);
        later.deny(guess);
        let Guess { digit, direction, line, band, stack } = guess;
        for step in 1..B {
            self.triads[direction][(line + step) % B][band][stack].0[lane] &= !digit;
        }
    }

    /// Revises every box once in the `busy` lanes.
    #[inline(always)]
    pub(super) fn pass<S: Simd>(&mut self, simd: S, busy: u32) -> Findings {
        let width = S::u16s::LEN;
        let zero = S::u16s::splat(simd, 0);
        let mut findings = Findings::default();
        for first in (0..LANES).step_by(width) {
            if u64::from(busy >> first) & ((1 << width) - 1) == 0 {
                continue;
            }
            let mut signs = Signs::new(simd);
            let mut sizes = [[zero; B]; 2];
            for band in 0..B {
                for stack in 0..B {
                    let mut near = [[[zero; B]; B]; 2];
                    for step in 0..B {
                        for line in 0..B {
                            let beside = &self.triads[0][line][band][(stack + step) % B];
                            let below = &self.triads[1][line][(band + step) % B][stack];
                            near[0][step][line] = S::u16s::from_slice(simd, &beside.0[first..][..width]);
                            near[1][step][line] = S::u16s::from_slice(simd, &below.0[first..][..width]);
                        }
                    }
                    let (triads, size) = revise(simd, &near, &mut signs);
                    sizes[0][band] += size[0];
                    sizes[1][stack] += size[1];
                    for (triads, lanes) in triads.iter().zip(&mut self.triads) {
                        for line in 0..B {
                            triads[line].store_slice(&mut lanes[line][band][stack].0[first..][..width]);
                        }
                    }
                }
            }
            let mut tightest = !zero;
            for (index, &size) in sizes.as_flattened().iter().enumerate() {
                tightest = tightest.min(tightness::<S, _, B>(size, zero + index as u16));
            }
            tightest.store_slice(&mut self.tightest.0[first..][..width]);
            let (dead, still) = signs.dead_and_still::<S, B>();
            let settled = (tightest.simd_ge(SETTLED).to_bitmask() as u32) << first;
            let still = (still & !dead) << first & busy;
            findings.dead |= dead << first & busy;
            findings.solved |= still & settled;
            findings.stuck |= still & !settled;
        }
        findings
    }
}
