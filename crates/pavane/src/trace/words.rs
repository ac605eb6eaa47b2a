//! The sentences of a trace.

use super::Mode;
use super::stage::Stage;
use crate::ItemKind;
use crate::search::moves::Moves;

/// A sentence lists at most this many names.
const MOST_NAMES: usize = 8;

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn listed<T>(things: &[T], name: impl Fn(&T) -> String) -> String {
    let mut names: Vec<_> = things.iter().take(MOST_NAMES).map(name).collect();
    if things.len() > MOST_NAMES {
        names.push(format!("{} more", things.len() - MOST_NAMES));
    }
    match names.pop() {
        None => "no options".into(),
        Some(only) if names.is_empty() => only,
        Some(last) => format!("{} and {last}", names.join(", ")),
    }
}

/// For a sentence on an option that has so many clashes.
pub(super) fn in_its_way(clashes: usize) -> String {
    match clashes {
        0 => String::new(),
        count => format!(" and the {} in its way", counted(count, "option")),
    }
}

impl Stage<'_> {
    pub fn option_names(&self, options: &[u32]) -> String {
        listed(options, |&option| self.option_name(option))
    }

    pub fn cost(&self, units: u128) -> String {
        self.problem.cost_from_units(units).to_string()
    }

    pub fn say_start(&self, mode: Mode) -> String {
        let items = counted(self.engine.instance().item_count(), "item");
        let options = counted(self.engine.instance().option_count(), "option");
        let is_plain = self.problem.items().all(|item| self.problem.kind(item) == ItemKind::ONCE);
        let aim = match mode {
            Mode::Exact if is_plain => "every set of options that covers each item exactly once",
            Mode::Exact => "every set of options that covers each item just as often as it should",
            Mode::Cover => "the cheapest set of options that covers every item, overlaps allowed",
        };
        format!("The columns are {items} and the rows are {options}. We look for {aim}.")
    }

    /// What an item has left, and what it needs if that is more than one option.
    fn say_need(&self, item: u32) -> String {
        let name = self.item_name(item);
        let left = match self.links().heads[item as usize].size {
            0 => "no option".into(),
            size => counted(size as usize, "option"),
        };
        match (self.bounds(item).0, self.used(item)) {
            (1, _) => format!("Item {name} has {left} left"),
            (min, 0) => format!("Item {name} must be covered {min} times and has {left} left"),
            (min, used) => format!("Item {name} needs {} more of its {min} and has {left} left", min - used),
        }
    }

    pub fn say_choice(&self, item: u32) -> String {
        format!("{}, and no item leaves less choice. Branch on it.", self.say_need(item))
    }

    pub fn say_dead_end(&self, item: u32) -> String {
        format!("{}: a dead end.", self.say_need(item))
    }

    /// An item's name, with its count where its bounds make that matter.
    fn with_count(&self, item: u32) -> String {
        let name = self.item_name(item);
        let used = self.used(item);
        match self.bounds(item) {
            (_, 1) | (..=1, ItemKind::UNBOUNDED) => name,
            (min, ItemKind::UNBOUNDED) => format!("{name} ({used} of at least {min})"),
            (0, max) => format!("{name} ({used} of at most {max})"),
            (min, max) if min == max => format!("{name} ({used} of {min})"),
            (min, max) => format!("{name} ({used} of {min} to {max})"),
        }
    }

    /// For an option that has just been included.
    pub fn say_try(&self, option: u32, clashes: &[u32]) -> String {
        let mut plain = Vec::new();
        let mut coloured = Vec::new();
        for (item, colour) in self.entries(option) {
            match colour {
                Some(colour) => coloured.push((item, colour)),
                None => plain.push(item),
            }
        }
        let covered = listed(&plain, |&item| self.with_count(item));
        let mut text = format!("Try option {}. It covers {covered}", self.option_name(option));
        if !coloured.is_empty() {
            let given = listed(&coloured, |&(item, colour)| {
                format!("{} the colour {}", self.item_name(item), self.colour_name(colour))
            });
            text += &format!(", {}gives {given}", if clashes.is_empty() { "and " } else { "" });
        }
        if !clashes.is_empty() {
            text += &format!(", and clashes with {}", self.option_names(clashes));
        }
        text + "."
    }

    /// Nothing, or a sentence to append.
    pub fn say_return(&self, back: &[u32]) -> String {
        match back.len() {
            0 => String::new(),
            1 => format!(" Option {}, which was set aside, is back too.", self.option_names(back)),
            _ => format!(" Options {}, which were set aside, are back too.", self.option_names(back)),
        }
    }

    pub fn say_cut(&self, bound: u128, best: u128) -> String {
        let names = listed(&self.engine.apart, |&item| self.item_name(item));
        let reason = match self.engine.apart.len() {
            1 => format!("item {names} adds"),
            _ => format!("items {names} share no option, so they add"),
        };
        let [paid, more, bound, best] =
            [self.engine.paid, bound - self.engine.paid, bound, best].map(|units| self.cost(units));
        format!("Cut: {paid} is spent, and {reason} at least {more}. The bound {bound} cannot beat {best}.")
    }
}
