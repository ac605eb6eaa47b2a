//! Ways to split one node of an orbit tree.

use foldhash::HashSet;

use super::tuning::{MAX_ORBIT, MAX_SUBSETS, PIVOTS};
use crate::core::instance::{Instance, PLAIN};
use crate::core::lists::Lists;
use crate::symmetry::automorphisms::Automorphisms;
use crate::symmetry::permutation::{self, Orbit, Permutation};
use crate::{Limits, OptionId, Stop, Subproblem};

/// A way to split a node, in the numbers of what is left there.
pub(super) struct Split {
    pub generators: Vec<Permutation>,
    pub branches: Vec<(Subproblem, Orbit<Vec<u32>>)>,
    pub works: Vec<f64>,
}

/// The items to try splitting on, from the most promising, each with whether to use only the
/// symmetries that fix it.
pub(super) fn pivots(rest: &Instance, columns: &Lists<u32>, group: &mut Automorphisms) -> Vec<(u32, bool)> {
    let mut orbits = permutation::orbits(rest.option_count(), &group.generators);
    let sizes = orbits.classes();
    let fellows = group.orbits.classes();
    let mut ranked = Vec::new();
    for item in rest.needy_items().filter(|&item| !fellows[item as usize].is_empty()) {
        let column = &columns[item as usize];
        let met: HashSet<u32> = column.iter().map(|&option| orbits.least(option)).collect();
        let near = column.iter().flat_map(|&option| rest.items_of(option));
        let rivals: usize = near.map(|&other| columns[other as usize].len()).sum();
        if met.iter().any(|&least| sizes[least as usize].len() > 1) {
            ranked.push((met.len(), std::cmp::Reverse(rivals), item));
        }
    }
    ranked.sort_unstable();
    let ways = |item: u32| [(item, false), (item, true)].into_iter().take(fellows[item as usize].len());
    ranked.into_iter().take(PIVOTS).flat_map(|ranked| ways(ranked.2)).collect()
}

impl Split {
    /// None if it saves nothing, or is too large.
    pub fn new(
        rest: &Instance,
        column: &[u32],
        item: u32,
        generators: Vec<Permutation>,
        limits: &Limits,
    ) -> Result<Option<Self>, Stop> {
        let mut meter = limits.meter();
        let mut bytes = 0;
        let mut partition = permutation::orbits(rest.option_count(), &generators);
        let mut leasts: Vec<u32> = column.iter().map(|&option| partition.least(option)).collect();
        leasts.sort_unstable();
        leasts.dedup();
        let classes = partition.classes();
        let mut branches = Vec::new();
        let mut excluded = Vec::new();
        let mut room = MAX_SUBSETS;
        let mut saves = false;
        let ids = |options: &[u32]| options.iter().map(|&option| OptionId::new(option as usize)).collect();
        for orbit in leasts.into_iter().map(|least| &classes[least as usize]) {
            let are_rivals = rest.bounds[item as usize].max == 1
                && orbit.iter().all(|it| column.binary_search(it).is_ok());
            let subsets =
                if are_rivals { Some(vec![vec![orbit[0]]]) } else { fitting_subsets(rest, orbit, room) };
            let Some(subsets) = subsets.filter(|subsets| subsets.len() <= room) else { return Ok(None) };
            room -= subsets.len();
            excluded.extend(orbit);
            let mut seen: HashSet<Vec<u32>> = HashSet::default();
            for subset in subsets {
                if !seen.contains(&subset) {
                    let act =
                        |by: &Permutation, set: &Vec<u32>| meter.spend(100).map(|()| by.apply_to_set(set));
                    let class = Orbit::of(subset.clone(), &generators, usize::MAX, act)?.expect("no limit");
                    meter.spend(4 * excluded.len() as u64)?;
                    bytes += 8 * excluded.len() + 100 * class.members.len();
                    if limits.room(bytes, 8) < bytes {
                        return Ok(None);
                    }
                    seen.extend(class.members.iter().filter(|_| !are_rivals).cloned());
                    // A chosen option of the item shuts out its rivals by itself.
                    let stays_live =
                        |it: &u32| !(subset.contains(it) || (are_rivals && column.binary_search(it).is_ok()));
                    let others: Vec<u32> = excluded.iter().copied().filter(stays_live).collect();
                    saves |= class.members.len() > 1;
                    branches.push((Subproblem { included: ids(&subset), excluded: ids(&others) }, class));
                }
            }
        }
        Ok(saves.then_some(Self { generators, branches, works: Vec::new() }))
    }
}

/// The sets of these options, bar the empty one, that keep every upper bound and colour.
fn fitting_subsets(rest: &Instance, options: &[u32], limit: usize) -> Option<Vec<Vec<u32>>> {
    if options.len() > MAX_ORBIT {
        return None;
    }
    let mut subsets: Vec<Vec<u32>> = vec![Vec::new()];
    let mut next = 0;
    while let Some(subset) = subsets.get(next).cloned() {
        let held = || subset.iter().flat_map(|&option| rest.entries(option));
        for &option in options.iter().filter(|&option| subset.last() < Some(option)) {
            let fits = rest.entries(option).all(|entry| {
                let rivals = held()
                    .filter(|it| it.item == entry.item && (it.colour == PLAIN || it.colour != entry.colour));
                rivals.count() < rest.bounds[entry.item as usize].max as usize
            });
            subsets.extend(fits.then(|| [&subset[..], &[option]].concat()));
        }
        next += 1;
        if subsets.len() > limit {
            return None;
        }
    }
    Some(subsets.split_off(1))
}
