//! All solutions as a graph of shared subproblems, for counts by option and for uniform draws.
//!
//! A node's solutions are those of its branches. A branch's are its options together with one solution
//! of each of its children. Children are made before their parents, and the last node is the root. No
//! node but that may lack solutions.

use crate::{BigUint, Meter, Stop};

#[derive(Default)]
pub(crate) struct Diagram {
    counts: Vec<BigUint>,
    count_bytes: usize,
    /// Each node's run of `words`.
    ends: Vec<usize>,
    /// For each branch: the number of options and of children, the options, the children.
    words: Vec<u32>,
}

/// Appends a branch to the words of a node that is being made.
pub(super) fn push_branch(words: &mut Vec<u32>, options: &[u32], children: &[u32]) {
    words.extend([options.len() as u32, children.len() as u32]);
    words.extend(options.iter().chain(children));
}

pub(crate) fn random_below(limit: &BigUint, random: &mut fastrand::Rng) -> BigUint {
    loop {
        let digits = limit.bits().div_ceil(32);
        let draw =
            BigUint::new((0..digits).map(|_| random.u32(..)).collect()) >> (32 * digits - limit.bits());
        if draw < *limit {
            return draw;
        }
    }
}

impl Diagram {
    /// Adds a node with the branches in `words`, and returns its number.
    pub fn add(&mut self, words: &[u32]) -> u32 {
        self.words.extend(words);
        self.ends.push(self.words.len());
        let node = self.counts.len() as u32;
        let count: BigUint = self.branches(node).map(|(_, children)| self.product(children)).sum();
        self.count_bytes += count.bits() as usize / 8;
        self.counts.push(count);
        node
    }

    /// An upper estimate, which allows for growing and for the pass from the root.
    pub fn bytes(&self) -> usize {
        140 * self.counts.len() + 2 * self.count_bytes + 4 * self.words.capacity()
    }

    fn branches(&self, node: u32) -> impl Iterator<Item = (&[u32], &[u32])> {
        let start = node.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        let mut words = &self.words[start..self.ends[node as usize]];
        std::iter::from_fn(move || {
            let &[options, children] = words.split_off(..2)? else { return None };
            Some((words.split_off(..options as usize)?, words.split_off(..children as usize)?))
        })
    }

    fn product(&self, children: &[u32]) -> BigUint {
        match children {
            [only] => self.counts[*only as usize].clone(),
            _ => children.iter().map(|&child| &self.counts[child as usize]).product(),
        }
    }

    pub fn count(&self) -> &BigUint {
        self.counts.last().expect("a root")
    }

    /// The solution at this place among all.
    pub fn solution(&self, rank: BigUint, meter: &mut Meter) -> Result<Vec<u32>, Stop> {
        let mut solution = Vec::new();
        let mut open = vec![(self.counts.len() as u32 - 1, rank)];
        while let Some((node, mut rank)) = open.pop() {
            for (options, children) in self.branches(node) {
                let count = self.product(children);
                meter.spend(30 + count.bits() / 32)?;
                if rank >= count {
                    rank -= count;
                    continue;
                }
                solution.extend(options);
                for &child in children {
                    open.push((child, &rank % &self.counts[child as usize]));
                    rank /= &self.counts[child as usize];
                }
                break;
            }
        }
        Ok(solution)
    }

    /// For each option, the solutions that hold it.
    pub fn uses(&self, options: usize, meter: &mut Meter) -> Result<Vec<BigUint>, Stop> {
        let mut uses = vec![BigUint::ZERO; options];
        // The number of ways to complete a solution of each node to one of the root.
        let mut ways = vec![BigUint::ZERO; self.counts.len() - 1];
        ways.push(1u8.into());
        while let Some(own) = ways.pop() {
            for (options, children) in self.branches(ways.len() as u32) {
                let through = &own * self.product(children);
                meter.spend(100 + through.bits())?;
                for &option in options {
                    uses[option as usize] += &through;
                }
                match children {
                    [only] => ways[*only as usize] += &own,
                    _ => {
                        for &child in children {
                            ways[child as usize] += &through / &self.counts[child as usize];
                        }
                    }
                }
            }
        }
        Ok(uses)
    }
}
