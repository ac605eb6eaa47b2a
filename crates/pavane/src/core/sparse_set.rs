//! A set of small numbers with constant-time changes, which remembers the order of removals.

/// A subset of `0..n`. Its members come first in `order`, then the others, latest removal first.
#[derive(Clone, Debug)]
pub(crate) struct SparseSet {
    order: Vec<u32>,
    places: Vec<u32>,
    len: usize,
}

impl SparseSet {
    pub fn full(n: usize) -> Self {
        let order: Vec<u32> = (0..n as u32).collect();
        Self { places: order.clone(), order, len: n }
    }

    pub fn empty(n: usize) -> Self {
        Self { len: 0, ..Self::full(n) }
    }

    /// Takes back the latest removal, where nothing was inserted.
    #[inline]
    pub fn undo_remove(&mut self) {
        self.len += 1;
    }

    #[inline]
    pub fn members(&self) -> &[u32] {
        &self.order[..self.len]
    }

    /// The numbers that are not members. If none was inserted, the latest removal is first.
    #[inline]
    pub fn removed(&self) -> &[u32] {
        &self.order[self.len..]
    }

    #[inline]
    pub fn contains(&self, number: u32) -> bool {
        (self.places[number as usize] as usize) < self.len
    }

    /// Adds a number that is not a member.
    #[inline]
    pub fn insert(&mut self, number: u32) {
        debug_assert!(!self.contains(number));
        self.move_to(number, self.len);
        self.len += 1;
    }

    /// Removes a member.
    #[inline]
    pub fn remove(&mut self, number: u32) {
        debug_assert!(self.contains(number));
        self.len -= 1;
        self.move_to(number, self.len);
    }

    #[inline]
    fn move_to(&mut self, number: u32, place: usize) {
        let old = self.places[number as usize];
        let other = self.order[place];
        self.order[old as usize] = other;
        self.places[other as usize] = old;
        self.order[place] = number;
        self.places[number as usize] = place as u32;
    }
}
