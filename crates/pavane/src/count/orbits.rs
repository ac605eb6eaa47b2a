//! Splits a search by symmetry, so that one subproblem stands for each orbit (Ostrowski et al., 2011).
//!
//! Take the orbits of options that meet one item, in turn. A solution has a first orbit that it uses,
//! and a subset of that orbit. Subsets that a symmetry maps to each other lead to equally many
//! solutions, so one is searched and weighted by their number. Any subgroup will do, and each node
//! looks for symmetries of its own.

use std::collections::{BTreeMap, BinaryHeap};

use foldhash::HashSet;

use super::census::Batches;
use crate::core::instance::{Instance, PLAIN};
use crate::core::lists::Lists;
use crate::core::origin::Origin;
use crate::core::restrict::Whole;
use crate::core::subproblem::Task;
use crate::search::engines;
use crate::search::walker::Probe;
use crate::symmetry::automorphisms::{Automorphisms, Finder};
use crate::symmetry::graph::Graph;
use crate::symmetry::permutation::{self, Orbit, Permutation};
use crate::{BigUint, Limits, OptionId, Solution, Stop, Subproblem};

/// The most options in an orbit whose subsets are gone through, and the most subsets in all.
const MAX_ORBIT: usize = 64;
const MAX_SUBSETS: usize = 1500;

pub(super) struct Node {
    pub subproblem: Subproblem,
    /// The number of subproblems that this one stands for.
    pub weight: BigUint,
    work: f64,
    /// The node above, and the subsets that this one stands for there.
    parent: Option<(usize, Orbit<Vec<u32>>)>,
    /// The symmetries that it was split by. A leaf has none.
    generators: Vec<Permutation>,
    /// The work of a pass over what is left of the instance, once that is known.
    part_cost: Option<u64>,
}

pub(super) struct OrbitTree {
    /// Parents come before their children.
    nodes: Vec<Node>,
    /// Leaves that are worth a look for symmetry, by their work.
    promising: BinaryHeap<(u64, usize)>,
    work: f64,
    pub spent: u64,
    bytes: usize,
    is_confirmed: bool,
    random: fastrand::Rng,
}

/// A way to split a node, in the numbers of what is left there.
struct Split {
    generators: Vec<Permutation>,
    branches: Vec<(Subproblem, Orbit<Vec<u32>>)>,
    works: Vec<f64>,
}

impl OrbitTree {
    pub fn new(work: f64) -> Self {
        let (subproblem, generators) = Default::default();
        let root = Node { subproblem, weight: 1u8.into(), work, parent: None, generators, part_cost: None };
        let (promising, random) = ([(work.to_bits(), 0)].into(), fastrand::Rng::with_seed(1));
        Self { nodes: vec![root], promising, work, spent: 0, bytes: 0, is_confirmed: false, random }
    }

    pub fn is_split(&self) -> bool {
        self.nodes.len() > 1
    }

    /// The likely work of listing all leaves.
    pub fn work(&self) -> f64 {
        self.work
    }

    pub fn leaves(&self) -> impl Iterator<Item = (usize, &Node)> {
        self.nodes.iter().enumerate().filter(|(_, node)| node.generators.is_empty())
    }

    pub fn batches(&self) -> Batches {
        let (mut batches, total) =
            (BTreeMap::<_, Vec<Task>>::new(), self.leaves().map(|it| it.1.work).sum::<f64>());
        for (_, leaf) in self.leaves() {
            let task = Task { subproblem: leaf.subproblem.clone(), share: leaf.work / total };
            batches.entry(leaf.weight.clone()).or_default().push(task);
        }
        batches.into_iter().collect()
    }

    /// About the least that [`Self::grow`] would take, unless no leaf is large enough to repay it.
    pub fn next_cost(&mut self, instance: &Instance) -> Option<u64> {
        while let Some(&(_, node)) = self.promising.peek() {
            let cost = 30_000 + self.nodes[node].part_cost.unwrap_or(instance.part_cost());
            if self.nodes[node].work > 2e6 + 10.0 * cost as f64 {
                return Some(2 * cost);
            }
            self.promising.pop();
        }
        None
    }

    /// Makes the next leaf look so large that any split of it pays. Returns whether there is one.
    #[cfg(test)]
    pub fn inflate(&mut self) -> bool {
        self.promising.peek().map(|&(_, node)| self.nodes[node].work = 1e12).is_some()
    }

    /// Probes again, for a small share of the work. Returns false if the estimate was far too low.
    pub fn confirm(&mut self, instance: &Instance, limits: &Limits) -> Result<bool, Stop> {
        let before = self.work;
        if std::mem::replace(&mut self.is_confirmed, true) || self.is_split() {
            return Ok(true);
        }
        let work = self.probe(instance, &Subproblem::default(), (before / 200.0).min(3e7) as u64, limits)?;
        if work > 3.0 * before {
            *self = Self::new(work);
        }
        Ok(self.is_confirmed)
    }

    fn probe(
        &mut self,
        rest: &Instance,
        branch: &Subproblem,
        budget: u64,
        limits: &Limits,
    ) -> Result<f64, Stop> {
        limits.check()?;
        let part = rest.part(branch);
        let set_up = 20_000 + rest.part_cost() / 4 + part.part_cost();
        let probe =
            Probe::mean(&mut *engines::walker(part, limits.settings().engine).0, budget, &mut self.random);
        self.spent += set_up + probe.cost;
        Ok(probe.work.min(1e300) + set_up as f64)
    }

    /// Looks for symmetry in the largest leaf, and splits it if that saves work.
    pub fn grow(&mut self, instance: &Instance, limits: &Limits) -> Result<(), Stop> {
        let (_, node) = self.promising.pop().expect("a promising leaf");
        let mut rest = instance.part(&self.nodes[node].subproblem);
        let (origin, mut work) = (rest.detach(), self.nodes[node].work);
        // Other methods wait meanwhile, so one look takes no more than some multiple of all before it.
        let patience = (1e6 + 300.0 * rest.size() as f64).max(self.spent as f64);
        let allowance = if node == 0 { 400_000.0 } else { 0.0 };
        let (graph, columns, started) = (Graph::of(&rest), rest.columns(), self.spent);
        let symmetries = |tree: &mut Self, item: Option<u32>| {
            let budget = (allowance + tree.nodes[node].work / 50.0).min(20.0 * patience);
            let mut finder = Finder::new(&graph, limits, budget as u64);
            let (group, _) = finder.find(item);
            tree.spent += finder.work;
            limits.check().map(|()| group)
        };
        self.spent += instance.part_cost() / 4;
        let mut group = symmetries(self, None)?;
        let mut best: Option<Split> = None;
        for (item, fixes_item) in pivots(&rest, &columns, &mut group) {
            if best.is_some() && (self.spent - started) as f64 > patience.min(work / 30.0) {
                break;
            }
            let generators =
                if fixes_item { symmetries(self, Some(item))?.generators } else { group.generators.clone() };
            let Some(mut split) = Split::new(&rest, &columns[item as usize], item, generators) else {
                continue;
            };
            let budget = patience.min(work / 50.0) as u64;
            split.works = self.estimate(&rest, &split, budget, limits)?;
            let sum: f64 = split.works.iter().sum();
            // Of a huge search the estimates say little, and a large orbit surely saves much.
            let stands_for = split.branches.iter().map(|it| it.1.members.len()).sum::<usize>();
            let is_sure = best.is_none() && fixes_item && stands_for >= 3 * split.branches.len();
            if sum < 0.75 * work || is_sure {
                (work, best) = (sum, Some(split));
            } else if (self.spent - started) as f64 > patience.min(allowance + work / 40.0) {
                break;
            }
        }
        if let Some(split) = best {
            self.attach(node, split, &origin, &group.order, rest.part_cost());
        }
        if self.bytes > 1 << 20 && self.bytes > limits.memory() / 8 {
            self.promising.clear();
        }
        Ok(())
    }

    /// Probes as many branches as `budget` allows, evenly spread. Each speaks for its neighbours.
    fn estimate(
        &mut self,
        rest: &Instance,
        split: &Split,
        budget: u64,
        limits: &Limits,
    ) -> Result<Vec<f64>, Stop> {
        let probed = ((budget / (60_000 + rest.part_cost())) as usize).max(3).min(split.branches.len());
        let mut works = Vec::new();
        for run in split.branches.chunks(split.branches.len().div_ceil(probed)) {
            let work = self.probe(rest, &run[run.len() / 2].0, budget / (4 * probed as u64), limits)?;
            works.extend(run.iter().map(|_| work));
        }
        Ok(works)
    }

    fn attach(&mut self, parent: usize, split: Split, origin: &Origin, order: &BigUint, part_cost: u64) {
        let lift = |option: u32| origin.options[option as usize];
        let lifted =
            |it: &Permutation| Permutation::new(it.moved().iter().map(|&(from, to)| (lift(from), lift(to))));
        self.nodes[parent].generators = split.generators.iter().map(lifted).collect();
        self.bytes += split.generators.iter().map(|it| 8 * it.moved().len()).sum::<usize>();
        for ((branch, orbit), work) in split.branches.into_iter().zip(split.works) {
            let mut subproblem = self.nodes[parent].subproblem.clone();
            subproblem.narrow(&origin.subproblem(&branch));
            self.bytes += 300 + 4 * subproblem.excluded.len() + 64 * orbit.members.len();
            // Where no symmetry of the parent is left, new ones are unlikely.
            if *order > orbit.members.len().into() || work > 300.0 * part_cost as f64 {
                self.promising.push((work.to_bits(), self.nodes.len()));
            }
            let weight = &self.nodes[parent].weight * orbit.members.len();
            let (parent, part_cost) = (Some((parent, orbit)), Some(part_cost));
            self.nodes.push(Node { subproblem, weight, work, parent, generators: Vec::new(), part_cost });
        }
        self.spent += self.nodes.len() as u64;
        self.work = self.leaves().map(|it| it.1.work).sum();
    }

    /// Adds up the leaves' counts by option as the symmetries spread them.
    pub fn gather(
        &self,
        mut of_leaf: impl FnMut(&Node) -> Result<Vec<BigUint>, Stop>,
    ) -> Result<Vec<BigUint>, Stop> {
        let mut sums: Vec<Vec<BigUint>> = vec![Vec::new(); self.nodes.len()];
        for (place, node) in self.nodes.iter().enumerate().rev() {
            let mut uses =
                if node.generators.is_empty() { of_leaf(node)? } else { std::mem::take(&mut sums[place]) };
            for orbit in
                permutation::orbits(uses.len(), &node.generators).classes().iter().filter(|it| it.len() > 1)
            {
                let mean = orbit.iter().map(|&option| &uses[option as usize]).sum::<BigUint>() / orbit.len();
                orbit.iter().for_each(|&option| uses[option as usize].clone_from(&mean));
            }
            let Some((parent, orbit)) = &node.parent else { return Ok(uses) };
            sums[*parent].resize(uses.len(), BigUint::ZERO);
            sums[*parent].iter_mut().zip(uses).for_each(|(sum, uses)| *sum += uses * orbit.members.len());
        }
        unreachable!("the root has no parent")
    }

    /// One of the solutions that a leaf's solution stands for, each as likely.
    pub fn scatter(&self, mut node: usize, solution: &[OptionId], random: &mut fastrand::Rng) -> Solution {
        let mut options: Vec<u32> = solution.iter().map(|option| option.index() as u32).collect();
        while let Some((parent, orbit)) = &self.nodes[node].parent {
            for generator in orbit.word(random.usize(..orbit.members.len())).into_iter().rev() {
                options = self.nodes[*parent].generators[generator].apply_to_set(&options);
            }
            node = *parent;
        }
        options.into_iter().map(|option| OptionId::new(option as usize)).collect()
    }
}

/// The items to try splitting on, from the most promising, each with whether to use only the
/// symmetries that fix it.
fn pivots(rest: &Instance, columns: &Lists<u32>, group: &mut Automorphisms) -> Vec<(u32, bool)> {
    let mut orbits = permutation::orbits(rest.option_count(), &group.generators);
    let (sizes, fellows) = (orbits.classes(), group.orbits.classes());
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
    ranked.into_iter().take(8).flat_map(|ranked| ways(ranked.2)).collect()
}

impl Split {
    /// None if it saves nothing, or has too many subsets.
    fn new(rest: &Instance, column: &[u32], item: u32, generators: Vec<Permutation>) -> Option<Self> {
        let mut partition = permutation::orbits(rest.option_count(), &generators);
        let mut leasts: Vec<u32> = column.iter().map(|&option| partition.least(option)).collect();
        leasts.sort_unstable();
        leasts.dedup();
        let (classes, mut branches, mut excluded) = (partition.classes(), Vec::new(), Vec::new());
        let (mut room, mut saves) = (MAX_SUBSETS, false);
        let ids = |options: &[u32]| options.iter().map(|&option| OptionId::new(option as usize)).collect();
        for orbit in leasts.into_iter().map(|least| &classes[least as usize]) {
            let are_rivals = rest.bounds[item as usize].max == 1
                && orbit.iter().all(|it| column.binary_search(it).is_ok());
            let subsets = if are_rivals { vec![vec![orbit[0]]] } else { fitting_subsets(rest, orbit, room)? };
            room = room.checked_sub(subsets.len())?;
            excluded.extend(orbit);
            let mut seen: HashSet<Vec<u32>> = HashSet::default();
            for subset in subsets {
                if !seen.contains(&subset) {
                    let class =
                        Orbit::of(subset.clone(), &generators, usize::MAX, |it, set| it.apply_to_set(set))?;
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
        saves.then_some(Self { generators, branches, works: Vec::new() })
    }
}

/// The sets of these options, bar the empty one, that keep every upper bound and colour.
fn fitting_subsets(rest: &Instance, options: &[u32], limit: usize) -> Option<Vec<Vec<u32>>> {
    if options.len() > MAX_ORBIT {
        return None;
    }
    let (mut subsets, mut next): (Vec<Vec<u32>>, _) = (vec![Vec::new()], 0);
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
