//! Branches on the item with the fewest options for the failures that it has caused (Boussemart et al., 2004).

use fastrand::Rng;

use super::dives::Guide;
use super::tuning::{CULPRITS, RESTART_FAILURES};
use crate::core::instance::Instance;
use crate::search::moves::{Choice, Moves};
use crate::search::sparse::Sparse;
use crate::search::tuning::FULL_SCAN;

pub(super) struct Weights {
    weights: Vec<f32>,
    /// Where too many items are open to look at all: the last ones to fail.
    culprits: [u32; CULPRITS],
    failures: usize,
}

impl Weights {
    pub fn new(instance: &Instance) -> Self {
        Self { weights: vec![1.0; instance.item_count()], culprits: [0; CULPRITS], failures: 0 }
    }

    /// An item's branches for each unit of its weight.
    fn ease(&self, state: &Sparse, item: u32) -> f32 {
        (state.slack[item as usize] + 1) as f32 / self.weights[item as usize]
    }

    /// An open item. There must be one.
    fn item(&self, state: &mut Sparse, random: &mut Rng, work: &mut u64) -> u32 {
        let mut few = Vec::new();
        if state.open_items().len() > FULL_SCAN {
            few.extend(self.culprits.iter().filter(|&&item| state.is_open(item)));
            if let Choice::Item(item) = state.choose() {
                few.push(item);
            }
        }
        let items = if few.is_empty() { state.open_items() } else { &few };
        *work += items.len() as u64 / 2;
        // A positive float orders as its bits do. The lower half breaks ties at random.
        let salt = random.u32(..);
        let key = |&item: &u32| u64::from(self.ease(state, item).to_bits()) << 32 | u64::from(item ^ salt);
        items.iter().map(key).min().expect("an open item") as u32 ^ salt
    }
}

impl Guide for Weights {
    const PATIENCE: u64 = RESTART_FAILURES;

    fn choose(&mut self, state: &mut Sparse, random: &mut Rng, work: &mut u64) -> u32 {
        let item = self.item(state, random, work);
        *work += state.columns[item as usize].len() as u64 / 2;
        state
            .live_options(item)
            .nth(random.usize(..=state.slack[item as usize] as usize))
            .expect("an option for each branch")
    }

    fn failed(&mut self, item: u32) {
        self.weights[item as usize] += 1.0;
        self.culprits[self.failures % CULPRITS] = item;
        self.failures += 1;
    }
}
