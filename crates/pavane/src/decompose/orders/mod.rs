//! Orders of the items that keep a sweep's frontier small.
//!
//! No one rule suits boards, strips and sequences alike, so several are run from several starts. Large options
//! make every cell of a board a neighbour of every other, so the rules also run on the small options alone.

pub(super) mod planes;
mod sides;

use super::tuning::{
    BITS_IN_DOUBT, ENDLESS_LISTING, FEW_STATES, LIKELY_FRONTIER, MAX_FRONTIER, MOST_ONE_SIDED,
    ORDERS_OVERRUN, ORDERS_PART, OVERSTATEMENT, STARTS,
};
use crate::core::instance::Instance;
use crate::core::lists::Lists;
use crate::core::partition::Partition;
use crate::{LEAN, Meter, Stop};

/// Doubts and breadths that differ by less are the same.
const ROUNDING: f64 = 1e-9;

/// Which item of the frontier comes next.
#[derive(Clone, Copy)]
enum Rule {
    /// The one with the fewest options left. This moves across a board as a staircase.
    FewestOptions,
    /// The one with the least share of its options left. This keeps to one end of a sequence.
    MostSettled,
    /// The one with the fewest options left, and of those the one that lost an option last.
    Latest,
    /// The one that brings in the fewest new items, and of those the one with the fewest options.
    SlowestGrowth,
    /// The same, but of those the newest. This moves across a board line by line.
    Newest,
    /// The oldest, as in a breadth-first search.
    Oldest,
}

const RULES: [Rule; 6] =
    [Rule::FewestOptions, Rule::Latest, Rule::MostSettled, Rule::SlowestGrowth, Rule::Newest, Rule::Oldest];

#[derive(Clone)]
struct Planner<'a> {
    instance: &'a Instance,
    columns: Lists<u32>,
    neighbours: Lists<u32>,
    /// Hubs aside.
    is_pivot: Vec<bool>,
    /// The pivots with too many neighbours for any frontier.
    hubs: Vec<u32>,
}

/// The likely work of [`candidates`].
pub(crate) fn cost(instance: &Instance) -> u64 {
    let pairs: u64 = instance.options.iter().map(|entries| (entries.len() as u64).pow(2)).sum();
    let items = instance.item_count() as u64;
    pairs + 28 * instance.size() + items.min(LIKELY_FRONTIER.pow(2)) * (800 + 14 * items.min(LIKELY_FRONTIER))
}

/// Orders of all the pivots, from the narrowest, without those that seem far worse than a listing of so much work.
pub(crate) fn candidates(
    instance: &Instance,
    listing: f64,
    meter: &mut Meter,
) -> Result<Vec<Vec<u32>>, Stop> {
    let Some(planner) = Planner::new(instance, meter)? else { return Ok(Vec::new()) };
    let skeleton = skeleton(instance);
    let small = skeleton.as_ref().map_or(Ok(None), |skeleton| Planner::new(skeleton, meter))?;
    let small = small.map(|small| Planner { is_pivot: planner.is_pivot.clone(), ..small });
    let written: Vec<u32> = instance.item_numbers().filter(|&item| planner.is_pivot[item as usize]).collect();
    let ways = small.iter().chain([&planner]).flat_map(|guide| {
        let starts = guide.starts(&written).into_iter();
        starts.flat_map(move |start| RULES.map(|rule| Some((guide, start, rule))))
    });
    let mut scored = Vec::new();
    let most_work = ORDERS_OVERRUN * cost(instance);
    let before = meter.work();
    for (tried, way) in ways.chain([None]).enumerate() {
        let spent = meter.work() - before;
        let is_enough = spent > most_work || (tried >= RULES.len() && spent as f64 > listing / ORDERS_PART);
        if is_enough && way.is_some() {
            continue;
        }
        let order = match way {
            Some((guide, start, rule)) => guide.grow(start, rule, &written, meter)?,
            None => Some(written.clone()),
        };
        let Some(mut order) = order else { continue };
        meter.spend(instance.size() / 2 + 20 * order.len() as u64)?;
        order.extend(&planner.hubs);
        let breadth = planner.breadth(&order);
        let is_good_enough = breadth <= (FEW_STATES * order.len() as f64).log2();
        scored.push((breadth, order));
        if is_good_enough {
            break;
        }
    }
    if !LEAN {
        scored
            .extend(planner.along_the_rest(meter)?.into_iter().map(|order| (planner.breadth(&order), order)));
    }
    scored.retain(|scored| listing >= ENDLESS_LISTING || scored.0 <= (OVERSTATEMENT * listing).log2());
    scored.sort_by(|a, b| a.0.total_cmp(&b.0));
    scored.dedup_by(|a, b| a.0 - b.0 < ROUNDING);
    let mut orders: Vec<_> = scored.into_iter().map(|scored| scored.1).collect();
    // Breadth takes items to vary apart. Those that tie one side together seldom do, so samples must judge.
    let has_ties = written.len() + planner.hubs.len() < instance.item_count();
    if !LEAN && has_ties && written.len() <= MOST_ONE_SIDED {
        let mut fresh = planner.along_each_side(&written, meter)?;
        fresh.retain(|order| !orders.contains(order));
        let second = orders.len().min(1);
        orders.splice(second..second, fresh);
    }
    Ok(orders)
}

/// The instance with only as many of its smallest options as link all that is linked. `None` unless that leaves out
/// most of it.
fn skeleton(instance: &Instance) -> Option<Instance> {
    let len = |option: &u32| instance.items_of(*option).len();
    let mut options: Vec<u32> = instance.option_numbers().collect();
    options.sort_by_key(len);
    let mut linked = Partition::new(instance.item_count());
    let mut longest = 0;
    for option in &options {
        for pair in instance.items_of(*option).windows(2) {
            if linked.least(pair[0]) != linked.least(pair[1]) {
                linked.join(pair[0], pair[1]);
                longest = len(option);
            }
        }
    }
    options.retain(|option| len(option) <= longest);
    let is_small = 2 * options.iter().map(len).sum::<usize>() < instance.one_count();
    is_small.then(|| instance.select(&Vec::from_iter(instance.item_numbers()), &options))
}

/// Marks the items that options are filed under: those that need options, and any of an option without one. `None`
/// if some option can have no place in a sweep.
fn pivots(instance: &Instance) -> Option<Vec<bool>> {
    let mut is_pivot: Vec<bool> = instance.bounds.iter().map(|bounds| bounds.min > 0).collect();
    for items in instance.options.iter() {
        if !(1..=MAX_FRONTIER).contains(&items.len()) {
            return None;
        }
        if items.iter().all(|&item| instance.bounds[item as usize].min == 0) {
            for &item in items {
                is_pivot[item as usize] = true;
            }
        }
    }
    Some(is_pivot)
}

/// An item that options on both sides of the sweep hold is in doubt, the more so the more even the sides are. This is
/// close to the binary entropy, and far cheaper.
fn doubt(filed: usize, options: usize) -> f64 {
    let share = filed as f64 / options as f64;
    2.0 * (share * (1.0 - share)).sqrt()
}

impl<'a> Planner<'a> {
    fn new(instance: &'a Instance, meter: &mut Meter) -> Result<Option<Self>, Stop> {
        let columns = instance.columns();
        let mut neighbours = Lists::default();
        let Some(mut is_pivot) = pivots(instance) else { return Ok(None) };
        let mut seen_from = vec![usize::MAX; instance.item_count()];
        for (item, column) in columns.iter().enumerate() {
            meter.spend(column.iter().map(|&option| 2 + instance.items_of(option).len() as u64).sum())?;
            let near = column.iter().flat_map(|&option| instance.items_of(option)).copied();
            neighbours
                .push(near.filter(|&other| std::mem::replace(&mut seen_from[other as usize], item) != item));
        }
        let is_hub = |&item: &u32| is_pivot[item as usize] && neighbours[item as usize].len() > MAX_FRONTIER;
        let hubs: Vec<u32> = instance.item_numbers().filter(is_hub).collect();
        for &hub in &hubs {
            is_pivot[hub as usize] = false;
        }
        Ok(Some(Self { instance, columns, neighbours, is_pivot, hubs }))
    }

    /// A few of the pivots with the fewest options, each of another look.
    fn starts(&self, pivots: &[u32]) -> Vec<u32> {
        let looks = |item: &u32| (self.columns[*item as usize].len(), self.neighbours[*item as usize].len());
        let mut starts = pivots.to_vec();
        starts.sort_by_key(looks);
        starts.dedup_by_key(|item| looks(item));
        starts.truncate(STARTS);
        starts
    }

    fn grow(
        &self,
        start: u32,
        rule: Rule,
        pivots: &[u32],
        meter: &mut Meter,
    ) -> Result<Option<Vec<u32>>, Stop> {
        let lengths = |lists: &Lists<u32>| lists.iter().map(|list| list.len() as u64).collect::<Vec<_>>();
        let mut left = lengths(&self.columns);
        let mut unseen = lengths(&self.neighbours);
        let mut is_seen = vec![false; left.len()];
        let mut is_filed = vec![false; self.instance.option_count()];
        let mut touched = vec![0; left.len()];
        let mut order = Vec::new();
        let mut frontier = Vec::new();
        let mut others = pivots.iter();
        loop {
            // The frontier runs from the oldest, and ties go to the first.
            let key = |&(place, &item): &(usize, &u32)| match rule {
                Rule::FewestOptions => left[item as usize],
                Rule::MostSettled => {
                    (left[item as usize] << 20) / self.columns[item as usize].len().max(1) as u64
                }
                Rule::Latest => left[item as usize] << 32 | (u32::MAX - touched[item as usize]) as u64,
                Rule::SlowestGrowth => unseen[item as usize] << 32 | left[item as usize],
                Rule::Newest => unseen[item as usize] << 32 | (frontier.len() - place) as u64,
                Rule::Oldest => (unseen[item as usize] > 0 && left[item as usize] > 0).into(),
            };
            let item = match frontier.iter().enumerate().min_by_key(key) {
                Some((place, _)) => frontier.remove(place),
                None if order.is_empty() => start,
                None => match others.find(|&&item| !is_seen[item as usize]) {
                    Some(&item) => item,
                    None => return Ok(Some(order)),
                },
            };
            order.push(item);
            for &other in &self.neighbours[item as usize] {
                if !std::mem::replace(&mut is_seen[other as usize], true) {
                    for &near in self.neighbours[other as usize].iter() {
                        unseen[near as usize] -= 1;
                    }
                    frontier.extend((other != item && self.is_pivot[other as usize]).then_some(other));
                }
            }
            is_seen[item as usize] = true;
            for &option in &self.columns[item as usize] {
                if !std::mem::replace(&mut is_filed[option as usize], true) {
                    for item in self.instance.items_of(option).iter().map(|&item| item as usize) {
                        left[item] -= 1;
                        touched[item] = order.len() as u32;
                    }
                }
            }
            // A wide frontier lies all over a large instance, and its items are slow to reach.
            let far = frontier.len().saturating_sub(LIKELY_FRONTIER as usize);
            meter.spend((25 + frontier.len() + 4 * far + self.columns[item as usize].len()) as u64)?;
            if frontier.len() > MAX_FRONTIER {
                return Ok(None);
            }
        }
    }

    /// The logarithm of the sum, over the steps, of 2 to the doubt of all items.
    fn breadth(&self, order: &[u32]) -> f64 {
        let mut filed = vec![0; self.columns.len()];
        let mut is_filed = vec![false; self.instance.option_count()];
        let mut doubts = vec![0.0; filed.len()];
        let mut sum = 0.0;
        let mut total = f64::NEG_INFINITY;
        for &pivot in order {
            for &option in &self.columns[pivot as usize] {
                if !std::mem::replace(&mut is_filed[option as usize], true) {
                    for &item in self.instance.items_of(option) {
                        filed[item as usize] += 1;
                    }
                }
            }
            for item in self.neighbours[pivot as usize].iter().map(|&item| item as usize) {
                let own = doubt(filed[item], self.columns[item].len());
                sum += own - std::mem::replace(&mut doubts[item], own);
            }
            let bits = BITS_IN_DOUBT * sum;
            total = total.max(bits) + (-(total - bits).abs()).exp2().ln_1p() * std::f64::consts::LOG2_E;
        }
        total
    }
}
