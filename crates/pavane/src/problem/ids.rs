//! Typed indices, so that items, options and colours cannot be mixed up.

use std::num::NonZeroU32;

macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(transparent)]
        pub struct $name(u32);

        impl $name {
            /// The one at `index`, counted from 0. An index past 32 bits is in no problem.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(if index > u32::MAX as usize { u32::MAX } else { index as u32 })
            }

            /// Its place, counted from 0.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

index_type! {
    /// An item: a column of the matrix, something to cover.
    ItemId
}

index_type! {
    /// An option: a row of the matrix, a set of items.
    OptionId
}

/// A colour that options may give to a secondary item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Colour(NonZeroU32);

impl Colour {
    /// The colour at `index`, counted from 0.
    ///
    /// # Panics
    /// If `index` is 2^32 - 1 or more.
    pub const fn new(index: usize) -> Self {
        assert!(index < u32::MAX as usize, "a colour's index must be below 2^32 - 1");
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// Its place, counted from 0.
    pub const fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}
