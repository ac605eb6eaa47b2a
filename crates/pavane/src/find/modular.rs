//! Colouring arguments: weights under which every option sums to 0 modulo some number, and the items do not.
//!
//! Only items that are covered a fixed number of times take part. It keeps generators of all weightings
//! under which the options so far sum to 0, and each further option eliminates one of them.

use super::seeker::Seeker;
use super::tuning::MAX_ITEMS;
use crate::core::instance::Instance;
use crate::core::lists::Lists;
use crate::core::scheduler::{Method, Status};
use crate::{Meter, Solution, Stop};

pub(crate) struct Modular {
    /// The items that take part, each with the number of times that it is covered.
    items: Vec<(u32, u32)>,
    options: Lists<u32>,
    /// Prime powers up to 32, the present one first.
    moduli: &'static [u16],
    /// A row for each item, a column for each generator. Only the first `generators` columns count.
    weights: Vec<u16>,
    generators: usize,
    next_option: usize,
    /// A modulus and a weight for each item, once found.
    pub proof: Option<(u32, Vec<(u32, i64)>)>,
}

/// The remainder of a value below 2^11, without a division.
#[inline(always)]
fn reduce(value: u16, modulus: u16, inverse: u16) -> u16 {
    value - ((u32::from(value) * u32::from(inverse)) >> 16) as u16 * modulus
}

impl Modular {
    /// An argument modulo a number is also one modulo its multiples.
    pub const POWERS: [u16; 6] = [32, 27, 25, 7, 11, 13];
    /// The same reach, with the plainest arguments first.
    pub const ASCENDING: [u16; 13] = [2, 3, 4, 5, 7, 8, 9, 11, 13, 16, 25, 27, 32];

    pub fn new(instance: &Instance, moduli: &'static [u16]) -> Self {
        let exact = instance
            .needy_items()
            .filter(|&it| instance.bounds[it as usize].min == instance.bounds[it as usize].max);
        let items: Vec<(u32, u32)> = exact.map(|item| (item, instance.bounds[item as usize].min)).collect();
        let mut row_of = vec![None; instance.item_count()];
        let mut options = Lists::default();
        for (row, item) in (0..).zip(&items) {
            row_of[item.0 as usize] = Some(row);
        }
        for items in instance.options.iter() {
            options.push(items.iter().filter_map(|&item| row_of[item as usize]));
        }
        let moduli = if (1..=MAX_ITEMS).contains(&items.len()) { moduli } else { &[] };
        Self { items, options, moduli, weights: Vec::new(), generators: 0, next_option: 0, proof: None }
    }

    pub fn matrix_bytes(instance: &Instance) -> usize {
        let rows = instance.bounds.iter().filter(|bounds| bounds.min > 0 && bounds.min == bounds.max).count();
        if rows <= MAX_ITEMS { 2 * rows * rows } else { 0 }
    }

    /// Returns the work that it took.
    fn eliminate(&mut self, modulus: u16, sums: &mut Vec<u16>) -> usize {
        let rows = self.items.len();
        let len = self.generators;
        let inverse = 0x1_0000u32.div_ceil(modulus.into()) as u16;
        let option = &self.options[self.next_option];
        sums.clear();
        sums.resize(len, 0);
        for &row in option {
            let weights = &self.weights[row as usize * rows..][..len];
            for (sum, weight) in sums.iter_mut().zip(weights) {
                *sum = reduce(*sum + weight, modulus, inverse);
            }
        }
        let mut work = 10 + option.len() * (4 + len / 8);
        if sums.iter().fold(0, |any, sum| any | sum) == 0 {
            return work;
        }
        // The sum with the smallest common factor with the modulus divides all the others.
        let mut divisors = (1..modulus).filter(|&divisor| modulus.is_multiple_of(divisor)).peekable();
        let (pivot, divisor) =
            std::iter::from_fn(|| Some((divisors.next()?, divisors.peek().copied().unwrap_or(modulus))))
                .find_map(|(divisor, next)| {
                    Some((sums.iter().rposition(|&sum| sum != 0 && sum % next != 0)?, divisor))
                })
                .expect("a sum that is not 0");
        let mut cancelling = [0; 32];
        for factor in (0..modulus).rev() {
            cancelling[usize::from((modulus - factor * sums[pivot] % modulus) % modulus)] = factor;
        }
        for sum in sums.iter_mut() {
            *sum = cancelling[usize::from(*sum)];
        }
        // The least multiple of the pivot's generator that sums to 0 stays, unless that is 0 itself.
        sums[pivot] = modulus / divisor - 1;
        for weights in self.weights.chunks_exact_mut(rows).map(|row| &mut row[..len]) {
            let own = weights[pivot];
            if own != 0 {
                for (weight, factor) in weights.iter_mut().zip(&*sums) {
                    *weight = reduce(*weight + own * factor, modulus, inverse);
                }
                work += 4 + len / 8;
            }
            if divisor == 1 {
                weights[pivot] = weights[len - 1];
            }
        }
        self.generators -= usize::from(divisor == 1);
        work + 100 + 2 * rows + len
    }

    fn conclude(&self, modulus: u16) -> Option<Vec<(u32, i64)>> {
        let column = |generator: usize| {
            self.items.iter().zip(self.weights[generator..].iter().step_by(self.items.len()))
        };
        let total = |generator| {
            column(generator).map(|(item, &weight)| u64::from(item.1) * u64::from(weight)).sum::<u64>()
        };
        let proofs = (0..self.generators).filter(|&generator| total(generator) % u64::from(modulus) != 0);
        let plainest =
            proofs.min_by_key(|&generator| column(generator).filter(|pair| *pair.1 != 0).count())?;
        Some(
            column(plainest)
                .filter(|pair| *pair.1 != 0)
                .map(|(item, &weight)| (item.0, weight.into()))
                .collect(),
        )
    }
}

impl Seeker for Modular {}

impl Method for Modular {
    type Answer = Solution;

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Solution>, Stop> {
        let rows = self.items.len();
        let mut sums = Vec::new();
        while meter.work() < until {
            let Some(&modulus) = self.moduli.first() else { return Ok(Status::Retired) };
            if self.weights.is_empty() {
                self.weights.resize(rows * rows, 0);
                for weight in self.weights.iter_mut().step_by(rows + 1) {
                    *weight = 1;
                }
                self.generators = rows;
                self.next_option = 0;
                meter.spend((rows * rows / 4) as u64)?;
            } else if self.next_option < self.options.len() && self.generators > 0 {
                let work = self.eliminate(modulus, &mut sums);
                self.next_option += 1;
                meter.spend(work as u64)?;
            } else if let Some(weights) = self.conclude(modulus) {
                self.proof = Some((modulus.into(), weights));
                return Ok(Status::Exhausted);
            } else {
                meter.spend((rows * self.generators) as u64)?;
                self.weights.clear();
                self.moduli = &self.moduli[1..];
            }
        }
        Ok(Status::Paused)
    }
}
