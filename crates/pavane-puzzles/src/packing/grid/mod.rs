//! The grids. All that differs between them is in a [description](descriptions), and the rest follows from it.
//!
//! A cell is named by where it stands in a drawing. Its *centre* is in coordinates in which each rotation and
//! reflection is a matrix of whole numbers.

mod descriptions;
mod motion;
#[cfg(test)]
mod tests;

use std::array::from_fn;
use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;
use std::str::FromStr;
use std::sync::OnceLock;

use descriptions::{DESCRIPTIONS, Description};
pub(super) use motion::Motion;

use crate::error::bail;
use crate::{Error, Result};

/// A cell, as `[layer, row, column]` of a drawing.
///
/// Hexagons stand where `row + column` is even. A triangle points up there, and down elsewhere.
pub type Cell = [i32; 3];

/// The kind of cell that boards and pieces are made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grid {
    /// Squares in the plane.
    #[default]
    Square,
    /// Cubes in space.
    Cube,
    /// Hexagons in the plane, pointed at the top.
    Hexagon,
    /// Triangles in the plane, pointing up and down by turns.
    Triangle,
    /// Layers of triangles.
    Prism,
    /// Stacked spheres, in square layers. A sphere rests on the one in its place, and on those to the right of it,
    /// below it, and both.
    Sphere,
    /// The same stack, in layers of hexagons. A sphere rests on the one in its place and the two below it.
    HexSphere,
    /// Cubes cut into 24 tetrahedra. Each is a block of 5x5x5 places, as in BurrTools.
    Rhombic,
    /// Tetrahedra, and octahedra in eighths. Each cube of five cells is a block of 3x3x3 places, as in BurrTools.
    TetraOcta,
}

/// What follows from a description.
struct Lattice {
    motions: Vec<Motion>,
    /// Each cell that is its own home, with the steps to its neighbours.
    homes: Vec<(Cell, Vec<Cell>)>,
}

impl Lattice {
    fn new(grid: Grid) -> Self {
        let description = grid.description();
        let motions = motion::generated(description.turns, description.mirror);
        let mut steps: BTreeMap<Cell, BTreeSet<Cell>> = BTreeMap::new();
        for &motion in &motions {
            for pair in description.touching {
                let [a, b] = pair.map(|cell| grid.apply(motion, cell));
                steps.entry(grid.home(a)).or_default().insert(subtract(b, a));
                steps.entry(grid.home(b)).or_default().insert(subtract(a, b));
            }
        }
        let clockwise = |steps: BTreeSet<Cell>| {
            let mut steps = Vec::from_iter(steps);
            steps.sort_by_key(|&[layer, row, column]| {
                (layer != 0, f64::from(column).atan2(f64::from(-row)).rem_euclid(TAU).to_bits())
            });
            steps
        };
        Self { motions, homes: steps.into_iter().map(|(home, steps)| (home, clockwise(steps))).collect() }
    }
}

impl Grid {
    fn description(self) -> &'static Description {
        &DESCRIPTIONS[self as usize]
    }

    fn lattice(self) -> &'static Lattice {
        static LATTICES: [OnceLock<Lattice>; DESCRIPTIONS.len()] =
            [const { OnceLock::new() }; DESCRIPTIONS.len()];
        LATTICES[self as usize].get_or_init(|| Lattice::new(self))
    }

    /// What a file's `grid:` line calls it.
    pub fn name(self) -> &'static str {
        self.description().names[0]
    }

    /// Whether it has layers.
    pub fn is_solid(self) -> bool {
        self.layer() != self
    }

    pub(super) fn is_spheres(self) -> bool {
        matches!(self, Self::Sphere | Self::HexSphere)
    }

    /// The flat grid in which a layer is drawn.
    pub(super) fn layer(self) -> Self {
        self.description().layer
    }

    /// The places along each side of a cube that is cut into cells, or else 1.
    pub(super) fn block(self) -> i32 {
        self.description().block
    }

    /// Every rotation and reflection, the identity first and the rotations before the reflections.
    pub(super) fn motions(self) -> &'static [Motion] {
        &self.lattice().motions
    }

    /// The reflection from left to right.
    pub(super) fn mirror(self) -> Motion {
        self.description().mirror
    }

    pub(super) fn centre(self, cell: Cell) -> [i32; 3] {
        (self.description().centre)(cell)
    }

    pub(super) fn cell_at(self, centre: [i32; 3]) -> Cell {
        (self.description().cell_at)(centre)
    }

    /// Where a motion takes a cell.
    pub(super) fn apply(self, motion: Motion, cell: Cell) -> Cell {
        self.cell_at(motion.apply(self.centre(cell)))
    }

    /// The place near the origin that `cell` can slide to.
    pub(super) fn home(self, cell: Cell) -> Cell {
        (self.description().home)(cell)
    }

    /// Whether the whole grid can slide by this much.
    pub(super) fn slides(self, shift: Cell) -> bool {
        self.home(shift) == [0; 3]
    }

    fn steps(self, cell: Cell) -> Option<&'static [Cell]> {
        let home = self.home(cell);
        self.lattice().homes.iter().find(|known| known.0 == home).map(|known| &known.1[..])
    }

    /// Whether a cell stands in this place.
    pub(super) fn has(self, cell: Cell) -> bool {
        (self.is_solid() || cell[0] == 0) && self.steps(cell).is_some()
    }

    /// The cells that touch `cell`: those in its layer first, clockwise from the top.
    pub(super) fn neighbours(self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.steps(cell).unwrap_or_default().iter().map(move |&step| add(cell, step))
    }

    /// Whether the sums of the coordinates colour it like a chessboard.
    pub(super) fn is_chequered(self) -> bool {
        self.lattice().homes.iter().flat_map(|home| &home.1).all(|step| step.iter().sum::<i32>() % 2 != 0)
    }

    /// Whether shapes of another grid can lie in this one.
    pub(super) fn holds(self, other: Self) -> bool {
        let is_stacked = self.layer() == other && self.block() == 1;
        self == other || is_stacked || (self.is_spheres() && other.as_spheres().is_some())
    }

    /// A cell of a grid that this one [holds](Self::holds), as one of its own.
    pub(super) fn take(self, from: Self, cell: Cell) -> Cell {
        from.as_spheres().filter(|_| self.is_spheres()).map_or(cell, |from| self.cell_at(from.centre(cell)))
    }

    /// The stack of spheres that has its cells in the same places.
    pub(super) fn as_spheres(self) -> Option<Self> {
        [Self::Sphere, Self::HexSphere]
            .into_iter()
            .find(|&spheres| [spheres, spheres.layer()].contains(&self))
    }
}

impl FromStr for Grid {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let plain = name.trim().to_ascii_lowercase().replace([' ', '_'], "-");
        let is_named = |it: &&Description| it.names.contains(&plain.trim_end_matches('s'));
        let Some(description) = DESCRIPTIONS.iter().find(is_named) else {
            let names = DESCRIPTIONS.each_ref().map(|it| it.names[0]).join(", ");
            bail!("there is no grid `{}`: they are {names}", name.trim());
        };
        Ok(description.grid)
    }
}

pub(super) fn is_even([_, row, column]: Cell) -> bool {
    (row + column) % 2 == 0
}

pub(super) fn add(a: Cell, b: Cell) -> Cell {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

pub(super) fn subtract(a: Cell, b: Cell) -> Cell {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

/// The least and the greatest coordinate on each axis.
pub(super) fn bounds(cells: impl Iterator<Item = Cell>) -> (Cell, Cell) {
    let widened = |(least, most): (Cell, Cell), (cell, _): (Cell, Cell)| {
        (from_fn(|axis| least[axis].min(cell[axis])), from_fn(|axis| most[axis].max(cell[axis])))
    };
    cells.map(|cell| (cell, cell)).reduce(widened).unwrap_or_default()
}
