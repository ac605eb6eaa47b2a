//! Colourings, matchings, domination and clauses.

use fastrand::Rng;
use pavane_puzzles::{matches::Grid, queens};

use super::model::{Goal, Model};
use super::shapes::{Edge, Map, moves, pairs, random_edges, sample};

pub fn colouring(vertices: usize, edges: &[Edge], colours: usize) -> Model {
    let mut model = Model::default();
    for (vertex, colour) in pairs(vertices, colours) {
        let touching = (0..edges.len()).filter(|&edge| edges[edge].0 == vertex || edges[edge].1 == vertex);
        model.option([('V', vertex, 0)]).and(touching.map(|edge| ('e', edge, colour)));
    }
    model
}

/// A random graph of this mean degree.
pub fn random_colouring(vertices: usize, degree: f64, colours: usize, rng: &mut Rng) -> Model {
    let edges = random_edges(vertices, (vertices as f64 * degree / 2.0) as usize, rng, |_| true);
    colouring(vertices, &edges, colours)
}

pub fn map_colourings(places: usize, rng: &mut Rng) -> Model {
    colouring(places, &Map::new(places, rng).roads(3), 4)
}

/// Matchings that need not be perfect.
fn matchings(vertices: usize, edges: &[Edge]) -> Model {
    let mut model = Model::default();
    for &(one, other) in edges {
        model.option([('V', one, 0), ('V', other, 0)]);
    }
    for vertex in 0..vertices {
        model.option([('V', vertex, 0)]);
    }
    model
}

pub fn map_matchings(places: usize, rng: &mut Rng) -> Model {
    matchings(places, &Map::new(places, rng).roads(5))
}

/// Each vertex joins a bag of an earlier one, and has edges to four of the bag's twelve.
pub fn tree_matchings(vertices: usize, rng: &mut Rng) -> Model {
    const WIDTH: usize = 12;
    let mut bags = vec![(0..WIDTH).collect::<Vec<_>>()];
    let mut edges = Vec::new();
    for vertex in WIDTH..vertices {
        let mut bag = bags[rng.usize(..bags.len())].clone();
        edges.extend(sample(WIDTH, 4, rng).into_iter().map(|place| (bag[place], vertex)));
        bag[rng.usize(..WIDTH)] = vertex;
        bags.push(bag);
    }
    matchings(vertices, &edges)
}

/// Random clauses of three literals, near the threshold. An option says which literal is the first true one.
pub fn three_sat(variables: usize, rng: &mut Rng) -> Model {
    let mut model = Model::default();
    for clause in 0..variables * 426 / 100 {
        let literals: Vec<_> =
            sample(variables, 3, rng).into_iter().map(|it| (('x', it, 0), rng.usize(..2))).collect();
        for first in 0..3 {
            let before = literals[..first].iter().map(|&(variable, value)| (variable, 1 - value));
            model.option([('C', clause, 0)]).paint(before).paint([literals[first]]);
        }
    }
    model
}

/// The fewest pieces that hold or reach every square.
pub fn domination(side: usize, is_move: impl Fn(usize, usize) -> bool) -> Model {
    let mut model = Model::asking(Goal::Cover);
    for cell in 0..side * side {
        model.option([cell].into_iter().chain(moves(side, cell, &is_move)).map(|cell| ('C', cell, 0)));
    }
    model
}

fn cover(problem: &pavane::Problem) -> Model {
    let mut model = Model::of(problem, |_| true);
    model.goal = Goal::Cover;
    model
}

pub fn fewest_queens(side: usize, _: &mut Rng) -> Model {
    cover(&queens::domination(side).expect("the board is small"))
}

/// The ways in which half as many queens as rows hold or attack every square.
pub fn dominating_queens(side: usize, _: &mut Rng) -> Model {
    let mut model = Model::default();
    model.bound(('Q', 0, 0), side / 2, side / 2);
    for cell in 0..side * side {
        model.bound(('C', cell, 0), 1, side / 2);
        let reached = moves(side, cell, |down, across| down * across == 0 || down == across);
        model.option([('Q', 0, 0)]).and(reached.into_iter().map(|cell| ('C', cell, 0)));
    }
    model
}

/// The fewest matches to take from a grid so that no square is left.
pub fn matchsticks(side: usize, _: &mut Rng) -> Model {
    cover(&Grid::new(side, &[]).expect("the grid is small").problem())
}
