//! The ends of the paths that single out points of a graph until every point has a colour of its own.

use foldhash::HashMap;

use super::graph::{Colouring, EdgeIndex, Graph};
use crate::core::partition::Partition;
use crate::{Meter, Stop};

/// Which points of a cell a path may single out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Any,
    /// Only those that give the least trace. A path costs more, but there are far fewer leaves.
    Least,
}

pub(super) struct Leaf {
    /// The points that were singled out.
    pub path: Vec<u32>,
    /// All points, by colour.
    pub order: Vec<u32>,
    /// Equal for leaves that an isomorphism maps to each other.
    pub certificate: u64,
}

impl Leaf {
    fn new(graph: &Graph, colouring: &Colouring, path: Vec<u32>, meter: &mut Meter) -> Result<Self, Stop> {
        meter.spend(2 * graph.round_cost())?;
        Ok(Self { path, order: colouring.order(), certificate: graph.certificate(colouring) })
    }

    /// Takes each point to the one at its place in `order`, if that is as long.
    pub fn map_to(&self, order: &[u32]) -> Option<Vec<u32>> {
        let mut map = vec![0; order.len()];
        for (&from, &to) in self.order.iter().zip(order) {
            *map.get_mut(from as usize)? = to;
        }
        (self.order.len() == order.len()).then_some(map)
    }
}

/// The points that may be singled out next, ascending.
fn candidates(graph: &Graph, node: &Colouring, reach: Reach, meter: &mut Meter) -> Result<Vec<u32>, Stop> {
    if reach == Reach::Any {
        return Ok(node.cell.clone());
    }
    let trace = |&point: &u32| Ok((graph.refine(Some((node, point)), meter)?.trace, point));
    let traces: Vec<(u64, u32)> = node.cell.iter().map(trace).collect::<Result<_, _>>()?;
    let least = traces.iter().map(|pair| pair.0).min();
    Ok(traces.into_iter().filter(|pair| Some(pair.0) == least).map(|pair| pair.1).collect())
}

pub(super) fn first_leaf(
    graph: &Graph,
    mut node: Colouring,
    reach: Reach,
    meter: &mut Meter,
) -> Result<Leaf, Stop> {
    let mut path = Vec::new();
    while let Some(&point) = candidates(graph, &node, reach, meter)?.first() {
        path.push(point);
        node = graph.refine(Some((&node, point)), meter)?;
    }
    Leaf::new(graph, &node, path, meter)
}

pub(super) fn leaf_at(graph: &Graph, path: &[u32], meter: &mut Meter) -> Result<Leaf, Stop> {
    let mut node = graph.refine(None, meter)?;
    for &point in path {
        node = graph.refine(Some((&node, point)), meter)?;
    }
    Leaf::new(graph, &node, path.to_vec(), meter)
}

/// A node on the present path.
struct Fork {
    node: Colouring,
    untried: std::vec::IntoIter<u32>,
    /// Under the automorphisms found so far that keep the path up to here.
    orbits: Partition,
}

/// Shows `visit` one leaf of each orbit, for as long as it returns true. Returns whether that was to the end.
pub(super) fn for_each_leaf(
    graph: &Graph,
    root: Colouring,
    reach: Reach,
    meter: &mut Meter,
    mut visit: impl FnMut(&Leaf) -> Result<bool, Stop>,
) -> Result<bool, Stop> {
    let index = EdgeIndex::new(graph);
    let mut memory = meter.limits().empty_reservation();
    let mut seen: HashMap<u64, Leaf> = HashMap::default();
    let mut forks: Vec<Fork> = Vec::new();
    let mut path = Vec::new();
    let mut node = root;
    loop {
        memory.resize((16 * forks.len() + 4 * seen.len()) * (graph.points() + 50))?;
        if !node.cell.is_empty() {
            let untried = candidates(graph, &node, reach, meter)?.into_iter();
            forks.push(Fork { node, untried, orbits: Partition::new(graph.points()) });
        } else {
            let leaf = Leaf::new(graph, &node, path.clone(), meter)?;
            let twin = seen.get(&leaf.certificate).and_then(|twin| Some((twin, leaf.map_to(&twin.order)?)));
            let is_image = |(twin, map): &(&Leaf, Vec<u32>)| {
                meter.charge(4 * graph.round_cost());
                path.iter().map(|&point| &map[point as usize]).eq(&twin.path)
                    && index.edge_map(graph, map).is_some()
            };
            if let Some((twin, map)) = twin.filter(is_image) {
                // All below the fork where the two paths part is an image of what was seen.
                forks.truncate(1 + path.iter().zip(&twin.path).take_while(|(a, b)| a == b).count());
                for fork in &mut forks {
                    for &point in &fork.node.cell {
                        fork.orbits.join(point, map[point as usize]);
                    }
                }
            } else if visit(&leaf)? {
                seen.insert(leaf.certificate, leaf);
            } else {
                return Ok(false);
            }
        }
        node = loop {
            let depth = forks.len();
            let Some(Fork { node, untried, orbits }) = forks.last_mut() else { return Ok(true) };
            if let Some(point) = untried.find(|&point| orbits.least(point) == point) {
                path.truncate(depth - 1);
                path.push(point);
                break graph.refine(Some((node, point)), meter)?;
            }
            forks.pop();
        };
    }
}
