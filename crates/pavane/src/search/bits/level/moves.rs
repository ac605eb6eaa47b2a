//! Makes each node's state from its parent's.

use super::{Branch, CLASSES, LANES, Level, OpenItem, WIDEST, ZERO, counter_value, for_each_vector, room};
use crate::core::bitset::set_bits;
use crate::search::bits::matrix::{BitMatrix, CountedItem};

impl Level {
    #[inline(always)]
    pub(super) fn copy_states(&mut self, parent: &Self, batch: &[Branch], matrix: &BitMatrix) {
        let counters = matrix.live_start;
        self.slots = counters + parent.used.len();
        let state = room(&mut self.state, batch.len().div_ceil(LANES) * self.slots, ZERO);
        let old = parent.state.as_ptr().cast::<u64>();
        let chunk_words = parent.slots * LANES;
        debug_assert!(parent.can_be_read(batch, matrix));
        // The last vector is filled up with the last node, which changes no union.
        for first in (0..batch.len().next_multiple_of(WIDEST)).step_by(4) {
            let mut rows = [std::ptr::null::<u64>(); 4];
            let mut sources = [std::ptr::null::<u64>(); 4];
            for_each_vector!(k < 4 => {
                let branch = batch[(first + k).min(batch.len() - 1)];
                sources[k] = old.wrapping_add(branch.lane() / LANES * chunk_words + branch.lane() % LANES);
                rows[k] = matrix.rows.as_ptr().wrapping_add(matrix.row_at[branch.option()] as usize);
            });
            // SAFETY: the batch holds branches of `parent`, so each source is one of its lanes and has
            // `parent.slots` slots, and `grow` has built each row's `matrix.width` words. Counters and
            // `parent.used` name only such slots and words. Debug builds, and so all tests, assert this above.
            let read = |k: usize, slot: usize, word: usize| unsafe {
                (*sources[k].add(slot * LANES), *rows[k].add(word))
            };
            let chunk = first / LANES;
            let lane = first % LANES / 4 * 4;
            let (added, masked) = state[chunk * self.slots..][..self.slots].split_at_mut(counters);
            for (word, target) in added.iter_mut().enumerate() {
                for k in 0..4 {
                    let (old, row) = read(k, word, word);
                    target.0[lane + k] = old + row;
                }
            }
            for (target, &(slot, word)) in masked.iter_mut().zip(&parent.used) {
                for_each_vector!(k < 4 => {
                    let (old, row) = read(k, slot as usize, word as usize);
                    target.0[lane + k] = old & row;
                });
            }
        }
    }

    /// Whether all that [`Self::copy_states`] reads for these branches of this level lies in its buffers.
    fn can_be_read(&self, batch: &[Branch], matrix: &BitMatrix) -> bool {
        let has_lane = |branch: &Branch| (branch.lane() / LANES + 1) * self.slots <= self.state.len();
        let has_row = |branch: &Branch| {
            (matrix.row_at[branch.option()] as usize).saturating_add(matrix.width) <= matrix.rows.len()
        };
        batch.iter().all(|branch| has_lane(branch) && has_row(branch))
            && matrix.live_start <= self.slots.min(matrix.width)
            && self
                .used
                .iter()
                .all(|&(slot, word)| (slot as usize) < self.slots && (word as usize) < matrix.width)
    }

    /// Chooses the only option of each item that had one in the parent, unless a move has since killed it.
    #[inline(always)]
    pub(super) fn make_forced_moves(
        &mut self,
        parent: &Self,
        batch: &[Branch],
        matrix: &mut BitMatrix,
        words: &[(u32, u64)],
    ) -> u64 {
        let mut work = 0;
        for (lane, branch) in batch.iter().enumerate() {
            let keys = &parent.class_keys[branch.lane() / LANES * CLASSES..][..CLASSES];
            let key = |class: usize| keys[class].0[branch.lane() % LANES];
            let state = &mut self.state[lane / LANES * self.slots..][..self.slots];
            let mut options = [(0, 0, 0); CLASSES + 1];
            let mut found = 0;
            for class in set_bits(
                (0..CLASSES).fold(0, |forced, class| forced | u64::from(key(class) >> 16 == 1) << class),
            ) {
                let OpenItem { start, end, .. } = parent.open[key(class) as u16 as usize];
                for piece in &parent.pieces[start as usize..end as usize] {
                    let slot = words[piece.word as usize].0 as usize;
                    let bits = state[slot].0[lane % LANES] & piece.mask;
                    options[found] = (slot, piece.word, bits);
                    found += usize::from(bits != 0);
                }
            }
            for &(slot, word, bit) in &options[..found] {
                if state[slot].0[lane % LANES] & bit != 0 {
                    let option = word as usize * 64 + bit.trailing_zeros() as usize;
                    work += 10 + matrix.build_rows([option].into_iter());
                    let row = matrix.row(option);
                    for (words, used) in state.iter_mut().zip(&parent.used) {
                        words.0[lane % LANES] &= row[used.1 as usize];
                    }
                    self.forced.push(Branch((lane << 16 | option) as u32));
                }
            }
        }
        work + 10 * batch.len() as u64
    }

    /// Where a child could still choose an earlier sibling, it would repeat that sibling's solutions.
    #[inline(always)]
    pub(super) fn exclude_elders(
        &mut self,
        parent: &Self,
        batch: &[Branch],
        matrix: &BitMatrix,
        words: &[(u32, u64)],
    ) {
        for (lane, branch) in batch.iter().enumerate() {
            if branch.option() == matrix.instance.option_count() {
                continue;
            }
            let own_word = (matrix.live_start + branch.option() / 64) as u32;
            let chunk = &mut self.state[lane / LANES * self.slots..][..self.slots];
            let mut clear = |word: u32, mask: u64| {
                let elders = if word == own_word { (1 << (branch.option() % 64)) - 1 } else { u64::MAX };
                let mask = if word > own_word { 0 } else { mask & elders };
                chunk[words[word as usize].0 as usize].0[lane % LANES] &= !mask;
            };
            match parent.pivot(branch.lane()) {
                Some(OpenItem { start, end, .. }) => {
                    for piece in &parent.pieces[start as usize..end as usize] {
                        clear(piece.word, piece.mask);
                    }
                }
                None => {
                    for &(_, word) in &parent.used {
                        clear(word, u64::MAX);
                    }
                }
            }
        }
    }

    /// Closes the counted items that have enough, and kills the options of those that are full.
    #[inline(always)]
    pub(super) fn apply_bounds(&mut self, chunks: usize, matrix: &BitMatrix, words: &[(u32, u64)]) {
        for chunk in self.state.chunks_exact_mut(self.slots).take(chunks) {
            for (counter, &CountedItem { item, bounds }) in matrix.counters.iter().enumerate() {
                let counts = chunk[counter / 4].0;
                let item = item as usize;
                let mut clear = |word: usize, mask: u64, from: u32| {
                    let Some(target) = chunk.get_mut(words[word].0 as usize) else { return };
                    for (target, counts) in target.0.iter_mut().zip(counts) {
                        let reached = counter_value(counts, counter) >= u64::from(from);
                        *target &= if reached { !mask } else { u64::MAX };
                    }
                };
                if bounds.min > 1 {
                    clear(matrix.open_start + item / 64, 1 << (item % 64), bounds.min);
                }
                for piece in matrix.columns[item].iter() {
                    clear(piece.word as usize, piece.mask, bounds.max);
                }
            }
        }
    }
}
