//! What is left of a matrix once some options are decided, and its independent components.

use super::matrix::{Matrix, UNBOUNDED};
use crate::core::lists::Lists;

const ABSENT: u32 = u32::MAX;

/// A smaller matrix whose solutions, together with `chosen`, solve the matrix that it was cut from.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub matrix: Matrix,
    /// The number that each option has in the whole, ascending.
    pub options: Vec<u32>,
    /// The number that each item has in the whole, ascending.
    pub items: Vec<u32>,
    /// Options of the whole that are already taken.
    pub chosen: Vec<u32>,
    /// What they cost.
    pub paid: u128,
}

impl Piece {
    /// Takes `chosen`, keeps those of `free` (ascending) that fit with it, and drops items that are settled
    /// or `implied` by others. Gives `None` if the chosen options clash.
    pub fn cut(
        whole: &Matrix,
        chosen: &[u32],
        free: impl Iterator<Item = u32>,
        implied: impl Fn(u32) -> bool,
    ) -> Option<Self> {
        let counts = whole.counts(chosen);
        let colouring = whole.colouring(chosen)?;
        if counts.iter().zip(&whole.high).any(|(count, high)| count > high) {
            return None;
        }
        let any_full = counts.iter().zip(&whole.high).any(|(count, high)| count == high);
        let fits = |&option: &u32| {
            let has_room = |&item: &u32| counts[item as usize] < whole.high[item as usize];
            let matches = |&(item, colour): &(u32, u32)| colouring[item as usize].is_none_or(|c| c == colour);
            (!any_full || whole.items_of(option).iter().all(has_room))
                && whole.colours_of(option).iter().all(matches)
        };
        let options: Vec<u32> = free.filter(fits).collect();
        let binds = |&item: &u32| {
            let (count, high) = (counts[item as usize], whole.high[item as usize]);
            (count < whole.low[item as usize] || (high != UNBOUNDED && count < high)) && !implied(item)
        };
        let items: Vec<u32> = whole.items().filter(binds).collect();
        let mut numbers = Numbers::new(whole);
        let matrix = numbers.extract(whole, &items, &options, &counts);
        Some(Self { matrix, options, items, chosen: chosen.to_vec(), paid: whole.cost_of(chosen) })
    }

    /// Turns a piece of `outer`'s matrix into a piece of what `outer` was cut from.
    pub fn within(mut self, outer: &Piece) -> Self {
        self.options.iter_mut().for_each(|option| *option = outer.options[*option as usize]);
        self.items.iter_mut().for_each(|item| *item = outer.items[*item as usize]);
        self.chosen = outer.lift(&self.chosen);
        self.paid += outer.paid;
        self
    }

    /// The options of the whole that are taken when `options` of this piece are.
    pub fn lift(&self, options: &[u32]) -> Vec<u32> {
        let lifted = options.iter().map(|&option| self.options[option as usize]);
        self.chosen.iter().copied().chain(lifted).collect()
    }

    /// Splits the piece into parts that share no item. None of them holds the chosen options.
    pub fn components(mut self) -> Vec<Piece> {
        (self.chosen, self.paid) = (Vec::new(), 0);
        let groups = connected_groups(&self.matrix);
        if groups.len() == 1 {
            return vec![self];
        }
        let mut numbers = Numbers::new(&self.matrix);
        let untouched = vec![0; self.matrix.item_count()];
        let component = |(items, options): (Vec<u32>, Vec<u32>)| {
            let matrix = numbers.extract(&self.matrix, &items, &options, &untouched);
            Piece { matrix, options, items, chosen: Vec::new(), paid: 0 }.within(&self)
        };
        groups.into_iter().map(component).collect()
    }
}

/// The new numbers of items. One table serves any number of extractions that share no item.
struct Numbers {
    items: Vec<u32>,
    coloured: Vec<u32>,
}

impl Numbers {
    fn new(whole: &Matrix) -> Self {
        Self { items: vec![ABSENT; whole.item_count()], coloured: vec![ABSENT; whole.wearers.len()] }
    }

    fn extract(&mut self, whole: &Matrix, items: &[u32], options: &[u32], counts: &[u32]) -> Matrix {
        let (mut low, mut high) = (Vec::with_capacity(items.len()), Vec::with_capacity(items.len()));
        for (number, &item) in items.iter().enumerate() {
            let item = item as usize;
            self.items[item] = number as u32;
            low.push(whole.low[item].saturating_sub(counts[item]));
            high.push(whole.high[item] - counts[item]);
        }
        let by_option: usize = options.iter().map(|&option| whole.items_of(option).len()).sum();
        let by_item: usize = items.iter().map(|&item| whole.options_of(item).len()).sum();
        let mut items_of = Lists::with_capacity(options.len(), by_option.min(by_item));
        let mut colours_of = Lists::with_capacity(options.len(), 0);
        let mut coloured = 0;
        for &option in options {
            let numbers = whole.items_of(option).iter().map(|&item| self.items[item as usize]);
            items_of.push(numbers.filter(|&number| number != ABSENT));
            colours_of.push(whole.colours_of(option).iter().map(|&(item, colour)| {
                let number = &mut self.coloured[item as usize];
                if *number == ABSENT {
                    (*number, coloured) = (coloured, coloured + 1);
                }
                (*number, colour)
            }));
        }
        let costs = options.iter().map(|&option| whole.costs[option as usize]).collect();
        Matrix::new(items_of, low, high, costs, colours_of)
    }
}

/// The items and options of each component that has an item, both ascending.
fn connected_groups(matrix: &Matrix) -> Vec<(Vec<u32>, Vec<u32>)> {
    let first_visit = |seen: &mut [bool], index: u32| !std::mem::replace(&mut seen[index as usize], true);
    let mut item_seen = vec![false; matrix.item_count()];
    let mut option_seen = vec![false; matrix.option_count()];
    let mut coloured_seen = vec![false; matrix.wearers.len()];
    let mut groups = Vec::new();
    for start in matrix.items() {
        if !first_visit(&mut item_seen, start) {
            continue;
        }
        let (mut items, mut options) = (vec![start], matrix.options_of(start).to_vec());
        options.iter().for_each(|&option| option_seen[option as usize] = true);
        let mut next = 0;
        while let Some(&option) = options.get(next) {
            next += 1;
            for &item in matrix.items_of(option) {
                if first_visit(&mut item_seen, item) {
                    items.push(item);
                    let neighbours = matrix.options_of(item).iter().copied();
                    options.extend(neighbours.filter(|&other| first_visit(&mut option_seen, other)));
                }
            }
            for &(item, _) in matrix.colours_of(option) {
                if first_visit(&mut coloured_seen, item) {
                    let neighbours = matrix.wearers(item).iter().map(|&(other, _)| other);
                    options.extend(neighbours.filter(|&other| first_visit(&mut option_seen, other)));
                }
            }
        }
        items.sort_unstable();
        options.sort_unstable();
        groups.push((items, options));
    }
    groups
}
