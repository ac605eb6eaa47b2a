// Minimum cover by Dancing Links, with no dependencies: paste it into a contest program.
//
//     let mut cover = MinimumCover::new(3);       // items 0, 1 and 2
//     cover.add_option(&[0, 1]);                  // option 0
//     cover.add_option(&[1, 2]);                  // option 1
//     assert_eq!(cover.solve(3), Some(vec![0, 1])); // the fewest options, if at most 3 will do

/// Node `i` heads the column of item `i`, and `root` heads the list of items not yet covered.
pub struct MinimumCover {
    left: Vec<usize>,
    right: Vec<usize>,
    up: Vec<usize>,
    down: Vec<usize>,
    item: Vec<usize>,
    option: Vec<usize>,
    size: Vec<usize>,
    root: usize,
    options: usize,
}

/// The nodes of the ring through `start`, without `start`.
fn ring(next: &[usize], start: usize) -> impl Iterator<Item = usize> + '_ {
    std::iter::successors(Some(next[start]), move |&node| Some(next[node]))
        .take_while(move |&node| node != start)
}

impl MinimumCover {
    /// So many items, each to be covered at least once.
    pub fn new(items: usize) -> Self {
        let own: Vec<usize> = (0..=items).collect();
        let left = own.iter().map(|node| (node + items) % (items + 1)).collect();
        let right = own.iter().map(|node| (node + 1) % (items + 1)).collect();
        let (up, down, item, size) = (own.clone(), own.clone(), own.clone(), vec![0; items]);
        MinimumCover { left, right, up, down, item, option: own, size, root: items, options: 0 }
    }

    /// Adds an option of different items. Options are numbered from 0.
    pub fn add_option(&mut self, items: &[usize]) {
        let first = self.item.len();
        for (i, &item) in items.iter().enumerate() {
            let (node, above) = (first + i, self.up[item]);
            self.left.push(first + (i + items.len() - 1) % items.len());
            self.right.push(first + (i + 1) % items.len());
            self.up.push(above);
            self.down.push(item);
            self.item.push(item);
            self.option.push(self.options);
            self.down[above] = node;
            self.up[item] = node;
            self.size[item] += 1;
        }
        self.options += 1;
    }

    /// The fewest options that cover every item, if `most` or fewer can.
    pub fn solve(&mut self, most: usize) -> Option<Vec<usize>> {
        let mut chosen = Vec::new();
        (0..=most.min(self.root)).any(|budget| self.search(budget, &mut chosen)).then_some(chosen)
    }

    fn search(&mut self, budget: usize, chosen: &mut Vec<usize>) -> bool {
        let Some(item) = ring(&self.right, self.root).min_by_key(|&item| self.size[item]) else {
            return true;
        };
        if self.size[item] == 0 || self.lower_bound() > budget {
            return false;
        }
        for row in ring(&self.down, item).collect::<Vec<_>>() {
            let nodes: Vec<usize> = ring(&self.right, row).chain(Some(row)).collect();
            nodes.iter().for_each(|&node| self.remove(node));
            chosen.push(self.option[row]);
            let found = self.search(budget - 1, chosen);
            nodes.iter().rev().for_each(|&node| self.restore(node));
            if found {
                return true;
            }
            chosen.pop();
        }
        false
    }

    /// Counts items of which no two share an option: each needs an option of its own.
    fn lower_bound(&self) -> usize {
        let (mut reached, mut count) = (vec![false; self.root], 0);
        for item in ring(&self.right, self.root) {
            if !reached[item] {
                count += 1;
                for node in ring(&self.down, item).flat_map(|row| ring(&self.right, row)) {
                    reached[self.item[node]] = true;
                }
            }
        }
        count
    }

    /// Unlinks the rest of a node's column from its rows. The options stay, for overlaps are allowed.
    fn remove(&mut self, start: usize) {
        for node in ring(&self.down, start) {
            self.right[self.left[node]] = self.right[node];
            self.left[self.right[node]] = self.left[node];
        }
    }

    fn restore(&mut self, start: usize) {
        for node in ring(&self.up, start) {
            self.right[self.left[node]] = node;
            self.left[self.right[node]] = node;
        }
    }
}
