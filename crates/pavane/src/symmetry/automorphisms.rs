//! Automorphisms by individualisation and refinement (McKay, 1981).
//!
//! Counting needs a search that stops at a fixed budget and keeps the generators found so far, and
//! that a time limit can end. The nauty libraries offer neither.

use super::graph::{Colouring, EdgeIndex, Graph};
use super::permutation::Permutation;
use crate::core::partition::Partition;
use crate::{Meter, Stop};

/// A group of automorphisms.
pub(crate) struct Automorphisms {
    /// What they do to options.
    pub generators: Vec<Permutation>,
    /// The orbits of points.
    pub orbits: Partition,
    /// Their product is the order, unless the search was stopped.
    pub factors: Vec<usize>,
}

pub(crate) struct Finder<'a, 'm> {
    graph: &'a Graph,
    index: EdgeIndex<'a>,
    meter: &'a mut Meter<'m>,
}

/// Where points go, and where edges go.
type Images = (Vec<u32>, Vec<u32>);

/// The bytes for each point of each colouring on a path, with its twin on the path that is matched to it.
const PATH_BYTES: usize = 24;

impl<'a, 'm> Finder<'a, 'm> {
    pub fn new(graph: &'a Graph, meter: &'a mut Meter<'m>) -> Self {
        meter.charge(3 * graph.round_cost());
        Self { graph, index: EdgeIndex::new(graph), meter }
    }

    fn refine(&mut self, parent: Option<(&Colouring, u32)>) -> Result<Colouring, Stop> {
        self.graph.refine(parent, self.meter)
    }

    /// The automorphisms that fix `point`, or all. If the search is stopped, a subgroup of them.
    pub fn find(&mut self, point: Option<u32>) -> (Automorphisms, Result<(), Stop>) {
        let orbits = Partition::new(self.graph.points());
        let mut group = Automorphisms { generators: Vec::new(), orbits, factors: Vec::new() };
        for twins in self.index.twins() {
            group.factors.extend(2..=twins.len());
            let cycle = twins.iter().copied().zip(twins.iter().copied().cycle().skip(1));
            group.generators.push(Permutation::new(cycle));
            if twins.len() > 2 {
                group.generators.push(Permutation::new([(twins[0], twins[1]), (twins[1], twins[0])]));
            }
        }
        let start = self
            .refine(None)
            .and_then(|all| point.map_or(Ok(all.clone()), |it| self.refine(Some((&all, it)))));
        let ending = start.and_then(|start| self.generate(start, &mut group));
        (group, ending)
    }

    /// Singles out points until all differ, then from the last back finds where else each can go.
    fn generate(&mut self, start: Colouring, group: &mut Automorphisms) -> Result<(), Stop> {
        let mut path = vec![start];
        let mut memory = self.meter.limits().reserve(0)?;
        while let Some((last, &point)) = path.last().and_then(|last| Some((last, last.cell.first()?))) {
            memory.resize(PATH_BYTES * path.len() * self.graph.points())?;
            let next = self.refine(Some((last, point)))?;
            path.push(next);
        }
        for depth in (0..path.len() - 1).rev() {
            let cell = &path[depth].cell;
            for &point in &cell[1..] {
                // A lesser point of the same orbit was tried before.
                if group.orbits.least(point) != point {
                    continue;
                }
                if let Some((points, edges)) = self.match_path(&path[depth..], point)? {
                    for (from, to) in (0..).zip(points) {
                        group.orbits.join(from, to);
                    }
                    group.generators.push(Permutation::new((0..self.graph.options as u32).zip(edges)));
                }
            }
            let orbit = cell.iter().filter(|&&point| group.orbits.least(point) == cell[0]).count();
            group.factors.push(orbit);
        }
        Ok(())
    }

    /// An automorphism that keeps the colours of `path[0]` and takes the first of its cell to `point`.
    fn match_path(&mut self, path: &[Colouring], point: u32) -> Result<Option<Images>, Stop> {
        let mut stack = vec![(path[0].clone(), vec![point])];
        while let Some((parent, untried)) = stack.last_mut() {
            let Some(point) = untried.pop() else {
                stack.pop();
                continue;
            };
            let node = self.refine(Some((parent, point)))?;
            let model = &path[stack.len()];
            if node.trace != model.trace {
                continue;
            }
            // Most generators of a large group move little, and show at the first step.
            if stack.len() == 1 || model.cell.is_empty() {
                let points = model.map_to(&node);
                self.meter.spend(self.graph.round_cost())?;
                if let Some(edges) = self.index.edge_map(self.graph, &points) {
                    self.meter.charge(3 * self.graph.round_cost());
                    return Ok(Some((points, edges)));
                }
            }
            if !model.cell.is_empty() {
                let untried = node.cell.iter().rev().copied().collect();
                stack.push((node, untried));
            }
        }
        Ok(None)
    }
}
