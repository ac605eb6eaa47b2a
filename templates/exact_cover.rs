// Exact cover by Dancing Links, with no dependencies: paste it into a contest program.
//
//     let mut cover = ExactCover::new(3, 0); // items 0, 1 and 2
//     cover.add_option(&[0, 2]);             // option 0
//     cover.add_option(&[1]);                // option 1
//     assert_eq!(cover.solve(2), [[0, 1]]);  // up to two solutions

/// Node `i` heads the column of item `i`, and `root` heads the list of primary items not yet covered.
pub struct ExactCover {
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

impl ExactCover {
    /// The first `primary` items are covered exactly once, and the `secondary` ones after them at most once.
    pub fn new(primary: usize, secondary: usize) -> Self {
        let root = primary + secondary;
        let own: Vec<usize> = (0..=root).collect();
        let (mut left, mut right) = (own.clone(), own.clone());
        let ring: Vec<usize> = (0..primary).chain(Some(root)).collect();
        for (i, &node) in ring.iter().enumerate() {
            right[node] = ring[(i + 1) % ring.len()];
            left[right[node]] = node;
        }
        let (up, down, item, size) = (own.clone(), own.clone(), own.clone(), vec![0; root]);
        ExactCover { left, right, up, down, item, option: own, size, root, options: 0 }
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

    /// Up to `limit` solutions, each a list of options.
    pub fn solve(&mut self, limit: usize) -> Vec<Vec<usize>> {
        let mut found = Vec::new();
        self.search(limit, &mut Vec::new(), &mut found);
        found
    }

    fn search(&mut self, limit: usize, chosen: &mut Vec<usize>, found: &mut Vec<Vec<usize>>) {
        let Some(item) = self.scarcest_item() else { return found.push(chosen.clone()) };
        self.cover(item);
        let mut row = self.down[item];
        while row != item && found.len() < limit {
            chosen.push(self.option[row]);
            let mut node = self.right[row];
            while node != row {
                self.cover(self.item[node]);
                node = self.right[node];
            }
            self.search(limit, chosen, found);
            while self.left[node] != row {
                node = self.left[node];
                self.uncover(self.item[node]);
            }
            chosen.pop();
            row = self.down[row];
        }
        self.uncover(item);
    }

    fn scarcest_item(&self) -> Option<usize> {
        let items = std::iter::successors(Some(self.right[self.root]), |&item| Some(self.right[item]));
        items.take_while(|&item| item != self.root).min_by_key(|&item| self.size[item])
    }

    /// Unlinks an item, and every option that holds it from the other columns.
    fn cover(&mut self, item: usize) {
        self.right[self.left[item]] = self.right[item];
        self.left[self.right[item]] = self.left[item];
        let mut row = self.down[item];
        while row != item {
            let mut node = self.right[row];
            while node != row {
                self.down[self.up[node]] = self.down[node];
                self.up[self.down[node]] = self.up[node];
                self.size[self.item[node]] -= 1;
                node = self.right[node];
            }
            row = self.down[row];
        }
    }

    /// Undoes `cover`, in the opposite order: an unlinked node still knows its neighbours.
    fn uncover(&mut self, item: usize) {
        let mut row = self.up[item];
        while row != item {
            let mut node = self.left[row];
            while node != row {
                self.down[self.up[node]] = node;
                self.up[self.down[node]] = node;
                self.size[self.item[node]] += 1;
                node = self.left[node];
            }
            row = self.up[row];
        }
        self.right[self.left[item]] = item;
        self.left[self.right[item]] = item;
    }
}
