//! Merges the states of one step whose remainders are isomorphic, since those have equally many solutions.
//!
//! After three rows of a Latin square, what is left depends only on which symbols each column lacks, and of millions
//! of such states a few dozen differ by more than names. In the middle of a row hardly any are alike. So states are
//! taken in random order, and a fold ends early where they meet too seldom.

use parking_lot::Mutex;

use super::log::merge;
use super::remainder::Remainders;
use super::steps::State;
use crate::decompose::sums::add_limbs;
use crate::decompose::tuning::{FOLD_BATCH, FOLD_DOUBT, FOLD_GAINS, PARALLEL_WORK};
use crate::symmetry::classes::Classes;
use crate::symmetry::graph::Graph;
use crate::{Limits, Meter, Stop};

pub(super) struct Fold<'a, const W: usize> {
    remainders: Remainders<W>,
    limbs: usize,
    classes: Classes<'a, State<W>>,
    /// An entry for each class, and the entries of one shard that wait.
    pub kept: Vec<u64>,
    pub waiting: Vec<u64>,
    /// About how many states the step has, and how many were looked at.
    states: f64,
    seen: usize,
    /// It ends early unless a class seems to have so many states.
    pub least_gain: f64,
}

impl<'a, const W: usize> Fold<'a, W> {
    /// Begins with one of the step's shards.
    pub fn new(
        remainders: Remainders<W>,
        limbs: usize,
        shards: &mut Vec<Vec<Vec<u64>>>,
        limits: &'a Limits,
    ) -> Self {
        let classes = Classes::new(limits);
        let mut fold = Self {
            remainders,
            limbs,
            classes,
            kept: Vec::new(),
            waiting: Vec::new(),
            states: 0.0,
            seen: 0,
            least_gain: FOLD_GAINS[0],
        };
        let words = |shards: &[Vec<Vec<u64>>]| shards.iter().flatten().map(Vec::len).sum::<usize>() as f64;
        let all = words(shards);
        while fold.waiting.is_empty() && fold.take_shard(shards, &mut limits.meter()) {}
        fold.states = (fold.waiting.len() / (W + limbs)) as f64 * all / (all - words(shards)).max(1.0);
        fold
    }

    pub fn states(&self) -> f64 {
        self.states
    }

    /// The work of one round of refinement on a remainder.
    pub fn round_cost(&self) -> u64 {
        let graph = self.waiting.first_chunk().and_then(|state| self.remainders.graph(state));
        graph.map_or(self.remainders.cost(), |graph| graph.round_cost())
    }

    /// The states that were looked at for each that is left.
    pub fn gain(&self) -> f64 {
        self.seen as f64 / self.class_count().max(1) as f64
    }

    fn class_count(&self) -> usize {
        self.kept.len() / (W + self.limbs)
    }

    fn take_shard(&mut self, shards: &mut Vec<Vec<Vec<u64>>>, meter: &mut Meter) -> bool {
        let Some(pages) = shards.pop() else { return false };
        let mut words = pages.concat();
        meter.charge(10 * words.len() as u64);
        merge::<W>(&mut words, self.limbs, &mut Vec::new());
        let mut entries: Vec<&[u64]> = words.chunks_exact(W + self.limbs).collect();
        meter.limits().random(3).shuffle(&mut entries);
        self.waiting = entries.concat();
        true
    }

    /// Whether about as many states have met as would if each class had the least that is wanted.
    fn has_promise(&self) -> bool {
        let seen = self.seen as f64;
        let classes =
            self.states / self.least_gain * (1.0 - (1.0 - seen / self.states).max(0.0).powf(self.least_gain));
        let due = (seen - classes).max(0.0);
        // Once most states find a class, the rest cost little for what they save.
        2.0 * seen > self.states
            || self.gain() >= FOLD_GAINS[0]
            || seen - self.class_count() as f64 >= due - FOLD_DOUBT * due.sqrt() - 1e-6
    }

    /// Works until the meter reads about `until`. Returns whether it is over; what it has not come to stays as it is.
    pub fn advance(
        &mut self,
        shards: &mut Vec<Vec<Vec<u64>>>,
        meter: &mut Meter,
        until: u64,
    ) -> Result<bool, Stop> {
        let stride = W + self.limbs;
        let is_parallel = until.saturating_sub(meter.work()) >= PARALLEL_WORK && meter.limits().threads() > 1;
        let mut known = Vec::new();
        while meter.work() < until || !known.is_empty() {
            if self.waiting.is_empty() {
                if !self.take_shard(shards, meter) {
                    return Ok(true);
                }
                continue;
            }
            // Threads only look classes up, which pays once most states have one.
            if is_parallel && known.is_empty() && self.gain() > FOLD_GAINS[0] {
                known = self.find_last(meter)?;
            }
            let start = self.waiting.len() - stride;
            let state: State<W> = std::array::from_fn(|word| self.waiting[start + word]);
            let class = match known.pop().flatten() {
                Some(class) => Some(Some(class)),
                None => match self.classify(state, meter) {
                    Err(Stop::MemoryLimit) if meter.check().is_ok() => return Ok(true),
                    class => class?,
                },
            };
            match class {
                Some(Some(class)) => {
                    add_limbs(&mut self.kept[class * stride + W..][..self.limbs], &self.waiting[start + W..])
                }
                Some(None) => self.kept.extend_from_slice(&self.waiting[start..]),
                None => {}
            }
            self.waiting.truncate(start);
            self.seen += 1;
            if !self.has_promise() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `None` if the state leads to no solution, and `Some(None)` if it is the first of its class.
    fn classify(&mut self, state: State<W>, meter: &mut Meter) -> Result<Option<Option<usize>>, Stop> {
        meter.spend(self.remainders.cost())?;
        let Some(graph) = self.remainders.graph(&state) else { return Ok(None) };
        self.classes.insert(state, &graph, &graph_of(&self.remainders), meter).map(Some)
    }

    /// The classes of the last few waiting states, as far as they are known.
    fn find_last(&self, meter: &mut Meter) -> Result<Vec<Option<usize>>, Stop> {
        let stride = W + self.limbs;
        let limits = meter.limits();
        let entries =
            &self.waiting[self.waiting.len().saturating_sub(FOLD_BATCH * limits.threads() * stride)..];
        let mut classes = vec![None; entries.len() / stride];
        let queue = Mutex::new((entries.chunks_exact(stride).zip(&mut classes), 0));
        limits.update(|progress| progress.threads = limits.threads());
        limits.on_threads(limits.threads(), || {
            let mut own = limits.meter();
            while let Some((entry, class)) = { queue.lock().0.next() } {
                own.charge(self.remainders.cost());
                let graph = entry.first_chunk().and_then(|state| self.remainders.graph(state));
                *class = graph.and_then(|graph| {
                    self.classes.find(&graph, &graph_of(&self.remainders), &mut own).ok()?
                });
            }
            queue.lock().1 += own.work();
        });
        let work = queue.into_inner().1;
        meter.spend(work).map(|()| classes)
    }
}

fn graph_of<const W: usize>(remainders: &Remainders<W>) -> impl Fn(&State<W>) -> Graph {
    |state| remainders.graph(state).expect("a state that has a class")
}
