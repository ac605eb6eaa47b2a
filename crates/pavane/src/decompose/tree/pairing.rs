//! Finds the pairs of rows of two tables that go together.
//!
//! The rows of the smaller, inner table are filed by the bits that must match. Within a long file, a bit set for
//! each of the other bits gives all partners of an outer row at once. The outer rows are sorted into parts that make
//! different states, so that each part has a small table of its own.

use std::ops::Range;

use super::rule::{Effects, Rule};
use crate::core::bitset::set_bits;
use crate::core::lists::Lists;
use crate::decompose::encoding::hash;
use crate::decompose::sums::Term;
use crate::decompose::tuning::{MAX_SLOTS, PAIRS_PER_SLOT, PART_ROWS, SHORT_FILE};
use crate::{Meter, Stop};

#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
pub(super) struct Row {
    state: u128,
    /// In its table.
    place: u32,
    /// The bits of its state that can be in one that is made, side by side, where [`Pairing::slots`] says so.
    slot: u32,
}

pub(super) struct Pairing {
    rule: Rule,
    /// Whether the outer table is the right one.
    is_swapped: bool,
    pub outer: Lists<Row>,
    inner: Lists<Row>,
    /// The bits of an outer row that every state made from it has too.
    inherited: u128,
    /// The bits on which some inner row can clash, and for each of them, from the lowest, the rows that do.
    clashing: u128,
    slices: Vec<u64>,
    /// If few bits make up the new states, the number of their patterns, which then need no hashing.
    pub slots: Option<usize>,
}

#[inline(always)]
pub(super) fn words_of(state: u128) -> [u64; 2] {
    [state as u64, (state >> 64) as u64]
}

#[inline(always)]
pub(super) fn state_of([low, high]: [u64; 2]) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

/// Which of `count` lists a key belongs to. It leaves the highest bits of the hash to the rows of a list.
#[inline(always)]
fn list_of(key: u128, count: usize) -> usize {
    ((u64::from((hash(&words_of(key)) >> 12) as u32) * count as u64) >> 32) as usize
}

fn bits(mask: u128) -> impl Iterator<Item = usize> {
    set_bits(mask as u64).chain(set_bits((mask >> 64) as u64).map(|bit| 64 + bit))
}

fn rows(states: &[[u64; 2]], effects: &Effects, meter: &mut Meter) -> Result<Vec<Row>, Stop> {
    let mut rows = Vec::with_capacity(states.len());
    for (place, &state) in states.iter().enumerate() {
        meter.spend(12)?;
        rows.extend(effects.apply(place, state_of(state)).map(|state| Row {
            state,
            place: place as u32,
            slot: 0,
        }));
    }
    Ok(rows)
}

fn filed(rows: &[Row], mask: u128, count: usize) -> Lists<Row> {
    let count = if mask == 0 { 1 } else { count.max(1) };
    Lists::grouped(
        count,
        Row::default(),
        rows.iter().map(|&row| (list_of(row.state & mask, count) as u32, row)),
    )
}

impl Pairing {
    /// What it takes at most for each row of the two tables.
    pub const ROW_BYTES: usize = 2 * size_of::<Row>() + 4;

    pub fn new(mut rule: Rule, sides: [(&[[u64; 2]], Effects); 2], meter: &mut Meter) -> Result<Self, Stop> {
        let mut outer = rows(sides[0].0, &sides[0].1, meter)?;
        let mut inner = rows(sides[1].0, &sides[1].1, meter)?;
        let is_swapped = outer.len() < inner.len();
        if is_swapped {
            std::mem::swap(&mut outer, &mut inner);
        }
        // A colour that every row gives must simply be the same.
        for &mask in &rule.colours {
            if inner.iter().chain(&outer).all(|row| row.state & mask != 0) {
                rule.equal |= mask;
            }
        }
        let any = inner.iter().fold(0, |any, row| any | row.state);
        let inherited = (!any | rule.equal) & !rule.forgotten & !rule.counted();
        let made = outer.iter().fold(any, |any, row| any | row.state) & !rule.forgotten;
        let is_few = |&slots: &usize| slots <= MAX_SLOTS.min(outer.len() * inner.len() / PAIRS_PER_SLOT);
        let has_fan_out = inner.len() > SHORT_FILE && rule.counted() == 0;
        let slots = 1usize.checked_shl(made.count_ones()).filter(is_few).filter(|_| has_fan_out);
        if slots.is_some() {
            meter.spend(u64::from(made.count_ones()) * (outer.len() + inner.len()) as u64)?;
            for row in outer.iter_mut().chain(&mut inner) {
                row.slot = bits(made).fold(0, |slot, bit| slot << 1 | (row.state >> bit) as u32 & 1);
            }
        }
        let mut pairing = Self {
            slots,
            is_swapped,
            outer: filed(&outer, inherited, outer.len() / PART_ROWS),
            inner: filed(&inner, rule.equal | rule.opposite, if inner.len() > 2 { inner.len() } else { 1 }),
            inherited,
            clashing: any & rule.colours.iter().fold(rule.exclusive, |all, mask| all | mask) | rule.needed,
            slices: Vec::new(),
            rule,
        };
        if pairing.inner.iter().any(|file| file.len() > SHORT_FILE) {
            pairing.slice(meter)?;
        }
        Ok(pairing)
    }

    fn slice_words(&self) -> usize {
        self.inner.values().len().div_ceil(64)
    }

    #[inline(always)]
    fn slice_of(&self, bit: usize) -> usize {
        (self.clashing & ((1 << bit) - 1)).count_ones() as usize * self.slice_words()
    }

    fn slice(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let mut slices = Vec::with_capacity(self.clashing.count_ones() as usize * self.slice_words());
        for bit in bits(self.clashing) {
            meter.spend(self.inner.values().len() as u64)?;
            let has_bit = |row: &Row| ((row.state ^ self.rule.needed) >> bit) as u64 & 1;
            let word = |rows: &[Row]| rows.iter().rev().fold(0, |word, row| word << 1 | has_bit(row));
            slices.extend(self.inner.values().chunks(64).map(word));
        }
        self.slices = slices;
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.outer.values())
            + size_of_val(self.inner.values())
            + 4 * self.inner.len()
            + 8 * self.slices.len()
    }

    /// The most partners that an outer row can have.
    pub fn most_partners(&self) -> usize {
        self.inner.iter().map(<[Row]>::len).max().unwrap_or(0)
    }

    /// What an outer row must have in common with `state` to make it.
    pub fn heritage(&self, state: u128) -> u128 {
        state & self.inherited
    }

    pub fn outer_state(&self, row: usize) -> u128 {
        self.outer.values()[row].state
    }

    /// Shows `visit` each pair with one of these outer rows: the state that it makes, and a term with that state's
    /// slot as its sum. Returns the work, bar that of `visit`.
    #[inline(always)]
    pub fn for_each(
        &self,
        rows: Range<usize>,
        ruled_out: &mut Vec<u64>,
        mut visit: impl FnMut(u128, Term),
    ) -> u64 {
        let rule = &self.rule;
        let keyed = rule.equal | rule.opposite;
        let inner = self.inner.values();
        let mut work = 0;
        for outer in &self.outer.values()[rows] {
            let key = (outer.state ^ rule.opposite) & keyed;
            let file = self.inner.span(list_of(key, self.inner.len()));
            let clashes = rule.clashes(outer.state) & self.clashing;
            if file.len() <= SHORT_FILE || clashes == 0 {
                work += 6 + 2 * file.len() as u64;
                for row in &inner[file] {
                    self.offer(outer, row, key, clashes, &mut visit);
                }
                continue;
            }
            let words = file.start / 64..file.end.div_ceil(64);
            ruled_out.clear();
            ruled_out.resize(words.len(), 0);
            ruled_out[0] = (1 << (file.start % 64)) - 1;
            ruled_out[words.len() - 1] |= !(u64::MAX >> (64 * words.end - file.end));
            for bit in bits(clashes) {
                for (word, slice) in
                    ruled_out.iter_mut().zip(&self.slices[self.slice_of(bit) + words.start..])
                {
                    *word |= slice;
                }
            }
            work += 10 + u64::from(clashes.count_ones()) * (4 + words.len() as u64 / 4) + words.len() as u64;
            for (word, &out) in words.zip(ruled_out.iter()) {
                work += u64::from(out.count_zeros());
                for bit in set_bits(!out) {
                    self.offer(outer, &inner[64 * word + bit], key, 0, &mut visit);
                }
            }
        }
        work
    }

    #[inline(always)]
    fn offer(&self, outer: &Row, inner: &Row, key: u128, clashes: u128, visit: &mut impl FnMut(u128, Term)) {
        let rule = &self.rule;
        let is_partner =
            inner.state & (rule.equal | rule.opposite) == key && (inner.state ^ rule.needed) & clashes == 0;
        if is_partner && let Some(state) = rule.combine(outer.state, inner.state) {
            let (left, right) =
                if self.is_swapped { (inner.place, outer.place) } else { (outer.place, inner.place) };
            visit(state, Term { left, right, to: outer.slot | inner.slot });
        }
    }
}
