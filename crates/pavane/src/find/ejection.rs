//! Local search among packings: sets of options that pass no upper bound.
//!
//! Each step takes an option for an item that lacks one, and ejects the options that clash with it, as PartialCol does
//! with the vertices of a graph (Blöchliger and Zufferey, 2008). It takes the one that gains the most weight. An item
//! gains weight while it lacks an option, so the search cannot stay in a hollow. It finds solutions, but proves nothing.
//!
//! Invariant: an option's score is the weight of its items, less that of the chosen options that it clashes with.

use fastrand::Rng;

use super::seeker::Seeker;
use super::tuning::{SAMPLED_ITEMS, TABU_STEPS};
use crate::core::instance::{Bounds, Entry, Instance, PLAIN};
use crate::core::lists::Lists;
use crate::core::scheduler::{Method, Status};
use crate::core::sparse_set::SparseSet;
use crate::{Meter, Solution, Stop};

/// The step from which a chosen option may be taken.
const NEVER: u64 = u64::MAX;

#[derive(Clone, Copy, Default)]
struct Standing {
    score: i64,
    /// The step from which it may be taken.
    free_from: u64,
    /// The last change of scores that reached it. Two options may clash on several items, but count once.
    reached: u64,
    /// While it is chosen, what its rivals' scores were lowered by.
    weight: i64,
}

pub(super) struct Ejection<'a> {
    instance: &'a Instance,
    columns: Lists<u32>,
    column_colours: Vec<u32>,
    /// Whether some item has room for several options, but not for all.
    has_counts: bool,
    options: Vec<Standing>,
    /// These two are by item: the chosen options that have it, and its weight.
    holders: Vec<Vec<u32>>,
    weights: Vec<i64>,
    lacking: SparseSet,
    /// The fewest items that have lacked options at once.
    fewest: usize,
    steps: u64,
    changes: u64,
    random: Rng,
    work: u64,
}

impl<'a> Ejection<'a> {
    pub fn new(instance: &'a Instance, seed: u64) -> Self {
        let columns = instance.columns();
        let has_count =
            |(bounds, column): (&Bounds, &[u32])| (2..column.len()).contains(&(bounds.max as usize));
        let has_counts = instance.bounds.iter().zip(columns.iter()).any(has_count);
        let mut search = Self {
            instance,
            has_counts,
            columns,
            column_colours: instance.column_colours(),
            options: vec![Standing::default(); instance.option_count()],
            holders: vec![Vec::new(); instance.item_count()],
            weights: vec![0; instance.item_count()],
            lacking: SparseSet::empty(instance.item_count()),
            fewest: usize::MAX,
            steps: 0,
            changes: 0,
            random: Rng::with_seed(seed),
            work: 0,
        };
        for item in instance.needy_items() {
            search.lacking.insert(item);
            search.add_weight(item, 1);
        }
        search
    }

    fn add_weight(&mut self, item: u32, weight: i64) {
        self.weights[item as usize] += weight;
        self.work += 10 + self.columns[item as usize].len() as u64;
        for &option in &self.columns[item as usize] {
            self.options[option as usize].score += weight;
        }
    }

    /// Changes the score of each option that clashes with this one on an item that has room for one.
    fn charge_rivals(&mut self, option: u32, change: i64) {
        self.changes += 1;
        self.options[option as usize].reached = self.changes;
        for Entry { item, colour } in self.instance.entries(option) {
            if self.instance.bounds[item as usize].max > 1 {
                continue;
            }
            let column = &self.columns[item as usize];
            self.work += 8 + 2 * column.len() as u64;
            for (place, &rival) in self.columns.span(item as usize).zip(column) {
                if colour == PLAIN || colour != self.column_colours[place] {
                    let rival = &mut self.options[rival as usize];
                    rival.score += change * i64::from(rival.reached != self.changes);
                    rival.reached = self.changes;
                }
            }
        }
    }

    /// The lightest holder of an item that has no room for this entry.
    fn obstacle(&self, Entry { item, colour }: Entry) -> Option<u32> {
        let holders = &self.holders[item as usize];
        if holders.len() < self.instance.bounds[item as usize].max as usize {
            return None;
        }
        if colour != PLAIN {
            let agrees = self.instance.entries(holders[0]).any(|entry| entry.colour == colour);
            return holders.last().copied().filter(|_| !agrees);
        }
        holders.iter().copied().min_by_key(|&holder| self.options[holder as usize].weight)
    }

    fn eject(&mut self, option: u32) {
        for &item in self.instance.items_of(option) {
            let holders = &mut self.holders[item as usize];
            self.work += 10 + holders.len() as u64;
            if holders.len() == self.instance.bounds[item as usize].min as usize {
                self.lacking.insert(item);
            }
            holders.retain(|&holder| holder != option);
        }
        self.options[option as usize].free_from = self.steps + 2 + u64::from(self.random.u32(..TABU_STEPS));
        self.charge_rivals(option, self.options[option as usize].weight);
    }

    fn take(&mut self, option: u32) {
        let mut weight = 0;
        for entry in self.instance.entries(option) {
            while let Some(obstacle) = self.obstacle(entry) {
                self.eject(obstacle);
            }
            let item = entry.item as usize;
            weight += self.weights[item];
            self.work += 10;
            self.holders[item].push(option);
            if self.holders[item].len() == self.instance.bounds[item].min as usize {
                self.lacking.remove(entry.item);
            }
        }
        self.options[option as usize].free_from = NEVER;
        self.options[option as usize].weight = weight;
        self.charge_rivals(option, -weight);
    }

    /// The weight that an option would eject from items with room for several.
    fn crowding(&self, option: u32) -> i64 {
        let counted =
            self.instance.entries(option).filter(|it| self.instance.bounds[it.item as usize].max > 1);
        counted.filter_map(|entry| self.obstacle(entry)).map(|it| self.options[it as usize].weight).sum()
    }

    fn step(&mut self) {
        self.steps += 1;
        let lacking = self.lacking.members();
        let sampled = if lacking.len() > SAMPLED_ITEMS { 1 } else { lacking.len() };
        let first = self.random.u32(..lacking.len() as u32) as usize;
        let salt = self.random.u32(..);
        let mut best = None;
        let mut best_key = (i64::MIN, 0);
        for &item in lacking[first..].iter().chain(lacking).take(sampled) {
            self.work += 15 + 2 * self.columns[item as usize].len() as u64;
            for &option in &self.columns[item as usize] {
                let Standing { mut score, free_from, .. } = self.options[option as usize];
                if score < best_key.0 || free_from > self.steps {
                    continue;
                }
                if self.has_counts {
                    score -= self.crowding(option);
                    self.work += 25;
                }
                let key = (score, (option ^ salt).wrapping_mul(0x9e37_79b9));
                if key > best_key {
                    best_key = key;
                    best = Some(option);
                }
            }
        }
        if let Some(option) = best {
            self.take(option);
        }
        let lacking = self.lacking.members();
        self.fewest = self.fewest.min(lacking.len());
        if best_key.0 <= 0 && !lacking.is_empty() {
            let item = lacking[self.random.u32(..lacking.len() as u32) as usize];
            self.add_weight(item, 1);
        }
    }

    fn chosen(&self) -> impl Iterator<Item = u32> {
        self.instance.option_numbers().filter(|&option| self.options[option as usize].free_from == NEVER)
    }
}

impl Seeker for Ejection<'_> {}

impl Method for Ejection<'_> {
    type Answer = Solution;

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Solution>, Stop> {
        while meter.work() < until {
            if self.lacking.members().is_empty() {
                let chosen: Vec<u32> = self.chosen().collect();
                assert!(self.instance.is_solution(&chosen), "the local search broke a bound");
                // The next solution is sought from scratch.
                for &option in &chosen {
                    self.eject(option);
                }
                meter.charge(100 + self.instance.size());
                return Ok(Status::Found(self.instance.origin.solution(chosen).collect()));
            }
            self.step();
            meter.spend(40 + std::mem::take(&mut self.work))?;
        }
        Ok(Status::Paused)
    }
}
