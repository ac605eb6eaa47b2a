//! Polynomials whose powers lie at even gaps, as rows of coefficients with a few words each.

use num_integer::gcd;

use super::{add_limbs, from_limbs};
use crate::BigUint;

/// A row may be this many times as long as the terms that go into it, and so many longer still.
const GROWTH: u64 = 8;
const SLACK: u64 = 256;

#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// Between the powers of neighbouring coefficients; 0 if there is just one.
    gap: u64,
    pub len: u32,
    pub limbs: u32,
    /// No coefficient's highest word is greater.
    top: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Dense<'a> {
    /// The power of the first coefficient.
    pub low: u128,
    pub shape: Shape,
    pub words: &'a [u64],
}

#[inline(always)]
fn gaps_in(span: u64, gap: u64) -> u64 {
    if gap <= 1 || span == 0 { span } else { span / gap }
}

#[inline(always)]
fn common_gap(gap: u64, other: u64) -> u64 {
    if gap == 1 || other == gap || other == 0 { gap } else { gcd(gap, other) }
}

/// The length of a row with this gap that reaches over `span`, if that is not too long for so many terms.
#[inline(always)]
fn length(span: u128, gap: u64, terms: u64) -> Option<usize> {
    let gaps = gaps_in(u64::try_from(span).ok()?, gap);
    (gaps < GROWTH.saturating_mul(terms).saturating_add(SLACK).min(1 << 31)).then(|| gaps as usize + 1)
}

impl Shape {
    pub const ONE: Self = Self { gap: 0, len: 1, limbs: 1, top: 1 };

    #[inline(always)]
    pub fn words(self) -> usize {
        self.len as usize * self.limbs as usize
    }

    #[inline(always)]
    fn span(self) -> u128 {
        u128::from(self.gap) * u128::from(self.len - 1)
    }

    /// No coefficient has more bits.
    fn bits(self) -> u32 {
        64 * self.limbs - self.top.leading_zeros()
    }

    /// The gap and the length of a product, if that is dense too.
    pub fn of_product(self, other: Self) -> Option<(u64, usize)> {
        let gap = common_gap(self.gap, other.gap);
        Some((gap, length(self.span() + other.span(), gap, u64::from(self.len) * u64::from(other.len))?))
    }
}

/// Appends the row for these terms to `words`, if they lie close enough. They are ascending, from 0.
pub(super) fn pack(terms: &[(u128, BigUint)], words: &mut Vec<u64>) -> Option<Shape> {
    let span = u64::try_from(terms.last()?.0).ok()?;
    let gap = terms.iter().fold(0, |gap, term| common_gap(gap, term.0 as u64));
    let len = length(span.into(), gap, terms.len() as u64)?;
    let largest = terms.iter().map(|term| &term.1).max()?.to_u64_digits();
    let shape = Shape { gap, len: len as u32, limbs: largest.len() as u32, top: *largest.last()? };
    let row = grown(words, shape);
    for (cost, count) in terms {
        add_limbs(
            &mut row[gaps_in(*cost as u64, gap) as usize * largest.len()..][..largest.len()],
            &count.to_u64_digits(),
        );
    }
    Some(shape)
}

/// Appends a row of zeros.
#[inline(always)]
fn grown(words: &mut Vec<u64>, shape: Shape) -> &mut [u64] {
    let start = words.len();
    words.resize(start + shape.words(), 0);
    &mut words[start..]
}

/// Appends the sum's row to `words`, and returns its lowest power. `None` if a part or the sum is not dense.
#[inline(always)]
pub(super) fn sum<'a>(
    parts: impl ExactSizeIterator<Item = Option<Dense<'a>>> + Clone,
    words: &mut Vec<u64>,
) -> Option<(u128, Shape)> {
    let first = parts.clone().next()??;
    if parts.len() == 1 {
        words.extend_from_slice(first.words);
        return Some((first.low, first.shape));
    }
    let mut low = first.low;
    let mut high = 0;
    let mut gap = 0;
    let mut terms = 0;
    let mut limbs = 0;
    // Each part may carry one into the highest word.
    let mut top = 0;
    for part in parts.clone() {
        let Dense { low: own, shape, .. } = part?;
        gap = common_gap(common_gap(gap, shape.gap), u64::try_from(own.abs_diff(first.low)).ok()?);
        low = low.min(own);
        high = high.max(own + shape.span());
        terms += u64::from(shape.len);
        if shape.limbs > limbs {
            limbs = shape.limbs;
            top = parts.len() as u128;
        }
        top += if shape.limbs == limbs { u128::from(shape.top) } else { 0 };
    }
    let len = length(high - low, gap, terms)? as u32;
    let (limbs, top) = u64::try_from(top).map_or((limbs + 1, (top >> 64) as u64), |top| (limbs, top));
    let shape = Shape { gap, len, limbs, top };
    let row = grown(words, shape);
    for part in parts.flatten() {
        part.add_to(
            &mut row[gaps_in((part.low - low) as u64, gap) as usize * limbs as usize..],
            gap,
            limbs as usize,
        );
    }
    Some((low, shape))
}

impl<'a> Dense<'a> {
    fn coefficients(self) -> impl Iterator<Item = &'a [u64]> {
        self.words.chunks_exact(self.shape.limbs as usize)
    }

    /// The powers that occur, ascending, each with its coefficient.
    pub fn terms(self) -> impl Iterator<Item = (u128, BigUint)> {
        let present = (0..).zip(self.coefficients()).filter(|(_, words)| words.iter().any(|&word| word != 0));
        present.map(move |(place, words)| (self.low + place * u128::from(self.shape.gap), from_limbs(words)))
    }

    /// Adds itself to the first coefficients of a row with this gap and so many limbs.
    #[inline(always)]
    fn add_to(self, row: &mut [u64], gap: u64, limbs: usize) {
        let is_alike = self.shape.gap == gap && self.shape.limbs as usize == limbs;
        match limbs {
            1 if is_alike => {
                for (sum, word) in row.iter_mut().zip(self.words) {
                    *sum += word;
                }
            }
            2 if is_alike => self.add_alike::<2>(row),
            3 if is_alike => self.add_alike::<3>(row),
            _ => {
                let step = gaps_in(self.shape.gap, gap).max(1) as usize;
                for (sum, words) in row.chunks_exact_mut(limbs).step_by(step).zip(self.coefficients()) {
                    add_limbs(sum, words);
                }
            }
        }
    }

    #[inline(always)]
    fn add_alike<const LIMBS: usize>(self, row: &mut [u64]) {
        for (sum, words) in row.as_chunks_mut::<LIMBS>().0.iter_mut().zip(self.words.as_chunks::<LIMBS>().0) {
            add_limbs(sum, words);
        }
    }

    /// Multiplies the rows as two long numbers, with room between coefficients (Kronecker's substitution).
    pub fn product(self, other: Self) -> Option<(Shape, Vec<u64>)> {
        let [a, b] = [self.shape, other.shape];
        let (gap, len) = a.of_product(b)?;
        let room = (a.bits() + b.bits() + a.len.min(b.len).ilog2() + 1).div_ceil(64) as usize;
        let spread = |dense: Self| {
            let mut row = vec![0; (gaps_in(dense.shape.span() as u64, gap) as usize + 1) * room];
            dense.add_to(&mut row, gap, room);
            from_limbs(&row)
        };
        let mut row = (spread(self) * spread(other)).to_u64_digits();
        row.resize(len * room, 0);
        let highest = |limb: usize| row.iter().skip(limb).step_by(room).copied().max().unwrap_or(0);
        let (limbs, top) = (1..=room).rev().map(|limbs| (limbs, highest(limbs - 1))).find(|it| it.1 != 0)?;
        let words = row.chunks_exact(room).flat_map(|words| &words[..limbs]).copied().collect();
        Some((Shape { gap, len: len as u32, limbs: limbs as u32, top }, words))
    }
}
