//! Tables: all the literals of some row hold. An item whose options do nothing but give colours is one.
//!
//! The rows have no variables. Those still alive are a bit set, as in Compact-Table (Demeulenaere et al., 2016),
//! and a literal that would leave none alive is false. Each literal that kills rows adds a layer, so the layers
//! serve both for going back and for finding a reason from which no literal can be spared.

use super::constrain::HOOK_BYTES;
use super::literal::Literal;
use super::solver::{Hook, Solver};
use super::trail::{Reason, Trail};
use crate::Stop;

/// A word of a probe's rows, and one of a layer with room to grow.
const TABLE_WORD_BYTES: usize = 40;

/// A literal, and the rows that can hold beside it, as a bit set.
pub(super) type Probe = (Literal, Vec<u64>);

struct Layer {
    /// The probe that made it.
    probe: u32,
    /// Where it starts in `live`.
    start: usize,
}

pub(super) struct Table {
    probes: Vec<Probe>,
    /// The words of live rows that are not 0, with their places, layer after layer. The first has no [`Layer`].
    live: Vec<(usize, u64)>,
    layers: Vec<Layer>,
    is_queued: bool,
}

#[derive(Default)]
pub(super) struct Tables {
    tables: Vec<Table>,
    /// The table of each layer, with the level that made it.
    history: Vec<(u32, u32)>,
    /// Those that have lost rows since their probes were tried.
    queue: std::collections::VecDeque<u32>,
    /// The rows that the reason being made has yet to rule out.
    unexplained: Vec<u64>,
}

fn meets(live: &[(usize, u64)], rows: &[u64]) -> bool {
    live.iter().any(|&(place, word)| rows[place] & word != 0)
}

impl Table {
    fn top(&self) -> usize {
        self.layers.last().map_or(0, |layer| layer.start)
    }
}

impl Tables {
    pub fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    /// Kills the rows that clash with a probe that has come to hold. Returns the work.
    pub fn apply(&mut self, number: u32, probe: u32, level: u32) -> u64 {
        let table = &mut self.tables[number as usize];
        let rows = &table.probes[probe as usize].1;
        let old = table.top()..table.live.len();
        let mut killed = 0;
        for at in old.clone() {
            let (place, word) = table.live[at];
            killed |= word & !rows[place];
            if word & rows[place] != 0 {
                table.live.push((place, word & rows[place]));
            }
        }
        if killed == 0 {
            table.live.truncate(old.end);
        } else {
            table.layers.push(Layer { probe, start: old.end });
            self.history.push((number, level));
            if !std::mem::replace(&mut table.is_queued, true) {
                self.queue.push_back(number);
            }
        }
        20 + 3 * old.len() as u64
    }

    pub fn backtrack(&mut self, level: u32) {
        while let Some((number, _)) = self.history.pop_if(|layer| layer.1 > level) {
            let table = &mut self.tables[number as usize];
            table.live.truncate(table.top());
            table.layers.pop();
        }
        for number in self.queue.drain(..) {
            self.tables[number as usize].is_queued = false;
        }
    }

    /// Appends false literals that force `implied`, or without it that leave no row. Early ones are preferred.
    pub fn explain(
        &mut self,
        number: u32,
        implied: Option<Literal>,
        trail: &Trail,
        causes: &mut Vec<Literal>,
    ) -> u64 {
        let table = &self.tables[number as usize];
        self.unexplained.clear();
        match table.probes.iter().find(|probe| Some(!probe.0) == implied) {
            Some((_, rows)) => self.unexplained.extend(rows),
            None => self.unexplained.resize(table.probes[0].1.len(), u64::MAX),
        }
        let place = implied.map_or(u32::MAX, |literal| trail.fact(literal).place);
        let mut work = 40 + table.probes.len();
        for (depth, layer) in table.layers.iter().enumerate().rev() {
            let (literal, rows) = &table.probes[layer.probe as usize];
            let below = depth.checked_sub(1).map_or(0, |below| table.layers[below].start)..layer.start;
            work += 10 + below.len();
            if trail.fact(*literal).place < place && meets(&table.live[below], &self.unexplained) {
                causes.push(!*literal);
                for (word, kept) in self.unexplained.iter_mut().zip(rows) {
                    *word &= kept;
                }
            }
        }
        work as u64
    }
}

impl Solver<'_> {
    /// One of `rows` rows must hold. There is a probe for the negation of each of their literals, and may be others.
    pub(super) fn add_table(&mut self, rows: usize, probes: Vec<Probe>) -> Result<(), Stop> {
        debug_assert_eq!(self.watched, 0, "tables come before the first solve");
        let words = rows.div_ceil(64);
        self.draw(probes.len() * (2 * HOOK_BYTES + TABLE_WORD_BYTES * words))?;
        let table = self.tables.tables.len() as u32;
        for (probe, &(literal, _)) in (0..).zip(&probes) {
            self.hook(literal, Hook::Table { table, probe });
        }
        let live = (0..words).map(|place| (place, u64::MAX >> (64 * (place + 1)).saturating_sub(rows)));
        self.tables.tables.push(Table { probes, live: live.collect(), layers: Vec::new(), is_queued: true });
        self.tables.queue.push_back(table);
        Ok(())
    }

    /// Tries the probes of the next table that has lost rows. `None` if there is none, `false` on a conflict.
    pub(super) fn filter_table(&mut self) -> Option<bool> {
        let number = self.tables.queue.pop_front()?;
        let table = &mut self.tables.tables[number as usize];
        table.is_queued = false;
        let live = &table.live[table.top()..];
        if live.is_empty() {
            self.analysis.set_conflict([]);
            self.work += self.tables.explain(number, None, &self.trail, &mut self.analysis.conflict);
            self.log.derive(&self.analysis.conflict);
            return Some(false);
        }
        self.work += 20 + (table.probes.len() * (6 + live.len() / 4)) as u64;
        for (literal, rows) in &table.probes {
            if self.trail.value(*literal) == 0 && !meets(live, rows) {
                self.trail.assign(!*literal, Reason::Table(number));
                // No reason is ever asked for at the root.
                if self.trail.level() == 0 {
                    self.log.derive(&[!*literal]);
                }
            }
        }
        Some(true)
    }
}
