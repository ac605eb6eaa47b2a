//! What the choice among orders needs of a sweep between its turns: a forecast, and saving.

use std::borrow::Cow;

use super::{Folding, Front, Shelved, mass_of};
use crate::core::scheduler::Method;
use crate::decompose::sweep::forecast::forecast;
use crate::decompose::sweep::log::Log;
use crate::decompose::sweep::steps::Step;
use crate::decompose::sweep::worker::{Bucket, Layout};
use crate::decompose::tuning::{FOLD_PATIENCE, FOLDED_REST, MAX_SHARDS, SAMPLE_COST, SAMPLE_WIDTHS};
use crate::decompose::{Counted, Tables};
use crate::{BigUint, Meter, Stop};

/// A [`Front`] with any number of words in its states.
pub(crate) trait Sweep: Method<Answer = Counted> {
    /// Past `ceiling` it may be too low.
    fn forecast(&mut self, budget: u64, ceiling: f64, meter: &mut Meter) -> Result<Option<f64>, Stop>;
    /// The share of the options that lie behind it.
    fn progress(&self) -> f64;
    /// From now on it merges states by symmetry. Only a plain count may.
    fn start_folding(&mut self);
    fn save<'a>(&'a self, tables: &mut Tables<'a>) -> SavedFront;
    fn table_bytes(&self) -> usize;
    /// For a sweep that has not moved. `None` if the states were saved with another meaning.
    fn restore(&mut self, saved: SavedFront, tables: &mut Tables) -> Option<()>;
}

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct SavedFront {
    fingerprint: u64,
    step: usize,
    limbs: usize,
    shards: usize,
    count: BigUint,
    work: u64,
    /// If it folds.
    gained_at: Option<u64>,
    /// The step and the shard of each table of moving entries, then the step and the limbs of each shelved one.
    moving: Vec<(usize, usize)>,
    shelf: Vec<(usize, usize)>,
}

impl SavedFront {
    /// Whether its sizes are ones that a sweep of so many `steps`, with states of so many words, can have.
    fn is_sound(&self, tables: &[Cow<[u64]>], state_words: usize, steps: usize) -> bool {
        // A step adds at most one limb, and a count's top limb leaves room for sums.
        let suits = |step: usize, limbs: usize| step <= steps && (1..=steps + 1).contains(&limbs);
        let moving = self.moving.iter().map(|&(step, _)| (step, self.limbs));
        let is_whole = |((step, limbs), words): ((usize, usize), &Cow<[u64]>)| {
            suits(step, limbs)
                && words.len().is_multiple_of(state_words + limbs)
                && words.chunks(state_words + limbs).all(|entry| entry.last() <= Some(&(1 << 63)))
        };
        (1..=steps + 1).contains(&self.limbs)
            && self.shards.is_power_of_two()
            && self.shards <= MAX_SHARDS
            && moving.chain(self.shelf.iter().copied()).zip(tables).all(is_whole)
    }
}

impl<const W: usize> Front<'_, W> {
    /// The entries that are not shelved, page by page, each with its step and its shard.
    fn moving(&self) -> Vec<((usize, usize), &[u64])> {
        let step = self.layout.step;
        let mut pages = Vec::new();
        for (shard, own) in self.present.iter().enumerate() {
            pages.extend(own.iter().map(|words| ((step, shard), &words[..])));
        }
        if let Some(fold) = self.folding.as_ref().and_then(|folding| folding.fold.as_ref()) {
            pages.extend([&fold.kept, &fold.waiting].map(|words| ((step, self.present.len()), &words[..])));
        }
        for (bucket, step) in self.workers.iter().flat_map(|worker| worker.ahead.iter().zip(step + 1..)) {
            for (shard, log) in bucket.shards.iter().enumerate() {
                pages.extend(log.pages().map(|words| ((step, shard), &words[..])));
            }
        }
        pages
    }

    /// The work that is left if no more states are merged by symmetry.
    pub(super) fn unfolded_forecast(
        &self,
        budget: u64,
        ceiling: f64,
        meter: &mut Meter,
    ) -> Result<Option<f64>, Stop> {
        let width =
            (budget / (SAMPLE_COST * (self.steps.steps.len() + 1 - self.layout.step) as u64)) as usize;
        if width < *SAMPLE_WIDTHS.start() || self.shelf.iter().any(|it| it.limbs != self.layout.limbs) {
            return Ok(None);
        }
        let mut pages: Vec<_> = self.moving().into_iter().map(|((step, _), words)| (step, words)).collect();
        pages.extend(self.shelf.iter().map(|shelved| (shelved.step, &shelved.words[..])));
        let work =
            forecast(&self.steps, &pages, self.stride(), width.min(*SAMPLE_WIDTHS.end()), ceiling, meter)?;
        // Shelved states go on in batches, which do not merge with each other.
        let batches = 1.0 + 4.0 * self.shelf_bytes() as f64 / self.room() as f64;
        Ok(Some(batches.sqrt() * work))
    }
}

impl<const W: usize> Sweep for Front<'_, W> {
    fn forecast(&mut self, budget: u64, ceiling: f64, meter: &mut Meter) -> Result<Option<f64>, Stop> {
        let unfolded = self.unfolded_forecast(budget, ceiling, meter)?;
        // Samples cannot see folds to come. While those have lately gained, the end may well be as near as the start.
        let is_gaining =
            self.folding.as_ref().is_some_and(|folding| self.work < FOLD_PATIENCE * folding.gained_at);
        Ok(if is_gaining {
            Some(unfolded.unwrap_or(f64::INFINITY).min(FOLDED_REST * self.work as f64))
        } else {
            unfolded
        })
    }

    fn progress(&self) -> f64 {
        let options = |steps: &[Step<W>]| steps.iter().map(|step| step.options.len()).sum::<usize>() as f64;
        // Shelved states have the longest way to go.
        let step = self.shelf.first().map_or(self.layout.step, |shelved| shelved.step);
        options(&self.steps.steps[..step.min(self.steps.steps.len())]) / options(&self.steps.steps)
    }

    fn start_folding(&mut self) {
        self.folding = Some(Folding::new(0));
    }

    fn save<'a>(&'a self, tables: &mut Tables<'a>) -> SavedFront {
        let mut moving = self.moving();
        moving.retain(|(_, words)| !words.is_empty());
        tables.extend(moving.iter().map(|&(_, words)| words.into()));
        tables.extend(self.shelf.iter().map(|shelved| shelved.words[..].into()));
        SavedFront {
            fingerprint: self.steps.fingerprint(),
            step: self.layout.step,
            limbs: self.layout.limbs,
            shards: self.layout.shards,
            count: self.count.clone(),
            work: self.work,
            gained_at: self.folding.as_ref().map(|folding| folding.gained_at),
            moving: moving.iter().map(|&(place, _)| place).collect(),
            shelf: self.shelf.iter().map(|shelved| (shelved.step, shelved.limbs)).collect(),
        }
    }

    fn table_bytes(&self) -> usize {
        self.moving_bytes() + self.shelf_bytes()
    }

    fn restore(&mut self, saved: SavedFront, tables: &mut Tables) -> Option<()> {
        let first = tables.len().checked_sub(saved.moving.len() + saved.shelf.len())?;
        let is_sound = saved.is_sound(&tables[first..], W, self.steps.steps.len());
        let mut tables = tables.drain(first..).map(Cow::into_owned);
        if saved.fingerprint != self.steps.fingerprint() || !is_sound {
            return None;
        }
        self.present.clear();
        let mut last_shard = None;
        for ((step, shard), words) in saved.moving.into_iter().zip(&mut tables) {
            let distance = step.checked_sub(saved.step).filter(|_| step <= self.steps.steps.len())?;
            if distance == 0 {
                // The pages of a shard come together, and its number tells nothing more.
                if last_shard.replace(shard) != Some(shard) {
                    self.present.push(Vec::new());
                }
                self.present.last_mut()?.push(words);
                continue;
            }
            let ahead = &mut self.workers[0].ahead;
            ahead.resize_with(ahead.len().max(distance), Bucket::default);
            let bucket = &mut ahead[distance - 1];
            bucket.mass = bucket.mass.saturating_add(mass_of(&words, W + saved.limbs));
            bucket.shards.resize(saved.shards, Log::default());
            bucket.shards.get_mut(shard)?.full.push(words);
        }
        let shelved = saved.shelf.into_iter().zip(tables);
        self.shelf = shelved.map(|((step, limbs), words)| Shelved { step, limbs, words }).collect();
        self.layout = Layout { step: saved.step, limbs: saved.limbs, shards: saved.shards, ..self.layout };
        self.count = saved.count;
        self.work = saved.work;
        self.folding = saved.gained_at.map(Folding::new);
        Some(())
    }
}
