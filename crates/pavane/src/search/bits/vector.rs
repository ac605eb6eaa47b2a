//! The few vector operations that the kernel needs, for each instruction set.
//!
//! Left to itself, the compiler splits the counting loop between vector and scalar registers, at a third
//! of the speed.

/// An instruction set. Holding a value of it proves that the processor has it.
pub(super) trait Simd: Copy {
    /// `WIDTH` words of 64 bits.
    type Vector: Copy;
    const WIDTH: usize;
    /// How often [`Self::tally`] may add to one vector.
    const TALLIES: usize = usize::MAX;

    /// Runs `kernel`, which must be inlined, with these instructions enabled.
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R;
    fn splat(self, word: u64) -> Self::Vector;
    fn load(self, words: &[u64]) -> Self::Vector;
    fn store(self, vector: Self::Vector, words: &mut [u64]);
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Adds the number of bits in `words & mask`, in a form that only [`Self::total`] reads.
    fn tally(self, tally: Self::Vector, words: Self::Vector, mask: u64) -> Self::Vector;
    fn total(self, tally: Self::Vector) -> Self::Vector;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The lesser of two keys as [`Self::improve`] leaves them.
    fn lesser(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Lowers `best` to `sizes << 16 | place`, which is below 2^32, in the lanes where `flags` has `bit`.
    fn improve(
        self,
        best: Self::Vector,
        sizes: Self::Vector,
        place: u64,
        flags: Self::Vector,
        bit: u64,
    ) -> Self::Vector;
    /// A bit for each lane that is above `limit`, as signed numbers.
    fn above(self, vector: Self::Vector, limit: i64) -> u32;
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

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

#[cfg(target_arch = "x86_64")]
pub(super) mod x86 {
    use std::arch::x86_64::*;

    use super::Simd;

    /// Declares an instruction set by its features, and its operations by their intrinsics.
    macro_rules! instruction_set {
        ($name:ident: $($feature:tt),+; $vector:ty, $width:literal, $tallies:expr;
         $(fn $method:ident($($argument:ident: $kind:ty),*) $(-> $result:ty)? $body:block)+) => {
            #[derive(Clone, Copy)]
            pub struct $name(());

            impl $name {
                pub fn detect() -> Option<Self> {
                    ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
                }
            }

            impl Simd for $name {
                type Vector = $vector;
                const WIDTH: usize = $width;
                const TALLIES: usize = $tallies;

                #[inline(always)]
                fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
                    $(#[target_feature(enable = $feature)])+
                    fn enabled<R>(kernel: impl FnOnce() -> R) -> R {
                        kernel()
                    }
                    // SAFETY: `self` exists only where the features were detected.
                    unsafe { enabled(kernel) }
                }

                $(
                    #[inline(always)]
                    #[allow(unused_unsafe)]
                    fn $method(self, $($argument: $kind),*) $(-> $result)? {
                        // SAFETY: as in `run`. Loads and stores first cut their slice to the vector's length.
                        unsafe { $body }
                    }
                )+
            }
        };
    }

    instruction_set! {
        Avx512: "avx512f", "avx512vl", "avx512bw", "avx512dq", "avx512vpopcntdq", "bmi1", "bmi2", "popcnt";
        __m512i, 8, usize::MAX;

        fn splat(word: u64) -> __m512i { _mm512_set1_epi64(word as i64) }
        fn load(words: &[u64]) -> __m512i { _mm512_loadu_si512(words[..8].as_ptr().cast()) }
        fn store(vector: __m512i, words: &mut [u64]) { _mm512_storeu_si512(words[..8].as_mut_ptr().cast(), vector) }
        fn or(a: __m512i, b: __m512i) -> __m512i { _mm512_or_si512(a, b) }
        fn tally(tally: __m512i, words: __m512i, mask: u64) -> __m512i {
            _mm512_add_epi64(tally, _mm512_popcnt_epi64(_mm512_and_si512(words, _mm512_set1_epi64(mask as i64))))
        }
        fn total(tally: __m512i) -> __m512i { tally }
        fn add(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi64(a, b) }
        fn lesser(a: __m512i, b: __m512i) -> __m512i { _mm512_min_epu64(a, b) }
        fn improve(best: __m512i, sizes: __m512i, place: u64, flags: __m512i, bit: u64) -> __m512i {
            let key = _mm512_or_si512(_mm512_slli_epi64::<16>(sizes), _mm512_set1_epi64(place as i64));
            _mm512_mask_min_epu64(best, _mm512_test_epi64_mask(flags, _mm512_set1_epi64(bit as i64)), best, key)
        }
        fn above(vector: __m512i, limit: i64) -> u32 { _mm512_cmpgt_epi64_mask(vector, _mm512_set1_epi64(limit)).into() }
    }

    instruction_set! {
            Avx2: "avx2", "bmi1", "bmi2", "popcnt";
            __m256i, 4, 31;

            fn splat(word: u64) -> __m256i { _mm256_set1_epi64x(word as i64) }
            fn load(words: &[u64]) -> __m256i { _mm256_loadu_si256(words[..4].as_ptr().cast()) }
            fn store(vector: __m256i, words: &mut [u64]) { _mm256_storeu_si256(words[..4].as_mut_ptr().cast(), vector) }
            fn or(a: __m256i, b: __m256i) -> __m256i { _mm256_or_si256(a, b) }
            // Each half of a byte is looked up in a table, and each byte keeps its own sum.
            fn tally(tally: __m256i, words: __m256i, mask: u64) -> __m256i {
                let table = _mm256_set_epi64x(0x0403_0302_0302_0201, 0x0302_0201_0201_0100, 0x0403_0302_0302_0201, 0x0302_0201_0201_0100);
                let mask = _mm256_set1_epi64x(mask as i64);
    let halves = _mm256_set1_epi8(15);
                let low = _mm256_and_si256(words, _mm256_and_si256(mask, halves));
                let high = _mm256_and_si256(_mm256_srli_epi64::<4>(words), _mm256_and_si256(_mm256_srli_epi64::<4>(mask), halves));
                _mm256_add_epi8(tally, _mm256_add_epi8(_mm256_shuffle_epi8(table, low), _mm256_shuffle_epi8(table, high)))
            }
            fn total(tally: __m256i) -> __m256i { _mm256_sad_epu8(tally, _mm256_setzero_si256()) }
            fn add(a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi64(a, b) }
            // The upper half of a key is all ones or all zeros, so the halves can be compared apart.
            fn lesser(a: __m256i, b: __m256i) -> __m256i { _mm256_min_epu32(a, b) }
            fn improve(best: __m256i, sizes: __m256i, place: u64, flags: __m256i, bit: u64) -> __m256i {
                let key = _mm256_or_si256(_mm256_slli_epi64::<16>(sizes), _mm256_set1_epi64x(place as i64));
                let closed = _mm256_cmpeq_epi64(_mm256_and_si256(flags, _mm256_set1_epi64x(bit as i64)), _mm256_setzero_si256());
                _mm256_min_epu32(best, _mm256_or_si256(key, closed))
            }
            fn above(vector: __m256i, limit: i64) -> u32 {
                _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpgt_epi64(vector, _mm256_set1_epi64x(limit)))) as u32
            }
        }
}

/// The instruction set in use.
#[derive(Clone, Copy)]
pub(crate) struct Kernel(pub(super) InstructionSet);

#[derive(Clone, Copy)]
pub(super) enum InstructionSet {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
}

impl Kernel {
    pub const PORTABLE: Self = Self(InstructionSet::Portable);

    /// Those that this processor has, from the slowest.
    pub fn all() -> impl Iterator<Item = Self> {
        let all = [
            Some(InstructionSet::Portable),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(InstructionSet::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(InstructionSet::Avx512),
        ];
        all.into_iter().flatten().map(Self)
    }

    pub fn best() -> Self {
        Self::all().last().unwrap_or(Self::PORTABLE)
    }
}

/// Evaluates `$body` with `$simd` bound to the kernel's instruction set.
macro_rules! with_simd {
    ($kernel:expr, $simd:ident => $body:expr) => {
        match $kernel.0 {
            $crate::search::bits::vector::InstructionSet::Portable => {
                let $simd = $crate::search::bits::vector::Portable;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            $crate::search::bits::vector::InstructionSet::Avx2($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::search::bits::vector::InstructionSet::Avx512($simd) => $body,
        }
    };
}
pub(super) use with_simd;
