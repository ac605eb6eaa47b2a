//! Dynamic programming for long, narrow problems: strips, rosters, chains.
//!
//! Branch and bound multiplies the doubts of far-apart places, where a sweep adds them. It covers the items in
//! a fixed order and keeps the cheapest way to reach each state, a state being the later items that are covered
//! already. Prices bound each state. A pass keeps only so many states, the most promising, and so gives a good
//! solution and a bound; the next is wider, until one drops none.

mod course;

use std::collections::hash_map::Entry;

use foldhash::HashMap;

pub(super) use self::course::may_suit;
use self::course::{BITS, Course};
use super::best::Best;
use super::ledger::Ledger;
use super::matrix::Matrix;
use super::partial::Partial;
use crate::Meter;
use crate::core::bitset::set_bits;

const FIRST_WIDTH: usize = 256;
const GROWTH: usize = 4;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct State {
    covered: u64,
    cost: u64,
    /// What its options add to the ledger's bound.
    extra: i64,
    /// Its options: one that this step added, and a link to the rest.
    latest: u32,
    link: u32,
}

struct Pass {
    ledger: Ledger,
    step: usize,
    states: Vec<State>,
    /// An option, and the link before it.
    links: Vec<(u32, u32)>,
    /// The price of the item that each bit stands for.
    prices: [i64; BITS],
    /// No solution through a state that was dropped costs less.
    bound: u128,
}

pub(super) struct Sweep {
    course: Course,
    width: usize,
    pass: Option<Pass>,
    next: Vec<State>,
    places: HashMap<u64, u32>,
}

impl Sweep {
    /// `None` unless the matrix is narrow.
    pub fn new(matrix: &Matrix, meter: &mut Meter) -> Option<Self> {
        let course = Course::new(matrix, meter)?;
        Some(Self { course, width: FIRST_WIDTH, pass: None, next: Vec::new(), places: HashMap::default() })
    }

    /// Whether the next pass is sure to fit in so many bytes.
    pub fn fits(&self, memory: usize) -> bool {
        self.width.saturating_mul(4 * self.course.steps.len() + 400) <= memory
    }

    /// Goes on for `budget` work. At the end of a pass, gives a bound on all solutions that it has not offered.
    pub fn run(
        &mut self,
        matrix: &Matrix,
        prices: &[f64],
        best: &Best,
        budget: u64,
        meter: &mut Meter,
    ) -> Option<u128> {
        let mut pass = self.pass.take().unwrap_or_else(|| {
            let mut ledger = Ledger::new(matrix);
            meter.charge(ledger.evaluate(&Partial::new(matrix), prices.iter().copied()));
            let states = vec![State { covered: 0, cost: 0, extra: 0, latest: NONE, link: NONE }];
            Pass { ledger, step: 0, states, links: Vec::new(), prices: [0; BITS], bound: u128::MAX }
        });
        let (deadline, cutoff) = (meter.work() + budget, best.cutoff());
        let slack = pass.ledger.slack(cutoff).clamp(-1, i64::MAX.into()) as i64;
        while pass.step < self.course.steps.len() && !pass.states.is_empty() {
            let work = self.expand(matrix, &mut pass, slack);
            self.select(&mut pass);
            if meter.spend(work).is_err() || meter.work() > deadline {
                self.pass = Some(pass);
                return None;
            }
        }
        if let Some(end) = pass.states.first() {
            let link = |link: u32| pass.links.get(link as usize);
            let options = std::iter::successors(link(end.link), |&&(_, before)| link(before));
            best.offer(matrix, options.map(|&(option, _)| option).collect());
        }
        self.width *= GROWTH;
        Some(pass.bound.min(cutoff))
    }

    /// Fills `next` with the states in which the step's item is covered, and gives the work done.
    fn expand(&mut self, matrix: &Matrix, pass: &mut Pass, slack: i64) -> u64 {
        let Self { course, next, places, .. } = self;
        let (step, ledger) = (&course.steps[pass.step], &pass.ledger);
        let price = |item: u32| ledger.prices[item as usize].max(0);
        course.arrivals[pass.step].iter().for_each(|&(bit, item)| pass.prices[bit as usize] = price(item));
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
                ledger.reduced[choice.option as usize].max(0).saturating_add(waste),
            )
        });
        let moves: Vec<_> = priced.filter(|&(.., extra)| extra <= slack).collect();
        next.clear();
        places.clear();
        let mut work = 100 + 30 * course.moves[pass.step].len() + pass.states.len() * (4 + moves.len());
        let mut reach = |state: State| {
            work += 14;
            match places.entry(state.covered & !step.expiring) {
                Entry::Vacant(place) => {
                    next.push(State { covered: *place.key(), ..state });
                    place.insert(next.len() as u32 - 1);
                }
                Entry::Occupied(place) => {
                    let known = &mut next[*place.get() as usize];
                    if state.cost < known.cost {
                        *known = State { covered: known.covered, ..state };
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
                    reach(State {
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
        if self.next.len() > self.width {
            let (_, first_dropped, _) = self.next.select_nth_unstable_by_key(self.width, |state| state.extra);
            pass.bound = pass.bound.min(pass.ledger.bound_with(first_dropped.extra.into()));
            self.next.truncate(self.width);
        }
        for state in self.next.iter_mut().filter(|state| state.latest != NONE) {
            pass.links.push((std::mem::replace(&mut state.latest, NONE), state.link));
            state.link = pass.links.len() as u32 - 1;
        }
        std::mem::swap(&mut pass.states, &mut self.next);
        pass.step += 1;
    }
}
