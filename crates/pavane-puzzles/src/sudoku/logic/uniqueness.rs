//! Deadly patterns: options that could fill their cells in two ways or in none.
//!
//! The puzzle has one solution, so one of those cells' other options, the *guards*, is chosen. The guards then
//! serve as an item of their own. This holds only where no rule but the groups would mind the second way.

use std::ops::ControlFlow;

use super::bits;
use super::confined::Plane;
use super::deduction::{Deduction, Escape, Finds, Kind, Reason};
use super::graph::Graph;
use super::marks::Marks;
use super::matrix::{Item, Tie};
use super::sets::Bits;
use super::work::{Halt, Work};
use crate::sudoku::Candidate;

/// The most cells in a loop: two in each row but one of a 9x9 grid.
const LONGEST_LOOP: usize = 16;

/// The most cells that may join the guards in a subset.
const LARGEST_SUBSET: usize = 5;

const GRAVE: &str = "bivalue universal grave";

/// Offers all that follows from the guards of a pattern. Guards in several cells cost `spread` tenths more.
fn escapes(
    graph: &Graph,
    cells: &[usize],
    guards: &[Candidate],
    (name, tenths): Kind,
    spread: u8,
    finds: &mut Finds,
) {
    let marks = graph.marks;
    let matrix = marks.matrix;
    let mut guarded: Vec<usize> = guards.iter().map(|guard| guard.cell).collect();
    guarded.dedup();
    let digits = guards.iter().fold(0u64, |digits, guard| digits | 1 << guard.digit);
    let tenths = if guarded.len() > 1 { tenths + spread } else { tenths };
    let mut offer = |added: usize, removed: Vec<Candidate>, escape| {
        if !removed.is_empty() {
            let bases = cells.iter().map(|&cell| Item::Cell(cell)).collect();
            let reason = Reason::Deadly { guards: guards.to_vec(), escape };
            finds.offer(Deduction::new((name, tenths + added as u8), bases, removed, reason));
        }
    };
    if guarded.len() == 1 || digits.is_power_of_two() {
        let mut excluded = graph.table(1);
        graph.exclude(guards.iter().map(|&guard| graph.number(guard)), &mut excluded[0]);
        offer(0, graph.candidates(excluded[0].members()), Escape::Excluded);
    }
    if guarded.len() < 2 {
        return;
    }
    for &(group, _) in &matrix.memberships[guarded[0]] {
        let places = matrix.places_in(group, guarded.iter().copied());
        if places.count_ones() as usize != guarded.len() {
            continue;
        }
        let is_locked = |&digit: &u8| marks.left(Item::Digit(group, digit)) == places;
        if guarded.len() == 2
            && group < matrix.full
            && let Some(digit) = bits(marks.cells[guarded[0]] & !digits).find(is_locked)
        {
            let options = guarded.iter().flat_map(|&cell| marks.options(Item::Cell(cell)));
            let removed =
                options.filter(|option| option.digit != digit && !guards.contains(option)).collect();
            offer(0, removed, Escape::Locked(Item::Digit(group, digit)));
        }
        let others = (marks.empty[group] & !places).count_ones() as usize;
        let plane = Plane::Naked(group);
        for size in (digits.count_ones() as usize - 1).max(1)..others.min(LARGEST_SUBSET + 1) {
            _ = plane.for_each_set(marks, (size, size + 1), &mut |chosen, used| {
                if chosen & places == 0 && (used | digits).count_ones() as usize == size + 1 {
                    let removed = plane.outside(marks, chosen | places, used | digits);
                    let subset = bits(chosen).map(|place| matrix.groups[group].cells[usize::from(place)]);
                    // A player may see the hidden subset of the remaining cells instead.
                    offer(size.min(others - size - 1), removed, Escape::Subset(group, subset.collect()));
                }
                ControlFlow::Continue(())
            });
        }
    }
}

/// Cells that share two digits, and of which each group holds two or none. The digits could trade places there.
struct Loop<'a> {
    graph: &'a Graph<'a>,
    digits: u64,
    cells: Vec<usize>,
    /// For each group, bit 0 if it holds a cell that would take the one digit, and bit 1 for the other.
    held: Vec<u8>,
}

/// Whether no rule but its groups minds which of these digits a cell takes.
fn is_free(marks: &Marks, cell: usize, digits: u64) -> bool {
    let matrix = marks.matrix;
    let minds =
        |tie: &Tie| bits(digits).any(|digit| tie.banned[usize::from(digit)] & marks.cells[tie.cell] != 0);
    matrix.constraints_of[cell].iter().all(|&index| matrix.constraints[index].is_derived)
        && !matrix.ties[cell].iter().any(minds)
}

impl Loop<'_> {
    /// Adds a cell on one side, and then a second one to each group that has just one. `guarded` cells so far
    /// have other digits, and `extra` is those digits.
    fn grow(
        &mut self,
        cell: usize,
        side: u8,
        (guarded, extra): (usize, u64),
        work: &mut Work,
        finds: &mut Finds,
    ) -> Result<(), Halt> {
        work.spend(30)?;
        let marks = self.graph.marks;
        let memberships = &marks.matrix.memberships;
        let own = marks.cells[cell] & !self.digits;
        let guarded = guarded + usize::from(own != 0);
        let extra = extra | own;
        // Each pattern is grown from its first cell with two digits.
        if guarded > 2 && !extra.is_power_of_two()
            || own == 0 && self.cells.first().is_some_and(|&first| cell < first)
            || self.cells.contains(&cell)
            || !is_free(marks, cell, self.digits)
            || memberships[cell].iter().any(|member| self.held[member.0] & side != 0)
        {
            return Ok(());
        }
        self.cells.push(cell);
        for member in &memberships[cell] {
            self.held[member.0] ^= side;
        }
        let mut groups = self.cells.iter().flat_map(|&cell| &memberships[cell]).map(|member| member.0);
        match groups.find(|&group| self.held[group] != 3) {
            None => self.close(finds),
            Some(group) if self.cells.len() < LONGEST_LOOP => {
                let places = bits(self.digits)
                    .fold(!0, |places, digit| places & marks.left(Item::Digit(group, digit)));
                for place in bits(places) {
                    let next = marks.matrix.groups[group].cells[usize::from(place)];
                    self.grow(next, self.held[group] ^ 3, (guarded, extra), work, finds)?;
                }
            }
            Some(_) => {}
        }
        for member in &memberships[cell] {
            self.held[member.0] ^= side;
        }
        self.cells.pop();
        Ok(())
    }

    fn close(&self, finds: &mut Finds) {
        let marks = self.graph.marks;
        let of_cell =
            |&cell: &usize| marks.matrix.options(Item::Cell(cell), marks.cells[cell] & !self.digits);
        let guards: Vec<Candidate> = self.cells.iter().flat_map(of_cell).collect();
        let kind = match self.cells.len() {
            4 => ("unique rectangle", 45),
            6 => ("unique loop", 46),
            8 => ("unique loop", 47),
            _ => ("unique loop", 50),
        };
        escapes(self.graph, &self.cells, &guards, kind, 0, finds);
    }
}

pub(super) fn loops(graph: &Graph, work: &mut Work, finds: &mut Finds) -> Result<(), Halt> {
    let marks = graph.marks;
    let mut pattern = Loop { graph, digits: 0, cells: Vec::new(), held: vec![0; marks.matrix.groups.len()] };
    for (cell, &digits) in marks.cells.iter().enumerate().filter(|(_, digits)| digits.count_ones() == 2) {
        pattern.digits = digits;
        pattern.grow(cell, 1, (0, 0), work, finds)?;
    }
    Ok(())
}

/// If every item had two options, those outside a solution would be another.
pub(super) fn grave(graph: &Graph, finds: &mut Finds) {
    let is_guard = |&option: &usize| graph.items_of(option).all(|item| graph.members(item).len() > 2);
    let guards = graph.candidates((0..graph.len()).filter(is_guard));
    let mut rest: Marks = graph.marks.clone();
    for &guard in &guards {
        rest.remove(guard);
    }
    let matrix = rest.matrix;
    let mut secondary = (matrix.full..matrix.groups.len()).flat_map(|group| rest.places(group));
    if graph.items.iter().all(|&item| rest.left(item).count_ones() == 2)
        && secondary.all(|places| places.count_ones() < 2)
    {
        let cells: Vec<usize> = (0..matrix.cell_count()).filter(|&cell| rest.filled[cell] == 0).collect();
        escapes(graph, &cells, &guards, (GRAVE, 56), 1, finds);
    }
}
