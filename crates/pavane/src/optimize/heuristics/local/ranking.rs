//! The least of many keys that change far more often than the least is asked for.
//!
//! A tree in which each node's key is at most its children's. A key that falls is passed up at once, which
//! seldom goes far. One that rises leaves its parents too low, until a search for the least trips over them.

/// The children of a node fill one cache line.
const ARITY: usize = 8;
const ROOT: usize = 1;
/// The key of what is not ranked.
pub(super) const ABSENT: u64 = u64::MAX;

pub(super) struct Ranking {
    /// The children of node `n` are `lines[n]`.
    lines: Vec<Line>,
    first_leaf: usize,
    /// The nodes that searches have looked at, since the caller last took this count.
    pub visits: u64,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line([u64; ARITY]);

impl Ranking {
    pub fn new(count: usize) -> Self {
        let mut first_leaf = ARITY;
        while first_leaf < count {
            first_leaf *= ARITY;
        }
        let lines = vec![Line([ABSENT; ARITY]); (first_leaf + count.max(1)).div_ceil(ARITY)];
        Self { lines, first_leaf, visits: 0 }
    }

    #[inline(always)]
    fn key(&mut self, node: usize) -> &mut u64 {
        &mut self.lines[node / ARITY].0[node % ARITY]
    }

    /// Sets a key that is no less than it was.
    #[inline(always)]
    pub fn raise(&mut self, member: u32, key: u64) {
        *self.key(self.first_leaf + member as usize) = key;
    }

    /// Sets any key.
    #[inline(always)]
    pub fn set(&mut self, member: u32, key: u64) {
        self.raise(member, key);
        let mut node = (self.first_leaf + member as usize) / ARITY;
        while node > ROOT && *self.key(node) > key {
            *self.key(node) = key;
            node /= ARITY;
        }
    }

    /// A member with the least key. The lowest three bits of keys do not count.
    #[inline(always)]
    pub fn least(&mut self) -> Option<u32> {
        const LOW_BITS: u64 = ARITY as u64 - 1;
        let mut node = ROOT;
        while node < self.first_leaf {
            self.visits += 1;
            // With the child's place in those bits, no branch is needed to find it.
            let places = (0..).zip(self.lines[node].0);
            let least = places.fold(ABSENT, |least, (place, key)| least.min(key & !LOW_BITS | place));
            if node == ROOT && least | LOW_BITS == ABSENT {
                return None;
            }
            if node > ROOT && least & !LOW_BITS > *self.key(node) {
                *self.key(node) = least & !LOW_BITS;
                node /= ARITY;
            } else {
                node = ARITY * node + (least & LOW_BITS) as usize;
            }
        }
        Some((node - self.first_leaf) as u32)
    }
}
