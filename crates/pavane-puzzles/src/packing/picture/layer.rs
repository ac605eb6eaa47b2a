//! One layer of squares, hexagons or triangles.

use std::collections::BTreeMap;

use super::{FAINT, SINE_60, Scene, UNIT, shade};
use crate::packing::grid::{Cell, Grid, is_even};
use crate::svg::{BOLD, INK, Picture, Point, frame, polyline, size_within};

/// Half the side of a triangle, which has about the area of a square.
pub(super) const HALF_TRIANGLE: f64 = 0.7;

/// A cell's corners, clockwise, so that side `i` faces its neighbour `i`.
fn corners(grid: Grid, cell: Cell) -> Vec<Point> {
    const THIRD: f64 = 1.0 / 3.0;
    const TRIANGLE: Point = (HALF_TRIANGLE, 2.0 * HALF_TRIANGLE * SINE_60);
    let (steps, (width, height)): (&[Point], Point) = match grid.layer() {
        Grid::Hexagon => (
            &[(1.0, 0.0), (2.0, THIRD), (2.0, 1.0), (1.0, 1.0 + THIRD), (0.0, 1.0), (0.0, THIRD)],
            (0.5, SINE_60),
        ),
        Grid::Triangle if is_even(cell) => (&[(1.0, 0.0), (2.0, 1.0), (0.0, 1.0)], TRIANGLE),
        Grid::Triangle => (&[(0.0, 0.0), (2.0, 0.0), (1.0, 1.0)], TRIANGLE),
        _ => (&[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)], (1.0, 1.0)),
    };
    let [_, row, column] = cell.map(f64::from);
    steps.iter().map(|(x, y)| ((column + x) * width * UNIT, (row + y) * height * UNIT)).collect()
}

impl Scene<'_> {
    pub(super) fn polygon_frame(&self) -> (Point, Point) {
        frame(self.sites.iter().flat_map(|&(cell, _)| corners(self.grid, cell)))
    }

    pub(super) fn polygon_layer(&self, sites: &[(Cell, usize)], (origin, end): (Point, Point)) -> Picture {
        let board = &self.painter.puzzle.board;
        let mut picture = Picture::new(end.0 - origin.0, end.1 - origin.1);
        let mut fills: BTreeMap<[u8; 3], String> = BTreeMap::new();
        let [mut seams, mut outlines] = [const { String::new() }; 2];
        let mut labels = Vec::new();
        for &(cell, site) in sites {
            let points: Vec<Point> =
                corners(self.grid, cell).iter().map(|p| (p.0 - origin.0, p.1 - origin.1)).collect();
            let count = points.len();
            let centre = points
                .iter()
                .fold((0.0, 0.0), |sum, p| (sum.0 + p.0 / count as f64, sum.1 + p.1 / count as f64));
            let owner = self.owners[site];
            *fills.entry(self.colour(site)).or_default() += &(polyline(points.iter().copied()) + "z");
            for (side, next) in self.grid.neighbours(cell).take(count).enumerate() {
                let shared = self.painter.site_at.contains_key(&next);
                if !shared || cell < next {
                    let lines = if shared && self.owner(next) == owner { &mut seams } else { &mut outlines };
                    *lines += &polyline([points[side], points[(side + 1) % count]]);
                }
            }
            let mut earlier = self.grid.neighbours(cell).take(count).filter(|&next| next < cell);
            let starts_a_patch = earlier.all(|next| self.owner(next) != owner);
            match owner {
                // Letters tie a solid piece's layers together.
                Some(owner) if self.grid.is_solid() && starts_a_patch => {
                    labels.push((centre, self.letters[owner].to_string()));
                }
                None if !board[site].name.is_empty() => labels.push((centre, board[site].name.clone())),
                _ => {}
            }
        }
        for (&colour, fill) in &fills {
            picture.fill(fill, &shade(colour, 1.0));
        }
        picture.stroke(&seams, INK, 1.0, FAINT);
        picture.stroke(&outlines, INK, 2.2, "");
        let room = UNIT * if self.grid.layer() == Grid::Triangle { 0.7 } else { 0.92 };
        for (centre, label) in &labels {
            picture.text(*centre, size_within(label, 14.0, room), BOLD, label);
        }
        picture
    }
}
