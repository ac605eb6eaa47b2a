//! An instance as a row of steps over a few words of state.
//!
//! Each option belongs to the first of its items in the order. A step chooses at most one option. An
//! item has bits in the state only from the first step that can cover it to the last.

use crate::search::instance::{Bounds, Instance, PLAIN};

/// Stands for choosing nothing at a step.
pub(super) const NO_OPTION: u32 = u32::MAX;

pub(super) type State<const W: usize> = [u64; W];

/// The bits that count how often an item is covered.
#[derive(Clone, Copy)]
struct Counter {
    word: usize,
    shift: u32,
    mask: u64,
    min: u64,
    /// Counting stops here. If `is_limit`, so does choosing.
    cap: u64,
    is_limit: bool,
}

/// How an item is kept in the state.
#[derive(Clone, Copy)]
enum Field {
    /// Any number of options will do.
    Free,
    /// Bits that options set. A shade sets a pattern that holds no other shade's, and clashes with the rest.
    Flags {
        word: usize,
        mask: u64,
        clashes: bool,
    },
    Count(Counter),
}

#[derive(Clone)]
pub(super) struct Step<const W: usize> {
    pub options: Vec<u32>,
    /// Word by word, for each option, the bits that rule it out.
    clashes: [Vec<u64>; W],
    sets: Vec<State<W>>,
    /// For each option, if any has some.
    counters: Vec<Vec<Counter>>,
    /// The counters that end here.
    closing: Vec<Counter>,
}

/// What a state that goes by a step must look at.
#[derive(Clone, Copy)]
struct Gate<const W: usize> {
    /// With any of these bits, nothing can be chosen here.
    skip: State<W>,
    /// After the step these bits must be set, and only those of `keep` stay.
    need: State<W>,
    keep: State<W>,
}

pub(super) struct Steps<const W: usize> {
    pub steps: Vec<Step<W>>,
    /// One more than the steps: the last stops every state.
    gates: Vec<Gate<W>>,
    has_counters: bool,
}

#[inline(always)]
fn meets<const W: usize>(a: &State<W>, b: &State<W>) -> bool {
    (0..W).fold(0, |any, word| any | a[word] & b[word]) != 0
}

/// The numbers of `width` bits that have half of them set, ascending.
fn patterns(width: u32) -> impl Iterator<Item = u64> {
    (0..1u64 << width).filter(move |pattern| pattern.count_ones() == width / 2)
}

/// The options of each step, with whether it may choose none.
fn file_options(instance: &Instance, order: &[u32]) -> Vec<(Vec<u32>, bool)> {
    let (columns, mut is_filed, mut steps) =
        (instance.columns(), vec![false; instance.option_count()], Vec::new());
    for &item in order {
        let column = columns[item as usize].iter().copied();
        let options: Vec<u32> =
            column.filter(|&it| !std::mem::replace(&mut is_filed[it as usize], true)).collect();
        let is_plain = |&option: &u32| {
            instance.options[option as usize].iter().all(|it| it.item != item || it.shade == PLAIN)
        };
        let Bounds { min, max } = instance.bounds[item as usize];
        if max > 1 || !options.iter().all(is_plain) {
            steps.extend(options.into_iter().map(|option| (vec![option], true)));
        } else if !options.is_empty() {
            steps.push((options, min == 0));
        }
    }
    steps
}

impl<const W: usize> Steps<W> {
    /// None if the state does not fit, or an item that needs options has none.
    pub fn new(instance: &Instance, order: &[u32]) -> Option<Self> {
        let (mut left, mut shades) =
            (vec![0u32; instance.item_count()], vec![Vec::new(); instance.item_count()]);
        let mut pattern_of = vec![0; instance.shades as usize + 1];
        for (_, entry) in instance.ones() {
            left[entry.item as usize] += 1;
            if entry.shade != PLAIN && std::mem::replace(&mut pattern_of[entry.shade as usize], 1) == 0 {
                shades[entry.item as usize].push(entry.shade);
            }
        }
        instance.needy_items().all(|item| left[item as usize] > 0).then_some(())?;
        let (mut fields, mut taken): (Vec<Option<Field>>, State<W>) = (vec![None; left.len()], [0; W]);
        let mut all = Self { steps: Vec::new(), gates: Vec::new(), has_counters: false };
        for (mut options, may_pass) in file_options(instance, order) {
            let (mut clashes, mut sets, mut counters) = (Vec::new(), Vec::new(), Vec::new());
            let (mut gate, mut ended) =
                (Gate { skip: [u64::MAX; W], need: [0; W], keep: [u64::MAX; W] }, Vec::new());
            for &option in &options {
                let (mut clash, mut set, mut own_counters) = ([0; W], [0; W], Vec::new());
                for entry in &instance.options[option as usize] {
                    let item = entry.item as usize;
                    if fields[item].is_none() {
                        fields[item] = Some(place(
                            instance.bounds[item],
                            left[item],
                            &shades[item],
                            &mut pattern_of,
                            &mut taken,
                        )?);
                    }
                    match fields[item]? {
                        Field::Free => {}
                        Field::Flags { word, mask, clashes } => {
                            let pattern = pattern_of[entry.shade as usize];
                            set[word] |= if entry.shade == PLAIN { mask } else { pattern };
                            clash[word] |= if clashes { mask & !pattern } else { 0 };
                        }
                        Field::Count(counter) => own_counters.push(counter),
                    }
                    left[item] -= 1;
                    ended.extend((left[item] == 0).then_some(item));
                }
                (0..W).for_each(|word| gate.skip[word] &= clash[word]);
                all.has_counters |= !own_counters.is_empty();
                clashes.push(clash);
                sets.push(set);
                counters.push(own_counters);
            }
            if may_pass {
                options.push(NO_OPTION);
                clashes.push([0; W]);
                sets.push([0; W]);
            }
            let mut closing = Vec::new();
            for item in ended {
                match fields[item]? {
                    Field::Free => {}
                    Field::Flags { word, mask, .. } => {
                        gate.keep[word] &= !mask;
                        gate.need[word] |= if instance.bounds[item].min > 0 { mask } else { 0 };
                    }
                    Field::Count(counter) => {
                        gate.keep[counter.word] &= !(counter.mask << counter.shift);
                        closing.push(counter);
                    }
                }
            }
            (0..W).for_each(|word| taken[word] &= gate.keep[word]);
            counters.truncate(counters.iter().rposition(|own| !own.is_empty()).map_or(0, |last| last + 1));
            let clashes = std::array::from_fn(|word| clashes.iter().map(|clash| clash[word]).collect());
            all.steps.push(Step { options, clashes, sets, counters, closing });
            all.gates.push(gate);
        }
        all.gates.push(Gate { skip: [0; W], need: [0; W], keep: [0; W] });
        (!all.steps.is_empty()).then_some(all)
    }

    /// Shows `visit` each choice at `step` that fits `state`: its place in the step, the next step
    /// that has a choice to make, and the state there.
    #[inline(always)]
    pub fn children(&self, step: usize, state: &State<W>, mut visit: impl FnMut(usize, usize, State<W>)) {
        let own = &self.steps[step];
        for first in (0..own.sets.len()).step_by(64) {
            let (len, mut fitting) = ((own.sets.len() - first).min(64), 0u64);
            let clashes: [&[u64]; W] = std::array::from_fn(|word| &own.clashes[word][first..][..len]);
            for place in 0..len {
                let clash = (0..W).fold(0, |any, word| any | clashes[word][place] & state[word]);
                fitting |= u64::from(clash == 0) << place;
            }
            while fitting != 0 {
                let place = first + fitting.trailing_zeros() as usize;
                fitting &= fitting - 1;
                let mut child = std::array::from_fn(|word| state[word] | own.sets[place][word]);
                let counts =
                    || own.counters.get(place).is_none_or(|all| all.iter().all(|it| it.raise(&mut child)));
                if (!self.has_counters || { counts }())
                    && let Some(next) = self.pass_on(step, &mut child)
                {
                    visit(place, next, child);
                }
            }
        }
    }

    #[inline(always)]
    fn pass_on(&self, mut step: usize, state: &mut State<W>) -> Option<usize> {
        loop {
            let Gate { need, keep, .. } = &self.gates[step];
            let falls_short =
                || self.steps[step].closing.iter().any(|counter| counter.value(state) < counter.min);
            if meets(need, &std::array::from_fn(|word| !state[word])) || (self.has_counters && falls_short())
            {
                return None;
            }
            (0..W).for_each(|word| state[word] &= keep[word]);
            step += 1;
            if !meets(&self.gates[step].skip, state) {
                return Some(step);
            }
        }
    }
}

/// Finds bits for an item with this many options, and gives each of its shades a pattern in them.
fn place(
    bounds: Bounds,
    options: u32,
    shades: &[u32],
    pattern_of: &mut [u64],
    taken: &mut [u64],
) -> Option<Field> {
    let is_limit = bounds.max < options;
    let cap = if is_limit { bounds.max } else { bounds.min };
    let width = match shades.len() {
        _ if cap == 0 => return Some(Field::Free),
        0 => cap.ilog2() + 1,
        count => (2..=20).find(|&width| patterns(width).nth(count - 1).is_some())?,
    };
    let mask = (1u64 << width) - 1;
    let mut places = (0..taken.len()).flat_map(|word| (0..=64 - width).map(move |shift| (word, shift)));
    let (word, shift) = places.find(|&(word, shift)| taken[word] & mask << shift == 0)?;
    taken[word] |= mask << shift;
    shades
        .iter()
        .zip(patterns(width))
        .for_each(|(&shade, pattern)| pattern_of[shade as usize] = pattern << shift);
    Some(match cap {
        1 if bounds.min <= 1 => {
            Field::Flags { word, mask: mask << shift, clashes: is_limit || bounds.max == 1 }
        }
        _ => Field::Count(Counter { word, shift, mask, min: bounds.min.into(), cap: cap.into(), is_limit }),
    })
}

impl Counter {
    #[inline(always)]
    fn value(&self, state: &[u64]) -> u64 {
        state[self.word] >> self.shift & self.mask
    }

    /// Returns false if the item is full.
    #[inline(always)]
    fn raise(&self, state: &mut [u64]) -> bool {
        let has_room = self.value(state) < self.cap;
        state[self.word] += u64::from(has_room) << self.shift;
        has_room || !self.is_limit
    }
}
