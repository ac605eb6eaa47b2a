//! WebAssembly's 128-bit vectors. A module cannot ask for them as it runs, so the build decides.

use std::arch::wasm32::*;

macro_rules! is_built_in {
    ($feature:tt) => {
        cfg!(target_feature = $feature)
    };
}

instruction_set! {
    Simd128: is_built_in("simd128");
    v128, 2, 31;

    fn splat(word: u64) -> v128 { u64x2_splat(word) }
    fn load(words: &[u64]) -> v128 { v128_load(words[..2].as_ptr().cast()) }
    fn store(vector: v128, words: &mut [u64]) { v128_store(words[..2].as_mut_ptr().cast(), vector) }
    fn or(a: v128, b: v128) -> v128 { v128_or(a, b) }
    // Each byte keeps its own sum.
    fn tally(tally: v128, words: v128, mask: u64) -> v128 { u8x16_add(tally, u8x16_popcnt(v128_and(words, u64x2_splat(mask)))) }
    fn total(tally: v128) -> v128 {
        let halves = u32x4_extadd_pairwise_u16x8(u16x8_extadd_pairwise_u8x16(tally));
        u64x2_shr(u64x2_add(halves, u64x2_shl(halves, 32)), 32)
    }
    fn add(a: v128, b: v128) -> v128 { u64x2_add(a, b) }
    // The upper half of a key is all ones or all zeros, so the halves can be compared apart.
    fn lesser(a: v128, b: v128) -> v128 { u32x4_min(a, b) }
    fn improve(best: v128, sizes: v128, place: u64, flags: v128, bit: u64) -> v128 {
        let key = v128_or(u64x2_shl(sizes, 16), u64x2_splat(place));
        u32x4_min(best, v128_or(key, u64x2_eq(v128_and(flags, u64x2_splat(bit)), u64x2_splat(0))))
    }
    fn above(vector: v128, limit: i64) -> u32 { i64x2_bitmask(i64x2_gt(vector, i64x2_splat(limit))).into() }
}

operations! {
    ByteSimd for Simd128;

    fn and(a: v128, b: v128) -> v128 { v128_and(a, b) }
    fn select(mask: v128, a: v128, b: v128) -> v128 { v128_bitselect(a, b, mask) }
    fn zip(a: v128, b: v128) -> [v128; 2] { [u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(a, b),
         u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(a, b)] }
    fn add_bytes(a: v128, b: v128) -> v128 { u8x16_add_sat(a, b) }
    fn subtract_bytes(a: v128, b: v128) -> v128 { u8x16_sub_sat(a, b) }
    fn least_bytes(a: v128, b: v128) -> v128 { u8x16_min(a, b) }
    fn equal_bytes(a: v128, b: v128) -> v128 { u8x16_eq(a, b) }
}
