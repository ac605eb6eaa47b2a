//! The open nodes of one search tree.
//!
//! The search is a hybrid of best-first and depth-first (Allouche and others, 2015): a thread takes the node
//! with the lowest bound, dives under it for a while, and puts back what it has not reached. The same pool
//! therefore raises the bound, feeds the threads and fills a checkpoint.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::program::Heritage;

/// A subproblem: the solutions that hold `chosen` and otherwise only `free` options.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(super) struct Node {
    pub chosen: Vec<u32>,
    #[serde(with = "words")]
    pub free: FixedBitSet,
    /// None of them costs less.
    pub bound: u128,
    /// A guess at its share of the whole tree.
    pub weight: f64,
    #[serde(skip)]
    pub heritage: Option<Arc<Heritage>>,
}

impl Node {
    pub fn new(chosen: Vec<u32>, free: impl Iterator<Item = u32>, options: usize) -> Self {
        let mut set = FixedBitSet::with_capacity(options);
        set.extend(free.map(|option| option as usize));
        Self { chosen, free: set, bound: 0, weight: 1.0, heritage: None }
    }

    pub fn free(&self) -> impl Iterator<Item = u32> {
        self.free.ones().map(|option| option as u32)
    }

    fn bytes(&self) -> usize {
        // A few nodes share each heritage.
        let shared = self.heritage.as_ref().map_or(0, |heritage| heritage.bytes() / 4);
        size_of::<Self>() + 4 * self.chosen.len() + self.free.len() / 8 + shared
    }
}

/// Stores a bit set as 32-bit words, which every machine and every JSON reader holds exactly.
mod words {
    use fixedbitset::FixedBitSet;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(set: &FixedBitSet, serializer: S) -> Result<S::Ok, S::Error> {
        let mut words = vec![0_u32; set.len().div_ceil(32)];
        set.ones().for_each(|member| words[member / 32] |= 1 << (member % 32));
        words.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<FixedBitSet, D::Error> {
        let words = Vec::<u32>::deserialize(deserializer)?;
        Ok((0..32 * words.len()).filter(|member| words[member / 32] >> (member % 32) & 1 == 1).collect())
    }
}

impl Ord for Node {
    fn cmp(&self, other: &Self) -> Ordering {
        other.bound.cmp(&self.bound).then(self.weight.total_cmp(&other.weight))
    }
}

impl PartialOrd for Node {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Node {}

#[derive(Default)]
pub(super) struct Tree {
    waiting: BinaryHeap<Node>,
    /// Nodes that came while memory was short. They go first and last in, first out, so they stay few.
    overflow: Vec<Node>,
    /// Nodes that threads are diving under, each with the least bound of what its dive has left.
    claimed: Vec<(Arc<Node>, u128)>,
    bytes: usize,
    /// The weight of what has been searched.
    pub searched: f64,
}

impl Tree {
    pub fn push(&mut self, node: Node) {
        self.bytes += node.bytes();
        self.waiting.push(node);
    }

    /// As [`Self::push`], but past `memory` bytes the search turns depth-first.
    pub fn push_within(&mut self, node: Node, memory: usize) {
        if self.bytes < memory { self.push(node) } else { self.overflow.push(node) }
    }

    /// Lets the root, if nothing has been done under it, start from a solved program.
    pub fn endow_root(&mut self, heritage: Option<Arc<Heritage>>) {
        if self.waiting.len() == 1
            && self.claimed.is_empty()
            && self.overflow.is_empty()
            && self.searched == 0.0
        {
            let root = self.waiting.pop().expect("one node waits");
            self.bytes = 0;
            self.push(Node { heritage, ..root });
        }
    }

    /// Whether a node is waiting that may hold something cheaper than `cutoff`.
    pub fn has_work(&self, cutoff: u128) -> bool {
        self.overflow.iter().chain(self.waiting.peek()).any(|node| node.bound < cutoff)
    }

    /// Takes the best node. It counts as open until it is released.
    pub fn claim(&mut self) -> Option<Arc<Node>> {
        let node =
            self.overflow.pop().or_else(|| self.waiting.pop().inspect(|node| self.bytes -= node.bytes()));
        let node = Arc::new(node?);
        self.claimed.push((Arc::clone(&node), node.bound));
        Some(node)
    }

    pub fn raise(&mut self, node: &Arc<Node>, bound: u128) {
        for (_, old) in self.claimed.iter_mut().filter(|(claimed, _)| Arc::ptr_eq(claimed, node)) {
            *old = bound.max(*old);
        }
    }

    pub fn release(&mut self, node: &Arc<Node>) {
        self.claimed.retain(|(claimed, _)| !Arc::ptr_eq(claimed, node));
    }

    /// The nodes that are waiting or claimed.
    pub fn open_nodes(&self) -> impl Iterator<Item = Node> {
        let claimed = self.claimed.iter().map(|(node, bound)| Node { bound: *bound, ..Node::clone(node) });
        self.waiting.iter().chain(&self.overflow).cloned().chain(claimed)
    }

    /// No solution that is still to be found costs less.
    pub fn bound(&self) -> u128 {
        let claimed = self.claimed.iter().map(|&(_, bound)| bound);
        claimed
            .chain(self.overflow.iter().chain(self.waiting.peek()).map(|node| node.bound))
            .min()
            .unwrap_or(u128::MAX)
    }
}
