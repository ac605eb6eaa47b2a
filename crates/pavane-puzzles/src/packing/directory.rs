//! Finding a board's cells by name, or by a place such as `r2c3`.

use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::{Cell, Puzzle};
use crate::Result;
use crate::error::bail;

pub(super) struct Directory {
    by_name: HashMap<String, Vec<usize>>,
    /// Each site after its address, in order.
    by_address: Vec<(Cell, usize)>,
}

/// Names match in either case, and with or without leading zeros.
fn plain(name: &str) -> String {
    name.trim_start_matches('0').to_lowercase()
}

impl Directory {
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::default();
        for (index, site) in puzzle.board.iter().enumerate().filter(|(_, site)| !site.name.is_empty()) {
            by_name.entry(plain(&site.name)).or_default().push(index);
        }
        let mut by_address: Vec<(Cell, usize)> = puzzle.addresses().into_iter().zip(0..).collect();
        by_address.sort_unstable();
        Self { by_name, by_address }
    }

    /// The sites that a name or an address stands for.
    pub(super) fn find(&self, word: &str) -> Result<Vec<usize>> {
        if let Some(named) = self.by_name.get(&plain(word)) {
            return Ok(named.clone());
        }
        let Some(ranges) = parse_address(&word.to_ascii_lowercase()) else {
            bail!("the board has no cell named `{word}`: give a name from the board or a place such as r2c3");
        };
        let first = ranges.each_ref().map(|range| *range.start());
        let last = ranges.each_ref().map(|range| *range.end());
        let from_first = &self.by_address[self.by_address.partition_point(|entry| entry.0 < first)..];
        let is_inside = |entry: &&(Cell, usize)| (0..3).all(|axis| ranges[axis].contains(&entry.0[axis]));
        let found: Vec<_> = from_first.iter().take_while(|entry| entry.0 <= last).filter(is_inside).collect();
        if !(0..3).all(|axis| found.iter().any(|entry| entry.0[axis] == last[axis])) {
            bail!("{word} is not on the board");
        }
        if !word.starts_with(['l', 'L']) && self.by_address.last().is_some_and(|entry| entry.0[0] > 1) {
            bail!("{word} needs a layer, as in l1{word}");
        }
        Ok(found.into_iter().map(|entry| entry.1).collect())
    }
}

fn parse_address(word: &str) -> Option<[RangeInclusive<i32>; 3]> {
    let range = |text: &str| {
        let (from, to) = text.split_once('-').unwrap_or((text, text));
        Some(from.parse().ok().filter(|&from| from > 0)?..=to.parse().ok()?)
    };
    let (layer, rest) = word.split_once('r')?;
    let (row, column) = rest.split_once('c')?;
    let layer = if layer.is_empty() { "1" } else { layer.strip_prefix('l')? };
    Some([range(layer)?, range(row)?, range(column)?])
}
