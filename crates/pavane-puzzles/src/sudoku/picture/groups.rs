//! Drawing the groups beyond the houses: windows, diagonals, extra groups and cages.

use super::{UNIT, centre, corner, square};
use crate::sudoku::Rules;
use crate::svg::{HALO, INK, Picture, Point, polyline, size_within, text_width};

const SHADE: &str = "#e4e9f2";
const DIAGONAL: &str = "#7b8596";

/// How far a cage's outline is from the edge of its cells.
const INSET: f64 = 4.0;

/// The font size of sums and letters.
const LABEL: f64 = 10.0;

/// `a` to `z`, then `aa` and so on.
fn letters(index: usize) -> String {
    let before = if index < 26 { String::new() } else { letters(index / 26 - 1) };
    format!("{before}{}", char::from(b'a' + (index % 26) as u8))
}

/// The extra groups that are neither a diagonal nor one of a whole set of windows.
pub(super) fn lettered_extras(rules: &Rules) -> Vec<&Vec<usize>> {
    let mut known = rules.diagonals();
    known.extend(Some(rules.windows()).into_iter().filter(|windows| rules.has_extras(windows)).flatten());
    rules.extras().iter().filter(|extra| !known.contains(extra)).collect()
}

/// Shades the extra groups, and draws the diagonals as lines over them.
pub(super) fn draw_extras(picture: &mut Picture, rules: &Rules) {
    let diagonals = rules.diagonals();
    let (diagonals, areas): (Vec<_>, Vec<_>) =
        rules.extras().iter().partition(|extra| diagonals.contains(extra));
    let shaded = (0..rules.cell_count()).filter(|cell| areas.iter().any(|area| area.contains(cell)));
    picture.fill(&shaded.map(|cell| square(rules, cell, 0.0)).collect::<String>(), SHADE);
    for cells in diagonals {
        let top = centre(rules, cells[0]);
        let bottom = centre(rules, cells[cells.len() - 1]);
        let half = UNIT / 2.0;
        let outwards = half.copysign(bottom.0 - top.0);
        let ends = [(top.0 - outwards, top.1 - half), (bottom.0 + outwards, bottom.1 + half)];
        picture.stroke(&polyline(ends), DIAGONAL, 1.5, r#" stroke-dasharray="9 5""#);
    }
}

/// Writes the capital of each other extra group at the foot of its cells.
pub(super) fn label_extras(picture: &mut Picture, rules: &Rules) {
    let extras = lettered_extras(rules);
    let gap = if extras.len() > 26 { " " } else { "" };
    for cell in 0..rules.cell_count() {
        let own = (0..extras.len()).filter(|&index| extras[index].contains(&cell));
        let label = own.map(letters).collect::<Vec<_>>().join(gap).to_uppercase();
        if !label.is_empty() {
            let (x, y) = corner(rules, cell);
            let size = size_within(&label, 0.8 * LABEL, UNIT - 2.0 * INSET);
            picture.text(
                (x + UNIT - INSET - 1.0, y + UNIT - INSET - 4.0),
                size,
                &format!(r#" text-anchor="end"{HALO}"#),
                &label,
            );
        }
    }
}

/// The parts of a cage that hang together by edges.
pub(super) fn parts(rules: &Rules, cells: &[usize]) -> Vec<Vec<usize>> {
    let mut parts: Vec<Vec<usize>> = Vec::new();
    for &start in cells {
        if !parts.iter().any(|part| part.contains(&start)) {
            parts.push(rules.piece(start, |cell| cells.contains(&cell)));
        }
    }
    parts
}

/// Outlines each cage and writes its sum. The parts of one cage share a letter, and a tie where corners touch.
pub(super) fn draw_cages(picture: &mut Picture, rules: &Rules) {
    let mut labels = Vec::new();
    let mut parted = 0;
    for (sum, cells) in rules.all_cages() {
        picture.stroke(&outline(rules, cells), INK, 0.8, r#" stroke-dasharray="2 3""#);
        let parts = parts(rules, cells);
        picture.stroke(&ties(rules, &parts), INK, 2.0, "");
        let letter = if parts.len() > 1 { letters(parted) } else { String::new() };
        parted += usize::from(parts.len() > 1);
        labels.push((cells[0], sum.map_or(String::new(), |sum| sum.to_string()) + &letter));
        labels.extend(parts[1..].iter().map(|part| (part[0], letter.clone())));
    }
    for (cell, label) in labels.into_iter().filter(|(_, label)| !label.is_empty()) {
        let (x, y) = corner(rules, cell);
        let width = 0.9 * text_width(&label, LABEL);
        picture.fill(&format!("M{} {}h{width:.1}v{LABEL}h-{width:.1}z", x + 2.0, y + 2.0), "#fff");
        picture.text((x + 2.5, y + 7.0), LABEL, r#" text-anchor="start""#, &label);
    }
}

/// A short line across each corner at which two parts touch.
fn ties(rules: &Rules, parts: &[Vec<usize>]) -> String {
    let mut path = String::new();
    for (index, part) in parts.iter().enumerate() {
        for &cell in part {
            for &other in parts[..index].iter().flatten().filter(|&&other| rules.touch(cell, other)) {
                let from = centre(rules, cell);
                let to = centre(rules, other);
                let at = |share: f64| -> Point {
                    (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1))
                };
                path += &polyline([at(0.5 - INSET / UNIT), at(0.5 + INSET / UNIT)]);
            }
        }
    }
    path
}

/// A line just inside the edge of a cage.
fn outline(rules: &Rules, cells: &[usize]) -> String {
    let mut path = String::new();
    for &cell in cells {
        let middle = centre(rules, cell);
        let has = |right: isize, down: isize| {
            rules.step(cell, (down, right)).is_some_and(|next| cells.contains(&next))
        };
        for (out_x, out_y) in [(1, 0), (0, 1), (-1, 0), (0, -1)].into_iter().filter(|&(x, y)| !has(x, y)) {
            path += &polyline([(out_y, out_x), (-out_y, -out_x)].map(|(along_x, along_y)| {
                // The line stops short at an outer corner, and runs on round an inner one.
                let reach = match (has(along_x, along_y), has(along_x + out_x, along_y + out_y)) {
                    (false, _) => UNIT / 2.0 - INSET,
                    (true, false) => UNIT / 2.0,
                    (true, true) => UNIT / 2.0 + INSET,
                };
                let at = |middle: f64, out: isize, along: isize| {
                    middle + out as f64 * (UNIT / 2.0 - INSET) + along as f64 * reach
                };
                (at(middle.0, out_x, along_x), at(middle.1, out_y, along_y))
            }));
        }
    }
    path
}
