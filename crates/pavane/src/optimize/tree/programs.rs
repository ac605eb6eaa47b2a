//! The part of a dive that sets up its linear program: cliques, the first solve, cuts and pseudocosts.

use super::branching::{Branching, Pseudocost};
use super::explore::{Descent, Dived, Explorer};
use super::linear::{Aim, Linear};
use super::tuning::{CLIQUE_STEPS, CUTS_PER_EFFORT, LONGEST_SOLVE, SOLVE_PER_SET_UP};
use crate::LEAN;
use crate::Stop;
use crate::optimize::bound::cliques::by_cliques;
use crate::optimize::bound::exact::ExactBound;
use crate::optimize::bound::lagrange::Volume;
use crate::optimize::context::Context;
use crate::optimize::lp::cuts::{Gain, Kinds, strengthen};
use crate::optimize::lp::program::Program;
use crate::optimize::matrix::Matrix;
use crate::optimize::partial::Partial;

impl Explorer<'_, '_> {
    /// Dives on linear programs, which have cliques in place of edges where that makes them much smaller.
    pub(super) fn dive_on_tightest(
        &self,
        context: &mut Context,
        aim: Aim,
        descent: Descent,
    ) -> Result<Dived, Stop> {
        let matrix = context.matrix;
        let may_shrink = !LEAN && self.history.lock().has_cliques != Some(false);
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
        if !LEAN
            && is_open
            && is_solved
            && matrix.knapsack.is_none()
            && (matrix.has_colours()
                || (aim == Aim::Prove && self.wants_cuts(context.cutoff() + origin.paid)))
        {
            let kinds = if aim == Aim::Prove { Kinds::All } else { Kinds::Clashes };
            let deadline =
                deadline.min(SOLVE_PER_SET_UP * context.meter.work() + CUTS_PER_EFFORT * self.spent);
            let gain = strengthen(matrix, &mut program, context.cutoff(), deadline, kinds, context.meter)?;
            is_cutting = gain == Gain::Growing;
            self.history.lock().cut_credit += if gain == Gain::Slight { -1 } else { 2 };
        }
        let bound = bound_of(&program);
        if !is_open || bound >= context.cutoff() + origin.paid {
            return Ok(Dived { searched: Some(node.weight), prices: None, is_cutting });
        }
        frontier.raise(bound);
        // What a search for any solution leaves goes to nodes that need not have the same options fixed.
        let keeps_cuts = aim == Aim::Prove || !origin.fixed.iter().any(|&option| self.leaves_room(option));
        frontier.keep_warm_start(&|| program.warm_start(matrix, keeps_cuts));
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

    /// Whether an option takes a part of some item's room, and so makes others clash that did not.
    fn leaves_room(&self, option: u32) -> bool {
        self.matrix.items_of(option).iter().any(|&item| self.matrix.has_room_for_several(item))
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
