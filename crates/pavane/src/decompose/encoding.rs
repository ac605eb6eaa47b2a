//! How a state keeps what the options chosen so far have done to an item.

use crate::core::instance::{Bounds, Instance, PLAIN};

/// Stands for choosing nothing.
pub(super) const NO_OPTION: u32 = u32::MAX;
/// The widest field, which has room for 184,756 colours.
const MAX_COLOUR_BITS: u32 = 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    /// Any number of options will do.
    Free,
    /// A bit that any option sets. If it is exclusive, only one may.
    Flag { is_exclusive: bool },
    /// A colour sets a pattern that holds no other colour's, and an option with no colour sets every bit.
    Colours { width: u32 },
    /// Counting stops at `cap`. If `is_limit`, so does choosing.
    Count { cap: u32, is_limit: bool },
}

impl Encoding {
    pub fn width(self) -> u32 {
        match self {
            Self::Free => 0,
            Self::Flag { .. } => 1,
            Self::Colours { width } => width,
            Self::Count { cap, .. } => cap.ilog2() + 1,
        }
    }
}

pub(super) struct Encodings {
    /// By item.
    pub items: Vec<Encoding>,
    /// By colour. [`PLAIN`] has none.
    pub patterns: Vec<u64>,
}

impl Encodings {
    /// `None` if an item has too many colours.
    pub fn new(instance: &Instance) -> Option<Self> {
        let mut options = vec![0u32; instance.item_count()];
        let mut colours = vec![Vec::new(); instance.item_count()];
        let mut patterns = vec![0; instance.colour_count as usize + 1];
        for entry in instance.ones() {
            options[entry.item as usize] += 1;
            if entry.colour != PLAIN && std::mem::replace(&mut patterns[entry.colour as usize], 1) == 0 {
                colours[entry.item as usize].push(entry.colour);
            }
        }
        let mut items = Vec::with_capacity(options.len());
        for ((&Bounds { min, max }, options), colours) in instance.bounds.iter().zip(options).zip(colours) {
            let is_limit = max < options;
            items.push(match if is_limit { max } else { min } {
                0 => Encoding::Free,
                _ if !colours.is_empty() => {
                    let width =
                        (2..=MAX_COLOUR_BITS).find(|&width| half_set_count(width) >= colours.len())?;
                    for (colour, pattern) in colours.into_iter().zip(half_set(width)) {
                        patterns[colour as usize] = pattern;
                    }
                    Encoding::Colours { width }
                }
                1 if min <= 1 => Encoding::Flag { is_exclusive: max == 1 },
                cap => Encoding::Count { cap, is_limit },
            });
        }
        Some(Self { items, patterns })
    }
}

/// The numbers of `width` bits that have half of them set, ascending.
fn half_set(width: u32) -> impl Iterator<Item = u64> {
    (0..1u64 << width).filter(move |pattern| pattern.count_ones() == width / 2)
}

fn half_set_count(width: u32) -> usize {
    (0..width as usize / 2).fold(1, |count, taken| count * (width as usize - taken) / (taken + 1))
}

/// Takes the first `width` free bits in a row that lie in one word. Returns that word and their shift.
pub(super) fn claim(taken: &mut [u64], width: u32) -> Option<(usize, u32)> {
    let mask = (1u64 << width) - 1;
    let mut places = (0..taken.len()).flat_map(|word| (0..=64 - width).map(move |shift| (word, shift)));
    let (word, shift) = places.find(|&(word, shift)| taken[word] & mask << shift == 0)?;
    taken[word] |= mask << shift;
    Some((word, shift))
}

#[inline(always)]
pub(super) fn hash(state: &[u64]) -> u64 {
    let sum = state
        .iter()
        .fold(0, |sum: u64, &word| (sum.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    (sum ^ sum >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}
