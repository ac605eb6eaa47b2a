//! A partial solution: options taken, dropped or free, with propagation and undo.

use super::matrix::Matrix;
use crate::core::sparse_set::SparseSet;

/// What has been decided about an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    Free,
    Taken,
    Dropped,
}

pub(super) struct Partial<'a> {
    pub matrix: &'a Matrix,
    fates: Vec<Fate>,
    /// Its removals, in order, are the trail of decisions.
    free: SparseSet,
    /// Items that the taken options cover too few times.
    needy: SparseSet,
    taken: Vec<u32>,
    counts: Vec<u32>,
    free_counts: Vec<u32>,
    cost: u128,
    load: u128,
    /// How many of the heaviest options are known not to be free.
    unloaded: usize,
    /// Items that may force a decision.
    urgent: Vec<u32>,
    /// How many of `taken` have had their colour clashes dropped.
    coloured: usize,
    /// For each item, the last option that dropped its colour clashes. Empty if there are no colours.
    painters: Vec<Option<u32>>,
    /// Matrix entries visited since the caller last took this count.
    pub work: u64,
    /// The item at which propagation last failed.
    pub culprit: Option<u32>,
}

impl<'a> Partial<'a> {
    /// Every option free. Call [`Self::propagate`] next.
    pub fn new(matrix: &'a Matrix) -> Self {
        let mut needy = SparseSet::full(matrix.item_count());
        for item in matrix.item_numbers().filter(|&item| matrix.low[item as usize] == 0) {
            needy.remove(item);
        }
        Self {
            matrix,
            fates: vec![Fate::Free; matrix.option_count()],
            free: SparseSet::full(matrix.option_count()),
            needy,
            taken: Vec::new(),
            counts: vec![0; matrix.item_count()],
            free_counts: matrix.options_of.iter().map(|options| options.len() as u32).collect(),
            cost: 0,
            load: 0,
            unloaded: 0,
            urgent: matrix.item_numbers().collect(),
            coloured: 0,
            painters: vec![None; if matrix.has_colours() { matrix.item_count() } else { 0 }],
            work: 0,
            culprit: None,
        }
    }

    #[inline]
    pub fn fate(&self, option: u32) -> Fate {
        self.fates[option as usize]
    }

    #[inline]
    pub fn is_free(&self, option: u32) -> bool {
        self.fate(option) == Fate::Free
    }

    pub fn free(&self) -> &[u32] {
        self.free.members()
    }

    pub fn free_options_of(&self, item: u32) -> impl Iterator<Item = u32> {
        self.matrix.options_of(item).iter().copied().filter(|&option| self.is_free(option))
    }

    #[inline]
    pub fn free_count(&self, item: u32) -> u32 {
        self.free_counts[item as usize]
    }

    pub fn taken(&self) -> &[u32] {
        &self.taken
    }

    pub fn needy(&self) -> &[u32] {
        self.needy.members()
    }

    /// How many more times the item must be covered.
    #[inline]
    pub fn need(&self, item: u32) -> u32 {
        self.matrix.low[item as usize].saturating_sub(self.counts[item as usize])
    }

    /// How many more times the item may be covered.
    #[inline]
    pub fn room(&self, item: u32) -> u32 {
        self.matrix.high[item as usize].saturating_sub(self.counts[item as usize])
    }

    /// How many more times than needed the item is covered.
    pub fn excess(&self, item: u32) -> u32 {
        self.counts[item as usize].saturating_sub(self.matrix.low[item as usize])
    }

    pub fn cost(&self) -> u128 {
        self.cost
    }

    /// The load that the knapsack still takes. `None` if there is none, or it is overfull.
    pub fn capacity(&self) -> Option<u128> {
        self.matrix.knapsack.as_ref()?.capacity.checked_sub(self.load)
    }

    /// The number of decisions so far, for [`Self::undo`].
    pub fn mark(&self) -> usize {
        self.free.removed().len()
    }

    /// The options decided since `mark`, latest first.
    pub fn decided_since(&self, mark: usize) -> &[u32] {
        &self.free.removed()[..self.mark() - mark]
    }

    /// The taken and the free options: now, or as they would be had an option been dropped at a mark.
    pub fn describe(&self, branch: Option<(usize, u32)>) -> (Vec<u32>, Vec<u32>) {
        let (later, earlier) = self.free.removed().split_at(branch.map_or(0, |(mark, _)| self.mark() - mark));
        let taken = earlier.iter().copied().filter(|&option| self.fate(option) == Fate::Taken);
        let free = self.free().iter().chain(later).copied();
        (
            taken.collect(),
            free.filter(|&option| branch.is_none_or(|(_, dropped)| option != dropped)).collect(),
        )
    }

    /// Takes or drops a free option.
    pub fn decide(&mut self, option: u32, fate: Fate) {
        let matrix = self.matrix;
        self.fates[option as usize] = fate;
        self.free.remove(option);
        self.work += 2 * matrix.plain_count(option) as u64 + 8;
        if fate == Fate::Taken {
            self.taken.push(option);
            self.cost += matrix.costs[option as usize];
            self.load += matrix.load(option);
            for &item in matrix.items_of(option) {
                let index = item as usize;
                self.free_counts[index] -= 1;
                self.counts[index] += 1;
                if self.counts[index] == matrix.low[index] {
                    self.needy.remove(item);
                }
                if self.counts[index] >= matrix.high[index] {
                    self.urgent.push(item);
                }
            }
        } else {
            for &item in matrix.items_of(option) {
                let index = item as usize;
                self.free_counts[index] -= 1;
                if self.counts[index] + self.free_counts[index] <= matrix.low[index]
                    && self.counts[index] < matrix.low[index]
                {
                    self.urgent.push(item);
                }
            }
        }
    }

    /// Makes every decision that the ranges, colours and knapsack force. Gives `false` at a contradiction.
    #[must_use]
    pub fn propagate(&mut self) -> bool {
        loop {
            let consistent = if let Some(&option) = self.taken.get(self.coloured) {
                self.coloured += 1;
                self.drop_clashes(option)
            } else if let Some(item) = self.urgent.pop() {
                self.settle(item)
            } else if self.matrix.knapsack.is_none() {
                return true;
            } else {
                let fits = self.drop_heavy();
                if fits && self.urgent.is_empty() {
                    return true;
                }
                fits
            };
            if !consistent {
                return false;
            }
        }
    }

    fn drop_heavy(&mut self) -> bool {
        let matrix = self.matrix;
        let Some(capacity) = self.capacity() else { return false };
        while let Some(&option) = matrix.by_load.get(self.unloaded).filter(|&&it| matrix.load(it) > capacity)
        {
            self.unloaded += 1;
            if self.is_free(option) {
                self.decide(option, Fate::Dropped);
            }
        }
        true
    }

    fn drop_clashes(&mut self, option: u32) -> bool {
        let matrix = self.matrix;
        for entry in matrix.coloured_entries(option) {
            self.work += matrix.options_of(entry.item).len() as u64;
            // Once for each item is enough, where many options give it the same colour.
            let painter = &mut self.painters[entry.item as usize];
            if painter.is_some_and(|other| other != option && self.fates[other as usize] == Fate::Taken) {
                continue;
            }
            *painter = Some(option);
            for other in matrix.clashes(entry).filter(|&other| other != option) {
                match self.fate(other) {
                    Fate::Taken => return false,
                    Fate::Free => self.decide(other, Fate::Dropped),
                    Fate::Dropped => {}
                }
            }
        }
        true
    }

    fn settle(&mut self, item: u32) -> bool {
        let matrix = self.matrix;
        let free = self.free_count(item);
        if self.need(item) > free || self.counts[item as usize] > matrix.high[item as usize] {
            self.culprit = Some(item);
            return false;
        }
        let fate = match free {
            0 => return true,
            _ if self.need(item) == free => Fate::Taken,
            _ if self.room(item) == 0 => Fate::Dropped,
            _ => return true,
        };
        self.work += matrix.options_of(item).len() as u64;
        for &option in matrix.options_of(item) {
            if self.is_free(option) {
                self.decide(option, fate);
            }
        }
        true
    }

    /// Goes back to a `mark` at which everything had been propagated.
    pub fn undo(&mut self, mark: usize) {
        let matrix = self.matrix;
        while self.mark() > mark {
            let option = self.free.removed()[0];
            self.free.insert(option);
            for &item in matrix.items_of(option).iter() {
                self.free_counts[item as usize] += 1;
            }
            if std::mem::replace(&mut self.fates[option as usize], Fate::Free) == Fate::Taken {
                self.taken.pop();
                self.cost -= matrix.costs[option as usize];
                self.load -= matrix.load(option);
                for &item in matrix.items_of(option) {
                    if self.counts[item as usize] == matrix.low[item as usize] {
                        self.needy.insert(item);
                    }
                    self.counts[item as usize] -= 1;
                }
            }
        }
        self.urgent.clear();
        self.coloured = self.taken.len();
        if let Some(capacity) = self.capacity() {
            self.unloaded = matrix.by_load.partition_point(|&option| matrix.load(option) > capacity);
        }
    }
}
