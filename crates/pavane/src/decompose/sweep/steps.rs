//! An instance as a row of steps over a few words of state.
//!
//! Each option belongs to the first of its items in the order. A step chooses at most one option. An
//! item has bits in the state only from the first step that can cover it to the last.

use crate::core::bitset::set_bits;
use crate::core::instance::{Bounds, Instance, PLAIN, UNBOUNDED};
use crate::decompose::encoding::{Encoding, Encodings, NO_OPTION, claim, hash};

pub(super) type State<const W: usize> = [u64; W];

/// The bits that count how often an item is covered.
#[derive(Clone, Copy)]
pub(super) struct CountField {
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
pub(super) enum Field {
    /// Any number of options will do.
    Free,
    /// Bits that options set. A colour sets a pattern that holds no other colour's, and clashes with the rest.
    Flags {
        word: usize,
        mask: u64,
        clashes: bool,
    },
    Count(CountField),
}

#[derive(Clone)]
pub(super) struct Step<const W: usize> {
    pub options: Vec<u32>,
    /// For each option, the bits that rule it out.
    pub clashes: Vec<State<W>>,
    sets: Vec<State<W>>,
    /// For each option, if any has some.
    counters: Vec<Vec<CountField>>,
    /// The counters that could miss their lower bounds, each with the least value that still reaches it.
    closing: Vec<CountField>,
    /// The bits in use before it.
    width: u32,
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
    /// By item, with its first step.
    pub fields: Vec<Option<(Field, usize)>>,
}

/// A state after a choice.
#[derive(Clone, Copy)]
pub(super) struct Child<const W: usize> {
    pub state: State<W>,
    /// Which of the states it comes from, and which of the step's options was chosen.
    pub source: u32,
    pub place: u32,
}

/// Children are passed on when there are this many.
const BROOD: usize = 512;

/// Room for the children of some states.
#[derive(Default)]
pub(super) struct Brood<const W: usize> {
    moving: Vec<Child<W>>,
    stopped: Vec<Child<W>>,
    /// How often a child came to a step, counting those that died there.
    pub passes: u64,
}

#[inline(always)]
pub(super) fn meets<const W: usize>(a: &State<W>, b: &State<W>) -> bool {
    (0..W).fold(0, |any, word| any | a[word] & b[word]) != 0
}

#[inline(always)]
fn intersect<const W: usize>(state: &mut State<W>, mask: &State<W>) {
    for (word, mask) in state.iter_mut().zip(mask) {
        *word &= mask;
    }
}

/// The options of each step, with whether it may choose none.
fn file_options(instance: &Instance, order: &[u32]) -> Vec<(Vec<u32>, bool)> {
    let columns = instance.columns();
    let mut is_filed = vec![false; instance.option_count()];
    let mut steps = Vec::new();
    for &item in order {
        let column = columns[item as usize].iter().copied();
        let options: Vec<u32> =
            column.filter(|&it| !std::mem::replace(&mut is_filed[it as usize], true)).collect();
        let is_plain =
            |&option: &u32| instance.entries(option).all(|it| it.item != item || it.colour == PLAIN);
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
        let mut left = vec![0u32; instance.item_count()];
        for &item in instance.options.values() {
            left[item as usize] += 1;
        }
        if !instance.needy_items().all(|item| left[item as usize] > 0) {
            return None;
        }
        let encodings = Encodings::new(instance)?;
        let mut fields: Vec<Option<(Field, usize)>> = vec![None; left.len()];
        let mut taken: State<W> = [0; W];
        let mut all = Self { steps: Vec::new(), gates: Vec::new(), fields: Vec::new() };
        for (mut options, may_pass) in file_options(instance, order) {
            let width = taken.iter().map(|word: &u64| word.count_ones()).sum();
            let mut clashes = Vec::new();
            let mut sets = Vec::new();
            let mut counters = Vec::new();
            let mut closing: Vec<CountField> = Vec::new();
            let mut gate = Gate { skip: [u64::MAX; W], need: [0; W], keep: [u64::MAX; W] };
            let mut ended = Vec::new();
            for &option in &options {
                let mut clash = [0; W];
                let mut set = [0; W];
                let mut own_counters = Vec::new();
                for entry in instance.entries(option) {
                    let item = entry.item as usize;
                    if fields[item].is_none() {
                        let field = place(encodings.items[item], instance.bounds[item], &mut taken)?;
                        fields[item] = Some((field, all.steps.len()));
                    }
                    match fields[item]?.0 {
                        Field::Free => {}
                        Field::Flags { word, mask, clashes } => {
                            let pattern = encodings.patterns[entry.colour as usize] << mask.trailing_zeros();
                            set[word] |= if entry.colour == PLAIN { mask } else { pattern };
                            clash[word] |= if clashes { mask & !pattern } else { 0 };
                        }
                        Field::Count(counter) => {
                            own_counters.push(counter);
                            let min = counter.min.saturating_sub(u64::from(left[item]) - 1);
                            if min > 0 {
                                closing.retain(|it| (it.word, it.shift) != (counter.word, counter.shift));
                                closing.push(CountField { min, ..counter });
                            }
                        }
                    }
                    left[item] -= 1;
                    ended.extend((left[item] == 0).then_some(item));
                }
                intersect(&mut gate.skip, &clash);
                clashes.push(clash);
                sets.push(set);
                counters.push(own_counters);
            }
            if may_pass {
                options.push(NO_OPTION);
                clashes.push([0; W]);
                sets.push([0; W]);
            }
            for item in ended {
                match fields[item]?.0 {
                    Field::Free => {}
                    Field::Flags { word, mask, .. } => {
                        gate.keep[word] &= !mask;
                        gate.need[word] |= if instance.bounds[item].min > 0 { mask } else { 0 };
                    }
                    Field::Count(counter) => gate.keep[counter.word] &= !(counter.mask << counter.shift),
                }
            }
            intersect(&mut taken, &gate.keep);
            counters.truncate(counters.iter().rposition(|own| !own.is_empty()).map_or(0, |last| last + 1));
            all.steps.push(Step { options, clashes, sets, counters, closing, width });
            all.gates.push(gate);
        }
        all.gates.push(Gate { skip: [0; W], need: [0; W], keep: [0; W] });
        (!all.steps.is_empty()).then_some(Self { fields, ..all })
    }

    /// About the most that the steps of an instance take.
    pub fn bytes(instance: &Instance, order: &[u32]) -> usize {
        let may_pass = instance.bounds.iter().any(|bounds| bounds.max > 1) || instance.has_colours();
        let steps = if may_pass { instance.option_count() } else { order.len() };
        steps * (300 + 56 * W) + instance.option_count() * (8 + 32 * W) + instance.item_count() * 64
    }

    /// Whether states are narrower at this step than at those beside it, as between two rows of a square.
    pub fn is_waist(&self, step: usize) -> bool {
        let around = step.checked_sub(1).and_then(|before| self.steps.get(before..before + 3));
        around.is_some_and(|steps| steps[1].width < steps[0].width.min(steps[2].width))
    }

    /// Changes with the meaning of the states, so that saved ones are not misread.
    pub fn fingerprint(&self) -> u64 {
        let words =
            self.steps.iter().flat_map(|step| step.sets.iter().chain(&step.clashes).flatten().copied());
        let counters = self.steps.iter().flat_map(|step| step.counters.iter().flatten());
        let places = counters.map(|counter| (counter.word as u64) << 8 | u64::from(counter.shift));
        words.chain(places).fold(0, |sum, word| hash(&[sum, word]))
    }

    /// Makes every choice at `step` in up to 64 states. `visit` sees the children in runs, each with the
    /// next step at which they have a choice to make.
    ///
    /// Each pass writes a child first and then decides whether to keep it, because a jump that depends
    /// on a state is mispredicted half the time.
    #[inline(always)]
    pub fn children(
        &self,
        step: usize,
        states: impl Iterator<Item = State<W>>,
        brood: &mut Brood<W>,
        mut visit: impl FnMut(usize, &[Child<W>]),
    ) {
        let own = &self.steps[step];
        let mut lanes = [[0; 64]; W];
        let mut len = 0;
        for state in states {
            for word in 0..W {
                lanes[word][len] = state[word];
            }
            len += 1;
        }
        let blank = Child { state: [0; W], source: 0, place: 0 };
        brood.moving.resize(BROOD + 64, blank);
        brood.stopped.resize(BROOD + 64, blank);
        let mut born = 0;
        for (place, (clash, set)) in own.clashes.iter().zip(&own.sets).enumerate() {
            let fits = |lane: usize| {
                u64::from((0..W).fold(0, |any, word| any | lanes[word][lane] & clash[word]) == 0) << lane
            };
            let mut fitting = 0;
            if len <= 8 {
                for lane in 0..8 {
                    fitting |= fits(lane);
                }
            } else {
                for lane in 0..64 {
                    fitting |= fits(lane);
                }
            }
            for lane in set_bits(fitting & u64::MAX >> (64 - len)) {
                let mut state = std::array::from_fn(|word| lanes[word][lane] | set[word]);
                let counts =
                    own.counters.get(place).is_none_or(|all| all.iter().all(|it| it.raise(&mut state)));
                brood.moving[born] = Child { state, source: lane as u32, place: place as u32 };
                born += usize::from(counts);
            }
            if born >= BROOD || place + 1 == own.sets.len() {
                self.pass_on(step, std::mem::take(&mut born), brood, &mut visit);
            }
        }
    }

    #[inline(always)]
    fn pass_on(
        &self,
        mut step: usize,
        mut moving: usize,
        brood: &mut Brood<W>,
        visit: &mut impl FnMut(usize, &[Child<W>]),
    ) {
        while moving > 0 {
            brood.passes += moving as u64 + 2;
            let Gate { need, keep, .. } = self.gates[step];
            let closing = &self.steps[step].closing;
            let skip = self.gates[step + 1].skip;
            let mut stopped = 0;
            for place in 0..std::mem::take(&mut moving) {
                let mut child = brood.moving[place];
                let is_alive = !meets(&need, &std::array::from_fn(|word| !child.state[word]))
                    & closing.iter().all(|counter| counter.value(&child.state) >= counter.min);
                intersect(&mut child.state, &keep);
                let skips = meets(&skip, &child.state);
                brood.moving[moving] = child;
                brood.stopped[stopped] = child;
                moving += usize::from(is_alive & skips);
                stopped += usize::from(is_alive & !skips);
            }
            step += 1;
            if stopped > 0 {
                visit(step, &brood.stopped[..stopped]);
            }
        }
    }
}

/// Finds bits for an item.
fn place(encoding: Encoding, bounds: Bounds, taken: &mut [u64]) -> Option<Field> {
    if encoding == Encoding::Free {
        return Some(Field::Free);
    }
    let mask = (1u64 << encoding.width()) - 1;
    let (word, shift) = claim(taken, encoding.width())?;
    Some(match encoding {
        Encoding::Count { cap, is_limit } => {
            Field::Count(CountField { word, shift, mask, min: bounds.min.into(), cap: cap.into(), is_limit })
        }
        _ => Field::Flags { word, mask: mask << shift, clashes: bounds.max == 1 },
    })
}

impl CountField {
    #[inline(always)]
    fn value(&self, state: &[u64]) -> u64 {
        state[self.word] >> self.shift & self.mask
    }

    /// How often the options to come may cover the item.
    pub fn bounds_left(&self, state: &[u64]) -> Bounds {
        let max = if self.is_limit { (self.cap - self.value(state)) as u32 } else { UNBOUNDED };
        Bounds { min: self.min.saturating_sub(self.value(state)) as u32, max }
    }

    /// Returns false if the item is full.
    #[inline(always)]
    fn raise(&self, state: &mut [u64]) -> bool {
        let has_room = self.value(state) < self.cap;
        state[self.word] += u64::from(has_room) << self.shift;
        has_room || !self.is_limit
    }
}
