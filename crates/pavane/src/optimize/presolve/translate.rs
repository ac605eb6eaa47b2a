//! Turns a search and a goal into a matrix with the same option numbers.

use super::scale::CostScale;
use crate::core::instance::{Bounds, Entry, Instance, UNBOUNDED};
use crate::core::lists::Lists;
use crate::optimize::goal::Goal;
use crate::optimize::matrix::Matrix;
use crate::optimize::partial::{Fate, Partial};
use crate::{Problem, Subproblem};

pub(crate) struct Translation {
    /// The problem's items, then one for each included option, which keeps it from being spare.
    pub matrix: Matrix,
    is_allowed: Vec<bool>,
    pub scale: CostScale,
}

impl Translation {
    pub fn new(problem: &Problem, subproblem: &Subproblem, goal: &Goal) -> Self {
        let mut included = subproblem.included.clone();
        included.sort_unstable();
        included.dedup();
        let coloured = problem.has_colours().then(|| Instance::verbatim(problem));
        let bounds = problem.items().map(|item| goal.bounds(problem, item));
        let own_bounds = included.iter().map(|_| (1, UNBOUNDED));
        let mut instance = Instance {
            bounds: bounds.chain(own_bounds).map(|(min, max)| Bounds { min, max }).collect(),
            options: Lists::with_capacity(problem.option_count(), problem.one_count() + included.len()),
            colour_count: coloured.as_ref().map_or(0, |written| written.colour_count),
            ..Instance::default()
        };
        let mut entries = Vec::new();
        for option in problem.options() {
            let own = included.binary_search(&option).map(|place| (problem.item_count() + place) as u32);
            if let Some(written) = &coloured {
                entries.extend(written.entries(option.index() as u32).chain(own.map(Entry::plain)));
                entries.sort_unstable();
                instance.push_option(entries.drain(..));
            } else {
                let items = problem.items_of(option).iter().map(|item| item.index() as u32);
                instance.options.push(items.chain(own)).sort_unstable();
            }
        }
        drop(coloured);
        instance.detach();

        let mut is_allowed: Vec<bool> = problem.options().map(|option| problem.is_usable(option)).collect();
        for option in subproblem.excluded.iter().filter(|option| option.index() < problem.option_count()) {
            is_allowed[option.index()] = false;
        }
        let (scale, costs) = CostScale::new(problem);
        let matrix = Matrix::new(Instance { costs, ..instance });
        Self { matrix, is_allowed, scale }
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
