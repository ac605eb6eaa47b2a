//! Wings: some cells of a group with one digit to spare, and a cell with two digits that would take it.

use std::ops::ControlFlow;

use super::bits;
use super::confined::Plane;
use super::deduction::{Deduction, Finds, Kind, Reason};
use super::graph::Graph;
use super::matrix::Item;
use super::sets::{Bits, Table};
use super::work::{Halt, Work};
use crate::sudoku::Candidate;

const ALIGNED_PAIR: Kind = ("aligned pair", 62);

/// By the cells in the wing, and the digits of its fullest cell.
fn kind(size: usize, fullest: u32) -> Kind {
    let from_three = fullest.abs_diff(3) as u8;
    match size {
        3 if fullest == 2 => ("XY-wing", 42),
        3 => ("XYZ-wing", 44),
        4 => ("WXYZ-wing", 56 - from_three),
        5 => ("VWXYZ-wing", 64 - from_three),
        6 => ("UVWXYZ-wing", 66),
        _ => ("TUVWXYZ-wing", 75),
    }
}

/// The options of the cells that have two.
fn bivalue(graph: &Graph) -> Table {
    let mut set = graph.table(1);
    for (number, option) in graph.options.iter().enumerate() {
        if graph.marks.cells[option.cell].count_ones() == 2 {
            set[0].put(number);
        }
    }
    set
}

/// The other option of a cell that has two.
fn other(graph: &Graph, option: usize) -> usize {
    let is_first = graph.options.get(option + 1).is_some_and(|next| next.cell == graph.options[option].cell);
    if is_first { option + 1 } else { option - 1 }
}

pub(super) fn wings(graph: &Graph, size: usize, work: &mut Work, finds: &mut Finds) -> Result<(), Halt> {
    let marks = graph.marks;
    let bivalue = bivalue(graph);
    // For each digit, what would take it from all the cells.
    let mut takers = graph.table(marks.matrix.side + 1);
    let mut cells = Vec::with_capacity(size);
    for group in
        (0..marks.matrix.groups.len()).filter(|&group| marks.empty[group].count_ones() as usize >= size - 1)
    {
        let mut spent = work.spend(marks.empty[group].count_ones().pow(3) as usize);
        _ = Plane::Naked(group).for_each_set(marks, (size - 1, size), &mut |places, digits| {
            cells.clear();
            cells.extend(bits(places).map(|place| marks.matrix.groups[group].cells[usize::from(place)]));
            for digit in bits(digits) {
                let options =
                    cells.iter().map(|&cell| Candidate { cell, digit }).filter(|&option| marks.has(option));
                graph.exclude(options.map(|option| graph.number(option)), &mut takers[digit.into()]);
            }
            for digit in bits(digits) {
                for taker in takers[digit.into()].shared(&bivalue[0]) {
                    let pair = [taker, other(graph, taker)];
                    let [first, second] = pair.map(|option| graph.options[option]);
                    if first.digit == digit && digits >> second.digit & 1 == 1 && !cells.contains(&first.cell)
                    {
                        offer(graph, &cells, digits, pair, &takers, finds);
                    }
                }
            }
            spent = work.spend(4 * size * Table::bytes(1, graph.len()));
            if spent.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        spent?;
    }
    Ok(())
}

fn offer(graph: &Graph, cells: &[usize], digits: u64, pair: [usize; 2], takers: &Table, finds: &mut Finds) {
    let options = pair.map(|option| graph.options[option]);
    let is_double = cells.len() > 2 && takers[options[1].digit.into()].has(pair[1]);
    if !is_double && !takers[options[1].digit.into()].meets(&graph.conflicts[pair[1]]) {
        return;
    }
    let mut removed = Vec::new();
    // A double wing takes one digit from the cells either way, so they hold all the others.
    for digit in bits(if is_double { digits } else { 1 << options[1].digit }) {
        let takers = &takers[digit.into()];
        let own = options.iter().position(|option| option.digit == digit);
        let victims = takers.shared(own.map_or(takers, |own| &graph.conflicts[pair[own]]));
        removed.extend(victims.map(|victim| graph.options[victim]).filter(|victim| victim.digit == digit));
    }
    if removed.is_empty() {
        return;
    }
    let fullest = cells.iter().map(|&cell| graph.marks.cells[cell].count_ones()).max().unwrap_or(0);
    let bases = cells.iter().chain([&options[0].cell]).map(|&cell| Item::Cell(cell)).collect();
    finds.offer(Deduction::new(
        kind(cells.len() + 1, fullest),
        bases,
        removed,
        Reason::Wing { options, is_double },
    ));
}

/// An option that, with the cells of two digits that it settles, leaves another cell nothing.
pub(super) fn aligned_pairs(graph: &Graph, finds: &mut Finds) -> ControlFlow<()> {
    let bivalue = bivalue(graph);
    let mut excluded = graph.table(1);
    let mut forced = Vec::new();
    for (number, &option) in graph.options.iter().enumerate() {
        let settled = graph.conflicts[number]
            .shared(&bivalue[0])
            .filter(|&near| graph.options[near].cell != option.cell);
        forced.clear();
        forced.extend(settled.map(|near| other(graph, near)));
        if forced.len() < 2 {
            continue;
        }
        excluded[0].copy_from_slice(&graph.conflicts[number]);
        for &near in &forced {
            excluded[0].unite(&graph.conflicts[near]);
        }
        let mut cells = (0..graph.items.len()).take_while(|&item| matches!(graph.items[item], Item::Cell(_)));
        if let Some(item) =
            cells.find(|&item| graph.members(item).iter().all(|&member| excluded[0].has(member)))
        {
            forced
                .retain(|&near| graph.members(item).iter().any(|&member| graph.conflicts[near].has(member)));
            let forced = graph.candidates(forced.iter().copied());
            let bases = [graph.items[item]]
                .into_iter()
                .chain(forced.iter().map(|near| Item::Cell(near.cell)))
                .collect();
            finds.add(Deduction::new(ALIGNED_PAIR, bases, vec![option], Reason::Aligned(forced)))?;
        }
    }
    ControlFlow::Continue(())
}
