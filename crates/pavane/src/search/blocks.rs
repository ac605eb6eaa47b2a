//! Takes the options of a very wide item a block at a time.
//!
//! Choosing an option kills all its siblings, so trying each of `n` takes `n²` steps. With only one block of them
//! in the instance, that cost stays within the block.

use std::ops::Range;

use fastrand::Rng;

use super::tuning::BLOCK;
use super::walker::{Batch, Probe, Walker};
use crate::core::instance::{Bounds, Instance};
use crate::core::restrict::Whole;
use crate::core::subproblem::Task;
use crate::{Meter, Stop, Subproblem};

pub(super) struct Blocks<F> {
    instance: Instance,
    /// Makes the search through one block.
    search: F,
    /// The wide item's options, and the others.
    siblings: Vec<u32>,
    others: Vec<u32>,
    /// The places among the siblings that are not begun, and those under way.
    waiting: Range<usize>,
    current: Option<(Range<usize>, Box<dyn Walker>)>,
}

/// The item that a search would branch on first, if it is covered exactly once and has more than a few blocks.
pub(super) fn wide_item(instance: &Instance) -> Option<u32> {
    let mut sizes = vec![0; instance.item_count()];
    for &item in instance.options.values() {
        sizes[item as usize] += 1;
    }
    let narrowest = instance.needy_items().min_by_key(|&item| sizes[item as usize])?;
    (sizes[narrowest as usize] > 2 * BLOCK && instance.bounds[narrowest as usize] == Bounds::ONCE)
        .then_some(narrowest)
}

impl<F: Fn(Instance) -> Box<dyn Walker>> Blocks<F> {
    pub fn new(instance: Instance, item: u32, search: F) -> Self {
        let (siblings, others): (Vec<u32>, _) =
            instance.option_numbers().partition(|&option| instance.items_of(option).contains(&item));
        Self { waiting: 0..siblings.len(), current: None, instance, search, siblings, others }
    }

    fn start(&self, places: Range<usize>) -> Box<dyn Walker> {
        let items: Vec<u32> = self.instance.item_numbers().collect();
        (self.search)(self.instance.select(&items, &[&self.siblings[places], &self.others].concat()))
    }

    /// The solutions that hold one of these siblings.
    fn task(&self, places: &Range<usize>) -> Task {
        let outside = self.siblings[..places.start].iter().chain(&self.siblings[places.end..]);
        let excluded = outside.map(|&option| self.instance.origin.id(option)).collect();
        Task::new(Subproblem { included: Vec::new(), excluded }, self.share(places))
    }

    fn share(&self, places: &Range<usize>) -> f64 {
        places.len() as f64 / self.siblings.len() as f64
    }
}

impl<F: Fn(Instance) -> Box<dyn Walker> + Send> Walker for Blocks<F> {
    fn advance(&mut self, batch: &mut Batch) -> bool {
        while !batch.is_ripe() {
            if self.current.is_none() {
                let places = self.waiting.start..self.waiting.end.min(self.waiting.start + BLOCK);
                self.waiting.start = places.end;
                self.current = Some((places.clone(), self.start(places)));
                batch.work += self.instance.part_cost() / 4;
            }
            self.current.take_if(|(_, walker)| walker.advance(batch));
            if self.current.is_none() && self.waiting.is_empty() {
                return true;
            }
        }
        false
    }

    fn shed(&mut self, all: bool) -> Vec<Task> {
        let kept = if all { 0 } else { self.waiting.len().div_ceil(2) };
        let given = self.waiting.start + kept..self.waiting.end;
        self.waiting.end = given.start;
        let mut tasks = Vec::from_iter((!given.is_empty()).then(|| self.task(&given)));
        if let Some((places, mut walker)) = self.current.take_if(|_| all || tasks.is_empty()) {
            let block = self.task(&places);
            tasks.extend(walker.shed(all).into_iter().map(|task| task.within(&block)));
            self.current = Some((places, walker));
        }
        tasks
    }

    fn share_left(&self) -> f64 {
        let begun =
            self.current.as_ref().map_or(0.0, |(places, walker)| self.share(places) * walker.share_left());
        begun + self.share(&self.waiting)
    }

    fn probe(&mut self, budget: u64, random: &mut Rng, meter: &mut Meter) -> Result<Probe, Stop> {
        let blocks = self.siblings.len().div_ceil(BLOCK);
        let first = BLOCK * random.usize(..blocks);
        meter.spend(self.instance.part_cost() / 4)?;
        let one = self.start(first..self.siblings.len().min(first + BLOCK)).probe(budget, random, meter)?;
        let blocks = blocks as f64;
        Ok(Probe { solutions: blocks * one.solutions, nodes: blocks * one.nodes, work: blocks * one.work })
    }
}
