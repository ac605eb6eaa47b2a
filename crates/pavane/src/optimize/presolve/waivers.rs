//! A budget or a reach as a cover with [waivers and a knapsack](crate::core::knapsack).
//!
//! Items that have the same options are covered together, so they become one, with the sum of their weights. A
//! waiver holds its item as many times as that needs options. The upper end of a range becomes an item of its own.

use super::scale::common_divisor;
use super::translate::Restated;
use crate::core::instance::{Bounds, Entry, Instance, UNBOUNDED};
use crate::core::knapsack::Knapsack;
use crate::optimize::question::{Objective, Question};
use crate::{ItemId, Problem};

const NONE: u32 = u32::MAX;

/// Items with the same options and the same need.
struct Class {
    /// The one that stands for them in the options.
    first: u32,
    need: u32,
    weight: u128,
}

/// The items that the options so far have not told apart.
#[derive(Clone, Copy)]
struct Cell {
    size: u32,
    /// How many of those options hold them.
    holders: u32,
    /// The latest option to split it, and the cell that it took its items to.
    splitter: u32,
    split: u32,
}

/// Each item's cell, and the cells. Items share one if they have the same need and the same allowed options.
fn refine(written: &Instance, is_allowed: &[bool], needs: &[u32]) -> (Vec<u32>, Vec<Cell>) {
    const EMPTY: Cell = Cell { size: 0, holders: 0, splitter: NONE, split: NONE };
    let mut distinct = needs.to_vec();
    distinct.sort_unstable();
    distinct.dedup();
    let mut homes: Vec<u32> =
        needs.iter().map(|need| distinct.partition_point(|it| it < need) as u32).collect();
    let mut cells = vec![EMPTY; distinct.len()];
    for &home in &homes {
        cells[home as usize].size += 1;
    }
    let mut emptied = Vec::new();
    for option in written.option_numbers().filter(|&option| is_allowed[option as usize]) {
        for &item in written.items_of(option) {
            let old = homes[item as usize] as usize;
            let Cell { size, holders, splitter, .. } = cells[old];
            if splitter != option && size == 1 {
                cells[old].holders += 1;
                continue;
            }
            if splitter != option {
                let new = emptied.pop().unwrap_or_else(|| {
                    cells.push(EMPTY);
                    cells.len() as u32 - 1
                });
                cells[new as usize] = Cell { holders: holders + 1, ..EMPTY };
                cells[old].splitter = option;
                cells[old].split = new;
            }
            let new = cells[old].split;
            homes[item as usize] = new;
            cells[new as usize].size += 1;
            cells[old].size -= 1;
            emptied.extend((size == 1).then_some(old as u32));
        }
    }
    (homes, cells)
}

/// The classes of the items that have a weight and can be covered, by their first items.
fn classes(
    written: &Instance,
    is_allowed: &[bool],
    problem: &Problem,
    question: &Question,
    merges: bool,
) -> Vec<Class> {
    let mut needs: Vec<u32> = problem.items().map(|item| question.goal.bounds(problem, item).0).collect();
    needs.resize(written.item_count(), 0);
    let (homes, cells) = refine(written, is_allowed, &needs);
    let mut places = vec![NONE; cells.len()];
    let mut classes = Vec::new();
    for (item, (&home, &need)) in (0..).zip(homes.iter().zip(&needs)) {
        let weight = question.weights.units(problem, ItemId::new(item as usize));
        let place = &mut places[home as usize];
        if weight == 0 || cells[home as usize].holders < need {
            continue;
        }
        if *place == NONE || !merges {
            *place = classes.len() as u32;
            classes.push(Class { first: item, need, weight: 0 });
        }
        classes[*place as usize].weight += weight;
    }
    classes
}

/// The classes, then the items that bind whatever is covered, and the problem's options over those.
fn covering(written: &Instance, classes: &[Class]) -> Instance {
    let mut instance = Instance { colour_count: written.colour_count, ..Instance::default() };
    let mut wanted = vec![NONE; written.item_count()];
    for class in classes {
        wanted[class.first as usize] = instance.item_count() as u32;
        instance.bounds.push(Bounds { min: class.need, max: UNBOUNDED });
    }
    let mut binding = Vec::new();
    for (item, &bounds) in written.bounds.iter().enumerate() {
        if bounds.min > 0 || bounds.max != UNBOUNDED {
            binding.resize(written.item_count(), NONE);
            binding[item] = instance.item_count() as u32;
            instance.bounds.push(bounds);
        }
    }
    for option in written.option_numbers() {
        let plain =
            written.items_of(option).iter().map(|&item| wanted[item as usize]).filter(|&item| item != NONE);
        if binding.is_empty() {
            instance.options.push(plain);
            continue;
        }
        let bound =
            written.entries(option).map(|entry| Entry { item: binding[entry.item as usize], ..entry });
        instance.push_option(plain.map(Entry::plain).chain(bound.filter(|entry| entry.item != NONE)));
    }
    instance
}

pub(super) fn restate(
    written: Instance,
    is_allowed: &[bool],
    problem: &Problem,
    question: &Question,
) -> Restated {
    let classes = classes(&written, is_allowed, problem, question, true);
    with_waivers(written, &classes, problem, question)
}

/// The same with no items merged, so that a reader can match them with the problem's.
pub(crate) fn restate_apart(
    written: Instance,
    is_allowed: &[bool],
    problem: &Problem,
    question: &Question,
) -> Restated {
    let classes = classes(&written, is_allowed, problem, question, false);
    with_waivers(written, &classes, problem, question)
}

fn with_waivers(written: Instance, classes: &[Class], problem: &Problem, question: &Question) -> Restated {
    let weights = &question.weights;
    let mut instance = covering(&written, classes);
    let mut spent = written.costs;
    let mut waived = vec![0; spent.len()];
    for (item, class) in (0..).zip(classes) {
        instance.options.push(std::iter::repeat_n(item, class.need as usize));
        spent.push(0);
        waived.push(class.weight);
    }
    let coverable: u128 = waived.iter().sum();
    let is_budget = matches!(question.objective, Objective::Budget(_));
    let capacity = match question.objective {
        Objective::Reach(share) => coverable.checked_sub(share.of(weights.total_units(problem))),
        Objective::Budget(cost) => cost.floor_units(problem.cost_decimals()).or(Some(u128::MAX)),
        _ => unreachable!("only a partial cover has waivers"),
    };
    if capacity.is_none() {
        instance.bounds.push(Bounds::ONCE);
    }
    let (costs, mut loads) = if is_budget { (waived, spent) } else { (spent, waived) };
    // The capacity rounds down to a multiple of it.
    let divisor = common_divisor(loads.iter().copied());
    if divisor > 1 {
        for load in &mut loads {
            *load /= divisor;
        }
    }
    instance.costs = costs;
    instance.knapsack =
        Knapsack { loads, capacity: capacity.unwrap_or(0) / divisor, is_budget }.unless_idle();
    let decimals = if is_budget { weights.decimals() } else { problem.cost_decimals() };
    Restated { instance, decimals, top: is_budget.then_some(coverable), complemented: None }
}
