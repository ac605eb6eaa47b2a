//! Boards by name and size.

use super::grid::{Cell, Grid};
use super::puzzle::{MOST_CELLS, Need, Puzzle, Site};
use crate::Result;
use crate::error::bail;

const OUTLINES: [&str; 4] = ["hexagon", "triangle", "pyramid", "tetrahedron"];

impl Puzzle {
    /// Sets the board by size: `ROWSxCOLUMNS` or `LAYERSxROWSxCOLUMNS`. With hexagons and triangles the rows make a
    /// parallelogram, and `hexagon N` and `triangle N` give those shapes with sides of N. `pyramid N`,
    /// `pyramid ROWSxCOLUMNS` and `tetrahedron N` are stacks of spheres, and turn flat pieces into spheres.
    pub fn set_board(&mut self, size: &str) -> Result<()> {
        let text = size.trim().to_lowercase();
        let outline = OUTLINES.into_iter().find(|outline| text.starts_with(outline));
        let numbers =
            text[outline.map_or(0, str::len)..].trim_start_matches([' ', '-', ':']).split(['x', '×', '*']);
        let numbers: Option<Vec<u32>> =
            numbers.map(|number| number.trim().parse().ok().filter(|&n| n > 0)).collect();
        let numbers: Vec<i32> =
            numbers.into_iter().flatten().map(|n| n.min(2 * MOST_CELLS as u32) as i32).collect();
        let grid = match (self.grid, outline, numbers.len()) {
            (_, Some("pyramid"), _) => Grid::Sphere,
            (_, Some("tetrahedron"), _) => Grid::HexSphere,
            (Grid::Square, None, 3) => Grid::Cube,
            (Grid::Triangle, None, 3) => Grid::Prism,
            (Grid::Sphere, Some(_), _) => Grid::HexSphere,
            (grid, ..) => grid,
        };
        if !grid.holds(self.grid) {
            bail!("a {} is a stack of spheres, and this puzzle is on the {} grid", text, self.grid.name());
        }
        let Some(cells) = cells(grid, outline, &numbers) else {
            match outline {
                Some(outline) if grid.layer() == Grid::Square && !grid.is_spheres() => {
                    bail!("a {outline} needs the hexagon or triangle grid")
                }
                None if numbers.len() == 3 => bail!("the {} grid has no box in layers", grid.name()),
                _ => bail!(
                    "`{}` is no board size: write 6x10, 3x4x5, hexagon 4, triangle 7, pyramid 5 or tetrahedron 4",
                    size.trim()
                ),
            }
        };
        let board: Vec<Site> =
            cells.take(MOST_CELLS + 1).map(|cell| Site::new(cell, Need::Required)).collect();
        if board.len() > MOST_CELLS {
            bail!("a board may have at most {MOST_CELLS} cells");
        }
        self.move_to(grid);
        self.board = board;
        Ok(())
    }
}

/// For a layer and a row, the first column and the number of columns.
type Columns = Box<dyn Fn(i32, i32) -> (i32, i32)>;

fn cells(grid: Grid, outline: Option<&str>, numbers: &[i32]) -> Option<impl Iterator<Item = Cell> + use<>> {
    let block = grid.block();
    let (layers, rows, columns): (i32, i32, Columns) = match (grid.layer(), outline, numbers) {
        (_, None, &[height, width]) => (block, height * block, parallelogram(grid, width)),
        (_, None, &[layers, height, width]) if grid.is_solid() && !grid.is_spheres() => {
            (layers * block, height * block, parallelogram(grid, width))
        }
        (_, Some("pyramid"), &[height @ width] | &[height, width]) => {
            let columns = move |layer, row| (0, if row < height - layer { width - layer } else { 0 });
            (height.min(width), height, Box::new(columns))
        }
        (_, Some("tetrahedron"), &[n]) => {
            (n, n, Box::new(move |layer, row| (-row, if row < n - layer { 2 * row + 1 } else { 0 })))
        }
        (Grid::Hexagon | Grid::Triangle, Some("triangle"), &[n]) => {
            (1, n, Box::new(|_, row| (-row, 2 * row + 1)))
        }
        (flat @ (Grid::Hexagon | Grid::Triangle), Some("hexagon"), &[n]) => {
            let rows = 2 * n - i32::from(flat == Grid::Hexagon);
            let columns = move |_, row: i32| {
                let out = row.min(rows - 1 - row);
                (-out, 2 * (n + out) + if flat == Grid::Hexagon { -1 } else { 1 })
            };
            (1, rows, Box::new(columns))
        }
        _ => return None,
    };
    let places = (0..layers).flat_map(move |layer| (0..rows).map(move |row| (layer, row))).flat_map(
        move |(layer, row)| {
            let (first, count) = columns(layer, row);
            (first..first + count).map(move |column| [layer, row, column])
        },
    );
    Some(places.filter(move |&cell| grid.has(cell)))
}

fn parallelogram(grid: Grid, width: i32) -> Columns {
    match grid.layer() {
        Grid::Square => Box::new(move |_, _| (0, width * grid.block())),
        _ => Box::new(move |_, row| (-row, 2 * width)),
    }
}
