//! The most value as the least cost.
//!
//! On a graph the options that are left out are the solution, so an independent set becomes a vertex cover.
//!
//! Elsewhere each item gets a price, so high that no option is worth more than its items. An option then costs
//! what it is worth less than those, and an item that stays free is taken by an added option at its price. So
//! an auction becomes a partitioning:
//!
//! ```text
//! A: x y |10,  B: y |3,  with x and y at 5,  become  A: x y |0,  B: y |2,  x |5,  y |5
//! ```

use super::implied::without_implied_bounds;
use super::scale::common_divisor;
use super::translate::Restated;
use crate::core::instance::{Bounds, Entry, Instance, UNBOUNDED};

pub(super) fn restate(instance: Instance, is_allowed: &[bool], decimals: u8) -> Restated {
    let mut instance = without_implied_bounds(instance);
    let allowed: Vec<u32> = instance.option_numbers().filter(|&option| is_allowed[option as usize]).collect();
    let mut holders = vec![0; instance.item_count()];
    for &item in allowed.iter().flat_map(|&option| instance.items_of(option)) {
        holders[item as usize] += 1;
    }
    let is_graph =
        instance.bounds.iter().zip(&holders).all(|(bounds, &count)| count <= 2 || bounds.max >= count);
    if !is_graph || instance.has_colours() {
        return priced(&instance, is_allowed, &holders, decimals);
    }
    for (bounds, count) in instance.bounds.iter_mut().zip(holders) {
        *bounds = match count.checked_sub(bounds.min) {
            Some(max) => Bounds { min: count.saturating_sub(bounds.max), max },
            None => Bounds { min: count + 1, max: UNBOUNDED },
        };
    }
    Restated { top: Some(instance.cost_of(&allowed)), instance, decimals, complemented: Some(allowed) }
}

fn priced(written: &Instance, is_allowed: &[bool], holders: &[u32], decimals: u8) -> Restated {
    // Prices are multiples of it, so that bounds still round to it.
    let divisor = common_divisor(written.costs.iter().copied());
    let dearest = written.costs.iter().copied().max().unwrap_or(0);
    let has_room = dearest.checked_mul(written.size().into()).is_some_and(|sum| sum < i128::MAX as u128 / 2);
    let is_coloured = written.coloured_items();
    let most = |item: usize| written.bounds[item].max.min(holders[item]);
    // With a wider range, several added options would give the same solution.
    let has_price = |item: usize| {
        has_room
            && !is_coloured[item]
            && written.bounds[item] != (Bounds { min: 0, max: UNBOUNDED })
            && most(item).checked_sub(written.bounds[item].min).is_some_and(|slack| slack <= 1)
    };
    let priced_items = |option: u32| {
        written.items_of(option).iter().map(|&item| item as usize).filter(|&item| has_price(item))
    };

    let mut prices = vec![0; written.item_count()];
    for option in written.option_numbers().filter(|&option| is_allowed[option as usize]) {
        let count = priced_items(option).count().max(1) as u128;
        let share = (written.costs[option as usize] / divisor).div_ceil(count) * divisor;
        for item in priced_items(option) {
            prices[item] = share.max(prices[item]);
        }
    }
    let mut instance = Instance {
        bounds: written.bounds.clone(),
        colour_count: written.colour_count,
        ..Instance::default()
    };
    let mut free = Vec::new();
    let mut top = 0;
    for item in (0..written.item_count()).filter(|&item| has_price(item)) {
        instance.bounds[item] = Bounds { min: most(item), max: most(item) };
        top += prices[item] * u128::from(most(item));
        if written.bounds[item].min < most(item) {
            free.push((item as u32, prices[item]));
        }
    }
    for (option, (&value, &is_allowed)) in (0..).zip(written.costs.iter().zip(is_allowed)) {
        let mut worth: u128 = priced_items(option).map(|item| prices[item]).sum();
        // An option that has no priced item gets one of its own.
        let own = (is_allowed && priced_items(option).next().is_none()).then(|| {
            let item = instance.item_count() as u32;
            instance.bounds.push(Bounds::ONCE);
            free.push((item, value));
            worth = value;
            top += value;
            Entry::plain(item)
        });
        instance.push_option(written.entries(option).chain(own));
        instance.costs.push(if is_allowed { worth - value } else { 0 });
    }
    for (item, price) in free {
        instance.push_option([Entry::plain(item)]);
        instance.costs.push(price);
    }
    Restated { instance, decimals, top: Some(top), complemented: None }
}
