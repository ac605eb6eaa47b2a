//! The deductions in one box, as straight-line code on vectors whose lanes hold unrelated boxes.

use fearless_simd::prelude::*;

use super::node::all_digits;

/// A vector of sets of digits.
pub(super) trait Sets<S: Simd>: SimdInt<S, Element = u16> {}

impl<S: Simd, V: SimdInt<S, Element = u16>> Sets<S> for V {}

/// What revisions have shown so far.
pub(super) struct Signs<V> {
    /// Digits that have no place in some box.
    homeless: V,
    /// Zero where some cell has no digit.
    least: V,
    /// Digits that some triad lost.
    lost: V,
}

impl<V> Signs<V> {
    #[inline(always)]
    pub(super) fn new<S: Simd>(simd: S) -> Self
    where
        V: Sets<S>,
    {
        let zero = V::splat(simd, 0);
        Self { homeless: zero, least: !zero, lost: zero }
    }

    /// The lanes that hold a contradiction, and those where no triad lost a digit.
    #[inline(always)]
    pub(super) fn dead_and_still<S: Simd, const B: usize>(&self) -> (u32, u32)
    where
        V: Sets<S>,
    {
        let dead = (self.homeless & all_digits::<B>()).simd_ne(0) | self.least.simd_eq(0);
        (dead.to_bitmask() as u32, self.lost.simd_eq(0).to_bitmask() as u32)
    }
}

/// Draws what follows in a box from its band, its stack and its own cells.
///
/// `near` holds triads as `[direction][box][line]`, the box itself first. The result is its new triads, and
/// for each direction a sum of their sizes that is exact if none of them changed.
#[inline(always)]
pub(super) fn revise<S: Simd, V: Sets<S>, const B: usize>(
    simd: S,
    near: &[[[V; B]; B]; 2],
    signs: &mut Signs<V>,
) -> ([[V; B]; 2], [V; 2]) {
    let zero = V::splat(simd, 0);
    let rows = supported(&near[0]);
    let columns = supported(&near[1]);
    let mut only = [[zero; B]; 2];
    for i in 0..B {
        only[0][i] = rows[i] & !others(rows, i);
        only[1][i] = columns[i] & !others(columns, i);
    }
    let mut triads = [[zero; B]; 2];
    let mut placed = only;
    for i in 0..B {
        for j in 0..B {
            let hidden = only[0][i] & only[1][j];
            let cell = hidden.simd_eq(0).select(rows[i] & columns[j], hidden);
            let single = (cell & (cell - 1)).simd_eq(0).select(cell, zero);
            signs.least = signs.least.min(cell);
            triads[0][i] |= cell;
            triads[1][j] |= cell;
            placed[0][i] |= single;
            placed[1][j] |= single;
        }
    }
    let mut sizes = [zero; 2];
    for direction in 0..2 {
        let mut may = triads[direction];
        let mut must = placed[direction];
        // A triad holds exactly B digits.
        for i in 0..B {
            let size = may[i].count_ones();
            sizes[direction] += size;
            let is_spare = holds_under::<S, V, B>(must[i]);
            let all_there = is_spare.select(may[i], must[i]);
            must[i] = size.simd_le(B as u16).select(may[i], must[i]);
            may[i] = all_there;
        }
        let mut present = zero;
        for i in 0..B {
            let triad = may[i] & !others(must, i);
            present |= triad;
            signs.lost |= triad ^ near[direction][0][i];
            triads[direction][i] = triad;
        }
        signs.homeless |= !present;
    }
    (triads, sizes)
}

/// The key by which to choose the band to guess in, the least first. Its low three bits are `index`.
#[inline(always)]
pub(super) fn tightness<S: Simd, V: Sets<S>, const B: usize>(band_size: V, index: V) -> V {
    // A settled band wraps round to a key of `SETTLED` or more.
    ((band_size - ((B * B * B) as u16 + 1)) << 3) | index
}

/// A node whose least key is this or more has no band left to guess in.
pub(super) const SETTLED: u16 = 1 << 15;

/// Whether a set has fewer than `B` digits.
#[inline(always)]
fn holds_under<S: Simd, V: Sets<S>, const B: usize>(mut set: V) -> V::Mask {
    // Only the widest vectors come with an instruction that counts bits.
    if S::u16s::LEN == 32 {
        return set.count_ones().simd_lt(B as u16);
    }
    for _ in 1..B {
        set &= set - 1;
    }
    set.simd_eq(0)
}

/// The triads of a band's first box, less the digits that would leave the other boxes no way to share out
/// the other lines.
#[inline(always)]
fn supported<S: Simd, V: Sets<S>, const B: usize>(band: &[[V; B]; B]) -> [V; B] {
    let mut kept = band[0];
    let x = band[1];
    let y = band[2];
    let z = band[B - 1];
    for line in 0..B {
        let a = (line + 1) % B;
        let b = (line + 2) % B;
        let c = (line + 3) % B;
        kept[line] &= if B == 3 {
            either_way(x, y, a, b)
        } else {
            (z[c] & either_way(x, y, a, b))
                | (z[b] & either_way(x, y, a, c))
                | (z[a] & either_way(x, y, b, c))
        };
    }
    kept
}

/// The digits that two boxes can put in lines `a` and `b`, one in each.
#[inline(always)]
fn either_way<S: Simd, V: Sets<S>, const B: usize>(x: [V; B], y: [V; B], a: usize, b: usize) -> V {
    (x[a] & y[b]) | (x[b] & y[a])
}

/// The union of all sets but one.
#[inline(always)]
fn others<S: Simd, V: Sets<S>, const B: usize>(sets: [V; B], except: usize) -> V {
    let mut union = sets[(except + 1) % B];
    for step in 2..B {
        union |= sets[(except + step) % B];
    }
    union
}
