//! The cap on vector instructions, for timing a processor that has fewer.

use std::sync::OnceLock;

named_enum! {
    /// The widest vector instructions that kernels may use. All give the same answers.
    pub enum Vectors {
        /// Only those that every processor of the build's target has.
        Portable = "portable",
        /// Nothing wider than AVX2.
        Avx2 = "avx2",
        /// The best that this processor has.
        Best = "best",
    }
}

impl Vectors {
    /// The cap of this process: the one that the environment variable `PAVANE_VECTORS` names, or else
    /// [`Self::Best`].
    pub fn allowed() -> Self {
        static ALLOWED: OnceLock<Vectors> = OnceLock::new();
        let named = || std::env::var("PAVANE_VECTORS").ok()?.parse().ok();
        if crate::LEAN { Self::Best } else { *ALLOWED.get_or_init(|| named().unwrap_or(Self::Best)) }
    }
}
