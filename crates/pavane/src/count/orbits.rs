//! Splits a search by symmetry, so that one subproblem stands for each orbit (Ostrowski et al., 2011).
//!
//! Take the orbits of options that meet one item, in turn. A solution has a first orbit that it uses,
//! and a subset of that orbit. Subsets that a symmetry maps to each other lead to equally many
//! solutions, so one is searched and weighted by their number. Any subgroup will do, and each node
//! looks for symmetries of its own.

use std::collections::{BTreeMap, BinaryHeap};
use std::sync::Arc;

use fastrand::Rng;

use super::listing::Listing;
use super::orbit_split::{Split, pivots};
use super::tuning::{
    BLIND_LOOK_RETURN, CONFIRMED_LISTING, CONFIRMING_PART, FAILING_PART, FIRST_LOOK, FIRST_SEARCH,
    FIRST_SEARCH_PASSES, IMPROVING_PART, LEAST_LEAF, LOOK_BYTES, LOOK_PART, LOOK_RETURN, LOOK_WORK,
    MAX_ATTEMPTS, MAX_CONFIRMING, MAX_PATIENCE, OVERRUN, PATIENCE, PATIENT_PASSES, SEARCH_PATIENCE,
    SPLIT_GAIN, SURE_ORBIT,
};
use crate::core::instance::Instance;
use crate::core::origin::Origin;
use crate::core::restrict::Whole;
use crate::core::subproblem::Task;
use crate::search::driver::OpenWork;
use crate::search::engines;
use crate::symmetry::automorphisms::Finder;
use crate::symmetry::graph::Graph;
use crate::symmetry::permutation::{self, Orbit, Permutation};
use crate::{BigUint, Meter, OptionId, Stop, Subproblem};

/// A saved tree has only what a plain count needs: no symmetries.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct OrbitNode {
    pub subproblem: Subproblem,
    /// The number of subproblems that this one stands for.
    pub weight: BigUint,
    work: f64,
    is_split: bool,
    /// The node above, and the subsets that this one stands for there.
    #[serde(skip)]
    parent: Option<(usize, Arc<Orbit<Vec<u32>>>)>,
    /// The symmetries that it was split by.
    #[serde(skip)]
    generators: Arc<[Permutation]>,
    /// The work of a pass over what is left of the instance, once that is known.
    part_cost: Option<u64>,
    /// The looks at it that were begun.
    attempts: u8,
}

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct OrbitTree {
    /// Parents come before their children.
    nodes: Vec<OrbitNode>,
    /// Leaves that are worth a look for symmetry, by their work.
    promising: BinaryHeap<(u64, usize)>,
    work: f64,
    spent: u64,
    bytes: usize,
    is_confirmed: bool,
    /// About the order of the whole's group, once that was of use.
    pub order: f64,
}

/// What came of a look for symmetry in a leaf.
enum Look {
    /// It needs more work than other methods should wait for as yet.
    PutOff,
    NoGain,
    /// With about the order of the leaf's group.
    Split(Split, f64),
}

/// The likely work of listing a branch of `rest`.
fn probe(
    rest: &Instance,
    branch: &Subproblem,
    budget: u64,
    random: &mut Rng,
    meter: &mut Meter,
) -> Result<f64, Stop> {
    let part = rest.part(branch);
    let set_up = 20_000 + rest.part_cost() / 4 + part.part_cost();
    meter.spend(set_up)?;
    let (mut walker, _) = engines::walker(part, meter.limits().settings().engine, meter.limits());
    Ok(walker.probe(budget, random, meter)?.work.min(1e300) + set_up as f64)
}

/// Probes as many branches as `budget` allows, evenly spread. Each speaks for its neighbours.
fn estimate(
    rest: &Instance,
    split: &Split,
    budget: u64,
    random: &mut Rng,
    meter: &mut Meter,
) -> Result<Vec<f64>, Stop> {
    let probed = ((budget / (2 * LOOK_WORK + rest.part_cost())) as usize).max(3).min(split.branches.len());
    let mut works = Vec::new();
    for run in split.branches.chunks(split.branches.len().div_ceil(probed)) {
        let work = probe(rest, &run[run.len() / 2].0, budget / (4 * probed as u64), random, meter)?;
        works.extend(run.iter().map(|_| work));
    }
    Ok(works)
}

impl OrbitTree {
    pub fn new(work: f64) -> Self {
        let root = OrbitNode { weight: 1u8.into(), work, ..OrbitNode::default() };
        Self { nodes: vec![root], promising: [(work.to_bits(), 0)].into(), work, ..Self::default() }
    }

    /// A tree that never grows.
    pub fn without_promise(work: f64) -> Self {
        Self { promising: BinaryHeap::new(), is_confirmed: true, ..Self::new(work) }
    }

    pub fn is_split(&self) -> bool {
        self.nodes.len() > 1
    }

    /// The likely work of listing all leaves.
    pub fn work(&self) -> f64 {
        self.work
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn leaves(&self) -> impl DoubleEndedIterator<Item = (usize, &OrbitNode)> {
        self.nodes.iter().enumerate().filter(|(_, node)| !node.is_split)
    }

    pub fn listing(&self) -> Listing {
        let mut by_weight = BTreeMap::<_, Vec<Task>>::new();
        for (_, leaf) in self.leaves() {
            let task = Task::new(leaf.subproblem.clone(), leaf.work / self.work);
            by_weight.entry(leaf.weight.clone()).or_default().push(task);
        }
        let open = by_weight.into_iter().rev().map(|(weight, tasks)| (weight, OpenWork::new(tasks)));
        Listing { open: open.collect(), is_split: true, ..Listing::default() }
    }

    /// About the least that the next [`Self::grow`] would take.
    pub fn next_cost(&self, instance: &Instance) -> u64 {
        let known = self.promising.peek().and_then(|&(_, node)| self.nodes[node].part_cost);
        2 * (LOOK_WORK + known.unwrap_or(instance.part_cost()))
    }

    /// Whether some leaf is large enough to repay a look.
    pub fn has_promise(&mut self, instance: &Instance) -> bool {
        while let Some(node) = self.promising.peek().map(|&(_, node)| &self.nodes[node]) {
            let least = LEAST_LEAF + LOOK_RETURN * (self.next_cost(instance) / 2) as f64;
            if node.work > least && node.attempts < MAX_ATTEMPTS {
                return true;
            }
            self.promising.pop();
        }
        false
    }

    /// Makes the next leaf look so large that any split of it pays. Returns whether there is one.
    #[cfg(test)]
    pub fn inflate(&mut self) -> bool {
        self.promising.peek().map(|&(_, node)| self.nodes[node].work = 1e12).is_some()
    }

    /// Probes again, for a small share of the work. Returns false if the estimate was far too low.
    pub fn confirm(&mut self, instance: &Instance, meter: &mut Meter) -> Result<bool, Stop> {
        if std::mem::replace(&mut self.is_confirmed, true) || self.is_split() || self.work < CONFIRMED_LISTING
        {
            return Ok(true);
        }
        let budget = (self.work / CONFIRMING_PART).min(MAX_CONFIRMING) as u64;
        let work = probe(
            instance,
            &Subproblem::default(),
            budget,
            &mut meter.limits().random(self.spent + 1),
            meter,
        )?;
        if work > OVERRUN * self.work {
            *self = Self::new(work);
        }
        Ok(self.is_confirmed)
    }

    /// Looks for symmetry in the largest leaf, and splits it if that saves work. `meter` starts at zero.
    pub fn grow(&mut self, instance: &Instance, meter: &mut Meter) -> Result<(), Stop> {
        let &(_, node) = self.promising.peek().expect("a promising leaf");
        self.nodes[node].attempts += 1;
        let bytes = self.bytes + LOOK_BYTES * instance.size() as usize;
        if crate::LEAN || meter.limits().room(bytes, 4) < bytes {
            self.promising.clear();
            return Ok(());
        }
        meter.spend(instance.part_cost() / 4)?;
        let mut rest = instance.part(&self.nodes[node].subproblem);
        let origin = rest.detach();
        match self.look(node, &rest, meter)? {
            Look::PutOff => self.nodes[node].attempts -= 1,
            Look::NoGain => _ = self.promising.pop(),
            Look::Split(split, order) => {
                self.promising.pop();
                self.order = if node == 0 { order.min(f64::MAX) } else { self.order };
                self.attach(node, split, &origin, order, rest.part_cost());
                meter.charge(self.nodes.len() as u64);
            }
        }
        self.spent += meter.work();
        Ok(())
    }

    fn look(&self, node: usize, rest: &Instance, meter: &mut Meter) -> Result<Look, Stop> {
        let limits = meter.limits();
        let mut work = self.nodes[node].work;
        let patience =
            (PATIENCE + PATIENT_PASSES * rest.size() as f64).max((self.spent as f64).min(MAX_PATIENCE));
        let allowance = if node == 0 { FIRST_LOOK } else { 0.0 };
        let budget = (allowance + work / LOOK_PART).min(SEARCH_PATIENCE * patience) as u64;
        let earned = (FIRST_SEARCH + FIRST_SEARCH_PASSES * rest.size()).max(4 * self.spent);
        let graph = Graph::of(rest);
        let symmetries = |item: Option<u32>, meter: &mut Meter| {
            // Where the budget ends the search, the subgroup that it has found will do.
            let mut own = limits.meter().within(budget.min(earned));
            let (group, _) = Finder::new(&graph, &mut own).find(item);
            meter.charge(own.work());
            limits.check().map(|()| group)
        };
        let mut group = symmetries(None, meter)?;
        if earned < budget && meter.work() > earned {
            return Ok(Look::PutOff);
        }
        let columns = rest.columns();
        let mut random = limits.random(self.spent + 1);
        let mut best: Option<Split> = None;
        for (item, fixes_item) in pivots(rest, &columns, &mut group) {
            if best.is_some() && meter.work() as f64 > patience.min(work / IMPROVING_PART) {
                break;
            }
            let generators =
                if fixes_item { symmetries(Some(item), meter)?.generators } else { group.generators.clone() };
            let Some(mut split) = Split::new(rest, &columns[item as usize], item, generators, limits)? else {
                continue;
            };
            split.works = estimate(rest, &split, patience.min(work / LOOK_PART) as u64, &mut random, meter)?;
            let sum: f64 = split.works.iter().sum();
            // Of a huge search the estimates say little, and a large orbit surely saves much.
            let stands_for = split.branches.iter().map(|it| it.1.members.len()).sum::<usize>();
            let is_sure = best.is_none() && fixes_item && stands_for >= SURE_ORBIT * split.branches.len();
            if sum < SPLIT_GAIN * work || is_sure {
                work = sum;
                best = Some(split);
            } else if meter.work() as f64 > patience.min(allowance + work / FAILING_PART) {
                break;
            }
        }
        let order = group.factors.iter().map(|&factor| factor as f64).product();
        Ok(best.map_or(Look::NoGain, |split| Look::Split(split, order)))
    }

    fn attach(&mut self, parent: usize, split: Split, origin: &Origin, order: f64, part_cost: u64) {
        let lift = |&(from, to): &(u32, u32)| (origin.options[from as usize], origin.options[to as usize]);
        let generators = split.generators.iter().map(|it| Permutation::new(it.moved().iter().map(lift)));
        self.nodes[parent].generators = generators.collect();
        self.nodes[parent].is_split = true;
        self.bytes += split.generators.iter().map(|it| 8 * it.moved().len()).sum::<usize>();
        let above = std::mem::take(&mut self.nodes[parent].subproblem);
        for ((branch, orbit), work) in split.branches.into_iter().zip(split.works) {
            let mut subproblem = above.clone();
            subproblem.narrow(&origin.subproblem(&branch));
            self.bytes += 300 + 4 * subproblem.excluded.len() + 64 * orbit.members.len();
            // Where no symmetry of the parent is left, new ones are unlikely.
            if order > orbit.members.len() as f64 || work > BLIND_LOOK_RETURN * part_cost as f64 {
                self.promising.push((work.to_bits(), self.nodes.len()));
            }
            self.nodes.push(OrbitNode {
                subproblem,
                weight: &self.nodes[parent].weight * orbit.members.len(),
                work,
                parent: Some((parent, orbit.into())),
                part_cost: Some(part_cost),
                ..OrbitNode::default()
            });
        }
        self.work = self.leaves().map(|it| it.1.work).sum();
    }

    /// Adds up the leaves' counts by option as the symmetries spread them. The last leaf comes first.
    pub fn gather(
        &self,
        mut of_leaf: impl FnMut(&OrbitNode) -> Result<Vec<BigUint>, Stop>,
    ) -> Result<Vec<BigUint>, Stop> {
        let mut sums: Vec<Vec<BigUint>> = vec![Vec::new(); self.nodes.len()];
        for (place, node) in self.nodes.iter().enumerate().rev() {
            let mut uses = if node.is_split { std::mem::take(&mut sums[place]) } else { of_leaf(node)? };
            // Leaves that give no counts by option have none to spread.
            let generators = if uses.is_empty() { &[] } else { &node.generators[..] };
            for orbit in
                permutation::orbits(uses.len(), generators).classes().iter().filter(|it| it.len() > 1)
            {
                let mean = orbit.iter().map(|&option| &uses[option as usize]).sum::<BigUint>() / orbit.len();
                for &option in orbit.iter() {
                    uses[option as usize].clone_from(&mean);
                }
            }
            let Some((parent, orbit)) = &node.parent else { return Ok(uses) };
            sums[*parent].resize(uses.len(), BigUint::ZERO);
            for (sum, uses) in sums[*parent].iter_mut().zip(uses) {
                *sum += uses * orbit.members.len();
            }
        }
        unreachable!("the root has no parent")
    }

    /// One of the solutions that a leaf's solution stands for, each as likely.
    pub fn scatter(&self, mut node: usize, solution: &[OptionId], random: &mut Rng) -> Vec<u32> {
        let mut options: Vec<u32> = solution.iter().map(|option| option.index() as u32).collect();
        while let Some((parent, orbit)) = &self.nodes[node].parent {
            for generator in orbit.word(random.usize(..orbit.members.len())).into_iter().rev() {
                options = self.nodes[*parent].generators[generator].apply_to_set(&options);
            }
            node = *parent;
        }
        options
    }
}
