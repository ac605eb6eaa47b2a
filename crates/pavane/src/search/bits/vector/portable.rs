//! Plain Rust, for any processor.

use super::Simd;

#[derive(Clone, Copy)]
pub struct Portable;

impl Simd for Portable {
    type Vector = [u64; 2];
    const WIDTH: usize = 2;

    #[inline(never)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn splat(self, word: u64) -> [u64; 2] {
        [word; 2]
    }

    #[inline(always)]
    fn load(self, words: &[u64]) -> [u64; 2] {
        [words[0], words[1]]
    }

    #[inline(always)]
    fn store(self, vector: [u64; 2], words: &mut [u64]) {
        words[..2].copy_from_slice(&vector);
    }

    #[inline(always)]
    fn or(self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        [a[0] | b[0], a[1] | b[1]]
    }

    #[inline(always)]
    fn tally(self, tally: [u64; 2], words: [u64; 2], mask: u64) -> [u64; 2] {
        self.add(tally, [(words[0] & mask).count_ones().into(), (words[1] & mask).count_ones().into()])
    }

    #[inline(always)]
    fn total(self, tally: [u64; 2]) -> [u64; 2] {
        tally
    }

    #[inline(always)]
    fn add(self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        [a[0] + b[0], a[1] + b[1]]
    }

    #[inline(always)]
    fn lesser(self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        [a[0].min(b[0]), a[1].min(b[1])]
    }

    #[inline(always)]
    fn improve(self, best: [u64; 2], sizes: [u64; 2], place: u64, flags: [u64; 2], bit: u64) -> [u64; 2] {
        let key = |lane: usize| sizes[lane] << 16 | place | u64::from(flags[lane] & bit != 0).wrapping_sub(1);
        [best[0].min(key(0)), best[1].min(key(1))]
    }

    #[inline(always)]
    fn above(self, vector: [u64; 2], limit: i64) -> u32 {
        u32::from(vector[0] as i64 > limit) | u32::from(vector[1] as i64 > limit) << 1
    }
}
