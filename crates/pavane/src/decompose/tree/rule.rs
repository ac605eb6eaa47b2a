//! What a join does to states, as masks.

use super::incidence::Incidence;
use super::plan::{Join, Plan, Side, Source};
use crate::core::instance::PLAIN;
use crate::decompose::encoding::{Encoding, NO_OPTION};

/// The bits that count how often an item is covered.
#[derive(Clone, Copy)]
struct CountBits {
    shift: u8,
    mask: u64,
    /// The least that a join may leave.
    min: u64,
    cap: u64,
    is_limit: bool,
}

impl CountBits {
    #[inline(always)]
    fn value(&self, state: u128) -> u64 {
        (state >> self.shift) as u64 & self.mask
    }

    /// `state` with this count in place of its own, if that is allowed.
    #[inline(always)]
    fn set(&self, state: u128, count: u64) -> Option<u128> {
        let others = state & !(u128::from(self.mask) << self.shift);
        let fits = count >= self.min && (count <= self.cap || !self.is_limit);
        fits.then(|| others | u128::from(count.min(self.cap)) << self.shift)
    }
}

/// Which states of two tables go together, and what they make.
#[derive(Default)]
pub(super) struct Rule {
    /// Bits that must be the same in both, and bits that exactly one must have.
    pub equal: u128,
    pub opposite: u128,
    /// Bits that at most one may have, and bits that at least one must.
    pub exclusive: u128,
    pub needed: u128,
    /// The bits of each coloured item that both hold.
    pub colours: Vec<u128>,
    counts: Vec<CountBits>,
    pub forgotten: u128,
}

fn mask(incidence: &Incidence, plan: &Plan, variable: u32) -> u128 {
    ((1 << incidence.width(variable)) - 1) << plan.shifts[variable as usize]
}

fn count_bits(incidence: &Incidence, plan: &Plan, item: u32, cap: u32, is_limit: bool) -> CountBits {
    let mask = (1 << incidence.width(item)) - 1;
    CountBits { shift: plan.shifts[item as usize], mask, min: 0, cap: cap.into(), is_limit }
}

impl Rule {
    pub fn new(incidence: &Incidence, plan: &Plan, join: &Join) -> Self {
        let mut rule = Self::default();
        for member in &join.members {
            let mask = mask(incidence, plan, member.variable);
            rule.forgotten |= if member.is_forgotten { mask } else { 0 };
            let Some(encoding) = incidence.encoding(member.variable) else {
                rule.equal |= if member.is_shared { mask } else { 0 };
                continue;
            };
            let min =
                if member.is_forgotten { incidence.instance.bounds[member.variable as usize].min } else { 0 };
            match encoding {
                Encoding::Flag { is_exclusive: true } if min > 0 => rule.opposite |= mask,
                Encoding::Flag { is_exclusive: true } => rule.exclusive |= mask,
                Encoding::Flag { .. } if min > 0 => rule.needed |= mask,
                Encoding::Colours { .. } if member.is_shared => rule.colours.push(mask),
                Encoding::Count { cap, is_limit } if member.is_shared || min > 0 => {
                    let bits = count_bits(incidence, plan, member.variable, cap, is_limit);
                    rule.counts.push(CountBits { min: min.into(), ..bits });
                }
                _ => {}
            }
        }
        rule
    }

    /// The bits that rule a partner of `state` out, once the partner's `needed` bits are flipped.
    #[inline(always)]
    pub fn clashes(&self, state: u128) -> u128 {
        let flags = state & self.exclusive | !state & self.needed;
        self.colours.iter().fold(flags, |clashes, &mask| clashes | colour_clashes(state & mask, mask))
    }

    /// The bits where a sum is no union.
    pub fn counted(&self) -> u128 {
        self.counts.iter().fold(0, |all, count| all | u128::from(count.mask) << count.shift)
    }

    /// What two states make whose other bits go together, if their counts do too.
    #[inline(always)]
    pub fn combine(&self, a: u128, b: u128) -> Option<u128> {
        let sum = |state, count: &CountBits| count.set(state, count.value(a) + count.value(b));
        Some(self.counts.iter().try_fold(a | b, sum)? & !self.forgotten)
    }
}

#[inline(always)]
fn colour_clashes(pattern: u128, mask: u128) -> u128 {
    match pattern {
        0 => 0,
        _ if pattern == mask => mask,
        _ => mask & !pattern,
    }
}

/// What one value of a choice does to a state.
#[derive(Default)]
struct Effect {
    clashes: u128,
    sets: u128,
    counts: Vec<CountBits>,
}

/// What one choice does to the rows of a table.
struct ChoiceEffects {
    /// The shift and the mask of its value in a state. In a leaf the row's number is the value.
    place: Option<(u8, usize)>,
    by_value: Vec<Effect>,
}

/// What the edges of one side do to its rows.
#[derive(Default)]
pub(super) struct Effects {
    choices: Vec<ChoiceEffects>,
}

impl Effects {
    pub fn new(incidence: &Incidence, plan: &Plan, side: &Side) -> Self {
        let of_choice = |edges: &[(u32, u32)]| {
            let choice = edges[0].0;
            let place = (plan.shifts[choice as usize], (1 << incidence.width(choice)) - 1);
            let effects =
                incidence.values(choice).iter().map(|&option| Effect::new(incidence, plan, option, edges));
            let place = Some(place).filter(|_| !matches!(side.source, Source::Leaf { .. }));
            ChoiceEffects { place, by_value: effects.collect() }
        };
        Self { choices: side.edges.chunk_by(|a, b| a.0 == b.0).map(of_choice).collect() }
    }

    /// `None` if the row breaks a bound or a colour.
    #[inline(always)]
    pub fn apply(&self, row: usize, mut state: u128) -> Option<u128> {
        for ChoiceEffects { place, by_value } in &self.choices {
            let effect = &by_value[place.map_or(row, |(shift, mask)| (state >> shift) as usize & mask)];
            if state & effect.clashes != 0 {
                return None;
            }
            let raise = |state, count: &CountBits| count.set(state, count.value(state) + 1);
            state = effect.counts.iter().try_fold(state | effect.sets, raise)?;
        }
        Some(state)
    }
}

impl Effect {
    fn new(incidence: &Incidence, plan: &Plan, option: u32, edges: &[(u32, u32)]) -> Self {
        let mut effect = Self::default();
        if option == NO_OPTION {
            return effect;
        }
        let entries = incidence.instance.entries(option);
        for entry in entries.filter(|entry| edges.binary_search_by_key(&entry.item, |edge| edge.1).is_ok()) {
            let mask = mask(incidence, plan, entry.item);
            match incidence.encodings.items[entry.item as usize] {
                Encoding::Free => {}
                Encoding::Flag { is_exclusive } => {
                    effect.sets |= mask;
                    effect.clashes |= if is_exclusive { mask } else { 0 };
                }
                Encoding::Colours { .. } => {
                    let pattern = u128::from(incidence.encodings.patterns[entry.colour as usize]);
                    let pattern = if entry.colour == PLAIN { mask } else { pattern << mask.trailing_zeros() };
                    effect.sets |= pattern;
                    effect.clashes |= colour_clashes(pattern, mask);
                }
                Encoding::Count { cap, is_limit } => {
                    effect.counts.push(count_bits(incidence, plan, entry.item, cap, is_limit));
                }
            }
        }
        effect
    }
}
