//! Depth-first branch and bound, for any way to bound and branch.

use std::collections::VecDeque;

use super::node::OpenNode;
use super::tuning::{
    FEWEST_HANDED_BACK, HANDED_BACK_OPTIONS, LEAST_BETWEEN_OFFERS, LONGEST_DIVE, WORK_PER_LEVEL,
};
use crate::Stop;
use crate::optimize::context::Context;
use crate::optimize::lp::program::WarmStart;
use crate::optimize::memory::room;

/// What a brancher made of its current node.
pub(crate) enum Branched<Sibling> {
    Closed,
    /// The brancher has moved to one child, and `other` is the second.
    Split {
        other: Sibling,
        /// No solution under either child costs less.
        bound: u128,
        /// A guess at the first child's share of the work.
        share: f64,
    },
}

pub(crate) trait Brancher {
    /// A node put off until later.
    type Sibling;

    /// Bounds the current node, and closes or splits it.
    fn step(&mut self, context: &mut Context) -> Result<Branched<Self::Sibling>, Stop>;

    /// Moves to the latest node put off, which lacks the option that its parent branched on.
    fn resume(&mut self, open: Self::Sibling);

    /// The taken and the free options of a node put off, or else of the current one.
    fn describe(&self, open: Option<&Self::Sibling>) -> (Vec<u32>, Vec<u32>);
}

/// The tree that a dive belongs to.
pub(crate) trait Frontier {
    /// Everything that the dive has yet to search costs at least this.
    fn raise(&self, bound: u128);

    /// Offers what the nodes that the dive hands back can start from.
    fn keep_warm_start(&self, warm_start: &dyn Fn() -> WarmStart);

    /// Says that the nodes that the dive hands back are [unreduced](OpenNode::is_unreduced).
    fn keep_unreduced(&self) {}

    /// Whether the dive should hand back a node, given whether it has used its budget.
    fn wants_node(&self, overdue: bool) -> bool;

    /// Takes a node. Gives `false` to end the dive there.
    fn take(&self, chosen: Vec<u32>, free: &mut dyn Iterator<Item = u32>, bound: u128, weight: f64) -> bool;
}

/// How long a dive goes on: for `slice`, or `patience` times the work of setting up if that is more.
#[derive(Clone, Copy)]
pub(crate) struct DiveBudget {
    pub slice: u64,
    pub patience: u64,
}

/// A node that was put off, its bound and its weight.
struct Deferred<S> {
    sibling: S,
    bound: u128,
    weight: f64,
}

/// Searches the context's matrix, which stands for `root`. Gives the weight of what it searched itself, or `None`
/// if the frontier ended it.
pub(crate) fn dive<B: Brancher>(
    mut brancher: B,
    context: &mut Context,
    root: &OpenNode,
    frontier: &dyn Frontier,
    budget: DiveBudget,
) -> Result<Option<f64>, Stop> {
    let origin = &context.matrix.origin;
    let hand_back = |(taken, free): (Vec<u32>, Vec<u32>), bound, weight| {
        let mut free = free.into_iter().map(|option| origin.options[option as usize]);
        frontier.take(origin.lift(taken).collect(), &mut free, bound, weight)
    };
    let mut stack: VecDeque<Deferred<B::Sibling>> = VecDeque::new();
    let mut searched = 0.0;
    let mut bound = root.bound;
    let mut weight = root.weight;
    let mut raised = root.bound;
    let mut first_work = None;
    let mut next_offer = 0;
    loop {
        context.meter.nodes += 1;
        match brancher.step(context)? {
            Branched::Split { other, bound: found, share } => {
                bound = bound.max(found.saturating_add(origin.paid));
                stack.push_back(Deferred { sibling: other, bound, weight: weight * (1.0 - share) });
                weight *= share;
            }
            Branched::Closed => loop {
                searched += weight;
                let Some(next) = stack.pop_back() else { return Ok(Some(searched)) };
                bound = next.bound;
                weight = next.weight;
                brancher.resume(next.sibling);
                if bound < context.cutoff() + origin.paid {
                    break;
                }
            },
        }
        let work = context.meter.work();
        if work < next_offer {
            continue;
        }
        let set_up = *first_work.get_or_insert(work.max(1));
        let deadline = set_up + (budget.patience * set_up).min(set_up + LONGEST_DIVE).max(budget.slice);
        next_offer = work + (deadline / 16).min(set_up).max(LEAST_BETWEEN_OFFERS);
        let least = stack.front().map_or(bound, |oldest| oldest.bound);
        if least > raised {
            raised = least;
            frontier.raise(least);
        }
        // Whoever takes a node must set up again. So nodes go one at a time, the largest first, in the hope
        // that the small ones get finished here, and all at once only when that takes too long.
        let late = deadline + deadline / 2;
        let depth = stack.len();
        let most = most_to_hand_back(context, depth);
        let may_merge = !context.is_streaming() && work >= late + WORK_PER_LEVEL * depth as u64;
        let is_late = work >= late && (depth <= most || may_merge);
        let leaving = if is_late { most } else { usize::from(frontier.wants_node(work >= deadline)) };
        for node in stack.drain(..leaving.min(depth)) {
            if !hand_back(brancher.describe(Some(&node.sibling)), node.bound, node.weight) {
                return Ok(None);
            }
        }
        if is_late {
            let mut rest = brancher.describe(None);
            // Spelled out, the nodes beside a deep path would take quadratic room. So they go back as one.
            if let Some(oldest) = stack.front() {
                rest = parent(brancher.describe(Some(&oldest.sibling)), &rest.0);
                bound = oldest.bound;
                weight += stack.iter().map(|node| node.weight).sum::<f64>();
            }
            return Ok(hand_back(rest, bound, weight).then_some(searched));
        }
    }
}

/// How many nodes, up to `depth`, there are time and memory to hand back.
fn most_to_hand_back(context: &Context, depth: usize) -> usize {
    let whole = context.whole;
    let bytes = size_of::<OpenNode>() + whole.option_count() / 8 + 4 * whole.item_count();
    let wanted = depth.min(HANDED_BACK_OPTIONS / (whole.option_count() + 1));
    (room(wanted * bytes, context.meter.limits()) / bytes).max(FEWEST_HANDED_BACK)
}

/// The taken and the free options of a sibling's parent, given what is taken somewhere under its other child.
fn parent((mut taken, mut free): (Vec<u32>, Vec<u32>), taken_below: &[u32]) -> (Vec<u32>, Vec<u32>) {
    taken.sort_unstable();
    free.extend(taken_below.iter().filter(|option| taken.binary_search(option).is_err()));
    (taken, free)
}
