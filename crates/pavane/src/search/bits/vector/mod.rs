//! The few vector operations that the kernel needs, for each instruction set.
//!
//! Left to itself, the compiler splits the counting loop between vector and scalar registers, at a third
//! of the speed.

/// Declares an instruction set by its features and the macro that detects them, and its operations by their intrinsics.
#[allow(unused_macros)]
macro_rules! instruction_set {
    ($name:ident: $detected:ident($($feature:tt),+); $vector:ty, $width:literal, $tallies:expr;
     $(fn $method:ident($($argument:ident: $kind:ty),*) $(-> $result:ty)? $body:block)+) => {
        #[derive(Clone, Copy)]
        pub struct $name(());

        impl $name {
            pub fn detect() -> Option<Self> {
                ($($detected!($feature))&&+).then_some(Self(()))
            }
        }

        impl super::Simd for $name {
            type Vector = $vector;
            const WIDTH: usize = $width;
            const TALLIES: usize = $tallies;

            #[inline(always)]
            #[allow(unused_unsafe)]
            fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
                #[cfg_attr(pavane_lean, optimize(speed), inline(never))]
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

#[cfg(target_arch = "aarch64")]
mod arm;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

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
    #[cfg(target_arch = "aarch64")]
    Neon(arm::Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128(wasm::Simd128),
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
            #[cfg(target_arch = "aarch64")]
            arm::Neon::detect().map(InstructionSet::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            wasm::Simd128::detect().map(InstructionSet::Simd128),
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
            $crate::search::bits::vector::InstructionSet::Portable if $crate::LEAN => unreachable!(),
            $crate::search::bits::vector::InstructionSet::Portable => {
                let $simd = $crate::search::bits::vector::Portable;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            $crate::search::bits::vector::InstructionSet::Avx2($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::search::bits::vector::InstructionSet::Avx512($simd) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::search::bits::vector::InstructionSet::Neon($simd) => $body,
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            $crate::search::bits::vector::InstructionSet::Simd128($simd) => $body,
        }
    };
}
pub(super) use with_simd;
