//! Where the nodes go that a dive does not reach: back into its tree, or nowhere.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

use super::effort::{Effort, Technique};
use crate::Limits;
use crate::optimize::lp::program::WarmStart;
use crate::optimize::tree::dive::Frontier;
use crate::optimize::tree::node::OpenNode;

/// Puts them back into the tree.
pub(super) struct Requeue<'a> {
    pub effort: &'a Mutex<Effort>,
    pub tree: Technique,
    pub node: &'a Arc<OpenNode>,
    pub option_count: usize,
    pub idle_threads: &'a AtomicUsize,
    pub limits: &'a Limits,
    pub warm_start: OnceCell<Arc<WarmStart>>,
    pub is_unreduced: Cell<bool>,
}

impl Frontier for Requeue<'_> {
    fn raise(&self, bound: u128) {
        self.effort.lock().tree(self.tree).raise(self.node, bound);
    }

    fn keep_warm_start(&self, make: &dyn Fn() -> WarmStart) {
        self.warm_start.get_or_init(|| make().into());
    }

    fn keep_unreduced(&self) {
        self.is_unreduced.set(true);
    }

    fn wants_node(&self, overdue: bool) -> bool {
        overdue || self.idle_threads.load(Ordering::Relaxed) > 0
    }

    fn take(&self, chosen: Vec<u32>, free: &mut dyn Iterator<Item = u32>, bound: u128, weight: f64) -> bool {
        let warm_start = self.warm_start.get().cloned();
        let node = OpenNode::new(chosen, free, self.option_count);
        let node = OpenNode { bound, weight, warm_start, is_unreduced: self.is_unreduced.get(), ..node };
        self.effort.lock().tree(self.tree).push_within(node, self.limits);
        true
    }
}

/// Ends a dive at its budget, and notes the bound on all of it.
#[derive(Default)]
pub(super) struct Discard {
    pub bound: Cell<u128>,
    /// `None` if it is not wanted.
    pub warm_start: Option<OnceCell<WarmStart>>,
}

impl Frontier for Discard {
    fn raise(&self, bound: u128) {
        self.bound.set(bound.max(self.bound.get()));
    }

    fn keep_warm_start(&self, make: &dyn Fn() -> WarmStart) {
        if let Some(kept) = &self.warm_start {
            kept.get_or_init(make);
        }
    }

    fn wants_node(&self, overdue: bool) -> bool {
        overdue
    }

    fn take(&self, _: Vec<u32>, _: &mut dyn Iterator<Item = u32>, _: u128, _: f64) -> bool {
        false
    }
}
