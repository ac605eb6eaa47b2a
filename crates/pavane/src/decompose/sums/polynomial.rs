//! Counts by cost, as polynomials: a solution that costs `c` adds `x^c`.
//!
//! Costs that lie at even gaps make a dense row of coefficients, whatever the gap, and others a sparse list.
//! Adding an option's cost only moves the lowest power, so the coefficients are shared.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_integer::gcd;

use super::{Sums, Term, add_limbs, from_limbs};
use crate::BigUint;

/// A dense row may be this many times as long as the terms that go into it, and so many longer still.
const DENSE_GROWTH: u64 = 8;
const DENSE_SLACK: u64 = 256;
/// What a term of a sparse list takes beside its digits, with its place in the map that sums it.
const SPARSE_BYTES: usize = 120;

#[derive(Clone)]
pub(crate) struct Polynomial {
    /// The power that those of `terms` count from.
    low: u128,
    terms: Terms,
}

#[derive(Clone)]
enum Terms {
    Dense(Dense),
    /// Ascending, and empty for zero.
    Sparse(Arc<[(u128, BigUint)]>),
}

#[derive(Clone)]
struct Dense {
    /// Between the powers of neighbouring coefficients; 0 if there is just one.
    gap: u64,
    len: u32,
    limbs: u32,
    /// No coefficient's highest word is greater.
    top: u64,
    words: Arc<[u64]>,
}

impl Default for Polynomial {
    fn default() -> Self {
        Self { low: 0, terms: Terms::Sparse(Arc::default()) }
    }
}

/// The length of a row with this gap that reaches over `span`, if that is not too long for so many terms.
fn dense_len(span: u128, gap: u64, terms: u64) -> Option<usize> {
    let gaps = gaps_in(u64::try_from(span).ok()?, gap);
    (gaps < (DENSE_GROWTH.saturating_mul(terms).saturating_add(DENSE_SLACK)).min(1 << 31))
        .then(|| gaps as usize + 1)
}

#[inline(always)]
fn gaps_in(span: u64, gap: u64) -> u64 {
    if gap <= 1 { span } else { span / gap }
}

#[inline(always)]
fn common_gap(gap: u64, other: u64) -> u64 {
    if gap == 1 || other == gap || other == 0 { gap } else { gcd(gap, other) }
}

impl Dense {
    fn span(&self) -> u128 {
        u128::from(self.gap) * u128::from(self.len - 1)
    }

    fn coefficients(&self) -> impl Iterator<Item = &[u64]> {
        self.words.chunks_exact(self.limbs as usize)
    }

    /// No coefficient has more bits.
    fn bits(&self) -> u32 {
        64 * self.limbs - self.top.leading_zeros()
    }

    /// The gap and the length of a product, if that is dense too.
    fn product_shape(&self, other: &Self) -> Option<(u64, usize)> {
        let gap = common_gap(self.gap, other.gap);
        Some((gap, dense_len(self.span() + other.span(), gap, u64::from(self.len) * u64::from(other.len))?))
    }

    /// `None` unless the terms lie close together. They are ascending, from 0.
    fn of_terms(terms: &[(u128, BigUint)]) -> Option<Self> {
        let span = terms.last()?.0;
        u64::try_from(span).ok()?;
        let gap = terms.iter().fold(0, |gap, term| common_gap(gap, term.0 as u64));
        let len = dense_len(span, gap, terms.len() as u64)?;
        let largest = terms.iter().map(|term| &term.1).max()?.to_u64_digits();
        let mut words = vec![0; len * largest.len()];
        for (cost, count) in terms {
            let coefficient = &mut words[gaps_in(*cost as u64, gap) as usize * largest.len()..];
            for (word, limb) in coefficient.iter_mut().zip(count.iter_u64_digits()) {
                *word = limb;
            }
        }
        Some(Self {
            gap,
            len: len as u32,
            limbs: largest.len() as u32,
            top: *largest.last()?,
            words: words.into(),
        })
    }

    /// Adds itself to the first coefficients of a row with this gap and so many limbs.
    #[inline(always)]
    fn add_to(&self, row: &mut [u64], gap: u64, limbs: usize) {
        let is_alike = self.gap == gap && self.limbs as usize == limbs;
        match limbs {
            1 if is_alike => {
                for (sum, word) in row.iter_mut().zip(&*self.words) {
                    *sum += word;
                }
            }
            2 if is_alike => {
                for (sum, words) in row.as_chunks_mut::<2>().0.iter_mut().zip(self.words.as_chunks::<2>().0) {
                    add_limbs(sum, words);
                }
            }
            _ => {
                let step = gaps_in(self.gap, gap).max(1) as usize;
                for (sum, words) in row.chunks_exact_mut(limbs).step_by(step).zip(self.coefficients()) {
                    add_limbs(sum, words);
                }
            }
        }
    }
}

impl Polynomial {
    /// One solution of this cost.
    pub fn monomial(cost: u128) -> Self {
        Self { low: cost, terms: Terms::Dense(Dense { gap: 0, len: 1, limbs: 1, top: 1, words: [1].into() }) }
    }

    /// From costs with their counts, in any order and with repeats.
    pub fn from_terms(terms: impl IntoIterator<Item = (u128, BigUint)>) -> Self {
        let mut sums = BTreeMap::<u128, BigUint>::new();
        for (cost, count) in terms.into_iter().filter(|term| term.1 != BigUint::ZERO) {
            *sums.entry(cost).or_default() += count;
        }
        let low = sums.keys().next().copied().unwrap_or(0);
        let terms: Vec<_> = sums.into_iter().map(|(cost, count)| (cost - low, count)).collect();
        Self { low, terms: Dense::of_terms(&terms).map_or_else(|| Terms::Sparse(terms.into()), Terms::Dense) }
    }

    /// The costs that occur, ascending, each with its count.
    pub fn terms(&self) -> Vec<(u128, BigUint)> {
        match &self.terms {
            Terms::Sparse(terms) => {
                terms.iter().map(|(cost, count)| (self.low + cost, count.clone())).collect()
            }
            Terms::Dense(dense) => (0..)
                .zip(dense.coefficients())
                .filter(|(_, words)| words.iter().any(|&word| word != 0))
                .map(|(place, words)| (self.low + place * u128::from(dense.gap), from_limbs(words)))
                .collect(),
        }
    }

    /// The number of solutions of any cost.
    pub fn total(&self) -> BigUint {
        self.terms().into_iter().map(|term| term.1).sum()
    }

    /// The same with `cost` added to every solution.
    #[inline]
    pub fn shifted(&self, cost: u128) -> Self {
        Self { low: self.low + cost, terms: self.terms.clone() }
    }

    /// Also about the work of making it.
    #[inline]
    pub fn bytes(&self) -> usize {
        let term = self.coefficient_bytes() + if self.dense().is_some() { 0 } else { SPARSE_BYTES };
        size_of::<Self>() + 32 + self.len() * term
    }

    #[inline(always)]
    fn len(&self) -> usize {
        match &self.terms {
            Terms::Dense(dense) => dense.len as usize,
            Terms::Sparse(terms) => terms.len(),
        }
    }

    #[inline(always)]
    fn coefficient_bytes(&self) -> usize {
        match &self.terms {
            Terms::Dense(dense) => 8 * dense.limbs as usize,
            Terms::Sparse(terms) => {
                terms.get(terms.len() / 2).map_or(0, |term| 8 + term.1.bits() as usize / 8)
            }
        }
    }

    #[inline(always)]
    fn dense(&self) -> Option<&Dense> {
        if let Terms::Dense(dense) = &self.terms { Some(dense) } else { None }
    }

    /// The sum of the parts, each shifted by a cost.
    #[inline]
    pub fn sum<'a>(parts: impl ExactSizeIterator<Item = (u128, &'a Self)> + Clone) -> Self {
        if let Some((cost, only)) = parts.clone().next().filter(|_| parts.len() == 1) {
            return only.shifted(cost);
        }
        Self::dense_sum(parts.clone())
            .unwrap_or_else(|| Self::from_terms(parts.flat_map(|(cost, part)| part.shifted(cost).terms())))
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self::sum([(0, self), (0, other)].into_iter())
    }

    #[inline(always)]
    fn dense_sum<'a>(parts: impl ExactSizeIterator<Item = (u128, &'a Self)> + Clone) -> Option<Self> {
        let low = parts.clone().map(|(cost, part)| cost + part.low).min()?;
        let mut gap = 0;
        let mut span = 0;
        let mut terms = 0;
        let mut limbs = 0;
        for (cost, part) in parts.clone() {
            let dense = part.dense()?;
            let offset = u64::try_from(cost + part.low - low).ok()?;
            gap = common_gap(common_gap(gap, dense.gap), offset);
            span = span.max(u128::from(offset) + dense.span());
            terms += u64::from(dense.len);
            limbs = limbs.max(dense.limbs);
        }
        let len = dense_len(span, gap, terms)?;
        // Each part may carry one into the highest word.
        let tops = parts.clone().filter_map(|(_, part)| part.dense().filter(|dense| dense.limbs == limbs));
        let top = tops.map(|dense| u128::from(dense.top)).sum::<u128>() + parts.len() as u128;
        let (limbs, top) = u64::try_from(top).map_or((limbs + 1, (top >> 64) as u64), |top| (limbs, top));
        let mut words: Arc<[u64]> = std::iter::repeat_n(0, len * limbs as usize).collect();
        let row = Arc::get_mut(&mut words)?;
        for (cost, part) in parts {
            let start = gaps_in((cost + part.low - low) as u64, gap) as usize * limbs as usize;
            part.dense()?.add_to(&mut row[start..], gap, limbs as usize);
        }
        Some(Self { low, terms: Terms::Dense(Dense { gap, len: len as u32, limbs, top, words }) })
    }

    /// About the most that a product with `other` takes, as it is made.
    pub fn product_bytes(&self, other: &Self) -> usize {
        let coefficient = 2 * (self.coefficient_bytes() + other.coefficient_bytes());
        match self.dense().zip(other.dense()).and_then(|(a, b)| a.product_shape(b)) {
            Some((_, len)) => len * coefficient,
            None => self.len().saturating_mul(other.len()).saturating_mul(SPARSE_BYTES + coefficient),
        }
    }

    /// The counts for two independent problems together, and the work that they took.
    pub fn product(&self, other: &Self) -> (Self, u64) {
        let is_monomial = |it: &Self| it.dense().is_some_and(|dense| *dense.words == [1]);
        if is_monomial(self) || is_monomial(other) {
            let (single, rest) = if is_monomial(self) { (self, other) } else { (other, self) };
            return (rest.shifted(single.low), 10);
        }
        if let Some(product) = self.dense_product(other) {
            let words = product.bytes() as u64 / 8;
            return (product, 200 + 4 * words * words.isqrt());
        }
        let factors = [self.terms(), other.terms()];
        let pairs = factors[0].iter().flat_map(|a| factors[1].iter().map(move |b| (a.0 + b.0, &a.1 * &b.1)));
        (Self::from_terms(pairs), 100 * (1 + factors[0].len() * factors[1].len()) as u64)
    }

    /// Multiplies the rows as two long numbers, with room between coefficients (Kronecker's substitution).
    fn dense_product(&self, other: &Self) -> Option<Self> {
        let [a, b] = [self.dense()?, other.dense()?];
        let (gap, len) = a.product_shape(b)?;
        let room = (a.bits() + b.bits() + a.len.min(b.len).ilog2() + 1).div_ceil(64) as usize;
        let spread = |dense: &Dense| {
            let mut row = vec![0; (gaps_in(dense.span() as u64, gap) as usize + 1) * room];
            dense.add_to(&mut row, gap, room);
            from_limbs(&row)
        };
        let mut row = (spread(a) * spread(b)).to_u64_digits();
        row.resize(len * room, 0);
        let highest = |limb: usize| row.iter().skip(limb).step_by(room).copied().max().unwrap_or(0);
        let (limbs, top) = (1..=room).rev().map(|limbs| (limbs, highest(limbs - 1))).find(|it| it.1 != 0)?;
        let words = row.chunks_exact(room).flat_map(|words| &words[..limbs]).copied().collect();
        let dense = Dense { gap, len: len as u32, limbs: limbs as u32, top, words };
        Some(Self { low: self.low + other.low, terms: Terms::Dense(dense) })
    }
}

#[derive(Default)]
pub(crate) struct Polynomials {
    pub values: Vec<Polynomial>,
    bytes: usize,
}

impl Sums for Polynomials {
    fn of_costs(costs: impl Iterator<Item = u128>) -> Self {
        Self { values: costs.map(Polynomial::monomial).collect(), bytes: 0 }
    }

    fn for_products(_: &Self, _: &Self) -> Self {
        Self::default()
    }

    fn product_bytes(left: &Self, right: &Self) -> usize {
        let [left, right] = [left, right].map(|side| side.values.iter().max_by_key(|value| value.bytes()));
        left.zip(right).map_or(0, |(left, right)| left.product_bytes(right))
    }

    fn add_products(&mut self, len: usize, terms: &[Term], left: &Self, right: &Self) -> u64 {
        self.values.resize(len, Polynomial::default());
        let mut work = 0;
        for term in terms {
            let (product, own) = left.values[term.left as usize].product(&right.values[term.right as usize]);
            let sum = &mut self.values[term.to as usize];
            if sum.len() == 0 {
                *sum = product;
            } else {
                self.bytes -= sum.bytes();
                *sum = sum.plus(&product);
            }
            self.bytes += sum.bytes();
            work += own + sum.bytes() as u64 / 4;
        }
        work
    }

    fn append(&mut self, mut other: Self) {
        self.values.append(&mut other.values);
        self.bytes += other.bytes;
    }

    fn finish(&mut self) {
        self.values.shrink_to_fit();
    }

    fn bytes(&self) -> usize {
        self.bytes
    }
}
