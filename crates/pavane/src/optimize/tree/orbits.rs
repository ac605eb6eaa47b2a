//! Which options are alike once some are taken.

use std::rc::Rc;

use super::tuning::{LARGEST_SYMMETRIC, MOST_REFINING_ROUNDS};
use crate::LEAN;
use crate::optimize::matrix::Matrix;
use crate::symmetry::automorphisms::Finder;
use crate::symmetry::graph::Graph;
use crate::symmetry::permutation::orbits;
use crate::{Meter, Stop};

/// Whether the symmetries of a matrix are worth seeking. They know nothing of loads.
pub(crate) fn suits(matrix: &Matrix) -> bool {
    !LEAN && matrix.knapsack.is_none() && matrix.size() <= LARGEST_SYMMETRIC
}

/// The orbits of two options or more, under symmetries that keep ranges, colours and costs.
#[derive(Clone, Default)]
pub(crate) struct Orbits {
    classes: Rc<[Vec<u32>]>,
    /// Whether they hold most of the options that still fit.
    pub are_ample: bool,
}

impl Orbits {
    /// Of what is left of `whole` when `taken` are taken and nothing is dropped. Past `budget` a subgroup will do.
    pub fn after(whole: &Matrix, taken: &[u32], budget: u64, meter: &mut Meter) -> Result<Self, Stop> {
        let mut is_taken = vec![false; whole.option_count()];
        for &option in taken {
            is_taken[option as usize] = true;
        }
        let others = whole.option_numbers().filter(|&option| !is_taken[option as usize]);
        let Some(rest) = whole.restrict(taken, others, |_| false) else { return Ok(Self::default()) };
        let graph = Graph::of(&rest);
        let mut own = meter.limits().meter().within(budget.min(MOST_REFINING_ROUNDS * graph.round_cost()));
        let (group, _) = Finder::new(&graph, &mut own).find(None);
        meter.spend(own.work() + 8 * whole.size())?;

        let classes = orbits(rest.option_count(), &group.generators).classes();
        let lifted = |class: &[u32]| class.iter().map(|&own| rest.origin.options[own as usize]).collect();
        let classes: Rc<[Vec<u32>]> = classes.iter().filter(|class| class.len() > 1).map(lifted).collect();
        let moved: usize = classes.iter().map(Vec::len).sum();
        Ok(Self { classes, are_ample: 2 * moved > rest.option_count() })
    }

    pub fn is_empty(&self) -> bool {
        self.classes.is_empty()
    }

    /// The options that are dropped, or share an orbit with one that is. Lone options are left out.
    pub fn spoilt(&self, is_dropped: impl Fn(u32) -> bool) -> impl Iterator<Item = u32> {
        self.classes.iter().filter(move |class| class.iter().any(|&it| is_dropped(it))).flatten().copied()
    }
}
