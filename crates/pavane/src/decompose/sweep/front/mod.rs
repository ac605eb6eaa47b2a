//! One sweep in one order: all states at a step are merged, then moved on.
//!
//! When the states outgrow the memory limit they are shelved, and swept on a few at a time. That loses
//! merges but no solutions.

mod folding;
mod sweep;

use std::sync::Arc;

use folding::Folding;
use parking_lot::Mutex;
pub(super) use sweep::{SavedFront, Sweep};

use super::log::{Log, merge, shard_of, widened};
use super::retrace::{AsDiagram, ByCost, History, retrace};
use super::steps::Steps;
use super::worker::{Layout, Worker, entry_cost, expand, state_cost};
use crate::LEAN;
use crate::core::instance::Instance;
use crate::core::scheduler::{Method, Status};
use crate::decompose::sums::from_limbs;
use crate::decompose::tuning::{
    FIRST_SHARD_WORK, LEAST_ROOM, LEAST_SHARD, MAX_BROOD, MAX_SHARDS, PARALLEL_WORK, SHARD, SHARD_OVERGROWTH,
};
use crate::decompose::{Counted, Detail, Question};
use crate::{BigUint, Limits, Meter, Reservation, Stop};

/// Entries that wait for memory.
struct Shelved {
    step: usize,
    limbs: usize,
    words: Vec<u64>,
}

pub(super) struct Front<'a, const W: usize> {
    steps: Steps<W>,
    instance: Arc<Instance>,
    question: Question,
    _step_memory: Reservation<'a>,
    /// For the states, between turns.
    memory: Reservation<'a>,
    limits: &'a Limits,
    layout: Layout,
    /// The shards of the present step that are not yet expanded, as each thread sent them.
    present: Vec<Vec<Vec<u64>>>,
    workers: Vec<Worker<W>>,
    shelf: Vec<Shelved>,
    count: BigUint,
    /// If more than a count is asked.
    history: Option<History>,
    /// If states are merged by symmetry.
    folding: Option<Folding<'a, W>>,
    work: u64,
}

impl<'a, const W: usize> Front<'a, W> {
    pub fn new(
        steps: Steps<W>,
        instance: Arc<Instance>,
        question: Question,
        step_memory: Reservation<'a>,
        limits: &'a Limits,
    ) -> Self {
        let mut front = Self {
            steps,
            instance,
            question,
            _step_memory: step_memory,
            memory: limits.empty_reservation(),
            limits,
            layout: Layout { step: 0, limbs: 1, shards: 1, brood: MAX_BROOD },
            present: Vec::new(),
            workers: Vec::new(),
            shelf: Vec::new(),
            count: BigUint::ZERO,
            history: (question != Question::Count).then(History::default),
            folding: None,
            work: 0,
        };
        front.hire(1);
        front.begin_step(vec![vec![[&[0; W][..], &[1]].concat()]], 1);
        front
    }

    fn hire(&mut self, workers: usize) {
        while self.workers.len() < workers {
            self.workers.push(Worker::default());
            self.workers.last_mut().expect("the new one").kept = self.history.is_some().then(Vec::new);
        }
    }

    fn stride(&self) -> usize {
        W + self.layout.limbs
    }

    /// Takes the shards of the step in `layout`, and makes sure that their children's counts will fit.
    fn begin_step(&mut self, mut shards: Vec<Vec<Vec<u64>>>, mass: u64) {
        let Some(step) = self.steps.steps.get(self.layout.step) else {
            let entries = shards.iter().flatten().flat_map(|words| words.chunks_exact(W + self.layout.limbs));
            self.count += entries.map(|entry| from_limbs(&entry[W..])).sum::<BigUint>();
            return;
        };
        let stride = self.stride();
        let buckets = self.workers.iter().flat_map(|worker| &worker.ahead);
        let waiting: u128 = buckets.map(|bucket| u128::from(bucket.mass)).sum();
        if waiting + u128::from(mass) * step.options.len() as u128 >= 1 << 63 {
            for words in shards.iter_mut().flatten() {
                *words = widened(words, stride, stride + 1);
            }
            for bucket in self.workers.iter_mut().flat_map(|worker| &mut worker.ahead) {
                let pages =
                    bucket.shards.iter_mut().flat_map(|log| log.full.iter_mut().chain([&mut log.last]));
                for words in pages {
                    *words = widened(words, stride, stride + 1);
                }
                bucket.mass = 1;
            }
            self.layout.limbs += 1;
        }
        let entries = shards.iter().flatten().map(Vec::len).sum::<usize>() / self.stride();
        let per_shard = SHARD
            .min(LEAST_SHARD + (self.work as usize + FIRST_SHARD_WORK) / (8 * step.options.len().min(64)));
        let wanted = (entries / per_shard).next_power_of_two().min(MAX_SHARDS);
        if wanted > 2 * self.layout.shards || 16 * wanted <= self.layout.shards {
            self.reshard_ahead(wanted);
            shards = reshard::<W>(shards.into_iter().flatten(), self.layout, self.limits);
        }
        self.present = shards;
        if let Some(folding) = &mut self.folding {
            folding.is_due = true;
        }
    }

    fn reshard_ahead(&mut self, shards: usize) {
        self.layout.shards = shards;
        for bucket in self.workers.iter_mut().flat_map(|it| &mut it.ahead).filter(|it| !it.shards.is_empty())
        {
            let old = std::mem::take(&mut bucket.shards).into_iter().flat_map(Log::into_pages);
            let new = reshard::<W>(old, self.layout, self.limits).into_iter();
            bucket.shards = new.map(|full| Log { full, ..Log::default() }).collect();
        }
    }

    /// Moves on to the next step. Returns false when no state is left.
    fn next_step(&mut self) -> bool {
        let mut states = 0;
        let mut kept = Vec::new();
        for worker in &mut self.workers {
            states += std::mem::take(&mut worker.states);
            for own in worker.kept.iter_mut() {
                kept.append(own);
            }
        }
        self.limits.update(|progress| progress.nodes += states);
        if let Some(history) = &mut self.history {
            let reach = self.workers.iter().map(|worker| worker.ahead.len()).max().unwrap_or(0);
            history.push(kept, self.layout.step + reach);
        }
        self.work += 300;
        if self.workers.iter().all(|worker| worker.ahead.is_empty()) {
            return self.unshelve();
        }
        let mut shards = vec![Vec::new(); self.layout.shards];
        let mut mass = 0;
        for bucket in self.workers.iter_mut().filter_map(|worker| worker.ahead.pop_front()) {
            mass += bucket.mass;
            for (shard, log) in shards.iter_mut().zip(bucket.shards) {
                shard.extend(log.into_pages());
            }
        }
        shards.retain(|shard| !shard.is_empty());
        self.layout.step += 1;
        self.begin_step(shards, mass);
        true
    }

    fn shelf_bytes(&self) -> usize {
        self.shelf.iter().map(|shelved| 48 + 8 * shelved.words.capacity()).sum()
    }

    /// The bytes that the moving states may take. Resharding and merging need the rest.
    fn room(&self) -> usize {
        ((self.limits.memory_left() / 8 * 5).saturating_sub(self.shelf_bytes()) / 5 * 3).max(LEAST_ROOM)
    }

    fn history_bytes(&self) -> usize {
        self.history.as_ref().map_or(0, |history| history.bytes)
    }

    fn moving_bytes(&self) -> usize {
        let present: usize = self.present.iter().flatten().map(|words| 8 * words.capacity()).sum();
        present + self.workers.iter().map(Worker::bytes).sum::<usize>()
    }

    /// The latest steps go on top, because they free their memory soonest.
    fn shelve(&mut self) {
        let Layout { step, limbs, .. } = self.layout;
        let mut all: Vec<_> = self.present.drain(..).map(|pages| (step, pages)).collect();
        for worker in &mut self.workers {
            for (bucket, step) in worker.ahead.drain(..).zip(step + 1..) {
                all.extend(bucket.shards.into_iter().map(|log| (step, log.into_pages())));
            }
            worker.release();
        }
        all.sort_by_key(|pair| pair.0);
        for (step, mut pages) in all {
            if self.limits.check().is_ok() {
                pages = vec![pages.concat()];
                merge::<W>(&mut pages[0], limbs, &mut Vec::new());
                pages[0].shrink_to_fit();
            }
            pages.retain(|words| !words.is_empty());
            self.shelf.extend(pages.into_iter().map(|words| Shelved { step, limbs, words }));
        }
    }

    fn unshelve(&mut self) -> bool {
        let Some(&Shelved { step, limbs, .. }) = self.shelf.last() else { return false };
        let mut words = Vec::new();
        let wanted = (self.room() / (32 * (W + limbs))).max(1) * (W + limbs);
        while let Some(top) =
            self.shelf.last_mut().filter(|it| (it.step, it.limbs) == (step, limbs) && words.len() < wanted)
        {
            words.extend(top.words.drain(top.words.len().saturating_sub(wanted - words.len())..));
            top.words.shrink_to_fit();
            self.shelf.pop_if(|top| top.words.is_empty());
        }
        let mass = mass_of(&words, W + limbs);
        self.layout = Layout { step, limbs, shards: 1, ..self.layout };
        self.begin_step(vec![vec![words]], mass);
        true
    }

    /// The answer, now that no state is left. `None` if it passes the memory limit.
    fn finish(&mut self, meter: &mut Meter) -> Result<Option<Counted>, Stop> {
        self.workers.clear();
        match self.history.take().filter(|_| !self.question.is_plain()) {
            None => Ok(Some(Counted { count: std::mem::take(&mut self.count), detail: Detail::None })),
            Some(history) if self.question == Question::ByCost => {
                retrace(&self.steps, history, ByCost::new(&self.instance, self.steps.steps.len()), meter)
            }
            Some(history) => retrace(&self.steps, history, AsDiagram::new(), meter),
        }
    }

    /// Expands shards of the present step until `budget` is spent or `room` bytes may be filled.
    fn expand_some(&mut self, budget: u64, room: usize) {
        let is_parallel = budget >= PARALLEL_WORK && self.present.len() >= 4;
        let threads = if is_parallel { self.limits.threads().min(self.present.len()) } else { 1 };
        self.hire(threads);
        // The shards are picked first, so that the work is the same on any number of threads.
        let options = self.steps.steps[self.layout.step].options.len();
        let stride = self.stride();
        let shard_words = self.present.last().map_or(0, |shard| shard.iter().map(Vec::len).sum()).max(stride);
        let by_work =
            budget / ((shard_words / stride) as u64 * (entry_cost(stride) + state_cost(options, W)));
        let taken =
            (by_work as usize).min(room / (32 * shard_words * options.min(16))).clamp(1, self.present.len());
        self.layout.brood = MAX_BROOD.min(room / (32 * stride * threads)).max(64);
        let shards = Mutex::new(self.present.split_off(self.present.len() - taken));
        let steps = &self.steps;
        let layout = self.layout;
        let run = |worker: &mut Worker<W>| {
            // What a shard with too many children leaves must be looked at first.
            while worker.unfinished.is_empty() {
                let Some(pages) = shards.lock().pop() else { break };
                expand(worker, steps, layout, pages);
            }
        };
        let (own, others) = self.workers[..threads.min(taken)].split_first_mut().expect("a worker");
        if others.is_empty() {
            run(own);
        } else {
            self.limits.update(|progress| progress.threads = threads);
            self.limits.in_parallel(others.iter_mut().map(|worker| || run(worker)), |_| run(own));
        }
        self.present.extend(shards.into_inner());
        for worker in &mut self.workers {
            self.work += std::mem::take(&mut worker.work);
            self.present.extend(worker.unfinished.drain(..).map(|words| vec![words]));
        }
    }
}

/// At least the top word of the sum of the entries' counts.
fn mass_of(words: &[u64], stride: usize) -> u64 {
    words.chunks_exact(stride).fold(0, |mass, entry| mass.saturating_add(entry[stride - 1] + 1))
}

/// After a stop the pages stay whole. An entry in the wrong shard loses merges, but no solutions.
fn reshard<const W: usize>(
    pages: impl Iterator<Item = Vec<u64>>,
    layout: Layout,
    limits: &Limits,
) -> Vec<Vec<Vec<u64>>> {
    let mut meter = limits.meter();
    let mut shards = vec![vec![Vec::new()]; layout.shards];
    for words in pages {
        if meter.spend(4 * words.len() as u64).is_err() {
            shards[0].push(words);
            continue;
        }
        for entry in words.chunks_exact(W + layout.limbs) {
            shards[shard_of(&entry[..W], layout.shards)][0].extend_from_slice(entry);
        }
    }
    shards
}

impl<const W: usize> Method for Front<'_, W> {
    type Answer = Counted;

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Counted>, Stop> {
        let budget = until.saturating_sub(meter.work());
        self.memory.resize(0)?;
        while meter.work() < until {
            if !LEAN && self.fold_some(meter, until)? {
                continue;
            }
            let before = self.work;
            if !self.present.is_empty() {
                let room = self.room().saturating_sub(self.history_bytes());
                self.expand_some(budget, room.saturating_sub(self.moving_bytes()));
                let ahead: usize = self.workers.iter().map(Worker::bytes).sum();
                let overgrown = 8 * self.stride() * SHARD_OVERGROWTH * SHARD * self.layout.shards;
                if self.moving_bytes() > room {
                    if self.history.is_some() {
                        return Ok(Status::Retired);
                    }
                    self.shelve();
                } else if ahead > overgrown && self.layout.shards < MAX_SHARDS {
                    self.reshard_ahead(MAX_SHARDS.min(SHARD_OVERGROWTH * self.layout.shards));
                }
            } else if !self.next_step() {
                return Ok(self.finish(meter)?.map_or(Status::Retired, Status::Found));
            }
            meter.spend(self.work - before)?;
        }
        // So that other methods leave it room. The least room may lie beyond the limit.
        _ = self.memory.resize(self.moving_bytes() + self.shelf_bytes() + self.history_bytes());
        Ok(Status::Paused)
    }
}
