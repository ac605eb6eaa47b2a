//! States with their counts, appended as they are made and merged in bulk.
//!
//! An entry is `W` words of state, then the count in `limbs` words, lowest first. Appending touches
//! memory in order, and merging one shard at a time keeps its hash table in the cache.

/// The states that wait at one step, in one shard.
#[derive(Clone, Default)]
pub(super) struct Log {
    pub words: Vec<u64>,
    /// Its length after the last merge.
    pub merged: usize,
}

#[inline(always)]
pub(super) fn hash(state: &[u64]) -> u64 {
    let sum = state
        .iter()
        .fold(0, |sum: u64, &word| (sum.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    (sum ^ sum >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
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
    let size = (2 * words.len() / stride).next_power_of_two().max(2);
    table.clear();
    table.resize(size, u32::MAX);
    let (shift, mut kept) = (64 - size.ilog2(), 0);
    for from in (0..words.len()).step_by(stride) {
        let state: [u64; W] = std::array::from_fn(|word| words[from + word]);
        let mut slot = (hash(&state) >> shift) as usize;
        while table[slot] != u32::MAX && words[table[slot] as usize..][..W] != state {
            slot = (slot + 1) & (size - 1);
        }
        if table[slot] == u32::MAX {
            table[slot] = kept as u32;
            (0..stride).for_each(|word| words[kept + word] = words[from + word]);
            kept += stride;
        } else {
            let (to, mut carry) = (table[slot] as usize, 0);
            for limb in W..stride {
                let sum = u128::from(words[to + limb]) + u128::from(words[from + limb]) + carry;
                (words[to + limb], carry) = (sum as u64, sum >> 64);
            }
        }
    }
    words.truncate(kept);
}

/// The same entries with counts of `wider` words.
pub(super) fn widened(words: &[u64], stride: usize, wider: usize) -> Vec<u64> {
    let padded = |entry| <[u64]>::iter(entry).copied().chain(std::iter::repeat_n(0, wider - stride));
    words.chunks_exact(stride).flat_map(padded).collect()
}
