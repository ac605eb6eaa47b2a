//! Plain Rust, for any processor.

use std::array::from_fn;

use super::Simd;

#[derive(Clone, Copy)]
pub struct Portable;

impl Simd for Portable {
    type Vector = [u64; 2];
    const WIDTH: usize = 2;
    const FEWEST_BYTES: usize = 5;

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

    #[inline(always)]
    fn and(self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        [a[0] & b[0], a[1] & b[1]]
    }

    #[inline(always)]
    fn select(self, mask: [u64; 2], a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        self.or(self.and(mask, a), self.and(mask.map(|word| !word), b))
    }

    #[inline(always)]
    fn zip(self, a: [u64; 2], b: [u64; 2]) -> [[u64; 2]; 2] {
        let both = [bytes(a), bytes(b)];
        [0, 8].map(|half| words(from_fn(|place| both[place % 2][half + place / 2])))
    }

    #[inline(always)]
    fn add_bytes(self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        each_byte(a, b, u8::saturating_add)
    }

    #[inline(always)]
    fn subtract_bytes(self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        each_byte(a, b, u8::saturating_sub)
    }

    #[inline(always)]
    fn least_bytes(self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        each_byte(a, b, u8::min)
    }

    #[inline(always)]
    fn equal_bytes(self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        each_byte(a, b, |a, b| if a == b { u8::MAX } else { 0 })
    }
}

#[inline(always)]
fn bytes(words: [u64; 2]) -> [u8; 16] {
    from_fn(|place| words[place / 8].to_le_bytes()[place % 8])
}

#[inline(always)]
fn words(bytes: [u8; 16]) -> [u64; 2] {
    from_fn(|word| u64::from_le_bytes(from_fn(|place| bytes[8 * word + place])))
}

#[inline(always)]
fn each_byte(a: [u64; 2], b: [u64; 2], operation: impl Fn(u8, u8) -> u8) -> [u64; 2] {
    let [a, b] = [a, b].map(bytes);
    words(from_fn(|place| operation(a[place], b[place])))
}
