//! An instance as bit masks.
//!
//! A node's state is a row of words: packed counters for the items that may be covered several times,
//! then a bit for each live option, then a bit for each item that still needs options. Choosing an
//! option adds its row to the counters, and ANDs it into the rest.

use super::vector::{Kernel, with_bytes};
use crate::core::instance::{Bounds, Entry, Instance, PLAIN};
use crate::core::lists::Lists;
use crate::search::tuning::EAGER_ROWS;

/// The options of one item that lie in one word of the state.
#[derive(Clone, Copy, Default)]
pub(super) struct Piece {
    pub mask: u64,
    pub word: u32,
    /// Where a level keeps that word.
    pub slot: u32,
}

/// An item whose bounds take a 16-bit counter to keep.
#[derive(Clone, Copy)]
pub(super) struct CountedItem {
    pub item: u32,
    pub bounds: Bounds,
}

pub(super) const NO_COUNTER: u32 = u32::MAX;

pub(super) struct BitMatrix {
    pub instance: Instance,
    pub kernel: Kernel,
    /// The items that need options, which are the first ones.
    pub needy: usize,
    pub columns: Lists<Piece>,
    /// For each option, its items that need options. Empty unless the kernel counts by bytes.
    pub needs: Lists<u32>,
    /// For each colour, the options that give it.
    colours: Lists<Piece>,
    pub counters: Vec<CountedItem>,
    pub counter_of: Vec<u32>,
    /// The first word of live options, the first word of open items, and the number of words.
    pub live_start: usize,
    pub open_start: usize,
    pub width: usize,
    /// Whether a solution may grow into another.
    pub has_optional: bool,
    /// Whether siblings must be kept from finding the same solution.
    pub has_overlaps: bool,
    /// The rows that were asked for. The first changes nothing.
    pub rows: Vec<u64>,
    pub row_at: Vec<u32>,
}

/// For each of some lists, the options that have an entry in it, as pieces.
fn pieces(
    lists: usize,
    first_word: usize,
    instance: &Instance,
    list_of: impl Fn(Entry) -> u32,
) -> Lists<Piece> {
    let mut masks = vec![0u64; lists];
    let mut touched = Vec::new();
    let mut pieces = Vec::new();
    for (first, word) in (0..instance.option_count()).step_by(64).zip(first_word as u32..) {
        for option in first..instance.option_count().min(first + 64) {
            for list in instance.entries(option as u32).map(&list_of) {
                touched.extend((masks[list as usize] == 0).then_some(list));
                masks[list as usize] |= 1 << (option % 64);
            }
        }
        let piece =
            |list: u32| (list, Piece { mask: std::mem::take(&mut masks[list as usize]), word, slot: word });
        pieces.extend(touched.drain(..).map(piece));
    }
    Lists::grouped(lists, Piece::default(), pieces.iter().copied())
}

impl BitMatrix {
    pub fn new(instance: Instance, kernel: Kernel) -> Self {
        let mut sizes = vec![0u32; instance.item_count()];
        if instance.bounds.iter().any(|bounds| bounds.max > 1) {
            for &item in instance.options.values() {
                sizes[item as usize] += 1;
            }
        }
        let mut counters = Vec::new();
        let mut counter_of = vec![NO_COUNTER; instance.item_count()];
        for (item, &bounds) in instance.bounds.iter().enumerate() {
            if bounds.min > 1 || (bounds.max > 1 && bounds.max < sizes[item]) {
                counter_of[item] = counters.len() as u32;
                counters.push(CountedItem { item: item as u32, bounds });
            }
        }
        let needy = instance.needy_items().count();
        let live_start = counters.len().div_ceil(4);
        let open_start = live_start + instance.option_count().div_ceil(64);
        let width = open_start + needy.div_ceil(64);
        let colours = match instance.colour_count {
            0 => Lists::default(),
            last => pieces(last as usize + 1, live_start, &instance, |entry| entry.colour),
        };
        let mut needs = Lists::default();
        if with_bytes!(kernel, _bytes => true) == Some(true) {
            for option in instance.options.iter() {
                needs.push(option.iter().copied().filter(|&item| (item as usize) < needy));
            }
        }
        let has_optional = !instance.optional().is_empty();
        let mut rows = vec![0; width];
        for (start, bits) in [(live_start, instance.option_count()), (open_start, needy)] {
            for bit in 0..bits {
                rows[start + bit / 64] |= 1 << (bit % 64);
            }
        }
        let mut row_at = vec![u32::MAX; instance.option_count()];
        row_at.push(0);
        let mut matrix = Self {
            needy,
            columns: pieces(instance.item_count(), live_start, &instance, |entry| entry.item),
            needs,
            colours,
            counters,
            counter_of,
            live_start,
            open_start,
            width,
            has_optional,
            has_overlaps: has_optional || instance.bounds[..needy].iter().any(|bounds| bounds.max > 1),
            rows,
            row_at,
            instance,
            kernel,
        };
        let options = matrix.instance.option_count();
        matrix.build_rows(0..if options <= EAGER_ROWS { options } else { 0 });
        matrix
    }

    /// Builds the rows that are missing, and returns the work. The option after the last stands for no move.
    pub fn build_rows(&mut self, options: impl Iterator<Item = usize>) -> u64 {
        if self.rows.len() == self.width * self.row_at.len() {
            return 0;
        }
        options.map(|option| if self.row_at[option] == u32::MAX { self.build_row(option) } else { 0 }).sum()
    }

    #[inline(always)]
    pub fn row(&self, option: usize) -> &[u64] {
        &self.rows[self.row_at[option] as usize..][..self.width]
    }

    #[inline(never)]
    fn build_row(&mut self, option: usize) -> u64 {
        let start = self.rows.len();
        self.row_at[option] = start as u32;
        self.rows.extend_from_within(..self.width);
        let row = &mut self.rows[start..];
        let mut work = self.width;
        row[self.live_start + option / 64] &= !(1 << (option % 64));
        let mut has_rivals_left = true;
        for (Entry { item, colour }, number) in self.instance.entries(option as u32).zip(1..) {
            // A long option soon clashes with every other.
            if number % 32 == 0 && has_rivals_left {
                has_rivals_left = row[self.live_start..self.open_start].iter().any(|&word| word != 0);
            }
            let item = item as usize;
            let counter = self.counter_of[item];
            let Bounds { min, max } = self.instance.bounds[item];
            if min == 1 {
                row[self.open_start + item / 64] &= !(1 << (item % 64));
            }
            if counter != NO_COUNTER {
                row[counter as usize / 4] += 1 << (counter % 4 * 16);
            }
            if max > 1 || !has_rivals_left {
                continue;
            }
            let column = &self.columns[item];
            work += column.len();
            if colour == PLAIN {
                for piece in column.iter() {
                    row[piece.word as usize] &= !piece.mask;
                }
                continue;
            }
            let mut agreeing = self.colours[colour as usize].iter().peekable();
            for piece in column {
                let spared = agreeing.next_if(|same| same.word == piece.word).map_or(0, |same| same.mask);
                row[piece.word as usize] &= !piece.mask | spared;
            }
        }
        work as u64 / 2
    }
}
