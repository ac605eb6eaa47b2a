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

type Generator = fn(usize, &mut Rng) -> Model;

#[derive(Clone, Copy)]
pub struct Family {
    pub name: &'static str,
    /// The size that the tables use. Its meaning is the generator's.
    pub size: usize,
    generator: Generator,
}

const fn family(name: &'static str, size: usize, generator: Generator) -> Family {
    Family { name, size, generator }
}

impl Family {
    pub fn make(self, size: Option<usize>, seed: u64) -> Model {
        (self.generator)(size.unwrap_or(self.size), &mut Rng::with_seed(seed))
    }
}

pub const LIST: &[Family] = &[
    family("dominoes", 8, |side, _| tiling("dominoes", &format!("{side}x{side}"))),
    family("dominating-queens", 8, graphs::dominating_queens),
    family("edge-matching", 6, tilings::edge_matching),
    family("l-trominoes", 9, |side, _| tiling("trominoes:V", &format!("{side}x{side}"))),
    family("langford", 12, designs::langford),
    family("partitions", 12, designs::partitions),
    family("pentacubes", 5, |side, _| packing("pentominoes", &format!("2x{side}x{}", 30 / side), 1)),
    family("pentominoes", 6, |side, _| packing("pentominoes", &format!("{side}x{}", 60 / side), 1)),
    family("pentominoes-hole", 8, |_, _| tilings::pentominoes_round_a_hole()),
    family("queens", 14, designs::queens),
    family("random", 100, designs::random_matrix),
    family("soma", 3, |_, _| packing("soma", "3x3x3", 1)),
    family("steiner", 15, designs::begun_steiner),
    family("sudoku-16", 43, |percent, rng| pencil::sudoku(4, percent, rng)),
    family("tetrominoes", 8, |side, _| packing("tetrominoes", &format!("5x{side}"), side / 4)),
    family("transversals", 13, designs::transversals),
    family("two-per-line", 8, designs::two_per_line),
    family("word-square", 400, pencil::word_square),
    family("y-pentominoes", 15, |side, _| tiling("pentominoes:Y", &format!("10x{side}"))),
];

pub const COUNT: &[Family] = &[
    family("dominoes", 16, |side, _| tiling("dominoes", &format!("{side}x{side}"))),
    family("l-trominoes", 12, |side, _| tiling("trominoes:V", &format!("{side}x{side}"))),
    family("langford", 12, designs::langford),
    family("latin", 7, designs::reduced_latin),
    family("map-colourings", 240, graphs::map_colourings),
    family("map-matchings", 400, graphs::map_matchings),
    family("one-factorizations", 10, designs::one_factorizations),
    family("partitions", 15, designs::partitions),
    family("squares", 14, tilings::squares),
    family("steiner", 13, |points, _| designs::steiner(points, &[])),
    family("sudoku-grids", 6, |side, _| designs::completions(side, Some((2, side / 2)), &[])),
    family("t-tetrominoes", 16, |side, _| tiling("tetrominoes:T", &format!("{side}x{side}"))),
    family("transversals", 15, designs::transversals),
    family("tree-matchings", 600, graphs::tree_matchings),
    family("configurations", 60, data::configurations),
    family("districts", 40, |wards, rng| logistics::districts(wards, false, rng)),
    family("fleets", 9, tilings::fleets),
    family("gift-draws", 24, logistics::gift_draws),
    family("margins", 7, data::margins),
    family("minesweeper", 16, pencil::minesweeper),
    family("rotas", 12, schedules::rotas),
    family("task-orders", 16, schedules::task_orders),
];

pub const SOLVE: &[Family] = &[
    family("colouring-3", 360, |vertices, rng| graphs::random_colouring(vertices, 4.7, 3, rng)),
    family("colouring-5", 90, |vertices, rng| graphs::random_colouring(vertices, 13.4, 5, rng)),
    family("golfers", 6, designs::golfers),
    family("graeco-latin", 8, designs::graeco_latin),
    family("langford", 100, designs::langford),
    family("langford-none", 13, designs::langford),
    family("latin-holes", 33, designs::latin_holes),
    family("mutilated", 12, tilings::mutilated),
    family("nonogram", 18, pencil::nonogram),
    family("partridge", 8, tilings::partridge),
    family("pigeons", 14, designs::pigeons),
    family("queen-graph", 8, designs::queen_graph),
    family("queens", 200, designs::queens),
    family("steiner", 63, |points, _| designs::steiner(points, &[])),
    family("sudoku-25", 44, |percent, rng| pencil::sudoku(5, percent, rng)),
    family("three-sat", 220, graphs::three_sat),
    family("timetable", 20, schedules::timetable),
    family("y-pentacubes", 5, |side, _| tiling("pentominoes:Y", &format!("5x5x{side}"))),
    family("y-pentominoes", 15, |side, _| tiling("pentominoes:Y", &format!("15x{side}"))),
    family("crossword", 300, pencil::crossword),
    family("exams", 80, schedules::exams),
    family("frequencies", 150, schedules::frequencies),
    family("job-shop", 14, schedules::job_shop),
    family("kakuro", 40, pencil::kakuro),
    family("kenken", 14, pencil::kenken),
    family("league", 12, schedules::league),
    family("numberlink", 14, pencil::numberlink),
    family("panels", 20, tilings::panels),
    family("star-battle", 25, pencil::star_battle),
];

pub const OPTIMIZE: &[Family] = &[
    family("assignment-3d", 26, designs::assignment_3d),
    family("auction", 70, logistics::auction),
    family("covering-pairs", 10, |points, _| designs::covering_design(points, 2)),
    family("covering-triples", 9, |points, _| designs::covering_design(points, 3)),
    family("football-pool", 5, designs::football_pool),
    family("grid-domination", 13, |side, _| graphs::domination(side, |down, across| down + across == 1)),
    family("knight-domination", 11, |side, _| graphs::domination(side, |down, across| down * across == 2)),
    family("matchsticks", 7, graphs::matchsticks),
    family("queen-domination", 10, graphs::fewest_queens),
    family("random-cover", 60, data::random_cover),
    family("roster", 21, schedules::roster),
    family("shifts", 40, schedules::shifts),
    family("teams", 3000, data::teams),
    family("triple-cover", 39, designs::triple_cover),
    family("bins", 60, logistics::bins),
    family("call-centre", 30, schedules::call_centre),
    family("crews", 180, schedules::crews),
    family("depots", 30, logistics::depots),
    family("districts", 60, |wards, rng| logistics::districts(wards, true, rng)),
    family("kidneys", 160, logistics::kidneys),
    family("labels", 200, logistics::labels),
    family("markers", 30, data::markers),
    family("pairwise", 200, data::pairwise),
    family("routes", 60, logistics::routes),
    family("seating", 24, schedules::seating),
    family("sensors", 150, logistics::sensors),
];

pub const BUDGET: &[Family] = &[
    family("priced-sites-budget", 2000, |towns, rng| {
        logistics::sites(towns, 25.0, true, Budget(towns / 2), rng)
    }),
    family("priced-sites-reach", 2000, |towns, rng| logistics::sites(towns, 25.0, true, Reach(80), rng)),
    family("scatter-budget", 400, |items, rng| data::scatter(items, Budget(items * 5 / 8), rng)),
    family("scatter-reach", 400, |items, rng| data::scatter(items, Reach(90), rng)),
    family("sites-budget", 2000, |towns, rng| logistics::sites(towns, 38.0, false, Budget(towns / 50), rng)),
    family("sites-reach", 2000, |towns, rng| logistics::sites(towns, 38.0, false, Reach(90), rng)),
    family("suite-budget", 1500, |tests, rng| data::suite(tests, Budget(tests / 5), rng)),
    family("suite-reach", 1500, |tests, rng| data::suite(tests, Reach(95), rng)),
];
