//! One join under way: threads take pieces of the outer rows, and each sums its pairs into rows of its own.

use std::ops::Range;

use parking_lot::Mutex;

use super::pairing::{Pairing, words_of};
use crate::Limits;
use crate::decompose::encoding::hash;
use crate::decompose::sums::{Sums, Term};
use crate::decompose::tuning::{PARALLEL_WORK, PIECE_WORK};

/// Terms are summed when there are this many.
const BATCH: usize = 1024;
/// In a larger index, each term misses the cache.
const CACHED_SLOTS: usize = 1 << 20;
const EMPTY: u32 = u32::MAX;
/// Places of rows are 32-bit numbers.
const MAX_ROWS: usize = 1 << 31;

/// States, each with the sum over the partial solutions that leave it.
pub(super) struct Table<S> {
    /// The low word first.
    pub states: Vec<[u64; 2]>,
    pub sums: S,
}

impl<S: Sums> Table<S> {
    pub fn bytes(&self) -> usize {
        size_of::<u128>() * self.states.capacity() + self.sums.bytes()
    }

    fn for_products(factors: [&S; 2]) -> Self {
        Self { states: Vec::new(), sums: S::for_products(factors[0], factors[1]) }
    }
}

/// Aligned, or two threads would write to one cache line.
#[repr(align(128))]
struct Worker<S> {
    table: Table<S>,
    /// The part that it is on, and that part's first row in `table`.
    part: Option<usize>,
    start: usize,
    /// Those rows by the hash of their states, or all rows by their slots.
    index: Vec<u32>,
    terms: Vec<Term>,
    ruled_out: Vec<u64>,
}

/// What the threads share.
#[derive(Default)]
struct Dealer {
    /// The first outer row that is not dealt, and its part.
    row: usize,
    part: usize,
    /// The work for each outer row of the last piece.
    pace: u64,
    work: u64,
    bytes: usize,
    rows: usize,
    has_repeats: bool,
}

pub(super) struct Product<S> {
    pairing: Pairing,
    workers: Vec<Worker<S>>,
    dealer: Dealer,
    /// Whether threads may share a part, and so make a state more than once.
    may_repeat: bool,
}

impl<S: Sums> Product<S> {
    /// A product of two values takes about `value_bytes`.
    pub fn new(pairing: Pairing, value_bytes: usize, may_repeat: bool) -> Self {
        let pace = 30 + (10 + value_bytes as u64 / 4).saturating_mul(pairing.most_partners() as u64);
        let dealer = Dealer { pace, ..Dealer::default() };
        Self { pairing, workers: Vec::new(), dealer, may_repeat }
    }

    /// Takes up where an earlier product was after so many outer rows. `None` if there are fewer.
    pub fn resume(&mut self, row: usize, tables: Vec<Table<S>>) -> Option<()> {
        self.dealer.row = Some(row).filter(|&row| row <= self.pairing.outer.values().len())?;
        self.dealer.has_repeats = true;
        self.dealer.bytes = tables.iter().map(Table::bytes).sum();
        self.dealer.rows = tables.iter().map(|table| table.states.len()).sum();
        self.workers = tables.into_iter().map(Worker::new).collect();
        Some(())
    }

    /// The outer rows that are done, and what they have made.
    pub fn progress(&self) -> (usize, impl Iterator<Item = &Table<S>>) {
        (self.dealer.row, self.workers.iter().map(|worker| &worker.table))
    }

    /// The share of the outer rows that are left.
    pub fn share_left(&self) -> f64 {
        1.0 - self.dealer.row as f64 / self.pairing.outer.values().len().max(1) as f64
    }

    pub fn is_over(&self) -> bool {
        self.dealer.row == self.pairing.outer.values().len()
    }

    /// With room for the tables to grow, and to be put together.
    pub fn bytes(&self) -> usize {
        self.dealer.bytes_with(&self.pairing)
    }

    /// Goes on for about `budget`, or until it takes over `room` bytes. Returns the work.
    pub fn advance(
        &mut self,
        factors: [&S; 2],
        budget: u64,
        room: usize,
        is_parallel: bool,
        limits: &Limits,
    ) -> u64 {
        let left =
            self.dealer.pace.saturating_mul((self.pairing.outer.values().len() - self.dealer.row) as u64);
        let threads = if is_parallel && budget.min(left) >= PARALLEL_WORK { limits.threads() } else { 1 };
        while self.workers.len() < threads {
            self.workers.push(Worker::new(Table::for_products(factors)));
        }
        self.dealer.work = 0;
        let dealer = Mutex::new(&mut self.dealer);
        let pairing = &self.pairing;
        let may_repeat = self.may_repeat;
        let run = |worker: &mut Worker<S>| loop {
            let mut own = dealer.lock();
            if own.work >= budget || own.bytes_with(pairing) > room {
                break;
            }
            let Some((part, rows)) = own.deal(pairing, worker.part, may_repeat) else { break };
            drop(own);
            let before = (worker.bytes(), worker.table.states.len());
            let work = worker.sum(pairing, part, rows.clone(), factors);
            let mut own = dealer.lock();
            own.work += work;
            own.pace = 1 + work / rows.len() as u64;
            own.bytes = (own.bytes + worker.bytes()).saturating_sub(before.0);
            own.rows += worker.table.states.len() - before.1;
        };
        let (own, others) = self.workers[..threads].split_first_mut().expect("a worker");
        if others.is_empty() {
            run(own);
        } else {
            limits.update(|progress| progress.threads = threads);
            limits.in_parallel(others.iter_mut().map(|worker| || run(worker)), |_| run(own));
        }
        self.dealer.work
    }

    /// The table, and whether a state may stand in it more than once.
    pub fn finish(self, factors: [&S; 2]) -> (Table<S>, bool) {
        let mut tables = self.workers.into_iter().map(|worker| worker.table);
        let mut all = tables.next().unwrap_or_else(|| Table::for_products(factors));
        for mut table in tables {
            all.states.append(&mut table.states);
            all.sums.append(table.sums);
        }
        all.states.shrink_to_fit();
        all.sums.finish();
        (all, self.dealer.has_repeats)
    }
}

impl Dealer {
    fn bytes_with(&self, pairing: &Pairing) -> usize {
        if self.rows > MAX_ROWS { usize::MAX } else { pairing.bytes() + 2 * self.bytes }
    }

    /// The next outer rows, all of one part, for a worker that was last on `previous`.
    fn deal(
        &mut self,
        pairing: &Pairing,
        previous: Option<usize>,
        may_repeat: bool,
    ) -> Option<(usize, Range<usize>)> {
        self.part = (self.part..pairing.outer.len()).find(|&part| pairing.outer.span(part).end > self.row)?;
        let part = pairing.outer.span(self.part);
        self.has_repeats |= self.row > part.start && previous != Some(self.part);
        let most = if may_repeat { (PIECE_WORK / self.pace).max(1) as usize } else { part.len() };
        let start = self.row;
        self.row = part.end.min(start + most);
        Some((self.part, start..self.row))
    }
}

impl<S: Sums> Worker<S> {
    fn new(table: Table<S>) -> Self {
        Self {
            start: table.states.len(),
            table,
            part: None,
            index: Vec::new(),
            terms: Vec::new(),
            ruled_out: Vec::new(),
        }
    }

    fn bytes(&self) -> usize {
        self.table.bytes() + 4 * self.index.capacity()
    }

    fn sum(&mut self, pairing: &Pairing, part: usize, rows: Range<usize>, [left, right]: [&S; 2]) -> u64 {
        let is_new_part = self.part.replace(part) != Some(part);
        if let Some(slots) = pairing.slots {
            self.index.resize(slots, EMPTY);
        } else if is_new_part {
            // Parts are much alike.
            let likely = (self.table.states.len() - self.start).max(rows.len());
            self.start = self.table.states.len();
            self.reindex(likely);
        }
        let mut ruled_out = std::mem::take(&mut self.ruled_out);
        let mut work = 50;
        let pairing_work = pairing.for_each(
            rows,
            &mut ruled_out,
            #[inline(always)]
            |state, term| {
                let to = self.row_of(words_of(state), pairing.slots.map(|_| term.to as usize));
                self.terms.push(Term { to, ..term });
                if self.terms.len() == BATCH {
                    work += self.flush(left, right);
                }
            },
        );
        self.ruled_out = ruled_out;
        work + pairing_work + self.flush(left, right)
    }

    fn flush(&mut self, left: &S, right: &S) -> u64 {
        let work = self.table.sums.add_products(self.table.states.len(), &self.terms, left, right);
        let terms = self.terms.len() as u64;
        self.terms.clear();
        work + terms * if self.index.len() > CACHED_SLOTS { 25 } else { 5 }
    }

    #[inline(always)]
    fn row_of(&mut self, state: [u64; 2], own_slot: Option<usize>) -> u32 {
        let slot = match own_slot {
            Some(slot) => slot,
            None => self.slot_of(state),
        };
        if self.index[slot] != EMPTY {
            return self.index[slot];
        }
        let row = self.table.states.len();
        self.index[slot] = row as u32;
        self.table.states.push(state);
        if own_slot.is_none() && 4 * (row + 1 - self.start) > self.index.len() {
            self.reindex(row + 1 - self.start);
        }
        row as u32
    }

    #[inline(always)]
    fn slot_of(&self, state: [u64; 2]) -> usize {
        let mask = self.index.len() - 1;
        let mut slot = (hash(&state) >> (64 - self.index.len().ilog2())) as usize;
        while self.index[slot] != EMPTY && self.table.states[self.index[slot] as usize] != state {
            slot = (slot + 1) & mask;
        }
        slot
    }

    #[cold]
    fn reindex(&mut self, rows: usize) {
        self.index.clear();
        self.index.resize((5 * rows).next_power_of_two().max(8), EMPTY);
        for row in self.start..self.table.states.len() {
            let slot = self.slot_of(self.table.states[row]);
            self.index[slot] = row as u32;
        }
    }
}
