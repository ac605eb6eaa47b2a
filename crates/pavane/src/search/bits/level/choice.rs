//! Finds each node's item with the fewest branches, and lists those branches.

use super::{
    Branch, LANES, Lanes, Level, OpenItem, SATISFIED, SHORT, Scratch, WIDEST, counter_value, for_each_vector,
    room,
};
use crate::core::bitset::set_bits;
use crate::search::bits::matrix::{BitMatrix, NO_COUNTER, Piece};
use crate::search::bits::vector::{Simd, with_bytes};

impl Level {
    /// Finds each node's key: by bytes where there are nodes enough and bytes hold the sizes, and else by words.
    #[inline(always)]
    pub(super) fn choose_all<S: Simd>(
        &mut self,
        simd: S,
        nodes: usize,
        matrix: &BitMatrix,
        scratch: &mut Scratch,
    ) {
        let first =
            with_bytes!(matrix.kernel, bytes => self.tally_all(bytes, nodes, matrix, scratch)).unwrap_or(0);
        simd.run(
            #[inline(always)]
            || {
                for lane in (first..nodes).step_by(4 * S::WIDTH) {
                    match (nodes - lane).div_ceil(S::WIDTH) {
                        1 => self.choose::<S, 1>(simd, lane, matrix),
                        2 => self.choose::<S, 2>(simd, lane, matrix),
                        _ => self.choose::<S, 4>(simd, lane, matrix),
                    }
                }
            },
        );
    }

    /// Finds the item with the fewest branches, in `N` vectors of nodes from `first` on.
    #[inline(always)]
    fn choose<S: Simd, const N: usize>(&mut self, simd: S, first: usize, matrix: &BitMatrix) {
        let state = &self.state[first / LANES * self.slots..][..self.slots];
        let lane = first % LANES / (4 * S::WIDTH) * (4 * S::WIDTH);
        let mut overall = [simd.splat(SATISFIED); N];
        for class in 0..self.classes {
            let best = self.best_of_class::<S, N>(simd, state, lane, class, matrix);
            for_each_vector!(k < N => {
                simd.store(
                    best[k],
                    &mut self.class_keys[first / LANES * self.classes + class].0[lane + k * S::WIDTH..],
                );
                overall[k] = simd.lesser(overall[k], best[k]);
            });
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
        matrix: &BitMatrix,
    ) -> [S::Vector; N] {
        let mut best = [simd.splat(SATISFIED); N];
        let mut place = class;
        while let Some(&OpenItem { item, slot, start, end }) = self.open.get(place) {
            let mut sizes = [simd.splat(0); N];
            let mut rest = &self.pieces[start as usize..end as usize];
            loop {
                let (run, later) = rest.split_at(rest.len().min(S::TALLIES));
                let mut tallies = [simd.splat(0); N];
                for piece in run {
                    let live = &state[piece.slot as usize].0[lane..];
                    for_each_vector!(k < N => {
                        tallies[k] = simd.tally(tallies[k], simd.load(&live[k * S::WIDTH..]), piece.mask);
                    });
                }
                for_each_vector!(k < N => {
                    sizes[k] = simd.add(sizes[k], simd.total(tallies[k]));
                });
                if later.is_empty() {
                    break;
                }
                rest = later;
            }
            if !matrix.counters.is_empty() && matrix.counter_of[item as usize] != NO_COUNTER {
                let counter = matrix.counter_of[item as usize] as usize;
                let mut words = [0; WIDEST];
                let counts = &state[counter / 4].0[lane..];
                let min = u64::from(matrix.counters[counter].bounds.min);
                for (k, sizes) in sizes.iter_mut().enumerate() {
                    simd.store(*sizes, &mut words);
                    for (size, &counts) in words.iter_mut().zip(&counts[k * S::WIDTH..][..S::WIDTH]) {
                        *size = (*size + 1 + counter_value(counts, counter)).saturating_sub(min) & 0xffff;
                    }
                    *sizes = simd.load(&words);
                }
            }
            let open = &state[slot as usize].0[lane..];
            for_each_vector!(k < N => {
                best[k] = simd.improve(
                    best[k],
                    sizes[k],
                    place as u64,
                    simd.load(&open[k * S::WIDTH..]),
                    1 << (item % 64),
                );
            });
            place += self.classes;
        }
        best
    }

    /// Lists the solutions and the children. Each pass writes first and then decides whether to keep
    /// what it wrote, because a jump that depends on a node is mispredicted half the time.
    #[inline(always)]
    pub(super) fn branch<S: Simd>(
        &mut self,
        simd: S,
        nodes: usize,
        matrix: &BitMatrix,
        scratch: &mut Scratch,
    ) {
        let litters = room(&mut scratch.litters, nodes * self.slots + 1, (0, 0));
        let mut count = 0;
        let open = &self.open[..];
        let pieces = &self.pieces[..];
        let longest = self.longest;
        let first_word = matrix.live_start as u32;
        self.solved.clear();
        self.families = 0;
        for (chunk, keys) in self.keys[..nodes.div_ceil(LANES)].iter().enumerate() {
            let mut unsolved = 0;
            let mut living = 0;
            for half in [0, LANES / 2] {
                for_each_vector!(k < LANES / 2 / S::WIDTH => {
                    let lane = half + k * S::WIDTH;
                    let keys = simd.load(&keys.0[lane..]);
                    unsolved |= simd.above(keys, -1) << lane;
                    living |= simd.above(keys, 0xffff) << lane;
                });
            }
            let real = u32::MAX >> (LANES * (chunk + 1)).saturating_sub(nodes);
            self.families += (living & real).count_ones() as usize;
            self.solved.push(!unsolved & real);
            let state = &self.state[chunk * self.slots..][..self.slots];
            let mut add = |lane: usize, Piece { mask, word, slot }: Piece| {
                // SAFETY: pieces name only slots of this level. A node keeps at most one litter for each slot, and
                // there is room for one more. Debug builds, and so all tests, check both.
                let (words, litter) =
                    unsafe { (state.get_unchecked(slot as usize), litters.get_unchecked_mut(count)) };
                let bits = words.0[lane % LANES] & mask;
                *litter = (((chunk * LANES + lane) << 16) as u32 | (word - first_word) << 6, bits);
                count += usize::from(bits != 0);
            };
            for lane in set_bits((living & real).into()) {
                let OpenItem { start, end, .. } = open[keys.0[lane % LANES] as u16 as usize];
                if longest > SHORT {
                    for &piece in pieces[start as usize..end as usize].iter() {
                        add(lane, piece);
                    }
                    continue;
                }
                let run = &pieces[start as usize..][..SHORT];
                for_each_vector!(k < SHORT => {
                    if k < longest {
                        let mask = run[k].mask & u64::from(k as u32 >= end - start).wrapping_sub(1);
                        add(lane, Piece { mask, ..run[k] });
                    }
                });
            }
            for lane in set_bits(if matrix.has_optional { (!unsolved & real).into() } else { 0 }) {
                let live = self.used.iter().filter(|used| (used.1 as usize) < matrix.open_start);
                for &(slot, word) in live {
                    add(lane, Piece { mask: u64::MAX, word, slot });
                }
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
            let run = &mut branches[at..][..N];
            for_each_vector!(k < N => {
                run[k] = Branch(base.wrapping_add(bits.trailing_zeros()));
                bits &= bits.wrapping_sub(1);
            });
            at += N;
            if at >= next {
                break;
            }
        }
    }
}
