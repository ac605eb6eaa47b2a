//! Sequences, squares and designs from combinatorics.

use fastrand::Rng;
use pavane_puzzles::queens;

use super::model::{Goal, Model};
use super::shapes::{latin_square, pairs, pairs_within, sample, sequences, subsets};

pub fn langford(count: usize, _: &mut Rng) -> Model {
    let mut model = Model::default();
    for (digit, slot) in pairs(count, 2 * count).filter(|(digit, slot)| slot + digit + 2 < 2 * count) {
        model.option([('D', digit, 0), ('S', slot, 0), ('S', slot + digit + 2, 0)]);
    }
    model
}

pub fn partitions(count: usize, _: &mut Rng) -> Model {
    let mut model = Model::default();
    for set in 1..1usize << count {
        model.option((0..count).filter(|thing| set >> thing & 1 == 1).map(|thing| ('X', thing, 0)));
    }
    model
}

pub fn queens(side: usize, _: &mut Rng) -> Model {
    Model::of(&queens::problem(side).expect("the board is small"), |_| true)
}

/// Two in each row and column, and at most two on a diagonal.
pub fn two_per_line(side: usize, _: &mut Rng) -> Model {
    let mut model = Model::default();
    for (y, x) in pairs(side, side) {
        let lines = [('R', y, 0), ('C', x, 0), ('A', x + y, 0), ('B', side + x - y, 0)];
        for (line, least) in lines.into_iter().zip([2, 2, 0, 0]) {
            model.bound(line, least, 2);
        }
        model.option(lines);
    }
    model
}

/// The transversals of the cyclic Latin square.
pub fn transversals(side: usize, _: &mut Rng) -> Model {
    let mut model = Model::default();
    for (y, x) in pairs(side, side) {
        model.option([('R', y, 0), ('C', x, 0), ('V', (x + y) % side, 0)]);
    }
    model
}

/// The Steiner triple systems that have these triples.
pub fn steiner(points: usize, given: &[[usize; 3]]) -> Model {
    let is_free = |(one, other)| !given.iter().any(|triple| triple.contains(&one) && triple.contains(&other));
    let mut model = Model::default();
    for triple in subsets(points, 3).iter().filter(|triple| pairs_within(triple).all(is_free)) {
        model.option(pairs_within(triple).map(|(one, other)| ('E', one, other)));
    }
    model
}

/// The same with the triples of point 0 fixed, and four of those of point 1.
pub fn begun_steiner(points: usize, _: &mut Rng) -> Model {
    let mut given: Vec<_> = (1..points).step_by(2).map(|point| [0, point, point + 1]).collect();
    given.extend([[1, 3, 5], [1, 4, 6], [1, 7, 9], [1, 8, 10]]);
    steiner(points, &given)
}

/// The ways to finish a Latin square, whose boxes of this height and width hold each symbol once too.
pub fn completions(side: usize, boxes: Option<(usize, usize)>, clues: &[Option<usize>]) -> Model {
    let items = |cell: usize, symbol: usize| {
        let y = cell / side;
        let x = cell % side;
        let block = boxes.map(|(height, width)| ('B', y / height * side + x / width, symbol));
        [('P', y, x), ('R', y, symbol), ('C', x, symbol)].into_iter().chain(block)
    };
    let clues = clues.iter().enumerate().filter_map(|(cell, &clue)| Some(items(cell, clue?)));
    let taken: std::collections::HashSet<_> = clues.flatten().collect();
    let mut model = Model::default();
    for (cell, symbol) in pairs(side * side, side) {
        if items(cell, symbol).all(|item| !taken.contains(&item)) {
            model.option(items(cell, symbol));
        }
    }
    model
}

pub fn reduced_latin(side: usize, _: &mut Rng) -> Model {
    let clues: Vec<_> = pairs(side, side).map(|(y, x)| (x * y == 0).then_some(x + y)).collect();
    completions(side, None, &clues)
}

/// A Latin square with as many holes in every row and column, which is the hardest kind.
pub fn latin_holes(side: usize, rng: &mut Rng) -> Model {
    let square = latin_square(side, rng);
    let pattern = latin_square(side, rng);
    let holes = (1.7 * (side as f64).powf(0.55)).round() as usize;
    let clues: Vec<_> =
        square.iter().zip(pattern).map(|(&symbol, mark)| (mark >= holes).then_some(symbol)).collect();
    completions(side, None, &clues)
}

/// Two orthogonal Latin squares whose first rows are in order.
pub fn graeco_latin(side: usize, _: &mut Rng) -> Model {
    let mut model = Model::default();
    for ((y, x), (a, b)) in pairs(side, side).flat_map(|cell| pairs(side, side).map(move |both| (cell, both)))
    {
        if y > 0 && a != x && b != x && a != b {
            model.option([('A', y, x), ('B', y, a), ('C', y, b), ('D', x, a), ('E', x, b), ('F', a, b)]);
        }
    }
    model
}

pub fn one_factorizations(vertices: usize, _: &mut Rng) -> Model {
    let mut model = Model::default();
    for (edge, factor) in subsets(vertices, 2).iter().flat_map(|edge| (1..vertices).map(move |it| (edge, it)))
    {
        model.option([('E', edge[0], edge[1]), ('V', edge[0], factor), ('V', edge[1], factor)]);
    }
    model
}

/// So many groups of three play for two weeks more than that, and no two golfers meet twice.
pub fn golfers(groups: usize, _: &mut Rng) -> Model {
    let mut model = Model::default();
    for group in subsets(3 * groups, 3) {
        if pairs_within(&group).all(|(one, other)| one / 3 != other / 3) {
            for week in 1..groups + 2 {
                let meetings = pairs_within(&group).map(|(one, other)| ('m', one, other));
                model.option(group.iter().map(|&golfer| ('W', week, golfer))).and(meetings);
            }
        }
    }
    model
}

pub fn pigeons(holes: usize, _: &mut Rng) -> Model {
    let mut model = Model::default();
    for (pigeon, hole) in pairs(holes + 1, holes) {
        model.option([('P', pigeon, 0), ('h', hole, 0)]);
    }
    model
}

/// Colours the squares of a board with as many colours as it has rows, so that no two of a colour attack as queens.
pub fn queen_graph(side: usize, _: &mut Rng) -> Model {
    let mut model = Model::default();
    for (cell, colour) in pairs(side * side, side) {
        let y = cell / side;
        let x = cell % side;
        let lines = [('R', y), ('C', x), ('a', x + y), ('b', side + x - y)];
        model.option([('P', y, x)]).and(lines.map(|(kind, line)| (kind, line, colour)));
    }
    model
}

/// Seven options of five to seven items for each item.
pub fn random_matrix(items: usize, rng: &mut Rng) -> Model {
    let mut model = Model::default();
    for _ in 0..7 * items {
        model.option(sample(items, rng.usize(5..=7), rng).into_iter().map(|item| ('X', item, 0)));
    }
    model
}

/// The fewest blocks of four points that hold every set of `size` points.
pub fn covering_design(points: usize, size: usize) -> Model {
    let mut model = Model::asking(Goal::Cover);
    for block in subsets(points, 4) {
        let mask = |places: Vec<usize>| places.iter().map(|&place| 1 << block[place]).sum();
        model.option(subsets(4, size).into_iter().map(|places| ('S', mask(places), 0)));
    }
    model
}

/// The fewest bets on so many matches of which one has at most one result wrong.
pub fn football_pool(matches: usize, _: &mut Rng) -> Model {
    let results = sequences(matches, 3, |_| true);
    let mut model = Model::asking(Goal::Cover);
    for bet in &results {
        let is_near = |&result: &usize| bet.iter().zip(&results[result]).filter(|(a, b)| a != b).count() <= 1;
        model.option((0..results.len()).filter(is_near).map(|result| ('R', result, 0)));
    }
    model
}

/// The fewest points that meet every triple of Bose's Steiner system on an odd multiple of three points.
pub fn triple_cover(points: usize, _: &mut Rng) -> Model {
    let third = points / 3;
    let mut triples: Vec<[usize; 3]> = (0..third).map(|x| [x, third + x, 2 * third + x]).collect();
    for (pair, level) in subsets(third, 2).iter().flat_map(|pair| (0..3).map(move |level| (pair, level))) {
        let middle = (pair[0] + pair[1]) * third.div_ceil(2) % third;
        triples.push([level * third + pair[0], level * third + pair[1], (level + 1) % 3 * third + middle]);
    }
    let mut model = Model::asking(Goal::Cover);
    for point in 0..points {
        model.option((0..triples.len()).filter(|&it| triples[it].contains(&point)).map(|it| ('T', it, 0)));
    }
    model
}

pub fn assignment_3d(side: usize, rng: &mut Rng) -> Model {
    let mut model = Model::default();
    for triple in sequences(3, side, |_| true) {
        model.option(triple.iter().enumerate().map(|(axis, &at)| ('A', axis, at))).cost(rng.usize(1..=1000));
    }
    model
}
