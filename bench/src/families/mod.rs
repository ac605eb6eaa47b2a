//! The families of generated problems. Each makes a problem from a size and a seed.

mod data;
mod designs;
mod graphs;
mod logistics;
pub mod model;
mod pencil;
mod schedules;
mod shapes;
#[cfg(test)]
mod tests;
mod tilings;

use fastrand::Rng;
use model::Goal::{Budget, Reach};
use model::Model;
use tilings::{packing, tiling};

/// A name, the size that the tables use, and a generator.
#[derive(Clone, Copy)]
pub struct Family(pub &'static str, pub usize, fn(usize, &mut Rng) -> Model);

impl Family {
    pub fn make(self, size: Option<usize>, seed: u64) -> Model {
        self.2(size.unwrap_or(self.1), &mut Rng::with_seed(seed))
    }
}

pub const LIST: &[Family] = &[
    Family("dominoes", 8, |side, _| tiling("dominoes", &format!("{side}x{side}"))),
    Family("dominating-queens", 8, graphs::dominating_queens),
    Family("edge-matching", 6, tilings::edge_matching),
    Family("l-trominoes", 9, |side, _| tiling("trominoes:L", &format!("{side}x{side}"))),
    Family("langford", 12, designs::langford),
    Family("partitions", 12, designs::partitions),
    Family("pentacubes", 5, |side, _| packing("pentominoes", &format!("2x{side}x{}", 30 / side), 1)),
    Family("pentominoes", 6, |side, _| packing("pentominoes", &format!("{side}x{}", 60 / side), 1)),
    Family("pentominoes-hole", 8, |_, _| tilings::pentominoes_round_a_hole()),
    Family("queens", 14, designs::queens),
    Family("random", 100, designs::random_matrix),
    Family("soma", 3, |_, _| packing("soma", "3x3x3", 1)),
    Family("steiner", 15, designs::begun_steiner),
    Family("sudoku-16", 43, |percent, rng| pencil::sudoku(4, percent, rng)),
    Family("tetrominoes", 8, |side, _| packing("tetrominoes", &format!("5x{side}"), side / 4)),
    Family("transversals", 13, designs::transversals),
    Family("two-per-line", 8, designs::two_per_line),
    Family("word-square", 400, pencil::word_square),
    Family("y-pentominoes", 15, |side, _| tiling("pentominoes:Y", &format!("10x{side}"))),
];

pub const COUNT: &[Family] = &[
    Family("dominoes", 16, |side, _| tiling("dominoes", &format!("{side}x{side}"))),
    Family("l-trominoes", 12, |side, _| tiling("trominoes:L", &format!("{side}x{side}"))),
    Family("langford", 12, designs::langford),
    Family("latin", 7, designs::reduced_latin),
    Family("map-colourings", 240, graphs::map_colourings),
    Family("map-matchings", 400, graphs::map_matchings),
    Family("one-factorizations", 10, designs::one_factorizations),
    Family("partitions", 15, designs::partitions),
    Family("squares", 14, tilings::squares),
    Family("steiner", 13, |points, _| designs::steiner(points, &[])),
    Family("sudoku-grids", 6, |side, _| designs::completions(side, Some((2, side / 2)), &[])),
    Family("t-tetrominoes", 16, |side, _| tiling("tetrominoes:T", &format!("{side}x{side}"))),
    Family("transversals", 15, designs::transversals),
    Family("tree-matchings", 600, graphs::tree_matchings),
    Family("configurations", 60, data::configurations),
    Family("districts", 50, |wards, rng| logistics::districts(wards, false, rng)),
    Family("fleets", 9, tilings::fleets),
    Family("gift-draws", 24, logistics::gift_draws),
    Family("margins", 7, data::margins),
    Family("minesweeper", 16, pencil::minesweeper),
    Family("rotas", 12, schedules::rotas),
    Family("task-orders", 16, schedules::task_orders),
];

pub const SOLVE: &[Family] = &[
    Family("colouring-3", 360, |vertices, rng| graphs::random_colouring(vertices, 4.7, 3, rng)),
    Family("colouring-5", 90, |vertices, rng| graphs::random_colouring(vertices, 13.4, 5, rng)),
    Family("golfers", 6, designs::golfers),
    Family("graeco-latin", 8, designs::graeco_latin),
    Family("langford", 100, designs::langford),
    Family("langford-none", 13, designs::langford),
    Family("latin-holes", 33, designs::latin_holes),
    Family("mutilated", 12, tilings::mutilated),
    Family("nonogram", 18, pencil::nonogram),
    Family("partridge", 8, tilings::partridge),
    Family("pigeons", 14, designs::pigeons),
    Family("queen-graph", 8, designs::queen_graph),
    Family("queens", 200, designs::queens),
    Family("steiner", 63, |points, _| designs::steiner(points, &[])),
    Family("sudoku-25", 44, |percent, rng| pencil::sudoku(5, percent, rng)),
    Family("three-sat", 220, graphs::three_sat),
    Family("timetable", 20, schedules::timetable),
    Family("y-pentacubes", 5, |side, _| tiling("pentominoes:Y", &format!("5x5x{side}"))),
    Family("y-pentominoes", 15, |side, _| tiling("pentominoes:Y", &format!("15x{side}"))),
    Family("crossword", 300, pencil::crossword),
    Family("exams", 100, schedules::exams),
    Family("frequencies", 150, schedules::frequencies),
    Family("job-shop", 14, schedules::job_shop),
    Family("kakuro", 20, pencil::kakuro),
    Family("kenken", 14, pencil::kenken),
    Family("league", 10, schedules::league),
    Family("numberlink", 14, pencil::numberlink),
    Family("panels", 20, tilings::panels),
    Family("star-battle", 21, pencil::star_battle),
];

pub const OPTIMIZE: &[Family] = &[
    Family("assignment-3d", 26, designs::assignment_3d),
    Family("auction", 70, logistics::auction),
    Family("covering-pairs", 10, |points, _| designs::covering_design(points, 2)),
    Family("covering-triples", 9, |points, _| designs::covering_design(points, 3)),
    Family("football-pool", 5, designs::football_pool),
    Family("grid-domination", 13, |side, _| graphs::domination(side, |down, across| down + across == 1)),
    Family("knight-domination", 11, |side, _| graphs::domination(side, |down, across| down * across == 2)),
    Family("matchsticks", 7, graphs::matchsticks),
    Family("queen-domination", 10, graphs::fewest_queens),
    Family("random-cover", 60, data::random_cover),
    Family("roster", 21, schedules::roster),
    Family("shifts", 40, schedules::shifts),
    Family("teams", 3000, data::teams),
    Family("triple-cover", 39, designs::triple_cover),
    Family("bins", 60, logistics::bins),
    Family("call-centre", 60, schedules::call_centre),
    Family("crews", 250, schedules::crews),
    Family("depots", 80, logistics::depots),
    Family("districts", 100, |wards, rng| logistics::districts(wards, true, rng)),
    Family("kidneys", 200, logistics::kidneys),
    Family("labels", 300, logistics::labels),
    Family("markers", 30, data::markers),
    Family("pairwise", 100, data::pairwise),
    Family("routes", 60, logistics::routes),
    Family("seating", 24, schedules::seating),
    Family("sensors", 200, logistics::sensors),
];

pub const BUDGET: &[Family] = &[
    Family("priced-sites-budget", 2000, |towns, rng| {
        logistics::sites(towns, 25.0, true, Budget(towns / 2), rng)
    }),
    Family("priced-sites-reach", 2000, |towns, rng| logistics::sites(towns, 25.0, true, Reach(80), rng)),
    Family("scatter-budget", 400, |items, rng| data::scatter(items, Budget(items * 5 / 8), rng)),
    Family("scatter-reach", 400, |items, rng| data::scatter(items, Reach(90), rng)),
    Family("sites-budget", 2000, |towns, rng| logistics::sites(towns, 38.0, false, Budget(towns / 50), rng)),
    Family("sites-reach", 2000, |towns, rng| logistics::sites(towns, 38.0, false, Reach(90), rng)),
    Family("suite-budget", 1500, |tests, rng| data::suite(tests, Budget(tests / 5), rng)),
    Family("suite-reach", 1500, |tests, rng| data::suite(tests, Reach(95), rng)),
];
