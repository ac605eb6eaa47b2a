//! What a search must save to go on later: each component's solutions and open nodes.
//!
//! The reductions are not saved. They give the same components every time, which `shape` confirms.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::matrix::Matrix;
use super::portfolio::component::ComponentSearch;
use super::portfolio::effort::Technique;
use super::tree::node::OpenNode;
use crate::core::origin::Origin;

const TREES: [Technique; 2] = [Technique::CheapTree, Technique::LinearTree];

#[derive(Clone, Copy)]
pub(crate) struct Saving<'a> {
    pub resume: Option<&'a Snapshot>,
    pub every: Duration,
    /// Gives `false` if it failed, which ends the search.
    pub save: &'a (dyn Fn(Snapshot) -> bool + Sync),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Snapshot {
    shape: u128,
    components: Vec<SavedComponent>,
}

#[derive(Serialize, Deserialize)]
struct SavedComponent {
    floor: u128,
    trees: [SavedTree; 2],
    solutions: Vec<(u128, Vec<u32>)>,
}

#[derive(Serialize, Deserialize)]
struct SavedTree {
    nodes: Vec<OpenNode>,
    searched: f64,
    spent: u64,
}

/// A hash of the uncoloured items and the options that each component has.
pub(super) fn shape(components: &[(Matrix, Origin)]) -> u128 {
    let mut hash = Xxh3::new();
    for (part, origin) in components {
        let items = origin.items.iter().zip(&part.is_coloured).filter(|pair| !pair.1).map(|pair| pair.0);
        for number in items.chain(&[u32::MAX]).chain(&origin.options).chain(&[u32::MAX]) {
            hash.update(&number.to_le_bytes());
        }
    }
    hash.digest128()
}

impl Snapshot {
    /// Other threads may go on meanwhile: a node that one of them holds is saved whole.
    pub(super) fn take(shape: u128, components: &[ComponentSearch]) -> Self {
        let save = |component: &ComponentSearch| {
            let cutoff = component.incumbents.cutoff();
            let mut effort = component.effort.lock();
            let trees = TREES.map(|method| SavedTree {
                nodes: effort.tree(method).open_nodes().filter(|node| node.bound < cutoff).collect(),
                searched: effort.tree(method).searched,
                spent: effort.account(method).spent,
            });
            // Solutions last, since a node is closed only after its solutions are offered.
            SavedComponent { floor: effort.floor, trees, solutions: component.incumbents.solutions() }
        };
        Self { shape, components: components.iter().map(save).collect() }
    }

    /// Does nothing if the components are not the ones that were saved.
    pub(super) fn restore(&self, shape: u128, components: &[ComponentSearch]) {
        for (saved, component) in self.components.iter().zip(components).filter(|_| shape == self.shape) {
            for (_, options) in saved.solutions.iter() {
                component.incumbents.offer(component.matrix, options.clone());
            }
            let mut effort = component.effort.lock();
            effort.floor = saved.floor;
            for (method, saved) in TREES.into_iter().zip(&saved.trees) {
                effort.scheduler.accounts[method as usize].spent = saved.spent;
                let tree = effort.tree(method);
                *tree = Default::default();
                tree.searched = saved.searched;
                for node in saved.nodes.iter() {
                    tree.push(node.clone());
                }
            }
        }
    }
}
