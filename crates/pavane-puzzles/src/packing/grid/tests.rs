//! Each description against the geometry that it stands for.

use super::{Cell, DESCRIPTIONS, Grid};

fn cells_near_the_origin(grid: Grid) -> impl Iterator<Item = Cell> {
    let places = (0..14 * 14 * 14).map(|index| [index / 196 - 7, index / 14 % 14 - 7, index % 14 - 7]);
    places.filter(move |&cell| grid.has(cell))
}

#[test]
fn grids_have_their_motions_and_neighbours() {
    let expected = [(8, 4), (48, 6), (12, 6), (12, 3), (24, 5), (48, 12), (48, 12), (48, 4), (48, 4)];
    for (index, (description, (motions, neighbours))) in DESCRIPTIONS.iter().zip(expected).enumerate() {
        let grid = description.grid;
        assert_eq!((grid as usize, grid.name().parse()), (index, Ok(grid)));
        assert_eq!(grid.motions().iter().filter(|motion| motion.reflects()).count(), motions / 2, "{grid:?}");
        assert_eq!(grid.motions().len(), motions, "{grid:?}");
        for cell in cells_near_the_origin(grid).step_by(5) {
            assert_eq!(grid.cell_at(grid.centre(cell)), cell, "{grid:?}");
            assert_eq!(grid.neighbours(cell).count(), neighbours, "{grid:?}");
            for &motion in grid.motions() {
                let around: Vec<Cell> = grid.neighbours(grid.apply(motion, cell)).collect();
                assert!(
                    grid.neighbours(cell).all(|next| around.contains(&grid.apply(motion, next))),
                    "{grid:?}"
                );
            }
        }
    }
}

#[test]
fn spheres_touch_where_the_drawings_say() {
    let under = |grid: Grid| {
        let mut cells: Vec<Cell> = grid.neighbours([1, 0, 0]).filter(|cell| cell[0] == 0).collect();
        cells.sort_unstable();
        cells
    };
    assert_eq!(under(Grid::Sphere), [[0, 0, 0], [0, 0, 1], [0, 1, 0], [0, 1, 1]]);
    assert_eq!(under(Grid::HexSphere), [[0, 0, 0], [0, 1, -1], [0, 1, 1]]);
}

#[test]
fn both_ways_to_draw_spheres_have_one_handedness() {
    let axes = |grid: Grid, steps: [Cell; 3]| super::Motion(steps.map(|step| grid.centre(step))).reflects();
    let square = axes(Grid::Sphere, [[1, 0, 0], [0, 1, 0], [0, 0, 1]]);
    assert_eq!(square, axes(Grid::HexSphere, [[1, 0, 0], [0, 1, 1], [0, 0, 2]]));
}
