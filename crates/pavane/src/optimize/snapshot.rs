//! What a search saves to go on later, all in the problem's own numbers and units of cost.
//!
//! The open work carries the reductions that it rests on: the options that they fixed, and the items and options
//! of each component. A run that resumes takes those in place of its own, so it does not matter how they differ.

use serde::{Deserialize, Serialize};

use super::matrix::Matrix;
use super::plan::{Findings, Keep, Plan};
use super::portfolio::Optimizer;
use super::portfolio::component::ComponentSearch;
use super::portfolio::effort::Technique;
use super::presolve::decomposition::Decomposition;
use super::presolve::kernel::{Lifting, plain_cover};
use super::presolve::scale::CostScale;
use super::presolve::translate::Translation;
use super::tree::node::OpenNode;
use crate::core::lists::Lists;
use crate::core::origin::Origin;

/// Why a checkpoint cannot be resumed, in words.
pub(crate) type Refusal = &'static str;

pub(crate) const MISFIT: Refusal = "the checkpoint's solutions or open work do not fit the problem";

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub(super) solutions: Vec<Vec<u32>>,
    pub(super) bound: u128,
    /// `None` until the reductions are done.
    pub(super) work: Option<SavedWork>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedWork {
    pub fixed: Vec<u32>,
    pub components: Vec<SavedComponent>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kernel: Option<SavedKernel>,
}

/// The items that the components have in place of the problem's, each as its options.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedKernel {
    items: Vec<Vec<u32>>,
    lifting: Lifting,
}

/// Its solution and its nodes know an option by its place in `options`.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedComponent {
    pub items: Vec<u32>,
    pub options: Vec<u32>,
    /// Every solution that is still to be found costs this much, and is under a node of each tree.
    pub floor: u128,
    pub trees: Vec<SavedTree>,
    pub cheapest: Option<Vec<u32>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedTree {
    /// Version 1 tells by the tree's place.
    #[serde(default)]
    pub is_linear: bool,
    pub nodes: Vec<OpenNode>,
    pub searched: f64,
    pub spent: u64,
}

fn are_ascending_below(numbers: &[u32], end: usize) -> bool {
    numbers.is_sorted_by(|a, b| a < b) && numbers.last().is_none_or(|&last| (last as usize) < end)
}

fn are_options_of(matrix: &Matrix, options: &[u32]) -> bool {
    let mut sorted = options.to_vec();
    sorted.sort_unstable();
    are_ascending_below(&sorted, matrix.option_count())
}

pub(super) fn solves(matrix: &Matrix, options: &[u32]) -> bool {
    are_options_of(matrix, options) && matrix.is_solution(options)
}

impl Snapshot {
    pub(super) fn new(found: Findings, work: Option<SavedWork>, scale: &CostScale) -> Self {
        let solutions = found.solutions.into_iter().map(|(_, options)| options).collect();
        Self { solutions, bound: scale.units(found.bound), work }
    }

    /// The solutions and the bound, if those are solutions.
    pub(super) fn findings(&mut self, translation: &Translation, plan: Plan) -> Result<Findings, Refusal> {
        let matrix = &translation.matrix;
        let mut solutions = Vec::new();
        for options in std::mem::take(&mut self.solutions) {
            if !solves(matrix, &options) {
                return Err(MISFIT);
            }
            solutions.push((matrix.cost_of(&options), options));
        }
        solutions.retain(|&(cost, _)| cost < plan.ceiling);
        Ok(Findings { solutions, bound: translation.scale.threshold(self.bound), ending: Ok(()) })
    }
}

impl SavedWork {
    /// Other threads may go on meanwhile: a node that one of them holds is saved whole. Take the findings
    /// afterwards, since a node is closed only after its solutions are offered.
    pub fn of(optimizer: &Optimizer, scale: &CostScale) -> Self {
        let origins = optimizer.decomposition.components.iter().map(|(_, origin)| origin);
        let save = |(component, origin)| SavedComponent::of(component, origin, scale);
        Self {
            fixed: optimizer.decomposition.fixed.clone(),
            components: optimizer.components.iter().zip(origins).map(save).collect(),
            kernel: SavedKernel::of(optimizer.decomposition),
        }
    }

    /// The components that were saved, cut from the problem's matrix again.
    pub fn decomposition(&self, whole: &Matrix, keep: Keep) -> Result<Decomposition, Refusal> {
        let Some(SavedKernel { items, lifting }) = &self.kernel else { return self.parts_of(whole, keep) };
        let mut options_of = Lists::default();
        for options in items {
            if keep != Keep::Cheapest || !are_ascending_below(options, whole.option_count()) {
                return Err(MISFIT);
            }
            options_of.push(options.iter().copied());
        }
        let mut decomposition =
            self.parts_of(&Matrix::new(plain_cover(&options_of, whole.costs.clone())), keep)?;
        let lifting = lifting.clone().priced(&whole.costs).ok_or(MISFIT)?;
        let mut all = self.fixed.clone();
        all.extend(self.components.iter().flat_map(|saved| &saved.options));
        lifting.complete(&mut all);
        if !solves(whole, &all) {
            return Err(MISFIT);
        }
        decomposition.paid += lifting.most_cost();
        Ok(Decomposition { lifting: Some(lifting), ..decomposition })
    }

    fn parts_of(&self, whole: &Matrix, keep: Keep) -> Result<Decomposition, Refusal> {
        let is_whole = keep != Keep::Cheapest;
        if !are_options_of(whole, &self.fixed)
            || !self.has_disjoint_parts_of(whole)
            || (is_whole && self.components.len() != 1)
        {
            return Err(MISFIT);
        }
        let groups = self.components.iter().map(|saved| (&saved.items[..], &saved.options[..]));
        let mut parts = whole.parts(&self.fixed, groups).ok_or(MISFIT)?;
        if is_whole {
            parts[0].origin.fixed.clone_from(&self.fixed);
        }
        let decomposition = Decomposition::of(self.fixed.clone(), whole.cost_of(&self.fixed), parts);
        let mut pairs = self.components.iter().zip(&decomposition.components);
        if pairs.all(|(saved, (matrix, _))| saved.suits(matrix)) { Ok(decomposition) } else { Err(MISFIT) }
    }

    fn has_disjoint_parts_of(&self, whole: &Matrix) -> bool {
        let mut owners = vec![None; whole.item_count()];
        for (owner, saved) in self.components.iter().enumerate() {
            if !are_ascending_below(&saved.items, whole.item_count())
                || !are_ascending_below(&saved.options, whole.option_count())
            {
                return false;
            }
            for &item in &saved.items {
                owners[item as usize] = Some(owner);
            }
        }
        self.components.iter().enumerate().all(|(owner, saved)| {
            let mut items = saved.options.iter().flat_map(|&option| whole.items_of(option));
            items.all(|&item| owners[item as usize].is_none_or(|other| other == owner))
        })
    }

    /// Hands the work to a search of [`Self::decomposition`].
    pub fn restore(self, optimizer: &Optimizer, scale: &CostScale) {
        for (saved, component) in self.components.into_iter().zip(&optimizer.components) {
            if let Some(cheapest) = saved.cheapest {
                component.incumbents.offer(component.matrix, cheapest);
            }
            let mut effort = component.effort.lock();
            effort.floor = scale.threshold(saved.floor);
            for tree in saved.trees {
                let method = if tree.is_linear { Technique::LinearTree } else { Technique::CheapTree };
                effort.plant(
                    method,
                    tree.nodes
                        .into_iter()
                        .map(|node| OpenNode { bound: scale.threshold(node.bound), ..node }),
                );
                effort.tree(method).searched = tree.searched;
                effort.scheduler.accounts[method as usize].spent = tree.spent;
            }
        }
    }
}

impl SavedKernel {
    fn of(decomposition: &Decomposition) -> Option<Self> {
        let lifting = decomposition.lifting.clone()?;
        let mut items =
            vec![Vec::new(); decomposition.components.iter().map(|(part, _)| part.item_count()).sum()];
        for (matrix, origin) in &decomposition.components {
            for (options, &item) in matrix.options_of.iter().zip(&origin.items) {
                items[item as usize] =
                    options.iter().map(|&option| origin.options[option as usize]).collect();
            }
        }
        Some(Self { items, lifting })
    }
}

impl SavedComponent {
    fn of(component: &ComponentSearch, origin: &Origin, scale: &CostScale) -> Self {
        let cutoff = component.incumbents.cutoff();
        let effort = component.effort.lock();
        let mut trees = Vec::new();
        for (method, tree) in effort.trees() {
            let open = tree.open_nodes().filter(|node| node.bound < cutoff);
            trees.push(SavedTree {
                is_linear: method == Technique::LinearTree,
                nodes: open.map(|node| OpenNode { bound: scale.units(node.bound), ..node }).collect(),
                searched: tree.searched,
                spent: effort.account(method).spent,
            });
        }
        Self {
            items: origin.items.clone(),
            options: origin.options.clone(),
            floor: scale.units(effort.floor.max(effort.cores.bound)),
            trees,
            cheapest: component.incumbents.cheapest(),
        }
    }

    fn suits(&self, matrix: &Matrix) -> bool {
        let is_within = |node: &OpenNode| {
            are_options_of(matrix, &node.chosen)
                && node.free.maximum().is_none_or(|last| last < matrix.option_count())
        };
        let is_coverable = |item: u32| matrix.options_of(item).len() >= matrix.low[item as usize] as usize;
        (!matrix.is_covering() || matrix.item_numbers().all(is_coverable))
            && self.trees.iter().flat_map(|tree| &tree.nodes).all(is_within)
            && self.cheapest.as_ref().is_none_or(|options| solves(matrix, options))
    }
}
