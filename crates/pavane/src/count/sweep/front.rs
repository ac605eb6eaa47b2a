//! One sweep in one order: all states at a step are merged, then moved on.
//!
//! When the states outgrow the memory limit they are shelved, and swept on a few at a time. That loses
//! merges but no solutions.

use foldhash::HashMap;
use parking_lot::Mutex;

use super::log::{Log, merge, shard_of, widened};
use super::steps::{NO_OPTION, State, Steps};
use super::worker::{Layout, Worker, entry_cost, expand, state_cost};
use crate::count::census::{Question, Tally};
use crate::count::diagram::{Diagram, push_branch};
use crate::count::race::{Contender, Turn};
use crate::search::Watch;
use crate::{BigUint, Stop};

/// The entries in a shard: few enough for the cache.
const SHARD: usize = 1 << 14;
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
    watch: &'a Watch,
    layout: Layout,
    /// The shards of the present step that are not yet expanded, as each thread sent them.
    present: Vec<Vec<Vec<u64>>>,
    workers: Vec<Worker>,
    shelf: Vec<Shelved>,
    count: BigUint,
    /// Each step's states, if a diagram is to be made.
    history: Vec<Vec<u64>>,
    history_bytes: usize,
    /// Entries and states of the last few steps, the latest weighted most.
    recent: (f64, f64),
    work: u64,
    /// The options of the steps that are done.
    passed: usize,
}

/// A sweep, whatever its width.
pub(super) trait Sweep: Contender {
    /// The share of the options that it has passed.
    fn progress(&self) -> f64;
}

impl<'a, const W: usize> Front<'a, W> {
    pub fn new(steps: Steps<W>, question: Question, options: usize, watch: &'a Watch) -> Self {
        let mut front = Self {
            steps,
            question,
            options,
            watch,
            layout: Layout { step: 0, limbs: 1, shards: 1 },
            present: Vec::new(),
            workers: Vec::new(),
            shelf: Vec::new(),
            count: BigUint::ZERO,
            history: Vec::new(),
            history_bytes: 0,
            recent: (1.0, 1.0),
            work: 0,
            passed: 0,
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
                bucket.shards.iter_mut().for_each(|log| log.words = widened(&log.words, stride, stride + 1));
                bucket.mass = 1;
            }
            self.layout.limbs += 1;
        }
        self.passed += step.options.iter().filter(|&&option| option != NO_OPTION).count();
        let entries = shards.iter().flatten().map(Vec::len).sum::<usize>() / self.stride();
        let per_shard = (self.watch.memory() / (256 * self.stride() * step.options.len())).clamp(16, SHARD);
        let wanted = (entries / per_shard).next_power_of_two().min(MAX_SHARDS);
        if wanted > 2 * self.layout.shards || 16 * wanted <= self.layout.shards {
            self.layout.shards = (2 * wanted).min(MAX_SHARDS);
            let Layout { limbs, shards: count, .. } = self.layout;
            shards = reshard::<W>(shards.into_iter().flatten(), limbs, count)
                .into_iter()
                .map(|it| vec![it])
                .collect();
            for bucket in
                self.workers.iter_mut().flat_map(|it| &mut it.ahead).filter(|it| !it.shards.is_empty())
            {
                let old = std::mem::take(&mut bucket.shards).into_iter().map(|log| log.words);
                let new = reshard::<W>(old, limbs, count).into_iter();
                bucket.shards = new.map(|words| Log { words, merged: 0 }).collect();
            }
        }
        self.present = shards;
    }

    /// Moves on to the next step. Returns false when no state is left.
    fn next_step(&mut self) -> bool {
        let (mut entries, mut states, mut kept) = (0, 0, Vec::new());
        for worker in &mut self.workers {
            entries += std::mem::take(&mut worker.entries);
            states += std::mem::take(&mut worker.states);
            worker.kept.iter_mut().for_each(|own| kept.append(own));
        }
        self.recent = (0.5 * self.recent.0 + entries as f64, 0.5 * self.recent.1 + states as f64);
        self.watch.update(|progress| progress.nodes += states);
        self.history_bytes += 8 * kept.capacity();
        self.history.extend((self.question != Question::Count).then_some(kept));
        self.work += 300;
        if self.workers.iter().all(|worker| worker.ahead.is_empty()) {
            return self.unshelve();
        }
        let (mut shards, mut mass) = (vec![Vec::new(); self.layout.shards], 0);
        for bucket in self.workers.iter_mut().filter_map(|worker| worker.ahead.pop_front()) {
            mass += bucket.mass;
            shards.iter_mut().zip(bucket.shards).for_each(|(shard, log)| shard.push(log.words));
        }
        shards.retain(|shard| !shard.is_empty());
        self.layout.step += 1;
        self.begin_step(shards, mass);
        true
    }

    fn shelf_bytes(&self) -> usize {
        self.shelf.iter().map(|shelved| 48 + 8 * shelved.words.capacity()).sum()
    }

    /// The bytes that the moving states may take. Growing and resharding need as much again.
    fn room(&self) -> usize {
        ((self.watch.memory() / 4 * 3).saturating_sub(self.shelf_bytes()) / 2).max(1 << 16)
    }

    fn moving_bytes(&self) -> usize {
        let present: usize = self.present.iter().flatten().map(|words| 8 * words.capacity()).sum();
        present + self.workers.iter().map(Worker::bytes).sum::<usize>()
    }

    /// The latest steps go on top, because they free their memory soonest.
    fn shelve(&mut self) {
        let Layout { step, limbs, .. } = self.layout;
        let mut all: Vec<(usize, Vec<u64>)> =
            self.present.drain(..).flatten().map(|words| (step, words)).collect();
        for worker in &mut self.workers {
            for (bucket, step) in worker.ahead.drain(..).zip(step + 1..) {
                all.extend(bucket.shards.into_iter().map(|log| (step, log.words)));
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
        let threads = if is_parallel { self.watch.threads().min(self.present.len()) } else { 1 };
        self.hire(threads);
        // The shards are picked first, so that the work is the same on any number of threads.
        let (options, stride) = (self.steps.steps[self.layout.step].options.len(), self.stride());
        let shard_words = self.present.last().map_or(0, |shard| shard.iter().map(Vec::len).sum()).max(stride);
        let by_work =
            budget / ((shard_words / stride) as u64 * (entry_cost(stride) + state_cost(options, W)));
        let taken =
            (by_work as usize).min(room / (16 * shard_words * options.min(16))).clamp(1, self.present.len());
        let shards = Mutex::new(self.present.split_off(self.present.len() - taken));
        let (steps, layout) = (&self.steps, self.layout);
        let run = |worker: &mut Worker| {
            while let Some(mut parts) = { shards.lock().pop() } {
                let mut words = parts.pop().unwrap_or_default();
                parts.into_iter().for_each(|part| words.extend(part));
                expand(worker, steps, layout, words);
            }
        };
        let (own, others) = self.workers[..threads.min(taken)].split_first_mut().expect("a worker");
        if others.is_empty() {
            run(own);
        } else {
            self.watch.update(|progress| progress.threads = threads);
            std::thread::scope(|scope| {
                others.iter_mut().for_each(|worker| _ = scope.spawn(|| run(worker)));
                run(own);
            });
        }
        self.work += self.workers.iter_mut().map(|worker| std::mem::take(&mut worker.work)).sum::<u64>();
    }

    /// Goes back through the states, and links each to those of its children that lead to solutions.
    fn diagram(&mut self) -> Result<Option<Diagram>, Stop> {
        let (mut diagram, mut words) = (Diagram::default(), Vec::new());
        let mut nodes: Vec<HashMap<State<W>, u32>> = vec![HashMap::default(); self.steps.steps.len()];
        let (mut live, reach) =
            (nodes.len(), self.workers.iter().map(|it| it.ahead.capacity()).max().unwrap_or(0));
        self.history.truncate(nodes.len());
        while let Some(states) = self.history.pop() {
            let step = self.history.len();
            for (number, state) in states.as_chunks::<W>().0.iter().enumerate() {
                words.clear();
                self.steps.children(step, state, |place, next, child| {
                    let option = &self.steps.steps[step].options[place..=place];
                    let option = if option == [NO_OPTION] { &[] } else { option };
                    match nodes.get(next).map(|nodes| nodes.get(&child)) {
                        None => push_branch(&mut words, option, &[]),
                        Some(Some(&node)) => push_branch(&mut words, option, &[node]),
                        Some(None) => {}
                    }
                });
                if !words.is_empty() || step == 0 {
                    nodes[step].insert(*state, diagram.add(&words));
                }
                if number % 4096 == 0 {
                    self.watch.poll()?;
                    if diagram.bytes() + self.history_bytes > (self.watch.memory() / 4 * 3).max(1 << 16) {
                        return Ok(None);
                    }
                }
            }
            self.history_bytes -= 8 * states.capacity();
            // No state leaps further than the queues of buckets ever reached.
            while live > step + reach {
                live -= 1;
                nodes[live] = HashMap::default();
            }
        }
        Ok(Some(diagram))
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

impl<const W: usize> Sweep for Front<'_, W> {
    fn progress(&self) -> f64 {
        if self.shelf.is_empty() { self.passed as f64 / self.options as f64 } else { 0.0 }
    }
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
                self.watch.update(|progress| progress.method = "sweep");
                if self.question == Question::Count {
                    return Ok(Turn::Answered(Tally::of(std::mem::take(&mut self.count))));
                }
                let Some(diagram) = self.diagram()? else { return Ok(Turn::Retired) };
                return diagram.answer(self.question, self.options, self.watch).map(Turn::Answered);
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

    /// Follows random states to the end, as if every later step merged as much as the last ones did.
    fn forecast(&mut self) -> f64 {
        const WALKS: usize = 300;
        let (stride, step) = (self.stride(), self.layout.step);
        let mut logs: Vec<(usize, &[u64])> =
            self.present.iter().flatten().map(|words| (step, &words[..])).collect();
        for (bucket, step) in self.workers.iter().flat_map(|worker| worker.ahead.iter().zip(step + 1..)) {
            logs.extend(bucket.shards.iter().map(|log| (step, &log.words[..])));
        }
        let entries: usize = logs.iter().map(|log| log.1.len() / stride).sum();
        if entries == 0 || !self.shelf.is_empty() {
            return if self.shelf.is_empty() { 0.0 } else { f64::INFINITY };
        }
        let (survival, gap) = (self.recent.1 / self.recent.0, entries.div_ceil(WALKS));
        let (mut random, mut children, mut work) = (fastrand::Rng::with_seed(2), Vec::new(), 0.0);
        let all =
            logs.iter().flat_map(|&(step, words)| words.chunks_exact(stride).map(move |entry| (step, entry)));
        for (mut step, entry) in all.step_by(gap) {
            let (mut state, mut weight): (State<W>, _) =
                (std::array::from_fn(|word| entry[word]), gap as f64);
            while let Some(own) = self.steps.steps.get(step) {
                work +=
                    weight * (entry_cost(stride) as f64 + survival * state_cost(own.options.len(), W) as f64);
                children.clear();
                self.steps.children(step, &state, |_, next, child| children.push((next, child)));
                weight *= survival * children.len() as f64;
                let Some(child) = random.choice(&children) else { break };
                (step, state) = *child;
            }
        }
        work
    }
}
