//! What a technique finds, and why it holds.

use std::ops::ControlFlow;

use super::matrix::Item;
use crate::sudoku::{Candidate, Rating};

#[derive(Clone, Debug)]
pub(in crate::sudoku) struct Deduction {
    pub(super) technique: &'static str,
    pub(in crate::sudoku) rating: Rating,
    pub(super) placed: Option<Candidate>,
    pub(super) removed: Vec<Candidate>,
    /// The items of which it uses that they have no other options than those left.
    pub(super) bases: Vec<Item>,
    /// The statements in its chains, if it has any.
    pub(super) length: u32,
    pub(super) reason: Reason,
}

#[derive(Clone, Debug)]
pub(super) enum Reason {
    /// The base has one option.
    Single,
    /// The options of the bases lie within as many other items. A direct one leaves `single` one option.
    Confined { covers: Vec<Item>, single: Option<Item> },
    /// Every option of the base conflicts with what is removed.
    Excluded,
    /// No way of keeping this constraint uses what is removed.
    Constraint(usize),
    /// Every way of keeping it has this digit, in a cell that conflicts with what is removed.
    Needed(usize, u8),
    /// The options of this item all lie in it, and no way with one of them uses what is removed.
    Trapped(usize, Item),
    /// Each link's `on` conflicts with the next one's `off`; in a cycle, the last one's with the first one's.
    Links { links: Vec<Link>, is_cycle: bool },
    /// The bases are cells with a digit to spare, and one more cell. Its first option would take that digit, and
    /// in a double wing so would its second.
    Wing { options: [Candidate; 2], is_double: bool },
    /// What is removed would force these options, and they would leave the first base none.
    Aligned(Vec<Candidate>),
    /// Without one of the `guards`, the bases could be filled in two ways.
    Deadly { guards: Vec<Candidate>, escape: Escape },
    /// What each option of an item implies, or else how one option contradicts itself.
    Forcing { item: Option<Item>, branches: Vec<Vec<Inference>> },
    /// It was looked up in the solution.
    Search,
}

/// The options of an item in two parts: if none of `off` is chosen, one of `on` is.
#[derive(Clone, Debug)]
pub(super) struct Link {
    pub(super) item: Item,
    pub(super) off: Vec<Candidate>,
    pub(super) on: Vec<Candidate>,
}

/// What follows from the need for a guard.
#[derive(Clone, Debug)]
pub(super) enum Escape {
    /// Each guard conflicts with what is removed.
    Excluded,
    /// One of the guards' two cells must cover this item.
    Locked(Item),
    /// In this group, a guard and these cells use up as many digits.
    Subset(usize, Vec<usize>),
}

/// A statement in a forcing chain. The first of a branch is its assumption.
#[derive(Clone, Copy, Debug)]
pub(super) struct Inference {
    pub(super) option: Candidate,
    pub(super) is_on: bool,
    /// The latest statement that it rests on.
    pub(super) after: Option<Candidate>,
    /// The technique that gave it, unless it is a plain conflict or single.
    pub(super) technique: Option<&'static str>,
}

impl Deduction {
    pub(super) fn new(kind: Kind, bases: Vec<Item>, removed: Vec<Candidate>, reason: Reason) -> Self {
        let (technique, tenths) = kind;
        Self {
            technique,
            rating: Rating::from_tenths(tenths),
            placed: None,
            removed,
            bases,
            length: 0,
            reason,
        }
    }

    /// The same reasoning, which fills a cell instead.
    pub(super) fn placing(self, option: Candidate) -> Self {
        Self { placed: Some(option), removed: Vec::new(), ..self }
    }

    /// The same, rated for the length of its chains.
    pub(super) fn of_length(self, length: u32) -> Self {
        Self { length, rating: Rating::from_tenths(self.rating.tenths() + tenths_for(length)), ..self }
    }
}

/// A technique's name, and its rating in tenths.
pub(super) type Kind = (&'static str, u8);

/// The scale adds a tenth for each of 4, 6, 8, 12, 16, 24, ... that the statements, less two, exceed.
fn tenths_for(length: u32) -> u8 {
    let marks = (1..30).flat_map(|power| [2 << power, 3 << power]);
    marks.take_while(|mark| length > mark + 2).count() as u8
}

/// Where a technique puts what it finds.
pub(super) struct Finds {
    pub(super) list: Vec<Deduction>,
    /// Whether all are wanted, or only the easiest.
    pub(super) wants_all: bool,
}

impl Finds {
    pub(super) fn new(wants_all: bool) -> Self {
        Self { list: Vec::new(), wants_all }
    }

    /// For a technique that meets its easiest deduction first. Breaks once that is enough.
    pub(super) fn add(&mut self, deduction: Deduction) -> ControlFlow<()> {
        self.list.push(deduction);
        if self.wants_all { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    /// For a technique that meets them in any order. Keeps the easiest, then the one that removes most.
    pub(super) fn offer(&mut self, deduction: Deduction) {
        let key = |found: &Deduction| (found.rating, found.length, usize::MAX - found.removed.len());
        let is_useful = deduction.placed.is_some() || !deduction.removed.is_empty();
        if is_useful && self.list.first().is_none_or(|best| key(&deduction) < key(best)) {
            self.list.clear();
            self.list.push(deduction);
        }
    }
}
