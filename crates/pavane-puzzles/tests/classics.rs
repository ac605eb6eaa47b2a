//! Queens, radar, matches, bombs and the judges, against known figures and the two templates.

#[path = "../../../templates/exact_cover.rs"]
mod exact_cover;
#[path = "../../../templates/minimum_cover.rs"]
mod minimum_cover;

use std::collections::HashSet;

use fastrand::Rng;
use pavane::{Problem, Settings};
use pavane_puzzles::judge::Judge;
use pavane_puzzles::radar::{Map, Place, Surface};
use pavane_puzzles::sudoku::{Answer, Recipe, Rules};
use pavane_puzzles::{bombs, matches, queens};

fn rows(problem: &Problem) -> impl Iterator<Item = Vec<usize>> {
    problem.options().map(|option| problem.items_of(option).iter().map(|item| item.index()).collect())
}

/// The size of a minimum cover, by the template.
fn least_cover(problem: &Problem) -> Option<usize> {
    let mut cover = minimum_cover::MinimumCover::new(problem.item_count());
    for row in rows(problem) {
        cover.add_option(&row);
    }
    cover.solve(usize::MAX).map(|chosen| chosen.len())
}

fn judge(id: &str, input: &str) -> Result<String, String> {
    let answer = Judge::find(id).unwrap().read(input).and_then(|cases| cases.answer(&Settings::default()));
    answer.map(|text| text.complete().unwrap()).map_err(|error| error.to_string())
}

#[test]
fn queens_have_their_counts() {
    for (side, count) in (1..).zip([1usize, 0, 0, 2, 10, 4, 40, 92, 352]) {
        let problem = queens::problem(side).unwrap();
        let mut template = exact_cover::ExactCover::new(2 * side, problem.item_count() - 2 * side);
        for row in rows(&problem) {
            template.add_option(&row);
        }
        assert_eq!((problem.count(), template.solve(usize::MAX).len()), (count.into(), count));
    }
}

#[test]
fn placed_queens_leave_each_other_alone() {
    for side in (1..120).chain([1000, 20_000]) {
        let found = queens::place(side, &Settings::default()).unwrap().complete().unwrap();
        assert_eq!(found.is_none(), side == 2 || side == 3);
        for slope in found.iter().flat_map(|_| 0..3) {
            let line = |(row, &column): (usize, &usize)| row * slope + column + side - row;
            assert_eq!(found.iter().flatten().enumerate().map(line).collect::<HashSet<_>>().len(), side);
        }
        assert!(found.iter().flatten().all(|&column| column < side));
    }
}

#[test]
fn the_fewest_queens_dominate() {
    for (side, least) in (1..).zip([1, 1, 1, 2, 3, 3, 4, 5]) {
        let fewest = queens::dominate(side, &Settings::default()).unwrap().complete().unwrap().unwrap();
        assert_eq!((fewest.chosen.len(), fewest.bound), (least, least));
        let reached = |r: usize, c: usize| {
            fewest.chosen.iter().any(|&(y, x)| y == r || x == c || y.abs_diff(r) == x.abs_diff(c))
        };
        assert!((0..side * side).all(|square| reached(square / side, square % side)));
    }
}

#[test]
fn taking_the_matches_leaves_no_square() {
    let destroy =
        |grid: &matches::Grid| grid.destroy(&Settings::default()).complete().unwrap().unwrap().chosen;
    for (side, least) in (1..).zip([1, 3, 6, 9, 14, 19]) {
        let taken = destroy(&matches::Grid::new(side, &[]).unwrap());
        assert_eq!(
            (taken.len(), matches::Grid::new(side, &taken).unwrap().problem().item_count()),
            (least, 0)
        );
    }
    let mut rng = Rng::with_seed(1);
    for _ in 0..50 {
        let grid = matches::Grid::new(4, &(0..rng.usize(2..12)).map(|_| rng.usize(..40)).collect::<Vec<_>>())
            .unwrap();
        assert_eq!(Some(destroy(&grid).len()), least_cover(&grid.problem()));
    }
}

#[test]
fn the_bombs_destroy_every_wall() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..100 {
        let rows: Vec<String> =
            (0..6).map(|_| (0..7).map(|_| b".....##*"[rng.usize(..8)] as char).collect()).collect();
        let room = bombs::Room::new(&rows).unwrap();
        let found = room.clear(&Settings::default()).complete().unwrap();
        assert_eq!(found.as_ref().map(|fewest| fewest.chosen.len()), least_cover(room.problem()));
        let Some(fewest) = found else { continue };
        let at = |(r, c): (usize, usize)| rows.get(r).and_then(|row| row.as_bytes().get(c)).copied();
        let blast = |&(r, c): &(usize, usize)| {
            let ray = |(down, right): (isize, isize)| {
                (0..).map(move |step| {
                    (r.wrapping_add_signed(down * step), c.wrapping_add_signed(right * step))
                })
            };
            [(0, 1), (1, 0), (0, -1), (-1, 0)]
                .map(|way| ray(way).find(|&cell| at(cell) != Some(b'.')).unwrap())
        };
        let destroyed: HashSet<_> =
            fewest.chosen.iter().flat_map(blast).filter(|&cell| at(cell) == Some(b'#')).collect();
        assert_eq!(destroyed.len(), rows.concat().matches('#').count());
    }
}

#[test]
fn the_least_radius_is_the_best_of_all_choices() {
    let mut rng = Rng::with_seed(3);
    let settings = Settings::default();
    for round in 0..200 {
        let surface = if round % 4 == 0 { Surface::Earth } else { Surface::Plane };
        let cities = rng.usize(1..30);
        let sites = rng.usize(1..9);
        let most = rng.usize(1..5);
        let mut places = |count| {
            (0..count)
                .map(|_| Place {
                    name: String::new(),
                    x: rng.i32(-20..20).into(),
                    y: rng.i32(..20).rem_euclid(20).into(),
                })
                .collect()
        };
        let map = Map::new(surface, places(cities), places(sites)).unwrap();
        let radius = |chosen: &[usize]| {
            let reach =
                |city| chosen.iter().map(|&site| map.distance(city, site)).fold(f64::INFINITY, f64::min);
            (0..cities).map(reach).fold(0.0, f64::max)
        };
        let choices = (1..1usize << sites).filter(|set| set.count_ones() as usize <= most);
        let best = choices
            .map(|set| radius(&(0..sites).filter(|site| set >> site & 1 == 1).collect::<Vec<_>>()))
            .fold(f64::INFINITY, f64::min);
        let plan = map.least_radius(most, &settings).unwrap().complete().unwrap();
        assert!([plan.radius, plan.bound, radius(&plan.sites)] == [best; 3] && plan.sites.len() <= most);
        let fewest = |radius| {
            map.fewest_sites(radius, &settings).unwrap().complete().unwrap().map(|fewest| fewest.chosen.len())
        };
        assert_eq!(fewest(best), least_cover(&map.problem(best).unwrap()));
        assert!(
            fewest(best).unwrap() <= most
                && (best == 0.0 || fewest(best - 1e-6).is_none_or(|count| count > most))
        );
    }
}

#[test]
fn radar_reads_tables_as_people_save_them() {
    for text in [
        "name,kind,x,y\nA,city,0.3,0.4\nS,site,0,0",
        "A,city,0.3,0.4\nS,site,0,0\n",
        "My map\n\nY;X;Kind;Name;\r\n0,4;0,3;City;A;\r\n;;;;\r\n0;0;RADAR;S;\r\n",
        "name\tkind\tx (km)\ty (km)\r\"A\"\tcity\t 3e-1 \t.4\r# spare\rS\tsite\t0\t0",
    ] {
        let map: Map = text.parse().unwrap_or_else(|error| panic!("{error}: {text}"));
        assert_eq!(map.cities(), [Place { name: "A".into(), x: 0.3, y: 0.4 }]);
        assert!(map.fewest_sites(0.5, &Settings::default()).unwrap().complete().unwrap().is_some());
    }
    let quarter: Map = "name,kind,lat,lon\nA,city,90,0\nS,site,0,17".parse().unwrap();
    assert!((quarter.distance(0, 0) - 10_007.557).abs() < 1e-3);
    for (text, message) in [
        ("name,kind,x,y\n\nA,cty,1,2", "line 3: the kind `cty`"),
        ("name,kind,x,y\nA,city,1,5,2,5", "line 2: this row has 6 fields"),
        ("name,kind,x,y\nA,city,\"1,234\",2", "line 2: `1,234` is not a coordinate"),
        ("name;kind;x;y;cost\nA;both;0;0;1.200\nB;site;4;0;2,5", "line 2: beside `2,5`, `1.200` may be"),
        ("name;kind;x;y\nA;both;0.5;0\nB;site;-4,250;0", "line 3: beside `0.5`, `-4,250` may be"),
        ("name,kind,x,y\nA,city,,2", "line 2: a coordinate is missing"),
        ("name,kind,lat,lon\nA,city,100,2", "line 2: A is at latitude 100"),
        ("name,kind,x,y,Range\nA,both,1,2,3", "line 1: radar cannot use the column `Range`"),
        ("name,kind,x,y,Cost\nA,both,1,2,3\nB,site,1,2", "line 3: this site has no cost"),
        ("name,kind,x,y,Cost\nA,both,1,2,-3", "line 2: `-3` is not a cost"),
        ("name,kind,x,y,weight\nA,site,1,2,3", "line 2: only a city has a weight"),
        ("Towns\nheight;name;kind;x;y\n3;A;both;1;2", "line 2: radar cannot use the column `height`"),
        ("name,category,lat,lon\nA,both,1,2", "line 1: radar cannot use the column `category`"),
        ("name,kind,lat (rad),lon\nA,both,1,2", "line 1: radar cannot use the column `lat (rad)`"),
        ("Ort,Art,Breite,Länge\nA,both,1,2", "line 1: this is no header"),
        ("name,kind,x,y,x\nA,both,1,2,3", "line 1: the column `x` repeats"),
        ("name,kind,x,y,lat,lon\nA,both,1,2,3,4", "line 1: give either"),
        ("name,kind,x (km),y (m)\nA,both,1,2", "line 1: `x (km)` and `y (m)`"),
        ("name,kind,x,y,\nA,both,1,2,3", "line 2: this row has 5 fields"),
        ("name,,kind,x,y\nA,3,both,1,2", "line 2: column 2 holds `3`"),
        ("A,city,1o,2\nB,both,1,2", "line 1: `1o` is not a coordinate"),
        ("A,both,1,2,100", "line 1: this row has 5 fields"),
        ("name,kind,x,y\n# old,\"odd\nA,city,9,9\n\"\nB,both,1,2", "line 2: a quote"),
        ("name,kind,x,y\nA,city,1,2", "a map needs cities and sites"),
    ] {
        let error = text.parse::<Map>().unwrap_err().to_string();
        assert!(error.starts_with(message), "{text}: {error}");
    }
}

#[test]
fn the_judges_hear_their_own_words() {
    assert_eq!(
        judge("poj3740", "2 2\n1 0\n0 1\n2 3\n1 1 0\n0 1 1\n").unwrap(),
        "Yes, I found it\nIt is impossible\n"
    );
    assert_eq!(judge("hdu3529", "3 5\n*****\n#.#.#\n*****\n").unwrap(), "2\n");
    assert_eq!(judge("hdu2295", "1\n2 2 1\n0 0\n2 0\n1 1\n9 9\n").unwrap(), "1.414214\n");
    assert_eq!(judge("poj1084", "2\n2\n0\n1\n1 4\n").unwrap(), "3\n0\n");
    let orders =
        "2 1... ..1. .2.. ...3\n2 11.. .... .... ....\n2 1... .... .... ....\n2 14.. ..1. .2.. ...3\n";
    assert_eq!(
        judge("hdu3909", orders).unwrap(),
        "1432\n2314\n3241\n4123\nNo Solution\nMultiple Solutions\nNot Minimal\n"
    );
}

#[test]
fn the_judges_read_their_sudoku() {
    let made = |side, clues, symbols: &str| {
        let recipe = Recipe { clues: Some(clues..=clues), ..Recipe::new(Rules::classic(side).unwrap()) };
        let puzzle = recipe
            .generate(1, &Settings::default())
            .unwrap()
            .complete()
            .unwrap()
            .remove(0)
            .with_symbols(symbols.parse().unwrap())
            .unwrap();
        let Answer::Unique(solution) = puzzle.solve(&Settings::default()) else { panic!() };
        (puzzle.to_string(), solution.to_string() + "\n")
    };
    let (puzzle, solution) = made(9, 30, "1-9");
    assert_eq!(judge("poj2676", &format!("1\n{}", puzzle.replace('.', "0"))).unwrap(), solution);
    assert_eq!(
        judge("poj3074", &(puzzle.replace('\n', "") + "\nend\n")).unwrap(),
        solution.replace('\n', "") + "\n"
    );
    let walls = |cell: usize| [16, 0, 64][cell / 9 % 3] + [128, 0, 32][cell % 3];
    let cells = puzzle.replace('\n', "").into_bytes().into_iter().enumerate();
    let cells: String =
        cells.map(|(cell, clue)| format!("{} ", walls(cell) + clue.saturating_sub(b'0'))).collect();
    assert_eq!(judge("hdu4069", &format!("1 {cells}")).unwrap(), format!("Case 1:\n{solution}"));
    let (puzzle, solution) = made(16, 140, "A-P");
    assert_eq!(
        judge("poj3076", &format!("{puzzle}\n\n{puzzle}").replace('.', "-")).unwrap(),
        format!("{solution}\n{solution}")
    );
}

#[test]
fn a_judge_names_the_line_of_bad_input() {
    assert_eq!(
        judge("poj1084", "1\r\n2\r\nx").unwrap_err(),
        "line 3: expected the number of missing matches, and found `x`"
    );
    assert_eq!(
        judge("poj3740", "4000000000 4000000000\n1").unwrap_err(),
        "line 2: the input ends where a row of 0 and 1 should be"
    );
    assert_eq!(judge("hdu3529", "1 1 .\n1 2\n#*").unwrap_err(), "line 2: case 2 has no solution");
    assert!(judge("poj1084", "1\n2 0\n3 0").unwrap_err().starts_with("line 3: more follows"));
    assert_eq!(judge("poj3740", "1 1 1\nend\n1 1 0").unwrap_err(), "line 3: more follows `end`");
    assert!(
        judge("hdu4069", &format!("1 32{}", " 0".repeat(80))).unwrap_err().contains("disagree on the wall")
    );
}

#[test]
fn an_endless_radius_still_needs_a_site() {
    let map: Map = "name,kind,x,y\nA,city,0,0\nP,site,3,4".parse().unwrap();
    for radius in [1e200, f64::INFINITY] {
        let fewest = map.fewest_sites(radius, &Settings::default()).unwrap().complete().unwrap().unwrap();
        assert_eq!((fewest.chosen, fewest.bound), (vec![0], 1));
    }
}

#[test]
fn the_fewest_sites_for_many_cities_are_a_minimum_cover() {
    let mut rng = Rng::with_seed(7);
    let settings = Settings::default();
    for radius in [20.0, 35.0, 40.0, 45.0, 55.0, 70.0, 200.0] {
        let mut places = |count| {
            (0..count)
                .map(|_| Place { name: String::new(), x: rng.f64() * 100.0, y: rng.f64() * 100.0 })
                .collect()
        };
        let map = Map::new(Surface::Plane, places(1500), places(30)).unwrap();
        let fewest = map.fewest_sites(radius, &settings).unwrap().complete().unwrap();
        let least = map.problem(radius).unwrap().cover().map(|cover| cover.options.len());
        assert_eq!(fewest.as_ref().map(|fewest| (fewest.chosen.len(), fewest.bound)), least.zip(least));
        let reached =
            |city| fewest.iter().all(|it| it.chosen.iter().any(|&site| map.distance(city, site) <= radius));
        assert!((0..1500).all(reached));
    }
}

#[test]
fn a_stopped_radar_search_proves_nothing() {
    let places: Vec<Place> = (0..2000).map(|x| Place { name: String::new(), x: x.into(), y: 0.0 }).collect();
    let map = Map::new(Surface::Plane, places.clone(), places).unwrap();
    let settings = Settings { time_limit: Some(std::time::Duration::ZERO), ..Settings::default() };
    assert_eq!(map.fewest_sites(1.0, &settings).unwrap().into_parts(), (None, Some(pavane::Stop::TimeLimit)));
    let (plan, stop) = map.least_radius(700, &settings).unwrap().into_parts();
    assert!(stop.is_some() && plan.bound <= 1.0 && plan.radius >= 1.0 && plan.radius.is_finite());
}
