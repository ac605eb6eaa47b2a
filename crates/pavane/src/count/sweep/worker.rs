//! One thread's part of a sweep: it merges a shard, and files the children under their steps.

use std::collections::VecDeque;

use super::log::{Log, merge, shard_of};
use super::steps::Steps;

/// A log is merged early once it has this many words, and four times what the last merge left.
const EARLY_MERGE: usize = 1 << 17;

/// The states that one thread has sent to one step.
#[derive(Default)]
pub(super) struct Bucket {
    pub shards: Vec<Log>,
    /// At least the top word of the sum of all counts.
    pub mass: u64,
}

#[derive(Default)]
pub(super) struct Worker {
    /// For the steps after the present one.
    pub ahead: VecDeque<Bucket>,
    table: Vec<u32>,
    /// Emptied buffers, which are warm and need no growing.
    spare: Vec<Vec<u64>>,
    pub work: u64,
    /// Entries read, and the distinct states among them.
    pub entries: u64,
    pub states: u64,
    /// Those states, if a diagram is to be made.
    pub kept: Option<Vec<u64>>,
}

/// What all threads agree on during a step.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub step: usize,
    pub limbs: usize,
    pub shards: usize,
}

impl Worker {
    #[inline(always)]
    pub fn bucket(&mut self, distance: usize, shards: usize) -> &mut Bucket {
        if self.ahead.get(distance).is_none_or(|bucket| bucket.shards.is_empty()) {
            self.open_bucket(distance, shards);
        }
        &mut self.ahead[distance]
    }

    #[cold]
    fn open_bucket(&mut self, distance: usize, shards: usize) {
        self.ahead.resize_with(self.ahead.len().max(distance + 1), Bucket::default);
        let log = |_| Log { words: self.spare.pop().unwrap_or_default(), merged: 0 };
        self.ahead[distance].shards = (0..shards).map(log).collect();
    }

    pub fn bytes(&self) -> usize {
        let logs = self.ahead.iter().flat_map(|bucket| &bucket.shards).map(|log| &log.words);
        logs.chain(&self.spare).map(|words| 32 + 8 * words.capacity()).sum()
    }

    pub fn release(&mut self) {
        (self.spare, self.table) = Default::default();
    }

    #[inline(always)]
    fn expand_with<const W: usize>(
        &mut self,
        steps: &Steps<W>,
        layout: Layout,
        limbs: usize,
        mut words: Vec<u64>,
    ) {
        let (stride, Layout { step, shards, .. }) = (W + limbs, layout);
        let entries = (words.len() / stride) as u64;
        merge::<W>(&mut words, limbs, &mut self.table);
        let states = (words.len() / stride) as u64;
        for entry in words.chunks_exact(stride) {
            let (state, count) = entry.split_first_chunk::<W>().expect("a whole entry");
            steps.children(
                step,
                state,
                #[inline(always)]
                |_, next, child| {
                    let bucket = self.bucket(next - step - 1, shards);
                    bucket.mass += count[limbs - 1] + 1;
                    let log = &mut bucket.shards[if shards == 1 { 0 } else { shard_of(&child, shards) }];
                    if log.words.capacity() - log.words.len() < stride {
                        let mut log = std::mem::take(log);
                        self.make_room::<W>(&mut log, limbs);
                        log.words.extend_from_slice(&child);
                        log.words.extend_from_slice(count);
                        self.ahead[next - step - 1].shards[shard_of(&child, shards)] = log;
                    } else {
                        log.words.extend_from_slice(&child);
                        log.words.extend_from_slice(count);
                    }
                },
            );
        }
        if let Some(kept) = &mut self.kept {
            kept.extend(words.chunks_exact(stride).flat_map(|entry| &entry[..W]));
        }
        (self.entries, self.states) = (self.entries + entries, self.states + states);
        self.work +=
            100 + entries * entry_cost(stride) + states * state_cost(steps.steps[step].options.len(), W);
        if self.spare.len() < 4 {
            words.clear();
            self.spare.push(words);
        }
    }

    #[cold]
    fn make_room<const W: usize>(&mut self, log: &mut Log, limbs: usize) {
        if log.words.len() >= EARLY_MERGE.max(4 * log.merged) {
            let before = log.words.len();
            merge::<W>(&mut log.words, limbs, &mut self.table);
            log.merged = log.words.len();
            let gone = ((before - log.merged) / (W + limbs)) as u64;
            self.entries += gone;
            self.work += gone * entry_cost(W + limbs);
        }
        log.words.reserve(8 * (W + limbs) + log.merged.min(log.words.len()));
    }
}

/// The work of making and merging one entry.
pub(super) fn entry_cost(stride: usize) -> u64 {
    8 + stride as u64
}

/// The work of trying a step's options on one state.
pub(super) fn state_cost(options: usize, words: usize) -> u64 {
    4 + (options * words / 6) as u64
}

/// Merges the entries of one shard of the present step, and files their children.
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512bw+avx512dq+bmi1+bmi2",
    "x86_64+avx2+bmi1+bmi2"
))]
pub(super) fn expand<const W: usize>(worker: &mut Worker, steps: &Steps<W>, layout: Layout, words: Vec<u64>) {
    // Constant lengths turn the copies into single moves.
    match layout.limbs {
        1 if W <= 2 => worker.expand_with(steps, layout, 1, words),
        2 if W == 1 => worker.expand_with(steps, layout, 2, words),
        limbs => worker.expand_with(steps, layout, limbs, words),
    }
}
