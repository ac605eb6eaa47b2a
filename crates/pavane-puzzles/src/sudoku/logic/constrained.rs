//! What a cage, an arrow or a line rules out. Sudoku Explainer has none of them, so the ratings are set by analogy.

use super::bits;
use super::deduction::{Deduction, Finds, Kind, Reason};
use super::graph::Graph;
use super::marks::Marks;
use super::matrix::Item;
use super::sets::Bits;
use super::work::{Halt, Work};
use crate::sudoku::Candidate;
use crate::sudoku::constraints::{Constraint, Support};

const NEEDED: Kind = ("needed digit", 29);
const TRAPPED: Kind = ("trapped digit", 29);

/// The most empty cells in a derived sum that counts as short.
const SHORT: usize = 2;

/// Which constraints to ask, with the rating of their answers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Constraints {
    /// Drawn ones whose one empty cell has one digit that fits: as easy as a hidden single in a line.
    NearlyFull = 15,
    /// Those that are drawn: they need pencil marks, as a naked single does.
    Drawn = 24,
    /// Short ones that the player must work out first.
    ShortDerived = 25,
    /// Longer ones.
    Derived = 35,
}

fn empty_cells<'a>(marks: &'a Marks, constraint: &'a Constraint) -> impl Iterator<Item = usize> {
    constraint.cells.iter().copied().filter(|&cell| marks.filled[cell] == 0)
}

fn digits(marks: &Marks, cell: usize) -> u64 {
    if marks.filled[cell] == 0 { marks.cells[cell] } else { 1 << marks.filled[cell] }
}

fn support(marks: &Marks, constraint: &Constraint, required: u64, work: &mut Work) -> Result<Support, Halt> {
    work.charge(constraint.work(marks.matrix.side))?;
    Ok(constraint.support(|cell| digits(marks, cell), required))
}

/// Under a false assumption, the digits of filled cells may be among these.
fn unused(marks: &Marks, constraint: &Constraint, support: &Support) -> Vec<Candidate> {
    let of_cell =
        |(&cell, used): (&usize, &u64)| marks.matrix.options(Item::Cell(cell), digits(marks, cell) & !used);
    let mut removed: Vec<Candidate> = constraint.cells.iter().zip(&support.used).flat_map(of_cell).collect();
    // A loop lists its first cell twice.
    removed.sort_unstable();
    removed.dedup();
    removed
}

fn bases(constraint: &Constraint) -> Vec<Item> {
    constraint.cells.iter().map(|&cell| Item::Cell(cell)).collect()
}

/// The candidates that no way of keeping one constraint uses.
pub(super) fn alone(
    marks: &Marks,
    which: Constraints,
    work: &mut Work,
    finds: &mut Finds,
) -> Result<(), Halt> {
    for (index, constraint) in marks.matrix.constraints.iter().enumerate() {
        if marks.is_settled[index].get() {
            continue;
        }
        let empty = empty_cells(marks, constraint).count();
        let is_asked = match which {
            Constraints::NearlyFull => !constraint.is_derived && empty == 1,
            Constraints::Drawn => !constraint.is_derived,
            Constraints::ShortDerived => constraint.is_derived && empty <= SHORT,
            Constraints::Derived => constraint.is_derived && empty > SHORT,
        };
        if !is_asked {
            continue;
        }
        let removed = unused(marks, constraint, &support(marks, constraint, 0, work)?);
        marks.is_settled[index].set(removed.is_empty());
        let Some(&Candidate { cell, .. }) = removed.first() else { continue };
        let left = removed.iter().fold(marks.cells[cell], |left, option| left & !(1 << option.digit));
        let kind = (constraint.technique, which as u8);
        let mut found = Deduction::new(kind, bases(constraint), removed, Reason::Constraint(index));
        if empty == 1 && left.is_power_of_two() {
            found = found.placing(Candidate { cell, digit: left.ilog2() as u8 });
        } else if which == Constraints::NearlyFull {
            continue;
        }
        if finds.add(found).is_break() {
            break;
        }
    }
    Ok(())
}

/// Locked candidates between a constraint on sets and the groups. A digit that it needs is a primary item, and a
/// digit that a group has nowhere else is one that it needs.
pub(super) fn locked(graph: &Graph, work: &mut Work, finds: &mut Finds) -> Result<(), Halt> {
    let marks = graph.marks;
    let matrix = marks.matrix;
    let mut excluded = graph.table(1);
    let drawn = matrix.constraints.iter().enumerate().filter(|(_, it)| it.has_sets() && !it.is_derived);
    for (index, constraint) in drawn {
        let open = empty_cells(marks, constraint).fold(0, |open, cell| open | marks.cells[cell]);
        let needed = if open == 0 { 0 } else { support(marks, constraint, 0, work)?.needed };
        for digit in bits(open) {
            let options = constraint.cells.iter().map(|&cell| Candidate { cell, digit });
            let options = options.filter(|&option| marks.has(option));
            let mut bases = bases(constraint);
            let (kind, removed, reason) = if needed >> digit & 1 == 1 {
                graph.exclude(options.map(|option| graph.number(option)), &mut excluded[0]);
                (NEEDED, graph.candidates(excluded[0].members()), Reason::Needed(index, digit))
            } else {
                let groups =
                    options.flat_map(|option| &matrix.memberships[option.cell]).map(|member| member.0);
                let is_trapped = |&group: &usize| {
                    let inside = matrix.places_in(group, constraint.cells.iter().copied());
                    group < matrix.full && marks.left(Item::Digit(group, digit)) & !inside == 0
                };
                let Some(group) = { groups }.find(is_trapped) else { continue };
                let item = Item::Digit(group, digit);
                bases.push(item);
                let removed = unused(marks, constraint, &support(marks, constraint, 1 << digit, work)?);
                (TRAPPED, removed, Reason::Trapped(index, item))
            };
            if !removed.is_empty() && finds.add(Deduction::new(kind, bases, removed, reason)).is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}
