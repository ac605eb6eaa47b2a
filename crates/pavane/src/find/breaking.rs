//! Choices that lose no generality.
//!
//! If symmetries take each live option of an item to every other, then some solution has the first, if there is any
//! solution. The symmetries that fix that option can then do the same for another item. In a graph colouring this gives
//! the vertices of a clique their colours. Where no such item is left, one more keeps only an option of each orbit.

use fastrand::Rng;

use super::tuning::{BREAKING_NOISE, BREAKING_TRIES};
use crate::core::instance::{Bounds, Instance};
use crate::core::origin::Origin;
use crate::search::moves::Moves;
use crate::search::sparse::Sparse;
use crate::symmetry::sampler::Sampler;
use crate::{Meter, Stop, Subproblem};

/// If there is a solution, there is one with all of `included` and none of `excluded`.
#[derive(Default)]
pub(super) struct Breaking {
    pub included: Vec<u32>,
    pub excluded: Vec<u32>,
    /// The factor by which it is likely to shrink a search.
    gain: f64,
}

/// An item, with an option of each orbit and the others.
struct Split {
    kept: Vec<u32>,
    spared: Vec<u32>,
    rank: f64,
}

impl Breaking {
    /// The best of several tries, or of as many as the meter has time for before it reads `until`.
    pub fn best(
        instance: &Instance,
        group: &Sampler,
        random: &mut Rng,
        meter: &mut Meter,
        until: u64,
    ) -> Result<Self, Stop> {
        let mut best = Self::default();
        for _ in 0..BREAKING_TRIES {
            let next = Self::greedy(instance, group.clone(), random, meter, until)?;
            if next.gain > best.gain {
                best = next;
            }
            if meter.work() >= until {
                break;
            }
        }
        Ok(best)
    }

    /// The same in the numbers of the whole.
    pub fn conditions(&self, origin: &Origin) -> Subproblem {
        let lifted = |options: &[u32]| options.iter().map(|&option| origin.id(option)).collect();
        Subproblem { included: lifted(&self.included), excluded: lifted(&self.excluded) }
    }

    fn greedy(
        instance: &Instance,
        mut group: Sampler,
        random: &mut Rng,
        meter: &mut Meter,
        until: u64,
    ) -> Result<Self, Stop> {
        let mut state = Sparse::new(instance.clone());
        let mut breaking = Self { gain: 1.0, ..Self::default() };
        while meter.work() < until && state.propagate(&mut Vec::new()).is_ok() {
            let Some(Split { kept, spared, .. }) = best_split(&state, &group, random, meter) else { break };
            breaking.gain *= (kept.len() + spared.len()) as f64 / kept.len() as f64;
            let [option] = kept[..] else {
                breaking.excluded = spared;
                break;
            };
            breaking.included.push(option);
            state.make(option, true);
            group = group.stabiliser(option, random, meter)?;
        }
        Ok(breaking)
    }
}

/// Prefers an item with one orbit, and then one whose options clash with many.
fn best_split(state: &Sparse, group: &Sampler, random: &mut Rng, meter: &mut Meter) -> Option<Split> {
    let mut orbits = group.orbits(meter);
    let mut best: Option<Split> = None;
    // By orbit, the last item that had an option in it.
    let mut met = vec![u32::MAX; state.live.len()];
    meter.charge(4 * state.instance.size());
    for &item in state.open_items().iter().filter(|&&it| state.instance.bounds[it as usize] == Bounds::ONCE) {
        let (kept, spared): (Vec<u32>, Vec<u32>) = (state.live_options(item))
            .partition(|&option| std::mem::replace(&mut met[orbits.least(option) as usize], item) != item);
        if spared.is_empty() {
            continue;
        }
        let rivals: usize =
            state.instance.items_of(kept[0]).iter().map(|&it| state.columns[it as usize].len()).sum();
        let rank = rivals as f64 * (1.0 + BREAKING_NOISE * random.f64());
        if best.as_ref().is_none_or(|best| (kept.len(), best.rank) < (best.kept.len(), rank)) {
            best = Some(Split { kept, spared, rank });
        }
    }
    best
}
