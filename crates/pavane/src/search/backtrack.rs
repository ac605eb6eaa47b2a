//! Depth-first search with its own stack, for engines that change one state and undo it.
//!
//! An item is chosen and its options are tried in turn. An option that was tried stays excluded for
//! its later siblings, so no solution is met twice, whatever the items' bounds.

use super::walker::{Batch, Probe, Walker};
use crate::Subproblem;
use crate::core::instance::Instance;
use crate::core::subproblem::Task;

/// What to do at a node.
pub(crate) enum Choice {
    /// Branch on this item, which still needs options.
    Item(u32),
    /// No item needs more.
    Satisfied,
}

/// An engine's state. Moves are undone in reverse order.
pub(crate) trait Moves: Send {
    fn instance(&self) -> &Instance;
    fn choose(&mut self) -> Choice;
    /// A faster engine for all that is below the `chosen` options, if that much work repays its set-up.
    fn delegate(&mut self, _chosen: impl Iterator<Item = u32>, _likely_work: u64) -> Option<Box<dyn Walker>> {
        None
    }
    /// A live option of `item`, and the number of branches that the item has; none if it is starved.
    fn candidate(&mut self, item: u32) -> Option<(u32, u32)>;
    fn is_live(&self, option: u32) -> bool;
    fn include(&mut self, option: u32);
    fn undo_include(&mut self, option: u32);
    fn exclude(&mut self, option: u32);
    fn undo_exclude(&mut self, option: u32);
    /// The work done since the last call.
    fn take_work(&mut self) -> u64;

    fn make(&mut self, option: u32, included: bool) {
        if included { self.include(option) } else { self.exclude(option) }
    }

    fn unmake(&mut self, option: u32, included: bool) {
        if included { self.undo_include(option) } else { self.undo_exclude(option) }
    }
}

/// What a frame branches on.
#[derive(Clone, Copy)]
enum Pivot {
    Item(u32),
    /// The optional options from this place on, once no item needs more.
    Optional(u32),
}

struct Frame {
    option: u32,
    included: bool,
    /// Where to go on once `option` is excluded, unless that branch is empty or given away.
    next: Option<Pivot>,
    /// The share of that branch.
    rest: f64,
    /// The clock when `option` was included.
    started: u64,
}

pub(crate) struct Backtrack<M> {
    moves: M,
    optional: Vec<u32>,
    frames: Vec<Frame>,
    /// What the present node branches on, if its parent has settled that.
    pivot: Option<Pivot>,
    share: f64,
    delegate: Option<Box<dyn Walker>>,
    /// The work that this engine has done, or would have done in a delegate's place.
    clock: u64,
    /// The work below the last sibling, until the next has been offered to a delegate.
    likely_work: u64,
}

/// About how many times as fast a delegate is.
const DELEGATE_GAIN: u64 = 8;

impl<M: Moves> Backtrack<M> {
    pub fn new(moves: M) -> Self {
        let (optional, frames) = (moves.instance().optional(), Vec::with_capacity(16));
        Self { moves, optional, frames, pivot: None, share: 1.0, delegate: None, clock: 0, likely_work: 0 }
    }

    /// Goes one step down. Returns false at a leaf.
    fn descend(&mut self, batch: &mut Batch) -> bool {
        if self.pivot.is_none() && self.likely_work > 0 {
            let chosen = self.frames.iter().filter(|frame| frame.included).map(|frame| frame.option);
            self.delegate = self.moves.delegate(chosen, std::mem::take(&mut self.likely_work));
            return true;
        }
        let pivot = match self.pivot.take() {
            Some(pivot) => pivot,
            None => match self.moves.choose() {
                Choice::Item(item) => Pivot::Item(item),
                Choice::Satisfied => Pivot::Optional(0),
            },
        };
        let (option, branches, next) = match pivot {
            Pivot::Item(item) => {
                let Some((option, branches)) = self.moves.candidate(item) else { return false };
                (option, branches, (branches > 1).then_some(pivot))
            }
            Pivot::Optional(from) => {
                let mut places = from as usize..self.optional.len();
                let Some(place) = places.find(|&place| self.moves.is_live(self.optional[place])) else {
                    let chosen = self.frames.iter().filter(|frame| frame.included).map(|frame| frame.option);
                    batch.add(self.moves.instance().origin.solution(chosen));
                    return false;
                };
                self.pivot = Some(Pivot::Optional(place as u32 + 1));
                (self.optional[place], 2, self.pivot)
            }
        };
        let share = self.share / f64::from(branches);
        self.frames.push(Frame {
            option,
            included: true,
            next,
            rest: self.share - share,
            started: self.clock,
        });
        self.share = share;
        self.moves.include(option);
        batch.nodes += 1;
        true
    }

    /// Goes back to the nearest branch that is not begun. Returns false if there is none.
    fn retreat(&mut self) -> bool {
        while let Some(frame) = self.frames.last_mut() {
            self.moves.unmake(frame.option, frame.included);
            if let Some(pivot) = frame.next.take() {
                (frame.included, self.likely_work) = (false, self.clock - frame.started);
                self.moves.exclude(frame.option);
                (self.pivot, self.share) = (Some(pivot), frame.rest);
                return true;
            }
            self.frames.pop();
        }
        false
    }

    /// Walks one random path from the root, and returns to it.
    fn random_path(&mut self, random: &mut fastrand::Rng) -> Probe {
        let (mut probe, mut weight, mut path) = (Probe::default(), 1.0, Vec::new());
        let mut optional = self.optional.iter();
        loop {
            let pivot = self.moves.choose();
            let first = match pivot {
                Choice::Item(item) => self.moves.candidate(item),
                Choice::Satisfied => optional.find(|&&it| self.moves.is_live(it)).map(|&option| (option, 2)),
            };
            let work = 5 + self.moves.take_work();
            probe.cost += work;
            probe.work += weight * work as f64;
            let Some((mut option, branches)) = first else {
                probe.solutions = if matches!(pivot, Choice::Satisfied) { weight } else { 0.0 };
                break;
            };
            weight *= f64::from(branches);
            probe.nodes += weight;
            let skipped = random.u32(..branches);
            if let Choice::Item(item) = pivot {
                for _ in 0..skipped {
                    self.moves.exclude(option);
                    path.push((option, false));
                    option = self.moves.candidate(item).expect("an option for each branch").0;
                }
                probe.cost += self.moves.take_work();
            }
            let included = matches!(pivot, Choice::Item(_)) || skipped == 0;
            self.moves.make(option, included);
            path.push((option, included));
        }
        path.into_iter().rev().for_each(|(option, included)| self.moves.unmake(option, included));
        probe
    }

    /// The node that the first `depth` frames lead to.
    fn node(&self, depth: usize, share: f64) -> Task {
        let mut subproblem = Subproblem::default();
        for frame in &self.frames[..depth] {
            let list = if frame.included { &mut subproblem.included } else { &mut subproblem.excluded };
            list.push(self.moves.instance().origin.id(frame.option));
        }
        Task { subproblem, share }
    }
}

impl<M: Moves> Walker for Backtrack<M> {
    fn advance(&mut self, batch: &mut Batch) -> bool {
        while !batch.is_ripe() {
            let (before, gain) = (batch.work, if self.delegate.is_some() { DELEGATE_GAIN } else { 1 });
            let alive = match &mut self.delegate {
                Some(walker) => !walker.advance(batch),
                None => self.descend(batch),
            };
            batch.work += 5 + self.moves.take_work();
            self.clock += gain * (batch.work - before);
            if !alive {
                self.delegate = None;
                if !self.retreat() {
                    return true;
                }
            }
        }
        false
    }

    fn shed(&mut self, all: bool) -> Vec<Task> {
        let mut tasks = Vec::new();
        for depth in 0..self.frames.len() {
            if self.frames[depth].next.take().is_some() {
                let Frame { option, rest, .. } = self.frames[depth];
                let mut task = self.node(depth, rest);
                task.subproblem.excluded.push(self.moves.instance().origin.id(option));
                tasks.push(task);
                if !all {
                    return tasks;
                }
            }
        }
        let here = self.node(self.frames.len(), self.share);
        match &mut self.delegate {
            Some(walker) => tasks.extend(walker.shed(all).into_iter().map(|task| task.within(&here))),
            None => tasks.extend(all.then_some(here)),
        }
        tasks
    }

    fn share_left(&self) -> f64 {
        let waiting = self.frames.iter().filter(|frame| frame.next.is_some()).map(|frame| frame.rest);
        waiting.sum::<f64>() + self.share * self.delegate.as_ref().map_or(1.0, |walker| walker.share_left())
    }

    fn probe(&mut self, random: &mut fastrand::Rng) -> Probe {
        self.frames.iter().rev().for_each(|frame| self.moves.unmake(frame.option, frame.included));
        let mut probe = self.random_path(random);
        self.frames.iter().for_each(|frame| self.moves.make(frame.option, frame.included));
        probe.cost += self.moves.take_work();
        probe
    }
}
