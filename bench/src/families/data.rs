//! Tests, configurations, genes and tables of data.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::model::{Goal, Model};
use super::shapes::{pairs, pairs_within, sample, subsets};

/// Sets of 4 to 16 random items, with random costs and weights.
pub fn scatter(items: usize, goal: Goal, rng: &mut Rng) -> Model {
    let mut model = Model::asking(goal);
    for _ in 0..items * 5 / 2 {
        let set = sample(items, rng.usize(4..=16), rng);
        model.option(set.into_iter().map(|item| ('X', item, 0))).cost(rng.usize(1..=100));
    }
    model.weigh(|| rng.usize(1..=100));
    model
}

/// Each of three times as many items lies in five random options.
pub fn random_cover(options: usize, rng: &mut Rng) -> Model {
    let holders: Vec<_> = (0..3 * options).map(|_| sample(options, 5, rng)).collect();
    let mut model = Model::asking(Goal::Cover);
    for option in 0..options {
        model.option((0..holders.len()).filter(|&it| holders[it].contains(&option)).map(|it| ('X', it, 0)));
    }
    model
}

/// Each test runs parts of a few functions of eight lines, some of which are far more popular than others.
pub fn suite(tests: usize, goal: Goal, rng: &mut Rng) -> Model {
    let mut model = Model::asking(goal);
    for _ in 0..tests {
        let mut lines = BTreeSet::new();
        for _ in 0..rng.usize(2..=8) {
            let function = (rng.f64().powi(2) * (tests / 5) as f64) as usize;
            lines.extend((0..8).filter(|&line| rng.usize(..10) >= line).map(|line| ('L', function, line)));
        }
        model.option(lines).cost(1 + (60.0 * rng.f64().powi(2)) as usize);
    }
    model
}

/// The fewest people of whom every team has one: teams are pairs, in departments that a few of them join.
pub fn teams(people: usize, rng: &mut Rng) -> Model {
    let mut pairs = BTreeSet::new();
    for _ in 0..people / 2 {
        let first = rng.usize(..people);
        let size = 2 + (20.0 * rng.f64().powi(3)) as usize;
        let mut member =
            || if rng.usize(..8) == 0 { rng.usize(..people) } else { (first + rng.usize(..40)) % people };
        let team: BTreeSet<usize> = (0..size).map(|_| member()).collect();
        pairs.extend(pairs_within(&Vec::from_iter(team)));
    }
    let mut own = vec![Vec::new(); people];
    for (one, other) in pairs {
        own[one].push(('E', one, other));
        own[other].push(('E', one, other));
    }
    let mut model = Model::asking(Goal::Cover);
    for items in own {
        model.option(items);
    }
    model
}

/// The quickest of so many existing builds that try every pair of settings that any of them tries.
pub fn pairwise(builds: usize, rng: &mut Rng) -> Model {
    const SETTINGS: [usize; 9] = [2, 2, 2, 2, 3, 3, 3, 4, 5];
    let mut model = Model::asking(Goal::Cover);
    for _ in 0..builds {
        let values: Vec<usize> =
            SETTINGS.iter().enumerate().map(|(at, &count)| 5 * at + rng.usize(..count)).collect();
        model.option(pairs_within(&values).map(|(one, other)| ('P', one, other))).cost(rng.usize(10..=60));
    }
    model
}

/// The fewest markers that tell every two of so many haplotypes apart. Each is a mosaic of earlier ones.
pub fn markers(haplotypes: usize, rng: &mut Rng) -> Model {
    let sites = 3 * haplotypes;
    let mut genes: Vec<Vec<bool>> = vec![vec![false; sites]];
    while genes.len() < haplotypes {
        let mut parent = rng.usize(..genes.len());
        let allele = |site: usize| {
            if rng.usize(..10) == 0 {
                parent = rng.usize(..genes.len());
            }
            genes[parent][site] ^ (rng.usize(..12) == 0)
        };
        let child = (0..sites).map(allele).collect();
        genes.push(child);
    }
    let couples = subsets(haplotypes, 2);
    let mut model = Model::asking(Goal::Cover);
    let alleles = |site: usize| genes.iter().map(|gene| gene[site]).collect::<Vec<_>>();
    for alleles in (0..sites).map(alleles) {
        let apart = couples.iter().filter(|two| alleles[two[0]] != alleles[two[1]]);
        model.option(apart.map(|two| ('H', two[0], two[1])));
    }
    model
}

/// The products that can be ordered: features have two to five values, and each rule bans a fifth of the combinations
/// of three related ones.
pub fn configurations(features: usize, rng: &mut Rng) -> Model {
    let values: Vec<usize> = (0..features).map(|_| rng.usize(2..=5)).collect();
    let mut model = Model::default();
    for (feature, value) in pairs(features, 5).filter(|&(feature, value)| value < values[feature]) {
        model.option([('F', feature, 0)]).paint([(('f', feature, 0), value)]);
    }
    for rule in 0..features * 2 / 3 {
        let first = rng.usize(..features);
        let related: Vec<usize> =
            sample(features.min(14), 3, rng).iter().map(|it| (first + it) % features).collect();
        for combination in 0..related.iter().map(|&feature| values[feature]).product() {
            let mut rest = combination;
            let mut next = |feature: usize| {
                let value = rest % values[feature];
                rest /= values[feature];
                (('f', feature, 0), value)
            };
            if combination == 0 || rng.usize(..5) > 0 {
                model.option([('R', rule, 0)]).paint(related.iter().map(|&feature| next(feature)));
            }
        }
    }
    model
}

/// The tables of species by islands that have the totals of a random one, as an exact test needs.
pub fn margins(side: usize, rng: &mut Rng) -> Model {
    let is_present: Vec<bool> = pairs(side, side).map(|(y, x)| y == x || rng.usize(..5) < 2).collect();
    let mut model = Model::default();
    for line in 0..side {
        for (kind, first, step) in [('R', line * side, 1), ('C', line, side)] {
            let total = (0..side).filter(|place| is_present[first + place * step]).count();
            model.bound((kind, line, 0), total, total);
        }
    }
    for (y, x) in pairs(side, side) {
        model.option([('R', y, 0), ('C', x, 0)]);
    }
    model
}
