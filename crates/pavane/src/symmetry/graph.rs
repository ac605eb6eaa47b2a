//! An instance as a labelled hypergraph, and colour refinement on it.
//!
//! The points are the items and their colours. The edges are the options, then a link from each colour
//! to its item. Colours are hashes, so a collision can only make refinement coarser, and every map
//! is checked edge by edge before it is believed.

use crate::core::instance::{Instance, PLAIN};
use crate::core::lists::Lists;
use crate::{Meter, Stop};

/// The label of a link. Options have lower ones.
const LINK: u64 = 1 << 62;

#[derive(Clone)]
pub(crate) struct Graph {
    pub point_labels: Vec<u64>,
    pub edge_labels: Vec<u64>,
    edges: Lists<u32>,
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

impl Colouring {
    /// The points by colour, then by number.
    pub fn order(&self) -> Vec<u32> {
        let mut points: Vec<u32> = (0..self.colours.len() as u32).collect();
        points.sort_by_key(|&point| self.colours[point as usize]);
        points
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
    /// Items are labelled by their bounds; colours and options are all alike.
    pub fn of(instance: &Instance) -> Self {
        let bounds = instance.bounds.iter().map(|bounds| u64::from(bounds.min) << 32 | u64::from(bounds.max));
        let mut point_labels: Vec<u64> = bounds.collect();
        let mut edges = Lists::default();
        let mut links = Vec::new();
        let mut point_of = vec![u32::MAX; instance.colour_count as usize + 1];
        for option in instance.option_numbers() {
            edges.push(instance.entries(option).map(|entry| {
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
        for link in links.into_iter() {
            edges.push(link);
        }
        let edge_labels = (0..edges.len()).map(|edge| if edge < options { 0 } else { LINK }).collect();
        Self { point_labels, edge_labels, edges, options }
    }

    pub fn points(&self) -> usize {
        self.point_labels.len()
    }

    pub fn edge(&self, edge: usize) -> &[u32] {
        &self.edges[edge]
    }

    /// The work of one round of refinement.
    pub fn round_cost(&self) -> u64 {
        (self.edges.values().len() + 3 * self.edges.len() + 12 * self.points()) as u64 + 50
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
        let mut sums = vec![0u64; colours.len()];
        let mut classes = 0;
        loop {
            meter.spend(self.round_cost())?;
            sums.copy_from_slice(&colours);
            for (points, &label) in self.edges.iter().zip(&self.edge_labels) {
                let hash = mix(points.iter().fold(label, |sum, &it| sum.wrapping_add(colours[it as usize])));
                for &it in points.iter() {
                    sums[it as usize] = sums[it as usize].wrapping_add(hash);
                }
            }
            for sum in sums.iter_mut() {
                *sum = mix(*sum);
            }
            colours.copy_from_slice(&sums);
            sums.sort_unstable();
            let before = std::mem::replace(&mut classes, sums.chunk_by(u64::eq).count());
            if classes <= before || classes == colours.len() {
                break;
            }
        }
        let largest = sums.chunk_by(u64::eq).max_by_key(|class| class.len()).filter(|class| class.len() > 1);
        let members =
            |class: &[u64]| (0..).zip(&colours).filter(|it| *it.1 == class[0]).map(|it| it.0).collect();
        let cell = largest.map_or_else(Vec::new, members);
        Ok(Colouring { trace: sums.iter().fold(0, |trace, &colour| mix(trace ^ colour)), cell, colours })
    }

    /// Each edge's hash after `map`, with its number.
    fn edge_hashes(&self, map: impl Fn(u32) -> u32) -> Vec<(u64, u32)> {
        let keys: Vec<u64> = (0..self.points() as u32).map(|point| mix(map(point).into())).collect();
        let hash = |points: &[u32], label: u64| {
            mix(points.iter().fold(label, |sum, &point| sum.wrapping_add(keys[point as usize])))
        };
        (self.edges.iter().zip(&self.edge_labels).map(|(points, &label)| hash(points, label)))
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
        let mut sorted = graph.edge_hashes(|point| point);
        sorted.sort_unstable();
        Self { graph, checksum: checksum(&sorted), sorted }
    }

    /// Where each edge of `source` goes, if `map` takes its points and edges to this graph's.
    pub fn edge_map(&self, source: &Graph, map: &[u32]) -> Option<Vec<u32>> {
        let mut hashes = source.edge_hashes(|point| map[point as usize]);
        let labels = source.point_labels.iter().copied();
        if checksum(&hashes) != self.checksum
            || !labels.eq(map.iter().map(|&it| self.graph.point_labels[it as usize]))
        {
            return None;
        }
        hashes.sort_unstable();
        let mut images = vec![0; hashes.len()];
        let mut holder = vec![u32::MAX; map.len()];
        for (&(_, from), &(_, to)) in hashes.iter().zip(&self.sorted) {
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

    /// A hash of the graph with its points numbered in this order.
    pub fn hash_in_order(&self, order: &[u32]) -> u64 {
        let mut rank = vec![0; order.len()];
        for (place, &point) in (0..).zip(order) {
            rank[point as usize] = place;
        }
        checksum(&self.graph.edge_hashes(|point| rank[point as usize]))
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
