//! States with their counts, appended as they are made and merged in bulk.
//!
//! An entry is `W` words of state, then the count in `limbs` words, lowest first. Appending touches
//! memory in order, and merging one shard at a time keeps its hash table in the cache.

use crate::decompose::encoding::hash;

/// The words in a page. Pages are all alike so that they can be reused, because fresh memory is slow.
pub(super) const PAGE: usize = 1 << 12;

/// The states that wait at one step, in one shard.
#[derive(Clone, Default)]
pub(super) struct Log {
    pub full: Vec<Vec<u64>>,
    pub last: Vec<u64>,
    /// The words that the last merge left.
    pub merged: usize,
}

impl Log {
    pub fn pages(&self) -> impl Iterator<Item = &Vec<u64>> {
        self.full.iter().chain([&self.last])
    }

    pub fn into_pages(mut self) -> Vec<Vec<u64>> {
        self.full.push(self.last);
        self.full
    }
}

/// Which of `shards`, a power of two up to 2^16, a state belongs to.
#[inline(always)]
pub(super) fn shard_of(state: &[u64], shards: usize) -> usize {
    (hash(state) >> 20) as usize & (shards - 1)
}

/// Adds up the counts of equal states, in place. No sum may pass `limbs` words.
#[inline(always)]
pub(super) fn merge<const W: usize>(words: &mut Vec<u64>, limbs: usize, table: &mut Vec<u32>) {
    let stride = W + limbs;
    let size = (4 * words.len() / stride).next_power_of_two().max(2);
    table.clear();
    table.resize(size, u32::MAX);
    let shift = 64 - size.ilog2();
    let mut kept = 0;
    let entries = &mut words[..];
    let table = &mut table[..];
    for from in (0..entries.len()).step_by(stride) {
        let state: [u64; W] = std::array::from_fn(|word| entries[from + word]);
        // An empty slot leads to the state itself at the end of the list, so new and old take one path.
        entries[kept..kept + W].copy_from_slice(&state);
        let mut slot = (hash(&state) >> shift) as usize;
        let mut to = (table[slot] as usize).min(kept);
        while (0..W).any(|word| entries[to + word] != state[word]) {
            slot = (slot + 1) & (size - 1);
            to = (table[slot] as usize).min(kept);
        }
        table[slot] = to as u32;
        let is_new = u64::from(to == kept);
        let mut carry = 0;
        for limb in W..stride {
            let sum = u128::from(entries[to + limb] & is_new.wrapping_sub(1))
                + u128::from(entries[from + limb])
                + carry;
            entries[to + limb] = sum as u64;
            carry = sum >> 64;
        }
        kept += stride * is_new as usize;
    }
    words.truncate(kept);
}

/// The same entries with counts of `wider` words.
pub(super) fn widened(words: &[u64], stride: usize, wider: usize) -> Vec<u64> {
    let padded = |entry| <[u64]>::iter(entry).copied().chain(std::iter::repeat_n(0, wider - stride));
    words.chunks_exact(stride).flat_map(padded).collect()
}
