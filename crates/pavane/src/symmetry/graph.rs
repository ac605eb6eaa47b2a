//! An instance as a labelled hypergraph, and colour refinement on it.
//!
//! The points are the items and their colours. The edges are the options, then a link from each colour
//! to its item. Colours are hashes, so a collision can only make refinement coarser, and every map
//! is checked edge by edge before it is believed.

use crate::core::instance::{Bounds, Entry, Instance, PLAIN};
use crate::core::lists::Lists;
use crate::{Meter, Stop};

/// The label of a link. Options have lower ones.
const LINK: u64 = 1 << 62;

#[derive(Clone)]
pub(crate) struct Graph {
    pub point_labels: Vec<u64>,
    pub edge_labels: Vec<u64>,
    edges: Lists<u32>,
    /// If all edges have the same.
    edge_len: Option<usize>,
    pub options: usize,
}

/// Colours of points that no further refinement splits.
#[derive(Clone)]
pub(super) struct Colouring {
    colours: Vec<u64>,
    /// Equal for colourings that an isomorphism maps to each other.
    pub trace: u64,
    /// The points of a largest class, unless every point has its own colour.
    pub cell: Vec<u32>,
}

#[inline(always)]
fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
fn edge_hash(points: &[u32], label: u64, colours: &[u64]) -> u64 {
    mix(points.iter().fold(label, |sum, &point| sum.wrapping_add(colours[point as usize])))
}

/// Hashes with ascending numbers, by hash. Their highest bits put them nearly in place, so it takes linear time.
fn sorted(hashes: &[(u64, u32)]) -> Vec<(u64, u32)> {
    let lists = 2 * hashes.len();
    let list = |hash: u64| ((u128::from(hash) * lists as u128) >> 64) as u32;
    let mut sorted =
        Lists::grouped(lists, (0, 0), hashes.iter().map(|&pair| (list(pair.0), pair))).into_values();
    for next in 1..sorted.len() {
        let mut place = next;
        while place > 0 && sorted[place - 1].0 > sorted[place].0 {
            sorted.swap(place - 1, place);
            place -= 1;
        }
    }
    sorted
}

/// Counts the points of each colour.
struct ClassSizes {
    /// The first point of each colour, by its low bits.
    firsts: Vec<u32>,
    /// At those points, how many have their colour.
    counts: Vec<u32>,
}

impl ClassSizes {
    fn new(points: usize) -> Self {
        Self { firsts: vec![0; (4 * points).next_power_of_two()], counts: vec![0; points] }
    }

    /// Returns the number of colours.
    fn take(&mut self, colours: &[u64]) -> usize {
        self.firsts.fill(u32::MAX);
        self.counts.fill(0);
        let mask = self.firsts.len() - 1;
        let mut classes = 0;
        for (point, &colour) in (0..).zip(colours) {
            // An empty slot leads to the point itself, so new colours and old take one path.
            let mut slot = colour as usize & mask;
            while colours[self.firsts[slot].min(point) as usize] != colour {
                slot = (slot + 1) & mask;
            }
            let first = self.firsts[slot].min(point);
            self.firsts[slot] = first;
            self.counts[first as usize] += 1;
            classes += usize::from(first == point);
        }
        classes
    }
}

impl Colouring {
    /// The points by colour.
    pub fn order(&self) -> Vec<u32> {
        sorted(&Vec::from_iter(self.colours.iter().copied().zip(0..)))
            .into_iter()
            .map(|pair| pair.1)
            .collect()
    }

    /// A map that takes these colours to `other`'s and moves as few points as it can.
    pub fn map_to(&self, other: &Self) -> Vec<u32> {
        let mut map: Vec<u32> = (0..self.colours.len() as u32).collect();
        let mut from = map.clone();
        from.retain(|&point| self.colours[point as usize] != other.colours[point as usize]);
        let mut to = from.clone();
        from.sort_by_key(|&point| self.colours[point as usize]);
        to.sort_by_key(|&point| other.colours[point as usize]);
        for (from, to) in from.into_iter().zip(to) {
            map[from as usize] = to;
        }
        map
    }
}

impl Graph {
    /// Items are labelled by their bounds and options by their costs, in all but the lowest three bits. Colours are
    /// all alike.
    pub fn of(instance: &Instance) -> Self {
        let options = instance.option_numbers().map(|option| instance.entries(option));
        let mut graph = Self::new(&instance.bounds, instance.colour_count, options, instance.one_count());
        let mut costs = instance.costs.clone();
        costs.sort_unstable();
        costs.dedup();
        for (label, cost) in graph.edge_labels.iter_mut().zip(&instance.costs) {
            *label = (costs.partition_point(|other| other < cost) as u64) << 3;
        }
        graph
    }

    /// The same without costs, for options with about so many `ones` in all.
    pub fn new(
        bounds: &[Bounds],
        colour_count: u32,
        options: impl ExactSizeIterator<Item = impl Iterator<Item = Entry>>,
        ones: usize,
    ) -> Self {
        let mut point_labels: Vec<u64> =
            bounds.iter().map(|it| u64::from(it.min) << 32 | u64::from(it.max)).collect();
        let mut edges = Lists::with_capacity(options.len(), ones);
        let mut links = Vec::new();
        let mut point_of = vec![u32::MAX; colour_count as usize + 1];
        for entries in options {
            edges.push(entries.map(|entry| {
                if entry.colour == PLAIN {
                    return entry.item;
                }
                if point_of[entry.colour as usize] == u32::MAX {
                    point_of[entry.colour as usize] = point_labels.len() as u32;
                    links.push([entry.item, point_labels.len() as u32]);
                    point_labels.push(0);
                }
                point_of[entry.colour as usize]
            }));
        }
        let options = edges.len();
        for link in links {
            edges.push(link);
        }
        let mut edge_labels = vec![0; options];
        edge_labels.resize(edges.len(), LINK);
        let first = edges.iter().next().map(<[u32]>::len);
        let edge_len = first.filter(|&len| edges.iter().all(|edge| edge.len() == len));
        Self { point_labels, edge_labels, edges, edge_len, options }
    }

    pub fn points(&self) -> usize {
        self.point_labels.len()
    }

    pub fn edge(&self, edge: usize) -> &[u32] {
        &self.edges[edge]
    }

    /// The work of one round of refinement.
    pub fn round_cost(&self) -> u64 {
        (self.edges.values().len() + 3 * self.edges.len() + 5 * self.points()) as u64 + 50
    }

    /// Refines the labels, or `parent` with one point singled out.
    pub(super) fn refine(
        &self,
        parent: Option<(&Colouring, u32)>,
        meter: &mut Meter,
    ) -> Result<Colouring, Stop> {
        let mut colours = match parent {
            None => self.point_labels.iter().map(|&label| mix(label)).collect(),
            Some((parent, point)) => {
                let mut colours = parent.colours.clone();
                colours[point as usize] = mix(!colours[point as usize]);
                colours
            }
        };
        let mut sums = colours.clone();
        let mut sizes = ClassSizes::new(colours.len());
        let mut classes = 0;
        loop {
            meter.spend(self.round_cost())?;
            // Constant lengths unroll the loops.
            match self.edge_len {
                Some(3) => self.spread(self.edges.values().chunks_exact(3), &colours, &mut sums),
                Some(4) => self.spread(self.edges.values().chunks_exact(4), &colours, &mut sums),
                _ => self.spread(self.edges.iter(), &colours, &mut sums),
            }
            for (sum, colour) in sums.iter_mut().zip(&mut colours) {
                *sum = mix(*sum);
                *colour = *sum;
            }
            let before = std::mem::replace(&mut classes, sizes.take(&colours));
            if classes <= before || classes == colours.len() {
                break;
            }
        }
        let largest = sizes.counts.iter().zip(&colours).max().filter(|largest| *largest.0 > 1);
        let members = |(_, colour)| (0..).zip(&colours).filter(|it| it.1 == colour).map(|it| it.0).collect();
        let cell = largest.map_or_else(Vec::new, members);
        Ok(Colouring {
            trace: colours.iter().fold(0, |trace, &colour| trace.wrapping_add(colour)),
            cell,
            colours,
        })
    }

    /// Adds each edge's hash to the sums of its points.
    #[inline(always)]
    fn spread<'a>(&self, edges: impl Iterator<Item = &'a [u32]>, colours: &[u64], sums: &mut [u64]) {
        let sums = &mut sums[..colours.len()];
        for (points, &label) in edges.zip(&self.edge_labels) {
            let hash = edge_hash(points, label, colours);
            for &point in points {
                sums[point as usize] = sums[point as usize].wrapping_add(hash);
            }
        }
    }

    /// A hash of the graph with its points named by their colours.
    pub(super) fn certificate(&self, colouring: &Colouring) -> u64 {
        let edges = self.edges.iter().zip(&self.edge_labels);
        edges.fold(colouring.trace, |sum, (points, &label)| {
            sum.wrapping_add(edge_hash(points, label, &colouring.colours))
        })
    }

    /// Each edge's hash after `map`, with its number.
    fn edge_hashes(&self, map: impl Fn(u32) -> u32) -> Vec<(u64, u32)> {
        let keys: Vec<u64> = (0..self.points() as u32).map(|point| mix(map(point).into())).collect();
        (self.edges.iter().zip(&self.edge_labels).map(|(points, &label)| edge_hash(points, label, &keys)))
            .zip(0..)
            .collect()
    }
}

/// Finds a graph's edges by their points.
pub(super) struct EdgeIndex<'a> {
    graph: &'a Graph,
    /// Hashes with their edges, ascending, so equal edges are neighbours.
    sorted: Vec<(u64, u32)>,
    checksum: u64,
}

fn checksum(hashes: &[(u64, u32)]) -> u64 {
    hashes.iter().fold(0, |sum, pair| sum.wrapping_add(pair.0))
}

impl<'a> EdgeIndex<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let sorted = sorted(&graph.edge_hashes(|point| point));
        Self { graph, checksum: checksum(&sorted), sorted }
    }

    /// Where each edge of `source` goes, if `map` takes its points and edges to this graph's.
    pub fn edge_map(&self, source: &Graph, map: &[u32]) -> Option<Vec<u32>> {
        let hashes = source.edge_hashes(|point| map[point as usize]);
        let labels = source.point_labels.iter().copied();
        if hashes.len() != self.sorted.len()
            || checksum(&hashes) != self.checksum
            || !labels.eq(map.iter().map(|&it| self.graph.point_labels[it as usize]))
        {
            return None;
        }
        let mut images = vec![0; hashes.len()];
        let mut holder = vec![u32::MAX; map.len()];
        for (&(_, from), &(_, to)) in sorted(&hashes).iter().zip(&self.sorted) {
            let points = source.edge(from as usize);
            let targets = self.graph.edge(to as usize);
            for &point in targets.iter() {
                holder[point as usize] = to;
            }
            let is_same = source.edge_labels[from as usize] == self.graph.edge_labels[to as usize]
                && points.len() == targets.len()
                && points.iter().all(|&point| holder[map[point as usize] as usize] == to);
            images[from as usize] = is_same.then_some(to)?;
        }
        Some(images)
    }

    /// The sets of two or more edges that have the same points and label.
    pub fn twins(&self) -> Vec<Vec<u32>> {
        let content = |edge: u32| {
            let mut points = self.graph.edge(edge as usize).to_vec();
            points.sort_unstable();
            points
        };
        let are_twins = |a: u32, b: u32| {
            self.graph.edge_labels[a as usize] == self.graph.edge_labels[b as usize]
                && (self.graph.edge(a as usize) == self.graph.edge(b as usize) || content(a) == content(b))
        };
        let runs = self.sorted.chunk_by(|a, b| a.0 == b.0 && are_twins(a.1, b.1));
        runs.filter(|run| run.len() > 1).map(|run| run.iter().map(|pair| pair.1).collect()).collect()
    }
}
