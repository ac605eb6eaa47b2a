//! Grids as printable SVG.

mod groups;
mod legend;
mod marks;

use super::constraints::digits_of;
use super::{Mark, Rules, Sudoku};
use crate::svg::{BOLD, HALO, INK, Picture, Point, short};
use legend::legend;

/// The side of a cell.
pub(super) const UNIT: f64 = 40.0;

/// One grid, with the solution filled in if one is given.
pub(super) fn draw(puzzle: &Sudoku, solution: Option<&Sudoku>) -> Picture {
    let mut picture = draw_rules(puzzle.rules());
    draw_digits(&mut picture, puzzle, solution);
    picture
}

/// The top left corner of a cell.
pub(super) fn corner(rules: &Rules, cell: usize) -> Point {
    let (row, column) = rules.place(cell);
    (column as f64 * UNIT, row as f64 * UNIT)
}

/// Path data for a square that lies so far inside a cell.
pub(super) fn square(rules: &Rules, cell: usize, inset: f64) -> String {
    let (x, y) = corner(rules, cell);
    let side = UNIT - 2.0 * inset;
    format!("M{} {}h{side}v{side}h-{side}z", x + inset, y + inset)
}

fn centre(rules: &Rules, cell: usize) -> Point {
    let (x, y) = corner(rules, cell);
    (x + UNIT / 2.0, y + UNIT / 2.0)
}

/// The candidates in a row of a cell.
fn candidate_columns(rules: &Rules) -> usize {
    (rules.side() - 1).isqrt() + 1
}

/// The side of the square, low in a cell, that its candidates fill. It leaves room for a cage's sum.
fn candidate_room(rules: &Rules) -> f64 {
    if rules.all_cages().next().is_some() { 0.8 * UNIT } else { UNIT }
}

/// The middle of a candidate's place in its cell.
pub(super) fn candidate_place(rules: &Rules, cell: usize, digit: u8) -> Point {
    let columns = candidate_columns(rules);
    let index = usize::from(digit) - 1;
    let room = candidate_room(rules);
    let offset = |step: usize, steps: usize| (step + 1) as f64 * room / (steps + 1) as f64;
    let (x, y) = corner(rules, cell);
    let left = x + (UNIT - room) / 2.0;
    let top = y + 0.8 * (UNIT - room);
    (left + offset(index % columns, columns), top + offset(index / columns, rules.side().div_ceil(columns)))
}

/// The font size of candidates.
pub(super) fn candidate_size(rules: &Rules) -> f64 {
    short(0.9 * candidate_room(rules) / (candidate_columns(rules) + 1) as f64)
}

/// Writes a set of digits, with digit `d` as bit `d`, small in a cell.
pub(super) fn draw_candidates(picture: &mut Picture, puzzle: &Sudoku, cell: usize, digits: u64) {
    let rules = puzzle.rules();
    let symbols = puzzle.symbols();
    for digit in digits_of(digits) {
        picture.text(candidate_place(rules, cell, digit), candidate_size(rules), "", &symbols.write(digit));
    }
}

/// Draws the clues, any solution, and any pencil marks of the cells that stay empty.
pub(super) fn draw_digits(picture: &mut Picture, puzzle: &Sudoku, solution: Option<&Sudoku>) {
    let rules = puzzle.rules();
    let symbols = puzzle.symbols();
    let is_crowded =
        symbols.width(rules.side()) > 1 || !rules.cages().is_empty() || !rules.markings().is_empty();
    let size = if is_crowded { 21.0 } else { 26.0 };
    let has_lines =
        !rules.markings().is_empty() || rules.diagonals().iter().any(|it| rules.extras().contains(it));
    let halo = if has_lines { HALO } else { "" };
    for (cell, &digit) in solution.unwrap_or(puzzle).cells().iter().enumerate() {
        if digit != 0 {
            let style = if puzzle.cells()[cell] != 0 { BOLD } else { r##" fill="#2563c9""## };
            picture.text(centre(rules, cell), size, &format!("{style}{halo}"), &symbols.write(digit));
        } else if rules.has_candidates() {
            draw_candidates(picture, puzzle, cell, rules.digits(cell));
        }
    }
}

/// The empty grid, with all that states its rules and their key.
pub(super) fn draw_rules(rules: &Rules) -> Picture {
    let length = rules.span() as f64 * UNIT;
    let legend = legend(rules);
    let mut picture = Picture::new(length, length + legend.height);
    groups::draw_extras(&mut picture, rules);
    marks::draw_markings(&mut picture, rules, |mark| !mark.is_dot());
    draw_lattice(&mut picture, rules);
    groups::draw_cages(&mut picture, rules);
    groups::label_extras(&mut picture, rules);
    marks::draw_markings(&mut picture, rules, Mark::is_dot);
    marks::label_whispers(&mut picture, rules);
    picture.place(&legend, (0.0, length), 1.0);
    picture
}

/// Thin lines between cells, and walls round regions.
fn draw_lattice(picture: &mut Picture, rules: &Rules) {
    let region = |row: usize, column: usize| rules.cell_at(row, column).map(|cell| rules.regions()[cell]);
    let mut lines = String::new();
    let mut walls = String::new();
    for row in 0..=rules.span() {
        for column in 0..=rules.span() {
            let own = region(row, column);
            let left = region(row, column.wrapping_sub(1));
            let above = region(row.wrapping_sub(1), column);
            for (other, way) in [(left, 'v'), (above, 'h')] {
                if own.is_some() || other.is_some() {
                    let path = if own == other { &mut lines } else { &mut walls };
                    *path += &format!("M{} {}{way}{UNIT}", column as f64 * UNIT, row as f64 * UNIT);
                }
            }
        }
    }
    picture.stroke(&lines, "#9aa3b2", 1.0, "");
    picture.stroke(&walls, INK, 3.0, "");
}
