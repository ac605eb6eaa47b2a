//! Packings as SVG: outlined pieces, and for solids an isometric view beside the layers.

use super::grid::{Cell, Grid, add, is_even};
use super::paint::{PALETTE, Painter};
use super::{Need, Packing};
use crate::svg::{INK, Picture, Point, frame, polyline};

/// The side of a square, and the width of a hexagon.
const UNIT: f64 = 36.0;
const SINE_60: f64 = 0.866_025_403_784_438_6;
const FAINT: &str = r#" stroke-opacity=".14""#;

fn shade([red, green, blue]: [u8; 3], light: f64) -> String {
    let [red, green, blue] = [red, green, blue].map(|channel| (f64::from(channel) * light) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// A cell's corners, clockwise, so that side `i` faces its neighbour `i`.
fn corners(grid: Grid, cell: Cell) -> Vec<Point> {
    let row = f64::from(cell[1]);
    let column = f64::from(cell[2]);
    let (steps, width, height): (&[Point], f64, f64) = match grid {
        Grid::Square | Grid::Cube => (&[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)], 1.0, 1.0),
        Grid::Hexagon => {
            const THIRD: f64 = 1.0 / 3.0;
            (
                &[(1.0, 0.0), (2.0, THIRD), (2.0, 1.0), (1.0, 1.0 + THIRD), (0.0, 1.0), (0.0, THIRD)],
                0.5,
                SINE_60,
            )
        }
        Grid::Triangle if is_even(cell) => (&[(1.0, 0.0), (2.0, 1.0), (0.0, 1.0)], 0.7, 1.4 * SINE_60),
        Grid::Triangle => (&[(0.0, 0.0), (2.0, 0.0), (1.0, 1.0)], 0.7, 1.4 * SINE_60),
    };
    steps.iter().map(|(x, y)| ((column + x) * width * UNIT, (row + y) * height * UNIT)).collect()
}

/// One packing, ready to draw.
struct Scene<'a> {
    painter: &'a Painter<'a>,
    packing: &'a Packing,
    owners: Vec<Option<usize>>,
    colours: Vec<usize>,
}

impl Painter<'_> {
    /// One packing as an SVG file, or several as a contact sheet.
    pub fn svg(&self, packings: &[Packing]) -> String {
        let draw = |packing| {
            Scene { painter: self, packing, owners: self.owners(packing), colours: self.colours(packing) }
                .draw()
        };
        let pictures: Vec<Picture> = packings.iter().map(draw).collect();
        let aspect = pictures.first().map_or(1.0, |picture| (picture.height + UNIT) / (picture.width + UNIT));
        let columns = (1.4 * aspect * pictures.len() as f64).sqrt().round() as usize;
        let title = if self.puzzle.title.is_empty() { "Packing" } else { &self.puzzle.title };
        Picture::sheet(&pictures, columns, UNIT).finish(title)
    }
}

impl Scene<'_> {
    fn draw(&self) -> Picture {
        let least = self.painter.least;
        let most = self.painter.most;
        let sites = self.painter.puzzle.board.iter().map(|site| site.cell).zip(0..);
        let mut sites: Vec<(Cell, usize)> = sites.collect();
        sites.sort_unstable();
        let grid = self.painter.puzzle.grid;
        let frame = frame(sites.iter().flat_map(|&(cell, _)| corners(grid, cell)));
        if least[0] == most[0] {
            return self.layer(&sites, frame);
        }
        let mut layers = Vec::new();
        for sites in sites.chunk_by(|a, b| a.0[0] == b.0[0]) {
            let mut layer = self.layer(sites, frame);
            let caption = format!("layer {}", sites[0].0[0] - least[0] + 1);
            layer.text((layer.width / 2.0, layer.height + 14.0), 13.0, "", &caption);
            layer.height += 22.0;
            layers.push(layer);
        }
        let columns = if layers.len() <= 4 { 4 } else { layers.len().isqrt() + 1 };
        Picture::sheet(&[self.isometric(&sites), Picture::sheet(&layers, columns, UNIT / 2.0)], 2, UNIT)
    }

    fn owner(&self, cell: Cell) -> Option<usize> {
        self.owners[*self.painter.site_at.get(&cell)?]
    }

    fn layer(&self, sites: &[(Cell, usize)], (origin, end): (Point, Point)) -> Picture {
        let puzzle = self.painter.puzzle;
        let mut picture = Picture::new(end.0 - origin.0, end.1 - origin.1);
        let mut fills = vec![String::new(); PALETTE.len()];
        let [mut holes, mut blocked, mut seams, mut outlines] = [const { String::new() }; 4];
        let mut labels = Vec::new();
        let letters = self.painter.letters(self.packing);
        let mut labelled = vec![false; letters.len()];
        for &(cell, site) in sites {
            let points: Vec<Point> =
                corners(puzzle.grid, cell).iter().map(|p| (p.0 - origin.0, p.1 - origin.1)).collect();
            let count = points.len();
            let centre = points
                .iter()
                .fold((0.0, 0.0), |sum, p| (sum.0 + p.0 / count as f64, sum.1 + p.1 / count as f64));
            let owner = self.owners[site];
            let fill = match owner {
                Some(owner) => &mut fills[self.colours[owner]],
                None if puzzle.board[site].need == Need::Blocked && puzzle.board[site].name.is_empty() => {
                    &mut blocked
                }
                None => &mut holes,
            };
            *fill += &(polyline(points.iter().copied()) + "z");
            for (side, next) in puzzle.grid.neighbours(cell).take(count).enumerate() {
                let shared = self.painter.site_at.contains_key(&next);
                if !shared || cell < next {
                    let lines = if shared && self.owner(next) == owner { &mut seams } else { &mut outlines };
                    *lines += &polyline([points[side], points[(side + 1) % count]]);
                }
            }
            match owner {
                // Letters tie a solid piece's layers together.
                Some(owner)
                    if puzzle.grid == Grid::Cube && !std::mem::replace(&mut labelled[owner], true) =>
                {
                    labels.push((centre, letters[owner].to_string()));
                }
                None if !puzzle.board[site].name.is_empty() => {
                    labels.push((centre, puzzle.board[site].name.clone()))
                }
                _ => {}
            }
        }
        for (fill, (colour, _)) in fills.iter().zip(PALETTE) {
            picture.fill(fill, &shade(colour, 1.0));
        }
        picture.fill(&holes, "#f6f7f9");
        picture.fill(&blocked, "#454d5c");
        picture.stroke(&seams, INK, 1.0, FAINT);
        picture.stroke(&outlines, INK, 2.2, "");
        for (centre, label) in &labels {
            picture.text(*centre, 14.0, r#" font-weight="bold""#, label);
        }
        picture
    }

    /// The first layer is the bottom one. `sites` are in reading order, which is also back to front.
    fn isometric(&self, sites: &[(Cell, usize)]) -> Picture {
        let project = |[layer, row, column]: Cell| {
            (
                f64::from(column - row) * SINE_60 * UNIT,
                (f64::from(column + row) / 2.0 - f64::from(layer)) * UNIT,
            )
        };
        let vertices =
            |cell: Cell| (0..8).map(move |bits| project(add(cell, [bits & 1, bits >> 1 & 1, bits >> 2])));
        let (origin, end) = frame(sites.iter().flat_map(|&(cell, _)| vertices(cell)));
        let mut picture = Picture::new(end.0 - origin.0, end.1 - origin.1);
        let unit =
            |axis: usize, length: i32| [0, 1, 2].map(|other| if other == axis % 3 { length } else { 0 });
        for &(cell, site) in sites {
            let Some(owner) = self.owners[site] else { continue };
            let [mut seams, mut outlines] = [const { String::new() }; 2];
            for (axis, light) in [1.0, 0.88, 0.74].into_iter().enumerate() {
                let above = add(cell, unit(axis, 1));
                if self.owner(above).is_some() {
                    continue;
                }
                let points = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(u, v)| {
                    let (x, y) = project(add(above, add(unit(axis + 1, u), unit(axis + 2, v))));
                    (x - origin.0, y - origin.1)
                });
                picture.fill(&(polyline(points) + "z"), &shade(PALETTE[self.colours[owner]].0, light));
                let steps = [unit(axis + 2, -1), unit(axis + 1, 1), unit(axis + 2, 1), unit(axis + 1, -1)];
                for (side, step) in steps.into_iter().enumerate() {
                    let flush =
                        self.owner(add(cell, step)) == Some(owner) && self.owner(add(above, step)).is_none();
                    *(if flush { &mut seams } else { &mut outlines }) +=
                        &polyline([points[side], points[(side + 1) % 4]]);
                }
            }
            picture.stroke(&seams, INK, 1.0, FAINT);
            picture.stroke(&outlines, INK, 1.8, "");
        }
        picture
    }
}
