//! Search that splits what is left into independent components at every node, and remembers their counts.
//!
//! It wins where no order of the items is narrow, as on trees, or where forced moves prune what a sweep
//! would carry along. It branches on a separator if the items have a narrow elimination order, and
//! otherwise on the item with the fewest options.

use std::cmp::Reverse;
use std::sync::Arc;

use super::diagram::{Diagram, push_branch};
use super::elimination::elimination_ranks;
use super::memo_table::MemoTable;
use super::tuning::{LEAST_ROOM, MAX_MEMO_BYTES, MEMO_PART};
use super::{Counted, Counter, Tables};
use crate::core::instance::{Bounds, Instance};
use crate::core::scheduler::{Method, Status};
use crate::search::moves::Moves;
use crate::search::sparse::Sparse;
use crate::{BigUint, Meter, Stop};

/// A component whose branches are being counted.
#[derive(Default)]
struct OpenComponent {
    /// Its live options, ascending.
    options: Vec<u32>,
    key: Vec<u8>,
    /// The moves that start the later branches: an option, and whether it is included.
    untried: Vec<(u32, bool)>,
    sum: BigUint,
    words: Vec<u32>,
    /// The present branch: its first move, the options that it chose, its components that are not yet
    /// counted, and the product and the nodes of the others.
    first: Option<(u32, bool)>,
    chosen: Vec<u32>,
    waiting: Vec<Vec<u32>>,
    product: BigUint,
    children: Vec<u32>,
}

pub(crate) struct Memo {
    instance: Arc<Instance>,
    makes_diagram: bool,
    known: MemoTable,
    descent: Option<Descent>,
}

/// The search under way.
struct Descent {
    state: Sparse,
    /// Items of a higher rank are branched on first.
    ranks: Vec<u32>,
    frames: Vec<OpenComponent>,
    frame_bytes: usize,
    diagram: Option<Diagram>,
    /// When each item and each option was last reached.
    item_stamps: Vec<u64>,
    option_stamps: Vec<u64>,
    stamp: u64,
    work: u64,
}

impl OpenComponent {
    fn bytes(&self) -> usize {
        size_of::<Self>() + 16 * self.options.len() + self.key.len()
    }
}

impl Memo {
    pub fn new(instance: Arc<Instance>, makes_diagram: bool) -> Self {
        Self { instance, makes_diagram, known: MemoTable::default(), descent: None }
    }

    /// Only the table is saved. With it, a new search soon comes back to where this one is.
    pub fn save<'a>(&'a self, tables: &mut Tables<'a>) {
        tables.push(self.known.words().into());
    }

    pub fn table_bytes(&self) -> usize {
        size_of_val(self.known.words())
    }

    pub fn restore(&mut self, tables: &mut Tables) -> Option<()> {
        self.known = MemoTable::from_words(tables.pop()?.into_owned());
        Some(())
    }
}

impl Counter for Memo {
    fn set_up(&self) -> u64 {
        if self.descent.is_some() { 0 } else { 50_000 + 30 * self.instance.size() }
    }
}

impl Method for Memo {
    type Answer = Counted;

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Counted>, Stop> {
        let limits = meter.limits();
        let fits = |bytes: usize| bytes <= LEAST_ROOM || limits.room(bytes, MEMO_PART) == bytes;
        // Setting up takes about a byte for each unit of work.
        let set_up = self.set_up();
        if !fits(set_up as usize) {
            return Ok(Status::Retired);
        }
        let descent = match &mut self.descent {
            Some(descent) => descent,
            none => none.insert(Descent::new(&self.instance, self.makes_diagram, meter)?),
        };
        meter.spend(set_up)?;
        while meter.work() < until + set_up {
            meter.nodes += 1;
            if let Some(count) = descent.step(&mut self.known) {
                return Ok(Status::Found(Counted { count, diagram: descent.diagram.take() }));
            }
            let lasting = descent.frame_bytes + descent.diagram.as_ref().map_or(0, Diagram::bytes);
            if !fits(lasting + self.known.bytes()) || self.known.bytes() > MAX_MEMO_BYTES {
                if !fits(lasting) {
                    return Ok(Status::Retired);
                }
                self.known = MemoTable::default();
            }
            meter.spend(std::mem::take(&mut descent.work))?;
        }
        Ok(Status::Paused)
    }
}

fn push_number(key: &mut Vec<u8>, mut number: u32) {
    while number >= 128 {
        key.push(number as u8 | 128);
        number >>= 7;
    }
    key.push(number as u8);
}

impl Descent {
    fn new(instance: &Instance, makes_diagram: bool, meter: &Meter) -> Result<Self, Stop> {
        let mut descent = Self {
            state: Sparse::new(instance.clone()),
            ranks: elimination_ranks(instance, meter.limits())?,
            frames: vec![OpenComponent {
                options: (0..instance.option_count() as u32).collect(),
                ..OpenComponent::default()
            }],
            frame_bytes: 0,
            diagram: makes_diagram.then(Diagram::default),
            item_stamps: vec![0; instance.item_count()],
            option_stamps: vec![0; instance.option_count()],
            stamp: 0,
            work: 0,
        };
        descent.frame_bytes = descent.frames[0].bytes();
        descent.begin_branch(None);
        Ok(descent)
    }

    /// Returns the count when it is complete.
    fn step(&mut self, known: &mut MemoTable) -> Option<BigUint> {
        let frame = self.frames.last_mut().expect("the root");
        self.work += 300 + 2 * self.state.take_work();
        if let Some(options) = frame.waiting.pop().filter(|_| frame.product != BigUint::ZERO) {
            self.open(options, known);
            return None;
        }
        if frame.product != BigUint::ZERO {
            frame.sum += &frame.product;
            if self.diagram.is_some() {
                push_branch(&mut frame.words, &frame.chosen, &frame.children);
            }
        }
        for &option in frame.chosen.iter().rev() {
            self.state.undo_include(option);
        }
        if let Some((option, false)) = frame.first {
            self.state.undo_exclude(option);
        }
        if let Some(first) = frame.untried.pop() {
            self.begin_branch(Some(first));
            return None;
        }
        self.frame_bytes -= frame.bytes();
        let OpenComponent { key, sum, words, .. } = self.frames.pop().expect("the frame above");
        let is_needed = sum != BigUint::ZERO || self.frames.is_empty();
        let node = self.diagram.as_mut().filter(|_| is_needed).map_or(0, |diagram| diagram.add(&words));
        let Some(parent) = self.frames.last_mut() else { return Some(sum) };
        parent.product *= &sum;
        parent.children.push(node);
        self.work += sum.bits() / 16;
        known.insert(&key, &sum, node);
        None
    }

    fn begin_branch(&mut self, first: Option<(u32, bool)>) {
        let frame = self.frames.last_mut().expect("a frame");
        frame.first = first;
        frame.chosen.clear();
        frame.children.clear();
        frame.waiting.clear();
        if let Some((option, included)) = first {
            self.state.make(option, included);
            frame.chosen.extend(included.then_some(option));
        }
        frame.product = u8::from(self.state.propagate(&mut frame.chosen).is_ok()).into();
        if frame.product == BigUint::ZERO {
            return;
        }
        let before = self.stamp;
        self.work += frame.options.len() as u64 / 4;
        for &seed in frame.options.iter().filter(|&&option| self.state.live[option as usize]) {
            let stamp = self.option_stamps[seed as usize];
            if stamp > before {
                frame.waiting[(stamp - before - 1) as usize].push(seed);
                continue;
            }
            self.stamp += 1;
            self.option_stamps[seed as usize] = self.stamp;
            frame.waiting.push(vec![seed]);
            let mut reached = vec![seed];
            while let Some(option) = reached.pop() {
                for &item in self.state.instance.items_of(option) {
                    self.work += 2;
                    let seen = std::mem::replace(&mut self.item_stamps[item as usize], self.stamp);
                    if seen != self.stamp && self.state.binds(item) {
                        self.work += 2 * self.state.columns[item as usize].len() as u64;
                        let stamps = &mut self.option_stamps;
                        let is_new =
                            |&it: &u32| std::mem::replace(&mut stamps[it as usize], self.stamp) != self.stamp;
                        reached.extend(self.state.live_options(item).filter(is_new));
                    }
                }
            }
        }
        frame.waiting.sort_by_key(|options| Reverse(options.len()));
    }

    /// Looks a component up, or else starts to count it.
    fn open(&mut self, options: Vec<u32>, known: &MemoTable) {
        let state = &self.state;
        let mut key = Vec::with_capacity(options.len() + 8);
        let mut previous = 0;
        self.stamp += 1;
        let mut best = None;
        // The options settle everything but how often the items with wider bounds are covered.
        for &option in &options {
            push_number(&mut key, option - std::mem::replace(&mut previous, option));
            for &item in state.instance.items_of(option) {
                self.work += 2;
                if std::mem::replace(&mut self.item_stamps[item as usize], self.stamp) == self.stamp {
                    continue;
                }
                let bounds = state.instance.bounds[item as usize];
                let used = state.used[item as usize];
                let binds = state.binds(item);
                if bounds.max > 1 || bounds.min == 0 {
                    push_number(&mut key, if binds { used + 1 } else { 0 });
                }
                let rank = (Reverse(self.ranks[item as usize]), state.slack[item as usize], item, option);
                best = best.into_iter().chain(binds.then_some(rank)).min();
            }
        }
        if let Some((count, node)) = known.get(&key) {
            let frame = self.frames.last_mut().expect("a frame");
            frame.product *= count;
            return frame.children.push(node);
        }
        let mut untried = match best {
            Some((.., item, _)) if state.instance.bounds[item as usize] == Bounds::ONCE => {
                state.live_options(item).map(|option| (option, true)).collect()
            }
            _ => [true, false].map(|included| (best.map_or(options[0], |best| best.3), included)).to_vec(),
        };
        let first = untried.pop();
        let frame = OpenComponent { options, key, untried, ..OpenComponent::default() };
        self.frame_bytes += frame.bytes();
        self.frames.push(frame);
        self.begin_branch(first);
    }
}
