//! One pass of deductions over every box, for a vector of unrelated nodes at once.

use fearless_simd::prelude::*;

use super::node::{Triads, all_digits};

/// A value for each lane.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Lanes(pub(super) [u16; LANES]);

/// The same on every processor, so that every processor searches alike.
pub(super) const LANES: usize = 32;

/// The nodes in the lanes, and what the last pass learnt of them.
pub(super) struct Board<const B: usize> {
    pub(super) triads: Triads<Lanes, B>,
    /// How many digits all triads hold, summed. Zero in a lane that has not had a pass yet.
    pub(super) size: Lanes,
    /// The band to guess in, as `direction * B + band` in the low three bits.
    pub(super) tightest: Lanes,
}

/// Sets of lanes, a bit each. A lane in none of them needs another pass.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) dead: u32,
    pub(super) solved: u32,
    pub(super) stuck: u32,
}

impl<const B: usize> Board<B> {
    pub(super) fn new() -> Self {
        let zero = Lanes([0; LANES]);
        Self { triads: [[[[zero; B]; B]; B]; 2], size: zero, tightest: zero }
    }

    #[inline(always)]
    pub(super) fn get(&self, lane: usize) -> Triads<u16, B> {
        let mut node = [[[[0; B]; B]; B]; 2];
        let triads = self.triads.as_flattened().as_flattened().as_flattened();
        for (to, from) in node.as_flattened_mut().as_flattened_mut().as_flattened_mut().iter_mut().zip(triads)
        {
            *to = from.0[lane];
        }
        node
    }

    #[inline(always)]
    pub(super) fn set(&mut self, lane: usize, node: &Triads<u16, B>) {
        let triads = self.triads.as_flattened_mut().as_flattened_mut().as_flattened_mut();
        for (to, from) in triads.iter_mut().zip(node.as_flattened().as_flattened().as_flattened()) {
            to.0[lane] = *from;
        }
        self.size.0[lane] = 0;
    }

    /// Revises every box once in the `busy` lanes.
    #[inline(always)]
    pub(super) fn pass<S: Simd>(&mut self, simd: S, busy: u32) -> Findings {
        let width = S::u16s::LEN;
        let mut findings = Findings::default();
        for first in (0..LANES).step_by(width) {
            if u64::from(busy >> first) & ((1 << width) - 1) == 0 {
                continue;
            }
            let zero = S::u16s::splat(simd, 0);
            let mut pass = Pass { simd, first, sizes: [[zero; B]; 2], faults: zero, least: !zero };
            for band in 0..B {
                for stack in 0..B {
                    pass.revise(&mut self.triads, band, stack);
                }
            }
            let settled_band = (B * B * B) as u16;
            let (mut size, mut tightest) = (zero, !zero);
            for (index, &band_size) in pass.sizes.as_flattened().iter().enumerate() {
                size += band_size;
                // A settled band wraps round to the largest key.
                tightest = tightest.min(((band_size - (settled_band + 1)) << 3) | index as u16);
            }
            let before = pass.load(&self.size);
            let bits = |mask: S::mask16s| (mask.to_bitmask() as u32) << first;
            let dead = bits((pass.faults & all_digits::<B>()).simd_ne(0) | pass.least.simd_eq(0));
            let full = bits(size.simd_le(2 * B as u16 * settled_band));
            let still = bits(before.simd_eq(size)) & !dead & busy;
            findings.dead |= dead & busy;
            findings.solved |= still & full;
            findings.stuck |= still & !full;
            pass.store(size, &mut self.size);
            pass.store(tightest, &mut self.tightest);
        }
        findings
    }
}

/// A pass over one machine vector's worth of lanes.
struct Pass<S: Simd, const B: usize> {
    simd: S,
    first: usize,
    sizes: [[S::u16s; B]; 2],
    /// Digits that have no place in some box.
    faults: S::u16s,
    /// Zero where some cell has no digit.
    least: S::u16s,
}

impl<S: Simd, const B: usize> Pass<S, B> {
    #[inline(always)]
    fn load(&self, lanes: &Lanes) -> S::u16s {
        S::u16s::from_slice(self.simd, &lanes.0[self.first..][..S::u16s::LEN])
    }

    #[inline(always)]
    fn store(&self, value: S::u16s, lanes: &mut Lanes) {
        value.store_slice(&mut lanes.0[self.first..][..S::u16s::LEN]);
    }

    /// The triads of one box, less the digits that would leave the band's other boxes no way to share out
    /// the other lines.
    #[inline(always)]
    fn supported(&self, band: &[[Lanes; B]; B], place: usize) -> [S::u16s; B] {
        let mut triads = [[self.least; B]; B];
        for step in 0..B {
            for line in 0..B {
                triads[step][line] = self.load(&band[(place + step) % B][line]);
            }
        }
        let mut kept = triads[0];
        for line in 0..B {
            let (a, b, c) = ((line + 1) % B, (line + 2) % B, (line + 3) % B);
            let (x, y, z) = (triads[1], triads[2], triads[B - 1]);
            kept[line] &= if B == 3 {
                either_way::<S, B>(x, y, a, b)
            } else {
                (z[c] & either_way::<S, B>(x, y, a, b))
                    | (z[b] & either_way::<S, B>(x, y, a, c))
                    | (z[a] & either_way::<S, B>(x, y, b, c))
            };
        }
        kept
    }

    /// Draws what follows in one box from its band, its stack and its own cells.
    #[inline(always)]
    fn revise(&mut self, triads: &mut Triads<Lanes, B>, band: usize, stack: usize) {
        let zero = S::u16s::splat(self.simd, 0);
        let rows = self.supported(&triads[0][band], stack);
        let columns = self.supported(&triads[1][stack], band);
        let mut must = [[zero; B]; 2];
        for i in 0..B {
            must[0][i] = rows[i] & !others::<S, B>(rows, i);
            must[1][i] = columns[i] & !others::<S, B>(columns, i);
        }
        let (mut may, mut placed) = ([[zero; B]; 2], must);
        for i in 0..B {
            for j in 0..B {
                let hidden = must[0][i] & must[1][j];
                let cell = hidden.simd_eq(0).select(rows[i] & columns[j], hidden);
                let single = (cell & (cell - 1)).simd_eq(0).select(cell, zero);
                self.least = self.least.min(cell);
                may[0][i] |= cell;
                may[1][j] |= cell;
                placed[0][i] |= single;
                placed[1][j] |= single;
            }
        }
        for (direction, (band, place)) in [(band, stack), (stack, band)].into_iter().enumerate() {
            let (mut may, mut must) = (may[direction], placed[direction]);
            // A triad holds exactly B digits.
            for i in 0..B {
                must[i] = may[i].count_ones().simd_le(B as u16).select(may[i], must[i]);
                may[i] = must[i].count_ones().simd_eq(B as u16).select(must[i], may[i]);
            }
            let mut present = zero;
            for i in 0..B {
                let triad = may[i] & !others::<S, B>(must, i);
                present |= triad;
                self.sizes[direction][band] += triad.count_ones();
                self.store(triad, &mut triads[direction][band][place][i]);
            }
            self.faults |= !present;
        }
    }
}

/// The digits that two boxes can put in lines `a` and `b`, one in each.
#[inline(always)]
fn either_way<S: Simd, const B: usize>(x: [S::u16s; B], y: [S::u16s; B], a: usize, b: usize) -> S::u16s {
    (x[a] & y[b]) | (x[b] & y[a])
}

/// The union of all sets but one.
#[inline(always)]
fn others<S: Simd, const B: usize>(sets: [S::u16s; B], except: usize) -> S::u16s {
    let mut union = sets[(except + 1) % B];
    for step in 2..B {
        union |= sets[(except + step) % B];
    }
    union
}
