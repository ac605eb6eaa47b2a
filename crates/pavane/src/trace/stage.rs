//! The links engine, with what a watcher needs to know beside it: names, colours and how much is left.

use super::window::column;
use crate::core::lists::Lists;
use crate::core::restrict::Whole;
use crate::optimize::textbook::Bounded;
use crate::search::links::Links;
use crate::search::moves::Moves;
use crate::{Colour, ItemId, OptionId, Problem, Subproblem};

/// A name keeps at most this many characters at each end.
const NAME_END: usize = 100;

pub(super) struct Stage<'a> {
    pub problem: &'a Problem,
    pub engine: Bounded<fn() -> u128>,
    /// The problem's item for each of the engine's.
    items: Vec<ItemId>,
    /// Each item's options, live or not.
    pub holders: Lists<u32>,
    /// For each of the problem's items, the colour from the last chosen option that held it.
    colours: Vec<Option<Colour>>,
    pub chosen: Vec<u32>,
    pub aside: Vec<u32>,
    /// The numbers of items that need an option, and of live options.
    pub left: (usize, usize),
}

fn clipped(name: &str) -> String {
    let head = name.char_indices().nth(NAME_END).map(|(at, _)| at);
    let tail = name.char_indices().nth_back(NAME_END - 1).map(|(at, _)| at);
    match head.zip(tail) {
        Some((head, tail)) if head < tail => format!("{}…{}", &name[..head], &name[tail..]),
        _ => name.into(),
    }
}

impl<'a> Stage<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let instance = problem.part(&Subproblem::default()).with_costs(|option| problem.cost_units(option));
        let needy = instance.bounds.iter().filter(|bounds| bounds.min > 0).count();
        Self {
            problem,
            items: problem.items().filter(|&item| problem.kind(item).bounds().1 > 0).collect(),
            holders: instance.options.transposed(instance.item_count()),
            colours: vec![None; problem.item_count()],
            chosen: Vec::new(),
            aside: Vec::new(),
            left: (needy, instance.option_count()),
            engine: Bounded::new(instance, (|| u128::MAX) as _, false),
        }
    }

    pub fn links(&self) -> &Links {
        &self.engine.links
    }

    pub fn item_id(&self, item: u32) -> ItemId {
        self.items[item as usize]
    }

    pub fn option_id(&self, option: u32) -> OptionId {
        self.engine.instance().origin.id(option)
    }

    pub fn item_name(&self, item: u32) -> String {
        clipped(&self.problem.item_name(self.item_id(item)))
    }

    pub fn option_name(&self, option: u32) -> String {
        clipped(&self.problem.option_name(self.option_id(option)))
    }

    pub fn colour_name(&self, colour: Colour) -> String {
        clipped(&self.problem.colour_name(colour))
    }

    /// The items of an option, with the colours that it gives them, in the order of its nodes.
    pub fn entries(&self, option: u32) -> impl Iterator<Item = (u32, Option<Colour>)> {
        let colours = self.problem.entries(self.option_id(option)).map(|entry| entry.1);
        self.engine.instance().items_of(option).iter().copied().zip(colours)
    }

    /// The number of chosen options that hold an item.
    pub fn used(&self, item: u32) -> u32 {
        self.links().heads[item as usize].used
    }

    pub fn bounds(&self, item: u32) -> (u32, u32) {
        self.problem.kind(self.item_id(item)).bounds()
    }

    /// The colour that the chosen options give an item.
    pub fn colour(&self, item: u32) -> Option<Colour> {
        self.colours[self.item_id(item).index()].filter(|_| self.used(item) > 0)
    }

    /// Chooses an option, and gives those that it rules out, in order.
    pub fn include(&mut self, option: u32) -> Vec<u32> {
        let items = self.engine.instance().items_of(option);
        let satisfied = items.iter().filter(|&&item| self.used(item) + 1 == self.bounds(item).0).count();
        let mut is_rival = vec![false; self.engine.instance().option_count()];
        let mut clashes = Vec::new();
        for &item in items.iter().filter(|&&item| self.used(item) + 1 == self.bounds(item).1) {
            let is_new = |&other: &u32| !std::mem::replace(&mut is_rival[other as usize], true);
            clashes.extend(column(self.links(), item).filter(is_new));
        }
        self.engine.include(option);
        clashes.retain(|&other| other != option && !self.links().is_live(other));
        clashes.sort_unstable();
        for (item, colour) in self.problem.entries(self.option_id(option)) {
            self.colours[item.index()] = colour;
        }
        self.chosen.push(option);
        self.left = (self.left.0 - satisfied, self.left.1 - 1 - clashes.len());
        clashes
    }

    /// Takes back the last choice. `left` is what was left before it.
    pub fn undo_include(&mut self, left: (usize, usize)) {
        self.engine.undo_include(self.chosen.pop().expect("an option was chosen"));
        self.left = left;
    }

    pub fn set_aside(&mut self, option: u32) {
        self.engine.exclude(option);
        self.aside.push(option);
        self.left.1 -= 1;
    }

    /// Brings back the options that were set aside after the first `kept`, and gives them.
    pub fn bring_back(&mut self, kept: usize) -> Vec<u32> {
        let back = self.aside.split_off(kept);
        for &option in back.iter().rev() {
            self.engine.undo_exclude(option);
        }
        self.left.1 += back.len();
        back
    }
}
