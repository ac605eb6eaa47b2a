//! Pieces on boards.

use fastrand::Rng;
use pavane::ItemKind;
use pavane_puzzles::packing::{Need, Packer, Puzzle};

use super::model::{Item, Model};
use super::shapes::{edges_of, grid, pairs, sample};

fn puzzle(pieces: &str, board: &str, copies: usize) -> Puzzle {
    let mut puzzle = Puzzle::named(pieces, board).expect("the pieces are built in");
    for piece in &mut puzzle.pieces {
        piece.copies = copies..=copies;
    }
    puzzle
}

fn model(puzzle: &Puzzle, is_kept: impl Fn(ItemKind) -> bool) -> Model {
    Model::of(&Packer::new(puzzle).expect("the board is small").problem(), is_kept)
}

/// So many copies of each piece.
pub fn packing(pieces: &str, board: &str, copies: usize) -> Model {
    model(&puzzle(pieces, board, copies), |_| true)
}

/// Any number of copies of one piece.
pub fn tiling(piece: &str, board: &str) -> Model {
    let mut puzzle = puzzle(piece, board, 0);
    puzzle.pieces[0].copies = 0..=puzzle.board.len();
    model(&puzzle, |kind| kind == ItemKind::ONCE)
}

pub fn pentominoes_round_a_hole() -> Model {
    let mut puzzle = puzzle("pentominoes", "8x8", 1);
    puzzle.mark("r4-5c4-5", Need::Blocked).expect("the cells are on the board");
    model(&puzzle, |_| true)
}

/// Dominoes on a board that lacks two opposite corners.
pub fn mutilated(side: usize, _: &mut Rng) -> Model {
    let mut model = Model::default();
    for (one, other) in edges_of(&grid(side)) {
        if one != 0 && other != side * side - 1 {
            model.option([('C', one, 0), ('C', other, 0)]);
        }
    }
    model
}

/// The cells under each placement of a rectangle on a square board.
pub fn rectangles(side: usize, height: usize, width: usize, kind: char) -> impl Iterator<Item = Vec<Item>> {
    let corners = pairs((side + 1).saturating_sub(height), (side + 1).saturating_sub(width));
    corners.map(move |(top, left)| pairs(height, width).map(|(y, x)| (kind, top + y, left + x)).collect())
}

/// Squares of any size.
pub fn squares(side: usize, _: &mut Rng) -> Model {
    let mut model = Model::default();
    for cells in (1..=side).flat_map(|size| rectangles(side, size, size, 'C')) {
        model.option(cells);
    }
    model
}

/// One square of side 1, two of side 2, and so on.
pub fn partridge(order: usize, _: &mut Rng) -> Model {
    let mut model = Model::default();
    for size in 1..=order {
        model.bound(('S', size, 0), size, size);
        for cells in rectangles(order * (order + 1) / 2, size, size, 'C') {
            model.option([('S', size, 0)]).and(cells);
        }
    }
    model
}

/// A sheet that was cut into panels, which may be turned, is to be put together again.
pub fn panels(side: usize, rng: &mut Rng) -> Model {
    let mut panels = vec![[side, side]];
    while panels.len() < side {
        panels.sort_by_key(|panel| panel[0] * panel[1]);
        let mut panel = panels.pop().expect("there is a panel");
        panel.sort_unstable();
        let cut = rng.usize(panel[1].div_ceil(4)..=panel[1] / 2);
        panels.extend([[panel[0], cut], [panel[0], panel[1] - cut]]);
    }
    let mut model = Model::default();
    for (index, &[height, width]) in panels.iter().enumerate() {
        let turned = rectangles(side, width, height, 'C').filter(|_| height != width);
        for cells in rectangles(side, height, width, 'C').chain(turned) {
            model.option([('P', index, 0)]).and(cells);
        }
    }
    model
}

/// The fleets of the game Battleship that avoid the shots so far, a third of the sea.
pub fn fleets(side: usize, rng: &mut Rng) -> Model {
    let missed = sample(side * side, side * side / 3, rng);
    let mut model = Model::default();
    for (ship, length) in [5, 4, 3, 3, 2, 2].into_iter().enumerate() {
        model.bound(('S', ship, 0), 1, 1);
        for cells in rectangles(side, 1, length, 'c').chain(rectangles(side, length, 1, 'c')) {
            if cells.iter().all(|&(_, y, x)| !missed.contains(&(y * side + x))) {
                model.option([('S', ship, 0)]).and(cells);
            }
        }
    }
    model
}

/// Square tiles whose edges must match in one of six colours. Colour 0 is the border.
pub fn edge_matching(side: usize, rng: &mut Rng) -> Model {
    let edges = |(y, x): (usize, usize)| [('h', y, x), ('v', x + 1, y), ('h', y + 1, x), ('v', x, y)];
    let is_border = |edge: Item| edge.1.is_multiple_of(side);
    let colours: Vec<usize> = (0..2 * (side + 1) * side).map(|_| rng.usize(1..=6)).collect();
    let colour = |edge: Item| {
        if is_border(edge) { 0 } else { colours[2 * (edge.1 * side + edge.2) + usize::from(edge.0 == 'h')] }
    };
    let mut model = Model::default();
    for (tile, home) in pairs(side, side).enumerate() {
        for (place, turn) in pairs(side, side).flat_map(|place| (0..4).map(move |turn| (place, turn))) {
            let mut sides = edges(home).map(colour);
            sides.rotate_left(turn);
            let painted = edges(place).into_iter().zip(sides);
            if painted.clone().all(|(edge, colour)| is_border(edge) == (colour == 0)) {
                model.option([('T', tile, 0), ('P', place.0, place.1)]).paint(painted.filter(|it| it.1 != 0));
            }
        }
    }
    model
}
