//! Dynamic programming for long, narrow problems: strips, rosters, chains.
//!
//! Branch and bound multiplies the doubts of far-apart places, where a sweep adds them. It covers the items in
//! a fixed order and keeps the cheapest way to reach each state, a state being the later items that are covered
//! already. Prices bound each state. A pass keeps only so many states, the most promising, and so gives a good
//! solution and a bound; the next is wider, until one drops none.
//!
//! For the K cheapest, it keeps several ways to each state. A way that is dropped there has that many no dearer
//! beside it, whatever follows, so it costs at least as much as the last of the ways that reach the end.

mod course;
mod paths;
mod tuning;

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use self::course::{BITS, Course, may_suit};
use self::paths::{Label, NONE, Paths};
use self::tuning::{FIRST_DEPTH, FIRST_WIDTH, GROWTH, LABEL_BYTES};
use crate::core::bitset::set_bits;
use crate::optimize::bound::exact::ExactBound;
use crate::optimize::incumbents::Incumbents;
use crate::optimize::matrix::Matrix;
use crate::optimize::memory::fits;
use crate::optimize::partial::Partial;
use crate::{Meter, Stop};

struct Pass {
    exact: ExactBound,
    step: usize,
    states: Vec<Label>,
    paths: Paths,
    /// The price of the item that each bit stands for.
    prices: [i64; BITS],
    /// No solution through a state that was dropped costs less.
    bound: u128,
}

pub(crate) struct CostSweep {
    course: Course,
    /// The states that a pass keeps at each step, and the ways to each.
    width: usize,
    depth: usize,
    /// What the present pass takes, or the next is likely to.
    bytes: usize,
    pass: Option<Pass>,
    next: Vec<Label>,
    places: HashMap<u64, u32>,
}

impl CostSweep {
    /// `None` unless the matrix is narrow.
    pub fn new(matrix: &Matrix, wanted: usize, meter: &mut Meter) -> Result<Option<Self>, Stop> {
        let course = if may_suit(matrix) { Course::new(matrix, meter)? } else { None };
        Ok(course.map(|course| Self {
            course,
            width: FIRST_WIDTH,
            depth: wanted.min(FIRST_DEPTH),
            bytes: 0,
            pass: None,
            next: Vec::new(),
            places: HashMap::default(),
        }))
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Goes on for `budget` work. At the end of a pass, gives a bound on all solutions that it has not offered.
    /// It also pauses once it does not fit in memory.
    pub fn run(
        &mut self,
        matrix: &Matrix,
        prices: &[f64],
        incumbents: &Incumbents,
        budget: u64,
        meter: &mut Meter,
    ) -> Result<Option<u128>, Stop> {
        let mut pass = self.pass.take().unwrap_or_else(|| {
            let mut exact = ExactBound::new(matrix);
            meter.charge(exact.evaluate(&Partial::new(matrix), prices.iter().copied()));
            let states = vec![Label { covered: 0, cost: 0, extra: 0, latest: NONE, link: NONE }];
            Pass { exact, step: 0, states, paths: Paths::default(), prices: [0; BITS], bound: u128::MAX }
        });
        let deadline = meter.work() + budget;
        let cutoff = incumbents.cutoff();
        let slack = pass.exact.slack(cutoff).clamp(-1, i64::MAX.into()) as i64;
        while pass.step < self.course.steps.len() && !pass.states.is_empty() {
            let reached =
                pass.states.len() * if self.depth > 1 { self.course.moves[pass.step].len() } else { 1 };
            self.bytes =
                pass.paths.bytes() + (LABEL_BYTES * pass.states.len()).max(2 * size_of::<Label>() * reached);
            if !fits(self.bytes, meter.limits()) {
                return Ok(None);
            }
            let work = self.expand(matrix, &mut pass, slack);
            self.select(&mut pass);
            meter.spend(work)?;
            if meter.work() > deadline {
                self.pass = Some(pass);
                return Ok(None);
            }
        }
        pass.states.sort_by_key(|end| end.cost);
        for end in &pass.states {
            let options = pass.paths.options(end);
            let work = if self.depth > 1 { matrix.item_count() + 50 * options.len() } else { 0 };
            incumbents.offer(matrix, options);
            meter.spend(work as u64)?;
        }
        let last = pass.states.get(self.depth - 1).filter(|_| self.depth > 1);
        let depth_bound = last.map_or(u128::MAX, |last| last.cost.into());
        for (size, bound) in [(&mut self.width, pass.bound), (&mut self.depth, depth_bound)] {
            if bound < incumbents.cutoff() {
                *size = size.saturating_mul(GROWTH);
                self.bytes = self.bytes.saturating_mul(GROWTH);
            }
        }
        Ok(Some(pass.bound.min(depth_bound).min(cutoff)))
    }

    /// Fills `next` with the states in which the step's item is covered, and gives the work done.
    fn expand(&mut self, matrix: &Matrix, pass: &mut Pass, slack: i64) -> u64 {
        let Self { course, next, places, depth, .. } = self;
        let step = &course.steps[pass.step];
        let exact = &pass.exact;
        let price = |item: u32| exact.prices[item as usize].max(0);
        for &(bit, item) in course.arrivals[pass.step].iter() {
            pass.prices[bit as usize] = price(item);
        }
        let priced = course.moves[pass.step].iter().map(|&choice| {
            // To cover an item twice wastes its price.
            let items = matrix.items_of(choice.option).iter();
            let waste: i64 = items
                .filter(|&&item| (course.last_steps[item as usize] as usize) < pass.step)
                .map(|&item| price(item))
                .sum();
            (
                choice,
                matrix.costs[choice.option as usize] as u64,
                exact.reduced[choice.option as usize].max(0).saturating_add(waste),
            )
        });
        let moves: Vec<_> = priced.filter(|&(.., extra)| extra <= slack).collect();
        next.clear();
        places.clear();
        let mut work = 100 + 30 * course.moves[pass.step].len() + pass.states.len() * (4 + moves.len());
        let mut reach = |state: Label| {
            if *depth > 1 {
                work += 60;
                return next.push(Label { covered: state.covered & !step.expiring, ..state });
            }
            work += 14;
            match places.entry(state.covered & !step.expiring) {
                Entry::Vacant(place) => {
                    next.push(Label { covered: *place.key(), ..state });
                    place.insert(next.len() as u32 - 1);
                }
                Entry::Occupied(place) => {
                    let known = &mut next[*place.get() as usize];
                    if state.cost < known.cost {
                        *known = Label { covered: known.covered, ..state };
                    }
                }
            }
        };
        for state in &pass.states {
            if state.covered & step.own != 0 {
                reach(*state);
                continue;
            }
            for &(choice, cost, extra) in
                moves.iter().filter(|(choice, ..)| state.covered & choice.fills == 0)
            {
                let waste: i64 = set_bits(state.covered & choice.covers).map(|bit| pass.prices[bit]).sum();
                let extra = state.extra.saturating_add(extra).saturating_add(waste);
                if extra <= slack {
                    let covered = state.covered | choice.covers;
                    reach(Label {
                        covered,
                        cost: state.cost + cost,
                        extra,
                        latest: choice.option,
                        link: state.link,
                    });
                }
            }
        }
        work as u64
    }

    /// Moves the pass on, with the most promising of `next`.
    fn select(&mut self, pass: &mut Pass) {
        if self.depth > 1 {
            pass.paths.keep_cheapest(&mut self.next, self.depth);
        }
        let most = self.width.saturating_mul(self.depth);
        if self.next.len() > most {
            let (_, first_dropped, _) = self.next.select_nth_unstable_by_key(most, |state| state.extra);
            pass.bound = pass.bound.min(pass.exact.bound_with(first_dropped.extra.into()));
            self.next.truncate(most);
        }
        for state in self.next.iter_mut().filter(|state| state.latest != NONE) {
            pass.paths.link(state, self.depth > 1);
        }
        std::mem::swap(&mut pass.states, &mut self.next);
        pass.step += 1;
    }
}
