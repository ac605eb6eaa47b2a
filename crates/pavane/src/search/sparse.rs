//! A counter for each item and a trail of killed options, for problems of any size.
//!
//! Nothing is unlinked. Choosing an option walks the fixed columns of its items, moves their live
//! options to the trail, and lowers the sizes of the items that those held. An item that drops to one
//! branch or none is queued on the spot, so forced moves need no scan (as in Knuth's SSXCC).
//!
//! Invariant: an item's size is the number of its live options.

use super::bits::{Bits, Kernel, Shape};
use super::moves::{Choice, Moves};
use super::tuning::{FULL_SCAN, HAND_OVER_WORK, LONG_SCAN, RECENT_KILLS, SPARE_ITEMS};
use super::walker::Walker;
use crate::core::instance::{Entry, Instance, PLAIN};
use crate::core::lists::Lists;
use crate::core::sparse_set::SparseSet;

/// Keeps the slack of an item that needs nothing far from zero.
const CLOSED: i32 = 1 << 30;

pub(crate) struct Sparse {
    pub instance: Instance,
    pub columns: Lists<u32>,
    /// Beside `columns`, if any option gives a colour.
    column_colours: Vec<u32>,
    pub live: Vec<bool>,
    /// For an open item, its live options less those that it needs: one fewer than its branches.
    /// For any other, [`CLOSED`] and its live options.
    pub slack: Vec<i32>,
    /// How often each item is covered.
    pub used: Vec<u32>,
    /// The items that still need options.
    open: SparseSet,
    /// The first `killed` are dead. One spare place takes the writes that are not kept.
    trail: Vec<u32>,
    killed: usize,
    /// For each move: `killed`, `urgent_count`, and `handled` before it.
    marks: Vec<(u32, u32, u32)>,
    /// The first `urgent_count` are items that were seen with at most one branch.
    /// Those from `handled` on may still be so.
    urgent: Vec<u32>,
    urgent_count: usize,
    handled: usize,
    /// The last item that was seen with no branch.
    starved: u32,
    /// For each item, a place in its column before which no option is live.
    cursors: Vec<u32>,
    /// For each move of a cursor: `killed` at the time, the item, and the old place.
    cursor_trail: Vec<(usize, u32, u32)>,
    /// Whether small subproblems go to [`Bits`], and if so with which instructions and how many bytes.
    hand_over: Option<(Kernel, usize)>,
    work: u64,
}

impl Sparse {
    pub fn new(instance: Instance) -> Self {
        let columns = instance.columns();
        let items = instance.item_count();
        let slack: Vec<i32> = (columns.iter().zip(&instance.bounds))
            .map(|(column, bounds)| match bounds.min {
                0 => CLOSED + column.len() as i32,
                min => (column.len() as i64 - i64::from(min)).max(-i64::from(CLOSED)) as i32,
            })
            .collect();
        // Choices look at the end of the set, so the first items are put there.
        let mut open = SparseSet::empty(items);
        for item in instance.needy_items().rev() {
            open.insert(item);
        }
        let mut urgent: Vec<u32> = instance.needy_items().filter(|&item| slack[item as usize] <= 0).collect();
        urgent.sort_by_key(|&item| slack[item as usize] == 0);
        Self {
            columns,
            column_colours: instance.column_colours(),
            live: vec![true; instance.option_count()],
            slack,
            used: vec![0; items],
            open,
            trail: vec![0; instance.option_count() + 1],
            killed: 0,
            marks: Vec::new(),
            urgent_count: urgent.len(),
            starved: 0,
            urgent,
            handled: 0,
            cursors: vec![0; items],
            cursor_trail: Vec::new(),
            hand_over: None,
            work: 0,
            instance,
        }
    }

    pub fn handing_over(self, kernel: Kernel, room: usize) -> Self {
        Self { hand_over: Some((kernel, room)), ..self }
    }

    /// The items that still need options.
    pub fn open_items(&self) -> &[u32] {
        self.open.members()
    }

    pub fn live_options(&self, item: u32) -> impl Iterator<Item = u32> + Clone {
        self.columns[item as usize].iter().copied().filter(|&option| self.live[option as usize])
    }

    pub fn is_open(&self, item: u32) -> bool {
        self.slack[item as usize] < CLOSED
    }

    /// A live option, if any is left. The search goes on from the last move's, where it last ended.
    pub fn spare_option(&self, work: &mut u64) -> Option<u32> {
        let last = self.marks.last().map_or(0, |mark| self.trail[mark.0 as usize]);
        let mut options = (last..self.live.len() as u32).chain(0..last).inspect(|_| *work += 1);
        (self.killed < self.live.len()).then(|| options.find(|&option| self.live[option as usize]))?
    }

    /// An item with no branch or one, if any is known.
    pub fn urgent_item(&mut self) -> Option<u32> {
        if self.slack.get(self.starved as usize).is_some_and(|&slack| slack < 0) {
            return Some(self.starved);
        }
        while let Some(&item) = self.urgent[..self.urgent_count].get(self.handled) {
            if self.slack[item as usize] <= 0 {
                return Some(item);
            }
            self.handled += 1;
        }
        None
    }

    /// Makes every forced move, and notes each in `chosen`. Fails with an item that is starved.
    pub fn propagate(&mut self, chosen: &mut Vec<u32>) -> Result<(), u32> {
        while let Some(item) = self.urgent_item() {
            let (option, _) = self.candidate(item).ok_or(item)?;
            self.include(option);
            chosen.push(option);
        }
        Ok(())
    }

    /// Whether an item can still rule out any set of live options.
    pub fn binds(&self, item: u32) -> bool {
        let bounds = self.instance.bounds[item as usize];
        let used = self.used[item as usize];
        used < bounds.min
            || (used < bounds.max && (self.slack[item as usize] - CLOSED) as u32 > bounds.max - used)
    }

    fn begin_move(&mut self, option: u32) -> usize {
        self.marks.push((self.killed as u32, self.urgent_count as u32, self.handled as u32));
        self.live[option as usize] = false;
        self.trail[self.killed] = option;
        self.killed += 1;
        self.killed - 1
    }

    /// Takes the options that were killed since `from` out of their items' sizes.
    fn end_move(&mut self, from: usize) {
        let slack = &mut self.slack[..];
        let mut urgent = self.urgent_count;
        let mut work = 0;
        for &option in &self.trail[from..self.killed] {
            let entries = &self.instance.options[option as usize];
            work += 4 + 2 * entries.len() as u64;
            if self.urgent.len() < urgent + entries.len() {
                self.urgent.resize(2 * (urgent + entries.len()), 0);
            }
            // Whether an item becomes urgent is a coin toss, so it is written first and kept or not after.
            for &item in entries {
                let left = slack[item as usize] - 1;
                slack[item as usize] = left;
                self.urgent[urgent] = item;
                urgent += usize::from(left <= 0);
                self.starved = if left < 0 { item } else { self.starved };
            }
        }
        self.urgent_count = urgent;
        self.work += work;
    }

    fn undo_move(&mut self) {
        let (killed, urgent, handled) = self.marks.pop().expect("a move to undo");
        for &option in &self.trail[killed as usize..self.killed] {
            self.live[option as usize] = true;
            for &item in self.instance.items_of(option) {
                self.slack[item as usize] += 1;
            }
        }
        self.killed = killed as usize;
        while let Some((_, item, place)) = self.cursor_trail.pop_if(|moved| moved.0 > self.killed) {
            self.cursors[item as usize] = place;
        }
        self.urgent_count = urgent as usize;
        self.handled = handled as usize;
    }

    fn kill_rivals(&mut self, Entry { item, colour }: Entry) {
        let span = self.columns.span(item as usize);
        self.work += 2 + span.len() as u64 / 2;
        let live = &mut self.live[..];
        let trail = &mut self.trail[..];
        let mut killed = self.killed;
        let mut kill = |option: u32, clashes: bool| {
            trail[killed] = option;
            killed += usize::from(live[option as usize] & clashes);
            live[option as usize] &= !clashes;
        };
        let column = self.columns[item as usize].iter();
        if colour == PLAIN {
            for &option in column {
                kill(option, true);
            }
        } else {
            for (&option, &other) in column.zip(&self.column_colours[span]) {
                kill(option, other != colour);
            }
        }
        self.killed = killed;
    }

    /// What is left to solve, with the `chosen` options that led here as fixed ones.
    pub fn remainder(&self, chosen: &[u32]) -> Instance {
        self.instance.restrict(chosen, self.all_live_options(), |_, _| true).expect("the moves were legal")
    }

    pub fn all_live_options(&self) -> impl Iterator<Item = u32> {
        self.instance.option_numbers().filter(|&option| self.live[option as usize])
    }
}

impl Moves for Sparse {
    fn instance(&self) -> &Instance {
        &self.instance
    }

    fn choose(&mut self) -> Choice {
        if let Some(item) = self.urgent_item() {
            return Choice::Item(item);
        }
        let slack = |item: &u32| self.slack[*item as usize];
        let best = if self.open_items().len() <= FULL_SCAN {
            self.work += self.open_items().len() as u64 / 2;
            self.open_items().iter().copied().min_by_key(|item| (slack(item), *item))
        } else {
            // The likely candidates are the items that lost options lately.
            let lately = self.trail[..self.killed].iter().rev().take(RECENT_KILLS);
            let touched = lately.flat_map(|&option| self.instance.items_of(option)).copied();
            self.work += 100;
            touched.chain(self.open_items().iter().rev().take(SPARE_ITEMS).copied()).min_by_key(slack)
        };
        best.map_or(Choice::Satisfied, Choice::Item)
    }

    fn delegate(&mut self, chosen: impl Iterator<Item = u32>, likely_work: u64) -> Option<Box<dyn Walker>> {
        let (kernel, room) = self.hand_over?;
        // Cutting out what is left, and then ordering its items.
        let cost = HAND_OVER_WORK + 4 * self.instance.size() + self.open_items().len().pow(2) as u64 / 2;
        let least = Shape {
            options: self.live.len() - self.killed,
            needy: self.open_items().len(),
            ones: 0,
            depth: 0,
        };
        if likely_work < cost || !least.suits_bits(room) {
            return None;
        }
        let rest = self.remainder(&chosen.collect::<Vec<_>>());
        self.work += cost / 2;
        Shape::of(&rest).suits_bits(room).then(|| Box::new(Bits::new(rest, kernel, room)) as _)
    }

    fn candidate(&mut self, item: u32) -> Option<(u32, u32)> {
        let branches = u32::try_from(self.slack[item as usize]).ok()? + 1;
        let cursor = self.cursors[item as usize];
        let column = &self.columns[item as usize][cursor as usize..];
        let dead = column.iter().position(|&option| self.live[option as usize])?;
        if dead >= LONG_SCAN {
            self.cursor_trail.push((self.killed, item, cursor));
            self.cursors[item as usize] += dead as u32;
        }
        Some((column[dead], branches))
    }

    fn is_live(&self, option: u32) -> bool {
        self.live[option as usize]
    }

    fn include(&mut self, option: u32) {
        let from = self.begin_move(option);
        for place in self.instance.options.span(option as usize) {
            let entry = self.instance.entry(place);
            let item = entry.item as usize;
            let bounds = self.instance.bounds[entry.item as usize];
            self.used[item] += 1;
            if self.used[item] < bounds.min {
                self.slack[item] += 1;
            } else if self.used[item] == bounds.min {
                self.slack[item] += 1 + CLOSED;
                self.open.remove(entry.item);
            }
            if self.used[item] == bounds.max {
                self.kill_rivals(entry);
            }
        }
        self.end_move(from);
    }

    fn undo_include(&mut self, option: u32) {
        self.undo_move();
        for item in self.instance.items_of(option).iter().map(|&item| item as usize) {
            let min = self.instance.bounds[item].min;
            if self.used[item] < min {
                self.slack[item] -= 1;
            } else if self.used[item] == min {
                self.slack[item] -= 1 + CLOSED;
                self.open.undo_remove();
            }
            self.used[item] -= 1;
        }
    }

    fn exclude(&mut self, option: u32) {
        let from = self.begin_move(option);
        self.end_move(from);
    }

    fn undo_exclude(&mut self, _: u32) {
        self.undo_move();
    }

    fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }
}
