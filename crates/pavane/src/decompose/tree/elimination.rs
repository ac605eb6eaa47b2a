//! Elimination orders by least fill: the next variable is the one whose neighbours lack the fewest edges
//! among themselves. Those edges are added as it goes, and the widest such clique is the order's width.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use foldhash::HashSet;

use crate::core::lists::Lists;
use crate::decompose::tuning::{FILL_NOISE, MAX_DEGREE_WEIGHT, ORDER_PATIENCE, ORDERS_PER_SWEPT};
use crate::{Meter, Stop};

struct FillGraph {
    /// With some that are gone.
    near: Vec<Vec<u32>>,
    degrees: Vec<u32>,
    /// The pairs of each one's neighbours that have no edge.
    fills: Vec<u64>,
    edges: HashSet<u64>,
    is_gone: Vec<bool>,
    /// Those whose fill or degree has changed.
    changed: Vec<u32>,
    work: u64,
}

fn edge(a: u32, b: u32) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

/// An order for a graph with no triangles, or `None` if some variable would go with over `max_degree` neighbours.
/// Attempt 0 is by fill alone, and each later one leans another way.
pub(super) fn elimination_order(
    neighbours: &Lists<u32>,
    max_degree: u32,
    attempt: u64,
    meter: &mut Meter,
) -> Result<Option<Vec<u32>>, Stop> {
    let size = (neighbours.len() + neighbours.values().len()) as u64;
    meter.spend(1000 + 40 * size)?;
    let deadline = meter.work() + ORDER_PATIENCE.0 + ORDER_PATIENCE.1 * size;
    let mut graph = FillGraph::new(neighbours);
    let mut random = meter.limits().random(attempt);
    // Least fill eats into a strip from all sides at once, and the holes meet at twice its width.
    let depths = if attempt % ORDERS_PER_SWEPT == 1 { depths(neighbours, &mut random) } else { Vec::new() };
    let mut draw = || if attempt == 0 { 0.0 } else { random.f64() };
    let degree_weight = MAX_DEGREE_WEIGHT * draw().powi(2);
    let noise = FILL_NOISE * draw();
    let biases: Vec<f64> = (0..neighbours.len()).map(|_| 1.0 + noise * draw()).collect();
    let mut order = Vec::with_capacity(neighbours.len());
    // Ties go to the one that changed longest ago, which halves a chain in each round.
    let mut queue = BinaryHeap::new();
    let mut changed_at = vec![u32::MAX; neighbours.len()];
    loop {
        let now = order.len() as u32;
        for variable in graph.changed.drain(..) {
            let place = variable as usize;
            if std::mem::replace(&mut changed_at[place], now) != now && graph.degrees[place] <= max_degree {
                // A link of a chain does no harm, though it has fill.
                let fill = graph.fills[place].max(1) as f64;
                let bias = if graph.fills[place] > 1 { biases[place] } else { 1.0 };
                let score = bias * (fill + degree_weight * f64::from(graph.degrees[place].max(2)));
                let depth = depths.get(place).copied().filter(|_| graph.fills[place] > 1).unwrap_or(0);
                queue.push(Reverse(((depth, score.to_bits()), now, variable)));
                graph.work += 60;
            }
        }
        let is_current = |&Reverse((_, when, variable)): &Reverse<(_, u32, u32)>| {
            changed_at[variable as usize] == when && !graph.is_gone[variable as usize]
        };
        let Some(Reverse((_, _, variable))) = std::iter::from_fn(|| queue.pop()).find(is_current) else {
            return Ok((order.len() == neighbours.len()).then_some(order));
        };
        order.push(variable);
        graph.eliminate(variable);
        meter.spend(std::mem::take(&mut graph.work))?;
        if meter.work() > deadline {
            return Ok(None);
        }
    }
}

/// Each variable's distance from one end of its component, which is as far as can be from a random variable.
fn depths(neighbours: &Lists<u32>, random: &mut Rng) -> Vec<u32> {
    let search = |start: u32, depths: &mut [u32]| {
        let mut queue = vec![start];
        depths[start as usize] = 1;
        let mut next = 0;
        while let Some(&variable) = queue.get(next) {
            next += 1;
            for &other in &neighbours[variable as usize] {
                if depths[other as usize] == 0 {
                    depths[other as usize] = depths[variable as usize] + 1;
                    queue.push(other);
                }
            }
        }
        queue[queue.len() - 1]
    };
    let count = neighbours.len() as u32;
    let first = random.u32(..count.max(1));
    let mut scouted = vec![0; neighbours.len()];
    let mut depths = scouted.clone();
    for start in (first..count).chain(0..first) {
        if scouted[start as usize] == 0 {
            search(search(start, &mut scouted), &mut depths);
        }
    }
    depths
}

impl FillGraph {
    fn new(neighbours: &Lists<u32>) -> Self {
        let degrees: Vec<u32> = neighbours.iter().map(|near| near.len() as u32).collect();
        let ends = (0..).zip(neighbours.iter()).flat_map(|(a, near)| near.iter().map(move |&b| (a, b)));
        let mut edges = HashSet::with_capacity_and_hasher(neighbours.values().len(), Default::default());
        edges.extend(ends.filter(|(a, b)| a < b).map(|(a, b)| edge(a, b)));
        Self {
            near: neighbours.iter().map(<[u32]>::to_vec).collect(),
            fills: degrees
                .iter()
                .map(|&degree| u64::from(degree) * u64::from(degree.max(1) - 1) / 2)
                .collect(),
            is_gone: vec![false; degrees.len()],
            changed: (0..degrees.len() as u32).collect(),
            degrees,
            edges,
            work: 0,
        }
    }

    fn eliminate(&mut self, variable: u32) {
        let mut clique = std::mem::take(&mut self.near[variable as usize]);
        clique.retain(|&other| !self.is_gone[other as usize]);
        self.near[variable as usize].clone_from(&clique);
        self.work += 100;
        for (place, &a) in clique.iter().enumerate() {
            if self.fills[variable as usize] == 0 {
                break;
            }
            self.work += 5 * place as u64;
            for &b in &clique[..place] {
                if self.edges.insert(edge(a, b)) {
                    self.connect(a, b);
                }
            }
        }
        self.is_gone[variable as usize] = true;
        self.near[variable as usize] = Vec::new();
        for other in clique.iter().map(|&other| other as usize) {
            // Its neighbours outside the clique had no edge to the one that goes.
            self.fills[other] -= u64::from(self.degrees[other]) - clique.len() as u64;
            self.degrees[other] -= 1;
            if self.near[other].len() > 2 * self.degrees[other] as usize {
                self.near[other].retain(|&it| !self.is_gone[it as usize]);
            }
        }
        self.changed.extend(clique);
    }

    fn connect(&mut self, a: u32, b: u32) {
        let (few, many) = if self.degrees[a as usize] < self.degrees[b as usize] { (a, b) } else { (b, a) };
        let mut common = 0;
        self.work += 20 + 4 * self.near[few as usize].len() as u64;
        for &other in &self.near[few as usize] {
            if !self.is_gone[other as usize] && self.edges.contains(&edge(other, many)) {
                self.fills[other as usize] -= 1;
                self.changed.push(other);
                common += 1;
            }
        }
        for (end, other) in [(a as usize, b), (b as usize, a)] {
            self.fills[end] += u64::from(self.degrees[end] - common);
            self.degrees[end] += 1;
            self.near[end].push(other);
        }
    }
}
