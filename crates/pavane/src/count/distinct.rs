//! Counts classes by Burnside's lemma: they number the mean of the solutions that each symmetry fixes.

use std::ops::ControlFlow;

use foldhash::HashSet;

use super::factors::Factors;
use crate::core::instance::{Bounds, Entry, Instance, PLAIN};
use crate::core::partition::Partition;
use crate::core::restrict::Whole;
use crate::decompose::Question;
use crate::symmetry::group::{Element, Listed};
use crate::symmetry::permutation::Orbit;
use crate::{BigUint, Group, Limits, Outcome, Search, Stop};

impl Search<'_> {
    /// The number of solutions, where those that `group` maps to each other count as one. With forced
    /// options, only the symmetries that keep them are used. A partial count is a lower bound.
    ///
    /// # Panics
    /// If the group was made for a problem with another number of options.
    pub fn count_distinct(&self, group: &Group) -> Outcome<BigUint> {
        let Some(listed) = group.listed_for(self) else {
            return self.for_each_distinct(group, |_| ControlFlow::Continue(())).map(Into::into);
        };
        let limits = Limits::start(&self.settings);
        let mut fixed = BigUint::ZERO;
        let ending = sum_fixed(self, &listed, &limits, &mut fixed);
        limits.finish(fixed / listed.elements.len(), ending)
    }
}

/// Adds to `sum` the solutions that each element fixes. Conjugate elements fix equally many.
fn sum_fixed(search: &Search, group: &Listed, limits: &Limits, sum: &mut BigUint) -> Result<(), Stop> {
    let instance = search.problem.part(&search.subproblem);
    let mut meter = limits.meter();
    let mut conjugate = |by: &Element, element: &Element| {
        meter.spend(3 * element.len() as u64)?;
        let mut result = vec![0; element.len()];
        for (&from, &to) in by.iter().zip(element.iter()) {
            result[from as usize] = by[to as usize];
        }
        Ok(Element::from(result))
    };
    let mut seen: HashSet<Element> = HashSet::default();
    for element in &group.elements {
        if seen.contains(element) {
            continue;
        }
        limits.check()?;
        let class =
            Orbit::of(element.clone(), &group.generators, usize::MAX, &mut conjugate)?.expect("no limit");
        let mut fixed = Factors::new(quotient(&instance, element), Question::Count, limits);
        let ending = fixed.advance(None);
        *sum += fixed.count() * class.members.len();
        ending?;
        seen.extend(class.members);
    }
    Ok(())
}

/// An instance whose solutions stand for those that `element` fixes: each of its cycles is one option.
fn quotient(instance: &Instance, element: &[u32]) -> Instance {
    let mut place = vec![u32::MAX; element.len()];
    for (local, &option) in (0..).zip(&instance.origin.options) {
        place[option as usize] = local;
    }
    let mut cycles = Partition::new(instance.option_count());
    for (local, &option) in (0..).zip(&instance.origin.options) {
        cycles.join(local, place[element[option as usize] as usize]);
    }
    let mut quotient = Instance {
        bounds: instance.bounds.clone(),
        colour_count: instance.colour_count,
        ..Instance::default()
    };
    for cycle in cycles.classes().iter().filter(|cycle| !cycle.is_empty()) {
        let mut entries: Vec<Entry> = cycle.iter().flat_map(|&it| instance.entries(it)).collect();
        entries.sort_unstable();
        entries.dedup_by(|a, b| a == b && a.colour != PLAIN);
        let runs: Vec<&[Entry]> = entries.chunk_by(|a, b| a.item == b.item).collect();
        if runs.iter().all(|run| run.len() <= instance.bounds[run[0].item as usize].max as usize) {
            add_weighted(&mut quotient, &runs);
        }
    }
    quotient.detach();
    quotient
}

/// Adds an option that may hold an item several times, as layers that a new coloured item ties together.
fn add_weighted(instance: &mut Instance, runs: &[&[Entry]]) {
    let layer = |depth: usize| runs.iter().filter_map(move |run| run.get(depth).copied());
    let layers = runs.iter().map(|run| run.len()).max().unwrap_or(0);
    if layers <= 1 {
        instance.push_option(layer(0));
        return;
    }
    let tie = instance.bounds.len() as u32;
    instance.bounds.push(Bounds::AT_MOST_ONCE);
    instance.colour_count += 2;
    let on = Entry { item: tie, colour: instance.colour_count };
    let off = Entry { item: tie, colour: instance.colour_count - 1 };
    for depth in 0..layers {
        let switch = Entry { item: instance.bounds.len() as u32, colour: PLAIN };
        instance.bounds.push(Bounds::ONCE);
        instance.push_option(layer(depth).chain([switch, on]));
        instance.push_option([switch, off]);
    }
}
