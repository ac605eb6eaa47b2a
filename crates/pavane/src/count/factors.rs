//! Makes the forced moves, and splits what is left into parts that share no item.

use crate::OptionId;
use crate::core::instance::{Bounds, Entry, Instance, PLAIN};
use crate::core::partition::Partition;
use crate::search::sparse::Sparse;

pub(super) struct Factors {
    pub forced: Vec<OptionId>,
    /// From the smallest, so that an impossible one is met early.
    pub parts: Vec<Instance>,
}

/// None if that would change little.
pub(super) fn factors(instance: &Instance) -> Option<Factors> {
    let (mut state, mut forced) = (Sparse::new(instance.clone(), None), Vec::new());
    if state.propagate(&mut forced).is_err() {
        return Some(Factors { forced: Vec::new(), parts: vec![Instance::impossible()] });
    }
    let binds: Vec<bool> = (0..instance.item_count() as u32).map(|item| state.binds(item)).collect();
    let mut linked = Partition::new(instance.option_count());
    for item in (0..instance.item_count() as u32).filter(|&item| binds[item as usize]) {
        let mut options = state.live_options(item);
        options.next().inspect(|&first| options.for_each(|option| linked.join(first, option)));
    }
    let classes = linked.classes();
    let classes: Vec<&[u32]> =
        classes.iter().filter(|it| it.first().is_some_and(|&it| state.live[it as usize])).collect();
    if classes.len() == 1 && 2 * classes[0].len() > instance.option_count() {
        return None;
    }
    let (mut place, mut shade_place) =
        (vec![u32::MAX; binds.len()], vec![PLAIN; instance.shades as usize + 1]);
    let cut = |options: &&[u32]| {
        let mut part = Instance::default();
        for &option in *options {
            let entries = instance.options[option as usize].iter().filter(|entry| binds[entry.item as usize]);
            part.options.push(entries.map(|entry| {
                let (item, shade) = (entry.item as usize, entry.shade as usize);
                if place[item] == u32::MAX {
                    let (Bounds { min, max }, used) = (instance.bounds[item], state.used[item]);
                    place[item] = part.bounds.len() as u32;
                    part.bounds.push(Bounds { min: min.saturating_sub(used), max: max - used });
                }
                if entry.shade != PLAIN && shade_place[shade] == PLAIN {
                    part.shades += 1;
                    shade_place[shade] = part.shades;
                }
                Entry { item: place[item], shade: shade_place[shade] }
            }));
            part.origin.push(instance.origin[option as usize]);
        }
        part
    };
    let mut parts: Vec<Instance> = classes.iter().map(cut).collect();
    parts.sort_by_key(Instance::size);
    Some(Factors { forced: forced.iter().map(|&option| instance.origin[option as usize]).collect(), parts })
}
