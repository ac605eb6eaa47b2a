//! An instance as variables of two kinds, with an edge between each choice and the items that it may cover.
//!
//! A choice is one option, in or out, or else all the options of an item that alone needs them, as a vertex of
//! a graph needs a colour. Two tables that share a choice must agree on it. What two tables do to an item adds up.

use crate::core::instance::{Bounds, Instance};
use crate::core::lists::Lists;
use crate::decompose::encoding::{Encoding, Encodings, NO_OPTION};
use crate::decompose::tuning::MAX_CHOICE;

/// The items are the first variables, by their own numbers, and the choices follow.
pub(super) struct Incidence {
    pub instance: Instance,
    /// An item that a choice stands for is free.
    pub encodings: Encodings,
    /// What each choice may take: options, and perhaps [`NO_OPTION`].
    choices: Lists<u32>,
    /// By variable, ascending.
    pub neighbours: Lists<u32>,
}

impl Incidence {
    /// `None` if an item has too many colours.
    pub fn new(instance: Instance) -> Option<Self> {
        let mut encodings = Encodings::new(&instance)?;
        let columns = instance.columns();
        let is_needy = |item: &&u32| instance.bounds[**item as usize].min > 0;
        let serves_one = |&option: &u32| instance.items_of(option).iter().filter(is_needy).count() == 1;
        let mut choices = Lists::default();
        let mut is_grouped = vec![false; instance.option_count()];
        for item in instance.needy_items().map(|item| item as usize) {
            let column = &columns[item];
            let is_choice = instance.bounds[item] == Bounds::ONCE
                && column.len() <= MAX_CHOICE
                && column.iter().all(serves_one);
            // An item with no options makes a choice with nothing to take, and so no solution.
            if is_choice || column.is_empty() {
                encodings.items[item] = Encoding::Free;
                for &mut option in choices.push(column.iter().copied()) {
                    is_grouped[option as usize] = true;
                }
            }
        }
        for option in instance.option_numbers().filter(|&option| !is_grouped[option as usize]) {
            choices.push([NO_OPTION, option]);
        }
        let mut edges = Vec::new();
        let mut items = Vec::new();
        for (choice, options) in (instance.item_count() as u32..).zip(choices.iter()) {
            let options = options.iter().filter(|&&option| option != NO_OPTION);
            items.extend(options.flat_map(|&option| instance.items_of(option)));
            items.retain(|&item: &u32| encodings.items[item as usize] != Encoding::Free);
            items.sort_unstable();
            items.dedup();
            edges.extend(items.drain(..).flat_map(|item| [(choice, item), (item, choice)]));
        }
        let neighbours = Lists::grouped(instance.item_count() + choices.len(), 0, edges.iter().copied());
        Some(Self { instance, encodings, choices, neighbours })
    }

    pub fn variable_count(&self) -> usize {
        self.neighbours.len()
    }

    /// `None` for a choice.
    pub fn encoding(&self, variable: u32) -> Option<Encoding> {
        self.encodings.items.get(variable as usize).copied()
    }

    pub fn is_choice(&self, variable: u32) -> bool {
        variable as usize >= self.instance.item_count()
    }

    pub fn values(&self, choice: u32) -> &[u32] {
        &self.choices[choice as usize - self.instance.item_count()]
    }

    /// The bits that a state needs for it.
    pub fn width(&self, variable: u32) -> u32 {
        let of_choice = || self.values(variable).len().max(2).next_power_of_two().ilog2();
        self.encoding(variable).map_or_else(of_choice, Encoding::width)
    }

    /// The options that decide it, ascending, and whether a solution may have none of them.
    pub fn options_of(&self, variable: u32) -> (Vec<u32>, bool) {
        let instance = &self.instance;
        if self.is_choice(variable) {
            let values = self.values(variable);
            return (
                values.iter().copied().filter(|&it| it != NO_OPTION).collect(),
                values.contains(&NO_OPTION),
            );
        }
        let options =
            instance.option_numbers().filter(|&option| instance.items_of(option).contains(&variable));
        (options.collect(), instance.bounds[variable as usize].min == 0)
    }
}
