//! One sweep in one order: all states at a step are merged, then moved on.
//!
//! When the states outgrow the memory limit they are shelved, and swept on a few at a time. That loses
//! merges but no solutions.

use parking_lot::Mutex;

use super::forecast::{SAMPLE_COST, forecast};
use super::log::{Log, merge, shard_of, widened};
use super::retrace::retrace;
use super::steps::Steps;
use super::worker::{Layout, Worker, entry_cost, expand, state_cost};
use crate::count::census::{Question, Tally};
use crate::count::race::{Contender, Turn};
use crate::{BigUint, Limits, Stop};

/// The entries in a shard: few enough for the cache.
const SHARD: usize = 1 << 16;
const MAX_SHARDS: usize = 1 << 10;
/// A turn with this much work, at a step with several shards, uses all threads.
const PARALLEL_WORK: u64 = 2_000_000;

/// Entries that wait for memory.
struct Shelved {
    step: usize,
    limbs: usize,
    words: Vec<u64>,
}

pub(super) struct Front<'a, const W: usize> {
    steps: Steps<W>,
    question: Question,
    options: usize,
    limits: &'a Limits,
    layout: Layout,
    /// The shards of the present step that are not yet expanded, as each thread sent them.
    present: Vec<Vec<Vec<u64>>>,
    workers: Vec<Worker<W>>,
    shelf: Vec<Shelved>,
    count: BigUint,
    /// Each step's states, if a diagram is to be made.
    history: Vec<Vec<u64>>,
    history_bytes: usize,
    work: u64,
}

impl<'a, const W: usize> Front<'a, W> {
    pub fn new(steps: Steps<W>, question: Question, options: usize, limits: &'a Limits) -> Self {
        let mut front = Self {
            steps,
            question,
            options,
            limits,
            layout: Layout { step: 0, limbs: 1, shards: 1 },
            present: Vec::new(),
            workers: Vec::new(),
            shelf: Vec::new(),
            count: BigUint::ZERO,
            history: Vec::new(),
            history_bytes: 0,
            work: 0,
        };
        front.hire(1);
        front.begin_step(vec![vec![[&[0; W][..], &[1]].concat()]], 1);
        front
    }

    fn hire(&mut self, workers: usize) {
        while self.workers.len() < workers {
            self.workers.push(Worker::default());
            self.workers.last_mut().expect("the new one").kept =
                (self.question != Question::Count).then(Vec::new);
        }
    }

    fn stride(&self) -> usize {
        W + self.layout.limbs
    }

    /// Takes the shards of the step in `layout`, and makes sure that their children's counts will fit.
    fn begin_step(&mut self, mut shards: Vec<Vec<Vec<u64>>>, mass: u64) {
        let Some(step) = self.steps.steps.get(self.layout.step) else {
            let entries = shards.iter().flatten().flat_map(|words| words.chunks_exact(W + self.layout.limbs));
            let digits =
                |entry: &[u64]| entry[W..].iter().flat_map(|limb| limb.to_le_bytes()).collect::<Vec<_>>();
            self.count += entries.map(|entry| BigUint::from_bytes_le(&digits(entry))).sum::<BigUint>();
            return;
        };
        let (stride, buckets) = (self.stride(), self.workers.iter().flat_map(|worker| &worker.ahead));
        let waiting: u128 = buckets.map(|bucket| u128::from(bucket.mass)).sum();
        if waiting + u128::from(mass) * step.options.len() as u128 >= 1 << 63 {
            shards.iter_mut().flatten().for_each(|words| *words = widened(words, stride, stride + 1));
            for bucket in self.workers.iter_mut().flat_map(|worker| &mut worker.ahead) {
                let pages =
                    bucket.shards.iter_mut().flat_map(|log| log.full.iter_mut().chain([&mut log.last]));
                pages.for_each(|words| *words = widened(words, stride, stride + 1));
                bucket.mass = 1;
            }
            self.layout.limbs += 1;
        }
        let entries = shards.iter().flatten().map(Vec::len).sum::<usize>() / self.stride();
        let per_shard = (self.limits.memory() / (512 * self.stride() * step.options.len())).clamp(16, SHARD);
        // One shard is the least that a turn can do, so it must stay small beside the work so far.
        let per_shard = per_shard.min(64 + (self.work as usize + 200_000) / (8 * step.options.len().min(64)));
        let wanted = (entries / per_shard).next_power_of_two().min(MAX_SHARDS);
        if wanted > 2 * self.layout.shards || 16 * wanted <= self.layout.shards {
            self.layout.shards = wanted;
            let Layout { limbs, shards: count, .. } = self.layout;
            shards = reshard::<W>(shards.into_iter().flatten(), limbs, count)
                .into_iter()
                .map(|it| vec![it])
                .collect();
            for bucket in
                self.workers.iter_mut().flat_map(|it| &mut it.ahead).filter(|it| !it.shards.is_empty())
            {
                let old = std::mem::take(&mut bucket.shards).into_iter().flat_map(Log::into_pages);
                let new = reshard::<W>(old, limbs, count).into_iter();
                bucket.shards = new.map(|words| Log { full: vec![words], ..Log::default() }).collect();
            }
        }
        self.present = shards;
    }

    /// Moves on to the next step. Returns false when no state is left.
    fn next_step(&mut self) -> bool {
        let (mut states, mut kept) = (0, Vec::new());
        for worker in &mut self.workers {
            states += std::mem::take(&mut worker.states);
            worker.kept.iter_mut().for_each(|own| kept.append(own));
        }
        self.limits.update(|progress| (progress.method, progress.nodes) = ("sweep", progress.nodes + states));
        self.history_bytes += 8 * kept.capacity();
        self.history.extend((self.question != Question::Count).then_some(kept));
        self.work += 300;
        if self.workers.iter().all(|worker| worker.ahead.is_empty()) {
            return self.unshelve();
        }
        let (mut shards, mut mass) = (vec![Vec::new(); self.layout.shards], 0);
        for bucket in self.workers.iter_mut().filter_map(|worker| worker.ahead.pop_front()) {
            mass += bucket.mass;
            shards.iter_mut().zip(bucket.shards).for_each(|(shard, log)| shard.extend(log.into_pages()));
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
        ((self.limits.memory() / 8 * 5).saturating_sub(self.shelf_bytes()) / 5 * 3).max(1 << 16)
    }

    fn moving_bytes(&self) -> usize {
        let present: usize = self.present.iter().flatten().map(|words| 8 * words.capacity()).sum();
        present + self.workers.iter().map(Worker::bytes).sum::<usize>()
    }

    /// The latest steps go on top, because they free their memory soonest.
    fn shelve(&mut self) {
        let Layout { step, limbs, .. } = self.layout;
        let mut all: Vec<(usize, Vec<u64>)> =
            self.present.drain(..).map(|pages| (step, pages.concat())).collect();
        for worker in &mut self.workers {
            for (bucket, step) in worker.ahead.drain(..).zip(step + 1..) {
                all.extend(bucket.shards.into_iter().map(|log| (step, log.into_pages().concat())));
            }
            worker.release();
        }
        all.sort_by_key(|pair| pair.0);
        for (step, mut words) in all.into_iter().filter(|pair| !pair.1.is_empty()) {
            merge::<W>(&mut words, limbs, &mut Vec::new());
            words.shrink_to_fit();
            self.shelf.push(Shelved { step, limbs, words });
        }
    }

    fn unshelve(&mut self) -> bool {
        let Some(&Shelved { step, limbs, .. }) = self.shelf.last() else { return false };
        let (mut words, wanted) = (Vec::new(), (self.room() / (32 * (W + limbs))).max(1) * (W + limbs));
        while let Some(top) =
            self.shelf.last_mut().filter(|it| (it.step, it.limbs) == (step, limbs) && words.len() < wanted)
        {
            words.extend(top.words.drain(top.words.len().saturating_sub(wanted - words.len())..));
            top.words.shrink_to_fit();
            self.shelf.pop_if(|top| top.words.is_empty());
        }
        let mass = words
            .chunks_exact(W + limbs)
            .fold(0, |mass: u64, entry| mass.saturating_add(entry[W + limbs - 1] + 1));
        self.layout = Layout { step, limbs, shards: 1 };
        self.begin_step(vec![vec![words]], mass);
        true
    }

    /// Expands shards of the present step until `budget` is spent or `room` bytes may be filled.
    fn expand_some(&mut self, budget: u64, room: usize) {
        let is_parallel = budget >= PARALLEL_WORK && self.present.len() >= 4;
        let threads = if is_parallel { self.limits.threads().min(self.present.len()) } else { 1 };
        self.hire(threads);
        // The shards are picked first, so that the work is the same on any number of threads.
        let (options, stride) = (self.steps.steps[self.layout.step].options.len(), self.stride());
        let shard_words = self.present.last().map_or(0, |shard| shard.iter().map(Vec::len).sum()).max(stride);
        let by_work =
            budget / ((shard_words / stride) as u64 * (entry_cost(stride) + state_cost(options, W)));
        let taken =
            (by_work as usize).min(room / (32 * shard_words * options.min(16))).clamp(1, self.present.len());
        let shards = Mutex::new(self.present.split_off(self.present.len() - taken));
        let (steps, layout) = (&self.steps, self.layout);
        let run = |worker: &mut Worker<W>| {
            std::iter::from_fn(|| shards.lock().pop()).for_each(|pages| expand(worker, steps, layout, pages));
        };
        let (own, others) = self.workers[..threads.min(taken)].split_first_mut().expect("a worker");
        if others.is_empty() {
            run(own);
        } else {
            self.limits.update(|progress| progress.threads = threads);
            self.limits.in_parallel(others.iter_mut().map(|worker| || run(worker)), |_| run(own));
        }
        self.work += self.workers.iter_mut().map(|worker| std::mem::take(&mut worker.work)).sum::<u64>();
    }
}

fn reshard<const W: usize>(
    logs: impl Iterator<Item = Vec<u64>>,
    limbs: usize,
    count: usize,
) -> Vec<Vec<u64>> {
    let mut shards = vec![Vec::new(); count];
    for words in logs {
        words
            .chunks_exact(W + limbs)
            .for_each(|entry| shards[shard_of(&entry[..W], count)].extend_from_slice(entry));
    }
    shards
}

impl<const W: usize> Contender for Front<'_, W> {
    fn work(&self) -> u64 {
        self.work
    }

    fn advance(&mut self, budget: u64) -> Result<Turn, Stop> {
        let until = self.work + budget;
        while self.work < until {
            if self.present.is_empty() {
                if self.next_step() {
                    continue;
                }
                if self.question == Question::Count {
                    return Ok(Turn::Answered(Tally::of(std::mem::take(&mut self.count))));
                }
                let reach = self.workers.iter().map(|worker| worker.ahead.capacity()).max().unwrap_or(0);
                let history = std::mem::take(&mut self.history);
                let Some(diagram) = retrace(&self.steps, history, reach, self.limits)? else {
                    return Ok(Turn::Retired);
                };
                return diagram.answer(self.question, self.options, self.limits).map(Turn::Answered);
            }
            let room = self.room().saturating_sub(self.history_bytes);
            self.expand_some(budget, room.saturating_sub(self.moving_bytes()));
            if self.moving_bytes() > room {
                if self.question != Question::Count {
                    return Ok(Turn::Retired);
                }
                self.shelve();
            }
        }
        Ok(Turn::Paused)
    }

    fn forecast(&mut self, budget: u64) -> f64 {
        let step = self.layout.step;
        let mut logs: Vec<(usize, &[u64])> =
            self.present.iter().flatten().map(|words| (step, &words[..])).collect();
        for (bucket, step) in self.workers.iter().flat_map(|worker| worker.ahead.iter().zip(step + 1..)) {
            logs.extend(bucket.shards.iter().flat_map(Log::pages).map(|words| (step, &words[..])));
        }
        let width = budget / (SAMPLE_COST * (self.steps.steps.len() + 1 - step) as u64);
        if width < 8 || self.shelf.iter().any(|shelved| shelved.limbs != self.layout.limbs) {
            return f64::INFINITY;
        }
        logs.extend(self.shelf.iter().map(|shelved| (shelved.step, &shelved.words[..])));
        // Shelved states go on in batches, which do not merge with each other.
        let batches = 1.0 + 4.0 * self.shelf_bytes() as f64 / self.room() as f64;
        batches.sqrt()
            * forecast(
                &self.steps,
                &logs,
                self.stride(),
                (width as usize).min(1 << 15).min(8 + self.limits.memory() / 32_768),
            )
    }
}
