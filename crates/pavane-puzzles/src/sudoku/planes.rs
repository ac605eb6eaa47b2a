//! A short search for any grid of up to 128 cells without cages: the cells of each digit are one machine word.
//!
//! It knows only cells with one digit left and digits with one cell left. That settles most small variants
//! before their exact cover could be built; what outlasts its patience goes to the general engines.

use super::effort::{Effort, Tally};
use super::groups::Group;
use super::rules::Rules;

/// The largest side whose cells fit a word.
const LARGEST: usize = 11;

/// A grid's rules as sets of cells.
pub(super) struct Planes {
    side: usize,
    /// For each cell, the others that must differ from it.
    peers: Vec<u128>,
    /// The groups that hold every digit.
    houses: Vec<u128>,
    /// The cells in which pencil marks leave each digit.
    allowed: [u128; LARGEST],
}

#[derive(Clone, Copy)]
struct Node {
    /// The cells that each digit holds or may hold.
    digits: [u128; LARGEST],
    /// The cells whose digit has not been struck from their peers.
    open: u128,
}

enum Settled {
    Dead,
    Solved,
    /// A digit and the cells to try it in, or keep it out of: the first of them is as good as any.
    Stuck(usize, u128),
}

fn cells(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        cell
    })
}

fn without_first(set: u128) -> u128 {
    set & set.wrapping_sub(1)
}

impl Node {
    /// Takes every other digit out of some cells.
    fn put(&mut self, digit: usize, cells: u128) {
        let kept = self.digits[digit];
        for plane in &mut self.digits {
            *plane &= !cells;
        }
        self.digits[digit] = kept;
    }
}

impl Planes {
    pub(super) fn fit(rules: &Rules) -> bool {
        rules.span() <= LARGEST
            && rules.cages().is_empty()
            && rules.globals().is_empty()
            && rules.markings().is_empty()
    }

    pub(super) fn new(rules: &Rules, groups: &[Group]) -> Self {
        let side = rules.side();
        let mut peers = vec![0; side * side];
        let mut houses = Vec::with_capacity(groups.len());
        for Group { cells, .. } in groups {
            let set = cells.iter().fold(0, |set, cell| set | 1 << cell);
            for &cell in cells {
                peers[cell] |= set ^ 1 << cell;
            }
            if cells.len() == side {
                houses.push(set);
            }
        }
        let allowed = std::array::from_fn(|digit| {
            let cells = (0..side * side).filter(|&cell| rules.allows(cell, digit as u8 + 1));
            cells.fold(0, |set, cell| set | 1 << cell)
        });
        Self { side, peers, houses, allowed }
    }

    /// Searches the grids that lie end to end in `clues`, and writes their first solutions to `solutions`,
    /// unless that is empty.
    pub(super) fn search(&self, clues: &[u8], solutions: &mut [u8], effort: Effort) -> Vec<Tally> {
        let size = self.peers.len();
        let mut untried = Vec::new();
        let mut solutions = solutions.chunks_mut(size);
        let search = |(index, clues): (usize, &[u8])| {
            let mut root = Node { digits: [0; LARGEST], open: (1 << size) - 1 };
            let mut given = [0; LARGEST + 1];
            for (cell, &clue) in clues.iter().enumerate() {
                given[usize::from(clue)] |= 1 << cell;
            }
            for digit in 0..self.side {
                root.digits[digit] = (given[0] | given[digit + 1]) & self.allowed[digit];
            }
            if let Some(&(cell, digit)) = effort.bans.get(index) {
                root.digits[usize::from(digit) - 1] &= !(1 << cell);
            }
            untried.clear();
            untried.push(root);
            self.walk(&mut untried, solutions.next(), effort)
        };
        clues.chunks(size).enumerate().map(search).collect()
    }

    fn walk(&self, untried: &mut Vec<Node>, mut solution: Option<&mut [u8]>, effort: Effort) -> Tally {
        let mut found = 0;
        let mut guesses = 0;
        let mut nodes = 0u64;
        while found < effort.limit
            && let Some(mut node) = untried.pop()
        {
            nodes += 1;
            if guesses > effort.patience || nodes.is_multiple_of(1024) && effort.limits.check().is_err() {
                return Tally { found, complete: false };
            }
            match self.settle(&mut node) {
                Settled::Dead => {}
                Settled::Solved => {
                    found += 1;
                    guesses = 0;
                    if let Some(grid) = solution.take() {
                        for (digit, set) in (1..).zip(node.digits) {
                            for cell in cells(set) {
                                grid[cell] = digit;
                            }
                        }
                    }
                }
                Settled::Stuck(digit, set) => {
                    let cell = set ^ without_first(set);
                    let mut later = node;
                    later.digits[digit] &= !cell;
                    node.put(digit, cell);
                    untried.extend([later, node]);
                    guesses += 1;
                }
            }
        }
        Tally { found, complete: true }
    }

    fn settle(&self, node: &mut Node) -> Settled {
        // Each digit's cells when its houses were last looked through.
        let mut examined = [0; LARGEST];
        loop {
            let mut once = 0;
            let mut twice = 0;
            let mut thrice = 0;
            for &plane in &node.digits[..self.side] {
                thrice |= twice & plane;
                twice |= once & plane;
                once |= plane;
            }
            if once != (1 << self.peers.len()) - 1 {
                return Settled::Dead;
            }
            if node.open == 0 {
                return Settled::Solved;
            }
            let singles = node.open & !twice;
            if singles != 0 {
                node.open ^= singles;
                for plane in &mut node.digits[..self.side] {
                    for cell in cells(*plane & singles) {
                        *plane &= !self.peers[cell];
                    }
                }
                continue;
            }
            let mut has_moved = false;
            for (digit, examined) in examined[..self.side].iter_mut().enumerate() {
                let plane = node.digits[digit];
                let mut hidden = 0;
                let mut is_homeless = false;
                if std::mem::replace(examined, plane) == plane
                    || plane & node.open == 0 && plane.count_ones() as usize == self.side
                {
                    continue;
                }
                for places in self.houses.iter().map(|house| house & plane) {
                    is_homeless |= places == 0;
                    hidden |= if without_first(places) == 0 { places } else { 0 };
                }
                if is_homeless {
                    return Settled::Dead;
                }
                node.put(digit, hidden);
                has_moved |= hidden & node.open != 0;
            }
            if !has_moved {
                return self.guess(node, node.open & !thrice);
            }
        }
    }

    /// Prefers one of the cells with two digits, then a digit with two cells in some house.
    fn guess(&self, node: &Node, pairs: u128) -> Settled {
        let among = |set: u128| {
            let cell = set ^ without_first(set);
            Some((node.digits.iter().position(|plane| plane & cell != 0)?, cell))
        };
        let in_a_house = || {
            let places =
                |(digit, plane): (usize, u128)| self.houses.iter().map(move |house| (digit, house & plane));
            let mut all = node.digits.into_iter().enumerate().flat_map(places);
            all.find(|&(_, set)| without_first(set).is_power_of_two())
        };
        let guess = among(pairs).or_else(in_a_house).or_else(|| among(node.open));
        guess.map_or(Settled::Dead, |(digit, set)| Settled::Stuck(digit, set))
    }
}
