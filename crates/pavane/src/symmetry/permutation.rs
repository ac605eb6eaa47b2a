//! Permutations that store only what they move, and orbits under them.

use std::hash::Hash;

use foldhash::HashSet;

use crate::Stop;
use crate::core::partition::Partition;

#[derive(Clone, Debug)]
pub(crate) struct Permutation {
    /// Pairs of a point and its image, ascending.
    moved: Vec<(u32, u32)>,
}

impl Permutation {
    pub fn new(pairs: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let mut moved: Vec<_> = pairs.into_iter().filter(|(from, to)| from != to).collect();
        moved.sort_unstable();
        Self { moved }
    }

    pub fn moved(&self) -> &[(u32, u32)] {
        &self.moved
    }

    pub fn apply(&self, point: u32) -> u32 {
        self.moved.binary_search_by_key(&point, |pair| pair.0).map_or(point, |place| self.moved[place].1)
    }

    /// The image of a set, ascending.
    pub fn apply_to_set(&self, set: &[u32]) -> Vec<u32> {
        let mut image: Vec<u32> = set.iter().map(|&point| self.apply(point)).collect();
        image.sort_unstable();
        image
    }
}

/// The orbits of `0..len`.
pub(crate) fn orbits(len: usize, generators: &[Permutation]) -> Partition {
    let mut orbits = Partition::new(len);
    for &(from, to) in generators.iter().flat_map(Permutation::moved) {
        orbits.join(from, to);
    }
    orbits
}

/// Everything that some generators make of one thing.
pub(crate) struct Orbit<T> {
    pub members: Vec<T>,
    /// For each member but the first, an earlier one and the generator that leads on from it.
    steps: Vec<(u32, u32)>,
}

impl<T: Clone + Eq + Hash> Orbit<T> {
    /// None if it has more than `limit` members. `act` charges its own work.
    pub fn of<G>(
        first: T,
        generators: &[G],
        limit: usize,
        mut act: impl FnMut(&G, &T) -> Result<T, Stop>,
    ) -> Result<Option<Self>, Stop> {
        let mut seen: HashSet<T> = [first.clone()].into_iter().collect();
        let mut orbit = Self { members: vec![first], steps: Vec::new() };
        let mut next = 0;
        while next < orbit.members.len() {
            for (generator, number) in generators.iter().zip(0..) {
                let image = act(generator, &orbit.members[next])?;
                if seen.insert(image.clone()) {
                    orbit.members.push(image);
                    orbit.steps.push((next as u32, number));
                }
            }
            next += 1;
            if orbit.members.len() > limit {
                return Ok(None);
            }
        }
        Ok(Some(orbit))
    }

    /// The generators that take the first member to this one, the last first.
    pub fn word(&self, mut member: usize) -> Vec<usize> {
        let mut word = Vec::new();
        while let Some(&(earlier, generator)) = member.checked_sub(1).map(|step| &self.steps[step]) {
            word.push(generator as usize);
            member = earlier as usize;
        }
        word
    }
}
