//! Spheres: each layer as discs that are joined into pieces, and the stack in space.

use std::f64::consts::FRAC_1_SQRT_2;

use super::{SINE_60, Scene, UNIT, project, shade};
use crate::packing::grid::{Cell, Grid};
use crate::svg::{BOLD, INK, Picture, Point, frame, polyline, size_within};

/// A sphere's centre, in spheres' widths.
fn position(grid: Grid, cell: Cell) -> [f64; 3] {
    let [layer, row, column] = cell.map(f64::from);
    match grid {
        Grid::Sphere => [layer * FRAC_1_SQRT_2, row + layer / 2.0, column + layer / 2.0],
        _ => [layer * (2.0_f64 / 3.0).sqrt(), (row + layer * 2.0 / 3.0) * SINE_60, column / 2.0],
    }
}

/// The corners of the box round discs with these centres.
fn frame_of_discs(centres: impl Iterator<Item = Point>) -> (Point, Point) {
    frame(centres.flat_map(|(x, y)| [-UNIT / 2.0, UNIT / 2.0].map(|out| (x + out, y + out))))
}

impl Scene<'_> {
    fn seen_from_above(&self, cell: Cell) -> Point {
        let [_, row, column] = position(self.grid, cell);
        (column * UNIT, row * UNIT)
    }

    pub(super) fn sphere_frame(&self) -> (Point, Point) {
        frame_of_discs(self.sites.iter().map(|&(cell, _)| self.seen_from_above(cell)))
    }

    /// Its piece's letter, or else its own name.
    fn label(&self, picture: &mut Picture, centre: Point, site: usize) {
        let name = || self.painter.puzzle.board[site].name.clone();
        let label = self.owners[site].map_or_else(name, |owner| self.letters[owner].to_string());
        if !label.trim().is_empty() {
            picture.text(centre, size_within(&label, 14.0, 0.7 * UNIT), BOLD, &label);
        }
    }

    pub(super) fn sphere_layer(&self, sites: &[(Cell, usize)], (origin, end): (Point, Point)) -> Picture {
        let mut picture = Picture::new(end.0 - origin.0, end.1 - origin.1);
        let centre = |cell: Cell| {
            let (x, y) = self.seen_from_above(cell);
            (x - origin.0, y - origin.1)
        };
        let mut rods = String::new();
        for &(cell, site) in sites.iter().filter(|&&(_, site)| self.owners[site].is_some()) {
            let is_joined =
                |&next: &Cell| next[0] == cell[0] && next > cell && self.owner(next) == self.owners[site];
            rods.extend(
                self.grid
                    .neighbours(cell)
                    .filter(is_joined)
                    .map(|next| polyline([centre(cell), centre(next)])),
            );
        }
        picture.stroke(&rods, INK, UNIT / 4.0, "");
        for &(cell, site) in sites {
            let colour = shade(self.colour(site), 1.0);
            picture.circle(
                centre(cell),
                0.39 * UNIT,
                &format!(r#"fill="{colour}" stroke="{INK}" stroke-width="1.5""#),
            );
            self.label(&mut picture, centre(cell), site);
        }
        picture
    }

    pub(super) fn stack(&self) -> Picture {
        let place = |cell: Cell| project(position(self.grid, cell));
        let (origin, end) = frame_of_discs(self.sites.iter().map(|&(cell, _)| place(cell).0));
        let mut picture = Picture::new(end.0 - origin.0, end.1 - origin.1);
        let mut spheres: Vec<_> = self.shown().map(|(cell, site)| (place(cell), site)).collect();
        spheres.sort_by(|a, b| a.0.1.total_cmp(&b.0.1));
        for (((x, y), _), site) in spheres {
            let x = x - origin.0;
            let y = y - origin.1;
            let [dark, light] = [0.8, 1.0].map(|light| shade(self.colour(site), light));
            picture.circle((x, y), UNIT / 2.0, &format!(r#"fill="{dark}" stroke="{INK}""#));
            picture.circle((x - 0.06 * UNIT, y - 0.07 * UNIT), 0.38 * UNIT, &format!(r#"fill="{light}""#));
        }
        picture
    }
}
