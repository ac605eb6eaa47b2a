//! Narrow covers, by dynamic programming over the options in a fixed order (Demirović et al., 2024).
//!
//! An item is in doubt between its first option and its last. A state is the set of those that the options so far leave
//! uncovered, with the least cost of doing so. A state is left out if prices say that it cannot stay under the cutoff,
//! or if one with an item less costs no more. None reaches the end, and `write` then refutes them from the last back.

mod course;
mod write;

use foldhash::HashMap;

use self::course::{BITS, Course};
use super::log::Log;
use super::race::{Cutoff, Premises};
use super::tuning::{MAKING_BYTES, PRICE_PARTS, STEP_WORK, TERM_WORK};
use crate::core::bitset::set_bits;
use crate::core::scheduler::{Method, Status};
use crate::optimize::replay::Matrix;
use crate::{Meter, Reservation, Stop};

/// In place of a successor: the prices rule it out, or it leaves an item uncovered for good.
const TOO_DEAR: u32 = u32::MAX;
const UNCOVERED: u32 = u32::MAX - 1;

#[derive(Clone, Copy)]
struct State {
    uncovered: u64,
    cost: u64,
    /// The places in the next layer of states that are no worse, with the option dropped and with it taken.
    successors: [u32; 2],
}

pub(super) struct Sweep<'a, 'l> {
    premises: &'a Premises<'a>,
    matrix: &'a Matrix,
    cutoff: Cutoff,
    log: &'a mut Log<'l>,
    course: Course,
    /// By item, in parts of a unit, as are the next two.
    prices: Vec<i128>,
    /// Those of the items that the bits stand for at present.
    bit_prices: [i128; BITS],
    /// What the options to come must cost for the items that are not in doubt yet.
    rest: i128,
    /// The states before each stage so far, and after the last.
    layers: Vec<Vec<State>>,
    states: usize,
    memory: Reservation<'a>,
}

impl<'a, 'l> Sweep<'a, 'l> {
    /// `None` unless the problem is a narrow cover in which no item needs more than one option.
    pub fn new(
        premises: &'a Premises,
        cutoff: Cutoff,
        log: &'a mut Log<'l>,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let matrix = premises.matrix();
        let suits = matrix.is_covering()
            && matrix
                .needy_items()
                .all(|item| matrix.low[item as usize] == 1 && !matrix.options_of(item).is_empty())
            && matrix.costs.iter().sum::<u128>().max(cutoff.cost) < 1 << 63;
        let Some(course) = (if suits { Course::new(matrix, meter)? } else { None }) else { return Ok(None) };
        let rounded = |(price, &low): (&f64, &u32)| {
            i128::from(low) * (price.clamp(0.0, cutoff.cost as f64) * PRICE_PARTS as f64) as i128
        };
        let prices: Vec<i128> = premises.root(meter)?.prices.iter().zip(&matrix.low).map(rounded).collect();
        let mut sweep = Self {
            premises,
            matrix,
            cutoff,
            log,
            course,
            rest: prices.iter().sum(),
            prices,
            bit_prices: [0; BITS],
            layers: vec![vec![State { uncovered: 0, cost: 0, successors: [UNCOVERED; 2] }]],
            states: 1,
            memory: premises.limits.empty_reservation(),
        };
        sweep.rest -= matrix.option_numbers().map(|option| sweep.bargain(option)).sum::<i128>();
        Ok(Some(sweep))
    }

    /// By how much an option costs less than its items' prices.
    fn bargain(&self, option: u32) -> i128 {
        let worth: i128 = self.matrix.items_of(option).iter().map(|&item| self.prices[item as usize]).sum();
        (worth - PRICE_PARTS * self.matrix.costs[option as usize] as i128).max(0)
    }

    fn cost_of(&self, stage: usize) -> u64 {
        self.matrix.costs[self.course.stages[stage].option as usize] as u64
    }

    /// Adds the layer after a stage, and gives the work that it stands for.
    fn expand(&mut self, number: usize) -> u64 {
        let stage = &self.course.stages[number];
        for (item, bit) in self.course.items(self.matrix, number) {
            self.bit_prices[bit] = self.prices[item];
            self.rest -= if stage.arriving >> bit & 1 == 1 { self.prices[item] } else { 0 };
        }
        self.rest += self.bargain(stage.option);
        let room = PRICE_PARTS * (self.cutoff.cost as i128 - 1) - self.rest;
        let bit_prices = &self.bit_prices;
        let mut reached: Vec<State> = Vec::new();
        let mut places: HashMap<u64, u32> = HashMap::default();
        let mut reach = |uncovered: u64, cost: u64| {
            if uncovered & stage.expiring != 0 {
                return UNCOVERED;
            }
            if PRICE_PARTS * i128::from(cost) + set_bits(uncovered).map(|bit| bit_prices[bit]).sum::<i128>()
                > room
            {
                return TOO_DEAR;
            }
            let place = *places.entry(uncovered).or_insert_with(|| {
                reached.push(State { uncovered, cost, successors: [UNCOVERED; 2] });
                reached.len() as u32 - 1
            });
            let known = &mut reached[place as usize].cost;
            *known = cost.min(*known);
            place
        };
        let cost = self.cost_of(number);
        let layer = &mut self.layers[number];
        for state in layer.iter_mut() {
            state.successors = [
                reach(state.uncovered | stage.arriving, state.cost),
                reach(state.uncovered & !stage.covers, state.cost + cost),
            ];
        }
        let (next, renumbered) = undominated(&reached, &places);
        for successor in layer.iter_mut().flat_map(|state| &mut state.successors) {
            *successor = renumbered.get(*successor as usize).copied().unwrap_or(*successor);
        }
        let steps = layer.len() as u64;
        self.states += next.len();
        self.layers.push(next);
        STEP_WORK * steps + TERM_WORK * self.matrix.size() * (1 + self.costs_after(number).len() as u64)
    }

    /// The costs that the states before a stage come to after it, ascending.
    fn costs_after(&self, stage: usize) -> Vec<u64> {
        let added = self.cost_of(stage);
        let mut costs: Vec<u64> =
            self.layers[stage].iter().flat_map(|it| [it.cost, it.cost + added]).collect();
        costs.sort_unstable();
        costs.dedup();
        costs
    }
}

/// The states that are kept, and for each of `reached` the place among them of one that is no worse.
fn undominated(reached: &[State], places: &HashMap<u64, u32>) -> (Vec<State>, Vec<u32>) {
    let mut order: Vec<usize> = (0..reached.len()).collect();
    order.sort_by_key(|&place| reached[place].uncovered.count_ones());
    let mut kept = Vec::new();
    let mut renumbered = vec![0; reached.len()];
    for place in order {
        let state = reached[place];
        let mut smaller =
            set_bits(state.uncovered).filter_map(|bit| places.get(&(state.uncovered ^ 1 << bit)));
        renumbered[place] = match smaller.find(|&&other| reached[other as usize].cost <= state.cost) {
            Some(&better) => renumbered[better as usize],
            None => {
                kept.push(state);
                kept.len() as u32 - 1
            }
        };
    }
    kept.shrink_to_fit();
    (kept, renumbered)
}

impl Method for Sweep<'_, '_> {
    type Answer = ();

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<()>, Stop> {
        while meter.work() < until {
            let stage = self.layers.len() - 1;
            let width = self.layers[stage].len();
            if width == 0 {
                if !self.log.is_silent() {
                    write::refutation(self, meter)?;
                }
                return Ok(Status::Exhausted);
            }
            if stage == self.course.stages.len() {
                return Ok(Status::Found(()));
            }
            if width >= UNCOVERED as usize / 2 {
                return Ok(Status::Retired);
            }
            self.memory.resize(size_of::<State>() * (self.states + 2 * width) + 2 * width * MAKING_BYTES)?;
            let work = self.expand(stage);
            meter.spend(work)?;
        }
        Ok(Status::Paused)
    }
}
