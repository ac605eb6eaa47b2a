//! Reductions of a plain cover that go beyond leaving out items and options. They keep one cheapest cover, so they
//! serve neither `--best` nor `--all`.
//!
//! An item with two options of one cost is folded if some cheapest cover has just one of them. Both go, and each other
//! item of the one is joined with each other item of the other, for one side or the other must be covered without them:
//!
//! ```text
//! items  va, vb, ac, ade     become     bc, bde     and one of v and a is paid for
//! ```
//!
//! On a graph that folds the vertices of degree 2, and funnels. [`probe`] takes and drops options between the folds.

mod cover;
mod lifting;
mod probe;
#[cfg(test)]
mod tests;

use self::cover::{Cover, is_subset};
use self::lifting::Choice;
pub(crate) use self::lifting::Lifting;
use self::probe::{Claim, Probe};
use super::tuning::{
    KERNEL_BYTES, KERNEL_EFFORT, KERNEL_REWARD, LEAST_KERNEL_EFFORT, LONGEST_JOINED, MOST_FOLDED_ITEMS,
    MOST_KERNEL_EFFORT, MOST_KERNEL_REWARD, MOST_PARTNER_ITEMS, MOST_PROBED_ITEMS, PASS_GAIN,
};
use crate::Meter;
use crate::core::instance::{Bounds, Instance, UNBOUNDED};
use crate::core::lists::Lists;
use crate::core::origin::Origin;

/// Whether every item wants one option or more, and some item has just two. Without such an item there is little to gain.
fn suits(instance: &Instance) -> bool {
    if instance.knapsack.is_some() || instance.has_colours() || instance.bounds.iter().any(|it| it.min != 1) {
        return false;
    }
    let mut counts = vec![0; instance.item_count()];
    for &item in instance.options.values() {
        counts[item as usize] += 1;
    }
    counts.contains(&2) && counts.iter().zip(&instance.bounds).all(|(count, it)| (1..=it.max).contains(count))
}

/// A cover with these options for each item, and these costs.
pub(crate) fn plain_cover(options_of: &Lists<u32>, costs: Vec<u128>) -> Instance {
    Instance {
        bounds: vec![Bounds { min: 1, max: UNBOUNDED }; options_of.len()],
        options: options_of.transposed(costs.len()),
        origin: Origin::identity(options_of.len(), costs.len()),
        costs,
        ..Instance::default()
    }
}

/// A smaller cover, unless nothing is gained. Its items are its own, and its origin has paid for the choices of the
/// lifting. A stop leaves it less reduced.
pub(crate) fn kernel(instance: &Instance, meter: &mut Meter) -> Option<(Instance, Lifting)> {
    if !suits(instance) {
        return None;
    }
    let _memory = meter.limits().reserve(KERNEL_BYTES * instance.size() as usize).ok()?;
    meter.spend(30 * instance.size()).ok()?;
    let start =
        meter.work() + (KERNEL_EFFORT * instance.size()).clamp(LEAST_KERNEL_EFFORT, MOST_KERNEL_EFFORT);
    let deadline = |changes: usize| start + (KERNEL_REWARD * changes as u64).min(MOST_KERNEL_REWARD);
    let mut folder = Folder {
        cover: Cover::new(instance),
        probe: Probe::new(instance.option_count()),
        numbers: &instance.origin.options,
        lifting: Lifting::default(),
        changes: 0,
    };
    // A change can help a probe that starts far from it, so the passes go on while they gain much.
    loop {
        let before = folder.changes;
        let mut unseen = instance.option_numbers();
        while meter.spend(2 * std::mem::take(&mut folder.cover.work) as u64 + 20).is_ok()
            && meter.work() < deadline(folder.changes)
        {
            if let Some(item) = folder.cover.changed_items.pop() {
                folder.examine_item(item);
            } else if let Some(option) = folder.cover.next_changed_option().or_else(|| unseen.next()) {
                folder.examine_option(option);
            } else {
                break;
            }
        }
        if (folder.changes - before) * PASS_GAIN <= instance.option_count() {
            break;
        }
    }
    (folder.changes > 0).then(|| folder.finish(instance))
}

struct Folder<'a> {
    cover: Cover<'a>,
    probe: Probe,
    /// Each option's number in the problem.
    numbers: &'a [u32],
    lifting: Lifting,
    /// How many options have been settled.
    changes: usize,
}

impl Folder<'_> {
    fn finish(self, instance: &Instance) -> (Instance, Lifting) {
        let options: Vec<u32> = instance.option_numbers().filter(|&it| self.cover.degree(it) > 0).collect();
        let mut places = vec![0; instance.option_count()];
        for (place, &option) in (0..).zip(&options) {
            places[option as usize] = place;
        }
        let mut items = Lists::default();
        for item in (0..self.cover.item_count() as u32).map(|item| self.cover.options_of(item)) {
            if !item.is_empty() {
                items.push(item.iter().map(|&option| places[option as usize]));
            }
        }
        let mut kernel = plain_cover(&items, options.iter().map(|&it| instance.costs[it as usize]).collect());
        kernel.origin.options = options.iter().map(|&option| self.numbers[option as usize]).collect();
        kernel.origin.fixed.clone_from(&instance.origin.fixed);
        kernel.origin.paid = instance.origin.paid + self.lifting.most_cost();
        (kernel, self.lifting)
    }

    /// Pays for an option and removes its items. It will be taken if `items` need it.
    fn put_off(&mut self, option: u32, otherwise: Option<u32>, items: &[u32]) {
        let number = |option: u32| self.numbers[option as usize];
        let others =
            |&item: &u32| self.cover.options_of(item).iter().copied().filter(|&other| other != option);
        let items = items.iter().flat_map(|item| others(item).chain([option])).map(number).collect();
        let cost = self.cover.costs[option as usize];
        self.lifting.choices.push(Choice {
            option: number(option),
            otherwise: otherwise.map(number),
            items,
            cost,
        });
        self.changes += 1;
        self.cover.remove_items_of(option);
    }

    /// Takes an item's only option, or else removes the items that it implies.
    fn examine_item(&mut self, item: u32) {
        let cover = &mut self.cover;
        let options = cover.options_of(item);
        if let [only] = *options {
            return self.put_off(only, None, &[item]);
        }
        let Some(&rarest) = options.iter().min_by_key(|&&option| cover.degree(option)) else { return };
        let work = 2 * options.len() + 15 * cover.degree(rarest);
        let is_implied = |&other: &u32| other != item && is_subset(options, cover.options_of(other));
        for other in Vec::from_iter(cover.items_of(rarest).filter(is_implied)) {
            cover.remove_item(other);
        }
        cover.work += work;
    }

    fn examine_option(&mut self, option: u32) {
        if !(1..=MOST_PROBED_ITEMS).contains(&self.cover.degree(option)) {
            return;
        }
        if self.probe.refutes(option, Claim::All, &mut self.cover) {
            self.changes += 1;
            self.cover.drop_option(option);
        } else if self.cover.items_of(option).any(|item| self.cover.options_of(item).len() == 2)
            && !self.try_folding(option)
            && self.probe.refutes(option, Claim::None, &mut self.cover)
        {
            self.put_off(option, None, &Vec::from_iter(self.cover.items_of(option)));
        }
    }

    fn try_folding(&mut self, option: u32) -> bool {
        if self.cover.degree(option) > MOST_FOLDED_ITEMS {
            return false;
        }
        let items: Vec<u32> = self.cover.items_of(option).collect();
        for &item in &items {
            let cover = &mut self.cover;
            let [first, second] = *cover.options_of(item) else { continue };
            let partner = first ^ second ^ option;
            let is_even = cover.costs[partner as usize] == cover.costs[option as usize];
            let own: Vec<u32> = items.iter().copied().filter(|&item| !cover.holds(partner, item)).collect();
            if !is_even || !can_do_without(option, &own, cover) {
                continue;
            }
            let Some(joined) = join(&own, option, partner, cover) else { continue };
            self.put_off(option, Some(partner), &own);
            self.cover.remove_items_of(partner);
            for options in joined {
                self.cover.add_item(options);
            }
            return true;
        }
        false
    }
}

/// Whether a cover that needs an option only for some of these items can have another in its place.
fn can_do_without(option: u32, items: &[u32], cover: &mut Cover) -> bool {
    items.iter().all(|&item| {
        let mut rivals = cover.options_of(item).to_vec();
        cover.work += 30 + 10 * rivals.len() * items.len();
        rivals.retain(|&rival| rival != option && cover.costs_no_more(rival, option));
        for &other in items {
            // If a third item lies within the two, a cover never needs the option for both.
            if !rivals.iter().all(|&rival| cover.holds(rival, other))
                && !cover.has_item_within(&cover.union([item, other], [option; 2]))
            {
                rivals.retain(|&rival| cover.holds(rival, other));
            }
        }
        !rivals.is_empty()
    })
}

/// Each of the items `own` of `option` joined with each that only `partner` holds, unless that makes too much.
fn join(own: &[u32], option: u32, partner: u32, cover: &mut Cover) -> Option<Vec<Vec<u32>>> {
    if cover.degree(partner) > MOST_PARTNER_ITEMS {
        return None;
    }
    let most = cover.degree(option) + cover.degree(partner) - 1;
    let theirs: Vec<u32> = cover.items_of(partner).filter(|&item| !cover.holds(option, item)).collect();
    let mut joined: Vec<Vec<u32>> = Vec::new();
    for &first in own {
        for &second in &theirs {
            let options = cover.union([first, second], [option, partner]);
            if cover.has_item_within(&options) {
                continue;
            }
            if options.len() > LONGEST_JOINED || joined.len() == most {
                return None;
            }
            joined.push(options);
        }
    }
    Some(joined)
}
