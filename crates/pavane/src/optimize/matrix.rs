//! An instance as the optimiser reads it: by items as well as by options, with a range for each item's count.

use std::ops::Deref;

use crate::core::instance::{Entry, Instance, PLAIN, UNBOUNDED};
use crate::core::lists::Lists;

/// Each option's items are ascending, and so are the numbers of a restricted matrix's origin.
#[derive(Clone, Debug)]
pub(super) struct Matrix {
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

    /// Whether adding an option to a solution always gives a solution.
    pub fn is_covering(&self) -> bool {
        !self.has_colours() && self.high.iter().all(|&high| high == UNBOUNDED)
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
            let is_spare = items.iter().all(|&item| counts[item as usize] > self.low[item as usize]);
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
