//! A subproblem in the plain form that engines take.
//!
//! Forced options are already applied, and a secondary item is one with bounds `0:1`. Every set of
//! options that keeps the bounds is a solution, where options that give an item one shade count once.

use foldhash::HashMap;

use super::subproblem::Subproblem;
use crate::core::lists::Lists;
use crate::{OptionId, Problem};

/// The shade of an entry with no colour.
pub(crate) const PLAIN: u32 = 0;

/// A one in the matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Entry {
    pub item: u32,
    /// [`PLAIN`], or a number that stands for this item together with one colour.
    pub shade: u32,
}

/// How often an item may be covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bounds {
    pub min: u32,
    pub max: u32,
}

impl Bounds {
    pub const ONCE: Self = Self { min: 1, max: 1 };
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Instance {
    /// No `max` is 0.
    pub bounds: Vec<Bounds>,
    pub options: Lists<Entry>,
    /// Every shade is at most this.
    pub shades: u32,
    /// Each option's number in the problem.
    pub origin: Vec<OptionId>,
    /// The options that every solution holds besides.
    pub fixed: Vec<OptionId>,
}

/// What subproblems are cut from: a problem, or a [detached](Instance::detach) instance.
pub(crate) trait Whole: Sync {
    fn part(&self, subproblem: &Subproblem) -> Instance;
    /// The work of cutting a part and setting up its search.
    fn part_cost(&self) -> u64;
    /// Whether options are so long that taking one out of its items costs more than a pass over bit sets.
    fn is_dense(&self) -> bool {
        false
    }
}

impl Whole for Problem {
    fn is_dense(&self) -> bool {
        self.one_count() > 24 * self.option_count()
    }

    fn part(&self, subproblem: &Subproblem) -> Instance {
        Instance::new(self, subproblem)
    }

    fn part_cost(&self) -> u64 {
        20 * self.one_count() as u64
    }
}

impl Whole for Instance {
    fn part(&self, subproblem: &Subproblem) -> Instance {
        self.narrowed(vec![true; self.option_count()], subproblem)
    }

    fn part_cost(&self) -> u64 {
        20 * self.size()
    }
}

impl Instance {
    /// Every item and option as written, even those that no search may use.
    pub fn verbatim(problem: &Problem) -> Self {
        let bounds = problem.items().map(|item| problem.kind(item).bounds());
        let mut whole = Self {
            bounds: bounds.map(|(min, max)| Bounds { min, max }).collect(),
            options: Lists::with_capacity(problem.option_count(), problem.one_count()),
            origin: problem.options().collect(),
            ..Self::default()
        };
        let mut shades = HashMap::default();
        for option in problem.options() {
            if !problem.has_colours() {
                let items = problem.items_of(option).iter();
                whole.options.push(items.map(|item| Entry { item: item.index() as u32, shade: PLAIN }));
                continue;
            }
            whole.options.push(problem.entries(option).map(|(item, colour)| {
                let next = shades.len() as u32 + 1;
                let shade = colour.map_or(PLAIN, |colour| *shades.entry((item, colour)).or_insert(next));
                Entry { item: item.index() as u32, shade }
            }));
        }
        whole.shades = shades.len() as u32;
        whole
    }

    /// An included option that the problem lacks is in no solution.
    pub fn new(problem: &Problem, subproblem: &Subproblem) -> Self {
        let whole = Self::verbatim(problem);
        let usable = || problem.options().map(|option| problem.is_usable(option));
        let has_closed_item = whole.bounds.iter().any(|bounds| bounds.max == 0);
        if *subproblem == Subproblem::default() && !has_closed_item && usable().all(|usable| usable) {
            return whole;
        }
        whole.narrowed(usable().collect(), subproblem)
    }

    /// Makes this a problem in its own right, and returns the numbers that its options had.
    pub fn detach(&mut self) -> Vec<OptionId> {
        self.fixed.clear();
        let own = (0..self.option_count()).map(OptionId::new).collect();
        std::mem::replace(&mut self.origin, own)
    }

    fn narrowed(&self, mut allowed: Vec<bool>, subproblem: &Subproblem) -> Self {
        for option in &subproblem.excluded {
            allowed.get_mut(option.index()).into_iter().for_each(|allowed| *allowed = false);
        }
        let mut included: Vec<u32> = subproblem.included.iter().map(|option| option.index() as u32).collect();
        included.sort_unstable();
        included.dedup();
        if !included.iter().all(|&option| allowed.get_mut(option as usize).is_some_and(std::mem::take)) {
            return Self::impossible();
        }
        self.restricted(&included, (0..allowed.len() as u32).filter(|&option| allowed[option as usize]))
    }

    /// An instance with no solution.
    pub fn impossible() -> Self {
        Self { bounds: vec![Bounds::ONCE], ..Self::default() }
    }

    /// What is left after choosing `included`, with those of `candidates` that still fit, in their order.
    pub fn restricted(&self, included: &[u32], candidates: impl Iterator<Item = u32>) -> Self {
        let (mut bounds, mut shades) = (self.bounds.clone(), vec![PLAIN; self.bounds.len()]);
        let fits = |bounds: &[Bounds], shades: &[u32], &Entry { item, shade }: &Entry| {
            bounds[item as usize].max > 0 || (shade != PLAIN && shades[item as usize] == shade)
        };
        for entry in included.iter().flat_map(|&option| &self.options[option as usize]) {
            if !fits(&bounds, &shades, entry) {
                return Self::impossible();
            }
            let Bounds { min, max } = &mut bounds[entry.item as usize];
            (*min, *max) = (min.saturating_sub(1), max.saturating_sub(1));
            shades[entry.item as usize] = entry.shade;
        }
        let options = candidates.filter(|&option| {
            self.options[option as usize].iter().all(|entry| fits(&bounds, &shades, entry))
        });
        let mut rest =
            self.select((0..bounds.len() as u32).filter(|&item| bounds[item as usize].max > 0), options);
        rest.bounds = bounds.iter().copied().filter(|bounds| bounds.max > 0).collect();
        rest.fixed.extend(included.iter().map(|&option| self.origin[option as usize]));
        rest
    }

    /// The same matrix with only these items and options, in the order given.
    pub fn select(&self, items: impl Iterator<Item = u32>, options: impl Iterator<Item = u32>) -> Self {
        let known = options.size_hint().0;
        let lists =
            Lists::with_capacity(known, known * self.options.values().len() / self.option_count().max(1));
        let mut part =
            Self { options: lists, shades: self.shades, fixed: self.fixed.clone(), ..Self::default() };
        let mut place = vec![u32::MAX; self.bounds.len()];
        for item in items {
            place[item as usize] = part.bounds.len() as u32;
            part.bounds.push(self.bounds[item as usize]);
        }
        for option in options {
            let entries = self.options[option as usize].iter();
            let moved = entries.map(|entry| Entry { item: place[entry.item as usize], shade: entry.shade });
            part.options.push(moved.filter(|entry| entry.item != u32::MAX));
            part.origin.push(self.origin[option as usize]);
        }
        part
    }

    pub fn item_count(&self) -> usize {
        self.bounds.len()
    }

    pub fn option_count(&self) -> usize {
        self.origin.len()
    }

    /// Items, options and ones together: the cost of one pass.
    pub fn size(&self) -> u64 {
        (self.item_count() + self.option_count() + self.options.values().len()) as u64
    }

    /// The items that a solution must cover.
    pub fn needy_items(&self) -> impl DoubleEndedIterator<Item = u32> + Clone {
        (0..self.item_count() as u32).filter(|&item| self.bounds[item as usize].min > 0)
    }

    /// Every one in the matrix, with its option.
    pub fn ones(&self) -> impl Iterator<Item = (u32, Entry)> + Clone {
        (0..)
            .zip(self.options.iter())
            .flat_map(|(option, entries)| entries.iter().map(move |&entry| (option, entry)))
    }

    /// For each item, its options in ascending order.
    pub fn columns(&self) -> Lists<u32> {
        Lists::grouped(self.item_count(), 0, self.ones().map(|(option, entry)| (entry.item, option)))
    }

    /// The options that may still fit when no item needs more, in ascending order.
    pub fn optional(&self) -> Vec<u32> {
        let has_slack =
            |entry: &Entry| self.bounds[entry.item as usize].min < self.bounds[entry.item as usize].max;
        (0..)
            .zip(self.options.iter())
            .filter(|(_, entries)| entries.iter().all(has_slack))
            .map(|pair| pair.0)
            .collect()
    }

    /// The problem's numbers for `chosen` and for the fixed options.
    pub fn in_problem(&self, chosen: impl Iterator<Item = u32>) -> impl Iterator<Item = OptionId> {
        chosen.map(|option| self.origin[option as usize]).chain(self.fixed.iter().copied())
    }
}
