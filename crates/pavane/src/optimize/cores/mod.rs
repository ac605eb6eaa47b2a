//! Raises the bound by cores: sets of terms of the cost that cannot all be avoided (OLL: Andres et al., 2012; Morgado,
//! Dodaro and Marques-Silva, 2014).
//!
//! Clause learning assumes that no term is paid. If it refutes that, the least weight in the core moves to the bound,
//! and new terms count how many more than one of its members hold. If it finds a solution, that costs just the bound.
//!
//! ```text
//! items ab, bc, cd, de, ea       cost a + b + c + d + e
//! cores {a, b}, {c, d}           2 + e + [a and b] + [c and d]
//! core of those three terms      3 + ...
//! ```
//!
//! Small cores keep the later ones easy. So they are sought in windows of neighbouring options, which grow round by
//! round until one holds all, and each is shrunk before it is used. A round's new terms wait for the next (Berg and
//! Järvisalo, 2017), and heavy terms come before light ones.

mod objective;
mod packing;
mod start;
#[cfg(test)]
mod tests;
mod totaliser;
mod tour;
mod tuning;
mod window;

use std::cmp::Reverse;

use fastrand::Rng;

use self::objective::{Objective, TERM_BYTES};
use self::tour::Tour;
use self::tuning::{PROBE_WORK, STRATUM_RATIO};
use self::window::Window;
use super::incumbents::Incumbents;
use super::matrix::Matrix;
use crate::learn::{Literal, Meaning, Model, Purpose, Verdict};
use crate::{Limits, Meter, Stop};

/// What the solver has been asked.
enum Query {
    /// Nothing yet.
    None,
    /// Whether the window's terms of the stratum can all be avoided.
    Window,
    /// Whether the `needed` and `untried` terms of a core are one without `probed`.
    Probe { needed: Vec<u32>, untried: Vec<u32>, probed: u32, work_left: u64 },
}

pub(super) struct CoreSearch<'a> {
    matrix: &'a Matrix,
    model: Model<'a>,
    objective: Objective,
    tour: Tour,
    window: Window,
    /// The options of the window, and the least weight that is assumed in it.
    options: Vec<u32>,
    stratum: u128,
    query: Query,
    /// The cost to beat, as last seen.
    cutoff: u128,
    is_exhausted: bool,
}

impl<'a> CoreSearch<'a> {
    /// The matrix has no knapsack. After an error, here or later, the search is of no more use.
    pub fn new(matrix: &'a Matrix, seed: u64, limits: &'a Limits, meter: &mut Meter) -> Result<Self, Stop> {
        let mut model = Model::new(matrix, Purpose::Cheapest, seed, None, limits, meter)?;
        model.solver.draw(TERM_BYTES * matrix.option_count())?;
        // It stands in for the rows of tables, which cost nothing.
        let idle = model.solver.add_variable(Meaning::Auxiliary)?;
        let mut objective = Objective::default();
        for (option, &cost) in matrix.option_numbers().zip(&matrix.costs) {
            objective.add_term(model.literal(option).unwrap_or(idle), cost, 1, None);
        }
        start::relax_evident_cores(matrix, &mut objective, &mut Rng::with_seed(seed), meter)?;
        objective.complete(&mut model.solver, meter)?;
        model.solver.eliminate(&objective.spent_literals(), meter)?;
        Ok(Self {
            matrix,
            model,
            objective,
            tour: Tour::new(matrix),
            window: Window::default(),
            options: Vec::new(),
            stratum: 0,
            query: Query::None,
            cutoff: u128::MAX,
            is_exhausted: false,
        })
    }

    /// No solution under the cutoff costs less.
    pub fn bound(&self) -> u128 {
        if self.is_exhausted { u128::MAX } else { self.objective.bound }
    }

    /// Works until the meter reads about `until`, or the bound meets the cutoff.
    pub fn run(&mut self, incumbents: &Incumbents, until: u64, meter: &mut Meter) -> Result<(), Stop> {
        while meter.work() < until && self.bound() < incumbents.cutoff() {
            let has_fallen = std::mem::replace(&mut self.cutoff, incumbents.cutoff()) > self.cutoff;
            match std::mem::replace(&mut self.query, Query::None) {
                Query::None => self.next_window(meter)?,
                Query::Window if has_fallen => self.ask_window()?,
                Query::Window => match self.model.solver.solve(meter, until)? {
                    Verdict::Paused => self.query = Query::Window,
                    Verdict::Refuted(core) => self.start_shrinking(&core)?,
                    Verdict::Satisfied => self.descend(incumbents, meter)?,
                },
                Query::Probe { mut needed, mut untried, probed, work_left } => {
                    let deadline = meter.work() + work_left;
                    match self.model.solver.solve(meter, until.min(deadline))? {
                        Verdict::Paused if meter.work() < deadline => {
                            self.query =
                                Query::Probe { needed, untried, probed, work_left: deadline - meter.work() };
                            continue;
                        }
                        Verdict::Refuted(mut core) => {
                            core.sort_unstable();
                            let stays =
                                |&term: &u32| core.binary_search(&!self.objective.term(term).literal).is_ok();
                            needed.retain(stays);
                            untried.retain(stays);
                        }
                        _ => needed.push(probed),
                    }
                    self.shrink(needed, untried)?;
                }
            }
            meter.spend(100 + std::mem::take(&mut self.window.work) as u64)?;
        }
        Ok(())
    }

    fn next_window(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        if let Some(options) = self.tour.next_window(&mut self.window, self.matrix, &self.objective) {
            self.options = options;
            self.stratum = u128::MAX;
            self.window.over(&self.options, &self.objective);
            self.stratum = self.next_stratum().unwrap_or(1);
            return self.ask_window();
        }
        self.tour.start_round();
        self.objective.complete(&mut self.model.solver, meter)
    }

    /// The least weight of the next stratum, if the window has terms that are lighter than this one.
    fn next_stratum(&self) -> Option<u128> {
        let weights = self.window.terms.iter().map(|&term| self.objective.term(term).weight);
        let heaviest = weights.filter(|weight| (1..self.stratum).contains(weight)).max()?;
        Some(heaviest / STRATUM_RATIO + 1)
    }

    /// Needs the window to be over its options.
    fn ask_window(&mut self) -> Result<(), Stop> {
        let solver = &mut self.model.solver;
        let terms = self.window.terms.iter().map(|&term| self.objective.term(term));
        // What would take the cost to the cutoff is ruled out for good, which keeps it out of learnt clauses.
        let gap = self.cutoff.saturating_sub(self.objective.bound).max(1);
        for term in terms.clone().filter(|term| term.weight >= gap) {
            solver.add_clause(&[!term.literal])?;
        }
        let avoided = terms.filter(|term| term.weight >= self.stratum).map(|term| !term.literal);
        solver.assume(&Vec::from_iter(avoided.filter(|&literal| !solver.is_fixed(literal))));
        if self.tour.is_whole() {
            solver.confine(0..solver.variable_count());
        } else {
            solver.confine(self.window.variables.iter().copied());
        }
        self.query = Query::Window;
        Ok(())
    }

    /// The stratum has no more cores in this window.
    fn descend(&mut self, incumbents: &Incumbents, meter: &mut Meter) -> Result<(), Stop> {
        let next = self.next_stratum();
        if self.tour.is_whole() {
            meter.charge(4 * self.matrix.size());
            let solution = self.model.solution();
            debug_assert!(
                next.is_some()
                    || !self.objective.is_whole()
                    || self.matrix.cost_of(&solution) <= self.bound()
            );
            incumbents.offer(self.matrix, solution);
        }
        let Some(stratum) = next else { return Ok(()) };
        self.stratum = stratum;
        self.ask_window()
    }

    fn start_shrinking(&mut self, core: &[Literal]) -> Result<(), Stop> {
        let mut terms: Vec<u32> = core.iter().map(|&literal| self.objective.term_of(literal)).collect();
        // The last is probed first.
        terms
            .sort_by_key(|&term| (Reverse(self.objective.term(term).weight), self.objective.term(term).size));
        self.window.under(&terms, &self.objective);
        self.model.solver.confine(self.window.variables.iter().copied());
        self.shrink(Vec::new(), terms)
    }

    /// Probes the next term of a core, or else uses the core.
    fn shrink(&mut self, mut needed: Vec<u32>, mut untried: Vec<u32>) -> Result<(), Stop> {
        if needed.len() + untried.len() > 1
            && let Some(probed) = untried.pop()
        {
            let rest = needed.iter().chain(&untried).map(|&term| !self.objective.term(term).literal);
            self.model.solver.assume(&Vec::from_iter(rest));
            self.query = Query::Probe { needed, untried, probed, work_left: PROBE_WORK };
            return Ok(());
        }
        needed.append(&mut untried);
        self.is_exhausted = needed.is_empty();
        needed.sort_unstable();
        self.window.over(&self.options, &self.objective);
        // In the window's order, so that the totaliser adds up neighbours first.
        let core: Vec<u32> =
            self.window.terms.iter().copied().filter(|term| needed.binary_search(term).is_ok()).collect();
        self.model
            .solver
            .add_clause(&Vec::from_iter(core.iter().map(|&term| self.objective.term(term).literal)))?;
        if !self.is_exhausted {
            self.objective.relax(core, 1);
            self.ask_window()?;
        }
        Ok(())
    }
}
