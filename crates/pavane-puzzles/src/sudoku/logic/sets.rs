//! Sets of a graph's options, as rows of bits.

/// The options left in a hard 9x9 puzzle fit one block, and the compiler makes vectors of it.
type Block = [u64; WORDS];
const WORDS: usize = 4;
const BITS: usize = 64 * WORDS;

pub(super) type Set = [Block];

/// Sets over the same options.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Table {
    width: usize,
    blocks: Vec<Block>,
}

impl Table {
    pub(super) fn new(rows: usize, options: usize) -> Self {
        let width = options.div_ceil(BITS);
        Self { width, blocks: vec![[0; WORDS]; rows * width] }
    }

    pub(super) fn bytes(rows: usize, options: usize) -> usize {
        rows * options.div_ceil(BITS) * size_of::<Block>()
    }
}

impl std::ops::Index<usize> for Table {
    type Output = Set;

    #[inline]
    fn index(&self, row: usize) -> &Set {
        &self.blocks[row * self.width..][..self.width]
    }
}

impl std::ops::IndexMut<usize> for Table {
    #[inline]
    fn index_mut(&mut self, row: usize) -> &mut Set {
        &mut self.blocks[row * self.width..][..self.width]
    }
}

pub(super) trait Bits {
    fn has(&self, option: usize) -> bool;
    fn put(&mut self, option: usize);
    fn strike(&mut self, option: usize);
    fn wipe(&mut self);
    fn unite(&mut self, other: &Set);
    fn intersect(&mut self, other: &Set);
    fn meets(&self, other: &Set) -> bool;
    fn is_within(&self, other: &Set) -> bool;
    fn shared<'a>(&'a self, other: &'a Set) -> Shared<'a>;

    fn members(&self) -> Shared<'_>;
}

impl Bits for Set {
    #[inline]
    fn has(&self, option: usize) -> bool {
        self.as_flattened()[option / 64] >> (option % 64) & 1 == 1
    }

    #[inline]
    fn put(&mut self, option: usize) {
        self.as_flattened_mut()[option / 64] |= 1 << (option % 64);
    }

    #[inline]
    fn strike(&mut self, option: usize) {
        self.as_flattened_mut()[option / 64] &= !(1 << (option % 64));
    }

    #[inline]
    fn wipe(&mut self) {
        self.fill([0; WORDS]);
    }

    #[inline]
    fn unite(&mut self, other: &Set) {
        for (own, other) in self.iter_mut().zip(other) {
            *own = std::array::from_fn(|word| own[word] | other[word]);
        }
    }

    #[inline]
    fn intersect(&mut self, other: &Set) {
        for (own, other) in self.iter_mut().zip(other) {
            *own = std::array::from_fn(|word| own[word] & other[word]);
        }
    }

    #[inline]
    fn meets(&self, other: &Set) -> bool {
        self.iter()
            .zip(other)
            .any(|(own, other)| (0..WORDS).fold(0, |any, word| any | own[word] & other[word]) != 0)
    }

    #[inline]
    fn is_within(&self, other: &Set) -> bool {
        self.iter()
            .zip(other)
            .all(|(own, other)| (0..WORDS).fold(0, |any, word| any | own[word] & !other[word]) == 0)
    }

    #[inline]
    fn shared<'a>(&'a self, other: &'a Set) -> Shared<'a> {
        Shared { sets: [self.as_flattened(), other.as_flattened()], next: 0, word: 0 }
    }

    #[inline]
    fn members(&self) -> Shared<'_> {
        self.shared(self)
    }
}

/// The options in both of two sets, ascending.
pub(super) struct Shared<'a> {
    sets: [&'a [u64]; 2],
    next: usize,
    word: u64,
}

impl Iterator for Shared<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.word == 0 {
            self.word = self.sets[0].get(self.next)? & self.sets[1][self.next];
            self.next += 1;
        }
        let bit = self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some((self.next - 1) * 64 + bit)
    }
}
