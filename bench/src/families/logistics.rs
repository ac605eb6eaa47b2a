//! Sites, routes, districts, loads and markets.

use fastrand::Rng;

use super::model::{Goal, Model};
use super::shapes::{Map, connected_sets, ends_anew, neighbours_of, pairs, pairs_within, sample, sequences};

/// Costs are distances in thousandths of the map.
const SCALE: f64 = 1000.0;

/// Bids for bundles of two to eight goods. A good that is not sold is worth nothing.
pub fn auction(goods: usize, rng: &mut Rng) -> Model {
    let mut model = Model::asking(Goal::MostValue);
    for good in 0..goods {
        model.bound(('G', good, 0), 0, 1);
    }
    for _ in 0..goods * 6 {
        let bundle = sample(goods, rng.usize(2..=8), rng);
        let price = bundle.iter().map(|_| rng.usize(50..=120)).sum();
        model.option(bundle.into_iter().map(|good| ('G', good, 0))).cost(price);
    }
    model
}

/// The most valuable swaps of two or three kidneys among pairs of a donor and a patient.
pub fn kidneys(couples: usize, rng: &mut Rng) -> Model {
    let chances: Vec<f64> = (0..couples).map(|_| [0.03, 0.03, 0.1, 0.25][rng.usize(..4)]).collect();
    let gifts: Vec<Option<usize>> = pairs(couples, couples)
        .map(|(_, to)| (rng.f64() < chances[to]).then(|| rng.usize(80..=100)))
        .collect();
    let gift = |from: usize, to: usize| gifts[from * couples + to];
    let is_chain = |list: &[usize]| match list {
        [.., from, to] => list[0] < *to && from != to && gift(*from, *to).is_some(),
        _ => true,
    };
    let mut model = Model::asking(Goal::MostValue);
    for couple in 0..couples {
        model.bound(('C', couple, 0), 0, 1);
    }
    for cycle in (2..=3).flat_map(|length| sequences(length, couples, is_chain)) {
        let steps = cycle.iter().zip(cycle.iter().cycle().skip(1));
        if let Some(value) = steps.map(|(&from, &to)| gift(from, to)).sum() {
            model.option(cycle.iter().map(|&couple| ('C', couple, 0))).cost(value);
        }
    }
    model
}

/// Vans from a depot serve customers who are near each other, up to a load.
pub fn routes(customers: usize, rng: &mut Rng) -> Model {
    const DEPOT: [f64; 2] = [0.5, 0.5];
    let map = Map::new(customers, rng);
    let loads: Vec<usize> = (0..customers).map(|_| rng.usize(10..=35)).collect();
    let fits = |stops: &[usize]| stops.len() <= 5 && stops.iter().map(|&it| loads[it]).sum::<usize>() <= 100;
    let orders: Vec<_> = (0..=5).map(|stops| sequences(stops, stops, ends_anew)).collect();
    let mut model = Model::default();
    for stops in connected_sets(&neighbours_of(customers, &map.roads(5)), fits) {
        let length = |order: &Vec<usize>| {
            let between: f64 = order.windows(2).map(|leg| map.apart(stops[leg[0]], stops[leg[1]])).sum();
            map.distance(stops[order[0]], DEPOT)
                + between
                + map.distance(stops[order[order.len() - 1]], DEPOT)
        };
        let shortest = orders[stops.len()].iter().map(length).fold(f64::MAX, f64::min);
        model.option(stops.iter().map(|&stop| ('C', stop, 0))).cost((SCALE * shortest) as usize);
    }
    model
}

/// The fewest bins for so many things, with an option for each load that leaves room for nothing more.
pub fn bins(things: usize, rng: &mut Rng) -> Model {
    const ROOM: usize = 1000;
    let mut sizes: Vec<usize> = (0..things).map(|_| rng.usize(210..=560)).collect();
    sizes.sort_unstable();
    let load = |set: &[usize]| set.iter().map(|&thing| sizes[thing]).sum::<usize>();
    let fits = |set: &[usize]| set.is_sorted_by(|one, other| one < other) && load(set) <= ROOM;
    let mut model = Model::asking(Goal::Cover);
    for set in (1..=4).flat_map(|count| sequences(count, things, fits)) {
        if (0..things).find(|thing| !set.contains(thing)).is_none_or(|least| load(&set) + sizes[least] > ROOM)
        {
            model.option(set.into_iter().map(|thing| ('T', thing, 0)));
        }
    }
    model
}

/// Connected districts of nearly equal population. One costs the distances within it, if `is_costed`.
pub fn districts(wards: usize, is_costed: bool, rng: &mut Rng) -> Model {
    let map = Map::new(wards, rng);
    let people: Vec<usize> = (0..wards).map(|_| rng.usize(70..=130)).collect();
    let population = |set: &[usize]| set.iter().map(|&ward| people[ward]).sum::<usize>();
    let mut model = Model::default();
    for set in connected_sets(&neighbours_of(wards, &map.roads(5)), |set| population(set) <= 550) {
        if population(&set) >= 450 {
            model.option(set.iter().map(|&ward| ('W', ward, 0)));
            if is_costed {
                model.cost((SCALE * pairs_within(&set).map(|(a, b)| map.apart(a, b)).sum::<f64>()) as usize);
            }
        }
    }
    model
}

/// Which depots to open, and which of its eight nearest serves each shop. A depot is open or shut by its colour, and
/// serves up to 15 shops.
pub fn depots(count: usize, rng: &mut Rng) -> Model {
    let depots = Map::new(count, rng);
    let shops = Map::new(5 * count, rng);
    let mut model = Model::default();
    for depot in 0..count {
        model.bound(('L', depot, 0), 0, 15);
        for (is_open, rent) in [(0, 0), (1, rng.usize(1000..2000))] {
            model.option([('D', depot, 0)]).paint([(('o', depot, 0), is_open)]).cost(rent);
        }
    }
    for (shop, &place) in shops.0.iter().enumerate() {
        for depot in depots.nearest(place, 8) {
            let carriage = (SCALE * depots.distance(depot, place)) as usize;
            model.option([('S', shop, 0), ('L', depot, 0)]).paint([(('o', depot, 0), 1)]).cost(carriage);
        }
    }
    model
}

/// The cheapest sensors, of three ranges, that watch every target twice. A mast carries one.
pub fn sensors(targets: usize, rng: &mut Rng) -> Model {
    let map = Map::new(targets, rng);
    let mut model = Model::asking(Goal::Cover);
    for (mast, &place) in map.0.iter().enumerate() {
        model.bound(('T', mast, 0), 2, 2);
        for (reach, price) in [(5, 40), (10, 65), (20, 115)] {
            let watched = map.nearest(place, reach).into_iter().map(|target| ('T', target, 0));
            model.option([('m', mast, 0)]).and(watched).cost(price + rng.usize(..10));
        }
    }
    model
}

/// The most important names that fit on a map, each at one of four corners of its place.
pub fn labels(places: usize, rng: &mut Rng) -> Model {
    let side = 5 * places.isqrt();
    let mut model = Model::asking(Goal::MostValue);
    for place in 0..places {
        let y = rng.usize(..side);
        let x = rng.usize(..side);
        let width = rng.usize(5..=10);
        let worth = rng.usize(1..=10);
        model.bound(('P', place, 0), 0, 1);
        for (up, back) in pairs(2, 2) {
            let cells = pairs(3, width)
                .map(|(down, across)| ('c', y + 3 * up + down, x + 10 - back * width + across));
            model.option([('P', place, 0)]).and(cells).cost(worth);
        }
    }
    model
}

/// Sites that each reach about so many towns, with a fifth as many sites as towns.
pub fn sites(towns: usize, reach: f64, is_priced: bool, goal: Goal, rng: &mut Rng) -> Model {
    let map = Map::new(towns, rng);
    let mut model = Model::asking(goal);
    for place in Map::new(towns / 5, rng).0 {
        let reached = map.within(place, map.radius_for(reach));
        model.option(reached.into_iter().map(|town| ('T', town, 0))).cost(if is_priced {
            rng.usize(10..=60)
        } else {
            1
        });
    }
    model.weigh(|| 10 + (200.0 * rng.f64().powi(6)) as usize);
    model
}

/// Who gives to whom, where each person may draw one in three of the others.
pub fn gift_draws(people: usize, rng: &mut Rng) -> Model {
    let mut model = Model::default();
    for (giver, taker) in pairs(people, people) {
        if giver != taker && (taker == (giver + 1) % people || rng.usize(..3) == 0) {
            model.option([('G', giver, 0), ('T', taker, 0)]);
        }
    }
    model
}
