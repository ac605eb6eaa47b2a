//! An item with one option; and what a cage, an arrow or a line rules out by itself.

use std::ops::ControlFlow;

use super::bits;
use super::deduction::{Deduction, Finds, Kind, Reason};
use super::marks::Marks;
use super::matrix::{Item, Role};
use super::work::Work;
use crate::sudoku::Candidate;

pub(super) const LAST_CELL: Kind = ("last cell", 10);
const HIDDEN_IN_REGION: Kind = ("hidden single", 12);
const HIDDEN: Kind = ("hidden single", 15);
pub(super) const NAKED: Kind = ("naked single", 23);

/// The work of asking a constraint, for each of its cells and options; set on killers.
const WORK_PER_OPTION: usize = 40;

fn single(kind: Kind, marks: &Marks, item: Item) -> Deduction {
    let option = marks.matrix.option(item, marks.left(item).trailing_zeros() as u8);
    Deduction::new(kind, vec![item], Vec::new(), Reason::Single).placing(option)
}

fn is_one(set: u64) -> bool {
    set != 0 && set & (set - 1) == 0
}

pub(super) fn hidden(marks: &Marks, finds: &mut Finds) -> ControlFlow<()> {
    let full = 0..marks.matrix.full;
    let last = full.clone().filter(|&group| is_one(marks.empty[group]));
    for group in last.chain(full.filter(|&group| marks.empty[group] != 0)) {
        if let Some(index) = marks.places(group).iter().position(|&places| is_one(places)) {
            let kind = match marks.matrix.roles[group] {
                _ if is_one(marks.empty[group]) => LAST_CELL,
                Role::Region => HIDDEN_IN_REGION,
                _ => HIDDEN,
            };
            finds.add(single(kind, marks, Item::Digit(group, index as u8 + 1)))?;
        }
    }
    ControlFlow::Continue(())
}

pub(super) fn naked(marks: &Marks, finds: &mut Finds) -> ControlFlow<()> {
    for cell in (0..marks.cells.len()).filter(|&cell| is_one(marks.cells[cell])) {
        finds.add(single(NAKED, marks, Item::Cell(cell)))?;
    }
    ControlFlow::Continue(())
}

/// Which constraints to ask. Sudoku Explainer has none of them, so their ratings are set by analogy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Constraints {
    /// Those whose one empty cell has one digit that fits: as easy as a hidden single in a line.
    NearlyFull = 15,
    /// Those that are drawn: they need pencil marks, as a naked single does.
    Drawn = 24,
    /// Those that the player must work out first.
    Derived = 35,
}

pub(super) fn constraints(
    marks: &Marks,
    which: Constraints,
    work: &mut Work,
    finds: &mut Finds,
) -> ControlFlow<()> {
    let mut digits = Vec::new();
    for (index, constraint) in marks.matrix.constraints.iter().enumerate() {
        if marks.is_settled[index].get() || constraint.is_derived != (which == Constraints::Derived) {
            continue;
        }
        let mut empty = constraint.cells.iter().filter(|&&cell| marks.filled[cell] == 0);
        let last = empty.next().filter(|_| empty.all(|_| false));
        if which == Constraints::NearlyFull && last.is_none() {
            continue;
        }
        if digits.is_empty() {
            let of_cell = |(&left, &digit): (&u64, &u8)| if digit == 0 { left } else { 1 << digit };
            digits.extend(marks.cells.iter().zip(&marks.filled).map(of_cell));
        }
        let options: u32 = constraint.cells.iter().map(|&cell| digits[cell].count_ones()).sum();
        if work.charge(WORK_PER_OPTION * options as usize * constraint.cells.len()).is_err() {
            return ControlFlow::Break(());
        }
        let ruled_out = constraint.ruled_out(&digits).into_iter();
        let mut removed: Vec<Candidate> = ruled_out.map(|(cell, digit)| Candidate { cell, digit }).collect();
        removed.sort_unstable();
        marks.is_settled[index].set(removed.is_empty());
        if removed.is_empty() {
            continue;
        }
        let gone = removed.iter().fold(0, |gone, option| gone | 1 << option.digit);
        let bases = constraint.cells.iter().map(|&cell| Item::Cell(cell)).collect();
        let found =
            Deduction::new((constraint.technique, which as u8), bases, removed, Reason::Constraint(index));
        match last {
            _ if which != Constraints::NearlyFull => finds.add(found)?,
            Some(&cell) if is_one(digits[cell] & !gone) => {
                let digit = bits(digits[cell] & !gone).next().unwrap_or_default();
                finds.add(found.placing(Candidate { cell, digit }))?;
            }
            _ => {}
        }
    }
    ControlFlow::Continue(())
}
