//! The few vector operations that the kernel needs, for each instruction set.
//!
//! Left to itself, the compiler splits the counting loop between vector and scalar registers, at a third
//! of the speed.

/// Declares an instruction set by its features and the macro that detects them, and its operations by their intrinsics.
#[allow(unused_macros)]
macro_rules! instruction_set {
    ($name:ident: $detected:ident($($feature:tt),+); $vector:ty, $width:literal, $tallies:expr;
     $($operations:tt)+) => {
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

            operations! { $($operations)+ }
        }
    };
}

/// Declares operations by their intrinsics: alone, or as a further trait of an instruction set.
#[allow(unused_macros)]
macro_rules! operations {
    ($trait:ident for $name:ident; $($operations:tt)+) => {
        impl super::$trait for $name {
            operations! { $($operations)+ }
        }
    };
    ($(fn $method:ident($($argument:ident: $kind:ty),*) $(-> $result:ty)? $body:block)+) => {
        $(
            #[inline(always)]
            #[allow(unused_unsafe)]
            fn $method(self, $($argument: $kind),*) $(-> $result)? {
                // SAFETY: `self` exists only where its features were detected. Loads and stores first cut their
                // slice to the vector's length.
                unsafe { $body }
            }
        )+
    };
}

#[cfg(target_arch = "aarch64")]
mod arm;
mod portable;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::sync::OnceLock;

pub(super) use portable::Portable;

use crate::Vectors;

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

    /// The bits that any of the words has.
    #[inline(always)]
    fn union(self, vector: Self::Vector) -> u64 {
        let mut w = [0; 8];
        self.store(vector, &mut w);
        w[0] | w[1] | w[2] | w[3] | w[4] | w[5] | w[6] | w[7]
    }
}

/// An instruction set that counts faster with a byte for each node. AVX-512 counts the bits of words faster still.
pub(super) trait ByteSimd: Simd {
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The bytes of `a` where those of `mask` are all ones, and of `b` where they are zero.
    fn select(self, mask: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Within each 128 bits, takes bytes from `a` and `b` in turn: their lower halves, and then their upper ones.
    fn zip(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    /// These two stop at 255 and at 0.
    fn add_bytes(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn subtract_bytes(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn least_bytes(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// All ones in the bytes that are equal.
    fn equal_bytes(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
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

    /// The fastest that is allowed.
    pub fn best() -> Self {
        static BEST: OnceLock<Kernel> = OnceLock::new();
        let is_allowed = |kernel: &Self| match (Vectors::allowed(), kernel.0) {
            (Vectors::Portable, _) => false,
            #[cfg(target_arch = "x86_64")]
            (Vectors::Avx2, InstructionSet::Avx512(_)) => false,
            _ => true,
        };
        *BEST.get_or_init(|| Self::all().filter(is_allowed).last().unwrap_or(Self::PORTABLE))
    }

    /// Runs plain code, which must be inlined, with the best instructions enabled for the compiler to use.
    #[inline(always)]
    pub fn widest<R>(code: impl FnOnce() -> R) -> R {
        // Elsewhere the build has them all.
        if cfg!(target_arch = "x86_64") { with_simd!(Self::best(), simd => simd.run(code)) } else { code() }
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

/// The same where the kernel is a [`ByteSimd`], and else `None`.
macro_rules! with_bytes {
    ($kernel:expr, $simd:ident => $body:expr) => {
        match $kernel.0 {
            #[cfg(target_arch = "x86_64")]
            $crate::search::bits::vector::InstructionSet::Avx2($simd) => Some($body),
            #[cfg(target_arch = "aarch64")]
            $crate::search::bits::vector::InstructionSet::Neon($simd) => Some($body),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            $crate::search::bits::vector::InstructionSet::Simd128($simd) => Some($body),
            _ => None,
        }
    };
}
pub(super) use with_bytes;
