//! What a dynamic program sums: values that can be added, for alternatives, and multiplied, for independent parts.

mod counts;
mod dense;
mod least;
mod polynomial;
mod polynomial_list;
#[cfg(test)]
mod tests;

pub(crate) use counts::{Counts, add_limbs, from_limbs};
pub(crate) use least::Least;
pub(crate) use polynomial::{Polynomial, Polynomials};
pub(crate) use polynomial_list::PolynomialList;

/// The product of two values, and the one that it adds to, each by its place in a table.
#[derive(Clone, Copy)]
pub(crate) struct Term {
    pub left: u32,
    pub right: u32,
    pub to: u32,
}

/// The values of one table, over a commutative semiring. They come in bulk so that each kind can lay them out
/// as it needs.
pub(crate) trait Sums: Sized + Send + Sync {
    /// For each cost, the value of one partial solution that has it.
    fn of_costs(costs: impl Iterator<Item = u128>) -> Self;

    /// No values yet, but ready for any sum of products of these.
    fn for_products(left: &Self, right: &Self) -> Self;

    /// About the most that one product takes.
    fn product_bytes(left: &Self, right: &Self) -> usize;

    /// Grows to `len` values with zeros, and adds the terms. Returns the work.
    fn add_products(&mut self, len: usize, terms: &[Term], left: &Self, right: &Self) -> u64;

    /// `other` was made for the same products.
    fn append(&mut self, other: Self);

    /// Gives back the room that it has not needed.
    fn finish(&mut self);

    fn bytes(&self) -> usize;
}
