//! Turns a snapshot of version 1 into one of today.
//!
//! It knows options only by their places in components that it does not list, so those are found again with
//! [`reduce`], and confirmed by a hash. Whoever changes what that gives must leave a copy of it here.

use serde::Deserialize;
use xxhash_rust::xxh3::Xxh3;

use super::goal::Goal;
use super::matrix::Matrix;
use super::plan::Keep;
use super::presolve::decomposition::Decomposition;
use super::presolve::reduce::{Order, reduce_in};
use super::presolve::translate::Translation;
use super::snapshot::{MISFIT, Refusal, SavedComponent, SavedTree, SavedWork, Snapshot, solves};
use crate::core::instance::Instance;
use crate::core::origin::Origin;
use crate::{ItemKind, Limits, Search, Settings};

const OTHER_COMPONENTS: Refusal = "the checkpoint is of version 1, and its reductions cannot be repeated";
const BROKEN_RANGE: Refusal =
    "the checkpoint's covers break an item's range, which did not bind when it was saved";

/// Its costs count in the greatest common divisor of the problem's.
#[derive(Deserialize)]
pub(super) struct OldSnapshot {
    shape: u128,
    components: Vec<OldComponent>,
}

#[derive(Deserialize)]
struct OldComponent {
    floor: u128,
    /// The cheap tree and the linear one. One that was not in use has no nodes.
    trees: [SavedTree; 2],
    solutions: Vec<(u128, Vec<u32>)>,
}

impl OldSnapshot {
    /// `today` is the translation of the search.
    pub fn migrate(
        self,
        search: &Search,
        goal: &Goal,
        keep: Keep,
        today: &Translation,
    ) -> Result<Snapshot, Refusal> {
        let then = translation(search, goal);
        let Decomposition { fixed, components, .. } = decomposition(&then, keep).ok_or(OTHER_COMPONENTS)?;
        if shape(&components, &then.matrix) != self.shape || components.len() != self.components.len() {
            return Err(OTHER_COMPONENTS);
        }
        let unit = then.scale.divisor();
        let mut solutions = vec![fixed.clone()];
        let mut bound = then.scale.units(then.matrix.cost_of(&fixed));
        let mut saved = Vec::new();
        for (old, (matrix, origin)) in self.components.into_iter().zip(components) {
            if !old.solutions.iter().all(|(_, options)| solves(&matrix, options)) {
                return Err(MISFIT);
            }
            // There are several solutions only where there is one component.
            if let Some(base) = solutions.pop() {
                for ((_, options), mut sum) in
                    old.solutions.iter().zip(std::iter::repeat_n(base, old.solutions.len()))
                {
                    sum.extend(options.iter().map(|&option| origin.options[option as usize]));
                    solutions.push(sum);
                }
            }
            let cheapest = old.solutions.first().map_or(u128::MAX, |(cost, _)| cost.saturating_mul(unit));
            let component = old.migrate(origin, unit);
            let least =
                |tree: &SavedTree| tree.nodes.iter().map(|node| node.bound).min().unwrap_or(u128::MAX);
            let open = component.trees.iter().map(least).fold(component.floor, u128::max);
            bound = bound.saturating_add(open.min(cheapest));
            saved.push(component);
        }
        if (&then.matrix.low, &then.matrix.high) == (&today.matrix.low, &today.matrix.high) {
            return Ok(Snapshot {
                solutions,
                bound,
                work: Some(SavedWork { fixed, components: saved, kernel: None }),
            });
        }
        // A range binds now. The bound still holds, but the reductions may have dropped what is now the best.
        if !solutions.iter().all(|options| solves(&today.matrix, options)) {
            return Err(BROKEN_RANGE);
        }
        let beyond_all = today.scale.units(today.matrix.costs.iter().sum::<u128>() + 1);
        Ok(Snapshot { solutions, bound: bound.min(beyond_all), work: None })
    }
}

impl OldComponent {
    fn migrate(self, origin: Origin, unit: u128) -> SavedComponent {
        let mut trees = Vec::from(self.trees);
        trees[1].is_linear = true;
        trees.retain(|tree| tree.spent > 0 || !tree.nodes.is_empty());
        for node in trees.iter_mut().flat_map(|tree| &mut tree.nodes) {
            node.bound = node.bound.saturating_mul(unit);
        }
        let cheapest = self.solutions.into_iter().next().map(|(_, options)| options);
        SavedComponent {
            items: origin.items,
            options: origin.options,
            floor: self.floor.saturating_mul(unit),
            trees,
            cheapest,
        }
    }
}

/// In a cover, no primary item had an upper bound. Colours ruled out options in the order of writing.
fn translation(search: &Search, goal: &Goal) -> Translation {
    let mut problem = search.problem.clone();
    for item in search.problem.items().filter(|_| goal.overlaps) {
        if let ItemKind::Primary { min, .. } = problem.kind(item) {
            problem.set_bounds(item, min, ItemKind::UNBOUNDED);
        }
    }
    let mut translation = Translation::new(&problem, &search.subproblem, &goal.clone().into());
    translation.matrix.order_colours_as(&Instance::verbatim(&problem));
    translation
}

/// The components in the order of their first items that have no colours.
fn decomposition(translation: &Translation, keep: Keep) -> Option<Decomposition> {
    // Nothing can be read before this is done, so no limit stops it. The reductions bound their own effort.
    let unlimited = Limits::start(&Settings::default());
    let reduced = reduce_in(Order::ItemsFirst, translation.start(), keep, &mut unlimited.meter())?;
    if keep != Keep::Cheapest {
        return Some(Decomposition::whole(reduced));
    }
    // An item whose colour was fixed still held its options together.
    let whole = &translation.matrix;
    let Origin { items, options, fixed, paid, .. } = reduced.origin;
    let is_left = |item: &u32| items.binary_search(item).is_ok();
    let links: Vec<u32> =
        whole.item_numbers().filter(|item| whole.is_coloured[*item as usize] || is_left(item)).collect();
    let mut groups: Vec<Origin> =
        whole.select(&links, &options).components().into_iter().map(|part| part.origin).collect();
    for group in &mut groups {
        group.items.retain(is_left);
    }
    groups.sort_by_cached_key(|group| plain_items(group, whole).next().copied());
    let parts = whole.parts(&fixed, groups.iter().map(|group| (&group.items[..], &group.options[..])))?;
    Some(Decomposition::of(fixed, paid, parts))
}

/// An item that has colours in the whole counted as coloured in every component, even in one without them.
fn plain_items<'a>(origin: &'a Origin, whole: &'a Matrix) -> impl Iterator<Item = &'a u32> {
    origin.items.iter().filter(|&&item| !whole.is_coloured[item as usize])
}

fn shape(components: &[(Matrix, Origin)], whole: &Matrix) -> u128 {
    let mut hash = Xxh3::new();
    for (_, origin) in components {
        let items = plain_items(origin, whole).chain(&[u32::MAX]);
        for number in items.chain(&origin.options).chain(&[u32::MAX]) {
            hash.update(&number.to_le_bytes());
        }
    }
    hash.digest128()
}
