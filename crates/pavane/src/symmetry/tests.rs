//! Groups and classes against brute force over all permutations of the items.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::classes::Classes;
use super::graph::Graph;
use crate::oracle::{self, board, dominoes, from_options, latin_squares, queens, steiner};
use crate::{BigUint, Group, GroupError, ItemId, OptionId, Problem, Solution};

fn permutations(len: usize) -> Vec<Vec<usize>> {
    (0..len).fold(vec![Vec::new()], |shorter, last| {
        let insert = |order: &Vec<usize>, at: usize| [&order[..at], &[last], &order[at..]].concat();
        shorter.iter().flat_map(|order| (0..=last).map(move |at| insert(order, at))).collect()
    })
}

/// The order of the automorphism group, and the number of classes of solutions.
fn by_brute_force(problem: &Problem) -> (BigUint, usize) {
    let picture = |options: &[OptionId], map: &[usize]| {
        let entries =
            |&option| problem.entries(option).map(|(item, colour)| (map[item.index()], colour)).collect();
        let mut picture: Vec<BTreeSet<_>> = options.iter().map(entries).collect();
        picture.sort();
        picture
    };
    let (all, mut maps): (Vec<_>, _) = (problem.options().collect(), permutations(problem.item_count()));
    let whole = picture(&all, &(0..problem.item_count()).collect::<Vec<_>>());
    let keeps_kinds = |map: &[usize]| {
        problem.items().all(|it| problem.kind(it) == problem.kind(ItemId::new(map[it.index()])))
    };
    maps.retain(|map| keeps_kinds(map) && picture(&all, map) == whole);
    let twins: BigUint = whole.chunk_by(|a, b| a == b).flat_map(|run| 1..=run.len()).product();
    let least = |solution: &Solution| maps.iter().map(|map| picture(solution, map)).min();
    (twins * maps.len(), oracle::solutions(problem).iter().map(least).collect::<BTreeSet<_>>().len())
}

fn distinct(problem: &Problem, group: &Group) -> Vec<Solution> {
    let mut found = Vec::new();
    let outcome = problem.search().for_each_distinct(group, |solution| {
        assert_eq!(problem.check(solution), Ok(()));
        found.push(solution.to_vec());
        ControlFlow::Continue(())
    });
    assert_eq!(outcome.complete(), Ok(found.len() as u64));
    found
}

#[test]
fn orders_and_classes_agree_with_brute_force() {
    for seed in 0..700 {
        let problem = oracle::random_problem(seed, 11);
        if problem.item_count() > 6 {
            continue;
        }
        let (order, classes) = by_brute_force(&problem);
        let group = problem.search().automorphisms().unwrap();
        assert_eq!(*group.order(), order, "seed {seed}");
        assert_eq!(problem.search().count_distinct(&group).complete(), Ok(classes.into()), "seed {seed}");
        assert_eq!(distinct(&problem, &group).len(), classes, "seed {seed}");
        assert_eq!(distinct(&problem, &group.unlisted()).len(), classes, "seed {seed}");
    }
}

#[test]
fn known_numbers_of_classes_hold() {
    let subsets = (1..1usize << 9).map(|set| (0..9).filter(|item| set >> item & 1 == 1).collect());
    let known = [
        (queens(8), "8", 12u64),
        (queens(11), "8", 341),
        (dominoes(&board(8, 8)), "8", 1_629_189),
        (steiner(9), "362880", 1),
        (steiner(13), "6227020800", 2),
        (latin_squares(6, None), "2239488000", 12),
        (latin_squares(6, Some(2)), "2488320", 49),
        (from_options(9, subsets), "362880", 30),
    ];
    for (problem, order, classes) in known {
        let group = problem.search().automorphisms().unwrap();
        assert_eq!(group.order().to_string(), order);
        assert_eq!(problem.search().count_distinct(&group).complete(), Ok(classes.into()));
    }
    assert_eq!(distinct(&queens(11), &queens(11).search().automorphisms().unwrap()).len(), 341);
}

/// Cycles of these lengths, which refinement alone does not tell apart, with their points in random order.
fn cycles(lengths: &[usize], seed: u64) -> Graph {
    let mut edges = Vec::new();
    for &length in lengths {
        let first = edges.len();
        edges.extend((0..length).map(|point| vec![first + point, first + (point + 1) % length]));
    }
    Graph::of(&oracle::detached(&oracle::shuffled(&from_options(edges.len(), edges), seed)))
}

#[test]
fn graphs_that_refinement_leaves_alike_fall_into_their_classes() {
    // The last two have 8! leaves each, too many to list.
    let shapes: [&[usize]; 7] = [
        &[12],
        &[3, 9],
        &[4, 4, 4],
        &[3, 4, 5],
        &[6, 6],
        &[3, 4, 5, 6, 7, 8, 9, 12],
        &[3, 4, 5, 6, 7, 8, 10, 11],
    ];
    let limits = oracle::limits();
    let graph_of = |&(shape, seed): &(usize, u64)| cycles(shapes[shape], seed);
    let mut classes = Classes::new(&limits);
    for key in (0..4).flat_map(|seed| (0..shapes.len()).map(move |shape| (shape, seed))) {
        let class = classes.insert(key, &graph_of(&key), &graph_of, &mut limits.meter());
        assert_eq!(class, Ok((key.1 > 0).then_some(key.0)), "{key:?}");
    }
}

#[test]
fn a_callers_group_is_checked_and_used() {
    let problem = queens(8);
    let images = |map: fn(usize) -> usize| vec![(0..64).map(|cell| OptionId::new(map(cell))).collect()];
    let mirror = Group::new(&problem, &images(|cell| cell ^ 7)).unwrap();
    assert_eq!(problem.search().count_distinct(&mirror).complete(), Ok(46u8.into()));
    assert_eq!(distinct(&problem, &mirror).len(), 46);
    assert_eq!(Group::new(&problem, &images(|cell| cell ^ 1)).err(), Some(GroupError::NotASymmetry(0)));
    assert_eq!(Group::new(&problem, &images(|cell| cell / 2)).err(), Some(GroupError::NotAPermutation(0)));
}

#[test]
fn forced_options_keep_only_their_symmetries() {
    // Of the four solutions with a queen in the corner, the diagonal mirror pairs off two and two.
    let problem = queens(8);
    let group = problem.search().automorphisms().unwrap();
    let search = problem.search().include([OptionId::new(0)]);
    assert_eq!(search.count_distinct(&group).complete(), Ok(2u8.into()));
    assert_eq!(search.count_distinct(&group.unlisted()).complete(), Ok(2u8.into()));
}

#[test]
fn costs_break_symmetry() {
    let parse = |text| crate::format::parse(text, Some(crate::format::Format::Dlx)).unwrap().problem;
    let order = |text| parse(text).search().automorphisms().unwrap().order().to_string();
    assert_eq!((order("a b\na |1\nb |1\n"), order("a b\na |1\nb |2\n")), ("2".into(), "1".into()));
}
