//! Reductions: forced options, items that others imply, and options that others replace at no more cost.
//!
//! Only what has lost a neighbour is looked at again, so a long chain of reductions takes linear time.

use std::collections::HashMap;

use super::tuning::{EFFORT, LEAST_EFFORT, MOST_EFFORT, MOST_KNAPSACK_EFFORT};
use crate::Meter;
use crate::core::instance::{Instance, UNBOUNDED};
use crate::core::sparse_set::SparseSet;
use crate::optimize::partial::{Fate, Partial};
use crate::optimize::plan::Keep;

/// Reduces what `partial` leaves open. Gives `None` if there is no solution. A stop leaves it less reduced.
pub(crate) fn reduce(partial: Partial, keep: Keep, meter: &mut Meter) -> Option<Instance> {
    reduce_in(Order::InTurns, partial, keep, meter)
}

/// What is looked at next. It decides which of two equals stays.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    /// All changed items, then all changed options. So a long item is not looked at for each option that it loses.
    InTurns,
    /// The order that checkpoints of version 1 rest on.
    ItemsFirst,
}

pub(crate) fn reduce_in(order: Order, partial: Partial, keep: Keep, meter: &mut Meter) -> Option<Instance> {
    let matrix = partial.matrix;
    // Colours buy no effort: they take no part in the search for dominance.
    let ones: usize = matrix.option_numbers().map(|option| matrix.plain_count(option)).sum();
    let size = (ones + matrix.item_count() + matrix.option_count()) as u64;
    let most = if matrix.knapsack.is_some() { MOST_KNAPSACK_EFFORT } else { MOST_EFFORT };
    let deadline = meter.work() + (EFFORT * size).clamp(LEAST_EFFORT, most);
    let mut reducer = Reducer::new(partial, keep)?;
    meter.charge(4 * size);
    let mut is_options_turn = false;
    loop {
        if !reducer.absorb_decisions() {
            return None;
        }
        meter.charge(std::mem::take(&mut reducer.partial.work));
        if meter.check().is_err() {
            break;
        }
        let searching = meter.work() < deadline;
        if let Some(&item) = reducer.changed_items.members().last().filter(|_| !is_options_turn) {
            reducer.changed_items.remove(item);
            if reducer.is_settled(item) {
                reducer.retire(item);
            } else if searching && reducer.live[item as usize] {
                reducer.compare_item(item);
            }
        } else if let Some(&option) = reducer.changed_options.members().last() {
            reducer.changed_options.remove(option);
            if reducer.partial.is_free(option) && reducer.is_needless(option, searching) {
                reducer.partial.decide(option, Fate::Dropped);
            }
            is_options_turn = order == Order::InTurns && !reducer.changed_options.members().is_empty();
        } else {
            break;
        }
    }
    let Reducer { partial, live, .. } = reducer;
    let free = matrix.option_numbers().filter(|&option| partial.is_free(option));
    matrix.restrict(partial.taken(), free, |item| !live[item as usize])
}

struct Reducer<'a> {
    partial: Partial<'a>,
    keep: Keep,
    /// Items whose ranges still constrain anything.
    live: Vec<bool>,
    /// A Bloom filter of each option's items. Retired items linger in it until the option is next seen.
    signatures: Vec<u64>,
    /// Options that hold a bounded item, by a hash of their live items.
    twins: HashMap<u64, u32>,
    changed_items: SparseSet,
    changed_options: SparseSet,
    absorbed: usize,
}

fn scramble(item: u32) -> u64 {
    let spread = (u64::from(item) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (spread ^ spread >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
}

fn signature(items: impl Iterator<Item = u32>) -> u64 {
    items.fold(0, |signature, item| signature | 1 << (item % 64))
}

impl<'a> Reducer<'a> {
    fn new(mut partial: Partial<'a>, keep: Keep) -> Option<Self> {
        let matrix = partial.matrix;
        let is_plain = |item: &u32| !matrix.is_coloured[*item as usize];
        partial.propagate().then(|| Self {
            absorbed: partial.mark(),
            partial,
            keep,
            live: matrix.is_coloured.iter().map(|is_coloured| !is_coloured).collect(),
            signatures: matrix
                .options
                .iter()
                .map(|items| signature(items.iter().copied().filter(is_plain)))
                .collect(),
            twins: HashMap::new(),
            changed_items: SparseSet::full(matrix.item_count()),
            changed_options: SparseSet::full(matrix.option_count()),
        })
    }

    /// Gives `false` at a contradiction.
    fn absorb_decisions(&mut self) -> bool {
        if !self.partial.propagate() {
            return false;
        }
        for &option in self.partial.decided_since(self.absorbed) {
            for &item in self.partial.matrix.items_of(option) {
                if self.live[item as usize] && !self.changed_items.contains(item) {
                    self.changed_items.insert(item);
                }
            }
        }
        self.absorbed = self.partial.mark();
        true
    }

    fn can_overflow(&self, item: u32) -> bool {
        self.partial.room(item) < self.partial.free_count(item)
    }

    fn is_settled(&self, item: u32) -> bool {
        self.live[item as usize] && self.partial.need(item) == 0 && !self.can_overflow(item)
    }

    fn retire(&mut self, item: u32) {
        self.live[item as usize] = false;
        for option in self.partial.free_options_of(item) {
            if !self.changed_options.contains(option) {
                self.changed_options.insert(option);
            }
        }
    }

    fn live_items(&self, option: u32) -> impl Iterator<Item = u32> {
        self.partial.matrix.items_of(option).iter().copied().filter(|&item| self.live[item as usize])
    }

    /// Looks at the items that hold every free option of `item`.
    fn compare_item(&mut self, item: u32) {
        let matrix = self.partial.matrix;
        let need = self.partial.need(item);
        let shortest = self.partial.free_options_of(item).min_by_key(|&option| matrix.plain_count(option));
        let Some(shortest) = shortest.filter(|_| need > 0) else { return };
        let mut others: Vec<u32> = self.live_items(shortest).filter(|&other| other != item).collect();
        let mut work = matrix.options_of(item).len() + matrix.plain_count(shortest);
        for option in self.partial.free_options_of(item).filter(|&option| option != shortest) {
            work += 8 * others.len();
            others.retain(|other| matrix.items_of(option).binary_search(other).is_ok());
            if others.is_empty() {
                break;
            }
        }
        self.partial.work += work as u64 + 20;
        for other in others {
            if self.partial.room(other) <= need {
                // `item` alone fills `other`.
                for &option in matrix.options_of(other) {
                    if self.partial.is_free(option) && matrix.items_of(option).binary_search(&item).is_err() {
                        self.partial.decide(option, Fate::Dropped);
                    }
                }
            }
            let same_options = self.partial.free_count(other) == self.partial.free_count(item);
            let capped = same_options && self.partial.room(item) <= self.partial.room(other);
            if self.partial.need(other) <= need && (capped || !self.can_overflow(other)) {
                self.retire(other);
            }
        }
    }

    fn is_needless(&mut self, option: u32, searching: bool) -> bool {
        let matrix = self.partial.matrix;
        self.partial.work += 4 * matrix.plain_count(option) as u64;
        let greatest_need = self.live_items(option).map(|item| self.partial.need(item)).max().unwrap_or(0);
        match self.keep {
            Keep::Every => return false,
            Keep::Minimal => return greatest_need == 0,
            // With a greater need, a solution may want both the option and its better.
            Keep::Cheapest if greatest_need != 1 || !searching => return greatest_need == 0,
            Keep::Cheapest => {}
        }
        if self.live_items(option).any(|item| matrix.high[item as usize] != UNBOUNDED) {
            return self.loses_to_twin(option);
        }
        let own = signature(self.live_items(option));
        self.signatures[option as usize] = own;
        let rarest = self.live_items(option).min_by_key(|&item| matrix.options_of(item).len());
        let rivals = rarest.map_or(&[][..], |item| matrix.options_of(item));
        let mut work = rivals.len() as u64;
        let mut likely = rivals.iter().filter(|&&rival| own & !self.signatures[rival as usize] == 0);
        let replaced = likely.any(|&rival| {
            work += 12;
            self.replaces(rival, option)
        });
        self.partial.work += work;
        replaced
    }

    /// In partitioning only an option with the same items can replace another, and a hash finds it.
    fn loses_to_twin(&mut self, option: u32) -> bool {
        let hash = self.live_items(option).map(scramble).fold(0, u64::wrapping_add);
        self.partial.work += 40;
        let twin = *self.twins.entry(hash).or_insert(option);
        if self.replaces(twin, option) {
            return true;
        }
        if self.partial.is_free(twin) && self.replaces(option, twin) {
            self.partial.decide(twin, Fate::Dropped);
        }
        self.twins.insert(hash, option);
        false
    }

    /// Whether any solution with `option` stays one, at no more cost, with `rival` in its place.
    fn replaces(&self, rival: u32, option: u32) -> bool {
        let matrix = self.partial.matrix;
        let holds = |holder: u32, item: u32| matrix.items_of(holder).binary_search(&item).is_ok();
        rival != option
            && self.partial.is_free(rival)
            && matrix.costs[rival as usize] <= matrix.costs[option as usize]
            && matrix.load(rival) <= matrix.load(option)
            && matrix.coloured_entries(rival).next().is_none()
            && self.live_items(option).all(|item| self.partial.need(item) <= 1 && holds(rival, item))
            && self.live_items(rival).all(|item| !self.can_overflow(item) || holds(option, item))
    }
}
