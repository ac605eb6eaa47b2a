//! Guesses at the size of a search, from random paths through it (Knuth, 1975).

use web_time::Instant;

use super::tuning::{GROUPS, PROBE_WORK, TIMED_WORK};
use crate::core::restrict::Whole;
use crate::core::subproblem::Task;
use crate::search::driver::Walk;
use crate::search::tuning::SLICE;
use crate::search::walker::{Batch, Probe};
use crate::{Limits, Search, Stop};

/// A mean and its standard error. Rare, large subtrees can make both too low.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Guess {
    /// The estimate, which is infinite past about 10^308.
    pub mean: f64,
    /// Its standard error.
    pub error: f64,
}

/// The likely size of [`Search::enumerate`]. [`Search::count`] is often far faster.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    /// The number of solutions.
    pub solutions: Guess,
    /// The number of search nodes.
    pub nodes: Guess,
    /// The time on one thread.
    pub seconds: Guess,
    /// Whether the search was so short that it was run to its end.
    pub is_exact: bool,
}

impl Guess {
    fn of(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = values.iter().map(|value| value / count).sum::<f64>();
        if mean == 0.0 || mean.is_infinite() {
            return Self { mean, error: mean };
        }
        let spread = values.iter().map(|value| (value / mean - 1.0).powi(2)).sum::<f64>();
        Self { mean, error: mean * (spread / (count * (count - 1.0))).sqrt() }
    }
}

impl Search<'_> {
    /// Estimates the number of solutions and the time to list them, in a fraction of a second.
    pub fn estimate(&self) -> Result<Estimate, Stop> {
        let limits = Limits::start(&self.settings);
        let mut running = Walk::counting(self.problem, &limits).start(Task::whole(&self.subproblem));
        let mut batch = Batch::new(false, u64::MAX);
        let started = Instant::now();
        while batch.work < TIMED_WORK + 2 * self.problem.part_cost() {
            limits.check()?;
            batch.budget = batch.work + SLICE;
            if running.advance(&mut batch) {
                let exact = |mean: f64| Guess { mean, error: 0.0 };
                let solutions = exact(batch.count as f64);
                let nodes = exact(batch.nodes as f64);
                let estimate = Estimate {
                    solutions,
                    nodes,
                    seconds: exact(limits.elapsed().as_secs_f64()),
                    is_exact: true,
                };
                return limits.finish(estimate, Ok(())).complete();
            }
        }
        let pace = started.elapsed().as_secs_f64() / batch.nodes.max(1) as f64;
        let mut random = limits.random(0);
        let mut meter = limits.meter();
        let mut probes = Vec::new();
        while probes.len() < 8 || meter.work() < PROBE_WORK {
            probes.push(running.walker.probe(PROBE_WORK / GROUPS, &mut random, &mut meter)?);
        }
        let guess = |part: fn(&Probe) -> f64, floor: u64| {
            let guess = Guess::of(&probes.iter().map(part).collect::<Vec<_>>());
            if guess.mean < floor as f64 { Guess { mean: floor as f64, error: floor as f64 } } else { guess }
        };
        let solutions = guess(|it| it.solutions, batch.count);
        let nodes = guess(|it| it.nodes, batch.nodes);
        let seconds = Guess { mean: nodes.mean * pace, error: nodes.error * pace };
        limits.finish(Estimate { solutions, nodes, seconds, is_exact: false }, Ok(())).complete()
    }
}
