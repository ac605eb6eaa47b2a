//! Least costs: the sum of two is the lower, and their product is their sum.

use super::{Sums, Term};

pub(crate) struct Least(pub Vec<u128>);

impl Sums for Least {
    fn of_costs(costs: impl Iterator<Item = u128>) -> Self {
        Self(costs.collect())
    }

    fn for_products(_: &Self, _: &Self) -> Self {
        Self(Vec::new())
    }

    fn product_bytes(_: &Self, _: &Self) -> usize {
        size_of::<u128>()
    }

    fn add_products(&mut self, len: usize, terms: &[Term], left: &Self, right: &Self) -> u64 {
        self.0.resize(len, u128::MAX);
        for term in terms {
            let least = &mut self.0[term.to as usize];
            *least = (left.0[term.left as usize] + right.0[term.right as usize]).min(*least);
        }
        2 * terms.len() as u64
    }

    fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    fn finish(&mut self) {
        self.0.shrink_to_fit();
    }

    fn bytes(&self) -> usize {
        size_of::<u128>() * self.0.capacity()
    }
}
