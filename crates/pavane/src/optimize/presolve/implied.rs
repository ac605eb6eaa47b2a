//! Upper bounds that others imply, as the cells of a map do where the same labels lie on several.
//!
//! More are implied once each item has taken in the options that clash with all of its own. For the most value this
//! must be done first, since pricing gives each item an option to itself.

use super::tuning::{EFFORT, MOST_WIDENING, WIDENED_PART, WIDENING_EFFORT};
use crate::LEAN;
use crate::core::instance::{Bounds, Entry, Instance, UNBOUNDED};
use crate::core::lists::Lists;
use crate::optimize::clashes::{Clashes, MOST_CANDIDATES};
use crate::optimize::matrix::Matrix;

const AT_MOST_ONCE: Bounds = Bounds { min: 0, max: 1 };

/// The same options and solutions, with fewer items that bind. Each option's items are ascending, before and after.
pub(crate) fn without_implied_bounds(mut instance: Instance) -> Instance {
    instance.detach();
    lift_implied_bounds(&mut instance);
    let binding =
        |instance: &Instance| instance.bounds.iter().filter(|it| it.max != UNBOUNDED).count() as f64;
    let optional = instance.bounds.iter().filter(|&&bounds| bounds == AT_MOST_ONCE).count() as f64;
    if LEAN || optional <= (1.0 - WIDENED_PART) * binding(&instance) {
        return instance;
    }
    let binds = |&item: &u32| instance.bounds[item as usize] != Bounds { min: 0, max: UNBOUNDED };
    let items: Vec<u32> = instance.item_numbers().filter(binds).collect();
    let matrix = Matrix::new(instance.select(&items, &Vec::from_iter(instance.option_numbers())));
    let Some(mut wide) = widened(&matrix) else { return instance };
    lift_implied_bounds(&mut wide);
    if binding(&wide) <= WIDENED_PART * binding(&instance) { wide } else { instance }
}

/// Each item with room for one also gets options that clash with all of its own. `None` if none does.
fn widened(matrix: &Matrix) -> Option<Instance> {
    let mut clashes = Clashes::new(matrix);
    let effort = (WIDENING_EFFORT * matrix.size()).min(MOST_WIDENING);
    let mut added = Vec::new();
    for (item, options) in matrix.item_numbers().zip(matrix.options_of.iter()) {
        let is_open = matrix.bounds[item as usize] == AT_MOST_ONCE && !matrix.is_coloured[item as usize];
        if is_open && options.len() <= MOST_CANDIDATES && clashes.work < effort {
            let mut clique = options.to_vec();
            clashes.widen(&mut clique, |_| 0);
            added.extend(clique[options.len()..].iter().map(|&option| (option, item)));
        }
    }
    if added.is_empty() {
        return None;
    }
    let added = Lists::grouped(matrix.option_count(), 0, added.iter().copied());
    let mut wide = Instance { options: Lists::default(), colours: Vec::new(), ..matrix.instance.clone() };
    for (option, items) in matrix.option_numbers().zip(added.iter()) {
        let mut entries: Vec<Entry> =
            matrix.entries(option).chain(items.iter().copied().map(Entry::plain)).collect();
        entries.sort_unstable();
        wide.push_option(entries);
    }
    Some(wide)
}

/// Lifts the upper bound of each item that needs no option, if it cannot bind or another item has all its options and
/// no more room.
fn lift_implied_bounds(instance: &mut Instance) {
    let columns = instance.columns();
    let is_coloured = instance.coloured_items();
    let mut effort = EFFORT * instance.size();
    for (item, options) in columns.iter().enumerate() {
        let bounds = instance.bounds[item];
        if bounds.min > 0 || is_coloured[item] {
            continue;
        }
        let shortest =
            options.iter().map(|&option| instance.items_of(option)).min_by_key(|items| items.len());
        let implies = |&other: &u32| {
            let index = other as usize;
            let is_tighter = index != item && !is_coloured[index] && instance.bounds[index].max <= bounds.max;
            let holds = |&option: &u32| {
                effort = effort.saturating_sub(1);
                effort > 0 && instance.items_of(option).binary_search(&other).is_ok()
            };
            is_tighter && columns[index].len() >= options.len() && options.iter().all(holds)
        };
        if options.len() <= bounds.max as usize || shortest.is_some_and(|items| items.iter().any(implies)) {
            instance.bounds[item].max = UNBOUNDED;
        }
    }
}
