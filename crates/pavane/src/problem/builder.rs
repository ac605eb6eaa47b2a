//! Problems over the caller's own item and option values.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{Bound, RangeBounds};

use foldhash::HashMap;

use super::{Colour, Cost, ItemId, ItemKind, OptionId, Problem, ProblemError};

/// Builds a [`Model`] from items of type `I` and options of type `O`.
///
/// An item that was not declared is primary, to be covered exactly once. The first mistake is
/// reported by [`Builder::build`].
///
/// ```
/// let mut builder = pavane::Builder::new();
/// builder.bounded("shift", 2..=2).secondary("van");
/// builder.option("Ada", ["shift", "van"]).option("Ben", ["shift", "van"]).option("Cy", ["shift"]);
/// let model = builder.build()?;
/// assert_eq!(model.solutions().count(), 2);
/// assert!(model.solutions().all(|crew| crew.contains(&&"Cy")));
/// # Ok::<(), pavane::ProblemError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Builder<I, O> {
    model: Model<I, O>,
    entries: Vec<(ItemId, Option<Colour>)>,
    error: Option<ProblemError>,
}

impl<I: Hash + Eq + Debug, O> Default for Builder<I, O> {
    fn default() -> Self {
        Self::new()
    }
}

impl<I: Hash + Eq + Debug, O> Builder<I, O> {
    /// A builder with no items and no options.
    pub fn new() -> Self {
        let model = Model { problem: Problem::new(), items: HashMap::default(), options: Vec::new() };
        Self { model, entries: Vec::new(), error: None }
    }

    /// Declares an item to be covered exactly once, even if no option turns out to hold it.
    pub fn primary(&mut self, item: I) -> &mut Self {
        self.declare(item, ItemKind::ONCE)
    }

    /// Declares an item to be covered at most once, or by options that agree on its colour.
    pub fn secondary(&mut self, item: I) -> &mut Self {
        self.declare(item, ItemKind::Secondary)
    }

    /// Declares a primary item to be covered a number of `times`, such as `2..=3` or `1..`.
    pub fn bounded(&mut self, item: I, times: impl RangeBounds<u32>) -> &mut Self {
        let min = match times.start_bound() {
            Bound::Included(&min) => min,
            Bound::Excluded(&below) => below.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let (min, max) = match times.end_bound() {
            Bound::Included(&max) => (min, max),
            Bound::Excluded(0) => (min.max(1), 0),
            Bound::Excluded(&above) => (min, above - 1),
            Bound::Unbounded => (min, ItemKind::UNBOUNDED),
        };
        self.declare(item, ItemKind::Primary { min, max })
    }

    fn declare(&mut self, item: I, kind: ItemKind) -> &mut Self {
        let result = if self.model.items.contains_key(&item) {
            Err(ProblemError::RedeclaredItem(format!("{item:?}")))
        } else {
            self.model.problem.add_item(kind).map(|id| _ = self.model.items.insert(item, id))
        };
        self.note(result)
    }

    /// Adds an option.
    pub fn option(&mut self, value: O, items: impl IntoIterator<Item = I>) -> &mut Self {
        self.option_with(value, items.into_iter().map(|item| (item, None)), None)
    }

    /// Adds an option with colours, a cost, or both. See [`Problem::add_option_with`].
    pub fn option_with(
        &mut self,
        value: O,
        entries: impl IntoIterator<Item = (I, Option<Colour>)>,
        cost: Option<Cost>,
    ) -> &mut Self {
        let result = self.try_option(entries, cost).map(|_| self.model.options.push(value));
        self.note(result)
    }

    fn try_option(
        &mut self,
        entries: impl IntoIterator<Item = (I, Option<Colour>)>,
        cost: Option<Cost>,
    ) -> Result<OptionId, ProblemError> {
        let Model { problem, items, .. } = &mut self.model;
        self.entries.clear();
        for (item, colour) in entries {
            let id = match items.get(&item) {
                Some(&id) => id,
                None => *items.entry(item).or_insert(problem.add_item(ItemKind::ONCE)?),
            };
            self.entries.push((id, colour));
        }
        problem.add_option_with(self.entries.iter().copied(), cost).or_else(|error| {
            if self.error.is_some() {
                return Err(error);
            }
            // Names cost time, so they are made only now, to fail again in the caller's words.
            for (item, &id) in items.iter() {
                problem.name_item(id, &format!("{item:?}"));
            }
            problem.add_option_with(self.entries.iter().copied(), cost)
        })
    }

    fn note(&mut self, result: Result<(), ProblemError>) -> &mut Self {
        self.error = self.error.take().or(result.err());
        self
    }

    /// The finished model, or the first mistake.
    pub fn build(self) -> Result<Model<I, O>, ProblemError> {
        self.error.map_or(Ok(self.model), Err)
    }
}

/// A [`Problem`] together with the caller's values for its items and options.
#[derive(Clone, Debug)]
pub struct Model<I, O> {
    problem: Problem,
    items: HashMap<I, ItemId>,
    options: Vec<O>,
}

impl<I: Hash + Eq, O> Model<I, O> {
    /// The problem itself, for counting, optimising, and searches with limits.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The index of an item.
    pub fn item_id(&self, item: &I) -> Option<ItemId> {
        self.items.get(item).copied()
    }

    /// The index of the first option that was given this value.
    pub fn option_id(&self, value: &O) -> Option<OptionId>
    where
        O: PartialEq,
    {
        self.options.iter().position(|option| option == value).map(OptionId::new)
    }

    /// The caller's values for a set of options.
    ///
    /// # Panics
    /// If an option is not in this model.
    pub fn values(&self, options: &[OptionId]) -> Vec<&O> {
        options.iter().map(|option| &self.options[option.index()]).collect()
    }

    /// One solution, if there is any.
    pub fn solve(&self) -> Option<Vec<&O>> {
        self.problem.solve().map(|solution| self.values(&solution))
    }

    /// Every solution, found as it is asked for.
    pub fn solutions(&self) -> impl Iterator<Item = Vec<&O>> {
        self.problem.solutions().map(|solution| self.values(&solution))
    }
}
