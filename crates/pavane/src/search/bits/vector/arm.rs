//! Neon, on 64-bit Arm.

use std::arch::aarch64::*;
use std::arch::is_aarch64_feature_detected;

macro_rules! on_bytes {
    ($operation:ident, $a:expr, $b:expr) => {
        vreinterpretq_u64_u8($operation(vreinterpretq_u8_u64($a), vreinterpretq_u8_u64($b)))
    };
}

instruction_set! {
    Neon: is_aarch64_feature_detected("neon");
    uint64x2_t, 2, 31;

    fn splat(word: u64) -> uint64x2_t { vdupq_n_u64(word) }
    fn load(words: &[u64]) -> uint64x2_t { vld1q_u64(words[..2].as_ptr()) }
    fn store(vector: uint64x2_t, words: &mut [u64]) { vst1q_u64(words[..2].as_mut_ptr(), vector) }
    fn or(a: uint64x2_t, b: uint64x2_t) -> uint64x2_t { vorrq_u64(a, b) }
    // Each byte keeps its own sum.
    fn tally(tally: uint64x2_t, words: uint64x2_t, mask: u64) -> uint64x2_t {
        let counts = vcntq_u8(vreinterpretq_u8_u64(vandq_u64(words, vdupq_n_u64(mask))));
        vreinterpretq_u64_u8(vaddq_u8(vreinterpretq_u8_u64(tally), counts))
    }
    fn total(tally: uint64x2_t) -> uint64x2_t { vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vreinterpretq_u8_u64(tally)))) }
    fn add(a: uint64x2_t, b: uint64x2_t) -> uint64x2_t { vaddq_u64(a, b) }
    fn lesser(a: uint64x2_t, b: uint64x2_t) -> uint64x2_t { least_halves(a, b) }
    fn improve(best: uint64x2_t, sizes: uint64x2_t, place: u64, flags: uint64x2_t, bit: u64) -> uint64x2_t {
        let key = vorrq_u64(vshlq_n_u64::<16>(sizes), vdupq_n_u64(place));
        least_halves(best, vornq_u64(key, vtstq_u64(flags, vdupq_n_u64(bit))))
    }
    fn above(vector: uint64x2_t, limit: i64) -> u32 {
        let is_above = vcgtq_s64(vreinterpretq_s64_u64(vector), vdupq_n_s64(limit));
        (vgetq_lane_u64::<0>(is_above) & 1 | vgetq_lane_u64::<1>(is_above) & 2) as u32
    }
}

operations! {
    ByteSimd for Neon;

    fn and(a: uint64x2_t, b: uint64x2_t) -> uint64x2_t { vandq_u64(a, b) }
    fn select(mask: uint64x2_t, a: uint64x2_t, b: uint64x2_t) -> uint64x2_t { vbslq_u64(mask, a, b) }
    fn zip(a: uint64x2_t, b: uint64x2_t) -> [uint64x2_t; 2] { [on_bytes!(vzip1q_u8, a, b), on_bytes!(vzip2q_u8, a, b)] }
    fn add_bytes(a: uint64x2_t, b: uint64x2_t) -> uint64x2_t { on_bytes!(vqaddq_u8, a, b) }
    fn subtract_bytes(a: uint64x2_t, b: uint64x2_t) -> uint64x2_t { on_bytes!(vqsubq_u8, a, b) }
    fn least_bytes(a: uint64x2_t, b: uint64x2_t) -> uint64x2_t { on_bytes!(vminq_u8, a, b) }
    fn equal_bytes(a: uint64x2_t, b: uint64x2_t) -> uint64x2_t { on_bytes!(vceqq_u8, a, b) }
}

/// The upper half of a key is all ones or all zeros, so the halves can be compared apart.
#[inline]
#[target_feature(enable = "neon")]
fn least_halves(a: uint64x2_t, b: uint64x2_t) -> uint64x2_t {
    vreinterpretq_u64_u32(vminq_u32(vreinterpretq_u32_u64(a), vreinterpretq_u32_u64(b)))
}
