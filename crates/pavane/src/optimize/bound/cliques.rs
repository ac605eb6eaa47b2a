//! States the items that have two options by cliques.
//!
//! Such an item is an edge, of which a solution takes an end. It covers all edges of a clique of k options just if
//! it takes k − 1 of them. So a few cliques can stand for many edges, and their linear bound is k − 1, not k / 2.

use super::tuning::{CLIQUE_EFFORT, CLIQUE_SHRINKAGE};
use crate::core::instance::{Bounds, Instance, UNBOUNDED};
use crate::core::lists::Lists;
use crate::core::origin::Origin;
use crate::optimize::matrix::Matrix;
use crate::{Meter, Stop};

fn edge(matrix: &Matrix, item: u32) -> Option<[u32; 2]> {
    let is_plain = matrix.low[item as usize] == 1 && matrix.high[item as usize] == UNBOUNDED;
    matrix.options_of(item).try_into().ok().filter(|_| is_plain)
}

/// A matrix with the same options and solutions, if cliques make its items far fewer. Each clique has the origin of
/// one of its edges.
pub(crate) fn by_cliques(matrix: &Matrix, meter: &mut Meter) -> Result<Option<Matrix>, Stop> {
    let most = matrix.item_count() / CLIQUE_SHRINKAGE;
    let edges = matrix.item_numbers().filter_map(|item| Some((item, edge(matrix, item)?)));
    let mut count = matrix.item_count() - edges.clone().count();
    if matrix.has_colours() || matrix.knapsack.is_some() || count >= most {
        return Ok(None);
    }
    let ends = edges.flat_map(|(item, [a, b])| [(a, (b, item)), (b, (a, item))]);
    let mut graph = EdgeCover {
        neighbours: Lists::grouped(matrix.option_count(), (0, 0), ends),
        ties: vec![0; matrix.option_count()],
        is_covered: vec![false; matrix.item_count()],
        work: 4 * matrix.size(),
    };
    let deadline = meter.work() + CLIQUE_EFFORT * matrix.size();
    let mut columns = Lists::default();
    let mut bounds = Vec::new();
    let mut items = Vec::new();
    for item in matrix.item_numbers() {
        match edge(matrix, item) {
            Some(_) if graph.is_covered[item as usize] => continue,
            Some(ends) => {
                count += 1;
                let clique = if meter.work() < deadline { graph.cover(ends) } else { ends.to_vec() };
                bounds.push(Bounds { min: clique.len() as u32 - 1, max: UNBOUNDED });
                columns.push(clique).sort_unstable();
            }
            None => {
                bounds.push(matrix.bounds[item as usize]);
                columns.push(matrix.options_of(item).iter().copied());
            }
        }
        items.push(matrix.origin.items[item as usize]);
        meter.spend(std::mem::take(&mut graph.work) + 20)?;
        if count > most {
            return Ok(None);
        }
    }
    let instance = Instance {
        bounds,
        options: columns.transposed(matrix.option_count()),
        costs: matrix.costs.clone(),
        origin: Origin { items, ..matrix.origin.clone() },
        ..Instance::default()
    };
    Ok(Some(Matrix::with_columns(columns, instance)))
}

struct EdgeCover {
    /// For each option, the other end and the item of each of its edges.
    neighbours: Lists<(u32, u32)>,
    /// For each option, how many of the growing clique it is tied to. All zero between cliques.
    ties: Vec<u32>,
    is_covered: Vec<bool>,
    work: u64,
}

impl EdgeCover {
    /// Counts one more member for the options that were tied to all `size` before it.
    fn admit(&mut self, member: u32, size: u32) {
        for &(other, _) in &self.neighbours[member as usize] {
            self.ties[other as usize] += u32::from(self.ties[other as usize] == size);
        }
        self.work += 2 * self.neighbours[member as usize].len() as u64;
    }

    /// Grows an edge to a maximal clique, by the common neighbours that have most ties among themselves.
    fn cover(&mut self, [first, second]: [u32; 2]) -> Vec<u32> {
        self.admit(first, 0);
        self.admit(second, 1);
        let common = |option: u32| {
            self.neighbours[option as usize].iter().filter(|&&(other, _)| self.ties[other as usize] == 2)
        };
        let mut ranked: Vec<_> = common(first).map(|&(option, _)| (common(option).count(), option)).collect();
        ranked.sort_unstable_by(|a, b| b.cmp(a));
        ranked.dedup();
        let mut clique = vec![first, second];
        for (_, option) in ranked {
            self.work += self.neighbours[option as usize].len() as u64 + 20;
            if self.ties[option as usize] == clique.len() as u32 {
                self.admit(option, clique.len() as u32);
                clique.push(option);
            }
        }
        for &(other, _) in &self.neighbours[first as usize] {
            self.ties[other as usize] = 0;
        }
        self.mark_covered(&clique);
        clique
    }

    fn mark_covered(&mut self, clique: &[u32]) {
        for &member in clique {
            self.ties[member as usize] = 1;
        }
        // Each edge is seen from both ends, so the first member can be left out.
        for &member in &clique[1..] {
            for &(other, item) in &self.neighbours[member as usize] {
                self.is_covered[item as usize] |= self.ties[other as usize] == 1;
            }
        }
        for &member in clique {
            self.ties[member as usize] = 0;
        }
    }
}
