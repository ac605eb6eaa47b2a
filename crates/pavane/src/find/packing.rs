//! A set of options that passes no upper bound, where taking an option ejects those that clash with it.
//!
//! An option weighs the number of its items that have a lower bound. Invariant: its loss is the weight of the chosen
//! options that clash with it on items with room for one, less its own.

use crate::core::instance::{Bounds, Entry, Instance, PLAIN};
use crate::core::lists::Lists;
use crate::core::sparse_set::SparseSet;

#[derive(Clone, Copy, Default)]
pub(super) struct Standing {
    pub loss: i32,
    weight: i32,
    /// The last change that reached it. Two options may clash on several items, but count once.
    reached: u64,
    /// The number of options that had been taken when it was last ejected, if it was.
    pub ejected_at: u64,
    pub is_chosen: bool,
}

pub(super) struct Packing<'a> {
    pub instance: &'a Instance,
    pub columns: Lists<u32>,
    column_colours: Vec<u32>,
    /// Whether some item has room for several options, but not for all.
    has_counts: bool,
    pub options: Vec<Standing>,
    /// The chosen options of each item.
    holders: Vec<Vec<u32>>,
    /// The items that are below their lower bounds.
    pub lacking: SparseSet,
    pub taken: u64,
    changes: u64,
    pub work: u64,
}

impl<'a> Packing<'a> {
    /// The empty one.
    pub fn new(instance: &'a Instance) -> Self {
        let columns = instance.columns();
        let has_count =
            |(bounds, column): (&Bounds, &[u32])| (2..column.len()).contains(&(bounds.max as usize));
        let has_counts = instance.bounds.iter().zip(columns.iter()).any(has_count);
        let mut options = vec![Standing::default(); instance.option_count()];
        let mut lacking = SparseSet::empty(instance.item_count());
        for item in instance.needy_items() {
            lacking.insert(item);
            for &option in &columns[item as usize] {
                options[option as usize].weight += 1;
                options[option as usize].loss -= 1;
            }
        }
        Self {
            instance,
            columns,
            column_colours: instance.column_colours(),
            has_counts,
            options,
            holders: vec![Vec::new(); instance.item_count()],
            lacking,
            taken: 0,
            changes: 0,
            work: 0,
        }
    }

    pub fn mean_weight(&self) -> f32 {
        self.options.iter().map(|option| f64::from(option.weight)).sum::<f64>() as f32
            / self.options.len().max(1) as f32
    }

    pub fn chosen(&self) -> Vec<u32> {
        self.instance.option_numbers().filter(|&option| self.options[option as usize].is_chosen).collect()
    }

    fn charge_rivals(&mut self, option: u32, change: i32) {
        self.changes += 1;
        self.options[option as usize].reached = self.changes;
        for Entry { item, colour } in self.instance.entries(option) {
            if self.instance.bounds[item as usize].max > 1 {
                continue;
            }
            let column = &self.columns[item as usize];
            self.work += 8 + 2 * column.len() as u64;
            for (place, &rival) in self.columns.span(item as usize).zip(column) {
                if colour == PLAIN || colour != self.column_colours[place] {
                    let rival = &mut self.options[rival as usize];
                    rival.loss += change * i32::from(rival.reached != self.changes);
                    rival.reached = self.changes;
                }
            }
        }
    }

    /// The holder to eject from an item that has no room for this entry: the one that has held it longest.
    fn obstacle(&self, Entry { item, colour }: Entry) -> Option<u32> {
        let holders = &self.holders[item as usize];
        let is_full = holders.len() >= self.instance.bounds[item as usize].max as usize;
        let agrees =
            || colour != PLAIN && self.instance.entries(holders[0]).any(|entry| entry.colour == colour);
        (is_full && !agrees()).then(|| holders[0])
    }

    /// The further loss of an option, on items with room for several.
    pub fn crowding(&self, option: u32) -> i32 {
        if !self.has_counts {
            return 0;
        }
        let items = self.instance.items_of(option);
        let has_room_for_one = |item: &u32| self.instance.bounds[*item as usize].max == 1;
        let counted = items.iter().filter(|item| !has_room_for_one(item));
        let obstacles = counted.filter_map(|&item| self.obstacle(Entry::plain(item)));
        let is_rival = |&other: &u32| {
            self.instance.items_of(other).iter().any(|item| has_room_for_one(item) && items.contains(item))
        };
        obstacles.filter(|other| !is_rival(other)).map(|other| self.options[other as usize].weight).sum()
    }

    pub fn eject(&mut self, option: u32) {
        for &item in self.instance.items_of(option) {
            let holders = &mut self.holders[item as usize];
            self.work += 8 + holders.len() as u64;
            if holders.len() == self.instance.bounds[item as usize].min as usize {
                self.lacking.insert(item);
            }
            holders.retain(|&holder| holder != option);
        }
        let standing = &mut self.options[option as usize];
        standing.is_chosen = false;
        standing.ejected_at = self.taken;
        self.charge_rivals(option, -self.options[option as usize].weight);
    }

    pub fn take(&mut self, option: u32) {
        self.taken += 1;
        // What must go anyway may make room on the other items.
        for is_single in [true, false].into_iter().take(1 + usize::from(self.has_counts)) {
            for entry in self.instance.entries(option) {
                let is_due = (self.instance.bounds[entry.item as usize].max == 1) == is_single;
                while let Some(obstacle) = self.obstacle(entry).filter(|_| is_due) {
                    self.eject(obstacle);
                }
            }
        }
        for &item in self.instance.items_of(option) {
            let holders = &mut self.holders[item as usize];
            self.work += 12;
            holders.push(option);
            if holders.len() == self.instance.bounds[item as usize].min as usize {
                self.lacking.remove(item);
            }
        }
        self.options[option as usize].is_chosen = true;
        self.charge_rivals(option, self.options[option as usize].weight);
    }
}
