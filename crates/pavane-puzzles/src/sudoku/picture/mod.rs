//! Grids as printable SVG.

use super::constraints::digits_of;
use super::{Cage, Rules, Sudoku};
use crate::svg::{INK, Picture, Point, polyline, short};

/// The side of a cell.
pub(super) const UNIT: f64 = 40.0;

/// One grid, with the solution filled in if one is given.
pub(super) fn draw(puzzle: &Sudoku, solution: Option<&Sudoku>) -> Picture {
    let mut picture = blank(puzzle.rules());
    draw_rules(&mut picture, puzzle.rules());
    draw_digits(&mut picture, puzzle, solution);
    picture
}

/// An empty picture of the board's size.
pub(super) fn blank(rules: &Rules) -> Picture {
    let length = rules.span() as f64 * UNIT;
    Picture::new(length, length)
}

/// The top left corner of a cell.
pub(super) fn corner(rules: &Rules, cell: usize) -> Point {
    let (row, column) = rules.place(cell);
    (column as f64 * UNIT, row as f64 * UNIT)
}

fn centre(rules: &Rules, cell: usize) -> Point {
    let (x, y) = corner(rules, cell);
    (x + UNIT / 2.0, y + UNIT / 2.0)
}

/// The candidates in a row of a cell.
fn candidate_columns(rules: &Rules) -> usize {
    (rules.side() - 1).isqrt() + 1
}

/// The middle of a candidate's place in its cell.
pub(super) fn candidate_place(rules: &Rules, cell: usize, digit: u8) -> Point {
    let columns = candidate_columns(rules);
    let index = usize::from(digit) - 1;
    let offset = |step: usize, steps: usize| (step + 1) as f64 * UNIT / (steps + 1) as f64;
    let (x, y) = corner(rules, cell);
    (x + offset(index % columns, columns), y + offset(index / columns, rules.side().div_ceil(columns)))
}

/// The font size of candidates.
pub(super) fn candidate_size(rules: &Rules) -> f64 {
    short(0.9 * UNIT / (candidate_columns(rules) + 1) as f64)
}

/// Writes a set of digits, with digit `d` as bit `d`, small in a cell. `style` is attributes of SVG.
pub(super) fn draw_candidates(picture: &mut Picture, puzzle: &Sudoku, cell: usize, digits: u64, style: &str) {
    let rules = puzzle.rules();
    let symbols = puzzle.symbols();
    for digit in digits_of(digits) {
        picture.text(
            candidate_place(rules, cell, digit),
            candidate_size(rules),
            style,
            &symbols.write(digit),
        );
    }
}

/// Draws the clues, any solution, and any pencil marks of the cells that stay empty.
pub(super) fn draw_digits(picture: &mut Picture, puzzle: &Sudoku, solution: Option<&Sudoku>) {
    let rules = puzzle.rules();
    let symbols = puzzle.symbols();
    let is_crowded =
        symbols.width(rules.side()) > 1 || !rules.cages().is_empty() || !rules.markings().is_empty();
    let size = if is_crowded { 21.0 } else { 26.0 };
    for (cell, &digit) in solution.unwrap_or(puzzle).cells().iter().enumerate() {
        if digit != 0 {
            let style =
                if puzzle.cells()[cell] != 0 { r#" font-weight="bold""# } else { r##" fill="#2563c9""## };
            picture.text(centre(rules, cell), size, style, &symbols.write(digit));
        } else if rules.has_candidates() {
            draw_candidates(picture, puzzle, cell, rules.digits(cell), "");
        }
    }
}

/// Draws the grid, and all that states its rules.
pub(super) fn draw_rules(picture: &mut Picture, rules: &Rules) {
    let shaded =
        (0..rules.cell_count()).filter(|cell| rules.extras().iter().any(|extra| extra.contains(cell)));
    let square = |(x, y)| format!("M{x} {y}h{UNIT}v{UNIT}h-{UNIT}z");
    picture.fill(&shaded.map(|cell| square(corner(rules, cell))).collect::<String>(), "#e4e9f2");
    draw_lattice(picture, rules);
    for cage in rules.cages() {
        picture.stroke(&cage_outline(cage, rules.side()), INK, 0.8, r#" stroke-dasharray="2 3""#);
        let (x, y) = corner(rules, cage.cells[0]);
        let halo = r##" text-anchor="start" stroke="#fff" stroke-width="3" paint-order="stroke""##;
        picture.text((x + 3.5, y + 8.0), 10.0, halo, &cage.sum.to_string());
    }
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

/// A line just inside the edge of a cage.
fn cage_outline(cage: &Cage, side: usize) -> String {
    const INSET: f64 = 4.5;
    let places: Vec<(i32, i32)> =
        cage.cells.iter().map(|cell| ((cell % side) as i32, (cell / side) as i32)).collect();
    let mut path = String::new();
    for &(x, y) in &places {
        let has = |dx: i32, dy: i32| places.contains(&(x + dx, y + dy));
        for (out_x, out_y) in [(1, 0), (0, 1), (-1, 0), (0, -1)].into_iter().filter(|&(dx, dy)| !has(dx, dy))
        {
            path += &polyline([(out_y, out_x), (-out_y, -out_x)].map(|(along_x, along_y)| {
                // The line stops short at an outer corner, and runs on round an inner one.
                let reach = match (has(along_x, along_y), has(along_x + out_x, along_y + out_y)) {
                    (false, _) => UNIT / 2.0 - INSET,
                    (true, false) => UNIT / 2.0,
                    (true, true) => UNIT / 2.0 + INSET,
                };
                let at = |cell: i32, out: i32, along: i32| {
                    (f64::from(cell) + 0.5) * UNIT
                        + f64::from(out) * (UNIT / 2.0 - INSET)
                        + f64::from(along) * reach
                };
                (at(x, out_x, along_x), at(y, out_y, along_y))
            }));
        }
    }
    path
}
