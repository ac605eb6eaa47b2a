//! Lists one solution of each class under a group too large to go through.
//!
//! Partial solutions grow one option at a time, and of isomorphic ones only the first goes on. Where
//! little symmetry or few completions are left, those are listed and compared directly.

use std::ops::ControlFlow;

use foldhash::HashMap;

use super::automorphisms::Finder;
use super::graph::{EdgeIndex, Graph};
use super::group::labelled_graph;
use super::permutation;
use super::tuning::{FEW_SOLUTIONS, LISTING_ROUNDS, PROBING_ROUNDS};
use crate::core::restrict::Whole;
use crate::search::driver::{OpenWork, Walk};
use crate::search::engines;
use crate::search::walker::Probe;
use crate::{Limits, OptionId, Reservation, Search, Stop};

/// A set of options, and the canonical order of the points with that set marked.
type Known = (Vec<OptionId>, Vec<u32>);

/// Sets of options, one from each class met so far.
struct Classes<'a> {
    graph: &'a Graph,
    limits: &'a Limits,
    /// By canonical hash.
    known: HashMap<u64, Vec<Known>>,
    bytes: usize,
    memory: Reservation<'a>,
}

fn marked(graph: &Graph, options: &[OptionId]) -> Graph {
    let mut graph = graph.clone();
    for option in options.iter() {
        graph.edge_labels[option.index()] |= 1;
    }
    graph
}

impl Classes<'_> {
    /// Returns whether the set is of a new class.
    fn insert(&mut self, options: &[OptionId]) -> Result<bool, Stop> {
        let graph = marked(self.graph, options);
        self.limits.check()?;
        let (hash, order) = Finder::new(&graph, &mut self.limits.meter()).canonical_order()?;
        let rivals = self.known.entry(hash).or_default();
        for (rival, rival_order) in rivals.iter() {
            let mut map = vec![0; order.len()];
            for (&from, &to) in rival_order.iter().zip(&order) {
                map[from as usize] = to;
            }
            if EdgeIndex::new(&graph).edge_map(&marked(self.graph, rival), &map).is_some() {
                return Ok(false);
            }
        }
        self.bytes += 300 + 4 * (options.len() + order.len());
        rivals.push((options.to_vec(), order));
        self.memory.resize(self.bytes).map(|()| true)
    }
}

pub(super) fn visit_each(
    search: &Search,
    limits: &Limits,
    visit: &mut dyn FnMut(&[OptionId]) -> ControlFlow<()>,
) -> Result<(), Stop> {
    let graph = labelled_graph(search);
    let classes = |memory| Classes { graph: &graph, limits, known: HashMap::default(), bytes: 0, memory };
    let mut partial = classes(limits.reserve(0)?);
    let mut whole = classes(limits.reserve(0)?);
    let mut offer = |solution: &[OptionId]| match whole.insert(solution) {
        Ok(true) => visit(solution).map_break(Ok),
        Ok(false) => ControlFlow::Continue(()),
        Err(stop) => ControlFlow::Break(Err(stop)),
    };
    let mut stack = vec![search.subproblem.clone()];
    let mut random = limits.random(0);
    let mut meter = limits.meter();
    while let Some(mut node) = stack.pop() {
        node.included.sort_unstable();
        node.included.dedup();
        let rest = search.problem.part(&node);
        let columns = rest.columns();
        let pivot = rest.needy_items().map(|item| &columns[item as usize]).min_by_key(|column| column.len());
        if pivot.is_some_and(<[_]>::is_empty) || !partial.insert(&node.included)? {
            continue;
        }
        let (group, ending) = Finder::new(&marked(&graph, &node.included), &mut meter).find(None);
        ending?;
        let mut orbits = permutation::orbits(graph.options, &group.generators);
        let all: Vec<u32> = (0..rest.option_count() as u32).collect();
        let options = pivot.unwrap_or(&all).iter().map(|&local| rest.origin.options[local as usize]);
        let mut children: Vec<u32> = options.map(|option| orbits.least(option)).collect();
        children.sort_unstable();
        children.dedup();
        let mut walker = engines::walker(rest.clone(), limits.settings().engine, limits).0;
        let Probe { solutions, work, .. } =
            walker.probe(PROBING_ROUNDS * graph.round_cost(), &mut random, &mut meter)?;
        let few = solutions <= FEW_SOLUTIONS * children.len() as f64
            && work < LISTING_ROUNDS * graph.round_cost() as f64;
        let mut flow = ControlFlow::Continue(());
        if few || group.generators.iter().all(|generator| generator.moved().is_empty()) {
            Walk::listing(search.problem, limits).run(&mut OpenWork::whole(&node), |batch| {
                flow = batch.solutions.iter().try_for_each(&mut offer);
                flow.map_break(drop)
            })?;
        } else {
            flow = if pivot.is_none() { offer(&node.included) } else { flow };
            stack.extend(children.into_iter().rev().map(|option| {
                let mut child = node.clone();
                child.included.push(OptionId::new(option as usize));
                child
            }));
        }
        if let ControlFlow::Break(result) = flow {
            return result;
        }
    }
    Ok(())
}
