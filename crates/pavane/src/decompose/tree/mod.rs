//! Dynamic programming on a tree decomposition, for problems with small separators.
//!
//! What lies behind a separator matters to the rest only by what it does to the separator. So a table with a row
//! for each such state stands for all of it:
//!
//! ```text
//! a - s - b      Matchings. Left of s: one leaves s free and one covers it, and the same on the right.
//!                Joined, with s covered at most once: 1 x 1 + 1 x 1 + 1 x 1 = 3.
//! ```
//!
//! The search for a better order goes on beside the joins, for as long as those look far longer. Where the tables
//! pass the memory limit, it branches on a variable of the separator and takes the branches one by one.

mod cheapest;
mod counter;
mod descent;
mod elimination;
mod incidence;
mod pairing;
mod pass;
mod plan;
mod product;
mod rule;
mod sampler;
mod saved;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use cheapest::CheapestByTree;
pub(crate) use counter::{CostTreeCounter, TreeCounter};
use elimination::elimination_order;
use incidence::Incidence;
use pass::{Manner, Pass};
use plan::Plan;
pub(crate) use sampler::TreeSampler;
pub(crate) use saved::SavedTree;

use super::sums::Sums;
use super::tuning::{
    LEAST_ROOM, MAX_DEGREE, PLAN_BYTES, PLANNING_LEAD, PLANNING_PART, REPLANNING_GAIN, TREE_PART, TREE_SET_UP,
};
use crate::core::instance::{Bounds, Instance};
use crate::core::restrict::Whole;
use crate::core::scheduler::{Method, Status};
use crate::{Limits, Meter, Reservation, Stop, Subproblem};

/// It finds each branch that has a solution, and is then exhausted.
struct Tree<'a, S> {
    /// Detached.
    whole: Arc<Instance>,
    manner: Manner,
    /// The branches that have not begun.
    open: Vec<Subproblem>,
    current: Option<Branch<S>>,
    effort: Effort,
    memory: Reservation<'a>,
}

struct Branch<S> {
    subproblem: Subproblem,
    pass: Pass<S>,
}

/// For the present branch.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
struct Effort {
    orders: u64,
    planning: u64,
    joining: u64,
    /// The forecast for the whole of it, which stands for the others too.
    forecast: f64,
}

impl<S: Sums> Branch<S> {
    /// `None` if the order does not suit the branch.
    fn along(
        whole: &Instance,
        subproblem: Subproblem,
        order: Vec<u32>,
        manner: Manner,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let Some(incidence) = Incidence::new(whole.part(&subproblem)) else { return Ok(None) };
        let plan = Plan::new(&incidence, order, meter)?;
        Ok(plan.map(|plan| Self { subproblem, pass: Pass::new(incidence.into(), plan, manner) }))
    }

    fn instance(&self) -> &Instance {
        &self.pass.incidence.instance
    }

    /// Shares out its solutions so that a variable leaves the table that grew too large.
    fn split(&self) -> Option<Vec<Subproblem>> {
        let Pass { incidence, plan, .. } = &self.pass;
        let variable = plan.heaviest_variable(self.pass.join())?;
        let (options, may_lack) = incidence.options_of(variable);
        let part = |included: Option<&u32>, excluded: &[u32]| {
            let id = |&option: &u32| self.instance().origin.id(option);
            let mut part = self.subproblem.clone();
            part.included.extend(included.map(id));
            part.excluded.extend(excluded.iter().map(id));
            part
        };
        // An item that is covered once is covered on one side of the separator or on the other.
        if self.instance().bounds.get(variable as usize) == Some(&Bounds::ONCE) {
            let below = plan.options_below(self.pass.join(), incidence);
            let (inside, outside): (Vec<u32>, Vec<u32>) =
                options.iter().partition(|&&option| below[option as usize]);
            if !inside.is_empty() && !outside.is_empty() {
                return Some(vec![part(None, &inside), part(None, &outside)]);
            }
        }
        // Otherwise by its first option.
        let firsts = 0..options.len() + usize::from(may_lack);
        Some(firsts.map(|first| part(options.get(first), &options[..first])).collect())
    }
}

impl<'a, S: Sums> Tree<'a, S> {
    fn new(whole: Arc<Instance>, manner: Manner, limits: &'a Limits) -> Self {
        let open = vec![Subproblem::default()];
        Self {
            whole,
            manner,
            open,
            current: None,
            effort: Effort::default(),
            memory: limits.empty_reservation(),
        }
    }

    /// The work before there is a forecast.
    fn set_up(&self) -> u64 {
        if self.effort.forecast > 0.0 { 0 } else { TREE_SET_UP.0 + TREE_SET_UP.1 * self.whole.size() }
    }

    /// The likely work that is left.
    fn forecast(&self) -> Option<f64> {
        let current = self.current.as_ref().map_or(0.0, |branch| branch.pass.forecast());
        (self.effort.forecast > 0.0).then_some(current + self.open.len() as f64 * self.effort.forecast)
    }

    fn plan(&mut self, incidence: &Incidence, meter: &mut Meter) -> Result<Option<Plan>, Stop> {
        let before = meter.work();
        self.effort.orders += 1;
        let order = elimination_order(&incidence.neighbours, MAX_DEGREE, self.effort.orders - 1, meter)?;
        let plan = order.map_or(Ok(None), |order| Plan::new(incidence, order, meter));
        self.effort.planning += meter.work() - before;
        plan
    }

    fn follow(&mut self, subproblem: Subproblem, incidence: Arc<Incidence>, plan: Plan) {
        self.effort.forecast = plan.work;
        self.current = Some(Branch { subproblem, pass: Pass::new(incidence, plan, self.manner) });
    }

    /// Begins the last open branch. Returns false if neither kind of order gives it a narrow plan.
    fn begin(&mut self, subproblem: Subproblem, meter: &mut Meter) -> Result<bool, Stop> {
        meter.spend(2 * self.whole.part_cost())?;
        let Some(incidence) = Incidence::new(self.whole.part(&subproblem)) else { return Ok(false) };
        self.effort = Effort { forecast: self.effort.forecast, ..Effort::default() };
        let first = self.plan(&incidence, meter)?;
        let Some(plan) = first.map_or_else(|| self.plan(&incidence, meter), |plan| Ok(Some(plan)))? else {
            return Ok(false);
        };
        self.open.pop();
        self.follow(subproblem, incidence.into(), plan);
        Ok(true)
    }
}

impl<S: Sums> Method for Tree<'_, S> {
    type Answer = Branch<S>;

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Branch<S>>, Stop> {
        let limits = meter.limits();
        let plan_bytes = PLAN_BYTES * self.whole.size() as usize;
        self.memory.resize(0)?;
        if plan_bytes > LEAST_ROOM && limits.room(plan_bytes, TREE_PART) < plan_bytes {
            return Ok(Status::Retired);
        }
        let room = (limits.memory_left() / TREE_PART)
            .saturating_sub(plan_bytes)
            .max(LEAST_ROOM)
            .min(self.manner.room);
        while meter.work() < until {
            let Some(branch) = &mut self.current else {
                match self.open.last().cloned() {
                    None => return Ok(Status::Exhausted),
                    Some(subproblem) if self.begin(subproblem.clone(), meter)? => continue,
                    Some(_) => return Ok(Status::Retired),
                }
            };
            let Effort { orders, planning, joining, .. } = self.effort;
            let left = branch.pass.forecast();
            let next = planning + planning / orders.max(1);
            if next as f64 * PLANNING_PART < left && planning <= PLANNING_LEAD * joining {
                let subproblem = branch.subproblem.clone();
                let incidence = Arc::clone(&branch.pass.incidence);
                if let Some(plan) =
                    self.plan(&incidence, meter)?.filter(|plan| plan.work < REPLANNING_GAIN * left)
                {
                    self.follow(subproblem, incidence, plan);
                }
                continue;
            }
            let before = meter.work();
            let slice = if next as f64 * PLANNING_PART < left {
                1 + planning / (4 * PLANNING_LEAD)
            } else {
                u64::MAX
            };
            let status = branch.pass.advance(room, meter, until.min(before.saturating_add(slice)));
            self.effort.joining += meter.work() - before;
            match status? {
                Status::Retired => {
                    let Some(parts) = branch.split() else { return Ok(Status::Retired) };
                    self.open.extend(parts);
                    self.current = None;
                }
                Status::Exhausted => {
                    if let Some(branch) =
                        self.current.take().filter(|branch| !branch.pass.root().states.is_empty())
                    {
                        return Ok(Status::Found(branch));
                    }
                }
                Status::Paused | Status::Found(()) => {}
            }
        }
        // So that other methods leave it room. The least room may lie beyond the limit.
        _ = self.memory.resize(self.current.as_ref().map_or(0, |branch| plan_bytes + branch.pass.bytes()));
        Ok(Status::Paused)
    }
}
