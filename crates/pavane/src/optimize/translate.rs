//! Turns a search and a goal into a matrix with the same option numbers.

use super::Goal;
use super::matrix::Matrix;
use super::partial::{Fate, Partial};
use crate::core::instance::{Bounds, Entry, Instance, UNBOUNDED};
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
        let mut included = subproblem.included.clone();
        included.sort_unstable();
        included.dedup();
        let written = Instance::verbatim(problem);
        let bounds = problem.items().map(|item| goal.bounds(problem, item));
        let own_bounds = included.iter().map(|_| (1, UNBOUNDED));
        let mut instance = Instance {
            bounds: bounds.chain(own_bounds).map(|(min, max)| Bounds { min, max }).collect(),
            options: Lists::with_capacity(problem.option_count(), problem.one_count() + included.len()),
            colour_count: written.colour_count,
            ..Instance::default()
        };
        let mut entries = Vec::new();
        for option in problem.options() {
            let own = included.binary_search(&option).map(|place| (problem.item_count() + place) as u32);
            if problem.has_colours() {
                entries.extend(written.entries(option.index() as u32).chain(own.map(Entry::plain)));
                entries.sort_unstable();
                instance.push_option(entries.drain(..));
            } else {
                instance
                    .options
                    .push(written.options[option.index()].iter().copied().chain(own))
                    .sort_unstable();
            }
        }
        drop(written);
        instance.detach();

        let mut is_allowed: Vec<bool> = problem.options().map(|option| problem.is_usable(option)).collect();
        for option in subproblem.excluded.iter().filter(|option| option.index() < problem.option_count()) {
            is_allowed[option.index()] = false;
        }
        let mut costs: Vec<u128> = problem.options().map(|option| problem.cost_units(option)).collect();
        let divisor = costs.iter().fold(0, |divisor, &cost| common_divisor(divisor, cost)).max(1);
        if divisor > 1 {
            costs.iter_mut().for_each(|cost| *cost /= divisor);
        }
        let matrix = Matrix::new(Instance { costs, ..instance });
        Self { matrix, is_allowed, unit: (divisor, problem.cost_decimals()) }
    }

    /// The matrix without the options that no solution may hold.
    pub fn start(&self) -> Partial<'_> {
        let mut partial = Partial::new(&self.matrix);
        for option in self.matrix.option_numbers().filter(|&option| !self.is_allowed[option as usize]) {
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
