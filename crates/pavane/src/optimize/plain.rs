//! Backtracking with fixed prices: cheap nodes and a weak bound, for problems where finding any solution is
//! the hard part, and for those too large for a linear program.

use super::dive::{Engine, Step};
use super::job::Job;
use super::ledger::Ledger;
use super::matrix::Matrix;
use super::partial::{Fate, Partial};

pub(super) struct Plain<'a> {
    partial: Partial<'a>,
    /// Evaluated once, with every option free.
    ledger: Ledger,
    /// Items with a price that may be covered more often than they need.
    loose: Vec<u32>,
    /// How often each item has ended a branch. Such items are tried sooner.
    failures: Vec<u32>,
    /// What the decisions up to `counted` add to the ledger's bound.
    extra: i128,
    counted: usize,
}

/// The node in which `option` is dropped.
pub(super) struct Open {
    mark: usize,
    option: u32,
    extra: i128,
}

impl<'a> Plain<'a> {
    pub fn new(matrix: &'a Matrix, prices: &[f64]) -> Self {
        let (partial, mut ledger) = (Partial::new(matrix), Ledger::new(matrix));
        ledger.evaluate(&partial, prices.iter().copied());
        let is_loose = |item: usize| ledger.prices[item] > 0 && matrix.high[item] > matrix.low[item];
        let loose = matrix.item_numbers().filter(|&item| is_loose(item as usize)).collect();
        Self { partial, ledger, loose, failures: vec![1; matrix.item_count()], extra: 0, counted: 0 }
    }

    /// What the decisions so far add to the ledger's bound.
    fn penalty(&mut self) -> i128 {
        for &option in self.partial.decided_since(self.counted) {
            let reduced = self.ledger.reduced[option as usize];
            self.extra +=
                i128::from(if self.partial.fate(option) == Fate::Taken { reduced } else { -reduced }.max(0));
        }
        self.counted = self.partial.mark();
        let waste = |&item: &u32| {
            i128::from(self.ledger.prices[item as usize]) * i128::from(self.partial.excess(item))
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

/// Only so many items are compared, or a long run of easy choices would take quadratic time.
const SCANNED: usize = 2000;

impl Engine for Plain<'_> {
    type Open = Open;

    fn step(&mut self, job: &mut Job) -> Step<Open> {
        loop {
            let consistent = self.partial.propagate();
            let scanned = self.partial.needy().len().min(SCANNED) + self.loose.len();
            let running =
                job.meter.spend(std::mem::take(&mut self.partial.work) + 2 * scanned as u64 + 50).is_ok();
            if !consistent || !running {
                if let Some(item) = self.partial.culprit.take() {
                    self.failures[item as usize] = self.failures[item as usize].saturating_add(1);
                }
                return Step::Closed;
            }
            let (penalty, cutoff) = (self.penalty(), job.cutoff());
            let bound = self.ledger.bound_with(penalty).max(self.partial.cost());
            if bound >= cutoff {
                return Step::Closed;
            }
            let options: Vec<u32> = match self.hardest_item() {
                Some(item) => self.partial.free_options_of(item).collect(),
                None => {
                    self.partial.free().iter().copied().take(usize::from(job.wants_supersets())).collect()
                }
            };
            let reduced = |option: u32| self.ledger.reduced[option as usize];
            let Some(option) = options.iter().copied().min_by_key(|&option| reduced(option)) else {
                job.offer(self.partial.taken());
                return Step::Closed;
            };
            let slack = (self.ledger.slack(cutoff) - penalty).max(0);
            for &dear in options.iter().filter(|&&option| i128::from(reduced(option)) > slack) {
                self.partial.decide(dear, Fate::Dropped);
            }
            if self.partial.mark() == self.counted {
                let other = Open { mark: self.counted, option, extra: self.extra };
                self.partial.decide(option, Fate::Taken);
                return Step::Split { other, bound, share: 1.0 / options.len().max(2) as f64 };
            }
        }
    }

    fn resume(&mut self, open: Open) {
        self.partial.undo(open.mark);
        (self.extra, self.counted) = (open.extra, open.mark);
        self.partial.decide(open.option, Fate::Dropped);
    }

    fn describe(&self, open: Option<&Open>) -> (Vec<u32>, Vec<u32>) {
        self.partial.describe(open.map(|open| (open.mark, open.option)))
    }
}
