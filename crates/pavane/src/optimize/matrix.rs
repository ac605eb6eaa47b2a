//! The problem as the optimiser sees it: a sparse 0/1 matrix with a range for each item's count.

use std::ops::Range;

use crate::OptionId;
use crate::core::instance::{Bounds, Entry, Instance, PLAIN};
use crate::core::lists::Lists;

/// The upper end of a range that never binds.
pub(super) const UNBOUNDED: u32 = u32::MAX;

/// Items with ranges, options with whole costs, and colours as a side constraint.
#[derive(Clone, Debug)]
pub(super) struct Matrix {
    /// Each option's items, ascending.
    pub items_of: Lists<u32>,
    /// Each item's options, ascending.
    pub options_of: Lists<u32>,
    pub low: Vec<u32>,
    pub high: Vec<u32>,
    pub costs: Vec<u128>,
    /// Each option's `(coloured item, colour)` pairs. Coloured items have a numbering of their own.
    pub colours_of: Lists<(u32, u32)>,
    /// Each coloured item's `(option, colour)` pairs. Options that differ in colour clash.
    pub wearers: Lists<(u32, u32)>,
}

/// For each of `count` numbers, the lists that hold it.
pub(super) fn transposed(lists: &Lists<u32>, count: usize) -> Lists<u32> {
    let pairs =
        (0..).zip(lists.iter()).flat_map(|(list, values)| values.iter().map(move |&value| (value, list)));
    Lists::grouped(count, 0, pairs)
}

impl Matrix {
    pub fn new(
        items_of: Lists<u32>,
        low: Vec<u32>,
        mut high: Vec<u32>,
        costs: Vec<u128>,
        colours_of: Lists<(u32, u32)>,
    ) -> Self {
        let options_of = transposed(&items_of, low.len());
        for (high, options) in high.iter_mut().zip(options_of.iter()) {
            if *high as usize >= options.len() {
                *high = UNBOUNDED;
            }
        }
        let coloured = colours_of.values().iter().map(|&(item, _)| item as usize + 1).max().unwrap_or(0);
        let worn = (0..).zip(colours_of.iter()).flat_map(|(option, colours)| {
            colours.iter().map(move |&(item, colour)| (item, (option, colour)))
        });
        let wearers = Lists::grouped(coloured, (0, 0), worn);
        Self { items_of, options_of, low, high, costs, colours_of, wearers }
    }

    #[inline(always)]
    pub fn items_of(&self, option: u32) -> &[u32] {
        &self.items_of[option as usize]
    }

    #[inline(always)]
    pub fn options_of(&self, item: u32) -> &[u32] {
        &self.options_of[item as usize]
    }

    #[inline(always)]
    pub fn colours_of(&self, option: u32) -> &[(u32, u32)] {
        &self.colours_of[option as usize]
    }

    #[inline(always)]
    pub fn wearers(&self, item: u32) -> &[(u32, u32)] {
        &self.wearers[item as usize]
    }

    /// The same problem, without its costs, as the engines that list solutions take it.
    pub fn to_instance(&self) -> Instance {
        let (mut instance, mut shades) = (Instance::default(), foldhash::HashMap::default());
        let ranges = self.low.iter().zip(&self.high).map(|(&min, &max)| Bounds { min, max });
        instance.bounds.extend(ranges.chain(self.wearers.iter().map(|_| Bounds { min: 0, max: 1 })));
        for option in self.options() {
            let coloured = self.colours_of(option).iter().map(|&(item, colour)| {
                let next = shades.len() as u32 + 1;
                Entry { item: self.items().end + item, shade: *shades.entry((item, colour)).or_insert(next) }
            });
            instance
                .options
                .push(self.items_of(option).iter().map(|&item| Entry { item, shade: PLAIN }).chain(coloured));
            instance.origin.push(OptionId::new(option as usize));
        }
        Instance { shades: shades.len() as u32, ..instance }
    }

    pub fn item_count(&self) -> usize {
        self.low.len()
    }

    pub fn option_count(&self) -> usize {
        self.costs.len()
    }

    pub fn items(&self) -> Range<u32> {
        0..self.item_count() as u32
    }

    pub fn options(&self) -> Range<u32> {
        0..self.option_count() as u32
    }

    /// Ones, items and options together: the work of one pass over the matrix.
    pub fn size(&self) -> u64 {
        (self.items_of.values().len() + self.item_count() + self.option_count()) as u64
    }

    /// Whether adding an option to a solution always gives a solution.
    pub fn is_covering(&self) -> bool {
        self.wearers.values().is_empty() && self.high.iter().all(|&high| high == UNBOUNDED)
    }

    pub fn has_equal_costs(&self) -> bool {
        self.costs.windows(2).all(|pair| pair[0] == pair[1])
    }

    pub fn cost_of(&self, options: &[u32]) -> u128 {
        options.iter().map(|&option| self.costs[option as usize]).sum()
    }

    /// How many of `options` hold each item.
    pub fn counts(&self, options: &[u32]) -> Vec<u32> {
        let mut counts = vec![0; self.item_count()];
        for &item in options.iter().flat_map(|&option| self.items_of(option)) {
            counts[item as usize] += 1;
        }
        counts
    }

    /// The colour that `options` give each coloured item, or `None` if two of them clash.
    pub fn colouring(&self, options: &[u32]) -> Option<Vec<Option<u32>>> {
        let mut colouring = vec![None; self.wearers.len()];
        for &(item, colour) in options.iter().flat_map(|&option| self.colours_of(option)) {
            if *colouring[item as usize].get_or_insert(colour) != colour {
                return None;
            }
        }
        Some(colouring)
    }

    pub fn is_solution(&self, options: &[u32]) -> bool {
        let counts = self.counts(options);
        (0..counts.len()).all(|item| (self.low[item]..=self.high[item]).contains(&counts[item]))
            && self.colouring(options).is_some()
    }

    /// Whether `option`, one of a solution with these `counts`, could be left out of it.
    pub fn is_spare(&self, option: u32, counts: &[u32]) -> bool {
        self.items_of(option).iter().all(|&item| counts[item as usize] > self.low[item as usize])
    }

    /// Leaves spare options out of a solution, trying them in the order given.
    pub fn trim(&self, solution: &mut Vec<u32>) {
        let mut counts = self.counts(solution);
        solution.retain(|&option| {
            let spare = self.is_spare(option, &counts);
            if spare {
                self.items_of(option).iter().for_each(|&item| counts[item as usize] -= 1);
            }
            !spare
        });
    }
}
