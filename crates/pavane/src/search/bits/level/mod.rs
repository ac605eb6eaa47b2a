//! A batch of nodes at one depth, and the kernel that makes it from the batch above.
//!
//! Each node has a vector lane. A level keeps only the words that some node of its parent still
//! uses, and only the items that some node of its own still needs, so the work shrinks with depth.

mod choice;
mod moves;
mod tally;

use super::matrix::{BitMatrix, Piece};
use super::vector::Simd;
use crate::core::bitset::set_bits;
use crate::search::tuning::{CLASSES, MANY_ITEMS, SHORT};

/// The nodes in a chunk: several vectors, which share the cost of reading the lists.
pub(super) const LANES: usize = 32;
/// The nodes in the widest vector.
const WIDEST: usize = 8;
/// The key of a node that needs nothing more. Other keys are `branches << 16 | place of the item`.
const SATISFIED: u64 = u64::MAX;

/// A loop over up to eight vectors, written out. A build for size would keep the loop, and its arrays in memory.
macro_rules! for_each_vector {
    ($k:ident < $count:expr => $body:block) => {
        for_each_vector!($k < $count => $body, 0 1 2 3 4 5 6 7)
    };
    ($k:ident < $count:expr => $body:block, $($number:literal)+) => {
        $(if $number < $count {
            let $k = $number % ($count);
            $body
        })+
    };
}
use for_each_vector;

/// One word of the state, for each node of a chunk.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Lanes([u64; LANES]);

const ZERO: Lanes = Lanes([0; LANES]);

/// An item that some node needs.
#[derive(Clone, Copy, Default)]
struct OpenItem {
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
    open: Vec<OpenItem>,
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
    /// For each item, a byte for each node of a pass.
    sizes: Vec<u64>,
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
    pub fn top(matrix: &BitMatrix) -> Self {
        let open = (0..matrix.needy).map(|item| {
            let span = matrix.columns.span(item);
            OpenItem { item: item as u32, slot: 0, start: span.start as u32, end: span.end as u32 }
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
    fn pivot(&self, lane: usize) -> Option<OpenItem> {
        self.open.get(self.keys[lane / LANES].0[lane % LANES] as u16 as usize).copied()
    }

    /// The branches of a node that has any, rounded up.
    #[inline]
    pub fn mean_branching(&self) -> usize {
        self.branches.len().div_ceil(self.families.max(1))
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

    /// The options that a node chose beside its branch.
    pub fn forced_by(&self, lane: usize) -> impl Iterator<Item = usize> {
        let own = self.forced[self.forced.partition_point(|it| it.lane() < lane)..].iter();
        own.take_while(move |it| it.lane() == lane).map(|it| it.option())
    }

    /// Whether a node needs nothing more. It then branches on all its live options.
    pub fn is_solution(&self, lane: usize) -> bool {
        self.pivot(lane).is_none()
    }

    /// How many options each of the first `nodes` nodes has left.
    pub fn count_live<S: Simd>(&self, simd: S, nodes: usize, matrix: &BitMatrix, counts: &mut Vec<u64>) {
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
    #[cfg_attr(pavane_lean, optimize(speed), inline(never))]
    pub fn grow<S: Simd>(
        &mut self,
        simd: S,
        parent: &Self,
        batch: &[Branch],
        matrix: &mut BitMatrix,
        scratch: &mut Scratch,
    ) -> u64 {
        let mut work = matrix.build_rows(batch.iter().map(|branch| branch.option()));
        let chunks = batch.len().div_ceil(LANES);
        simd.run(
            #[inline(always)]
            || self.copy_states(parent, batch, matrix),
        );
        let words = room(&mut scratch.words, matrix.width, (0, 0));
        words.fill((u32::MAX, 0));
        for (slot, used) in (matrix.live_start as u32..).zip(&parent.used) {
            words[used.1 as usize].0 = slot;
        }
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
        self.choose_all(simd, batch.len(), matrix, scratch);
        simd.run(
            #[inline(always)]
            || self.branch(simd, batch.len(), matrix, scratch),
        );
        let lists = (self.pieces.len() + 2 * self.open.len()) * (2 * chunks + 1);
        work + (100 + lists + batch.len() * (16 + self.slots) / 4) as u64
    }

    /// Keeps of the parent's lists what some node here still uses.
    #[inline(always)]
    fn narrow<S: Simd>(
        &mut self,
        simd: S,
        parent: &Self,
        nodes: usize,
        matrix: &BitMatrix,
        scratch: &mut Scratch,
    ) {
        self.used.clear();
        for (slot, &(_, word)) in (matrix.live_start..).zip(&parent.used) {
            let mut unions = simd.splat(0);
            for chunk in 0..nodes / LANES {
                let lanes = &self.state[chunk * self.slots + slot].0;
                for_each_vector!(k < LANES / 2 / S::WIDTH => {
                    let [low, high] = [simd.load(&lanes[k * S::WIDTH..]), simd.load(&lanes[LANES / 2 + k * S::WIDTH..])];
                    unions = simd.or(unions, simd.or(low, high));
                });
            }
            for lane in (0..(nodes % LANES).next_multiple_of(WIDEST)).step_by(S::WIDTH) {
                unions = simd.or(unions, simd.load(&self.state[nodes / LANES * self.slots + slot].0[lane..]));
            }
            let union = simd.union(unions);
            scratch.words[word as usize].1 = union;
            self.used.push((slot as u32, word));
            self.used.truncate(self.used.len() - usize::from(union == 0));
        }
        // Where items have about one piece each, sifting the pieces costs more than it saves.
        let has_same_slots = parent.slots == matrix.live_start + self.used.len() && parent.longest > 0;
        if has_same_slots && parent.open.len() >= MANY_ITEMS && parent.pieces.len() < 3 * parent.open.len() {
            self.open.clone_from(&parent.open);
            let open = &mut self.open[..];
            let mut kept = 0;
            for &item in &parent.open {
                let (slot, union) = scratch.words[matrix.open_start + item.item as usize / 64];
                open[kept] = OpenItem { slot, ..item };
                kept += (union >> (item.item % 64) & 1) as usize;
            }
            self.open.truncate(kept);
            self.pieces.clone_from(&parent.pieces);
            self.longest = parent.longest;
            return;
        }
        let pieces = room(&mut scratch.pieces, parent.pieces.len() + SHORT, Piece::default());
        let mut end = 0;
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
            self.open.push(OpenItem { item: open.item, slot, start: start as u32, end: end as u32 });
        }
        self.pieces.clear();
        self.pieces.extend_from_slice(&pieces[..end]);
        self.pieces.extend([Piece { mask: 0, word: matrix.live_start as u32, slot: 0 }; SHORT]);
    }
}
