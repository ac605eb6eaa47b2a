//! Picks the part of the matrix that a step shows: all of a small one, and of a large one what the step touches.

use foldhash::HashMap;

use crate::search::links::Links;
use crate::search::moves::Moves;

/// A matrix with no more items and no more options than this is shown whole, so that it stands still.
pub(super) const WHOLE_SIDE: usize = 32;
/// The columns and rows that fit a panel.
const MOST_ITEMS: usize = 16;
const MOST_OPTIONS: usize = 14;
/// Rows that are kept for bystanders, so that something is left once the clashes are gone.
const BYSTANDERS: usize = 4;
/// Of a long row or column, only so many ones are looked at.
const MOST_SEEN: usize = 64;

/// Some of the engine's items and options, in its order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Window {
    pub items: Vec<u32>,
    pub options: Vec<u32>,
}

pub(super) fn is_small(links: &Links) -> bool {
    links.instance().item_count().max(links.instance().option_count()) <= WHOLE_SIDE
}

/// The options that are linked into an item's column, from the top.
pub(super) fn column(links: &Links, item: u32) -> impl Iterator<Item = u32> {
    let below = move |&node: &u32| Some(links.nodes[node as usize].down).filter(|&next| next != item);
    std::iter::successors(Some(item), below).skip(1).map(|node| links.nodes[node as usize].option)
}

/// Adds what is new in `more`, until there are `most`.
fn fill(list: &mut Vec<u32>, most: usize, more: impl IntoIterator<Item = u32>) {
    for number in more {
        if list.len() >= most {
            break;
        }
        if !list.contains(&number) {
            list.push(number);
        }
    }
}

impl Window {
    /// These items and options, the most important first, with as many of their neighbours as fit.
    pub fn around(links: &Links, items: &[u32], options: &[u32]) -> Self {
        let instance = links.instance();
        if is_small(links) {
            let items = instance.item_numbers().collect();
            return Self { items, options: instance.option_numbers().collect() };
        }
        let mut window = Self::default();
        fill(&mut window.items, MOST_ITEMS, items.iter().copied());
        fill(&mut window.options, MOST_OPTIONS, options.iter().copied());
        if let Some(&first) = options.first() {
            fill(&mut window.items, MOST_ITEMS, instance.items_of(first).iter().copied());
        }
        let touched = window.items.len();
        window.add_live_options(links, 0, MOST_OPTIONS - BYSTANDERS);
        window.add_shared_items(links);
        window.add_live_options(links, touched, MOST_OPTIONS);
        window.add_live_options(links, 0, MOST_OPTIONS);
        window.add_shared_items(links);
        window.items.sort_unstable();
        window.options.sort_unstable();
        window
    }

    /// Takes an option from each column in turn, from the `first` on, so that every column has its share.
    fn add_live_options(&mut self, links: &Links, first: usize, most: usize) {
        let top = |&item: &u32| column(links, item).take(MOST_SEEN).collect();
        let columns: Vec<Vec<u32>> = self.items[first..].iter().map(top).collect();
        let turns = (0..MOST_SEEN).flat_map(|depth| columns.iter().filter_map(move |top| top.get(depth)));
        fill(&mut self.options, most, turns.copied().filter(|&option| links.is_live(option)));
    }

    /// Takes the items that most of the rows hold.
    fn add_shared_items(&mut self, links: &Links) {
        let row = |&option: &u32| links.instance().items_of(option).iter().copied().take(MOST_SEEN);
        let ones: Vec<u32> = self.options.iter().flat_map(row).collect();
        let mut holders: HashMap<u32, usize> = HashMap::default();
        for &item in &ones {
            *holders.entry(item).or_default() += 1;
        }
        for count in (1..=self.options.len()).rev() {
            fill(&mut self.items, MOST_ITEMS, ones.iter().copied().filter(|item| holders[item] == count));
        }
    }
}
