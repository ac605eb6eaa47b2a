//! Shapes, and the ways in which they can lie on a grid.

use std::collections::BTreeSet;

use super::grid::{Cell, Grid, Motion, add, subtract};

/// Cells with a colour each, in reading order and slid home, so that equal shapes compare equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Shape(pub(super) Vec<(Cell, u8)>);

impl Shape {
    pub(super) fn new(grid: Grid, cells: impl IntoIterator<Item = (Cell, u8)>) -> Self {
        // One number sorts much faster than four.
        let pack = |(cell, colour): (Cell, u8)| {
            cell.iter().fold(0, |key, &axis| key << 32 | u128::from((axis ^ i32::MIN) as u32)) << 32
                | u128::from(colour)
        };
        let cell_of = |key: u128| [96, 64, 32].map(|shift| (key >> shift) as i32 ^ i32::MIN);
        let mut keys: Vec<u128> = cells.into_iter().map(pack).collect();
        keys.sort_unstable();
        let shift = keys.first().map_or([0; 3], |&first| subtract(grid.home(cell_of(first)), cell_of(first)));
        Self(keys.into_iter().map(|key| (add(cell_of(key), shift), key as u8)).collect())
    }

    pub(super) fn plain(grid: Grid, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self::new(grid, cells.into_iter().map(|cell| (cell, 0)))
    }

    pub(super) fn moved(&self, grid: Grid, motion: Motion) -> Self {
        Self::new(grid, self.0.iter().map(|&(cell, colour)| (grid.apply(motion, cell), colour)))
    }

    /// The different ways in which the shape can lie, sorted. A flip without turning is left to right.
    pub(super) fn orientations(&self, grid: Grid, turn: bool, flip: bool) -> Vec<Self> {
        let mut all = BTreeSet::from([self.clone()]);
        all.extend(flip.then(|| self.moved(grid, grid.mirror())));
        if turn {
            let rotations = &grid.motions()[..grid.motions().len() / 2];
            let turned = |shapes: &BTreeSet<Self>| -> BTreeSet<Self> {
                shapes
                    .iter()
                    .flat_map(|shape| rotations.iter().map(|&motion| shape.moved(grid, motion)))
                    .collect()
            };
            all = turned(&all);
            let twins = all.iter().filter_map(|shape| shape.twin(grid)).filter(|twin| !all.contains(twin));
            all.extend(turned(&twins.collect()));
        }
        all.into_iter().collect()
    }

    /// Spheres after half a turn about the upright of hexagonal layers. That is no symmetry of the stack, but it
    /// suits every third layer. A shape that lies in one such layer gains by it.
    fn twin(&self, grid: Grid) -> Option<Self> {
        let first = grid.centre(self.0.first().filter(|_| grid.is_spheres())?.0);
        let turned = |&(cell, colour): &(Cell, u8)| {
            let centre = subtract(grid.centre(cell), first);
            let height: i32 = centre.iter().sum();
            (height % 3 == 0).then(|| (grid.cell_at(centre.map(|axis| 2 * height / 3 - axis)), colour))
        };
        Some(Self::new(grid, self.0.iter().map(turned).collect::<Option<Vec<_>>>()?))
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> + Clone {
        self.0.iter().map(|&(cell, _)| cell)
    }
}
