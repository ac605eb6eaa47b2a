//! What the thread driver asks of an engine.

use fastrand::Rng;

use crate::core::lists::Lists;
use crate::core::subproblem::Task;
use crate::{Meter, OptionId, Stop};

/// A search through one instance that can pause, and give parts of itself away.
pub(crate) trait Walker: Send {
    /// Searches until `batch` is ripe. Returns whether the search is over.
    fn advance(&mut self, batch: &mut Batch) -> bool;

    /// Gives up some large parts that are not begun, or with `all` everything that is left.
    fn shed(&mut self, all: bool) -> Vec<Task>;

    /// The share of the instance that is neither searched nor given up.
    fn share_left(&self) -> f64;

    /// Follows random paths from the root for about `budget`, and leaves the search where it was.
    /// Nothing may have been shed.
    fn probe(&mut self, budget: u64, random: &mut Rng, meter: &mut Meter) -> Result<Probe, Stop>;
}

/// Unbiased guesses at the size of a whole search.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Probe {
    pub solutions: f64,
    pub nodes: f64,
    pub work: f64,
}

impl Probe {
    /// The mean of enough probes to spend `budget`, and of at least one.
    pub fn mean(
        budget: u64,
        meter: &mut Meter,
        mut probe: impl FnMut(&mut Meter) -> Result<Self, Stop>,
    ) -> Result<Self, Stop> {
        let until = meter.work() + budget;
        let mut sum = Self::default();
        let mut probes = 0.0;
        while probes == 0.0 || meter.work() < until {
            let one = probe(meter)?;
            sum.solutions += one.solutions;
            sum.nodes += one.nodes;
            sum.work += one.work;
            probes += 1.0;
            meter.spend(100)?;
        }
        Ok(Self { solutions: sum.solutions / probes, nodes: sum.nodes / probes, work: sum.work / probes })
    }
}

/// What one slice of a search yields.
#[derive(Default)]
pub(crate) struct Batch {
    pub count: u64,
    pub nodes: u64,
    /// Roughly nanoseconds, but the same on every run.
    pub work: u64,
    /// The work of beginning tasks, besides. On a large problem, small ones cost more to set up than to search.
    pub set_up: u64,
    pub budget: u64,
    /// The slice ends early with this many solutions.
    pub wanted: u64,
    /// Whether `solutions` is filled.
    pub keeps: bool,
    pub solutions: Lists<OptionId>,
}

impl Batch {
    pub fn new(keeps: bool, wanted: u64) -> Self {
        Self { keeps, wanted, ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.count = 0;
        self.nodes = 0;
        self.work = 0;
        self.set_up = 0;
        self.solutions.clear();
    }

    pub fn reset(&mut self, budget: u64) {
        self.clear();
        self.budget = budget;
    }

    pub fn is_ripe(&self) -> bool {
        self.work >= self.budget || self.count >= self.wanted
    }

    /// Takes a solution, with its options in any order.
    #[inline]
    pub fn add(&mut self, options: impl Iterator<Item = OptionId>) {
        self.count += 1;
        if !self.keeps {
            return;
        }
        let solution = self.solutions.push(options);
        self.work += 4 * solution.len() as u64;
        solution.sort_unstable();
    }

    /// The same for options that are in order.
    #[inline(always)]
    pub fn add_ascending(&mut self, options: impl ExactSizeIterator<Item = OptionId>) {
        self.count += 1;
        self.work += 2 * options.len() as u64;
        self.solutions.push(options);
    }
}
