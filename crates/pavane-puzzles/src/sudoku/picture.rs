//! Grids as printable SVG.

use super::{Cage, Sudoku};
use crate::svg::{INK, Picture, polyline};

/// The side of a cell.
const UNIT: f64 = 40.0;

/// Draws puzzles on one sheet, each with the solution beside it in the list, if there is one.
/// Clues are bold and black, and solved cells light and blue.
pub fn sheet(grids: &[(Sudoku, Option<Sudoku>)]) -> String {
    let pictures: Vec<Picture> =
        grids.iter().map(|(puzzle, solution)| draw(puzzle, solution.as_ref())).collect();
    Picture::sheet(&pictures, 2, UNIT).finish("Sudoku")
}

fn draw(puzzle: &Sudoku, solution: Option<&Sudoku>) -> Picture {
    let rules = puzzle.rules();
    let side = rules.side();
    let length = side as f64 * UNIT;
    let corner = |cell: usize| ((cell % side) as f64 * UNIT, (cell / side) as f64 * UNIT);
    let mut picture = Picture::new(length, length);

    let shaded =
        (0..rules.cell_count()).filter(|cell| rules.extras().iter().any(|extra| extra.contains(cell)));
    let square = |(x, y)| format!("M{x} {y}h{UNIT}v{UNIT}h-{UNIT}z");
    picture.fill(&shaded.map(corner).map(square).collect::<String>(), "#e4e9f2");

    let lattice = (1..side).map(|i| format!("M{0} 0V{length}M0 {0}H{length}", i as f64 * UNIT));
    picture.stroke(&lattice.collect::<String>(), "#9aa3b2", 1.0, "");
    let mut walls = format!("M0 0H{length}V{length}H0z");
    for (cell, region) in rules.regions().iter().enumerate() {
        let (x, y) = corner(cell);
        if cell % side > 0 && rules.regions()[cell - 1] != *region {
            walls += &format!("M{x} {y}v{UNIT}");
        }
        if cell >= side && rules.regions()[cell - side] != *region {
            walls += &format!("M{x} {y}h{UNIT}");
        }
    }
    picture.stroke(&walls, INK, 3.0, "");

    for cage in rules.cages() {
        picture.stroke(&cage_outline(cage, side), INK, 0.8, r#" stroke-dasharray="2 3""#);
        let (x, y) = corner(cage.cells[0]);
        let halo = r##" text-anchor="start" stroke="#fff" stroke-width="3" paint-order="stroke""##;
        picture.text((x + 3.5, y + 8.0), 10.0, halo, &cage.sum.to_string());
    }

    let symbols = puzzle.symbols();
    let size = if symbols.width(side) > 1 || !rules.cages().is_empty() { 21.0 } else { 26.0 };
    for (cell, &digit) in solution.unwrap_or(puzzle).cells().iter().enumerate() {
        if digit != 0 {
            let style =
                if puzzle.cells()[cell] != 0 { r#" font-weight="bold""# } else { r##" fill="#2563c9""## };
            let (x, y) = corner(cell);
            picture.text((x + UNIT / 2.0, y + UNIT / 2.0), size, style, &symbols.write(digit));
        } else if rules.has_candidates() {
            let (x, y) = corner(cell);
            for digit in (1..=9).filter(|&digit| rules.allows(cell, digit)) {
                let offset = |step: u8| (f64::from(step) + 1.0) * UNIT / 4.0;
                picture.text(
                    (x + offset((digit - 1) % 3), y + offset((digit - 1) / 3)),
                    9.0,
                    "",
                    &digit.to_string(),
                );
            }
        }
    }
    picture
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
