//! Smaller instances: what is left once some options are decided, and the components of that.

use super::instance::{Bounds, Entry, Instance, PLAIN, UNBOUNDED};
use super::knapsack::Knapsack;
use super::lists::Lists;
use super::partition::Partition;
use super::subproblem::Subproblem;
use crate::problem::Problem;

const ABSENT: u32 = u32::MAX;
/// The work of cutting a part and setting up its search, for each one in the matrix.
const SET_UP_WORK: u64 = 20;
/// From this mean length on, taking an option out of its items costs more than a pass over bit sets.
const DENSE_LENGTH: usize = 24;

/// What subproblems are cut from: a problem, or a [detached](Instance::detach) instance.
pub(crate) trait Whole: Sync {
    /// An included option that the whole lacks is in no solution.
    fn part(&self, subproblem: &Subproblem) -> Instance;
    /// The work of cutting a part and setting up its search.
    fn part_cost(&self) -> u64;
    fn is_dense(&self) -> bool {
        false
    }
}

impl Whole for Problem {
    fn part(&self, subproblem: &Subproblem) -> Instance {
        let whole = Instance::verbatim(self);
        let usable = || self.options().map(|option| self.is_usable(option));
        let has_closed_item = whole.bounds.iter().any(|bounds| bounds.max == 0);
        if *subproblem == Subproblem::default() && !has_closed_item && usable().all(|usable| usable) {
            return whole;
        }
        whole.within(subproblem, usable().collect()).unwrap_or_else(Instance::impossible)
    }

    fn part_cost(&self) -> u64 {
        SET_UP_WORK * self.one_count() as u64
    }

    fn is_dense(&self) -> bool {
        self.one_count() > DENSE_LENGTH * self.option_count()
    }
}

impl Whole for Instance {
    fn part(&self, subproblem: &Subproblem) -> Instance {
        self.within(subproblem, vec![true; self.option_count()]).unwrap_or_else(Self::impossible)
    }

    fn part_cost(&self) -> u64 {
        SET_UP_WORK * self.size()
    }
}

/// What some chosen options leave of each item.
struct Residual {
    bounds: Vec<Bounds>,
    colours: Vec<u32>,
    /// Of the knapsack.
    capacity: u128,
}

impl Residual {
    fn admits(&self, Entry { item, colour }: Entry) -> bool {
        self.bounds[item as usize].max > 0 || (colour != PLAIN && self.colours[item as usize] == colour)
    }
}

impl Instance {
    fn within(&self, subproblem: &Subproblem, mut is_free: Vec<bool>) -> Option<Self> {
        for option in subproblem.excluded.iter().filter(|option| option.index() < self.option_count()) {
            is_free[option.index()] = false;
        }
        let mut included: Vec<u32> = subproblem.included.iter().map(|option| option.index() as u32).collect();
        included.sort_unstable();
        included.dedup();
        if !included.iter().all(|&option| is_free.get_mut(option as usize).is_some_and(std::mem::take)) {
            return None;
        }
        self.restrict(&included, self.option_numbers().filter(|&option| is_free[option as usize]), |_, _| {
            true
        })
    }

    /// `None` if the options clash.
    fn residual(&self, chosen: &[u32]) -> Option<Residual> {
        let capacity = match &self.knapsack {
            Some(knapsack) => knapsack.capacity.checked_sub(knapsack.load_of(chosen))?,
            None => 0,
        };
        let mut left =
            Residual { bounds: self.bounds.clone(), colours: vec![PLAIN; self.item_count()], capacity };
        for entry in chosen.iter().flat_map(|&option| self.entries(option)) {
            if !left.admits(entry) {
                return None;
            }
            let bounds = &mut left.bounds[entry.item as usize];
            bounds.min = bounds.min.saturating_sub(1);
            bounds.max = bounds.max.saturating_sub(u32::from(bounds.max != UNBOUNDED));
            left.colours[entry.item as usize] = entry.colour;
        }
        Some(left)
    }

    pub fn is_solution(&self, options: &[u32]) -> bool {
        self.residual(options).is_some_and(|left| left.bounds.iter().all(|bounds| bounds.min == 0))
    }

    /// What is left after `chosen`, with those of `free` that still fit, in their order. Of the items that are
    /// not full it has those that `keeps`, which is shown their new bounds. `None` if the chosen options clash.
    pub fn restrict(
        &self,
        chosen: &[u32],
        free: impl Iterator<Item = u32>,
        keeps: impl Fn(u32, Bounds) -> bool,
    ) -> Option<Self> {
        let left = self.residual(chosen)?;
        let has_full_item = left.bounds.iter().any(|bounds| bounds.max == 0);
        let fits = |&option: &u32| !has_full_item || self.entries(option).all(|entry| left.admits(entry));
        let stays =
            |&item: &u32| left.bounds[item as usize].max > 0 && keeps(item, left.bounds[item as usize]);
        let items: Vec<u32> = self.item_numbers().filter(stays).collect();
        let options: Vec<u32> = free.filter(fits).collect();
        let mut rest = Renumbering::after(self, &left).extract(&items, &options);
        rest.origin.fixed = self.origin.lift(chosen.iter().copied()).collect();
        rest.origin.paid = self.origin.paid + self.cost_of(chosen);
        Some(rest)
    }

    /// The same matrix with only these items and options, in the order given.
    pub fn select(&self, items: &[u32], options: &[u32]) -> Self {
        let mut part = Renumbering::new(self).extract(items, options);
        part.origin.fixed.clone_from(&self.origin.fixed);
        part.origin.paid = self.origin.paid;
        part
    }

    /// What is left after `chosen`, as parts that were found before: each has these items and options, and no
    /// option holds an item of another part. None of them holds the fixed options. `None` if those clash.
    pub fn parts<'a>(
        &self,
        chosen: &[u32],
        groups: impl Iterator<Item = (&'a [u32], &'a [u32])>,
    ) -> Option<Vec<Self>> {
        let left = self.residual(chosen)?;
        let mut renumbering = Renumbering::after(self, &left);
        Some(groups.map(|(items, options)| renumbering.extract(items, options)).collect())
    }

    /// The parts that share no item, by their first items. None of them holds the fixed options. An option
    /// with no item is a part of its own, and an item that has no option and needs none is in no part. A knapsack
    /// ties all together.
    pub fn components(self) -> Vec<Self> {
        if self.knapsack.is_some() {
            return vec![self.without_fixed()];
        }
        let mut linked = Partition::new(self.item_count() + self.option_count());
        let first_option = self.item_count() as u32;
        for (option, items) in (first_option..).zip(self.options.iter()) {
            for &item in items {
                linked.join(item, option);
            }
        }
        let classes = linked.classes();
        if classes.iter().next().is_some_and(|first| first.len() == classes.len()) {
            return vec![self.without_fixed()];
        }
        let mut renumbering = Renumbering::new(&self);
        let mut parts = Vec::new();
        for class in classes.iter() {
            let (items, options) = class.split_at(class.partition_point(|&member| member < first_option));
            if !options.is_empty() || items.iter().any(|&item| self.bounds[item as usize].min > 0) {
                let options: Vec<u32> = options.iter().map(|member| member - first_option).collect();
                parts.push(renumbering.extract(items, &options));
            }
        }
        parts
    }

    fn without_fixed(mut self) -> Self {
        self.origin.fixed.clear();
        self.origin.paid = 0;
        self
    }
}

/// The new numbers of items and colours. One table serves any number of extractions that share no item.
struct Renumbering<'a> {
    whole: &'a Instance,
    bounds: &'a [Bounds],
    capacity: u128,
    items: Vec<u32>,
    colours: Vec<u32>,
}

impl<'a> Renumbering<'a> {
    fn new(whole: &'a Instance) -> Self {
        let colours = vec![PLAIN; whole.colour_count as usize + usize::from(whole.has_colours())];
        let capacity = whole.knapsack.as_ref().map_or(0, |knapsack| knapsack.capacity);
        Self { whole, bounds: &whole.bounds, capacity, items: vec![ABSENT; whole.item_count()], colours }
    }

    fn after(whole: &'a Instance, left: &'a Residual) -> Self {
        Self { bounds: &left.bounds, capacity: left.capacity, ..Self::new(whole) }
    }

    fn extract(&mut self, items: &[u32], options: &[u32]) -> Instance {
        fn pick<T: Copy>(values: &[T], places: &[u32]) -> Vec<T> {
            places.iter().map(|&place| values[place as usize]).collect()
        }
        let whole = self.whole;
        for (number, &item) in (0..).zip(items) {
            self.items[item as usize] = number;
        }
        let ones = options.iter().map(|&option| whole.items_of(option).len()).sum();
        let mut part = Instance {
            bounds: pick(self.bounds, items),
            options: Lists::with_capacity(options.len(), ones),
            costs: if whole.costs.is_empty() { Vec::new() } else { pick(&whole.costs, options) },
            knapsack: whole.knapsack.as_ref().and_then(|knapsack| {
                Knapsack { loads: pick(&knapsack.loads, options), capacity: self.capacity, ..*knapsack }
                    .unless_idle()
            }),
            ..Instance::default()
        };
        part.origin.items = pick(&whole.origin.items, items);
        part.origin.options = pick(&whole.origin.options, options);
        let mut colour_count = 0;
        for &option in options {
            if !whole.has_colours() {
                let numbers = whole.items_of(option).iter().map(|&item| self.items[item as usize]);
                part.options.push(numbers.filter(|&number| number != ABSENT));
                continue;
            }
            let kept = whole.entries(option).filter(|entry| self.items[entry.item as usize] != ABSENT);
            part.push_option(kept.map(|Entry { item, colour }| {
                let number = &mut self.colours[colour as usize];
                if colour != PLAIN && *number == PLAIN {
                    colour_count += 1;
                    *number = colour_count;
                }
                Entry { item: self.items[item as usize], colour: *number }
            }));
        }
        part.colour_count = colour_count;
        part
    }
}
