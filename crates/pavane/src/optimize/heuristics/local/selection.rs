//! Taken options, weighted items, and what removing each taken option would lose.
//!
//! An option's loss is the weight of its items that have no option to spare. Only losses are kept up to date. What an
//! option would gain is summed when it is a candidate, so a move touches its own items and not all their options.

use super::ranking::{ABSENT, Ranking};
use super::record::Record;
use crate::optimize::heuristics::tuning::FIRST_WEIGHTS;
use crate::optimize::matrix::Matrix;

pub(super) const NONE: u32 = u32::MAX;
/// A cost counts as at least this share of the greatest, so that every rate is finite.
const LEAST_COST: f64 = 1e-12;

#[derive(Clone, Copy)]
struct ItemState {
    /// How many more taken options it has than it needs.
    surplus: i32,
    /// The exclusive or of its taken options: the option itself while there is just one.
    holders: u32,
    weight: u32,
    /// Its place among the needy items, while it is one.
    place: u32,
}

#[derive(Clone, Copy)]
struct OptionState {
    loss: u32,
    /// The part of the loss that a candidate would take over. Zero between candidates.
    relief: u32,
    /// The clock at its latest move. It wraps, which only upsets a tie.
    moved_at: u32,
    /// As a share of the greatest.
    cost: f32,
}

pub(super) struct Selection {
    items: Vec<ItemState>,
    /// Whether each item has no option to spare. Most have, and this is all that an appraisal reads of them.
    is_tight: Vec<bool>,
    options: Vec<OptionState>,
    /// The taken options but the newest, by loss for their cost and then by age.
    ranking: Ranking,
    /// Scratch space for the items of an option that need a closer look. Picking them out takes no branches.
    critical: Vec<u32>,
    has_demands: bool,
    /// No loss overflows while the weights stay within this.
    heaviest: u32,
    clock: u32,
    work: u64,
    pub record: Record,
    pub needy: Vec<u32>,
    pub cost: u128,
    /// The option taken last, unless it has been removed or released.
    pub newest: u32,
}

/// What taking an option is worth, and the neighbour that is best removed for it, or [`NONE`].
pub(super) struct Appraisal {
    pub worth: f32,
    pub age: u32,
    pub partner: u32,
}

impl Selection {
    /// With nothing taken.
    pub fn new(matrix: &Matrix) -> Self {
        let longest = matrix.options.iter().map(<[u32]>::len).max().unwrap_or(0);
        let heaviest = u32::MAX / (longest as u32 + 1);
        let dearest = matrix.costs.iter().copied().max().unwrap_or(0).max(1) as f64;
        let length = matrix.one_count() / matrix.option_count().max(1);
        let weight = (length.clamp(*FIRST_WEIGHTS.start(), *FIRST_WEIGHTS.end()) as u32).min(heaviest);
        let item = |(place, &low)| ItemState { surplus: -(low as i32), holders: 0, weight, place };
        let option = |&cost: &u128| {
            let cost = (cost as f64 / dearest).max(LEAST_COST) as f32;
            OptionState { loss: 0, relief: 0, moved_at: 0, cost }
        };
        Self {
            items: (0..).zip(&matrix.low).map(item).collect(),
            is_tight: vec![true; matrix.item_count()],
            options: matrix.costs.iter().map(option).collect(),
            ranking: Ranking::new(matrix.option_count()),
            critical: vec![0; longest + 1],
            has_demands: matrix.low.iter().any(|&low| low > 1),
            heaviest,
            clock: 0,
            work: 0,
            record: Record::new(matrix.option_count()),
            needy: matrix.item_numbers().collect(),
            cost: 0,
            newest: NONE,
        }
    }

    /// The work since the last call, and that of a step beside its moves.
    #[inline(always)]
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work) + 8 * std::mem::take(&mut self.ranking.visits) + 80
    }

    /// What a taken option would lose for its cost.
    #[inline(always)]
    pub fn rate(&self, option: u32) -> f32 {
        let state = &self.options[option as usize];
        state.loss as f32 / state.cost
    }

    /// The taken option with the least rate, but for the newest.
    #[inline(always)]
    pub fn least_useful(&mut self) -> Option<u32> {
        self.ranking.least()
    }

    #[inline(always)]
    fn key(&self, option: u32) -> u64 {
        let moved_at = self.options[option as usize].moved_at << 3;
        let key = u64::from(self.rate(option).to_bits()) << 32 | u64::from(moved_at);
        if option == self.newest { ABSENT } else { key }
    }

    /// Shows the taken options of an item that has none to spare.
    #[inline(always)]
    fn for_holders(&mut self, matrix: &Matrix, item: u32, mut visit: impl FnMut(&mut Self, u32, u32)) {
        let ItemState { holders, weight, .. } = self.items[item as usize];
        if !self.has_demands || matrix.low[item as usize] == 1 {
            return visit(self, holders, weight);
        }
        self.work += 2 * matrix.options_of(item).len() as u64;
        for &option in matrix.options_of(item) {
            if self.record.is_taken(option) {
                visit(self, option, weight);
            }
        }
    }

    /// Lets the newest option be removed like any other.
    #[inline(always)]
    pub fn release(&mut self) {
        let option = std::mem::replace(&mut self.newest, NONE);
        if option != NONE {
            self.ranking.set(option, self.key(option));
        }
    }

    /// Adds `change` to the surplus of an option's items. Gives how many are critical: those that have at most one
    /// option to spare when it is taken.
    #[inline(always)]
    fn shift(&mut self, matrix: &Matrix, option: u32, change: i32) -> usize {
        // As slices, so that a store does not make the compiler load each vector again.
        let items = &mut self.items[..];
        let is_tight = &mut self.is_tight[..];
        let critical = &mut self.critical[..];
        let mut count = 0;
        for &item in matrix.items_of(option) {
            let state = &mut items[item as usize];
            state.surplus += change;
            state.holders ^= option;
            is_tight[item as usize] = state.surplus <= 0;
            critical[count] = item;
            count += usize::from(state.surplus <= change.max(0));
        }
        self.clock = self.clock.wrapping_add(1);
        self.options[option as usize].moved_at = self.clock;
        self.work += (matrix.items_of(option).len() + 8 * count) as u64 + 40;
        count
    }

    #[inline(always)]
    pub fn take(&mut self, matrix: &Matrix, option: u32) {
        self.release();
        let mut loss = 0;
        for index in 0..self.shift(matrix, option, 1) {
            let item = self.critical[index];
            let ItemState { surplus, weight, place, .. } = self.items[item as usize];
            if surplus > 0 {
                self.items[item as usize].holders ^= option;
                self.for_holders(matrix, item, |own, holder, weight| {
                    own.options[holder as usize].loss -= weight;
                    own.ranking.set(holder, own.key(holder));
                });
                self.items[item as usize].holders ^= option;
                continue;
            }
            loss += weight;
            if surplus == 0 {
                self.items[self.needy[self.needy.len() - 1] as usize].place = place;
                self.needy.swap_remove(place as usize);
            }
        }
        self.options[option as usize].loss = loss;
        self.record.note(option, true);
        self.cost += matrix.costs[option as usize];
        self.newest = option;
    }

    #[inline(always)]
    pub fn remove(&mut self, matrix: &Matrix, option: u32) {
        if option == self.newest {
            self.newest = NONE;
        }
        self.ranking.raise(option, ABSENT);
        self.record.note(option, false);
        self.cost -= matrix.costs[option as usize];
        for index in 0..self.shift(matrix, option, -1) {
            let item = self.critical[index];
            let state = &mut self.items[item as usize];
            if state.surplus == 0 {
                self.for_holders(matrix, item, Self::burden);
            } else if state.surplus == -1 {
                state.place = self.needy.len() as u32;
                self.needy.push(item);
            }
        }
    }

    #[inline(always)]
    fn burden(&mut self, holder: u32, weight: u32) {
        self.options[holder as usize].loss += weight;
        self.ranking.raise(holder, self.key(holder));
    }

    /// Makes a needy item heavier.
    #[inline(always)]
    pub fn add_weight(&mut self, matrix: &Matrix, item: u32) {
        if self.items[item as usize].weight < self.heaviest {
            self.items[item as usize].weight += 1;
            if self.has_demands && matrix.low[item as usize] > 1 {
                self.for_holders(matrix, item, |own, holder, _| own.burden(holder, 1));
            }
        }
    }

    /// Looks at an option that is not taken, where a unit of cost is worth `price` in weight.
    #[inline(always)]
    pub fn appraise(&mut self, matrix: &Matrix, option: u32, price: f32) -> Appraisal {
        let is_tight = &self.is_tight[..];
        let critical = &mut self.critical[..];
        let mut tight = 0;
        for &item in matrix.items_of(option) {
            critical[tight] = item;
            tight += usize::from(is_tight[item as usize]);
        }
        let mut gain = 0;
        let mut count = 0;
        for index in 0..tight {
            let item = critical[index];
            let state = &self.items[item as usize];
            gain += state.weight * u32::from(state.surplus < 0);
            critical[count] = item;
            count += usize::from(state.surplus == 0);
        }
        // The saving, which is not negative, and then the age.
        let mut best = u64::from(u32::MAX);
        let mut partner = NONE;
        for index in 0..count {
            self.for_holders(matrix, self.critical[index], |own, holder, weight| {
                let state = &mut own.options[holder as usize];
                state.relief += weight;
                let saving = price * state.cost - (state.loss - state.relief) as f32;
                let bits = (saving.to_bits() as i32).max(0) as u64;
                let merit = bits << 32 | u64::from(own.clock.wrapping_sub(state.moved_at));
                let is_better = (merit > best) & (holder != own.newest);
                best = std::hint::select_unpredictable(is_better, merit, best);
                partner = std::hint::select_unpredictable(is_better, holder, partner);
            });
        }
        for index in 0..count {
            self.for_holders(matrix, self.critical[index], |own, holder, _| {
                own.options[holder as usize].relief = 0
            });
        }
        self.work += (matrix.items_of(option).len() / 2 + 6 * tight) as u64 + 35;
        let state = &self.options[option as usize];
        let worth = gain as f32 - price * state.cost + f32::from_bits((best >> 32) as u32);
        Appraisal { worth, age: self.clock.wrapping_sub(state.moved_at), partner }
    }
}
