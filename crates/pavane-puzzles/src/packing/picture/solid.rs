//! Cubes, prisms and tetrahedra in space, painted from back to front.
//!
//! Corners have whole coordinates, so a face or an edge is known by the sum of its corners.

use foldhash::{HashMap, HashSet};

use super::layer::HALF_TRIANGLE;
use super::{FAINT, SINE_60, Scene, project, shade};
use crate::packing::grid::{Cell, Grid, add, is_even, subtract};
use crate::svg::{INK, Picture, frame, polyline};

/// Far enough for most interlocking pieces to show.
pub(super) const EXPLOSION: f64 = 3.0;

type Corner = [i32; 3];
type Faces = &'static [&'static [usize]];

const CUBE: Faces =
    &[&[0, 1, 3, 2], &[4, 5, 7, 6], &[0, 1, 5, 4], &[2, 3, 7, 6], &[0, 2, 6, 4], &[1, 3, 7, 5]];
const PRISM: Faces = &[&[0, 1, 2], &[3, 4, 5], &[0, 1, 4, 3], &[1, 2, 5, 4], &[2, 0, 3, 5]];
const TETRAHEDRON: Faces = &[&[0, 1, 2], &[0, 1, 3], &[0, 2, 3], &[1, 2, 3]];

/// A cell's corners, and each of its faces as a cycle of those.
fn polyhedron(grid: Grid, cell: Cell) -> (Vec<Corner>, Faces) {
    let cube = cell.map(|axis| axis.div_euclid(grid.block()));
    let within = cell.map(|axis| axis.rem_euclid(grid.block()) - grid.block() / 2);
    let cube_corners = (0..8).map(|bits| [bits & 1, bits >> 1 & 1, bits >> 2]);
    match grid {
        Grid::Prism => {
            let (tip, base) = if is_even(cell) { (0, 1) } else { (1, 0) };
            let corners = (0..2).flat_map(|up| [[up, tip, 1], [up, base, 0], [up, base, 2]]);
            (corners.map(|corner| add(cell, corner)).collect(), PRISM)
        }
        Grid::Rhombic => {
            let edge_end = |end: i32| within.map(|axis| if axis == 0 { end } else { axis.signum() });
            let corners = [[0; 3], within.map(|axis| axis / 2), edge_end(-1), edge_end(1)];
            (corners.map(|corner| add(cube.map(|axis| 2 * axis), corner)).to_vec(), TETRAHEDRON)
        }
        Grid::TetraOcta => {
            let is_own = |corner: &Corner| match within {
                [0, 0, 0] => add(cube, *corner).iter().sum::<i32>() % 2 == 0,
                _ => (0..3).filter(|&axis| 2 * corner[axis] - 1 != within[axis]).count() <= 1,
            };
            (cube_corners.filter(is_own).map(|corner| add(cube, corner)).collect(), TETRAHEDRON)
        }
        _ => (cube_corners.map(|corner| add(cell, corner)).collect(), CUBE),
    }
}

/// The length of a step along each axis of the corners.
fn steps(grid: Grid) -> [f64; 3] {
    match grid {
        Grid::Prism => [1.0, 2.0 * HALF_TRIANGLE * SINE_60, HALF_TRIANGLE],
        Grid::TetraOcta => [2.0; 3],
        _ => [1.0; 3],
    }
}

fn sum(corners: &[Corner]) -> Corner {
    corners.iter().copied().fold([0; 3], add)
}

struct Face {
    site: usize,
    corners: Vec<Corner>,
    /// Outwards, by the signs of its parts. That tells apart all directions that these grids have.
    normal: Corner,
    /// The middle of its cell.
    middle: [f64; 3],
}

impl Face {
    fn key(&self) -> (Corner, usize) {
        (sum(&self.corners), self.corners.len())
    }

    fn edges(&self) -> impl Iterator<Item = [Corner; 2]> {
        (0..self.corners.len())
            .map(|side| [self.corners[side], self.corners[(side + 1) % self.corners.len()]])
    }
}

fn faces(grid: Grid, cell: Cell, site: usize) -> impl Iterator<Item = Face> {
    let (all, cycles) = polyhedron(grid, cell);
    let middle = sum(&all).map(|axis| f64::from(axis) / all.len() as f64);
    cycles.iter().map(move |cycle| {
        let corners: Vec<Corner> = cycle.iter().map(|&corner| all[corner]).collect();
        let [u, v] = [1, 2].map(|other| subtract(corners[other], corners[0]));
        let normal = [0, 1, 2]
            .map(|axis| u[(axis + 1) % 3] * v[(axis + 2) % 3] - u[(axis + 2) % 3] * v[(axis + 1) % 3]);
        let outwards: f64 =
            (0..3).map(|axis| f64::from(normal[axis]) * (f64::from(corners[0][axis]) - middle[axis])).sum();
        Face { site, corners, normal: normal.map(|axis| axis.signum() * outwards.signum() as i32), middle }
    })
}

impl Scene<'_> {
    /// The faces that no cell hides, or with an `explosion`, no cell of the same piece.
    fn open_faces(&self, explosion: f64) -> Vec<Face> {
        let mut open: HashMap<_, Face> = HashMap::default();
        for face in self.shown().flat_map(|(cell, site)| faces(self.grid, cell, site)) {
            let key = (face.key(), self.owners[face.site].filter(|_| explosion > 0.0));
            if open.remove(&key).is_none() {
                open.insert(key, face);
            }
        }
        open.into_values().collect()
    }

    /// How far each piece moves.
    fn shifts(&self, explosion: f64) -> Vec<[f64; 3]> {
        let middle = |sites: &mut dyn Iterator<Item = usize>| {
            let corners: Vec<Corner> = sites
                .flat_map(|site| polyhedron(self.grid, self.painter.puzzle.board[site].cell).0)
                .collect();
            [0, 1, 2]
                .map(|axis| corners.iter().map(|it| f64::from(it[axis])).sum::<f64>() / corners.len() as f64)
        };
        let whole = middle(&mut self.shown().map(|(_, site)| site));
        let middles = self.packing.pieces.iter().map(|placed| middle(&mut placed.sites.iter().copied()));
        middles.map(|own| [0, 1, 2].map(|axis| explosion * (own[axis] - whole[axis]))).collect()
    }

    pub(super) fn solid(&self, explosion: f64) -> Picture {
        let steps = steps(self.grid);
        let shifts = (explosion > 0.0).then(|| self.shifts(explosion));
        let place = |site: usize, point: [f64; 3]| {
            let shift =
                shifts.as_ref().zip(self.owners[site]).map_or([0.0; 3], |(shifts, owner)| shifts[owner]);
            project([0, 1, 2].map(|axis| (point[axis] + shift[axis]) * steps[axis]))
        };
        let direction = |face: &Face| [0, 1, 2].map(|axis| f64::from(face.normal[axis]) / steps[axis]);
        let mut faces = self.open_faces(explosion);
        faces.retain(|face| project(direction(face)).1 > 0.0);
        let order = |face: &Face| (place(face.site, face.middle).1, face.site, face.normal);
        faces.sort_by(|a, b| order(a).partial_cmp(&order(b)).expect("depths are numbers"));

        // An edge between two faces of one piece in one plane is only a seam.
        let edge_key = |face: &Face, edge: [Corner; 2]| (self.owners[face.site], face.normal, sum(&edge));
        let mut seen = HashSet::default();
        let keys = faces.iter().flat_map(|face| face.edges().map(|edge| edge_key(face, edge)));
        let seams: HashSet<_> = keys.filter(|&key| !seen.insert(key)).collect();

        // The board's own frame keeps all packings one size.
        let extent = self.sites.iter().flat_map(|&(cell, site)| {
            polyhedron(self.grid, cell).0.into_iter().map(move |corner| place(site, corner.map(f64::from)).0)
        });
        let (origin, end) = frame(extent);
        let mut picture = Picture::new(end.0 - origin.0, end.1 - origin.1);
        for face in &faces {
            let point = |corner: Corner| {
                let (x, y) = place(face.site, corner.map(f64::from)).0;
                (x - origin.0, y - origin.1)
            };
            let [up, towards, right] = direction(face);
            let light = 0.76 + (0.24 * up + 0.12 * towards - 0.02 * right) / up.hypot(towards).hypot(right);
            let colour = shade(self.colour(face.site), light.min(1.0));
            picture.fill(&(polyline(face.corners.iter().copied().map(point)) + "z"), &colour);
            let [mut faint, mut strong] = [const { String::new() }; 2];
            for edge in face.edges() {
                *(if seams.contains(&edge_key(face, edge)) { &mut faint } else { &mut strong }) +=
                    &polyline(edge.map(point));
            }
            picture.stroke(&faint, INK, 1.0, FAINT);
            picture.stroke(&strong, INK, 1.6, "");
        }
        picture
    }
}
