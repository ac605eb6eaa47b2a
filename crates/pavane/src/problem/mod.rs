//! The one problem type: items, options, colours, bounds and costs.

mod builder;
mod check;
mod cost;
mod ids;
mod names;
mod weights;

pub use builder::{Builder, Model};
pub use check::Violation;
use cost::Costs;
pub use cost::{Cost, ParseCostError};
pub use ids::{Colour, ItemId, OptionId};
use names::Names;
pub use weights::Weights;

/// The most items, and the most options, that a problem may have.
pub const MAX_COUNT: usize = 50_000_000;
/// The most ones (pairs of an option and one of its items) that a problem may have.
pub const MAX_ONES: usize = 500_000_000;

/// A set of options, in ascending order.
pub type Solution = Vec<OptionId>;

/// How often a solution may cover an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ItemKind {
    /// Covered between `min` and `max` times.
    Primary {
        /// The fewest times.
        min: u32,
        /// The most times, or [`ItemKind::UNBOUNDED`].
        max: u32,
    },
    /// Covered at most once, or any number of times by options that agree on its colour.
    Secondary,
}

impl ItemKind {
    /// The `max` of a primary item with no upper bound.
    pub const UNBOUNDED: u32 = u32::MAX;
    /// An ordinary primary item, covered exactly once.
    pub const ONCE: Self = Self::Primary { min: 1, max: 1 };

    /// Whether the item is primary.
    pub fn is_primary(self) -> bool {
        self != Self::Secondary
    }

    /// What it means in a cover: "exactly u times" becomes "at least u". A range binds as written.
    pub fn in_cover(self) -> Self {
        match self {
            Self::Primary { min, max } if min == max => Self::Primary { min, max: Self::UNBOUNDED },
            _ => self,
        }
    }

    /// The fewest and the most times that the item is covered, colours aside.
    pub fn bounds(self) -> (u32, u32) {
        match self {
            Self::Primary { min, max } => (min, max),
            Self::Secondary => (0, 1),
        }
    }
}

/// Why an item or an option was refused. The problem stays as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProblemError {
    /// An option names an item twice.
    #[error("item `{0}` is in this option twice")]
    RepeatedItem(String),
    /// An option names an item that the problem lacks.
    #[error("item `{0}` is not declared")]
    UnknownItem(String),
    /// An item is declared twice.
    #[error("item `{0}` is declared twice")]
    RedeclaredItem(String),
    /// An option colours a primary item.
    #[error("item `{0}` is primary, and only secondary items take a colour")]
    ColouredPrimary(String),
    /// A lower bound exceeds its upper bound.
    #[error("the lower bound {0} is above the upper bound {1}")]
    CrossedBounds(u32, u32),
    /// This option has no cost, though another has one.
    #[error("option {} (counting from 1) has no cost, but others do", .0.index() + 1)]
    MissingCost(OptionId),
    /// The sum of all costs cannot be kept exactly.
    #[error("the costs need more than 38 digits to be added exactly; round them")]
    CostOverflow,
    /// The sum of all weights cannot be kept exactly.
    #[error("the weights need more than 38 digits to be added exactly; round them")]
    WeightOverflow,
    /// A weight is given to an item that is secondary, or whose range starts at 0.
    #[error("item `{0}` needs no option, so it takes no weight")]
    Weightless(String),
    /// The problem would pass [`MAX_COUNT`] or [`MAX_ONES`].
    #[error("the problem passes the limit of {0} {1}")]
    TooLarge(usize, &'static str),
}

/// Items to cover, and options that cover them.
///
/// Methods that look an item or an option up panic if its index is not in this problem.
///
/// ```
/// use pavane::{ItemKind, Problem};
///
/// let mut problem = Problem::new();
/// let a = problem.add_item(ItemKind::ONCE)?;
/// let b = problem.add_item(ItemKind::ONCE)?;
/// problem.add_option([a])?;
/// let both = problem.add_option([a, b])?;
/// assert_eq!(problem.solve(), Some(vec![both]));
/// # Ok::<(), pavane::ProblemError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Problem {
    kinds: Vec<ItemKind>,
    /// Where each option's run of `members` ends.
    ends: Vec<u32>,
    members: Vec<ItemId>,
    /// Beside `members`, but ends at the last coloured one.
    colours: Vec<Option<Colour>>,
    costs: Costs,
    item_names: Names,
    option_names: Names,
    colour_names: Names,
    /// For each item, the last attempt to add an option that held it; finds repeats in one pass.
    last_attempt: Vec<u64>,
    attempts: u64,
    pub(crate) origin: Option<ShareMark>,
}

/// Marks a problem that holds a share of a larger one's solutions.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct ShareMark {
    /// Whatever its maker wants to know it by.
    #[serde(flatten)]
    pub label: serde_json::Map<String, serde_json::Value>,
    /// The number of the larger problem's items. Any after them only confine this one to its share.
    pub items: usize,
}

impl Problem {
    /// The empty problem, whose one solution is the empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// A problem with `count` items that are each covered exactly once, and no options yet.
    pub fn with_items(count: usize) -> Result<Self, ProblemError> {
        within_limit(count, MAX_COUNT, "items")?;
        Ok(Self { kinds: vec![ItemKind::ONCE; count], last_attempt: vec![0; count], ..Self::default() })
    }

    /// Adds an item.
    pub fn add_item(&mut self, kind: ItemKind) -> Result<ItemId, ProblemError> {
        let (min, max) = kind.bounds();
        if min > max {
            return Err(ProblemError::CrossedBounds(min, max));
        }
        within_limit(self.kinds.len() + 1, MAX_COUNT, "items")?;
        self.kinds.push(kind);
        self.last_attempt.push(0);
        Ok(ItemId::new(self.kinds.len() - 1))
    }

    /// Adds an option with no colours and no cost.
    pub fn add_option(&mut self, items: impl IntoIterator<Item = ItemId>) -> Result<OptionId, ProblemError> {
        self.add_option_with(items.into_iter().map(|item| (item, None)), None)
    }

    /// Adds an option that may colour its secondary items and may have a cost.
    ///
    /// Either every option has a cost, or none has and each costs 1.
    pub fn add_option_with(
        &mut self,
        entries: impl IntoIterator<Item = (ItemId, Option<Colour>)>,
        cost: Option<Cost>,
    ) -> Result<OptionId, ProblemError> {
        let option = self.ends.len();
        let start = self.members.len();
        let added = within_limit(option + 1, MAX_COUNT, "options")
            .and_then(|()| self.push_entries(entries))
            .and_then(|()| self.costs.push(option, cost));
        if let Err(error) = added {
            self.members.truncate(start);
            let coloured = self.colours.iter().take(start).rposition(Option::is_some);
            self.colours.truncate(coloured.map_or(0, |last| last + 1));
            return Err(error);
        }
        self.ends.push(self.members.len() as u32);
        Ok(OptionId::new(option))
    }

    /// Knuth's rule, for the formats that follow it: once any option has a cost, those without cost 0.
    pub(crate) fn add_option_or_free(
        &mut self,
        entries: impl IntoIterator<Item = (ItemId, Option<Colour>)>,
        cost: Option<Cost>,
    ) -> Result<OptionId, ProblemError> {
        if cost.is_some() {
            self.costs.fill_with_zeros(self.option_count());
        }
        self.add_option_with(entries, cost.or(self.has_costs().then(Cost::default)))
    }

    fn push_entries(
        &mut self,
        entries: impl IntoIterator<Item = (ItemId, Option<Colour>)>,
    ) -> Result<(), ProblemError> {
        self.attempts += 1;
        for (item, colour) in entries {
            let Some(last) = self.last_attempt.get_mut(item.index()) else {
                return Err(ProblemError::UnknownItem(self.item_name(item).into()));
            };
            if std::mem::replace(last, self.attempts) == self.attempts {
                return Err(ProblemError::RepeatedItem(self.item_name(item).into()));
            }
            if colour.is_some() {
                if self.kind(item).is_primary() {
                    return Err(ProblemError::ColouredPrimary(self.item_name(item).into()));
                }
                self.colours.resize(self.members.len(), None);
                self.colours.push(colour);
            }
            self.members.push(item);
        }
        within_limit(self.members.len(), MAX_ONES, "ones")
    }

    /// The number of items.
    pub fn item_count(&self) -> usize {
        self.kinds.len()
    }

    /// The number of options.
    pub fn option_count(&self) -> usize {
        self.ends.len()
    }

    /// The number of ones in the matrix: the sum of the options' lengths.
    pub fn one_count(&self) -> usize {
        self.members.len()
    }

    /// Every item, in order.
    pub fn items(&self) -> impl DoubleEndedIterator<Item = ItemId> + ExactSizeIterator + Clone + use<> {
        (0..self.item_count()).map(ItemId::new)
    }

    /// Every option, in order.
    pub fn options(&self) -> impl DoubleEndedIterator<Item = OptionId> + ExactSizeIterator + Clone + use<> {
        (0..self.option_count()).map(OptionId::new)
    }

    /// How often `item` may be covered.
    pub fn kind(&self, item: ItemId) -> ItemKind {
        self.kinds[item.index()]
    }

    /// The number of items, less those that only confine a share of a larger problem.
    pub(crate) fn own_item_count(&self) -> usize {
        self.origin.as_ref().map_or(self.item_count(), |origin| origin.items)
    }

    /// The entries of `option` among the problem's own items.
    pub(crate) fn own_entries(&self, option: OptionId) -> impl Iterator<Item = (ItemId, Option<Colour>)> {
        let items = self.own_item_count();
        self.entries(option).filter(move |entry| entry.0.index() < items)
    }

    /// The same items and names, ready for other options.
    pub(crate) fn without_options(&self) -> Self {
        let (ends, members, colours, costs) = Default::default();
        Self { ends, members, colours, costs, ..self.clone() }
    }

    /// The same options, cut down to the first `count` items.
    pub(crate) fn with_first_items(&self, count: usize) -> Self {
        let mut cut = self.without_options();
        cut.kinds.truncate(count);
        cut.last_attempt.truncate(count);
        for option in self.options() {
            let entries = self.entries(option).filter(|entry| entry.0.index() < count);
            cut.add_option_with(entries, self.has_costs().then(|| self.cost(option)))
                .expect("it fitted before");
        }
        cut
    }

    /// Changes how often a primary item may be covered.
    pub(crate) fn set_bounds(&mut self, item: ItemId, min: u32, max: u32) {
        self.kinds[item.index()] = ItemKind::Primary { min, max };
    }

    fn span(&self, option: OptionId) -> std::ops::Range<usize> {
        let start = option.index().checked_sub(1).map_or(0, |before| self.ends[before]);
        start as usize..self.ends[option.index()] as usize
    }

    /// The items of `option`, in the order given.
    pub fn items_of(&self, option: OptionId) -> &[ItemId] {
        &self.members[self.span(option)]
    }

    /// The items of `option`, each with the colour that the option gives it.
    pub fn entries(&self, option: OptionId) -> impl Iterator<Item = (ItemId, Option<Colour>)> + Clone {
        self.span(option).map(|at| (self.members[at], self.colours.get(at).copied().flatten()))
    }

    /// Whether any option gives a colour.
    pub fn has_colours(&self) -> bool {
        !self.colours.is_empty()
    }

    /// Whether `option` has a primary item. One that has none is never chosen.
    pub fn is_usable(&self, option: OptionId) -> bool {
        self.items_of(option).iter().any(|&item| self.kind(item).is_primary())
    }

    /// The first item that lies in fewer options than its lower bound, which rules out any solution.
    pub fn starved_item(&self) -> Option<ItemId> {
        let holders = self.holder_counts();
        self.items().find(|&item| holders[item.index()] < self.kind(item).bounds().0)
    }

    /// The number of options that hold each item.
    pub(crate) fn holder_counts(&self) -> Vec<u32> {
        let mut holders = vec![0; self.item_count()];
        for item in &self.members {
            holders[item.index()] += 1;
        }
        holders
    }

    /// Whether any option was given a cost.
    pub fn has_costs(&self) -> bool {
        self.costs.is_given()
    }

    /// Gives every option a new cost, in order.
    ///
    /// # Panics
    /// If there are more costs than options.
    pub fn set_costs(&mut self, costs: &[Cost]) -> Result<(), ProblemError> {
        assert!(costs.len() <= self.option_count(), "there are more costs than options");
        let mut new = Costs::default();
        for option in 0..self.option_count() {
            new.push(
                option,
                Some(*costs.get(option).ok_or(ProblemError::MissingCost(OptionId::new(option)))?),
            )?;
        }
        self.costs = new;
        Ok(())
    }

    /// The cost of `option`.
    pub fn cost(&self, option: OptionId) -> Cost {
        self.cost_from_units(self.cost_units(option))
    }

    /// The cost of a set of options.
    pub fn total_cost(&self, options: &[OptionId]) -> Cost {
        self.cost_from_units(options.iter().map(|&option| self.cost_units(option)).sum())
    }

    /// The cost of `option` in units of the last decimal place in use. The sum over all options fits.
    pub(crate) fn cost_units(&self, option: OptionId) -> u128 {
        self.costs.units(option.index())
    }

    pub(crate) fn cost_from_units(&self, units: u128) -> Cost {
        Cost::new(units, self.cost_decimals())
    }

    /// The number of decimal places that [`Self::cost_units`] counts in.
    pub(crate) fn cost_decimals(&self) -> u8 {
        self.costs.decimals()
    }
}

pub(crate) fn within_limit(count: usize, limit: usize, what: &'static str) -> Result<(), ProblemError> {
    if count > limit { Err(ProblemError::TooLarge(limit, what)) } else { Ok(()) }
}

/// Problems are equal when they have the same items, options, colours and costs. Names do not count.
impl PartialEq for Problem {
    fn eq(&self, other: &Self) -> bool {
        (&self.kinds, &self.ends, &self.members, &self.colours)
            == (&other.kinds, &other.ends, &other.members, &other.colours)
            && self.options().all(|option| self.cost(option) == other.cost(option))
    }
}

impl Eq for Problem {}
