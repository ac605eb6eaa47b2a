//! What a set of options covers, by the problem's own items.

use std::cmp::Reverse;

use super::question::{Objective, Question};
use crate::{ItemId, OptionId, Problem};

pub(crate) struct Coverage<'a> {
    problem: &'a Problem,
    question: &'a Question,
    counts: Vec<u32>,
    /// The weight of the items that have all the options that they need.
    pub units: u128,
}

impl<'a> Coverage<'a> {
    pub fn new(problem: &'a Problem, question: &'a Question, options: &[OptionId]) -> Self {
        let mut coverage = Self { problem, question, counts: vec![0; problem.item_count()], units: 0 };
        for &item in options.iter().flat_map(|&option| problem.items_of(option)) {
            coverage.counts[item.index()] += 1;
            if coverage.is_tight(item) {
                coverage.units += question.weights.units(problem, item);
            }
        }
        coverage
    }

    fn is_tight(&self, item: ItemId) -> bool {
        self.counts[item.index()] == self.question.goal.bounds(self.problem, item).0
    }

    /// The weight that is covered with the option and not without it.
    fn loss(&self, option: OptionId) -> u128 {
        let tight = self.problem.items_of(option).iter().filter(|&&item| self.is_tight(item));
        tight.map(|&item| self.question.weights.units(self.problem, item)).sum()
    }

    /// The weight that must stay covered.
    pub fn target(&self) -> u128 {
        match self.question.objective {
            Objective::Reach(share) => share.of(self.question.weights.total_units(self.problem)),
            _ => self.units,
        }
    }

    /// Whether the whole problem has no use for an option, given [`Self::target`]. A part's own items may have.
    pub fn is_spare(&self, option: OptionId, target: u128) -> bool {
        if self.question.objective.is_partial() {
            self.units - self.loss(option) >= target
        } else {
            !self.problem.own_entries(option).any(|(item, _)| self.is_tight(item))
        }
    }

    /// Leaves the spare options out of a partial cover, the dearest first, unless they are `included`.
    pub fn trim(&mut self, options: &mut Vec<OptionId>, included: &[OptionId]) {
        let problem = self.problem;
        let target = self.target();
        options.sort_by_key(|&option| Reverse(problem.cost_units(option)));
        options.retain(|&option| {
            let confines = |&item: &ItemId| item.index() >= problem.own_item_count() && self.is_tight(item);
            let is_kept = !self.is_spare(option, target)
                || problem.items_of(option).iter().any(confines)
                || included.contains(&option);
            if !is_kept {
                self.units -= self.loss(option);
                for item in problem.items_of(option) {
                    self.counts[item.index()] -= 1;
                }
            }
            is_kept
        });
    }
}
