//! Backtracking with fixed prices: cheap nodes and a weak bound, for problems where finding any solution is
//! the hard part, and for those too large for a linear program.

use super::dive::{Branched, Brancher};
use super::orbital::Excluding;
use super::tuning::SCANNED;
use crate::Stop;
use crate::optimize::bound::exact::ExactBound;
use crate::optimize::context::Context;
use crate::optimize::matrix::Matrix;
use crate::optimize::partial::{Fate, Partial};

pub(crate) struct Plain<'a> {
    partial: Partial<'a>,
    /// Evaluated once, with every option free.
    exact: ExactBound,
    /// Items with a price that may be covered more often than they need.
    loose: Vec<u32>,
    /// How often each item has ended a branch. Such items are tried sooner.
    failures: Vec<u32>,
    /// What the decisions up to `counted` add to the exact bound.
    extra: i128,
    counted: usize,
    /// Whether an option was taken since the last solution.
    has_grown: bool,
}

/// The node in which `option` is dropped.
pub(crate) struct PlainSibling {
    mark: usize,
    option: u32,
    extra: i128,
}

impl PlainSibling {
    pub fn option(&self) -> u32 {
        self.option
    }
}

impl<'a> Plain<'a> {
    pub fn new(matrix: &'a Matrix, prices: &[f64]) -> Self {
        let partial = Partial::new(matrix);
        let mut exact = ExactBound::new(matrix);
        exact.evaluate(&partial, prices.iter().copied());
        let is_loose = |item: usize| exact.prices[item] > 0 && matrix.high[item] > matrix.low[item];
        let loose = matrix.item_numbers().filter(|&item| is_loose(item as usize)).collect();
        Self {
            partial,
            exact,
            loose,
            failures: vec![1; matrix.item_count()],
            extra: 0,
            counted: 0,
            has_grown: true,
        }
    }

    /// What the decisions so far add to the exact bound.
    fn penalty(&mut self) -> i128 {
        for &option in self.partial.decided_since(self.counted) {
            let reduced = self.exact.reduced[option as usize];
            self.extra +=
                i128::from(if self.partial.fate(option) == Fate::Taken { reduced } else { -reduced }.max(0));
        }
        self.counted = self.partial.mark();
        let waste = |&item: &u32| {
            i128::from(self.exact.prices[item as usize]) * i128::from(self.partial.excess(item))
        };
        self.extra + self.loose.iter().map(waste).sum::<i128>()
    }

    /// The item with the fewest ways to be covered for each failure that it has caused.
    fn hardest_item(&self) -> Option<u32> {
        let ease = |item: u32| {
            let ways = self.partial.free_count(item) + 1 - self.partial.need(item);
            (ways as f32 / self.failures[item as usize] as f32).to_bits()
        };
        self.partial.needy().iter().copied().take(SCANNED).min_by_key(|&item| ease(item))
    }
}

impl Brancher for Plain<'_> {
    type Sibling = PlainSibling;

    fn step(&mut self, context: &mut Context) -> Result<Branched<PlainSibling>, Stop> {
        loop {
            let consistent = self.partial.propagate();
            let scanned = self.partial.needy().len().min(SCANNED) + self.loose.len();
            context.meter.spend(std::mem::take(&mut self.partial.work) + 2 * scanned as u64 + 50)?;
            if !consistent {
                if let Some(item) = self.partial.culprit.take() {
                    self.failures[item as usize] = self.failures[item as usize].saturating_add(1);
                }
                return Ok(Branched::Closed);
            }
            let penalty = self.penalty();
            let cutoff = context.cutoff();
            let bound = self.exact.bound_with(penalty).max(self.partial.cost());
            if bound >= cutoff {
                return Ok(Branched::Closed);
            }
            let options: Vec<u32> = match self.hardest_item() {
                Some(item) => {
                    context
                        .meter
                        .charge(self.partial.matrix.options_of(item).len().saturating_sub(SCANNED) as u64);
                    self.partial.free_options_of(item).collect()
                }
                None => {
                    // Its supersets are searched first, and would all pass a cutoff that it has not lowered.
                    if context.wants_supersets() && std::mem::take(&mut self.has_grown) {
                        context.suggest(self.partial.taken());
                    }
                    self.partial.free().iter().copied().take(usize::from(context.wants_supersets())).collect()
                }
            };
            let reduced = |option: u32| self.exact.reduced[option as usize];
            let Some(option) = options.iter().copied().min_by_key(|&option| reduced(option)) else {
                context.offer(self.partial.taken());
                return Ok(Branched::Closed);
            };
            let slack = (self.exact.slack(cutoff) - penalty).max(0);
            for &dear in options.iter().filter(|&&option| i128::from(reduced(option)) > slack) {
                // A waiver may be listed several times.
                if self.partial.is_free(dear) {
                    self.partial.decide(dear, Fate::Dropped);
                }
            }
            if self.partial.mark() == self.counted {
                let other = PlainSibling { mark: self.counted, option, extra: self.extra };
                self.partial.decide(option, Fate::Taken);
                self.has_grown = true;
                return Ok(Branched::Split { other, bound, share: 1.0 / options.len().max(2) as f64 });
            }
        }
    }

    fn resume(&mut self, open: PlainSibling) {
        self.partial.undo(open.mark);
        self.extra = open.extra;
        self.counted = open.mark;
        self.partial.decide(open.option, Fate::Dropped);
    }

    fn describe(&self, open: Option<&PlainSibling>) -> (Vec<u32>, Vec<u32>) {
        self.partial.describe(open.map(|open| (open.mark, open.option)))
    }
}

impl Excluding for Plain<'_> {
    fn exclude(&mut self, option: u32) {
        self.partial.decide(option, Fate::Dropped);
    }
}
