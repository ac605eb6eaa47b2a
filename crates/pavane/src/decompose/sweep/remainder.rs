//! What is left of an instance after a state of a sweep, as a graph.

use super::steps::{Field, State, Steps, meets};
use crate::core::instance::{Bounds, Entry, Instance, UNBOUNDED};
use crate::decompose::encoding::NO_OPTION;
use crate::symmetry::graph::Graph;

/// The bounds of an item that has no more say.
const SETTLED: Bounds = Bounds { min: 0, max: UNBOUNDED };
const ABSENT: u32 = u32::MAX;

/// For the states at one step.
pub(super) struct Remainders<const W: usize> {
    /// The options of this and later steps, and their items.
    rest: Instance,
    /// For each option, the bits of a state that rule it out.
    clashes: Vec<State<W>>,
    /// The items that earlier steps may have covered.
    open: Vec<(usize, Field)>,
}

impl<const W: usize> Remainders<W> {
    pub fn new(instance: &Instance, steps: &Steps<W>, step: usize) -> Self {
        let later = steps.steps[step..].iter().flat_map(|step| step.options.iter().zip(&step.clashes));
        let (options, mut clashes): (Vec<u32>, Vec<State<W>>) = later.filter(|it| *it.0 != NO_OPTION).unzip();
        let mut items: Vec<u32> =
            options.iter().flat_map(|&option| instance.items_of(option)).copied().collect();
        items.sort_unstable();
        items.dedup();
        let open_field = |item: u32| steps.fields[item as usize].filter(|it| it.1 < step).map(|it| it.0);
        for (&option, clash) in options.iter().zip(&mut clashes) {
            // The bits of its other items mean something else as yet.
            let mut open = [0; W];
            for field in instance.items_of(option).iter().filter_map(|&item| open_field(item)) {
                if let Field::Flags { word, mask, .. } = field {
                    open[word] |= mask & clash[word];
                }
            }
            *clash = open;
        }
        let open =
            items.iter().enumerate().filter_map(|(place, &item)| Some((place, open_field(item)?))).collect();
        Self { rest: instance.select(&items, &options), clashes, open }
    }

    /// The work of making one.
    pub fn cost(&self) -> u64 {
        500 + 3 * self.rest.size()
    }

    /// `None` if some item has too few options left.
    pub fn graph(&self, state: &State<W>) -> Option<Graph> {
        let rest = &self.rest;
        let mut bounds = rest.bounds.clone();
        let mut has_full_item = false;
        for &(item, field) in &self.open {
            match field {
                Field::Flags { word, mask, .. } if state[word] & mask != 0 => bounds[item] = SETTLED,
                Field::Count(counter) => {
                    bounds[item] = counter.bounds_left(state);
                    has_full_item |= bounds[item].max == 0;
                }
                _ => {}
            }
        }
        let fits = |&option: &u32| {
            let has_room = |&item: &u32| bounds[item as usize].max > 0;
            !meets(state, &self.clashes[option as usize])
                && (!has_full_item || rest.items_of(option).iter().all(has_room))
        };
        let mut options = Vec::with_capacity(rest.option_count());
        options.extend(rest.option_numbers().filter(fits));
        // First each item's options, then its number.
        let mut numbers = vec![0; bounds.len()];
        for &option in &options {
            for &item in rest.items_of(option) {
                numbers[item as usize] += 1;
            }
        }
        let ones = numbers.iter().sum::<u32>() as usize;
        let mut left = Vec::with_capacity(bounds.len());
        for (number, own) in numbers.iter_mut().zip(bounds) {
            if *number < own.min {
                return None;
            }
            let binds = own.min > 0 || own.max < *number;
            left.extend(binds.then_some(Bounds { max: own.max.min(*number), ..own }));
            *number = if binds { left.len() as u32 - 1 } else { ABSENT };
        }
        let entries = |&option: &u32| {
            let entries =
                rest.entries(option).map(|entry| Entry { item: numbers[entry.item as usize], ..entry });
            entries.filter(|entry| entry.item != ABSENT)
        };
        Some(Graph::new(&left, rest.colour_count, options.iter().map(entries), ones))
    }
}
