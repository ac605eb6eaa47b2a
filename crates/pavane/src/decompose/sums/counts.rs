//! Whole numbers of any size, each in as many words as the largest of its table needs.

use super::{Sums, Term};
use crate::BigUint;

/// From this many words in both factors on, the library's multiplication beats the school method.
const LONG_FACTOR: usize = 64;

#[derive(Clone)]
pub(crate) struct Counts {
    pub limbs: usize,
    /// Each number's lowest word first.
    pub words: Vec<u64>,
    /// Once it is finished, no number has more bits.
    bits: usize,
}

/// The number with these words, lowest first.
pub(crate) fn from_limbs(limbs: &[u64]) -> BigUint {
    BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
}

/// Adds `addend` to `sum`, which has room for that.
#[inline(always)]
pub(crate) fn add_limbs(sum: &mut [u64], addend: &[u64]) {
    let mut carry = false;
    for (place, word) in sum.iter_mut().enumerate() {
        let (total, first) = word.overflowing_add(addend.get(place).copied().unwrap_or(0));
        let (total, second) = total.overflowing_add(carry.into());
        *word = total;
        carry = first | second;
    }
}

/// Adds `factor` times `number` to `sum`, which has room for that.
#[inline(always)]
fn add_multiple(sum: &mut [u64], number: &[u64], factor: u64) {
    let (low, high) = sum.split_at_mut(number.len().min(sum.len()));
    let mut carry = 0;
    for (word, &limb) in low.iter_mut().zip(number) {
        let total = u128::from(limb) * u128::from(factor) + u128::from(*word) + u128::from(carry);
        *word = total as u64;
        carry = (total >> 64) as u64;
    }
    for word in high {
        let (total, has_carry) = word.overflowing_add(carry);
        *word = total;
        carry = has_carry.into();
    }
}

impl Counts {
    /// `None` unless the words make whole numbers of so many limbs.
    pub fn from_words(words: Vec<u64>, limbs: usize) -> Option<Self> {
        (limbs > 0 && words.len().is_multiple_of(limbs)).then_some(Self { limbs, words, bits: 64 * limbs })
    }

    pub fn len(&self) -> usize {
        self.words.len() / self.limbs
    }

    pub fn get(&self, place: u32) -> BigUint {
        from_limbs(&self.words[place as usize * self.limbs..][..self.limbs])
    }

    /// No sum of some of the numbers has more bits.
    fn total_bits(&self) -> usize {
        self.bits + self.len().next_power_of_two().ilog2() as usize
    }

    #[inline(always)]
    fn add_with(&mut self, terms: &[Term], [left, right]: [&[u64]; 2], [own, first, second]: [usize; 3]) {
        for term in terms {
            let sum = &mut self.words[term.to as usize * own..][..own];
            let mut long = &left[term.left as usize * first..][..first];
            let mut short = &right[term.right as usize * second..][..second];
            if first < second {
                std::mem::swap(&mut long, &mut short);
            }
            if short.len() >= LONG_FACTOR {
                add_limbs(sum, &(from_limbs(long) * from_limbs(short)).to_u64_digits());
                continue;
            }
            for (shift, &factor) in short.iter().enumerate() {
                add_multiple(&mut sum[shift..], long, factor);
            }
        }
    }
}

impl Sums for Counts {
    fn of_costs(costs: impl Iterator<Item = u128>) -> Self {
        Self { limbs: 1, words: costs.map(|_| 1).collect(), bits: 1 }
    }

    fn for_products(left: &Self, right: &Self) -> Self {
        let bits = left.total_bits() + right.total_bits();
        Self { limbs: bits.div_ceil(64).max(1), words: Vec::new(), bits }
    }

    fn product_bytes(left: &Self, right: &Self) -> usize {
        8 * (left.limbs + right.limbs)
    }

    fn add_products(&mut self, len: usize, terms: &[Term], left: &Self, right: &Self) -> u64 {
        self.words.resize(len * self.limbs, 0);
        let factors = [&left.words[..], &right.words[..]];
        // Constant lengths unroll the loops.
        match [self.limbs, left.limbs, right.limbs] {
            [1, 1, 1] => self.add_with(terms, factors, [1, 1, 1]),
            [2, 1, 1] => self.add_with(terms, factors, [2, 1, 1]),
            [own, first, 1] => self.add_with(terms, factors, [own, first, 1]),
            limbs => self.add_with(terms, factors, limbs),
        }
        let short = left.limbs.min(right.limbs);
        (terms.len() * (1 + self.limbs * short.min(4 * short.isqrt()))) as u64
    }

    fn append(&mut self, mut other: Self) {
        self.words.append(&mut other.words);
    }

    fn finish(&mut self) {
        let any =
            |limb: usize| self.words.iter().skip(limb).step_by(self.limbs).fold(0, |any, word| any | word);
        let (top, word) =
            (0..self.limbs).rev().map(|limb| (limb, any(limb))).find(|it| it.1 != 0).unwrap_or((0, 1));
        let limbs = top + 1;
        if limbs < self.limbs {
            let len = self.len();
            for place in 1..len {
                self.words.copy_within(place * self.limbs..place * self.limbs + limbs, place * limbs);
            }
            self.words.truncate(len * limbs);
        }
        self.words.shrink_to_fit();
        self.limbs = limbs;
        self.bits = 64 * top + word.ilog2() as usize + 1;
    }

    fn bytes(&self) -> usize {
        8 * self.words.capacity()
    }
}
