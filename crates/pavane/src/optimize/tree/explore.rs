//! One dive under a node: narrows its problem, picks a brancher, and runs it.

use std::sync::Arc;

use parking_lot::Mutex;

use super::bit_cover::{self, BitCover};
use super::bit_graph::{self, dive_on_graph};
use super::branching::Pseudocost;
use super::dive::{DiveBudget, Frontier, dive};
use super::gains::Gains;
use super::linear::Aim;
use super::node::OpenNode;
use super::orbital::{Excluding, Orbital, Symmetry};
use super::orbits::{self, Orbits};
use super::plain::Plain;
use super::tuning::{
    FIRST_SEEKING, LEAST_ORBIT_BUDGET, LEAST_PRICED_SIZE, PLAIN_STEPS, QUICK_PROGRAM_ITEMS, SEEKING_PART,
};
use crate::LEAN;
use crate::optimize::bound::exact::ExactBound;
use crate::optimize::bound::lagrange::Volume;
use crate::optimize::context::Context;
use crate::optimize::heuristics::seek::seek;
use crate::optimize::incumbents::Incumbents;
use crate::optimize::matrix::Matrix;
use crate::optimize::partial::Partial;
use crate::optimize::plan::Keep;
use crate::optimize::presolve::reduce::reduce;
use crate::{Meter, Stop};

/// What the dives on one component learn from each other.
#[derive(Default)]
pub(crate) struct History {
    /// By item, or empty.
    pub prices: Arc<Vec<f64>>,
    pub(super) pseudocosts: Vec<Pseudocost>,
    /// Rises when cuts help and falls when they do not. Below zero they are no longer tried.
    pub(super) cut_credit: i64,
    /// The gap at which they were last tried. Against a much smaller one they deserve another try.
    pub(super) cut_gap: u128,
    /// Whether the component as a whole has much symmetry, and whether cliques shrink it, once that is known.
    is_symmetric: Option<bool>,
    pub(super) has_cliques: Option<bool>,
    /// The work of the latest search for a first solution.
    sought: u64,
}

/// How a dive went.
#[derive(Default)]
pub(crate) struct Dived {
    /// The weight searched, or `None` if the frontier ended the dive.
    pub searched: Option<f64>,
    /// The prices at its first node, by the component's items, if its linear program was solved.
    pub prices: Option<Vec<f64>>,
    /// Whether cuts were still raising the bound.
    pub is_cutting: bool,
}

/// Where a dive starts, where it puts what it does not reach, and how long it goes on.
pub(super) struct Descent<'a> {
    pub node: &'a OpenNode,
    symmetry: Symmetry,
    pub frontier: &'a dyn Frontier,
    budget: DiveBudget,
}

impl Descent<'_> {
    pub fn run(self, brancher: impl Excluding, context: &mut Context) -> Result<Option<f64>, Stop> {
        dive(Orbital::new(brancher, self.symmetry, context), context, self.node, self.frontier, self.budget)
    }
}

/// Dives on one component.
pub(crate) struct Explorer<'a, 'i> {
    pub matrix: &'a Matrix,
    pub incumbents: &'a Incumbents<'i>,
    pub history: &'a Mutex<History>,
    /// The component's bound from outside the trees, and the work spent on it.
    pub floor: u128,
    pub spent: u64,
}

impl Explorer<'_, '_> {
    /// Dives under a node, with linear programs if there is an `aim` for them.
    pub fn explore(
        &self,
        node: &OpenNode,
        aim: Option<Aim>,
        frontier: &dyn Frontier,
        budget: DiveBudget,
        meter: &mut Meter,
    ) -> Result<Dived, Stop> {
        let closed = Dived { searched: Some(node.weight), ..Dived::default() };
        let is_finding = matches!(aim, Some(Aim::Find(_)));
        let symmetry = if is_finding { Symmetry::Unused } else { self.symmetry_at(node, meter)? };
        let may_reduce = matches!(symmetry, Symmetry::Unused);
        let Some(matrix) = &self.narrow(node, may_reduce, meter) else { return Ok(closed) };
        meter.check()?;
        let context = &mut Context::new(self.matrix, matrix, self.incumbents, meter);
        if is_finding && self.seek_first(context, aim != Some(Aim::Find(0)))? {
            return Ok(closed);
        }
        if aim.is_none() && bit_graph::suits(matrix) && self.incumbents.plan.keep == Keep::Cheapest {
            // Its rules are reductions too.
            return Ok(Dived { searched: dive_on_graph(context, node, frontier, budget)?, ..closed });
        }
        if !may_reduce {
            frontier.keep_unreduced();
        }
        let descent = Descent { node, symmetry, frontier, budget };
        let searched = match aim.filter(|_| matrix.item_count() > 0) {
            Some(aim) => return self.dive_on_tightest(context, aim, descent),
            None if bit_cover::suits(matrix) && !context.wants_supersets() => dive_on_bits(context, descent)?,
            None if matrix.knapsack.is_some() => dive(Gains::new(matrix), context, node, frontier, budget)?,
            None => {
                let mut volume = Volume::new(matrix, self.prices_for(matrix), context.meter)?;
                let steps = if matrix.size() < LEAST_PRICED_SIZE { 0 } else { PLAIN_STEPS };
                volume.improve(matrix, context.cutoff() as f64, steps, context.meter)?;
                descent.run(Plain::new(matrix, &volume.prices()), context)?
            }
        };
        Ok(Dived { searched, ..Dived::default() })
    }

    /// Symmetry loses all solutions but one of the cheapest. A node that has little is better off with reductions.
    fn symmetry_at(&self, node: &OpenNode, meter: &mut Meter) -> Result<Symmetry, Stop> {
        let known = self.history.lock().is_symmetric;
        let is_allowed = node.is_unreduced && self.incumbents.plan.keep == Keep::Cheapest;
        if !is_allowed || known == Some(false) || !orbits::suits(self.matrix) {
            return Ok(Symmetry::Unused);
        }
        // Most small components end in their first dive, for less than orbits cost.
        if self.spent == 0 {
            return Ok(Symmetry::Unknown);
        }
        let budget = self.spent.max(LEAST_ORBIT_BUDGET);
        let orbits = Orbits::after(self.matrix, &node.chosen, budget, meter)?;
        if node.chosen.is_empty() {
            self.history.lock().is_symmetric.get_or_insert(orbits.are_ample);
        }
        Ok(if orbits.are_ample { Symmetry::Known(orbits) } else { Symmetry::Unused })
    }

    /// Seeks a first solution, if none is known and a dive `has_failed` or would be slow. Each search starts afresh,
    /// so it waits until it can be twice as long as the last. Gives whether there is no solution.
    fn seek_first(&self, context: &mut Context, has_failed: bool) -> Result<bool, Stop> {
        let matrix = context.matrix;
        let is_due = has_failed || matrix.item_count() > QUICK_PROGRAM_ITEMS;
        if !is_due || self.incumbents.cost().is_some() || matrix.knapsack.is_some() {
            return Ok(false);
        }
        let mut history = self.history.lock();
        let is_first = history.sought == 0 && !has_failed;
        let budget = if is_first { FIRST_SEEKING * self.spent } else { self.spent / SEEKING_PART };
        if budget <= 2 * history.sought {
            return Ok(false);
        }
        history.sought = budget;
        drop(history);
        seek(context, self.prices_for(matrix).as_deref(), budget)
    }

    /// The latest prices for the items of a part of the component, if there are any.
    pub(super) fn prices_for(&self, part: &Matrix) -> Option<Vec<f64>> {
        let prices = Arc::clone(&self.history.lock().prices);
        (!prices.is_empty()).then(|| part.origin.items.iter().map(|&item| prices[item as usize]).collect())
    }

    /// The node's problem, less what the prices and the reductions rule out. `None` if that is everything.
    fn narrow(&self, node: &OpenNode, may_reduce: bool, meter: &mut Meter) -> Option<Matrix> {
        let outer = Matrix::new(self.matrix.restrict(&node.chosen, node.free(), |_| false)?);
        meter.charge(5 * outer.size() + self.matrix.size() / 4 + 2000);
        let mut partial = Partial::new(&outer);
        if !partial.propagate() {
            return None;
        }
        if let Some(prices) = self.prices_for(&outer) {
            let mut exact = ExactBound::new(&outer);
            meter.charge(exact.evaluate(&partial, prices.into_iter()));
            if !exact.tighten(&mut partial, self.incumbents.cutoff().saturating_sub(outer.origin.paid)) {
                return None;
            }
        }
        if partial.free().len() == self.matrix.option_count() {
            // Components are reduced already.
            return Some(outer);
        }
        if !may_reduce {
            let free = outer.option_numbers().filter(|&option| partial.is_free(option));
            return outer.restrict(partial.taken(), free, |_| false).map(Matrix::new);
        }
        reduce(partial, self.incumbents.plan.keep, meter).map(Matrix::new)
    }
}

/// Runs the narrowest bit-set brancher that holds the context's matrix.
fn dive_on_bits(context: &mut Context, descent: Descent) -> Result<Option<f64>, Stop> {
    let matrix = context.matrix;
    macro_rules! narrowest {
        ($(($items:literal, $options:literal)),*) => {
            match (matrix.item_count().div_ceil(64), matrix.option_count().div_ceil(64)) {
                $((..=$items, ..=$options) => descent.run(BitCover::<$items, $options>::new(matrix), context),)*
                _ => descent.run(BitCover::<16, 16>::new(matrix), context),
            }
        };
    }
    if LEAN {
        return descent.run(BitCover::<4, 4>::new(matrix), context);
    }
    narrowest!((1, 1), (2, 2), (4, 1), (8, 1), (4, 2), (4, 4), (2, 8), (8, 4), (8, 8))
}
