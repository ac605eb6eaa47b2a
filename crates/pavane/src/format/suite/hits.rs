//! What each recording reached, as bit masks over blocks of 64 lines.
//!
//! Tests run lines in runs, so this is far smaller and faster than a list of pairs. An item's number is the
//! number of bits before its own in the union of all masks, so no line is ever looked up by name.

use std::fmt::Write;

use foldhash::HashMap;

use crate::core::bitset::set_bits;
use crate::format::name_table::NameTable;
use crate::input::ReadError;
use crate::problem::{MAX_COUNT, MAX_ONES, within_limit};
use crate::{ItemId, Problem};

/// What is reached at a line.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Kind {
    Line,
    /// A step to the line that lies so many further on.
    #[cfg_attr(not(feature = "sqlite"), allow(dead_code))]
    Arc(i64),
    /// A branch, by its place among the labels.
    Branch(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Block {
    file: u32,
    /// The first line, divided by 64.
    word: i64,
    kind: Kind,
}

/// Some lines of one block.
#[derive(Clone, Copy)]
pub(super) struct Mask {
    block: u32,
    bits: u64,
}

/// Names with their numbers, both ways.
#[derive(Default)]
pub(super) struct Register {
    table: NameTable,
    pub names: Vec<String>,
}

impl Register {
    pub fn number(&mut self, name: &str) -> u32 {
        let (number, is_new) = self.table.intern(name);
        if is_new {
            self.names.push(name.into());
        }
        number as u32
    }

    pub fn holds(&self, name: &str) -> bool {
        self.table.get(name).is_some()
    }
}

/// A test, and the recordings that make it up.
pub(super) struct Test<'a> {
    pub name: &'a str,
    pub recordings: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Hits {
    pub files: Register,
    pub labels: Register,
    /// A recording is a context of coverage.py, or a test name of lcov.
    pub recordings: Register,
    masks: Vec<Vec<Mask>>,
    numbers: HashMap<Block, u32>,
    blocks: Vec<Block>,
    /// The block that was asked for last.
    latest: u32,
}

impl Hits {
    /// The lines from `64 * word` on that `bits` holds.
    pub fn mask(&mut self, file: u32, kind: Kind, word: i64, bits: u64) -> Mask {
        let block = Block { file, word, kind };
        if self.blocks.get(self.latest as usize) != Some(&block) {
            self.latest = *self.numbers.entry(block).or_insert_with(|| {
                self.blocks.push(block);
                self.blocks.len() as u32 - 1
            });
        }
        Mask { block: self.latest, bits }
    }

    pub fn line(&mut self, file: u32, kind: Kind, line: i64) -> Mask {
        self.mask(file, kind, line >> 6, 1 << (line & 63))
    }

    pub fn add(&mut self, recording: u32, mask: Mask) {
        if self.masks.len() <= recording as usize {
            self.masks.resize_with(recording as usize + 1, Vec::new);
        }
        let masks = &mut self.masks[recording as usize];
        match masks.last_mut() {
            Some(last) if last.block == mask.block => last.bits |= mask.bits,
            _ => masks.push(mask),
        }
    }

    /// Numbers the recordings again, in the order of their names.
    pub fn sort_recordings(&mut self) {
        let names = std::mem::take(&mut self.recordings).names;
        self.masks.resize_with(names.len(), Vec::new);
        let mut named: Vec<_> = names.into_iter().zip(self.masks.drain(..)).collect();
        named.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        for (name, masks) in named {
            self.recordings.number(&name);
            self.masks.push(masks);
        }
    }

    fn masks_of(&self, recording: usize) -> &[Mask] {
        self.masks.get(recording).map_or(&[], Vec::as_slice)
    }

    pub fn is_blank(&self, recording: usize) -> bool {
        self.masks_of(recording).is_empty()
    }

    /// For each block, what some of the `recordings` reached and none of the `excused` did.
    pub fn reached(
        &self,
        recordings: impl Iterator<Item = usize>,
        excused: impl Iterator<Item = usize>,
    ) -> Vec<u64> {
        let mut reached = vec![0; self.blocks.len()];
        for mask in recordings.flat_map(|recording| self.masks_of(recording)) {
            reached[mask.block as usize] |= mask.bits;
        }
        for mask in excused.flat_map(|recording| self.masks_of(recording)) {
            reached[mask.block as usize] &= !mask.bits;
        }
        reached
    }

    /// The name of the first thing among the `wanted` that a recording reached.
    pub fn first_among(&self, recording: usize, wanted: &[u64]) -> Option<String> {
        let common = |mask: &Mask| mask.bits & wanted[mask.block as usize];
        let mask = self.masks_of(recording).iter().find(|mask| common(mask) != 0)?;
        let mut name = String::new();
        self.write_name(mask.block as usize, common(mask).trailing_zeros() as usize, &mut name);
        Some(name)
    }

    /// The files that hold any of the `wanted`, with repeats.
    pub fn files_with(&self, wanted: &[u64]) -> impl Iterator<Item = u32> {
        self.blocks.iter().zip(wanted).filter(|pair| *pair.1 != 0).map(|pair| pair.0.file)
    }

    fn write_name(&self, block: usize, bit: usize, name: &mut String) {
        let Block { file, word, kind } = self.blocks[block];
        let line = 64 * word + bit as i64;
        name.clone_from(&self.files.names[file as usize]);
        _ = match kind {
            Kind::Line => write!(name, ":{line}"),
            Kind::Arc(step) => write!(name, ":{line}->{}", line + step),
            Kind::Branch(label) => write!(name, ":{line}/{}", self.labels.names[label as usize]),
        };
    }

    /// The problem of reaching all that is `wanted`. `afford` may refuse the bytes that it will take, which can
    /// be hundreds of times those of the file.
    pub fn problem(
        &self,
        tests: &[Test],
        wanted: &[u64],
        afford: &dyn Fn(usize) -> Result<(), ReadError>,
    ) -> Result<Problem, ReadError> {
        let count = |bits: u64| bits.count_ones() as usize;
        let items = wanted.iter().copied().map(count).sum();
        within_limit(items, MAX_COUNT, "items").map_err(ReadError::new)?;
        let mut order: Vec<usize> = (0..self.blocks.len()).collect();
        order.sort_unstable_by_key(|&block| self.blocks[block]);
        let mut first_items = vec![0; order.len()];
        let mut next = 0;
        let mut name_bytes = 0;
        for &block in &order {
            first_items[block] = next;
            next += count(wanted[block]);
            name_bytes += count(wanted[block]) * self.files.names[self.blocks[block].file as usize].len();
        }
        let merged: Vec<Vec<Mask>> =
            tests.iter().map(|test| self.merged(test, wanted, &first_items)).collect();
        let ones = merged.iter().flatten().map(|mask| count(mask.bits)).sum();
        within_limit(ones, MAX_ONES, "ones").map_err(ReadError::new)?;
        afford(name_bytes + ITEM_BYTES * items + size_of::<ItemId>() * ones)?;

        let mut problem = Problem::with_items(items).map_err(ReadError::new)?;
        let mut name = String::new();
        let places = order.iter().flat_map(|&block| set_bits(wanted[block]).map(move |bit| (block, bit)));
        for (item, (block, bit)) in problem.items().zip(places) {
            self.write_name(block, bit, &mut name);
            problem.name_item(item, &name);
        }
        for (test, masks) in tests.iter().zip(merged) {
            let members = masks.into_iter().flat_map(|Mask { block, bits }| {
                let first = first_items[block as usize];
                let all = wanted[block as usize];
                set_bits(bits).map(move |bit| ItemId::new(first + count(all & ((1 << bit) - 1))))
            });
            let option = problem.add_option(members).map_err(ReadError::new)?;
            problem.name_option(option, test.name);
        }
        Ok(problem)
    }

    /// What a test reached of the `wanted`, with one mask for each block, in the order of the items.
    fn merged(&self, test: &Test, wanted: &[u64], first_items: &[usize]) -> Vec<Mask> {
        let masks = test.recordings.iter().flat_map(|&recording| self.masks_of(recording));
        let masks = masks.map(|&Mask { block, bits }| Mask { block, bits: bits & wanted[block as usize] });
        let mut masks: Vec<Mask> = masks.filter(|mask| mask.bits != 0).collect();
        masks.sort_unstable_by_key(|mask| first_items[mask.block as usize]);
        masks.dedup_by(|later, kept| {
            if later.block == kept.block {
                kept.bits |= later.bits;
            }
            later.block == kept.block
        });
        masks
    }
}

/// What a problem keeps for an item, beside its file's name.
const ITEM_BYTES: usize = 40;
