//! One thread's part of a sweep: it merges a shard, and files the children under their steps.

use std::collections::VecDeque;

use super::log::{Log, PAGE, merge, shard_of};
use super::steps::{Brood, Child, Steps};
use crate::decompose::tuning::EARLY_MERGE;
use crate::search::bits::Kernel;

/// The states that one thread has sent to one step.
#[derive(Default)]
pub(super) struct Bucket {
    pub shards: Vec<Log>,
    /// At least the top word of the sum of all counts.
    pub mass: u64,
}

#[derive(Default)]
pub(super) struct Worker<const W: usize> {
    /// For the steps after the present one.
    pub ahead: VecDeque<Bucket>,
    buffers: Buffers,
    /// The shard that is being expanded.
    words: Vec<u64>,
    brood: Brood<W>,
    pub work: u64,
    /// The distinct states that it has expanded.
    pub states: u64,
    /// Those states, if a diagram is to be made.
    pub kept: Option<Vec<u64>>,
    /// The ends of shards that had more children than one go may make.
    pub unfinished: Vec<Vec<u64>>,
    filed: usize,
}

/// What all threads agree on during a step.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub step: usize,
    pub limbs: usize,
    pub shards: usize,
    /// About the most children to make of a shard in one go.
    pub brood: usize,
}

impl<const W: usize> Worker<W> {
    pub fn bytes(&self) -> usize {
        let logs = self.ahead.iter().flat_map(|bucket| &bucket.shards).flat_map(Log::pages);
        logs.chain(&self.buffers.spare).map(|words| 32 + 8 * words.capacity()).sum()
    }

    pub fn release(&mut self) {
        self.buffers = Buffers::default();
        self.words = Vec::new();
    }

    #[inline(always)]
    fn expand_with(&mut self, steps: &Steps<W>, layout: Layout, limbs: usize, pages: Vec<Vec<u64>>) {
        let stride = W + limbs;
        let step = layout.step;
        let mut words = std::mem::take(&mut self.words);
        self.buffers.gather(pages, &mut words);
        let entries = (words.len() / stride) as u64;
        merge::<W>(&mut words, limbs, &mut self.buffers.table);
        let mut brood = std::mem::take(&mut self.brood);
        let mut expanded = 0;
        self.filed = 0;
        for block in words.chunks((layout.brood / steps.steps[step].options.len()).clamp(1, 64) * stride) {
            if self.filed > layout.brood {
                self.unfinished.push(words[expanded..].to_vec());
                break;
            }
            expanded += block.len();
            let states = block.chunks_exact(stride).map(|entry| std::array::from_fn(|word| entry[word]));
            steps.children(
                step,
                states,
                &mut brood,
                #[inline(always)]
                |next, children| self.file(next - step - 1, layout.shards, limbs, block, children),
            );
        }
        words.truncate(expanded);
        let states = (expanded / stride) as u64;
        self.work += 5 * std::mem::take(&mut brood.passes);
        self.brood = brood;
        if let Some(kept) = &mut self.kept {
            kept.extend(words.chunks_exact(stride).flat_map(|entry| &entry[..W]));
        }
        self.states += states;
        self.work +=
            100 + entries * entry_cost(stride) + states * state_cost(steps.steps[step].options.len(), W);
        words.clear();
        self.words = words;
    }

    /// Appends children, with the counts that their sources have in `block`.
    #[inline(always)]
    fn file(&mut self, distance: usize, shards: usize, limbs: usize, block: &[u64], children: &[Child<W>]) {
        if self.ahead.get(distance).is_none_or(|bucket| bucket.shards.is_empty()) {
            self.ahead.resize_with(self.ahead.len().max(distance + 1), Bucket::default);
            self.ahead[distance].shards = vec![Log::default(); shards];
        }
        let bucket = &mut self.ahead[distance];
        let stride = W + limbs;
        let mut mass = 0;
        for child in children {
            let count = &block[child.source as usize * stride + W..][..limbs];
            mass += count[limbs - 1] + 1;
            let log = &mut bucket.shards[shard_of(&child.state, shards)];
            if log.last.capacity() - log.last.len() < stride {
                self.work += self.buffers.turn_page::<W>(log, limbs) * entry_cost(stride);
            }
            log.last.extend_from_slice(&child.state);
            log.last.extend_from_slice(count);
        }
        bucket.mass += mass;
        self.filed += children.len();
    }
}

/// Buffers that outlive a shard.
#[derive(Default)]
struct Buffers {
    table: Vec<u32>,
    spare: Vec<Vec<u64>>,
}

impl Buffers {
    /// Moves the entries of `pages` to the end of `words`.
    fn gather(&mut self, pages: Vec<Vec<u64>>, words: &mut Vec<u64>) {
        for mut page in pages {
            words.append(&mut page);
            self.spare.extend((page.capacity() == PAGE).then_some(page));
        }
    }

    /// Makes room for one more entry. Returns the number of entries that were merged away.
    #[cold]
    fn turn_page<const W: usize>(&mut self, log: &mut Log, limbs: usize) -> u64 {
        let stride = W + limbs;
        let mut gone = 0;
        if log.full.is_empty() && log.last.len() + stride <= PAGE / 4 {
            log.last.reserve(8 * stride);
            return 0;
        }
        log.full.push(std::mem::take(&mut log.last));
        if log.full.len() * PAGE >= EARLY_MERGE.max(3 * log.merged) {
            let mut words = Vec::new();
            self.gather(std::mem::take(&mut log.full), &mut words);
            let before = words.len();
            merge::<W>(&mut words, limbs, &mut self.table);
            words.shrink_to_fit();
            log.merged = words.len();
            gone = (before - words.len()) / stride;
            log.full.push(words);
        }
        log.last = self.spare.pop().unwrap_or_else(|| Vec::with_capacity(PAGE));
        log.last.reserve(stride);
        gone as u64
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
pub(super) fn expand<const W: usize>(
    worker: &mut Worker<W>,
    steps: &Steps<W>,
    layout: Layout,
    pages: Vec<Vec<u64>>,
) {
    Kernel::widest(
        #[inline(always)]
        || {
            // Constant lengths turn the copies into single moves.
            match layout.limbs {
                1 if W <= 2 => worker.expand_with(steps, layout, 1, pages),
                2 if W == 1 => worker.expand_with(steps, layout, 2, pages),
                limbs => worker.expand_with(steps, layout, limbs, pages),
            }
        },
    )
}
