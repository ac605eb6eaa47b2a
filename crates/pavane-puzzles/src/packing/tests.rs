//! Pruning and the beam search on every grid, against a search that lays pieces one by one.

use std::collections::BTreeSet;

use fastrand::Rng;
use pavane::{Limits, Settings};

use super::grid::{add, subtract};
use super::loose::Loose;
use super::model::{Model, Purpose};
use super::placements::Placements;
use super::shape::Shape;
use super::{Cell, Grid, Need, Packer, Piece, Puzzle, Site};

const GRIDS: [Grid; 9] = [
    Grid::Square,
    Grid::Cube,
    Grid::Hexagon,
    Grid::Triangle,
    Grid::Prism,
    Grid::Sphere,
    Grid::HexSphere,
    Grid::Rhombic,
    Grid::TetraOcta,
];

/// Pieces that are grown one beside another, on a board of their cells and of some that may stay empty.
fn planted(grid: Grid, pieces: usize, spare: usize, rng: &mut Rng) -> Puzzle {
    let seed = (0..27).map(|index| [index / 9, index / 3 % 3, index % 3]).find(|&cell| grid.has(cell));
    let mut cells: Vec<Cell> = seed.into_iter().collect();
    let mut grow = |from: usize, rng: &mut Rng| {
        let around = cells[from..].iter().flat_map(|&cell| grid.neighbours(cell));
        let free: Vec<Cell> = around.filter(|cell| !cells.contains(cell)).collect();
        // Early cells are favoured, which keeps the board compact.
        cells.extend(free.get(rng.usize(..free.len().clamp(1, 4))));
        cells.len()
    };
    let mut ends = vec![0];
    for index in 0..pieces {
        let mut end = if index == 0 { 1 } else { grow(0, rng) };
        for _ in 0..rng.usize(2..5) {
            end = grow(ends[index], rng);
        }
        ends.push(end);
    }
    for _ in 0..spare {
        grow(0, rng);
    }
    let optional_halves = if spare > 0 { rng.usize(1..=2) } else { 0 };
    let mut site = |(index, &cell): (usize, &Cell)| {
        let is_optional = index >= ends[pieces] || rng.usize(..2) < optional_halves;
        Site::new(cell, if is_optional { Need::Optional } else { Need::Required })
    };
    Puzzle {
        grid,
        board: cells.iter().enumerate().map(&mut site).collect(),
        pieces: ends.windows(2).map(|ends| Piece::new("", cells[ends[0]..ends[1]].iter().copied())).collect(),
        ..Puzzle::default()
    }
}

/// A packing, as the cells of each piece.
type Tiling = BTreeSet<BTreeSet<Cell>>;

/// Every packing of a puzzle with one copy of each piece.
fn tilings(puzzle: &Puzzle) -> BTreeSet<Tiling> {
    let grid = puzzle.grid;
    let board: BTreeSet<Cell> = puzzle.board.iter().map(|site| site.cell).collect();
    let mut partial = BTreeSet::from([Tiling::new()]);
    for piece in &puzzle.pieces {
        let mut places = BTreeSet::new();
        for shape in Shape::new(grid, piece.cells.clone()).orientations(grid, true, piece.flips(grid)) {
            for shift in board.iter().map(|&cell| subtract(cell, shape.0[0].0)) {
                let cells: BTreeSet<Cell> = shape.cells().map(|cell| add(cell, shift)).collect();
                places.extend((grid.slides(shift) && cells.is_subset(&board)).then_some(cells));
            }
        }
        let mut next = BTreeSet::new();
        for tiling in &partial {
            for place in places.iter().filter(|place| tiling.iter().all(|laid| laid.is_disjoint(place))) {
                next.insert(tiling.iter().chain([place]).cloned().collect());
            }
        }
        partial = next;
    }
    let required = || puzzle.board.iter().filter(|site| site.need == Need::Required);
    partial.retain(|tiling| required().all(|site| tiling.iter().any(|laid| laid.contains(&site.cell))));
    partial
}

#[test]
fn pruned_models_keep_every_packing() {
    let mut rng = Rng::with_seed(1);
    let limits = Limits::start(&Settings::default());
    for grid in GRIDS {
        let mut lost_placements = 0;
        let mut lost_items = 0;
        for round in 0..20 {
            let puzzle = planted(grid, 3, round % 3, &mut rng);
            let count = Packer::new(&puzzle).unwrap().count(&Settings::default()).complete().unwrap();
            let expected = tilings(&puzzle).len();
            assert!(expected > 0 && count == expected.into(), "{count} for {expected}: {puzzle:?}");
            let [pruned, whole] = [Purpose::Search, Purpose::Export].map(|purpose| {
                let mut placements = Placements::new(&puzzle, &limits).unwrap();
                let model = Model::new(&puzzle, &mut placements, purpose, &limits).unwrap();
                (placements.all.len(), model.problem.items().count())
            });
            lost_placements += usize::from(pruned.0 < whole.0);
            lost_items += usize::from(pruned.1 < whole.1);
        }
        assert!(lost_placements > 2 && lost_items > 0, "{grid:?}: {lost_placements}, {lost_items}");
    }
}

#[test]
fn the_beam_finds_only_packings() {
    let mut rng = Rng::with_seed(2);
    let limits = Limits::start(&Settings::default());
    for grid in GRIDS {
        let mut found = 0;
        for _ in 0..15 {
            let puzzle = planted(grid, 2, 5, &mut rng);
            let mut placements = Placements::new(&puzzle, &limits).unwrap();
            placements.list(&puzzle, &limits).unwrap();
            let Some(chosen) = Loose::new(&puzzle, &placements).find(&limits).unwrap() else { continue };
            let cells = |sites: &[usize]| sites.iter().map(|&site| puzzle.board[site].cell).collect();
            let tiling: Tiling =
                placements.placed(chosen.into_iter()).iter().map(|it| cells(&it.sites)).collect();
            assert!(tilings(&puzzle).contains(&tiling), "{puzzle:?}");
            found += 1;
        }
        assert!(found > 3, "{grid:?}: {found}");
    }
}

#[test]
fn the_beam_fills_most_of_a_large_board() {
    let puzzle: Puzzle = "pieces: pentominoes 10\nboard: 27x27\noptional: all".parse().unwrap();
    let limits = Limits::start(&Settings::default());
    let mut placements = Placements::new(&puzzle, &limits).unwrap();
    assert!(Model::new(&puzzle, &mut placements, Purpose::Search, &limits).unwrap().is_loose);
    let chosen = Loose::new(&puzzle, &placements).find(&limits).unwrap().unwrap();
    let placed = placements.placed(chosen.into_iter());
    assert_eq!(placed.iter().flat_map(|placed| &placed.sites).collect::<BTreeSet<_>>().len(), 600);
    assert!((0..12).all(|piece| placed.iter().filter(|placed| placed.piece == piece).count() == 10));
}
