//! Lists the least solution of each class, under a group whose elements are at hand.
//!
//! Options are ranked orbit by orbit, starting with the orbits that meet one item. A least solution
//! holds the first option of the first orbit that it uses, so only those are searched.

use std::ops::ControlFlow;

use super::group::Listed;
use super::tuning::MAX_TASKS;
use crate::core::lists::Lists;
use crate::core::partition::Partition;
use crate::core::restrict::Whole;
use crate::core::subproblem::Task;
use crate::search::driver::{OpenWork, Walk};
use crate::{Limits, OptionId, Search, Stop};

pub(super) fn visit_each(
    search: &Search,
    group: &Listed,
    limits: &Limits,
    visit: &mut dyn FnMut(&[OptionId]) -> ControlFlow<()>,
) -> Result<(), Stop> {
    let options = search.problem.option_count();
    let mut orbits = Partition::new(options);
    for generator in &group.generators {
        for (from, &to) in (0..).zip(generator.iter()) {
            orbits.join(from, to);
        }
    }
    let members = orbits.classes();
    let instance = search.problem.part(&search.subproblem);
    let columns = instance.columns();
    let orbits_of = |item: u32| {
        let column = columns[item as usize].iter().map(|&local| instance.origin.options[local as usize]);
        let mut leasts: Vec<u32> = column.map(|option| orbits.least(option)).collect();
        leasts.sort_unstable();
        leasts.dedup();
        leasts
    };
    let first = instance.needy_items().map(orbits_of).min_by_key(Vec::len).filter(|it| it.len() <= MAX_TASKS);
    let mut tasks = Vec::new();
    let mut earlier = search.subproblem.clone();
    for &least in first.iter().flatten() {
        let mut subproblem = earlier.clone();
        subproblem.included.push(OptionId::new(least as usize));
        tasks.push(Task::new(subproblem, 1.0 / first.as_ref().map_or(1, Vec::len) as f64));
        earlier.excluded.extend(members[least as usize].iter().map(|&option| OptionId::new(option as usize)));
    }
    tasks.extend(first.is_none().then(|| Task::whole(&search.subproblem)));
    tasks.reverse();
    let mut rank = vec![u32::MAX; options];
    let ranked =
        first.into_iter().flatten().chain(0..options as u32).flat_map(|least| &members[least as usize]);
    for (place, &option) in (0..).zip(ranked) {
        rank[option as usize] = rank[option as usize].min(place);
    }
    // For each option, the elements that take it to the first of its orbit.
    let leading = group.elements.iter().zip(0..).skip(1).flat_map(|(element, number)| {
        let leads = |option: &u32| !members[element[*option as usize] as usize].is_empty();
        (0..options as u32).filter(leads).map(move |option| (option, number))
    });
    let leading: Lists<u32> = Lists::grouped(options, 0, leading);
    let mut own = Vec::new();
    let mut image = Vec::new();
    let mut is_least = |solution: &[OptionId]| {
        own.clear();
        own.extend(solution.iter().map(|option| rank[option.index()]));
        own.sort_unstable();
        solution.iter().all(|option| {
            let lead = rank[orbits.least(option.index() as u32) as usize];
            let is_no_less = |&number: &u32| {
                image.clear();
                image.extend(
                    solution.iter().map(|it| rank[group.elements[number as usize][it.index()] as usize]),
                );
                image.sort_unstable();
                image >= own
            };
            lead > own[0] || (lead == own[0] && leading[option.index()].iter().all(is_no_less))
        })
    };
    Walk::listing(search.problem, limits).run(&mut OpenWork::new(tasks), |batch| {
        batch.solutions.iter().filter(|it| is_least(it)).try_for_each(&mut *visit)
    })
}
