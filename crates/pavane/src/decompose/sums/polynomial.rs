//! Counts by cost, as polynomials: a solution that costs `c` adds `x^c`.
//!
//! Costs that lie at even gaps make a dense row of coefficients, whatever the gap, and others a sparse list.
//! Adding an option's cost only moves the lowest power, so the coefficients are shared.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::dense::{self, Dense, Shape};
use super::{Sums, Term};
use crate::BigUint;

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
    Dense(Shape, Arc<[u64]>),
    /// Ascending, and empty for zero.
    Sparse(Arc<[(u128, BigUint)]>),
}

impl Default for Polynomial {
    fn default() -> Self {
        Self { low: 0, terms: Terms::Sparse(Arc::default()) }
    }
}

impl From<Dense<'_>> for Polynomial {
    fn from(dense: Dense) -> Self {
        Self { low: dense.low, terms: Terms::Dense(dense.shape, dense.words.into()) }
    }
}

impl Polynomial {
    /// One solution of this cost.
    pub fn monomial(cost: u128) -> Self {
        Dense { low: cost, shape: Shape::ONE, words: &[1] }.into()
    }

    /// From costs with their counts, in any order and with repeats.
    pub fn from_terms(terms: impl IntoIterator<Item = (u128, BigUint)>) -> Self {
        let mut sums = BTreeMap::<u128, BigUint>::new();
        for (cost, count) in terms.into_iter().filter(|term| term.1 != BigUint::ZERO) {
            *sums.entry(cost).or_default() += count;
        }
        let low = sums.keys().next().copied().unwrap_or(0);
        let terms: Vec<_> = sums.into_iter().map(|(cost, count)| (cost - low, count)).collect();
        let mut words = Vec::new();
        match dense::pack(&terms, &mut words) {
            Some(shape) => Dense { low, shape, words: &words }.into(),
            None => Self { low, terms: Terms::Sparse(terms.into()) },
        }
    }

    /// The costs that occur, ascending, each with its count.
    pub fn terms(&self) -> Vec<(u128, BigUint)> {
        match &self.terms {
            Terms::Sparse(terms) => {
                terms.iter().map(|(cost, count)| (self.low + cost, count.clone())).collect()
            }
            Terms::Dense(..) => self.dense().into_iter().flat_map(Dense::terms).collect(),
        }
    }

    /// The number of solutions of any cost.
    pub fn total(&self) -> BigUint {
        self.terms().into_iter().map(|term| term.1).sum()
    }

    /// The same with `cost` added to every solution.
    pub fn shifted(&self, cost: u128) -> Self {
        Self { low: self.low + cost, terms: self.terms.clone() }
    }

    /// Also about the work of making it.
    pub fn bytes(&self) -> usize {
        let term = self.coefficient_bytes() + if self.dense().is_some() { 0 } else { SPARSE_BYTES };
        size_of::<Self>() + 32 + self.len() * term
    }

    fn len(&self) -> usize {
        match &self.terms {
            Terms::Dense(shape, _) => shape.len as usize,
            Terms::Sparse(terms) => terms.len(),
        }
    }

    fn coefficient_bytes(&self) -> usize {
        match &self.terms {
            Terms::Dense(shape, _) => 8 * shape.limbs as usize,
            Terms::Sparse(terms) => {
                terms.get(terms.len() / 2).map_or(0, |term| 8 + term.1.bits() as usize / 8)
            }
        }
    }

    pub(super) fn dense(&self) -> Option<Dense<'_>> {
        let Terms::Dense(shape, words) = &self.terms else { return None };
        Some(Dense { low: self.low, shape: *shape, words })
    }

    pub fn plus(&self, other: &Self) -> Self {
        let mut words = Vec::new();
        match dense::sum([self.dense(), other.dense()].into_iter(), &mut words) {
            Some((low, shape)) => Dense { low, shape, words: &words }.into(),
            None if self.len() == 0 => other.clone(),
            None => Self::from_terms(self.terms().into_iter().chain(other.terms())),
        }
    }

    /// About the most that a product with `other` takes, as it is made.
    pub fn product_bytes(&self, other: &Self) -> usize {
        let coefficient = 2 * (self.coefficient_bytes() + other.coefficient_bytes());
        match self.dense().zip(other.dense()).and_then(|(a, b)| a.shape.of_product(b.shape)) {
            Some((_, len)) => len * coefficient,
            None => self.len().saturating_mul(other.len()).saturating_mul(SPARSE_BYTES + coefficient),
        }
    }

    /// The counts for two independent problems together, and the work that they took.
    pub fn product(&self, other: &Self) -> (Self, u64) {
        for (single, rest) in [(self, other), (other, self)] {
            if single.dense().is_some_and(|dense| dense.words == [1]) {
                return (rest.shifted(single.low), 10);
            }
        }
        if let Some((shape, words)) = self.dense().zip(other.dense()).and_then(|(a, b)| a.product(b)) {
            let work = 400 + 4 * words.len() * words.len().isqrt();
            return (Dense { low: self.low + other.low, shape, words: &words }.into(), work as u64);
        }
        let factors = [self.terms(), other.terms()];
        let pairs = factors[0].iter().flat_map(|a| factors[1].iter().map(move |b| (a.0 + b.0, &a.1 * &b.1)));
        (Self::from_terms(pairs), 100 * (1 + factors[0].len() * factors[1].len()) as u64)
    }
}

/// Values that can each be added to.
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
        self.bytes += (len - self.values.len()) * Polynomial::default().bytes();
        self.values.resize(len, Polynomial::default());
        let mut work = 0;
        for term in terms {
            let (product, own) = left.values[term.left as usize].product(&right.values[term.right as usize]);
            let sum = &mut self.values[term.to as usize];
            self.bytes -= sum.bytes();
            *sum = sum.plus(&product);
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
