//! Finds the same items as `choice`, for many nodes at once, with a byte for each node in place of a word.
//!
//! It is for vectors that have no population count of words. The state is turned on its side, and each option that
//! some node still has is added to its items:
//!
//! ```text
//!                 nodes
//! option 3        1 0 1 1 0
//! option 7        1 0 0 1 1
//! item x: 3, 7    2 0 1 2 1
//! ```
//!
//! Deep in a search few options are left in any node, so there are far fewer sums than population counts.

use super::{LANES, Level, OpenItem, SATISFIED, Scratch, WIDEST, for_each_vector, room};
use crate::core::bitset::set_bits;
use crate::search::bits::matrix::BitMatrix;
use crate::search::bits::vector::ByteSimd;
use crate::search::tuning::FEW_VECTORS;

/// Sums stop at a byte's end, so only a size below this is known to be exact, once a counter has lowered it.
const EXACT: u32 = 127;
/// The size of an item that a node does not need.
const CLOSED: u8 = u8::MAX;

/// Each bit of a byte, in every byte of a vector.
static BIT_MASKS: [[u64; WIDEST]; 8] = {
    let mut masks = [[0; WIDEST]; 8];
    let mut bit = 0;
    while bit < 8 {
        masks[bit] = [0x0101_0101_0101_0101 << bit; WIDEST];
        bit += 1;
    }
    masks
};

/// One step of a perfect shuffle of eight vectors. Four steps turn a word for each node into eight planes of bytes,
/// and three more turn them back.
#[inline(always)]
fn shuffled<S: ByteSimd>(simd: S, v: [S::Vector; 8]) -> [S::Vector; 8] {
    let [a, b] = simd.zip(v[0], v[4]);
    let [c, d] = simd.zip(v[1], v[5]);
    let [e, f] = simd.zip(v[2], v[6]);
    let [g, h] = simd.zip(v[3], v[7]);
    [a, b, c, d, e, f, g, h]
}

/// The first byte of each word, the second of each, and so on.
#[inline(always)]
fn planes_of<S: ByteSimd>(simd: S, words: [S::Vector; 8]) -> [S::Vector; 8] {
    shuffled(simd, shuffled(simd, shuffled(simd, shuffled(simd, words))))
}

#[inline(always)]
fn splat_byte<S: ByteSimd>(simd: S, byte: u8) -> S::Vector {
    simd.splat(u64::from(byte) * 0x0101_0101_0101_0101)
}

/// The nodes of one pass, from `first` on, and the end of the batch's last vector.
#[derive(Clone, Copy)]
struct Span {
    first: usize,
    end: usize,
}

impl Span {
    /// Without its first so many vectors of bytes.
    #[inline(always)]
    fn skip<S: ByteSimd>(self, vectors: usize) -> Self {
        Self { first: self.first + 8 * vectors * S::WIDTH, ..self }
    }
}

impl Level {
    /// Finds the keys of the first nodes, as far as bytes suit. Returns how many that is.
    #[inline(always)]
    pub(super) fn tally_all<S: ByteSimd>(
        &mut self,
        simd: S,
        nodes: usize,
        matrix: &BitMatrix,
        scratch: &mut Scratch,
    ) -> usize {
        let mut first = 0;
        while nodes.saturating_sub(first) > FEW_VECTORS * S::WIDTH
            && matrix.counters.iter().all(|it| it.bounds.min <= EXACT)
        {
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
    fn tally<S: ByteSimd, const N: usize>(
        &mut self,
        simd: S,
        span: Span,
        matrix: &BitMatrix,
        scratch: &mut Scratch,
    ) -> bool {
        let sizes = room(&mut scratch.sizes, matrix.needy * N * S::WIDTH + WIDEST, 0);
        let skipped = sizes.as_ptr().align_offset(8 * WIDEST).min(WIDEST);
        let sizes = &mut sizes[skipped..];
        self.sum::<S, N>(simd, span, &scratch.words, matrix, sizes);
        let mut least = [simd.splat(SATISFIED); N];
        for class in 0..self.classes {
            let best = self.least_of_class::<S, N>(simd, class, sizes);
            for (k, best) in best.iter().enumerate() {
                self.store_keys(simd, span.skip::<S>(k), class, *best);
                least[k] = simd.least_bytes(least[k], best[2]);
            }
        }
        let mut excess = simd.splat(0);
        for_each_vector!(k < N => {
            let is_closed = simd.equal_bytes(least[k], splat_byte(simd, CLOSED));
            let over = simd.subtract_bytes(least[k], splat_byte(simd, EXACT as u8 - 1));
            excess = simd.or(excess, simd.subtract_bytes(over, is_closed));
        });
        // With each byte at most 1, no word is negative.
        simd.above(simd.least_bytes(excess, simd.load(&BIT_MASKS[0])), 0) == 0
    }

    /// Gives each open item a row of `sizes`: its branches in each node, or [`CLOSED`].
    #[inline(always)]
    fn sum<S: ByteSimd, const N: usize>(
        &self,
        simd: S,
        span: Span,
        words: &[(u32, u64)],
        matrix: &BitMatrix,
        sizes: &mut [u64],
    ) {
        let length = N * S::WIDTH;
        assert!(sizes.len() >= matrix.needy * length);
        let zeros = simd.splat(0);
        // Where it knows this to be 1, the compiler makes three instructions of taking the least.
        let ones = simd.load(std::hint::black_box(&BIT_MASKS[0]));
        for open in &self.open {
            let row = &mut sizes[open.item as usize * length..][..length];
            for_each_vector!(k < N => { simd.store(zeros, &mut row[k * S::WIDTH..]) });
        }
        let mut planes = [[zeros; 8]; N];
        for &(slot, word) in &self.used {
            let mut unions = zeros;
            for (k, planes) in planes.iter_mut().enumerate() {
                let words = self.words(simd, span.skip::<S>(k), slot as usize);
                for_each_vector!(k < 8 => { unions = simd.or(unions, words[k]) });
                *planes = planes_of(simd, words);
            }
            let word = word as usize;
            let has = |bit: usize, k: usize| simd.and(planes[k][bit / 8 % 8], simd.load(&BIT_MASKS[bit % 8]));
            // The words of items come after those of options, so their sums are whole by then.
            if word >= matrix.open_start {
                for bit in set_bits(words[word].1) {
                    let row = &mut sizes[((word - matrix.open_start) * 64 + bit) * length..][..length];
                    for_each_vector!(k < N => {
                        let size = simd.least_bytes(simd.load(&row[k * S::WIDTH..]), splat_byte(simd, CLOSED - 1));
                        simd.store(simd.or(size, simd.equal_bytes(has(bit, k), zeros)), &mut row[k * S::WIDTH..]);
                    });
                }
                continue;
            }
            // These few nodes have far fewer options between them than the whole batch has.
            for bit in set_bits(simd.union(unions)) {
                let mut live = [zeros; N];
                for_each_vector!(k < N => { live[k] = simd.least_bytes(has(bit, k), ones) });
                for &item in &matrix.needs[(word - matrix.live_start) * 64 + bit] {
                    let start = item as usize * length;
                    // SAFETY: `needs` holds only items below `needy`, and each has a row, as was asserted above.
                    let row = unsafe { sizes.get_unchecked_mut(start..start + length) };
                    for_each_vector!(k < N => {
                        simd.store(simd.add_bytes(simd.load(&row[k * S::WIDTH..]), live[k]), &mut row[k * S::WIDTH..]);
                    });
                }
            }
        }
        if !matrix.counters.is_empty() {
            simd.run(
                #[inline(always)]
                || self.spare_lacking(simd, span, N, matrix, sizes),
            );
        }
    }

    /// An item that needs several options more cannot branch on its last few.
    #[inline(always)]
    fn spare_lacking<S: ByteSimd>(
        &self,
        simd: S,
        span: Span,
        vectors: usize,
        matrix: &BitMatrix,
        sizes: &mut [u64],
    ) {
        for (slot, counters) in matrix.counters.chunks(4).enumerate() {
            for k in 0..vectors {
                let planes = planes_of(simd, self.words(simd, span.skip::<S>(k), slot));
                // Where the item is open its count is below its least, and so all in the counter's low byte.
                for (counted, &counts) in counters.iter().zip(planes.iter().step_by(2)) {
                    if counted.bounds.min > 1 {
                        let row = &mut sizes[(counted.item as usize * vectors + k) * S::WIDTH..];
                        let lacking =
                            simd.subtract_bytes(splat_byte(simd, counted.bounds.min as u8 - 1), counts);
                        simd.store(simd.subtract_bytes(simd.load(row), lacking), row);
                    }
                }
            }
        }
    }

    /// A slot of as many nodes as a vector has bytes. Past the batch's end its last vector repeats.
    #[inline(always)]
    fn words<S: ByteSimd>(&self, simd: S, span: Span, slot: usize) -> [S::Vector; 8] {
        let mut words = [simd.splat(0); 8];
        for_each_vector!(k < 8 => {
            let lane = (span.first + k * S::WIDTH).min(span.end - S::WIDTH);
            let lanes = &self.state[lane / LANES * self.slots + slot].0;
            words[k] = simd.load(&lanes[lane % LANES / S::WIDTH * S::WIDTH..]);
        });
        words
    }

    /// For each vector: the low and the high byte of the best item's place, and its size.
    #[inline(always)]
    fn least_of_class<S: ByteSimd, const N: usize>(
        &self,
        simd: S,
        class: usize,
        sizes: &[u64],
    ) -> [[S::Vector; 3]; N] {
        let length = N * S::WIDTH;
        let closed = simd.splat(SATISFIED);
        let mut best = [[closed; 3]; N];
        let mut place = class;
        while place < self.open.len() {
            // Places that share their high byte, which so stays out of the registers.
            let high = place >> 8;
            let open = &self.open[..self.open.len().min((high + 1) << 8)];
            let mut lows = [closed; N];
            let mut leasts = [closed; N];
            for_each_vector!(k < N => { [lows[k], leasts[k]] = [best[k][0], best[k][2]] });
            while let Some(&OpenItem { item, .. }) = open.get(place) {
                let row = &sizes[item as usize * length..][..length];
                let low = splat_byte(simd, place as u8);
                for_each_vector!(k < N => {
                    let least = simd.least_bytes(simd.load(&row[k * S::WIDTH..]), leasts[k]);
                    lows[k] = simd.select(simd.equal_bytes(least, leasts[k]), lows[k], low);
                    leasts[k] = least;
                });
                place += self.classes;
            }
            for_each_vector!(k < N => {
                let stays = simd.equal_bytes(leasts[k], best[k][2]);
                best[k] = [lows[k], simd.select(stays, best[k][1], splat_byte(simd, high as u8)), leasts[k]];
            });
        }
        best
    }

    /// Turns one vector of bytes back into a key for each node.
    #[inline(always)]
    fn store_keys<S: ByteSimd>(
        &mut self,
        simd: S,
        span: Span,
        class: usize,
        [low, high, size]: [S::Vector; 3],
    ) {
        let rest = simd.equal_bytes(size, splat_byte(simd, CLOSED));
        let planes = [low, high, size, rest, rest, rest, rest, rest];
        let keys = shuffled(simd, shuffled(simd, shuffled(simd, planes)));
        for_each_vector!(k < 8 => {
            let lane = span.first + k * S::WIDTH;
            if lane < span.end {
                let within = lane % LANES / S::WIDTH * S::WIDTH;
                let overall = &mut self.keys[lane / LANES].0[within..];
                simd.store(if class == 0 { keys[k] } else { simd.lesser(keys[k], simd.load(overall)) }, overall);
                if self.classes > 1 {
                    simd.store(keys[k], &mut self.class_keys[lane / LANES * self.classes + class].0[within..]);
                }
            }
        });
    }
}
