use fastrand::Rng;

use super::{Support, digits_of};
use crate::sudoku::{Mark, Rules};

/// Whether some digits keep a rule.
type Definition<'a> = &'a dyn Fn(&[u8]) -> bool;

/// Tries every way to fill the cells.
fn brute_force(cells: &[u64], holds: Definition) -> Support {
    let mut ways = vec![Vec::new()];
    for &digits in cells {
        ways = ways
            .iter()
            .flat_map(|way| digits_of(digits).map(move |digit| [&way[..], &[digit]].concat()))
            .collect();
    }
    ways.retain(|way| holds(way));
    let used = (0..cells.len()).map(|cell| ways.iter().fold(0, |used, way| used | 1 << way[cell])).collect();
    let sets = ways.iter().map(|way| way.iter().fold(0, |set, digit| set | 1 << digit));
    Support { used, needed: sets.reduce(|one, other| one & other).unwrap_or(0) }
}

#[test]
fn a_constraint_keeps_just_the_candidates_of_some_way_to_fill_it() {
    let mut rng = Rng::with_seed(1);
    let mut narrowed = 0;
    for _ in 0..300 {
        let size = rng.usize(2..=5);
        let line: Vec<usize> = (0..size).collect();
        let sum = rng.usize(size * (size + 1) / 2..=size * (19 - size) / 2);
        let rules = Rules::classic(9).unwrap().with_cage(sum, line.clone()).unwrap();
        let marks = [Mark::Renban, Mark::Arrow { circle: 1 }, Mark::Thermometer];
        let rules = marks.iter().fold(rules, |rules, &mark| rules.with_marking(mark, line.clone()).unwrap());
        let total = |digits: &[u8]| usize::from(digits.iter().sum::<u8>());
        let differ = |way: &[u8]| (1..size).all(|at| !way[..at].contains(&way[at]));
        let span = |way: &[u8]| usize::from(way.iter().max().unwrap() - way.iter().min().unwrap());
        let definitions: [Definition; 4] = [
            &|way| differ(way) && total(way) == sum,
            &|way| differ(way) && span(way) == size - 1,
            &|way| total(&way[..1]) == total(&way[1..]),
            &|way| way.is_sorted_by(|one, next| one < next),
        ];
        let cells: Vec<u64> = (0..size).map(|_| rng.u64(..512) << 1).collect();
        for (constraint, holds) in rules.constraints().iter().zip(definitions) {
            let mut expected = brute_force(&cells, holds);
            narrowed += usize::from(expected.used[0] != 0 && expected.used != cells);
            if constraint.has_sets() {
                let digit = rng.u8(1..=9);
                let with_digit = brute_force(&cells, &|way| holds(way) && way.contains(&digit));
                assert_eq!(constraint.support(|cell| cells[cell], 1 << digit), with_digit);
            } else {
                expected.needed = 0;
            }
            assert_eq!(constraint.support(|cell| cells[cell], 0), expected, "{}", constraint.name);
        }
    }
    assert!(narrowed > 300, "{narrowed}");
}
