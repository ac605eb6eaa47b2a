//! One dive under a node: narrows its problem, picks a brancher, and runs it.

use std::sync::Arc;

use parking_lot::Mutex;

use super::bit_cover::{self, BitCover};
use super::bit_graph::{self, dive_on_graph};
use super::branching::{Branching, Pseudocost};
use super::dive::{DiveBudget, Frontier, dive};
use super::gains::Gains;
use super::linear::{Aim, Linear};
use super::node::OpenNode;
use super::orbital::{Excluding, Orbital, Symmetry};
use super::orbits::{self, Orbits};
use super::plain::Plain;
use super::tuning::{
    CLIQUE_STEPS, CUTS_PER_EFFORT, LEAST_ORBIT_BUDGET, LEAST_PRICED_SIZE, LONGEST_SOLVE, PLAIN_STEPS,
    QUICK_PROGRAM_ITEMS, SEEKING_PER_EFFORT, SOLVE_PER_SET_UP,
};
use crate::optimize::bound::cliques::by_cliques;
use crate::optimize::bound::exact::ExactBound;
use crate::optimize::bound::lagrange::Volume;
use crate::optimize::context::Context;
use crate::optimize::heuristics::seek::seek;
use crate::optimize::incumbents::Incumbents;
use crate::optimize::lp::cuts::{Gain, strengthen};
use crate::optimize::lp::program::Program;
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
    pseudocosts: Vec<Pseudocost>,
    /// Rises when cuts help and falls when they do not. Below zero they are no longer tried.
    cut_credit: i64,
    /// The gap at which they were last tried. Against a much smaller one they deserve another try.
    cut_gap: u128,
    /// Whether the component as a whole has much symmetry, and whether cliques shrink it, once that is known.
    is_symmetric: Option<bool>,
    has_cliques: Option<bool>,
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
struct Descent<'a> {
    node: &'a OpenNode,
    symmetry: Symmetry,
    frontier: &'a dyn Frontier,
    budget: DiveBudget,
}

impl Descent<'_> {
    fn run(self, brancher: impl Excluding, context: &mut Context) -> Result<Option<f64>, Stop> {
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
        let budget =
            if history.sought == 0 && !has_failed { SEEKING_PER_EFFORT * self.spent } else { self.spent / 2 };
        if budget <= 2 * history.sought {
            return Ok(false);
        }
        history.sought = budget;
        drop(history);
        seek(context, self.prices_for(matrix).as_deref(), budget)
    }

    /// The latest prices for the items of a part of the component, if there are any.
    fn prices_for(&self, part: &Matrix) -> Option<Vec<f64>> {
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

    /// Dives on linear programs, which have cliques in place of edges where that makes them much smaller.
    fn dive_on_tightest(&self, context: &mut Context, aim: Aim, descent: Descent) -> Result<Dived, Stop> {
        let matrix = context.matrix;
        let may_shrink = self.history.lock().has_cliques != Some(false);
        let merged = if may_shrink { by_cliques(matrix, context.meter)? } else { None };
        if descent.node.chosen.is_empty() {
            self.history.lock().has_cliques.get_or_insert(merged.is_some());
        }
        let Some(merged) = &merged else { return self.dive_on_programs(context, None, aim, descent) };
        let context = &mut Context::new(self.matrix, merged, self.incumbents, context.meter);
        if descent.node.warm_start.is_none() {
            let mut volume = Volume::new(merged, None, context.meter)?;
            volume.improve(merged, context.cutoff() as f64, CLIQUE_STEPS, context.meter)?;
            let mut exact = ExactBound::new(merged);
            context.meter.charge(exact.evaluate(&Partial::new(merged), volume.prices().into_iter()));
            if exact.bound() >= context.cutoff() {
                return Ok(Dived { searched: Some(descent.node.weight), ..Dived::default() });
            }
            descent.frontier.raise(exact.bound() + merged.origin.paid);
        }
        self.dive_on_programs(context, Some(matrix), aim, descent)
    }

    fn dive_on_programs(
        &self,
        context: &mut Context,
        with_edges: Option<&Matrix>,
        aim: Aim,
        descent: Descent,
    ) -> Result<Dived, Stop> {
        let Descent { node, frontier, .. } = descent;
        let matrix = context.matrix;
        let origin = &matrix.origin;
        let bound_of =
            |program: &Program| program.relaxation.exact.bound().saturating_add(origin.paid).max(node.bound);
        let mut program =
            Program::new(matrix, node.warm_start.as_deref(), self.prices_for(matrix), context.meter)?;
        program.with_edges = with_edges;
        let deadline = LONGEST_SOLVE.max(SOLVE_PER_SET_UP * context.meter.work());
        let solved = program.relaxation.solve(
            &Partial::new(&program.matrix),
            context.cutoff(),
            deadline,
            context.meter,
        );
        frontier.raise(bound_of(&program));
        let is_open = solved?;
        let is_solved = context.meter.work() <= deadline;
        let mut is_cutting = false;
        // With a knapsack, cuts on the items win no family and slow dense ones.
        if is_open
            && is_solved
            && aim == Aim::Prove
            && matrix.knapsack.is_none()
            && self.wants_cuts(context.cutoff() + origin.paid)
        {
            let deadline =
                deadline.min(SOLVE_PER_SET_UP * context.meter.work() + CUTS_PER_EFFORT * self.spent);
            let gain = strengthen(matrix, &mut program, context.cutoff(), deadline, context.meter)?;
            is_cutting = gain == Gain::Growing;
            self.history.lock().cut_credit += if gain == Gain::Slight { -1 } else { 2 };
        }
        let bound = bound_of(&program);
        if !is_open || bound >= context.cutoff() + origin.paid {
            return Ok(Dived { searched: Some(node.weight), prices: None, is_cutting });
        }
        frontier.raise(bound);
        frontier.keep_warm_start(&|| program.warm_start(matrix));
        if !is_solved || is_cutting {
            let is_back =
                frontier.take(origin.fixed.clone(), &mut origin.options.iter().copied(), bound, node.weight);
            return Ok(Dived { searched: is_back.then_some(0.0), prices: None, is_cutting });
        }

        let mut prices = vec![0.0; self.matrix.item_count()];
        for (&item, price) in origin.items.iter().zip(program.relaxation.prices()) {
            prices[item as usize] = price;
        }
        let branching = Branching::new(self.pseudocosts_for(matrix));
        let mut linear = Linear::new(Partial::new(&program.matrix), program.relaxation, branching, aim);
        let searched = descent.run(&mut linear, context)?;
        if aim == Aim::Prove {
            let known = &mut self.history.lock().pseudocosts;
            for (&option, &learnt) in origin.options.iter().zip(&linear.branching.pseudocosts) {
                known[option as usize] = learnt;
            }
        }
        Ok(Dived { searched, prices: Some(prices), is_cutting })
    }

    fn wants_cuts(&self, cutoff: u128) -> bool {
        let mut history = self.history.lock();
        let gap = cutoff.saturating_sub(self.floor);
        let is_wanted = history.cut_credit >= 0 || gap < history.cut_gap / 2;
        if is_wanted {
            history.cut_credit = history.cut_credit.max(0);
            history.cut_gap = gap;
        }
        is_wanted
    }

    fn pseudocosts_for(&self, part: &Matrix) -> Vec<Pseudocost> {
        let known = &mut self.history.lock().pseudocosts;
        known.resize(self.matrix.option_count(), Pseudocost::default());
        part.origin.options.iter().map(|&option| known[option as usize]).collect()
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
    narrowest!((1, 1), (2, 2), (4, 1), (8, 1), (4, 2), (4, 4), (2, 8), (8, 4), (8, 8))
}
