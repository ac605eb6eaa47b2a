//! Polynomials that are each summed at once and never changed, end to end in one block.

use super::Polynomial;
use super::dense::{self, Dense, Shape};

#[derive(Default)]
pub(crate) struct PolynomialList {
    heads: Vec<Head>,
    words: Vec<u64>,
    sparse_bytes: usize,
}

enum Head {
    Dense { low: u128, shape: Shape, start: usize },
    Sparse(Box<Polynomial>),
}

/// A polynomial by its list and its place there, with a cost to add to each of its solutions.
pub(crate) type Shifted<'a> = (&'a PolynomialList, u32, u128);

impl PolynomialList {
    /// Keeps its room.
    pub fn clear(&mut self) {
        self.heads.clear();
        self.words.clear();
        self.sparse_bytes = 0;
    }

    pub fn bytes(&self) -> usize {
        size_of::<Head>() * self.heads.capacity() + 8 * self.words.capacity() + self.sparse_bytes
    }

    /// The work of making all so far.
    pub fn work(&self) -> u64 {
        (self.words.len() + self.sparse_bytes) as u64
    }

    #[inline(always)]
    fn dense(&self, place: u32, cost: u128) -> Option<Dense<'_>> {
        let &Head::Dense { low, shape, start } = &self.heads[place as usize] else { return None };
        Some(Dense { low: low + cost, shape, words: &self.words[start..][..shape.words()] })
    }

    pub fn get(&self, place: u32) -> Polynomial {
        match &self.heads[place as usize] {
            Head::Sparse(polynomial) => Polynomial::clone(polynomial),
            Head::Dense { .. } => self.dense(place, 0).map(Into::into).unwrap_or_default(),
        }
    }

    /// Returns its place.
    pub fn push(&mut self, polynomial: Polynomial) -> u32 {
        let start = self.words.len();
        self.heads.push(match polynomial.dense() {
            Some(Dense { low, shape, words }) => {
                self.words.extend(words);
                Head::Dense { low, shape, start }
            }
            None => {
                self.sparse_bytes += polynomial.bytes();
                Head::Sparse(polynomial.into())
            }
        });
        self.heads.len() as u32 - 1
    }

    /// Returns its place.
    #[inline(always)]
    pub fn push_sum<'a>(&mut self, parts: impl ExactSizeIterator<Item = Shifted<'a>> + Clone) -> u32 {
        let start = self.words.len();
        let rows = parts.clone().map(
            #[inline(always)]
            |(list, place, cost)| list.dense(place, cost),
        );
        let Some((low, shape)) = dense::sum(rows, &mut self.words) else {
            let terms = parts.flat_map(|(list, place, cost)| list.get(place).shifted(cost).terms());
            return self.push(Polynomial::from_terms(terms));
        };
        self.heads.push(Head::Dense { low, shape, start });
        self.heads.len() as u32 - 1
    }
}
