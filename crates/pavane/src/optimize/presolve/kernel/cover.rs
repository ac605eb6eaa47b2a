//! A plain cover that can lose options, and lose and gain items.

use crate::core::instance::Instance;
use crate::optimize::presolve::tuning::MOST_PROBED_ITEMS;

pub(super) struct Cover<'a> {
    pub costs: &'a [u128],
    /// Each item's options, ascending. An item that is gone has none.
    options_of: Vec<Vec<u32>>,
    /// Each option's items. Those that are gone linger until it is [tidied](Self::tidy).
    items_of: Vec<Vec<u32>>,
    degrees: Vec<u32>,
    /// What is to be looked at again, and for an option whether it is listed.
    pub changed_items: Vec<u32>,
    changed_options: Vec<u32>,
    is_changed: Vec<bool>,
    pub work: usize,
}

impl<'a> Cover<'a> {
    pub fn new(instance: &'a Instance) -> Self {
        Self {
            costs: &instance.costs,
            options_of: instance.columns().iter().map(<[u32]>::to_vec).collect(),
            items_of: instance.options.iter().map(<[u32]>::to_vec).collect(),
            degrees: instance.options.iter().map(|items| items.len() as u32).collect(),
            changed_items: Vec::new(),
            changed_options: Vec::new(),
            is_changed: vec![false; instance.option_count()],
            work: 0,
        }
    }

    /// With those that are gone.
    pub fn item_count(&self) -> usize {
        self.options_of.len()
    }

    pub fn options_of(&self, item: u32) -> &[u32] {
        &self.options_of[item as usize]
    }

    pub fn items_of(&self, option: u32) -> impl Iterator<Item = u32> + Clone {
        self.items_of[option as usize].iter().copied().filter(|&item| !self.options_of(item).is_empty())
    }

    pub fn degree(&self, option: u32) -> usize {
        self.degrees[option as usize] as usize
    }

    pub fn holds(&self, option: u32, item: u32) -> bool {
        self.options_of(item).binary_search(&option).is_ok()
    }

    pub fn costs_no_more(&self, rival: u32, option: u32) -> bool {
        self.costs[rival as usize] <= self.costs[option as usize]
    }

    /// The options of two items, ascending, less those that are `leaving`.
    pub fn union(&self, items: [u32; 2], leaving: [u32; 2]) -> Vec<u32> {
        let mut options = items.map(|item| self.options_of(item)).concat();
        options.retain(|option| !leaving.contains(option));
        options.sort_unstable();
        options.dedup();
        options
    }

    /// Whether some item is seen to have no options but these, which are ascending.
    pub fn has_item_within(&mut self, options: &[u32]) -> bool {
        let mut work = 80 + 10 * options.len();
        let mut starts = options.iter().filter(|&&option| self.degree(option) <= MOST_PROBED_ITEMS);
        let is_found = starts.any(|&option| {
            work += 10 * self.degree(option);
            self.items_of(option).any(|item| is_subset(self.options_of(item), options))
        });
        self.work += work;
        is_found
    }

    fn touch(&mut self, option: u32) {
        if !std::mem::replace(&mut self.is_changed[option as usize], true) {
            self.changed_options.push(option);
        }
    }

    pub fn next_changed_option(&mut self) -> Option<u32> {
        let option = self.changed_options.pop()?;
        self.is_changed[option as usize] = false;
        Some(option)
    }

    /// Forgets an option's items that are gone, once they are most of its list.
    fn tidy(&mut self, option: u32) {
        let items = &mut self.items_of[option as usize];
        if items.len() > 2 * self.degrees[option as usize] as usize {
            items.retain(|&item| !self.options_of[item as usize].is_empty());
        }
    }

    /// `options` is ascending.
    pub fn add_item(&mut self, options: Vec<u32>) {
        let item = self.options_of.len() as u32;
        self.work += 50 + 30 * options.len();
        for &option in &options {
            self.items_of[option as usize].push(item);
            self.degrees[option as usize] += 1;
            self.touch(option);
        }
        self.options_of.push(options);
        self.changed_items.push(item);
    }

    pub fn remove_item(&mut self, item: u32) {
        for option in std::mem::take(&mut self.options_of[item as usize]) {
            self.work += 30;
            self.degrees[option as usize] -= 1;
            self.tidy(option);
            self.touch(option);
        }
    }

    pub fn remove_items_of(&mut self, option: u32) {
        for item in std::mem::take(&mut self.items_of[option as usize]) {
            self.remove_item(item);
        }
    }

    /// Each of its items has another option.
    pub fn drop_option(&mut self, option: u32) {
        self.degrees[option as usize] = 0;
        for item in std::mem::take(&mut self.items_of[option as usize]) {
            let options = &mut self.options_of[item as usize];
            self.work += 30 + options.len();
            options.retain(|&other| other != option);
            self.changed_items.push(item);
            if let [first, second] = options[..] {
                self.touch(first);
                self.touch(second);
            }
        }
    }
}

/// Both are ascending.
pub(super) fn is_subset(part: &[u32], whole: &[u32]) -> bool {
    part.len() <= whole.len() && part.iter().all(|member| whole.binary_search(member).is_ok())
}
