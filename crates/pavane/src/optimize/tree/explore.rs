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
use super::plain::Plain;
use super::tuning::{CUTS_PER_EFFORT, LEAST_PRICED_SIZE, LONGEST_SOLVE, PLAIN_STEPS, SOLVE_PER_SET_UP};
use crate::optimize::bound::exact::ExactBound;
use crate::optimize::bound::lagrange::Volume;
use crate::optimize::context::Context;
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
        let Some(matrix) = &self.narrow(node, meter) else {
            return Ok(Dived { searched: Some(node.weight), ..Dived::default() });
        };
        meter.check()?;
        let context = &mut Context::new(self.matrix, matrix, self.incumbents, meter);
        let searched = match aim.filter(|_| matrix.item_count() > 0) {
            Some(aim) => return self.dive_on_programs(context, node, aim, frontier, budget),
            None if bit_graph::suits(matrix) && self.incumbents.plan.keep == Keep::Cheapest => {
                dive_on_graph(context, node, frontier, budget)?
            }
            None if bit_cover::suits(matrix) && !context.wants_supersets() => {
                dive_on_bits(context, node, frontier, budget)?
            }
            None if matrix.knapsack.is_some() => dive(Gains::new(matrix), context, node, frontier, budget)?,
            None => {
                let mut volume = Volume::new(matrix, self.prices_for(matrix), context.meter)?;
                let steps = if matrix.size() < LEAST_PRICED_SIZE { 0 } else { PLAIN_STEPS };
                volume.improve(matrix, context.cutoff() as f64, steps, context.meter)?;
                dive(Plain::new(matrix, &volume.prices()), context, node, frontier, budget)?
            }
        };
        Ok(Dived { searched, ..Dived::default() })
    }

    /// The latest prices for the items of a part of the component, if there are any.
    fn prices_for(&self, part: &Matrix) -> Option<Vec<f64>> {
        let prices = Arc::clone(&self.history.lock().prices);
        (!prices.is_empty()).then(|| part.origin.items.iter().map(|&item| prices[item as usize]).collect())
    }

    /// The node's problem, less what the prices and the reductions rule out. `None` if that is everything.
    fn narrow(&self, node: &OpenNode, meter: &mut Meter) -> Option<Matrix> {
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
        reduce(partial, self.incumbents.plan.keep, meter).map(Matrix::new)
    }

    fn dive_on_programs(
        &self,
        context: &mut Context,
        node: &OpenNode,
        aim: Aim,
        frontier: &dyn Frontier,
        budget: DiveBudget,
    ) -> Result<Dived, Stop> {
        let matrix = context.matrix;
        let origin = &matrix.origin;
        let bound_of =
            |program: &Program| program.relaxation.exact.bound().saturating_add(origin.paid).max(node.bound);
        let mut program =
            Program::new(matrix, node.warm_start.as_deref(), self.prices_for(matrix), context.meter)?;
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
        let searched = dive(&mut linear, context, node, frontier, budget)?;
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
fn dive_on_bits(
    context: &mut Context,
    node: &OpenNode,
    frontier: &dyn Frontier,
    budget: DiveBudget,
) -> Result<Option<f64>, Stop> {
    let matrix = context.matrix;
    macro_rules! narrowest {
        ($(($items:literal, $options:literal)),*) => {
            match (matrix.item_count().div_ceil(64), matrix.option_count().div_ceil(64)) {
                $((..=$items, ..=$options) => dive(BitCover::<$items, $options>::new(matrix), context, node, frontier, budget),)*
                _ => dive(BitCover::<16, 16>::new(matrix), context, node, frontier, budget),
            }
        };
    }
    narrowest!((1, 1), (2, 2), (4, 1), (8, 1), (4, 2), (4, 4), (2, 8), (8, 4), (8, 8))
}
