//! Depth-first branch and bound, for any engine.

use std::collections::VecDeque;

use super::job::Job;
use super::program::Heritage;
use super::tree::Node;

/// The most work in a dive's budget, beyond as much again as it took to set up.
const LONGEST_DIVE: u64 = 60_000_000;

/// What an engine made of its current node.
pub(super) enum Step<Open> {
    Closed,
    /// The engine has moved to one child, and `other` is the second.
    Split {
        other: Open,
        /// No solution under either child costs less.
        bound: u128,
        /// A guess at the first child's share of the work.
        share: f64,
    },
}

pub(super) trait Engine {
    /// A node put off until later.
    type Open;

    /// Bounds the current node, and closes or splits it. The answer is ignored if the meter has stopped.
    fn step(&mut self, job: &mut Job) -> Step<Self::Open>;

    /// Moves to the latest node put off.
    fn resume(&mut self, open: Self::Open);

    /// The taken and the free options of a node put off, or else of the current one.
    fn describe(&self, open: Option<&Self::Open>) -> (Vec<u32>, Vec<u32>);
}

/// The tree that a dive belongs to.
pub(super) trait Pool {
    /// Everything that the dive has yet to search costs at least this.
    fn raise(&self, bound: u128);

    /// Offers what the nodes that the dive hands back can start from.
    fn bequeath(&self, heritage: &dyn Fn() -> Heritage);

    /// Whether the dive should hand back a node, given whether it has used its budget.
    fn wants_node(&self, overdue: bool) -> bool;

    /// Takes a node. Gives `false` to end the dive there.
    fn take(&self, chosen: Vec<u32>, free: &mut dyn Iterator<Item = u32>, bound: u128, weight: f64) -> bool;
}

/// How long a dive goes on: for `slice`, or `patience` times the work of setting up if that is more.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub slice: u64,
    pub patience: u64,
}

/// Searches the job's piece, which stands for `root`. Gives the weight of what it searched itself, or `None`
/// if it was cut short.
pub(super) fn dive<E: Engine>(
    mut engine: E,
    job: &mut Job,
    root: &Node,
    pool: &dyn Pool,
    budget: Budget,
) -> Option<f64> {
    let (piece, mut searched) = (job.piece, 0.0);
    let (mut bound, mut weight, mut raised) = (root.bound, root.weight, root.bound);
    let mut stack: VecDeque<(E::Open, u128, f64)> = VecDeque::new();
    let (mut set_up, mut deadline, mut next_look) = (0, 0, 0);
    let hand_back = |(taken, free): (Vec<u32>, Vec<u32>), bound, weight| {
        let mut free = free.into_iter().map(|option| piece.origin.options[option as usize]);
        pool.take(piece.origin.lift(taken).collect(), &mut free, bound, weight).then_some(())
    };
    loop {
        job.meter.nodes += 1;
        let step = engine.step(job);
        if job.meter.check().is_err() {
            return None;
        }
        match step {
            Step::Split { other, bound: found, share } => {
                bound = bound.max(found.saturating_add(piece.origin.paid));
                stack.push_back((other, bound, weight * (1.0 - share)));
                weight *= share;
            }
            Step::Closed => loop {
                searched += weight;
                let Some(next) = stack.pop_back() else { return Some(searched) };
                (bound, weight) = (next.1, next.2);
                engine.resume(next.0);
                if bound < job.cutoff() + piece.origin.paid {
                    break;
                }
            },
        }
        let work = job.meter.work();
        if work < next_look {
            continue;
        }
        if set_up == 0 {
            set_up = work.max(1);
            deadline = work
                + budget.slice.max(budget.patience * set_up).min(set_up + LONGEST_DIVE).max(budget.slice);
        }
        next_look = work + (deadline / 16).min(set_up).max(20_000);
        let least = stack.front().map_or(bound, |oldest| oldest.1);
        if least > raised {
            raised = least;
            pool.raise(least);
        }
        // Whoever takes a node must set up again. So nodes go one at a time, the largest first, in the hope
        // that the small ones get finished here, and all at once only when that takes too long.
        let is_late = work >= deadline + deadline / 2;
        while pool.wants_node(work >= deadline) {
            match stack.pop_front() {
                Some((open, bound, weight)) => hand_back(engine.describe(Some(&open)), bound, weight)?,
                None if is_late => return hand_back(engine.describe(None), bound, weight).map(|()| searched),
                None => {}
            }
            if !is_late {
                break;
            }
        }
    }
}
