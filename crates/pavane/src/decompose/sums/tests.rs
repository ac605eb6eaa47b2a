//! Polynomials and long counts against plain arithmetic on big numbers.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::{Counts, Polynomial, Sums, Term, from_limbs};
use crate::BigUint;

type Plain = BTreeMap<u128, BigUint>;

/// Often all ones, so that carries run far.
fn limbs(random: &mut Rng, len: usize) -> Vec<u64> {
    (0..len).map(|_| if random.bool() { u64::MAX } else { random.u64(..) >> random.u32(..64) }).collect()
}

fn plain(terms: impl Iterator<Item = (u128, BigUint)>) -> Plain {
    let mut sums = Plain::new();
    for (cost, count) in terms.filter(|term| term.1 != BigUint::ZERO) {
        *sums.entry(cost).or_default() += count;
    }
    sums
}

#[test]
fn polynomials_add_and_multiply_at_any_gap_and_size() {
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let gaps =
            [1, 2, 6, 1000, 1 << 40, 1 << 70].map(|gap: u128| if seed % 3 == 0 { gap } else { gap % 7 });
        let mut pool = vec![(Polynomial::monomial(3), plain([(3, 1u8.into())].into_iter()))];
        for _ in 0..4 {
            let gap = gaps[random.usize(..gaps.len())];
            let term =
                |_| (5 + gap * random.u128(..6), from_limbs(&limbs(&mut random.fork(), random.usize(..3))));
            let terms: Vec<_> = (0..4).map(term).collect();
            pool.push((Polynomial::from_terms(terms.clone()), plain(terms.into_iter())));
        }
        for round in 0..12 {
            let [a, b] = [(); 2].map(|()| &pool[random.usize(..pool.len())]);
            let made = if round % 4 == 3 {
                let pairs = a.1.iter().flat_map(|a| b.1.iter().map(move |b| (a.0 + b.0, a.1 * b.1)));
                (a.0.product(&b.0).0, plain(pairs))
            } else {
                let shift = gaps[random.usize(..gaps.len())] * random.u128(..3);
                let shifted = b.1.iter().map(|(cost, count)| (cost + shift, count.clone()));
                (a.0.plus(&b.0.shifted(shift)), plain(a.1.clone().into_iter().chain(shifted)))
            };
            assert_eq!(made.0.terms(), Vec::from_iter(made.1.clone()), "seed {seed}");
            pool.push(made);
        }
    }
}

#[test]
fn counts_of_any_length_sum_their_products() {
    let mut random = Rng::with_seed(1);
    for lengths in [[1, 1], [2, 1], [1, 3], [4, 5], [70, 65], [2, 100]] {
        let [left, right] = lengths.map(|len| {
            let mut counts = Counts::from_words(limbs(&mut random, 3 * len), len).unwrap();
            counts.finish();
            counts
        });
        let terms: Vec<Term> =
            (0..9).map(|pair| Term { left: pair / 3, right: pair % 3, to: pair % 2 }).collect();
        let mut sums = Counts::for_products(&left, &right);
        sums.add_products(2, &terms, &left, &right);
        sums.finish();
        for to in 0..2 {
            let products =
                terms.iter().filter(|term| term.to == to).map(|it| left.get(it.left) * right.get(it.right));
            assert_eq!(sums.get(to), products.sum(), "{lengths:?}");
        }
    }
}
