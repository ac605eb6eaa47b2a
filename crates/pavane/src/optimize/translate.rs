//! Turns a search and a goal into a matrix with the same option numbers.

use super::Goal;
use super::matrix::Matrix;
use super::partial::{Fate, Partial};
use crate::core::lists::Lists;
use crate::{Problem, Subproblem};

pub(super) struct Translation {
    /// The problem's items, then one for each included option, which keeps it from being spare.
    pub matrix: Matrix,
    is_allowed: Vec<bool>,
    /// The greatest common divisor of the costs, as units and decimal places. Bounds round up to it.
    pub unit: (u128, u8),
}

impl Translation {
    pub fn new(problem: &Problem, subproblem: &Subproblem, goal: &Goal) -> Self {
        let (mut low, mut high): (Vec<_>, Vec<_>) =
            problem.items().map(|item| goal.bounds(problem, item)).unzip();
        let mut is_coloured = vec![false; problem.item_count()];
        for option in problem.options().filter(|_| problem.has_colours()) {
            problem.entries(option).for_each(|(item, colour)| is_coloured[item.index()] |= colour.is_some());
        }
        let mut included = subproblem.included.clone();
        included.sort_unstable();
        included.dedup();
        low.resize(low.len() + included.len(), 1);
        high.resize(low.len(), u32::MAX);

        let mut items_of = Lists::with_capacity(problem.option_count(), problem.one_count() + included.len());
        let mut colours_of = Lists::with_capacity(problem.option_count(), 0);
        let mut colours = foldhash::HashMap::default();
        for option in problem.options() {
            let own = included.binary_search(&option).map(|place| problem.item_count() + place);
            let items = problem.items_of(option).iter().map(|item| item.index());
            let plain = items.filter(|&item| !is_coloured[item]).chain(own);
            items_of.push(plain.map(|item| item as u32)).sort_unstable();
            let entries = problem.entries(option).take_while(|_| problem.has_colours());
            colours_of.push(entries.filter(|(item, _)| is_coloured[item.index()]).map(|(item, colour)| {
                // An option that gives no colour clashes with all others, as a colour of its own does.
                let next = colours.len() as u32;
                (item.index() as u32, *colours.entry(colour.ok_or(option)).or_insert(next))
            }));
        }

        let mut is_allowed: Vec<bool> = problem.options().map(|option| problem.is_usable(option)).collect();
        for option in subproblem.excluded.iter().filter(|option| option.index() < problem.option_count()) {
            is_allowed[option.index()] = false;
        }
        let mut costs: Vec<u128> = problem.options().map(|option| problem.cost_units(option)).collect();
        let divisor = costs.iter().fold(0, |divisor, &cost| common_divisor(divisor, cost)).max(1);
        if divisor > 1 {
            costs.iter_mut().for_each(|cost| *cost /= divisor);
        }
        let matrix = Matrix::new(items_of, low, high, costs, colours_of);
        Self { matrix, is_allowed, unit: (divisor, problem.cost_decimals()) }
    }

    /// The matrix without the options that no solution may hold.
    pub fn start(&self) -> Partial<'_> {
        let mut partial = Partial::new(&self.matrix);
        for option in self.matrix.options().filter(|&option| !self.is_allowed[option as usize]) {
            partial.decide(option, Fate::Dropped);
        }
        partial
    }
}

fn common_divisor(mut a: u128, mut b: u128) -> u128 {
    while a > 1 {
        (a, b) = (b % a, a);
    }
    if a == 1 { 1 } else { b }
}
