//! Different digits that make one of some sets, as in a cage or on a renban line.
//!
//! A set fits if its digits can be matched to the cells. A cell may then take another digit of the set just where
//! a cycle of cells can pass their digits on (Régin's filter for all-different).

use super::{Support, digits_of};
use crate::sudoku::SIDES;

const MOST_CELLS: usize = *SIDES.end();

/// The cell that takes each digit.
type Owners = [Option<u8>; MOST_CELLS + 1];

/// Gives a cell a digit, and others new ones if need be.
fn assign(cell: u8, cells: &[u64], untried: &mut u64, owners: &mut Owners) -> bool {
    while let Some(digit) = digits_of(cells[usize::from(cell)] & *untried).next() {
        *untried &= !(1 << digit);
        if owners[usize::from(digit)].is_none_or(|owner| assign(owner, cells, untried, owners)) {
            owners[usize::from(digit)] = Some(cell);
            return true;
        }
    }
    false
}

/// `cells` has the candidates of each cell.
pub(super) fn support<'a>(sets: impl Iterator<Item = &'a u64>, cells: &[u64]) -> Support {
    let available = cells.iter().fold(0, |all, digits| all | digits);
    let mut used = vec![0; cells.len()];
    let mut needed = None;
    for &set in sets.filter(|&set| set & !available == 0) {
        let tells_more = needed.is_none_or(|needed| needed & !set != 0)
            || cells.iter().zip(&used).any(|(digits, used)| digits & set & !used != 0);
        if !tells_more || cells.iter().any(|digits| digits & set == 0) {
            continue;
        }
        let mut owners: Owners = [None; MOST_CELLS + 1];
        if !(0..cells.len() as u8).all(|cell| assign(cell, cells, &mut { set }, &mut owners)) {
            continue;
        }
        needed = Some(needed.unwrap_or(set) & set);
        let owner = |digit: u8| usize::from(owners[usize::from(digit)].unwrap_or_default());
        // The digits that may be freed, in turn, once each digit is taken from its cell.
        let mut reach = [0; MOST_CELLS];
        for (reach, digits) in reach.iter_mut().zip(cells) {
            *reach = digits & set;
        }
        for via in digits_of(set) {
            let onward = reach[owner(via)];
            for reach in reach[..cells.len()].iter_mut().filter(|reach| **reach >> via & 1 == 1) {
                *reach |= onward;
            }
        }
        for own in digits_of(set) {
            let cell = owner(own);
            for digit in digits_of(cells[cell] & set & !used[cell]) {
                used[cell] |= (reach[owner(digit)] >> own & 1) << digit;
            }
        }
    }
    Support { used, needed: needed.unwrap_or(0) }
}
