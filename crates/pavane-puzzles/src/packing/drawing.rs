//! Character art to cells.

use std::collections::{BTreeMap, BTreeSet};

use super::grid::{Cell, Grid, is_even};
use super::puzzle::MOST_CELLS;
use crate::error::bail;
use crate::{Error, Result};

/// A character of a drawing that stands for a cell.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) cell: Cell,
    pub(super) symbol: char,
    pub(super) line: usize,
}

/// Whether a character stands for no cell.
pub(super) fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, '.' | '_' | '-' | '·')
}

/// The rows of a drawing, each with its layer and row. An empty line or a `|` starts a layer if `layered`.
pub(super) fn rows<'a>(
    lines: &[(usize, &'a str)],
    grid: Grid,
    layered: bool,
) -> Result<Vec<(usize, i32, i32, &'a str)>> {
    let indent = |text: &str| text.bytes().take_while(|b| matches!(b, b' ' | b'\t')).count();
    let margin = lines.iter().filter(|line| !line.1.is_empty()).map(|line| indent(line.1)).min().unwrap_or(0);
    let mut rows: Vec<(usize, i32, i32, &str)> = Vec::new();
    let mut first_layer = 0;
    let mut next_layer = 0;
    let mut row = 0;
    for &(number, text) in lines {
        if text.is_empty() && layered {
            first_layer = next_layer;
            row = 0;
            continue;
        }
        for (part, layer) in text.get(margin..).unwrap_or_default().split('|').zip(first_layer..) {
            if layer > 0 && !grid.is_solid() {
                let cause = "an empty line or a `|` in a drawing starts a new layer, and layers need a grid such as `grid: cube`";
                return Err(Error::at(number, cause));
            }
            let part = if layer > first_layer { part.strip_prefix(' ').unwrap_or(part) } else { part };
            rows.push((number, layer, row, part));
            next_layer = next_layer.max(layer + 1);
        }
        row += 1;
    }
    Ok(rows)
}

/// The cells of a drawing, in reading order.
pub(super) fn marks(lines: &[(usize, &str)], grid: Grid, layered: bool) -> Result<Vec<Mark>> {
    let mut marks = Vec::new();
    // Squares and triangles may be typed with a space after each. Hexagons always are.
    let flat = grid.layer();
    let mut spaced = flat != Grid::Hexagon;
    let mut tabbed_line = None;
    for (line, layer, row, text) in rows(lines, grid, layered)? {
        for (symbol, column) in text.chars().zip(0..) {
            spaced &= column % 2 == 0 || symbol.is_whitespace();
            if !is_gap(symbol) {
                marks.push(Mark { cell: [layer, row, column], symbol, line });
            }
        }
        if text.contains('\t') {
            tabbed_line.get_or_insert(line);
        }
        if marks.len() > MOST_CELLS {
            bail!("a drawing may have at most {MOST_CELLS} cells");
        }
    }
    if marks.is_empty() {
        bail!("the drawing below this line has no cells");
    }
    if let Some(line) = tabbed_line.filter(|_| !spaced) {
        return Err(Error::at(line, "a tab has no fixed width: draw gaps as ."));
    }
    marks.sort_by_key(|mark| mark.cell);
    if spaced {
        for mark in &mut marks {
            mark.cell[2] /= 2;
        }
    }
    // Whether the mark says that it belongs on an even cell.
    let wants_even = |mark: &Mark| match (flat, mark.symbol) {
        (Grid::Hexagon, _) | (Grid::Triangle, '^' | '▲') => Some(true),
        (Grid::Triangle, 'v' | '▼') => Some(false),
        _ => None,
    };
    let misplaced = |mark: &Mark| wants_even(mark).map(|even| even != is_even(mark.cell));
    if marks.iter().find_map(misplaced) == Some(true) {
        for mark in &mut marks {
            mark.cell[2] += 1;
        }
    }
    if let Some(mark) = marks.iter().find(|mark| misplaced(mark) == Some(true)) {
        let cause = match grid {
            Grid::HexSphere => {
                "in hexagonal layers spheres stand a space apart, and each row is one character to the side of the \
                 last; `grid: sphere` is for drawings in square layers"
            }
            Grid::Hexagon => {
                "hexagons stand a space apart, and each row is one character to the side of the last"
            }
            _ => "triangles point up (^) and down (v) by turns, along each row and down each column",
        };
        return Err(Error::at(mark.line, cause));
    }
    if let Some(mark) = marks.iter().find(|mark| !grid.has(mark.cell)) {
        let [layer, row, column] = mark.cell.map(|axis| axis + 1);
        let cause =
            format!("the {} grid has no cell in layer {layer}, row {row}, column {column}", grid.name());
        return Err(Error::at(mark.line, cause));
    }
    Ok(marks)
}

/// The cells of one board or piece. Spheres that do not touch were most likely drawn for the other kind of layer.
pub(super) fn whole(lines: &[(usize, &str)], grid: Grid) -> Result<Vec<Mark>> {
    let marks = marks(lines, grid, true)?;
    if grid.is_spheres()
        && let Some(second) = patches(marks.iter().map(|mark| (mark.cell, '#')).collect(), grid).get(1)
    {
        let line = marks.iter().find(|mark| second.1.contains(&mark.cell)).map_or(0, |mark| mark.line);
        let cause = "these spheres do not touch the others: each layer starts in the same corner, and layers of \
            hexagons need `grid: hex-sphere`";
        return Err(Error::at(line, cause));
    }
    Ok(marks)
}

/// Each joined patch of one character, in reading order.
pub(super) fn patches(mut left: BTreeMap<Cell, char>, grid: Grid) -> Vec<(char, BTreeSet<Cell>)> {
    let mut patches = Vec::new();
    while let Some((first, symbol)) = left.pop_first() {
        let mut cells = BTreeSet::from([first]);
        let mut frontier = vec![first];
        while let Some(cell) = frontier.pop() {
            for next in grid.neighbours(cell) {
                if left.get(&next) == Some(&symbol) {
                    left.remove(&next);
                    cells.insert(next);
                    frontier.push(next);
                }
            }
        }
        patches.push((symbol, cells));
    }
    patches
}
