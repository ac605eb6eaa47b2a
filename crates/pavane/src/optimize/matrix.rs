//! An instance as the optimiser reads it: by items as well as by options, with a range for each item's count.

use std::cmp::Reverse;
use std::ops::Deref;

use crate::core::instance::{Entry, Instance, PLAIN, UNBOUNDED};
use crate::core::knapsack::Knapsack;
use crate::core::lists::Lists;

/// Each option's items are ascending, and so are the numbers of a restricted matrix's origin.
#[derive(Clone, Debug)]
pub(crate) struct Matrix {
    pub instance: Instance,
    /// Each item's options, ascending.
    pub options_of: Lists<u32>,
    pub low: Vec<u32>,
    /// [`UNBOUNDED`] where it cannot bind, and for a coloured item: colours are a side constraint.
    pub high: Vec<u32>,
    pub is_coloured: Vec<bool>,
    /// Each option's entries of coloured items. It has no lists where there are no colours.
    coloured: Lists<Entry>,
    column_colours: Vec<u32>,
    /// The options that have a load, the heaviest first.
    pub by_load: Vec<u32>,
}

impl Deref for Matrix {
    type Target = Instance;

    #[inline(always)]
    fn deref(&self) -> &Instance {
        &self.instance
    }
}

impl Matrix {
    pub fn new(instance: Instance) -> Self {
        Self::with_columns(instance.columns(), instance)
    }

    pub fn with_columns(options_of: Lists<u32>, instance: Instance) -> Self {
        let is_coloured = instance.coloured_items();
        let high = |item: usize| {
            let max = instance.bounds[item].max;
            if is_coloured[item] || max as usize >= options_of[item].len() { UNBOUNDED } else { max }
        };
        Self {
            low: instance.bounds.iter().map(|bounds| bounds.min).collect(),
            high: (0..instance.item_count()).map(high).collect(),
            coloured: coloured_entries(&instance, &is_coloured),
            column_colours: instance.column_colours(),
            by_load: instance.knapsack.as_ref().map_or(Vec::new(), by_load),
            instance,
            options_of,
            is_coloured,
        }
    }

    /// [`Instance::restrict`], without the items that are settled or `implied` by others. `free` is ascending.
    pub fn restrict(
        &self,
        chosen: &[u32],
        free: impl Iterator<Item = u32>,
        implied: impl Fn(u32) -> bool,
    ) -> Option<Instance> {
        self.instance.restrict(chosen, free, |item, left| {
            let binds = left.min > 0 || self.high[item as usize] != UNBOUNDED;
            self.is_coloured[item as usize] || (binds && !implied(item))
        })
    }

    #[inline(always)]
    pub fn options_of(&self, item: u32) -> &[u32] {
        &self.options_of[item as usize]
    }

    /// The entries of an option whose items are coloured, by it or by others.
    pub fn coloured_entries(&self, option: u32) -> impl ExactSizeIterator<Item = Entry> {
        let entries: &[Entry] = if self.has_colours() { &self.coloured[option as usize] } else { &[] };
        entries.iter().copied()
    }

    /// How many of an option's items have ranges and no colours.
    #[inline(always)]
    pub fn plain_count(&self, option: u32) -> usize {
        self.items_of(option).len() - self.coloured_entries(option).len()
    }

    /// Puts the coloured entries in the order that they have in `written`, which has the same numbers.
    pub fn order_colours_as(&mut self, written: &Instance) {
        self.coloured = coloured_entries(written, &self.is_coloured);
    }

    /// The options that cannot go with this entry of a coloured item. They include its own, if it is plain.
    pub fn clashes(&self, entry: Entry) -> impl Iterator<Item = u32> {
        let colours = &self.column_colours[self.options_of.span(entry.item as usize)];
        let column = self.options_of(entry.item).iter().zip(colours);
        column
            .filter(move |(_, colour)| entry.colour == PLAIN || **colour != entry.colour)
            .map(|pair| *pair.0)
    }

    /// Whether an item takes two options or more, but not all.
    pub fn has_room_for_several(&self, item: u32) -> bool {
        (2..UNBOUNDED).contains(&self.high[item as usize])
    }

    /// Whether adding an option to a solution always gives a solution.
    pub fn is_covering(&self) -> bool {
        self.knapsack.is_none() && self.has_no_clashes()
    }

    /// Whether any options go together, as far as the items have a say.
    pub fn has_no_clashes(&self) -> bool {
        !self.has_colours() && self.high.iter().all(|&high| high == UNBOUNDED)
    }

    #[inline(always)]
    pub fn load(&self, option: u32) -> u128 {
        self.knapsack.as_ref().map_or(0, |knapsack| knapsack.loads[option as usize])
    }

    /// What an option spends and what it waives, where there is a knapsack. One of the two is 0.
    #[inline(always)]
    pub fn spent_and_waived(&self, option: u32) -> (u128, u128) {
        let cost = self.costs[option as usize];
        match &self.knapsack {
            Some(knapsack) if knapsack.is_budget => (self.load(option), cost),
            _ => (cost, self.load(option)),
        }
    }

    #[inline(always)]
    pub fn is_waiver(&self, option: u32) -> bool {
        self.spent_and_waived(option).1 > 0
    }

    /// An item's waiver is its last option.
    #[inline]
    pub fn waiver_of(&self, item: u32) -> Option<u32> {
        self.options_of(item).last().copied().filter(|&option| self.is_waiver(option))
    }

    /// What an item's waiver waives for each time that it holds the item.
    pub fn weight(&self, item: u32) -> Option<f64> {
        let waiver = self.waiver_of(item)?;
        Some(self.spent_and_waived(waiver).1 as f64 / self.items_of(waiver).len() as f64)
    }

    /// Adds the waivers of the items that `options` leave in need.
    pub fn waive_the_rest(&self, options: &mut Vec<u32>) {
        let mut needs = self.low.clone();
        for &item in options.iter().flat_map(|&option| self.items_of(option)) {
            needs[item as usize] = needs[item as usize].saturating_sub(1);
        }
        let needy = self.item_numbers().filter(|&item| needs[item as usize] > 0);
        options.extend(needy.filter_map(|item| self.waiver_of(item)));
    }

    /// The same options with [the rest waived](Self::waive_the_rest), if that is a solution.
    pub fn completed(&self, mut options: Vec<u32>) -> Option<Vec<u32>> {
        self.waive_the_rest(&mut options);
        self.is_solution(&options).then_some(options)
    }

    pub fn has_equal_costs(&self) -> bool {
        self.costs.windows(2).all(|pair| pair[0] == pair[1])
    }

    /// Leaves spare options out of a solution, trying them in the order given.
    pub fn trim(&self, solution: &mut Vec<u32>) {
        let mut counts = vec![0; self.item_count()];
        for &item in solution.iter().flat_map(|&option| self.items_of(option)) {
            counts[item as usize] += 1;
        }
        solution.retain(|&option| {
            let items = self.items_of(option);
            // A waiver holds its item several times, and no other option holds any twice.
            let times = if items.first() == items.last() { items.len() as u32 } else { 1 };
            let is_spare = items.iter().all(|&item| counts[item as usize] >= self.low[item as usize] + times);
            if is_spare {
                for &item in items {
                    counts[item as usize] -= 1;
                }
            }
            !is_spare
        });
    }
}

fn coloured_entries(instance: &Instance, is_coloured: &[bool]) -> Lists<Entry> {
    let mut lists = Lists::default();
    for option in instance.option_numbers().take_while(|_| instance.has_colours()) {
        lists.push(instance.entries(option).filter(|entry| is_coloured[entry.item as usize]));
    }
    lists
}

fn by_load(knapsack: &Knapsack) -> Vec<u32> {
    let load = |option: u32| knapsack.loads[option as usize];
    let mut options: Vec<u32> = (0..knapsack.loads.len() as u32).filter(|&option| load(option) > 0).collect();
    options.sort_by_key(|&option| Reverse(load(option)));
    options
}
