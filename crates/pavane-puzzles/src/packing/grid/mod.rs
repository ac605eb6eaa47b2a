//! The four grids: their cells, neighbours, rotations and reflections.
//!
//! A cell is named by where it stands in a drawing. Each grid also has lattice coordinates in which every
//! rotation and reflection just permutes and negates the three axes.

use std::str::FromStr;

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
}

/// A rotation or a reflection about the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Motion {
    axes: [usize; 3],
    signs: [i32; 3],
    pub(super) reflects: bool,
}

impl Motion {
    /// The motion that does `first`, and then this one.
    pub(super) fn after(self, first: Self) -> Self {
        let signs = [0, 1, 2].map(|axis| self.signs[axis] * first.signs[self.axes[axis]]);
        Self {
            axes: self.axes.map(|axis| first.axes[axis]),
            signs,
            reflects: self.reflects != first.reflects,
        }
    }
}

impl Grid {
    /// Every rotation and reflection, the identity first and the rotations before the reflections.
    pub(super) fn motions(self) -> Vec<Motion> {
        let orders = [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 2, 1], [1, 0, 2], [2, 1, 0]];
        let mut motions = Vec::new();
        for (index, axes) in orders.into_iter().enumerate() {
            for negated in 0..8u32 {
                let signs = [0, 1, 2].map(|axis| 1 - 2 * (negated >> axis & 1) as i32);
                let odd_order = index >= 3;
                let odd_signs = negated.count_ones() % 2 == 1;
                let (belongs, reflects) = match self {
                    Self::Cube => (true, odd_order != odd_signs),
                    Self::Square => (axes[0] == 0 && signs[0] == 1, odd_order != odd_signs),
                    Self::Hexagon | Self::Triangle => (negated % 7 == 0, odd_order),
                };
                if belongs {
                    motions.push(Motion { axes, signs, reflects });
                }
            }
        }
        motions.sort_by_key(|motion| motion.reflects);
        motions
    }

    /// Where a motion takes a cell.
    pub(super) fn apply(self, motion: Motion, cell: Cell) -> Cell {
        let [_, row, column] = cell;
        let lattice = match self {
            Self::Square | Self::Cube => cell,
            Self::Hexagon => [(column - row) / 2, row, -(column + row) / 2],
            // Twice the number of the strip in each direction, offset so that the origin is a corner.
            Self::Triangle => {
                [2 * (column + row).div_euclid(2) - 1, 1 - 2 * (column - row + 1).div_euclid(2), 1 - 2 * row]
            }
        };
        let [a, b, c] = [0, 1, 2].map(|axis| motion.signs[axis] * lattice[motion.axes[axis]]);
        match self {
            Self::Square | Self::Cube => [a, b, c],
            Self::Hexagon => [0, b, 2 * a + b],
            Self::Triangle => [0, (1 - c) / 2, (a - b) / 2 + 1],
        }
    }

    /// The cell at or beside the origin that `cell` can slide to.
    pub(super) fn home(self, cell: Cell) -> Cell {
        [0, 0, i32::from(self == Self::Triangle && !is_even(cell))]
    }

    /// The cells that share a side with `cell`. In the plane they go clockwise.
    pub(super) fn neighbours(self, cell: Cell) -> impl Iterator<Item = Cell> {
        const AROUND: [Cell; 6] = [[0, -1, 0], [0, 0, 1], [0, 1, 0], [0, 0, -1], [-1, 0, 0], [1, 0, 0]];
        let steps: &[Cell] = match self {
            Self::Square => &AROUND[..4],
            Self::Cube => &AROUND,
            Self::Hexagon => &[[0, -1, 1], [0, 0, 2], [0, 1, 1], [0, 1, -1], [0, 0, -2], [0, -1, -1]],
            Self::Triangle if is_even(cell) => &[[0, 0, 1], [0, 1, 0], [0, 0, -1]],
            Self::Triangle => &[[0, -1, 0], [0, 0, 1], [0, 0, -1]],
        };
        steps.iter().map(move |&step| add(cell, step))
    }
}

pub(super) fn is_even([_, row, column]: Cell) -> bool {
    (row + column) % 2 == 0
}

pub(super) fn add(a: Cell, b: Cell) -> Cell {
    [0, 1, 2].map(|axis| a[axis] + b[axis])
}

pub(super) fn subtract(a: Cell, b: Cell) -> Cell {
    [0, 1, 2].map(|axis| a[axis] - b[axis])
}

/// The least and the greatest coordinate on each axis.
pub(super) fn bounds(cells: impl Iterator<Item = Cell> + Clone) -> (Cell, Cell) {
    let along = |axis: usize| cells.clone().map(move |cell| cell[axis]);
    (
        [0, 1, 2].map(|axis| along(axis).min().unwrap_or(0)),
        [0, 1, 2].map(|axis| along(axis).max().unwrap_or(0)),
    )
}

/// Cells with a colour each, in reading order and slid home, so that equal shapes compare equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Shape(pub(super) Vec<(Cell, u8)>);

impl Shape {
    pub(super) fn new(grid: Grid, mut cells: Vec<(Cell, u8)>) -> Self {
        cells.sort_unstable();
        if let Some(&(first, _)) = cells.first() {
            let shift = subtract(grid.home(first), first);
            for (cell, _) in &mut cells {
                *cell = add(*cell, shift);
            }
        }
        Self(cells)
    }

    pub(super) fn plain(grid: Grid, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self::new(grid, cells.into_iter().map(|cell| (cell, 0)).collect())
    }

    pub(super) fn moved(&self, grid: Grid, motion: Motion) -> Self {
        Self::new(grid, self.0.iter().map(|&(cell, colour)| (grid.apply(motion, cell), colour)).collect())
    }

    /// The different ways in which the shape can lie, sorted. A flip without turning is left to right.
    pub(super) fn orientations(&self, grid: Grid, turn: bool, flip: bool) -> Vec<Self> {
        let mut all = vec![self.clone()];
        if flip {
            all.push(Self::new(
                grid,
                self.0.iter().map(|&([l, r, c], colour)| ([l, r, -c], colour)).collect(),
            ));
        }
        if turn {
            let rotations = grid.motions().into_iter().filter(|motion| !motion.reflects);
            all =
                rotations.flat_map(|motion| all.iter().map(move |shape| shape.moved(grid, motion))).collect();
        }
        all.sort_unstable();
        all.dedup();
        all
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> + Clone {
        self.0.iter().map(|&(cell, _)| cell)
    }
}

impl FromStr for Grid {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match name.trim().to_ascii_lowercase().trim_end_matches('s') {
            "square" => Self::Square,
            "cube" | "cubic" => Self::Cube,
            "hexagon" | "hexagonal" | "hex" => Self::Hexagon,
            "triangle" | "triangular" => Self::Triangle,
            _ => bail!("there is no grid `{}`: choose square, cube, hexagon or triangle", name.trim()),
        })
    }
}
