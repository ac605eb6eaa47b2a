//! Pencil puzzles, each made from a solution.

use std::collections::BTreeSet;

use fastrand::Rng;
use pavane::Settings;
use pavane_puzzles::sudoku::{Recipe, Rules};

use super::designs::completions;
use super::model::{Item, Model};
use super::shapes::{edges_of, ends_anew, grid, latin_square, moves, pairs, sample, sequences, subsets};

/// A Sudoku with boxes of this side, which keeps this percentage of a full grid.
pub fn sudoku(band: usize, percent: usize, rng: &mut Rng) -> Model {
    let side = band * band;
    let settings = Settings { seed: rng.u64(..), ..Settings::default() };
    let rules = Rules::classic(side).expect("the side is a square");
    let recipe = Recipe { clues: Some(side * side..=side * side), ..Recipe::new(rules) };
    let full = recipe.generate(1, &settings).expect("there is a grid").complete().expect("there is no limit");
    let mut clues = vec![None; side * side];
    for cell in sample(side * side, side * side * percent / 100, rng) {
        clues[cell] = Some(usize::from(full[0].cells()[cell]) - 1);
    }
    completions(side, Some((band, band)), &clues)
}

/// The rows of a square grid, then its columns.
fn lines(side: usize) -> impl Iterator<Item = Vec<usize>> {
    let line = move |first: usize, step: usize| (0..side).map(|place| first + place * step).collect();
    (0..side).map(move |row| line(row * side, 1)).chain((0..side).map(move |column| line(column, side)))
}

/// The stretches of two or more open cells in the lines of a grid.
fn runs(side: usize, is_open: &[bool]) -> Vec<Vec<usize>> {
    let split = |line: Vec<usize>| line.split(|&cell| !is_open[cell]).map(<[_]>::to_vec).collect::<Vec<_>>();
    lines(side).flat_map(split).filter(|run| run.len() > 1).collect()
}

/// Blocks cells at random until no run is longer than this.
fn open_cells(side: usize, longest: usize, rng: &mut Rng) -> Vec<bool> {
    let mut is_open = vec![true; side * side];
    while let Some(run) =
        runs(side, &is_open).into_iter().filter(|run| run.len() > longest).max_by_key(Vec::len)
    {
        is_open[run[rng.usize(..run.len())]] = false;
    }
    is_open
}

fn filled<'a>(cells: &'a [usize], symbols: &'a [usize]) -> impl Iterator<Item = (Item, usize)> + 'a {
    cells.iter().zip(symbols).map(|(&cell, &symbol)| (('x', cell, 0), symbol))
}

/// A random picture, with an option for each way to fill a line.
pub fn nonogram(side: usize, rng: &mut Rng) -> Model {
    let picture: Vec<usize> = (0..side * side).map(|_| rng.usize(..2)).collect();
    let clue = |line: &[usize]| -> Vec<usize> {
        line.split(|&it| it == 0).map(<[_]>::len).filter(|&it| it > 0).collect()
    };
    let mut model = Model::default();
    for (index, line) in lines(side).enumerate() {
        let wanted = clue(&line.iter().map(|&cell| picture[cell]).collect::<Vec<_>>());
        let slack = side + 1 - wanted.iter().sum::<usize>();
        for starts in subsets(slack, wanted.len()) {
            let (mut cells, mut before) = (vec![0; side], 0);
            for (start, length) in starts.iter().zip(&wanted) {
                cells[start + before..][..*length].fill(1);
                before += length;
            }
            model.option([('L', index, 0)]).paint(filled(&line, &cells));
        }
    }
    model
}

/// Made-up words, in which letters are as skewed as in a language.
fn words(length: usize, count: usize, rng: &mut Rng) -> BTreeSet<Vec<usize>> {
    let mut letter = || (26.0 * rng.f64() * rng.f64()) as usize;
    (0..count).map(|_| (0..length).map(|_| letter()).collect()).collect()
}

fn fill(slots: &[Vec<usize>], dictionary: &BTreeSet<Vec<usize>>) -> Model {
    let mut model = Model::default();
    for (slot, cells) in slots.iter().enumerate() {
        for (index, word) in dictionary.iter().enumerate().filter(|(_, word)| word.len() == cells.len()) {
            model.option([('S', slot, 0), ('w', index, 0)]).paint(filled(cells, word));
        }
    }
    model
}

/// Five by five, from so many words.
pub fn word_square(count: usize, rng: &mut Rng) -> Model {
    fill(&lines(5).collect::<Vec<_>>(), &words(5, count, rng))
}

/// A 13 by 13 grid, from so many words of each length. It need not have a solution.
pub fn crossword(count: usize, rng: &mut Rng) -> Model {
    let slots = runs(13, &open_cells(13, 6, rng));
    fill(&slots, &(2..=6).flat_map(|length| words(length, count, rng)).collect())
}

/// An option gives a cell its digit, or a run its set of digits by covering those that it lacks.
pub fn kakuro(side: usize, rng: &mut Rng) -> Model {
    let runs = runs(side, &open_cells(side, 8, rng));
    let square = latin_square(9, rng);
    let mut model = Model::default();
    let digit = |cell: usize| square[cell / side % 9 * 9 + cell % side % 9];
    for cell in 0..side * side {
        let through: Vec<usize> = (0..runs.len()).filter(|&run| runs[run].contains(&cell)).collect();
        for digit in (0..9).filter(|_| !through.is_empty()) {
            model.option([('C', cell, 0)]).and(through.iter().map(|&run| ('D', run, digit)));
        }
    }
    for (index, run) in runs.iter().enumerate() {
        let sum: usize = run.iter().map(|&cell| digit(cell)).sum();
        for set in subsets(9, run.len()).into_iter().filter(|set| set.iter().sum::<usize>() == sum) {
            model
                .option([('R', index, 0)])
                .and((0..9).filter(|it| !set.contains(it)).map(|it| ('D', index, it)));
        }
    }
    model
}

/// Cages of up to three cells, each with its sum or its product.
pub fn kenken(side: usize, rng: &mut Rng) -> Model {
    let square = latin_square(side, rng);
    let near = grid(side);
    let mut is_caged = vec![false; side * side];
    let mut model = Model::default();
    for (cell, digit) in pairs(side * side, side) {
        model
            .option([('P', cell, 0), ('R', cell / side, digit), ('C', cell % side, digit)])
            .paint(filled(&[cell], &[digit]));
    }
    for first in sample(side * side, side * side, rng) {
        let mut cage = Vec::new();
        let mut next = Some(first).filter(|&cell| !is_caged[cell]);
        while let Some(cell) = next.filter(|_| cage.len() < 3) {
            cage.push(cell);
            is_caged[cell] = true;
            next = rng.choice(near[cell].iter().copied().filter(|&it| !is_caged[it]).collect::<Vec<_>>());
        }
        let is_product = rng.usize(..4) == 0;
        let clue = |digits: &[usize]| -> usize {
            if is_product { digits.iter().map(|digit| digit + 1).product() } else { digits.iter().sum() }
        };
        let wanted = clue(&cage.iter().map(|&cell| square[cell]).collect::<Vec<_>>());
        for digits in sequences(cage.len(), side, |list| ends_anew(&list[list.len().saturating_sub(2)..])) {
            if !cage.is_empty() && clue(&digits) == wanted {
                model.option([('K', first, 0)]).paint(filled(&cage, &digits));
            }
        }
    }
    model
}

/// Stars that do not touch, a fifth as many as the side in each row, column and region. It need not have a solution.
pub fn star_battle(side: usize, rng: &mut Rng) -> Model {
    let near = grid(side);
    // Regions grow from evenly spread cells, since a small one would have no room for its stars.
    let start = |row: usize| vec![row * side + (row as f64 * side as f64 * 0.618) as usize % side];
    let mut frontiers: Vec<Vec<usize>> = (0..side).map(start).collect();
    let mut regions = vec![None; side * side];
    while frontiers.iter().any(|frontier| !frontier.is_empty()) {
        for (region, frontier) in frontiers.iter_mut().enumerate() {
            frontier.retain(|&cell| regions[cell].is_none());
            if let Some(cell) = rng.choice(frontier.iter().copied()) {
                regions[cell] = Some(region);
                frontier.extend(&near[cell]);
            }
        }
    }
    let mut model = Model::default();
    for ((y, x), region) in pairs(side, side).zip(regions.into_iter().flatten()) {
        let houses = [('R', y, 0), ('C', x, 0), ('G', region, 0)];
        for house in houses {
            model.bound(house, side / 5, side / 5);
        }
        model.option(houses).and(pairs(2, 2).map(|(down, across)| ('k', y + down, x + across)));
    }
    model
}

/// Paths join pairs of ends and fill the grid. An option gives a cell its edges, and their path as their colour.
pub fn numberlink(side: usize, rng: &mut Rng) -> Model {
    let near = grid(side);
    let edges = edges_of(&near);
    // A snake through the grid is tangled by reversing the part before a neighbour of its head.
    let mut snake: Vec<usize> =
        pairs(side, side).map(|(y, x)| y * side + if y % 2 == 0 { x } else { side - 1 - x }).collect();
    for _ in 0..20 * side * side {
        let bitten = rng.choice(&near[snake[0]]).and_then(|cell| snake.iter().position(|it| it == cell));
        snake[..bitten.unwrap_or(0)].reverse();
        snake.reverse();
    }
    let mut model = Model::default();
    for (place, &cell) in snake.iter().enumerate() {
        let own: Vec<usize> =
            (0..edges.len()).filter(|&it| edges[it].0 == cell || edges[it].1 == cell).collect();
        let is_end = place % side == 0 || place % side == side - 1;
        for path in (0..side).filter(|&path| !is_end || path == place / side) {
            for used in subsets(own.len(), if is_end { 1 } else { 2 }) {
                let colour = |index: usize| if used.contains(&index) { path + 1 } else { 0 };
                model
                    .option([('C', cell, 0)])
                    .paint(own.iter().enumerate().map(|(index, &it)| (('e', it, 0), colour(index))));
            }
        }
    }
    model
}

/// The layouts of mines that fit a game in which a third of the safe cells show their numbers.
pub fn minesweeper(side: usize, rng: &mut Rng) -> Model {
    let is_mine: Vec<bool> = (0..side * side).map(|_| rng.usize(..4) == 0).collect();
    let is_shown: Vec<bool> = is_mine.iter().map(|&is_mine| !is_mine && rng.usize(..3) == 0).collect();
    let mut model = Model::default();
    let mut mines = 0;
    for cell in 0..side * side {
        let mut around = moves(side, cell, |down, across| down.max(across) == 1);
        if is_shown[cell] {
            let number = around.iter().filter(|&&other| is_mine[other]).count();
            model.bound(('N', cell, 0), number, number.max(1));
            continue;
        }
        around.retain(|&other| is_shown[other]);
        let is_cleared = |&shown: &usize| {
            moves(side, shown, |down, across| down.max(across) == 1).iter().all(|&it| !is_mine[it])
        };
        if !around.iter().any(is_cleared) {
            model.option([('M', 0, 0)]).and(around.into_iter().map(|shown| ('N', shown, 0)));
        }
        mines += usize::from(is_mine[cell]);
    }
    model.bound(('M', 0, 0), mines, mines);
    model
}
