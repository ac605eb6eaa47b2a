//! Lists one solution of each class under a group too large to go through.
//!
//! Partial solutions grow one option at a time, depth first. Once one is done, every class of solutions that hold an
//! image of it has been met. So an isomorphic one is dropped, and later children go without the orbits of earlier
//! ones. Where little symmetry or few completions are left, those are listed and compared directly.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::automorphisms::Finder;
use super::classes::Classes;
use super::graph::Graph;
use super::group::labelled_graph;
use super::permutation;
use super::tuning::{FEW_SOLUTIONS, LISTING_ROUNDS, PROBING_ROUNDS};
use crate::core::restrict::Whole;
use crate::search::driver::{OpenWork, Walk};
use crate::search::engines;
use crate::search::walker::Probe;
use crate::{Limits, OptionId, Search, Solution, Stop};

fn marked(graph: &Graph, options: &[OptionId]) -> Graph {
    let mut graph = graph.clone();
    for option in options.iter() {
        graph.edge_labels[option.index()] |= 1;
    }
    graph
}

pub(super) fn visit_each(
    search: &Search,
    limits: &Limits,
    visit: &mut dyn FnMut(&[OptionId]) -> ControlFlow<()>,
) -> Result<(), Stop> {
    let graph = labelled_graph(search);
    let graph_of = |options: &Solution| marked(&graph, options);
    let mut partial = Classes::new(limits);
    let mut whole = Classes::new(limits);
    let mut leaf_meter = limits.meter();
    let mut offer = |solution: &[OptionId]| match whole.insert(
        solution.to_vec(),
        &marked(&graph, solution),
        &graph_of,
        &mut leaf_meter,
    ) {
        Ok(None) => visit(solution).map_break(Ok),
        Ok(Some(_)) => ControlFlow::Continue(()),
        Err(stop) => ControlFlow::Break(Err(stop)),
    };
    let mut stack = vec![search.subproblem.clone()];
    let mut random = limits.random(0);
    let mut meter = limits.meter();
    while let Some(mut node) = stack.pop() {
        node.included.sort_unstable();
        node.included.dedup();
        meter.spend(search.problem.part_cost())?;
        let rest = search.problem.part(&node);
        let columns = rest.columns();
        let pivot = rest.needy_items().map(|item| &columns[item as usize]).min_by_key(|column| column.len());
        if pivot.is_some_and(<[_]>::is_empty) {
            continue;
        }
        let own = marked(&graph, &node.included);
        if partial.insert(node.included.clone(), &own, &graph_of, &mut meter)?.is_some() {
            continue;
        }
        let all: Vec<u32> = rest.option_numbers().collect();
        let (group, ending) = Finder::new(&own, &mut meter).find(None);
        ending?;
        let mut orbits = permutation::orbits(graph.options, &group.generators);
        // With an option, all of its orbit is dealt with.
        let done: BTreeSet<u32> =
            node.excluded.iter().map(|option| orbits.least(option.index() as u32)).collect();
        let options = pivot.unwrap_or(&all).iter().map(|&local| rest.origin.options[local as usize]);
        let mut children: Vec<(u32, u32)> = options.map(|option| (orbits.least(option), option)).collect();
        children.sort_unstable();
        children.dedup_by_key(|child| child.0);
        children.retain(|child| !done.contains(&child.0));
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
            let first = stack.len();
            let members = orbits.classes();
            let ids =
                |orbit: &u32| members[*orbit as usize].iter().map(|&option| OptionId::new(option as usize));
            node.excluded = done.iter().flat_map(ids).collect();
            for (orbit, option) in children {
                let mut child = node.clone();
                child.included.push(OptionId::new(option as usize));
                stack.push(child);
                node.excluded.extend(ids(&orbit));
            }
            stack[first..].reverse();
        }
        if let ControlFlow::Break(result) = flow {
            return result;
        }
    }
    Ok(())
}
