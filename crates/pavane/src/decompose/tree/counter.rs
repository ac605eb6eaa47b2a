//! Counts by a tree decomposition, as entries in the race.

use std::sync::Arc;

use super::pass::Manner;
use super::sampler::TreeSampler;
use super::{Branch, Tree};
use crate::core::instance::Instance;
use crate::core::scheduler::{Method, Status};
use crate::decompose::sums::{Counts, Polynomial, Polynomials};
use crate::decompose::{Counted, Counter, Detail, Question, SavedCounter, Tables};
use crate::{BigUint, Limits, Meter, Stop};

/// For every question but counts by cost.
pub(crate) struct TreeCounter<'a> {
    pub(super) tree: Tree<'a, Counts>,
    /// For the branches that are done.
    counted: Counted,
}

impl<'a> TreeCounter<'a> {
    pub fn new(instance: Arc<Instance>, question: Question, limits: &'a Limits) -> Self {
        let manner =
            Manner { keeps_tables: question != Question::Count, is_parallel: true, room: usize::MAX };
        let detail = match question {
            Question::ByOption => Detail::Uses(vec![BigUint::ZERO; instance.option_count()]),
            Question::Sample => Detail::Branches(TreeSampler::new(Arc::clone(&instance), manner)),
            Question::Count | Question::ByCost => Detail::None,
        };
        Self { tree: Tree::new(instance, manner, limits), counted: Counted { count: BigUint::ZERO, detail } }
    }

    fn add(&mut self, branch: Branch<Counts>, meter: &mut Meter) -> Result<(), Stop> {
        let count = branch.pass.root().sums.get(0);
        self.counted.count += &count;
        match &mut self.counted.detail {
            Detail::Uses(uses) => {
                let origin = &branch.instance().origin;
                for &option in &origin.fixed {
                    uses[option as usize] += &count;
                }
                branch
                    .pass
                    .uses(meter, |option, own| uses[origin.options[option as usize] as usize] += own)?;
            }
            Detail::Branches(sampler) => sampler.add(branch, self.counted.count.clone()),
            _ => {}
        }
        Ok(())
    }
}

impl Method for TreeCounter<'_> {
    type Answer = Counted;

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Counted>, Stop> {
        loop {
            match self.tree.advance(meter, until)? {
                Status::Found(branch) => self.add(branch, meter)?,
                Status::Exhausted => return Ok(Status::Found(std::mem::take(&mut self.counted))),
                Status::Paused => return Ok(Status::Paused),
                Status::Retired => return Ok(Status::Retired),
            }
        }
    }
}

impl Counter for TreeCounter<'_> {
    fn set_up(&self) -> u64 {
        self.tree.set_up()
    }

    fn outlook(&self) -> Option<f64> {
        self.tree.forecast()
    }

    fn save<'t>(&'t self, tables: &mut Tables<'t>) -> Option<SavedCounter> {
        Some(SavedCounter::Tree(self.tree.save(tables), self.counted.count.clone()))
    }

    fn table_bytes(&self) -> usize {
        self.tree.current.as_ref().map_or(0, |branch| branch.pass.bytes())
    }

    fn restore(&mut self, saved: SavedCounter, tables: &mut Tables) -> Option<()> {
        let SavedCounter::Tree(tree, count) = saved else { return None };
        self.counted.count = count;
        self.tree.restore(tree, tables)
    }
}

pub(crate) struct CostTreeCounter<'a> {
    pub(super) tree: Tree<'a, Polynomials>,
    /// For the branches that are done.
    sum: Polynomial,
}

impl<'a> CostTreeCounter<'a> {
    pub fn new(instance: Arc<Instance>, limits: &'a Limits) -> Self {
        let manner = Manner { keeps_tables: false, is_parallel: true, room: usize::MAX };
        Self { tree: Tree::new(instance, manner, limits), sum: Polynomial::default() }
    }
}

impl Method for CostTreeCounter<'_> {
    type Answer = Counted;

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Counted>, Stop> {
        loop {
            match self.tree.advance(meter, until)? {
                Status::Found(branch) => {
                    let paid = branch.instance().origin.paid;
                    self.sum = self.sum.plus(&branch.pass.root().sums.values[0].shifted(paid));
                    meter.spend(10 * self.sum.bytes() as u64)?;
                }
                Status::Exhausted => return Ok(Status::Found(std::mem::take(&mut self.sum).into())),
                Status::Paused => return Ok(Status::Paused),
                Status::Retired => return Ok(Status::Retired),
            }
        }
    }
}

impl Counter for CostTreeCounter<'_> {
    fn set_up(&self) -> u64 {
        self.tree.set_up()
    }

    fn outlook(&self) -> Option<f64> {
        self.tree.forecast()
    }
}
