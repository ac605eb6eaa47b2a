//! The open nodes of one search tree.
//!
//! The search is a hybrid of best-first and depth-first (Allouche and others, 2015): a thread takes the node
//! with the lowest bound, dives under it for a while, and puts back what it has not reached. The same queue
//! therefore raises the bound, feeds the threads and fills a checkpoint.

use std::collections::BinaryHeap;
use std::sync::Arc;

use super::node::OpenNode;
use crate::Limits;
use crate::optimize::lp::program::WarmStart;
use crate::optimize::memory::fits;

#[derive(Default)]
pub(crate) struct NodeQueue {
    waiting: BinaryHeap<OpenNode>,
    /// Nodes that came while memory was short. They go first and last in, first out, so they stay few.
    overflow: Vec<OpenNode>,
    /// Nodes that threads are diving under, each with the least bound of what its dive has left.
    claimed: Vec<(Arc<OpenNode>, u128)>,
    /// Of the nodes that wait, and of those that overflow.
    bytes: usize,
    overflow_bytes: usize,
    /// The weight of what has been searched.
    pub searched: f64,
}

impl NodeQueue {
    pub fn push(&mut self, node: OpenNode) {
        self.bytes += node.bytes();
        self.waiting.push(node);
    }

    /// As [`Self::push`], but once memory is short the search turns depth-first.
    pub fn push_within(&mut self, node: OpenNode, limits: &Limits) {
        if fits(self.bytes, limits) {
            self.push(node);
        } else {
            self.overflow_bytes += node.bytes();
            self.overflow.push(node);
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes + self.overflow_bytes
    }

    /// Lets the root, if nothing has been done under it, start from a solved program.
    pub fn warm_root(&mut self, warm_start: Option<Arc<WarmStart>>) {
        if self.waiting.len() == 1
            && self.claimed.is_empty()
            && self.overflow.is_empty()
            && self.searched == 0.0
        {
            let root = self.waiting.pop().expect("one node waits");
            self.bytes = 0;
            self.push(OpenNode { warm_start, ..root });
        }
    }

    /// Whether a node is waiting that may hold something cheaper than `cutoff`.
    pub fn has_work(&self, cutoff: u128) -> bool {
        self.overflow.iter().chain(self.waiting.peek()).any(|node| node.bound < cutoff)
    }

    /// Takes the best node. It counts as open until it is released.
    pub fn claim(&mut self) -> Option<Arc<OpenNode>> {
        let latest = self.overflow.pop().inspect(|node| self.overflow_bytes -= node.bytes());
        let node = latest.or_else(|| self.waiting.pop().inspect(|node| self.bytes -= node.bytes()));
        let node = Arc::new(node?);
        self.claimed.push((Arc::clone(&node), node.bound));
        Some(node)
    }

    pub fn raise(&mut self, node: &Arc<OpenNode>, bound: u128) {
        for (_, old) in self.claimed.iter_mut().filter(|(claimed, _)| Arc::ptr_eq(claimed, node)) {
            *old = bound.max(*old);
        }
    }

    pub fn release(&mut self, node: &Arc<OpenNode>) {
        self.claimed.retain(|(claimed, _)| !Arc::ptr_eq(claimed, node));
    }

    /// The nodes that are waiting or claimed.
    pub fn open_nodes(&self) -> impl Iterator<Item = OpenNode> {
        let claimed =
            self.claimed.iter().map(|(node, bound)| OpenNode { bound: *bound, ..OpenNode::clone(node) });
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
