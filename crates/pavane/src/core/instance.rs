//! A subproblem in the plain form that every engine takes.
//!
//! Forced options are already applied, and a secondary item is one with bounds `0:1`. Every set of
//! options that keeps the bounds is a solution, where options that give an item one colour count once.

use foldhash::HashMap;

use super::knapsack::Knapsack;
use super::lists::Lists;
use super::origin::Origin;
use crate::problem::{ItemKind, OptionId, Problem};

/// The colour of an entry that has none.
pub(crate) const PLAIN: u32 = 0;
/// The upper bound of an item that may be covered any number of times.
pub(crate) const UNBOUNDED: u32 = ItemKind::UNBOUNDED;

/// A one in the matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Entry {
    pub item: u32,
    /// [`PLAIN`], or a number that no other item uses.
    pub colour: u32,
}

impl Entry {
    pub fn plain(item: u32) -> Self {
        Self { item, colour: PLAIN }
    }
}

/// How often an item may be covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bounds {
    pub min: u32,
    pub max: u32,
}

impl Bounds {
    pub const ONCE: Self = Self { min: 1, max: 1 };
    pub const AT_MOST_ONCE: Self = Self { min: 0, max: 1 };
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Instance {
    /// Once it is restricted, no `max` is 0.
    pub bounds: Vec<Bounds>,
    /// Each option's items.
    pub options: Lists<u32>,
    /// Beside the values of `options`, but ends at the last coloured one.
    pub colours: Vec<u32>,
    /// Colours are numbered from 1 to this.
    pub colour_count: u32,
    /// Empty unless the question is about costs.
    pub costs: Vec<u128>,
    /// Only the optimiser sets one, and no other engine heeds it.
    pub knapsack: Option<Knapsack>,
    pub origin: Origin,
}

impl Instance {
    /// Every item and option as written, even those that no search may use.
    pub fn verbatim(problem: &Problem) -> Self {
        let bounds = problem.items().map(|item| problem.kind(item).bounds());
        let mut whole = Self {
            bounds: bounds.map(|(min, max)| Bounds { min, max }).collect(),
            options: Lists::with_capacity(problem.option_count(), problem.one_count()),
            origin: Origin::identity(problem.item_count(), problem.option_count()),
            ..Self::default()
        };
        let mut numbers = HashMap::default();
        for option in problem.options() {
            if !problem.has_colours() {
                whole.options.push(problem.items_of(option).iter().map(|item| item.index() as u32));
                continue;
            }
            whole.push_option(problem.entries(option).map(|(item, colour)| {
                let next = numbers.len() as u32 + 1;
                let colour = colour.map_or(PLAIN, |colour| *numbers.entry((item, colour)).or_insert(next));
                Entry { item: item.index() as u32, colour }
            }));
        }
        whole.colour_count = numbers.len() as u32;
        whole
    }

    /// An instance with no solution.
    pub fn impossible() -> Self {
        Self { bounds: vec![Bounds::ONCE], origin: Origin::identity(1, 0), ..Self::default() }
    }

    /// Gives each option the cost of the one that it stands for.
    pub fn with_costs(mut self, cost: impl Fn(OptionId) -> u128) -> Self {
        self.costs = self.option_numbers().map(|option| cost(self.origin.id(option))).collect();
        self.origin.paid = self.origin.solution([]).map(cost).sum();
        self
    }

    /// Appends an option. Its cost and its origin are the caller's to add.
    pub fn push_option(&mut self, entries: impl IntoIterator<Item = Entry>) {
        let places = self.options.values().len()..;
        self.options.push(entries.into_iter().zip(places).map(|(entry, place)| {
            if entry.colour != PLAIN {
                self.colours.resize(place, PLAIN);
                self.colours.push(entry.colour);
            }
            entry.item
        }));
    }

    /// Makes this a whole in its own right, and returns how it lay in the old one.
    pub fn detach(&mut self) -> Origin {
        let own = Origin::identity(self.item_count(), self.option_count());
        std::mem::replace(&mut self.origin, own)
    }

    pub fn item_count(&self) -> usize {
        self.bounds.len()
    }

    pub fn option_count(&self) -> usize {
        self.options.len()
    }

    pub fn item_numbers(&self) -> std::ops::Range<u32> {
        0..self.item_count() as u32
    }

    pub fn option_numbers(&self) -> std::ops::Range<u32> {
        0..self.option_count() as u32
    }

    pub fn one_count(&self) -> usize {
        self.options.values().len()
    }

    /// Items, options and ones together: the work of one pass.
    pub fn size(&self) -> u64 {
        (self.item_count() + self.option_count() + self.one_count()) as u64
    }

    pub fn has_colours(&self) -> bool {
        !self.colours.is_empty()
    }

    #[inline(always)]
    pub fn items_of(&self, option: u32) -> &[u32] {
        &self.options[option as usize]
    }

    /// The one at this place in the values of `options`.
    #[inline(always)]
    pub fn entry(&self, place: usize) -> Entry {
        Entry {
            item: self.options.values()[place],
            colour: self.colours.get(place).copied().unwrap_or(PLAIN),
        }
    }

    #[inline(always)]
    pub fn entries(&self, option: u32) -> impl Iterator<Item = Entry> + Clone {
        self.options.span(option as usize).map(|place| self.entry(place))
    }

    /// Every one in the matrix, option by option.
    pub fn ones(&self) -> impl Iterator<Item = Entry> + Clone {
        (0..self.one_count()).map(|place| self.entry(place))
    }

    pub fn cost_of(&self, options: &[u32]) -> u128 {
        options.iter().filter_map(|&option| self.costs.get(option as usize)).sum()
    }

    /// The items that a solution must cover.
    pub fn needy_items(&self) -> impl DoubleEndedIterator<Item = u32> + Clone {
        self.item_numbers().filter(|&item| self.bounds[item as usize].min > 0)
    }

    /// For each item, whether some option gives it a colour.
    pub fn coloured_items(&self) -> Vec<bool> {
        let mut is_coloured = vec![false; self.item_count()];
        for (&item, &colour) in self.options.values().iter().zip(&self.colours) {
            is_coloured[item as usize] |= colour != PLAIN;
        }
        is_coloured
    }

    /// For each item, its options in ascending order.
    pub fn columns(&self) -> Lists<u32> {
        self.options.transposed(self.item_count())
    }

    /// The colours beside the values of [`Self::columns`], if there are any.
    pub fn column_colours(&self) -> Vec<u32> {
        if !self.has_colours() {
            return Vec::new();
        }
        Lists::grouped(self.item_count(), PLAIN, self.ones().map(|one| (one.item, one.colour))).into_values()
    }

    /// The options that may still fit when no item needs more, in ascending order.
    pub fn optional(&self) -> Vec<u32> {
        let has_slack = |&item: &u32| self.bounds[item as usize].min < self.bounds[item as usize].max;
        self.option_numbers().filter(|&option| self.items_of(option).iter().all(has_slack)).collect()
    }
}
