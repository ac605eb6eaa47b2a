//! Seeded problems and their answers by brute force, for the tests of every engine.

use fastrand::Rng;

use crate::core::instance::Instance;
use crate::core::restrict::Whole;
use crate::{Colour, ItemId, ItemKind, Limits, OptionId, Problem, Settings, Solution, Subproblem};

fn random_kind(random: &mut Rng, flavour: u64) -> ItemKind {
    match (flavour, random.u8(..10)) {
        (1.., 0..=2) => ItemKind::Secondary,
        (2.., 3..=5) => {
            let min = random.u32(..3);
            ItemKind::Primary {
                min,
                max: if random.u8(..5) == 0 { ItemKind::UNBOUNDED } else { min + random.u32(..3) },
            }
        }
        _ => ItemKind::ONCE,
    }
}

/// At most `options` options. By turns plain, with colours, and with bounds too. Every other one is
/// closed under a rotation of its items, so that it has symmetries.
pub fn random_problem(seed: u64, options: usize) -> Problem {
    let mut random = Rng::with_seed(seed);
    let turns = if seed.is_multiple_of(2) { 1 } else { random.usize(2..5) };
    let mut problem = Problem::new();
    let block = random.usize(1..=(2 + options / 3).div_ceil(turns));
    let kinds: Vec<ItemKind> = (0..block).map(|_| random_kind(&mut random, seed % 3)).collect();
    for &kind in (0..turns).flat_map(|_| &kinds) {
        problem.add_item(kind).unwrap();
    }
    let hub = (random.u8(..3) == 0).then(|| problem.add_item(random_kind(&mut random, seed % 3)).unwrap());
    for _ in 0..random.usize(options / 2..=options) / turns {
        let mut entries = Vec::new();
        for item in random.clone().choose_multiple(0..block * turns, random.usize(1..4)) {
            let is_coloured = !kinds[item % block].is_primary() && random.u8(..4) > 0;
            entries.push((item, is_coloured.then(|| Colour::new(random.usize(..3)))));
        }
        let hub = hub.filter(|_| random.u8(..3) == 0).map(|hub| (hub, None));
        for turn in 0..turns {
            let turned = entries
                .iter()
                .map(|&(item, colour)| (ItemId::new((item + turn * block) % (block * turns)), colour));
            problem.add_option_with(turned.chain(hub), None).unwrap();
        }
    }
    problem
}

/// Every solution, ascending: each option is tried in and out, and the checker has the last word.
pub fn solutions(problem: &Problem) -> Vec<Solution> {
    let is_overfull = |set: &[OptionId], last: OptionId| {
        problem.entries(last).any(|(item, colour)| {
            let held = set.iter().flat_map(|&option| problem.entries(option));
            let rivals =
                held.filter(|&(other, given)| other == item && (colour.is_none() || given != colour));
            rivals.count() as u64 >= u64::from(problem.kind(item).bounds().1)
        })
    };
    let mut sets: Vec<Solution> = vec![Vec::new()];
    for option in problem.options() {
        let fitting = sets.iter().filter(|set| !is_overfull(set, option));
        let grown: Vec<Solution> = fitting.map(|set| [&set[..], &[option]].concat()).collect();
        sets.extend(grown);
    }
    sets.retain(|set| problem.check(set).is_ok());
    sets.sort();
    sets
}

/// A problem as an instance in its own right, and its solutions in that instance's numbers.
pub fn instance_and_solutions(problem: &Problem) -> (Instance, Vec<Solution>) {
    let mut instance = problem.part(&Subproblem::default());
    let origin = instance.detach();
    let local =
        |option: &OptionId| OptionId::new(origin.options.binary_search(&(option.index() as u32)).unwrap());
    (instance, solutions(problem).iter().map(|solution| solution.iter().map(local).collect()).collect())
}

pub fn detached(problem: &Problem) -> Instance {
    let mut instance = problem.part(&Subproblem::default());
    instance.detach();
    instance
}

/// By turns a few small costs with zeros, costs at even gaps, and costs that lie far apart.
pub fn random_costs(seed: u64, options: usize) -> Vec<u128> {
    let mut random = Rng::with_seed(seed);
    let cost = |_| match seed / 2 % 3 {
        0 => random.u128(..3),
        1 => 7 + 50 * random.u128(..9),
        _ => 1 << random.u32(..90),
    };
    (0..options).map(cost).collect()
}

pub fn limits() -> Limits {
    Limits::start(&Settings { threads: 1, memory_limit: Some(1 << 28), ..Settings::default() })
}

pub fn from_options(items: usize, options: impl IntoIterator<Item = Vec<usize>>) -> Problem {
    let mut problem = Problem::with_items(items).unwrap();
    for items in options.into_iter() {
        problem.add_option(items.into_iter().map(ItemId::new)).unwrap();
    }
    problem
}

/// Dominoes on these cells.
pub fn dominoes(cells: &[(usize, usize)]) -> Problem {
    let place = |cell| cells.iter().position(|&other| other == cell);
    let pairs = cells.iter().enumerate().flat_map(|(item, &(x, y))| {
        [(x + 1, y), (x, y + 1)].into_iter().filter_map(move |cell| Some(vec![item, place(cell)?]))
    });
    from_options(cells.len(), pairs)
}

/// Items in a row, each alone or with its neighbour: a Fibonacci number of solutions.
pub fn chain(items: usize) -> Problem {
    from_options(items, (0..items).map(|item| vec![item]).chain((1..items).map(|item| vec![item - 1, item])))
}

pub fn board(width: usize, height: usize) -> Vec<(usize, usize)> {
    (0..width * height).map(|cell| (cell % width, cell / width)).collect()
}

pub fn langford(pairs: usize) -> Problem {
    let places = |k: usize| (0..2 * pairs - k - 2).map(move |at| vec![k, pairs + at, pairs + at + k + 2]);
    from_options(3 * pairs, (0..pairs).flat_map(places))
}

pub fn queens(size: usize) -> Problem {
    let mut problem = Problem::with_items(2 * size).unwrap();
    for _ in 0..4 * size - 2 {
        problem.add_item(ItemKind::Secondary).unwrap();
    }
    for (x, y) in board(size, size) {
        problem.add_option([x, size + y, 2 * size + x + y, 5 * size - 2 + x - y].map(ItemId::new)).unwrap();
    }
    problem
}

/// Ways to fill these holes in the cyclic Latin square.
pub fn latin_holes(size: usize, holes: &[(usize, usize)]) -> Problem {
    let options = holes.iter().enumerate().flat_map(|(cell, &(x, y))| {
        (0..size).filter_map(move |value| {
            let row = holes.iter().position(|&hole| hole == ((value + size - y) % size, y))?;
            let column = holes.iter().position(|&hole| hole == (x, (value + size - x) % size))?;
            Some(vec![cell, holes.len() + row, 2 * holes.len() + column])
        })
    });
    from_options(3 * holes.len(), options)
}

/// All Latin squares, or with `band` rows to a box, all Sudoku grids.
pub fn latin_squares(size: usize, band: Option<usize>) -> Problem {
    let options = board(size, size).into_iter().flat_map(|(x, y)| {
        let units = [x, y].into_iter().chain(band.map(|band| y / band * band + x / (size / band)));
        (0..size).map(move |value| {
            let placed = (1..).zip(units.clone()).map(|(kind, unit)| (kind * size + unit) * size + value);
            placed.chain([x * size + y]).collect()
        })
    });
    from_options((3 + usize::from(band.is_some())) * size * size, options)
}

/// Matchings of a graph in which each new vertex is joined to about half of a clique of `width` older ones.
pub fn matchings_of_a_k_tree(seed: u64, vertices: usize, width: usize) -> Problem {
    let mut random = Rng::with_seed(seed);
    let mut cliques = vec![Vec::from_iter(0..width)];
    let mut options: Vec<Vec<usize>> = (0..vertices).map(|vertex| vec![vertex]).collect();
    for vertex in width..vertices {
        let mut clique = cliques[random.usize(..cliques.len())].clone();
        options.extend(clique.iter().filter(|_| random.bool()).map(|&other| vec![other, vertex]));
        clique[random.usize(..width)] = vertex;
        cliques.push(clique);
    }
    from_options(vertices, options)
}

/// Triples that cover each pair of points once.
pub fn steiner(points: usize) -> Problem {
    let pair = |a: usize, b: usize| b * (b - 1) / 2 + a;
    let triples = (0..points).flat_map(|c| (0..c).flat_map(move |b| (0..b).map(move |a| (a, b, c))));
    from_options(pair(0, points), triples.map(|(a, b, c)| vec![pair(a, b), pair(a, c), pair(b, c)]))
}

/// Items whose options each give colours to most of four secondary items of `variables`, and do nothing else.
/// By turns there are two colours and three, and with some seeds an item may take several options.
pub fn random_tables(seed: u64, variables: usize, tables: usize, rows: usize) -> Problem {
    let mut random = Rng::with_seed(seed);
    let mut problem = Problem::new();
    for _ in 0..variables {
        problem.add_item(ItemKind::Secondary).unwrap();
    }
    let colours: usize = 2 + usize::from(seed % 2 == 1 || rows > 30);
    for table in 0..tables {
        let max = if seed.is_multiple_of(5) && table == 0 { 2 } else { 1 };
        let item = problem.add_item(ItemKind::Primary { min: 1, max }).unwrap();
        let scope = random.choose_multiple(0..variables, 4);
        let mut codes: Vec<usize> = (0..colours.pow(4)).collect();
        random.shuffle(&mut codes);
        for code in codes.into_iter().take(rows) {
            let given = scope.iter().zip(0..).filter(|_| !seed.is_multiple_of(3) || random.u8(..12) > 0);
            let colour = |place| Some(Colour::new(code / colours.pow(place) % colours));
            let entries = given.map(|(&variable, place)| (ItemId::new(variable), colour(place)));
            problem.add_option_with(entries.chain([(item, None)]), None).unwrap();
        }
    }
    problem
}

/// Random 3-SAT. A clause has an option for each literal that may be its first true one.
pub fn three_sat(seed: u64, variables: usize, clauses: usize) -> Problem {
    let mut random = Rng::with_seed(seed);
    let mut problem = Problem::with_items(clauses).unwrap();
    for _ in 0..variables {
        problem.add_item(ItemKind::Secondary).unwrap();
    }
    for clause in 0..clauses {
        let mut entries = vec![(ItemId::new(clause), None)];
        let mut scope = random.choose_multiple(clauses..clauses + variables, 3);
        random.shuffle(&mut scope);
        for item in scope.into_iter().map(ItemId::new) {
            let value = random.usize(..2);
            problem
                .add_option_with(entries.iter().copied().chain([(item, Some(Colour::new(value)))]), None)
                .unwrap();
            entries.push((item, Some(Colour::new(1 - value))));
        }
    }
    problem
}

/// Colourings of a random graph. An edge and a colour are a secondary item.
pub fn colourings(seed: u64, vertices: usize, edges: usize, colours: usize) -> Problem {
    let mut random = Rng::with_seed(seed);
    let mut problem = Problem::with_items(vertices).unwrap();
    let ends: Vec<Vec<usize>> = (0..edges).map(|_| random.choose_multiple(0..vertices, 2)).collect();
    for _ in 0..edges * colours {
        problem.add_item(ItemKind::Secondary).unwrap();
    }
    for (vertex, colour) in board(vertices, colours) {
        let own = (0..edges).filter(|&edge| ends[edge].contains(&vertex));
        let items = own.map(|edge| vertices + edge * colours + colour).chain([vertex]);
        problem.add_option(items.map(ItemId::new)).unwrap();
    }
    problem
}

/// The same problem with items and options in another order.
pub fn shuffled(problem: &Problem, seed: u64) -> Problem {
    let mut random = Rng::with_seed(seed);
    let mut other = Problem::new();
    let (mut items, mut options): (Vec<_>, Vec<_>) = (problem.items().collect(), problem.options().collect());
    random.shuffle(&mut items);
    random.shuffle(&mut options);
    let mut images = items.clone();
    for &item in items.iter() {
        images[item.index()] = other.add_item(problem.kind(item)).unwrap();
    }
    for option in options {
        let entries = problem.entries(option).map(|(item, colour)| (images[item.index()], colour));
        other.add_option_with(entries, None).unwrap();
    }
    other
}
