//! Finds the same items as `choice`, for many nodes at once, with a byte for each node in place of a word.
//!
//! The state is turned on its side, so that each option that some node still has gets a row:
//!
//! ```text
//!                 nodes
//! option 3        1 0 1 1 0
//! option 7        1 0 0 1 1
//! item x: 3, 7    2 0 1 2 1     its sizes are a sum of rows
//! ```
//!
//! Deep in a search few options are left in any node, so there are far fewer sums than population counts.

use super::{LANES, Level, OpenItem, SATISFIED, Scratch, WIDEST, for_each_vector, room};
use crate::core::bitset::set_bits;
use crate::search::bits::matrix::{BitMatrix, NO_COUNTER};
use crate::search::bits::vector::Simd;

/// Sums stop at a byte's end, so only a size below this is known to be exact, once a counter has lowered it.
const EXACT: u32 = 127;
/// The size of an item that a node does not need.
const CLOSED: u8 = u8::MAX;

/// One step of a perfect shuffle of eight vectors. Four steps turn a word for each node into eight planes of bytes,
/// and three more turn them back.
#[inline(always)]
fn shuffled<S: Simd>(simd: S, v: [S::Vector; 8]) -> [S::Vector; 8] {
    let [a, b] = simd.zip(v[0], v[4]);
    let [c, d] = simd.zip(v[1], v[5]);
    let [e, f] = simd.zip(v[2], v[6]);
    let [g, h] = simd.zip(v[3], v[7]);
    [a, b, c, d, e, f, g, h]
}

#[inline(always)]
fn splat_byte<S: Simd>(simd: S, byte: u8) -> S::Vector {
    simd.splat(u64::from(byte) * 0x0101_0101_0101_0101)
}

/// The nodes of one pass, from `first` on, and the end of the batch's last vector.
#[derive(Clone, Copy)]
struct Span {
    first: usize,
    end: usize,
}

impl Level {
    /// Finds the keys of the first nodes, as far as bytes suit. Returns how many that is.
    #[inline(always)]
    pub(super) fn tally_all<S: Simd>(
        &mut self,
        simd: S,
        nodes: usize,
        matrix: &BitMatrix,
        scratch: &mut Scratch,
    ) -> usize {
        let mut first = 0;
        while first + S::FEWEST_BYTES <= nodes && matrix.counters.iter().all(|it| it.bounds.min <= EXACT) {
            let span = Span { first, end: nodes.next_multiple_of(WIDEST) };
            macro_rules! pass {
                ($vectors:literal) => {
                    simd.run(
                        #[inline(always)]
                        || self.tally::<S, $vectors>(simd, span, matrix, scratch).then_some($vectors),
                    )
                };
            }
            let done: Option<usize> = match (nodes - first).div_ceil(8 * S::WIDTH) {
                1 => pass!(1),
                2 => pass!(2),
                _ => pass!(4),
            };
            let Some(vectors) = done else { break };
            first += 8 * vectors * S::WIDTH;
        }
        first
    }

    /// Finds the item with the fewest branches, for `N` vectors of bytes. Returns whether the sizes are exact.
    #[inline(always)]
    fn tally<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        span: Span,
        matrix: &BitMatrix,
        scratch: &mut Scratch,
    ) -> bool {
        let rows = room(&mut scratch.rows, self.slots * 64 * N * S::WIDTH + WIDEST, 0);
        let skipped = rows.as_ptr().align_offset(8 * WIDEST).min(WIDEST);
        let rows = &mut rows[skipped..];
        self.spread::<S, N>(simd, span, &scratch.words, matrix.live_start, rows);
        for class in 0..self.classes {
            let best = self.least_of_class::<S, N>(simd, class, matrix, &scratch.words, rows);
            for (k, best) in best.into_iter().enumerate() {
                self.store_keys(simd, Span { first: span.first + 8 * k * S::WIDTH, ..span }, class, best);
            }
        }
        let mut too_large = 0;
        for lane in (span.first..span.end.min(span.first + 8 * N * S::WIDTH)).step_by(S::WIDTH) {
            let keys = simd.load(&self.keys[lane / LANES].0[lane % LANES..]);
            too_large |= simd.above(keys, i64::from(EXACT) << 16);
        }
        too_large == 0
    }

    /// Writes a row for each bit that some node has, and for each byte of the counters.
    #[inline(always)]
    fn spread<S: Simd, const N: usize>(
        &self,
        simd: S,
        span: Span,
        words: &[(u32, u64)],
        counters: usize,
        rows: &mut [u64],
    ) {
        let length = N * S::WIDTH;
        let ones = splat_byte(simd, 1);
        let mut planes = [[ones; 8]; N];
        for index in 0..counters + self.used.len() {
            let used = index.checked_sub(counters).map(|place| self.used[place]);
            let slot = used.map_or(index, |used| used.0 as usize);
            for (k, planes) in planes.iter_mut().enumerate() {
                *planes = self.planes(simd, Span { first: span.first + 8 * k * S::WIDTH, ..span }, slot);
            }
            let rows = &mut rows[slot * 64 * length..][..64 * length];
            let Some((_, word)) = used else {
                for (byte, row) in rows.chunks_exact_mut(length).take(8).enumerate() {
                    for_each_vector!(k < N => { simd.store(planes[k][byte], &mut row[k * S::WIDTH..]) });
                }
                continue;
            };
            for bit in set_bits(words[word as usize].1) {
                let row = &mut rows[bit % 64 * length..][..length];
                let mask = splat_byte(simd, 1 << (bit % 8));
                for_each_vector!(k < N => {
                    let has = simd.least_bytes(simd.and(planes[k][bit / 8 % 8], mask), ones);
                    simd.store(has, &mut row[k * S::WIDTH..]);
                });
            }
        }
    }

    /// Each byte of a slot, for a vector of bytes. Past the batch's end its last vector repeats.
    #[inline(always)]
    fn planes<S: Simd>(&self, simd: S, span: Span, slot: usize) -> [S::Vector; 8] {
        let mut words = [simd.splat(0); 8];
        for_each_vector!(k < 8 => {
            let lane = (span.first + k * S::WIDTH).min(span.end - S::WIDTH);
            let lanes = &self.state[lane / LANES * self.slots + slot].0;
            words[k] = simd.load(&lanes[lane % LANES / S::WIDTH * S::WIDTH..]);
        });
        shuffled(simd, shuffled(simd, shuffled(simd, shuffled(simd, words))))
    }

    /// For each vector: the low and the high byte of the best item's place, and its size.
    #[inline(always)]
    fn least_of_class<S: Simd, const N: usize>(
        &self,
        simd: S,
        class: usize,
        matrix: &BitMatrix,
        words: &[(u32, u64)],
        rows: &[u64],
    ) -> [[S::Vector; 3]; N] {
        let length = N * S::WIDTH;
        let row = |slot: usize, bit: usize| &rows[(slot * 64 + bit) * length..][..length];
        let zeros = simd.splat(0);
        let mut best = [[simd.splat(SATISFIED); 3]; N];
        let mut place = class;
        while let Some(&OpenItem { item, slot, start, end }) = self.open.get(place) {
            let mut sizes = [zeros; N];
            for piece in &self.pieces[start as usize..end as usize] {
                for bit in set_bits(piece.mask & words[piece.word as usize].1) {
                    let row = row(piece.slot as usize, bit);
                    for_each_vector!(k < N => { sizes[k] = simd.add_bytes(sizes[k], simd.load(&row[k * S::WIDTH..])) });
                }
            }
            if !matrix.counters.is_empty() && matrix.counter_of[item as usize] != NO_COUNTER {
                // Where the item is open its count is below its least, and so all in the counter's low byte.
                let counter = matrix.counter_of[item as usize] as usize;
                let counts = row(counter / 4, counter % 4 * 2);
                let more = splat_byte(simd, (matrix.counters[counter].bounds.min as u8).saturating_sub(1));
                for_each_vector!(k < N => {
                    let lacking = simd.subtract_bytes(more, simd.load(&counts[k * S::WIDTH..]));
                    sizes[k] = simd.subtract_bytes(sizes[k], lacking);
                });
            }
            let open = row(slot as usize, item as usize % 64);
            let low = splat_byte(simd, place as u8);
            let high = splat_byte(simd, (place >> 8) as u8);
            for_each_vector!(k < N => {
                let closed = simd.equal_bytes(simd.load(&open[k * S::WIDTH..]), zeros);
                let size = simd.or(simd.least_bytes(sizes[k], splat_byte(simd, CLOSED - 1)), closed);
                let least = simd.least_bytes(size, best[k][2]);
                let stays = simd.equal_bytes(least, best[k][2]);
                best[k] = [simd.select(stays, best[k][0], low), simd.select(stays, best[k][1], high), least];
            });
            place += self.classes;
        }
        best
    }

    /// Turns one vector of bytes back into a key for each node.
    #[inline(always)]
    fn store_keys<S: Simd>(&mut self, simd: S, span: Span, class: usize, [low, high, size]: [S::Vector; 3]) {
        let rest = simd.equal_bytes(size, splat_byte(simd, CLOSED));
        let planes = [low, high, size, rest, rest, rest, rest, rest];
        let keys = shuffled(simd, shuffled(simd, shuffled(simd, planes)));
        for (lane, key) in (span.first..span.end).step_by(S::WIDTH).zip(keys) {
            simd.store(key, &mut self.class_keys[lane / LANES * self.classes + class].0[lane % LANES..]);
            let overall = &mut self.keys[lane / LANES].0[lane % LANES..];
            simd.store(if class == 0 { key } else { simd.lesser(key, simd.load(overall)) }, overall);
        }
    }
}
