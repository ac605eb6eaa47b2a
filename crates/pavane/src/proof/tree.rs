//! Search trees: a closed node is a clause against the options that were taken on the way to it.
//!
//! A bound from prices is the sum of the cutoff and of each item's bound times its price. The checker's unit propagation
//! on that sum closes the node, or decides the same options as their reduced costs did. Once a node is closed, all that
//! was derived under it is deleted, so the checker holds only what belongs to one path.

use super::cuts;
use super::log::Log;
use super::race::Premises;
use super::tuning::{STEP_WORK, TERM_WORK};
use crate::core::scheduler::{Method, Status};
use crate::format::opb::ConstraintId;
use crate::optimize::replay::{Combination, Cut, Replay, Visit};
use crate::{Meter, Stop};

pub(super) struct Tree<'a, 'l> {
    premises: &'a Premises<'a>,
    replay: Replay<'a>,
    cuts: Vec<ConstraintId>,
    log: &'a mut Log<'l>,
    /// The options that were taken, each with the length of `derived` at that time.
    path: Vec<(u32, usize)>,
    derived: Vec<ConstraintId>,
}

impl<'a, 'l> Tree<'a, 'l> {
    pub fn new(premises: &'a Premises, replay: Replay<'a>, cuts: &[Cut], log: &'a mut Log<'l>) -> Self {
        let cuts = cuts::derive(premises, cuts, log);
        Self { premises, replay, cuts, log, path: Vec::new(), derived: Vec::new() }
    }

    fn add_up(&mut self, combination: &Combination) {
        let Premises { formula, cutoff, .. } = self.premises;
        let prices = combination.prices.iter();
        self.log.put(format_args!("pol"));
        self.log.put_sum(prices.filter_map(|&(item, price)| self.premises.pressed(item, price, &self.cuts)));
        for (scale, added, factor) in [
            (combination.item_factor, formula.knapsack, combination.load_price),
            (combination.price_factor, cutoff.map(|cutoff| cutoff.id), combination.cost_factor),
        ] {
            if scale > 1 {
                self.log.put(format_args!(" {scale} *"));
            }
            if let Some(id) = added.filter(|_| factor > 0) {
                self.log.put(format_args!(" {id} {factor} * +"));
            }
        }
        self.derived.push(self.log.derive(format_args!("")));
    }
}

impl Method for Tree<'_, '_> {
    type Answer = ();

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<()>, Stop> {
        let formula = self.premises.formula;
        while meter.work() < until {
            let (combinations, visit) = self.replay.step(meter)?;
            for combination in &combinations {
                self.add_up(combination);
            }
            let terms = formula.instance.size() * combinations.len() as u64 + self.path.len() as u64;
            meter.spend(STEP_WORK + TERM_WORK * terms)?;
            match visit {
                Visit::Solved => return Ok(Status::Found(())),
                Visit::Split(option) => self.path.push((option, self.derived.len())),
                Visit::Closed => {
                    let Some(&(_, start)) = self.path.last() else { return Ok(Status::Exhausted) };
                    let id =
                        self.log.clause(self.path.iter().map(|&(option, _)| !formula.option(option)), &[]);
                    self.log.delete(self.derived.drain(start..));
                    self.derived.push(id);
                    self.path.pop();
                }
            }
        }
        Ok(Status::Paused)
    }
}
