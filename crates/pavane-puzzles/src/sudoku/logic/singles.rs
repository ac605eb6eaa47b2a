//! An item with one option.

use std::ops::ControlFlow;

use super::deduction::{Deduction, Finds, Kind, Reason};
use super::marks::Marks;
use super::matrix::{Item, Role};

pub(super) const LAST_CELL: Kind = ("last cell", 10);
const HIDDEN_IN_REGION: Kind = ("hidden single", 12);
const HIDDEN: Kind = ("hidden single", 15);
pub(super) const NAKED: Kind = ("naked single", 23);

fn single(kind: Kind, marks: &Marks, item: Item) -> Deduction {
    let option = marks.matrix.option(item, marks.left(item).trailing_zeros() as u8);
    Deduction::new(kind, vec![item], Vec::new(), Reason::Single).placing(option)
}

pub(super) fn hidden(marks: &Marks, finds: &mut Finds) -> ControlFlow<()> {
    let full = 0..marks.matrix.full;
    let last = full.clone().filter(|&group| marks.empty[group].is_power_of_two());
    for group in last.chain(full.filter(|&group| marks.empty[group] != 0)) {
        if let Some(index) = marks.places(group).iter().position(|&places| places.is_power_of_two()) {
            let kind = match marks.matrix.roles[group] {
                _ if marks.empty[group].is_power_of_two() => LAST_CELL,
                Role::Region => HIDDEN_IN_REGION,
                _ => HIDDEN,
            };
            finds.add(single(kind, marks, Item::Digit(group, index as u8 + 1)))?;
        }
    }
    ControlFlow::Continue(())
}

pub(super) fn naked(marks: &Marks, finds: &mut Finds) -> ControlFlow<()> {
    for cell in (0..marks.cells.len()).filter(|&cell| marks.cells[cell].is_power_of_two()) {
        finds.add(single(NAKED, marks, Item::Cell(cell)))?;
    }
    ControlFlow::Continue(())
}
