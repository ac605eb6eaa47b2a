//! Each grid in a few lines: its cells, which of them touch, and its symmetries.

use super::{Cell, Grid, Motion};

pub(super) struct Description {
    pub grid: Grid,
    /// In the singular. Messages use the first.
    pub names: &'static [&'static str],
    /// The flat grid in which a layer is drawn.
    pub layer: Grid,
    /// The places along each side of a cube that is cut into cells, or else 1.
    pub block: i32,
    /// From a cell to its centre, and back.
    pub centre: fn(Cell) -> [i32; 3],
    pub cell_at: fn([i32; 3]) -> Cell,
    /// The same for two places just if the grid can slide from one to the other.
    pub home: fn(Cell) -> Cell,
    /// Rotations of centres that make all the others, and the reflection from left to right.
    pub turns: &'static [Motion],
    pub mirror: Motion,
    /// Cells that touch. Motions and slides make all other cells and neighbours of these.
    pub touching: &'static [[Cell; 2]],
}

const QUARTER_TURN: Motion = Motion([[1, 0, 0], [0, 0, 1], [0, -1, 0]]);
const SIXTH_TURN: Motion = Motion([[1, 0, 0], [0, 1, 1], [0, -1, 0]]);
const CUBE_TURNS: &[Motion] = &[QUARTER_TURN, Motion([[0, 1, 0], [0, 0, 1], [1, 0, 0]])];

const SQUARE: Description = Description {
    grid: Grid::Square,
    names: &["square"],
    layer: Grid::Square,
    block: 1,
    centre: |cell| cell,
    cell_at: |centre| centre,
    home: |_| [0; 3],
    turns: &[QUARTER_TURN],
    mirror: Motion([[1, 0, 0], [0, 1, 0], [0, 0, -1]]),
    touching: &[[[0, 0, 0], [0, 0, 1]]],
};

const CUBE: Description =
    Description { grid: Grid::Cube, names: &["cube", "cubic"], turns: CUBE_TURNS, ..SQUARE };

const HEXAGON: Description = Description {
    grid: Grid::Hexagon,
    names: &["hexagon", "hexagonal", "hex"],
    layer: Grid::Hexagon,
    block: 1,
    centre: |[layer, row, column]| [layer, row, (column - row) / 2],
    cell_at: |[layer, row, step]| [layer, row, 2 * step + row],
    home: |[_, row, column]| [0, 0, (row + column) & 1],
    turns: &[SIXTH_TURN],
    mirror: Motion([[1, 0, 0], [0, 1, 0], [0, -1, -1]]),
    touching: &[[[0, 0, 0], [0, 0, 2]]],
};

/// Centres and corners together stand as hexagons do that lie on their sides, three half-steps to a row.
const TRIANGLE: Description = Description {
    grid: Grid::Triangle,
    names: &["triangle", "triangular"],
    layer: Grid::Triangle,
    centre: |[layer, row, column]| [layer, column, (3 * row + 2 - ((row + column) & 1) - column) / 2],
    cell_at: |[layer, column, step]| [layer, (2 * step + column).div_euclid(3), column],
    mirror: Motion([[1, 0, 0], [0, -1, 0], [0, 1, 1]]),
    touching: SQUARE.touching,
    ..HEXAGON
};

const PRISM: Description = Description {
    grid: Grid::Prism,
    names: &["prism", "triangular-prism"],
    turns: &[SIXTH_TURN, Motion([[-1, 0, 0], [0, -1, 0], [0, 1, 1]])],
    touching: &[[[0, 0, 0], [0, 0, 1]], [[0, 0, 0], [1, 0, 0]]],
    ..TRIANGLE
};

/// Centres are the points whose coordinates have an even sum.
const SPHERE: Description = Description {
    grid: Grid::Sphere,
    names: &["sphere", "ball"],
    centre: |[layer, row, column]| [layer + row + column, row - column, layer],
    cell_at: |[x, y, z]| [z, (x - z + y) / 2, (x - z - y) / 2],
    mirror: Motion([[0, 1, 0], [1, 0, 0], [0, 0, 1]]),
    ..CUBE
};

const HEX_SPHERE: Description = Description {
    grid: Grid::HexSphere,
    names: &["hex-sphere", "hexagonal-sphere"],
    centre: |[layer, row, column]| [layer + (row + column) / 2, layer + (row - column) / 2, -row],
    cell_at: |[x, y, z]| [(x + y + z) / 2, -z, x - y],
    turns: CUBE_TURNS,
    mirror: SPHERE.mirror,
    ..HEXAGON
};

/// A tetrahedron reaches from a cube's centre to that of a face and to one edge of the face.
const RHOMBIC: Description = Description {
    grid: Grid::Rhombic,
    names: &["rhombic", "rhombic-tetrahedra"],
    block: 5,
    centre: |cell| cell.map(|axis| axis - 2),
    cell_at: |centre| centre.map(|axis| axis + 2),
    home: |cell| cell.map(|axis| axis.rem_euclid(5)),
    touching: &[[[0, 1, 2], [0, 2, 1]], [[0, 1, 2], [1, 0, 2]], [[0, 1, 2], [-1, 1, 2]]],
    ..CUBE
};

/// A cube holds a tetrahedron and four eighths of octahedra, and its neighbours are its mirror images.
const TETRA_OCTA: Description = Description {
    grid: Grid::TetraOcta,
    names: &["tetra-octa", "tetrahedra-and-octahedra"],
    block: 3,
    centre: |cell| cell.map(|axis| 2 * axis + 1),
    cell_at: |centre| centre.map(|axis| (axis - 1) / 2),
    home: |[layer, row, column]| {
        let cubes = layer.div_euclid(3) + row.div_euclid(3);
        [layer.rem_euclid(3), row.rem_euclid(3), (column + 3 * cubes).rem_euclid(6)]
    },
    touching: &[[[1, 1, 1], [0, 0, 2]], [[0, 0, 2], [0, 0, 3]]],
    ..CUBE
};

/// In the order of [`Grid`].
pub(super) static DESCRIPTIONS: [Description; 9] =
    [SQUARE, CUBE, HEXAGON, TRIANGLE, PRISM, SPHERE, HEX_SPHERE, RHOMBIC, TETRA_OCTA];
