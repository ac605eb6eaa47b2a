//! A batch of nodes at one depth, and the kernel that makes it from the batch above.
//!
//! Each node has a vector lane. A level keeps only the words that some node of its parent still
//! uses, and only the items that some node of its own still needs, so the work shrinks with depth.

use super::matrix::{Counter, Matrix, NO_COUNTER, Piece};
use crate::search::walker::set_bits;

/// The nodes in a chunk: several vectors, which share the cost of reading the lists.
pub(super) const LANES: usize = 32;
/// The key of a node that needs nothing more. Other keys are `branches << 32 | place of the item`.
const SATISFIED: u64 = u64::MAX;

/// One word of the state, for each node of a chunk.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Lanes([u64; LANES]);

const ZERO: Lanes = Lanes([0; LANES]);

/// An item that some node needs.
#[derive(Clone, Copy, Default)]
struct Open {
    item: u32,
    /// The slot of its open bit.
    slot: u32,
    /// Its run of the level's pieces.
    start: u32,
    end: u32,
}

/// A child that is not yet made: its parent's lane, and the option to choose.
#[derive(Clone, Copy, Default)]
pub(super) struct Branch(u32);

impl Branch {
    pub fn lane(self) -> usize {
        self.0 as usize >> 16
    }

    pub fn option(self) -> usize {
        self.0 as usize & 0xffff
    }
}

#[derive(Default)]
pub(super) struct Level {
    /// Chunk by chunk, and in each, slot by slot.
    state: Vec<Lanes>,
    slots: usize,
    /// The slots that are not zero in every node, counters aside, each with its word.
    used: Vec<(u32, u32)>,
    open: Vec<Open>,
    pieces: Vec<Piece>,
    keys: Vec<Lanes>,
    /// The lanes that are solutions.
    pub solved: Vec<u32>,
    /// Every child of every node, in order.
    pub branches: Vec<Branch>,
}

/// Buffers that one level's kernel may overwrite.
#[derive(Default)]
pub(super) struct Scratch {
    /// For each word, its slot, and its union over the batch.
    words: Vec<(u32, u64)>,
    pieces: Vec<Piece>,
    lanes: Vec<u32>,
    /// Words of children: the branch for bit 0, and the bits.
    litters: Vec<(u32, u64)>,
    branches: Vec<Branch>,
}

/// The first `len` places of a buffer, whatever they hold.
#[inline(always)]
fn room<T: Copy>(buffer: &mut Vec<T>, len: usize, blank: T) -> &mut [T] {
    if buffer.len() < len {
        buffer.resize(len, blank);
    }
    &mut buffer[..len]
}

#[inline(always)]
fn counter_value(word: u64, counter: usize) -> u64 {
    word >> (counter % 4 * 16) & 0xffff
}

impl Level {
    /// A level above the root, whose one branch makes no move.
    pub fn top(matrix: &Matrix) -> Self {
        let open = (0..matrix.needy).map(|item| {
            let span = matrix.columns.span(item);
            Open { item: item as u32, slot: 0, start: span.start as u32, end: span.end as u32 }
        });
        Self {
            state: matrix.rows[..matrix.width].iter().map(|&word| Lanes([word; LANES])).collect(),
            slots: matrix.width,
            used: (matrix.live_start as u32..matrix.width as u32).map(|word| (word, word)).collect(),
            open: open.collect(),
            pieces: matrix.columns.values().to_vec(),
            keys: vec![ZERO],
            solved: Vec::new(),
            branches: vec![Branch(matrix.instance.option_count() as u32)],
        }
    }

    #[inline(always)]
    fn pivot(&self, lane: usize) -> Option<Open> {
        self.open.get(self.keys[lane / LANES].0[lane % LANES] as u32 as usize).copied()
    }

    /// The item that a node branches on. A solution branches on all its live options.
    pub fn pivot_item(&self, lane: usize) -> Option<usize> {
        self.pivot(lane).map(|open| open.item as usize)
    }

    /// How many options each of the first `nodes` nodes has left.
    #[inline(always)]
    pub fn count_live(&self, nodes: usize, matrix: &Matrix, counts: &mut Vec<f32>) {
        counts.clear();
        for chunk in self.state.chunks_exact(self.slots).take(nodes.div_ceil(LANES)) {
            let mut sums = [0; LANES];
            for &(slot, _) in self.used.iter().filter(|used| (used.1 as usize) < matrix.open_start) {
                (0..LANES).for_each(|lane| sums[lane] += chunk[slot as usize].0[lane].count_ones());
            }
            counts.extend(sums.map(|sum| sum as f32));
        }
        counts.truncate(nodes);
    }

    /// Becomes the nodes that `batch` leads to. Returns the work that it took.
    #[inline(always)]
    pub fn grow(
        &mut self,
        parent: &Self,
        batch: &[Branch],
        matrix: &mut Matrix,
        scratch: &mut Scratch,
    ) -> u64 {
        let mut work = 0;
        self.copy_states(parent, batch, matrix, &mut work);
        let words = room(&mut scratch.words, matrix.width, (0, 0));
        words.fill((u32::MAX, 0));
        (matrix.live_start as u32..)
            .zip(&parent.used)
            .for_each(|(slot, used)| words[used.1 as usize].0 = slot);
        if matrix.has_overlaps {
            self.exclude_elders(parent, batch, matrix, words);
        }
        let chunks = batch.len().div_ceil(LANES);
        if !matrix.counters.is_empty() {
            self.apply_bounds(chunks, matrix, words);
            work += (chunks * matrix.counters.len() * 4) as u64;
        }
        self.narrow(parent, chunks, matrix, scratch);
        room(&mut self.keys, chunks, ZERO);
        for (chunk, nodes) in batch.chunks(LANES).enumerate() {
            match nodes.len() {
                ..=8 => self.choose::<8>(chunk, matrix),
                9..=16 => self.choose::<16>(chunk, matrix),
                _ => self.choose::<LANES>(chunk, matrix),
            }
        }
        self.branch(batch.len(), matrix, scratch);
        let lists = (self.pieces.len() + self.open.len()) * chunks + parent.pieces.len() / 2;
        work + (60 + lists + batch.len() * (12 + self.slots) / 4) as u64
    }

    #[inline(always)]
    fn copy_states(&mut self, parent: &Self, batch: &[Branch], matrix: &mut Matrix, work: &mut u64) {
        let counters = matrix.live_start;
        self.slots = counters + parent.used.len();
        let state = room(&mut self.state, batch.len().div_ceil(LANES) * self.slots, ZERO);
        state[batch.len() / LANES * self.slots..].fill(ZERO);
        for (group, branches) in batch.chunks(4).enumerate() {
            // A short group repeats its last node, which changes no union.
            let four: [Branch; 4] = std::array::from_fn(|k| branches[k.min(branches.len() - 1)]);
            let mut rows = [0; 4];
            for k in 0..4 {
                rows[k] = matrix.row(four[k].option(), work);
            }
            let rows = rows.map(|start| matrix.rows[start..][..matrix.width].as_ptr());
            let sources = four.map(|branch| {
                let chunk = &parent.state[branch.lane() / LANES * parent.slots..][..parent.slots];
                chunk.as_ptr().cast::<u64>().wrapping_add(branch.lane() % LANES)
            });
            // SAFETY: a source is a lane of `parent.slots` slots and a row has `matrix.width` words, as
            // the slices above check. Counters and `parent.used` name only such slots and words.
            let read = |k: usize, slot: usize, word: usize| unsafe {
                (*sources[k].add(slot * LANES), *rows[k].add(word))
            };
            let (chunk, lane) = (group * 4 / LANES, group * 4 % LANES);
            let (added, masked) = state[chunk * self.slots..][..self.slots].split_at_mut(counters);
            for (word, target) in added.iter_mut().enumerate() {
                for k in 0..4 {
                    let (old, row) = read(k, word, word);
                    target.0[lane + k] = old + row;
                }
            }
            for (target, &(slot, word)) in masked.iter_mut().zip(&parent.used) {
                for k in 0..4 {
                    let (old, row) = read(k, slot as usize, word as usize);
                    target.0[lane + k] = old & row;
                }
            }
        }
    }

    /// Where a child could still choose an earlier sibling, it would repeat that sibling's solutions.
    #[inline(always)]
    fn exclude_elders(&mut self, parent: &Self, batch: &[Branch], matrix: &Matrix, words: &[(u32, u64)]) {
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
                Some(Open { start, end, .. }) => {
                    parent.pieces[start as usize..end as usize].iter().for_each(|it| clear(it.word, it.mask))
                }
                None => parent.used.iter().for_each(|used| clear(used.1, u64::MAX)),
            }
        }
    }

    /// Closes the counted items that have enough, and kills the options of those that are full.
    #[inline(always)]
    fn apply_bounds(&mut self, chunks: usize, matrix: &Matrix, words: &[(u32, u64)]) {
        for chunk in self.state.chunks_exact_mut(self.slots).take(chunks) {
            for (counter, &Counter { item, bounds }) in matrix.counters.iter().enumerate() {
                let (counts, item) = (chunk[counter / 4].0, item as usize);
                let mut clear = |word: usize, mask: u64, from: u32| {
                    let Some(target) = chunk.get_mut(words[word].0 as usize) else { return };
                    for lane in 0..LANES {
                        let reached = counter_value(counts[lane], counter) >= u64::from(from);
                        target.0[lane] &= if reached { !mask } else { u64::MAX };
                    }
                };
                if bounds.min > 1 {
                    clear(matrix.open_start + item / 64, 1 << (item % 64), bounds.min);
                }
                matrix.columns[item]
                    .iter()
                    .for_each(|piece| clear(piece.word as usize, piece.mask, bounds.max));
            }
        }
    }

    /// Keeps of the parent's lists what some node here still uses.
    #[inline(always)]
    fn narrow(&mut self, parent: &Self, chunks: usize, matrix: &Matrix, scratch: &mut Scratch) {
        self.used.clear();
        for (slot, &(_, word)) in (matrix.live_start..).zip(&parent.used) {
            let mut unions = [0; 8];
            for chunk in 0..chunks {
                for vector in self.state[chunk * self.slots + slot].0.as_chunks::<8>().0 {
                    (0..8).for_each(|lane| unions[lane] |= vector[lane]);
                }
            }
            let union = unions.iter().fold(0, |union, lane| union | lane);
            scratch.words[word as usize].1 = union;
            self.used.push((slot as u32, word));
            self.used.truncate(self.used.len() - usize::from(union == 0));
        }
        let (pieces, mut end) = (room(&mut scratch.pieces, parent.pieces.len(), Piece::default()), 0);
        self.open.clear();
        for open in &parent.open {
            let (slot, union) = scratch.words[matrix.open_start + open.item as usize / 64];
            if union >> (open.item % 64) & 1 == 0 {
                continue;
            }
            let start = end as u32;
            for &Piece { mask, word, .. } in &parent.pieces[open.start as usize..open.end as usize] {
                let (slot, union) = scratch.words[word as usize];
                pieces[end] = Piece { mask, word, slot };
                end += usize::from(mask & union != 0);
            }
            self.open.push(Open { item: open.item, slot, start, end: end as u32 });
        }
        self.pieces.clear();
        self.pieces.extend_from_slice(&pieces[..end]);
    }

    /// Finds the item with the fewest branches, in the first `N` nodes of a chunk.
    #[inline(always)]
    fn choose<const N: usize>(&mut self, chunk: usize, matrix: &Matrix) {
        let state = &self.state[chunk * self.slots..][..self.slots];
        let mut best = [SATISFIED; N];
        for (place, &Open { item, slot, start, end }) in self.open.iter().enumerate() {
            let mut sizes = [0; N];
            for piece in &self.pieces[start as usize..end as usize] {
                let live = &state[piece.slot as usize].0;
                for lane in 0..N {
                    sizes[lane] += u64::from((live[lane] & piece.mask).count_ones());
                }
            }
            if !matrix.counters.is_empty() && matrix.counter_of[item as usize] != NO_COUNTER {
                let counter = matrix.counter_of[item as usize] as usize;
                let (counts, min) = (&state[counter / 4].0, u64::from(matrix.counters[counter].bounds.min));
                for lane in 0..N {
                    sizes[lane] =
                        (sizes[lane] + 1 + counter_value(counts[lane], counter)).saturating_sub(min);
                }
            }
            let (open, bit) = (&state[slot as usize].0, 1 << (item % 64));
            for lane in 0..N {
                let key = if open[lane] & bit != 0 { sizes[lane] << 32 | place as u64 } else { SATISFIED };
                best[lane] = best[lane].min(key);
            }
        }
        self.keys[chunk].0[..N].copy_from_slice(&best);
    }

    /// Lists the solutions and the children. Each pass writes first and then decides whether to keep
    /// what it wrote, because a jump that depends on a node is mispredicted half the time.
    #[inline(always)]
    fn branch(&mut self, nodes: usize, matrix: &Matrix, scratch: &mut Scratch) {
        let (lanes, mut alive) = (room(&mut scratch.lanes, nodes, 0), 0);
        self.solved.clear();
        for (chunk, keys) in self.keys[..nodes.div_ceil(LANES)].iter().enumerate() {
            let (mut solved, mut living) = (0u32, 0u32);
            for lane in 0..LANES {
                solved |= u32::from(keys.0[lane] == SATISFIED) << lane;
                living |= u32::from(keys.0[lane] as i64 >= 1 << 32) << lane;
            }
            let real = u32::MAX >> (LANES * (chunk + 1)).saturating_sub(nodes);
            self.solved.extend(set_bits((solved & real).into()).map(|lane| (chunk * LANES + lane) as u32));
            for lane in set_bits((living & real).into()) {
                lanes[alive] = (chunk * LANES + lane) as u32;
                alive += 1;
            }
        }
        let (litters, mut count) = (room(&mut scratch.litters, nodes * self.slots + 1, (0, 0)), 0);
        let mut add = |lane: usize, Piece { mask, word, slot }: Piece| {
            let bits = self.state[lane / LANES * self.slots + slot as usize].0[lane % LANES] & mask;
            litters[count] = ((lane << 16 | (word as usize - matrix.live_start) << 6) as u32, bits);
            count += usize::from(bits != 0);
        };
        for &lane in &lanes[..alive] {
            let Open { start, end, .. } = self.pivot(lane as usize).unwrap_or_default();
            self.pieces[start as usize..end as usize].iter().for_each(|&piece| add(lane as usize, piece));
        }
        for &lane in self.solved.iter().filter(|_| matrix.has_optional) {
            let live = self.used.iter().filter(|used| (used.1 as usize) < matrix.open_start);
            live.for_each(|&(slot, word)| add(lane as usize, Piece { mask: u64::MAX, word, slot }));
        }
        let total = litters[..count].iter().map(|litter| litter.1.count_ones() as usize).sum();
        let (branches, mut next) = (room(&mut scratch.branches, total + 4, Branch(0)), 0);
        for &(base, mut bits) in &litters[..count] {
            let (mut at, end) = (next, next + bits.count_ones() as usize);
            while at < end {
                for branch in &mut branches[at..at + 4] {
                    *branch = Branch(base + bits.trailing_zeros());
                    bits &= bits.wrapping_sub(1);
                }
                at += 4;
            }
            next = end;
        }
        self.branches.clear();
        self.branches.extend_from_slice(&branches[..total]);
    }
}
