//! How many vertices a cover can leave out: one of each clique in a partition, and one fewer for each set of cliques
//! that cannot all have one. Unit propagation finds such sets (Li and Quan, 2010).

use super::tuning::{LARGEST_PROBED, NEAR, REACH};
use crate::core::bitset::Set;

pub(super) struct Cliques<const W: usize> {
    members: Vec<Set<W>>,
    /// By vertex: its clique, and the vertex whose being left out has ruled that out for it.
    clique_of: Vec<u16>,
    ruled_out_by: Vec<u16>,
    /// By clique: how many of its vertices may be left out, before and during a propagation.
    sizes: Vec<u16>,
    counts: Vec<u16>,
    /// The vertices of the cliques that are in no set yet.
    unused: Set<W>,
    /// The free vertices, those with fewest neighbours first, and scratch space for sorting them.
    ranked: Vec<u16>,
    buckets: Vec<u16>,
    /// The cliques that have one vertex left.
    queue: Vec<u16>,
    pub work: usize,
}

impl<const W: usize> Cliques<W> {
    pub fn new(vertices: usize) -> Self {
        Self {
            members: Vec::new(),
            clique_of: vec![0; vertices],
            ruled_out_by: vec![0; vertices],
            sizes: Vec::new(),
            counts: Vec::new(),
            unused: Set::EMPTY,
            ranked: vec![0; vertices],
            buckets: vec![0; vertices + 1],
            queue: vec![0; vertices + 1],
            work: 0,
        }
    }

    /// At most so many of the free vertices are left out. It stops at `enough`, or once that is out of reach.
    #[inline(always)]
    pub fn bound(&mut self, neighbours: &[Set<W>], degrees: &[u16], free: Set<W>, enough: usize) -> usize {
        self.rank(degrees, free);
        self.partition(neighbours, free);

        let mut most = self.members.len();
        if most <= enough || (most - enough) * REACH > most {
            return most;
        }
        self.unused = free;
        for size in 1..=LARGEST_PROBED {
            for clique in (0..self.members.len()).rev() {
                if self.sizes[clique] != size || (self.members[clique] & self.unused).is_empty() {
                    continue;
                }
                let mut set = self.members[clique];
                let fails = self.members[clique]
                    .iter()
                    .all(|vertex| self.conflict(neighbours, vertex).map(|found| set = set | found).is_some());
                if fails {
                    self.unused = self.unused - set;
                    most -= 1;
                    if most <= enough {
                        return most;
                    }
                }
            }
            if most - enough > NEAR {
                break;
            }
        }
        most
    }

    #[inline(always)]
    fn rank(&mut self, degrees: &[u16], free: Set<W>) {
        let count = free.len();
        self.buckets[..=count].fill(0);
        for vertex in free.iter() {
            self.buckets[degrees[vertex] as usize + 1] += 1;
        }
        for degree in 1..count {
            self.buckets[degree] += self.buckets[degree - 1];
        }
        for vertex in free.iter() {
            let place = &mut self.buckets[degrees[vertex] as usize];
            self.ranked[*place as usize] = vertex as u16;
            *place += 1;
        }
    }

    /// Grows cliques from the vertices with the fewest neighbours: first those of three or more, then the rest.
    #[inline(always)]
    fn partition(&mut self, neighbours: &[Set<W>], free: Set<W>) {
        self.members.clear();
        self.sizes.clear();
        let mut left = free;
        for wants_triangle in [true, false] {
            for &first in &self.ranked[..free.len()] {
                if !left.contains(first as usize) {
                    continue;
                }
                let mut candidates = left & neighbours[first as usize];
                if wants_triangle {
                    self.work += 10 + 2 * candidates.len();
                    candidates =
                        candidates & candidates.iter().fold(Set::EMPTY, |all, it| all | neighbours[it]);
                    if candidates.is_empty() {
                        continue;
                    }
                }
                let mut clique = Set::EMPTY.with(first as usize);
                let key = |vertex: usize| (neighbours[vertex] & left).len() << 16 | vertex;
                while let Some(least) = candidates.iter().map(key).min() {
                    self.work += 15 + (2 + W / 4) * candidates.len();
                    let vertex = usize::from(least as u16);
                    clique = clique.with(vertex);
                    candidates = candidates & neighbours[vertex];
                }
                for vertex in clique.iter() {
                    self.clique_of[vertex] = self.members.len() as u16;
                }
                left = left - clique;
                self.sizes.push(clique.len() as u16);
                self.members.push(clique);
            }
        }
        self.work += 15 * free.len();
    }

    /// Leaves a vertex out, and then each that is the last hope of its clique. If a clique ends with none, this gives
    /// the vertices of the cliques that are to blame.
    #[inline(always)]
    fn conflict(&mut self, neighbours: &[Set<W>], first: usize) -> Option<Set<W>> {
        self.counts.clone_from(&self.sizes);
        let own = self.members[self.clique_of[first] as usize];
        let mut hopeful = self.unused - own;
        let mut vertex = first;
        let mut next = 0;
        let mut end = 0;
        loop {
            let ruled_out = neighbours[vertex] & hopeful;
            hopeful = hopeful - ruled_out;
            self.work += 30 + W;
            for other in ruled_out.iter() {
                let clique = self.clique_of[other];
                self.ruled_out_by[other] = vertex as u16;
                self.counts[clique as usize] -= 1;
                match self.counts[clique as usize] {
                    0 => return Some(self.blame(clique, hopeful, own)),
                    count => {
                        self.queue[end] = clique;
                        end += usize::from(count == 1);
                    }
                }
            }
            if next == end {
                return None;
            }
            vertex = (self.members[self.queue[next] as usize] & hopeful).iter().next()?;
            next += 1;
        }
    }

    #[inline(always)]
    fn blame(&self, emptied: u16, hopeful: Set<W>, own: Set<W>) -> Set<W> {
        let mut unexplained = self.members[emptied as usize];
        let mut blamed = own | unexplained;
        while let Some(vertex) = unexplained.iter().next() {
            let cause = self.members[self.clique_of[self.ruled_out_by[vertex] as usize] as usize];
            unexplained = unexplained.without(vertex) | (cause - blamed - hopeful);
            blamed = blamed | cause;
        }
        blamed
    }
}
