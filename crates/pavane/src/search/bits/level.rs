//! A batch of nodes at one depth, and the kernel that makes it from the batch above.
//!
//! Each node has a vector lane. A level keeps only the words that some node of its parent still
//! uses, and only the items that some node of its own still needs, so the work shrinks with depth.

use super::matrix::{Counter, Matrix, NO_COUNTER, Piece};
use super::vector::Simd;
use crate::search::walker::set_bits;

/// The nodes in a chunk: several vectors, which share the cost of reading the lists.
pub(super) const LANES: usize = 32;
/// The nodes in the widest vector.
const WIDEST: usize = 8;
/// If no item has more pieces than this, each is read as if it had the most, with no jump to mispredict.
const SHORT: usize = 4;
/// Where most moves are forced and this many items are open, a node makes several forced moves at once:
/// one for each class of items.
const MANY_ITEMS: usize = 48;
const CLASSES: usize = 8;
/// The key of a node that needs nothing more. Other keys are `branches << 16 | place of the item`.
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
    /// The same for each class of items, chunk by chunk. An item's class is its place modulo their number.
    class_keys: Vec<Lanes>,
    classes: usize,
    /// Lanes, ascending, with the forced options that they chose beside their branch.
    pub forced: Vec<Branch>,
    /// The nodes that have children.
    families: usize,
    /// The most pieces that an open item has.
    longest: usize,
    /// For each chunk, a bit for each node that is a solution.
    solved: Vec<u32>,
    /// Every child of every node, in order.
    pub branches: Vec<Branch>,
}

/// Buffers that one level's kernel may overwrite.
#[derive(Default)]
pub(super) struct Scratch {
    /// For each word, its slot, and its union over the batch.
    words: Vec<(u32, u64)>,
    pieces: Vec<Piece>,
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
            branches: vec![Branch(matrix.instance.option_count() as u32)],
            ..Self::default()
        }
    }

    #[inline(always)]
    fn pivot(&self, lane: usize) -> Option<Open> {
        self.open.get(self.keys[lane / LANES].0[lane % LANES] as u16 as usize).copied()
    }

    pub fn solution_count(&self) -> u64 {
        self.solved.iter().map(|lanes| u64::from(lanes.count_ones())).sum()
    }

    /// The lanes that are solutions.
    pub fn solutions(&self) -> impl Iterator<Item = usize> {
        (0..)
            .step_by(LANES)
            .zip(&self.solved)
            .flat_map(|(first, &lanes)| set_bits(lanes.into()).map(move |it| first + it))
    }

    /// Appends the options that a node chose beside its branch.
    #[inline]
    pub fn push_forced(&self, lane: usize, options: &mut Vec<u32>) {
        if !self.forced.is_empty() {
            let own = self.forced[self.forced.partition_point(|it| it.lane() < lane)..].iter();
            options.extend(own.take_while(|it| it.lane() == lane).map(|it| it.option() as u32));
        }
    }

    /// The item that a node branches on. A solution branches on all its live options.
    pub fn pivot_item(&self, lane: usize) -> Option<usize> {
        self.pivot(lane).map(|open| open.item as usize)
    }

    /// How many options each of the first `nodes` nodes has left.
    pub fn count_live<S: Simd>(&self, simd: S, nodes: usize, matrix: &Matrix, counts: &mut Vec<u64>) {
        counts.resize(nodes.next_multiple_of(LANES), 0);
        let live = self.used.partition_point(|used| (used.1 as usize) < matrix.open_start);
        simd.run(
            #[inline(always)]
            || {
                for lane in (0..nodes).step_by(S::WIDTH) {
                    let mut sums = simd.splat(0);
                    for &(slot, _) in &self.used[..live] {
                        let words = simd
                            .load(&self.state[lane / LANES * self.slots + slot as usize].0[lane % LANES..]);
                        sums = simd.add(sums, simd.total(simd.tally(simd.splat(0), words, u64::MAX)));
                    }
                    simd.store(sums, &mut counts[lane..]);
                }
            },
        );
    }

    /// Becomes the nodes that `batch` leads to. Returns the work that it took.
    pub fn grow<S: Simd>(
        &mut self,
        simd: S,
        parent: &Self,
        batch: &[Branch],
        matrix: &mut Matrix,
        scratch: &mut Scratch,
    ) -> u64 {
        let (mut work, chunks) =
            (matrix.build_rows(batch.iter().map(|branch| branch.option())), batch.len().div_ceil(LANES));
        simd.run(
            #[inline(always)]
            || self.copy_states(parent, batch, matrix),
        );
        let words = room(&mut scratch.words, matrix.width, (0, 0));
        words.fill((u32::MAX, 0));
        (matrix.live_start as u32..)
            .zip(&parent.used)
            .for_each(|(slot, used)| words[used.1 as usize].0 = slot);
        self.forced.clear();
        if parent.classes > 1 {
            work += simd.run(
                #[inline(always)]
                || self.make_forced_moves(parent, batch, matrix, words),
            );
        }
        if matrix.has_overlaps {
            simd.run(
                #[inline(always)]
                || self.exclude_elders(parent, batch, matrix, words),
            );
            work += 8 * batch.len() as u64;
        }
        if !matrix.counters.is_empty() {
            simd.run(
                #[inline(always)]
                || self.apply_bounds(chunks, matrix, words),
            );
            work += (chunks * matrix.counters.len() * 8) as u64;
        }
        simd.run(
            #[inline(always)]
            || self.narrow(simd, parent, batch.len(), matrix, scratch),
        );
        let is_plain = !matrix.has_overlaps && matrix.counters.is_empty();
        let is_mostly_forced = 3 * parent.branches.len() < 4 * parent.families;
        self.classes =
            if is_plain && is_mostly_forced && self.open.len() >= MANY_ITEMS { CLASSES } else { 1 };
        room(&mut self.keys, chunks, ZERO);
        room(&mut self.class_keys, chunks * self.classes, ZERO);
        simd.run(
            #[inline(always)]
            || {
                for lane in (0..batch.len()).step_by(4 * S::WIDTH) {
                    match (batch.len() - lane).div_ceil(S::WIDTH) {
                        1 => self.choose::<S, 1>(simd, lane, matrix),
                        2 => self.choose::<S, 2>(simd, lane, matrix),
                        _ => self.choose::<S, 4>(simd, lane, matrix),
                    }
                }
            },
        );
        simd.run(
            #[inline(always)]
            || self.branch(simd, batch.len(), matrix, scratch),
        );
        let lists = (self.pieces.len() + 2 * self.open.len()) * (2 * chunks + 1);
        work + (100 + lists + batch.len() * (16 + self.slots) / 4) as u64
    }

    #[inline(always)]
    fn copy_states(&mut self, parent: &Self, batch: &[Branch], matrix: &Matrix) {
        let counters = matrix.live_start;
        self.slots = counters + parent.used.len();
        let state = room(&mut self.state, batch.len().div_ceil(LANES) * self.slots, ZERO);
        let (old, chunk_words) = (parent.state.as_ptr().cast::<u64>(), parent.slots * LANES);
        // The last vector is filled up with the last node, which changes no union.
        for first in (0..batch.len().next_multiple_of(WIDEST)).step_by(4) {
            let (mut rows, mut sources) = ([std::ptr::null::<u64>(); 4], [std::ptr::null::<u64>(); 4]);
            for k in 0..4 {
                let branch = batch[(first + k).min(batch.len() - 1)];
                sources[k] = old.wrapping_add(branch.lane() / LANES * chunk_words + branch.lane() % LANES);
                rows[k] = matrix.rows.as_ptr().wrapping_add(matrix.row_at[branch.option()] as usize);
            }
            // SAFETY: the batch holds branches of `parent`, so each source is one of its lanes and has
            // `parent.slots` slots, and `grow` has built each row's `matrix.width` words. Counters and
            // `parent.used` name only such slots and words.
            let read = |k: usize, slot: usize, word: usize| unsafe {
                (*sources[k].add(slot * LANES), *rows[k].add(word))
            };
            let (chunk, lane) = (first / LANES, first % LANES / 4 * 4);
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

    /// Chooses the only option of each item that had one in the parent, unless a move has since killed it.
    #[inline(always)]
    fn make_forced_moves(
        &mut self,
        parent: &Self,
        batch: &[Branch],
        matrix: &mut Matrix,
        words: &[(u32, u64)],
    ) -> u64 {
        let mut work = 0;
        for (lane, branch) in batch.iter().enumerate() {
            let keys = &parent.class_keys[branch.lane() / LANES * CLASSES..][..CLASSES];
            let key = |class: usize| keys[class].0[branch.lane() % LANES];
            let state = &mut self.state[lane / LANES * self.slots..][..self.slots];
            let (mut options, mut found) = ([(0, 0, 0); CLASSES + 1], 0);
            for class in set_bits(
                (0..CLASSES).fold(0, |forced, class| forced | u64::from(key(class) >> 16 == 1) << class),
            ) {
                let Open { start, end, .. } = parent.open[key(class) as u16 as usize];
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
                    state
                        .iter_mut()
                        .zip(&parent.used)
                        .for_each(|(words, used)| words.0[lane % LANES] &= row[used.1 as usize]);
                    self.forced.push(Branch((lane << 16 | option) as u32));
                }
            }
        }
        work + 10 * batch.len() as u64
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
    fn narrow<S: Simd>(
        &mut self,
        simd: S,
        parent: &Self,
        nodes: usize,
        matrix: &Matrix,
        scratch: &mut Scratch,
    ) {
        self.used.clear();
        for (slot, &(_, word)) in (matrix.live_start..).zip(&parent.used) {
            let (mut unions, mut words) = (simd.splat(0), [0; WIDEST]);
            for chunk in 0..nodes / LANES {
                for vector in self.state[chunk * self.slots + slot].0.chunks_exact(S::WIDTH) {
                    unions = simd.or(unions, simd.load(vector));
                }
            }
            for lane in (0..(nodes % LANES).next_multiple_of(WIDEST)).step_by(S::WIDTH) {
                unions = simd.or(unions, simd.load(&self.state[nodes / LANES * self.slots + slot].0[lane..]));
            }
            simd.store(unions, &mut words);
            let union = words.iter().fold(0, |union, lane| union | lane);
            scratch.words[word as usize].1 = union;
            self.used.push((slot as u32, word));
            self.used.truncate(self.used.len() - usize::from(union == 0));
        }
        let (pieces, mut end) = (room(&mut scratch.pieces, parent.pieces.len() + SHORT, Piece::default()), 0);
        self.open.clear();
        self.longest = 0;
        for open in &parent.open {
            let (slot, union) = scratch.words[matrix.open_start + open.item as usize / 64];
            if union >> (open.item % 64) & 1 == 0 {
                continue;
            }
            let start = end;
            for &Piece { mask, word, .. } in &parent.pieces[open.start as usize..open.end as usize] {
                let (slot, union) = scratch.words[word as usize];
                pieces[end] = Piece { mask, word, slot };
                end += usize::from(mask & union != 0);
            }
            self.longest = self.longest.max(end - start);
            self.open.push(Open { item: open.item, slot, start: start as u32, end: end as u32 });
        }
        self.pieces.clear();
        self.pieces.extend_from_slice(&pieces[..end]);
        self.pieces.extend([Piece { mask: 0, word: matrix.live_start as u32, slot: 0 }; SHORT]);
    }

    /// Finds the item with the fewest branches, in `N` vectors of nodes from `first` on.
    #[inline(always)]
    fn choose<S: Simd, const N: usize>(&mut self, simd: S, first: usize, matrix: &Matrix) {
        let state = &self.state[first / LANES * self.slots..][..self.slots];
        let lane = first % LANES / (4 * S::WIDTH) * (4 * S::WIDTH);
        let mut overall = [simd.splat(SATISFIED); N];
        for class in 0..self.classes {
            let best = self.best_of_class::<S, N>(simd, state, lane, class, matrix);
            for k in 0..N {
                simd.store(
                    best[k],
                    &mut self.class_keys[first / LANES * self.classes + class].0[lane + k * S::WIDTH..],
                );
                overall[k] = simd.lesser(overall[k], best[k]);
            }
        }
        for (k, overall) in overall.into_iter().enumerate() {
            simd.store(overall, &mut self.keys[first / LANES].0[lane + k * S::WIDTH..]);
        }
    }

    #[inline(always)]
    fn best_of_class<S: Simd, const N: usize>(
        &self,
        simd: S,
        state: &[Lanes],
        lane: usize,
        class: usize,
        matrix: &Matrix,
    ) -> [S::Vector; N] {
        let (mut best, mut place) = ([simd.splat(SATISFIED); N], class);
        while let Some(&Open { item, slot, start, end }) = self.open.get(place) {
            let (mut sizes, mut rest) = ([simd.splat(0); N], &self.pieces[start as usize..end as usize]);
            loop {
                let (run, later) = rest.split_at(rest.len().min(S::TALLIES));
                let mut tallies = [simd.splat(0); N];
                for piece in run {
                    let live = &state[piece.slot as usize].0[lane..];
                    for k in 0..N {
                        tallies[k] = simd.tally(tallies[k], simd.load(&live[k * S::WIDTH..]), piece.mask);
                    }
                }
                for k in 0..N {
                    sizes[k] = simd.add(sizes[k], simd.total(tallies[k]));
                }
                if later.is_empty() {
                    break;
                }
                rest = later;
            }
            if !matrix.counters.is_empty() && matrix.counter_of[item as usize] != NO_COUNTER {
                let (counter, mut words) = (matrix.counter_of[item as usize] as usize, [0; WIDEST]);
                let (counts, min) =
                    (&state[counter / 4].0[lane..], u64::from(matrix.counters[counter].bounds.min));
                for (k, sizes) in sizes.iter_mut().enumerate() {
                    simd.store(*sizes, &mut words);
                    for (size, &counts) in words.iter_mut().zip(&counts[k * S::WIDTH..][..S::WIDTH]) {
                        *size = (*size + 1 + counter_value(counts, counter)).saturating_sub(min) & 0xffff;
                    }
                    *sizes = simd.load(&words);
                }
            }
            let open = &state[slot as usize].0[lane..];
            for k in 0..N {
                best[k] = simd.improve(
                    best[k],
                    sizes[k],
                    place as u64,
                    simd.load(&open[k * S::WIDTH..]),
                    1 << (item % 64),
                );
            }
            place += self.classes;
        }
        best
    }

    /// Lists the solutions and the children. Each pass writes first and then decides whether to keep
    /// what it wrote, because a jump that depends on a node is mispredicted half the time.
    #[inline(always)]
    fn branch<S: Simd>(&mut self, simd: S, nodes: usize, matrix: &Matrix, scratch: &mut Scratch) {
        let (litters, mut count) = (room(&mut scratch.litters, nodes * self.slots + 1, (0, 0)), 0);
        let (open, pieces, longest, first_word) =
            (&self.open[..], &self.pieces[..], self.longest, matrix.live_start as u32);
        self.solved.clear();
        self.families = 0;
        for (chunk, keys) in self.keys[..nodes.div_ceil(LANES)].iter().enumerate() {
            let (mut unsolved, mut living) = (0, 0);
            for lane in (0..LANES).step_by(S::WIDTH) {
                unsolved |= simd.above(simd.load(&keys.0[lane..]), -1) << lane;
                living |= simd.above(simd.load(&keys.0[lane..]), 0xffff) << lane;
            }
            let real = u32::MAX >> (LANES * (chunk + 1)).saturating_sub(nodes);
            self.families += (living & real).count_ones() as usize;
            self.solved.push(!unsolved & real);
            let state = &self.state[chunk * self.slots..][..self.slots];
            let mut add = |lane: usize, Piece { mask, word, slot }: Piece| {
                let bits = state[slot as usize].0[lane % LANES] & mask;
                litters[count] = (((chunk * LANES + lane) << 16) as u32 | (word - first_word) << 6, bits);
                count += usize::from(bits != 0);
            };
            for lane in set_bits((living & real).into()) {
                let Open { start, end, .. } = open[keys.0[lane % LANES] as u16 as usize];
                if longest > SHORT {
                    pieces[start as usize..end as usize].iter().for_each(|&piece| add(lane, piece));
                    continue;
                }
                for (&piece, place) in pieces[start as usize..][..longest].iter().zip(start..) {
                    add(lane, Piece { mask: piece.mask & u64::from(place >= end).wrapping_sub(1), ..piece });
                }
            }
            for lane in set_bits(if matrix.has_optional { (!unsolved & real).into() } else { 0 }) {
                let live = self.used.iter().filter(|used| (used.1 as usize) < matrix.open_start);
                live.for_each(|&(slot, word)| add(lane, Piece { mask: u64::MAX, word, slot }));
            }
        }
        let total: usize = litters[..count].iter().map(|litter| litter.1.count_ones() as usize).sum();
        let branches = room(&mut scratch.branches, total + 4, Branch(0));
        if 2 * total < 3 * count {
            spell::<2>(&litters[..count], branches)
        } else {
            spell::<4>(&litters[..count], branches)
        }
        self.branches.clear();
        self.branches.extend_from_slice(&branches[..total]);
    }
}

/// Writes a branch for each bit, `N` at a time whether there are that many or not.
#[inline(always)]
fn spell<const N: usize>(litters: &[(u32, u64)], branches: &mut [Branch]) {
    let mut next = 0;
    for &(base, mut bits) in litters {
        let mut at = next;
        next += bits.count_ones() as usize;
        loop {
            for branch in &mut branches[at..at + N] {
                *branch = Branch(base.wrapping_add(bits.trailing_zeros()));
                bits &= bits.wrapping_sub(1);
            }
            at += N;
            if at >= next {
                break;
            }
        }
    }
}
