//! The textbook branch and bound, on Dancing Links.
//!
//! It is the exact-cover search with one more test. Items that share no option need different options,
//! so the cheapest option of each adds up to a cost that is still to be paid. A branch in which that
//! reaches the cutoff is left.
//!
//! ```text
//! A: 1 2    B: 2 3    C: 3 4      no option holds both 1 and 4, so a cover takes at least two
//! ```

use super::incumbents::Incumbents;

use super::plan::{Findings, Keep, Plan};
use super::presolve::translate::Translation;
use crate::core::instance::Instance;
use crate::core::restrict::Whole;
use crate::search::backtrack::Backtrack;
use crate::search::links::Links;
use crate::search::moves::{Choice, Moves};
use crate::search::tuning::SLICE;
use crate::search::walker::{Batch, Walker};
use crate::{Limits, Problem, Subproblem};

/// Links that know what their options cost.
pub(crate) struct Bounded<F> {
    pub links: Links,
    /// What the included options cost.
    pub paid: u128,
    /// Gives the cost from which solutions are of no interest.
    pub cutoff: F,
    wants_supersets: bool,
    /// The items behind the latest bound.
    pub apart: Vec<u32>,
    work: u64,
}

impl<F> Bounded<F> {
    /// The instance must have costs.
    pub fn new(instance: Instance, cutoff: F, wants_supersets: bool) -> Self {
        let paid = instance.origin.paid;
        Self { links: Links::new(instance), paid, cutoff, wants_supersets, apart: Vec::new(), work: 0 }
    }

    /// No solution under the present node costs less.
    pub fn bound(&mut self) -> u128 {
        let links = &self.links;
        let root = self.links.instance().item_count();
        let mut bound = self.paid;
        let mut is_touched = vec![false; root];
        self.apart.clear();
        let mut item = links.heads[root].right as usize;
        while item != root {
            if !is_touched[item] {
                let mut node = links.nodes[item].down as usize;
                let mut cheapest = None;
                while node != item {
                    let option = links.nodes[node].option;
                    let cost = self.links.instance().costs[option as usize];
                    cheapest = Some(cost.min(cheapest.unwrap_or(cost)));
                    for other in links.row(option) {
                        is_touched[links.nodes[other].item as usize] = true;
                    }
                    self.work += 2 * links.row(option).len() as u64;
                    node = links.nodes[node].down as usize;
                }
                let head = links.heads[item];
                let need = (links.instance().bounds[item].min - head.used).min(head.size);
                bound += cheapest.unwrap_or(0) * u128::from(need);
                self.apart.push(item as u32);
            }
            item = links.heads[item].right as usize;
        }
        bound
    }
}

impl<F: Fn() -> u128 + Send> Moves for Bounded<F> {
    fn instance(&self) -> &Instance {
        self.links.instance()
    }

    fn choose(&mut self) -> Choice {
        self.links.choose()
    }

    fn candidate(&mut self, item: u32) -> Option<(u32, u32)> {
        self.links.candidate(item).filter(|_| self.bound() < (self.cutoff)())
    }

    fn is_live(&self, option: u32) -> bool {
        self.wants_supersets
            && self.links.is_live(option)
            && self.paid + self.links.instance().costs[option as usize] < (self.cutoff)()
    }

    fn include(&mut self, option: u32) {
        self.paid += self.links.instance().costs[option as usize];
        self.links.include(option);
    }

    fn undo_include(&mut self, option: u32) {
        self.paid -= self.links.instance().costs[option as usize];
        self.links.undo_include(option);
    }

    fn exclude(&mut self, option: u32) {
        self.links.exclude(option);
    }

    fn undo_exclude(&mut self, option: u32) {
        self.links.undo_exclude(option);
    }

    fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work) + self.links.take_work()
    }
}

/// Searches a problem that has the goal's bounds on one thread.
pub(super) fn search(
    problem: &Problem,
    subproblem: &Subproblem,
    translation: &Translation,
    plan: Plan,
    limits: &Limits,
) -> Findings {
    let matrix = &translation.matrix;
    let incumbents = Incumbents::new(plan, &matrix.origin, limits);
    let instance = problem.part(subproblem).with_costs(|option| matrix.costs[option.index()]);
    let mut links = Bounded::new(instance, || incumbents.cutoff(), plan.keep == Keep::Every);
    let bound = links.bound();
    let mut walker = Backtrack::new(links);
    let mut batch = Batch::new(true, 1);
    let mut walk = || loop {
        incumbents.leave_time_to_deliver();
        limits.check()?;
        batch.reset(SLICE);
        let is_over = walker.advance(&mut batch);
        for solution in batch.solutions.iter() {
            incumbents.offer(matrix, solution.iter().map(|option| option.index() as u32).collect());
        }
        let cost = incumbents.cost().filter(|&cost| cost < plan.ceiling);
        limits.update(|progress| progress.nodes += batch.nodes);
        translation.scale.report(cost, bound, limits);
        if is_over || (plan.is_content && cost.is_some()) {
            return Ok(());
        }
    };
    let ending = walk();
    Findings { solutions: incumbents.lifted(plan.ceiling), bound, ending }
}
