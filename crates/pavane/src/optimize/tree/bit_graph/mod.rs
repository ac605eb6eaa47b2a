//! Minimum vertex cover on bit sets: the options are vertices of equal cost, and each item is an edge.
//!
//! A node settles the vertices that have at most two neighbours, is [bounded by cliques](cliques), and branches on a
//! vertex with the most. It keeps one cheapest cover, and not all.

mod cliques;
mod tuning;

use self::cliques::Cliques;
use super::dive::{Branched, Brancher, DiveBudget, Frontier, dive};
use super::node::OpenNode;
use crate::LEAN;
use crate::Stop;
use crate::core::bitset::Set;
use crate::optimize::context::Context;
use crate::optimize::matrix::Matrix;
use crate::search::bits::Kernel;

/// The most vertices that the widest sets hold.
const CAPACITY: usize = 1024;

pub(crate) fn suits(matrix: &Matrix) -> bool {
    !LEAN
        && matrix.option_count() <= CAPACITY
        && matrix.is_covering()
        && matrix.has_equal_costs()
        && matrix.costs.first().is_some_and(|&cost| cost > 0)
        && matrix.low.iter().all(|&low| low == 1)
        && matrix.options_of.iter().all(|options| options.len() == 2)
}

/// Runs the narrowest brancher that holds the context's matrix, which [`suits`].
pub(crate) fn dive_on_graph(
    context: &mut Context,
    node: &OpenNode,
    frontier: &dyn Frontier,
    budget: DiveBudget,
) -> Result<Option<f64>, Stop> {
    let matrix = context.matrix;
    match matrix.option_count().div_ceil(64) {
        ..=4 => dive(BitGraph::<4>::new(matrix), context, node, frontier, budget),
        5..=8 => dive(BitGraph::<8>::new(matrix), context, node, frontier, budget),
        _ => dive(BitGraph::<16>::new(matrix), context, node, frontier, budget),
    }
}

#[derive(Clone, Copy)]
struct GraphNode<const W: usize> {
    free: Set<W>,
    taken: Set<W>,
    /// How many folds it rests on. Each adds one vertex to the cover.
    folds: usize,
    /// A free vertex that is to be left out.
    dropping: Option<usize>,
}

/// Some cheapest cover has either `centre` or both its neighbours, so `kept` can stand for the two.
struct Fold<const W: usize> {
    centre: usize,
    kept: usize,
    merged: usize,
    /// The neighbours that `kept` gained.
    gained: Set<W>,
}

/// The brancher, with `W` words for a set of vertices.
struct BitGraph<const W: usize> {
    neighbours: Vec<Set<W>>,
    unit: u128,
    state: GraphNode<W>,
    folds: Vec<Fold<W>>,
    /// How many free neighbours each free vertex has.
    degrees: Vec<u16>,
    cliques: Cliques<W>,
    work: usize,
}

impl<const W: usize> BitGraph<W> {
    fn new(matrix: &Matrix) -> Self {
        let mut neighbours = vec![Set::EMPTY; matrix.option_count()];
        for ends in matrix.options_of.iter() {
            let [first, second] = [ends[0] as usize, ends[1] as usize];
            neighbours[first] = neighbours[first].with(second);
            neighbours[second] = neighbours[second].with(first);
        }
        let free = Set::of(matrix.option_numbers());
        Self {
            neighbours,
            unit: matrix.costs[0],
            state: GraphNode { free, taken: Set::EMPTY, folds: 0, dropping: None },
            folds: Vec::new(),
            degrees: vec![0; matrix.option_count()],
            cliques: Cliques::new(matrix.option_count()),
            work: 0,
        }
    }

    #[inline(always)]
    fn leave_out(&mut self, vertex: usize) {
        let around = self.neighbours[vertex] & self.state.free;
        self.state.taken = self.state.taken | around;
        self.state.free = (self.state.free - around).without(vertex);
    }

    #[inline(always)]
    fn fold(&mut self, centre: usize, kept: usize, merged: usize) {
        self.state.free = self.state.free.without(centre).without(merged);
        let gained = (self.neighbours[merged] & self.state.free) - self.neighbours[kept];
        self.neighbours[kept] = self.neighbours[kept] | gained;
        for other in gained.iter() {
            self.neighbours[other] = self.neighbours[other].with(kept);
        }
        self.folds.push(Fold { centre, kept, merged, gained });
        self.state.folds += 1;
        self.work += 60;
    }

    /// Settles the vertices with at most two neighbours, and fills `degrees`.
    #[inline(always)]
    fn reduce(&mut self) {
        loop {
            let mut sparse = Set::<W>::EMPTY;
            for vertex in self.state.free.iter() {
                let degree = (self.neighbours[vertex] & self.state.free).len();
                self.degrees[vertex] = degree as u16;
                if degree <= 2 {
                    sparse = sparse.with(vertex);
                }
            }
            self.work += self.state.free.len() * (4 + W / 2);
            if sparse.is_empty() {
                return;
            }
            for vertex in sparse.iter() {
                let around = self.neighbours[vertex] & self.state.free;
                if !self.state.free.contains(vertex) || around.len() > 2 {
                    continue;
                }
                let mut ends = around.iter();
                match (ends.next(), ends.next()) {
                    (Some(kept), Some(merged)) if !self.neighbours[kept].contains(merged) => {
                        self.fold(vertex, kept, merged)
                    }
                    _ => self.leave_out(vertex),
                }
            }
        }
    }

    /// Of the vertices with the most neighbours, the one whose neighbours are closest to being settled.
    #[inline(always)]
    fn choose(&self) -> Option<usize> {
        let free = self.state.free;
        let most = free.iter().map(|vertex| self.degrees[vertex]).max()?;
        let relief = |other: usize| u32::from(u16::MAX / self.degrees[other]);
        let busiest = free.iter().filter(|&vertex| self.degrees[vertex] == most);
        busiest.max_by_key(|&vertex| (self.neighbours[vertex] & free).iter().map(relief).sum::<u32>())
    }

    /// The taken and the free vertices of the graph as it was before the first `folds` folds.
    fn unfold(&self, mut taken: Set<W>, mut free: Set<W>, folds: usize) -> (Set<W>, Set<W>) {
        for fold in self.folds[..folds].iter().rev() {
            if free.contains(fold.kept) {
                free = free.with(fold.centre).with(fold.merged);
            } else {
                taken = taken.with(if taken.contains(fold.kept) { fold.merged } else { fold.centre });
            }
        }
        (taken, free)
    }

    #[inline(always)]
    fn examine(&mut self, context: &mut Context) -> Option<Branched<GraphNode<W>>> {
        if let Some(vertex) = self.state.dropping.take() {
            self.leave_out(vertex);
        }
        self.reduce();
        let GraphNode { free, taken, folds, .. } = self.state;
        if free.is_empty() {
            context.offer(&self.unfold(taken, free, folds).0.to_vec());
            return None;
        }
        let all = taken.len() + folds + free.len();
        let too_many = context.cutoff().div_ceil(self.unit).min(all as u128) as usize;
        // A cover of interest leaves out more vertices than this.
        let too_few = all - too_many;
        let most = self.cliques.bound(&self.neighbours, &self.degrees, free, too_few);
        self.work += std::mem::take(&mut self.cliques.work);
        if most <= too_few {
            return None;
        }
        let vertex = self.choose()?;
        // The work grows like a power of the number of vertices, and the power like the number that are left out.
        let share = (1.0 - (too_few + 1) as f64 / free.len() as f64).max(0.5);
        let other = GraphNode { dropping: Some(vertex), ..self.state };
        self.state.free = free.without(vertex);
        self.state.taken = taken.with(vertex);
        Some(Branched::Split { other, bound: self.unit * (all - most) as u128, share })
    }
}

fn examine<const W: usize>(graph: &mut BitGraph<W>, context: &mut Context) -> Branched<GraphNode<W>> {
    Kernel::widest(
        #[inline(always)]
        || graph.examine(context).unwrap_or(Branched::Closed),
    )
}

impl<const W: usize> Brancher for BitGraph<W> {
    type Sibling = GraphNode<W>;

    fn step(&mut self, context: &mut Context) -> Result<Branched<Self::Sibling>, Stop> {
        let step = examine(self, context);
        context.meter.spend(std::mem::take(&mut self.work) as u64 + 40)?;
        Ok(step)
    }

    fn resume(&mut self, open: Self::Sibling) {
        for fold in self.folds.drain(open.folds..).rev() {
            self.neighbours[fold.kept] = self.neighbours[fold.kept] - fold.gained;
            for other in fold.gained.iter() {
                self.neighbours[other] = self.neighbours[other].without(fold.kept);
            }
        }
        self.state = open;
    }

    fn describe(&self, open: Option<&Self::Sibling>) -> (Vec<u32>, Vec<u32>) {
        let node = open.unwrap_or(&self.state);
        let (taken, mut free) = self.unfold(node.taken, node.free, node.folds);
        if let Some(vertex) = node.dropping {
            // It lacks just what its sibling takes.
            free = free - self.unfold(node.taken.with(vertex), node.free.without(vertex), node.folds).0;
        }
        (taken.to_vec(), free.to_vec())
    }
}
