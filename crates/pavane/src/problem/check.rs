//! The solution checker. It shares no code with the engines.

use super::{Colour, Cost, ItemId, ItemKind, OptionId, Problem};

/// What is wrong with a claimed solution. Items and options are given by name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// The problem has no option with this number, counted from 1.
    #[error("there is no option {0}")]
    UnknownOption(usize),
    /// An option is listed twice.
    #[error("option {0} is listed twice")]
    RepeatedOption(String),
    /// An option has no primary item.
    #[error("option {0} has no primary item, so it is never chosen")]
    UnusableOption(String),
    /// An item is covered too rarely or too often.
    #[error("item `{item}` is covered {times} time{}, and must be covered {}", plural(*times), allowed(*min, *max))]
    WrongCount {
        /// The item.
        item: String,
        /// How often it is covered.
        times: u32,
        /// Its lower bound.
        min: u32,
        /// Its upper bound.
        max: u32,
    },
    /// Two options share a secondary item and do not agree on a colour for it.
    #[error("item `{item}` is in options {first} and {second}, which do not give it one colour")]
    Clash {
        /// The item.
        item: String,
        /// The earlier option.
        first: String,
        /// The later option.
        second: String,
    },
    /// The options cost too much.
    #[error("the options cost {cost}, and the budget is {budget}")]
    OverBudget {
        /// What they cost.
        cost: Cost,
        /// What they may cost.
        budget: Cost,
    },
    /// The options cover too little.
    #[error("the options cover a weight of {covered}, and must cover {needed}")]
    ShortOfReach {
        /// What they cover.
        covered: Cost,
        /// What they must cover.
        needed: Cost,
    },
}

fn plural(count: u32) -> &'static str {
    if count == 1 { "" } else { "s" }
}

fn allowed(min: u32, max: u32) -> String {
    match max {
        ItemKind::UNBOUNDED => format!("at least {min} time{}", plural(min)),
        _ if min == max => format!("exactly {min} time{}", plural(min)),
        _ => format!("{min} to {max} times"),
    }
}

impl Problem {
    /// Checks that `options` is a solution, or else reports the first item that it gets wrong.
    pub fn check(&self, options: &[OptionId]) -> Result<(), Violation> {
        self.check_with(options, false, false)
    }

    /// Like [`Self::check`], with each item [as in a cover](ItemKind::in_cover).
    pub fn check_cover(&self, options: &[OptionId]) -> Result<(), Violation> {
        self.check_with(options, true, false)
    }

    /// `takes_any` allows options that have no primary item.
    pub(crate) fn check_with(
        &self,
        options: &[OptionId],
        overlaps: bool,
        takes_any: bool,
    ) -> Result<(), Violation> {
        let name = |option| self.option_name(option).into_owned();
        let mut listed = vec![false; self.option_count()];
        let mut times = vec![0u32; self.item_count()];
        let mut first_use: Vec<Option<(OptionId, Option<Colour>)>> = vec![None; self.item_count()];
        let mut first_clash: Option<(ItemId, OptionId, OptionId)> = None;
        for &option in options {
            let seen = listed.get_mut(option.index()).ok_or(Violation::UnknownOption(option.index() + 1))?;
            if std::mem::replace(seen, true) {
                return Err(Violation::RepeatedOption(name(option)));
            }
            if !takes_any && !self.is_usable(option) {
                return Err(Violation::UnusableOption(name(option)));
            }
            for (item, colour) in self.entries(option) {
                times[item.index()] += 1;
                let (first, first_colour) = *first_use[item.index()].get_or_insert((option, colour));
                let agree = first == option || (colour.is_some() && colour == first_colour);
                if !self.kind(item).is_primary() && !agree && first_clash.is_none_or(|clash| item < clash.0) {
                    first_clash = Some((item, first, option));
                }
            }
        }
        for item in self.items() {
            if let Some((_, first, second)) = first_clash.filter(|clash| clash.0 == item) {
                let item = self.item_name(item).into();
                return Err(Violation::Clash { item, first: name(first), second: name(second) });
            }
            let kind = if overlaps { self.kind(item).in_cover() } else { self.kind(item) };
            if let ItemKind::Primary { min, max } = kind {
                let times = times[item.index()];
                if !(min..=max).contains(&times) {
                    return Err(Violation::WrongCount { item: self.item_name(item).into(), times, min, max });
                }
            }
        }
        Ok(())
    }
}
