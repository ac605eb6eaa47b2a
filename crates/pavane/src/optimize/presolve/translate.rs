//! Turns a search and a question into a matrix whose cheapest solution is the answer.
//!
//! The problem's options keep their numbers, and any that are added follow them. Checkpoints hold the numbers of
//! both, so a change to what is added needs a migration.

use super::scale::CostScale;
use super::{values, waivers};
use crate::core::instance::{Bounds, Entry, Instance, UNBOUNDED};
use crate::core::lists::Lists;
use crate::optimize::matrix::Matrix;
use crate::optimize::partial::{Fate, Partial};
use crate::optimize::question::{Objective, Question};
use crate::{Problem, Subproblem};

pub(crate) struct Translation {
    pub matrix: Matrix,
    /// For the problem's options.
    is_allowed: Vec<bool>,
    pub scale: CostScale,
    /// Where the matrix takes the options that the answer leaves out: all that it might hold.
    pub complemented: Option<Vec<u32>>,
}

/// A question as one about the least cost. The instance's costs are in units of their last decimal place.
pub(crate) struct Restated {
    pub instance: Instance,
    pub decimals: u8,
    /// Where the most is sought, a cost is what a solution lacks of this.
    pub top: Option<u128>,
    pub complemented: Option<Vec<u32>>,
}

impl Translation {
    pub fn new(problem: &Problem, subproblem: &Subproblem, question: &Question) -> Self {
        let is_allowed = allowed(problem, subproblem, question);
        let written = written(problem, subproblem, question);
        let decimals = problem.cost_decimals();
        let Restated { mut instance, decimals, top, complemented } = match question.objective {
            Objective::Cheapest => Restated { instance: written, decimals, top: None, complemented: None },
            Objective::Maximize => values::restate(written, &is_allowed, decimals),
            _ => waivers::restate(written, &is_allowed, problem, question),
        };
        instance.detach();
        let (scale, costs) = CostScale::new(&instance.costs, decimals, top);
        Self { matrix: Matrix::new(Instance { costs, ..instance }), is_allowed, scale, complemented }
    }

    /// The matrix without the options that no solution may hold.
    pub fn start(&self) -> Partial<'_> {
        let mut partial = Partial::new(&self.matrix);
        for (option, _) in (0..).zip(&self.is_allowed).filter(|(_, is_allowed)| !**is_allowed) {
            partial.decide(option, Fate::Dropped);
        }
        partial
    }
}

/// For each option, whether a solution may hold it.
pub(crate) fn allowed(problem: &Problem, subproblem: &Subproblem, question: &Question) -> Vec<bool> {
    let may_choose = |option| match question.objective {
        // A part has emptied the options that it excludes.
        Objective::Maximize => problem.origin.is_none() || !problem.items_of(option).is_empty(),
        _ => problem.is_usable(option),
    };
    let mut is_allowed: Vec<bool> = problem.options().map(may_choose).collect();
    for option in subproblem.excluded.iter().filter(|option| option.index() < problem.option_count()) {
        is_allowed[option.index()] = false;
    }
    is_allowed
}

/// The problem's items, then one for each included option, which keeps it from being spare.
pub(crate) fn written(problem: &Problem, subproblem: &Subproblem, question: &Question) -> Instance {
    let mut included = subproblem.included.clone();
    included.sort_unstable();
    included.dedup();
    let coloured = problem.has_colours().then(|| Instance::verbatim(problem));
    let bounds = problem.items().map(|item| question.binding_bounds(problem, item));
    let own_bounds = included.iter().map(|_| (1, UNBOUNDED));
    let mut instance = Instance {
        bounds: bounds.chain(own_bounds).map(|(min, max)| Bounds { min, max }).collect(),
        options: Lists::with_capacity(problem.option_count(), problem.one_count() + included.len()),
        colour_count: coloured.as_ref().map_or(0, |written| written.colour_count),
        costs: problem.options().map(|option| problem.cost_units(option)).collect(),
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
    instance
}
