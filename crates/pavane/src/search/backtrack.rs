//! Depth-first search with its own stack, for engines that change one state and undo it.
//!
//! An item is chosen and its options are tried in turn. An option that was tried stays excluded for
//! its later siblings, so no solution is met twice, whatever the items' bounds.

use fastrand::Rng;

use super::moves::{Choice, Moves};
use super::probe::random_path;
use super::tuning::DELEGATE_GAIN;
use super::walker::{Batch, Probe, Walker};
use crate::core::subproblem::{Fork, Task};
use crate::{Meter, Stop, Subproblem};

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
    /// The shares of the frames whose next branch is still to come.
    waiting: f64,
    delegate: Option<Box<dyn Walker>>,
    /// The work that this engine has done, or would have done in a delegate's place.
    clock: u64,
    /// The work below the last sibling, until the next has been offered to a delegate.
    likely_work: u64,
}

impl<M: Moves> Backtrack<M> {
    pub fn new(moves: M) -> Self {
        let optional = moves.instance().optional();
        let frames = Vec::with_capacity(16);
        Self {
            moves,
            optional,
            frames,
            pivot: None,
            share: 1.0,
            waiting: 0.0,
            delegate: None,
            clock: 0,
            likely_work: 0,
        }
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
                let live = places.find(|&place| self.moves.is_live(self.optional[place]));
                batch.work += (places.start - from as usize) as u64;
                let Some(place) = live else {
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
        self.waiting += self.share - share;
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
                frame.included = false;
                self.likely_work = self.clock - frame.started;
                self.moves.exclude(frame.option);
                self.waiting -= frame.rest;
                self.pivot = Some(pivot);
                self.share = frame.rest;
                return true;
            }
            self.frames.pop();
        }
        false
    }
}

impl<M: Moves> Walker for Backtrack<M> {
    fn advance(&mut self, batch: &mut Batch) -> bool {
        while !batch.is_ripe() {
            let before = batch.work;
            let gain = if self.delegate.is_some() { DELEGATE_GAIN } else { 1 };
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
        let mut here = Task::new(Subproblem::default(), self.share);
        for frame in &mut self.frames {
            let Subproblem { included, excluded } = &mut here.subproblem;
            if frame.next.take().is_some() {
                self.waiting -= frame.rest;
                here.forks.push(Fork {
                    included: included.len(),
                    excluded: excluded.len(),
                    share: frame.rest,
                });
            }
            let list = if frame.included { included } else { excluded };
            list.push(self.moves.instance().origin.id(frame.option));
            if !all && !here.forks.is_empty() {
                return Vec::from_iter(here.split_forks());
            }
        }
        let mut tasks = Vec::from_iter(here.split_forks());
        match &mut self.delegate {
            Some(walker) => tasks.extend(walker.shed(all).into_iter().map(|task| task.within(&here))),
            None => tasks.extend(all.then_some(here)),
        }
        tasks
    }

    fn share_left(&self) -> f64 {
        self.waiting.max(0.0) + self.share * self.delegate.as_ref().map_or(1.0, |walker| walker.share_left())
    }

    fn probe(&mut self, budget: u64, random: &mut Rng, meter: &mut Meter) -> Result<Probe, Stop> {
        for frame in self.frames.iter().rev() {
            self.moves.unmake(frame.option, frame.included);
        }
        let path = |meter: &mut Meter| random_path(&mut self.moves, &self.optional, u64::MAX, random, meter);
        let probe = Probe::mean(budget, meter, path);
        for frame in &self.frames {
            self.moves.make(frame.option, frame.included);
        }
        meter.charge(self.moves.take_work());
        probe
    }
}
