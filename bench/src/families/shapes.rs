//! The sets, grids, maps and graphs that families are built on.

use std::collections::BTreeSet;

use fastrand::Rng;

pub type Edge = (usize, usize);

pub fn pairs(first: usize, second: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..first).flat_map(move |one| (0..second).map(move |other| (one, other)))
}

/// Every list of `length` numbers below `base` all of whose beginnings are allowed.
pub fn sequences(length: usize, base: usize, is_allowed: impl Fn(&[usize]) -> bool) -> Vec<Vec<usize>> {
    let mut lists = vec![Vec::new()];
    for _ in 0..length {
        let longer = lists.iter().flat_map(|list| (0..base).map(move |next| [&list[..], &[next]].concat()));
        lists = longer.filter(|list| is_allowed(list)).collect();
    }
    lists
}

pub fn subsets(count: usize, size: usize) -> Vec<Vec<usize>> {
    sequences(size, count, |list| list.is_sorted_by(|one, other| one < other))
}

/// Whether the last number occurs nowhere before.
pub fn ends_anew(list: &[usize]) -> bool {
    list.split_last().is_none_or(|(last, before)| !before.contains(last))
}

pub fn pairs_within(set: &[usize]) -> impl Iterator<Item = Edge> {
    pairs(set.len(), set.len()).filter(|(one, other)| one < other).map(|(one, other)| (set[one], set[other]))
}

/// So many different numbers below `count`, in a random order.
pub fn sample(count: usize, size: usize, rng: &mut Rng) -> Vec<usize> {
    let mut all: Vec<usize> = (0..count).collect();
    rng.shuffle(&mut all);
    all.truncate(size);
    all
}

/// The cells of a square grid that a move leads to.
pub fn moves(side: usize, cell: usize, is_move: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let is_near =
        |&other: &usize| is_move((cell / side).abs_diff(other / side), (cell % side).abs_diff(other % side));
    (0..side * side).filter(is_near).collect()
}

/// For each cell of a square grid, those that share a side with it.
pub fn grid(side: usize) -> Vec<Vec<usize>> {
    (0..side * side).map(|cell| moves(side, cell, |down, across| down + across == 1)).collect()
}

pub fn edges_of(neighbours: &[Vec<usize>]) -> Vec<Edge> {
    let ends =
        neighbours.iter().enumerate().flat_map(|(one, near)| near.iter().map(move |&other| (one, other)));
    ends.filter(|(one, other)| one < other).collect()
}

pub fn neighbours_of(count: usize, edges: &[Edge]) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); count];
    for &(one, other) in edges {
        neighbours[one].push(other);
        neighbours[other].push(one);
    }
    neighbours
}

/// Random edges among those that are allowed, of which there must be enough.
pub fn random_edges(
    vertices: usize,
    count: usize,
    rng: &mut Rng,
    is_allowed: impl Fn(Edge) -> bool,
) -> Vec<Edge> {
    let mut edges = BTreeSet::new();
    while edges.len() < count {
        let edge = (rng.usize(..vertices), rng.usize(..vertices));
        if edge.0 < edge.1 && is_allowed(edge) {
            edges.insert(edge);
        }
    }
    edges.into_iter().collect()
}

/// Every connected set of vertices that fits. A set that does not fit must have no superset that does.
pub fn connected_sets(neighbours: &[Vec<usize>], fits: impl Fn(&[usize]) -> bool) -> Vec<Vec<usize>> {
    let mut all = Vec::new();
    let mut level: BTreeSet<Vec<usize>> = (0..neighbours.len()).map(|vertex| vec![vertex]).collect();
    while !level.is_empty() {
        let start = all.len();
        all.extend(std::mem::take(&mut level).into_iter().filter(|set| fits(set)));
        for set in &all[start..] {
            for next in set.iter().flat_map(|&vertex| &neighbours[vertex]) {
                if let Err(place) = set.binary_search(next) {
                    level.insert([&set[..place], &[*next], &set[place..]].concat());
                }
            }
        }
    }
    all
}

/// A Latin square, row by row. Each row is a random matching of columns to the symbols that they lack.
pub fn latin_square(side: usize, rng: &mut Rng) -> Vec<usize> {
    let mut square: Vec<usize> = Vec::new();
    for row in 0..side {
        let mut holders = vec![None; side];
        let mut waiting = sample(side, side, rng);
        while let Some(column) = waiting.pop() {
            let is_lacking = |&symbol: &usize| (0..row).all(|above| square[above * side + column] != symbol);
            let lacking: Vec<usize> = (0..side).filter(is_lacking).collect();
            waiting.extend(holders[lacking[rng.usize(..lacking.len())]].replace(column));
        }
        square.extend((0..side).filter_map(|column| holders.iter().position(|&it| it == Some(column))));
    }
    square
}

/// Places at random in the unit square.
pub struct Map(pub Vec<[f64; 2]>);

impl Map {
    pub fn new(count: usize, rng: &mut Rng) -> Self {
        Self((0..count).map(|_| [rng.f64(), rng.f64()]).collect())
    }

    pub fn distance(&self, place: usize, [x, y]: [f64; 2]) -> f64 {
        let [across, down] = [self.0[place][0] - x, self.0[place][1] - y];
        (across * across + down * down).sqrt()
    }

    pub fn apart(&self, one: usize, other: usize) -> f64 {
        self.distance(one, self.0[other])
    }

    pub fn within(&self, centre: [f64; 2], radius: f64) -> Vec<usize> {
        (0..self.0.len()).filter(|&place| self.distance(place, centre) <= radius).collect()
    }

    /// The radius of a disc that holds so many places on average.
    pub fn radius_for(&self, places: f64) -> f64 {
        (places / self.0.len() as f64 / std::f64::consts::PI).sqrt()
    }

    pub fn nearest(&self, centre: [f64; 2], count: usize) -> Vec<usize> {
        let mut places: Vec<usize> = (0..self.0.len()).collect();
        places.sort_by(|&one, &other| self.distance(one, centre).total_cmp(&self.distance(other, centre)));
        places.truncate(count);
        places
    }

    /// Joins each place to so many nearest others.
    pub fn roads(&self, count: usize) -> Vec<Edge> {
        let mut edges = BTreeSet::new();
        for (one, &centre) in self.0.iter().enumerate() {
            edges.extend(
                self.nearest(centre, count + 1)[1..].iter().map(|&other| (one.min(other), one.max(other))),
            );
        }
        edges.into_iter().collect()
    }
}
