//! The ways to the states of a sweep, which share their beginnings.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

/// No option, or no link.
pub(super) const NONE: u32 = u32::MAX;

/// A state, and one way to it.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub covered: u64,
    pub cost: u64,
    /// What its options add to the exact bound.
    pub extra: i64,
    /// Its options: one that this step added, and a link to the rest.
    pub latest: u32,
    pub link: u32,
}

#[derive(Default)]
pub(super) struct Paths {
    /// An option, and the link before it.
    links: Vec<(u32, u32)>,
    /// Beside `links`, if ways are compared: a hash of the set of options that ends there.
    hashes: Vec<u32>,
}

impl Paths {
    pub fn bytes(&self) -> usize {
        8 * self.links.capacity() + 4 * self.hashes.capacity()
    }

    /// Moves the label's latest option into a link.
    #[inline]
    pub fn link(&mut self, label: &mut Label, is_compared: bool) {
        if is_compared {
            self.hashes.push(self.hash(label));
        }
        self.links.push((std::mem::replace(&mut label.latest, NONE), label.link));
        label.link = self.links.len() as u32 - 1;
    }

    /// The options of a label that is linked.
    pub fn options(&self, label: &Label) -> Vec<u32> {
        let link = |link: u32| self.links.get(link as usize);
        std::iter::successors(link(label.link), |&&(_, before)| link(before))
            .map(|&(option, _)| option)
            .collect()
    }

    /// Leaves for each state the `depth` cheapest labels that differ as sets of options.
    pub fn keep_cheapest(&self, labels: &mut Vec<Label>, depth: usize) {
        labels.sort_by_cached_key(|label| (label.covered, label.cost, self.hash(label)));
        labels.dedup_by(|a, b| (a.covered, a.cost) == (b.covered, b.cost) && self.have_same_options(a, b));
        let mut state = None;
        let mut rank = 0;
        labels.retain(|label| {
            rank = if state.replace(label.covered) == Some(label.covered) { rank + 1 } else { 0 };
            rank < depth
        });
    }

    fn hash(&self, label: &Label) -> u32 {
        let earlier = self.hashes.get(label.link as usize).copied().unwrap_or(0);
        if label.latest == NONE {
            earlier
        } else {
            earlier ^ FixedState::default().hash_one(label.latest) as u32
        }
    }

    fn have_same_options(&self, a: &Label, b: &Label) -> bool {
        if self.hash(a) != self.hash(b) {
            return false;
        }
        let mut links = [a.link, b.link];
        let mut options = [a, b].map(|label| Vec::from_iter(Some(label.latest).filter(|&it| it != NONE)));
        // Back to where the two ways meet. A link comes after the one before it, and `NONE` wraps to the first.
        while links[0] != links[1] {
            let later = usize::from(links[1].wrapping_add(1) > links[0].wrapping_add(1));
            let (option, before) = self.links[links[later] as usize];
            options[later].push(option);
            links[later] = before;
        }
        for options in &mut options {
            options.sort_unstable();
        }
        options[0] == options[1]
    }
}
