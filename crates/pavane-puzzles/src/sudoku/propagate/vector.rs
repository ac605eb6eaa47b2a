//! Operations on a set of digits in each of 32 lanes.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, mask16x32, u8x16, u8x64, u16x32};

use super::network::Digits;
use crate::sudoku::constraints::digits_of;

pub(super) const LANES: usize = 32;

/// A set of digits, or a small number, in each lane.
pub(super) type Lanes<S> = u16x32<S>;

/// The lanes of a mask, a bit each.
#[inline(always)]
pub(super) fn lanes_of<S: Simd>(mask: mask16x32<S>) -> u32 {
    mask.to_bitmask() as u32
}

/// The places of the bits that are set.
#[inline(always)]
pub(super) fn bits(set: impl Into<u64>) -> impl Iterator<Item = usize> {
    digits_of(set.into()).map(usize::from)
}

#[inline(always)]
pub(super) fn lowest<S: Simd>(digits: Lanes<S>) -> Lanes<S> {
    digits & !(digits - 1)
}

/// The lanes that have several digits.
#[inline(always)]
pub(super) fn is_open<S: Simd>(digits: Lanes<S>) -> mask16x32<S> {
    (digits & (digits - 1)).simd_ne(0)
}

/// The digit of the lanes that have just one, and nothing in the others.
#[inline(always)]
pub(super) fn settled<S: Simd>(digits: Lanes<S>) -> Lanes<S> {
    is_open(digits).select(Lanes::splat(digits.simd, 0), digits)
}

/// Digit `d` becomes `side + 1 - d`. Bits beyond the side are lost.
#[inline(always)]
pub(super) fn mirror<S: Simd>(digits: Lanes<S>, side: usize) -> Lanes<S> {
    digits.reverse_bits() >> (Digits::BITS - side as u32)
}

/// The value of the lowest digit, less one.
#[inline(always)]
pub(super) fn rank<S: Simd>(digits: Lanes<S>) -> i16x32<S> {
    (!digits & (digits - 1)).count_ones().bitcast()
}

/// Makes each lane of two bytes from a table, at indices that are under 16.
#[inline(always)]
pub(super) fn look_up<S: Simd>(table: &[u8; 16], low: Lanes<S>, high: Lanes<S>) -> Lanes<S> {
    let table = u8x64::block_splat(u8x16::from_slice(low.simd, table));
    table.swizzle_dyn_within_blocks((low | high << 8).bitcast::<u8x64<S>>()).bitcast()
}

/// Moves each lane's digits up by its own count, from 0 to 15. It multiplies, since only AVX-512 has that shift.
#[inline(always)]
pub(super) fn raise<S: Simd>(digits: Lanes<S>, count: i16x32<S>) -> Lanes<S> {
    const POWERS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
    let count: Lanes<S> = count.max(0).min(15).bitcast();
    digits * look_up(&POWERS, count, count ^ 8)
}
